/* What a Parquet file's footer says: its schema, and where each column of each row group lies. */
#pragma once
#include "engine/sources/file_list.h"
#include "engine/sources/parquet/schema.h"

typedef struct ColumnChunk {
    uint64_t offset, bytes;
    uint64_t values; /* with the NULLs and empty lists */
    Codec codec;
    uint64_t nulls, distinct, dictionary_bytes; /* each 0 if it is unknown */
    Datum min, max;                             /* of the leaf's type; NULL if they are unknown */
    bool counts_nulls;
    bool min_is_exact, max_is_exact; /* the writer says that some row has that very value */
} ColumnChunk;

typedef struct RowGroup {
    uint64_t rows;
    const ColumnChunk *chunks; /* for each leaf */
} RowGroup;

typedef struct ParquetFile {
    const SourceFile *source;
    SchemaNode root;
    const SchemaNode **leaves;
    const Type **types; /* of the root's children */
    LIST(RowGroup) groups;
} ParquetFile;

/* The result is in `owner`, and cx->arena is scratch. */
MUST_USE bool footer_read(Context *cx, Arena *owner, const SourceFile *source, int descriptor, ParquetFile *file);
/* Sets the error 22P04, about this part of the file, and yields false. */
bool fail_corrupt(Context *cx, const SourceFile *source, const char *part);
