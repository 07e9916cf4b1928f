#include "engine/types/float_digits.h"
#include <cstring>
#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

namespace
{

/* PostgreSQL never prints digits that lie exactly halfway to a neighbour: 1e23 is 9.999999999999999e+22.
 * Dragonbox leaves those out when it is told that a reader would round them to the neighbour. */
template <typename Bits, typename Real> FloatDigits to_digits(Real real)
{
    namespace policy = jkj::dragonbox::policy;
    Bits bits;
    std::memcpy(&bits, &real, sizeof(bits));
    auto shortest = [real](auto reader) {
        auto decimal = jkj::dragonbox::to_decimal(real, policy::sign::ignore, reader);
        return FloatDigits{decimal.significand, decimal.exponent};
    };
    return bits & 1 ? shortest(policy::decimal_to_binary_rounding::nearest_to_even)
                    : shortest(policy::decimal_to_binary_rounding::nearest_to_odd);
}

template <typename Real> bool from_digits(const char *start, const char *end, Real *result)
{
    auto parsed = fast_float::from_chars(start, end, *result);
    return parsed.ec != std::errc::invalid_argument && parsed.ptr == end;
}

} // namespace

FloatDigits double_to_digits(double real)
{
    return to_digits<uint64_t>(real);
}

FloatDigits float_to_digits(float real)
{
    return to_digits<uint32_t>(real);
}

bool double_from_digits(const char *start, const char *end, double *result)
{
    return from_digits(start, end, result);
}

bool float_from_digits(const char *start, const char *end, float *result)
{
    return from_digits(start, end, result);
}
