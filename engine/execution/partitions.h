/* Rows set aside by the hash of their keys, so that each partition can be worked on alone, in cache. */
#pragma once
#include "engine/execution/rows.h"

enum { PARTITION_BITS = 6, PARTITION_COUNT = 1 << PARTITION_BITS };

typedef struct Partitions Partitions;

/* Rows in the order of their partitions: those of partition p are rows[starts[p] .. starts[p + 1]). */
typedef struct PartitionOrder {
    uint32_t starts[PARTITION_COUNT + 1];
    uint32_t *rows;
} PartitionOrder;
PartitionOrder partition_order(Arena *arena, const Vector *keys, size_t key_count, size_t n);

/* `columns` gives the types, and the first `key_count` are the keys. */
Partitions *partitions_create(Context *cx, ExprList columns, size_t key_count);
/* From any lane of a sink. */
MUST_USE bool partitions_add(Partitions *partitions, Context *cx, Batch *batch, uint64_t morsel);
/* Ends the adding, and returns how many rows there are. */
size_t partitions_close(Partitions *partitions, Context *cx);

/* Reads one partition in the rows' original order. Start with (PartitionReader){partitions, number}. */
typedef struct PartitionReader {
    const Partitions *partitions;
    size_t number, next;
} PartitionReader;
/* A batch in cx->arena; NULL at the end. */
MUST_USE bool partition_read(PartitionReader *reader, Context *cx, Batch **batch);
