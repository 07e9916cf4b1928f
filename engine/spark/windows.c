/* Window functions, and DISTINCT ON as one. Both add to a SELECT that is extensible. */
#include "engine/functions/window.h"
#include "engine/spark/select.h"
#include <inttypes.h>

/* Sets *distance to that from the current row, which may be without limit. */
static const char *bound_sql(Context *cx, FrameBound bound, const Expr *const **offset, int64_t *distance)
{
    static const char *const words[] = {"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING",
                                        "UNBOUNDED FOLLOWING"};
    int direction = COMPARE(bound, BOUND_CURRENT_ROW);
    Datum rows;
    *distance = direction * INT64_MAX;
    if (!frame_bound_has_offset(bound))
        return words[bound];
    if (!constant_value(cx, *(*offset)++, &rows) || rows.is_null || (uint64_t)rows.value.integer > INT32_MAX / 2)
        return NULL;
    *distance = direction * rows.value.integer;
    return format(cx, "%" PRId64 " %s", rows.value.integer, words[bound]);
}

static bool reads_frame(const Expr *call)
{
    return call->function->aggregate || call->function->window->kind >= WINDOW_FIRST_VALUE;
}

/* Spark has no GROUPS and no EXCLUDE, refuses a frame that is always empty, and adds RANGE offsets in its own way. */
static const char *frame_sql(Context *cx, const Expr *call, bool has_order)
{
    const Frame *frame = &call->window.frame;
    size_t offsets = frame_bound_has_offset(frame->start) + frame_bound_has_offset(frame->end);
    bool is_whole = frame->start == BOUND_UNBOUNDED_PRECEDING && frame->end == BOUND_UNBOUNDED_FOLLOWING;
    if (!reads_frame(call))
        return has_order ? "" : NULL;
    if (frame->exclusion || (offsets && frame->unit != FRAME_ROWS))
        return NULL;
    if (!has_order)
        return call->function->aggregate && (is_whole || frame->unit != FRAME_ROWS) ? "" : NULL;
    const Expr *const *offset = call->args.items + call->args.count - offsets;
    int64_t first, last;
    const char *start = bound_sql(cx, frame->start, &offset, &first), *end = bound_sql(cx, frame->end, &offset, &last);
    return start && end && first <= last
               ? format(cx, " %s BETWEEN %s AND %s", frame->unit == FRAME_ROWS ? "ROWS" : "RANGE", start, end)
               : NULL;
}

static const char *window_sql(Context *cx, Strings partition, OrderKeys order, const char *frame)
{
    return format(cx, " OVER (%s%s%s%s%s)", partition.count ? "PARTITION BY " : "", strings_joined(cx, partition, ", "),
                  order.count ? " ORDER BY " : "", order_sql(cx, order), frame);
}

bool translate_window(Translation *t, const Plan *plan, Select *select)
{
    Strings partition = {0};
    OrderKeys order;
    NamedTerms scope = select->columns;
    if (plan_own_traits(plan) & EXPR_HAS_SUBQUERY || !translate_keys(t, scope, plan->window.partition, &partition) ||
        !translate_order(t, scope, plan->window.order, &order))
        return false;
    FOR_EACH (named, plan->window.calls) {
        const Expr *call = expr_unaliased(named);
        const char *frame = frame_sql(t->cx, call, order.count > 0);
        Term term;
        if (!frame || !translate_aggregate(t, scope, call, window_sql(t->cx, partition, order, frame), &term))
            return false;
        t->is_unsteady |= call->window.frame.unit == FRAME_ROWS;
        select_add_column(t->cx, select, named, term);
    }
    select->computes = true;
    return true;
}

bool translate_distinct_on(Translation *t, const Plan *plan, Select *select)
{
    Context *cx = t->cx;
    Strings partition = {0};
    if (!select->order.count || plan_own_traits(plan) & EXPR_HAS_SUBQUERY ||
        !translate_keys(t, select->columns, plan->distinct_on.keys, &partition))
        return false;
    const char *place = format(cx, "row_number()%s", window_sql(cx, partition, select->order, ""));
    list_push(cx->arena, &select->columns, (NamedTerm){.name = "place", {place, &type_int4}});
    *select = select_nested(t, select);
    list_push(cx->arena, &select->where, format(cx, "%s = 1", select->columns.items[--select->columns.count].term.sql));
    t->is_unsteady = true;
    return true;
}
