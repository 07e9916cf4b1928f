/* Sequences: their values, and what a session remembers of them. */
#pragma once
#include "engine/catalog/catalog.h"
#include "engine/storage/counters.h"

typedef struct SequenceValue {
    Oid sequence;
    int64_t value;
} SequenceValue;

/* All zeros is empty. */
typedef struct SequenceMemory {
    Arena arena;
    LIST(SequenceValue) current; /* for currval() */
    Oid last;                    /* the one that nextval() last used */
} SequenceMemory;

CounterRules sequence_rules(const CatalogEntry *entry);
/* Its one row: last_value, log_cnt, is_called. */
const Relation *sequence_relation(Context *cx, const CatalogEntry *entry);
Columns sequence_columns(Arena *arena);
