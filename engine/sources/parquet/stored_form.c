#include "engine/sources/parquet/stored_form.h"
#include "engine/types/containers/cell.h"
#include "engine/types/containers/record.h"

/* Room for a type and its element. */
typedef Type TypeCopies[2];

static const Type *stored_type(const Type *type, Type *copies);

static bool write_fields(Context *cx, const Type *type, Value value, Buffer *out)
{
    TypeCopies copies;
    for (size_t i = 0; i < record_field_count(value); i++)
        if (!element_send(cx, stored_type(record_field_type(value, i), copies), record_field(value, i), out))
            return false;
    return true;
}

static bool read_fields(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *value)
{
    TypeCopies copies;
    size_t count = type->fields.count;
    const Type **types = NEW_ARRAY(cx->arena, const Type *, count);
    Datum *fields = NEW_ARRAY(cx->arena, Datum, count);
    for (size_t i = 0; i < count; i++) {
        types[i] = type->fields.items[i].type;
        if (!element_receive(cx, stored_type(types[i], copies), NO_TYPMOD, &bytes, &fields[i]))
            return false;
    }
    if (bytes.length)
        return fail(cx, SQLSTATE_DATATYPE_MISMATCH, "a stored value has more fields than type %s", type->sql_name);
    return record_make(cx, types, fields, count, value);
}

/* A type whose `send` and `receive` give the stored form. An enum is kept as its integer, at any depth, since renaming
 * a label does not change that. */
static const Type *stored_type(const Type *type, Type *copies)
{
    if (type->kind == 'e' || (type->element && type->element->kind == 'e'))
        return type->element ? &type_int8_array : &type_int8;
    bool holds_records = type_is_record(type->element ? type->element : type);
    if (type->send && type->receive && !holds_records)
        return type;
    *copies = *type;
    if (holds_records && type->element) {
        copies->element = stored_type(type->element, copies + 1);
    } else {
        copies->send = holds_records ? write_fields : type->output;
        copies->receive = holds_records ? read_fields : type->input;
    }
    return copies;
}

bool stored_form_write(Context *cx, const Type *type, Value value, Buffer *out)
{
    TypeCopies copies;
    type = stored_type(type, copies);
    return type->send(cx, type, value, out);
}

bool stored_form_read(Context *cx, const Type *type, Text bytes, Value *value)
{
    TypeCopies copies;
    type = stored_type(type, copies);
    return type->receive(cx, type, NO_TYPMOD, bytes, value);
}
