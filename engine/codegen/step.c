/* Adding steps to a program: finding equal ones, and deriving what the evaluator needs to know. */
#include "engine/codegen/step.h"
#include "engine/base/hash.h"

typedef struct StepSlot {
    uint64_t hash;
    const void *key;
    const Step *step;
} StepSlot;

static void table_place(StepTable *table, StepSlot slot)
{
    size_t at = slot.hash & (table->capacity - 1);
    while (table->slots[at].step)
        at = (at + 1) & (table->capacity - 1);
    table->slots[at] = slot;
}

static void table_add(Arena *arena, StepTable *table, StepSlot slot)
{
    if (table->count++ * 2 >= table->capacity) {
        StepTable old = *table;
        table->capacity = MAX(8, old.capacity * 4);
        table->slots = NEW_ARRAY(arena, StepSlot, table->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].step)
                table_place(table, old.slots[i]);
    }
    table_place(table, slot);
}

static const Step *table_find(const StepTable *table, uint64_t hash, const void *key,
                              bool (*same)(const void *, const void *))
{
    for (size_t at = hash; table->count; at++) {
        const StepSlot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->step || (slot->hash == hash && same(slot->key, key)))
            return slot->step;
    }
    return NULL;
}

static bool same_pointer(const void *a, const void *b)
{
    return a == b;
}

const Step *steps_recall(const StepBuilder *builder, const Expr *expr)
{
    return table_find(&builder->by_expr, hash_int((uintptr_t)expr), expr, same_pointer);
}

void steps_remember(StepBuilder *builder, const Expr *expr, const Step *step)
{
    table_add(builder->arena, &builder->by_expr, (StepSlot){hash_int((uintptr_t)expr), expr, step});
}

static bool is_named_by_expr(const Step *step)
{
    return step->kind == STEP_LITERAL || step->kind == STEP_EXTERNAL;
}

static const Function *function_of(const Step *step)
{
    return step->kind == STEP_CALL || step->kind == STEP_QUANTIFIED ? step->expr->function : NULL;
}

static uint64_t shape_hash(const Step *step)
{
    if (is_named_by_expr(step))
        return hash_int(expr_hash(step->expr));
    uint64_t hash = hash_combine(step->kind * 16 + step->comparison, (uintptr_t)function_of(step) + step->source);
    for (size_t i = 0; i < step->args.count; i++)
        hash = hash_combine(hash, step->args.items[i]->index);
    return hash_int(hash);
}

static bool same_shape(const void *left, const void *right)
{
    const Step *a = left, *b = right;
    if (a->kind != b->kind || a->type != b->type || a->args.count != b->args.count)
        return false;
    if (is_named_by_expr(a))
        return expr_equal(a->expr, b->expr);
    if (a->source != b->source || a->comparison != b->comparison || a->upper_comparison != b->upper_comparison ||
        a->dictionary != b->dictionary || function_of(a) != function_of(b))
        return false;
    if (function_of(a) && (a->expr->typmod != b->expr->typmod || a->expr->collation != b->expr->collation))
        return false;
    if (a->kind == STEP_QUANTIFIED && a->expr->quantified.all != b->expr->quantified.all)
        return false;
    return a->args.count == 0 || memcmp(a->args.items, b->args.items, a->args.count * sizeof(Step *)) == 0;
}

/* Numerics count: they are mostly held as integers. */
static bool held_in_lanes(const Type *type)
{
    return type->storage != STORAGE_BYTES && type->storage != STORAGE_FIXED;
}

static uint32_t call_cost(const Step *step)
{
    if (!step->expr->function->kernel)
        return COST_ROW_FUNCTION;
    bool in_lanes = held_in_lanes(step->type);
    for (size_t i = 0; i < step->args.count; i++)
        in_lanes &= held_in_lanes(step->args.items[i]->type);
    return in_lanes ? COST_ARITHMETIC : 2 * COST_VALUES;
}

static uint32_t own_cost(const Step *step)
{
    switch (step->kind) {
    case STEP_CALL:
        return call_cost(step);
    case STEP_CASE:
    case STEP_COALESCE:
        return COST_ARITHMETIC;
    case STEP_IS_NULL:
        return COST_TEST;
    case STEP_COMPARE:
    case STEP_RANGE:
        return held_in_lanes(step->args.items[0]->type) ? COST_TEST : COST_VALUES;
    case STEP_IN:
    case STEP_IN_ARRAY:
        return held_in_lanes(step->args.items[0]->type) ? 2 * COST_TEST : 2 * COST_VALUES;
    case STEP_QUANTIFIED:
        return COST_ROW_FUNCTION;
    default:
        return 0;
    }
}

static void derive_traits(Step *step)
{
    const Function *function = function_of(step);
    step->is_volatile = function && (function->flags & VOLATILE);
    step->fallible =
        function ? !(function->flags & INFALLIBLE) : step->kind == STEP_EXTERNAL && step->expr->kind == EXPR_SUBQUERY;
    step->column = step->kind == STEP_COLUMN ? (int32_t)step->source : NO_COLUMN;
    step->cost = own_cost(step);
    for (size_t i = 0; i < step->args.count; i++) {
        const Step *arg = step->args.items[i];
        step_use(arg);
        step->is_volatile |= arg->is_volatile;
        step->fallible |= arg->fallible;
        step->cost = MIN(step->cost + arg->cost, (uint32_t)COST_LIMIT);
        if (arg->column != NO_COLUMN && arg->column != step->column)
            step->column = step->column == NO_COLUMN ? arg->column : MANY_COLUMNS;
    }
    if (step_is_constant(step))
        step->cost = 0;
}

const Step *steps_add(StepBuilder *builder, const Step *draft)
{
    const Function *function = function_of(draft);
    bool shareable = !function || !(function->flags & VOLATILE);
    uint64_t hash = shape_hash(draft);
    const Step *equal = shareable ? table_find(&builder->by_shape, hash, draft, same_shape) : NULL;
    if (equal)
        return equal;

    Step *step = arena_copy(builder->arena, draft, sizeof(*draft));
    step->index = (uint32_t)builder->steps.count;
    derive_traits(step);
    if (step->kind == STEP_LITERAL) {
        Vector literal = vector_constant(builder->arena, step->type, step->expr->literal);
        step->literal = arena_copy(builder->arena, &literal, sizeof(literal));
    }
    list_push(builder->arena, &builder->steps, step);
    if (shareable)
        table_add(builder->arena, &builder->by_shape, (StepSlot){hash, step, step});
    return step;
}

void step_use(const Step *step)
{
    ((Step *)step)->uses++; /* steps are the builder's own until the program is returned */
}
