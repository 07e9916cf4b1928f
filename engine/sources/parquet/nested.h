/* Putting a nested field's leaves back together: as an array if it is a list of scalars, else as jsonb. */
#pragma once
#include "engine/sources/parquet/pages.h"

/* The next rows, in cx->arena. `leaves` has a reader for each leaf of the field. */
MUST_USE bool nested_read(Context *cx, const SchemaNode *field, LeafReader *leaves, size_t rows, Vector *vector);
