#include "engine/sources/parquet/stored_form.h"

/* An array of enums is kept as one of their integers, which renaming a label does not change. */
static const Type *stored_type(const Type *type)
{
    return type->element && type->element->kind == 'e' ? &type_int8_array : type;
}

bool stored_form_write(Context *cx, const Type *type, Value value, Buffer *out)
{
    type = stored_type(type);
    return (type->send && type->receive ? type->send : type->output)(cx, type, value, out);
}

bool stored_form_read(Context *cx, const Type *type, Text bytes, Value *value)
{
    type = stored_type(type);
    return (type->send && type->receive ? type->receive : type->input)(cx, type, NO_TYPMOD, bytes, value);
}
