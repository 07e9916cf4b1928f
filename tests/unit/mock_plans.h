/* Plans over tables that have statistics and no rows:
 *
 *     fact (id, d, e, n, x, note)   1,000,000 rows; id unique; d and e refer to dim and tiny; n has NULLs
 *     dim (id, name, kind, born)        1,000 rows; id unique
 *     tiny (id, name)                      10 rows; id unique */
#pragma once
#include "engine/plan/plan.h"

/* The analyzed plan of a query over them. */
const Plan *plan_of(const char *sql);
/* An expression as EXPLAIN shows it, without ids. */
const char *expr_text(const Expr *expr);
/* The plan on one line, without its projections: Inner(fact, Filter[(kind = 3)](dim)). */
const char *outline(const Plan *plan);
