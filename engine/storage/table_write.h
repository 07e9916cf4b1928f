/* Changing a table's rows in the transaction's view, and finding out whether that clashes with a key or with another
 * transaction. The caller holds LOCK_ROW_EXCLUSIVE on the table, and undoes the statement after a failure. */
#pragma once
#include "engine/storage/index.h"
#include "engine/storage/locks.h"

typedef enum {
    UNIQUENESS_IGNORED, /* the index is not unique, is checked later, or cannot have been violated */
    UNIQUENESS_CHECKED,
    UNIQUENESS_ARBITER, /* ON CONFLICT has dealt with every row that the snapshot shows */
} Uniqueness;

typedef struct RowChanges {
    Oid table;
    SlotMasks removed; /* in the view as it is */
    SegmentList added;
    const Indexer *indexers; /* all of the table's */
    const Uniqueness *uniqueness;
    size_t index_count;
} RowChanges;

/* A key that two rows have. */
typedef struct Duplicate {
    const Indexer *indexer; /* NULL for none */
    Datum key[MAX_INDEX_PARTS];
} Duplicate;

/* A duplicate is not a failure here, but the caller must make it one. */
MUST_USE bool table_write(Context *cx, const RowChanges *changes, Duplicate *duplicate);
/* Checks all the rows that the transaction has added to the table. */
MUST_USE bool table_check_unique(Context *cx, Oid table, const Indexer *indexer, Duplicate *duplicate);
/* Adds an index to a draft that the transaction has to itself. */
MUST_USE bool table_build_index(Context *cx, Table *draft, const Indexer *indexer, Duplicate *duplicate);

/* Whether the rival has deleted or updated a committed row; or holds a lock on it that excludes this one. */
bool rival_changed(const Rival *rival, int64_t id);
bool rival_excludes(const Rival *rival, Oid table, int64_t id, bool exclusive);
/* Fails unless the transaction may take these rows: none has changed since its snapshot, or is another's. */
MUST_USE bool rows_require_free(Context *cx, Oid table, const Rivals *rivals, RowIds ids, bool exclusive);
