#include "engine/commands/writer.h"
#include "engine/base/parallel.h"
#include "engine/commands/definitions.h"
#include "engine/commands/row_locks.h"
#include "engine/storage/table_relation.h"

Writer *writer_create(Context *cx, const Write *write, StandIns *stand_ins)
{
    Writer *writer = MAKE(cx->arena, Writer, write);
    writer->conflicts = stand_in_for(cx, write->on_conflict ? write->on_conflict->rows : NULL, stand_ins);
    writer->written = stand_in_for(cx, write->returning ? write->written : NULL, stand_ins);
    writer->result = stand_in_for(cx, write->returning ? write->result : NULL, stand_ins);
    return writer;
}

static void keep(Context *cx, Query *query, const Plan *plan, StandIns stand_ins)
{
    if (plan) {
        query->analyzed = stand_ins_substitute(cx, stand_ins, plan);
        query_keep(cx, query);
    }
}

bool writer_prepare(Context *cx, Writer *writer, StandIns stand_ins)
{
    const Write *write = writer->write;
    keep(cx, &writer->changes, write->changes, stand_ins);
    keep(cx, &writer->conflict_changes, write->on_conflict ? write->on_conflict->changes : NULL, stand_ins);
    keep(cx, &writer->returning, write->returning, stand_ins);
    writer->rules = write->table ? table_rules(cx, write->table) : NULL;
    return writer->rules || !write->table;
}

bool writer_lock(Context *cx, const Writer *writer)
{
    const CatalogEntry *table = writer->write->table;
    if (!table)
        return true;
    return (table->lifetime == LIFETIME_SESSION || require_writable(cx, write_kind_name(writer->write->kind))) &&
           catalog_lock(cx, table, LOCK_ROW_EXCLUSIVE);
}

/* Rows of the table as it was before the write: for each slot, a mask or NULL. One thread uses a set. */
typedef struct TakenRows {
    Arena *arena;
    uint64_t **masks;
    uint64_t count;
} TakenRows;

typedef struct WriteRun {
    RowSink sink;
    Writer *writer;
    Arena *arena;        /* for what outlives a batch */
    const Table *source; /* the version that the changes' row ids are places in */
    TakenRows *taken;    /* for each lane */
    SegmentBuilder *added;
    Spool effective;
    Written *written;
} WriteRun;

static uint64_t *mask_for(TakenRows *taken, const Table *table, size_t slot)
{
    if (!taken->masks)
        taken->masks = NEW_ARRAY(taken->arena, uint64_t *, table->slots.count);
    if (!taken->masks[slot])
        taken->masks[slot] = NEW_ARRAY(taken->arena, uint64_t, mask_words(table->slots.items[slot].segment->rows));
    return taken->masks[slot];
}

static bool add_rows(WriteRun *run, Context *cx, Batch *changes, uint64_t morsel)
{
    Batch *values = changed_values(cx->arena, run->writer, changes);
    if (!table_rules_check(cx, run->writer->rules, values))
        return false;
    segment_builder_add(run->added, cx, values, morsel);
    return true;
}

static void take_rows(TakenRows *taken, const Table *table, const Vector *places, size_t count)
{
    WITH_WIDTH(places->width, Lane, {
        const Lane *data = places->data;
        for (size_t i = 0; i < count;) {
            uint64_t word = (uint64_t)data[i] / 64, bits = 0;
            for (; i < count && (uint64_t)data[i] / 64 == word; i++)
                bits |= (uint64_t)1 << ((uint64_t)data[i] % 64);
            mask_for(taken, table, word / (SEGMENT_ROWS / 64))[word % (SEGMENT_ROWS / 64)] |= bits;
        }
    });
    taken->count += count;
}

/* For changes of one kind that need no order and name no row twice, on every thread. */
static bool change_anywhere(RowSink *sink, Context *cx, Batch *changes, uint64_t morsel)
{
    WriteRun *run = (WriteRun *)sink;
    WriteKind kind = run->writer->write->kind;
    if (kind != WRITE_INSERT)
        take_rows(&run->taken[cx->lane], run->source, batch_column(changes, CHANGE_ROW_ID), changes->count);
    return kind == WRITE_DELETE || add_rows(run, cx, changes, morsel);
}

static bool can_change_anywhere(const WriteRun *run)
{
    const Write *write = run->writer->write;
    if (write->returning || write->on_conflict || write->kind == WRITE_MERGE)
        return false;
    return write->kind == WRITE_INSERT || (!write->may_repeat && run->source == run->written->before &&
                                           (write->kind == WRITE_DELETE || run->writer->rules->referrers.count == 0));
}

/* Gathers every lane's rows in the first. */
static void unite_lanes(WriteRun *run, size_t lanes)
{
    const Table *table = run->written->before;
    for (const TakenRows *lane = run->taken + 1; lane < run->taken + lanes; lane++) {
        for (size_t slot = 0; lane->masks && slot < table->slots.count; slot++) {
            uint64_t *united = lane->masks[slot] ? mask_for(run->taken, table, slot) : NULL;
            for (size_t word = 0; united && word < mask_words(table->slots.items[slot].segment->rows); word++)
                united[word] |= lane->masks[slot][word];
        }
        run->taken->count += lane->count;
    }
}

/* False if this statement has already changed the row. */
static bool take_row(WriteRun *run, RowPlace place)
{
    const Table *table = run->written->before;
    place = table == run->source ? place : table_find(table, table_id_at(run->source, place));
    uint64_t *mask = place == NO_PLACE ? NULL : mask_for(run->taken, table, (size_t)(place / SEGMENT_ROWS));
    if (!mask || mask_test(mask, (size_t)(place % SEGMENT_ROWS)))
        return false;
    mask_set(mask, (size_t)(place % SEGMENT_ROWS));
    return true;
}

bool fail_row_affected_twice(Context *cx, const char *command)
{
    return error_set(cx, SQLSTATE_CARDINALITY_VIOLATION,
                     .message = format(cx, "%s command cannot affect row a second time", command),
                     .hint = "Make sure that no two source rows lead to the same row of the table.");
}

static Batch *some_rows(Context *cx, Batch *batch, const uint32_t *rows, size_t count)
{
    return count == batch->count ? batch : batch_select(cx->arena, batch, selection_of_rows(cx->arena, rows, count));
}

static bool change_batch(Context *cx, WriteRun *run, Batch *changes)
{
    const Write *write = run->writer->write;
    Written *written = run->written;
    const Vector *actions = batch_column(changes, CHANGE_ACTION), *places = batch_column(changes, CHANGE_ROW_ID);
    uint32_t *effective = arena_lanes(cx->arena, changes->count * sizeof(uint32_t));
    uint32_t *adding = arena_lanes(cx->arena, changes->count * sizeof(uint32_t));
    size_t effective_count = 0, adding_count = 0;
    for (uint32_t row = 0; row < changes->count; row++) {
        WriteKind action = (WriteKind)vector_int(actions, row);
        int64_t id = -1;
        if (action != WRITE_INSERT) {
            RowPlace place = vector_int(places, row);
            if (!take_row(run, place)) {
                if (write->kind == WRITE_MERGE || write->on_conflict)
                    return fail_row_affected_twice(cx, write->on_conflict ? "ON CONFLICT DO UPDATE" : "MERGE");
                continue;
            }
            id = table_id_at(run->source, place);
        }
        effective[effective_count++] = row;
        if (action != WRITE_DELETE) {
            adding[adding_count++] = row;
            if (written->rules->referrers.count > 0)
                list_push(run->arena, &written->replaced, id);
        }
    }
    written->count += effective_count;
    if (run->writer->written && effective_count > 0 &&
        !spool_add(&run->effective, cx, some_rows(cx, changes, effective, effective_count)))
        return false;
    return adding_count == 0 || add_rows(run, cx, some_rows(cx, changes, adding, adding_count), 0);
}

static bool change_in_order(Context *cx, WriteRun *run, Execution *execution, const ExecutionOptions *options)
{
    Writer *writer = run->writer;
    ConflictResolver *resolver =
        writer->write->on_conflict ? conflict_resolver_create(cx, writer, run->source, options) : NULL;
    Arena *scratch = NULL; /* most writes have one small batch, and need none */
    for (Batch *batch; execution_next(execution, cx, &batch);) {
        if (!batch)
            return true;
        if (scratch)
            arena_reset(scratch);
        else if (run->written->count + batch->count >= BATCH_ROWS / 4)
            scratch = arena_child(run->arena);
        cx->arena = scratch ? scratch : run->arena;
        batch = resolver ? conflicts_resolve(cx, resolver, batch) : batch;
        bool changed = batch && (batch->count == 0 || change_batch(cx, run, batch));
        cx->arena = run->arena;
        if (!changed)
            return false;
    }
    return false;
}

static Uniqueness uniqueness_of(Context *cx, const Writer *writer, size_t index, const bool *assigned)
{
    const IndexShape *shape = &writer->rules->indexers[index].shape;
    bool touched = !assigned || shape->partial;
    for (size_t i = 0; !touched && i < shape->width; i++)
        touched = shape->columns[i] < 0 || assigned[shape->columns[i]];
    if (!shape->unique || !touched)
        return UNIQUENESS_IGNORED;
    Oid constraint = catalog_get(cx, shape->oid)->index.constraint;
    if (constraint && catalog_get(cx, constraint)->constraint.deferrable)
        return UNIQUENESS_IGNORED;
    return writer->write->on_conflict && writer->write->on_conflict->arbiters[index] ? UNIQUENESS_ARBITER
                                                                                     : UNIQUENESS_CHECKED;
}

static bool apply(Context *cx, const Writer *writer, SlotMasks removed, SegmentList added, Written *written)
{
    const CatalogEntry *table = writer->write->table;
    written->after = written->before;
    if (written->count == 0)
        return true;
    if (writer->runs_functions && snapshot_table(cx->transaction->work.view, table->oid) != written->before)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "a function cannot change table \"%s\" while the statement that calls it does", table->name);
    Uniqueness *uniqueness = NEW_ARRAY(cx->arena, Uniqueness, table->indexes.count);
    for (size_t i = 0; i < table->indexes.count; i++)
        uniqueness[i] = uniqueness_of(cx, writer, i, written->assigned);
    if (writer->rules->referrers.count > 0)
        written->deleted = table_ids_in(cx, written->before, removed);
    RowChanges changes = {table->oid, removed, added, writer->rules->indexers, uniqueness, table->indexes.count};
    Duplicate duplicate;
    if (!table_write(cx, &changes, &duplicate))
        return false;
    written->after = snapshot_table(cx->transaction->work.view, table->oid);
    return !duplicate.indexer || fail_duplicate(cx, &duplicate, false);
}

static bool begin(Context *cx, const Writer *writer, Written *written)
{
    const Write *write = writer->write;
    *written = (Written){writer->rules, write->kind == WRITE_UPDATE ? write->assigned : NULL};
    written->before = shared_hold(cx->arena, table_require(cx, cx->transaction->work.view, write->table->oid));
    return written->before != NULL;
}

static bool fill_result(Context *cx, Writer *writer, const ExecutionOptions *options)
{
    Spool returned = {cx->arena};
    if (!query_collect(cx, &writer->returning, options, &returned))
        return false;
    stand_in_fill(cx, writer->result, &returned);
    return true;
}

bool writer_run(Context *cx, Writer *writer, const ExecutionOptions *options, Written *written)
{
    const Write *write = writer->write;
    if (!write->table)
        return fill_result(cx, writer, options);
    Execution *execution = begin(cx, writer, written) ? query_start(cx, &writer->changes, options) : NULL;
    if (!execution)
        return false;
    size_t lanes = parallel_width(cx);
    WriteRun run = {{change_anywhere},
                    writer,
                    cx->arena,
                    .taken = NEW_ARRAY(cx->arena, TakenRows, lanes),
                    .added = segment_builder_create(cx, writer->rules->columns),
                    .effective = {cx->arena},
                    .written = written};
    run.source =
        write->kind == WRITE_INSERT ? written->before : snapshot_table(cx->transaction->reading, write->table->oid);
    for (size_t i = 0; i < lanes; i++)
        run.taken[i].arena = arena_child(cx->arena);
    bool anywhere = can_change_anywhere(&run);
    SegmentList added;
    if (!(anywhere ? execution_drain(execution, cx, &run.sink) : change_in_order(cx, &run, execution, options)) ||
        !segment_builder_finish(run.added, cx, &added))
        return false;
    unite_lanes(&run, lanes);
    if (anywhere)
        written->count = write->kind == WRITE_INSERT ? segments_rows(added) : run.taken->count;
    if (!row_locks_take(cx) || !apply(cx, writer, (SlotMasks)run.taken->masks, added, written))
        return false;

    if (writer->written)
        stand_in_fill(cx, writer->written, &run.effective);
    return !writer->result || fill_result(cx, writer, options);
}

typedef struct SegmentCheck {
    const TableRules *rules;
    SegmentList segments;
} SegmentCheck;

static bool check_segment(Context *cx, void *argument, size_t index)
{
    const SegmentCheck *check = argument;
    const Segment *segment = check->segments.items[index];
    Context scratch = context_fork(cx, arena_child(cx->arena));
    bool passed = true;
    for (size_t first = 0; passed && first < segment->rows; first += BATCH_ROWS)
        passed = table_rules_check(&scratch, check->rules,
                                   segment_batch(scratch.arena, segment, check->rules->columns.count, first));
    segment_rest(segment);
    passed = passed || error_store(cx, &scratch.error);
    arena_free(scratch.arena);
    return passed;
}

bool writer_insert(Context *cx, const Writer *writer, SegmentList rows, Written *written)
{
    if (!begin(cx, writer, written) ||
        !parallel_for(cx, rows.count, check_segment, &(SegmentCheck){writer->rules, rows}))
        return false;
    written->count = segments_rows(rows);
    return apply(cx, writer, NULL, rows, written);
}
