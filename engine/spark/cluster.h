/* The cluster that a database is pointed at, and the rows that it sends back. */
#pragma once
#include "engine/spark/client.h"
#include "engine/spark/spark.h"
#include "engine/vector/arrow_ipc.h"
#include "engine/vector/batch.h"

/* Whether the cluster was lately seen to have the files with this hash; and recording that it was. */
bool cluster_has_seen(Spark *spark, uint64_t files);
void cluster_note_seen(Spark *spark, uint64_t files);

/* Sends the query to the session's cluster. Freeing cx->arena interrupts it. NULL if there is no cluster. */
SparkAnswer *cluster_ask(Context *cx, const SparkQuery *query);
/* Adds the answer's next batches, in cx->arena, and none at its end. Their types are those that Arrow's imply. */
MUST_USE bool cluster_read(SparkAnswer *answer, Context *cx, BatchList *batches);
/* The whole of a small answer, whose first columns must have these types. */
MUST_USE bool cluster_collect(Context *cx, const SparkQuery *query, FieldList columns, BatchList *batches);
/* Fails with 42804 unless Spark holds the two types alike. */
MUST_USE bool cluster_check_type(Context *cx, const Field *column, const Type *arrived);
