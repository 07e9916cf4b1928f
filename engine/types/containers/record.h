/* Records: values of composite types and of `record`. A value is self-contained bytes that carry the type of each
 * field, so it can be printed and compared when its shape is not known. The names of the fields are the Type's. */
#pragma once
#include "engine/types/type.h"

/* Whether values of the type are records: `record`, with or without a known shape, or a composite type. */
static inline bool type_is_record(const Type *type)
{
    return type->kind == 'c' || type->oid == type_record.oid;
}

/* Copies the fields into a new record in cx->arena; fails with 54000 if it is too large. */
MUST_USE bool record_make(Context *cx, const Type *const *types, const Datum *fields, size_t count, Value *result);
size_t record_field_count(Value record);
/* A field, counting from 0. It points into the record. */
Datum record_field(Value record, size_t index);
/* A field that is itself an anonymous record, or an array of them, is plain `record` or `record[]` here. */
const Type *record_field_type(Value record, size_t index);

/* These make a type and its array type in the arena, copying what they are given. */
const Type *record_type_make(Arena *arena, FieldList fields); /* `record`, with a known shape */
const Type *composite_type_make(Arena *arena, Oid oid, Oid array_oid, const char *name, FieldList fields);
