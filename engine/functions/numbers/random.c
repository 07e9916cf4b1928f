#include "engine/functions/numbers/random.h"
#include "engine/functions/registry.h"
#include "engine/functions/services.h"
#include "engine/functions/shared.h"
#include "engine/types/numeric/big.h"
#include <math.h>
#include <stdlib.h>

/* The state is two outputs of SplitMix64. */
static void seed(Random *random, uint64_t number)
{
    for (size_t i = 0; i < COUNT_OF(random->state); i++) {
        uint64_t x = number += 0x9e3779b97f4a7c15U;
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
        x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
        random->state[i] = x ^ (x >> 31);
    }
}

Random *random_of(Call *call)
{
    if (!call->memo)
        call->memo = call->cx->services ? call->cx->services->random : NEW(call->memo_arena, Random);
    Random *random = call->memo;
    if (!(random->state[0] | random->state[1]))
        arc4random_buf(random->state, sizeof(random->state));
    return random;
}

static inline uint64_t rotate_left(uint64_t bits, int count)
{
    return bits << count | bits >> (64 - count);
}

static inline uint64_t next_bits(Random *random)
{
    uint64_t first = random->state[0], mixed = first ^ random->state[1];
    *random = (Random){{rotate_left(first, 24) ^ mixed ^ (mixed << 16), rotate_left(mixed, 37)}};
    return rotate_left(first * 5, 7) * 9;
}

static inline double next_fraction(Random *random)
{
    return (double)(int64_t)(next_bits(random) >> 12) * 0x1p-52;
}

uint64_t random_up_to(Random *random, uint64_t most)
{
    if (most == 0)
        return 0;
    uint64_t drawn;
    do
        drawn = next_bits(random) >> (64 - bit_length(most));
    while (drawn > most);
    return drawn;
}

static bool set_seed(Call *call, const Value *args, Value *result)
{
    if (!(fabs(args[0].real) <= 1))
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "setseed parameter %g is out of allowed range [-1,1]",
                    args[0].real);
    seed(random_of(call), (uint64_t)(int64_t)(args[0].real * (0x1p52 - 1)));
    return return_int(0, result);
}

static bool fraction(Call *call, const Value *args, Value *result)
{
    return return_float(next_fraction(random_of(call)), result);
}

static bool fraction_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    double *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    Random *shared = random_of(call), random = *shared;
    for (size_t i = 0; i < n; i++)
        out[i] = next_fraction(&random);
    *shared = random;
    *result = vector_of_floats(&type_float8, out);
    return true;
}

/* The Box-Muller transform. */
static bool normal(Call *call, const Value *args, Value *result)
{
    Random *random = random_of(call);
    double radius = sqrt(-2 * log(1 - next_fraction(random))), angle = 2 * M_PI * (1 - next_fraction(random));
    return return_float(args[1].real * (radius * sin(angle)) + args[0].real, result);
}

static bool check_bounds(Call *call, const Value *args)
{
    const Type *type = call->result_type;
    return type->compare(type, args[0], args[1]) <= 0 ||
           fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "lower bound must be less than or equal to upper bound");
}

static bool integer_between(Call *call, const Value *args, Value *result)
{
    uint64_t low = (uint64_t)args[0].integer, span = (uint64_t)args[1].integer - low;
    return check_bounds(call, args) && return_int((int64_t)(low + random_up_to(random_of(call), span)), result);
}

static bool numeric_between(Call *call, const Value *args, Value *result)
{
    for (size_t i = 0; i < 2; i++)
        if (!numeric_is_finite(args[i].numeric))
            return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "%s bound cannot be %s", i ? "upper" : "lower",
                        numeric_is_nan(args[i].numeric) ? "NaN" : "infinity");
    if (!check_bounds(call, args))
        return false;
    Random *random = random_of(call);
    int scale = MAX(numeric_scale(args[0].numeric), numeric_scale(args[1].numeric));
    BIG(low);
    BIG(span);
    BIG(drawn);
    big_set_numeric(low, args[0].numeric, scale);
    big_set_numeric(span, args[1].numeric, scale);
    mpz_sub(span, span, low);
    mp_size_t words = (mp_size_t)MAX(mpz_size(span), 1);
    do {
        mp_limb_t *limbs = mpz_limbs_write(drawn, words);
        for (mp_size_t i = 0; i < words; i++)
            limbs[i] = i + 1 < words ? next_bits(random) : random_up_to(random, mpz_getlimbn(span, i));
        mpz_limbs_finish(drawn, words);
    } while (mpz_cmp(drawn, span) > 0);
    mpz_add(drawn, drawn, low);
    return big_to_numeric(call->cx, drawn, scale, &result->numeric);
}

static const char *const bound_names[] = {"min", "max", NULL};

#define BETWEEN(T, row) {&(T), &(T)}, &(T), STRICT | VOLATILE, row, .arg_names = bound_names

static const Function functions[] = {
    {"random", {0}, &type_float8, TOTAL | VOLATILE, fraction, .kernel = fraction_kernel},
    {"random", BETWEEN(type_int4, integer_between)},
    {"random", BETWEEN(type_int8, integer_between)},
    {"random", BETWEEN(type_numeric, numeric_between)},
    {"random_normal",
     {&type_float8, &type_float8},
     &type_float8,
     TOTAL | VOLATILE,
     normal,
     .arg_names = (const char *const[]){"mean", "stddev", NULL},
     .defaults = (const char *const[]){"0", "1", NULL}},
    {"setseed", {&type_float8}, &type_void, STRICT | VOLATILE, set_seed},
};

const FunctionFamily random_family = {"Random numbers", FAMILY_FUNCTIONS(functions)};
