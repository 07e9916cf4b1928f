/* Writing a Parquet file that other programs read: each type as the standard one nearest to it. */
#pragma once
#include "engine/vector/batch.h"

typedef struct ParquetWriter ParquetWriter;

/* It lives in cx->arena. `compression` names a codec, or is NULL for the usual one. NULL after an error. */
ParquetWriter *parquet_writer_create(Context *cx, int descriptor, const char *name, FieldList columns,
                                     const char *compression);
MUST_USE bool parquet_writer_add(ParquetWriter *writer, Context *cx, Batch *rows);
MUST_USE bool parquet_writer_finish(ParquetWriter *writer, Context *cx);
