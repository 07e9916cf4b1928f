#include "engine/codegen/compare.h"
#include "engine/base/byte_scan.h"
#include "engine/plan/expr.h"
#include "engine/types/time/interval.h"

/* Which outcomes of a three-way comparison are accepted. */
typedef enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 } Orders;

static const Orders accepted_orders[] = {
    [COMPARE_EQ] = ORDER_EQUAL,
    [COMPARE_NE] = ORDER_LESS | ORDER_GREATER,
    [COMPARE_LT] = ORDER_LESS,
    [COMPARE_LE] = ORDER_LESS | ORDER_EQUAL,
    [COMPARE_GT] = ORDER_GREATER,
    [COMPARE_GE] = ORDER_GREATER | ORDER_EQUAL,
    [COMPARE_DISTINCT] = ORDER_LESS | ORDER_GREATER,
    [COMPARE_NOT_DISTINCT] = ORDER_EQUAL,
};

static inline bool accepts(Orders orders, int order)
{
    return orders >> (COMPARE(order, 0) + 1) & 1;
}

bool comparison_holds(Comparison comparison, int order)
{
    return accepts(accepted_orders[comparison], order);
}

static bool is_equality(Comparison comparison)
{
    return comparison == COMPARE_EQ || comparison == COMPARE_NE;
}

static void keep_bytes(uint64_t *mask, const uint8_t *bytes, size_t rows, bool wanted)
{
    uint64_t set[BATCH_WORDS];
    mask_from_bytes(set, bytes, rows);
    mask_keep_where(mask, set, wanted, rows);
}

void keep_nulls(uint64_t *mask, const Vector *vector, size_t rows, bool is_null)
{
    if (!vector->nulls || vector->constant) {
        if (vector_is_null(vector, 0) != is_null)
            mask_clear(mask, rows);
    } else if (is_null) {
        keep_bytes(mask, vector->nulls, rows, true);
    } else {
        mask_drop_nulls(mask, vector->nulls, rows);
    }
}

void keep_lanes_between(uint64_t *mask, const Vector *vector, size_t rows, int64_t low, int64_t high, bool inside)
{
    int64_t min = vector->constant ? vector_int(vector, 0) : vector->min;
    int64_t max = vector->constant ? min : vector->max;
    bool none = low > high || low > max || high < min, all = low <= min && high >= max;
    if (none || all) {
        if (all != inside)
            mask_clear(mask, rows);
    } else if (inside) {
        mask_keep_between(mask, vector, rows, low, high);
    } else {
        uint64_t within[BATCH_WORDS];
        mask_assign(within, mask, rows);
        mask_keep_between(within, vector, rows, low, high);
        mask_subtract(mask, within, rows);
    }
}

void keep_boolean(uint64_t *mask, const Vector *vector, size_t rows, bool wanted)
{
    keep_nulls(mask, vector, rows, false);
    keep_lanes_between(mask, vector, rows, wanted, wanted, true);
}

bool value_scaled(const Type *type, Value value, int scale, Scaled *result)
{
    if (type->storage == STORAGE_INT) {
        *result = (Scaled){value.integer, true};
        return true;
    }
    if (numeric_form(value.numeric) != NUMERIC_INLINE)
        return false;
    const Int128 limit = (Int128)1 << 64;
    Int128 number = numeric_coefficient(value.numeric);
    bool exact = true;
    int shift = scale - numeric_scale(value.numeric);
    for (; shift > 0 && number != 0 && number < limit && number > -limit; shift--)
        number *= 10;
    for (; shift < 0; shift++) {
        int digit = (int)(number % 10);
        exact &= digit == 0;
        number = number / 10 - (digit < 0);
    }
    *result = (Scaled){MAX(-limit, MIN(number, limit)), exact};
    return true;
}

typedef struct Range {
    Int128 low, high;
} Range;
static const Range every_integer = {INT64_MIN, INT64_MAX};

/* Where a value stands among the codes of a sorted dictionary. */
static Scaled code_of(const Vector *vector, Value value)
{
    const Dictionary *dictionary = vector->dictionary;
    size_t low = 0, high = dictionary->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = vector->type->compare(vector->type, dictionary->values[middle], value);
        if (order == 0)
            return (Scaled){middle, true};
        *(order < 0 ? &low : &high) = middle + (order < 0);
    }
    return (Scaled){(Int128)low - 1, false};
}

/* Narrows the range to the integers or codes of `vector` that satisfy a bound, taking <> for =. False if it cannot
 * tell. */
static bool range_restrict(Range *range, const Vector *vector, Bound bound)
{
    Scaled at;
    if (vector_is_null(bound.constant, 0))
        return false;
    if (vector->form == VECTOR_DICTIONARY && vector->dictionary->sorted)
        at = code_of(vector, vector_value(bound.constant, 0));
    else if (vector->form != VECTOR_INT ||
             !value_scaled(bound.constant->type, vector_value(bound.constant, 0), vector->scale, &at))
        return false;
    Orders orders = is_equality(bound.comparison) ? ORDER_EQUAL : accepted_orders[bound.comparison];
    Int128 low = at.floor + !(at.exact && (orders & ORDER_EQUAL));
    Int128 high = at.floor - (at.exact && !(orders & ORDER_EQUAL));
    if (!(orders & ORDER_LESS))
        range->low = MAX(range->low, low);
    if (!(orders & ORDER_GREATER))
        range->high = MIN(range->high, high);
    return true;
}

static void keep_in_range(uint64_t *mask, const Vector *vector, size_t rows, Range range, bool inside)
{
    if (range.low > range.high)
        range = (Range){1, 0};
    keep_lanes_between(mask, vector, rows, (int64_t)range.low, (int64_t)range.high, inside);
}

#define COMPARE_LANES(left, right, EQUAL, LESS) \
    if (equality)                               \
        for (size_t i = 0; i < n; i++)          \
            out[i] = EQUAL(left, right);        \
    else                                        \
        for (size_t i = 0; i < n; i++)          \
        out[i] = LESS(left, right)

#define INT_EQUAL(x, y) ((x) == (y))
#define INT_LESS(x, y) ((x) < (y))
/* NaN equals itself, and is above every number. */
#define FLOAT_EQUAL(x, y) (((x) == (y)) | (__builtin_isnan(x) & __builtin_isnan(y)))
#define FLOAT_LESS(x, y) (!((x) >= (y)) & !__builtin_isnan(x))

/* These write a = b, or else a < b. */
KERNEL(void, compare_ints, (uint8_t *restrict out, const Vector *a, const Vector *b, size_t n, bool equality),
       (out, a, b, n, equality))
{
    WITH_WIDTH(a->width, Lane, {
        const Lane *x = a->data;
        const Lane *y = b->data;
        COMPARE_LANES(x[i], y[i], INT_EQUAL, INT_LESS);
    });
}

KERNEL(void, compare_floats, (uint8_t *restrict out, const Vector *a, const Vector *b, size_t n, bool equality),
       (out, a, b, n, equality))
{
    const double *x = a->data, *y = b->data, first_x = x[0], first_y = y[0];
    if (a->constant) {
        COMPARE_LANES(first_x, y[i], FLOAT_EQUAL, FLOAT_LESS);
    } else if (b->constant) {
        COMPARE_LANES(x[i], first_y, FLOAT_EQUAL, FLOAT_LESS);
    } else {
        COMPARE_LANES(x[i], y[i], FLOAT_EQUAL, FLOAT_LESS);
    }
}

/* Every comparison is = or <, with its operands exchanged or its answer inverted. */
static void keep_lanes_compared(uint64_t *mask, const Vector *a, Comparison comparison, const Vector *b, size_t rows)
{
    _Alignas(64) uint8_t answers[BATCH_ROWS + LANE_SLACK];
    bool exchanged = comparison == COMPARE_GT || comparison == COMPARE_LE;
    bool inverted = comparison == COMPARE_NE || comparison == COMPARE_GE || comparison == COMPARE_LE;
    (a->form == VECTOR_FLOAT ? compare_floats : compare_ints)(answers, exchanged ? b : a, exchanged ? a : b, rows,
                                                              is_equality(comparison));
    keep_bytes(mask, answers, rows, !inverted);
}

KERNEL(void, multiply_ints, (int64_t *restrict out, const Vector *vector, size_t n, int64_t factor),
       (out, vector, n, factor))
{
    WITH_WIDTH(vector->width, Lane, {
        const Lane *lanes = vector->data;
        for (size_t i = 0; i < n; i++)
            out[i] = lanes[i] * factor;
    });
}

/* Brings integers to a scale that is not below their own. False if they might not fit. */
static bool rescale(Arena *arena, Vector *vector, size_t rows, int scale)
{
    int64_t factor = 1, min, max;
    for (int i = vector->scale; i < scale; i++)
        if (__builtin_mul_overflow(factor, 10, &factor))
            return false;
    if (factor == 1)
        return true;
    if (__builtin_mul_overflow(vector->min, factor, &min) || __builtin_mul_overflow(vector->max, factor, &max))
        return false;
    int64_t *lanes = arena_lanes(arena, rows * sizeof(*lanes));
    multiply_ints(lanes, vector, rows, factor);
    *vector = vector_of_ints(vector->type, lanes, sizeof(*lanes), min, max);
    return true;
}

static bool keep_ints_compared(Arena *arena, uint64_t *mask, Vector a, Comparison comparison, Vector b, size_t rows)
{
    int scale = MAX(a.scale, b.scale);
    if (!rescale(arena, &a, rows, scale) || !rescale(arena, &b, rows, scale))
        return false;
    if (a.max < b.min || a.min > b.max) {
        if (!comparison_holds(comparison, a.max < b.min ? -1 : 1))
            mask_clear(mask, rows);
        return true;
    }
    if (a.width < b.width)
        a = vector_resize(arena, &a, rows, b.width);
    else if (b.width < a.width)
        b = vector_resize(arena, &b, rows, a.width);
    keep_lanes_compared(mask, &a, comparison, &b, rows);
    return true;
}

/* Whether comparing the two vectors' integers or codes compares their values. */
static bool lanes_comparable(const Vector *a, Comparison comparison, const Vector *b)
{
    if (a->form != b->form || a->constant || b->constant)
        return false;
    if (a->form == VECTOR_DICTIONARY)
        return a->dictionary->id == b->dictionary->id && (a->dictionary->sorted || is_equality(comparison));
    return a->form == VECTOR_INT;
}

/* Most texts that differ do so in length, or at one end. */
static inline bool same_text(Text a, Text b)
{
    return a.length == b.length &&
           (a.length == 0 || (a.data[a.length - 1] == b.data[a.length - 1] && memcmp(a.data, b.data, a.length) == 0));
}

KERNEL(void, find_lengths, (uint32_t *restrict out, const uint32_t *offsets, size_t n), (out, offsets, n))
{
    for (size_t i = 0; i < n; i++)
        out[i] = offsets[i + 1] - offsets[i];
}

/* A length decides most rows, and needs no look at the bytes. */
static void keep_packed_equal(uint64_t *mask, const Vector *vector, size_t rows, Text wanted, bool equal)
{
    const uint32_t *offsets = vector->data;
    uint32_t lengths[BATCH_ROWS];
    uint64_t same[BATCH_WORDS];
    find_lengths(lengths, offsets, rows);
    mask_assign(same, mask, rows);
    Vector sizes = vector_of_ints(&type_int4, lengths, sizeof(*lengths), 0, INT32_MAX);
    mask_keep_between(same, &sizes, rows, (int64_t)wanted.length, (int64_t)wanted.length);
    if (wanted.length)
        KEEP_ROWS_WHERE(row, same, rows, same_text(vector_value(vector, row).text, wanted))
    mask_keep_where(mask, same, equal, rows);
}

static void keep_texts_ordered(uint64_t *restrict mask, Vector vector, Orders orders, Text bound, size_t rows)
{
    const UInt128 prefix = text_prefix(bound);
    KEEP_ROWS_WHERE(row, mask, rows, accepts(orders, text_order(vector_value(&vector, row).text, bound, prefix)))
}

static inline int numeric_order(const Type *type, Value a, Value b)
{
    /* The low 16 bits hold the form and the scale. */
    if ((uint16_t)a.numeric.low == (uint16_t)b.numeric.low && numeric_form(a.numeric) == NUMERIC_INLINE)
        return COMPARE(numeric_coefficient(a.numeric), numeric_coefficient(b.numeric));
    return type->compare(type, a, b);
}

#define KEEP_VALUES_WHERE(condition)                                                                        \
    do {                                                                                                    \
        Value x, y = b.constant ? vector_value(&b, 0) : (Value){{0}};                                       \
        KEEP_ROWS_WHERE(row, mask, rows,                                                                    \
                        (x = vector_value(&a, row), y = b.constant ? y : vector_value(&b, row), condition)) \
    } while (0)

static void keep_values_compared(uint64_t *restrict mask, Vector a, Comparison comparison, Vector b, size_t rows)
{
    const Type *type = a.type;
    Orders orders = accepted_orders[comparison];
    if (type->bytewise && is_equality(comparison) && a.form == VECTOR_PACKED && b.constant)
        keep_packed_equal(mask, &a, rows, vector_value(&b, 0).text, comparison == COMPARE_EQ);
    else if (type->bytewise && is_equality(comparison))
        KEEP_VALUES_WHERE(same_text(x.text, y.text) == (comparison == COMPARE_EQ));
    else if (type->bytewise && b.constant)
        keep_texts_ordered(mask, a, orders, vector_value(&b, 0).text, rows);
    else if (type->bytewise)
        KEEP_VALUES_WHERE(accepts(orders, text_order(x.text, y.text, text_prefix(y.text))));
    else if (type == &type_interval)
        KEEP_VALUES_WHERE(accepts(orders, interval_order(x.interval, y.interval)));
    else if (type->storage == STORAGE_NUMERIC)
        KEEP_VALUES_WHERE(accepts(orders, numeric_order(type, x, y)));
    else
        KEEP_VALUES_WHERE(accepts(orders, type->compare(type, x, y)));
}

static void keep_distinct(Arena *arena, uint64_t *mask, const Vector *a, const Vector *b, size_t rows, bool distinct)
{
    uint64_t same[BATCH_WORDS], both_null[BATCH_WORDS];
    mask_assign(same, mask, rows);
    keep_compared(arena, same, a, COMPARE_EQ, b, rows);
    mask_assign(both_null, mask, rows);
    keep_nulls(both_null, a, rows, true);
    keep_nulls(both_null, b, rows, true);
    mask_unite(same, both_null, rows);
    mask_keep_where(mask, same, !distinct, rows);
}

void keep_compared(Arena *arena, uint64_t *mask, const Vector *a, Comparison comparison, const Vector *b, size_t rows)
{
    if (comparison == COMPARE_DISTINCT || comparison == COMPARE_NOT_DISTINCT)
        return keep_distinct(arena, mask, a, b, rows, comparison == COMPARE_DISTINCT);
    if (a->constant && !b->constant)
        return keep_compared(arena, mask, b, comparison_swapped(comparison), a, rows);

    keep_nulls(mask, a, rows, false);
    keep_nulls(mask, b, rows, false);
    Range range = every_integer;
    if (b->constant && range_restrict(&range, a, (Bound){comparison, b}))
        keep_in_range(mask, a, rows, range, comparison != COMPARE_NE);
    else if (a->form == VECTOR_FLOAT && !a->constant)
        keep_lanes_compared(mask, a, comparison, b, rows);
    else if (!lanes_comparable(a, comparison, b) || !keep_ints_compared(arena, mask, *a, comparison, *b, rows))
        keep_values_compared(mask, *a, comparison, *b, rows);
}

void keep_within(Arena *arena, uint64_t *mask, const Vector *vector, Bound lower, Bound upper, size_t rows)
{
    Range range = every_integer;
    if (range_restrict(&range, vector, lower) && range_restrict(&range, vector, upper)) {
        keep_in_range(mask, vector, rows, range, true);
        keep_nulls(mask, vector, rows, false);
    } else {
        keep_compared(arena, mask, vector, lower.comparison, lower.constant, rows);
        keep_compared(arena, mask, vector, upper.comparison, upper.constant, rows);
    }
}
