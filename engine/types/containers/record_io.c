#include "engine/types/containers/record_io.h"
#include "engine/types/containers/cell.h"
#include "engine/types/containers/record.h"
#include "engine/types/digits.h"
#include "engine/types/methods.h"

static bool need_fields(Context *cx, const Type *type)
{
    stack_check();
    return type != &type_record ||
           fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "input of anonymous composite types is not implemented");
}

static bool make_as(Context *cx, const Type *type, const Datum *fields, Value *result)
{
    const Type **types = NEW_ARRAY(cx->arena, const Type *, type->fields.count);
    for (size_t i = 0; i < type->fields.count; i++)
        types[i] = type->fields.items[i].type;
    return record_make(cx, types, fields, type->fields.count, result);
}

static bool malformed(Context *cx, Text text, const char *detail)
{
    return error_set(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, .detail = detail,
                     .message = format(cx, "malformed record literal: \"%.*s\"", TEXT_ARGS(text)));
}

bool record_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    if (!need_fields(cx, type))
        return false;
    Text rest = text_trim(text);
    if (!take_char(&rest, '('))
        return malformed(cx, text, "Missing left parenthesis.");
    Datum *fields = NEW_ARRAY(cx->arena, Datum, type->fields.count);
    for (size_t i = 0; i < type->fields.count; i++) {
        if (i > 0 && !take_char(&rest, ','))
            return malformed(cx, text, "Too few columns.");
        size_t before = rest.length;
        Buffer content = {cx->arena};
        if (!element_take_text(&rest, ",)", &content))
            return malformed(cx, text, "Unexpected end of input.");
        const Field *field = &type->fields.items[i];
        fields[i].is_null = rest.length == before;
        if (!fields[i].is_null &&
            !field->type->input(cx, field->type, field->typmod, buffer_text(&content), &fields[i].value))
            return false;
    }
    if (!take_char(&rest, ')'))
        return malformed(cx, text, "Too many columns.");
    return rest.length ? malformed(cx, text, "Junk after right parenthesis.") : make_as(cx, type, fields, result);
}

bool record_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    stack_check();
    buffer_add_char(out, '(');
    for (size_t i = 0; i < record_field_count(value); i++) {
        if (i > 0)
            buffer_add_char(out, ',');
        Datum field = record_field(value, i);
        if (field.is_null)
            continue;
        const Type *field_type = record_field_type(value, i);
        size_t start = out->length;
        if (!field_type->output(cx, field_type, field.value, out))
            return false;
        if (out->length - start > TEXT_MAX_LENGTH / 2) /* each level of nesting doubles the quotes */
            return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "the text of a record is too long");
        element_quote(out, start, "()", '"', false);
    }
    buffer_add_char(out, ')');
    return true;
}

bool record_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    int32_t count, oid;
    if (!need_fields(cx, type))
        return false;
    if (!take_int32(&bytes, &count))
        return fail_invalid_binary(cx, type);
    if ((size_t)count != type->fields.count)
        return fail(cx, SQLSTATE_DATATYPE_MISMATCH, "wrong number of columns: %d, expected %zu", count,
                    type->fields.count);
    Datum *fields = NEW_ARRAY(cx->arena, Datum, count);
    for (int32_t i = 0; i < count; i++) {
        const Field *field = &type->fields.items[i];
        if (!take_int32(&bytes, &oid))
            return fail_invalid_binary(cx, type);
        if ((Oid)oid != field->type->oid && type_by_oid((Oid)oid))
            return fail(cx, SQLSTATE_DATATYPE_MISMATCH,
                        "binary data has type %s instead of expected %s in record column %d",
                        type_by_oid((Oid)oid)->sql_name, field->type->sql_name, i + 1);
        if (!element_receive(cx, field->type, field->typmod, &bytes, &fields[i]))
            return false;
    }
    return bytes.length ? fail_invalid_binary(cx, type) : make_as(cx, type, fields, result);
}

bool record_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    stack_check();
    buffer_add_big_endian(out, record_field_count(value), 4);
    for (size_t i = 0; i < record_field_count(value); i++) {
        const Type *field_type = record_field_type(value, i);
        buffer_add_big_endian(out, field_type->oid, 4);
        if (!element_send(cx, field_type, record_field(value, i), out))
            return false;
    }
    return true;
}
