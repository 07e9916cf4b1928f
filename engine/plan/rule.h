/* Rewrites of logical plans, and the executor that applies them in batches.
 * A rewrite never edits a node. It returns the node when it has nothing to do, a new one from cx's arena when it
 * has, or NULL after an error. The plan as a whole keeps its output columns. */
#pragma once
#include "engine/plan/plan.h"

typedef struct Rule {
    const char *name;
    PlanKinds kinds; /* the nodes it is offered, children first; subtrees that hold none are skipped */
    PlanRewrite rewrite;
    ExprTraits needs; /* optional: subtrees that have none of these traits are skipped too */
    bool whole;       /* it is offered only the root, and walks the tree itself, subqueries included */
} Rule;
#define ANY_KIND (~(PlanKinds)0)

typedef struct RuleBatch {
    const char *name;
    enum { ONCE, FIXED_POINT } repeat;
    const Rule *const *rules;
} RuleBatch;
#define RULES(...) ((const Rule *const[]){__VA_ARGS__, NULL})

/* Each rewrite is passed `argument`. A build with assertions checks the plan after each rule, and fails with XX000. */
MUST_USE const Plan *rules_run(Context *cx, const RuleBatch *batches, size_t count, const Plan *plan, void *argument);
