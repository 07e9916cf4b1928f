/* Batches set aside on disk when memory is short. The file has no name, so it goes with its query or the process. */
#pragma once
#include "engine/vector/batch.h"

/* Whether a structure that holds `held` bytes should spill rather than go on to need `more`. A small one never does. */
bool should_spill(size_t held, size_t more);
/* What each lane may use for working through spilled data. */
size_t spill_allowance(const Context *cx);

typedef struct SpillFile SpillFile;

/* Where one batch is. */
typedef struct Spilled {
    uint64_t offset;
    size_t size, rows;
} Spilled;

/* Opened by the first write, and closed with cx->arena. Any lane may write and read. */
SpillFile *spill_file_create(Context *cx);
/* Uses cx->arena as scratch. What is `lasting` in the batch stays in memory, and is written as a pointer. */
MUST_USE bool spill_write(SpillFile *file, Context *cx, Batch *batch, Spilled *place);
/* The batch, in cx->arena; NULL after an error. */
MUST_USE Batch *spill_read(SpillFile *file, Context *cx, Spilled place);
