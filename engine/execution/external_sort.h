/* Sorting more rows than memory holds. Equal rows keep their order. */
#pragma once
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"

/* An Overflow that writes a collector's rows to disk as sorted runs. `columns` gives their types. */
Overflow *sorted_runs_create(Context *cx, ExprList columns, SortOrders order);
size_t sorted_runs_rows(const Overflow *overflow);
/* The first `width` columns of all the runs, in order. `node` is optional. NULL after an error. */
Source *sorted_runs_source(Overflow *overflow, Context *cx, const Physical *node, size_t width);
