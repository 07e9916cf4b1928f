/* SELECT ... FOR UPDATE. The plan calls lock_row() for each row that it returns, which only notes the row; the locks
 * are then taken together, and a conflict makes the statement wait and run again as it does for a write. */
#pragma once
#include "engine/plan/plan.h"

bool plan_locks_rows(Context *cx, const Plan *plan);
/* Runs work(), and locks the rows that it noted. */
MUST_USE bool with_row_locks(Context *cx, bool (*work)(Context *cx, void *argument), void *argument);
/* Within that: locks those noted so far. */
MUST_USE bool row_locks_take(Context *cx);
