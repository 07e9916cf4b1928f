/* Reading json and jsonb: parts, items, containment, and casts. */
#include "engine/functions/json/document.h"
#include "engine/functions/row_list.h"
#include "engine/types/numeric.h"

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
static const SetFunction listed_items = {list_items, row_list_next};

/* Reading json fails on escapes that text cannot hold. */
#define FLAGS_json STRICT
#define FLAGS_jsonb TOTAL
#define WITH_TEXT_FORM(T, name, arg, flags, row, operator)                                \
    {#T name, {&type_##T, arg}, &type_##T, flags, row, .symbol = operator},               \
    {                                                                                     \
#T name "_text", {&type_##T, arg }, &type_text, flags, row, .symbol = operator">" \
    }
#define OUT(...) .outputs = ((const Field[]){__VA_ARGS__, {NULL}})
#define ELEMENTS(T, suffix, V)                                                                                 \
    {                                                                                                          \
#T "_array_elements" suffix, {&type_##T }, &type_##V, STRICT, .set = &listed_items, .data = &elements, \
                                                                      OUT({"value", &type_##V, NO_TYPMOD})     \
    }
#define EACH(T, suffix, V)                                                                       \
    {                                                                                            \
#T "_each" suffix, {&type_##T }, &type_record, STRICT,                                   \
                            .set = &listed_items, .data = &members,                              \
                            OUT({"key", &type_text, NO_TYPMOD}, {"value", &type_##V, NO_TYPMOD}) \
    }
#define IS_JSON(T)                                                                            \
    {                                                                                         \
        "is_json", {&type_##T, &type_text, &type_bool}, &type_bool, TOTAL | INTERNAL, is_json \
    }
#define READERS(T)                                                                                                     \
    WITH_TEXT_FORM(T, "_object_field", &type_text, FLAGS_##T, object_field, "->"),                                     \
        WITH_TEXT_FORM(T, "_array_element", &type_int4, FLAGS_##T, array_element, "->"),                               \
        WITH_TEXT_FORM(T, "_extract_path_op", &type_text_array, FLAGS_##T, extract_path, "#>"),                        \
        {#T "_extract_path", {&type_##T, &type_text}, &type_##T, FLAGS_##T | VARIADIC, extract_path},                  \
        {#T "_extract_path_text", {&type_##T, &type_text}, &type_text, FLAGS_##T | VARIADIC, extract_path},            \
        {#T "_typeof", {&type_##T}, &type_text, TOTAL, type_of},                                                       \
        {#T "_array_length", {&type_##T}, &type_int4, STRICT, array_length},                                           \
        {#T "_object_keys", {&type_##T}, &type_text, STRICT, .set = &listed_items, .data = &keys}, ELEMENTS(T, "", T), \
        ELEMENTS(T, "_text", text), EACH(T, "", T), EACH(T, "_text", text), IS_JSON(T)

static const Function functions[] = {
    FOR_BOTH(READERS),
    IS_JSON(text),
    IS_JSON(bytea),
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

#define CAST(from, to, context, ...)                              \
    {                                                             \
        &type_##from, &type_##to, context, &(const Function)      \
        {                                                         \
#to, {&type_##from }, &type_##to, STRICT, __VA_ARGS__ \
        }                                                         \
    }

static const Cast casts[] = {
    CAST(json, jsonb, CAST_ASSIGNMENT, to_binary), CAST(jsonb, json, CAST_ASSIGNMENT, to_spelled, .data = &no),
    CAST(jsonb, bool, CAST_EXPLICIT, to_scalar),   CAST(jsonb, numeric, CAST_EXPLICIT, to_scalar),
    CAST(jsonb, int2, CAST_EXPLICIT, to_scalar),   CAST(jsonb, int4, CAST_EXPLICIT, to_scalar),
    CAST(jsonb, int8, CAST_EXPLICIT, to_scalar),   CAST(jsonb, float4, CAST_EXPLICIT, to_scalar),
    CAST(jsonb, float8, CAST_EXPLICIT, to_scalar),
};

const FunctionFamily json_access_family = {"Reading JSON", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
