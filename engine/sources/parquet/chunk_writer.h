/* One chunk as the pages of a Parquet column chunk. */
#pragma once
#include "engine/sources/parquet/layout.h"

typedef struct EncodedChunk {
    Text bytes;
    size_t dictionary_bytes; /* of the page that comes first; 0 if there is none */
    size_t plain_bytes, entries, null_count;
    Text min, max; /* NULL data if they are not known */
} EncodedChunk;

/* The result is in `owner`, and cx->arena is scratch. */
MUST_USE bool chunk_encode(Context *cx, Arena *owner, const ColumnLayout *layout, Codec codec, const Chunk *chunk,
                           EncodedChunk *encoded);
