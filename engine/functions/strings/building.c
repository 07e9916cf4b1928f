/* Making strings from other strings. */
#include "engine/functions/call_memo.h"
#include "engine/functions/strings/joined.h"

static bool join_two(Call *call, Text left, Text right, Value *result)
{
    char *out = result_allocate(call, left.length + right.length, result);
    return out && text_put(text_put(out, left), right);
}

static bool concatenate(Call *call, const Value *args, Value *result)
{
    return join_two(call, args[0].text, args[1].text, result);
}

/* || with an operand of another type casts it to text. */
static bool operand_text(Call *call, const Value *args, size_t place, Text *text)
{
    if (call->types[place] != &type_bool)
        return argument_text(call, args, place, text);
    *text = args[place].integer ? TEXT("true") : TEXT("false");
    return true;
}

static bool concatenate_any(Call *call, const Value *args, Value *result)
{
    Text left, right;
    return operand_text(call, args, 0, &left) && operand_text(call, args, 1, &right) &&
           join_two(call, left, right, result);
}

/* Joins arguments that are all strings. NULLs are empty, which is what concat() wants. */
static bool concatenate_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    ArgValues *parts = NEW_ARRAY(arena, ArgValues, call->count);
    size_t total = 0;
    for (size_t i = 0; i < call->count; i++) {
        if (args[i]->type->category != 'S' && args[i]->type != &type_unknown && !call_is_binary(call))
            return false;
        parts[i] = arg_values(arena, args[i], n);
        for (size_t row = 0; row < n; row++)
            total += arg_at(parts[i], row).text.length;
    }
    if (total > TEXT_MAX_LENGTH)
        return false;

    Value *joined = arena_lanes(arena, n * sizeof(*joined));
    char *next = arena_allocate(arena, total);
    for (size_t row = 0, count = call->count; row < n; row++) {
        char *start = next;
        for (size_t i = 0; i < count; i++)
            next = text_put(next, arg_at(parts[i], row).text);
        joined[row].text = text_between(start, next);
    }
    *result = vector_of_values(call->result_type, joined);
    return true;
}

static bool join_arguments(Call *call, const Value *args, size_t first, Text separator, Value *result)
{
    Buffer out = {call->cx->arena};
    bool any = false;
    for (size_t i = first; i < call->count; i++) {
        if (call->nulls[i])
            continue;
        if (any)
            buffer_add_text(&out, separator);
        if (!call->types[i]->output(call->cx, call->types[i], args[i], &out))
            return false;
        any = true;
    }
    return return_buffer(call, &out, result);
}

static bool concat(Call *call, const Value *args, Value *result)
{
    return join_arguments(call, args, 0, (Text){0}, result);
}

static bool concat_ws(Call *call, const Value *args, Value *result)
{
    return call->nulls[0] ? call_return_null(call) : join_arguments(call, args, 1, args[0].text, result);
}

/* Fills `length` bytes with copies of the unit, the last of which may be partial. */
static char *fill_with(char *out, size_t length, Text unit)
{
    size_t filled = MIN(unit.length, length);
    text_put(out, text_before(unit, filled));
    for (; filled < length; filled *= 2)
        memcpy(out + filled, out, MIN(filled, length - filled));
    return out + length;
}

static bool repeat(Call *call, const Value *args, Value *result)
{
    size_t length = args[0].text.length * (size_t)MAX(args[1].integer, 0);
    char *out = result_allocate(call, length, result);
    return out && fill_with(out, length, args[0].text);
}

static bool pad(Call *call, const Value *args, bool on_left, Value *result)
{
    Text text = args[0].text, filler = call->count > 2 ? args[2].text : TEXT(" ");
    size_t wanted = (size_t)MAX(args[1].integer, 0), present = utf8_length(text);
    if (present >= wanted || filler.length == 0)
        return return_text(text_before(text, utf8_offset(text, wanted)), result);
    if (!check_text_length(call->cx, wanted * UTF8_MAX_BYTES))
        return false;
    size_t missing = wanted - present, unit = filler.length == 1 ? 1 : utf8_length(filler);
    size_t padding =
        unit == filler.length ? missing : missing / unit * filler.length + utf8_offset(filler, missing % unit);
    char *out = result_allocate(call, text.length + padding, result);
    return out && (on_left ? text_put(fill_with(out, padding, filler), text)
                           : fill_with(text_put(out, text), padding, filler));
}

static bool lpad(Call *call, const Value *args, Value *result)
{
    return pad(call, args, true, result);
}

static bool rpad(Call *call, const Value *args, Value *result)
{
    return pad(call, args, false, result);
}

static bool replace(Call *call, const Value *args, Value *result)
{
    Text rest = args[0].text, from = args[1].text, to = args[2].text;
    const char *found = from.length ? text_find(rest, from) : NULL;
    if (!found)
        return return_text(rest, result);
    Buffer out = {call->cx->arena};
    buffer_reserve(&out, rest.length + to.length);
    for (; found && out.length <= TEXT_MAX_LENGTH; found = text_find(rest, from)) {
        buffer_add_text(&out, text_between(rest.data, found));
        buffer_add_text(&out, to);
        rest = text_between(found + from.length, text_end(rest));
    }
    buffer_add_text(&out, rest);
    return return_buffer(call, &out, result);
}

/* Where each ASCII character first is in translate()'s `from`, counting characters from 1; 0 if it is absent. */
typedef struct Places {
    uint32_t of_ascii[128];
} Places;

static void *find_places(Call *call, Arena *arena, Text from, uint32_t variant)
{
    Places *places = NEW(arena, Places);
    for (size_t at = 0, place = 1; at < from.length; place++) {
        uint32_t c = utf8_decode(from, &at);
        if (c < COUNT_OF(places->of_ascii) && !places->of_ascii[c])
            places->of_ascii[c] = (uint32_t)place;
    }
    return places;
}

static size_t place_among(Text from, Text character)
{
    const char *found = text_find(from, character);
    return found ? utf8_length(text_between(from.data, found)) + 1 : 0;
}

static bool translate(Call *call, const Value *args, Value *result)
{
    Text text = args[0].text, from = args[1].text, to = args[2].text;
    const Places *places = call_memo(call, from, 0, find_places);
    bool narrow = text_is_ascii(to);
    char *start = arena_allocate(call->cx->arena, text.length * (narrow ? 1 : UTF8_MAX_BYTES)), *out = start;
    while (text.length) {
        Text character = text_before(text, utf8_size(text.data[0]));
        text = text_after(text, character.length);
        size_t place = character.length == 1 ? places->of_ascii[(int)character.data[0]] : place_among(from, character);
        if (place) {
            character = text_after(to, narrow ? MIN(place - 1, to.length) : utf8_offset(to, place - 1));
            character.length = character.length ? utf8_size(character.data[0]) : 0;
        }
        if (character.length == 1)
            *out++ = character.data[0];
        else
            out = text_put(out, character);
    }
    return return_text(text_between(start, out), result) && check_text_length(call->cx, result->text.length);
}

static bool reverse(Call *call, const Value *args, Value *result)
{
    Text text = args[0].text;
    char *restrict out = arena_allocate(call->cx->arena, text.length);
    if (call_is_binary(call) || text_is_ascii(text)) {
        for (size_t i = 0; i < text.length; i++)
            out[i] = text.data[text.length - 1 - i];
    } else {
        for (size_t at = 0, size; at < text.length; at += size) {
            size = utf8_size(text.data[at]);
            memcpy(out + text.length - at - size, text.data + at, size);
        }
    }
    return return_text((Text){out, text.length}, result);
}

static bool ascii(Call *call, const Value *args, Value *result)
{
    size_t at = 0;
    return return_int(args[0].text.length ? utf8_decode(args[0].text, &at) : 0, result);
}

static bool chr(Call *call, const Value *args, Value *result)
{
    int64_t code = args[0].integer;
    if (code < 0)
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "character number must be positive");
    if (code == 0)
        return fail(call->cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "null character not permitted");
    if (code > UNICODE_MAX || (code >= 0xd800 && code <= 0xdfff))
        return fail(call->cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "requested character %s for encoding: %d",
                    code > UNICODE_MAX ? "too large" : "not valid", (int)code);
    char *out = arena_allocate(call->cx->arena, UTF8_MAX_BYTES);
    return return_text((Text){out, utf8_encode(out, (uint32_t)code)}, result);
}

static bool string_agg_add(Call *call, void *state, const Value *args)
{
    return call->nulls[0] || joined_append(call, state, args[1].text, args[0].text);
}

static bool string_agg_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    return joined_is_empty(state) ? call_return_null(call) : return_text(joined_text(state), result);
}

/* With no merge, it sees its rows in their order. */
static const Aggregate string_agg = {sizeof(Joined), string_agg_add, .finish = string_agg_finish};

static const Function functions[] = {
    {"textcat",
     {&type_text, &type_text},
     &type_text,
     STRICT,
     concatenate,
     .kernel = concatenate_kernel,
     .symbol = "||"},
    {"byteacat",
     {&type_bytea, &type_bytea},
     &type_bytea,
     STRICT,
     concatenate,
     .kernel = concatenate_kernel,
     .symbol = "||"},
    {"anytextcat", {&type_anynonarray, &type_text}, &type_text, STABLE | STRICT, concatenate_any, .symbol = "||"},
    {"textanycat", {&type_text, &type_anynonarray}, &type_text, STABLE | STRICT, concatenate_any, .symbol = "||"},
    {"concat", {&type_any}, &type_text, STABLE | VARIADIC, concat, .kernel = concatenate_kernel},
    {"concat_ws", {&type_text, &type_any}, &type_text, STABLE | VARIADIC, concat_ws},
    {"repeat", {&type_text, &type_int4}, &type_text, STRICT, repeat},
    {"lpad", {&type_text, &type_int4}, &type_text, STRICT, lpad},
    {"lpad", {&type_text, &type_int4, &type_text}, &type_text, STRICT, lpad},
    {"rpad", {&type_text, &type_int4}, &type_text, STRICT, rpad},
    {"rpad", {&type_text, &type_int4, &type_text}, &type_text, STRICT, rpad},
    {"replace", {&type_text, &type_text, &type_text}, &type_text, STRICT, replace},
    {"translate", {&type_text, &type_text, &type_text}, &type_text, STRICT, translate},
    {"reverse", {&type_text}, &type_text, TOTAL, reverse},
    {"reverse", {&type_bytea}, &type_bytea, TOTAL, reverse},
    {"ascii", {&type_text}, &type_int4, TOTAL, ascii},
    {"chr", {&type_int4}, &type_text, STRICT, chr},
    {"string_agg", {&type_text, &type_text}, &type_text, .aggregate = &string_agg},
    {"string_agg", {&type_bytea, &type_bytea}, &type_bytea, .aggregate = &string_agg},
};

const FunctionFamily string_building_family = {"Building strings", FAMILY_FUNCTIONS(functions)};
