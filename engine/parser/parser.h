/* SQL text to statements and unresolved trees, in cx->arena. The text must be valid UTF-8 and outlive the result.
 * Failures: 42601 for bad syntax, 0A000 for what PostgreSQL has and Catalpa lacks, 54001 for too deep nesting.
 * Positions are offsets into the whole text. */
#pragma once
#include "engine/parser/statement.h"

/* Statements separated by semicolons. Empty ones are left out, so there may be none. */
MUST_USE bool parse_script(Context *cx, Text sql, StatementList *statements);
MUST_USE const Expr *parse_expression(Context *cx, Text sql);
MUST_USE const TypeName *parse_type_name(Context *cx, Text sql);
/* A dotted name, as regclass reads it: any keyword will do as a part. */
MUST_USE bool parse_qualified_name(Context *cx, Text sql, QualifiedName *name);

/* The letters are those of pg_get_keywords(). */
typedef enum {
    KEYWORD_UNRESERVED = 'U',
    KEYWORD_COLUMN_NAME = 'C',   /* may name a column, but not a function or type */
    KEYWORD_FUNCTION_NAME = 'T', /* may name a function or type, but not a column */
    KEYWORD_RESERVED = 'R',
} KeywordClass;

typedef struct Keyword {
    const char *word;
    KeywordClass category;
    bool needs_as; /* it labels an output column only after AS */
    int token;
} Keyword;

/* The keyword with this lower-case spelling, or NULL. */
const Keyword *keyword_find(Text word);
const Keyword *keywords_all(size_t *count);

/* The name, in double quotes unless it reads back the same without them. */
void identifier_print(Buffer *out, const char *name);
const char *identifier_quoted(Context *cx, const char *name);
