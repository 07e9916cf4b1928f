/* What every query has: a scope, WITH before it, and ORDER BY and LIMIT after it. */
#include "engine/analyzer/queries.h"
#include "engine/analyzer/transcript.h"
#include "engine/analyzer/with.h"

bool query_has_tail(const Plan *parsed)
{
    const QueryTail *tail = &parsed->unresolved->tail;
    return tail->order.count || tail->limit || tail->offset || tail->locks.count;
}

/* VALUES or a set operation, which is sorted and limited as SELECT * over it would be. */
static bool resolve_whole_rows(Scope *scope, const Plan *parsed, LooseQuery *query)
{
    Context *cx = scope->cx;
    const QueryTail *tail = &parsed->unresolved->tail;
    bool is_values = plan_is_unresolved(parsed, UNRESOLVED_VALUES);
    if (tail->locks.count)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "row locks cannot be applied to %s",
                    is_values ? "VALUES" : "UNION/INTERSECT/EXCEPT");
    const Plan *rows = is_values          ? resolve_values(scope, parsed)
                       : scope->recursion ? resolve_recursive_union(scope, parsed)
                                          : resolve_set_operation(scope, parsed);
    if (!rows)
        return false;
    *query = (LooseQuery){rows, rows->output};
    if (!query_has_tail(parsed))
        return true;

    scope_show(scope, range_add_plan(scope, is_values ? "*VALUES*" : NULL, rows));
    SelectList list = {.values = exprs_copy(cx, rows->output)};
    FOR_EACH (column, rows->output)
        list_push(cx->arena, &list.names, column->column.name);
    if (!resolve_order_by(scope, tail->order, &list))
        return false;
    if (list.values.count > list.names.count && (!is_values || scope->aggregates.count || scope->windows.count))
        return error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                         .message =
                             format(cx, "invalid %s ORDER BY clause", is_values ? "VALUES" : "UNION/INTERSECT/EXCEPT"),
                         .detail = "Only result column names can be used, not expressions or functions.",
                         .hint = "Add the expression/function to every SELECT, or move the UNION into a FROM clause.",
                         .position = expr_start(list.values.items[list.names.count]));
    return plan_output(scope, &list, tail, rows, query);
}

bool resolve_level(Scope *scope, const Plan *parsed, bool loose, LooseQuery *query)
{
    if (!resolve_with(scope, parsed))
        return false;
    if (plan_is_unresolved(parsed, UNRESOLVED_SELECT) ? !resolve_select(scope, parsed, loose, query)
                                                      : !resolve_whole_rows(scope, parsed, query))
        return false;
    query->plan = plan_with_ctes(scope, query->plan);
    transcribe_plan(scope, parsed, query->plan);
    return true;
}

const Plan *resolve_query(Analyzer *an, Scope *parent, const Plan *parsed)
{
    LooseQuery query;
    return resolve_level(scope_open(an, parent), parsed, false, &query) ? query.plan : NULL;
}

bool resolve_loose_query(Analyzer *an, Scope *parent, const Plan *parsed, LooseQuery *query)
{
    return resolve_level(scope_open(an, parent), parsed, true, query);
}
