#include "engine/types/utf8.h"
#include "engine/base/byte_scan.h"

static const uint64_t high_bits = 0x8080808080808080U, low_bits = 0x0101010101010101U;

static inline uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof(word));
    return word;
}

KERNEL(bool, is_ascii, (Text text), (text))
{
    for (size_t at = 0; at < text.length; at += 64) {
        prefetch_following(text.data + at);
        if (scan_bytes(isa, text.data + at, text.length - at, 0x80, 0xff))
            return false;
    }
    return true;
}

bool text_is_ascii(Text text)
{
    return is_ascii(text);
}

/* The size of the well-formed character here, or 0. Overlong forms, surrogates and NUL are not well formed. */
static size_t checked_size(const uint8_t *bytes, size_t available)
{
    uint8_t first = bytes[0];
    if (first < 0x80)
        return first != 0;
    size_t size = utf8_size((char)first);
    if (first < 0xc2 || first > 0xf4 || size > available)
        return 0;
    uint8_t lowest = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    uint8_t highest = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < size; i++)
        if (!utf8_is_continuation((char)bytes[i]))
            return 0;
    return size;
}

enum { STRETCH = 128, LOOK_BACK = UTF8_MAX_BYTES - 1 };

/* Whether a byte is wrong after those before it. These are the rules of checked_size(), with no branch. */
INLINE uint8_t is_misplaced(const uint8_t *at)
{
    uint8_t byte = at[0], before = at[-1], must_continue = (before >= 0xc0) | (at[-2] >= 0xe0) | (at[-3] >= 0xf0);
    return (must_continue != ((int8_t)byte < -64)) | ((uint8_t)(byte - 1) >= 0xf4) | ((byte & 0xfe) == 0xc0) |
           ((before == 0xe0) & (byte < 0xa0)) | ((before == 0xed) & (byte >= 0xa0)) |
           ((before == 0xf0) & (byte < 0x90)) | ((before == 0xf4) & (byte >= 0x90));
}

/* Moves from the start of a character, with LOOK_BACK valid bytes before it, to that of a later one. */
KERNEL(size_t, skip_valid_stretches, (const uint8_t *bytes, size_t at, size_t length), (bytes, at, length))
{
    for (; length - at >= STRETCH; at += STRETCH) {
        uint8_t faults = 0;
        if (bytes[at - 1] < 0x80 && (scan_bytes(isa, (const char *)bytes + at, 64, 1, 0x7f) &
                                     scan_bytes(isa, (const char *)bytes + at + 64, 64, 1, 0x7f)) == UINT64_MAX)
            continue;
        for (size_t i = 0; i < STRETCH; i++)
            faults |= is_misplaced(bytes + at + i);
        if (faults)
            break;
    }
    while (utf8_is_continuation((char)bytes[--at]))
        ;
    return at;
}

static size_t skip_valid_characters(Text text, size_t at, size_t stop)
{
    while (at < stop) {
        uint64_t word = stop - at >= sizeof(word) ? word_at(text.data + at) : 0;
        bool is_plain = !((word | (word - low_bits)) & high_bits); /* NUL borrows into its high bit */
        size_t size = is_plain ? sizeof(word) : checked_size((const uint8_t *)text.data + at, text.length - at);
        if (!size)
            break;
        at += size;
    }
    return at;
}

size_t utf8_valid_prefix(Text text)
{
    size_t at = text.length > STRETCH ? skip_valid_characters(text, 0, LOOK_BACK) : 0;
    if (at >= LOOK_BACK)
        at = skip_valid_stretches((const uint8_t *)text.data, at, text.length);
    return skip_valid_characters(text, at, text.length);
}

bool utf8_check(Context *cx, Text text)
{
    size_t at = utf8_valid_prefix(text);
    if (at == text.length)
        return true;
    size_t size = (uint8_t)text.data[at] < 0xf8 ? utf8_size(text.data[at]) : 1;
    Buffer bytes = {cx->arena};
    for (size_t i = at; i < at + size && i < text.length; i++)
        buffer_printf(&bytes, " 0x%02x", (uint8_t)text.data[i]);
    return fail(cx, SQLSTATE_CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding \"UTF8\":%s",
                buffer_string(&bytes));
}

INLINE uint64_t continuations(Isa isa, Text text, size_t at)
{
    return scan_bytes(isa, text.data + at, text.length - at, 0x80, 0xbf);
}

KERNEL(size_t, count_characters, (Text text), (text))
{
    size_t count = text.length;
    prefetch_following(text.data);
    for (size_t at = 0; at < text.length; at += 64)
        count -= (size_t)__builtin_popcountll(continuations(isa, text, at));
    return count;
}

size_t utf8_length(Text text)
{
    return count_characters(text);
}

KERNEL(size_t, find_character, (Text text, size_t characters), (text, characters))
{
    for (size_t at = 0; at < text.length; at += 64) {
        uint64_t starts = ~continuations(isa, text, at);
        size_t count = (size_t)__builtin_popcountll(starts);
        if (characters < count)
            return MIN(at + nth_set_bit(isa, starts, characters), text.length);
        characters -= count;
    }
    return text.length;
}

size_t utf8_offset(Text text, size_t characters)
{
    return find_character(text, characters);
}

Text utf8_clip(Text text, size_t bytes)
{
    if (text.length <= bytes)
        return text;
    while (bytes && utf8_is_continuation(text.data[bytes]))
        bytes--;
    return (Text){text.data, bytes};
}

uint32_t utf8_decode(Text text, size_t *at)
{
    size_t size = utf8_size(text.data[*at]);
    uint32_t code_point = (uint8_t)text.data[(*at)++];
    if (size == 1)
        return code_point;
    code_point &= 0x7fU >> size;
    for (; size > 1 && *at < text.length; size--)
        code_point = code_point << 6 | (text.data[(*at)++] & 0x3f);
    return code_point;
}

size_t utf8_encode(char out[UTF8_MAX_BYTES], uint32_t code_point)
{
    size_t size = 1 + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t i = size - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3f));
    out[0] = (char)(size == 1 ? code_point : 0xff00U >> size | code_point);
    return size;
}
