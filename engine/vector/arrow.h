/* Vectors from and to Arrow's layout. */
#pragma once
#include "engine/vector/arrow_abi.h"
#include "engine/vector/batch.h"

/* The column that an Arrow field becomes. 0A000 for a nested type other than a list of scalars. */
MUST_USE bool arrow_import_field(Context *cx, const struct ArrowSchema *schema, Field *field);
/* Up to a batch of the array's rows, in cx->arena. Text is checked, and points into the array. */
MUST_USE bool arrow_import_rows(Context *cx, const struct ArrowSchema *schema, const struct ArrowArray *array,
                                size_t first, size_t n, Vector *vector);

/* A struct of these columns. A type that Arrow lacks, and a numeric with no fixed scale or over 38 digits, is text.
 * Both results own their memory, and each part of them may be moved and released on its own. */
void arrow_export_schema(Context *cx, FieldList columns, struct ArrowSchema *schema);
MUST_USE bool arrow_export_batch(Context *cx, FieldList columns, Batch *batch, struct ArrowArray *array);
