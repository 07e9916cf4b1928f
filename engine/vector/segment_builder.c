#include "engine/vector/segment_builder.h"
#include "engine/base/memory.h"
#include "engine/base/parallel.h"
#include "engine/vector/column_builder.h"
#include <stdlib.h>

enum {
    ROWS_WORTH_SHARING = 1024,
    LARGEST_SEGMENT_BYTES = 256 << 20, /* keeps a chunk's heap well within its 32-bit offsets */
    SEGMENTS_IN_LIMIT = 32,            /* at least: each lane holds several copies of one while it is built or saved */
};

static size_t full_segment_bytes(void)
{
    return MIN(memory_limit() / SEGMENTS_IN_LIMIT, LARGEST_SEGMENT_BYTES);
}

size_t segment_weight(const Segment *segment, size_t width, size_t rows)
{
    size_t bytes = 0;
    for (size_t i = 0; rows < SMALL_SEGMENT && i < width; i++)
        bytes += chunk_bytes(segment->columns[i]);
    return MAX(rows, bytes / segment->rows * rows * SEGMENT_ROWS / full_segment_bytes());
}

/* Consecutive rows on their way into one segment. */
typedef struct Assembly {
    FieldList columns;
    Arena *scratch;
    ColumnBuilder **builders;
    size_t rows, text_bytes;
} Assembly;

static Assembly assembly_make(Arena *arena, FieldList columns)
{
    return (Assembly){columns, arena_child(arena)};
}

static size_t text_bytes(const Vector *vector, size_t rows)
{
    if (vector->form == VECTOR_PACKED)
        return ((const uint32_t *)vector->data)[rows] - ((const uint32_t *)vector->data)[0];
    size_t bytes = 0;
    for (size_t i = 0; vector->form == VECTOR_VALUE && vector->type->storage == STORAGE_BYTES && i < rows; i++)
        bytes += ((const Value *)vector->data)[i].text.length;
    return bytes;
}

/* The caller adds the same rows to every column, then counts them in assembly->rows. */
static void assembly_add(Assembly *assembly, size_t column, const Vector *vector, size_t rows)
{
    if (!assembly->builders) {
        assembly->builders = NEW_ARRAY(assembly->scratch, ColumnBuilder *, assembly->columns.count);
        for (size_t i = 0; i < assembly->columns.count; i++)
            assembly->builders[i] =
                column_builder_create(assembly->scratch, assembly->scratch, assembly->columns.items[i].type, 0);
    }
    column_builder_add(assembly->builders[column], vector, rows);
}

static const Segment *assembly_finish(Context *cx, Assembly *assembly, Arena *owner)
{
    const Chunk **chunks = NEW_ARRAY(assembly->scratch, const Chunk *, assembly->columns.count);
    for (size_t i = 0; i < assembly->columns.count; i++)
        chunks[i] = column_builder_finish(assembly->builders[i]).items[0];
    const Segment *segment = segment_create_paging(cx, owner, assembly->rows, chunks, assembly->columns.count);
    arena_free(assembly->scratch);
    *assembly = (Assembly){assembly->columns, assembly->scratch};
    return segment;
}

/* A segment with its place among all the rows. */
typedef struct Run {
    uint64_t morsel;
    size_t sequence;
    const Segment *segment;
} Run;

typedef struct BuilderLane {
    Arena *arena;
    Assembly assembly;
    uint64_t morsel; /* of the latest rows */
    LIST(Run) runs;
} BuilderLane;

struct SegmentBuilder {
    FieldList columns;
    Arena *drafts; /* owns the segments as first built, many of which finishing replaces */
    size_t lane_count;
    BuilderLane *lanes;
};

SegmentBuilder *segment_builder_create(Context *cx, FieldList columns)
{
    SegmentBuilder *builder =
        MAKE(cx->arena, SegmentBuilder, columns, arena_child(cx->arena), MAX(parallel_width(cx), cx->lane + 1));
    builder->lanes = NEW_ARRAY(cx->arena, BuilderLane, builder->lane_count);
    for (size_t i = 0; i < builder->lane_count; i++) {
        Arena *arena = arena_child(builder->drafts);
        builder->lanes[i] = (BuilderLane){arena, assembly_make(arena, columns)};
    }
    return builder;
}

static void end_run(Context *cx, BuilderLane *lane)
{
    if (lane->assembly.rows)
        list_push(lane->arena, &lane->runs,
                  (Run){lane->morsel, lane->runs.count, assembly_finish(cx, &lane->assembly, lane->arena)});
}

void segment_builder_add(SegmentBuilder *builder, Context *cx, Batch *batch, uint64_t morsel)
{
    BuilderLane *lane = &builder->lanes[cx->lane];
    Assembly *assembly = &lane->assembly;
    if (batch->count == 0)
        return;
    /* No other lane's rows can come between two consecutive morsels. */
    bool continues = morsel == lane->morsel || (morsel == lane->morsel + 1 && assembly->rows < SMALL_SEGMENT);
    if (!continues || assembly->rows + batch->count > SEGMENT_ROWS)
        end_run(cx, lane);
    lane->morsel = morsel;
    size_t bytes = 0, full = full_segment_bytes();
    for (size_t i = 0; i < builder->columns.count; i++)
        bytes += text_bytes(batch_column(batch, i), batch->count);
    size_t step = divide_up(batch->count, 1 + bytes / full);
    for (size_t first = 0; first < batch->count; first += step) {
        if (assembly->text_bytes >= full)
            end_run(cx, lane);
        size_t count = MIN(step, batch->count - first);
        for (size_t i = 0; i < builder->columns.count; i++) {
            Vector slice = vector_slice(batch_column(batch, i), first);
            assembly_add(assembly, i, &slice, count);
        }
        assembly->rows += count;
        assembly->text_bytes += bytes * count / batch->count;
    }
}

static int compare_runs(const void *left, const void *right)
{
    const Run *a = left, *b = right;
    return a->morsel != b->morsel ? COMPARE(a->morsel, b->morsel) : COMPARE(a->sequence, b->sequence);
}

bool segment_builder_finish(SegmentBuilder *builder, Context *cx, SegmentList *segments)
{
    Arena *owner = cx->arena;
    LIST(Run) runs = {0};
    for (size_t i = 0; i < builder->lane_count; i++) {
        BuilderLane *lane = &builder->lanes[i];
        end_run(cx, lane);
        for (size_t r = 0; r < lane->runs.count; r++)
            list_push(builder->drafts, &runs, lane->runs.items[r]);
    }
    if (runs.count > 1)
        qsort(runs.items, runs.count, sizeof(Run), compare_runs);
    SegmentList drafts = {0};
    size_t rows = 0, width = builder->columns.count;
    for (size_t i = 0; i < runs.count; i++) {
        list_push(builder->drafts, &drafts, runs.items[i].segment);
        rows += runs.items[i].segment->rows;
    }

    cx->arena = builder->drafts;
    bool succeeded = segments_compact(cx, builder->columns, &drafts, NULL) &&
                     (rows < ROWS_WORTH_SHARING || segments_share_dictionaries(cx, width, &drafts));
    cx->arena = owner;
    *segments = (SegmentList){0};
    for (size_t i = 0; succeeded && i < drafts.count; i++)
        list_push(owner, segments, segment_create(owner, drafts.items[i]->rows, drafts.items[i]->columns, width));
    arena_free(builder->drafts);
    return succeeded;
}

/* Neighbouring segments that become one. */
typedef struct Group {
    size_t first, count;
} Group;

typedef struct Compaction {
    FieldList columns;
    SegmentList segments;
    const uint64_t *const *live;
    LIST(Group) groups;
    const Segment **results; /* for each group; NULL if it has no rows */
} Compaction;

static size_t live_rows(const Compaction *compaction, size_t index)
{
    size_t rows = compaction->segments.items[index]->rows;
    return compaction->live && compaction->live[index] ? mask_count(compaction->live[index], rows) : rows;
}

static void add_live_rows(Assembly *assembly, const Segment *segment, const uint64_t *live, Arena *scratch)
{
    uint32_t *rows = live ? arena_lanes(scratch, segment->rows * sizeof(uint32_t)) : NULL;
    size_t count = live ? mask_to_rows(live, segment->rows, 0, rows) : segment->rows;
    for (size_t i = 0; count > 0 && i < assembly->columns.count; i++) {
        const Vector *whole = &segment->columns[i]->vector;
        Vector kept = live ? vector_gather(scratch, whole, rows, count) : *whole;
        assembly_add(assembly, i, &kept, count);
    }
    assembly->rows += count;
    segment_rest(segment);
}

static bool compact_group(Context *cx, void *argument, size_t index)
{
    const Compaction *compaction = argument;
    Group group = compaction->groups.items[index];
    const Segment *first = compaction->segments.items[group.first];
    if (group.count == 1 && live_rows(compaction, group.first) == first->rows) {
        compaction->results[index] = first;
        return true;
    }
    Assembly assembly = assembly_make(cx->arena, compaction->columns);
    Arena *scratch = arena_child(cx->arena);
    for (size_t i = group.first; i < group.first + group.count; i++) {
        add_live_rows(&assembly, compaction->segments.items[i], compaction->live ? compaction->live[i] : NULL, scratch);
        arena_free(scratch);
    }
    compaction->results[index] = assembly.rows ? assembly_finish(cx, &assembly, cx->arena) : NULL;
    return true;
}

bool segments_compact(Context *cx, FieldList columns, SegmentList *segments, const uint64_t *const *live)
{
    Compaction compaction = {columns, *segments, live};
    size_t group_weight = 0;
    bool group_is_open = false;
    for (size_t i = 0; i < segments->count; i++) {
        size_t weight = segment_weight(segments->items[i], columns.count, live_rows(&compaction, i));
        bool is_small = weight < SMALL_SEGMENT;
        if (!group_is_open || !is_small || group_weight + weight > SEGMENT_ROWS) {
            list_push(cx->arena, &compaction.groups, (Group){i, 0});
            group_weight = 0;
        }
        compaction.groups.items[compaction.groups.count - 1].count++;
        group_weight += weight;
        group_is_open = is_small;
    }
    compaction.results = NEW_ARRAY(cx->arena, const Segment *, compaction.groups.count);
    if (!parallel_for(cx, compaction.groups.count, compact_group, &compaction))
        return false;
    *segments = (SegmentList){0};
    for (size_t i = 0; i < compaction.groups.count; i++)
        if (compaction.results[i])
            list_push(cx->arena, segments, compaction.results[i]);
    return true;
}

ChunkList segments_column(Arena *arena, SegmentList segments, size_t column)
{
    ChunkList chunks = {NEW_ARRAY(arena, const Chunk *, segments.count), segments.count};
    for (size_t i = 0; i < segments.count; i++)
        chunks.items[i] = segments.items[i]->columns[column];
    return chunks;
}

bool segments_share_dictionaries(Context *cx, size_t width, SegmentList *segments)
{
    ChunkList *columns = NEW_ARRAY(cx->arena, ChunkList, width);
    for (size_t c = 0; c < width; c++) {
        columns[c] = segments_column(cx->arena, *segments, c);
        if (!column_share_dictionary(cx, columns[c]))
            return false;
    }
    SegmentList shared = {0};
    const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, width);
    for (size_t i = 0; i < segments->count; i++) {
        for (size_t c = 0; c < width; c++)
            chunks[c] = columns[c].items[i];
        list_push(cx->arena, &shared, segment_create(cx->arena, segments->items[i]->rows, chunks, width));
    }
    *segments = shared;
    return true;
}
