#include "engine/types/number_text.h"
#include "engine/types/digits.h"
#include "engine/types/float_digits.h"
#include "engine/types/hex_pairs.h"
#include "engine/types/numeric/numeric.h"
#include <float.h>
#include <math.h>

static bool is_digit_in(char c, unsigned radix)
{
    return (unsigned)hex_digit_value(c) < radix;
}

unsigned take_radix(Text *text)
{
    if (text->length < 3 || text->data[0] != '0')
        return 10;
    char letter = (char)(text->data[1] | 0x20);
    unsigned radix = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    if (radix != 10) {
        *text = (Text){text->data + 2, text->length - 2};
        take_char(text, '_');
    }
    return radix;
}

Text take_digits(Text *text, unsigned radix)
{
    size_t end = 0;
    while (end < text->length) {
        size_t next = end + (end > 0 && text->data[end] == '_');
        if (next == text->length || !is_digit_in(text->data[next], radix))
            break;
        end = next + 1;
    }
    Text digits = {text->data, end};
    if (end)
        *text = (Text){text->data + end, text->length - end};
    return digits;
}

/* The digits are valid, apart from underscores. */
static ParseResult accumulate(Text digits, unsigned radix, bool negative, int64_t *result)
{
    uint64_t magnitude = 0;
    for (size_t i = 0; i < digits.length; i++)
        if (digits.data[i] != '_' && (__builtin_mul_overflow(magnitude, radix, &magnitude) ||
                                      __builtin_add_overflow(magnitude, hex_digit_value(digits.data[i]), &magnitude)))
            return PARSE_OUT_OF_RANGE;
    if (magnitude > (uint64_t)INT64_MAX + negative)
        return PARSE_OUT_OF_RANGE;
    *result = (int64_t)(negative ? -magnitude : magnitude);
    return PARSE_OK;
}

ParseResult int_parse(Text text, int64_t *result)
{
    bool negative = take_sign(&text);
    uint64_t magnitude = 0;
    bool invalid = text.length == 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (uint8_t)(text.data[i] - '0');
        invalid |= digit > 9;
        magnitude = magnitude * 10 + digit;
    }
    if (invalid)
        return PARSE_INVALID;
    if (UNLIKELY(text.length > INT64_DIGITS))
        return accumulate(text, 10, negative, result);
    *result = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return PARSE_OK;
}

ParseResult int_parse_sql(Text text, int64_t *result)
{
    bool negative = take_sign(&text);
    unsigned radix = take_radix(&text);
    Text digits = take_digits(&text, radix);
    return !digits.length || text.length ? PARSE_INVALID : accumulate(digits, radix, negative, result);
}

bool decimal_parse(Text text, int64_t *coefficient, int *scale)
{
    bool negative = take_sign(&text);
    uint64_t magnitude = 0;
    size_t point = text.length;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (uint8_t)(text.data[i] - '0');
        if (LIKELY(digit <= 9))
            magnitude = magnitude * 10 + digit;
        else if (text.data[i] == '.' && point == text.length)
            point = i;
        else
            return false;
    }
    bool has_point = point < text.length;
    size_t digits = text.length - has_point;
    if (digits == 0 || digits > INT64_DIGITS)
        return false;
    *coefficient = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    *scale = (int)(digits - point);
    return true;
}

/* Whether a parsed number stands for digits that were neither zero nor an infinity. */
static bool left_its_range(Text text, double real)
{
    if (LIKELY(real != 0 && !isinf(real)))
        return false;
    for (size_t i = 0; i < text.length && (text.data[i] | 0x20) != 'e'; i++)
        if (text.data[i] >= '1' && text.data[i] <= '9')
            return true;
    return false;
}

/* Drops a plus sign. False if what is left cannot be a number. */
static bool prepare_float(Text *text)
{
    if (take_char(text, '+') && text->length && text->data[0] == '-')
        return false;
    return text->length > 0;
}

ParseResult float8_parse(Text text, double *result)
{
    if (!prepare_float(&text) || !double_from_digits(text.data, text.data + text.length, result))
        return PARSE_INVALID;
    return left_its_range(text, *result) ? PARSE_OUT_OF_RANGE : PARSE_OK;
}

ParseResult float4_parse(Text text, double *result)
{
    float single;
    if (!prepare_float(&text) || !float_from_digits(text.data, text.data + text.length, &single))
        return PARSE_INVALID;
    *result = single;
    return left_its_range(text, single) ? PARSE_OUT_OF_RANGE : PARSE_OK;
}

/* The eight digits of a number below 10^8, a byte each from 0 to 9, the first in the lowest byte.
 * Each step halves every group of digits at once. */
static inline uint64_t eight_digits(uint64_t n)
{
    uint64_t fours = n / 10000 | (n % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (twos - tens * 10) << 8;
}

/* Writes eight bytes, of which the last `count` digits of n come first. */
static inline size_t put_digits(char *out, uint64_t digits, size_t count)
{
    uint64_t characters = (digits | 0x3030303030303030U) >> (8 * (8 - count));
    memcpy(out, &characters, sizeof(characters));
    return count;
}

static inline size_t print_leading(char *out, uint64_t n)
{
    uint64_t digits = eight_digits(n);
    return put_digits(out, digits, 8 - (size_t)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8);
}

enum { EIGHT_DIGITS = 100000000 };

static inline size_t print_unsigned(char *out, uint64_t n)
{
    if (n < EIGHT_DIGITS)
        return print_leading(out, n);
    uint64_t high = n / EIGHT_DIGITS;
    size_t length = print_leading(out, high < EIGHT_DIGITS ? high : high / EIGHT_DIGITS);
    if (high >= EIGHT_DIGITS)
        length += put_digits(out + length, eight_digits(high % EIGHT_DIGITS), 8);
    return length + put_digits(out + length, eight_digits(n % EIGHT_DIGITS), 8);
}

static size_t print_wide(char *out, UInt128 n)
{
    if (LIKELY(n <= UINT64_MAX))
        return print_unsigned(out, (uint64_t)n);
    const uint64_t sixteen_digits = (uint64_t)EIGHT_DIGITS * EIGHT_DIGITS;
    uint64_t low = (uint64_t)(n % sixteen_digits);
    size_t length = print_wide(out, n / sixteen_digits);
    length += put_digits(out + length, eight_digits(low / EIGHT_DIGITS), 8);
    return length + put_digits(out + length, eight_digits(low % EIGHT_DIGITS), 8);
}

size_t int_print(char *out, int64_t integer)
{
    bool negative = integer < 0;
    *out = '-';
    return negative + print_unsigned(out + negative, negative ? -(uint64_t)integer : (uint64_t)integer);
}

size_t place_point(char *digits, size_t length, size_t scale)
{
    if (scale == 0)
        return length;
    if (length > scale) {
        char *point = digits + length - scale;
        memmove(point + 1, point, scale);
        *point = '.';
        return length + 1;
    }
    memmove(digits + 2 + scale - length, digits, length);
    memset(digits, '0', 2 + scale - length);
    digits[1] = '.';
    return 2 + scale;
}

size_t decimal_print(char *out, Int128 coefficient, int scale)
{
    bool negative = coefficient < 0;
    UInt128 magnitude = negative ? -(UInt128)coefficient : (UInt128)coefficient;
    *out = '-';
    char *digits = out + negative;
    if (scale < 1 || scale > 8 || magnitude > UINT64_MAX)
        return negative + place_point(digits, print_wide(digits, magnitude), (size_t)scale);
    uint64_t unit = (uint64_t)powers_of_ten[scale];
    size_t length = print_unsigned(digits, (uint64_t)magnitude / unit);
    digits[length++] = '.';
    return negative + length + put_digits(digits + length, eight_digits((uint64_t)magnitude % unit), (size_t)scale);
}

/* Numbers from 10^-4 up to 10^plain_digits are written without an exponent. */
static size_t print_digits(char *out, FloatDigits decimal, int plain_digits)
{
    size_t length = print_unsigned(out, decimal.significand);
    int exponent = decimal.exponent + (int)length - 1;
    if (exponent >= -4 && exponent < plain_digits) {
        if (decimal.exponent < 0)
            return place_point(out, length, (size_t)-decimal.exponent);
        memset(out + length, '0', (size_t)decimal.exponent);
        return length + (size_t)decimal.exponent;
    }
    length = place_point(out, length, length - 1);
    out[length++] = 'e';
    out[length++] = exponent < 0 ? '-' : '+';
    uint64_t size = (uint64_t)(exponent < 0 ? -exponent : exponent);
    return length + put_digits(out + length, eight_digits(size), size < 100 ? 2 : 3);
}

static size_t put_word(char *out, Text word)
{
    memcpy(out, word.data, word.length);
    return word.length;
}

static size_t print_float(char *out, double real, bool single)
{
    if (isnan(real))
        return put_word(out, TEXT("NaN"));
    bool negative = signbit(real);
    *out = '-';
    out += negative;
    real = fabs(real);
    if (real == 0 || isinf(real))
        return negative + put_word(out, real == 0 ? TEXT("0") : TEXT("Infinity"));
    return negative + (single ? print_digits(out, float_to_digits((float)real), FLT_DIG)
                              : print_digits(out, double_to_digits(real), DBL_DIG));
}

size_t float8_print(char *out, double real)
{
    return print_float(out, real, false);
}

size_t float4_print(char *out, double real)
{
    return print_float(out, real, true);
}

#define HEX_DIGIT(n) ((n) < 10 ? '0' + (n) : 'a' + (n)-10)
#define HEX_1(n)                                 \
    {                                            \
        HEX_DIGIT((n) / 16), HEX_DIGIT((n) % 16) \
    }
#define HEX_4(n) HEX_1(n), HEX_1((n) + 1), HEX_1((n) + 2), HEX_1((n) + 3)
#define HEX_16(n) HEX_4(n), HEX_4((n) + 4), HEX_4((n) + 8), HEX_4((n) + 12)
#define HEX_64(n) HEX_16(n), HEX_16((n) + 16), HEX_16((n) + 32), HEX_16((n) + 48)
const char hex_pairs[256][2] = {HEX_64(0), HEX_64(64), HEX_64(128), HEX_64(192)};

void hex_print(Buffer *out, Text bytes)
{
    char *restrict room = buffer_reserve(out, 2 * bytes.length);
    for (size_t i = 0; i < bytes.length; i++)
        memcpy(room + 2 * i, hex_pairs[(uint8_t)bytes.data[i]], 2);
    out->length += 2 * bytes.length;
}
