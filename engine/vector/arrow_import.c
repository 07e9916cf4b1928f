#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"
#include "engine/types/utf8.h"
#include "engine/vector/arrow.h"
#include <stdlib.h>

typedef enum {
    READ_NULL,
    READ_BIT,
    READ_SIGNED,
    READ_UNSIGNED,
    READ_FLOAT,
    READ_DECIMAL,
    READ_OFFSETS,
    READ_VIEW
} Reading;

typedef struct Format {
    const char *prefix;
    const Type *type;
    Reading reading;
    size_t width;
    int64_t multiplier, divisor; /* to the type's own unit; 0 for 1 */
} Format;

static const Format formats[] = {
    {"n", &type_text, READ_NULL},
    {"b", &type_bool, READ_BIT},
    {"c", &type_int2, READ_SIGNED, 1},
    {"C", &type_int2, READ_UNSIGNED, 1},
    {"s", &type_int2, READ_SIGNED, 2},
    {"S", &type_int4, READ_UNSIGNED, 2},
    {"i", &type_int4, READ_SIGNED, 4},
    {"I", &type_int8, READ_UNSIGNED, 4},
    {"l", &type_int8, READ_SIGNED, 8},
    {"L", &type_numeric, READ_UNSIGNED, 8},
    {"f", &type_float4, READ_FLOAT, 4},
    {"g", &type_float8, READ_FLOAT, 8},
    {"d:", &type_numeric, READ_DECIMAL, 16},
    {"u", &type_text, READ_OFFSETS, 4},
    {"U", &type_text, READ_OFFSETS, 8},
    {"vu", &type_text, READ_VIEW},
    {"z", &type_bytea, READ_OFFSETS, 4},
    {"Z", &type_bytea, READ_OFFSETS, 8},
    {"vz", &type_bytea, READ_VIEW},
    {"tdD", &type_date, READ_SIGNED, 4},
    {"tdm", &type_date, READ_SIGNED, 8, .divisor = 86400000},
    {"tts", &type_time, READ_SIGNED, 4, 1000000},
    {"ttm", &type_time, READ_SIGNED, 4, 1000},
    {"ttu", &type_time, READ_SIGNED, 8},
    {"ttn", &type_time, READ_SIGNED, 8, .divisor = 1000},
    {"tss:", &type_timestamp, READ_SIGNED, 8, 1000000},
    {"tsm:", &type_timestamp, READ_SIGNED, 8, 1000},
    {"tsu:", &type_timestamp, READ_SIGNED, 8},
    {"tsn:", &type_timestamp, READ_SIGNED, 8, .divisor = 1000},
};

/* A format with its parameters applied. */
typedef struct Layout {
    Format format;
    int32_t typmod;
    int scale;
} Layout;

static bool read_decimal_parameters(const char *parameters, Layout *layout)
{
    char *end;
    long precision = strtol(parameters, &end, 10), scale = *end == ',' ? strtol(end + 1, &end, 10) : -1;
    long bits = *end == ',' ? strtol(end + 1, &end, 10) : 128;
    if (precision < 1 || precision > INT128_DIGITS || scale < 0 || scale > INT128_DIGITS ||
        (bits != 32 && bits != 64 && bits != 128))
        return false;
    layout->format.width = (size_t)bits / 8;
    layout->scale = (int)scale;
    layout->typmod = numeric_typmod((int)precision, (int)scale);
    return true;
}

static bool find_layout(Context *cx, const struct ArrowSchema *schema, Layout *layout)
{
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        size_t length = strlen(format->prefix);
        const char *parameters = schema->format + length;
        if (strncmp(schema->format, format->prefix, length) != 0 || (*parameters && format->prefix[length - 1] != ':'))
            continue;
        *layout = (Layout){*format, NO_TYPMOD};
        if (format->type == &type_timestamp && *parameters)
            layout->format.type = &type_timestamptz;
        if (format->reading != READ_DECIMAL || read_decimal_parameters(parameters, layout))
            return true;
    }
    return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "Arrow format \"%s\" of column \"%s\" is not supported",
                schema->format, schema->name ? schema->name : "");
}

bool arrow_import_field(Context *cx, const struct ArrowSchema *schema, Field *field)
{
    Layout layout;
    if (!find_layout(cx, schema->dictionary ? schema->dictionary : schema, &layout))
        return false;
    *field = (Field){arena_string(cx->arena, schema->name ? schema->name : ""), layout.format.type, layout.typmod};
    return utf8_check(cx, text_of(field->name));
}

static bool bit_at(const void *bits, size_t at)
{
    return ((const uint8_t *)bits)[at / 8] >> (at % 8) & 1;
}

static Int128 integer_at(const Format *format, const void *data, size_t at)
{
    Int128 integer = 0;
    memcpy(&integer, (const char *)data + at * format->width, format->width);
    unsigned unused = 128 - 8 * (unsigned)format->width;
    return format->reading == READ_UNSIGNED ? integer : (Int128)((UInt128)integer << unused) >> unused;
}

static Text bytes_at(const Format *format, const struct ArrowArray *array, size_t at)
{
    if (format->reading == READ_OFFSETS) {
        size_t start = (size_t)integer_at(format, array->buffers[1], at);
        size_t length = (size_t)integer_at(format, array->buffers[1], at + 1) - start;
        return (Text){length ? (const char *)array->buffers[2] + start : NULL, length};
    }
    enum { INLINE_BYTES = 12 };
    const int32_t *view = (const int32_t *)array->buffers[1] + 4 * at; /* length, prefix, buffer, offset */
    return (Text){view[0] <= INLINE_BYTES ? (const char *)(view + 1)
                                          : (const char *)array->buffers[2 + view[2]] + view[3],
                  (size_t)view[0]};
}

/* Arrow counts from 1970, in several units. A finer part than the type holds is rounded down. */
static bool to_own_unit(Context *cx, const Format *format, Int128 count, Value *value)
{
    if (format->divisor)
        count = count / format->divisor - (count % format->divisor < 0);
    count *= format->multiplier ? format->multiplier : 1;
    bool fits = true;
    if (format->type == &type_date) {
        count += UNIX_EPOCH_DATE;
        fits = count >= DATE_FIRST && count <= DATE_LAST;
    } else if (format->type == &type_time) {
        fits = count >= 0 && count <= MICROS_PER_DAY;
    } else if (format->type->category == 'D') {
        count += UNIX_EPOCH_TIMESTAMP;
        fits = count >= TIMESTAMP_FIRST && count <= TIMESTAMP_LAST;
    }
    *value = value_int((int64_t)count);
    return fits || fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "%s out of range", format->type->name);
}

static bool value_at(Context *cx, const Layout *layout, const struct ArrowArray *array, size_t row, Datum *datum)
{
    const Format *format = &layout->format;
    size_t at = row + (size_t)array->offset;
    *datum = DATUM_NULL;
    if (format->reading == READ_NULL || (array->null_count && array->buffers[0] && !bit_at(array->buffers[0], at)))
        return true;
    const void *data = array->buffers[1];
    datum->is_null = false;
    if (format->type->storage == STORAGE_BYTES) {
        datum->value.text = bytes_at(format, array, at);
        if (datum->value.text.length > TEXT_MAX_LENGTH)
            return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "a value is longer than 1 GB");
        return format->type == &type_bytea || utf8_check(cx, datum->value.text);
    }
    if (format->reading == READ_BIT)
        datum->value = value_int(bit_at(data, at));
    else if (format->reading == READ_FLOAT)
        datum->value =
            value_float(format->width == sizeof(float) ? ((const float *)data)[at] : ((const double *)data)[at]);
    else if (format->type == &type_numeric)
        datum->value = value_numeric(numeric_from_int128(cx, integer_at(format, data, at), layout->scale));
    else
        return to_own_unit(cx, format, integer_at(format, data, at), &datum->value);
    return true;
}

bool arrow_import_rows(Context *cx, const struct ArrowSchema *schema, const struct ArrowArray *array, size_t first,
                       size_t n, Vector *vector)
{
    Layout layout, entries;
    if (!find_layout(cx, schema, &layout) || (schema->dictionary && !find_layout(cx, schema->dictionary, &entries)))
        return false;
    Value *values = arena_allocate(cx->arena, n * sizeof(Value));
    uint8_t *nulls = arena_allocate(cx->arena, n);
    for (size_t i = 0; i < n; i++) {
        Datum datum;
        if (!value_at(cx, &layout, array, first + i, &datum))
            return false;
        if (schema->dictionary && !datum.is_null) {
            int64_t code = layout.format.type == &type_numeric ? (int64_t)numeric_coefficient(datum.value.numeric)
                                                               : datum.value.integer;
            if (code < 0 || code >= array->dictionary->length)
                return fail(cx, SQLSTATE_DATA_EXCEPTION, "an Arrow dictionary has no entry %lld", (long long)code);
            if (!value_at(cx, &entries, array->dictionary, (size_t)code, &datum))
                return false;
        }
        values[i] = datum.value;
        nulls[i] = datum.is_null;
    }
    *vector = vector_from_values(cx->arena, (schema->dictionary ? entries : layout).format.type, values, nulls, n);
    return true;
}
