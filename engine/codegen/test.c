/* The steps that test their operands: IS NULL, comparisons, ranges and lists. */
#include "engine/codegen/compare.h"
#include "engine/codegen/evaluator.h"
#include "engine/codegen/members.h"
#include "engine/types/containers/array.h"

typedef struct Operands {
    const Vector *vectors[3];
    Members *members;
    bool never_null; /* the test is true or false in every row */
} Operands;

/* Tests read packed text where it lies. */
static const Vector *evaluate_operand(Rows *rows, const Step *step)
{
    if (step->kind == STEP_COLUMN && !rows->batch->columns[step->source].selection)
        return rows->batch->columns[step->source].vector;
    return evaluate(rows, step);
}

static Members *members_of_list(Rows *rows, StepList args)
{
    Datum *items = NEW_ARRAY(rows->cx->arena, Datum, args.count);
    for (size_t i = 1; i < args.count; i++) {
        const Vector *item = evaluate(rows, args.items[i]);
        if (!item)
            return NULL;
        items[i] = vector_datum(item, 0);
    }
    return members_create(rows->evaluator->arena, args.items[0]->type, items + 1, args.count - 1);
}

static Members *members_of_array(Rows *rows, const Step *step)
{
    const Vector *constant = evaluate(rows, step);
    if (!constant)
        return NULL;
    Arena *arena = rows->evaluator->arena;
    if (vector_is_null(constant, 0))
        return members_create(arena, step->type->element, &DATUM_NULL, 1);
    Array array = array_open(step->type, vector_value(constant, 0));
    DatumList items = {0};
    array_collect(rows->cx->arena, &array, &items);
    return members_create(arena, step->type->element, items.items, items.count);
}

static bool evaluate_operands(Rows *rows, const Step *step, Operands *operands)
{
    bool is_list = step->kind == STEP_IN || step->kind == STEP_IN_ARRAY, any_nulls = is_list;
    for (size_t i = 0; i < (is_list ? 1 : step->args.count); i++) {
        if (!(operands->vectors[i] = evaluate_operand(rows, step->args.items[i])))
            return false;
        any_nulls |= operands->vectors[i]->nulls != NULL;
    }
    operands->never_null = !any_nulls || step->kind == STEP_IS_NULL || step->comparison == COMPARE_DISTINCT ||
                           step->comparison == COMPARE_NOT_DISTINCT;
    if (!is_list)
        return true;
    StepState *state = state_of(rows, step);
    if (!state->own)
        state->own =
            step->kind == STEP_IN ? members_of_list(rows, step->args) : members_of_array(rows, step->args.items[1]);
    operands->members = state->own;
    return operands->members != NULL;
}

static void apply_range(Rows *rows, const Step *step, const Vector *const *vectors, bool wanted, uint64_t *mask)
{
    Arena *arena = rows->cx->arena;
    Bound lower = {step->comparison, vectors[1]}, upper = {step->upper_comparison, vectors[2]};
    if (wanted)
        return keep_within(arena, mask, vectors[0], lower, upper, rows->count);
    uint64_t *above = mask_clone(arena, mask, rows->count);
    keep_compared(arena, above, vectors[0], comparison_negated(upper.comparison), upper.constant, rows->count);
    keep_compared(arena, mask, vectors[0], comparison_negated(lower.comparison), lower.constant, rows->count);
    mask_unite(mask, above, rows->count);
}

static void apply_test(Rows *rows, const Step *step, const Operands *operands, bool wanted, uint64_t *mask)
{
    const Vector *const *vectors = operands->vectors;
    if (step->kind == STEP_COMPARE)
        keep_compared(rows->cx->arena, mask, vectors[0],
                      wanted ? step->comparison : comparison_negated(step->comparison), vectors[1], rows->count);
    else if (step->kind == STEP_RANGE)
        apply_range(rows, step, vectors, wanted, mask);
    else if (step->kind == STEP_IS_NULL)
        keep_nulls(mask, vectors[0], rows->count, wanted);
    else
        keep_members(mask, vectors[0], rows->count, operands->members, wanted);
}

bool keep_test(Rows *rows, const Step *step, bool wanted, uint64_t *mask)
{
    Operands operands = {0};
    if (!evaluate_operands(rows, step, &operands))
        return false;
    apply_test(rows, step, &operands, wanted, mask);
    return true;
}

const Vector *evaluate_test(Rows *rows, const Step *step)
{
    Arena *arena = rows->cx->arena;
    Operands operands = {0};
    if (!evaluate_operands(rows, step, &operands))
        return NULL;
    uint64_t *yes = mask_of_all(arena, rows->count);
    apply_test(rows, step, &operands, true, yes);
    if (operands.never_null)
        return booleans_of_masks(rows, yes, NULL);

    uint64_t *unknown = mask_of_all(arena, rows->count);
    mask_subtract(unknown, yes, rows->count);
    uint64_t *no = mask_clone(arena, unknown, rows->count);
    apply_test(rows, step, &operands, false, no);
    mask_subtract(unknown, no, rows->count);
    return booleans_of_masks(rows, yes, unknown);
}
