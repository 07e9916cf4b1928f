#include "engine/cache/memory_relation.h"
#include "engine/base/memory.h"

size_t cache_budget(void)
{
    return memory_limit() / 2;
}

bool entry_put_segments(Entry *entry, Context *cx, FieldList fields, SegmentList segments)
{
    CachedRows rows;
    if (!cached_rows_create(cx, fields, segments, &rows))
        return false;
    entry_put(entry, fields.count, &rows);
    return true;
}

typedef struct Filling {
    const MemoryRelation *relation;
    const ScanRequest *request;
    Arena *holder;
    CachedRows *rows;
    bool has_all;
} Filling;

static bool take_columns(Filling *filling)
{
    const MemoryRelation *relation = filling->relation;
    return filling->has_all = entry_take(relation->entry, filling->holder, relation->relation.columns, filling->request,
                                         filling->rows);
}

/* Another thread may have done the work while this one waited. */
static bool fill_entry(Context *cx, void *argument)
{
    Filling *filling = argument;
    const MemoryRelation *relation = filling->relation;
    if (!entry_begin_filling(relation->entry, cx))
        return false;
    if (take_columns(filling))
        return true;
    if (!relation->origin->fill(cx, relation, filling->request, filling->rows))
        return false;
    take_columns(filling);
    return true;
}

bool memory_relation_load(Context *cx, const MemoryRelation *relation, const ScanRequest *request, CachedRows *rows)
{
    *rows = (CachedRows){0, NEW_ARRAY(cx->arena, const CachedColumn *, relation->relation.columns.count)};
    Arena *owner = cx->arena;
    Filling filling = {relation, request, arena_child(owner), rows};
    if (!take_columns(&filling) && !entry_overflowed_lately(relation->entry)) {
        Arena *scratch = cx->arena = arena_child(owner);
        bool succeeded = context_guard(cx, fill_entry, &filling);
        cx->arena = owner;
        arena_free(scratch);
        if (!succeeded && !(error_is(cx, SQLSTATE_OUT_OF_MEMORY) && relation->origin->stream))
            return false;
        /* Columns that a query holds cannot be evicted, so they must leave it room to work. */
        if (!succeeded || (filling.has_all && relation->origin->stream && memory_is_short(0))) {
            filling.has_all = false;
            entry_note_overflow(relation->entry);
        }
        error_clear(cx);
    }
    if (!filling.has_all) {
        rows->columns = NULL;
        arena_free(filling.holder);
    }
    return true;
}

typedef struct MemoryScan {
    RelationScan scan;
    CachedRows rows;
    size_t width;
    const CachedColumn *any_column; /* NULL if only the number of rows is wanted */
} MemoryScan;

static bool read_segment(RelationScan *relation_scan, Context *cx, size_t morsel, ScanParts *parts)
{
    const MemoryScan *scan = (MemoryScan *)relation_scan;
    const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, scan->width);
    for (size_t i = 0; i < scan->width; i++)
        if (scan->rows.columns[i])
            chunk_rest_with(cx->arena, chunks[i] = scan->rows.columns[i]->chunks.items[morsel]);
    size_t rows = scan->any_column ? chunk_summary(scan->any_column->chunks.items[morsel])->rows
                                   : MIN(scan->rows.count - morsel * SEGMENT_ROWS, (size_t)SEGMENT_ROWS);
    list_push(cx->arena, parts,
              (ScanPart){MAKE(cx->arena, Segment, rows, chunks), .first_row_id = (int64_t)morsel * SEGMENT_ROWS});
    return true;
}

RelationScan *memory_relation_open(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const MemoryRelation *memory = as_memory_relation(relation);
    MemoryScan *scan = MAKE(cx->arena, MemoryScan, .scan.read = read_segment, .width = relation->columns.count);
    if (memory->notice)
        notice_send(cx, SEVERITY_NOTICE, memory->notice);
    if (!memory_relation_load(cx, memory, request, &scan->rows))
        return NULL;
    if (!scan->rows.columns)
        return memory->origin->stream(cx, memory, request);
    for (size_t i = 0; i < scan->width && !scan->any_column; i++)
        scan->any_column = scan->rows.columns[i];
    scan->scan.morsels = scan->any_column ? scan->any_column->chunks.count : divide_up(scan->rows.count, SEGMENT_ROWS);
    return &scan->scan;
}

static const Statistics *memory_relation_statistics(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const MemoryRelation *memory = as_memory_relation(relation);
    CachedRows rows;
    if (!memory_relation_load(cx, memory, request, &rows))
        return NULL;
    if (!rows.columns)
        return memory->origin->estimate(cx, memory, request);
    size_t width = relation->columns.count;
    ColumnStatistics *columns = NEW_ARRAY(cx->arena, ColumnStatistics, width);
    const Chunk **samples = NEW_ARRAY(cx->arena, const Chunk *, width);
    for (size_t i = 0; i < width; i++) {
        if (rows.columns[i]) {
            columns[i] = rows.columns[i]->statistics;
            samples[i] = rows.columns[i]->sample;
        }
    }
    const Segment *sample = rows.count ? MAKE(cx->arena, Segment, MIN(rows.count, (size_t)BATCH_ROWS), samples) : NULL;
    return MAKE(cx->arena, Statistics, (double)rows.count, columns, sample);
}

static bool memory_relation_same(const Relation *a, const Relation *b)
{
    bool is_same = as_memory_relation(a)->entry == as_memory_relation(b)->entry;
    for (size_t i = 0; is_same && i < a->columns.count; i++)
        is_same = a->columns.items[i].type == b->columns.items[i].type;
    return is_same;
}

const RelationKind in_memory_kind = {"InMemoryRelation", memory_relation_open, memory_relation_statistics,
                                     memory_relation_same};
