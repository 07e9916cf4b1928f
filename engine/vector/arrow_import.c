#include "engine/types/containers/array.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"
#include "engine/types/utf8.h"
#include "engine/vector/arrow.h"
#include "engine/vector/convert.h"
#include <stdlib.h>

typedef enum {
    READ_NULL,
    READ_BIT,
    READ_SIGNED,
    READ_UNSIGNED,
    READ_FLOAT,
    READ_DECIMAL,
    READ_OFFSETS,
    READ_VIEW,
    READ_MONTHS,
    READ_LIST,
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
    {"tDs", &type_interval, READ_SIGNED, 8, 1000000},
    {"tDm", &type_interval, READ_SIGNED, 8, 1000},
    {"tDu", &type_interval, READ_SIGNED, 8},
    {"tDn", &type_interval, READ_SIGNED, 8, .divisor = 1000},
    {"tiM", &type_interval, READ_MONTHS, 4},
    {"+l", NULL, READ_LIST, 4},
    {"+L", NULL, READ_LIST, 8},
};

/* A format with its parameters applied. */
typedef struct Layout {
    Format format;
    int32_t typmod;
    int scale;
    const struct Layout *element; /* of a list */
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

static bool find_layout(Context *cx, const struct ArrowSchema *schema, Layout *layout);

static bool is_list_of_scalars(const struct ArrowSchema *schema)
{
    return schema->n_children == 1 && !schema->children[0]->n_children && !schema->children[0]->dictionary;
}

static bool find_element_layout(Context *cx, const struct ArrowSchema *schema, Layout *list)
{
    Layout *element = NEW(cx->arena, Layout);
    if (!find_layout(cx, schema->children[0], element))
        return false;
    list->format.type = element->format.type->array;
    list->typmod = element->typmod;
    list->element = element;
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
        if (format->reading == READ_LIST && is_list_of_scalars(schema))
            return find_element_layout(cx, schema, layout);
        if (format->reading == READ_DECIMAL ? read_decimal_parameters(parameters, layout)
                                            : format->reading != READ_LIST)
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
    if (format->type == &type_interval) {
        fits = count / MICROS_PER_DAY == (int32_t)(count / MICROS_PER_DAY);
        value->interval = (Interval){(int64_t)(count % MICROS_PER_DAY), (int32_t)(count / MICROS_PER_DAY)};
    }
    return fits || fail(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "%s out of range", format->type->name);
}

static bool value_at(Context *cx, const Layout *layout, const struct ArrowArray *array, size_t row, Datum *datum);

static bool list_at(Context *cx, const Layout *layout, const struct ArrowArray *array, size_t at, Value *value)
{
    size_t first = (size_t)integer_at(&layout->format, array->buffers[1], at);
    size_t count = (size_t)integer_at(&layout->format, array->buffers[1], at + 1) - first;
    Datum *items = arena_allocate(cx->arena, count * sizeof(Datum));
    for (size_t i = 0; i < count; i++)
        if (!value_at(cx, layout->element, array->children[0], first + i, &items[i]))
            return false;
    return array_make_list(cx, layout->format.type->element, items, count, value);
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
    if (format->reading == READ_LIST)
        return list_at(cx, layout, array, at, &datum->value);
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
    else if (format->reading == READ_MONTHS)
        datum->value.interval.months = ((const int32_t *)data)[at];
    else if (format->type == &type_numeric)
        datum->value = value_numeric(numeric_from_int128(cx, integer_at(format, data, at), layout->scale));
    else
        return to_own_unit(cx, format, integer_at(format, data, at), &datum->value);
    return true;
}

/* These import `n` rows from `at` on a column at a time, or decline and leave them to value_at(). */

static const uint8_t *nulls_of(Arena *arena, const struct ArrowArray *array, size_t at, size_t n)
{
    if (!array->null_count || !array->buffers[0])
        return NULL;
    uint8_t *nulls = arena_lanes(arena, n);
    for (size_t i = 0; i < n; i++)
        nulls[i] = !bit_at(array->buffers[0], at + i);
    return nulls;
}

static bool narrow_decimals(int64_t *out, const int64_t *halves, size_t n)
{
    int64_t excess = 0;
    for (size_t i = 0; i < n; i++) {
        out[i] = halves[2 * i];
        excess |= halves[2 * i + 1] ^ (halves[2 * i] >> 63);
    }
    return !excess;
}

/* Where only the epoch differs, the smallest and the largest value vouch for those between. */
static bool import_integers(Context *cx, const Layout *layout, const struct ArrowArray *array, size_t at, size_t n,
                            Vector *vector)
{
    const Format *format = &layout->format;
    const char *data = (const char *)array->buffers[1] + at * format->width;
    int64_t *integers = arena_lanes(cx->arena, n * sizeof(int64_t));
    if (format->width <= sizeof(int64_t))
        convert_ints(integers, sizeof(int64_t), data, format->width, n);
    else if (!narrow_decimals(integers, (const int64_t *)data, n))
        return false;
    Vector raw = vector_of_measured_ints(format->type, integers, sizeof(int64_t), n);
    Value min, max;
    Context trial = context_fork(cx, cx->arena);
    if (!to_own_unit(&trial, format, raw.min, &min) || !to_own_unit(&trial, format, raw.max, &max))
        return false;
    for (size_t i = 0; min.integer != raw.min && i < n; i++)
        integers[i] += min.integer - raw.min;
    raw = vector_of_ints(format->type, integers, sizeof(int64_t), min.integer, max.integer);
    raw.scale = (int16_t)layout->scale;
    *vector = vector_resize(cx->arena, &raw, n, width_for(raw.min, raw.max));
    return true;
}

/* The rows are valid if their bytes together are, and none starts inside a character. */
static bool import_strings(Context *cx, const Layout *layout, const struct ArrowArray *array, size_t at, size_t n,
                           const uint8_t *nulls, Vector *vector)
{
    const int32_t *offsets = (const int32_t *)array->buffers[1] + at;
    const char *heap = array->buffers[2];
    Text all = {heap + offsets[0], (size_t)(offsets[n] - offsets[0])};
    if (!all.length || all.length > TEXT_MAX_LENGTH || utf8_valid_prefix(all) < all.length)
        return false;
    Value *values = arena_lanes(cx->arena, n * sizeof(Value));
    for (size_t i = 0; i < n; i++) {
        Text text = {heap + offsets[i], (size_t)(offsets[i + 1] - offsets[i])};
        if (text.length && utf8_is_continuation(*text.data))
            return false;
        values[i] = value_text(nulls && nulls[i] ? (Text){0} : text);
    }
    *vector = vector_of_values(layout->format.type, values);
    return true;
}

static bool import_column(Context *cx, const Layout *layout, const struct ArrowArray *array, size_t at, size_t n,
                          Vector *vector)
{
    const Format *format = &layout->format;
    bool is_integer =
        (format->reading == READ_SIGNED && format->type != &type_interval && !format->multiplier && !format->divisor) ||
        format->reading == READ_DECIMAL;
    bool is_string = format->reading == READ_OFFSETS && format->width == sizeof(int32_t) && array->buffers[2];
    if (!n || !(is_integer || is_string || format->type == &type_float8))
        return false;
    const uint8_t *nulls = nulls_of(cx->arena, array, at, n);
    if (format->type == &type_float8) {
        double *reals = arena_lanes(cx->arena, n * sizeof(double));
        *vector =
            vector_of_floats(&type_float8, memcpy(reals, (const double *)array->buffers[1] + at, n * sizeof(double)));
    } else if (is_integer ? !import_integers(cx, layout, array, at, n, vector)
                          : !import_strings(cx, layout, array, at, n, nulls, vector)) {
        return false;
    }
    vector->nulls = nulls;
    return true;
}

bool arrow_import_rows(Context *cx, const struct ArrowSchema *schema, const struct ArrowArray *array, size_t first,
                       size_t n, Vector *vector)
{
    Layout layout, entries;
    if (!find_layout(cx, schema, &layout) || (schema->dictionary && !find_layout(cx, schema->dictionary, &entries)))
        return false;
    if (!schema->dictionary && import_column(cx, &layout, array, (size_t)array->offset + first, n, vector))
        return true;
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
