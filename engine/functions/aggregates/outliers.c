#include "engine/functions/aggregates/outliers.h"
#include "engine/types/numeric/big.h"
#include "engine/types/numeric/math.h"
#include <stdlib.h>

/* A GMP integer that is kept in an arena, and its decimals. */
typedef struct Total {
    Buffer limbs;
    int sign, scale;
} Total;

struct Outliers {
    Total sum, squares;
};

/* Adds the total to an integer with *scale decimals, which become the larger of the two. */
static void add_total(mpz_t integer, int *scale, const Total *total)
{
    BIG(addend);
    mpz_import(addend, total->limbs.length / sizeof(mp_limb_t), -1, sizeof(mp_limb_t), 0, 0, total->limbs.data);
    mpz_mul_si(addend, addend, total->sign);
    big_shift(total->scale > *scale ? integer : addend, abs(total->scale - *scale), ROUND_TOWARD_ZERO);
    mpz_add(integer, integer, addend);
    *scale = MAX(*scale, total->scale);
}

/* Changes the addend. A merge may run on another thread than the one that made the total, hence the arena. */
static void accumulate(Arena *arena, Total *total, mpz_t addend, int scale)
{
    add_total(addend, &scale, total);
    total->limbs.arena = arena;
    total->limbs.length = 0;
    buffer_add(&total->limbs, mpz_limbs_read(addend), mpz_size(addend) * sizeof(mp_limb_t));
    total->sign = mpz_sgn(addend);
    total->scale = scale;
}

void outliers_add(Arena *arena, Outliers **outliers, Numeric n)
{
    *outliers = *outliers ? *outliers : NEW(arena, Outliers);
    BIG(value);
    BIG(square);
    big_set_numeric(value, n, numeric_scale(n));
    mpz_mul(square, value, value);
    accumulate(arena, &(*outliers)->sum, value, numeric_scale(n));
    accumulate(arena, &(*outliers)->squares, square, 2 * numeric_scale(n));
}

static void merge_total(Arena *arena, Total *total, const Total *later)
{
    BIG(addend);
    int scale = 0;
    add_total(addend, &scale, later);
    accumulate(arena, total, addend, scale);
}

void outliers_merge(Arena *arena, Outliers **outliers, const Outliers *later)
{
    if (!later)
        return;
    *outliers = *outliers ? *outliers : NEW(arena, Outliers);
    merge_total(arena, &(*outliers)->sum, &later->sum);
    merge_total(arena, &(*outliers)->squares, &later->squares);
}

/* Sets `whole` to the two together, and returns its decimals. */
static int combine(mpz_t whole, Numeric ordinary, const Total *total)
{
    int scale = numeric_scale(ordinary);
    big_set_numeric(whole, ordinary, scale);
    add_total(whole, &scale, total);
    return scale;
}

bool outliers_spread(Context *cx, const Outliers *outliers, const SpreadTotals *totals, bool is_deviation,
                     Numeric *result)
{
    BIG(sum);
    BIG(excess);
    BIG(divisor);
    combine(sum, totals->sum, &outliers->sum);
    int exact_scale = combine(excess, totals->squares, &outliers->squares); /* twice that of the sum */
    mpz_mul_si(excess, excess, totals->count);
    mpz_submul(excess, sum, sum);
    if (mpz_sgn(excess) == 0) {
        *result = numeric_from_int(0);
        return true;
    }
    /* Decimals that are cut off, far past those of the result, cannot change how it rounds. */
    int scale = MIN(exact_scale, NUMERIC_MAX_SCALE);
    big_shift(excess, scale - exact_scale, ROUND_TOWARD_ZERO);
    int result_scale = big_quotient_scale(big_to_operand(cx, excess, scale), totals->divisor);
    big_shift(excess, MAX(result_scale - scale, 0), ROUND_TOWARD_ZERO);
    big_set_numeric(divisor, totals->divisor, MAX(scale - result_scale, 0));
    big_divide(excess, excess, divisor, ROUND_HALF_AWAY);
    return is_deviation ? numeric_sqrt_to(cx, big_to_operand(cx, excess, result_scale), result_scale, result)
                        : big_to_numeric(cx, excess, result_scale, result);
}
