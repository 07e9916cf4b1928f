/* Running the heavy part of a query on Spark. Two steps stand around the optimizer:
 *
 *     spark_claim_files()  marks the file tables that the cluster may read, before anything loads them here;
 *     spark_strategy()     replaces each largest sub-plan that means the same in Spark with a SparkScan.
 *
 * Both return their plan itself if Spark has no part in it. What they make is good for one execution. */
#pragma once
#include "engine/plan/plan.h"
#include "engine/spark/client.h"
#include "engine/vector/segment_builder.h"

typedef struct Spark Spark;
typedef enum { PUSHDOWN_AUTO, PUSHDOWN_ALWAYS, PUSHDOWN_OFF } SparkPushdown; /* the setting's choices */

Spark *spark_create(Arena *arena, SparkClient *client);

/* Asks Spark for the columns of a table of its catalog. */
MUST_USE bool spark_describe_table(Context *cx, const char *remote_name, FieldList *columns);

/* NULL after an error. */
MUST_USE const Plan *spark_claim_files(Context *cx, const Plan *with_cached_data);
/* Runs an optimized plan, for a SparkScan whose query turns out to be beyond Spark. */
typedef bool (*RunHere)(Context *cx, const Plan *plan, SegmentBuilder *rows);
const Plan *spark_strategy(Context *cx, const Plan *optimized, RunHere run_here);
