/* Reading a relation, with its filters. A segment is first filtered into one mask, a block at a time; then the rows
 * that are left go out in batches, which are full however few rows pass. */
#include "engine/base/parallel.h"
#include "engine/execution/key_filter.h"
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"
#include "engine/plan/scan_reader.h"

enum {
    DENSE_FROM = 4,          /* with one row in this many left, blocks go out as they are, under a mask */
    TRIAL_ROWS = 1 << 15,    /* after which a key filter is judged */
    RETRIAL_EVERY = 16,      /* blocks: a filter that drops too little is still tried this often */
    USELESS_PERCENTAGE = 90, /* of rows passed */
    MOST_KEYS_SENT = 1000,   /* to a remote relation */
};

/* A key filter, and how it has done on one lane. */
typedef struct Sieve {
    const KeyFilter *filter;
    size_t column;
    bool is_steady;
    uint64_t tested, passed, skipped;
} Sieve;
typedef LIST(Sieve) Sieves;

typedef struct ScanLane {
    Arena *scratch;
    Sieves sieves;
} ScanLane;

typedef struct Scan {
    Source base;
    const ScanNode *node;
    RelationScan *relation;
    Machine *early, *late;
    Sieves sieves;
    ScanLane **lanes;
} Scan;

typedef struct Cursor {
    ScanReader reader;
    size_t next_part;

    const ScanPart *part;
    const Vector **columns;
    const Zone **zones;
    const uint64_t *mask; /* the part's rows that passed; NULL for all */
    const uint32_t *rows; /* or a list of them */
    Span left;            /* of the segment's rows, or of that list */
} Cursor;

static Vector row_ids(Arena *arena, const ScanPart *part)
{
    size_t n = part->segment->rows;
    int64_t *ids = arena_lanes(arena, n * sizeof(int64_t));
    if (part->rows) {
        for (size_t i = 0; i < part->row_count; i++)
            ids[part->rows[i]] = part->first_row_id + part->rows[i];
    } else {
        for (size_t i = 0; i < n; i++)
            ids[i] = part->first_row_id + (int64_t)i;
    }
    return vector_of_ints(&type_int8, ids, sizeof(int64_t), part->first_row_id, part->first_row_id + (int64_t)n);
}

static Batch *block_batch(Arena *arena, const Cursor *cursor, size_t first, size_t count, size_t width)
{
    Batch *batch = batch_create(arena, count, width);
    Vector *slices = arena_allocate(arena, width * sizeof(Vector));
    for (size_t i = 0; i < width; i++) {
        slices[i] = vector_slice(cursor->columns[i], first);
        if (cursor->zones[i]) {
            slices[i].min = cursor->zones[i][first / BATCH_ROWS].min;
            slices[i].max = cursor->zones[i][first / BATCH_ROWS].max;
        }
        batch->columns[i] = (BatchColumn){&slices[i]};
    }
    return batch;
}

static Batch *listed_batch(Arena *arena, const Cursor *cursor, const uint32_t *rows, size_t count, size_t width)
{
    Batch *batch = batch_create(arena, count, width);
    Selection *selection = selection_of_rows(arena, rows, count);
    for (size_t i = 0; i < width; i++)
        batch->columns[i] = (BatchColumn){cursor->columns[i], selection};
    return batch;
}

static double pass_rate(const Sieve *sieve)
{
    return (double)sieve->passed / (double)(sieve->tested + 1);
}

/* Returns how many rows are left. The sieves that drop the most drift to the front. */
static size_t apply_sieves(Sieves sieves, Batch *batch, uint64_t *mask)
{
    size_t left = mask_count(mask, batch->count);
    for (size_t i = 0; left && i < sieves.count; i++) {
        Sieve *sieve = &sieves.items[i];
        if (sieve->tested >= TRIAL_ROWS && sieve->passed * 100 >= sieve->tested * USELESS_PERCENTAGE &&
            !sieve->is_steady) {
            if (++sieve->skipped % RETRIAL_EVERY != 0)
                continue;
            sieve->tested /= 2;
            sieve->passed /= 2;
        }
        const BatchColumn *column = &batch->columns[sieve->column];
        const Vector *keys = column->selection ? batch_column(batch, sieve->column) : column->vector;
        key_filter_apply(sieve->filter, batch->arena, keys, batch->count, mask);
        sieve->tested += left;
        sieve->passed += left = mask_count(mask, batch->count);
        if (i > 0 && pass_rate(sieve) < pass_rate(sieve - 1)) {
            Sieve better = *sieve;
            *sieve = sieve[-1];
            sieve[-1] = better;
        }
    }
    return left;
}

static bool filter_batch(Scan *scan, Context *cx, Batch *batch, uint64_t *mask)
{
    FOR_EACH (sieve, scan->sieves) {
        if (key_filter_rules_out(sieve.filter, batch->columns[sieve.column].vector)) {
            mask_clear(mask, batch->count);
            return true;
        }
    }
    if (scan->early && !machine_filter(scan->early, cx, batch, mask))
        return false;
    size_t left = apply_sieves(scan->lanes[cx->lane]->sieves, batch, mask);
    return !scan->late || left == 0 || machine_filter(scan->late, cx, batch, mask);
}

/* Filters the part's rows, or those that it lists, into `mask`. */
static bool filter_part(Scan *scan, Context *cx, const Cursor *cursor, size_t n, uint64_t *mask)
{
    const uint32_t *listed = cursor->part->rows;
    size_t width = scan->node->columns.count;
    Arena *outer = cx->arena;
    cx->arena = scan->lanes[cx->lane]->scratch;
    bool succeeded = true;
    for (size_t first = 0; succeeded && first < n; first += BATCH_ROWS) {
        arena_reset(cx->arena);
        size_t count = MIN(n - first, BATCH_ROWS);
        Batch *batch = listed ? listed_batch(cx->arena, cursor, listed + first, count, width)
                              : block_batch(cx->arena, cursor, first, count, width);
        succeeded = context_check(cx) && filter_batch(scan, cx, batch, mask + first / 64);
    }
    cx->arena = outer;
    return succeeded;
}

static void find_columns(const ScanNode *node, Cursor *cursor)
{
    for (size_t i = 0; i < node->columns.count; i++) {
        if (node->numbers[i] == ROW_ID_COLUMN) {
            Vector ids = row_ids(cursor->reader.arena, cursor->part);
            cursor->columns[i] = arena_copy(cursor->reader.arena, &ids, sizeof(ids));
            cursor->zones[i] = NULL;
        } else {
            const Chunk *chunk = cursor->part->segment->columns[node->numbers[i]];
            cursor->columns[i] = &chunk->vector;
            cursor->zones[i] = chunk->zones;
        }
    }
}

static bool start_part(Scan *scan, Context *cx, Cursor *cursor)
{
    const ScanPart *part = cursor->part = &cursor->reader.parts.items[cursor->next_part++];
    size_t n = part->rows ? part->row_count : part->segment->rows;
    find_columns(scan->node, cursor);
    cursor->mask = NULL;
    cursor->rows = part->rows;
    cursor->left = (Span){0, n};
    bool filters = scan->early || scan->late || scan->sieves.count;
    if (!filters && !part->live)
        return true;

    uint64_t *mask = mask_of_all(cursor->reader.arena, n);
    for (size_t i = 0; part->live && !part->rows && i < mask_words(n); i++)
        mask[i] &= part->live[i];
    if (filters && !filter_part(scan, cx, cursor, n, mask))
        return false;
    Selection *passed = selection_of_mask(cursor->reader.arena, mask, n);
    if (passed->count == n)
        return true;
    if (!part->rows && passed->count * DENSE_FROM >= n) {
        cursor->mask = mask;
        return true;
    }
    cursor->left.end = passed->count;
    if (passed->count == 0)
        return true;
    uint32_t *rows = (uint32_t *)selection_rows(passed);
    for (size_t i = 0; part->rows && i < passed->count; i++)
        rows[i] = part->rows[rows[i]];
    cursor->rows = rows;
    return true;
}

static bool read_parts(Context *cx, Cursor *cursor)
{
    cursor->next_part = 0;
    if (!scan_reader_next(&cursor->reader, cx))
        return false;
    size_t rows = 0;
    FOR_EACH (part, cursor->reader.parts)
        rows += part.rows ? part.row_count : part.segment->rows;
    if (cx->supervisor)
        atomic_fetch_add_explicit(&cx->supervisor->rows_read, rows, memory_order_relaxed);
    return true;
}

/* A sequential relation is one morsel to the pipeline. */
static void *begin_scan(Source *source, Context *cx, size_t morsel)
{
    Scan *scan = (Scan *)source;
    if (!scan->lanes[cx->lane]) {
        Sieves own = {arena_copy(cx->home, scan->sieves.items, scan->sieves.count * sizeof(Sieve)), scan->sieves.count};
        scan->lanes[cx->lane] = MAKE(cx->home, ScanLane, arena_child(cx->home), own);
    }
    size_t width = scan->node->columns.count;
    ScanReader reader = scan->relation->sequential ? scan_reader_of_all(cx->arena, scan->relation)
                                                   : scan_reader_of_morsel(cx->arena, scan->relation, morsel);
    return MAKE(cx->arena, Cursor, reader, .columns = NEW_ARRAY(cx->arena, const Vector *, width),
                .zones = NEW_ARRAY(cx->arena, const Zone *, width));
}

static bool next_scan(Source *source, Context *cx, void *state, Batch **batch)
{
    Scan *scan = (Scan *)source;
    Cursor *cursor = state;
    size_t first, count, width = scan->node->base.output.count;
    *batch = NULL;
    while (!(count = span_take(&cursor->left, &first))) {
        if (cursor->next_part < cursor->reader.parts.count) {
            if (!start_part(scan, cx, cursor))
                return false;
            continue;
        }
        if (!scan_reader_has_more(&cursor->reader))
            return true;
        if (!context_check(cx) || !read_parts(cx, cursor))
            return false;
    }
    *batch = cursor->rows ? listed_batch(cx->arena, cursor, cursor->rows + first, count, width)
                          : block_batch(cx->arena, cursor, first, count, width);
    if (cursor->mask) {
        Batch *passed = batch_filter(cx->arena, *batch, cursor->mask + first / 64);
        *batch = passed ? passed : batch_create(cx->arena, 0, 0);
    }
    return true;
}

/* A bound whose value fails to compute is left out: the filter raises the error, if a row gets that far. */
static void add_filter_bounds(Context *cx, const Scope *scope, const ScanNode *node, ScanBounds *bounds)
{
    Context trial = context_fork(cx, cx->arena);
    Batch *values = node->bound_values ? code_evaluate(&trial, scope, node->bound_values) : NULL;
    for (size_t i = 0; values && i < node->bounds.count; i++) {
        const ScanBoundTerm *term = &node->bounds.items[i];
        Datum value = vector_datum(batch_column(values, i), 0);
        value.value = value_copy(scope->lasting, node->columns.items[term->column]->type, value.value);
        bool below = term->comparison == COMPARE_LT || term->comparison == COMPARE_LE;
        bool above = term->comparison == COMPARE_GT || term->comparison == COMPARE_GE;
        list_push(scope->lasting, bounds,
                  (ScanBound){node->numbers[term->column], below ? DATUM_NULL : value, above ? DATUM_NULL : value});
    }
}

static void take_key_filters(Context *cx, const Scope *scope, Scan *scan, ScanBounds *bounds)
{
    const ScanNode *node = scan->node;
    for (size_t i = 0; i < node->key_filters.count; i++) {
        const ScanKeyFilter *wanted = &node->key_filters.items[i];
        const KeyFilter *filter = scope_find(scope, (uintptr_t)wanted->slot);
        if (!filter)
            continue;
        list_push(cx->arena, &scan->sieves, (Sieve){filter, wanted->column, wanted->is_steady || filter->is_range});
        const Vector *keys = &filter->coding;
        if (node->relation->kind->is_remote && filter->count <= MOST_KEYS_SENT && !filter->is_range)
            list_push(scope->lasting, bounds,
                      (ScanBound){node->numbers[wanted->column], DATUM_NULL, DATUM_NULL, keys, filter->count});
        else if (keys->type->storage == STORAGE_INT && node->numbers[wanted->column] != ROW_ID_COLUMN)
            list_push(scope->lasting, bounds,
                      (ScanBound){node->numbers[wanted->column], {value_int(keys->min)}, {value_int(keys->max)}});
    }
}

static bool open_scan(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const ScanNode *node = (const ScanNode *)base;
    Scan *scan = MAKE(cx->arena, Scan, {base, .begin = begin_scan, .next = next_scan}, node,
                      .early = machine_open(cx, scope, node->early), .late = machine_open(cx, scope, node->late),
                      .lanes = NEW_ARRAY(cx->arena, ScanLane *, parallel_width(cx)));
    ScanBounds bounds = {0};
    add_filter_bounds(cx, scope, node, &bounds);
    take_key_filters(cx, scope, scan, &bounds);

    Context lasting = context_fork(cx, scope->lasting);
    const ScanRequest *request = MAKE(scope->lasting, ScanRequest, node->numbers, node->columns.count, bounds.items,
                                      bounds.count, node->choices);
    if (!(scan->relation = node->relation->kind->open(&lasting, node->relation, request)))
        return error_store(cx, &lasting.error);
    scan->base.morsels = scan->relation->sequential ? 1 : scan->relation->morsels;
    pipeline->serial = scan->relation->needs_one_lane || code_is_volatile(node->late);
    pipeline_add_source(cx, pipeline, &scan->base);
    return true;
}

static void describe_scan(Context *cx, const Physical *base, Buffer *out)
{
    const ScanNode *node = (const ScanNode *)base;
    bool is_remote = node->relation->kind->is_remote;
    if (!is_remote)
        buffer_printf(out, "%s %s ", node->relation->kind->name, node->relation->name);
    exprs_print(cx, base->output, out);
    const Code *filters[] = {node->early, node->late};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (filters[i]) {
            buffer_add_string(out, ", filter ");
            expr_print(cx, filters[i]->exprs.items[0], out);
        }
    }
    for (size_t i = 0; i < node->key_filters.count; i++) {
        buffer_add_string(out, ", ");
        expr_print(cx, node->columns.items[node->key_filters.items[i].column], out);
        buffer_add_string(out, " in ");
        expr_print(cx, node->key_filters.items[i].slot->build_key, out);
    }
    if (is_remote)
        buffer_printf(out, ", sends %s", node->relation->name);
}

const Operator scan_operator = {"Scan", open_scan, describe_scan};
