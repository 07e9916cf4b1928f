/* The stages of one query, each computed when it is first asked for:
 *
 *     parsed -> analyzed -> with cached data -> optimized -> planned -> prepared
 *
 * Each function returns NULL after an error, and allocates in cx->arena. */
#pragma once
#include "engine/analyzer/analyzer.h"
#include "engine/cache/cache.h"
#include "engine/execution/execution.h"
#include "engine/execution/spool.h"

/* Start one with `parsed` and `analysis`, or with `analyzed`. */
typedef struct Query {
    Analysis *analysis;
    const Plan *parsed, *analyzed, *with_cached_data, *optimized;
    Physical *planned;
    bool prepared;
    const Execution *execution; /* the last that was started */
    struct PlanKeeper *keeper;
    const Datum *parameters; /* optional: those of its one run, which a query for Spark spells out */
} Query;

const Plan *query_analyzed(Context *cx, Query *query);
const Plan *query_with_cached_data(Context *cx, Query *query);
const Plan *query_optimized(Context *cx, Query *query);
const Physical *query_planned(Context *cx, Query *query);
const Physical *query_prepared(Context *cx, Query *query);

/* Lets an analyzed query run many times, in later statements too, for as long as cx->arena lasts and the catalog is
 * unchanged. Its physical plan is then kept while the facts about the data that it rests on still hold. */
void query_keep(Context *cx, Query *query);
/* An execution in cx->arena, on the snapshot that cx->transaction is reading. */
Execution *query_start(Context *cx, Query *query, const ExecutionOptions *options);
/* Runs it to its end, adding copies of its batches to the spool. */
MUST_USE bool query_collect(Context *cx, Query *query, const ExecutionOptions *options, Spool *rows);
/* Tells a serializable transaction which tables it reads. Starting it does so. */
void query_note_reads(Context *cx, const Query *query);

/* How the cache runs the plans whose results it holds. */
extern const PlanRunner query_runner;
