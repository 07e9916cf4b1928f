/* A list of batches that moves to disk when memory is short. One thread adds to it, and then any may read. */
#pragma once
#include "engine/execution/spill.h"

/* Start with (Spool){arena}, or with `batches` that are dense and outlive it. */
typedef struct Spool {
    Arena *arena;
    BatchList batches; /* all of them, until it has a file */
    size_t bytes;      /* in memory or on disk */
    Arena *copies;
    SpillFile *file;
    LIST(Spilled) places;
} Spool;

/* Adds a copy. */
MUST_USE bool spool_add(Spool *spool, Context *cx, Batch *batch);
/* A dense batch that must not be changed. One from disk is in cx->arena. NULL after an error. */
MUST_USE Batch *spool_read(const Spool *spool, Context *cx, size_t number);
/* The same for all of them, when they are known to be few. */
MUST_USE bool spool_load(const Spool *spool, Context *cx, BatchList *batches);

static inline size_t spool_count(const Spool *spool)
{
    return spool->file ? spool->places.count : spool->batches.count;
}

static inline size_t spool_batch_rows(const Spool *spool, size_t number)
{
    return spool->file ? spool->places.items[number].rows : spool->batches.items[number]->count;
}

uint64_t spool_rows(const Spool *spool);
