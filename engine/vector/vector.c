/* Making vectors, and changing their form. */
#include "engine/vector/vector.h"
#include "engine/base/cpu.h"
#include "engine/vector/convert.h"

uint64_t dictionary_new_id(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

KERNEL(void, convert_kernel, (void *restrict out, size_t out_width, const void *in, size_t in_width, size_t n),
       (out, out_width, in, in_width, n))
{
    WITH_WIDTH(out_width, To, WITH_WIDTH(in_width, From, {
                   typedef From Unaligned __attribute__((aligned(1)));
                   for (size_t i = 0; i < n; i++)
                       ((To *)out)[i] = (To)((const Unaligned *)in)[i];
               }));
}

void convert_ints(void *out, size_t out_width, const void *in, size_t in_width, size_t n)
{
    if (out_width == in_width && n > 0)
        memcpy(out, in, n * in_width);
    else
        convert_kernel(out, out_width, in, in_width, n);
}

Vector vector_resize(Arena *arena, const Vector *vector, size_t n, uint8_t width)
{
    Vector resized = *vector;
    if (width != vector->width) {
        n = vector->constant ? 1 : n;
        void *data = arena_lanes(arena, n * width);
        convert_ints(data, width, vector->data, vector->width, n);
        resized.data = data;
        resized.width = width;
    }
    return resized;
}

KERNEL(void, measure, (Vector * vector, size_t n), (vector, n))
{
    WITH_WIDTH(vector->width, Lane, {
        typedef Lane Unaligned __attribute__((aligned(1)));
        const Unaligned *data = vector->data;
        Lane min = data[0], max = data[0];
        for (size_t i = 0; i < n; i++) {
            min = MIN(min, data[i]);
            max = MAX(max, data[i]);
        }
        vector->min = min;
        vector->max = max;
    });
}

void vector_measure(Vector *vector, size_t n)
{
    if (n > 0)
        measure(vector, vector->constant ? 1 : n);
}

Vector vector_of_measured_ints(const Type *type, const void *data, uint8_t width, size_t n)
{
    Vector vector = vector_of_ints(type, data, width, 0, 0);
    vector_measure(&vector, n);
    return vector;
}

Vector vector_of_unaligned_ints(Arena *arena, const Type *type, const void *data, uint8_t width, size_t n)
{
    Vector vector = vector_of_measured_ints(type, data, width, n);
    vector.width = width_for(vector.min, vector.max);
    void *narrow = arena_lanes(arena, n * vector.width);
    convert_ints(narrow, vector.width, data, width, n);
    vector.data = narrow;
    return vector;
}

KERNEL(bool, any_byte_set, (const uint8_t *bytes, size_t n), (bytes, n))
{
    uint8_t any = 0;
    for (size_t i = 0; i < n; i++)
        any |= bytes[i];
    return any;
}

bool nulls_any(const uint8_t *nulls, size_t n)
{
    return nulls && any_byte_set(nulls, n);
}

KERNEL(void, unite, (uint8_t *restrict out, const uint8_t *a, const uint8_t *b, size_t n), (out, a, b, n))
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] | b[i];
}

const uint8_t *nulls_union(Arena *arena, const uint8_t *a, const uint8_t *b, size_t n)
{
    if (!a || !b || a == b)
        return a ? a : b;
    uint8_t *either = arena_lanes(arena, n);
    unite(either, a, b, n);
    return either;
}

static void *copy_lanes(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_lanes(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

static size_t first_not_null(const uint8_t *nulls, size_t n)
{
    size_t row = 0;
    while (nulls && row < n && nulls[row])
        row++;
    return row;
}

static Vector narrowed(Arena *arena, const Type *type, const int64_t *integers, size_t n)
{
    Vector wide = vector_of_measured_ints(type, integers, sizeof(int64_t), n);
    return vector_resize(arena, &wide, n, width_for(wide.min, wide.max));
}

/* A NULL row repeats a value, so that it does not widen the range. */
static Vector from_integers(Arena *arena, const Type *type, const Value *values, const uint8_t *nulls, size_t n)
{
    size_t first = first_not_null(nulls, n);
    int64_t *integers = arena_lanes(arena, n * sizeof(int64_t)), filler = first < n ? values[first].integer : 0;
    for (size_t i = 0; i < n; i++)
        integers[i] = nulls && nulls[i] ? filler : values[i].integer;
    return narrowed(arena, type, integers, n);
}

/* False unless all have one scale, and coefficients that fit 64 bits. */
static bool from_small_numerics(Arena *arena, const Type *type, const Value *values, const uint8_t *nulls, size_t n,
                                Vector *vector)
{
    size_t first = first_not_null(nulls, n);
    Numeric model = first < n ? values[first].numeric : (Numeric){0};
    if (numeric_form(model) != NUMERIC_INLINE)
        return false;
    int64_t *integers = arena_lanes(arena, n * sizeof(int64_t));
    for (size_t i = 0; i < n; i++) {
        Numeric value = nulls && nulls[i] ? model : values[i].numeric;
        Int128 coefficient = numeric_coefficient(value);
        integers[i] = (int64_t)coefficient;
        if ((uint16_t)value.low != (uint16_t)model.low || integers[i] != coefficient)
            return false;
    }
    *vector = narrowed(arena, type, integers, n);
    vector->scale = (int16_t)numeric_scale(model);
    return true;
}

static void zero_null_values(Value *values, const uint8_t *nulls, size_t n)
{
    for (size_t i = 0; nulls && i < n; i++)
        if (nulls[i])
            values[i] = (Value){{0}};
}

Vector vector_from_values(Arena *arena, const Type *type, const Value *values, const uint8_t *nulls, size_t n)
{
    nulls = nulls_any(nulls, n) ? copy_lanes(arena, nulls, n) : NULL;
    Vector vector;
    if (type->storage == STORAGE_INT) {
        vector = from_integers(arena, type, values, nulls, n);
    } else if (type->storage == STORAGE_FLOAT) {
        double *reals = arena_lanes(arena, n * sizeof(double));
        for (size_t i = 0; i < n; i++)
            reals[i] = nulls && nulls[i] ? 0 : values[i].real;
        vector = vector_of_floats(type, reals);
    } else if (type->storage != STORAGE_NUMERIC || !from_small_numerics(arena, type, values, nulls, n, &vector)) {
        Value *copy = copy_lanes(arena, values, n * sizeof(Value));
        zero_null_values(copy, nulls, n);
        vector = vector_of_values(type, copy);
    }
    vector.nulls = nulls;
    return vector;
}

Vector vector_constant(Arena *arena, const Type *type, Datum datum)
{
    uint8_t is_null = datum.is_null;
    Vector vector = vector_from_values(arena, type, &datum.value, &is_null, 1);
    vector.constant = true;
    return vector;
}

Vector vector_repeat(Arena *arena, const Type *type, Datum datum, size_t n)
{
    Vector constant = vector_constant(arena, type, datum);
    return vector_flatten(arena, &constant, n);
}

KERNEL(void, fill, (void *restrict out, const void *element, size_t width, size_t n), (out, element, width, n))
{
    if (width == sizeof(Value)) {
        for (size_t i = 0; i < n; i++)
            ((Value *)out)[i] = *(const Value *)element;
        return;
    }
    WITH_WIDTH(width, Lane, {
        for (size_t i = 0; i < n; i++)
            ((Lane *)out)[i] = *(const Lane *)element;
    });
}

KERNEL(void, unpack, (Value *restrict out, const char *heap, const uint32_t *offsets, size_t n),
       (out, heap, offsets, n))
{
    uint64_t *words = (uint64_t *)out; /* as integers, which vectorise */
    for (size_t i = 0; i < n; i++) {
        words[2 * i] = (uintptr_t)heap + offsets[i];
        words[2 * i + 1] = offsets[i + 1] - offsets[i];
    }
}

void convert_to_values(Value *out, const Vector *vector, size_t n)
{
    if (vector->constant) {
        Value value = vector_datum(vector, 0).value;
        fill(out, &value, sizeof(Value), n);
        return;
    }
    if (vector->form == VECTOR_PACKED) {
        unpack(out, vector->heap, vector->data, n);
    } else if (vector->form == VECTOR_DICTIONARY) {
        const Value *entries = vector->dictionary->values;
        WITH_WIDTH(vector->width, Lane, {
            for (size_t i = 0; i < n; i++)
                out[i] = entries[((const Lane *)vector->data)[i]];
        });
    } else if (vector->form == VECTOR_VALUE && n > 0) {
        memcpy(out, vector->data, n * sizeof(Value));
        return;
    } else {
        for (size_t i = 0; i < n; i++)
            out[i] = vector_value(vector, i);
    }
    zero_null_values(out, vector->nulls, n);
}

const Value *vector_values(Arena *arena, const Vector *vector, size_t n)
{
    if (vector->form == VECTOR_VALUE && !vector->constant)
        return vector->data;
    Value *values = arena_lanes(arena, n * sizeof(Value));
    convert_to_values(values, vector, n);
    return values;
}

Vector vector_as_values(Arena *arena, const Vector *vector, size_t n)
{
    Vector plain = vector_of_values(vector->type, vector_values(arena, vector, n));
    plain.nulls = vector->nulls;
    plain.lasting = vector->lasting;
    return plain;
}

Vector vector_flatten(Arena *arena, const Vector *vector, size_t n)
{
    if (!vector->constant)
        return vector->form == VECTOR_PACKED ? vector_as_values(arena, vector, n) : *vector;
    Vector flat = *vector;
    void *data = arena_lanes(arena, n * vector->width);
    fill(data, vector->data, vector->width, n);
    flat.data = data;
    flat.nulls = vector_is_null(vector, 0) ? memset(arena_lanes(arena, n), 1, n) : NULL;
    flat.constant = false;
    return flat;
}

void values_keep(Arena *arena, const Type *type, Value *values, size_t n)
{
    if (type->storage != STORAGE_BYTES) {
        for (size_t i = 0; type->storage == STORAGE_NUMERIC && i < n; i++)
            values[i] = value_copy(arena, type, values[i]);
        return;
    }
    size_t total = 0;
    for (size_t i = 0; i < n; i++)
        total += values[i].text.length;
    char *next = arena_allocate(arena, total);
    for (size_t i = 0; i < n; i++) {
        Text *text = &values[i].text;
        if (text->length)
            text->data = memcpy(next, text->data, text->length);
        next += text->length;
    }
}

Vector vector_copy(Arena *arena, const Vector *vector, size_t n)
{
    Vector copy = *vector;
    if (vector->constant) {
        n = 1;
        copy.constant = false;
    }
    if (copy.form == VECTOR_PACKED || (copy.form == VECTOR_DICTIONARY && !copy.lasting))
        copy = vector_as_values(arena, &copy, n);
    else
        copy.data = copy_lanes(arena, copy.data, n * copy.width);
    if (copy.form == VECTOR_VALUE && !copy.lasting)
        values_keep(arena, copy.type, (Value *)copy.data, n);
    copy.nulls = nulls_any(copy.nulls, n) ? copy_lanes(arena, copy.nulls, n) : NULL;
    copy.constant = vector->constant;
    return copy;
}

Vector vector_from_datums(Arena *arena, const Type *type, const Datum *datums, size_t stride, size_t n)
{
    Value *values = arena_allocate(arena, n * sizeof(*values));
    uint8_t *nulls = arena_allocate(arena, n);
    for (size_t i = 0; i < n; i++, datums += stride) {
        nulls[i] = datums->is_null;
        values[i] = datums->is_null ? (Value){{0}} : datums->value;
    }
    return vector_from_values(arena, type, values, nulls, n);
}
