/* GREATEST and LEAST, ROW and its fields, a value as a set, TABLESAMPLE and VARIADIC. */
#include "engine/base/cpu.h"
#include "engine/base/hash.h"
#include "engine/functions/syntax.h"
#include "engine/types/collation.h"
#include "engine/types/containers/array.h"
#include "engine/types/containers/record.h"

static bool wants_greatest(const Call *call)
{
    return call->function == &syntax_greatest;
}

static bool extreme(Call *call, const Value *args, Value *result)
{
    const Type *type = call->result_type;
    bool found = false;
    for (size_t i = 0; i < call->count; i++) {
        if (call->nulls[i])
            continue;
        int order = found ? compare_collated(type, call->collation, args[i], *result) : 0;
        if (!found || (wants_greatest(call) ? order > 0 : order < 0))
            *result = args[i];
        found = true;
    }
    return found || call_return_null(call);
}

KERNEL(void, keep_extremes, (void *best, const void *other, size_t n, uint8_t width, bool greatest),
       (best, other, n, width, greatest))
{
    WITH_WIDTH(width, Lane, {
        Lane *restrict a = best;
        const Lane *restrict b = other;
        for (size_t i = 0; i < n; i++)
            a[i] = greatest ? MAX(a[i], b[i]) : MIN(a[i], b[i]);
    });
}

static bool extreme_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    int64_t min = INT64_MAX, max = INT64_MIN;
    for (size_t i = 0; i < call->count; i++) {
        if (args[i]->form != VECTOR_INT || args[i]->nulls || args[i]->scale != args[0]->scale)
            return false;
        min = MIN(min, args[i]->min);
        max = MAX(max, args[i]->max);
    }
    uint8_t width = width_for(min, max);
    void *best = arena_lanes(arena, n * width);
    for (size_t i = 0; i < call->count; i++) {
        Vector flat = vector_flatten(arena, args[i], n);
        const void *lanes = vector_resize(arena, &flat, n, width).data;
        if (i == 0)
            memcpy(best, lanes, n * width);
        else
            keep_extremes(best, lanes, n, width, wants_greatest(call));
    }
    *result = vector_of_ints(call->result_type, best, width, min, max);
    result->scale = args[0]->scale;
    return true;
}

static bool collated_order(Call *call, const Value *args, Value *result)
{
    int order = compare_collated(call->types[1], call->collation, args[0], args[1]);
    const bool holds[] = {order<0, order <= 0, order> 0, order >= 0};
    *result = value_int(holds[call->function - syntax_collated_order]);
    return true;
}

static bool row(Call *call, const Value *args, Value *result)
{
    Datum *fields = NEW_ARRAY(call->cx->arena, Datum, call->count);
    const Type **types = NEW_ARRAY(call->cx->arena, const Type *, call->count);
    for (size_t i = 0; i < call->count; i++) {
        fields[i] = call->nulls[i] ? DATUM_NULL : (Datum){args[i]};
        types[i] = call->result_type->fields.items[i].type;
    }
    return record_make(call->cx, types, fields, call->count, result);
}

static bool field(Call *call, const Value *args, Value *result)
{
    size_t index = (size_t)args[1].integer;
    if (index >= record_field_count(args[0]))
        return call_return_null(call);
    Datum datum = record_field(args[0], index);
    const Type *held = record_field_type(args[0], index);
    /* Anonymous records of several shapes can meet in one column. */
    if (!datum.is_null && held->oid != call->result_type->oid)
        return fail(call->cx, SQLSTATE_DATATYPE_MISMATCH, "attribute %zu has wrong type", index + 1);
    *result = datum.value;
    return !datum.is_null || call_return_null(call);
}

static bool row_null_test(Call *call, const Value *args, Value *result)
{
    bool wanted = call->function == &syntax_row_is_null;
    bool holds = !call->nulls[0] || wanted;
    for (size_t i = 0; holds && !call->nulls[0] && i < record_field_count(args[0]); i++)
        holds = record_field(args[0], i).is_null == wanted;
    *result = value_int(holds);
    return true;
}

typedef struct SingleRow {
    Datum datum;
    bool returned;
} SingleRow;

static void *single_row_start(Call *call, const Value *args)
{
    return MAKE(call->cx->arena, SingleRow, call->nulls[0] ? DATUM_NULL : (Datum){args[0]});
}

static bool single_row_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    SingleRow *row = state;
    columns[0] = vector_repeat(call->cx->arena, call->result_type, row->datum, 1);
    *count = !row->returned;
    row->returned = true;
    return true;
}

typedef struct Unboxing {
    Array array;
    size_t next;
} Unboxing;

static void *unbox_start(Call *call, const Value *args)
{
    return MAKE(call->cx->arena, Unboxing, array_open(call->types[0], args[0]));
}

static bool unbox_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    Unboxing *unboxing = state;
    *count = MIN(limit, unboxing->array.count - unboxing->next);
    Value *values = NEW_ARRAY(call->cx->arena, Value, *count);
    uint8_t *nulls = NEW_ARRAY(call->cx->arena, uint8_t, *count);
    for (size_t i = 0; i < *count; i++) {
        Datum datum = record_field(array_get(&unboxing->array, unboxing->next++).value, 0);
        values[i] = datum.value;
        nulls[i] = datum.is_null;
    }
    columns[0] = vector_from_values(call->cx->arena, call->result_type, values, nulls, *count);
    return true;
}

static bool once(Call *call, const Value *args, Value *result)
{
    *result = args[0];
    return true;
}

static bool sample(Call *call, const Value *args, Value *result)
{
    double percentage = args[1].real;
    if (call->nulls[1] || !(percentage >= 0 && percentage <= 100))
        return fail(call->cx, SQLSTATE_INVALID_TABLESAMPLE_ARGUMENT, "%s",
                    call->nulls[1] ? "TABLESAMPLE parameter cannot be null"
                                   : "sample percentage must be between 0 and 100");
    if (call->nulls[2])
        return fail(call->cx, SQLSTATE_INVALID_TABLESAMPLE_REPEAT, "TABLESAMPLE REPEATABLE parameter cannot be null");
    uint64_t draw = hash_int(hash_combine(type_float8.hash(&type_float8, args[2]), (uint64_t)args[0].integer + 1));
    *result = value_int((double)(draw >> 11) * 0x1p-53 < percentage / 100);
    return true;
}

/* Calls the variadic function with the elements of the last argument in its place. */
static bool spread(Call *call, const Value *args, Value *result)
{
    Arena *arena = call->cx->arena;
    size_t fixed = call->count - 1;
    Call inner = *call;
    inner.function = call->function->data;
    if (call->nulls[fixed] && strcmp(inner.function->name, "format") != 0) /* which alone takes it for no arguments */
        return call_return_null(call);

    Array array = array_open(call->types[fixed], call->nulls[fixed] ? value_int(0) : args[fixed]);
    inner.count = fixed + array.count;
    Value *values = NEW_ARRAY(arena, Value, inner.count + 1);
    bool *nulls = NEW_ARRAY(arena, bool, inner.count + 1);
    const Type **types = NEW_ARRAY(arena, const Type *, inner.count + 1);
    for (size_t i = 0; i < inner.count; i++) {
        Datum datum = i < fixed ? (Datum){args[i], call->nulls[i]} : array_get(&array, i - fixed);
        if (datum.is_null && inner.function->flags & STRICT)
            return call_return_null(call);
        values[i] = datum.value;
        nulls[i] = datum.is_null;
        types[i] = i < fixed ? call->types[i] : array.element;
    }
    inner.types = types;
    inner.nulls = nulls;
    bool ok = inner.function->row(&inner, values, result);
    call->returns_null = inner.returns_null;
    call->memo = inner.memo;
    return ok;
}

const Function *syntax_spread(Arena *arena, const Function *variadic)
{
    FunctionFlags flags = (variadic->flags & (STABLE | VOLATILE)) | INTERNAL | VARIADIC;
    return MAKE(arena, Function, variadic->name, {&type_any}, variadic->result, flags, spread, .data = variadic);
}

#define ANY_NUMBER (INTERNAL | VARIADIC)
const Function syntax_greatest = {
    "greatest", {&type_any}, &type_any, ANY_NUMBER | INFALLIBLE, extreme, .kernel = extreme_kernel};
const Function syntax_least = {
    "least", {&type_any}, &type_any, ANY_NUMBER | INFALLIBLE, extreme, .kernel = extreme_kernel};
#define ORDER_TEST(name)                                                                           \
    {                                                                                              \
        name, {&type_text, &type_text}, &type_bool, INTERNAL | STRICT | INFALLIBLE, collated_order \
    }
const Function syntax_collated_order[4] = {ORDER_TEST("before"), ORDER_TEST("not_after"), ORDER_TEST("after"),
                                           ORDER_TEST("not_before")};
const Function syntax_row = {"row", {&type_any}, &type_record, ANY_NUMBER, row};
const Function syntax_record = {"record", {&type_any}, &type_record, ANY_NUMBER, row};
const Function syntax_single_row = {
    "single_row", {&type_any}, &type_any, INTERNAL, .set = &(const SetFunction){single_row_start, single_row_next}};
const Function syntax_field = {"field", {&type_record, &type_int4}, &type_any, INTERNAL | STRICT, field};
const Function syntax_row_is_null = {"row_is_null", {&type_record}, &type_bool, INTERNAL | INFALLIBLE, row_null_test};
const Function syntax_row_is_not_null = {
    "row_is_not_null", {&type_record}, &type_bool, INTERNAL | INFALLIBLE, row_null_test};
const Function syntax_sample = {"sample", {&type_int8, &type_float4, &type_float8}, &type_bool, INTERNAL, sample};
const Function syntax_unbox = {
    "unbox", {&type_record_array}, &type_any, INTERNAL | STRICT, .set = &(const SetFunction){unbox_start, unbox_next}};
const Function syntax_once = {"once", {&type_any}, &type_any, INTERNAL | STRICT | INFALLIBLE, once};
