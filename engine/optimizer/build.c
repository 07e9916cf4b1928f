#include "engine/optimizer/build.h"
#include "engine/functions/registry.h"

typedef struct Substitution {
    ExprList columns, values;
} Substitution;

static const Expr *substitute(Context *cx, const Expr *expr, void *argument)
{
    const Substitution *substitution = argument;
    if (!(expr->traits & EXPR_HAS_COLUMN))
        return expr;
    if (expr->kind != EXPR_COLUMN)
        return expr_map_args(cx, expr, substitute, argument);
    ptrdiff_t at = exprs_find_column(substitution->columns, expr->column.id);
    return at < 0 ? expr : expr_relabel(cx, expr_unaliased(substitution->values.items[at]), expr->type);
}

const Expr *expr_substitute(Context *cx, const Expr *expr, ExprList columns, ExprList values)
{
    return substitute(cx, expr, &(Substitution){columns, values});
}

const Plan *plan_substitute(Context *cx, const Plan *node, ExprList columns, ExprList values)
{
    return plan_map_exprs(cx, node, substitute, &(Substitution){columns, values});
}

const Expr *expr_inline(Context *cx, const Expr *expr, ExprList named)
{
    return expr_substitute(cx, expr, named, named);
}

static bool spend_nodes(const Expr *expr, size_t *budget)
{
    if (!*budget)
        return false;
    --*budget;
    FOR_EACH (arg, expr->args)
        if (!spend_nodes(arg, budget))
            return false;
    return true;
}

bool expr_is_small(const Expr *expr, size_t nodes)
{
    return spend_nodes(expr, &nodes);
}

bool expr_reads(const Expr *expr, ColumnSet columns)
{
    if (!expr || !(expr->traits & EXPR_HAS_COLUMN))
        return false;
    if (expr->kind == EXPR_COLUMN)
        return column_set_has(columns, expr->column.id);
    stack_check();
    FOR_EACH (arg, expr->args)
        if (expr_reads(arg, columns))
            return true;
    return false;
}

static const Expr *cast_by(Context *cx, const Function *function, const Expr *value, const Type *type)
{
    return expr_make(cx,
                     &(Expr){EXPR_CAST, .type = type, .typmod = NO_TYPMOD, .args = EXPRS(value), .function = function});
}

const Expr *expr_relabel(Context *cx, const Expr *value, const Type *type)
{
    if (value->type == type)
        return value;
    return value->kind == EXPR_LITERAL ? expr_literal(cx, type, value->literal) : cast_by(cx, NULL, value, type);
}

const Expr *expr_convert(Context *cx, const Expr *value, const Type *type)
{
    const Cast *cast = value->type == type ? NULL : cast_find(value->type, type);
    return cast ? cast_by(cx, cast->function, value, type) : expr_relabel(cx, value, type);
}

const Expr *expr_is_not_null(Context *cx, const Expr *value)
{
    return expr_not(cx, expr_is_null(cx, value));
}

const Expr *expr_is_not(Context *cx, const Expr *condition, bool value)
{
    return expr_compare(cx, COMPARE_DISTINCT, condition, expr_bool(cx, value));
}

const Expr *expr_operator(Context *cx, const char *symbol, const Expr *left, const Expr *right)
{
    FOR_EACH (function, operators_named(symbol))
        if (function->args[0] == left->type && function->args[1] == right->type)
            return expr_call(cx, function, function->result, EXPRS(left, right));
    return NULL;
}

const Expr *expr_builtin_aggregate(Context *cx, const char *name, ExprList args)
{
    assert(args.count <= 1);
    const Type *type = args.count ? args.items[0]->type : NULL;
    const Function *function = function_find(name, &type, args.count);
    if (!function && type && !(function = FUNCTION_FOR(name, &type_any)))
        function = FUNCTION_FOR(name, &type_anyelement);
    if (!function)
        return NULL;
    return expr_aggregate(cx, function, function->result == &type_anyelement ? type : function->result, args);
}

void exprs_add_new(Context *cx, ExprList *list, const Expr *expr)
{
    if (exprs_find(*list, expr) < 0)
        list_push(cx->arena, list, expr);
}

const Expr *exprs_add_named(Context *cx, ExprList *named, const Expr *value, const char *name)
{
    ptrdiff_t at = exprs_find(*named, value);
    if (at >= 0)
        return expr_reference(cx, named->items[at]);
    list_push(cx->arena, named, value->kind == EXPR_COLUMN ? value : expr_alias(cx, value, name));
    return expr_reference(cx, named->items[named->count - 1]);
}

ExprList exprs_within(Context *cx, ExprList named, ColumnSet columns)
{
    ExprList kept = {0};
    ColumnSet seen = {0};
    FOR_EACH (item, named) {
        if (!column_set_has(columns, item->column.id) || column_set_has(seen, item->column.id))
            continue;
        column_set_add(cx, &seen, item->column.id);
        list_push(cx->arena, &kept, item);
    }
    return kept;
}

ExprList exprs_fresh_columns(Context *cx, ExprList columns)
{
    ExprList fresh = exprs_copy(cx, columns);
    for (size_t i = 0; i < fresh.count; i++)
        fresh.items[i] = expr_new_column(cx, fresh.items[i]->column.name, fresh.items[i]->type, fresh.items[i]->typmod);
    return fresh;
}

ExprList exprs_renamed(Context *cx, ExprList values, ExprList columns)
{
    ExprList list = exprs_copy(cx, values);
    for (size_t i = 0; i < list.count; i++) {
        const Expr *value = list.items[i], *column = columns.items[i];
        if (value->kind != EXPR_COLUMN || value->column.id != column->column.id)
            list.items[i] = expr_alias_as(cx, expr_relabel(cx, value, column->type), column);
    }
    return list;
}

ExprList exprs_paired(Context *cx, Comparison comparison, ExprList a, ExprList b)
{
    ExprList pairs = {0};
    for (size_t i = 0; i < a.count; i++)
        list_push(cx->arena, &pairs, expr_compare(cx, comparison, a.items[i], b.items[i]));
    return pairs;
}

const Expr *condition_of(Context *cx, ExprList conjuncts)
{
    return conjuncts.count ? expr_and(cx, conjuncts) : NULL;
}

const Plan *filter_by(Context *cx, ExprList conjuncts, const Plan *child)
{
    return conjuncts.count ? plan_filter(cx, expr_and(cx, conjuncts), child) : child;
}

const Plan *project_to(Context *cx, ExprList list, const Plan *child)
{
    return exprs_are_columns(child->output, list) ? child : plan_project(cx, list, child);
}

const Plan *plan_extend(Context *cx, const Plan *child, ExprList aliases)
{
    return aliases.count ? plan_project(cx, exprs_concatenate(cx, child->output, aliases), child) : child;
}

const Plan *plan_with_child(Context *cx, const Plan *node, const Plan *child)
{
    return plan_with_children(cx, node, PLANS(child));
}

const Plan *plan_empty(Context *cx, ExprList output)
{
    return plan_values(cx, output, 0, (ExprList){0});
}

bool plan_is_empty(const Plan *plan)
{
    return plan->kind == PLAN_VALUES && !plan->values.rows;
}

const Plan *plan_union_all(Context *cx, ExprList output, PlanList children)
{
    if (!children.count)
        return plan_empty(cx, output);
    if (children.count == 1)
        return project_to(cx, exprs_renamed(cx, children.items[0]->output, output), children.items[0]);
    return plan_make(cx, &(Plan){PLAN_SET_OPERATION, .children = children, .output = output, .set = {SET_UNION, true}});
}

const Plan *plan_distinct(Context *cx, const Plan *child)
{
    if (!child->output.count)
        return plan_limit(cx, expr_int(cx, &type_int8, 1), NULL, child);
    return plan_aggregate(cx, child->output, (ExprList){0}, child);
}

const Plan *values_as_union(Context *cx, const Plan *values)
{
    size_t width = values->output.count;
    PlanList rows = {0};
    for (size_t row = 0; row < values->values.rows; row++) {
        ExprList cells = exprs_slice(values->values.cells, row * width, width);
        ExprList list = exprs_renamed(cx, cells, exprs_fresh_columns(cx, values->output));
        list_push(cx->arena, &rows, plan_project(cx, list, plan_one_row(cx)));
    }
    return plan_union_all(cx, values->output, rows);
}

const Plan *join_with(Context *cx, const Plan *join, JoinKind kind, ExprList conjuncts, const Plan *left,
                      const Plan *right)
{
    Plan draft = *join;
    draft.children = PLANS(left, right);
    draft.join.kind = kind;
    draft.join.condition = condition_of(cx, conjuncts);
    if (kind != JOIN_MARK)
        draft.join.test = draft.join.mark = NULL;
    return plan_make(cx, &draft);
}

const Plan *plan_ranked(Context *cx, const char *name, ExprList partition, ExprList order, const Plan *child)
{
    const Expr *call = expr_make(cx, &(Expr){EXPR_WINDOW, .type = &type_int8, .typmod = NO_TYPMOD,
                                             .function = function_find(name, NULL, 0),
                                             .window.frame = {FRAME_RANGE, .end = BOUND_CURRENT_ROW}});
    return plan_make(cx, &(Plan){PLAN_WINDOW, .children = PLANS(child),
                                 .window = {partition, order, EXPRS(expr_alias(cx, call, name))}});
}

SharedRows shared_rows(Context *cx, const char *name, const Plan *definition)
{
    return (SharedRows){++*cx->last_id, name, definition};
}

const Plan *shared_rows_read(Context *cx, const SharedRows *rows)
{
    ExprList output = exprs_fresh_columns(cx, rows->definition->output);
    int *columns = NEW_ARRAY(cx->arena, int, output.count);
    for (size_t i = 0; i < output.count; i++)
        columns[i] = (int)i;
    return plan_make(cx, &(Plan){PLAN_SHARED, .output = output, .shared = {rows->id, rows->name, .columns = columns}});
}

const Plan *shared_rows_read_as(Context *cx, const SharedRows *rows, ExprList columns)
{
    const Plan *reader = shared_rows_read(cx, rows);
    return plan_project(cx, exprs_renamed(cx, reader->output, columns), reader);
}

const Plan *shared_rows_around(Context *cx, const SharedRows *rows, const Plan *query)
{
    return plan_make(cx,
                     &(Plan){PLAN_WITH, .children = PLANS(rows->definition, query), .shared = {rows->id, rows->name}});
}

SharedSides shared_sides(Context *cx, const Plan *join)
{
    SharedSides sides = {
        join, .rows = {shared_rows(cx, "left", plan_child(join)), shared_rows(cx, "right", plan_right(join))}};
    sides.left = shared_rows_read_as(cx, &sides.rows[0], plan_child(join)->output);
    sides.right = shared_rows_read_as(cx, &sides.rows[1], plan_right(join)->output);
    return sides;
}

const Plan *shared_sides_unite(Context *cx, const SharedSides *sides, PlanList parts)
{
    PlanList copies = {0};
    FOR_EACH (part, parts)
        list_push(cx->arena, &copies, plan_renumber(cx, part));
    const Plan *all = plan_union_all(cx, sides->join->output, copies);
    return shared_rows_around(cx, &sides->rows[0], shared_rows_around(cx, &sides->rows[1], all));
}
