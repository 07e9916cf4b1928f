/* Keeps a table in few pieces. Neighbours merge when they are of like size, as the digits of a binary counter carry,
 * so each row is copied a logarithmic number of times. */
#include "engine/storage/index.h"
#include "engine/vector/segment_builder.h"

enum { SPARE_ENTRIES = 64 }; /* dead ones that an index may keep in any case */

/* Consecutive pieces that will become one. */
typedef struct Stretch {
    size_t first, count;
    size_t rows; /* or, for wide ones, their greater weight */
} Stretch;
typedef LIST(Stretch) Stretches;

static void add_piece(Context *cx, Stretches *stretches, size_t index, size_t rows, size_t mergeable_below)
{
    Stretch last = {index, 1, rows};
    while (stretches->count > 0 && last.rows < mergeable_below) {
        Stretch before = stretches->items[stretches->count - 1];
        if (before.rows >= mergeable_below || before.rows > 2 * last.rows)
            break;
        last = (Stretch){before.first, index + 1 - before.first, before.rows + last.rows};
        stretches->count--;
    }
    list_push(cx->arena, stretches, last);
}

/* Appends the live rows of these slots to the draft, under their own ids. */
static bool append_merged(Context *cx, Table *draft, const Slot *slots, Stretch stretch)
{
    FieldList columns = draft->shape->columns;
    Context work = context_fork(cx, arena_child(cx->arena));
    SegmentBuilder *builder = segment_builder_create(&work, columns);
    int64_t *ids = arena_allocate(work.arena, stretch.rows * sizeof(*ids)), *next = ids;
    for (const Slot *slot = slots + stretch.first; slot < slots + stretch.first + stretch.count; slot++) {
        for (size_t first = 0; slot->live_rows && first < slot->segment->rows; first += BATCH_ROWS) {
            Batch *batch = slot_batch(&work, slot, columns.count, first, next);
            if (batch->count > 0)
                segment_builder_add(builder, &work, batch, 0);
            next += batch->count;
        }
        segment_rest(slot->segment);
    }
    SegmentList merged;
    if (!segment_builder_finish(builder, cx, &merged))
        return false;
    table_append_as(cx, draft, merged, ids);
    arena_free(work.arena);
    return true;
}

static bool compact_slots(Context *cx, Table *draft, int64_t from_id)
{
    size_t first = table_first_slot_from(draft, from_id), count = draft->slots.count - first;
    const Slot *slots = arena_copy(cx->arena, draft->slots.items + first, count * sizeof(Slot));
    Stretches stretches = {0};
    for (size_t i = 0; i < count; i++)
        if (slots[i].live_rows > 0)
            add_piece(cx, &stretches, i,
                      segment_weight(slots[i].segment, draft->shape->columns.count, slots[i].live_rows), SMALL_SEGMENT);

    size_t rows = draft->rows;
    int64_t next_id = draft->next_id;
    draft->slots.count = first;
    draft->slots.capacity = first + count;
    for (size_t i = 0; i < stretches.count; i++) {
        Stretch stretch = stretches.items[i];
        if (stretch.count == 1 && 2 * slots[stretch.first].live_rows > slots[stretch.first].segment->rows)
            list_push(cx->arena, &draft->slots, slots[stretch.first]);
        else if (!append_merged(cx, draft, slots, stretch))
            return false;
    }
    draft->rows = rows;
    draft->next_id = next_id;
    return true;
}

static bool compact_index(Context *cx, Table *draft, Oid index, int64_t from_id)
{
    RunSlot *runs = arena_allocate(cx->arena, draft->runs.count * sizeof(*runs));
    size_t count = 0, kept = 0, entries = 0;
    Stretches stretches = {0};
    for (size_t i = 0; i < draft->runs.count; i++) {
        RunSlot run = draft->runs.items[i];
        if (run.index == index && run.first_id >= from_id) {
            add_piece(cx, &stretches, count, run.run->count, SIZE_MAX);
            entries += run.run->count;
            runs[count++] = run;
        } else {
            draft->runs.items[kept++] = run;
        }
    }
    draft->runs.count = kept;
    bool mostly_dead = entries > 2 * draft->rows + SPARE_ENTRIES, has_dead = (int64_t)draft->rows < draft->next_id;
    if (mostly_dead)
        stretches = (Stretches){MAKE(cx->arena, Stretch, 0, count, entries), 1};
    for (size_t i = 0; i < stretches.count; i++) {
        Stretch stretch = stretches.items[i];
        RunSlot run = runs[stretch.first];
        if ((stretch.count > 1 || mostly_dead) &&
            !index_merge_runs(cx, runs + stretch.first, stretch.count, has_dead ? draft : NULL, &run))
            return false;
        if (run.run->count > 0)
            draft->runs.items[draft->runs.count++] = run;
    }
    return true;
}

bool table_compact(Context *cx, Table *draft, int64_t from_id)
{
    for (size_t i = 0; i < draft->shape->indexes.count; i++)
        if (!compact_index(cx, draft, draft->shape->indexes.items[i].oid, from_id))
            return false;
    return compact_slots(cx, draft, from_id);
}
