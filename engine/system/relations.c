#include "engine/system/relations.h"
#include "engine/catalog/edit.h"
#include "engine/plan/expr.h"
#include "engine/vector/segment.h"
#include <pthread.h>

extern const SystemRelations table_catalogs, table_views, key_catalogs, type_catalogs, function_catalogs, role_catalogs,
    dependency_catalogs, activity_views, empty_catalogs, standard_table_views, standard_key_views, standard_other_views;

static const SystemRelations *const groups[] = {
    &table_catalogs,    &table_views,          &key_catalogs,        &type_catalogs,
    &function_catalogs, &role_catalogs,        &dependency_catalogs, &activity_views,
    &empty_catalogs,    &standard_table_views, &standard_key_views,  &standard_other_views,
};

enum { FIRST_VIEW_OID = 13001 };

typedef struct Declared {
    Relation relation;
    const SystemRelation *declaration;
    Oid schema;
    LIST(Datum) defaults;
} Declared;

typedef struct SystemScan {
    RelationScan scan;
    const Rows *rows;
} SystemScan;

static bool read_rows(RelationScan *scan, Context *cx, size_t morsel, ScanParts *parts)
{
    const Rows *rows = ((SystemScan *)scan)->rows;
    for (size_t first = 0; first < rows->count; first += SEGMENT_ROWS) {
        size_t count = MIN(rows->count - first, SEGMENT_ROWS);
        const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, rows->fields.count);
        for (size_t i = 0; i < rows->fields.count; i++)
            if (rows->columns[i].wanted)
                chunks[i] = MAKE(cx->arena, Chunk, rows_vector(rows, cx->arena, i, first, count));
        list_push(cx->arena, parts,
                  (ScanPart){MAKE(cx->arena, Segment, count, chunks), .first_row_id = (int64_t)first});
    }
    return true;
}

static RelationScan *open_rows(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const Declared *declared = (const Declared *)relation;
    Rows *rows = rows_create(cx, relation->columns, request);
    for (size_t i = 0; i < relation->columns.count; i++)
        rows->columns[i].fallback = declared->defaults.items[i];
    if (declared->declaration->fill)
        declared->declaration->fill(rows);
    return context_check(cx) ? &MAKE(cx->arena, SystemScan, {1, .read = read_rows}, rows)->scan : NULL;
}

/* Clients often read a table's columns through a join with no ORDER BY, and count on their order. The larger side
 * of a join keeps its order, so pg_attribute is always taken to be that. */
static const Statistics *estimate_rows(Context *cx, const Relation *relation, const ScanRequest *request)
{
    static const Statistics none = {1}, usual = {1000};
    if (strcmp(relation->name, "pg_attribute") != 0)
        return ((const Declared *)relation)->declaration->fill ? &usual : &none;
    ColumnStatistics *columns = NEW_ARRAY(cx->arena, ColumnStatistics, relation->columns.count);
    for (size_t i = 0; i < relation->columns.count; i++)
        columns[i] = (ColumnStatistics){.known = true, .distinct = 100};
    return MAKE(cx->arena, Statistics, 1e8, columns);
}

static void declare_column(Context *cx, Declared *declared, char *text)
{
    text += strspn(text, " ");
    const char *name = strsep(&text, " ");
    bool is_nullable = strchr(text, '?') || !declared->declaration->oid;
    const Type *type = type_by_name(strsep(&text, "?="));
    if (text && *text == '=')
        text++;
    Datum fallback = {.is_null = is_nullable && !(text && *text)};
    if (text && *text)
        type->input(cx, type, NO_TYPMOD, text_of(text), &fallback.value);
    list_push(cx->arena, &declared->relation.columns, (Field){name, type, NO_TYPMOD, !is_nullable});
    list_push(cx->arena, &declared->defaults, fallback);
}

/* Made once, and kept for the life of the process. */
static Arena arena;
static LIST(const Declared *) all;

static void declare_all(void)
{
    static const RelationKind kind = {"Relation system", open_rows, estimate_rows};
    Context cx = context_make(&arena);
    Oid next_view = FIRST_VIEW_OID;
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        for (size_t i = 0; i < groups[group]->count; i++) {
            const SystemRelation *declaration = &groups[group]->items[i];
            Oid oid = declaration->oid ? declaration->oid : next_view++;
            Declared *declared =
                MAKE(&arena, Declared, {&kind, declaration->name, oid}, declaration, groups[group]->schema);
            char *rest = arena_string(&arena, declaration->columns);
            for (char *column; (column = strsep(&rest, ","));)
                declare_column(&cx, declared, column);
            list_push(&arena, &all, declared);
        }
    }
}

void system_relations_install(Context *cx)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, declare_all);
    FOR_EACH (declared, all) {
        const Relation *relation = &declared->relation;
        CatalogEntry draft = {.kind = ENTRY_SYSTEM_RELATION,
                              .oid = relation->oid,
                              .parent = declared->schema,
                              .name = relation->name,
                              .owner = OID_SUPERUSER,
                              .lifetime = LIFETIME_RUN,
                              .system = {relation, !declared->declaration->oid}};
        FOR_EACH (field, relation->columns)
            list_push(cx->arena, &draft.columns, (Column){field, ++draft.last_column_number});
        catalog_install(cx, &draft);
    }
}
