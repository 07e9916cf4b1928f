/* Binary floating point to and from decimal digits: the door to fast_float and Dragonbox, which are C++. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* significand * 10^exponent, with no zero at the end of the significand. */
typedef struct FloatDigits {
    uint64_t significand;
    int exponent;
} FloatDigits;

/* The fewest digits that are nearer to this finite, positive number than to any other. */
FloatDigits double_to_digits(double real);
FloatDigits float_to_digits(float real);

/* False unless all the text is one number, with no plus sign. Beyond the range, the result is infinite or zero. */
bool double_from_digits(const char *start, const char *end, double *result);
bool float_from_digits(const char *start, const char *end, float *result);

#ifdef __cplusplus
}
#endif
