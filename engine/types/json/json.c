#include "engine/types/json/json.h"
#include "engine/base/ascii.h"
#include "engine/types/number_text.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/utf8.h"

const char *json_plain_end(const char *at, const char *end)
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

static const char escape_letters[] = "\"\\bfnrt/", escaped_bytes[] = "\"\\\b\f\n\r\t/";

void json_print_string(Text string, Buffer *out)
{
    buffer_add_char(out, '"');
    for (size_t done = 0; done < string.length; done++) {
        const char *at = string.data + done;
        size_t plain = (size_t)(json_plain_end(at, string.data + string.length) - at);
        buffer_add(out, at, plain);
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

size_t json_number_length(Text text)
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

typedef struct Reader {
    Context *cx;
    const char *at, *end;
    JsonbBuilder *builder;
} Reader;

/* The next byte that is not white space; 0 at the end. */
static inline char peek(Reader *reader)
{
    while (reader->at < reader->end && json_is_space(*reader->at))
        reader->at++;
    return reader->at < reader->end ? *reader->at : '\0';
}

static inline bool accept(Reader *reader, char wanted)
{
    bool found = peek(reader) == wanted;
    reader->at += found;
    return found;
}

static bool fail_expecting(Reader *reader, const char *wanted)
{
    enum { MOST_SHOWN = 40 };
    if (reader->at >= reader->end)
        return fail_syntax(reader->cx, "The input string ended unexpectedly.");
    Text found = utf8_clip((Text){reader->at, (size_t)(reader->end - reader->at)}, MOST_SHOWN);
    return fail_syntax(reader->cx, format(reader->cx, "Expected %s, but found \"%.*s\".", wanted, TEXT_ARGS(found)));
}

/* The reader is past the opening quote. */
static bool read_string(Reader *reader, void (*add)(JsonbBuilder *, Text))
{
    const char *start = reader->at;
    bool has_escapes = false;
    while ((reader->at = json_plain_end(reader->at, reader->end)) < reader->end && *reader->at != '"') {
        if (*reader->at != '\\')
            return fail_syntax(reader->cx,
                               format(reader->cx, "Character with value 0x%02x must be escaped.", *reader->at));
        if (read_code_unit(reader->at, reader->end) < 0 &&
            (reader->end - reader->at < 2 || !memchr(escape_letters, reader->at[1], sizeof(escape_letters) - 1)))
            return fail_expecting(reader, "a valid escape sequence");
        reader->at += 2;
        has_escapes = true;
    }
    if (reader->at == reader->end)
        return fail_expecting(reader, "a quote");
    Text string = {start, (size_t)(reader->at++ - start)};
    if (!reader->builder)
        return true;
    if (has_escapes && !json_unescape(reader->cx, string, &string))
        return false;
    add(reader->builder, string);
    return true;
}

static bool read_number(Reader *reader)
{
    Text text = {reader->at, json_number_length((Text){reader->at, (size_t)(reader->end - reader->at)})};
    if (text.length == 0)
        return fail_expecting(reader, "JSON value");
    reader->at += text.length;
    if (!reader->builder)
        return true;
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

static bool read_word(Reader *reader, Text word)
{
    if ((size_t)(reader->end - reader->at) < word.length || memcmp(reader->at, word.data, word.length) != 0)
        return fail_expecting(reader, "JSON value");
    reader->at += word.length;
    if (reader->builder && word.data[0] == 'n')
        jsonb_add_null(reader->builder);
    else if (reader->builder)
        jsonb_add_boolean(reader->builder, word.data[0] == 't');
    return true;
}

static bool read_value(Reader *reader);

static bool read_key(Reader *reader)
{
    if (!accept(reader, '"'))
        return fail_expecting(reader, "string");
    return read_string(reader, jsonb_add_key) && (accept(reader, ':') || fail_expecting(reader, "\":\""));
}

static bool read_container(Reader *reader, JsonKind kind)
{
    stack_check();
    reader->at++;
    char closer = kind == JSON_OBJECT ? '}' : ']';
    size_t opened = reader->builder ? jsonb_begin(reader->builder, kind) : 0;
    if (!accept(reader, closer)) {
        do {
            if ((kind == JSON_OBJECT && !read_key(reader)) || !read_value(reader))
                return false;
        } while (accept(reader, ','));
        if (!accept(reader, closer))
            return fail_expecting(reader, kind == JSON_OBJECT ? "\",\" or \"}\"" : "\",\" or \"]\"");
    }
    if (reader->builder)
        jsonb_end(reader->builder, opened);
    return true;
}

static bool read_value(Reader *reader)
{
    switch (peek(reader)) {
    case '{':
        return read_container(reader, JSON_OBJECT);
    case '[':
        return read_container(reader, JSON_ARRAY);
    case '"':
        reader->at++;
        return read_string(reader, jsonb_add_string);
    case 't':
        return read_word(reader, TEXT("true"));
    case 'f':
        return read_word(reader, TEXT("false"));
    case 'n':
        return read_word(reader, TEXT("null"));
    default:
        return read_number(reader);
    }
}

bool json_parse(Context *cx, Text text, JsonbBuilder *builder)
{
    const char *start = text.length ? text.data : "";
    Reader reader = {cx, start, start + text.length, builder};
    if (!read_value(&reader))
        return false;
    peek(&reader);
    return reader.at == reader.end || fail_expecting(&reader, "end of input");
}

bool json_to_jsonb(Context *cx, Text text, Value *result)
{
    /* Most documents are built in these, and leave nothing in the arena but themselves. */
    char bytes[4096];
    size_t starts[256];
    JsonbMember members[64];
    JsonbBuilder builder = {
        {cx->arena, bytes, 0, sizeof(bytes)}, {starts, 0, COUNT_OF(starts)}, {members, 0, COUNT_OF(members)}};
    return json_parse(cx, text, &builder) && jsonb_finish(cx, &builder, result);
}
