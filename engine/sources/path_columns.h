/* Columns that come from the files' paths: key=value folders, and the file's name on request. */
#pragma once
#include "engine/sources/dataset.h"

/* Fills dataset->path_columns, and takes them out of dataset->spec.declared. */
MUST_USE bool path_columns_find(Context *cx, Dataset *dataset);
/* A path column's value for a file, repeated, as a chunk that belongs to cx->arena. */
const Chunk *path_column_chunk(Context *cx, const PathColumn *column, size_t file, size_t rows);
bool path_column_may_match(const PathColumn *column, size_t file, const ScanBound *bound);
