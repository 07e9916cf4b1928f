/* Sets of attributes, and the attributes that expressions define and read. */
#include "engine/plan/plan.h"

static void make_room(Context *cx, ColumnSet *set, size_t count)
{
    if (count <= set->count)
        return;
    count = MAX(count, 2 * set->count);
    uint64_t *words = NEW_ARRAY(cx->arena, uint64_t, count);
    if (set->count)
        memcpy(words, set->words, set->count * sizeof(*words));
    *set = (ColumnSet){words, count};
}

static uint64_t word_at(ColumnSet set, size_t index)
{
    return index < set.count ? set.words[index] : 0;
}

void column_set_add(Context *cx, ColumnSet *set, ColumnId id)
{
    make_room(cx, set, id / 64 + 1);
    set->words[id / 64] |= (uint64_t)1 << (id % 64);
}

void column_set_add_all(Context *cx, ColumnSet *set, ColumnSet other)
{
    while (other.count && !other.words[other.count - 1])
        other.count--;
    make_room(cx, set, other.count);
    for (size_t i = 0; i < other.count; i++)
        set->words[i] |= other.words[i];
}

void column_set_remove_all(ColumnSet *set, ColumnSet other)
{
    for (size_t i = 0; i < MIN(set->count, other.count); i++)
        set->words[i] &= ~other.words[i];
}

ColumnSet column_set_union(Context *cx, ColumnSet a, ColumnSet b)
{
    ColumnSet both = {0};
    column_set_add_all(cx, &both, a);
    column_set_add_all(cx, &both, b);
    return both;
}

bool column_set_within(ColumnSet inner, ColumnSet outer)
{
    for (size_t i = 0; i < inner.count; i++)
        if (inner.words[i] & ~word_at(outer, i))
            return false;
    return true;
}

bool column_set_is_empty(ColumnSet set)
{
    return column_set_within(set, (ColumnSet){0});
}

bool column_sets_overlap(ColumnSet a, ColumnSet b)
{
    for (size_t i = 0; i < a.count; i++)
        if (a.words[i] & word_at(b, i))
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
