/* The state of one parse, shared by the scanner, the grammar and the constructors. */
#pragma once
#include "engine/parser/parser.h"

enum { PARSER_MAX_DEPTH = 10000 }; /* entries on the grammar's stack; a level of nesting takes one to five */

/* Where a token or a phrase is. An empty phrase has position 0, and ends where the token before it does. */
typedef struct Span {
    int position; /* 1 + the offset of its first byte */
    int end;      /* the offset after its last */
} Span;

typedef struct Parser {
    Context *cx;
    Text sql;
    bool failed;
    struct TokenStream *tokens;
    size_t highest_parameter; /* in the statement so far */
    struct {                  /* a SELECT INTO that has yet to become its statement */
        Statement *statement;
        int position; /* of its SELECT */
    } into;
    bool recursive_view; /* of the latest CREATE TABLE or VIEW */
    Mentions *mentions;  /* if they are wanted */
    union {
        StatementList statements;
        const Expr *expr;
        const TypeName *type;
    } result;
} Parser;

/* For code that has a `parser` in scope. */
#define NODE(Type, ...) MAKE(parser->cx->arena, Type, __VA_ARGS__)
#define PUSH(list, ...) list_push(parser->cx->arena, &(list), __VA_ARGS__)

/* These record the first fault. The parse goes on until it wants another token. */
PRINTF_LIKE(4, 5) void parser_fail(Parser *parser, const char *sqlstate, int position, const char *format, ...);
/* 42601: "<problem> at or near ...". */
void parser_fail_near(Parser *parser, const char *problem, Span span);
/* 0A000. With no `feature`, the span's own words name it. */
void parser_refuse(Parser *parser, const char *feature, Span span);

void note_mention(Parser *parser, int kind, QualifiedName name, Span span);
/* The scope of each query of a WITH clause, which ends with the span. */
void note_common_tables(Parser *parser, const WithClause *with, Span span);

static inline Text span_text(const Parser *parser, Span span)
{
    return (Text){parser->sql.data + span.position - 1, (size_t)(span.end - span.position + 1)};
}

/* The span of parts[1] to parts[count]. parts[0] is what comes before them. */
static inline Span span_of_parts(const Span *parts, int count)
{
    Span whole = {0, parts[count].end};
    for (int i = 1; i <= count && !whole.position; i++)
        whole.position = parts[i].position;
    return whole;
}
