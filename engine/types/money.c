#include "engine/types/money.h"
#include "engine/base/ascii.h"
#include "engine/types/containers/array.h"
#include "engine/types/digits.h"
#include "engine/types/methods.h"

static void skip_symbol(Text *text)
{
    skip_spaces(text);
    take_char(text, '$');
    skip_spaces(text);
}

/* Digits, with commas anywhere and at most one point, rounded to cents. Too large an amount stays too large. */
static Int128 take_cents(Text *text)
{
    Int128 mills = 0;
    int decimals = 0;
    for (bool after_point = false; text->length;) {
        if (!after_point && take_char(text, '.')) {
            after_point = true;
        } else if (is_ascii_digit(text->data[0])) {
            if (decimals <= MONEY_SCALE && mills >> 100 == 0)
                mills = mills * 10 + (text->data[0] - '0');
            decimals += after_point && decimals <= MONEY_SCALE;
            *text = (Text){text->data + 1, text->length - 1};
        } else if (!take_char(text, ',')) {
            break;
        }
    }
    for (; decimals <= MONEY_SCALE; decimals++)
        mills *= 10;
    return (mills + 5) / 10;
}

/* The sign may stand on either side, or be parentheses. */
static bool money_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    Text rest = text;
    skip_symbol(&rest);
    bool negative = take_char(&rest, '(') || take_sign(&rest);
    skip_symbol(&rest);
    Int128 cents = take_cents(&rest);
    for (size_t i = 0; i < rest.length; i++) {
        if (!is_ascii_space(rest.data[i]) && !strchr(")+-$", rest.data[i]))
            return fail_invalid_input(cx, type, text);
        negative |= rest.data[i] == '-';
    }
    cents = negative ? -cents : cents;
    *result = value_int((int64_t)cents);
    return integer_type_holds(type, cents) || fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE,
                                                   "value \"%.*s\" is out of range for type money", TEXT_ARGS(text));
}

static bool money_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    char digits[NUMBER_TEXT_SIZE + MONEY_SCALE];
    size_t length = decimal_print(digits, value.integer < 0 ? -(Int128)value.integer : value.integer, MONEY_SCALE);
    size_t whole = length - MONEY_SCALE - 1;
    buffer_add_string(out, value.integer < 0 ? "-$" : "$");
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            buffer_add_char(out, ',');
        buffer_add_char(out, digits[i]);
    }
    return true;
}

const Type type_money = {
    .oid = 790,
    .name = "money",
    .sql_name = "money",
    .storage = STORAGE_INT,
    .length = 8,
    .kind = 'b',
    .category = 'N',
    .array = &type_money_array,
    .input = money_input,
    .output = money_output,
    .receive = int_receive,
    .send = int_send,
    .compare = int_compare,
    .hash = int_hash,
};
const Type type_money_array = {ARRAY_TYPE(791, "_money", "money[]", &type_money), ARRAY_ORDER};
