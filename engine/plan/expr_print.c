/* Expressions as EXPLAIN shows them. */
#include "engine/plan/plan.h"
#include "engine/plan/unresolved.h"

const char *comparison_symbol(Comparison comparison)
{
    static const char *const symbols[] = {
        "", "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM"};
    return symbols[comparison];
}

void exprs_print_joined(Context *cx, const char *open, ExprList list, const char *separator, const char *close,
                        Buffer *out)
{
    buffer_add_string(out, open);
    for (size_t i = 0; i < list.count; i++) {
        buffer_add_string(out, i ? separator : "");
        expr_print(cx, list.items[i], out);
    }
    buffer_add_string(out, close);
}

void expr_print_between(Context *cx, const char *open, const Expr *expr, const char *close, Buffer *out)
{
    if (expr)
        exprs_print_joined(cx, open, EXPRS(expr), "", close, out);
}

static void print_attribute(const Attribute *attribute, Buffer *out)
{
    buffer_printf(out, "%s#%u", attribute->name ? attribute->name : "", attribute->id);
}

/* Strings are quoted, with line breaks escaped, so that a node stays on its line. */
static void print_quoted(Text text, Buffer *out)
{
    buffer_add_char(out, '\'');
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '\'' || c == '\n' || c == '\r')
            buffer_add_string(out, c == '\'' ? "''" : c == '\n' ? "\\n" : "\\r");
        else
            buffer_add_char(out, c);
    }
    buffer_add_char(out, '\'');
}

static void print_literal(Context *cx, const Expr *expr, Buffer *out)
{
    const Type *type = expr->type;
    Buffer text = {cx->arena};
    if (expr->literal.is_null)
        buffer_add_string(out, "null");
    else if (type == &type_bool)
        buffer_add_string(out, expr->literal.value.integer ? "true" : "false");
    else if (!type || type == &type_unknown)
        print_quoted(expr->literal.value.text, out);
    else if (!type->output || !type->output(cx, type, expr->literal.value, &text))
        buffer_printf(out, "<%s>", type->name);
    else if (type->category == 'N')
        buffer_add_text(out, buffer_text(&text));
    else
        print_quoted(buffer_text(&text), out);
}

static void print_call(Context *cx, const Expr *expr, Buffer *out)
{
    const char *symbol = expr->function->symbol;
    if (symbol && expr->args.count == 2)
        exprs_print_joined(cx, "(", expr->args, format(cx, " %s ", symbol), ")", out);
    else if (symbol && expr->args.count == 1)
        expr_print_between(cx, format(cx, "(%s ", symbol), expr->args.items[0], ")", out);
    else
        exprs_print_joined(cx, format(cx, "%s(", expr->function->name), expr->args, ", ", ")", out);
}

static void print_case(Context *cx, ExprList args, Buffer *out)
{
    buffer_add_string(out, "CASE");
    for (size_t i = 0; i + 1 < args.count; i += 2)
        exprs_print_joined(cx, " WHEN ", exprs_slice(args, i, 2), " THEN ", "", out);
    expr_print_between(cx, " ELSE ", args.items[args.count - 1], " END", out);
}

static void print_quantified(Context *cx, const Expr *expr, Buffer *out)
{
    const char *symbol = comparison_symbol(expr->quantified.comparison);
    if (!symbol)
        symbol = expr->function->symbol ? expr->function->symbol : expr->function->name;
    exprs_print_joined(cx, "(", expr->args, format(cx, " %s %s ", symbol, expr->quantified.all ? "ALL" : "ANY"), ")",
                       out);
}

static void print_aggregate(Context *cx, const Expr *expr, Buffer *out)
{
    ExprList arguments = aggregate_arguments(expr), keys = aggregate_sort_keys(expr);
    buffer_printf(out, "%s(%s", expr->function->name, expr->aggregate.distinct ? "DISTINCT " : "");
    exprs_print_joined(cx, arguments.count ? "" : "*", arguments, ", ", "", out);
    exprs_print_joined(cx, keys.count ? " ORDER BY " : "", keys, ", ", ")", out);
    if (expr->aggregate.has_filter)
        expr_print_between(cx, " FILTER (WHERE ", aggregate_filter(expr), ")", out);
}

void frame_print(Frame frame, const char *start_offset, const char *end_offset, Buffer *out)
{
    static const char *const units[] = {"ROWS", "RANGE", "GROUPS"};
    static const char *const bounds[] = {"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW", " FOLLOWING",
                                         "UNBOUNDED FOLLOWING"};
    static const char *const exclusions[] = {"", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"};
    buffer_printf(out, "%s BETWEEN %s%s AND %s%s%s", units[frame.unit], start_offset, bounds[frame.start], end_offset,
                  bounds[frame.end], exclusions[frame.exclusion]);
}

const char *sort_direction_text(bool descending, bool nulls_first)
{
    static const char *const texts[2][2] = {{"", " NULLS FIRST"}, {" DESC NULLS LAST", " DESC"}};
    return texts[descending][nulls_first];
}

static const char *offset_text(Context *cx, FrameBound bound, const Expr *const **offset)
{
    Buffer out = {cx->arena};
    if (frame_bound_has_offset(bound))
        expr_print(cx, *(*offset)++, &out);
    return buffer_string(&out);
}

static void print_window(Context *cx, const Expr *expr, Buffer *out)
{
    Frame frame = expr->window.frame;
    size_t count = expr->args.count - frame_bound_has_offset(frame.start) - frame_bound_has_offset(frame.end) -
                   expr->window.has_filter;
    exprs_print_joined(cx, format(cx, "%s(", expr->function->name), exprs_slice(expr->args, 0, count), ", ", ")", out);
    const Expr *const *next = count < expr->args.count ? expr->args.items + count : NULL;
    if (expr->window.has_filter)
        expr_print_between(cx, " FILTER (WHERE ", *next++, ")", out);
    buffer_add_string(out, " OVER (");
    const char *start = offset_text(cx, frame.start, &next);
    frame_print(frame, start, offset_text(cx, frame.end, &next), out);
    buffer_add_char(out, ')');
}

/* Its plan is printed below the node, and is known by its first column. */
static void print_subquery(Context *cx, const Expr *expr, Buffer *out)
{
    static const char *const names[] = {"scalar-subquery", "exists", "any"};
    ExprList output = expr->subquery.plan->output;
    buffer_add_string(out, names[expr->subquery.kind]);
    if (output.count && expr_is_named(output.items[0]))
        buffer_printf(out, "#%u", output.items[0]->column.id);
    if (expr->args.count)
        expr_print_between(cx, " [", expr->args.items[0], "]", out);
}

void expr_print(Context *cx, const Expr *expr, Buffer *out)
{
    stack_check();
    const Expr *first = expr->args.count ? expr->args.items[0] : NULL;
    switch (expr->kind) {
    case EXPR_UNRESOLVED:
        unresolved_expr_print(cx, expr, out);
        break;
    case EXPR_LITERAL:
        print_literal(cx, expr, out);
        break;
    case EXPR_ALIAS:
        expr_print_between(cx, "", first, " AS ", out);
        print_attribute(&expr->column, out);
        break;
    case EXPR_COLUMN:
        print_attribute(&expr->column, out);
        break;
    case EXPR_PARAMETER:
        buffer_printf(out, "$%zu", expr->parameter + 1);
        break;
    case EXPR_CALL:
        print_call(cx, expr, out);
        break;
    case EXPR_CAST:
        expr_print_between(cx, "cast(", first, format(cx, " as %s)", type_display_name(cx, expr->type, expr->typmod)),
                           out);
        break;
    case EXPR_COMPARE:
        exprs_print_joined(cx, "(", expr->args, format(cx, " %s ", comparison_symbol(expr->comparison)), ")", out);
        break;
    case EXPR_AND:
    case EXPR_OR:
        exprs_print_joined(cx, "(", expr->args, expr->kind == EXPR_AND ? " AND " : " OR ", ")", out);
        break;
    case EXPR_NOT:
        if (first->kind == EXPR_IS_NULL)
            expr_print_between(cx, "isnotnull(", first->args.items[0], ")", out);
        else
            expr_print_between(cx, "NOT ", first, "", out);
        break;
    case EXPR_IS_NULL:
        expr_print_between(cx, "isnull(", first, ")", out);
        break;
    case EXPR_CASE:
        print_case(cx, expr->args, out);
        break;
    case EXPR_COALESCE:
        exprs_print_joined(cx, "coalesce(", expr->args, ", ", ")", out);
        break;
    case EXPR_IN:
        expr_print(cx, first, out);
        exprs_print_joined(cx, " IN (", exprs_slice(expr->args, 1, expr->args.count - 1), ", ", ")", out);
        break;
    case EXPR_QUANTIFIED:
        print_quantified(cx, expr, out);
        break;
    case EXPR_SORT_KEY:
        expr_print_between(cx, "", first, expr->sort.descending ? " DESC" : " ASC", out);
        buffer_add_string(out, expr->sort.nulls_first ? " NULLS FIRST" : " NULLS LAST");
        break;
    case EXPR_AGGREGATE:
        print_aggregate(cx, expr, out);
        break;
    case EXPR_WINDOW:
        print_window(cx, expr, out);
        break;
    default:
        print_subquery(cx, expr, out);
    }
}

void exprs_print(Context *cx, ExprList list, Buffer *out)
{
    exprs_print_joined(cx, "[", list, ", ", "]", out);
}
