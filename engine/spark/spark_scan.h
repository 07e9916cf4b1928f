/* SparkScan: the relation whose rows are the answer to a query that is sent to Spark. */
#pragma once
#include "engine/spark/spark.h"
#include "engine/spark/terms.h"

/* A plan, translated. */
typedef struct Shipment {
    SparkQuery query;
    ExprList columns; /* the plan's, each once */
    Terms outputs;    /* how the query names and holds those */
    bool is_sorted;
    LIST(const Relation *) files;
    double rows; /* an estimate */

    bool has_doubts;

    /* Computes the same columns with no doubts, and with `keeps_files` reads the files here. */
    bool (*fall_back)(Context *cx, const struct Shipment *shipment, bool keeps_files, SegmentBuilder *rows);
    const Plan *plan;
    bool ordered;
    RunHere run_here;
} Shipment;

/* It copies the shipment. */
const Plan *spark_scan(Context *cx, const Shipment *shipment);
