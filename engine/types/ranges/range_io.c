#include "engine/types/ranges/range_io.h"
#include "engine/base/bytes.h"
#include "engine/types/containers/cell.h"
#include "engine/types/digits.h"
#include "engine/types/methods.h"
#include "engine/types/ranges/range.h"

/* Text */

typedef struct Reader {
    Context *cx;
    const Type *type;
    Text whole, rest;
} Reader;

static bool malformed(const Reader *reader, const char *detail)
{
    return error_set(reader->cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, .detail = detail,
                     .message = format(reader->cx, "malformed %s literal: \"%.*s\"",
                                       reader->type->kind == 'r' ? "range" : "multirange", TEXT_ARGS(reader->whole)));
}

static bool read_bound(Reader *reader, Datum *bound)
{
    const Type *subtype = range_family(reader->type)->subtype;
    Buffer content = {reader->cx->arena};
    size_t before = reader->rest.length;
    if (!element_take_text(&reader->rest, ",)]", &content))
        return malformed(reader, "Unexpected end of input.");
    *bound = (Datum){.is_null = reader->rest.length == before};
    return bound->is_null || subtype->input(reader->cx, subtype, NO_TYPMOD, buffer_text(&content), &bound->value);
}

static bool read_range(Reader *reader, Value *result)
{
    Text *rest = &reader->rest, word;
    skip_spaces(rest);
    Text after_word = *rest;
    if (take_bytes(&after_word, strlen("empty"), &word) && text_is_word(word, "empty")) {
        *rest = after_word;
        *result = value_text((Text){0});
        return true;
    }
    Datum lower, upper;
    bool has_lower = take_char(rest, '[');
    if (!has_lower && !take_char(rest, '('))
        return malformed(reader, "Missing left parenthesis or bracket.");
    if (!read_bound(reader, &lower))
        return false;
    if (!take_char(rest, ','))
        return malformed(reader, "Missing comma after lower bound.");
    if (!read_bound(reader, &upper))
        return false;
    bool has_upper = take_char(rest, ']');
    if (!has_upper && !take_char(rest, ')'))
        return malformed(reader, "Too many commas.");
    return range_make(reader->cx, range_family(reader->type),
                      (ValueRange){bound_lower(lower, has_lower), bound_upper(upper, has_upper)}, result);
}

static bool take_mark(Reader *reader, char mark)
{
    skip_spaces(&reader->rest);
    return take_char(&reader->rest, mark);
}

static bool read_end(const Reader *reader)
{
    return !text_trim(reader->rest).length || malformed(reader, "Junk after the end.");
}

bool range_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    Reader reader = {cx, type, text, text};
    return read_range(&reader, result) && read_end(&reader);
}

bool multirange_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    const Type *subtype = range_family(type)->subtype;
    Reader reader = {cx, type, text, text};
    RangeList list = {0};
    if (!take_mark(&reader, '{'))
        return malformed(&reader, "Missing left brace.");
    for (bool is_first = true; !take_mark(&reader, '}'); is_first = false) {
        Value range;
        if (!is_first && !take_mark(&reader, ','))
            return malformed(&reader, "Expected comma or end of multirange.");
        if (!read_range(&reader, &range))
            return false;
        ranges_collect(cx->arena, subtype, range, &list);
    }
    *result = ranges_unite(cx->arena, subtype, list);
    return read_end(&reader);
}

static bool print_bound(Context *cx, const Type *subtype, Bound bound, Buffer *out)
{
    size_t start = out->length;
    if (bound_is_infinite(bound))
        return true;
    if (!subtype->output(cx, subtype, bound.value, out))
        return false;
    element_quote(out, start, "()[]", '"', false);
    return true;
}

static bool print_ranges(Context *cx, const Type *type, Text rest, Buffer *out)
{
    const Type *subtype = range_family(type)->subtype;
    for (ValueRange range; range_take(subtype, &rest, &range);) {
        buffer_add_char(out, range.lower.side == BOUND_BEFORE ? '[' : '(');
        if (!print_bound(cx, subtype, range.lower, out))
            return false;
        buffer_add_char(out, ',');
        if (!print_bound(cx, subtype, range.upper, out))
            return false;
        buffer_add_char(out, range.upper.side == BOUND_AFTER ? ']' : ')');
        buffer_add_string(out, rest.length ? "," : "");
    }
    return true;
}

bool range_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_string(out, value.text.length ? "" : "empty");
    return print_ranges(cx, type, value.text, out);
}

bool multirange_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_char(out, '{');
    bool ok = print_ranges(cx, type, value.text, out);
    buffer_add_char(out, '}');
    return ok;
}

/* Binary: a range is these flags and its finite bounds, and a multirange is a count and that many ranges. */

enum { IS_EMPTY = 1, HAS_LOWER = 2, HAS_UPPER = 4, NO_LOWER = 8, NO_UPPER = 16 };

static bool receive_element(Context *cx, const Type *type, Text *bytes, Datum *element)
{
    return element_receive(cx, type, NO_TYPMOD, bytes, element) && (!element->is_null || fail_invalid_binary(cx, type));
}

bool range_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    const Type *subtype = range_family(type)->subtype;
    Datum lower = DATUM_NULL, upper = DATUM_NULL;
    uint8_t flags;
    if (!take_byte(&bytes, &flags))
        return fail_invalid_binary(cx, type);
    if ((!(flags & (IS_EMPTY | NO_LOWER)) && !receive_element(cx, subtype, &bytes, &lower)) ||
        (!(flags & (IS_EMPTY | NO_UPPER)) && !receive_element(cx, subtype, &bytes, &upper)))
        return false;
    if (bytes.length)
        return fail_invalid_binary(cx, type);
    *result = value_text((Text){0});
    ValueRange range = {bound_lower(lower, flags & HAS_LOWER), bound_upper(upper, flags & HAS_UPPER)};
    return flags & IS_EMPTY || range_make(cx, range_family(type), range, result);
}

bool multirange_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    const RangeFamily *family = range_family(type);
    RangeList list = {0};
    int32_t count;
    if (!take_int32(&bytes, &count) || count < 0)
        return fail_invalid_binary(cx, type);
    for (Datum range; count > 0; count--) {
        if (!receive_element(cx, family->range, &bytes, &range))
            return false;
        ranges_collect(cx->arena, family->subtype, range.value, &list);
    }
    *result = ranges_unite(cx->arena, family->subtype, list);
    return !bytes.length || fail_invalid_binary(cx, type);
}

static bool send_bound(Context *cx, const Type *subtype, Bound bound, Buffer *out)
{
    return bound_is_infinite(bound) || element_send(cx, subtype, (Datum){bound.value}, out);
}

bool range_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    const Type *subtype = range_family(type)->subtype;
    ValueRange range;
    if (!range_take(subtype, &value.text, &range)) {
        buffer_add_char(out, IS_EMPTY);
        return true;
    }
    BoundSide lower = range.lower.side, upper = range.upper.side;
    buffer_add_char(out, (char)((lower == BOUND_BEFORE) * HAS_LOWER | (upper == BOUND_AFTER) * HAS_UPPER |
                                (lower == BOUND_FIRST) * NO_LOWER | (upper == BOUND_LAST) * NO_UPPER));
    return send_bound(cx, subtype, range.lower, out) && send_bound(cx, subtype, range.upper, out);
}

bool multirange_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    const RangeFamily *family = range_family(type);
    DatumList ranges = ranges_split(cx->arena, family->subtype, value);
    buffer_add_big_endian(out, ranges.count, sizeof(int32_t));
    for (size_t i = 0; i < ranges.count; i++)
        if (!element_send(cx, family->range, ranges.items[i], out))
            return false;
    return true;
}
