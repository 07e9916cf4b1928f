#include "engine/types/json/json.h"
#include "engine/base/ascii.h"
#include "engine/base/bytes.h"
#include "engine/types/number_text.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/utf8.h"

INLINE const char *plain_end(const char *at, const char *end)
{
    const uint64_t ones = 0x0101010101010101;
    for (uint64_t word; end - at >= (ptrdiff_t)sizeof(word); at += sizeof(word)) {
        memcpy(&word, at, sizeof(word));
        uint64_t special = ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | (word - ones * ' ');
        special &= ~word & ones * 0x80;
        if (special)
            return at + __builtin_ctzll(special) / 8;
    }
    while (at < end && *at != '"' && *at != '\\' && (uint8_t)*at >= ' ')
        at++;
    return at;
}

const char *json_plain_end(const char *at, const char *end)
{
    return plain_end(at, end);
}

static const char escape_letters[] = "\"\\bfnrt/", escaped_bytes[] = "\"\\\b\f\n\r\t/";

void json_print_string(Text string, Buffer *out)
{
    buffer_add_char(out, '"');
    for (size_t done = 0; done < string.length; done++) {
        const char *at = string.data + done;
        size_t plain = (size_t)(plain_end(at, string.data + string.length) - at);
        buffer_add_short(out, (Text){at, plain});
        done += plain;
        if (done == string.length)
            break;
        const char *known = memchr(escaped_bytes, at[plain], sizeof(escaped_bytes) - 1);
        if (known)
            buffer_add(out, (char[]){'\\', escape_letters[known - escaped_bytes]}, 2);
        else
            buffer_printf(out, "\\u%04x", at[plain]);
    }
    buffer_add_char(out, '"');
}

static bool fail_syntax(Context *cx, const char *detail)
{
    return error_set(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "invalid input syntax for type json", detail);
}

/* The code unit of the \uXXXX at `at`, or -1. */
static int32_t read_code_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6 && unit >= 0; i++)
        unit = hex_digit_value(at[i]) < 0 ? -1 : unit * 16 + hex_digit_value(at[i]);
    return unit;
}

static bool unescape_code_point(Context *cx, const char **at, const char *end, Buffer *out)
{
    int32_t code = read_code_unit(*at, end);
    *at += 6;
    if (code == 0)
        return error_set(cx, SQLSTATE_UNTRANSLATABLE_CHARACTER, "unsupported Unicode escape sequence",
                         "\\u0000 cannot be converted to text.");
    if (code >= 0xd800 && code <= 0xdfff) {
        int32_t low = read_code_unit(*at, end);
        if (code >= 0xdc00 || low < 0xdc00 || low > 0xdfff)
            return fail_syntax(cx, "Unicode low surrogate must follow a high surrogate.");
        code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
        *at += 6;
    }
    buffer_add_code_point(out, (uint32_t)code);
    return true;
}

bool json_unescape(Context *cx, Text escaped, Text *string)
{
    *string = escaped;
    const char *at = escaped.data, *end = at + escaped.length;
    if (json_plain_end(at, end) == end)
        return true;
    Buffer out = {cx->arena};
    while (at < end) {
        if (*at != '\\') {
            buffer_add_char(&out, *at++);
        } else if (at[1] != 'u') {
            buffer_add_char(&out, escaped_bytes[strchr(escape_letters, at[1]) - escape_letters]);
            at += 2;
        } else if (!unescape_code_point(cx, &at, end, &out)) {
            return false;
        }
    }
    *string = buffer_text(&out);
    return true;
}

INLINE size_t number_length(Text text)
{
    size_t start = text.length && text.data[0] == '-', at = skip_digits(text, start);
    if (at == start || (text.data[start] == '0' && at > start + 1))
        return 0;
    if (at < text.length && text.data[at] == '.') {
        start = at + 1;
        at = skip_digits(text, start);
    }
    if (at > start && at < text.length && (text.data[at] | 0x20) == 'e') {
        start = at + 1 + (at + 1 < text.length && (text.data[at + 1] == '+' || text.data[at + 1] == '-'));
        at = skip_digits(text, start);
    }
    return at == start ? 0 : at;
}

size_t json_number_length(Text text)
{
    return number_length(text);
}

/* Each step of the reader takes the place where it starts, and returns where it ends, or NULL after an error. The place
 * is not kept here, so that it stays in a register. */
typedef struct Reader {
    Context *cx;
    const char *end;
    JsonbBuilder *builder; /* NULL to check only */
} Reader;

/* Moves to the next byte that is not white space, and gives it; 0 at the end. */
INLINE char peek(const char **at, const char *end)
{
    for (; *at < end; ++*at)
        if (**at > ' ' || !json_is_space(**at))
            return **at;
    return '\0';
}

static const char *fail_expecting(const Reader *reader, const char *at, const char *wanted)
{
    enum { MOST_SHOWN = 40 };
    Text found = utf8_clip((Text){at, (size_t)(reader->end - at)}, MOST_SHOWN);
    fail_syntax(reader->cx, found.length
                                ? format(reader->cx, "Expected %s, but found \"%.*s\".", wanted, TEXT_ARGS(found))
                                : "The input string ended unexpectedly.");
    return NULL;
}

/* For a string that is not plain: `at` is its first byte that is not. Returns the place of the closing quote. */
static const char *read_escaped(const Reader *reader, const char *at, Text *string)
{
    for (; at < reader->end && *at != '"'; at = plain_end(at + 2, reader->end)) {
        if (*at != '\\') {
            fail_syntax(reader->cx, format(reader->cx, "Character with value 0x%02x must be escaped.", *at));
            return NULL;
        }
        if (read_code_unit(at, reader->end) < 0 &&
            (reader->end - at < 2 || !memchr(escape_letters, at[1], sizeof(escape_letters) - 1)))
            return fail_expecting(reader, at, "a valid escape sequence");
    }
    if (at == reader->end)
        return fail_expecting(reader, at, "a quote");
    string->length = (size_t)(at - string->data);
    return !reader->builder || json_unescape(reader->cx, *string, string) ? at : NULL;
}

INLINE const char *read_string(const Reader *reader, const char *quote, void (*add)(JsonbBuilder *, Text))
{
    const char *at = plain_end(quote + 1, reader->end);
    Text string = {quote + 1, (size_t)(at - quote - 1)};
    if (UNLIKELY(at == reader->end || *at != '"')) {
        Text unescaped = string;
        if (!(at = read_escaped(reader, at, &unescaped)))
            return NULL;
        string = unescaped;
    }
    if (reader->builder)
        add(reader->builder, string);
    return at + 1;
}

static bool add_number(const Reader *reader, Text text)
{
    Numeric number;
    int64_t coefficient;
    int scale;
    if (decimal_parse(text, &coefficient, &scale))
        number = numeric_inline(coefficient, scale);
    else if (!numeric_parse(reader->cx, text, &number))
        return false;
    jsonb_add_number(reader->builder, number);
    return true;
}

INLINE const char *read_number(const Reader *reader, const char *at)
{
    size_t length = number_length((Text){at, (size_t)(reader->end - at)});
    if (length == 0)
        return fail_expecting(reader, at, "JSON value");
    return !reader->builder || add_number(reader, (Text){at, length}) ? at + length : NULL;
}

INLINE const char *read_word(const Reader *reader, const char *at, Text word)
{
    if ((size_t)(reader->end - at) < word.length || memcmp(at, word.data, word.length) != 0)
        return fail_expecting(reader, at, "JSON value");
    if (reader->builder && word.data[0] == 'n')
        jsonb_add_null(reader->builder);
    else if (reader->builder)
        jsonb_add_boolean(reader->builder, word.data[0] == 't');
    return at + word.length;
}

static const char *read_container(const Reader *reader, const char *at);

INLINE const char *read_value(const Reader *reader, const char *at)
{
    char first = peek(&at, reader->end);
    if (first == '"')
        return read_string(reader, at, jsonb_add_string);
    if (first <= '9')
        return read_number(reader, at);
    if (first == '{' || first == '[')
        return read_container(reader, at);
    if (first == 't')
        return read_word(reader, at, TEXT("true"));
    return first == 'f' ? read_word(reader, at, TEXT("false")) : read_word(reader, at, TEXT("null"));
}

INLINE const char *read_key(const Reader *reader, const char *at)
{
    if (peek(&at, reader->end) != '"')
        return fail_expecting(reader, at, "string");
    if (!(at = read_string(reader, at, jsonb_add_key)))
        return NULL;
    return peek(&at, reader->end) == ':' ? at + 1 : fail_expecting(reader, at, "\":\"");
}

static const char *read_container(const Reader *reader, const char *at)
{
    stack_check();
    bool is_object = *at++ == '{';
    char closer = is_object ? '}' : ']';
    size_t opened = reader->builder ? jsonb_begin(reader->builder, is_object ? JSON_OBJECT : JSON_ARRAY) : 0;
    for (bool more = peek(&at, reader->end) != closer; more; at += more) {
        if ((is_object && !(at = read_key(reader, at))) || !(at = read_value(reader, at)))
            return NULL;
        char next = peek(&at, reader->end);
        more = next == ',';
        if (!more && next != closer)
            return fail_expecting(reader, at, is_object ? "\",\" or \"}\"" : "\",\" or \"]\"");
    }
    if (reader->builder)
        jsonb_end(reader->builder, opened);
    return at + 1;
}

bool json_parse(Context *cx, Text text, JsonbBuilder *builder)
{
    const char *at = text.length ? text.data : "";
    Reader reader = {cx, at + text.length, builder};
    if (!(at = read_value(&reader, at)))
        return false;
    peek(&at, reader.end);
    return at == reader.end || fail_expecting(&reader, at, "end of input");
}

bool json_to_jsonb(Context *cx, Text text, Value *result)
{
    /* Most documents are built in these, and leave nothing in the arena but themselves. */
    char bytes[4096];
    size_t starts[256];
    size_t members[64];
    JsonbBuilder builder = {
        {cx->arena, bytes, 0, sizeof(bytes)}, {starts, 0, COUNT_OF(starts)}, {members, 0, COUNT_OF(members)}};
    return json_parse(cx, text, &builder) && jsonb_finish(cx, &builder, result);
}
