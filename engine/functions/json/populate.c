#include "engine/functions/json/populate.h"
#include "engine/functions/row_list.h"
#include "engine/types/containers/record.h"

/* The first elements, level by level, give the shape that all must have. */
static ArrayShape shape_of(Json json)
{
    ArrayShape shape = {0};
    for (bool found = true; found && json_kind(json) == JSON_ARRAY && shape.rank < ARRAY_MAX_RANK; shape.rank++) {
        shape.lengths[shape.rank] = (int32_t)json_count(json);
        shape.lower_bounds[shape.rank] = 1;
        json_take_element(&json, 0, &found);
    }
    return shape;
}

typedef struct ArrayFill {
    const Type *element;
    int32_t typmod;
    ArrayShape shape;
    DatumList items;
} ArrayFill;

static bool fill_dimension(Context *cx, ArrayFill *fill, Json json, int dimension)
{
    if (dimension == fill->shape.rank && dimension > 0) {
        Datum item;
        if (!json_populate(cx, json, fill->element, fill->typmod, &item))
            return false;
        list_push(cx->arena, &fill->items, item);
        return true;
    }
    if (json_kind(json) != JSON_ARRAY)
        return fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "expected JSON array");
    if (json_count(json) != (size_t)fill->shape.lengths[dimension])
        return error_set(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, "malformed JSON array",
                         "Multidimensional arrays must have sub-arrays with matching dimensions.");
    for (JsonItems items = {json}; json_next(&items);)
        if (!fill_dimension(cx, fill, items.value, dimension + 1))
            return false;
    return true;
}

static bool populate_over(Context *cx, Json json, const Type *type, int32_t typmod, Datum base, Datum *result);

/* A field with no key keeps the value that it has in `base`. */
static bool populate_record(Context *cx, Json json, const Type *type, Datum base, Value *result)
{
    if (json_kind(json) != JSON_OBJECT)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot fill a record from %s",
                    json_kind(json) == JSON_ARRAY ? "an array" : "a scalar");
    stack_check();
    size_t count = type->fields.count;
    const Type **types = NEW_ARRAY(cx->arena, const Type *, count);
    Datum *fields = NEW_ARRAY(cx->arena, Datum, count);
    for (size_t i = 0; i < count; i++) {
        const Field *field = &type->fields.items[i];
        Json member = json;
        bool found;
        types[i] = field->type;
        fields[i] = base.is_null || i >= record_field_count(base.value) ? DATUM_NULL : record_field(base.value, i);
        if (!json_take_member(cx, &member, text_of(field->name), &found) ||
            (found && !populate_over(cx, member, field->type, field->typmod, fields[i], &fields[i])))
            return false;
    }
    return record_make(cx, types, fields, count, result);
}

static bool populate_over(Context *cx, Json json, const Type *type, int32_t typmod, Datum base, Datum *result)
{
    JsonKind kind = json_kind(json);
    *result = (Datum){.is_null = kind == JSON_NULL};
    if (result->is_null)
        return true;
    if (kind != JSON_STRING && type_is_record(type))
        return populate_record(cx, json, type, base, &result->value);
    if (kind != JSON_STRING && type->category == 'A') {
        ArrayFill fill = {type->element, typmod, shape_of(json)};
        return fill_dimension(cx, &fill, json, 0) &&
               array_make(cx, type->element, &fill.shape, fill.items.items, &result->value);
    }
    Datum text = {value_text(json.bytes)};
    if (type == &type_jsonb && json.binary)
        return return_value(text.value, &result->value);
    if (type == &type_json || type == &type_jsonb)
        text.value.text = json_spelled(cx->arena, json);
    else if (!json_as_text(cx, json, &text))
        return false;
    return type->input(cx, type, typmod, text.value.text, &result->value);
}

bool json_populate(Context *cx, Json json, const Type *type, int32_t typmod, Datum *result)
{
    return populate_over(cx, json, type, typmod, DATUM_NULL, result);
}

/* Fills a record of the call's type. The document is the last argument; one before it gives defaults. */
static bool populate_row(Call *call, const Value *args, const Type *type, Json json, Value *result)
{
    if (!type_is_record(type))
        return fail(call->cx, SQLSTATE_DATATYPE_MISMATCH, "first argument of %s must be a row type",
                    call->function->name);
    if (type == &type_record)
        return error_set(call->cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                         format(call->cx, "could not determine row type for result of %s", call->function->name),
                         .hint = "Provide a non-null record argument, or call the function in the FROM clause using a "
                                 "column definition list.");
    return populate_record(call->cx, json, type, call->count > 1 ? (Datum){args[0], call->nulls[0]} : DATUM_NULL,
                           result);
}

static bool to_record(Call *call, const Value *args, Value *result)
{
    size_t last = call->count - 1;
    if (call->nulls[last])
        return return_datum(call, (Datum){args[0], call->nulls[0]}, result);
    return populate_row(call, args, call->result_type, json_argument(call, args, last), result);
}

static bool is_valid_record(Call *call, const Value *args, Value *result)
{
    bool valid = call->nulls[1] || populate_row(call, args, call->types[0], json_argument(call, args, 1), result);
    if (!valid && strncmp(call->cx->error.sqlstate, SQLSTATE_DATA_EXCEPTION, 2) != 0)
        return false;
    error_clear(call->cx);
    return return_int(valid, result);
}

static void *to_recordset(Call *call, const Value *args)
{
    DatumList rows = {0};
    if (call->nulls[call->count - 1])
        return row_list_of(call, rows);
    JsonItems items = {json_argument(call, args, call->count - 1)};
    if (json_kind(items.container) != JSON_ARRAY)
        return fail_null(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot call %s on a non-array",
                         call->function->name);
    while (json_next(&items)) {
        Datum row = {0};
        if (!populate_row(call, args, call->result_type, items.value, &row.value))
            return NULL;
        list_push(call->cx->arena, &rows, row);
    }
    return row_list_of(call, rows);
}

static const SetFunction records = ROW_LIST_SET(to_recordset);

static const Function functions[] = {
    {"json_to_record", {&type_json}, &type_record, READS_RECORD | STABLE | STRICT, to_record},
    {"json_to_recordset", {&type_json}, &type_record, READS_RECORD | STABLE, .set = &records},
    {"json_populate_record", {&type_anyelement, &type_json}, &type_anyelement, STABLE | READS_RECORD, to_record},
    {"json_populate_recordset",
     {&type_anyelement, &type_json},
     &type_anyelement,
     STABLE | READS_RECORD,
     .set = &records},
    {"jsonb_to_record", {&type_jsonb}, &type_record, READS_RECORD | STABLE | STRICT, to_record},
    {"jsonb_to_recordset", {&type_jsonb}, &type_record, READS_RECORD | STABLE, .set = &records},
    {"jsonb_populate_record", {&type_anyelement, &type_jsonb}, &type_anyelement, STABLE | READS_RECORD, to_record},
    {"jsonb_populate_recordset",
     {&type_anyelement, &type_jsonb},
     &type_anyelement,
     STABLE | READS_RECORD,
     .set = &records},
    {"jsonb_populate_record_valid", {&type_anyelement, &type_jsonb}, &type_bool, STABLE, is_valid_record},
};

const FunctionFamily json_records_family = {"Records from JSON", FAMILY_FUNCTIONS(functions)};
