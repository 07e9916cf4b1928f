/* What a plan's filters suggest about a scan, before the optimizer has pushed them down.
 * These bounds only decide whether whole columns are worth loading, and need not be true. */
#pragma once
#include "engine/plan/plan.h"

/* The terms of all the plan's filters. */
ExprList plan_filter_terms(Context *cx, const Plan *plan);
/* Bounds from the terms that compare a column of the scan with constants. */
ScanBounds scan_hints(Context *cx, const Plan *scan, ExprList terms);
