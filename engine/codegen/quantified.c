/* x op ANY (array) and x op ALL (array), for the cases that are not membership in a constant set. */
#include "engine/codegen/compare.h"
#include "engine/codegen/evaluator.h"
#include "engine/types/containers/array.h"

static bool apply_operator(Rows *rows, const Step *step, Datum left, Datum right, Datum *answer)
{
    const Type *type = step->args.items[0]->type;
    const Function *function = step->expr->function;
    Comparison comparison = step->comparison || !function ? step->comparison : function->comparison;
    if ((left.is_null || right.is_null) && (comparison || (function->flags & STRICT))) {
        *answer = DATUM_NULL;
        return true;
    }
    if (comparison) {
        *answer = (Datum){value_int(comparison_holds(comparison, type->compare(type, left.value, right.value)))};
        return true;
    }
    Call *call = call_of(rows, step);
    call->nulls = (bool[]){left.is_null, right.is_null};
    *answer = (Datum){0};
    bool called = function->row(call, (Value[]){left.value, right.value}, &answer->value);
    answer->is_null = call->returns_null;
    return called;
}

static bool quantify(Rows *rows, const Step *step, Datum left, Value elements, Datum *result)
{
    bool all = step->expr->quantified.all;
    Array array = array_open(step->args.items[1]->type, elements);
    *result = (Datum){value_int(all)};
    for (size_t i = 0; i < array.count; i++) {
        Datum answer;
        if (!apply_operator(rows, step, left, array_get(&array, i), &answer))
            return false;
        if (answer.is_null || answer.value.integer != all)
            *result = answer;
        if (!answer.is_null && answer.value.integer != all)
            break;
    }
    return true;
}

const Vector *evaluate_quantified(Rows *rows, const Step *step)
{
    const Vector *left = evaluate(rows, step->args.items[0]);
    const Vector *arrays = left ? evaluate(rows, step->args.items[1]) : NULL;
    if (!arrays)
        return NULL;
    uint64_t yes[BATCH_WORDS] = {0}, unknown[BATCH_WORDS] = {0};
    for (size_t row = 0; row < rows->count; row++) {
        Datum result = DATUM_NULL;
        if (!vector_is_null(arrays, row) &&
            !quantify(rows, step, vector_datum(left, row), vector_value(arrays, row), &result))
            return NULL;
        if (result.is_null || result.value.integer)
            mask_set(result.is_null ? unknown : yes, row);
        if (row % 64 == 63 && !context_check(rows->cx))
            return NULL;
    }
    return booleans_of_masks(rows, yes, unknown);
}
