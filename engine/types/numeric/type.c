/* The numeric type: its text form, binary form and modifier. */
#include "engine/types/digits.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/big.h"
#include "engine/types/numeric/inline.h"
#include <inttypes.h>

static bool parse_special(Text text, Numeric *result)
{
    *result = NUMERIC_NAN;
    if (text_is_word(text, "nan"))
        return true;
    *result = take_sign(&text) ? NUMERIC_MINUS_INFINITY : NUMERIC_INFINITY;
    return text_is_word(text, "infinity") || text_is_word(text, "inf");
}

/* A number as written: digits * radix^exponent. */
typedef struct Literal {
    bool negative;
    unsigned radix;
    Buffer digits; /* with no leading zeros */
    int64_t exponent;
} Literal;

/* Returns how many digits the run has. */
static int64_t add_digits(Literal *literal, Text run)
{
    int64_t count = 0;
    for (size_t i = 0; i < run.length; i++) {
        if (run.data[i] == '_')
            continue;
        count++;
        if (literal->digits.length || run.data[i] != '0')
            buffer_add_char(&literal->digits, run.data[i]);
    }
    return count;
}

static ParseResult scan_literal(Text text, Literal *literal)
{
    literal->negative = take_sign(&text);
    literal->radix = take_radix(&text);
    int64_t whole = add_digits(literal, take_digits(&text, literal->radix)), decimals = 0, exponent = 0;
    if (literal->radix == 10 && take_char(&text, '.'))
        decimals = add_digits(literal, take_digits(&text, 10));
    if (whole + decimals == 0)
        return PARSE_INVALID;
    if (literal->radix == 10 && (take_char(&text, 'e') || take_char(&text, 'E'))) {
        bool negative = take_sign(&text);
        ParseResult parsed = int_parse_sql(take_digits(&text, 10), &exponent);
        if (parsed != PARSE_OK)
            return parsed;
        if (exponent > INT32_MAX / 2)
            return PARSE_OUT_OF_RANGE;
        exponent = negative ? -exponent : exponent;
    }
    literal->exponent = exponent - decimals;
    return text.length ? PARSE_INVALID : PARSE_OK;
}

static bool literal_to_numeric(Context *cx, Literal *literal, Numeric *result)
{
    enum { MOST_WRITTEN_DIGITS = 4 * NUMERIC_MAX_INTEGER_DIGITS }; /* in any radix */
    int64_t length = (int64_t)literal->digits.length;
    if (-literal->exponent > NUMERIC_MAX_SCALE || (length && length + literal->exponent > MOST_WRITTEN_DIGITS))
        return fail_numeric_overflow(cx);
    const char *digits = length ? buffer_string(&literal->digits) : "0";
    BIG(coefficient);
    mpz_set_str(coefficient, digits, (int)literal->radix);
    if (literal->negative)
        mpz_neg(coefficient, coefficient);
    big_shift(coefficient, (int)MAX(literal->exponent, 0), ROUND_HALF_AWAY);
    return big_to_numeric(cx, coefficient, (int)MAX(-literal->exponent, 0), result);
}

bool numeric_parse(Context *cx, Text text, Numeric *result)
{
    int64_t coefficient;
    int scale;
    if (decimal_parse(text, &coefficient, &scale)) {
        *result = numeric_inline(coefficient, scale);
        return true;
    }
    Literal literal = {.digits = {cx->arena}};
    switch (scan_literal(text_trim(text), &literal)) {
    case PARSE_OK:
        return literal_to_numeric(cx, &literal, result);
    case PARSE_OUT_OF_RANGE:
        return fail_numeric_overflow(cx);
    default:
        return parse_special(text_trim(text), result) || fail_invalid_input(cx, &type_numeric, text);
    }
}

/* Room for the digits of a coefficient, with its sign. */
static size_t digit_room(Numeric n)
{
    return NUMBER_TEXT_SIZE + (numeric_form(n) == NUMERIC_BIG ? numeric_big_bytes(n).length * 5 / 2 : 0);
}

/* Writes the digits of a finite number's coefficient, with no sign, and returns how many. */
static size_t print_coefficient(Numeric n, char *out)
{
    n = numeric_abs(n);
    if (numeric_form(n) == NUMERIC_INLINE)
        return decimal_print(out, numeric_coefficient(n), 0);
    BIG(coefficient);
    big_set_numeric(coefficient, n, numeric_scale(n));
    return strlen(mpz_get_str(out, 10, coefficient));
}

void numeric_print(Numeric n, Buffer *out)
{
    size_t scale = (size_t)numeric_scale(n);
    if (numeric_form(n) == NUMERIC_INLINE) {
        char *room = buffer_reserve(out, NUMBER_TEXT_SIZE + scale);
        out->length += decimal_print(room, numeric_coefficient(n), (int)scale);
        return;
    }
    if (numeric_sign(n) < 0)
        buffer_add_char(out, '-');
    if (!numeric_is_finite(n)) {
        buffer_add_string(out, numeric_is_nan(n) ? "NaN" : "Infinity");
        return;
    }
    char *room = buffer_reserve(out, digit_room(n) + scale);
    out->length += place_point(room, print_coefficient(n, room), scale);
}

static bool fail_field_overflow(Context *cx, int precision, int scale, const char *rule)
{
    return error_set(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, .message = "numeric field overflow",
                     .detail = format(cx, "A field with precision %d, scale %d %s.", precision, scale, rule));
}

static bool numeric_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value)
{
    Numeric *n = &value->numeric;
    if (typmod < 0 || numeric_is_nan(*n))
        return true;
    int precision = numeric_typmod_precision(typmod), scale = numeric_typmod_scale(typmod);
    if (!numeric_is_finite(*n))
        return fail_field_overflow(cx, precision, scale, "cannot hold an infinite value");
    if (!numeric_round(cx, *n, scale, ROUND_HALF_AWAY, n))
        return false;
    int whole_digits = precision - scale;
    if (numeric_sign(*n) == 0 || numeric_exponent(*n) < whole_digits)
        return true;
    const char *limit = whole_digits ? format(cx, "10^%d", whole_digits) : "1";
    return fail_field_overflow(cx, precision, scale, format(cx, "must round to an absolute value less than %s", limit));
}

static bool numeric_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    return numeric_parse(cx, text, &result->numeric) && numeric_fit(cx, type, typmod, false, result);
}

static bool numeric_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    numeric_print(value.numeric, out);
    return true;
}

/* The binary form is 16-bit words: a count, the weight of the first digit, a sign, the scale,
 * and that many digits in base 10000. */
enum { WORD = 2, HEADER_WORDS = 4, GROUP_DIGITS = 4, GROUP_BASE = 10000 };
enum {
    SIGN_POSITIVE = 0,
    SIGN_NEGATIVE = 0x4000,
    SIGN_NAN = 0xc000,
    SIGN_INFINITY = 0xd000,
    SIGN_MINUS_INFINITY = 0xf000
};

static void send_header(Buffer *out, size_t count, int weight, unsigned sign, int scale)
{
    uint64_t header = count << 48 | (uint64_t)(uint16_t)weight << 32 | (uint64_t)sign << 16 | (unsigned)scale;
    buffer_add_big_endian(out, header, HEADER_WORDS * WORD);
}

static bool numeric_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    Numeric n = value.numeric;
    int sign = numeric_sign(n), scale = numeric_scale(n);
    if (!numeric_is_finite(n) || sign == 0) {
        unsigned special = numeric_is_nan(n) ? SIGN_NAN : sign > 0 ? SIGN_INFINITY : SIGN_MINUS_INFINITY;
        send_header(out, 0, 0, sign ? special : SIGN_POSITIVE, scale);
        return true;
    }
    char few_digits[NUMBER_TEXT_SIZE];
    char *digits = digit_room(n) > sizeof(few_digits) ? arena_allocate(cx->arena, digit_room(n)) : few_digits;
    int length = (int)print_coefficient(n, digits), exponent = length - 1 - scale;
    while (digits[length - 1] == '0')
        length--;
    int padding = GROUP_DIGITS - 1 - (exponent & 3); /* zeros that fill out the first group */
    send_header(out, divide_up((size_t)(padding + length), GROUP_DIGITS), exponent >> 2,
                sign < 0 ? SIGN_NEGATIVE : SIGN_POSITIVE, scale);
    for (int start = -padding; start < length; start += GROUP_DIGITS) {
        unsigned group = 0;
        for (int i = start; i < start + GROUP_DIGITS; i++)
            group = group * 10 + (i >= 0 && i < length ? (unsigned)(digits[i] - '0') : 0);
        buffer_add_big_endian(out, group, WORD);
    }
    return true;
}

static unsigned word_at(Text bytes, size_t index)
{
    return (uint16_t)read_big_endian(bytes.data + index * WORD, WORD);
}

static bool receive_finite(Context *cx, Text bytes, bool negative, Numeric *result)
{
    int count = (int)word_at(bytes, 0), weight = (int16_t)word_at(bytes, 1), scale = (int)word_at(bytes, 3);
    if (scale > NUMERIC_MAX_SCALE)
        return fail_invalid_binary(cx, &type_numeric);
    BIG(coefficient);
    for (int i = 0; i < count; i++) {
        unsigned group = word_at(bytes, HEADER_WORDS + (size_t)i);
        if (group >= GROUP_BASE)
            return fail_invalid_binary(cx, &type_numeric);
        mpz_mul_ui(coefficient, coefficient, GROUP_BASE);
        (negative ? mpz_sub_ui : mpz_add_ui)(coefficient, coefficient, group);
    }
    big_shift(coefficient, GROUP_DIGITS * (weight + 1 - count) + scale, ROUND_TOWARD_ZERO);
    return big_to_numeric(cx, coefficient, scale, result);
}

static bool numeric_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (bytes.length < HEADER_WORDS * WORD || bytes.length != (HEADER_WORDS + word_at(bytes, 0)) * WORD)
        return fail_invalid_binary(cx, type);
    unsigned sign = word_at(bytes, 2);
    if (sign == SIGN_NAN)
        result->numeric = NUMERIC_NAN;
    else if (sign == SIGN_INFINITY || sign == SIGN_MINUS_INFINITY)
        result->numeric = sign == SIGN_INFINITY ? NUMERIC_INFINITY : NUMERIC_MINUS_INFINITY;
    else if (sign != SIGN_POSITIVE && sign != SIGN_NEGATIVE)
        return fail_invalid_binary(cx, type);
    else if (!receive_finite(cx, bytes, sign == SIGN_NEGATIVE, &result->numeric))
        return false;
    return numeric_fit(cx, type, typmod, false, result);
}

static int compare_values(const Type *type, Value a, Value b)
{
    return numeric_compare(a.numeric, b.numeric);
}

static uint64_t hash_value(const Type *type, Value value)
{
    return numeric_hash(value.numeric);
}

static bool numeric_typmod_input(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod)
{
    if (count < 1 || count > 2)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid NUMERIC type modifier");
    int64_t precision = numbers[0], scale = count == 2 ? numbers[1] : 0;
    if (precision < 1 || precision > NUMERIC_MAX_PRECISION)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "NUMERIC precision %" PRId64 " must be between 1 and %d",
                    precision, NUMERIC_MAX_PRECISION);
    if (scale < -NUMERIC_MAX_PRECISION || scale > NUMERIC_MAX_PRECISION)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "NUMERIC scale %" PRId64 " must be between %d and %d", scale,
                    -NUMERIC_MAX_PRECISION, NUMERIC_MAX_PRECISION);
    *typmod = numeric_typmod((int)precision, (int)scale);
    return true;
}

static void numeric_typmod_output(const Type *type, int32_t typmod, Buffer *out)
{
    buffer_printf(out, "(%d,%d)", numeric_typmod_precision(typmod), numeric_typmod_scale(typmod));
}

const Type type_numeric = {
    .oid = 1700,
    .name = "numeric",
    .sql_name = "numeric",
    .storage = STORAGE_NUMERIC,
    .length = -1,
    .kind = 'b',
    .category = 'N',
    .array = &type_numeric_array,
    .input = numeric_input,
    .output = numeric_output,
    .receive = numeric_receive,
    .send = numeric_send,
    .compare = compare_values,
    .hash = hash_value,
    .typmod_input = numeric_typmod_input,
    .typmod_output = numeric_typmod_output,
    .fit = numeric_fit,
};
