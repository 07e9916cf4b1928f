/* to_number(). Each pattern takes at most one character, and only digits, the point and a sign are kept. */
#include "engine/functions/templates/number_template.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/utf8.h"
#include <ctype.h>

typedef struct Reader {
    const NumberTemplate *template;
    const char *at;
    Buffer number; /* starts with its sign, a blank until one is read */
    int digits, decimals;
    bool has_point;
} Reader;

static void skip_character(Reader *reader)
{
    reader->at += *reader->at ? utf8_size(*reader->at) : 0;
}

static void skip_non_numeric(Reader *reader, int count)
{
    while (count-- > 0 && !strchr("0123456789.,+-", *reader->at))
        skip_character(reader);
}

static bool take_sign(Reader *reader, const char *signs)
{
    if (!*reader->at || !strchr(signs, *reader->at))
        return false;
    reader->number.data[0] = *reader->at++ == '+' ? '+' : '-';
    return true;
}

static bool has_sign(const Reader *reader)
{
    return reader->number.data[0] != ' ';
}

static void read_place(Reader *reader, NumberCode code)
{
    const NumberTemplate *template = reader->template;
    reader->at += *reader->at == ' ';
    if (!has_sign(reader) && !reader->digits && code != NUMBER_POINT)
        take_sign(reader, template_has(template, NUMBER_BRACKETS) ? "+-<" : "+-");

    char c = *reader->at;
    bool is_digit = isdigit((unsigned char)c) && (!reader->has_point || reader->decimals < template->after);
    bool is_point = c == '.' && !reader->has_point && template_has(template, NUMBER_POINT);
    if (is_digit || is_point)
        buffer_add_char(&reader->number, c);
    reader->digits += is_digit;
    reader->decimals += is_digit && reader->has_point;
    reader->has_point |= is_point;

    /* A sign after the number: that of S follows its last digit, and that of MI or PL may come early. */
    bool wants_sign = !has_sign(reader) && reader->digits;
    bool is_placed = template_has(template, NUMBER_MINUS) || template_has(template, NUMBER_PLUS) ||
                     template_has(template, NUMBER_SIGN);
    if (wants_sign && is_placed && take_sign(reader, "+-"))
        return;
    skip_character(reader);
    if (wants_sign && (is_digit || is_point) && template_has(template, NUMBER_ANCHORED_SIGN))
        take_sign(reader, "+-");
}

/* Only the usual spelling of each number is valid. */
static bool read_roman(Context *cx, Reader *reader)
{
    static const char letters[] = "IVXLCDM";
    static const int values[] = {1, 5, 10, 50, 100, 500, 1000};
    reader->at += strspn(reader->at, " \t\n");
    Text numeral = {reader->at, MIN(strspn(reader->at, "IVXLCDMivxlcdm"), ROMAN_MAX_LENGTH)};
    int total = 0, next = 0;
    for (size_t i = numeral.length; i-- > 0;) {
        int value = values[strchr(letters, toupper((unsigned char)numeral.data[i])) - letters];
        total += value < next ? -value : value;
        next = value;
    }
    Buffer usual = {cx->arena};
    print_roman(total <= ROMAN_MAX ? total : 0, CASE_UPPER, &usual);
    if (!usual.length || !text_is_word(numeral, buffer_string(&usual)))
        return fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "invalid Roman numeral");
    reader->at += numeral.length;
    buffer_printf(&reader->number, "%d", total);
    return true;
}

static bool read_pattern(Context *cx, Reader *reader, NumberCode code)
{
    switch (code) {
    case NUMBER_DIGIT:
    case NUMBER_ZERO:
    case NUMBER_POINT:
        read_place(reader, code);
        break;
    case NUMBER_GROUP:
        reader->at += *reader->at == ',' && !template_has(reader->template, NUMBER_FILL);
        break;
    case NUMBER_MINUS:
    case NUMBER_PLUS:
    case NUMBER_SIGN:
        if (!take_sign(reader, code == NUMBER_MINUS ? "-" : code == NUMBER_PLUS ? "+" : "+-"))
            skip_non_numeric(reader, 1);
        break;
    case NUMBER_CURRENCY:
        skip_non_numeric(reader, 1);
        break;
    case NUMBER_ORDINAL:
        skip_non_numeric(reader, template_has(reader->template, NUMBER_POINT) ? 0 : 2);
        break;
    case NUMBER_ROMAN:
        return read_roman(cx, reader);
    default:
        break;
    }
    return true;
}

bool number_from_char(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    if (!args[1].text.length)
        return call_return_null(call);
    const NumberTemplate *template = number_template(call, args[1].text);
    if (!template)
        return false;
    if (template_has(template, NUMBER_SCIENTIFIC))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "\"EEEE\" not supported for input");
    Reader reader = {template, text_string(cx->arena, args[0].text), {cx->arena}};
    buffer_add_char(&reader.number, ' ');
    for (size_t i = 0; i < template->items.count && *reader.at; i++) {
        const Pattern *pattern = template->items.items[i].pattern;
        if (!pattern)
            skip_character(&reader);
        else if (!read_pattern(cx, &reader, pattern->code))
            return false;
    }
    if (!numeric_parse(cx, buffer_text(&reader.number), &result->numeric))
        return false;
    if (!template_has(template, NUMBER_ROMAN) && reader.digits - reader.decimals > template->before + template->shift &&
        numeric_exponent(result->numeric) >= template->before + template->shift)
        return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow");
    if (!template_has(template, NUMBER_SHIFT))
        return true;
    enum { SIGNIFICANT_DIGITS = 16 }; /* that PostgreSQL gives the factor */
    Numeric factor;
    return numeric_parse(cx, text_of(format(cx, "1.%0*de-%d", SIGNIFICANT_DIGITS, 0, template->shift)), &factor) &&
           numeric_multiply(cx, result->numeric, factor, &result->numeric);
}
