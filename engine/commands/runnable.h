/* A SELECT, INSERT, UPDATE, DELETE or MERGE, analyzed, with the writes in its WITH clause. To run it is to run its
 * writes and then, if it returns rows, to start `result`. One thread uses it at a time, for any number of runs. */
#pragma once
#include "engine/commands/command.h"
#include "engine/query_execution.h"

typedef struct Writer Writer;

typedef struct Runnable {
    Analysis analysis;
    const Write *write;     /* the statement's own; NULL for a SELECT */
    LIST(Writer *) writers; /* in the order that they run, so its own last */
    bool locks_rows;
    Query *source; /* what EXPLAIN shows: the SELECT, or the changes of the write */
    Query *result; /* the SELECT or RETURNING; NULL if there is none */
} Runnable;

/* Also checks privileges. It lives in cx->arena. NULL after an error. */
Runnable *runnable_analyze(Context *cx, const Plan *parsed, TypeList parameters, bool infer_parameters);
Runnable *runnable_analyze_with(Context *cx, const Plan *parsed, Analysis analysis);
/* An INSERT of the rows of a resolved plan into these columns of a table. */
Runnable *runnable_load(Context *cx, const CatalogEntry *table, const int *columns, const Plan *rows);
/* A statement of the engine's own making, which needs no privileges. */
Runnable *runnable_from_sql(Context *cx, const char *sql, TypeList parameters);
const Plan *parse_query(Context *cx, const char *sql);
/* SELECT * FROM the relation. */
const Plan *parse_whole_relation(Context *cx, const CatalogEntry *relation);

/* Whether running it is more than starting `result`. Then that must be read to its end before the next run. */
bool runnable_has_effects(const Runnable *runnable);
/* Sets *count to the rows that its own write changed. What `result` will read is in cx->arena. */
MUST_USE bool runnable_write(Context *cx, Runnable *runnable, const ExecutionOptions *options, uint64_t *count);
/* Runs all of it. The rows are added to the spool; *count is theirs for a SELECT. */
MUST_USE bool runnable_run(Context *cx, Runnable *runnable, const Datum *parameters, Spool *rows, uint64_t *count);
/* The same, giving the rows as segments that belong to cx->arena. */
MUST_USE bool runnable_materialize(Context *cx, Runnable *runnable, const Datum *parameters, SegmentList *rows);

/* "SELECT", "INSERT 0" and so on: the command tag without its count. */
const char *runnable_tag(const Runnable *runnable);
