/* Measuring strings, and taking parts of them. A part points into its string. */
#include "engine/base/byte_scan.h"
#include "engine/functions/row_list.h"
#include "engine/functions/strings/strings.h"
#include "engine/types/methods.h"
#include "engine/vector/simd.h"

/* These take `narrow`: that every character is one byte, because the string is binary or known to be ASCII. */
INLINE size_t count_characters(Text text, bool narrow)
{
    return narrow ? text.length : utf8_length(text);
}

INLINE size_t bytes_in(Text text, int64_t characters, bool narrow)
{
    size_t bytes = MIN(text.length, (size_t)MAX(characters, 0));
    return narrow || bytes == 0 ? bytes : utf8_offset(text, bytes);
}

/* The characters from `first`, counted from 1, up to but not including `end`. */
INLINE Text characters_between(Text text, int64_t first, int64_t end, bool narrow)
{
    first = MAX(first, 1);
    text = text_after(text, bytes_in(text, first - 1, narrow));
    return end - first >= (int64_t)text.length ? text : text_before(text, bytes_in(text, end - first, narrow));
}

static bool all_narrow(const Call *call, ArgValues texts, size_t n)
{
    Text run;
    return call_is_binary(call) || (texts_in_one_run(texts.values, texts.stride ? n : 1, &run) && text_is_ascii(run));
}

typedef enum { UNIT_CHARACTERS, UNIT_BYTES, UNIT_BITS } LengthUnit;

INLINE int64_t measure(const Function *function, Text text, bool narrow)
{
    LengthUnit unit = *(const LengthUnit *)function->data;
    if (unit != UNIT_CHARACTERS)
        return (int64_t)text.length * (unit == UNIT_BITS ? 8 : 1);
    return (int64_t)count_characters(function->args[0] == &type_bpchar ? bpchar_trim(text) : text, narrow);
}

static bool length(Call *call, const Value *args, Value *result)
{
    *result = value_int(measure(call->function, args[0].text, false));
    return result->integer <= INT32_MAX || fail_out_of_range(call->cx, &type_int4);
}

static bool length_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    ArgValues texts = arg_values(arena, args[0], n);
    bool narrow = *(const LengthUnit *)call->function->data == UNIT_BYTES || all_narrow(call, texts, n);
    int32_t *restrict lengths = arena_lanes(arena, n * sizeof(*lengths));
    for (size_t i = 0; i < n; i++)
        lengths[i] = (int32_t)measure(call->function, texts.values[i].text, narrow);
    *result = vector_of_measured_ints(&type_int4, lengths, sizeof(*lengths), n);
    return true;
}

typedef enum { PART_TAIL, PART_MIDDLE, PART_LEFT, PART_RIGHT } PartKind;

INLINE Text take_part(PartKind kind, Text text, int64_t place, int64_t count, bool narrow)
{
    switch (kind) {
    case PART_TAIL:
        return characters_between(text, place, INT64_MAX, narrow);
    case PART_MIDDLE:
        return characters_between(text, place, place + count, narrow);
    case PART_LEFT:
        place += place < 0 ? (int64_t)count_characters(text, narrow) : 0;
        return text_before(text, bytes_in(text, place, narrow));
    default:
        place = place < 0 ? -place : (int64_t)count_characters(text, narrow) - place;
        return text_after(text, bytes_in(text, place, narrow));
    }
}

static bool fail_negative_length(Call *call)
{
    return fail(call->cx, SQLSTATE_SUBSTRING_ERROR, "negative substring length not allowed");
}

static bool part(Call *call, const Value *args, Value *result)
{
    PartKind kind = *(const PartKind *)call->function->data;
    int64_t count = kind == PART_MIDDLE ? args[2].integer : 0;
    if (count < 0)
        return fail_negative_length(call);
    return return_text(take_part(kind, args[0].text, args[1].integer, count, call_is_binary(call)), result);
}

static bool part_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    PartKind kind = *(const PartKind *)call->function->data;
    if (kind == PART_MIDDLE && args[2]->min < 0)
        return false;
    ArgValues texts = arg_values(arena, args[0], n), places = arg_values(arena, args[1], n);
    ArgValues counts = kind == PART_MIDDLE ? arg_values(arena, args[2], n) : places;
    bool narrow = all_narrow(call, texts, n);
    Value *restrict parts = arena_lanes(arena, n * sizeof(*parts));
    for (size_t i = 0; i < n; i++)
        parts[i].text =
            take_part(kind, arg_at(texts, i).text, arg_at(places, i).integer, arg_at(counts, i).integer, narrow);
    *result = vector_of_values(call->result_type, parts);
    result->lasting = args[0]->lasting;
    return true;
}

static bool overlay(Call *call, const Value *args, Value *result)
{
    bool binary = call_is_binary(call);
    int64_t first = args[2].integer;
    int64_t count = call->count > 3 ? args[3].integer : (int64_t)count_characters(args[1].text, binary);
    if (first <= 0)
        return fail_negative_length(call);
    if (first + count > INT32_MAX)
        return fail_out_of_range(call->cx, &type_int4);
    Text head = characters_between(args[0].text, 1, first, binary);
    Text tail = characters_between(args[0].text, first + count, INT64_MAX, binary);
    char *out = result_allocate(call, head.length + args[1].text.length + tail.length, result);
    return out && text_put(text_put(text_put(out, head), args[1].text), tail);
}

static bool position(Call *call, const Value *args, Value *result)
{
    if (args[1].text.length == 0)
        return return_int(1, result);
    const char *found = text_find(args[0].text, args[1].text);
    size_t place = found ? count_characters(text_between(args[0].text.data, found), call_is_binary(call)) + 1 : 0;
    return return_int((int64_t)place, result);
}

static bool starts_with(Call *call, const Value *args, Value *result)
{
    return return_int(text_starts_with(args[0].text, args[1].text), result);
}

typedef enum { TRIM_START = 1, TRIM_END = 2 } TrimSides;

static inline bool is_trimmed(Text set, Text character)
{
    if (set.length == 1)
        return character.data[0] == set.data[0];
    return text_find(set, character) != NULL;
}

static bool trim(Call *call, const Value *args, Value *result)
{
    TrimSides sides = *(const TrimSides *)call->function->data;
    bool binary = call_is_binary(call);
    Text text = args[0].text, set = call->count > 1 ? args[1].text : TEXT(" ");
    while ((sides & TRIM_START) && text.length) {
        size_t size = binary ? 1 : utf8_size(text.data[0]);
        if (!is_trimmed(set, text_before(text, size)))
            break;
        text = text_after(text, size);
    }
    while ((sides & TRIM_END) && text.length) {
        size_t start = text.length - 1;
        while (!binary && utf8_is_continuation(text.data[start]))
            start--;
        if (!is_trimmed(set, text_after(text, start)))
            break;
        text.length = start;
    }
    return return_text(text, result);
}

/* Takes the first field off *rest. False if it was the last. */
static bool take_field(Text *rest, Text delimiter, Text *field)
{
    const char *found = delimiter.length ? text_find(*rest, delimiter) : NULL;
    *field = found ? text_between(rest->data, found) : *rest;
    *rest = text_after(*rest, found ? field->length + delimiter.length : rest->length);
    return found != NULL;
}

static bool split_part(Call *call, const Value *args, Value *result)
{
    int64_t wanted = args[2].integer;
    if (wanted == 0)
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "field position must not be zero");
    Text rest = args[0].text, field = {0};
    if (wanted < 0) {
        for (wanted += 2; take_field(&rest, args[1].text, &field);)
            wanted++;
        rest = args[0].text;
    }
    while (wanted > 0 && take_field(&rest, args[1].text, &field) && wanted > 1)
        wanted--;
    return return_text(wanted == 1 ? field : (Text){0}, result);
}

/* A NULL delimiter splits into characters. A third argument is the text that stands for NULL. */
static DatumList split(Call *call, const Value *args)
{
    DatumList fields = {0};
    Text rest = args[0].text, field;
    for (bool more = rest.length > 0; more;) {
        if (call->nulls[1]) {
            field = text_before(rest, utf8_size(rest.data[0]));
            rest = text_after(rest, field.length);
            more = rest.length > 0;
        } else {
            more = take_field(&rest, args[1].text, &field);
        }
        bool is_null = call->count > 2 && !call->nulls[2] && text_equal(field, args[2].text);
        list_push(call->cx->arena, &fields, is_null ? DATUM_NULL : (Datum){value_text(field)});
    }
    return fields;
}

/* The usual case, in which the fields go straight into the array. */
KERNEL(bool, split_at_byte, (Context * cx, Text text, uint8_t delimiter, Value *result), (cx, text, delimiter, result))
{
    size_t cuts = 0, start = 0;
    for (size_t done = 0; done < text.length; done += 64)
        cuts +=
            (size_t)__builtin_popcountll(scan_bytes(isa, text.data + done, text.length - done, delimiter, delimiter));
    TextArray array;
    if (!array_begin_texts(cx, cuts + 1, text.length - cuts, &array, result))
        return false;
    for (size_t done = 0; done < text.length; done += 64) {
        FOR_EACH_BIT (bit, scan_bytes(isa, text.data + done, text.length - done, delimiter, delimiter)) {
            array_add_text(&array, (Text){text.data + start, done + bit - start});
            start = done + bit + 1;
        }
    }
    array_add_text(&array, text_after(text, start));
    return true;
}

static bool string_to_array(Call *call, const Value *args, Value *result)
{
    if (call->nulls[0])
        return call_return_null(call);
    if (args[0].text.length && !call->nulls[1] && args[1].text.length == 1 && (call->count == 2 || call->nulls[2]))
        return split_at_byte(call->cx, args[0].text, (uint8_t)args[1].text.data[0], result);
    DatumList fields = split(call, args);
    return array_make_list(call->cx, &type_text, fields.items, fields.count, result);
}

static void *string_to_table(Call *call, const Value *args)
{
    return row_list_of(call, split(call, args));
}

static const SetFunction table_of_fields = ROW_LIST_SET(string_to_table);

static const LengthUnit characters = UNIT_CHARACTERS, octets = UNIT_BYTES, bits = UNIT_BITS;
static const PartKind tail = PART_TAIL, middle = PART_MIDDLE, leftmost = PART_LEFT, rightmost = PART_RIGHT;
static const TrimSides at_start = TRIM_START, at_end = TRIM_END, at_both = TRIM_START | TRIM_END;

#define LENGTH_IN(unit) &type_int4, TOTAL, length, .kernel = length_kernel, .data = &(unit)
#define TAKES(kind) part, .kernel = part_kernel, .data = &(kind)

static const Function functions[] = {
    {"length", {&type_text}, LENGTH_IN(characters)},
    {"length", {&type_bpchar}, LENGTH_IN(characters)},
    {"length", {&type_bytea}, LENGTH_IN(octets)},
    {"char_length", {&type_text}, LENGTH_IN(characters)},
    {"char_length", {&type_bpchar}, LENGTH_IN(characters)},
    {"character_length", {&type_text}, LENGTH_IN(characters)},
    {"character_length", {&type_bpchar}, LENGTH_IN(characters)},
    {"textlen", {&type_text}, LENGTH_IN(characters)},
    {"octet_length", {&type_text}, LENGTH_IN(octets)},
    {"octet_length", {&type_bpchar}, LENGTH_IN(octets)},
    {"octet_length", {&type_bytea}, LENGTH_IN(octets)},
    {"bit_length", {&type_text}, &type_int4, STRICT, length, .data = &bits},
    {"bit_length", {&type_bytea}, &type_int4, STRICT, length, .data = &bits},
    {"substring", {&type_text, &type_int4}, &type_text, TOTAL, TAKES(tail)},
    {"substring", {&type_text, &type_int4, &type_int4}, &type_text, STRICT, TAKES(middle)},
    {"substring", {&type_bytea, &type_int4}, &type_bytea, TOTAL, TAKES(tail)},
    {"substring", {&type_bytea, &type_int4, &type_int4}, &type_bytea, STRICT, TAKES(middle)},
    {"substr", {&type_text, &type_int4}, &type_text, TOTAL, TAKES(tail)},
    {"substr", {&type_text, &type_int4, &type_int4}, &type_text, STRICT, TAKES(middle)},
    {"substr", {&type_bytea, &type_int4}, &type_bytea, TOTAL, TAKES(tail)},
    {"substr", {&type_bytea, &type_int4, &type_int4}, &type_bytea, STRICT, TAKES(middle)},
    {"left", {&type_text, &type_int4}, &type_text, TOTAL, TAKES(leftmost)},
    {"right", {&type_text, &type_int4}, &type_text, TOTAL, TAKES(rightmost)},
    {"overlay", {&type_text, &type_text, &type_int4}, &type_text, STRICT, overlay},
    {"overlay", {&type_text, &type_text, &type_int4, &type_int4}, &type_text, STRICT, overlay},
    {"overlay", {&type_bytea, &type_bytea, &type_int4}, &type_bytea, STRICT, overlay},
    {"overlay", {&type_bytea, &type_bytea, &type_int4, &type_int4}, &type_bytea, STRICT, overlay},
    {"position", {&type_text, &type_text}, &type_int4, TOTAL, position},
    {"position", {&type_bytea, &type_bytea}, &type_int4, TOTAL, position},
    {"strpos", {&type_text, &type_text}, &type_int4, TOTAL, position},
    {"starts_with", {&type_text, &type_text}, &type_bool, TOTAL, starts_with, .symbol = "^@"},
    {"btrim", {&type_text}, &type_text, TOTAL, trim, .data = &at_both},
    {"btrim", {&type_text, &type_text}, &type_text, TOTAL, trim, .data = &at_both},
    {"btrim", {&type_bytea, &type_bytea}, &type_bytea, TOTAL, trim, .data = &at_both},
    {"ltrim", {&type_text}, &type_text, TOTAL, trim, .data = &at_start},
    {"ltrim", {&type_text, &type_text}, &type_text, TOTAL, trim, .data = &at_start},
    {"ltrim", {&type_bytea, &type_bytea}, &type_bytea, TOTAL, trim, .data = &at_start},
    {"rtrim", {&type_text}, &type_text, TOTAL, trim, .data = &at_end},
    {"rtrim", {&type_text, &type_text}, &type_text, TOTAL, trim, .data = &at_end},
    {"rtrim", {&type_bytea, &type_bytea}, &type_bytea, TOTAL, trim, .data = &at_end},
    {"split_part", {&type_text, &type_text, &type_int4}, &type_text, STRICT, split_part},
    {"string_to_array", {&type_text, &type_text}, &type_text_array, IMMUTABLE, string_to_array},
    {"string_to_array", {&type_text, &type_text, &type_text}, &type_text_array, IMMUTABLE, string_to_array},
    {"string_to_table", {&type_text, &type_text}, &type_text, .set = &table_of_fields},
    {"string_to_table", {&type_text, &type_text, &type_text}, &type_text, .set = &table_of_fields},
};

const FunctionFamily string_parts_family = {"Parts of strings", FAMILY_FUNCTIONS(functions)};
