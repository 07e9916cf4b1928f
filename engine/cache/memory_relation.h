/* InMemoryRelation: scans and statistics from a cache entry's columns, which are made when they are first needed. */
#pragma once
#include "engine/cache/shelf.h"

typedef struct MemoryRelation MemoryRelation;

typedef struct RowsOrigin {
    /* Puts the request's columns in the entry, or some of them, or none if they would not fit. It runs while this
     * thread is filling the entry. `rows` has those that are there already. */
    bool (*fill)(Context *cx, const MemoryRelation *relation, const ScanRequest *request, const CachedRows *rows);
    /* These two stand in for the relation's own when the columns are not in memory. */
    RelationScan *(*stream)(Context *cx, const MemoryRelation *relation, const ScanRequest *request);
    const Statistics *(*estimate)(Context *cx, const MemoryRelation *relation, const ScanRequest *request);
} RowsOrigin;

struct MemoryRelation {
    Relation relation;
    const RowsOrigin *origin;
    Entry *entry;
    const Error *notice; /* optional: sent by each scan */
};

/* For a RelationKind of any name. */
RelationScan *memory_relation_open(Context *cx, const Relation *relation, const ScanRequest *request);
extern const RelationKind in_memory_kind;

static inline const MemoryRelation *as_memory_relation(const Relation *relation)
{
    return relation->kind->open == memory_relation_open ? (const MemoryRelation *)relation : NULL;
}

/* The request's columns, held by cx->arena. rows->columns is NULL if they cannot be in memory. */
MUST_USE bool memory_relation_load(Context *cx, const MemoryRelation *relation, const ScanRequest *request,
                                   CachedRows *rows);
/* For fill(): publishes the columns that these segments have. */
MUST_USE bool entry_put_segments(Entry *entry, Context *cx, FieldList fields, SegmentList segments);
/* The most that one entry should take. */
size_t cache_budget(void);
