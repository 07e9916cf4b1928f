/* Batches to DataRow messages, on the workers. */
#pragma once
#include "engine/engine.h"
#include "engine/types/charset.h"

/* Its batches have one bytea column of whole messages that lie end to end, so any run of rows is one run of bytes.
 * It keeps `shape->binary`. A NULL charset is UTF-8. */
const RowEncoder *data_row_encoder(Arena *arena, const ResultShape *shape, const Charset *charset);

/* The bytes of an encoded batch from row *first on, as far as they lie end to end. Moves *first past them. */
Text data_row_run(Batch *encoded, size_t *first);
