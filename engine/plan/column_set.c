/* Sets of attributes, and the attributes that expressions define and read. */
#include "engine/plan/plan.h"

/* For the words from `first` up to `end`. */
static void make_room(Context *cx, ColumnSet *set, uint32_t first, uint32_t end)
{
    ColumnSet old = set->count ? *set : (ColumnSet){.first = first};
    uint32_t old_end = old.first + old.count;
    if (first >= old.first && end <= old_end)
        return;
    first = first < old.first ? MIN(first, old.first - MIN(old.first, old.count)) : old.first;
    end = end > old_end ? MAX(end, old_end + old.count) : old_end;
    *set = (ColumnSet){NEW_ARRAY(cx->arena, uint64_t, end - first), first, end - first};
    if (old.count)
        memcpy(set->words + (old.first - first), old.words, old.count * sizeof(*old.words));
}

static uint64_t word_at(ColumnSet set, uint32_t index)
{
    return index - set.first < set.count ? set.words[index - set.first] : 0;
}

void column_set_add(Context *cx, ColumnSet *set, ColumnId id)
{
    make_room(cx, set, id / 64, id / 64 + 1);
    set->words[id / 64 - set->first] |= (uint64_t)1 << (id % 64);
}

void column_set_add_all(Context *cx, ColumnSet *set, ColumnSet other)
{
    uint32_t first = other.first, end = first + other.count;
    while (first < end && !word_at(other, first))
        first++;
    while (first < end && !word_at(other, end - 1))
        end--;
    if (first < end)
        make_room(cx, set, first, end);
    for (uint32_t i = first; i < end; i++)
        set->words[i - set->first] |= word_at(other, i);
}

void column_set_remove_all(ColumnSet *set, ColumnSet other)
{
    for (uint32_t i = 0; i < set->count; i++)
        set->words[i] &= ~word_at(other, set->first + i);
}

ColumnSet column_set_copy(Context *cx, ColumnSet set)
{
    ColumnSet copy = {0};
    column_set_add_all(cx, &copy, set);
    return copy;
}

ColumnSet column_set_union(Context *cx, ColumnSet a, ColumnSet b)
{
    ColumnSet both = column_set_copy(cx, a);
    column_set_add_all(cx, &both, b);
    return both;
}

bool column_set_within(ColumnSet inner, ColumnSet outer)
{
    for (uint32_t i = 0; i < inner.count; i++)
        if (inner.words[i] & ~word_at(outer, inner.first + i))
            return false;
    return true;
}

bool column_set_is_empty(ColumnSet set)
{
    return column_set_within(set, (ColumnSet){0});
}

bool column_sets_overlap(ColumnSet a, ColumnSet b)
{
    for (uint32_t i = 0; i < a.count; i++)
        if (a.words[i] & word_at(b, a.first + i))
            return true;
    return false;
}

void columns_add_defined(Context *cx, ColumnSet *set, ExprList named)
{
    FOR_EACH (item, named)
        if (expr_is_named(item))
            column_set_add(cx, set, item->column.id);
}

ColumnSet columns_defined(Context *cx, ExprList named)
{
    ColumnSet set = {0};
    columns_add_defined(cx, &set, named);
    return set;
}

ColumnSet subquery_outer_references(Context *cx, const Expr *subquery)
{
    const Plan *plan = subquery->subquery.plan;
    ColumnSet outer = plan_outer_references(cx, plan);
    if (subquery->args.count) {
        columns_add_used(cx, &outer, subquery->args.items[0]);
        column_set_remove_all(&outer, columns_defined(cx, plan->output));
    }
    return outer;
}

void columns_add_used(Context *cx, ColumnSet *set, const Expr *expr)
{
    if (!expr || !(expr->traits & EXPR_HAS_COLUMN))
        return;
    if (expr->kind == EXPR_COLUMN) {
        column_set_add(cx, set, expr->column.id);
        return;
    }
    stack_check();
    if (expr->kind == EXPR_SUBQUERY)
        column_set_add_all(cx, set, subquery_outer_references(cx, expr));
    else
        columns_add_used_by_all(cx, set, expr->args);
}

void columns_add_used_by_all(Context *cx, ColumnSet *set, ExprList list)
{
    FOR_EACH (expr, list)
        columns_add_used(cx, set, expr);
}

ColumnSet columns_used(Context *cx, const Expr *expr)
{
    ColumnSet set = {0};
    columns_add_used(cx, &set, expr);
    return set;
}
