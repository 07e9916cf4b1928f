/* Nodes that cannot go to Spark whole, rewritten as a part that stays here over one that can go. */
#pragma once
#include "engine/plan/plan.h"

/* The node itself if there is no such way. `cautious` is as in a Translation. */
const Plan *split_for_spark(Context *cx, const Plan *plan, bool cautious);
