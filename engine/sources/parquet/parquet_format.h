/* Parquet files as a table. */
#pragma once
#include "engine/sources/dataset.h"
#include "engine/sources/parquet/schema.h"

extern const FileFormat parquet_format;

/* How a dataset's files store one of its own columns. */
typedef struct ParquetColumn {
    const SchemaNode *leaf;
    Datum min, max; /* of the row groups that give them */
} ParquetColumn;

/* Whether some file has the column, and all that do hold it as the same scalar, under its name. */
bool parquet_column_is_uniform(const Dataset *dataset, size_t column, ParquetColumn *stored);
