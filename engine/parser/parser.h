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
/* A dotted name, as regclass reads it: any keyword will do as a part. */
MUST_USE bool parse_qualified_name(Context *cx, Text sql, QualifiedName *name);

typedef struct Keyword {
    const char *word;
    KeywordClass category;
    bool needs_as; /* it labels an output column only after AS */
    int token;
} Keyword;

/* The keyword with this lower-case spelling, or NULL. */
const Keyword *keyword_find(Text word);
const Keyword *keywords_all(size_t *count);
