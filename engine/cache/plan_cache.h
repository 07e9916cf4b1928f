/* The rows of cached plans. */
#pragma once
#include "engine/cache/cache.h"
#include "engine/cache/pins.h"
#include "engine/cache/shelf.h"

/* A scan of an InMemoryRelation with the output of `plan`, which matches the pin at these versions of its relations.
 * `plan` computes the rows when they are not on the shelf; its own cached data has been substituted. */
const Plan *plan_cache_scan(Context *cx, Shelf *shelf, const PlanRunner *runner, const Pin *pin, Text versions,
                            const Plan *plan);
/* Runs the plan into segments that belong to cx->arena. */
MUST_USE bool plan_run_to_segments(Context *cx, const PlanRunner *runner, const Plan *plan, SegmentList *segments);
/* A stored table is in memory already, so this only changes how plans show its scan. */
const Plan *plan_cache_stored_scan(Context *cx, const Plan *scan);
const Plan *scan_with_relation(Context *cx, const Plan *scan, const Relation *relation);
