/* Sorting rows in memory. */
#pragma once
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"

enum { SORT_BYTES_PER_ROW = 28 }; /* that sorting needs beside the rows */

/* The rows' numbers in order, in cx->arena. Equal rows keep their order. NULL after an error. */
MUST_USE uint32_t *sort_rows(Context *cx, const Rows *rows, SortOrders order);
