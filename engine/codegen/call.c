/* Calls of scalar functions: by the function's kernel if it has one that accepts the batch, else row by row. */
#include "engine/codegen/evaluator.h"
#include <stdlib.h>

bool codegen_kernels = true;

__attribute__((constructor)) static void read_kernel_switch(void)
{
    const char *setting = getenv("CATALPA_KERNELS");
    codegen_kernels = !setting || strcmp(setting, "off") != 0;
}

Call *call_of(Rows *rows, const Step *step)
{
    StepState *state = state_of(rows, step);
    if (!state->own) {
        Arena *arena = rows->evaluator->arena;
        size_t count = step->args.count;
        const Type **types = NEW_ARRAY(arena, const Type *, count);
        for (size_t i = 0; i < count; i++)
            types[i] = step->args.items[i]->type;
        if (step->kind == STEP_QUANTIFIED)
            types[1] = types[1]->element;
        state->own = MAKE(arena, Call, .function = step->expr->function, .count = count, .types = types,
                          .result_type = step->type, .typmod = step->expr->typmod, .collation = step->expr->collation,
                          .memo_arena = arena);
    }
    Call *call = state->own;
    call->cx = rows->cx;
    call->returns_null = false;
    return call;
}

/* An argument that differs from row to row. */
typedef struct Varying {
    size_t place;
    const Value *values;
    const uint8_t *nulls;
} Varying;

/* `skipped` marks the rows that are NULL without a call. Writes n values and NULL flags. */
static bool call_rows(Call *call, const Vector *const *args, const uint8_t *skipped, size_t n, Value *values,
                      uint8_t *nulls)
{
    enum { ROWS_BETWEEN_CHECKS = 256 };
    Context *cx = call->cx;
    Value *row_args = NEW_ARRAY(cx->arena, Value, call->count);
    bool *row_nulls = NEW_ARRAY(cx->arena, bool, call->count);
    Varying *varying = NEW_ARRAY(cx->arena, Varying, call->count), *varying_end = varying;
    for (size_t i = 0; i < call->count; i++) {
        if (args[i]->constant) {
            row_args[i] = vector_datum(args[i], 0).value;
            row_nulls[i] = vector_is_null(args[i], 0);
        } else {
            *varying_end++ = (Varying){i, vector_values(cx->arena, args[i], n), args[i]->nulls};
        }
    }

    call->nulls = row_nulls;
    for (size_t row = 0; row < n; row++) {
        values[row] = (Value){{0}};
        call->returns_null = skipped && skipped[row];
        if (!call->returns_null) {
            for (const Varying *arg = varying; arg < varying_end; arg++) {
                row_args[arg->place] = arg->values[row];
                row_nulls[arg->place] = arg->nulls && arg->nulls[row];
            }
            if (!call->function->row(call, row_args, &values[row]))
                return false;
        }
        nulls[row] = call->returns_null;
        if ((row + 1) % ROWS_BETWEEN_CHECKS == 0 && !context_check(cx))
            return false;
    }
    return true;
}

static const Vector *call_once(Rows *rows, Call *call, const Vector *const *args)
{
    Value value;
    uint8_t is_null;
    if (!call_rows(call, args, NULL, 1, &value, &is_null))
        return NULL;
    return vector_keep(rows, vector_constant(rows->cx->arena, call->result_type, (Datum){value, is_null}));
}

static const Vector *call_for_each_row(Rows *rows, Call *call, const Vector *const *args, const uint8_t *skipped)
{
    Arena *arena = rows->cx->arena;
    size_t n = rows->count;
    Value *values = arena_allocate(arena, n * sizeof(*values));
    uint8_t *nulls = arena_allocate(arena, n);
    if (!call_rows(call, args, skipped, n, values, nulls))
        return NULL;
    return vector_keep(rows, vector_from_values(arena, call->result_type, values, nulls, n));
}

/* A kernel computes NULL rows like any other, but a NULL's Value must be all zeros. */
static void add_nulls(Arena *arena, Vector *result, const uint8_t *nulls, size_t n)
{
    if (result->constant)
        *result = vector_flatten(arena, result, n);
    result->nulls = nulls_union(arena, result->nulls, nulls, n);
    if (result->form != VECTOR_VALUE)
        return;
    const Value *computed = result->data;
    Value *values = arena_lanes(arena, n * sizeof(*values));
    for (size_t i = 0; i < n; i++) {
        uint64_t kept = (uint64_t)nulls[i] - 1;
        values[i].numeric = (Numeric){computed[i].numeric.low & kept, computed[i].numeric.high & kept};
    }
    result->data = values;
}

const Vector *evaluate_call(Rows *rows, const Step *step)
{
    Arena *arena = rows->cx->arena;
    const Function *function = step->expr->function;
    const Vector **args = arena_allocate(arena, step->args.count * sizeof(*args));
    const uint8_t *nulls = NULL;
    bool all_constant = true, always_null = false;
    for (size_t i = 0; i < step->args.count; i++) {
        const Vector *arg = args[i] = evaluate(rows, step->args.items[i]);
        if (!arg)
            return NULL;
        all_constant &= arg->constant;
        if (!arg->nulls || !(function->flags & STRICT))
            continue;
        if (arg->constant)
            always_null |= arg->nulls[0];
        else
            nulls = nulls_union(arena, nulls, arg->nulls, rows->count);
    }
    if (always_null)
        return vector_keep(rows, vector_constant(arena, step->type, DATUM_NULL));

    Call *call = call_of(rows, step);
    if (all_constant && !(function->flags & VOLATILE))
        return call_once(rows, call, args);
    if (function->kernel && codegen_kernels && (!all_constant || call->count == 0)) {
        Vector *result = NEW(arena, Vector);
        if (function->kernel(call, args, rows->count, result)) {
            result->type = step->type;
            if (nulls)
                add_nulls(arena, result, nulls, rows->count);
            return result;
        }
    }
    return call_for_each_row(rows, call, args, nulls);
}
