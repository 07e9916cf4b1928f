/* Making JSON from SQL values. Each function writes text; its jsonb twin then converts that. */
#include "engine/functions/json/document.h"
#include "engine/functions/strings/joined.h"
#include "engine/types/containers/record.h"

typedef struct BuildRules {
    bool skips_nulls, unique_keys;
    bool from_arguments; /* the first two arguments say these instead, as SQL/JSON's clauses do */
} BuildRules;

static bool is_binary(const Call *call)
{
    return call->function->result == &type_jsonb;
}

static bool return_document(Call *call, const Buffer *text, Value *result)
{
    return is_binary(call) ? json_to_jsonb(call->cx, buffer_text(text), result) : return_buffer(call, text, result);
}

static bool print_argument(Call *call, const Value *args, size_t place, Buffer *out)
{
    return json_print_value(call->cx, call->types[place], (Datum){args[place], call->nulls[place]}, false, out);
}

static bool to_json(Call *call, const Value *args, Value *result)
{
    Buffer out = {call->cx->arena};
    return json_print_value(call->cx, call->types[0], (Datum){args[0]}, call->count > 1 && args[1].integer, &out) &&
           return_document(call, &out, result);
}

static bool is_nested(const Type *type)
{
    return type->category == 'A' || type_is_record(type) || (type->element && type_is_record(type->element));
}

/* Writes the key at `place` and the value after it. */
static bool print_member(Call *call, const Value *args, size_t place, Buffer *out)
{
    const Type *type = call->types[place];
    if (call->nulls[place])
        return fail(call->cx, is_binary(call) ? SQLSTATE_INVALID_PARAMETER_VALUE : SQLSTATE_NULL_VALUE_NOT_ALLOWED,
                    "null value not allowed for object key");
    if (is_nested(type) || type == &type_json || type == &type_jsonb)
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE,
                    "key value must be scalar, not array, composite, or json");
    size_t start = out->length;
    if (!print_argument(call, args, place, out))
        return false;
    if (out->data[start] != '"') {
        Text bare = text_copy(call->cx->arena, text_after(buffer_text(out), start));
        out->length = start;
        json_print_string(bare, out);
    }
    buffer_add_string(out, " : ");
    return print_argument(call, args, place + 1, out);
}

static bool fail_duplicate_key(Context *cx)
{
    return fail(cx, SQLSTATE_DUPLICATE_JSON_OBJECT_KEY, "duplicate JSON object key value");
}

static bool check_unique_keys(Context *cx, Text object)
{
    JsonbBuilder keys = {{cx->arena}};
    size_t opened = jsonb_begin(&keys, JSON_OBJECT);
    for (JsonItems items = {{object}}; json_next(&items);) {
        jsonb_add_key(&keys, items.key);
        jsonb_add_null(&keys);
    }
    jsonb_end(&keys, opened);
    return !keys.met_duplicate_key || fail_duplicate_key(cx);
}

/* JSON(text), which may be asked to refuse a key that an object has twice. */
static bool checked(Call *call, const Value *args, Value *result)
{
    JsonbBuilder *builder = call_builder(call);
    if (args[1].integer && !json_parse(call->cx, args[0].text, builder))
        return false;
    return builder->met_duplicate_key ? fail_duplicate_key(call->cx) : return_value(args[0], result);
}

static BuildRules rules_of(const Call *call, const Value *args, size_t *first)
{
    BuildRules rules = *(const BuildRules *)call->function->data;
    *first = rules.from_arguments ? 2 : 0;
    return rules.from_arguments ? (BuildRules){args[0].integer, args[1].integer} : rules;
}

static bool build_array(Call *call, const Value *args, Value *result)
{
    size_t first;
    BuildRules rules = rules_of(call, args, &first);
    Buffer out = {call->cx->arena};
    buffer_add_char(&out, '[');
    for (size_t i = first; i < call->count; i++) {
        if (call->nulls[i] && rules.skips_nulls)
            continue;
        buffer_add_string(&out, out.length > 1 ? ", " : "");
        if (!print_argument(call, args, i, &out))
            return false;
    }
    buffer_add_char(&out, ']');
    return return_document(call, &out, result);
}

static bool print_object(Call *call, const Value *args, size_t first, bool skips_nulls, Buffer *out)
{
    out->length = 0;
    buffer_add_char(out, '{');
    for (size_t i = first; i < call->count; i += 2) {
        if (call->nulls[i + 1] && skips_nulls && !call->nulls[i])
            continue;
        if (out->length > 1)
            buffer_add_text(out, TEXT(", "));
        if (!print_member(call, args, i, out))
            return false;
    }
    buffer_add_char(out, '}');
    return true;
}

static bool build_object(Call *call, const Value *args, Value *result)
{
    size_t first;
    BuildRules rules = rules_of(call, args, &first);
    if (call->count % 2)
        return error_set(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "argument list must have even number of elements",
                         .hint = "The arguments must consist of alternating keys and values.");
    Buffer out = {call->cx->arena};
    if (rules.unique_keys &&
        !(print_object(call, args, first, false, &out) && check_unique_keys(call->cx, buffer_text(&out))))
        return false;
    return print_object(call, args, first, rules.skips_nulls, &out) && return_document(call, &out, result);
}

/* From one array of keys and values in turn, or one of each. */
static bool object_of_arrays(Call *call, const Value *args, Value *result)
{
    Context *cx = call->cx;
    bool paired = call->count == 1;
    Array keys = array_open(&type_text_array, args[0]), values = array_open(&type_text_array, args[!paired]);
    if (keys.shape.rank > 1 + paired || keys.shape.rank != values.shape.rank)
        return fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "wrong number of array subscripts");
    if (paired && (keys.shape.rank == 2 ? keys.shape.lengths[1] != 2 : keys.count % 2))
        return fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "array must have %s",
                    keys.shape.rank == 2 ? "two columns" : "even number of elements");
    if (keys.count != values.count)
        return fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "mismatched array dimensions");

    Buffer out = {cx->arena};
    buffer_add_char(&out, '{');
    for (size_t i = 0; i < keys.count; i += 1 + paired) {
        Datum key = array_get(&keys, i);
        if (key.is_null)
            return fail(cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "null value not allowed for object key");
        buffer_add_string(&out, i ? ", " : "");
        json_print_string(key.value.text, &out);
        buffer_add_string(&out, " : ");
        if (!json_print_value(cx, &type_text, array_get(&values, i + paired), false, &out))
            return false;
    }
    buffer_add_char(&out, '}');
    return return_document(call, &out, result);
}

typedef struct Collected {
    Joined items;
    Joined skipped; /* members left out for being NULL, whose keys must still be unique */
    bool any_rows;
} Collected;

static bool collect(Call *call, void *state, const Value *args)
{
    Collected *collected = state;
    const BuildRules *rules = call->function->data;
    bool is_object = call->count == 2, is_null = call->nulls[is_object];
    bool skipped = is_null && rules->skips_nulls;
    collected->any_rows = true;
    if (!call->memo)
        call->memo = MAKE(call->memo_arena, Buffer, call->memo_arena);
    Buffer *item = call->memo;
    item->length = 0;
    if (!(is_object ? print_member : print_argument)(call, args, 0, item))
        return false;
    if (skipped && !rules->unique_keys)
        return true;
    Text delimiter = !is_object && !is_null && is_nested(call->types[0]) ? TEXT(", \n ") : TEXT(", ");
    return joined_append(call, skipped ? &collected->skipped : &collected->items, delimiter, buffer_text(item));
}

static bool finish_collected(Call *call, void *state, const Datum *direct, Value *result)
{
    const Collected *collected = state;
    if (!collected->any_rows)
        return call_return_null(call);
    Text items = joined_text(&collected->items), skipped = joined_text(&collected->skipped);
    if (((const BuildRules *)call->function->data)->unique_keys &&
        !check_unique_keys(call->cx, text_of(format(call->cx, "{%.*s,%.*s}", TEXT_ARGS(items), TEXT_ARGS(skipped)))))
        return false;
    bool is_object = function_arity(call->function) == 2;
    Buffer out = {call->cx->arena};
    buffer_reserve(&out, items.length + 4);
    buffer_add_string(&out, is_object ? "{ " : "[");
    buffer_add_text(&out, items);
    buffer_add_string(&out, is_object ? " }" : "]");
    return return_document(call, &out, result);
}

/* With no merge, it sees its rows in their order. */
static const Aggregate collector = {sizeof(Collected), collect, .finish = finish_collected};
static const BuildRules plain = {0}, strict = {.skips_nulls = true}, unique = {.unique_keys = true},
                        unique_strict = {true, true}, by_clauses = {.from_arguments = true};

#define COLLECTS(rules) .aggregate = &collector, .data = &(rules)

static const Function functions[] = {
    {"to_json", {&type_anyelement}, &type_json, STABLE | STRICT, to_json},
    {"json_object", {&type_text_array}, &type_json, STRICT, object_of_arrays},
    {"json_object", {&type_text_array, &type_text_array}, &type_json, STRICT, object_of_arrays},
    {"json_build_array", {NULL}, &type_json, STABLE, build_array, .data = &plain},
    {"json_build_array", {&type_any}, &type_json, STABLE | VARIADIC, build_array, .data = &plain},
    {"json_build_object", {NULL}, &type_json, STABLE, build_object, .data = &plain},
    {"json_build_object", {&type_any}, &type_json, STABLE | VARIADIC, build_object, .data = &plain},
    {"json_agg", {&type_anyelement}, &type_json, STABLE, COLLECTS(plain)},
    {"json_agg_strict", {&type_anyelement}, &type_json, STABLE, COLLECTS(strict)},
    {"json_object_agg", {&type_any, &type_any}, &type_json, STABLE, COLLECTS(plain)},
    {"json_object_agg_strict", {&type_any, &type_any}, &type_json, STABLE, COLLECTS(strict)},
    {"json_object_agg_unique", {&type_any, &type_any}, &type_json, STABLE, COLLECTS(unique)},
    {"json_object_agg_unique_strict", {&type_any, &type_any}, &type_json, STABLE, COLLECTS(unique_strict)},
    {"to_jsonb", {&type_anyelement}, &type_jsonb, STABLE | STRICT, to_json},
    {"jsonb_object", {&type_text_array}, &type_jsonb, STRICT, object_of_arrays},
    {"jsonb_object", {&type_text_array, &type_text_array}, &type_jsonb, STRICT, object_of_arrays},
    {"jsonb_build_array", {NULL}, &type_jsonb, STABLE, build_array, .data = &plain},
    {"jsonb_build_array", {&type_any}, &type_jsonb, STABLE | VARIADIC, build_array, .data = &plain},
    {"jsonb_build_object", {NULL}, &type_jsonb, STABLE, build_object, .data = &plain},
    {"jsonb_build_object", {&type_any}, &type_jsonb, STABLE | VARIADIC, build_object, .data = &plain},
    {"jsonb_agg", {&type_anyelement}, &type_jsonb, STABLE, COLLECTS(plain)},
    {"jsonb_agg_strict", {&type_anyelement}, &type_jsonb, STABLE, COLLECTS(strict)},
    {"jsonb_object_agg", {&type_any, &type_any}, &type_jsonb, STABLE, COLLECTS(plain)},
    {"jsonb_object_agg_strict", {&type_any, &type_any}, &type_jsonb, STABLE, COLLECTS(strict)},
    {"jsonb_object_agg_unique", {&type_any, &type_any}, &type_jsonb, STABLE, COLLECTS(unique)},
    {"jsonb_object_agg_unique_strict", {&type_any, &type_any}, &type_jsonb, STABLE, COLLECTS(unique_strict)},
    {"json_constructed_array", {&type_any}, &type_json, STABLE | VARIADIC | INTERNAL, build_array, .data = &by_clauses},
    {"json_constructed_object",
     {&type_any},
     &type_json,
     STABLE | VARIADIC | INTERNAL,
     build_object,
     .data = &by_clauses},
    {"json_scalar", {&type_any}, &type_json, STABLE | STRICT | INTERNAL, to_json},
    {"json_checked", {&type_json, &type_bool}, &type_json, STRICT | INTERNAL, checked},
    {"array_to_json", {&type_anyarray}, &type_json, STABLE | STRICT, to_json},
    {"array_to_json", {&type_anyarray, &type_bool}, &type_json, STABLE | STRICT, to_json},
    {"row_to_json", {&type_record}, &type_json, STABLE | STRICT, to_json},
    {"row_to_json", {&type_record, &type_bool}, &type_json, STABLE | STRICT, to_json},
};

const FunctionFamily json_building_family = {"Making JSON", FAMILY_FUNCTIONS(functions)};
