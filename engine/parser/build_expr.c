#include "engine/parser/build.h"
#include "engine/types/number_text.h"

#define ARGS(...) build_list(parser, EXPRS(__VA_ARGS__))

ExprList build_list(Parser *parser, ExprList list)
{
    return (ExprList){arena_copy(parser->cx->arena, list.items, list.count * sizeof(*list.items)), list.count};
}

const Expr *build_expr(Parser *parser, UnresolvedExprKind kind, ExprList args, Span span)
{
    Expr *expr = NEW(parser->cx->arena, Expr);
    UnresolvedExpr *payload = NEW(parser->cx->arena, UnresolvedExpr);
    payload->kind = kind;
    expr->kind = EXPR_UNRESOLVED;
    expr->typmod = NO_TYPMOD;
    expr->position = span.position;
    expr->args = args;
    expr->unresolved = payload;
    return expr;
}

static const Expr *build_with_name(Parser *parser, UnresolvedExprKind kind, QualifiedName name, ExprList args)
{
    const Expr *expr = build_expr(parser, kind, args, (Span){name.position});
    expr_payload(expr)->name = name;
    return expr;
}

const Expr *build_named(Parser *parser, UnresolvedExprKind kind, const char *name, const Expr *value, Span span)
{
    return build_with_name(parser, kind, plain_name(name, span), ARGS(value));
}

const Expr *build_literal(Parser *parser, LiteralKind kind, const char *text, Span span)
{
    const Expr *expr = build_expr(parser, UNRESOLVED_LITERAL, (ExprList){0}, span);
    expr_payload(expr)->literal.kind = kind;
    if (text)
        expr_payload(expr)->literal.text = text_of(text);
    return expr;
}

const Expr *build_string(Parser *parser, const char *text, Span span)
{
    return build_literal(parser, LITERAL_STRING, text, span);
}

const Expr *build_integer(Parser *parser, int64_t integer, Span span)
{
    const Expr *expr = build_literal(parser, LITERAL_INTEGER, NULL, span);
    expr_payload(expr)->literal.integer = integer;
    return expr;
}

const Expr *build_bool(Parser *parser, bool value, Span span)
{
    const Expr *expr = build_integer(parser, value, span);
    expr_payload(expr)->literal.kind = LITERAL_BOOL;
    return expr;
}

const Expr *build_null(Parser *parser, Span span)
{
    return build_literal(parser, LITERAL_NULL, NULL, span);
}

const Expr *build_typed_literal(Parser *parser, const TypeName *type, const char *text, Span span)
{
    return build_cast(parser, build_string(parser, text, span), type, (Span){type->name.position});
}

const Expr *build_parameter(Parser *parser, int64_t number, Span span)
{
    enum { MOST_PARAMETERS = 65535 }; /* that the protocol can bind */
    if (number > MOST_PARAMETERS)
        parser_fail(parser, SQLSTATE_UNDEFINED_PARAMETER, span.position, "there is no parameter $%d", (int)number);
    const Expr *expr = build_expr(parser, UNRESOLVED_PARAMETER, (ExprList){0}, span);
    expr_payload(expr)->parameter = (size_t)number;
    parser->highest_parameter = MAX(parser->highest_parameter, (size_t)number);
    return expr;
}

static void check_star_is_last(Parser *parser, StepList steps, size_t star)
{
    if (star + 1 < steps.count)
        parser_fail_near(parser, "improper use of \"*\"", steps.items[star + 1]->span);
}

/* The names before the first subscript are the column's; the analyzer finds out which of them is what. */
const Expr *build_column(Parser *parser, Identifier first, StepList steps)
{
    size_t fields = 0;
    while (fields < steps.count && steps.items[fields]->kind == STEP_FIELD)
        fields++;
    IdentifierList parts = {NEW_ARRAY(parser->cx->arena, Identifier, fields + 1), fields + 1};
    parts.items[0] = first;
    for (size_t i = 0; i < fields; i++)
        parts.items[i + 1] = steps.items[i]->field;

    bool is_star = fields < steps.count && steps.items[fields]->kind == STEP_STAR;
    const Expr *column =
        build_expr(parser, is_star ? UNRESOLVED_STAR : UNRESOLVED_COLUMN, (ExprList){0}, (Span){first.position});
    expr_payload(column)->parts = parts;
    if (is_star)
        check_star_is_last(parser, steps, fields);
    if (is_star || fields == steps.count)
        return column;
    return build_steps(parser, column, (StepList){steps.items + fields, steps.count - fields});
}

const Expr *build_steps(Parser *parser, const Expr *base, StepList steps)
{
    Span span = {base->position};
    for (size_t i = 0; i < steps.count; i++) {
        const Step *step = steps.items[i];
        if (step->kind == STEP_STAR)
            check_star_is_last(parser, steps, i);
        if (step->kind != STEP_SUBSCRIPT) {
            base = build_named(parser, UNRESOLVED_FIELD, step->field.text, base, span);
            continue;
        }
        if (i == 0 || steps.items[i - 1]->kind != STEP_SUBSCRIPT)
            base = build_expr(parser, UNRESOLVED_SUBSCRIPT, ARGS(base), span);
        PUSH(expr_payload(base)->subscripts, step->subscript);
    }
    return base;
}

const Expr *build_operator(Parser *parser, QualifiedName name, const Expr *left, const Expr *right)
{
    return build_with_name(parser, UNRESOLVED_OPERATOR, name, left ? ARGS(left, right) : ARGS(right));
}

const Expr *build_infix(Parser *parser, const char *symbol, const Expr *left, const Expr *right, Span span)
{
    return build_operator(parser, plain_name(symbol, span), left, right);
}

/* The sign becomes part of a number, so that the smallest integer of each width has that width's type. */
const Expr *build_negation(Parser *parser, const Expr *operand, Span span)
{
    const UnresolvedExpr *node = operand->unresolved;
    LiteralKind kind = node->kind == UNRESOLVED_LITERAL ? node->literal.kind : LITERAL_NULL;
    if (kind == LITERAL_INTEGER && node->literal.integer == INT64_MIN)
        return build_literal(parser, LITERAL_NUMBER, "9223372036854775808", span);
    if (kind == LITERAL_INTEGER)
        return build_integer(parser, -node->literal.integer, span);
    if (kind != LITERAL_NUMBER)
        return build_infix(parser, "-", NULL, operand, span);

    const char *digits = node->literal.text.data;
    const char *negated = digits[0] == '-' ? digits + 1 : format(parser->cx, "-%s", digits);
    int64_t integer;
    if (int_parse_sql(text_of(negated), &integer) == PARSE_OK)
        return build_integer(parser, integer, span);
    return build_literal(parser, LITERAL_NUMBER, negated, span);
}

/* A chain of one kind becomes one node, however long. */
const Expr *build_junction(Parser *parser, UnresolvedExprKind kind, const Expr *left, const Expr *right, Span span)
{
    if (left->unresolved->kind != kind)
        return build_expr(parser, kind, ARGS(left, right), span);
    PUSH(((Expr *)left)->args, right);
    return left;
}

const Expr *build_not(Parser *parser, bool negated, const Expr *operand, Span span)
{
    return negated ? build_expr(parser, UNRESOLVED_NOT, ARGS(operand), span) : operand;
}

const Expr *build_test(Parser *parser, UnresolvedExprKind kind, bool negated, ExprList args, Span span)
{
    const Expr *test = build_expr(parser, kind, args, span);
    expr_payload(test)->negated = negated;
    return test;
}

const Expr *build_predicate(Parser *parser, const char *function, bool negated, ExprList args, Span span)
{
    const Expr *test = build_syntax_call(parser, function, args, span);
    expr_payload(test)->call.label = strcmp(function, "is_json") == 0 ? "?column?" : NULL;
    return build_not(parser, negated, test, span);
}

const Expr *build_escaped_like(Parser *parser, const char *symbol, const Expr *value, const Expr *pattern,
                               const Expr *escape, Span span)
{
    const Expr *escaped = build_syntax_call(parser, "like_escape", ARGS(pattern, escape), span);
    return build_infix(parser, symbol, value, escaped, span);
}

const Expr *build_similar(Parser *parser, bool negated, const Expr *value, ExprList pattern, Span span)
{
    const Expr *regex = build_syntax_call(parser, "similar_to_escape", pattern, span);
    return build_infix(parser, negated ? "!~" : "~", value, regex, span);
}

const Expr *build_overlaps(Parser *parser, const Expr *left, const Expr *right, Span span)
{
    const Expr *wrong = left->args.count != 2 ? left : right->args.count != 2 ? right : NULL;
    if (wrong) {
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, wrong->position,
                    "wrong number of parameters on %s side of OVERLAPS expression", wrong == left ? "left" : "right");
        return wrong;
    }
    const Expr **a = left->args.items, **b = right->args.items;
    return build_syntax_call(parser, "overlaps", ARGS(a[0], a[1], b[0], b[1]), span);
}

const Expr *build_in_list(Parser *parser, bool negated, const Expr *value, ExprList items, Span span)
{
    PUSH(items, value);
    memmove(items.items + 1, items.items, (items.count - 1) * sizeof(*items.items));
    items.items[0] = value;
    return build_test(parser, UNRESOLVED_IN_LIST, negated, items, span);
}

const Expr *build_in_query(Parser *parser, bool negated, const Expr *value, const Plan *query, Span span)
{
    return build_not(parser, negated, build_quantified(parser, plain_name("=", span), false, ARGS(value), query), span);
}

const Expr *build_quantified(Parser *parser, QualifiedName name, bool all, ExprList args, const Plan *query)
{
    const Expr *expr =
        build_with_name(parser, query ? UNRESOLVED_QUANTIFIED_SUBQUERY : UNRESOLVED_QUANTIFIED, name, args);
    expr_payload(expr)->all = all;
    expr_payload(expr)->query = query;
    return expr;
}

const Expr *build_subquery(Parser *parser, UnresolvedExprKind kind, const Plan *query, Span span)
{
    const Expr *expr = build_expr(parser, kind, (ExprList){0}, span);
    expr_payload(expr)->query = query;
    return expr;
}

const Expr *build_cast(Parser *parser, const Expr *value, const TypeName *type, Span span)
{
    const Expr *cast = build_expr(parser, UNRESOLVED_CAST, ARGS(value), span);
    expr_payload(cast)->type = type;
    return cast;
}

const Expr *build_collate(Parser *parser, const Expr *value, QualifiedName collation, Span span)
{
    collation.position = span.position;
    return build_with_name(parser, UNRESOLVED_COLLATE, collation, ARGS(value));
}

const Expr *build_case(Parser *parser, const Expr *operand, ExprList branches, const Expr *otherwise, Span span)
{
    ExprList args = {0};
    if (operand)
        PUSH(args, operand);
    for (size_t i = 0; i < branches.count; i++)
        PUSH(args, branches.items[i]);
    PUSH(args, otherwise);
    const Expr *expr = build_expr(parser, UNRESOLVED_CASE, args, span);
    expr_payload(expr)->has_operand = operand != NULL;
    return expr;
}

const Expr *build_sort_key(Parser *parser, const Expr *value, bool descending, NullsOrder nulls)
{
    const Expr *key = build_expr(parser, UNRESOLVED_SORT_KEY, ARGS(value), (Span){value->position});
    expr_payload(key)->sort.descending = descending;
    expr_payload(key)->sort.nulls_first = nulls_go_first(nulls, descending);
    return key;
}

bool sorts_descending(Parser *parser, QualifiedName using_operator)
{
    const char *symbol = using_operator.name;
    bool descending = strcmp(symbol, ">") == 0 || strcmp(symbol, "~>~") == 0;
    if (!descending && strcmp(symbol, "<") != 0 && strcmp(symbol, "~<~") != 0)
        parser_fail(parser, SQLSTATE_WRONG_OBJECT_TYPE, using_operator.position,
                    "operator %s is not a valid ordering operator", symbol);
    return descending;
}

const Expr *build_call(Parser *parser, QualifiedName name, ExprList args, const CallSyntax *syntax)
{
    const Expr *call = build_with_name(parser, UNRESOLVED_CALL, name, args);
    expr_payload(call)->call = *syntax;
    return call;
}

const Expr *finish_call(Parser *parser, const Expr *call, ExprList within_group, const Expr *filter,
                        const WindowSpec *over, Span within_span)
{
    CallSyntax *syntax = &expr_payload(call)->call;
    syntax->filter = filter;
    syntax->over = over;
    if (!within_group.count)
        return call;
    const char *clash = syntax->order.count ? "multiple ORDER BY clauses"
                        : syntax->distinct  ? "DISTINCT"
                        : syntax->variadic  ? "VARIADIC"
                                            : NULL;
    if (clash)
        parser_fail(parser, SQLSTATE_SYNTAX_ERROR, within_span.position, "cannot use %s with WITHIN GROUP", clash);
    syntax->order = within_group;
    syntax->within_group = true;
    return call;
}

const Expr *build_syntax_call(Parser *parser, const char *name, ExprList args, Span span)
{
    return build_call(parser, system_name(name, span), args, &(CallSyntax){.is_syntax = true});
}

const Expr *build_rounded_clock(Parser *parser, const char *keyword, int64_t precision, Span span)
{
    const char *type = strstr(keyword, "timestamp") ? "timestamp" : "time";
    bool with_zone = !strstr(keyword, "local");
    const Expr *clock = build_syntax_call(parser, keyword, (ExprList){0}, span);
    return build_cast(parser, clock, time_type(parser, type, with_zone, precision, span), span);
}

const Expr *build_session_value(Parser *parser, Identifier keyword)
{
    const char *function = keyword.text;
    if (strcmp(function, "user") == 0 || strcmp(function, "current_role") == 0)
        function = "current_user";
    else if (strcmp(function, "current_catalog") == 0)
        function = "current_database";
    const Expr *call = build_syntax_call(parser, function, (ExprList){0}, (Span){keyword.position});
    expr_payload(call)->call.label = keyword.text;
    return call;
}

WindowSpec *build_frame(Parser *parser, FrameEdge start, FrameEdge end)
{
    if (start.bound == BOUND_UNBOUNDED_FOLLOWING)
        parser_fail(parser, SQLSTATE_WINDOWING_ERROR, start.position, "frame start cannot be UNBOUNDED FOLLOWING");
    else if (end.bound == BOUND_UNBOUNDED_PRECEDING)
        parser_fail(parser, SQLSTATE_WINDOWING_ERROR, end.position, "frame end cannot be UNBOUNDED PRECEDING");
    else if (end.bound < start.bound)
        parser_fail(parser, SQLSTATE_WINDOWING_ERROR, end.position,
                    "frame starting from %s row cannot have preceding rows",
                    start.bound == BOUND_CURRENT_ROW ? "current" : "following");
    return NODE(WindowSpec, .has_frame = true, .frame = {.start = start.bound, .end = end.bound},
                .start_offset = start.offset, .end_offset = end.offset);
}

WindowSpec *build_window(Parser *parser, const char *base, WindowSpec *framed, Span span)
{
    WindowSpec *window =
        framed ? framed : NODE(WindowSpec, .frame = {FRAME_RANGE, BOUND_UNBOUNDED_PRECEDING, BOUND_CURRENT_ROW});
    window->base = base;
    window->position = span.position;
    return window;
}
