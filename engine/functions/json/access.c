/* Reading json and jsonb: parts, items, containment, and casts. */
#include "engine/functions/json/document.h"
#include "engine/functions/row_list.h"
#include "engine/types/numeric/numeric.h"

static bool return_part(Call *call, Json part, bool found, Value *result)
{
    Datum datum = DATUM_NULL;
    return (!found || json_as(call->cx, call->function->result, part, &datum)) && return_datum(call, datum, result);
}

static bool object_field(Call *call, const Value *args, Value *result)
{
    Json json = json_argument(call, args, 0);
    bool found;
    return json_take_member(call->cx, &json, args[1].text, &found) && return_part(call, json, found, result);
}

static bool array_element(Call *call, const Value *args, Value *result)
{
    Json json = json_argument(call, args, 0);
    bool found = args[1].integer == 0 || args[1].integer == -1;
    if (!json.binary || json_kind(json) >= JSON_ARRAY) /* a jsonb scalar is its own only element */
        json_take_element(&json, args[1].integer, &found);
    return return_part(call, json, found, result);
}

static bool take_step(Context *cx, Json *json, Datum step, bool *found)
{
    int64_t index;
    *found = false;
    if (step.is_null)
        return true;
    if (json_kind(*json) == JSON_ARRAY && json_path_index(step.value.text, &index)) {
        json_take_element(json, index, found);
        return true;
    }
    return json_take_member(cx, json, step.value.text, found);
}

/* The steps are an array, or else the remaining arguments. */
static bool extract_path(Call *call, const Value *args, Value *result)
{
    Json json = json_argument(call, args, 0);
    bool listed = call->function->flags & VARIADIC, found = true;
    Array path = listed ? (Array){.count = call->count - 1} : array_open(&type_text_array, args[1]);
    for (size_t i = 0; found && i < path.count; i++)
        if (!take_step(call->cx, &json, listed ? (Datum){args[i + 1]} : array_get(&path, i), &found))
            return false;
    return return_part(call, json, found, result);
}

static bool type_of(Call *call, const Value *args, Value *result)
{
    return return_text(text_of(json_kind_name(json_kind(json_argument(call, args, 0)))), result);
}

static bool check_kind(Call *call, Json json, JsonKind wanted)
{
    JsonKind kind = json_kind(json);
    return kind == wanted ||
           fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot call %s on %s", call->function->name,
                kind == JSON_ARRAY    ? "an array"
                : kind == JSON_OBJECT ? "an object"
                                      : "a scalar");
}

static bool array_length(Call *call, const Value *args, Value *result)
{
    Json json = json_argument(call, args, 0);
    return check_kind(call, json, JSON_ARRAY) && return_int((int64_t)json_count(json), result);
}

/* What each row of a set function holds. */
typedef struct Listing {
    JsonKind kind;
    bool values; /* after the key, for an object */
} Listing;

static void *list_items(Call *call, const Value *args)
{
    Context *cx = call->cx;
    const Listing *listing = call->function->data;
    JsonItems items = {json_argument(call, args, 0)};
    if (!check_kind(call, items.container, listing->kind))
        return NULL;
    DatumList cells = {0};
    while (json_next(&items)) {
        Datum key = {0}, value;
        if (listing->kind == JSON_OBJECT) {
            if (!json_item_key(cx, &items, &key.value.text))
                return NULL;
            list_push(cx->arena, &cells, key);
        }
        if (listing->values) {
            if (!json_as(cx, call->function->outputs[listing->kind == JSON_OBJECT].type, items.value, &value))
                return NULL;
            list_push(cx->arena, &cells, value);
        }
    }
    return row_list_of(call, cells);
}

static bool has_string(Jsonb document, Text string)
{
    JsonKind kind = jsonb_kind(document);
    if (kind == JSON_OBJECT)
        return jsonb_find(document, string) >= 0;
    for (size_t i = 0; kind == JSON_ARRAY && i < jsonb_count(document); i++)
        if (jsonb_kind(jsonb_at(document, i)) == JSON_STRING && has_string(jsonb_at(document, i), string))
            return true;
    return kind == JSON_STRING && text_equal(jsonb_string(document), string);
}

static bool exists(Call *call, const Value *args, Value *result)
{
    return return_int(has_string(args[0].text, args[1].text), result);
}

static bool exists_among(Call *call, const Value *args, Value *result)
{
    bool all = *(const bool *)call->function->data;
    Array keys = array_open(&type_text_array, args[1]);
    for (size_t i = 0; i < keys.count; i++) {
        Datum key = array_get(&keys, i);
        if (!key.is_null && has_string(args[0].text, key.value.text) != all)
            return return_int(!all, result);
    }
    return return_int(all, result);
}

static bool covers(Jsonb outer, Jsonb inner);

static bool some_element_covers(Jsonb array, Jsonb inner)
{
    for (size_t i = 0; i < jsonb_count(array); i++)
        if (covers(jsonb_at(array, i), inner))
            return true;
    return false;
}

static bool covers(Jsonb outer, Jsonb inner)
{
    JsonKind kind = jsonb_kind(inner);
    if (kind < JSON_ARRAY || kind != jsonb_kind(outer))
        return jsonb_compare(outer, inner) == 0;
    stack_check();
    for (size_t i = 0; i < jsonb_count(inner); i++) {
        ptrdiff_t member = kind == JSON_OBJECT ? jsonb_find(outer, jsonb_key(inner, i)) : -1;
        if (kind == JSON_ARRAY ? !some_element_covers(outer, jsonb_at(inner, i))
                               : member < 0 || !covers(jsonb_at(outer, (size_t)member), jsonb_at(inner, i)))
            return false;
    }
    return true;
}

/* Only at the top may an array contain a bare scalar. */
static bool contains(Call *call, const Value *args, Value *result)
{
    bool reversed = *(const bool *)call->function->data;
    Jsonb outer = args[reversed].text, inner = args[!reversed].text;
    bool bare = jsonb_kind(outer) == JSON_ARRAY && jsonb_kind(inner) < JSON_ARRAY;
    return return_int(bare ? some_element_covers(outer, inner) : covers(outer, inner), result);
}

static bool to_scalar(Call *call, const Value *args, Value *result)
{
    const Type *target = call->function->result;
    JsonKind kind = jsonb_kind(args[0].text);
    if (kind == JSON_NULL)
        return call_return_null(call);
    if (kind != (target == &type_bool ? JSON_BOOLEAN : JSON_NUMBER))
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot cast jsonb %s to type %s",
                    kind == JSON_NUMBER ? "numeric" : json_kind_name(kind), target->sql_name);
    if (kind == JSON_BOOLEAN)
        return return_int(jsonb_boolean(args[0].text), result);
    Value number = value_numeric(jsonb_number(args[0].text));
    if (target == &type_numeric)
        return return_value(number, result);
    if (!call->memo)
        call->memo = (void *)cast_find(&type_numeric, target)->function;
    Call cast = *call;
    cast.function = call->memo;
    return cast.function->row(&cast, &number, result);
}

static bool to_binary(Call *call, const Value *args, Value *result)
{
    return json_to_jsonb(call->cx, args[0].text, result);
}

static bool to_spelled(Call *call, const Value *args, Value *result)
{
    Buffer out = {call->cx->arena};
    jsonb_print(args[0].text, *(const bool *)call->function->data, &out);
    return return_buffer(call, &out, result);
}

/* IS JSON: the text, the kind that it must be, and whether its keys must be unique. */
static bool is_json(Call *call, const Value *args, Value *result)
{
    Json json = json_argument(call, args, 0);
    JsonbBuilder *builder = args[2].integer ? call_builder(call) : NULL;
    if (!json.binary && !(utf8_check(call->cx, json.bytes) && json_parse(call->cx, json.bytes, builder))) {
        error_clear(call->cx);
        return return_int(false, result);
    }
    JsonKind kind = json_kind(json);
    bool fits = text_is_word(args[1].text, "value") ||
                text_is_word(args[1].text, kind < JSON_ARRAY ? "scalar" : json_kind_name(kind));
    return return_int(fits && !(builder && builder->met_duplicate_key), result);
}

static const bool no = false, yes = true;
static const Listing elements = {JSON_ARRAY, true}, members = {JSON_OBJECT, true}, keys = {JSON_OBJECT, false};
static const SetFunction listed_items = ROW_LIST_SET(list_items);

static const Field json_pair[] = {{"key", &type_text, NO_TYPMOD}, {"value", &type_json, NO_TYPMOD}, {NULL}};
static const Field jsonb_pair[] = {{"key", &type_text, NO_TYPMOD}, {"value", &type_jsonb, NO_TYPMOD}, {NULL}};
static const Field text_pair[] = {{"key", &type_text, NO_TYPMOD}, {"value", &type_text, NO_TYPMOD}, {NULL}};

#define ELEMENTS(pair) .set = &listed_items, .data = &elements, .outputs = (pair) + 1
#define MEMBERS(pair) .set = &listed_items, .data = &members, .outputs = (pair)

/* Reading json, unlike jsonb, fails on escapes that text cannot hold. */
static const Function functions[] = {
    {"json_object_field", {&type_json, &type_text}, &type_json, STRICT, object_field, .symbol = "->"},
    {"json_object_field_text", {&type_json, &type_text}, &type_text, STRICT, object_field, .symbol = "->>"},
    {"json_array_element", {&type_json, &type_int4}, &type_json, STRICT, array_element, .symbol = "->"},
    {"json_array_element_text", {&type_json, &type_int4}, &type_text, STRICT, array_element, .symbol = "->>"},
    {"json_path_op", {&type_json, &type_text_array}, &type_json, STRICT, extract_path, .symbol = "#>"},
    {"json_path_text_op", {&type_json, &type_text_array}, &type_text, STRICT, extract_path, .symbol = "#>>"},
    {"json_extract_path", {&type_json, &type_text}, &type_json, STRICT | VARIADIC, extract_path},
    {"json_extract_path_text", {&type_json, &type_text}, &type_text, STRICT | VARIADIC, extract_path},
    {"json_typeof", {&type_json}, &type_text, TOTAL, type_of},
    {"json_array_length", {&type_json}, &type_int4, STRICT, array_length},
    {"json_object_keys", {&type_json}, &type_text, STRICT, .set = &listed_items, .data = &keys},
    {"json_array_elements", {&type_json}, &type_json, STRICT, ELEMENTS(json_pair)},
    {"json_array_elements_text", {&type_json}, &type_text, STRICT, ELEMENTS(text_pair)},
    {"json_each", {&type_json}, &type_record, STRICT, MEMBERS(json_pair)},
    {"json_each_text", {&type_json}, &type_record, STRICT, MEMBERS(text_pair)},
    {"jsonb_object_field", {&type_jsonb, &type_text}, &type_jsonb, TOTAL, object_field, .symbol = "->"},
    {"jsonb_object_field_text", {&type_jsonb, &type_text}, &type_text, TOTAL, object_field, .symbol = "->>"},
    {"jsonb_array_element", {&type_jsonb, &type_int4}, &type_jsonb, TOTAL, array_element, .symbol = "->"},
    {"jsonb_array_element_text", {&type_jsonb, &type_int4}, &type_text, TOTAL, array_element, .symbol = "->>"},
    {"jsonb_path_op", {&type_jsonb, &type_text_array}, &type_jsonb, TOTAL, extract_path, .symbol = "#>"},
    {"jsonb_path_text_op", {&type_jsonb, &type_text_array}, &type_text, TOTAL, extract_path, .symbol = "#>>"},
    {"jsonb_extract_path", {&type_jsonb, &type_text}, &type_jsonb, TOTAL | VARIADIC, extract_path},
    {"jsonb_extract_path_text", {&type_jsonb, &type_text}, &type_text, TOTAL | VARIADIC, extract_path},
    {"jsonb_typeof", {&type_jsonb}, &type_text, TOTAL, type_of},
    {"jsonb_array_length", {&type_jsonb}, &type_int4, STRICT, array_length},
    {"jsonb_object_keys", {&type_jsonb}, &type_text, STRICT, .set = &listed_items, .data = &keys},
    {"jsonb_array_elements", {&type_jsonb}, &type_jsonb, STRICT, ELEMENTS(jsonb_pair)},
    {"jsonb_array_elements_text", {&type_jsonb}, &type_text, STRICT, ELEMENTS(text_pair)},
    {"jsonb_each", {&type_jsonb}, &type_record, STRICT, MEMBERS(jsonb_pair)},
    {"jsonb_each_text", {&type_jsonb}, &type_record, STRICT, MEMBERS(text_pair)},
    {"is_json", {&type_json, &type_text, &type_bool}, &type_bool, TOTAL | INTERNAL, is_json},
    {"is_json", {&type_jsonb, &type_text, &type_bool}, &type_bool, TOTAL | INTERNAL, is_json},
    {"is_json", {&type_text, &type_text, &type_bool}, &type_bool, TOTAL | INTERNAL, is_json},
    {"is_json", {&type_bytea, &type_text, &type_bool}, &type_bool, TOTAL | INTERNAL, is_json},
    {"jsonb_exists", {&type_jsonb, &type_text}, &type_bool, TOTAL, exists, .symbol = "?"},
    {"jsonb_exists_any", {&type_jsonb, &type_text_array}, &type_bool, TOTAL, exists_among, .symbol = "?|", .data = &no},
    {"jsonb_exists_all",
     {&type_jsonb, &type_text_array},
     &type_bool,
     TOTAL,
     exists_among,
     .symbol = "?&",
     .data = &yes},
    {"jsonb_contains", {&type_jsonb, &type_jsonb}, &type_bool, TOTAL, contains, .symbol = "@>", .data = &no},
    {"jsonb_contained", {&type_jsonb, &type_jsonb}, &type_bool, TOTAL, contains, .symbol = "<@", .data = &yes},
    {"jsonb_pretty", {&type_jsonb}, &type_text, STRICT, to_spelled, .data = &yes},
};

static const Function conversions[] = {
    {"jsonb", {&type_json}, &type_jsonb, STRICT, to_binary},
    {"json", {&type_jsonb}, &type_json, STRICT, to_spelled, .data = &no},
    {"bool", {&type_jsonb}, &type_bool, STRICT, to_scalar},
    {"numeric", {&type_jsonb}, &type_numeric, STRICT, to_scalar},
    {"int2", {&type_jsonb}, &type_int2, STRICT, to_scalar},
    {"int4", {&type_jsonb}, &type_int4, STRICT, to_scalar},
    {"int8", {&type_jsonb}, &type_int8, STRICT, to_scalar},
    {"float4", {&type_jsonb}, &type_float4, STRICT, to_scalar},
    {"float8", {&type_jsonb}, &type_float8, STRICT, to_scalar},
};

static const Cast casts[] = {
    {&type_json, &type_jsonb, CAST_ASSIGNMENT, &conversions[0]},
    {&type_jsonb, &type_json, CAST_ASSIGNMENT, &conversions[1]},
    {&type_jsonb, &type_bool, CAST_EXPLICIT, &conversions[2]},
    {&type_jsonb, &type_numeric, CAST_EXPLICIT, &conversions[3]},
    {&type_jsonb, &type_int2, CAST_EXPLICIT, &conversions[4]},
    {&type_jsonb, &type_int4, CAST_EXPLICIT, &conversions[5]},
    {&type_jsonb, &type_int8, CAST_EXPLICIT, &conversions[6]},
    {&type_jsonb, &type_float4, CAST_EXPLICIT, &conversions[7]},
    {&type_jsonb, &type_float8, CAST_EXPLICIT, &conversions[8]},
};

const FunctionFamily json_access_family = {"Reading JSON", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
