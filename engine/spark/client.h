/* A Spark Connect client, one for a database and shared by its sessions: SQL goes out, and Arrow batches come back.
 * Each query has a Spark session to itself, with the settings that the SQL of this folder is written for. */
#pragma once
#include "engine/base/context.h"

typedef struct SparkClient SparkClient;
typedef struct SparkAnswer SparkAnswer;
typedef LIST(const char *) Strings;

/* Checks the URL, and does not connect yet. It is closed with cx->arena. NULL after an error. */
SparkClient *spark_client_open(Context *cx, const char *url);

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

/* Sends nothing until rows are asked for. Freeing cx->arena interrupts the job. */
SparkAnswer *spark_client_ask(SparkClient *client, Context *cx, const SparkQuery *query);
/* The next rows, as an Arrow stream in cx->arena. It is empty only once Spark has said that the answer is whole.
 * Spark's errors keep their SQLSTATE; 08001 means that it cannot be reached, and 08006 that it was lost. */
MUST_USE bool spark_answer_next(SparkAnswer *answer, Context *cx, Text *stream);
