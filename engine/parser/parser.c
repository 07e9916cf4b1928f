#include "engine/parser/tokens.h"
#include <stdlib.h>

void parser_fail(Parser *parser, const char *sqlstate, int position, const char *format, ...)
{
    if (parser->failed)
        return;
    parser->failed = true;
    Buffer message = {parser->cx->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    error_store(parser->cx, &(Error){sqlstate, buffer_string(&message), .position = position});
}

void parser_fail_near(Parser *parser, const char *problem, Span span)
{
    Text near = span_text(parser, span);
    if (near.length)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position, "%s at or near \"%.*s\"", problem, TEXT_ARGS(near));
    else
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position, "%s at end of input", problem);
}

void parser_refuse(Parser *parser, const char *feature, Span span)
{
    if (!feature)
        feature = upper_case(parser, text_string(parser->cx->arena, span_text(parser, span)));
    parser_fail(parser, SQLSTATE_FEATURE_NOT_SUPPORTED, span.position, "%s is not supported", feature);
}

/* Bison has two messages: for bad syntax, and for a full stack. */
void sql_error(const Span *span, Parser *parser, const char *message)
{
    if (strcmp(message, "syntax error") == 0)
        parser_fail_near(parser, message, *span);
    else
        parser_fail(parser, SQLSTATE_STATEMENT_TOO_COMPLEX, span->position, "statement is nested too deeply");
}

static bool parse(Parser *parser, int first_token)
{
    if (parser->sql.length > TEXT_MAX_LENGTH)
        return fail(parser->cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "statement is longer than 1 GB");
    tokens_start(parser, first_token);
    bool accepted = sql_parse(parser) == 0;
    reject_stray_into(parser);
    return accepted && !parser->failed;
}

bool parse_script(Context *cx, Text sql, StatementList *statements)
{
    Parser parser = {cx, sql};
    bool parsed = parse(&parser, TOKEN_START_SCRIPT);
    *statements = parsed ? parser.result.statements : (StatementList){0};
    return parsed;
}

const Expr *parse_expression(Context *cx, Text sql)
{
    Parser parser = {cx, sql};
    return parse(&parser, TOKEN_START_EXPRESSION) ? parser.result.expr : NULL;
}

const TypeName *parse_type_name(Context *cx, Text sql)
{
    Parser parser = {cx, sql};
    return parse(&parser, TOKEN_START_TYPE_NAME) ? parser.result.type : NULL;
}

void note_mention(Parser *parser, int kind, QualifiedName name, Span span)
{
    if (parser->mentions)
        PUSH(*parser->mentions, (Mention){kind, name, (size_t)span.position - 1, (size_t)span.end});
}

void note_common_tables(Parser *parser, const WithClause *with, Span span)
{
    for (size_t i = 0; i < with->tables.count; i++) {
        const CommonTable *table = with->tables.items[i];
        note_mention(parser, MENTION_COMMON_TABLE, (QualifiedName){.name = table->name.text},
                     (Span){with->recursive ? with->position : table->end, span.end});
    }
}

static int compare_mentions(const void *a, const void *b)
{
    return COMPARE(((const Mention *)a)->start, ((const Mention *)b)->start);
}

Mentions parse_mentions(Context *cx, Text sql)
{
    Mentions mentions = {0};
    Context quiet = context_fork(cx, cx->arena);
    Parser parser = {&quiet, sql, .mentions = &mentions};
    if (!parse(&parser, TOKEN_START_SCRIPT) || !mentions.count)
        return (Mentions){0};
    qsort(mentions.items, mentions.count, sizeof(Mention), compare_mentions);
    return mentions;
}
