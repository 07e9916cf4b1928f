#include "engine/storage/table.h"
#include "engine/storage/table_statistics.h"
#include <stdlib.h>

static int compare_ids(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

void row_ids_sort(RowIds ids)
{
    for (size_t i = 1; i < ids.count; i++) {
        if (ids.items[i] < ids.items[i - 1]) {
            qsort(ids.items, ids.count, sizeof(*ids.items), compare_ids);
            return;
        }
    }
}

static uint64_t new_stamp(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

static void destroy_shape(Shared *object)
{
    arena_free(&((TableShape *)object)->arena);
    shared_free(object);
}

static void shape_add_index(TableShape *shape, IndexShape index)
{
    index.columns = arena_copy(&shape->arena, index.columns, index.width * sizeof(*index.columns));
    index.types = arena_copy(&shape->arena, index.types, index.width * sizeof(*index.types));
    list_push(&shape->arena, &shape->indexes, index);
}

static TableShape *shape_copy(Context *cx, const TableShape *model, Oid without_index)
{
    TableShape *shape = shared_create(cx->arena, sizeof(TableShape), destroy_shape);
    shape->durable = model->durable;
    shape->lineage = model->lineage;
    shape->columns = (FieldList){NEW_ARRAY(&shape->arena, Field, model->columns.count), model->columns.count};
    for (size_t i = 0; i < model->columns.count; i++) {
        const Field *field = &model->columns.items[i];
        shape->columns.items[i] = (Field){arena_string(&shape->arena, field->name), field->type, field->typmod};
    }
    for (size_t i = 0; i < model->indexes.count; i++)
        if (model->indexes.items[i].oid != without_index)
            shape_add_index(shape, model->indexes.items[i]);
    return shape;
}

Table *table_create(Context *cx, FieldList columns, bool durable)
{
    TableShape model = {.columns = columns, .durable = durable, .lineage = new_stamp()};
    return MAKE(cx->arena, Table, .shape = shape_copy(cx, &model, 0), .stamp = new_stamp());
}

Table *table_edit(Context *cx, const Table *table)
{
    Table *draft = MAKE(cx->arena, Table, .shape = table->shape, .stamp = new_stamp(), .next_id = table->next_id,
                        .rows = table->rows, .slots = table->slots, .runs = table->runs, .damage = table->damage,
                        .estimates = table->estimates);
    draft->slots.items = arena_copy(cx->arena, table->slots.items, table->slots.count * sizeof(Slot));
    draft->runs.items = arena_copy(cx->arena, table->runs.items, table->runs.count * sizeof(RunSlot));
    draft->slots.capacity = draft->runs.capacity = 0;
    return draft;
}

static void destroy_table(Shared *object)
{
    const Table *table = (const Table *)object;
    for (size_t i = 0; i < table->slots.count; i++) {
        segment_release(table->slots.items[i].segment);
        shared_release(table->slots.items[i].offsets);
        shared_release(table->slots.items[i].live);
    }
    for (size_t i = 0; i < table->runs.count; i++)
        shared_release(table->runs.items[i].run);
    shared_release(table->estimates);
    shared_release(table->shape);
    shared_free(object);
}

const Table *table_seal(Context *cx, const Table *draft)
{
    size_t size = sizeof(Table) + draft->slots.count * sizeof(Slot) + draft->runs.count * sizeof(RunSlot);
    bool inherits = draft->estimates && estimates_are_current(draft->estimates, draft);
    Estimates *estimates = inherits ? draft->estimates : estimates_create(cx->arena, draft);
    Table *table = shared_create(cx->arena, size, destroy_table);
    table->estimates = shared_retain(estimates);
    table->shape = shared_retain(draft->shape);
    table->stamp = draft->stamp;
    table->next_id = draft->next_id;
    table->rows = draft->rows;
    table->damage = draft->damage;
    table->slots.items = (Slot *)(table + 1);
    table->runs.items = (RunSlot *)(table->slots.items + draft->slots.count);
    for (size_t i = 0; i < draft->slots.count; i++) {
        table->slots.items[table->slots.count++] = draft->slots.items[i];
        segment_retain(draft->slots.items[i].segment);
        shared_retain(draft->slots.items[i].offsets);
        shared_retain(draft->slots.items[i].live);
    }
    for (size_t i = 0; i < draft->runs.count; i++) {
        table->runs.items[table->runs.count++] = draft->runs.items[i];
        shared_retain(draft->runs.items[i].run);
    }
    return table;
}

static void append_slot(Context *cx, Table *draft, Slot slot)
{
    list_push(cx->arena, &draft->slots, slot);
    draft->rows += slot.live_rows;
    draft->next_id = slot_id(&slot, slot.segment->rows - 1) + 1;
}

void table_append(Context *cx, Table *draft, SegmentList rows)
{
    for (size_t i = 0; i < rows.count; i++)
        append_slot(cx, draft, (Slot){rows.items[i], .first_id = draft->next_id, .live_rows = rows.items[i]->rows});
}

void table_append_as(Context *cx, Table *draft, SegmentList rows, const int64_t *ids)
{
    for (size_t i = 0; i < rows.count; ids += rows.items[i++]->rows) {
        size_t count = rows.items[i]->rows;
        Slot slot = {rows.items[i], .first_id = ids[0], .live_rows = count};
        if (ids[count - 1] - ids[0] >= (int64_t)count) {
            IdOffsets *offsets = shared_create(cx->arena, sizeof(IdOffsets) + count * sizeof(int64_t), shared_free);
            for (size_t row = 0; row < count; row++)
                offsets->of_row[row] = ids[row] - ids[0];
            slot.offsets = offsets;
        }
        append_slot(cx, draft, slot);
    }
}

size_t table_first_slot_from(const Table *table, int64_t id)
{
    size_t low = 0, high = table->slots.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table->slots.items[middle].first_id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The row of a slot that has this id, or -1. The id is not below the slot's first. */
static ptrdiff_t slot_row(const Slot *slot, int64_t id)
{
    int64_t offset = id - slot->first_id;
    size_t rows = slot->segment->rows, low = 0, high = rows;
    if (!slot->offsets)
        return offset < (int64_t)rows ? offset : -1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (slot->offsets->of_row[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < rows && slot->offsets->of_row[low] == offset ? (ptrdiff_t)low : -1;
}

RowPlace table_find(const Table *table, int64_t id)
{
    size_t after = table_first_slot_from(table, id + 1);
    if (after == 0)
        return NO_PLACE;
    const Slot *slot = &table->slots.items[after - 1];
    ptrdiff_t row = slot_row(slot, id);
    if (row < 0 || (slot->live && !mask_test(slot->live->words, (size_t)row)))
        return NO_PLACE;
    return row_place(after - 1, (size_t)row);
}

static LiveMask *copy_mask(Context *cx, const Slot *slot)
{
    size_t size = mask_words(slot->segment->rows) * sizeof(uint64_t);
    LiveMask *mask = shared_create(cx->arena, sizeof(LiveMask) + size + LANE_SLACK, shared_free);
    if (slot->live)
        memcpy(mask->words, slot->live->words, size);
    else
        mask_fill(mask->words, slot->segment->rows);
    return mask;
}

void table_delete(Context *cx, Table *draft, const int64_t *ids, size_t count)
{
    LiveMask *mask = NULL; /* the copy made for the last slot touched */
    for (size_t i = 0; i < count; i++) {
        RowPlace place = table_find(draft, ids[i]);
        if (place == NO_PLACE)
            continue;
        Slot *slot = &draft->slots.items[place / SEGMENT_ROWS];
        if (!mask || slot->live != mask)
            slot->live = mask = copy_mask(cx, slot);
        size_t row = (size_t)(place % SEGMENT_ROWS);
        mask->words[row / 64] &= ~((uint64_t)1 << (row % 64));
        slot->live_rows--;
        draft->rows--;
    }
}

void table_remove(Context *cx, Table *draft, SlotMasks rows)
{
    for (size_t i = 0; rows && i < draft->slots.count; i++) {
        Slot *slot = &draft->slots.items[i];
        if (!rows[i])
            continue;
        LiveMask *mask = copy_mask(cx, slot);
        for (size_t word = 0; word < mask_words(slot->segment->rows); word++)
            mask->words[word] &= ~rows[i][word];
        size_t count = mask_count(rows[i], slot->segment->rows);
        slot->live = mask;
        slot->live_rows -= count;
        draft->rows -= count;
    }
}

RowIds table_ids_in(Context *cx, const Table *table, SlotMasks rows)
{
    RowIds ids = {0};
    for (size_t i = 0; rows && i < table->slots.count; i++) {
        const Slot *slot = &table->slots.items[i];
        for (size_t word = 0; rows[i] && word < mask_words(slot->segment->rows); word++)
            for (uint64_t bits = rows[i][word]; bits; bits &= bits - 1)
                list_push(cx->arena, &ids, slot_id(slot, word * 64 + (size_t)__builtin_ctzll(bits)));
    }
    return ids;
}

void table_add_index(Context *cx, Table *draft, const IndexShape *index)
{
    TableShape *shape = shape_copy(cx, draft->shape, 0);
    shape_add_index(shape, *index);
    draft->shape = shape;
}

void table_drop_index(Context *cx, Table *draft, Oid index)
{
    draft->shape = shape_copy(cx, draft->shape, index);
    size_t kept = 0;
    for (size_t i = 0; i < draft->runs.count; i++)
        if (draft->runs.items[i].index != index)
            draft->runs.items[kept++] = draft->runs.items[i];
    draft->runs.count = kept;
}

RowIds table_deleted(Context *cx, const Table *base, const Table *view)
{
    RowIds ids = {0};
    for (size_t i = 0; i < base->slots.count; i++)
        ids.capacity += base->slots.items[i].live_rows - view->slots.items[i].live_rows;
    ids.items = arena_allocate(cx->arena, ids.capacity * sizeof(*ids.items));
    for (size_t i = 0; i < base->slots.count; i++) {
        const Slot *before = &base->slots.items[i], *after = &view->slots.items[i];
        size_t wanted = ids.count + before->live_rows - after->live_rows;
        for (size_t word = 0; ids.count < wanted; word++) {
            uint64_t gone = (before->live ? before->live->words[word] : UINT64_MAX) & ~after->live->words[word];
            for (; gone && ids.count < wanted; gone &= gone - 1)
                list_push(cx->arena, &ids, slot_id(before, word * 64 + (size_t)__builtin_ctzll(gone)));
        }
    }
    return ids;
}

Table *table_rebase(Context *cx, const Table *base, const Table *view, const Table *latest)
{
    Table *draft = table_edit(cx, latest);
    RowIds deleted = table_deleted(cx, base, view);
    table_delete(cx, draft, deleted.items, deleted.count);
    int64_t shift = latest->next_id - base->next_id;
    for (size_t i = base->slots.count; i < view->slots.count; i++) {
        Slot slot = view->slots.items[i];
        slot.first_id += shift;
        append_slot(cx, draft, slot);
    }
    for (size_t i = 0; i < view->runs.count; i++) {
        RunSlot run = view->runs.items[i];
        if (run.first_id >= base->next_id)
            list_push(cx->arena, &draft->runs, (RunSlot){run.run, run.index, run.shift + shift, run.first_id + shift});
    }
    draft->next_id = view->next_id + shift;
    return draft;
}

Batch *table_fetch(Context *cx, const Table *table, const RowPlace *places, size_t count)
{
    uint32_t *rows = arena_lanes(cx->arena, count * sizeof(*rows));
    size_t *sizes = arena_allocate(cx->arena, count * sizeof(*sizes)), stretches = 0; /* of rows from one slot */
    for (size_t i = 0; i < count; i++) {
        rows[i] = (uint32_t)(places[i] % SEGMENT_ROWS);
        if (i == 0 || places[i] / SEGMENT_ROWS != places[i - 1] / SEGMENT_ROWS)
            sizes[stretches++] = 0;
        sizes[stretches - 1]++;
    }
    const FieldList *columns = &table->shape->columns;
    Batch *batch = batch_create(cx->arena, count, columns->count);
    Vector *parts = arena_allocate(cx->arena, stretches * sizeof(*parts));
    for (size_t column = 0; column < columns->count; column++) {
        for (size_t i = 0, at = 0; i < stretches; at += sizes[i++]) {
            const Segment *segment = table->slots.items[places[at] / SEGMENT_ROWS].segment;
            parts[i] = vector_gather(cx->arena, &segment->columns[column]->vector, rows + at, sizes[i]);
        }
        batch_set(batch, column, vector_concatenate(cx->arena, columns->items[column].type, parts, sizes, stretches));
    }
    return batch;
}

Batch *segment_batch(Arena *arena, const Segment *segment, size_t width, size_t first)
{
    Batch *batch = batch_create(arena, MIN(segment->rows - first, (size_t)BATCH_ROWS), width);
    for (size_t column = 0; column < width; column++)
        batch_set(batch, column, vector_slice(&segment->columns[column]->vector, first));
    return batch;
}

Batch *slot_batch(Context *cx, const Slot *slot, size_t width, size_t first, int64_t *ids)
{
    Batch *batch = segment_batch(cx->arena, slot->segment, width, first);
    const uint32_t *rows = NULL;
    if (slot->live) {
        Selection *live = selection_of_mask(cx->arena, slot->live->words + first / 64, batch->count);
        batch = batch_select(cx->arena, batch, live);
        rows = ids ? selection_rows(live) : NULL;
    }
    for (size_t i = 0; ids && i < batch->count; i++)
        ids[i] = slot_id(slot, first + (rows ? rows[i] : i));
    return batch;
}
