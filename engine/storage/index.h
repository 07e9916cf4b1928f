/* Indexes: making their runs, and finding rows by key. Unless NULLs are not distinct, a row with a NULL in its key
 * is in no index and matches nothing. */
#pragma once
#include "engine/codegen/program.h"
#include "engine/storage/table.h"

/* An index, with the programs that give its keys from the table's columns. They read nothing external. */
typedef struct Indexer {
    IndexShape shape;
    const Program *keys;      /* NULL when every part is a column */
    const Program *predicate; /* of a partial index */
} Indexer;

/* Whether the codes of this index are the keys themselves, and so in their order. */
static inline bool index_is_ordered(const IndexShape *index)
{
    return index->width == 1 && index->types[0]->storage == STORAGE_INT && !index->nulls_not_distinct;
}

static inline void batch_row(Batch *batch, size_t row, Datum *out)
{
    for (size_t column = 0; column < batch->width; column++)
        out[column] = vector_datum(batch_column(batch, column), row);
}

/* False if the index has no place for this key. */
bool index_code(const IndexShape *index, const Datum *key, int64_t *code);
bool index_keys_equal(const IndexShape *index, const Datum *a, const Datum *b);

/* The keys of a batch of rows, a column for each part. Rows that the predicate rejects are left out: `rows` then
 * says which remain, and is otherwise NULL. NULL after an error. */
Batch *index_keys(Context *cx, const Indexer *indexer, Batch *batch, const uint32_t **rows);
/* The key of one row that is in the index, in cx->arena or the table. */
MUST_USE bool index_key_at(Context *cx, const Indexer *indexer, const Table *table, RowPlace place, Datum *key);

/* A sorted run of the live rows from this id on, held by cx->arena; NULL after an error. */
const KeyRun *index_build(Context *cx, const Indexer *indexer, const Table *table, int64_t from_id);
/* One run, held by cx->arena, with the entries of several that are in the order of their ids. Given a table, it leaves
 * out the rows that are dead there. */
MUST_USE bool index_merge_runs(Context *cx, const RunSlot *runs, size_t count, const Table *live, RunSlot *merged);

/* Adds the live rows from an id on whose codes are in low..high. False, perhaps having added some, if more than
 * `limit` entries would have to be looked at. */
bool index_scan(Arena *arena, const Table *table, Oid index, int64_t low, int64_t high, int64_t from_id, size_t limit,
                RowIds *ids);
/* Whether any entry from an id on has this code. Quick, and sometimes true of a dead row or another key. */
bool index_may_have(const Table *table, Oid index, int64_t code, int64_t from_id);
/* Adds the live rows from an id on that have this key. */
MUST_USE bool index_find(Context *cx, const Indexer *indexer, const Table *table, const Datum *key, int64_t from_id,
                         RowIds *ids);
