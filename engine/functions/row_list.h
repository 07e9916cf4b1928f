/* Set-returning functions whose rows are all worked out at the start. */
#pragma once
#include "engine/functions/function.h"
#include "engine/types/containers/array.h"

/* The state that such a function's `start` returns. */
typedef struct RowList {
    DatumList cells; /* row after row, with a cell for each of the function's `outputs`, or one if it has none */
    size_t given;
} RowList;

static inline RowList *row_list_of(Call *call, DatumList cells)
{
    return MAKE(call->cx->arena, RowList, cells);
}

/* The SetFunction with this `start`. */
#define ROW_LIST_SET(start)                                     \
    {                                                           \
        start, row_list_next, .take_whole = row_list_take_whole \
    }
bool row_list_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count);
bool row_list_take_whole(Call *call, void *state, size_t limit, Datum *cells, size_t *count);
