/* The cache manager, one for a database and shared by its sessions. It keeps the columns that file scans decode and
 * the results of plans that users cache, and puts them in place of equivalent sub-plans. An entry is checked against
 * the versions of its files and tables at every use. Under memory pressure, entries give up their rows, least
 * recently used first and what users cached last. */
#pragma once
#include "engine/plan/plan.h"
#include "engine/vector/segment_builder.h"

typedef struct Cache Cache;

/* What the cache needs from the layers above. */
typedef struct PlanRunner {
    /* Optimizes, plans and runs a plan, adding its rows to the builder. Its cached data is already substituted. */
    bool (*run)(Context *cx, const Plan *plan, SegmentBuilder *rows);
} PlanRunner;

/* Becomes the memory budget's reclaimer. NULL if there is no memory. */
Cache *cache_create(const PlanRunner *runner);
void cache_destroy(Cache *cache);
/* For Context.datasets. Without `automatic`, it keeps only the files that users have cached. */
struct DatasetStore *cache_datasets(Cache *cache, bool automatic);

/* The analyzed plan with its cached sub-plans replaced by scans of an InMemoryRelation, and with its files as they
 * are now. If the result is not `plan` itself, it is good for one execution, and holds its data until cx->arena goes.
 * NULL after an error. */
MUST_USE const Plan *cache_substitute(Cache *cache, Context *cx, const Plan *plan);
/* The file relation that a substituted scan reads, unless a user has cached it; NULL for any other relation. */
const Relation *cache_unpinned_file(const Relation *relation);
/* False if the plan reads a file that has changed since it was analyzed: analyze it again. */
bool cache_plan_is_current(Context *cx, const Plan *plan);

/* CACHE [LAZY] TABLE, for the table or view with this OID. analyze() must return the analyzed plan of its rows, with
 * everything that the plan points to, its relations apart, allocated in the cx->arena that it is given: so parse
 * there too. */
typedef const Plan *(*CacheAnalyze)(Context *cx, void *argument);
MUST_USE bool cache_table(Cache *cache, Context *cx, Oid table, bool lazy, CacheAnalyze analyze, void *argument);
/* UNCACHE TABLE; and for any relation that is dropped or altered. `relation` is optional, and matters for a file. */
void cache_uncache(Cache *cache, Oid table, const Relation *relation);
/* REFRESH TABLE: forgets the rows of the files and cached plans that this analyzed plan reads. */
void cache_refresh(Cache *cache, Context *cx, const Plan *plan);
/* CLEAR CACHE. */
void cache_clear(Cache *cache);

typedef struct CacheReport {
    const char *path; /* of a file table; NULL for a cached plan */
    Oid table;        /* that a user cached; else 0 */
    uint64_t rows, bytes;
    size_t columns; /* that are in memory */
    uint64_t hits;  /* requests that found all their columns there */
} CacheReport;
typedef LIST(CacheReport) CacheReports;
/* What is in memory, the most recently used first, in cx->arena. */
CacheReports cache_report(Cache *cache, Context *cx);

/* The rows of a substituted plan as segments that belong to cx->arena, for CREATE TABLE AS. A plan that only picks
 * columns of cached data shares their chunks; any other is run. */
MUST_USE bool cache_materialize(Cache *cache, Context *cx, const Plan *plan, SegmentList *segments);
