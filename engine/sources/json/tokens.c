#include "engine/sources/json/tokens.h"
#include "engine/types/number_text.h"
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { MOST_NESTING = 1000 };

typedef uint8_t Bytes __attribute__((vector_size(16), aligned(1)));

/* How many bytes of a block come before the first that is marked; 16 if none is. */
INLINE size_t before_first(Bytes marks)
{
#ifdef __SSE2__
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)marks) | 1U << sizeof(marks));
#else
    uint64_t halves[2];
    memcpy(halves, &marks, sizeof(halves));
    size_t low = halves[0] ? (size_t)__builtin_ctzll(halves[0]) : 64,
           high = halves[1] ? (size_t)__builtin_ctzll(halves[1]) : 64;
    return (low + (low == 64 ? high : 0)) / 8;
#endif
}

INLINE const char *skip_plain(const char *at)
{
    for (size_t plain = sizeof(Bytes); plain == sizeof(Bytes); at += plain) {
        Bytes block = *(const Bytes *)at;
        plain = before_first((Bytes)((block == '"') | (block == '\\') | (block < ' ')));
    }
    return at;
}

INLINE const char *skip_digits(const char *at)
{
    for (size_t digits = sizeof(Bytes); digits == sizeof(Bytes); at += digits)
        digits = before_first((Bytes)(*(const Bytes *)at - '0' > 9));
    return at;
}

/* The length of the escape at a backslash; 0 if it is none. */
static size_t escape_length(const char *at)
{
    static const bool is_short_escape[256] = {['"'] = true, ['\\'] = true, ['/'] = true, ['b'] = true,
                                              ['f'] = true, ['n'] = true,  ['r'] = true, ['t'] = true};
    if (at[1] != 'u')
        return is_short_escape[(uint8_t)at[1]] ? 2 : 0;
    for (size_t i = 2; i < 6; i++)
        if (hex_digit_value(at[i]) < 0)
            return 0;
    return 6;
}

INLINE bool skip_string(const char **at, TokenKind *kind)
{
    const char *next = skip_plain(*at + 1);
    *kind = TOKEN_STRING;
    while (UNLIKELY(*next == '\\') && escape_length(next)) {
        *kind = TOKEN_ESCAPED_STRING;
        next = skip_plain(next + escape_length(next));
    }
    *at = next + (*next == '"');
    return *next == '"';
}

bool json_skip_string(const char **at, TokenKind *kind)
{
    return **at == '"' && skip_string(at, kind);
}

INLINE bool skip_word(const char **at, const char *word)
{
    bool is_there = memcmp(*at, word, strlen(word)) == 0;
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

INLINE bool skip_some_digits(const char **at)
{
    const char *start = *at;
    return (*at = skip_digits(start)) > start;
}

INLINE bool skip_number(const char **at, bool allows_words)
{
    *at += **at == '-';
    const char *first = *at;
    if (!skip_some_digits(at))
        return allows_words && (skip_word(at, "NaN") || skip_word(at, "Infinity"));
    if (*first == '0' && *at > first + 1)
        return false;
    if (**at == '.') {
        ++*at;
        if (!skip_some_digits(at))
            return false;
    }
    if ((**at | 0x20) != 'e')
        return true;
    *at += 1 + ((*at)[1] == '-' || (*at)[1] == '+');
    return skip_some_digits(at);
}

static bool skip_container(const char **at, int depth);

INLINE bool skip_value(const char **at, int depth, TokenKind *kind)
{
    char first = **at;
    if (first == '"')
        return skip_string(at, kind);
    if (first < '[') {
        *kind = TOKEN_NUMBER;
        return skip_number(at, depth == 0);
    }
    if (first == '{' || first == '[') {
        *kind = first == '{' ? TOKEN_OBJECT : TOKEN_ARRAY;
        return depth < MOST_NESTING && skip_container(at, depth + 1);
    }
    *kind = first == 'n' ? TOKEN_NULL : TOKEN_BOOLEAN;
    return skip_word(at, "null") || skip_word(at, "true") || skip_word(at, "false");
}

static bool skip_container(const char **at, int depth)
{
    char closing = **at == '{' ? '}' : ']';
    TokenKind kind;
    *at = json_skip_spaces(*at + 1);
    for (bool has_more = **at != closing; has_more;) {
        if (closing == '}') {
            if (!json_skip_string(at, &kind) || *(*at = json_skip_spaces(*at)) != ':')
                return false;
            *at = json_skip_spaces(*at + 1);
        }
        if (!skip_value(at, depth, &kind))
            return false;
        *at = json_skip_spaces(*at);
        has_more = **at == ',';
        if (has_more)
            *at = json_skip_spaces(*at + 1);
    }
    return **at == closing && ++*at;
}

bool json_skip_value(const char **at, TokenKind *kind)
{
    const char *next = *at;
    bool is_valid = skip_value(&next, 0, kind);
    *at = next;
    return is_valid;
}
