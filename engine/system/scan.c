#include "engine/system/scan.h"
#include "engine/catalog/listing.h"
#include "engine/plan/expr.h"
#include "engine/vector/column_builder.h"
#include <stdlib.h>

typedef struct SystemScan {
    RelationScan scan;
    const DeclaredRelation *declared;
    const ScanRequest *request;
    int64_t lowest, highest; /* the OIDs of the entries that the query could accept */
    ScanParts parts;
    int64_t row_count;
} SystemScan;

/* One relation's rows for one page. A column is made when a query first reads it. */
typedef struct KeptRows {
    Shared shared;
    size_t count, width;
    const Chunk *_Atomic columns[];
} KeptRows;

typedef struct PageMemo {
    Shared shared;
    KeptRows *_Atomic relations[MOST_KEPT_RELATIONS];
} PageMemo;

static void destroy_kept_rows(Shared *object)
{
    const KeptRows *kept = (KeptRows *)object;
    for (size_t i = 0; i < kept->width; i++)
        if (kept->columns[i])
            chunk_release(kept->columns[i]);
    shared_free(object);
}

static void destroy_page_memo(Shared *object)
{
    for (size_t i = 0; i < MOST_KEPT_RELATIONS; i++)
        shared_release(((PageMemo *)object)->relations[i]);
    shared_free(object);
}

/* Wants the request's columns, but for those that are there already. */
static Rows *start_rows(Context *cx, const SystemScan *scan, const Chunk *const *present)
{
    const DeclaredRelation *declared = scan->declared;
    Rows *rows = rows_create(cx, declared->relation.columns);
    for (size_t i = 0; i < scan->request->column_count; i++) {
        int column = scan->request->columns[i];
        if (column != ROW_ID_COLUMN && !(present && present[column]))
            rows_want(rows, (size_t)column, declared->columns.items[column].fallback);
    }
    return rows;
}

static void add_part(Context *cx, SystemScan *scan, const Chunk *const *chunks, size_t count)
{
    if (count)
        list_push(cx->arena, &scan->parts,
                  (ScanPart){MAKE(cx->arena, Segment, count, chunks), .first_row_id = scan->row_count});
    scan->row_count += (int64_t)count;
}

/* `present` is optional: the columns that the rows lack. */
static void add_parts(Context *cx, SystemScan *scan, const Rows *rows, const Chunk *const *present)
{
    size_t width = rows->fields.count;
    for (size_t first = 0; first < rows->count; first += SEGMENT_ROWS) {
        size_t count = MIN(rows->count - first, SEGMENT_ROWS);
        const Chunk **chunks = present ? arena_copy(cx->arena, present, width * sizeof(Chunk *))
                                       : NEW_ARRAY(cx->arena, const Chunk *, width);
        FOR_EACH (column, rows->wanted)
            chunks[column] = MAKE(cx->arena, Chunk, rows_vector(rows, cx->arena, column, first, count));
        add_part(cx, scan, chunks, count);
    }
}

static void add_entry(Rows *rows, const EntryRows *entries, const CatalogEntry *entry)
{
    if (entry && entries->kinds & KIND_BIT(entry->kind))
        entries->add(rows, entry);
}

static void add_page(Rows *rows, const EntryRows *entries, const CatalogPage *page, int64_t lowest, int64_t highest)
{
    for (const ListedEntry *item = page->items; item < page->items + page->count; item++)
        if (entries->kinds & KIND_BIT(item->kind) && item->oid >= lowest && item->oid <= highest)
            entries->add(rows, item->entry);
}

/* The first one stays, should two threads make the same thing. */
static KeptRows *keep_rows(Context *cx, KeptRows *_Atomic *slot, const Rows *rows)
{
    size_t width = rows->fields.count;
    KeptRows *kept = shared_create(cx->arena, sizeof(KeptRows) + width * sizeof(Chunk *), destroy_kept_rows);
    kept->count = rows->count;
    kept->width = width;
    KeptRows *first = NULL;
    return atomic_compare_exchange_strong(slot, &first, kept) ? shared_retain(kept) : first;
}

static void keep_column(Context *cx, KeptRows *kept, const Rows *rows, size_t column)
{
    ColumnBuilder *builder = column_builder_create(cx->arena, cx->arena, rows->fields.items[column].type, rows->count);
    Vector values = rows_vector(rows, cx->arena, column, 0, rows->count);
    column_builder_add(builder, &values, rows->count);
    const Chunk *chunk = column_builder_finish(builder).items[0], *none = NULL;
    if (atomic_compare_exchange_strong(&kept->columns[column], &none, chunk))
        chunk_retain(chunk);
}

/* Takes the requested columns that are kept. Returns whether they all are. */
static bool take_columns(const SystemScan *scan, const KeptRows *kept, const Chunk **chunks)
{
    bool has_all = true;
    for (size_t i = 0; i < scan->request->column_count; i++) {
        int column = scan->request->columns[i];
        if (column != ROW_ID_COLUMN)
            has_all &= (chunks[column] = kept->columns[column]) != NULL;
    }
    return has_all || kept->count == 0;
}

static void scan_kept_page(Context *cx, SystemScan *scan, CatalogPage *page, bool is_first)
{
    const DeclaredRelation *declared = scan->declared;
    const void *found = page->memo;
    PageMemo *memo = shared_hold(
        cx->arena, found ? found : catalog_page_keep(page, shared_create(cx->arena, sizeof(*memo), destroy_page_memo)));
    KeptRows *kept = memo->relations[declared->kept_number];
    const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, declared->columns.count);
    if (kept && take_columns(scan, kept, chunks)) {
        add_part(cx, scan, chunks, kept->count);
        return;
    }

    Rows *rows = start_rows(cx, scan, chunks);
    if (is_first && declared->declaration->fill)
        declared->declaration->fill(rows);
    add_page(rows, &declared->declaration->entries, page, 0, UINT32_MAX);
    add_parts(cx, scan, rows, chunks);
    if (rows->is_transient || rows->count > SEGMENT_ROWS || !context_check(cx))
        return;
    kept = kept ? kept : keep_rows(cx, &memo->relations[declared->kept_number], rows);
    FOR_EACH (column, rows->wanted)
        if (rows->count && !declared->columns.items[column].is_transient)
            keep_column(cx, kept, rows, column);
}

static bool may_have_rows(const SystemScan *scan, const CatalogPage *page)
{
    return page->kinds & scan->declared->declaration->entries.kinds && page->items[0].oid <= scan->highest &&
           page->items[page->count - 1].oid >= scan->lowest;
}

static void scan_kept(Context *cx, SystemScan *scan)
{
    const CatalogListing *listing = catalog_listing(cx);
    for (size_t i = 0; i < listing->page_count; i++)
        if (i == 0 || may_have_rows(scan, &listing->pages[i]))
            scan_kept_page(cx, scan, &listing->pages[i], i == 0);
}

/* The names that the query accepts; none if it does not list them. */
static NameList names_asked_for(Context *cx, const SystemScan *scan)
{
    NameList names = {0};
    FOR_EACH (choice, scan->request->choices)
        if (choice.column == scan->declared->name_column && !names.count)
            FOR_EACH (value, choice.values)
                list_push(cx->arena, &names, text_string(cx->arena, value.text));
    for (size_t i = 0; !names.count && i < scan->request->bound_count; i++) {
        const ScanBound *bound = &scan->request->bounds[i];
        if (bound->column == scan->declared->name_column && !bound->low.is_null && !bound->high.is_null &&
            text_equal(bound->low.value.text, bound->high.value.text))
            list_push(cx->arena, &names, text_string(cx->arena, bound->low.value.text));
    }
    return names;
}

static int by_oid(const void *a, const void *b)
{
    Oid first = (*(const CatalogEntry *const *)a)->oid, second = (*(const CatalogEntry *const *)b)->oid;
    return (first > second) - (first < second);
}

/* Each once, and in the order that a whole scan has. */
static void add_named(Rows *rows, const EntryRows *entries, NameList names)
{
    static const NameSpace spaces[] = {NAMES_RELATION, NAMES_TYPE};
    Context *cx = rows->cx;
    EntryList found = {0};
    FOR_EACH (schema, catalog_list_of(cx, KIND_BIT(ENTRY_SCHEMA))) {
        for (size_t i = 0; i < names.count * COUNT_OF(spaces); i++) {
            const CatalogEntry *entry =
                catalog_child(cx, spaces[i % COUNT_OF(spaces)], schema->oid, names.items[i / COUNT_OF(spaces)]);
            if (entry)
                list_push(cx->arena, &found, entry);
        }
    }
    if (found.count)
        qsort(found.items, found.count, sizeof(CatalogEntry *), by_oid);
    for (size_t i = 0; i < found.count; i++)
        if (i == 0 || found.items[i] != found.items[i - 1])
            add_entry(rows, entries, found.items[i]);
}

static void scan_afresh(Context *cx, SystemScan *scan, NameList names)
{
    const SystemRelation *declaration = scan->declared->declaration;
    const EntryRows *entries = &declaration->entries;
    Rows *rows = start_rows(cx, scan, NULL);
    rows->request = scan->request;
    rows->is_of_few = names.count || scan->lowest >= scan->highest;
    if (declaration->fill)
        declaration->fill(rows);
    if (scan->lowest >= scan->highest) {
        add_entry(rows, entries, catalog_get(cx, (Oid)scan->lowest));
    } else if (names.count) {
        add_named(rows, entries, names);
    } else if (entries->add) {
        const CatalogListing *listing = catalog_listing(cx);
        for (size_t i = 0; i < listing->page_count; i++)
            if (may_have_rows(scan, &listing->pages[i]))
                add_page(rows, entries, &listing->pages[i], scan->lowest, scan->highest);
    }
    add_parts(cx, scan, rows, NULL);
}

static bool read_parts(RelationScan *scan, Context *cx, size_t morsel, ScanParts *parts)
{
    FOR_EACH (part, ((const SystemScan *)scan)->parts)
        list_push(cx->arena, parts, part);
    return true;
}

static void narrow_oids(SystemScan *scan)
{
    int column = scan->declared->oid_column;
    for (size_t i = 0; i < scan->request->bound_count; i++) {
        const ScanBound *bound = &scan->request->bounds[i];
        if (bound->column == column && !bound->low.is_null)
            scan->lowest = MAX(scan->lowest, bound->low.value.integer);
        if (bound->column == column && !bound->high.is_null)
            scan->highest = MIN(scan->highest, bound->high.value.integer);
    }
}

static RelationScan *open_scan(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const DeclaredRelation *declared = (const DeclaredRelation *)relation;
    SystemScan *scan = MAKE(cx->arena, SystemScan, {1, .read = read_parts}, declared, request, 0, UINT32_MAX);
    narrow_oids(scan);
    NameList names = names_asked_for(cx, scan);
    bool is_of_few = !declared->declaration->fill && (names.count || scan->lowest >= scan->highest);
    if (declared->declaration->flags & KEPT && !is_of_few)
        scan_kept(cx, scan);
    else
        scan_afresh(cx, scan, names);
    return context_check(cx) ? &scan->scan : NULL;
}

/* A flag, a letter, a column's number, or the place or owner of an object. */
static bool has_few_values(const Field *field)
{
    static const char *const words[] = {"namespace", "schema", "catalog", "owner"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(field->name, words[i]))
            return true;
    return field->type->length == 1 || field->type->length == 2;
}

/* From the count of entries alone, so that planning makes no rows and opens no file. */
static const Statistics *estimate(Context *cx, const Relation *relation, const ScanRequest *request)
{
    enum { FILLED_ROWS = 100, PARTS_OF_AN_ENTRY = 8, FEW_VALUES = 4 };
    const DeclaredRelation *declared = (const DeclaredRelation *)relation;
    const SystemRelation *declaration = declared->declaration;
    double objects = (double)catalog_count_of(cx, declaration->entries.kinds) + (declaration->fill ? FILLED_ROWS : 1);
    ColumnStatistics *columns = NEW_ARRAY(cx->arena, ColumnStatistics, relation->columns.count);
    for (size_t i = 0; i < request->column_count; i++) {
        int column = request->columns[i];
        columns[column] =
            (ColumnStatistics){true, has_few_values(&relation->columns.items[column]) ? FEW_VALUES : objects};
    }
    return MAKE(cx->arena, Statistics, objects * (declaration->flags & ORDERED ? PARTS_OF_AN_ENTRY : 1), columns);
}

const RelationKind system_relation_kind = {"Relation system", open_scan, estimate, .statistics_follow_catalog = true};
