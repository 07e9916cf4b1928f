/* A quotient has 17 to 21 digits, and no vector instruction divides integers. So it is long division in two steps:
 * floating point estimates each part, and the remainders are exact because they are small, though the products that
 * they come from wrap around 64 bits. Operands are first padded to whole groups of four digits, by which PostgreSQL
 * chooses the scale. */
#include "engine/functions/numbers/quotients.h"
#include "engine/functions/numbers/lane_casts.h"
#include "engine/functions/numbers/lanes.h"
#include "engine/types/numeric/inline.h"
#include "engine/vector/convert.h"
#include <math.h>

enum { GROUP_DIGITS = 4, LAST_STEP_GROUPS = 2, LAST_STEP = 100000000, COEFFICIENT_SHIFT = 16 };

typedef struct Operand {
    const int64_t *data;
    int64_t padding; /* a power of ten */
    int groups;      /* of decimals, once padded */
} Operand;

/* Of a positive integer below 2^53: how many groups follow the first; and the value of the first. */
INLINE int64_t groups_after_first(int64_t x)
{
    return (int64_t)(x >= 10000) + (int64_t)(x >= 100000000) + (int64_t)(x >= 1000000000000);
}

INLINE double first_group(double x)
{
    return floor(x / (x < 1e8 ? (x < 1e4 ? 1 : 1e4) : (x < 1e12 ? 1e8 : 1e12)));
}

/* `factor` if the bit is set, else 1. */
INLINE int64_t factor_if(int64_t bit, int64_t factor)
{
    return 1 + (-(int64_t)(bit != 0) & (factor - 1));
}

/* Rows on their way. Each step is a loop of its own: a processor overlaps the rounds of a short loop, but not those of
 * one long chain of steps. */
enum { STAGE_ROWS = 128 };
typedef struct Division {
    int64_t x[STAGE_ROWS], y[STAGE_ROWS], signs[STAGE_ROWS]; /* magnitudes, and all ones for a negative quotient */
    int64_t groups[STAGE_ROWS], scales[STAGE_ROWS];          /* x * 10000^groups / y is the coefficient */
    int64_t high[STAGE_ROWS], low[STAGE_ROWS];               /* which is high * LAST_STEP + low */
    double inverses[STAGE_ROWS];
} Division;

/* Returns whether some row needs more than this can do. */
INLINE int64_t choose_scales(Isa isa, Division *restrict rows, Operand a, Operand b, const int64_t *absent,
                             int64_t least_scale, size_t n)
{
    int64_t in_doubt = 0;
    for (size_t i = 0; i < n; i++) {
        int64_t x = a.data[i] * a.padding, y = b.data[i] * b.padding;
        in_doubt |= (int64_t)(y == 0) & (absent[i] - 1);
        rows->signs[i] = (x ^ y) >> 63;
        rows->x[i] = x < 0 ? -x : x;
        rows->y[i] = (y < 0 ? -y : y) + (y == 0);
    }
    for (size_t i = 0; i < n; i++) {
        int64_t x = rows->x[i], y = rows->y[i];
        int64_t groups = NUMERIC_LEAST_SIGNIFICANT_DIGITS / GROUP_DIGITS - groups_after_first(x) +
                         groups_after_first(y) + (first_group(double_of(isa, x)) <= first_group(double_of(isa, y)));
        rows->scales[i] = GROUP_DIGITS * (groups + (-(int64_t)(x != 0) & a.groups) - b.groups); /* zero has weight 0 */
        rows->groups[i] = MAX(groups, LAST_STEP_GROUPS);
        rows->inverses[i] = 1 / double_of(isa, y);
        in_doubt |= ((int64_t)(groups < LAST_STEP_GROUPS) | (int64_t)(rows->scales[i] < least_scale)) & (absent[i] - 1);
    }
    return in_doubt;
}

/* `groups` is from 2 to 8. The remainder of the first step takes the place of x. */
INLINE void divide_in_two_steps(Isa isa, Division *restrict rows, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        int64_t groups = rows->groups[i] - LAST_STEP_GROUPS;
        int64_t small = groups & 2 ? (groups & 1 ? 1000000000000 : 100000000) : (groups & 1 ? 10000 : 1);
        int64_t large = groups & 4 ? 10000000000000000 : 1;
        double factor = double_of(isa, small) * (groups & 4 ? 1e16 : 1);
        rows->high[i] = small_integer_of(double_of(isa, rows->x[i]) * factor * rows->inverses[i]);
        rows->x[i] = (int64_t)((uint64_t)rows->x[i] * (uint64_t)small * (uint64_t)large -
                               (uint64_t)rows->high[i] * (uint64_t)rows->y[i]);
    }
    for (size_t i = 0; i < n; i++) {
        int64_t y = rows->y[i], low = small_integer_of(double_of(isa, rows->x[i]) * rows->inverses[i] * LAST_STEP);
        int64_t twice_left = (int64_t)(2 * ((uint64_t)rows->x[i] * LAST_STEP - (uint64_t)low * (uint64_t)y));
        rows->low[i] = low + (int64_t)(twice_left >= y) - (int64_t)(twice_left < -y);
    }
}

/* The lower word of a Numeric wraps. An estimate of the whole, less that word, gives the upper one. */
INLINE void write_numerics(Isa isa, uint64_t *restrict out, const Division *rows, const int64_t *absent, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        int64_t sign = rows->signs[i], high = (rows->high[i] ^ sign) - sign, low = (rows->low[i] ^ sign) - sign;
        uint64_t lower = ((uint64_t)high * LAST_STEP + (uint64_t)low) << COEFFICIENT_SHIFT;
        double whole = (double_of(isa, high) * LAST_STEP + double_of(isa, low)) * (1 << COEFFICIENT_SHIFT);
        int64_t upper = small_integer_of((whole - double_of(isa, (int64_t)lower)) * 0x1p-64);
        out[2 * i] = (lower | (uint64_t)rows->scales[i] << 2) & (uint64_t)(absent[i] - 1);
        out[2 * i + 1] = (uint64_t)((upper + ((int64_t)lower >> 63)) & (absent[i] - 1));
    }
}

/* Returns whether some row needs more than this can do. */
KERNEL(bool, divide_rows,
       (uint64_t *restrict out, Operand a, Operand b, const int64_t *absent, int64_t least_scale, size_t n),
       (out, a, b, absent, least_scale, n))
{
    Division rows;
    for (size_t first = 0, count; first < n; first += count, a.data += count, b.data += count) {
        count = MIN(n - first, STAGE_ROWS);
        if (choose_scales(isa, &rows, a, b, absent + first, least_scale, count))
            return true;
        divide_in_two_steps(isa, &rows, count);
        write_numerics(isa, out + 2 * first, &rows, absent + first, count);
    }
    return false;
}

static bool prepare(Arena *arena, const Vector *vector, size_t n, Operand *operand)
{
    operand->groups = (vector->scale + GROUP_DIGITS - 1) / GROUP_DIGITS;
    operand->padding = powers_of_ten[operand->groups * GROUP_DIGITS - vector->scale];
    if (vector->form != VECTOR_INT || vector->scale > INT64_DIGITS ||
        lanes_reach(vector) >= (uint64_t)((INT64_C(1) << 53) / operand->padding))
        return false;
    Vector wide = vector_resize(arena, vector, n, sizeof(int64_t));
    operand->data = vector_flatten(arena, &wide, n).data;
    return true;
}

/* A loop that read bytes would be unrolled to fill a vector with them, and run out of registers. */
static const int64_t *wide_nulls(Arena *arena, const uint8_t *nulls, size_t n)
{
    int64_t *wide = arena_lanes(arena, n * sizeof(*wide));
    if (!nulls)
        return memset(wide, 0, n * sizeof(*wide));
    convert_ints(wide, sizeof(*wide), nulls, sizeof(*nulls), n);
    return wide;
}

bool lanes_quotients(Arena *arena, const Vector *a, const Vector *b, const uint8_t *nulls, size_t n, Value *out)
{
    Operand x, y;
    return prepare(arena, a, n, &x) && prepare(arena, b, n, &y) &&
           !divide_rows((uint64_t *)out, x, y, wide_nulls(arena, nulls, n), MAX(a->scale, b->scale), n);
}

/* A root has 16 or 17 digits. Floating point comes within a few dozen units of it, so the distance between the
 * squares fits 64 bits though they do not, and one of Newton's steps comes within one. */
KERNEL(bool, root_rows, (uint64_t *restrict out, Operand a, const int64_t *absent, int64_t least_scale, size_t n),
       (out, a, absent, least_scale, n))
{
    int64_t in_doubt = 0;
    for (size_t i = 0; i < n; i++) {
        int64_t present = absent[i] - 1, x = a.data[i] * a.padding & present;
        in_doubt |= x >> 63;
        x &= ~(x >> 63);
        int64_t groups = groups_after_first(x), missing = 3 - groups;
        int64_t scale = NUMERIC_LEAST_SIGNIFICANT_DIGITS - 1 - 2 * (groups - (-(int64_t)(x != 0) & a.groups));
        in_doubt |= (int64_t)(scale < least_scale) & present;
        int64_t unit = 1000000000 * factor_if(missing & 1, 100) * factor_if(missing & 2, 10000);
        uint64_t square = (uint64_t)x * (uint64_t)unit * (uint64_t)unit;
        double estimate = sqrt(double_of(isa, x)) * double_of(isa, unit);
        int64_t root = integer_of(isa, estimate);
        double step = double_of(isa, (int64_t)(square - (uint64_t)root * (uint64_t)root)) / (2 * estimate + 1);
        root += small_integer_of(step);
        int64_t distance = (int64_t)(square - (uint64_t)root * (uint64_t)root);
        root += (int64_t)(distance > root) - (int64_t)(distance + (x == 0) <= -root);
        out[2 * i] = ((uint64_t)root << COEFFICIENT_SHIFT | (uint64_t)scale << 2) & (uint64_t)present;
        out[2 * i + 1] = (uint64_t)root >> (64 - COEFFICIENT_SHIFT);
    }
    return in_doubt;
}

bool lanes_roots(Arena *arena, const Vector *a, const uint8_t *nulls, size_t n, Value *out)
{
    Operand x;
    return prepare(arena, a, n, &x) && !root_rows((uint64_t *)out, x, wide_nulls(arena, nulls, n), a->scale, n);
}

enum { MOST_SHIFT = INT128_DIGITS, UNSURE = INT32_MIN };

/* Floating point settles a row unless it is large or nearly halfway. The others are left as UNSURE. */
KERNEL(bool, round_rows, (int64_t *restrict out, const uint64_t *words, const double *factors, int64_t scale, size_t n),
       (out, words, factors, scale, n))
{
    int64_t any_unsure = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t low = words[2 * i];
        int64_t shift = scale - (int64_t)(low >> 2 & NUMERIC_MAX_SCALE),
                known = MIN(MAX(shift, -MOST_SHIFT), MOST_SHIFT);
        double coefficient =
            double_of(isa, (int64_t)words[2 * i + 1]) * 0x1p48 + double_of(isa, (int64_t)(low >> COEFFICIENT_SHIFT));
        double scaled = coefficient * factors[known + MOST_SHIFT], whole = rint(scaled);
        bool is_sure =
            (fabs(scaled - whole) + fabs(scaled) * 0x1p-48 < 0.5) & (shift == known) & ((low & 3) == NUMERIC_INLINE);
        out[i] = is_sure ? small_integer_of(whole) : UNSURE;
        any_unsure |= !is_sure;
    }
    return any_unsure;
}

bool lanes_round_values(Arena *arena, const Vector *values, size_t n, int scale, Vector *result)
{
    if (values->form != VECTOR_VALUE || scale < 0 || scale > INT64_DIGITS)
        return false;
    double factors[2 * MOST_SHIFT + 1];
    for (int i = 0; i <= MOST_SHIFT; i++) {
        factors[MOST_SHIFT + i] = (double)wide_powers_of_ten[i];
        factors[MOST_SHIFT - i] = 1 / factors[MOST_SHIFT + i];
    }
    int64_t *out = arena_lanes(arena, n * sizeof(*out));
    bool any_unsure = round_rows(out, values->data, factors, scale, n);
    for (size_t i = 0; any_unsure && i < n; i++) {
        Int128 exact = out[i];
        if (exact == UNSURE &&
            (!numeric_to_int128(vector_value(values, i).numeric, scale, &exact) || wide_bits(exact) > 59))
            return false;
        out[i] = (int64_t)exact;
    }
    *result = vector_of_measured_ints(&type_numeric, out, sizeof(*out), n);
    result->scale = (int16_t)scale;
    return true;
}
