/* Relations whose rows the statement itself supplies before it runs the plans that read them. */
#pragma once
#include "engine/query_execution.h"

typedef struct StandIn {
    Relation relation;
    const Relation *replaces; /* the analyzer's placeholder, if any */
    SegmentList rows;
    const Spool *spilled; /* optional, in their place */
} StandIn;
typedef LIST(StandIn *) StandIns;

StandIn *stand_in_create(Context *cx, const char *name, FieldList columns);
/* One for a placeholder, added to the list; NULL for none. */
StandIn *stand_in_for(Context *cx, const Relation *placeholder, StandIns *stand_ins);
const Plan *stand_ins_substitute(Context *cx, StandIns stand_ins, const Plan *plan);
/* The spool's batches must outlive the scans. */
void stand_in_fill(Context *cx, StandIn *stand_in, const Spool *rows);
