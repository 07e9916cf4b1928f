/* Calls of aggregates, and GROUPING(). Each belongs to the innermost level whose columns it reads, which gathers it. */
#include "engine/analyzer/expressions.h"

enum { MAX_GROUPING_ARGUMENTS = 31 };

int first_use(Context *cx, ExprList list, ColumnSet columns)
{
    stack_check();
    FOR_EACH (expr, list) {
        if (!columns.count || !(expr->traits & EXPR_HAS_COLUMN))
            continue;
        bool reads = expr->kind == EXPR_COLUMN ? column_set_has(columns, expr->column.id)
                                               : expr->kind == EXPR_SUBQUERY &&
                                                     column_sets_overlap(subquery_outer_references(cx, expr), columns);
        int position = reads ? MAX(expr->position, 1) : first_use(cx, expr->args, columns);
        if (position)
            return position;
    }
    return 0;
}

bool check_no_variables(Scope *scope, const Expr *value, const char *construct)
{
    int position = first_use(scope->cx, EXPRS(value), scope->defined);
    return !position || fail_at(scope->cx, SQLSTATE_INVALID_COLUMN_REFERENCE, position,
                                "argument of %s must not contain variables", construct);
}

static Scope *owning_level(Scope *scope, ExprList args)
{
    for (Scope *level = scope; level && scope->parent; level = level->parent)
        if (first_use(scope->cx, args, level->defined))
            return level;
    return scope;
}

static bool check_arguments(Scope *scope, Scope *level, ExprList args)
{
    Context *cx = scope->cx;
    int position = first_use(cx, args, level->aggregated);
    if (position)
        return fail_at(cx, SQLSTATE_GROUPING_ERROR, position, "aggregate function calls cannot be nested");
    position = first_use(cx, args, level->windowed);
    if (position)
        return fail_at(cx, SQLSTATE_GROUPING_ERROR, position,
                       "aggregate function calls cannot contain window function calls");
    FOR_EACH (arg, args)
        if (arg->traits & EXPR_HAS_SET)
            return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, expr_start(arg),
                           "aggregate function calls cannot contain set-returning function calls");
    return true;
}

static const Expr *adopt(Scope *level, const Expr *column)
{
    column_set_add(level->cx, &level->defined, column->column.id);
    column_set_add(level->cx, &level->aggregated, column->column.id);
    return column;
}

/* rank(a, b) WITHIN GROUP (ORDER BY x, y) compares a with x and b with y. */
static bool unify_hypothetical(Analyzer *an, ExprList args, size_t direct)
{
    for (size_t i = 0; i < direct; i++) {
        ExprList pair = EXPRS(args.items[direct + i], args.items[i]);
        if (!unify(an, pair, "WITHIN GROUP", &(Field){0}))
            return false;
        args.items[direct + i] = pair.items[0];
        args.items[i] = pair.items[1];
    }
    return true;
}

static bool add_ordered_set_keys(Scope *scope, const Expr *parsed, Expr *draft)
{
    ExprList order = parsed->unresolved->call.order;
    size_t direct = parsed->args.count;
    bool hypothetical = draft->function->flags & VARIADIC;
    if (direct != (hypothetical ? order.count : draft->function->direct_count))
        return fail_at(scope->cx, SQLSTATE_UNDEFINED_FUNCTION, parsed->position,
                       "function %s with %zu direct arguments and %zu ordering columns does not exist",
                       draft->function->name, direct, order.count);
    if (hypothetical && !unify_hypothetical(scope->an, draft->args, direct))
        return false;
    for (size_t i = 0; i < order.count; i++) {
        const Expr *key = sort_key_for(scope->an, draft->args.items[direct + i], order.items[i]);
        if (!key)
            return false;
        list_push(scope->cx->arena, &draft->args, key);
    }
    return true;
}

static const Expr *without_relabeling(const Expr *value)
{
    return value->kind == EXPR_CAST && !value->function && !value->collation ? value->args.items[0] : value;
}

static bool add_keys(Scope *scope, const Expr *parsed, Expr *draft)
{
    const CallSyntax *syntax = &parsed->unresolved->call;
    for (size_t i = 0; syntax->distinct && i < draft->args.count; i++) {
        draft->args.items[i] = require_equality(scope->an, draft->args.items[i]);
        if (!draft->args.items[i])
            return false;
    }
    ExprList arguments = draft->args;
    FOR_EACH (parsed_key, syntax->order) {
        const Expr *value = coerce_to_known(scope->an, resolve(scope, parsed_key->args.items[0]));
        bool listed = !syntax->distinct || !value;
        FOR_EACH (argument, arguments)
            listed = listed || expr_alike(without_relabeling(argument), without_relabeling(value));
        if (!listed)
            return fail_at(scope->cx, SQLSTATE_INVALID_COLUMN_REFERENCE, expr_start(value),
                           "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list");
        const Expr *key = sort_key_for(scope->an, value, parsed_key);
        if (!key)
            return false;
        list_push(scope->cx->arena, &draft->args, key);
    }
    return true;
}

static bool check_syntax(Context *cx, const Expr *parsed, const Function *function)
{
    const CallSyntax *syntax = &parsed->unresolved->call;
    bool ordered_set = function->flags & ORDERED_SET;
    int at = parsed->position;
    if (ordered_set && !syntax->within_group)
        return fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, at, "WITHIN GROUP is required for ordered-set aggregate %s",
                       function->name);
    if (!ordered_set && syntax->within_group)
        return fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, at,
                       "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP", function->name);
    if (!parsed->args.count && !syntax->star && !ordered_set)
        return fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, at,
                       "%s(*) must be used to call a parameterless aggregate function", function->name);
    return true;
}

const Expr *resolve_aggregate(Scope *scope, const Expr *parsed, const Expr *call)
{
    Context *cx = scope->cx;
    const CallSyntax *syntax = &parsed->unresolved->call;
    Expr draft = *call;
    draft.kind = EXPR_AGGREGATE;
    draft.args = exprs_copy(cx, call->args);
    draft.aggregate.distinct = syntax->distinct;
    draft.aggregate.key_count = syntax->order.count;
    draft.aggregate.has_filter = syntax->filter != NULL;
    if (!check_syntax(cx, parsed, call->function) ||
        !(syntax->within_group ? add_ordered_set_keys : add_keys)(scope, parsed, &draft))
        return NULL;
    if (syntax->filter) {
        const Expr *filter = resolve_condition(scope, PLACE_FILTER, syntax->filter, "FILTER");
        if (!filter)
            return NULL;
        list_push(cx->arena, &draft.args, filter);
    }

    size_t direct = syntax->within_group ? parsed->args.count : 0;
    Scope *level = owning_level(scope, exprs_slice(draft.args, direct, draft.args.count - direct));
    if (level != scope && first_use(cx, draft.args, scope->defined))
        return fail_null_at(cx, SQLSTATE_GROUPING_ERROR, parsed->position,
                            "outer-level aggregate cannot contain a lower-level variable in its direct arguments");
    if (!check_arguments(scope, level, draft.args) ||
        !scope_allows(level, HOLDS_AGGREGATE, "aggregate functions", parsed->position))
        return NULL;
    const Expr *aggregate = expr_make(cx, &draft);
    ptrdiff_t known = exprs_find(level->aggregates, aggregate);
    if (known >= 0)
        return expr_reference(cx, level->aggregates.items[known]);
    const Expr *alias = define_alias(scope->an, aggregate, call->function->name);
    list_push(cx->arena, &level->aggregates, alias);
    return adopt(level, expr_reference(cx, alias));
}

const Expr *resolve_grouping(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    ExprList args;
    if (parsed->args.count > MAX_GROUPING_ARGUMENTS)
        return fail_null_at(cx, SQLSTATE_TOO_MANY_ARGUMENTS, parsed->position,
                            "GROUPING must have fewer than %d arguments", MAX_GROUPING_ARGUMENTS + 1);
    if (!resolve_all(scope, parsed->args, &args))
        return NULL;
    Scope *level = owning_level(scope, args);
    if (!check_arguments(scope, level, args) ||
        !scope_allows(level, HOLDS_AGGREGATE, "grouping operations", parsed->position))
        return NULL;
    for (size_t i = 0; i < level->groupings.count; i++)
        if (exprs_alike(level->groupings.items[i].args, args))
            return level->groupings.items[i].column;
    const Expr *column = expr_new_column(cx, "grouping", &type_int4, NO_TYPMOD);
    list_push(cx->arena, &level->groupings, (GroupingCall){args, column});
    return adopt(level, column);
}
