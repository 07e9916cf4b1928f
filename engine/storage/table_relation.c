#include "engine/storage/table_relation.h"
#include "engine/storage/index.h"
#include "engine/storage/table_statistics.h"

enum {
    MORSEL_ROWS = SEGMENT_ROWS / 2, /* at least, so that a few small segments are not worth a second thread */
    INDEX_ALWAYS_BELOW = 64,        /* rows; above that, an index must select one in INDEX_SELECTIVITY */
    INDEX_SELECTIVITY = 256,
};

typedef struct TableScan {
    RelationScan scan;
    ScanParts parts;
    size_t *morsel_ends; /* in `parts` */
} TableScan;

const Table *table_require(Context *cx, const Snapshot *snapshot, Oid oid)
{
    const Table *table = snapshot_table(snapshot, oid);
    if (!table)
        return fail_null(cx, SQLSTATE_UNDEFINED_TABLE, "relation with OID %u does not exist", oid);
    return !table->damage || error_store(cx, table->damage) ? table : NULL;
}

/* All of the request's bounds on a column as one: BETWEEN gives two. False if there are none. */
static bool bound_on(const ScanRequest *request, int column, const Type *type, ScanBound *tightest)
{
    *tightest = (ScanBound){column, DATUM_NULL, DATUM_NULL};
    bool found = false;
    for (const ScanBound *bound = request->bounds; bound < request->bounds + request->bound_count; bound++) {
        if (bound->column != column)
            continue;
        found = true;
        if (!bound->low.is_null &&
            (tightest->low.is_null || type->compare(type, bound->low.value, tightest->low.value) > 0))
            tightest->low = bound->low;
        if (!bound->high.is_null &&
            (tightest->high.is_null || type->compare(type, bound->high.value, tightest->high.value) < 0))
            tightest->high = bound->high;
    }
    return found;
}

/* The codes that the request's rows have in this index, if it says enough. */
static bool code_range(const IndexShape *index, const ScanRequest *request, int64_t *low, int64_t *high)
{
    Datum key[MAX_INDEX_PARTS];
    for (size_t i = 0; i < index->width; i++) {
        const Type *type = index->types[i];
        ScanBound bound;
        if (index->columns[i] < 0 || !bound_on(request, index->columns[i], type, &bound))
            return false;
        if (index_is_ordered(index)) {
            *low = bound.low.is_null ? INT64_MIN : bound.low.value.integer;
            *high = bound.high.is_null ? INT64_MAX : bound.high.value.integer;
            return true;
        }
        if (bound.low.is_null || bound.high.is_null || type->compare(type, bound.low.value, bound.high.value))
            return false;
        key[i] = bound.low;
    }
    bool coded = index_code(index, key, low);
    *high = *low;
    return coded;
}

static bool find_by_index(Context *cx, const Table *table, const ScanRequest *request, RowIds *ids)
{
    size_t limit = MAX((size_t)INDEX_ALWAYS_BELOW, table->rows / INDEX_SELECTIVITY);
    for (size_t i = 0; request->bound_count && i < table->shape->indexes.count; i++) {
        const IndexShape *index = &table->shape->indexes.items[i];
        int64_t low, high;
        ids->count = 0;
        if (!index->partial && code_range(index, request, &low, &high) &&
            index_scan(cx->arena, table, index->oid, low, high, 0, limit, ids))
            return true;
    }
    return false;
}

static ScanParts parts_of_rows(Context *cx, const Table *table, RowIds ids)
{
    row_ids_sort(ids);
    ScanParts parts = {0};
    uint32_t *rows = arena_lanes(cx->arena, ids.count * sizeof(*rows));
    for (size_t i = 0; i < ids.count; i++) {
        RowPlace place = table_find(table, ids.items[i]);
        rows[i] = (uint32_t)(place % SEGMENT_ROWS);
        if (parts.count == 0 || parts.items[parts.count - 1].first_row_id != place - rows[i])
            list_push(cx->arena, &parts,
                      (ScanPart){table->slots.items[place / SEGMENT_ROWS].segment, .rows = rows + i,
                                 .first_row_id = place - rows[i]});
        parts.items[parts.count - 1].row_count++;
    }
    return parts;
}

static ScanParts parts_of_table(Context *cx, const Table *table)
{
    ScanParts parts = {0};
    for (size_t i = 0; i < table->slots.count; i++) {
        const Slot *slot = &table->slots.items[i];
        if (slot->live_rows > 0)
            list_push(
                cx->arena, &parts,
                (ScanPart){slot->segment, slot->live ? slot->live->words : NULL, .first_row_id = row_place(i, 0)});
    }
    return parts;
}

static void rest(void *segment)
{
    segment_rest(segment);
}

static bool read_morsel(RelationScan *base, Context *cx, size_t morsel, ScanParts *parts)
{
    const TableScan *scan = (const TableScan *)base;
    for (size_t i = morsel ? scan->morsel_ends[morsel - 1] : 0; i < scan->morsel_ends[morsel]; i++) {
        list_push(cx->arena, parts, scan->parts.items[i]);
        if (segment_is_paged(scan->parts.items[i].segment))
            arena_defer(cx->arena, rest, (void *)scan->parts.items[i].segment);
    }
    return true;
}

static RelationScan *open_table(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const Table *table = table_require(cx, cx->transaction->reading, relation->oid);
    if (!table)
        return NULL;
    RowIds ids = {0};
    ScanParts parts =
        find_by_index(cx, table, request, &ids) ? parts_of_rows(cx, table, ids) : parts_of_table(cx, table);
    TableScan *scan = MAKE(cx->arena, TableScan, {.read = read_morsel}, parts,
                           arena_allocate(cx->arena, parts.count * sizeof(size_t)));
    for (size_t i = 0, rows = 0; i < parts.count; i++) {
        rows += parts.items[i].rows ? parts.items[i].row_count : parts.items[i].segment->rows;
        if (rows >= MORSEL_ROWS || segment_is_paged(parts.items[i].segment) || i + 1 == parts.count) {
            scan->morsel_ends[scan->scan.morsels++] = i + 1;
            rows = 0;
        }
    }
    return &scan->scan;
}

static const Statistics *describe_table(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const Table *table = table_require(cx, cx->transaction->reading, relation->oid);
    return table ? table_statistics(cx, table, request, !cx->transaction->estimates_only) : NULL;
}

static bool same_table(const Relation *a, const Relation *b)
{
    return a->oid == b->oid;
}

static uint64_t table_version(Context *cx, const Relation *relation)
{
    const Table *table = snapshot_table(cx->transaction->reading, relation->oid);
    return table ? table->stamp : 0;
}

const RelationKind table_relation_kind = {"Relation table", .open = open_table, .statistics = describe_table,
                                          .same = same_table, .version = table_version};
