/* Operators and functions of smallint, integer and bigint. The result's type says what counts as overflow. */
#include "engine/functions/numbers/lanes.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/inline.h"

static bool add(Call *call, const Value *args, Value *result)
{
    return return_integer(call, (Int128)args[0].integer + args[1].integer, result);
}

static bool subtract(Call *call, const Value *args, Value *result)
{
    return return_integer(call, (Int128)args[0].integer - args[1].integer, result);
}

static bool multiply(Call *call, const Value *args, Value *result)
{
    return return_integer(call, (Int128)args[0].integer * args[1].integer, result);
}

static bool negate(Call *call, const Value *args, Value *result)
{
    return return_integer(call, -(Int128)args[0].integer, result);
}

static bool divide(Call *call, const Value *args, Value *result)
{
    if (args[1].integer == 0)
        return fail_division_by_zero(call->cx);
    if (args[1].integer == -1)
        return negate(call, args, result);
    return return_int(args[0].integer / args[1].integer, result);
}

static bool modulo(Call *call, const Value *args, Value *result)
{
    if (args[1].integer == 0)
        return fail_division_by_zero(call->cx);
    return return_int(args[1].integer == -1 ? 0 : args[0].integer % args[1].integer, result);
}

static bool absolute(Call *call, const Value *args, Value *result)
{
    return return_integer(call, (Int128)wide_abs(args[0].integer), result);
}

static uint64_t common_divisor(const Value *args)
{
    uint64_t a = (uint64_t)wide_abs(args[0].integer), b = (uint64_t)wide_abs(args[1].integer);
    while (b) {
        uint64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

static bool gcd(Call *call, const Value *args, Value *result)
{
    return return_integer(call, common_divisor(args), result);
}

static bool lcm(Call *call, const Value *args, Value *result)
{
    UInt128 product = wide_abs((Int128)args[0].integer * args[1].integer);
    return return_integer(call, product ? (Int128)(product / common_divisor(args)) : 0, result);
}

static bool bits_and(Call *call, const Value *args, Value *result)
{
    return return_int(args[0].integer & args[1].integer, result);
}

static bool bits_or(Call *call, const Value *args, Value *result)
{
    return return_int(args[0].integer | args[1].integer, result);
}

static bool bits_xor(Call *call, const Value *args, Value *result)
{
    return return_int(args[0].integer ^ args[1].integer, result);
}

static bool bits_not(Call *call, const Value *args, Value *result)
{
    return return_int(~args[0].integer, result);
}

/* As the processor does it: the count wraps at 32 or 64 bits, and bits that leave the type are lost. */
static int shift_count(const Call *call, int64_t count)
{
    return (int)(count & (call->result_type == &type_int8 ? 63 : 31));
}

static int64_t shifted_left(const Call *call, int64_t integer, int64_t count)
{
    int unused_bits = 64 - 8 * call->result_type->length;
    return (int64_t)((uint64_t)integer << shift_count(call, count) << unused_bits) >> unused_bits;
}

static bool shift_left(Call *call, const Value *args, Value *result)
{
    return return_int(shifted_left(call, args[0].integer, args[1].integer), result);
}

static bool shift_right(Call *call, const Value *args, Value *result)
{
    return return_int(args[0].integer >> shift_count(call, args[1].integer), result);
}

static bool fits_result(const Call *call, size_t n, Vector *result)
{
    int64_t max = integer_type_max(call->result_type);
    return lanes_within(result, n, ~max, max);
}

static bool operator_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    const LanesOperator *operate = call->function->data;
    return (*operate)(call->cx->arena, args[0], args[1], n, result) && fits_result(call, n, result);
}

static bool negate_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    return lanes_negate(call->cx->arena, args[0], n, result) && fits_result(call, n, result);
}

static bool absolute_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    return lanes_abs(call->cx->arena, args[0], n, result) && fits_result(call, n, result);
}

static bool not_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Vector ones = lanes_constant(&(int64_t){-1});
    return lanes_subtract(call->cx->arena, &ones, args[0], n, result);
}

static bool shift_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    if (!args[1]->constant)
        return false;
    const int64_t *in = vector_resize(call->cx->arena, args[0], n, sizeof(*in)).data;
    int64_t *out = arena_lanes(call->cx->arena, n * sizeof(*out));
    int count = shift_count(call, vector_int(args[1], 0));
    bool left = call->function->row == shift_left;
    for (size_t i = 0; i < n; i++)
        out[i] = left ? shifted_left(call, in[i], count) : in[i] >> count;
    *result = vector_of_measured_ints(call->result_type, out, sizeof(*out), n);
    return true;
}

#define BY_LANES(operate)                                     \
    .kernel = operator_kernel, .data = &(const LanesOperator) \
    {                                                         \
        operate                                               \
    }

/* clang-format off */
#define ARITHMETIC(prefix, left, right, wider)                                                              \
    {prefix "pl", {&(left), &(right)}, &(wider), STRICT, add, .symbol = "+", BY_LANES(lanes_add)},           \
    {prefix "mi", {&(left), &(right)}, &(wider), STRICT, subtract, .symbol = "-", BY_LANES(lanes_subtract)}, \
    {prefix "mul", {&(left), &(right)}, &(wider), STRICT, multiply, .symbol = "*", BY_LANES(lanes_multiply)},\
    {prefix "div", {&(left), &(right)}, &(wider), STRICT, divide, .symbol = "/", BY_LANES(lanes_divide)}

#define OF_ONE_TYPE(prefix, T)                                                                         \
    ARITHMETIC(prefix, T, T, T),                                                                       \
    {prefix "mod", {&(T), &(T)}, &(T), STRICT, modulo, .symbol = "%", BY_LANES(lanes_modulo)},         \
    {"mod", {&(T), &(T)}, &(T), STRICT, modulo, BY_LANES(lanes_modulo)},                               \
    {prefix "um", {&(T)}, &(T), STRICT, negate, .symbol = "-", .kernel = negate_kernel},               \
    {prefix "up", {&(T)}, &(T), TOTAL, identity_row, .symbol = "+", .kernel = identity_kernel},        \
    {prefix "abs", {&(T)}, &(T), STRICT, absolute, .symbol = "@", .kernel = absolute_kernel},          \
    {"abs", {&(T)}, &(T), STRICT, absolute, .kernel = absolute_kernel},                                \
    {prefix "and", {&(T), &(T)}, &(T), TOTAL, bits_and, .symbol = "&", BY_LANES(lanes_and)},           \
    {prefix "or", {&(T), &(T)}, &(T), TOTAL, bits_or, .symbol = "|", BY_LANES(lanes_or)},              \
    {prefix "xor", {&(T), &(T)}, &(T), TOTAL, bits_xor, .symbol = "#", BY_LANES(lanes_xor)},           \
    {prefix "not", {&(T)}, &(T), TOTAL, bits_not, .symbol = "~", .kernel = not_kernel},                \
    {prefix "shl", {&(T), &type_int4}, &(T), TOTAL, shift_left, .symbol = "<<", .kernel = shift_kernel}, \
    {prefix "shr", {&(T), &type_int4}, &(T), TOTAL, shift_right, .symbol = ">>", .kernel = shift_kernel}
/* clang-format on */

static const Function functions[] = {
    OF_ONE_TYPE("int2", type_int2),
    OF_ONE_TYPE("int4", type_int4),
    OF_ONE_TYPE("int8", type_int8),
    ARITHMETIC("int24", type_int2, type_int4, type_int4),
    ARITHMETIC("int28", type_int2, type_int8, type_int8),
    ARITHMETIC("int42", type_int4, type_int2, type_int4),
    ARITHMETIC("int48", type_int4, type_int8, type_int8),
    ARITHMETIC("int82", type_int8, type_int2, type_int8),
    ARITHMETIC("int84", type_int8, type_int4, type_int8),
    {"gcd", {&type_int4, &type_int4}, &type_int4, STRICT, gcd},
    {"gcd", {&type_int8, &type_int8}, &type_int8, STRICT, gcd},
    {"lcm", {&type_int4, &type_int4}, &type_int4, STRICT, lcm},
    {"lcm", {&type_int8, &type_int8}, &type_int8, STRICT, lcm},
};

const FunctionFamily integers_family = {"Integers", FAMILY_FUNCTIONS(functions)};
