/* A table as something to scan. It shows the version in cx->transaction->reading when the scan opens, and gives
 * RowPlaces in that version as row ids. */
#pragma once
#include "engine/plan/relation.h"
#include "engine/storage/transaction.h"

extern const RelationKind table_relation_kind;

static inline bool relation_is_table(const Relation *relation)
{
    return relation->kind == &table_relation_kind;
}

/* The table in a snapshot; NULL after an error, if it is absent or damaged. */
const Table *table_require(Context *cx, const Snapshot *snapshot, Oid oid);
