/* One way to read json and jsonb, so that a function on both is written once. */
#pragma once
#include "engine/functions/strings/strings.h"
#include "engine/types/containers/array.h"
#include "engine/types/json/json.h"

/* A document or a part of one: jsonb, or valid text with no white space around it. */
typedef struct Json {
    Text bytes;
    bool binary;
} Json;

static inline Text json_trim(Text text)
{
    while (text.length && json_is_space(text.data[0]))
        text = text_after(text, 1);
    while (text.length && json_is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

static inline Json json_argument(const Call *call, const Value *args, size_t place)
{
    bool binary = call->function->args[place] == &type_jsonb;
    return (Json){binary ? args[place].text : json_trim(args[place].text), binary};
}

JsonKind json_kind(Json json);

/* The elements of an array, or the members of an object. */
typedef struct JsonItems {
    Json container;
    size_t next; /* an index, or an offset into the text */
    Json value;
    Text key; /* of text: with its escapes */
} JsonItems;

/* Start with (JsonItems){container}. False after the last. */
bool json_next(JsonItems *items);
MUST_USE bool json_item_key(Context *cx, const JsonItems *items, Text *key);
size_t json_count(Json container);

/* These replace *json by a part of it, or clear *found. A negative index counts from the end. */
MUST_USE bool json_take_member(Context *cx, Json *json, Text key, bool *found);
void json_take_element(Json *json, int64_t index, bool *found);
/* A step of a path as an index; false if it is not an integer. */
bool json_path_index(Text step, int64_t *index);

/* As JSON text. */
Text json_spelled(Arena *arena, Json json);
/* As ->> gives it: a string without its quotes, and null as NULL. */
MUST_USE bool json_as_text(Context *cx, Json json, Datum *text);

static inline bool return_datum(Call *call, Datum datum, Value *result)
{
    return datum.is_null ? call_return_null(call) : return_value(datum.value, result);
}

/* A part as it is, or as text if that is the type wanted. */
static inline bool json_as(Context *cx, const Type *wanted, Json json, Datum *result)
{
    *result = (Datum){value_text(json.bytes)};
    return wanted != &type_text || json_as_text(cx, json, result);
}

/* The call's builder, empty. It takes over call->memo. */
JsonbBuilder *call_builder(Call *call);

/* For rows of the registry. */
#define ARG_NAMES(...) .arg_names = ((const char *const[]){__VA_ARGS__})
#define DEFAULTS(...) .defaults = ((const char *const[]){__VA_ARGS__, NULL})
