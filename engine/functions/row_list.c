#include "engine/functions/row_list.h"

bool row_list_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    RowList *list = state;
    const Field *outputs = call->function->outputs;
    size_t width = function_set_width(call->function);
    *count = MIN(limit, list->cells.count / width - list->given);
    for (size_t column = 0; *count > 0 && column < width; column++)
        columns[column] = vector_from_datums(call->cx->arena, outputs ? outputs[column].type : call->result_type,
                                             list->cells.items + list->given * width + column, width, *count);
    list->given += *count;
    return true;
}

bool row_list_take_whole(Call *call, void *state, size_t limit, Datum *cells, size_t *count)
{
    const RowList *list = state;
    *count = list->cells.count / function_set_width(call->function);
    if (*count > 0 && *count <= limit)
        memcpy(cells, list->cells.items, list->cells.count * sizeof(*cells));
    return *count <= limit;
}
