/* Rows set aside by the hash of their keys, so that each partition can be worked on alone.
 * They stay in memory while there is room, and go to disk when there is not. */
#pragma once
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"

enum { PARTITION_COUNT = 64 };

typedef struct Partitions Partitions;

/* Rows in the order of their partitions: those of partition p are rows[starts[p] .. starts[p + 1]). */
typedef struct PartitionOrder {
    uint32_t starts[PARTITION_COUNT + 1];
    uint32_t *rows;
} PartitionOrder;
PartitionOrder partition_order(Arena *arena, const Vector *keys, size_t key_count, size_t n);

/* `columns` gives the types. With `keep_order`, a partition is read in the order of the rows even after spilling. */
Partitions *partitions_create(Context *cx, ExprList columns, Positions keys, bool keep_order);
/* From any lane of a sink. `keys` is optional: columns to hash that are not among the batch's. */
MUST_USE bool partitions_add(Partitions *partitions, Context *cx, Batch *batch, Batch *keys, uint64_t morsel);
/* Makes the rows so far readable, for as long as cx->arena lasts.
 * `bytes_per_row` is what working on a partition will need beside twice its rows' own bytes. */
MUST_USE bool partitions_close(Partitions *partitions, Context *cx, size_t bytes_per_row);

size_t partitions_rows(const Partitions *partitions);
/* A partition too large for memory is read several times, each time for a share of its keys. */
size_t partitions_shares(const Partitions *partitions);

/* Reads one share of one partition. Start with (PartitionReader){partitions, number, share, shares}. */
typedef struct PartitionReader {
    const Partitions *partitions;
    size_t number, share, shares;
    size_t next;
} PartitionReader;
/* The reader for one of PARTITION_COUNT * partitions_shares() morsels. */
PartitionReader partition_reader(const Partitions *partitions, size_t morsel);
/* A batch in cx->arena; NULL at the end. */
MUST_USE bool partition_read(PartitionReader *reader, Context *cx, Batch **batch);
/* The next rows as one piece in cx->arena: all that are left, or as many as `allowance` bytes let an operator work
 * on. `null_row` is as for rows_from_batches(). */
MUST_USE bool partition_load(PartitionReader *reader, Context *cx, size_t allowance, bool null_row, Rows *rows,
                             bool *ended);
/* Which rows of a batch from the reader's partition are in its share. */
uint64_t *partition_share_mask(const PartitionReader *reader, Batch *batch);

/* An Overflow that moves a collector's rows into partitions. */
typedef struct PartitionOverflow {
    Overflow base;
    Partitions *partitions;
} PartitionOverflow;
PartitionOverflow partition_overflow(Context *cx, ExprList columns, Positions keys, size_t bytes_per_row);
