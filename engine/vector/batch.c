#include "engine/vector/batch.h"

Selection *selection_of_rows(Arena *arena, const uint32_t *rows, size_t count)
{
    return MAKE(arena, Selection, arena, count, rows);
}

Selection *selection_of_mask(Arena *arena, const uint64_t *mask, size_t span)
{
    return MAKE(arena, Selection, arena, mask_count(mask, span), .mask = mask, .span = span);
}

const uint32_t *selection_rows(Selection *selection)
{
    if (selection->rows)
        return selection->rows;
    if (selection->mask) {
        uint32_t *rows = arena_lanes(selection->arena, selection->count * sizeof(uint32_t));
        mask_to_rows(selection->mask, selection->span, 0, rows);
        return selection->rows = rows;
    }
    Vector earlier = {.form = VECTOR_INT, .width = sizeof(uint32_t), .data = selection_rows(selection->first)};
    return selection->rows = vector_select(selection->arena, &earlier, selection->then).data;
}

Batch *batch_create(Arena *arena, size_t count, size_t width)
{
    return MAKE(arena, Batch, arena, count, width, arena_allocate(arena, width * sizeof(BatchColumn)));
}

const Vector *batch_load_column(Batch *batch, size_t column)
{
    BatchColumn slot = batch->columns[column];
    batch_set(batch, column,
              slot.selection ? vector_select(batch->arena, slot.vector, slot.selection)
                             : vector_flatten(batch->arena, slot.vector, batch->count));
    return batch->columns[column].vector;
}

void batch_select_columns(Arena *arena, const Batch *batch, Selection *selection, BatchColumn *out)
{
    enum { REMEMBERED = 16 };
    Selection *composed[REMEMBERED]; /* columns that shared a selection share its successor */
    size_t composed_count = 0;
    for (size_t column = 0; column < batch->width; column++) {
        Selection *earlier = batch->columns[column].selection, *both = earlier ? NULL : selection;
        for (size_t i = 0; !both && i < MIN(composed_count, REMEMBERED); i++)
            both = composed[i]->first == earlier ? composed[i] : NULL;
        if (!both) {
            both = MAKE(arena, Selection, arena, selection->count, .first = earlier, .then = selection);
            composed[composed_count++ % REMEMBERED] = both;
        }
        out[column] = (BatchColumn){batch->columns[column].vector, both};
    }
}

Batch *batch_select(Arena *arena, const Batch *batch, Selection *selection)
{
    Batch *selected = batch_create(arena, selection->count, batch->width);
    batch_select_columns(arena, batch, selection, selected->columns);
    return selected;
}

Batch *batch_slice(Arena *arena, const Batch *batch, size_t first, size_t count)
{
    Batch *slice = batch_create(arena, count, batch->width);
    for (size_t column = 0; column < batch->width; column++) {
        BatchColumn slot = batch->columns[column];
        if (slot.selection)
            slice->columns[column] =
                (BatchColumn){slot.vector, selection_of_rows(arena, selection_rows(slot.selection) + first, count)};
        else
            batch_set(slice, column, vector_slice(slot.vector, first));
    }
    return slice;
}

/* Gathering a column that needs no other copy goes straight into the new arena. */
Batch *batch_copy(Arena *arena, Batch *batch)
{
    Batch *copy = batch_create(arena, batch->count, batch->width);
    for (size_t column = 0; column < batch->width; column++) {
        BatchColumn slot = batch->columns[column];
        const Vector *source = slot.vector;
        if (slot.selection && (source->lasting || source->form == VECTOR_INT || source->form == VECTOR_FLOAT))
            batch_set(copy, column, vector_select(arena, source, slot.selection));
        else
            batch_set(copy, column, vector_copy(arena, batch_column(batch, column), batch->count));
    }
    return copy;
}

Batch *batch_detach(Arena *arena, Batch *batch)
{
    Batch *copy = batch_create(arena, batch->count, batch->width);
    for (size_t column = 0; column < batch->width; column++) {
        Vector fleeting = *batch_column(batch, column);
        fleeting.lasting = false;
        batch_set(copy, column, vector_copy(arena, &fleeting, batch->count));
    }
    return copy;
}
