/* format(), quoting, and numbers for people to read. */
#include "engine/base/ascii.h"
#include "engine/base/identifier.h"
#include "engine/functions/strings/strings.h"
#include "engine/types/containers/array.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include <ctype.h>

/* Writes an argument as format() does for %s, %I or %L. */
static bool convert(Call *call, const Value *args, size_t place, char conversion, Buffer *out)
{
    if (call->nulls[place]) {
        buffer_add_string(out, conversion == 'L' ? "NULL" : "");
        return conversion != 'I' ||
               fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "null values cannot be formatted as an SQL identifier");
    }
    if (conversion == 's')
        return call->types[place]->output(call->cx, call->types[place], args[place], out);
    Text text;
    if (!argument_text(call, args, place, &text))
        return false;
    if (conversion == 'L')
        literal_print(out, text);
    else
        identifier_print(out, text_string(call->cx->arena, text));
    return true;
}

static bool quote(Call *call, const Value *args, Value *result)
{
    Buffer out = {call->cx->arena};
    return convert(call, args, 0, *(const char *)call->function->data, &out) && return_buffer(call, &out, result);
}

static bool quote_any(Call *call, const Value *args, Value *result)
{
    if (call->types[0] == &type_bool && !call->nulls[0]) /* as its cast to text spells it */
        return return_text(args[0].integer ? TEXT("'true'") : TEXT("'false'"), result);
    return quote(call, args, result);
}

typedef struct Formatter {
    Call *call;
    const Value *args;
    Text rest;
    size_t next_argument;
    Buffer out;
} Formatter;

static bool fail_format(Formatter *f, const char *message, const char *hint)
{
    return error_set(f->call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, message, .hint = hint);
}

static bool accept(Formatter *f, char wanted)
{
    bool found = f->rest.length && f->rest.data[0] == wanted;
    f->rest = text_after(f->rest, found);
    return found;
}

/* Leaves -1 if there are no digits. */
static bool take_number(Formatter *f, int64_t *number)
{
    for (*number = -1; f->rest.length && isdigit((uint8_t)f->rest.data[0]); f->rest = text_after(f->rest, 1)) {
        *number = MAX(*number, 0) * 10 + (f->rest.data[0] - '0');
        if (*number > INT32_MAX)
            return fail(f->call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "number is out of range");
    }
    return true;
}

/* The argument numbered `position`, or else the next one. */
static bool take_argument(Formatter *f, int64_t position, size_t *place)
{
    if (position == 0)
        return fail_format(f, "format specifies argument 0, but arguments are numbered from 1", NULL);
    *place = position > 0 ? (size_t)position : f->next_argument;
    f->next_argument = *place + 1;
    return *place < f->call->count || fail_format(f, "too few arguments for format()", NULL);
}

/* The asterisk has been taken. */
static bool take_width_argument(Formatter *f, int64_t *width)
{
    int64_t position;
    size_t place;
    if (!take_number(f, &position))
        return false;
    if (position >= 0 && !accept(f, '$'))
        return fail_format(f, "width argument position must be ended by \"$\"", NULL);
    if (!take_argument(f, position, &place))
        return false;
    Value value = {{0}};
    Text text;
    if (!f->call->nulls[place] && (!argument_text(f->call, f->args, place, &text) ||
                                   !type_int4.input(f->call->cx, &type_int4, NO_TYPMOD, text, &value)))
        return false;
    *width = value.integer;
    return *width != INT32_MIN || fail(f->call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "number is out of range");
}

/* Pads what was written from `start` on. A negative width pads on the right. */
static bool pad_to(Formatter *f, size_t start, int64_t width)
{
    size_t wanted = (size_t)(width < 0 ? -width : width);
    Text written = text_after(buffer_text(&f->out), start);
    size_t padding = wanted ? wanted - MIN(wanted, utf8_length(written)) : 0;
    if (!check_text_length(f->call->cx, f->out.length + padding))
        return false;
    char *end = buffer_reserve(&f->out, padding), *begin = end - written.length;
    if (width > 0)
        memmove(begin + padding, begin, written.length);
    memset(width > 0 ? begin : end, ' ', padding);
    f->out.length += padding;
    return true;
}

/* [position$][-][width]conversion */
static bool apply_specifier(Formatter *f)
{
    static const char hint[] = "For a single \"%\" use \"%%\".";
    int64_t position = -1, width;
    bool on_left = false;
    if (!take_number(f, &width))
        return false;
    if (width < 0 || accept(f, '$')) {
        position = width;
        while (accept(f, '-'))
            on_left = true;
        if (!take_number(f, &width))
            return false;
    }
    if (width < 0 && !accept(f, '*'))
        width = 0;
    else if (width < 0 && !take_width_argument(f, &width))
        return false;

    if (f->rest.length == 0)
        return fail_format(f, "unterminated format() type specifier", hint);
    const char *conversion = f->rest.data;
    if (!accept(f, 's') && !accept(f, 'I') && !accept(f, 'L'))
        return fail_format(f,
                           format(f->call->cx, "unrecognized format() type specifier \"%.*s\"",
                                  (int)utf8_size(*conversion), conversion),
                           hint);
    size_t place, start = f->out.length;
    return take_argument(f, position, &place) && convert(f->call, f->args, place, *conversion, &f->out) &&
           pad_to(f, start, on_left && width > 0 ? -width : width);
}

static bool format_text(Call *call, const Value *args, Value *result)
{
    if (call->nulls[0])
        return call_return_null(call);
    Formatter f = {call, args, args[0].text, 1, {call->cx->arena}};
    while (f.rest.length) {
        if (!accept(&f, '%')) {
            buffer_add_char(&f.out, f.rest.data[0]);
            f.rest = text_after(f.rest, 1);
        } else if (accept(&f, '%')) {
            buffer_add_char(&f.out, '%');
        } else if (!apply_specifier(&f)) {
            return false;
        }
    }
    return return_buffer(call, &f.out, result);
}

/* Moves a quoted or plain identifier from *rest to `name`. False if there is none. */
static bool take_identifier(Text *rest, Buffer *name)
{
    const char *at = rest->data, *end = text_end(*rest);
    if (at < end && *at == '"') {
        for (at++; at < end && (*at != '"' || (at + 1 < end && at[1] == '"')); at += *at == '"' ? 2 : 1)
            buffer_add_char(name, *at);
        if (at++ == end)
            return false;
    } else {
        for (; at < end && (isalpha((uint8_t)*at) || *at == '_' || (uint8_t)*at >= 0x80 ||
                            (name->length && (isdigit((uint8_t)*at) || *at == '$')));
             at++)
            buffer_add_char(name, (char)tolower((uint8_t)*at));
    }
    *rest = text_between(at, end);
    return name->length > 0;
}

static bool parse_ident(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    DatumList names = {0};
    for (Text rest = args[0].text;; rest = text_after(rest, 1)) {
        Buffer name = {cx->arena};
        skip_spaces(&rest);
        if (!take_identifier(&rest, &name))
            break;
        list_push(cx->arena, &names, (Datum){value_text(buffer_text(&name))});
        skip_spaces(&rest);
        if (rest.length == 0 || (rest.data[0] != '.' && !args[1].integer))
            return array_make_list(cx, &type_text, names.items, names.count, result);
        if (rest.data[0] != '.')
            break;
    }
    return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "string is not a valid identifier: \"%.*s\"",
                TEXT_ARGS(args[0].text));
}

/* In two's complement, with this many bits to a digit. */
static bool to_base(Call *call, const Value *args, Value *result)
{
    unsigned bits = *(const unsigned *)call->function->data;
    uint64_t number = call->function->args[0] == &type_int4 ? (uint32_t)args[0].integer : (uint64_t)args[0].integer;
    size_t length = MAX(divide_up(bit_length(number), bits), 1);
    char *digits = arena_allocate(call->cx->arena, length);
    for (size_t i = length; i-- > 0; number >>= bits)
        digits[i] = "0123456789abcdef"[number & ((1U << bits) - 1)];
    return return_text((Text){digits, length}, result);
}

static const char *const size_units[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};

/* Each unit serves up to 10239 of it, after rounding. */
static bool size_pretty(Call *call, const Value *args, Value *result)
{
    Numeric size = call->function->args[0] == &type_int8 ? numeric_from_int(args[0].integer) : args[0].numeric;
    Numeric shown = size;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(size_units) && numeric_compare(numeric_abs(shown), numeric_from_int(10240)) >= 0)
        if (!numeric_divide_to(call->cx, size, numeric_from_int((int64_t)1 << (10 * ++unit)), 0, ROUND_HALF_AWAY,
                               &shown))
            return false;
    Buffer out = {call->cx->arena};
    numeric_print(shown, &out);
    buffer_printf(&out, " %s", size_units[unit]);
    return return_buffer(call, &out, result);
}

static bool size_bytes(Call *call, const Value *args, Value *result)
{
    Text text = text_trim(args[0].text), number = text;
    while (number.length && isalpha((uint8_t)number.data[number.length - 1]))
        number.length--;
    Text name = text_after(text, number.length);
    size_t unit = 0;
    while (name.length && !text_is_word(name, "b") && unit < COUNT_OF(size_units) &&
           !text_is_word(name, size_units[unit]))
        unit++;
    Numeric size;
    bool parsed = unit < COUNT_OF(size_units) && numeric_parse(call->cx, number, &size);
    if (!parsed && !error_is(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE))
        return error_set(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE,
                         format(call->cx, "invalid size: \"%.*s\"", TEXT_ARGS(args[0].text)),
                         .hint = "Valid units are \"bytes\", \"B\", \"kB\", \"MB\", \"GB\", \"TB\", and \"PB\".");
    return parsed && numeric_multiply(call->cx, size, numeric_from_int((int64_t)1 << (10 * unit)), &size) &&
           (numeric_to_int(size, &result->integer) || fail_out_of_range(call->cx, &type_int8));
}

static const unsigned binary_digit = 1, octal_digit = 3, hex_digit = 4;

static const Function functions[] = {
    {"format", {&type_text}, &type_text, STABLE, format_text},
    {"format", {&type_text, &type_any}, &type_text, STABLE | VARIADIC, format_text},
    {"quote_ident", {&type_text}, &type_text, STRICT, quote, .data = "I"},
    {"quote_literal", {&type_text}, &type_text, STRICT, quote, .data = "L"},
    {"quote_literal", {&type_anyelement}, &type_text, STABLE | STRICT, quote_any, .data = "L"},
    {"quote_nullable", {&type_text}, &type_text, IMMUTABLE, quote, .data = "L"},
    {"quote_nullable", {&type_anyelement}, &type_text, STABLE, quote_any, .data = "L"},
    {"parse_ident",
     {&type_text, &type_bool},
     &type_text_array,
     STRICT,
     parse_ident,
     .arg_names = (const char *const[]){"str", "strict"},
     .defaults = (const char *const[]){"true", NULL}},
    {"to_bin", {&type_int4}, &type_text, TOTAL, to_base, .data = &binary_digit},
    {"to_bin", {&type_int8}, &type_text, TOTAL, to_base, .data = &binary_digit},
    {"to_oct", {&type_int4}, &type_text, TOTAL, to_base, .data = &octal_digit},
    {"to_oct", {&type_int8}, &type_text, TOTAL, to_base, .data = &octal_digit},
    {"to_hex", {&type_int4}, &type_text, TOTAL, to_base, .data = &hex_digit},
    {"to_hex", {&type_int8}, &type_text, TOTAL, to_base, .data = &hex_digit},
    {"pg_size_pretty", {&type_int8}, &type_text, STRICT, size_pretty},
    {"pg_size_pretty", {&type_numeric}, &type_text, STRICT, size_pretty},
    {"pg_size_bytes", {&type_text}, &type_int8, STRICT, size_bytes},
};

const FunctionFamily string_format_family = {"Formatting and quoting", FAMILY_FUNCTIONS(functions)};
