#include "engine/functions/row_list.h"

bool row_list_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    RowList *list = state;
    Arena *arena = call->cx->arena;
    const Field *outputs = call->function->outputs;
    size_t width = 1;
    while (outputs && outputs[width].name)
        width++;

    size_t rows = *count = MIN(limit, list->cells.count / width - list->given);
    Value *values = arena_allocate(arena, rows * sizeof(*values));
    uint8_t *nulls = arena_allocate(arena, rows);
    for (size_t column = 0; rows > 0 && column < width; column++) {
        for (size_t row = 0; row < rows; row++) {
            Datum cell = list->cells.items[(list->given + row) * width + column];
            values[row] = cell.value;
            nulls[row] = cell.is_null;
        }
        columns[column] =
            vector_from_values(arena, outputs ? outputs[column].type : call->result_type, values, nulls, rows);
    }
    list->given += rows;
    return true;
}
