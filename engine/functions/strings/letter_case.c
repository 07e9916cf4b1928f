#include "engine/functions/strings/letter_case.h"
#include "engine/base/byte_scan.h"
#include "engine/functions/strings/strings.h"
#include "engine/vector/simd.h"
#include <pthread.h>
#include <unicode/ucasemap.h>
#include <unicode/uchar.h>

/* Changes ASCII letters alone, and returns whether every byte was ASCII. */
KERNEL(bool, change_ascii, (char *restrict out, Text text, LetterCase wanted), (out, text, wanted))
{
    const uint8_t first = wanted == CASE_UPPER ? 'a' : 'A';
    uint8_t seen = 0;
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        out[i] = (char)(byte ^ ((uint8_t)(byte - first) < 26 ? 0x20 : 0));
        seen |= byte;
    }
    return seen < 0x80;
}

static UChar32 change_code_point(UChar32 letter, LetterCase wanted)
{
    if (wanted == CASE_FOLD)
        return u_foldCase(letter, U_FOLD_CASE_DEFAULT);
    return wanted == CASE_UPPER ? u_toupper(letter) : u_tolower(letter);
}

enum { TWO_BYTE_END = 0x800 };

/* The two bytes that each two-byte character becomes in each case; zeros if the result has another size. */
static char two_byte_cases[CASE_FOLD + 1][TWO_BYTE_END][2];

static void fill_two_byte_cases(void)
{
    for (LetterCase wanted = 0; wanted <= CASE_FOLD; wanted++) {
        for (UChar32 letter = 0x80; letter < TWO_BYTE_END; letter++) {
            char bytes[UTF8_MAX_BYTES];
            if (utf8_encode(bytes, (uint32_t)change_code_point(letter, wanted)) == 2)
                memcpy(two_byte_cases[wanted][letter], bytes, 2);
        }
    }
}

static inline bool change_in_place(char *out, const char *character, LetterCase wanted)
{
    uint8_t first = (uint8_t)character[0];
    if (first < 0xe0) {
        const char *changed = two_byte_cases[wanted][(first & 0x1f) << 6 | (character[1] & 0x3f)];
        memcpy(out, changed, 2);
        return changed[0] != 0;
    }
    char bytes[UTF8_MAX_BYTES];
    size_t size = 0;
    UChar32 letter = (UChar32)utf8_decode((Text){character, UTF8_MAX_BYTES}, &size);
    UChar32 changed = change_code_point(letter, wanted);
    return changed == letter || (utf8_encode(bytes, (uint32_t)changed) == size && memcpy(out, bytes, size));
}

/* Changes the letters beyond ASCII where they stand. False if one of them would change in size. */
KERNEL(bool, change_others, (char *restrict out, Text text, LetterCase wanted), (out, text, wanted))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_two_byte_cases);
    bool fits = true;
    for (size_t at = 0; at < text.length; at += 64) {
        const char *block = text.data + at;
        uint64_t caseless = scan_bytes(isa, block, text.length - at, 0xe3, 0xe9); /* U+3000 to U+9FFF */
        FOR_EACH_BIT (bit, scan_bytes(isa, block, text.length - at, 0xc0, 0xff) & ~caseless)
            fits &= change_in_place(out + at + bit, block + bit, wanted);
    }
    return fits;
}

/* Writes as many bytes as the text has. False if the result needs another number. */
static bool change_bytes(char *out, Text text, LetterRules rules, LetterCase wanted)
{
    return change_ascii(out, text, wanted) || rules == LETTERS_ASCII || change_others(out, text, wanted);
}

static Text change_each_code_point(Arena *arena, LetterRules rules, LetterCase wanted, Text text)
{
    Buffer out = {arena};
    buffer_reserve(&out, text.length + UTF8_MAX_BYTES);
    bool in_word = false;
    for (size_t at = 0; at < text.length;) {
        UChar32 letter = (UChar32)utf8_decode(text, &at);
        bool has_class = letter < 0x80 || rules != LETTERS_ASCII;
        LetterCase here = wanted != CASE_TITLE ? wanted : in_word ? CASE_LOWER : CASE_UPPER;
        buffer_add_code_point(&out, (uint32_t)(has_class ? change_code_point(letter, here) : letter));
        in_word = wanted == CASE_TITLE && has_class && ((letter >= '0' && letter <= '9') || u_isUAlphabetic(letter));
    }
    return buffer_text(&out);
}

static int32_t change_with_icu(const char *locale, LetterCase wanted, Text text, char *out, size_t room)
{
    UErrorCode status = U_ZERO_ERROR;
    UCaseMap *map = ucasemap_open(locale, 0, &status);
    int32_t length = (int32_t)text.length, capacity = (int32_t)MIN(room, INT32_MAX);
    if (wanted == CASE_TITLE)
        length = ucasemap_utf8ToTitle(map, out, capacity, text.data, length, &status);
    else
        length = (wanted == CASE_LOWER   ? ucasemap_utf8ToLower
                  : wanted == CASE_UPPER ? ucasemap_utf8ToUpper
                                         : ucasemap_utf8FoldCase)(map, out, capacity, text.data, length, &status);
    ucasemap_close(map);
    return U_SUCCESS(status) ? length : -1;
}

static Text change_in_context(Arena *arena, const char *locale, LetterCase wanted, Text text)
{
    size_t room = 3 * text.length + 1; /* no mapping more than triples the bytes */
    char *out = arena_allocate(arena, room);
    int32_t length = change_with_icu(locale, wanted, text, out, room);
    if (length < 0)
        unwind_out_of_memory(room);
    return (Text){out, (size_t)length};
}

Text text_to_case(Arena *arena, const Collation *collation, LetterCase wanted, Text text)
{
    LetterRules rules = collation_letters(collation);
    if (rules == LETTERS_FULL)
        return change_in_context(arena, collation->locale, wanted, text);
    if (wanted != CASE_TITLE) {
        char *out = arena_allocate(arena, text.length);
        if (change_bytes(out, text, rules, wanted))
            return (Text){out, text.length};
    }
    return change_each_code_point(arena, rules, wanted, text);
}

const Value *texts_to_case(Arena *arena, const Collation *collation, LetterCase wanted, const Value *texts, size_t n)
{
    Value *results = arena_lanes(arena, n * sizeof(*results));
    LetterRules rules = collation_letters(collation);
    Text run = texts_as_run(arena, texts, n);
    char *bytes = arena_allocate(arena, run.length);
    if (rules != LETTERS_FULL && change_bytes(bytes, run, rules, wanted)) {
        for (size_t i = 0; i < n; bytes += texts[i++].text.length)
            results[i].text = (Text){bytes, texts[i].text.length};
    } else {
        for (size_t i = 0; i < n; i++)
            results[i].text = text_to_case(arena, collation, wanted, texts[i].text);
    }
    return results;
}

static LetterCase case_of(const Call *call)
{
    return *(const LetterCase *)call->function->data;
}

static bool change_case(Call *call, const Value *args, Value *result)
{
    return return_text(text_to_case(call->cx->arena, call->collation, case_of(call), args[0].text), result);
}

static bool change_case_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    const Value *texts = vector_values(arena, args[0], n);
    *result = vector_of_values(&type_text, texts_to_case(arena, call->collation, case_of(call), texts, n));
    return true;
}

static bool sort_key(Call *call, const Value *args, Value *result)
{
    return return_text(collation_key(call->cx->arena, call->collation, args[0].text), result);
}

static const LetterCase lower = CASE_LOWER, upper = CASE_UPPER, title = CASE_TITLE, fold = CASE_FOLD;

static const Function functions[] = {
    {"lower", {&type_text}, &type_text, TOTAL, change_case, .kernel = change_case_kernel, .data = &lower},
    {"upper", {&type_text}, &type_text, TOTAL, change_case, .kernel = change_case_kernel, .data = &upper},
    {"casefold", {&type_text}, &type_text, TOTAL, change_case, .kernel = change_case_kernel, .data = &fold},
    {"initcap", {&type_text}, &type_text, TOTAL, change_case, .data = &title},
    {"collation_key", {&type_text}, &type_bytea, TOTAL | INTERNAL, sort_key},
};

const FunctionFamily letter_case_family = {"Letter case", FAMILY_FUNCTIONS(functions)};
