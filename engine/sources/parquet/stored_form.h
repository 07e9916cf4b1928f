/* The bytes in which a stored table keeps a value that no Parquet type holds exactly: PostgreSQL's binary form, which
 * does not change between versions. A record is its fields, each with its length. */
#pragma once
#include "engine/types/type.h"

MUST_USE bool stored_form_write(Context *cx, const Type *type, Value value, Buffer *out);
MUST_USE bool stored_form_read(Context *cx, const Type *type, Text bytes, Value *value);
