#include "engine/functions/strings/strings.h"
#include "engine/base/byte_scan.h"
#include "engine/vector/simd.h"

/* A bit for each of up to 64 places that has the needle's first, middle and last bytes. */
INLINE uint64_t likely_places(Isa isa, const char *at, size_t places, Text needle)
{
    const size_t middle = needle.length / 2, last = needle.length - 1;
    const uint8_t *wanted = (const uint8_t *)needle.data;
    uint64_t likely = scan_bytes(isa, at, places, wanted[0], wanted[0]);
    prefetch_following(at);
    if (last > 0)
        likely &= scan_bytes(isa, at + middle, places, wanted[middle], wanted[middle]) &
                  scan_bytes(isa, at + last, places, wanted[last], wanted[last]);
    return likely;
}

KERNEL(const char *, find_bytes, (Text haystack, Text needle), (haystack, needle))
{
    const size_t places = haystack.length - needle.length + 1;
    size_t wasted = 0;
    for (size_t done = 0; done < places; done += 64) {
        const char *at = haystack.data + done;
        uint64_t likely = likely_places(isa, at, places - done, needle);
        FOR_EACH_BIT (bit, likely) {
            if (needle.length <= 3 || same_bytes(at + bit, needle.data, needle.length))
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

enum { WINDOW_WORDS = 256 };

/* For rows that lie end to end in a window. A row has a likely place if more come before its end than before its start.
 */
INLINE void mark_in_window(Isa isa, const Value *texts, size_t n, Text window, Text needle, uint8_t *restrict marks)
{
    uint64_t likely[WINDOW_WORDS + 1];
    uint32_t before[WINDOW_WORDS + 1], count = 0;
    size_t places = window.length - MIN(window.length, needle.length - 1), word = 0;
    for (; word < places / 64; count += (uint32_t)__builtin_popcountll(likely[word++])) {
        before[word] = count;
        likely[word] = likely_places(isa, window.data + 64 * word, 64, needle);
    }
    before[word] = count;
    likely[word] = places % 64 ? likely_places(isa, window.data + 64 * word, places % 64, needle) : 0;
    for (size_t row = 0, end = 0, earlier = 0; row < n; row++) {
        end += texts[row].text.length;
        size_t at = MIN(end, places);
        size_t so_far =
            before[at / 64] + (size_t)__builtin_popcountll(likely[at / 64] & (((uint64_t)1 << at % 64) - 1));
        marks[row] = so_far > earlier;
        earlier = so_far;
    }
}

KERNEL(void, mark_likely, (const Value *texts, size_t n, const char *run, Text needle, uint8_t *marks),
       (texts, n, run, needle, marks))
{
    for (size_t first = 0, end; first < n; first = end) {
        size_t length = texts[first].text.length;
        for (end = first + 1; end < n && length + texts[end].text.length <= 64 * (size_t)WINDOW_WORDS; end++)
            length += texts[end].text.length;
        if (end == first + 1)
            marks[first] = 1;
        else
            mark_in_window(isa, texts + first, end - first, (Text){run, length}, needle, marks + first);
        run += length;
    }
}

const uint64_t *texts_that_may_hold(Arena *arena, const Value *texts, size_t n, Text needle)
{
    uint64_t *mask = mask_of_all(arena, n);
    Text run;
    if (needle.length && texts_in_one_run(texts, n, &run)) {
        uint8_t *marks = arena_lanes(arena, n);
        mark_likely(texts, n, run.data, needle, marks);
        mask_from_bytes(mask, marks, n);
    }
    return mask;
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
    const char *start = row < n ? texts[row].text.data : "";
    size_t length = 0, strays = 0;
    for (; row < n; row++) { /* without branches, which NULLs would defeat */
        Text text = texts[row].text;
        strays |= ((uintptr_t)text.data - (uintptr_t)start - length) & -(size_t)(text.length != 0);
        length += text.length;
    }
    *run = (Text){start, length};
    return !strays;
}

Text texts_as_run(Arena *arena, const Value *texts, size_t n)
{
    Text run = {0};
    if (texts_in_one_run(texts, n, &run))
        return run;
    char *copy = arena_allocate(arena, run.length), *next = copy;
    for (size_t i = 0; i < n; i++)
        next = text_put(next, texts[i].text);
    return (Text){copy, run.length};
}
