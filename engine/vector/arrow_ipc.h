/* Arrow's streaming format, as the structures of its C interface: a schema, then record batches.
 * Every length and offset is checked, so the bytes need no trust. The results point into them. */
#pragma once
#include "engine/base/context.h"
#include "engine/vector/arrow_abi.h"

typedef struct ArrowIpc {
    Text rest;
    struct ArrowSchema schema; /* a struct of the columns */
} ArrowIpc;

/* The bytes are aligned to 8, and followed by nothing that matters. Malformed ones give 08P01. Dictionaries,
 * compression, and nested types other than lists give 0A000. */
MUST_USE bool arrow_ipc_open(Context *cx, Text bytes, ArrowIpc *stream);
/* The next record batch, in cx->arena; NULL after the last. */
MUST_USE bool arrow_ipc_next(Context *cx, ArrowIpc *stream, const struct ArrowArray **batch);
