#include "engine/parser/tokens.h"

enum { MOST_AHEAD = 2, TOKENS_BETWEEN_CHECKS = 8192 };

typedef struct TokenStream {
    void *scanner;
    Token ahead[MOST_AHEAD];
    size_t ahead_count;
    size_t given;
} TokenStream;

void tokens_start(Parser *parser, int first)
{
    parser->tokens = NODE(TokenStream, scanner_create(parser), .ahead = {{first}}, .ahead_count = 1);
}

static int peek(TokenStream *stream, size_t distance)
{
    while (stream->ahead_count <= distance) {
        Token *token = &stream->ahead[stream->ahead_count++];
        token->kind = scanner_next(&token->value, &token->span, stream->scanner);
    }
    return stream->ahead[distance].kind;
}

static int take(TokenStream *stream, SQL_STYPE *value, Span *span)
{
    if (!stream->ahead_count)
        return scanner_next(value, span, stream->scanner);
    Token token = stream->ahead[0];
    stream->ahead[0] = stream->ahead[1];
    stream->ahead_count--;
    *value = token.value;
    *span = token.span;
    return token.kind;
}

static bool starts_predicate(int kind)
{
    return kind == TOKEN_BETWEEN || kind == TOKEN_IN || kind == TOKEN_LIKE || kind == TOKEN_ILIKE ||
           kind == TOKEN_SIMILAR;
}

/* A few keywords become other tokens before certain words. */
static int refine(TokenStream *stream, int kind)
{
    switch (kind) {
    case TOKEN_NOT:
        return starts_predicate(peek(stream, 0)) ? TOKEN_NOT_BEFORE_PREDICATE : kind;
    case TOKEN_NULLS:
        return peek(stream, 0) == TOKEN_FIRST || peek(stream, 0) == TOKEN_LAST ? TOKEN_NULLS_BEFORE_ORDER : kind;
    case TOKEN_WITH:
        return peek(stream, 0) == TOKEN_TIME || peek(stream, 0) == TOKEN_ORDINALITY ? TOKEN_WITH_BEFORE_NOUN : kind;
    case TOKEN_WITHOUT:
        return peek(stream, 0) == TOKEN_TIME ? TOKEN_WITHOUT_BEFORE_TIME : kind;
    case TOKEN_RETURNS:
        return peek(stream, 0) == TOKEN_NULL && peek(stream, 1) == TOKEN_ON ? TOKEN_RETURNS_BEFORE_NULL : kind;
    case TOKEN_IF:
        return peek(stream, peek(stream, 0) == TOKEN_NOT) == TOKEN_EXISTS ? TOKEN_IF_BEFORE_EXISTS : kind;
    default:
        return kind;
    }
}

int sql_lex(SQL_STYPE *value, Span *span, Parser *parser)
{
    TokenStream *stream = parser->tokens;
    int kind = refine(stream, take(stream, value, span));
    if (++stream->given % TOKENS_BETWEEN_CHECKS == 0 && !parser->failed)
        parser->failed = !context_check(parser->cx);
    return parser->failed ? TOKEN_SQL_error : kind;
}
