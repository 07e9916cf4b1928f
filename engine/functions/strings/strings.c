#include "engine/functions/strings/strings.h"
#include "engine/base/byte_scan.h"
#include "engine/vector/simd.h"

/* A place is compared in full only if it has the needle's first, middle and last bytes. */
KERNEL(const char *, find_bytes, (Text haystack, Text needle), (haystack, needle))
{
    const size_t places = haystack.length - needle.length + 1, middle = needle.length / 2, last = needle.length - 1;
    const uint8_t *wanted = (const uint8_t *)needle.data;
    size_t wasted = 0;
    for (size_t done = 0; done < places; done += 64) {
        const char *at = haystack.data + done;
        uint64_t likely = scan_bytes(isa, at, places - done, wanted[0], wanted[0]);
        if (last > 0)
            likely &= scan_bytes(isa, at + middle, places - done, wanted[middle], wanted[middle]) &
                      scan_bytes(isa, at + last, places - done, wanted[last], wanted[last]);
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
