/* Reading some fields of one row group into chunks. */
#pragma once
#include "engine/sources/dataset.h"
#include "engine/sources/parquet/footer.h"

typedef struct FieldRequest {
    int field;           /* among the root's children; -1 for a column of NULLs */
    const Field *column; /* its values are converted to this type */
    bool is_stored;      /* it was written by parquet_write_segments() for this type */
} FieldRequest;

/* It lives in cx->arena. */
PieceReader *row_group_open(Context *cx, const ParquetFile *file, int descriptor, size_t group,
                            const FieldRequest *requests, size_t count);
