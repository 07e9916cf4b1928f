/* SQL text to statements and unresolved trees, in cx->arena. The text must be valid UTF-8 and outlive the result.
 * Failures: 42601 for bad syntax, 0A000 for what PostgreSQL has and Catalpa lacks, 54001 for too deep nesting.
 * Positions are offsets into the whole text. */
#pragma once
#include "engine/base/identifier.h"
#include "engine/parser/statement.h"

/* Statements separated by semicolons. Empty ones are left out, so there may be none. */
MUST_USE bool parse_script(Context *cx, Text sql, StatementList *statements);
MUST_USE const Expr *parse_expression(Context *cx, Text sql);
MUST_USE const TypeName *parse_type_name(Context *cx, Text sql);

/* A place where a script names something that the catalog may know. */
typedef struct Mention {
    enum {
        MENTION_TYPE,
        MENTION_FUNCTION,     /* or the type of a literal */
        MENTION_COMMON_TABLE, /* from `start` to `end`, the name is a WITH query's */
        MENTION_RELATION,     /* in FROM */
        MENTION_ALIASED_RELATION,
        MENTION_WHOLE_RELATION, /* where only a name may stand: after TABLE, or before TABLESAMPLE */
    } kind;
    QualifiedName name;
    size_t start, end; /* offsets */
} Mention;
typedef LIST(Mention) Mentions;

/* In the order of the text; none if it does not parse. */
Mentions parse_mentions(Context *cx, Text sql);

typedef struct Keyword {
    const char *word;
    KeywordClass category;
    bool needs_as; /* it labels an output column only after AS */
    int token;
} Keyword;

/* The keyword with this lower-case spelling, or NULL. */
const Keyword *keyword_find(Text word);
const Keyword *keywords_all(size_t *count);
