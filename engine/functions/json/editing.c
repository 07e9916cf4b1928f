/* Documents made from others, with parts added, replaced or removed. */
#include "engine/functions/json/document.h"

/* Adds a container's items from `first` up to `end`, with their keys. */
static void add_items(JsonbBuilder *builder, Jsonb container, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (jsonb_kind(container) == JSON_OBJECT)
            jsonb_add_key(builder, jsonb_key(container, i));
        jsonb_add(builder, jsonb_at(container, i));
    }
}

static bool concatenate(Call *call, const Value *args, Value *result)
{
    JsonbBuilder *builder = call_builder(call);
    bool objects = jsonb_kind(args[0].text) == JSON_OBJECT && jsonb_kind(args[1].text) == JSON_OBJECT;
    size_t opened = jsonb_begin(builder, objects ? JSON_OBJECT : JSON_ARRAY);
    for (size_t i = 0; i < 2; i++) {
        if (objects || jsonb_kind(args[i].text) == JSON_ARRAY)
            add_items(builder, args[i].text, 0, jsonb_count(args[i].text));
        else
            jsonb_add(builder, args[i].text);
    }
    jsonb_end(builder, opened);
    return jsonb_finish(call->cx, builder, result);
}

/* Whether `document - operand` removes an item. */
static bool is_deleted(const Call *call, Jsonb document, size_t index, Value operand)
{
    const Type *type = call->function->args[1];
    if (type == &type_int4)
        return (int64_t)index == operand.integer + (operand.integer < 0 ? (int64_t)jsonb_count(document) : 0);
    bool is_member = jsonb_kind(document) == JSON_OBJECT;
    if (!is_member && jsonb_kind(jsonb_at(document, index)) != JSON_STRING)
        return false;
    Text name = is_member ? jsonb_key(document, index) : jsonb_string(jsonb_at(document, index));
    if (type == &type_text)
        return text_equal(name, operand.text);
    Array names = array_open(type, operand);
    for (size_t i = 0; i < names.count; i++)
        if (!array_get(&names, i).is_null && text_equal(name, array_get(&names, i).value.text))
            return true;
    return false;
}

static bool check_flat(Context *cx, Value texts)
{
    return array_open(&type_text_array, texts).shape.rank <= 1 ||
           fail(cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "wrong number of array subscripts");
}

static bool delete_items(Call *call, const Value *args, Value *result)
{
    Jsonb document = args[0].text;
    if (call->function->args[1] == &type_text_array && !check_flat(call->cx, args[1]))
        return false;
    if (jsonb_kind(document) < JSON_ARRAY)
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot delete from scalar");
    if (jsonb_kind(document) == JSON_OBJECT && call->function->args[1] == &type_int4)
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot delete from object using integer index");
    JsonbBuilder *builder = call_builder(call);
    size_t opened = jsonb_begin(builder, jsonb_kind(document));
    for (size_t i = 0; i < jsonb_count(document); i++)
        if (!is_deleted(call, document, i, args[1]))
            add_items(builder, document, i, i + 1);
    jsonb_end(builder, opened);
    return jsonb_finish(call->cx, builder, result);
}

typedef enum {
    EDIT_DELETE,
    EDIT_REPLACE,
    EDIT_SET, /* replaces, or adds the last step */
    EDIT_INSERT_BEFORE,
    EDIT_INSERT_AFTER,
    EDIT_ASSIGN, /* adds every missing step, and fills gaps in arrays with null */
} EditKind;

typedef struct Edit {
    Context *cx;
    EditKind kind;
    Array path;
    Jsonb value;
    JsonbBuilder *builder;
} Edit;

static bool edit_at(const Edit *edit, Jsonb document, size_t level);

/* The empty container that a step of the path calls for. */
static Jsonb empty_for(Datum step)
{
    static const char array[5] = {JSON_ARRAY}, object[5] = {JSON_OBJECT};
    return (Jsonb){json_path_index(step.value.text, &(int64_t){0}) ? array : object, sizeof(array)};
}

/* Adds what takes the place of an item, or of a missing one. */
static bool add_edited(const Edit *edit, const Jsonb *item, size_t level)
{
    if (level + 1 < edit->path.count)
        return edit_at(edit, item ? *item : empty_for(array_get(&edit->path, level + 1)), level + 1);
    if (item && edit->kind == EDIT_INSERT_AFTER)
        jsonb_add(edit->builder, *item);
    if (edit->kind != EDIT_DELETE)
        jsonb_add(edit->builder, edit->value);
    if (item && edit->kind == EDIT_INSERT_BEFORE)
        jsonb_add(edit->builder, *item);
    return true;
}

static bool adds_missing(const Edit *edit, size_t level)
{
    return edit->kind == EDIT_ASSIGN || (edit->kind >= EDIT_SET && level + 1 == edit->path.count);
}

static bool edit_members(const Edit *edit, Jsonb object, Text key, size_t level)
{
    ptrdiff_t index = jsonb_find(object, key);
    size_t count = jsonb_count(object);
    bool is_last = level + 1 == edit->path.count;
    if (index >= 0 && is_last && (edit->kind == EDIT_INSERT_BEFORE || edit->kind == EDIT_INSERT_AFTER))
        return error_set(edit->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot replace existing key",
                         .hint = "Try using the function jsonb_set to replace key value.");
    add_items(edit->builder, object, 0, index < 0 ? count : (size_t)index);
    add_items(edit->builder, object, index < 0 ? count : (size_t)index + 1, count);
    if (index < 0 ? !adds_missing(edit, level) : is_last && edit->kind == EDIT_DELETE)
        return true;
    Jsonb item = index < 0 ? (Jsonb){0} : jsonb_at(object, (size_t)index);
    jsonb_add_key(edit->builder, key);
    return add_edited(edit, index < 0 ? NULL : &item, level);
}

static bool edit_elements(const Edit *edit, Jsonb array, Text step, size_t level)
{
    int64_t index, count = (int64_t)jsonb_count(array);
    if (!json_path_index(step, &index))
        return fail(edit->cx, SQLSTATE_INVALID_TEXT_REPRESENTATION,
                    "path element at position %zu is not an integer: \"%.*s\"", level + 1, TEXT_ARGS(step));
    if (edit->kind == EDIT_ASSIGN && index < -count)
        return fail(edit->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "path element at position %zu is out of range: %d",
                    level + 1, (int)index);
    index += index < 0 ? count : 0;
    bool present = index >= 0 && index < count;
    size_t place = (size_t)MAX(0, MIN(index, count));
    add_items(edit->builder, array, 0, place);
    for (int64_t gap = count; edit->kind == EDIT_ASSIGN && gap < index; gap++)
        jsonb_add_null(edit->builder);
    Jsonb item = present ? jsonb_at(array, place) : (Jsonb){0};
    if ((present || adds_missing(edit, level)) && !add_edited(edit, present ? &item : NULL, level))
        return false;
    add_items(edit->builder, array, place + present, (size_t)count);
    return true;
}

static bool edit_at(const Edit *edit, Jsonb document, size_t level)
{
    stack_check();
    Datum step = array_get(&edit->path, level);
    JsonKind kind = jsonb_kind(document);
    if (step.is_null)
        return fail(edit->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "path element at position %zu is null", level + 1);
    if (kind < JSON_ARRAY) {
        jsonb_add(edit->builder, document);
        return edit->kind != EDIT_ASSIGN ||
               error_set(edit->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot replace existing key",
                         "The path assumes key is a composite object, but it is a scalar value.");
    }
    size_t opened = jsonb_begin(edit->builder, kind);
    if (!(kind == JSON_OBJECT ? edit_members : edit_elements)(edit, document, step.value.text, level))
        return false;
    jsonb_end(edit->builder, opened);
    return true;
}

static bool apply_edit(Call *call, EditKind kind, Jsonb document, Value path, Jsonb value, Value *result)
{
    Edit edit = {call->cx, kind, array_open(&type_text_array, path), value, call_builder(call)};
    if (!check_flat(call->cx, path))
        return false;
    if (kind != EDIT_ASSIGN && jsonb_kind(document) < JSON_ARRAY)
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot %s path in scalar",
                    kind == EDIT_DELETE ? "delete" : "set");
    if (edit.path.count == 0 || (kind <= EDIT_REPLACE && jsonb_count(document) == 0))
        return return_text(document, result);
    return edit_at(&edit, document, 0) && jsonb_finish(call->cx, edit.builder, result);
}

static bool delete_path(Call *call, const Value *args, Value *result)
{
    return apply_edit(call, EDIT_DELETE, args[0].text, args[1], (Jsonb){0}, result);
}

static bool set(Call *call, const Value *args, Value *result)
{
    return apply_edit(call, args[3].integer ? EDIT_SET : EDIT_REPLACE, args[0].text, args[1], args[2].text, result);
}

static bool set_lax(Call *call, const Value *args, Value *result)
{
    Text treatment = args[4].text;
    if (call->nulls[0] || call->nulls[1] || call->nulls[3])
        return call_return_null(call);
    if (!call->nulls[4] && (!call->nulls[2] || text_equal(treatment, TEXT("use_json_null"))))
        return set(call, args, result);
    if (text_equal(treatment, TEXT("delete_key")))
        return delete_path(call, args, result);
    if (text_equal(treatment, TEXT("return_target")))
        return return_value(args[0], result);
    if (text_equal(treatment, TEXT("raise_exception")))
        return fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "JSON value must not be null");
    return fail(
        call->cx, SQLSTATE_INVALID_PARAMETER_VALUE,
        "null_value_treatment must be \"delete_key\", \"return_target\", \"use_json_null\", or \"raise_exception\"");
}

static bool insert(Call *call, const Value *args, Value *result)
{
    return apply_edit(call, args[3].integer ? EDIT_INSERT_AFTER : EDIT_INSERT_BEFORE, args[0].text, args[1],
                      args[2].text, result);
}

/* document[step]... = value. A NULL value is held as empty bytes, which are JSON's null. */
static bool assign(Call *call, const Value *args, Value *result)
{
    Array path = array_open(&type_text_array, args[1]);
    if (path.nulls || path.count == 0)
        return fail(call->cx, SQLSTATE_NULL_VALUE_NOT_ALLOWED, "jsonb subscript in assignment must not be null");
    return apply_edit(call, EDIT_ASSIGN, call->nulls[0] ? empty_for(array_get(&path, 0)) : args[0].text, args[1],
                      args[2].text, result);
}

static bool print_without_nulls(Context *cx, Json json, bool in_arrays, Buffer *out)
{
    JsonKind kind = json_kind(json);
    Datum string;
    if (kind == JSON_STRING)
        return json_as_text(cx, json, &string) && json_print_value(cx, &type_text, string, false, out);
    if (kind < JSON_ARRAY) {
        buffer_add_text(out, json_spelled(cx->arena, json));
        return true;
    }
    stack_check();
    buffer_add_char(out, kind == JSON_ARRAY ? '[' : '{');
    size_t start = out->length;
    for (JsonItems items = {json}; json_next(&items);) {
        if (json_kind(items.value) == JSON_NULL && (kind == JSON_OBJECT || in_arrays))
            continue;
        buffer_add_string(out, out->length > start ? "," : "");
        if (kind == JSON_OBJECT) {
            if (!json_item_key(cx, &items, &string.value.text))
                return false;
            json_print_string(string.value.text, out);
            buffer_add_char(out, ':');
        }
        if (!print_without_nulls(cx, items.value, in_arrays, out))
            return false;
    }
    buffer_add_char(out, kind == JSON_ARRAY ? ']' : '}');
    return true;
}

static bool strip_nulls(Call *call, const Value *args, Value *result)
{
    Json json = json_argument(call, args, 0);
    Buffer out = {call->cx->arena};
    return print_without_nulls(call->cx, json, args[1].integer, &out) &&
           (json.binary ? json_to_jsonb(call->cx, buffer_text(&out), result) : return_buffer(call, &out, result));
}

#define DOCUMENT_PATH_VALUE &type_jsonb, &type_text_array, &type_jsonb

static const Function functions[] = {
    {"jsonb_concat", {&type_jsonb, &type_jsonb}, &type_jsonb, STRICT, concatenate, .symbol = "||"},
    {"jsonb_delete", {&type_jsonb, &type_text}, &type_jsonb, STRICT, delete_items, .symbol = "-"},
    {"jsonb_delete", {&type_jsonb, &type_int4}, &type_jsonb, STRICT, delete_items, .symbol = "-"},
    {"jsonb_delete", {&type_jsonb, &type_text_array}, &type_jsonb, STRICT, delete_items, .symbol = "-"},
    {"jsonb_delete_path", {&type_jsonb, &type_text_array}, &type_jsonb, STRICT, delete_path, .symbol = "#-"},
    {"jsonb_set",
     {DOCUMENT_PATH_VALUE, &type_bool},
     &type_jsonb,
     STRICT,
     set,
     ARG_NAMES("jsonb_in", "path", "replacement", "create_if_missing"),
     DEFAULTS("true")},
    {"jsonb_set_lax",
     {DOCUMENT_PATH_VALUE, &type_bool, &type_text},
     &type_jsonb,
     IMMUTABLE,
     set_lax,
     ARG_NAMES("jsonb_in", "path", "replacement", "create_if_missing", "null_value_treatment"),
     DEFAULTS("true", "use_json_null")},
    {"jsonb_insert",
     {DOCUMENT_PATH_VALUE, &type_bool},
     &type_jsonb,
     STRICT,
     insert,
     ARG_NAMES("jsonb_in", "path", "replacement", "insert_after"),
     DEFAULTS("false")},
    {"jsonb_assign", {DOCUMENT_PATH_VALUE}, &type_jsonb, INTERNAL, assign},
    {"json_strip_nulls",
     {&type_json, &type_bool},
     &type_json,
     STRICT,
     strip_nulls,
     ARG_NAMES("target", "strip_in_arrays"),
     DEFAULTS("false")},
    {"jsonb_strip_nulls",
     {&type_jsonb, &type_bool},
     &type_jsonb,
     STRICT,
     strip_nulls,
     ARG_NAMES("target", "strip_in_arrays"),
     DEFAULTS("false")},
};

const FunctionFamily json_editing_family = {"Changing JSON", FAMILY_FUNCTIONS(functions)};
