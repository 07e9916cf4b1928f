/* LIKE and ILIKE. A pattern is cut at each % into pieces. The first must match at the start and the last at the end;
 * those between match as early as they can, so nothing is ever tried twice. */
#include "engine/functions/call_memo.h"
#include "engine/functions/strings/letter_case.h"
#include "engine/functions/strings/strings.h"

/* Literal bytes, then some _ wildcards. */
typedef struct LikeAtom {
    Text literal;
    size_t wildcards;
} LikeAtom;

typedef struct LikePiece {
    LIST(LikeAtom) atoms;
    size_t characters;
} LikePiece;

typedef struct LikePattern {
    LIST(LikePiece) pieces;
    bool binary;
    bool dangling_escape; /* it stands for _%, and a text that gets that far is an error */
    Text needle;          /* the longest literal of the inner pieces */
} LikePattern;

typedef struct LikeVariant {
    bool ignores_case, negated;
} LikeVariant;

static void start_piece(Arena *arena, LikePattern *pattern, const char *literals)
{
    LikePiece piece = {0};
    list_push(arena, &piece.atoms, (LikeAtom){{literals, 0}});
    list_push(arena, &pattern->pieces, piece);
}

static void choose_needle(LikePattern *pattern)
{
    for (size_t i = 1; i + 1 < pattern->pieces.count; i++) {
        const LikePiece *piece = &pattern->pieces.items[i];
        for (size_t j = 0; j < piece->atoms.count; j++)
            if (piece->atoms.items[j].literal.length > pattern->needle.length)
                pattern->needle = piece->atoms.items[j].literal;
    }
}

static void *compile_like(Call *call, Arena *arena, Text source, uint32_t ignores_case)
{
    if (ignores_case)
        source = text_to_case(arena, call->collation, CASE_LOWER, source);
    LikePattern *pattern = MAKE(arena, LikePattern, .binary = call_is_binary(call));
    char *literals = arena_allocate(arena, source.length);
    start_piece(arena, pattern, literals);
    for (size_t at = 0; at < source.length; at++) {
        LikePiece *piece = &pattern->pieces.items[pattern->pieces.count - 1];
        char c = source.data[at];
        pattern->dangling_escape = c == '\\' && at + 1 == source.length;
        if (c == '_' || pattern->dangling_escape) {
            piece->atoms.items[piece->atoms.count - 1].wildcards++;
            piece->characters++;
        } else if (c != '%') {
            if (piece->atoms.items[piece->atoms.count - 1].wildcards)
                list_push(arena, &piece->atoms, (LikeAtom){{literals, 0}});
            *literals = source.data[c == '\\' ? ++at : at];
            piece->atoms.items[piece->atoms.count - 1].literal.length++;
            piece->characters += pattern->binary || !utf8_is_continuation(*literals);
            literals++;
        }
        if (c == '%' || pattern->dangling_escape)
            start_piece(arena, pattern, literals);
    }
    choose_needle(pattern);
    return pattern;
}

/* If the piece matches at the start of *rest, moves past it. */
INLINE bool take_piece(const LikePattern *pattern, const LikePiece *piece, Text *rest)
{
    Text text = *rest;
    for (const LikeAtom *atom = piece->atoms.items; atom < piece->atoms.items + piece->atoms.count; atom++) {
        if (!text_starts_with(text, atom->literal))
            return false;
        text = text_after(text, atom->literal.length);
        for (size_t i = 0; i < atom->wildcards; i++) {
            if (text.length == 0)
                return false;
            text = text_after(text, pattern->binary ? 1 : utf8_size(text.data[0]));
        }
    }
    *rest = text;
    return true;
}

/* If the piece matches at the end of *rest, cuts it off. */
INLINE bool take_last_piece(const LikePattern *pattern, const LikePiece *piece, Text *rest)
{
    size_t start = rest->length;
    if (piece->atoms.items[0].wildcards == 0) {
        start -= MIN(start, piece->atoms.items[0].literal.length);
    } else {
        for (size_t left = piece->characters; left > 0 && start > 0;)
            left -= !utf8_is_continuation(rest->data[--start]) || pattern->binary;
    }
    Text end = text_after(*rest, start);
    rest->length = start;
    return take_piece(pattern, piece, &end);
}

/* Moves past the first place where the piece matches. */
static bool find_piece(const LikePattern *pattern, const LikePiece *piece, Text *rest)
{
    LikeAtom first = piece->atoms.items[0];
    if (first.literal.length == 0) { /* %_x is _%x */
        LikePiece skip = {{piece->atoms.items, 1}}, after = {{piece->atoms.items + 1, piece->atoms.count - 1}};
        return take_piece(pattern, &skip, rest) && (after.atoms.count == 0 || find_piece(pattern, &after, rest));
    }
    for (const char *found; (found = text_find(*rest, first.literal)); *rest = text_after(*rest, 1)) {
        *rest = text_between(first.wildcards ? found : found + first.literal.length, text_end(*rest));
        if (!first.wildcards || take_piece(pattern, piece, rest))
            return true;
    }
    return false;
}

INLINE bool like_matches(const LikePattern *pattern, Text text)
{
    const LikePiece *first = pattern->pieces.items, *last = first + pattern->pieces.count - 1;
    if (!take_piece(pattern, first, &text))
        return false;
    if (first == last)
        return text.length == 0;
    if (!take_last_piece(pattern, last, &text))
        return false;
    for (const LikePiece *piece = first + 1; piece < last; piece++)
        if (!find_piece(pattern, piece, &text))
            return false;
    return true;
}

static bool like(Call *call, const Value *args, Value *result)
{
    const LikeVariant *variant = call->function->data;
    const LikePattern *pattern = call_memo(call, args[1].text, variant->ignores_case, compile_like);
    Text text = args[0].text;
    if (variant->ignores_case)
        text = text_to_case(call->cx->arena, call->collation, CASE_LOWER, text);
    bool matches = like_matches(pattern, text);
    if (matches && pattern->dangling_escape)
        return fail(call->cx, SQLSTATE_INVALID_ESCAPE_SEQUENCE, "LIKE pattern must not end with escape character");
    return return_int(matches != variant->negated, result);
}

static bool like_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    if (!args[1]->constant)
        return false;
    Arena *arena = call->cx->arena;
    const LikeVariant *variant = call->function->data;
    const LikePattern *pattern = call_memo(call, vector_value(args[1], 0).text, variant->ignores_case, compile_like);
    if (pattern->dangling_escape)
        return false;
    const Value *texts = vector_values(arena, args[0], n);
    if (variant->ignores_case)
        texts = texts_to_case(arena, call->collation, CASE_LOWER, texts, n);

    uint8_t *answers = memset(arena_lanes(arena, n), variant->negated, n);
    uint32_t *rows = arena_lanes(arena, n * sizeof(*rows));
    size_t count = mask_to_rows(texts_that_may_hold(arena, texts, n, pattern->needle), n, 0, rows);
    for (size_t i = 0; i < count; i++) {
        Text later = texts[rows[MIN(i + 8, count - 1)]].text;
        __builtin_prefetch(later.data);
        __builtin_prefetch((const void *)((uintptr_t)later.data + later.length));
        answers[rows[i]] ^= like_matches(pattern, texts[rows[i]].text);
    }
    *result = vector_of_ints(&type_bool, answers, 1, 0, 1);
    return true;
}

/* Rewrites a pattern that has another escape character, or none, to use the backslash. */
static bool like_escape(Call *call, const Value *args, Value *result)
{
    Text escape = args[1].text;
    if ((call_is_binary(call) ? escape.length : utf8_length(escape)) > 1)
        return error_set(call->cx, SQLSTATE_INVALID_ESCAPE_SEQUENCE, .message = "invalid escape string",
                         .hint = "Escape string must be empty or one character.");
    Buffer out = {call->cx->arena};
    bool escaped = false;
    for (Text rest = args[0].text; rest.length;) {
        bool escapes = !escaped && escape.length && text_starts_with(rest, escape);
        if (escapes || (!escaped && rest.data[0] == '\\'))
            buffer_add_char(&out, '\\');
        if (!escapes)
            buffer_add_char(&out, rest.data[0]);
        rest = text_after(rest, escapes ? escape.length : 1);
        escaped = escapes;
    }
    return return_buffer(call, &out, result);
}

static const LikeVariant plain = {0}, negated = {.negated = true}, any_case = {.ignores_case = true},
                         any_case_negated = {.ignores_case = true, .negated = true};

#define LIKE(variant) &type_bool, STRICT, like, .kernel = like_kernel, .data = &(variant)

static const Function functions[] = {
    {"textlike", {&type_text, &type_text}, LIKE(plain), .symbol = "~~"},
    {"textnlike", {&type_text, &type_text}, LIKE(negated), .symbol = "!~~"},
    {"texticlike", {&type_text, &type_text}, LIKE(any_case), .symbol = "~~*"},
    {"texticnlike", {&type_text, &type_text}, LIKE(any_case_negated), .symbol = "!~~*"},
    {"bpcharlike", {&type_bpchar, &type_text}, LIKE(plain), .symbol = "~~"},
    {"bpcharnlike", {&type_bpchar, &type_text}, LIKE(negated), .symbol = "!~~"},
    {"bpchariclike", {&type_bpchar, &type_text}, LIKE(any_case), .symbol = "~~*"},
    {"bpcharicnlike", {&type_bpchar, &type_text}, LIKE(any_case_negated), .symbol = "!~~*"},
    {"namelike", {&type_name, &type_text}, LIKE(plain), .symbol = "~~"},
    {"namenlike", {&type_name, &type_text}, LIKE(negated), .symbol = "!~~"},
    {"nameiclike", {&type_name, &type_text}, LIKE(any_case), .symbol = "~~*"},
    {"nameicnlike", {&type_name, &type_text}, LIKE(any_case_negated), .symbol = "!~~*"},
    {"bytealike", {&type_bytea, &type_bytea}, LIKE(plain), .symbol = "~~"},
    {"byteanlike", {&type_bytea, &type_bytea}, LIKE(negated), .symbol = "!~~"},
    {"like", {&type_text, &type_text}, LIKE(plain)},
    {"notlike", {&type_text, &type_text}, LIKE(negated)},
    {"like_escape", {&type_text, &type_text}, &type_text, STRICT, like_escape},
    {"like_escape", {&type_bytea, &type_bytea}, &type_bytea, STRICT, like_escape},
};

const FunctionFamily like_family = {"LIKE", FAMILY_FUNCTIONS(functions)};
