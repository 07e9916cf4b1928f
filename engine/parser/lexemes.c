#include "engine/parser/lexemes.h"
#include "engine/parser/grammar.h"
#include "engine/types/methods.h"
#include "engine/types/number_text.h"
#include "engine/types/utf8.h"
#include <ctype.h>

static const char *cut_name(Parser *parser, char *name, size_t length)
{
    if (length <= NAME_MAX_BYTES)
        return name;
    Text kept = utf8_clip((Text){name, length}, NAME_MAX_BYTES);
    notice_set(parser->cx, SEVERITY_NOTICE, SQLSTATE_NAME_TOO_LONG,
               .message = format(parser->cx, "identifier \"%s\" will be truncated to \"%.*s\"", name, TEXT_ARGS(kept)));
    name[kept.length] = '\0';
    return name;
}

/* Before =>, any keyword is an argument's name, as in read_csv(path, null => 'NA'). */
static bool precedes_arrow(const Parser *parser, Text word)
{
    const char *next = word.data + word.length, *end = parser->sql.data + parser->sql.length;
    while (next < end && isspace((unsigned char)*next))
        next++;
    return end - next >= 2 && next[0] == '=' && next[1] == '>';
}

int lex_word(Parser *parser, Span span, Identifier *identifier)
{
    Text word = span_text(parser, span);
    char *folded = arena_allocate(parser->cx->arena, word.length + 1);
    for (size_t i = 0; i < word.length; i++)
        folded[i] = (char)(word.data[i] >= 'A' && word.data[i] <= 'Z' ? word.data[i] | 0x20 : word.data[i]);
    folded[word.length] = '\0';
    const Keyword *keyword = keyword_find((Text){folded, word.length});
    *identifier = (Identifier){cut_name(parser, folded, word.length), span.position};
    return keyword && !precedes_arrow(parser, word) ? keyword->token : TOKEN_IDENTIFIER;
}

/* Reads a quoted token, which the scanner has seen to be closed. */
typedef struct Decoder {
    Parser *parser;
    const char *at, *end;
    Buffer out;
    uint32_t high_surrogate; /* waiting for its pair */
    int position;            /* for faults */
} Decoder;

static Decoder decoder_make(Parser *parser, Span span)
{
    Text text = span_text(parser, span);
    return (Decoder){parser, text.data, text.data + text.length, {parser->cx->arena}, .position = span.position};
}

static void fail_decoding(Decoder *decoder, const char *problem)
{
    parser_fail(decoder->parser, SQLSTATE_SYNTAX_ERROR, decoder->position, "%s", problem);
}

static void end_surrogates(Decoder *decoder)
{
    if (decoder->high_surrogate)
        fail_decoding(decoder, "invalid Unicode surrogate pair");
}

static void add_byte(Decoder *decoder, char byte)
{
    end_surrogates(decoder);
    buffer_add_char(&decoder->out, byte);
}

static void add_code_point(Decoder *decoder, uint32_t code)
{
    bool is_high = code >> 10 == 0xd800 >> 10, is_low = code >> 10 == 0xdc00 >> 10;
    if (is_low != (decoder->high_surrogate != 0))
        fail_decoding(decoder, "invalid Unicode surrogate pair");
    else if (code == 0 || code > UNICODE_MAX)
        fail_decoding(decoder, "invalid Unicode escape value");
    else if (is_low)
        buffer_add_code_point(&decoder->out, 0x10000 + ((decoder->high_surrogate & 0x3ff) << 10 | (code & 0x3ff)));
    else if (!is_high)
        buffer_add_code_point(&decoder->out, code);
    decoder->high_surrogate = is_high ? code : 0;
}

/* Reads up to `most` digits, and returns how many there were. */
static int read_digits(Decoder *decoder, int base, int most, uint32_t *value)
{
    int count = 0;
    for (*value = 0; count < most && decoder->at < decoder->end; count++, decoder->at++) {
        int digit = hex_digit_value(*decoder->at);
        if (digit < 0 || digit >= base)
            break;
        *value = *value * (uint32_t)base + (uint32_t)digit;
    }
    return count;
}

static void read_unicode_escape(Decoder *decoder, int digits, const char *sqlstate)
{
    uint32_t code;
    if (read_digits(decoder, 16, digits, &code) == digits)
        add_code_point(decoder, code);
    else
        parser_fail(decoder->parser, sqlstate, decoder->position, "invalid Unicode escape");
}

static void read_backslash_escape(Decoder *decoder)
{
    static const char letters[] = "bfnrtv", controls[] = "\b\f\n\r\t\v";
    decoder->position = (int)(decoder->at - decoder->parser->sql.data);
    uint32_t byte;
    if (read_digits(decoder, 8, 3, &byte)) {
        add_byte(decoder, (char)byte);
        return;
    }
    char c = *decoder->at++;
    const char *letter = memchr(letters, c, sizeof(letters) - 1);
    if (c == 'u' || c == 'U')
        read_unicode_escape(decoder, c == 'u' ? 4 : 8, SQLSTATE_INVALID_ESCAPE_SEQUENCE);
    else if (c == 'x' && read_digits(decoder, 16, 2, &byte))
        add_byte(decoder, (char)byte);
    else
        add_byte(decoder, letter ? controls[letter - letters] : c);
}

/* Reads from an opening quote to just past its closing one. */
static void read_quoted(Decoder *decoder, bool backslashes)
{
    char quote = *decoder->at++;
    for (;;) {
        const char *stop = decoder->at;
        while (*stop != quote && !(backslashes && *stop == '\\'))
            stop++;
        if (stop > decoder->at)
            end_surrogates(decoder);
        buffer_add(&decoder->out, decoder->at, (size_t)(stop - decoder->at));
        decoder->at = stop + 1;
        if (*stop != quote)
            read_backslash_escape(decoder);
        else if (decoder->at < decoder->end && *decoder->at == quote)
            add_byte(decoder, *decoder->at++);
        else
            break;
    }
    end_surrogates(decoder);
}

/* Skips white space and line comments. False at the token's end. */
static bool skip_gap(Decoder *decoder)
{
    for (bool in_comment = false; decoder->at < decoder->end; decoder->at++) {
        char c = *decoder->at;
        in_comment = c == '-' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && !isspace((unsigned char)c))
            return true;
    }
    return false;
}

/* Replaces the escapes of a U& token in what was read of it. All that can be left of the token is UESCAPE 'c'. */
static void undo_unicode_escapes(Decoder *decoder)
{
    char escape = decoder->at < decoder->end ? decoder->end[-2] : '\\';
    if (isxdigit((unsigned char)escape) || isspace((unsigned char)escape) || escape == '+' || escape == '"')
        fail_decoding(decoder, "invalid Unicode escape character");
    decoder->at = buffer_string(&decoder->out);
    decoder->end = decoder->at + decoder->out.length;
    decoder->out = (Buffer){decoder->out.arena};
    while (decoder->at < decoder->end) {
        char c = *decoder->at++;
        if (c != escape) {
            add_byte(decoder, c);
        } else if (*decoder->at == escape) {
            add_byte(decoder, *decoder->at++);
        } else {
            bool is_long = *decoder->at == '+';
            decoder->at += is_long;
            read_unicode_escape(decoder, is_long ? 6 : 4, SQLSTATE_SYNTAX_ERROR);
        }
    }
    end_surrogates(decoder);
}

Identifier lex_quoted_identifier(Parser *parser, Span span)
{
    Decoder decoder = decoder_make(parser, span);
    bool is_unicode = *decoder.at != '"';
    decoder.at += is_unicode ? 2 : 0;
    read_quoted(&decoder, false);
    if (is_unicode)
        undo_unicode_escapes(&decoder);
    if (!decoder.out.length)
        parser_fail_near(parser, "zero-length delimited identifier", span);
    return (Identifier){cut_name(parser, buffer_string(&decoder.out), decoder.out.length), span.position, true};
}

const char *lex_string(Parser *parser, Span span)
{
    Decoder decoder = decoder_make(parser, span);
    char prefix = (char)tolower((unsigned char)*decoder.at);
    buffer_reserve(&decoder.out, (size_t)(decoder.end - decoder.at));
    if (prefix == 'b' || prefix == 'x')
        buffer_add_char(&decoder.out, prefix);
    while (*decoder.at != '\'')
        decoder.at++;
    do
        read_quoted(&decoder, prefix == 'e');
    while (skip_gap(&decoder) && *decoder.at == '\'');
    if (prefix == 'u')
        undo_unicode_escapes(&decoder);
    if (prefix == 'e' && !parser->failed)
        parser->failed = !utf8_check(parser->cx, buffer_text(&decoder.out));
    return buffer_string(&decoder.out);
}

bool lex_number(Parser *parser, Span span, int64_t *integer, const char **digits)
{
    Text text = span_text(parser, span);
    if (int_parse_sql(text, integer) == PARSE_OK)
        return true;
    char *out = arena_allocate(parser->cx->arena, text.length + 1);
    *digits = out;
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != '_')
            *out++ = text.data[i];
    *out = '\0';
    return false;
}

/* An operator stops where a comment starts. It ends in + or - only if it holds a character that SQL's own
 * operators do not, so that a<-1 is a < -1. */
size_t operator_length(Text run)
{
    size_t length = 0;
    bool is_exotic = false;
    for (; length < run.length; length++) {
        const char *at = run.data + length;
        if (length && length + 1 < run.length && (memcmp(at, "--", 2) == 0 || memcmp(at, "/*", 2) == 0))
            break;
        is_exotic |= strchr("~!@#^&|`?%", *at) != NULL;
    }
    while (!is_exotic && length > 1 && (run.data[length - 1] == '+' || run.data[length - 1] == '-'))
        length--;
    return length;
}

int lex_operator(Parser *parser, Span span, const char **symbol)
{
    static const struct {
        char text[3];
        int token;
    } pairs[] = {
        {"<=", TOKEN_LESS_EQUALS}, {">=", TOKEN_GREATER_EQUALS}, {"<>", TOKEN_NOT_EQUALS},
        {"!=", TOKEN_NOT_EQUALS},  {"=>", TOKEN_ARROW},
    };
    Text text = span_text(parser, span);
    if (text.length == 1 && strchr("+-*/%^<>=", text.data[0]))
        return text.data[0];
    for (size_t i = 0; text.length == 2 && i < COUNT_OF(pairs); i++)
        if (memcmp(text.data, pairs[i].text, 2) == 0)
            return pairs[i].token;
    if (text.length > NAME_MAX_BYTES)
        parser_fail_near(parser, "operator too long", span);
    *symbol = text_string(parser->cx->arena, text);
    return TOKEN_OPERATOR_SYMBOL;
}
