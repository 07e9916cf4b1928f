/* One version of a table's rows: immutable segments, a mask of the live rows in each, and the runs of its indexes.
 * A row keeps its id for life, wherever compaction moves it, and ids ascend through the table. An update deletes the
 * row and appends another. Versions share whatever they have in common, so readers need no lock.
 *
 * To change one: table_edit(), the functions that take a draft, then table_seal(). cx->arena holds what is new. */
#pragma once
#include "engine/storage/key_run.h"
#include "engine/vector/batch.h"
#include "engine/vector/chunk.h"

typedef LIST(int64_t) RowIds;
void row_ids_sort(RowIds ids);

enum { MAX_INDEX_PARTS = 32 };
typedef struct Estimates Estimates;

typedef struct IndexShape {
    Oid oid;
    size_t width;
    const int *columns; /* for each part of the key: a column of the table, or -1 for an expression */
    const Type *const *types;
    bool unique, nulls_not_distinct, partial;
} IndexShape;

typedef struct TableShape {
    Shared shared;
    Arena arena;
    FieldList columns; /* only their types matter */
    LIST(IndexShape) indexes;
    bool durable;
    uint64_t lineage; /* row ids mean the same in versions of one lineage; TRUNCATE and ALTER begin another */
} TableShape;

typedef struct LiveMask {
    Shared shared;
    uint64_t words[];
} LiveMask;

typedef struct IdOffsets {
    Shared shared;
    int64_t of_row[];
} IdOffsets;

/* A segment's place in one version. */
typedef struct Slot {
    const Segment *segment;
    const IdOffsets *offsets; /* of the rows' ids from first_id; NULL when they are consecutive */
    const LiveMask *live;     /* NULL when every row is */
    int64_t first_id;
    size_t live_rows;
} Slot;

typedef struct RunSlot {
    const KeyRun *run; /* may list rows that are dead */
    Oid index;
    int64_t shift;    /* added to its ids */
    int64_t first_id; /* none of them is lower; an index's runs are in this order */
} RunSlot;

typedef struct Table {
    Shared shared;
    const TableShape *shape;
    uint64_t stamp; /* versions with the same stamp have the same rows */
    int64_t next_id;
    size_t rows; /* live ones */
    LIST(Slot) slots;
    LIST(RunSlot) runs;
    Estimates *estimates;
    bool folded;         /* the checkpoint thread's note that it has dealt with this version */
    const Error *damage; /* why its stored rows could not be read; it then has none. Owned by the store */
} Table;

/* An empty draft, of a new lineage. */
Table *table_create(Context *cx, FieldList columns, bool durable);
Table *table_edit(Context *cx, const Table *table);
const Table *table_seal(Context *cx, const Table *draft);

/* Gives the rows the next ids. */
void table_append(Context *cx, Table *draft, SegmentList rows);
/* The same with ids chosen by the caller, ascending and not below next_id. */
void table_append_as(Context *cx, Table *draft, SegmentList rows, const int64_t *ids);
/* The ids ascend. Those that are not live are ignored. */
void table_delete(Context *cx, Table *draft, const int64_t *ids, size_t count);
/* Some of a table's live rows: for each slot a mask, or NULL for none. NULL itself is none at all. */
typedef const uint64_t *const *SlotMasks;
void table_remove(Context *cx, Table *draft, SlotMasks rows);
RowIds table_ids_in(Context *cx, const Table *table, SlotMasks rows);
/* A new index has no runs. */
void table_add_index(Context *cx, Table *draft, const IndexShape *index);
void table_drop_index(Context *cx, Table *draft, Oid index);
/* Merges small segments and runs, and drops dead rows, among those from this id on. */
MUST_USE bool table_compact(Context *cx, Table *draft, int64_t from_id);

/* A transaction's view of a table derives from a base by deleting, appending, and compacting what it appended.
 * These give the rows of the base that it deleted; and a draft of `latest` with the same changes, where the appended
 * rows have ids higher by latest->next_id - base->next_id. */
RowIds table_deleted(Context *cx, const Table *base, const Table *view);
Table *table_rebase(Context *cx, const Table *base, const Table *view, const Table *latest);

/* The first id that a transaction gave. `base` may be NULL. */
static inline int64_t table_own_from(const Table *base, const Table *view)
{
    return base && base->shape->lineage == view->shape->lineage ? base->next_id : 0;
}

/* Where a row is in one version. Scans give these as row ids. */
typedef int64_t RowPlace;
enum { NO_PLACE = -1 };

static inline RowPlace row_place(size_t slot, size_t row)
{
    return (RowPlace)(slot * SEGMENT_ROWS + row);
}

static inline int64_t slot_id(const Slot *slot, size_t row)
{
    return slot->first_id + (slot->offsets ? slot->offsets->of_row[row] : (int64_t)row);
}

static inline int64_t table_id_at(const Table *table, RowPlace place)
{
    return slot_id(&table->slots.items[place / SEGMENT_ROWS], (size_t)(place % SEGMENT_ROWS));
}

static inline Datum table_datum(const Table *table, RowPlace place, size_t column)
{
    const Segment *segment = table->slots.items[place / SEGMENT_ROWS].segment;
    return vector_datum(&segment->columns[column]->vector, (size_t)(place % SEGMENT_ROWS));
}

/* NO_PLACE unless the row is live. */
RowPlace table_find(const Table *table, int64_t id);
/* The first slot whose rows all have this id or a higher one. */
size_t table_first_slot_from(const Table *table, int64_t id);

/* Up to BATCH_ROWS rows, in cx->arena; they point into the table. */
Batch *table_fetch(Context *cx, const Table *table, const RowPlace *places, size_t count);
/* A view of the BATCH_ROWS of a segment from `first` on. */
Batch *segment_batch(Arena *arena, const Segment *segment, size_t width, size_t first);
/* The live rows among the BATCH_ROWS of a slot from `first` on, and optionally their ids. It may be empty. */
Batch *slot_batch(Context *cx, const Slot *slot, size_t width, size_t first, int64_t *ids);
