/* What the engine needs of a connection to Spark: SQL goes out, and Arrow batches come back. The server supplies it,
 * so that the engine itself needs no event loop. */
#pragma once
#include "engine/base/context.h"

typedef LIST(const char *) Strings;

/* Files that a query reads as a temporary view. */
typedef struct SparkView {
    const char *name;
    uint64_t identity; /* of its definition and its files' versions: a session keeps the view for later queries. Or 0 */
    const char *format, *schema; /* "parquet", "`a` INT, `b` STRING" */
    Strings paths;               /* as Hadoop spells them */
    const char *base_path;       /* optional: key=value folders below it are columns */
    Strings extra_columns;       /* expressions, with their names */
} SparkView;
typedef LIST(SparkView) SparkViews;

typedef struct SparkQuery {
    const char *sql;
    SparkViews views;
    bool reads_catalog;
} SparkQuery;

typedef struct SparkAnswer {
    /* The next rows, as an Arrow stream in cx->arena. It is empty only once Spark has said that the answer is whole.
     * Spark's errors keep their SQLSTATE; 08001 means that it cannot be reached, and 08006 that it was lost. */
    bool (*next)(struct SparkAnswer *answer, Context *cx, Text *stream);
} SparkAnswer;

/* One for a database, and shared by its sessions. */
typedef struct SparkClient {
    /* Sends nothing until rows are asked for. Freeing cx->arena interrupts the job. */
    SparkAnswer *(*ask)(struct SparkClient *client, Context *cx, const SparkQuery *query);
} SparkClient;
