#include "engine/functions/numbers/lanes.h"
#include "engine/functions/numbers/lane_casts.h"

/* Operands are ordered so that the wider one is first, which is why subtraction goes both ways. */
typedef enum { ADD, SUBTRACT, SUBTRACT_FROM, MULTIPLY, AND, OR, XOR } Operation;

#define EACH_ROW(expression)       \
    for (size_t i = 0; i < n; i++) \
    to[i] = (Out)(expression)

/* No result overflows `Out`, so neither does the arithmetic in the wider of it and int. */
#define ARITHMETIC(x, y)                   \
    do {                                   \
        if (operation == ADD)              \
            EACH_ROW((Out)(x) + (Out)(y)); \
        else if (operation == SUBTRACT)    \
            EACH_ROW((Out)(x) - (Out)(y)); \
        else if (operation == MULTIPLY)    \
            EACH_ROW((Out)(x) * (Out)(y)); \
        else                               \
            EACH_ROW((Out)(y) - (Out)(x)); \
    } while (0)

#define WITH_WIDTHS(width, Out, a_width, A, ...) WITH_WIDTH(width, Out, WITH_WIDTH(a_width, A, __VA_ARGS__))

/* The result is at least as wide as `a`, and that as `b`. */
KERNEL(void, compute_pairs,
       (Operation operation, void *restrict out, size_t width, const Vector *a, const Vector *b, size_t n),
       (operation, out, width, a, b, n))
{
    WITH_WIDTHS(width, Out, a->width, A, {
        Out *restrict to = out;
        const A *x = a->data;
        WITH_WIDTH(b->width, B, {
            const B *y = b->data;
            if (sizeof(Out) >= sizeof(A) && sizeof(A) >= sizeof(B))
                ARITHMETIC(x[i], y[i]);
        });
    });
}

/* The result is wide enough for both operands. */
KERNEL(void, compute_with_constant,
       (Operation operation, void *restrict out, size_t width, const Vector *a, int64_t constant, size_t n),
       (operation, out, width, a, constant, n))
{
    WITH_WIDTHS(width, Out, a->width, A, {
        Out *restrict to = out;
        const A *x = a->data;
        if (sizeof(Out) >= sizeof(A))
            ARITHMETIC(x[i], constant);
    });
}

static bool compute_checked(Operation operation, int64_t *out, const int64_t *a, const int64_t *b, size_t n)
{
    bool overflow = false;
    for (size_t i = 0; i < n; i++)
        overflow |= operation == ADD        ? __builtin_add_overflow(a[i], b[i], &out[i])
                    : operation == SUBTRACT ? __builtin_sub_overflow(a[i], b[i], &out[i])
                                            : __builtin_mul_overflow(a[i], b[i], &out[i]);
    return !overflow;
}

/* False if the result's bounds pass 64 bits. */
static bool bound_result(Operation operation, const Vector *a, const Vector *b, int64_t *min, int64_t *max)
{
    if (operation == ADD)
        return !__builtin_add_overflow(a->min, b->min, min) && !__builtin_add_overflow(a->max, b->max, max);
    if (operation == SUBTRACT)
        return !__builtin_sub_overflow(a->min, b->max, min) && !__builtin_sub_overflow(a->max, b->min, max);
    *min = INT64_MAX;
    *max = INT64_MIN;
    for (int corner = 0; corner < 4; corner++) {
        int64_t product;
        if (__builtin_mul_overflow(corner & 1 ? a->min : a->max, corner & 2 ? b->min : b->max, &product))
            return false;
        *min = MIN(*min, product);
        *max = MAX(*max, product);
    }
    return true;
}

static uint8_t operand_width(const Vector *vector)
{
    return vector->constant ? width_for(vector_int(vector, 0), vector_int(vector, 0)) : vector->width;
}

static const void *lanes_at_width(Arena *arena, const Vector *vector, size_t n, uint8_t width)
{
    if (!vector->constant)
        return vector_resize(arena, vector, n, width).data;
    int64_t constant = vector_int(vector, 0);
    void *out = arena_lanes(arena, n * width);
    WITH_WIDTH(width, Out, Out *to = out; EACH_ROW(constant));
    return out;
}

static bool combine_checked(Arena *arena, Operation operation, const Vector *a, const Vector *b, size_t n,
                            Vector *result)
{
    int64_t *out = arena_lanes(arena, n * sizeof(*out));
    if (!compute_checked(operation, out, lanes_at_width(arena, a, n, 8), lanes_at_width(arena, b, n, 8), n))
        return false;
    *result = vector_of_measured_ints(NULL, out, sizeof(*out), n);
    return true;
}

/* Works on the integers alone, whatever their scales. */
static bool combine(Arena *arena, Operation operation, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    int64_t min = 0, max = 0;
    if (!bound_result(operation, a, b, &min, &max))
        return combine_checked(arena, operation, a, b, n, result);
    if (a->constant || (!b->constant && b->width > a->width)) {
        const Vector *first = b;
        b = a;
        a = first;
        operation = operation == SUBTRACT ? SUBTRACT_FROM : operation;
    }
    uint8_t width = MAX(width_for(min, max), MAX(a->width, operand_width(b)));
    void *out = arena_lanes(arena, n * width);
    if (b->constant)
        compute_with_constant(operation, out, width, a, vector_int(b, 0), n);
    else
        compute_pairs(operation, out, width, a, b, n);
    *result = vector_of_ints(NULL, out, width, min, max);
    return true;
}

/* Adds decimals to a vector, which may be constant, and keeps its type and NULLs. */
static bool scale_up(Arena *arena, Vector *vector, size_t n, int scale)
{
    if (scale == vector->scale)
        return true;
    if (scale - vector->scale > INT64_DIGITS)
        return false;
    Vector factor = lanes_constant(&powers_of_ten[scale - vector->scale]), scaled;
    if (vector->constant) {
        int64_t *product = arena_lanes(arena, sizeof(*product));
        if (__builtin_mul_overflow(vector_int(vector, 0), factor.min, product))
            return false;
        scaled = lanes_constant(product);
    } else if (!combine(arena, MULTIPLY, vector, &factor, n, &scaled)) {
        return false;
    }
    scaled.type = vector->type;
    scaled.nulls = vector->nulls;
    scaled.scale = (int16_t)scale;
    *vector = scaled;
    return true;
}

/* Brings two operands to the larger of their scales. They keep their NULLs. */
static bool lanes_align(Arena *arena, Vector *a, Vector *b, size_t n)
{
    return a->scale < b->scale ? scale_up(arena, a, n, b->scale) : scale_up(arena, b, n, a->scale);
}

static bool combine_aligned(Arena *arena, Operation operation, Vector a, Vector b, size_t n, Vector *result)
{
    if (!lanes_align(arena, &a, &b, n) || !combine(arena, operation, &a, &b, n, result))
        return false;
    result->scale = a.scale;
    return true;
}

bool lanes_add(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    return combine_aligned(arena, ADD, *a, *b, n, result);
}

bool lanes_subtract(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    return combine_aligned(arena, SUBTRACT, *a, *b, n, result);
}

bool lanes_multiply(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    if (a->scale + b->scale > NUMERIC_MAX_SCALE || !combine(arena, MULTIPLY, a, b, n, result))
        return false;
    result->scale = (int16_t)(a->scale + b->scale);
    return true;
}

bool lanes_negate(Arena *arena, const Vector *a, size_t n, Vector *result)
{
    Vector zero = lanes_constant(&(int64_t){0});
    zero.scale = a->scale;
    return lanes_subtract(arena, &zero, a, n, result);
}

KERNEL(void, keep_larger, (void *restrict out, const void *other, size_t width, size_t n), (out, other, width, n))
{
    WITH_WIDTH(width, Out, Out *restrict to = out; const Out *x = other; EACH_ROW(MAX(to[i], x[i])));
}

bool lanes_abs(Arena *arena, const Vector *a, size_t n, Vector *result)
{
    if (a->min >= 0) {
        *result = *a;
        result->nulls = NULL;
        return true;
    }
    if (!lanes_negate(arena, a, n, result))
        return false;
    keep_larger((void *)result->data, lanes_at_width(arena, a, n, result->width), result->width, n);
    result->min = 0;
    result->max = MAX(result->max, a->max);
    return true;
}

KERNEL(void, compute_bits, (Operation operation, uint8_t *restrict to, const uint8_t *x, const uint8_t *y, size_t n),
       (operation, to, x, y, n))
{
    typedef uint8_t Out;
    if (operation == AND)
        EACH_ROW(x[i] & y[i]);
    else if (operation == OR)
        EACH_ROW(x[i] | y[i]);
    else
        EACH_ROW(x[i] ^ y[i]);
}

static bool combine_bits(Arena *arena, Operation operation, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    uint8_t width = MAX(operand_width(a), operand_width(b));
    void *out = arena_lanes(arena, n * width);
    compute_bits(operation, out, lanes_at_width(arena, a, n, width), lanes_at_width(arena, b, n, width), n * width);
    *result = vector_of_measured_ints(NULL, out, width, n);
    return true;
}

bool lanes_and(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    return combine_bits(arena, AND, a, b, n, result);
}

bool lanes_or(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    return combine_bits(arena, OR, a, b, n, result);
}

bool lanes_xor(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    return combine_bits(arena, XOR, a, b, n, result);
}

bool lanes_within(Vector *vector, size_t n, int64_t min, int64_t max)
{
    if (vector->min < min || vector->max > max)
        vector_measure(vector, n);
    return vector->min >= min && vector->max <= max;
}

/* Integers below 2^52 are exact as doubles, and so is the whole part of their quotient. Unlike integer division,
 * that vectorises. `divisors` is NULL for a constant. */
#define DIVIDE(Lane, quotient_of)                                   \
    do {                                                            \
        typedef Lane Out;                                           \
        Out *restrict to = out;                                     \
        const Out *x = dividends, *y = divisors, k = (Out)constant; \
        if (remainder && y)                                         \
            EACH_ROW(x[i] - quotient_of(x[i], y[i]) * y[i]);        \
        else if (remainder)                                         \
            EACH_ROW(x[i] - quotient_of(x[i], k) * k);              \
        else if (y)                                                 \
            EACH_ROW(quotient_of(x[i], y[i]));                      \
        else                                                        \
            EACH_ROW(quotient_of(x[i], k));                         \
    } while (0)
#define AS_DOUBLES(x, y) (Out)((double)(x) / (double)(y))
#define AS_WIDE_DOUBLES(x, y) whole_part_of(isa, double_of(isa, x) / double_of(isa, y))
#define AS_INTEGERS(x, y) ((x) / (y))

KERNEL(void, compute_division,
       (void *restrict out, uint64_t reach, const void *dividends, const void *divisors, int64_t constant,
        bool remainder, size_t n),
       (out, reach, dividends, divisors, constant, remainder, n))
{
    if (reach <= INT32_MAX)
        DIVIDE(int32_t, AS_DOUBLES);
    else if (reach < (uint64_t)1 << 52)
        DIVIDE(int64_t, AS_WIDE_DOUBLES);
    else
        DIVIDE(int64_t, AS_INTEGERS);
}

KERNEL(bool, replace_zeros, (void *restrict out, const void *in, size_t width, const uint8_t *nulls, size_t n),
       (out, in, width, nulls, n))
{
    uint8_t fails = 0;
    WITH_WIDTH(width, Out, {
        Out *restrict to = out;
        const Out *x = in;
        EACH_ROW(x[i] + (x[i] == 0));
        for (size_t i = 0; i < n; i++)
            fails |= (x[i] == 0) & !(nulls && nulls[i]);
    });
    return !fails;
}

/* Makes the divisor 1 in NULL rows where it is 0. False if it is 0 in another row. */
static bool avoid_zero(Arena *arena, const Vector *dividend, Vector *divisor, size_t n)
{
    if (divisor->min > 0 || divisor->max < 0)
        return true;
    if (divisor->constant)
        return vector_int(divisor, 0) != 0;
    const uint8_t *nulls = nulls_union(arena, dividend->constant ? NULL : dividend->nulls, divisor->nulls, n);
    const void *original = divisor->data;
    void *copy = arena_lanes(arena, n * divisor->width);
    divisor->data = copy;
    divisor->max = MAX(divisor->max, 1);
    return replace_zeros(copy, original, divisor->width, nulls, n);
}

static void bound_division(const Vector *a, const Vector *b, bool remainder, Vector *result)
{
    int64_t low = MIN(a->min, 0), high = MAX(a->max, 0);
    if (remainder) {
        int64_t most = (int64_t)lanes_reach(b) - 1;
        result->min = MAX(low, -most);
        result->max = MIN(high, most);
    } else if (b->min > 0) {
        result->min = a->min / (a->min < 0 ? b->min : b->max);
        result->max = a->max / (a->max < 0 ? b->max : b->min);
    } else {
        result->min = b->min < 0 ? MIN(low, -high) : low;
        result->max = b->min < 0 ? MAX(high, -low) : high;
    }
}

static bool divide(Arena *arena, Vector a, Vector b, bool remainder, size_t n, Vector *result)
{
    if (!lanes_align(arena, &a, &b, n) || !lanes_within(&a, a.constant ? 1 : n, -INT64_MAX, INT64_MAX) ||
        !lanes_within(&b, b.constant ? 1 : n, -INT64_MAX, INT64_MAX) || !avoid_zero(arena, &a, &b, n))
        return false;
    uint64_t reach = MAX(lanes_reach(&a), lanes_reach(&b));
    uint8_t width = reach <= INT32_MAX ? 4 : 8;
    void *out = arena_lanes(arena, n * width);
    compute_division(out, reach, lanes_at_width(arena, &a, n, width),
                     b.constant ? NULL : lanes_at_width(arena, &b, n, width), vector_int(&b, 0), remainder, n);
    Vector wide = vector_of_ints(NULL, out, width, 0, 0);
    bound_division(&a, &b, remainder, &wide);
    *result = vector_resize(arena, &wide, n, width_for(wide.min, wide.max));
    result->scale = remainder ? a.scale : 0;
    return true;
}

bool lanes_divide(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    return divide(arena, *a, *b, false, n, result);
}

bool lanes_modulo(Arena *arena, const Vector *a, const Vector *b, size_t n, Vector *result)
{
    return divide(arena, *a, *b, true, n, result);
}

KERNEL(void, push_from_zero, (void *restrict out, const void *in, size_t width, int64_t down, int64_t up, size_t n),
       (out, in, width, down, up, n))
{
    WITH_WIDTH(width, Out, Out *restrict to = out; const Out *x = in;
               EACH_ROW(x[i] + (x[i] < 0 ? (Out)-down : (Out)up)));
}

/* Every way of rounding is a push away from zero, and then a division that truncates. */
static bool scale_down(Arena *arena, const Vector *a, size_t n, int digits, Rounding rounding, Vector *result)
{
    if (digits > INT64_DIGITS || lanes_reach(a) > INT64_MAX / 2)
        return false;
    Vector unit = lanes_constant(&powers_of_ten[digits]);
    int64_t half = rounding == ROUND_HALF_AWAY ? unit.min / 2 : 0;
    int64_t down = rounding == ROUND_FLOOR ? unit.min - 1 : half, up = rounding == ROUND_CEILING ? unit.min - 1 : half;
    uint8_t width = (uint8_t)MAX(width_for(MIN(a->min, 0) - down, MAX(a->max, 0) + up), 4);
    void *out = arena_lanes(arena, n * width);
    push_from_zero(out, lanes_at_width(arena, a, n, width), width, down, up, n);
    Vector pushed =
        vector_of_ints(NULL, out, width, a->min < 0 ? a->min - down : a->min, a->max < 0 ? a->max : a->max + up);
    return divide(arena, pushed, unit, false, n, result);
}

bool lanes_rescale(Arena *arena, const Vector *a, size_t n, int scale, Rounding rounding, Vector *result)
{
    *result = *a;
    if (scale >= a->scale ? !scale_up(arena, result, n, scale)
                          : !scale_down(arena, a, n, a->scale - scale, rounding, result))
        return false;
    result->scale = (int16_t)scale;
    result->nulls = NULL;
    return true;
}
