#include "engine/parser/build_json.h"
#include "engine/types/json/json.h"

#define ARGS(...) build_list(parser, EXPRS(__VA_ARGS__))

enum { OUTPUT_CLAUSES = JSON_CLAUSE_RETURNING | JSON_CLAUSE_FORMAT | JSON_CLAUSE_ENCODING };

JsonClauses *add_json_clause(Parser *parser, JsonClauses *clauses, const JsonClauses *clause, Span span)
{
    if (clauses->given & clause->given)
        parser_fail_near(parser, "syntax error", span);
    clauses->given |= clause->given;
    clauses->absent_on_null |= clause->absent_on_null;
    clauses->behaviours |= clause->behaviours;
    clauses->unique_keys |= clause->unique_keys;
    clauses->omits_quotes |= clause->omits_quotes;
    clauses->type = clause->type ? clause->type : clauses->type;
    clauses->wrapper = clause->wrapper ? clause->wrapper : clauses->wrapper;
    clauses->path = clause->path ? clause->path : clauses->path;
    clauses->on_empty = clause->on_empty ? clause->on_empty : clauses->on_empty;
    clauses->on_error = clause->on_error ? clause->on_error : clauses->on_error;
    return clauses;
}

JsonClauses *json_behaviour_on(Parser *parser, JsonClauseKinds event, const JsonClauses *behaviour)
{
    JsonClauses *clause = NODE(JsonClauses, event, .behaviours = behaviour->behaviours);
    *(event == JSON_CLAUSE_ON_EMPTY ? &clause->on_empty : &clause->on_error) = behaviour->on_error;
    return clause;
}

static Span span_of(Identifier word)
{
    return (Span){.position = word.position};
}

static bool is(Identifier keyword, const char *word)
{
    return strcmp(keyword.text, word) == 0;
}

static bool returns_bytes(const JsonClauses *clauses)
{
    return clauses->type && strcmp(clauses->type->name.name, "bytea") == 0;
}

static void allow_clauses(Parser *parser, Identifier keyword, const JsonClauses *clauses, unsigned allowed)
{
    if (clauses->given & ~allowed)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, keyword.position, "%s does not take one of these clauses",
                    upper_case(parser, keyword.text));
    if (clauses->given & JSON_CLAUSE_ENCODING && !returns_bytes(clauses))
        parser_fail(parser, SQLSTATE_FEATURE_NOT_SUPPORTED, keyword.position,
                    "cannot set JSON encoding for non-bytea output types");
}

static void allow_behaviours(Parser *parser, Identifier keyword, const JsonClauses *clauses, unsigned allowed)
{
    if (clauses->behaviours & ~allowed)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, keyword.position, "invalid ON EMPTY or ON ERROR behavior for %s",
                    upper_case(parser, keyword.text));
}

void check_json_encoding(Parser *parser, Identifier name)
{
    Text text = text_of(name.text);
    if (text_is_word(text, "utf16") || text_is_word(text, "utf32"))
        parser_fail(parser, SQLSTATE_FEATURE_NOT_SUPPORTED, name.position, "unsupported JSON encoding");
    else if (!text_is_word(text, "utf8"))
        parser_fail(parser, SQLSTATE_INVALID_PARAMETER_VALUE, name.position, "unrecognized JSON encoding: %s",
                    name.text);
}

static const Expr *cast_to(Parser *parser, const Expr *value, const char *type, Span span)
{
    return build_cast(parser, value, system_type(parser, type, span), span);
}

static const Expr *labelled_call(Parser *parser, Identifier keyword, const char *function, ExprList args,
                                 ExprList order)
{
    return build_call(parser, system_name(function, span_of(keyword)), args,
                      &(CallSyntax){.is_syntax = true, .order = order, .label = keyword.text});
}

/* One of the steps in analyzer/sql_json.c, which gives the value this type. */
static const Expr *typed_step(Parser *parser, Identifier keyword, const char *step, const Expr *value,
                              const TypeName *type)
{
    Span span = span_of(keyword);
    return labelled_call(parser, keyword, step, ARGS(value, build_cast(parser, build_null(parser, span), type, span)),
                         (ExprList){0});
}

static const Expr *read_as_json(Parser *parser, const Expr *value, Span span)
{
    return cast_to(parser, build_syntax_call(parser, "json decode", ARGS(value), span), "json", span);
}

const Expr *build_json_input(Parser *parser, const Expr *value, const JsonClauses *format, Span span)
{
    return build_syntax_call(parser, format->given & JSON_CLAUSE_ENCODING ? "json encoding" : "json format",
                             ARGS(value), span);
}

static const Expr *returning(Parser *parser, const Expr *value, const JsonClauses *clauses, Span span)
{
    Identifier keyword = {value->unresolved->call.label, span.position};
    if (returns_bytes(clauses))
        return labelled_call(parser, keyword, "convert_to",
                             ARGS(cast_to(parser, value, "text", span), build_string(parser, "UTF8", span)),
                             (ExprList){0});
    return clauses->type ? typed_step(parser, keyword, "json returning", value, clauses->type)
                         : labelled_call(parser, keyword, "json natural", ARGS(value), (ExprList){0});
}

const Expr *build_json_cast(Parser *parser, const Expr *value, const JsonClauses *clauses, Span span)
{
    Identifier keyword = {"json", span.position};
    allow_clauses(parser, keyword, clauses, JSON_CLAUSE_UNIQUE);
    return labelled_call(parser, keyword, "json_checked",
                         ARGS(read_as_json(parser, value, span), build_bool(parser, clauses->unique_keys, span)),
                         (ExprList){0});
}

static bool skips_nulls(const JsonClauses *clauses, bool is_array)
{
    return clauses->given & JSON_CLAUSE_ON_NULL ? clauses->absent_on_null : is_array;
}

const Expr *build_json_constructor(Parser *parser, Identifier keyword, ExprList args, const JsonClauses *clauses)
{
    Span span = span_of(keyword);
    bool is_array = is(keyword, "json_array");
    allow_clauses(parser, keyword, clauses, OUTPUT_CLAUSES | JSON_CLAUSE_ON_NULL | (is_array ? 0 : JSON_CLAUSE_UNIQUE));
    ExprList all =
        ARGS(build_bool(parser, skips_nulls(clauses, is_array), span), build_bool(parser, clauses->unique_keys, span));
    FOR_EACH (arg, args)
        PUSH(all, arg);
    const char *function = is_array ? "json_constructed_array" : "json_constructed_object";
    return returning(parser, labelled_call(parser, keyword, function, all, (ExprList){0}), clauses, span);
}

const Expr *build_json_aggregate(Parser *parser, Identifier keyword, ExprList args, ExprList order,
                                 const JsonClauses *clauses)
{
    bool is_array = args.count == 1;
    allow_clauses(parser, keyword, clauses, OUTPUT_CLAUSES | JSON_CLAUSE_ON_NULL | (is_array ? 0 : JSON_CLAUSE_UNIQUE));
    if (is_array)
        args = ARGS(build_syntax_call(parser, "json known", args, span_of(keyword)));
    const char *function =
        format(parser->cx, "%s%s%s", is_array ? "json_agg" : "json_object_agg", clauses->unique_keys ? "_unique" : "",
               skips_nulls(clauses, is_array) ? "_strict" : "");
    return returning(parser, labelled_call(parser, keyword, function, args, order), clauses, span_of(keyword));
}

const Expr *finish_json_aggregate(Parser *parser, const Expr *aggregate, const Expr *filter, const WindowSpec *over)
{
    const Expr *call = aggregate; /* under what RETURNING added */
    while (call->unresolved->kind != UNRESOLVED_CALL || !strstr(call->unresolved->name.name, "_agg"))
        call = call->args.items[0];
    finish_call(parser, call, (ExprList){0}, filter, over, (Span){0});
    return aggregate;
}

static const Expr *column_of(Parser *parser, const char *table, const char *name, Span span)
{
    StepList steps = {0};
    PUSH(steps, NODE(Step, name ? STEP_FIELD : STEP_STAR, span, {name, span.position, true}));
    return build_column(parser, (Identifier){table, span.position, true}, steps);
}

static const Plan *named(Parser *parser, const Plan *item, const char *table, const char *first, const char *second)
{
    TableAlias *alias = NODE(TableAlias, {table, .quoted = true});
    if (first)
        PUSH(alias->columns, (Identifier){first, .quoted = true});
    if (second)
        PUSH(alias->columns, (Identifier){second, .quoted = true});
    return attach_alias(item, alias);
}

static const Plan *select_from(Parser *parser, ExprList targets, const Plan *item, Span span)
{
    PlanList from = {0};
    PUSH(from, item);
    return build_select(parser, NODE(SelectBlock, .targets = targets), from, NULL, NULL, NULL, (WindowSpecList){0},
                        span);
}

const Expr *build_json_array_of_query(Parser *parser, Identifier keyword, const Plan *query, const JsonClauses *clauses)
{
    Span span = span_of(keyword);
    const Plan *rows = named(parser, build_derived_table(parser, query, false, span), "rows", "item", NULL);
    const Expr *array =
        build_json_aggregate(parser, keyword, ARGS(column_of(parser, "rows", "item", span)), (ExprList){0}, clauses);
    return build_subquery(parser, UNRESOLVED_SCALAR_SUBQUERY, select_from(parser, ARGS(array), rows, span), span);
}

const Expr *build_json_conversion(Parser *parser, Identifier keyword, const Expr *value, const JsonClauses *clauses)
{
    Span span = span_of(keyword);
    if (is(keyword, "json_scalar")) {
        allow_clauses(parser, keyword, clauses, 0);
        return labelled_call(parser, keyword, "json_scalar", ARGS(value), (ExprList){0});
    }
    allow_clauses(parser, keyword, clauses, OUTPUT_CLAUSES);
    if (clauses->type && strncmp(clauses->type->name.name, "json", strlen("json")) == 0)
        parser_fail(parser, SQLSTATE_DATATYPE_MISMATCH, span.position,
                    "cannot use type %s in RETURNING clause of JSON_SERIALIZE()", clauses->type->name.name);
    ExprList args = ARGS(read_as_json(parser, value, span), build_bool(parser, false, span));
    const Expr *json = labelled_call(parser, keyword, "json_checked", args, (ExprList){0});
    return clauses->type ? returning(parser, json, clauses, span) : cast_to(parser, json, "text", span);
}

static ExprList source_arguments(Parser *parser, const JsonSource *source, Span span)
{
    return ARGS(cast_to(parser, source->document, "jsonb", span), cast_to(parser, source->path, "jsonpath", span),
                source->passing.count ? build_syntax_call(parser, "jsonb_build_object", source->passing, span)
                                      : build_string(parser, "{}", span));
}

/* Adds whether the case is an error, and else its value. */
static void add_behaviour(Parser *parser, ExprList *args, bool given, const Expr *value, const Expr *usual,
                          const TypeName *type)
{
    Span span = {.position = usual->position};
    PUSH(*args, build_bool(parser, given && !value, span));
    PUSH(*args, build_cast(parser, value ? value : usual, type, span));
}

const Expr *build_json_query(Parser *parser, Identifier keyword, const JsonSource *source, const JsonClauses *clauses)
{
    Span span = span_of(keyword);
    bool exists = is(keyword, "json_exists"), is_query = is(keyword, "json_query");
    allow_clauses(parser, keyword, clauses,
                  JSON_CLAUSE_RETURNING | JSON_CLAUSE_ON_ERROR | (exists ? 0 : JSON_CLAUSE_ON_EMPTY) |
                      (is_query ? JSON_CLAUSE_WRAPPER | JSON_CLAUSE_QUOTES | OUTPUT_CLAUSES : 0));
    allow_behaviours(parser, keyword, clauses,
                     exists     ? JSON_GIVES_TRUTH
                     : is_query ? JSON_GIVES_VALUE | JSON_GIVES_ARRAY | JSON_GIVES_OBJECT
                                : JSON_GIVES_VALUE);
    if (clauses->wrapper && clauses->omits_quotes)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, span.position,
                    "SQL/JSON QUOTES behavior must not be specified when WITH WRAPPER is used");
    const TypeName *type = clauses->type ? clauses->type
                                         : system_type(parser,
                                                       exists     ? "bool"
                                                       : is_query ? "jsonb"
                                                                  : "text",
                                                       span);

    ExprList args = source_arguments(parser, source, span);
    PUSH(args, build_string(parser, clauses->wrapper ? clauses->wrapper : "never", span));
    PUSH(args, build_bool(parser, clauses->omits_quotes, span));
    const Expr *null = build_null(parser, span);
    add_behaviour(parser, &args, clauses->given & JSON_CLAUSE_ON_EMPTY, clauses->on_empty, null, type);
    add_behaviour(parser, &args, clauses->given & JSON_CLAUSE_ON_ERROR, clauses->on_error,
                  exists ? build_bool(parser, false, span) : null, type);
    return typed_step(parser, keyword, "json query", labelled_call(parser, keyword, keyword.text, args, (ExprList){0}),
                      type);
}

static const Expr *table_column(Parser *parser, const JsonColumn *column, const char *items, ExprList passing)
{
    Span span = span_of(column->name);
    if (!column->clauses)
        return cast_to(parser, column_of(parser, items, "number", span), "int4", span);
    JsonClauses clauses = *column->clauses;
    bool is_nested = clauses.type->is_array || strncmp(clauses.type->name.name, "json", strlen("json")) == 0;
    const char *function =
        clauses.given & JSON_CLAUSE_EXISTS                                                             ? "json_exists"
        : is_nested || clauses.given & (JSON_CLAUSE_FORMAT | JSON_CLAUSE_WRAPPER | JSON_CLAUSE_QUOTES) ? "json_query"
                                                                                                       : "json_value";
    clauses.given &= ~(JSON_CLAUSE_PATH | JSON_CLAUSE_EXISTS | JSON_CLAUSE_FORMAT);
    Buffer member = {parser->cx->arena};
    buffer_add_string(&member, "$.");
    json_print_string(text_of(column->name.text), &member);
    JsonSource source = {column_of(parser, items, "item", span),
                         build_string(parser, clauses.path ? clauses.path : buffer_string(&member), span), passing};
    return build_json_query(parser, (Identifier){function, span.position}, &source, &clauses);
}

static const Plan *join_on(Parser *parser, JoinKind kind, const Plan *left, const Plan *right, bool condition,
                           Span span)
{
    return build_join(parser, kind, left, right,
                      NODE(UnresolvedPlan, .join.condition = build_bool(parser, condition, span)), span);
}

/* A lateral subquery with a row for each item of the path. Each nested path adds rows, in which its siblings are NULL.
 */
static const Plan *table_level(Parser *parser, const JsonSource *source, JsonColumns columns, bool silent, int depth,
                               Span span)
{
    stack_check();
    const char *items = format(parser->cx, "items %d", depth);
    ExprList args = source_arguments(parser, source, span), targets = {0};
    PUSH(args, build_bool(parser, silent, span));
    TableFunctionList query = {0};
    PUSH(query, (TableFunction){build_syntax_call(parser, "jsonb_path_query_tz", args, span)});
    const Plan *from = build_table_function(parser, NODE(UnresolvedPlan, .function = {query, false, true}), span),
               *nested = NULL;
    from = named(parser, from, items, "item", "number");

    FOR_EACH (column, columns)
        if (!column->nested.count)
            PUSH(targets, build_named(parser, UNRESOLVED_ALIAS, column->name.text,
                                      table_column(parser, column, items, source->passing), span));
    FOR_EACH (column, columns) {
        if (!column->nested.count)
            continue;
        const char *name = format(parser->cx, "nested %zu", targets.count);
        JsonSource inner = {column_of(parser, items, "item", span), build_string(parser, column->clauses->path, span),
                            source->passing};
        const Plan *level =
            named(parser, table_level(parser, &inner, column->nested, silent, depth + 1, span), name, NULL, NULL);
        nested = nested ? join_on(parser, JOIN_FULL, nested, level, false, span) : level;
        PUSH(targets, column_of(parser, name, NULL, span));
    }
    from = nested ? join_on(parser, JOIN_LEFT, from, nested, true, span) : from;
    return build_derived_table(parser, select_from(parser, targets, from, span), true, span);
}

/* Names are unique across all levels, and each level numbers its rows at most once. */
static void check_columns(Parser *parser, JsonColumns columns, IdentifierList *seen)
{
    stack_check();
    size_t ordinals = 0;
    FOR_EACH (column, columns) {
        Identifier name = column->name;
        if (column->nested.count) {
            check_columns(parser, column->nested, seen);
            continue;
        }
        for (size_t i = 0; i < seen->count; i++)
            if (is(seen->items[i], name.text))
                parser_fail(parser, SQLSTATE_DUPLICATE_ALIAS, name.position,
                            "duplicate JSON_TABLE column or path name: %s", name.text);
        PUSH(*seen, name);
        if (!column->clauses && ++ordinals > 1)
            parser_fail(parser, SQLSTATE_SYNTAX_ERROR, name.position, "only one FOR ORDINALITY column is allowed");
    }
}

const Plan *build_json_table(Parser *parser, const JsonSource *source, JsonColumns columns, const JsonClauses *clauses,
                             const TableAlias *alias, Span span)
{
    Identifier keyword = {"json_table", span.position};
    allow_clauses(parser, keyword, clauses, JSON_CLAUSE_ON_ERROR);
    allow_behaviours(parser, keyword, clauses, JSON_GIVES_ARRAY);
    check_columns(parser, columns, &(IdentifierList){0});
    bool silent = !clauses->given || clauses->on_error;
    return attach_alias(table_level(parser, source, columns, silent, 0, span),
                        alias ? alias : NODE(TableAlias, keyword));
}
