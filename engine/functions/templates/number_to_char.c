/* to_char() of numbers. The number becomes plain digits, which are then dealt out to the template's places. */
#include "engine/functions/templates/number_template.h"
#include "engine/types/numeric/numeric.h"
#include <float.h>
#include <math.h>

typedef struct Number {
    const Type *type;
    Numeric exact; /* unless it is a float */
    double real;
} Number;

static bool is_float(const Number *number)
{
    return number->type->storage == STORAGE_FLOAT;
}

static void print_hashes(int before, int after, Buffer *out)
{
    for (int i = 0; i < before + 1 + after; i++)
        buffer_add_char(out, i == before ? '.' : '#');
}

static bool scale_by_ten(Context *cx, Numeric n, int power, Numeric *result)
{
    Numeric factor;
    return numeric_parse(cx, text_of(format(cx, "1e%d", power)), &factor) && numeric_multiply(cx, n, factor, result);
}

static bool print_scientific(Context *cx, const Number *number, const NumberTemplate *template, Buffer *out)
{
    enum { EXPONENT_WIDTH = 4 };
    if (is_float(number) ? !isfinite(number->real) : !numeric_is_finite(number->exact)) {
        buffer_add_char(out, ' ');
        print_hashes(template->before, template->after + EXPONENT_WIDTH, out);
        return true;
    }
    if (is_float(number) || number->type == &type_int4) {
        buffer_printf(out, "% .*e", template->after, number->real);
        return true;
    }
    int exponent = numeric_exponent(number->exact);
    Numeric mantissa;
    if (!scale_by_ten(cx, number->exact, -exponent, &mantissa) ||
        !numeric_round(cx, mantissa, template->after, ROUND_HALF_AWAY, &mantissa))
        return false;
    print_blanks(numeric_sign(mantissa) >= 0, out);
    numeric_print(mantissa, out);
    buffer_printf(out, "e%+03d", exponent);
    return true;
}

static void print_as_roman(const Number *number, const NumberTemplate *template, LetterCase letter_case, Buffer *out)
{
    int64_t value = 0;
    if (is_float(number) ? fabs(number->real) <= ROMAN_MAX + 1 : !numeric_to_int(number->exact, &value))
        value = (int64_t)rint(number->real);
    Buffer numeral = {out->arena};
    if (value >= 1 && value <= ROMAN_MAX)
        print_roman((int)value, letter_case, &numeral);
    while ((value < 1 || value > ROMAN_MAX) && numeral.length < ROMAN_MAX_LENGTH)
        buffer_add_char(&numeral, '#');
    if (!template_has(template, NUMBER_FILL))
        print_blanks(ROMAN_MAX_LENGTH - (ptrdiff_t)numeral.length, out);
    buffer_add_text(out, buffer_text(&numeral));
}

/* The shifted number, rounded to the template's decimals; a float gets no more digits than it is sure of. */
static bool print_plain(Context *cx, const Number *number, const NumberTemplate *template, int *decimals, Buffer *out)
{
    *decimals = template->after;
    double real = is_float(number) ? number->real * pow(10, template->shift) : 0;
    if (is_float(number) && isfinite(real)) {
        real = number->type == &type_float4 ? (float)real : real;
        buffer_printf(out, "%.0f", fabs(real));
        int spare = (number->type == &type_float4 ? FLT_DIG : DBL_DIG) - (int)out->length;
        *decimals = MIN(*decimals, MAX(spare, 0));
        out->length = 0;
        buffer_printf(out, "%.*f", *decimals, real);
        return true;
    }
    Numeric n = is_float(number) ? numeric_from_double(cx, real, DBL_DIG) : number->exact;
    if ((template->shift && !scale_by_ten(cx, n, template->shift, &n)) ||
        !numeric_round(cx, n, *decimals, ROUND_HALF_AWAY, &n))
        return false;
    numeric_print(n, out);
    return true;
}

/* Places are those of the template's digits and point, counted from 0. */
typedef struct Layout {
    const NumberTemplate *template;
    Buffer *out;
    const char *digits; /* with their point, and no sign */
    int length;
    bool negative, trims;
    int blanks;     /* places before the first digit */
    int last_shown; /* in `digits`, when zeros at the end are trimmed; else -1 */
    int place, last_place;
    bool sign_pending;  /* it goes before the first digit */
    bool digit_written; /* at the latest place */
    bool has_ended;     /* the template has more places than there are digits */
} Layout;

static bool trims_all_decimals(const Layout *layout)
{
    return layout->last_shown >= 0 && layout->digits[layout->last_shown] == '.';
}

static void print_leading_sign(Layout *layout)
{
    const NumberTemplate *template = layout->template;
    char sign = layout->negative ? '-' : layout->trims ? 0 : ' ';
    if (template_has(template, NUMBER_ANCHORED_SIGN))
        sign = !template->sign_leads ? 0 : layout->negative ? '-' : '+';
    else if (template_has(template, NUMBER_BRACKETS) && layout->negative)
        sign = '<';
    if (sign)
        buffer_add_char(layout->out, sign);
    layout->sign_pending = false;
}

static void print_trailing_sign(const Layout *layout)
{
    const NumberTemplate *template = layout->template;
    if (template_has(template, NUMBER_BRACKETS) && !layout->sign_pending && (layout->negative || !layout->trims))
        buffer_add_char(layout->out, layout->negative ? '>' : ' ');
    else if (template_has(template, NUMBER_ANCHORED_SIGN) && !template->sign_leads)
        buffer_add_char(layout->out, layout->negative ? '-' : '+');
}

static void print_place(Layout *layout, NumberCode code, bool has_decimals)
{
    int first_zero = layout->template->first_zero, at = layout->place - layout->blanks;
    bool is_zero_filled = first_zero && layout->place >= first_zero - 1;
    /* The 0 of 0.5 shows only if the template asks for it, or if nothing else would. */
    bool is_lone_zero = !first_zero && at <= 0 && layout->digits[0] == '0' && has_decimals;
    bool shows = at < 0 ? is_zero_filled : !is_lone_zero || trims_all_decimals(layout);
    if (shows && layout->sign_pending)
        print_leading_sign(layout);

    char c = at < 0 ? '0' : layout->digits[MIN(at, layout->length)];
    bool is_trimmed = layout->last_shown >= 0 && at > layout->last_shown && code != NUMBER_ZERO;
    layout->has_ended = !c && !is_trimmed;
    layout->digit_written = shows && !is_trimmed && !is_lone_zero && c != '.';
    if (!shows)
        print_blanks(!layout->trims, layout->out);
    else if (c && !is_trimmed)
        buffer_add_char(layout->out, c);
    if (layout->place++ == layout->last_place && !layout->has_ended)
        print_trailing_sign(layout);
}

static void print_item(Layout *layout, const TemplateItem *item, bool has_decimals)
{
    Buffer *out = layout->out;
    NumberCode code = item->pattern->code;
    if (code <= NUMBER_POINT)
        print_place(layout, code, has_decimals);
    else if (code == NUMBER_GROUP && layout->digit_written)
        buffer_add_char(out, ',');
    else if (code == NUMBER_SIGN || code == (layout->negative ? NUMBER_MINUS : NUMBER_PLUS))
        buffer_add_char(out, layout->negative ? '-' : '+');
    else if (code == NUMBER_GROUP || code == NUMBER_MINUS || code == NUMBER_PLUS || code == NUMBER_CURRENCY)
        print_blanks(!layout->trims || code == NUMBER_CURRENCY, out);
    else if (code == NUMBER_ORDINAL && !layout->negative && !template_has(layout->template, NUMBER_POINT) &&
             layout->digits[0] != '#')
        print_ordinal_suffix(text_of(layout->digits), item->letter_case, out);
}

static Layout lay_out(const NumberTemplate *template, Buffer *plain, int decimals, Buffer *out)
{
    int before = template->before + template->shift;
    Layout layout = {template, out, .negative = *buffer_string(plain) == '-',
                     .trims = template_has(template, NUMBER_FILL)};
    layout.digits = plain->data + layout.negative;
    layout.blanks = before - (int)strcspn(layout.digits, ".");
    if (layout.blanks < 0) {
        plain->length = 0;
        print_hashes(before, decimals, plain);
        layout.digits = buffer_string(plain);
        layout.blanks = 0;
    }
    layout.length = (int)strlen(layout.digits);
    layout.sign_pending = !template_has(template, NUMBER_MINUS) && !template_has(template, NUMBER_SIGN);
    layout.last_place = before + decimals + template_has(template, NUMBER_POINT) - 1;
    layout.last_shown = -1;
    if (layout.trims && template_has(template, NUMBER_POINT) && strchr(layout.digits, '.')) {
        layout.last_shown = layout.length - 1;
        while (layout.digits[layout.last_shown] == '0' && layout.last_shown > template->last_zero - layout.blanks)
            layout.last_shown--;
        layout.last_place = layout.blanks + layout.last_shown;
    }
    return layout;
}

static Number number_of(const Type *type, Value value)
{
    if (type == &type_numeric)
        return (Number){type, value.numeric};
    if (type->storage == STORAGE_FLOAT)
        return (Number){type, .real = value.real};
    return (Number){type, numeric_from_int(value.integer), (double)value.integer};
}

static bool print_number(Context *cx, const Number *number, const NumberTemplate *template, Buffer *out)
{
    if (template_has(template, NUMBER_SCIENTIFIC))
        return print_scientific(cx, number, template, out);
    Buffer plain = {cx->arena};
    int decimals;
    if (!print_plain(cx, number, template, &decimals, &plain))
        return false;
    Layout layout = lay_out(template, &plain, decimals, out);
    for (size_t i = 0; i < template->items.count && !layout.has_ended; i++) {
        const TemplateItem *item = &template->items.items[i];
        if (!item->pattern)
            buffer_add_text(out, item->text);
        else if (item->pattern->code == NUMBER_ROMAN)
            print_as_roman(number, template, item->letter_case, out);
        else if (!template_has(template, NUMBER_ROMAN))
            print_item(&layout, item, decimals > 0);
    }
    return true;
}

bool number_to_char(Call *call, const Value *args, Value *result)
{
    const NumberTemplate *template = number_template(call, args[1].text);
    Number number = number_of(call->function->args[0], args[0]);
    Buffer out = {call->cx->arena};
    return template && print_number(call->cx, &number, template, &out) &&
           return_value(value_text(buffer_text(&out)), result);
}
