/* Sorting more rows than memory holds. */
#pragma once
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"

/* An Overflow that writes a collector's rows to disk as sorted runs. `columns` gives their types. */
Overflow *sorted_runs_create(Context *cx, ExprList columns, SortOrders order);
/* The rows of all the runs in order, with as many columns as the node outputs. NULL after an error. */
Source *sorted_runs_source(Overflow *overflow, Context *cx, const Physical *node);
