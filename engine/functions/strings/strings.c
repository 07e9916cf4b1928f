#include "engine/functions/strings/strings.h"
#include "engine/vector/simd.h"

#if HAVE_X86
TARGET_AVX512 static inline uint64_t avx512_equal_bytes(const char *bytes, char wanted, uint64_t readable)
{
    return _mm512_mask_cmpeq_epi8_mask(readable, _mm512_maskz_loadu_epi8(readable, bytes), _mm512_set1_epi8(wanted));
}
#endif

/* A bit for each of `count` places, up to 64, at which the needle's first and last bytes are both found. */
INLINE uint64_t likely_places(Isa isa, const char *at, size_t count, Text needle)
{
    const char first = needle.data[0], last = needle.data[needle.length - 1], *ends = at + needle.length - 1;
#if HAVE_X86
    if (isa == ISA_AVX512) {
        uint64_t readable = UINT64_MAX >> (64 - count);
        return avx512_equal_bytes(at, first, readable) & avx512_equal_bytes(ends, last, readable);
    }
#endif
    uint8_t likely[64] = {0};
    for (size_t i = 0; i < count; i++)
        likely[i] = (at[i] == first) & (ends[i] == last);
    return simd_bits_of_bytes(isa, likely);
}

KERNEL(const char *, find_bytes, (Text haystack, Text needle), (haystack, needle))
{
    size_t places = haystack.length - needle.length + 1, wasted = 0;
    for (size_t done = 0; done < places; done += 64) {
        const char *at = haystack.data + done;
        uint64_t likely =
            places - done >= 64 ? likely_places(isa, at, 64, needle) : likely_places(isa, at, places - done, needle);
        FOR_EACH_BIT (bit, likely) {
            if (needle.length <= 2 || memcmp(at + bit + 1, needle.data + 1, needle.length - 2) == 0)
                return at + bit;
            wasted += needle.length;
        }
        if (UNLIKELY(wasted > 16 * done + 4096)) /* repetitive text, on which only memmem() stays linear */
            return memmem(at, haystack.length - done, needle.data, needle.length);
    }
    return NULL;
}

const char *text_find(Text haystack, Text needle)
{
    assert(needle.length > 0);
    return needle.length <= haystack.length ? find_bytes(haystack, needle) : NULL;
}

bool check_text_length(Context *cx, size_t length)
{
    return length <= TEXT_MAX_LENGTH || fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "requested length too large");
}

char *result_allocate(Call *call, size_t length, Value *result)
{
    if (!check_text_length(call->cx, length))
        return NULL;
    char *bytes = arena_allocate(call->cx->arena, length);
    *result = value_text((Text){bytes, length});
    return bytes;
}

bool argument_text(Call *call, const Value *args, size_t place, Text *text)
{
    const Type *type = call->types[place];
    if (type == &type_text || type == &type_varchar || type == &type_unknown) {
        *text = args[place].text;
        return true;
    }
    Buffer out = {call->cx->arena};
    bool written = type->output(call->cx, type, args[place], &out);
    *text = buffer_text(&out);
    return written;
}

ArgValues arg_values(Arena *arena, const Vector *vector, size_t n)
{
    return (ArgValues){vector_values(arena, vector, vector->constant ? 1 : n), !vector->constant};
}

bool texts_in_one_run(const Value *texts, size_t n, Text *run)
{
    size_t row = 0;
    while (row < n && texts[row].text.length == 0)
        row++;
    if (row == n)
        return false;
    const char *start = texts[row].text.data;
    size_t length = 0;
    for (; row < n; row++) {
        Text text = texts[row].text;
        if (text.length && (uintptr_t)text.data != (uintptr_t)start + length)
            return false;
        length += text.length;
    }
    *run = (Text){start, length};
    return true;
}
