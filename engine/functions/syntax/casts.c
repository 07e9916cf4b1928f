/* Casts that the registry does not list: to a modifier, through the text form, and of an array's elements. */
#include "engine/base/cpu.h"
#include "engine/functions/numbers/quotients.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/functions/syntax.h"
#include "engine/types/containers/array.h"
#include "engine/types/methods.h"
#include "engine/types/number_text.h"
#include "engine/types/numeric/numeric.h"
#include "engine/vector/render.h"

static bool fit_value(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    return typmod == NO_TYPMOD || !type->fit || type->fit(cx, type, typmod, is_explicit, value);
}

static bool fit(Call *call, const Value *args, Value *result)
{
    *result = args[0];
    return fit_value(call->cx, call->result_type, call->typmod, call->function == &syntax_fit[true], result);
}

INLINE int64_t rescale(int64_t coefficient, int64_t factor, int64_t divisor)
{
    if (divisor == 1)
        return coefficient * factor;
    return (coefficient + (coefficient < 0 ? -divisor / 2 : divisor / 2)) / divisor;
}

KERNEL(void, rescale_lanes, (int64_t *restrict out, const int64_t *in, size_t n, int64_t factor, int64_t divisor),
       (out, in, n, factor, divisor))
{
    for (size_t i = 0; i < n; i++)
        out[i] = rescale(in[i], factor, divisor);
}

static bool fit_decimals(Call *call, const Vector *in, size_t n, Vector *result)
{
    int precision = MIN(numeric_typmod_precision(call->typmod), INT64_DIGITS);
    int scale = numeric_typmod_scale(call->typmod), shift = scale - in->scale;
    if (scale < 0 || shift > INT64_DIGITS || shift < -INT64_DIGITS)
        return false;
    int64_t factor = powers_of_ten[MAX(shift, 0)], divisor = powers_of_ten[MAX(-shift, 0)];
    int64_t safe = powers_of_ten[INT64_DIGITS] / factor;
    if (in->min < -safe || in->max > safe)
        return false;
    int64_t min = rescale(in->min, factor, divisor), max = rescale(in->max, factor, divisor);
    if (min <= -powers_of_ten[precision] || max >= powers_of_ten[precision])
        return false;
    if (shift == 0) {
        *result = *in;
        return true;
    }
    int64_t *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    rescale_lanes(out, vector_resize(call->cx->arena, in, n, sizeof(*out)).data, n, factor, divisor);
    *result = vector_of_ints(in->type, out, sizeof(*out), min, max);
    result->scale = (int16_t)scale;
    return true;
}

/* A string of no more bytes than the limit has no more characters either. */
static bool fit_short_strings(Call *call, const Vector *in, size_t n, Vector *result)
{
    const Value *values = vector_values(call->cx->arena, in, n);
    size_t longest = 0;
    for (size_t i = 0; i < n; i++)
        longest = MAX(longest, values[i].text.length);
    *result = *in;
    return longest + sizeof(int32_t) <= (size_t)call->typmod;
}

static bool fit_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    if (call->result_type == &type_numeric && args[0]->form == VECTOR_INT)
        return fit_decimals(call, args[0], n, result);
    Vector rounded;
    if (call->result_type == &type_numeric)
        return lanes_round_values(call->cx->arena, args[0], n, numeric_typmod_scale(call->typmod), &rounded) &&
               fit_decimals(call, &rounded, n, result);
    return call->result_type == &type_varchar && fit_short_strings(call, args[0], n, result);
}

static bool convert_through_text(Context *cx, const Type *source, const Type *target, Value *value)
{
    Buffer text = {cx->arena};
    if (source == &type_text || source == &type_varchar)
        return target->input(cx, target, NO_TYPMOD, value->text, value);
    return source->output(cx, source, *value, &text) && target->input(cx, target, NO_TYPMOD, buffer_text(&text), value);
}

static bool cast_through_text(Call *call, const Value *args, Value *result)
{
    *result = args[0];
    return convert_through_text(call->cx, call->types[0], call->result_type, result);
}

static bool parse_integers(Call *call, const Vector *texts, size_t n, Vector *result)
{
    int64_t *integers = arena_lanes(call->cx->arena, n * sizeof(*integers));
    const Value *values = vector_values(call->cx->arena, texts, n);
    for (size_t i = 0; i < n; i++) {
        integers[i] = 0;
        if (int_parse(values[i].text, &integers[i]) != PARSE_OK && !vector_is_null(texts, i))
            return false;
    }
    *result = vector_of_measured_ints(call->result_type, integers, sizeof(*integers), n);
    return integer_type_holds(call->result_type, result->min) && integer_type_holds(call->result_type, result->max);
}

static bool cast_through_text_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    if (type_is_integer(call->result_type) && (call->types[0] == &type_text || call->types[0] == &type_varchar))
        return parse_integers(call, args[0], n, result);
    if (call->result_type != &type_text && call->result_type != &type_varchar)
        return false;
    const Text *texts = vector_render(call->cx, args[0], n, false);
    if (!texts)
        return kernel_decline(call);
    Value *values = arena_lanes(call->cx->arena, n * sizeof(*values));
    for (size_t i = 0; i < n; i++)
        values[i].text = texts[i];
    *result = vector_of_values(call->result_type, values);
    return true;
}

/* `cast` is the listed one between the two element types, if there is one. */
static bool cast_element(const Call *outer, const Cast *cast, Datum *item)
{
    const Type *source = outer->types[0]->element, *target = outer->result_type->element;
    if (!cast)
        return source->oid == target->oid || convert_through_text(outer->cx, source, target, &item->value);
    if (!cast->function)
        return true;
    Value argument = item->value;
    Call call = {.cx = outer->cx,
                 .function = cast->function,
                 .count = 1,
                 .types = &source,
                 .result_type = target,
                 .typmod = NO_TYPMOD,
                 .nulls = &(bool){false},
                 .memo_arena = outer->cx->arena};
    bool ok = cast->function->row(&call, &argument, &item->value);
    item->is_null = call.returns_null;
    return ok;
}

static bool cast_array(Call *call, const Value *args, Value *result)
{
    const Type *target = call->result_type->element;
    bool is_explicit = call->function == &syntax_cast_array[true];
    Array array = array_open(call->types[0], args[0]);
    const Cast *cast = cast_find(array.element, target);
    DatumList items = {0};
    array_collect(call->cx->arena, &array, &items);
    for (size_t i = 0; i < items.count; i++) {
        Datum *item = &items.items[i];
        if (!item->is_null && !cast_element(call, cast, item))
            return false;
        if (!item->is_null && !fit_value(call->cx, target, call->typmod, is_explicit, &item->value))
            return false;
    }
    return array_make(call->cx, target, &array.shape, items.items, result);
}

const Function syntax_fit[2] = {
    {"fit", {&type_any}, &type_any, INTERNAL | STRICT, fit, .kernel = fit_kernel},
    {"fit_or_cut", {&type_any}, &type_any, INTERNAL | STRICT, fit, .kernel = fit_kernel},
};
const Function syntax_cast_array[2] = {
    {"cast_array", {&type_anyarray}, &type_any, INTERNAL | STRICT | STABLE, cast_array},
    {"cast_array_or_cut", {&type_anyarray}, &type_any, INTERNAL | STRICT | STABLE, cast_array},
};
const Function syntax_cast_through_text[2] = {
    {"cast_through_text",
     {&type_any},
     &type_any,
     INTERNAL | STRICT,
     cast_through_text,
     .kernel = cast_through_text_kernel},
    {"cast_through_styled_text",
     {&type_any},
     &type_any,
     INTERNAL | STRICT | STABLE,
     cast_through_text,
     .kernel = cast_through_text_kernel},
};
