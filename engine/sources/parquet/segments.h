/* Whole tables to and from Parquet files, for the data folder. Columns are matched by position, and every value of
 * every type comes back exactly as it was. The caller owns the descriptor. */
#pragma once
#include "engine/vector/chunk.h"

MUST_USE bool parquet_write_segments(Context *cx, int descriptor, FieldList columns, SegmentList rows);
/* The segments belong to cx->arena. `path` is for errors. */
MUST_USE bool parquet_read_segments(Context *cx, int descriptor, const char *path, FieldList columns,
                                    SegmentList *rows);
