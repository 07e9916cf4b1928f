/* From a leaf's physical values to those of its SQL type. */
#pragma once
#include "engine/sources/parquet/encodings.h"
#include "engine/vector/vector.h"

/* The vector is in cx->arena, and may point to the raw values. Nanoseconds are cut to microseconds. */
MUST_USE bool raw_values_convert(Context *cx, const SchemaNode *leaf, const RawValues *raw, Vector *vector);
