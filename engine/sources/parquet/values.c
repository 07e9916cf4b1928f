#include "engine/sources/parquet/values.h"
#include "engine/base/cpu.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"
#include "engine/types/utf8.h"
#include "engine/vector/convert.h"
#include "engine/vector/string_table.h"
#include <math.h>

/* A page's bytes may start anywhere, and a vector's must be aligned. */
static const void *aligned_values(Arena *arena, const RawValues *raw)
{
    size_t size = raw->count * raw->length;
    return (uintptr_t)raw->data % raw->length ? memcpy(arena_lanes(arena, size), raw->data, size) : raw->data;
}

KERNEL(void, add_epoch, (void *restrict out, size_t width, const Vector *moments, int64_t epoch, size_t count),
       (out, width, moments, epoch, count))
{
    WITH_WIDTH(width, To, WITH_WIDTH(moments->width, From, {
                   const From *in = moments->data;
                   for (size_t i = 0; i < count; i++)
                       ((To *)out)[i] = (To)(in[i] + epoch);
               }));
}

/* Writers that have infinities put the largest integer and its negation. */
static bool convert_moments(Context *cx, const SchemaNode *leaf, size_t count, Vector *vector)
{
    const Type *type = leaf->type;
    TimeUnit unit = type == &type_date ? UNIT_MICROS : leaf->annotation.unit;
    int64_t epoch = type == &type_date ? UNIX_EPOCH_DATE : type == &type_time ? 0 : UNIX_EPOCH_TIMESTAMP;
    int64_t infinity = leaf->length == sizeof(int32_t) ? INT32_MAX : INT64_MAX;
    int64_t first = type == &type_date ? DATE_FIRST : type == &type_time ? 0 : TIMESTAMP_FIRST;
    int64_t last = type == &type_date ? DATE_LAST : type == &type_time ? MICROS_PER_DAY : TIMESTAMP_LAST;
    if (unit == UNIT_MICROS && vector->min >= first - epoch && vector->max < infinity && vector->max + epoch <= last) {
        uint8_t width = width_for(vector->min + epoch, vector->max + epoch);
        void *shifted = arena_lanes(cx->arena, count * width);
        add_epoch(shifted, width, vector, epoch, count);
        *vector = vector_of_ints(type, shifted, width, vector->min + epoch, vector->max + epoch);
        return true;
    }
    int64_t *values = arena_lanes(cx->arena, count * sizeof(*values));
    convert_ints(values, sizeof(*values), vector->data, vector->width, count);
    for (size_t i = 0; i < count; i++) {
        Int128 value = (unit == UNIT_NANOS ? floor_divide(values[i], 1000)
                                           : (Int128)values[i] * (unit == UNIT_MILLIS ? 1000 : 1)) +
                       epoch;
        if (type != &type_time && (values[i] == infinity || values[i] <= -infinity))
            value = values[i] > 0 ? infinity : -infinity - 1;
        else if (value < first || value > last)
            return fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "%s out of range", type->sql_name);
        values[i] = (int64_t)value;
    }
    *vector = vector_of_measured_ints(type, values, sizeof(*values), count);
    return true;
}

static bool convert_integers(Context *cx, const SchemaNode *leaf, const RawValues *raw, Vector *vector)
{
    size_t count = raw->count;
    *vector = vector_of_unaligned_ints(cx->arena, leaf->type, raw->data, (uint8_t)raw->length, count);
    vector->scale = (int16_t)leaf->annotation.scale;
    if (leaf->type->category == 'D')
        return convert_moments(cx, leaf, count, vector);
    if (leaf->annotation.is_unsigned && vector->min < 0 && leaf->type != &type_bool) {
        Value *values = arena_lanes(cx->arena, count * sizeof(Value));
        for (size_t i = 0; i < count; i++)
            values[i] = raw->length == sizeof(int32_t)
                            ? value_int((uint32_t)vector_int(vector, i))
                            : value_numeric(numeric_inline((uint64_t)vector_int(vector, i), 0));
        *vector = vector_from_values(cx->arena, leaf->type, values, NULL, count);
    }
    return !type_is_integer(leaf->type) ||
           (integer_type_holds(leaf->type, vector->min) && integer_type_holds(leaf->type, vector->max)) ||
           fail_out_of_range(cx, leaf->type);
}

static double half_to_double(uint16_t half)
{
    int exponent = half >> 10 & 0x1f, fraction = half & 0x3ff;
    double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                                        : ldexp(fraction + (exponent ? 0x400 : 0), MAX(exponent, 1) - 25);
    return half >> 15 ? -magnitude : magnitude;
}

static Vector convert_floats(Arena *arena, const SchemaNode *leaf, const RawValues *raw)
{
    const void *stored = aligned_values(arena, raw);
    if (raw->length == sizeof(double))
        return vector_of_floats(leaf->type, stored);
    double *reals = arena_lanes(arena, raw->count * sizeof(double));
    for (size_t i = 0; i < raw->count; i++)
        reals[i] =
            raw->length == sizeof(float) ? ((const float *)stored)[i] : half_to_double(((const uint16_t *)stored)[i]);
    return vector_of_floats(leaf->type, reals);
}

/* If the bytes are valid end to end and no value starts inside a character, every value is valid. */
static bool check_strings(Context *cx, const Vector *vector, size_t count)
{
    const uint32_t *offsets = vector->data;
    Text heap = {vector->heap, offsets[count]};
    bool is_valid = utf8_valid_prefix(heap) == heap.length;
    for (size_t i = 0; is_valid && i < count; i++)
        is_valid = offsets[i] == heap.length || !utf8_is_continuation(heap.data[offsets[i]]);
    for (size_t i = 0; !is_valid && i < count; i++)
        if (!utf8_check(cx, vector_value(vector, i).text))
            return false;
    return true;
}

/* Big-endian two's complement, of any length. */
static bool read_decimal(Context *cx, Text bytes, int scale, Numeric *result)
{
    enum { LONGEST = 512, LIMB = 8 };
    if (bytes.length > LONGEST)
        return fail_out_of_range(cx, &type_numeric);
    size_t head = bytes.length <= sizeof(Int128) ? bytes.length : bytes.length % LIMB + LIMB;
    UInt128 bits = bytes.length && bytes.data[0] & 0x80 ? ~(UInt128)0 : 0;
    for (size_t i = 0; i < head; i++)
        bits = bits << 8 | (uint8_t)bytes.data[i];
    *result = numeric_from_int128(cx, (Int128)bits, scale);
    for (size_t at = head; at < bytes.length; at += LIMB)
        if (!numeric_multiply(cx, *result, numeric_inline((Int128)1 << 64, 0), result) ||
            !numeric_add(cx, *result, numeric_inline((uint64_t)read_big_endian(bytes.data + at, LIMB), scale), result))
            return false;
    return true;
}

/* The usual decimals, of one length and within 64 bits, with no Value for each. False if one is larger. */
static bool convert_short_decimals(Arena *arena, const SchemaNode *leaf, const RawValues *raw, Vector *vector)
{
    const size_t length = raw->length, count = raw->count, excess = length - MIN(length, sizeof(int64_t));
    const unsigned shift = 64 - 8 * (unsigned)(length - excess), excess_shift = (64 - 8 * (unsigned)excess) % 64;
    int64_t *integers = arena_lanes(arena, count * sizeof(*integers)), overflow = 0;
    for (size_t i = 0; i < count; i++) {
        const char *bytes = raw->data + i * length;
        integers[i] = (int64_t)__builtin_bswap64(load_word(bytes + excess)) >> shift;
        if (excess)
            overflow |= ((int64_t)__builtin_bswap64(load_word(bytes)) >> excess_shift) ^ (integers[i] >> 63);
    }
    *vector = vector_of_measured_ints(leaf->type, integers, sizeof(*integers), count);
    vector->scale = (int16_t)leaf->annotation.scale;
    return !overflow && vector->min > INT64_MIN;
}

/* Nanoseconds of the day, then the Julian day. The sum wraps as Spark's does, which undoes its overflow in writing. */
static bool read_int96(Context *cx, Text bytes, int64_t *timestamp)
{
    int64_t nanoseconds;
    int32_t day;
    memcpy(&nanoseconds, bytes.data, sizeof(nanoseconds));
    memcpy(&day, bytes.data + sizeof(nanoseconds), sizeof(day));
    *timestamp = (int64_t)((uint64_t)((int64_t)day - JULIAN_DAY_OF_EPOCH) * MICROS_PER_DAY +
                           (uint64_t)floor_divide(nanoseconds, 1000));
    return timestamp_in_range(*timestamp) || fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "timestamp out of range");
}

static bool convert_value(Context *cx, const SchemaNode *leaf, Text bytes, Value *value)
{
    const Type *type = leaf->type;
    *value = (Value){{0}};
    if (type == &type_numeric)
        return read_decimal(cx, bytes, leaf->annotation.scale, &value->numeric);
    if (type == &type_timestamp)
        return read_int96(cx, bytes, &value->integer);
    if (type == &type_interval) {
        uint32_t parts[3]; /* months, days and milliseconds */
        memcpy(parts, bytes.data, sizeof(parts));
        value->interval = (Interval){(int64_t)parts[2] * 1000, (int32_t)parts[1], (int32_t)parts[0]};
    } else if (type == &type_uuid) {
        memcpy(value->bytes, bytes.data, sizeof(value->bytes));
    } else {
        value->text = bytes;
        return type == &type_bytea || (utf8_check(cx, bytes) && type->input(cx, type, NO_TYPMOD, bytes, value));
    }
    return true;
}

bool raw_values_convert(Context *cx, const SchemaNode *leaf, const RawValues *raw, Vector *vector)
{
    const Type *type = leaf->type;
    if (leaf->physical <= PHYSICAL_INT64)
        return convert_integers(cx, leaf, raw, vector);
    if (type->storage == STORAGE_FLOAT) {
        *vector = convert_floats(cx->arena, leaf, raw);
        return true;
    }
    if (!raw->length && (type == &type_text || type == &type_bytea)) {
        *vector = (Vector){type, VECTOR_PACKED, sizeof(uint32_t), .data = raw->offsets, .heap = raw->data};
        return type == &type_bytea || check_strings(cx, vector, raw->count);
    }
    if (type == &type_numeric && raw->length && raw->length <= sizeof(Int128) &&
        leaf->annotation.scale <= INT64_DIGITS && convert_short_decimals(cx->arena, leaf, raw, vector))
        return true;
    Value *values = arena_lanes(cx->arena, raw->count * sizeof(Value));
    for (size_t i = 0; i < raw->count; i++)
        if (!convert_value(cx, leaf, raw_value(raw, i), &values[i]))
            return false;
    *vector = vector_from_values(cx->arena, type, values, NULL, raw->count);
    return true;
}
