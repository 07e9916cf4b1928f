/* The rows of catalog entries, as relations. */
#include "engine/catalog/catalog.h"
#include "engine/catalog/sequences.h"
#include "engine/sources/source.h"
#include "engine/sources/spark_table.h"
#include "engine/storage/table_relation.h"

/* Whether its columns are unique at every moment that a query could see. */
static bool is_key(Context *cx, const CatalogEntry *index)
{
    return index_is_plain_unique(index) &&
           !(index->index.constraint && catalog_get(cx, index->index.constraint)->constraint.deferrable);
}

static const Relation *table_relation(Context *cx, const CatalogEntry *table)
{
    Relation *relation =
        MAKE(cx->arena, Relation, &table_relation_kind, table->name, table->oid, entry_fields(cx->arena, table));
    for (size_t i = 0; i < table->indexes.count; i++) {
        const CatalogEntry *index = catalog_get(cx, table->indexes.items[i]);
        if (!is_key(cx, index))
            continue;
        int *columns = NEW_ARRAY(cx->arena, int, index->index.keys.count);
        for (size_t part = 0; part < index->index.keys.count; part++)
            columns[part] = entry_column_numbered(table, index->index.keys.items[part].column);
        list_push(cx->arena, &relation->keys, (UniqueKey){columns, index->index.keys.count});
    }
    return relation;
}

const char *entry_spark_name(const CatalogEntry *entry)
{
    bool is_spark = entry->kind == ENTRY_FILE_TABLE && strcmp(entry->file.format, SPARK_FORMAT) == 0;
    return is_spark ? entry->options.items[0].value : NULL;
}

static const Relation *file_relation(Context *cx, const CatalogEntry *entry)
{
    if (entry_spark_name(entry))
        return spark_table_relation(cx, entry->name, entry->oid, entry_fields(cx->arena, entry),
                                    entry_spark_name(entry));
    FileTable table = {entry->file.format, .name = entry->name, .oid = entry->oid, .is_announced = true};
    if (!entry->file.inferred)
        table.columns = entry_fields(cx->arena, entry);
    for (size_t i = 0; i < entry->options.count; i++)
        list_push(cx->arena, &table.options,
                  (SourceOption){entry->options.items[i].name, entry->options.items[i].value});
    return file_relation_create(cx, &table);
}

static RelationScan *refuse_unpopulated(Context *cx, const Relation *relation, const ScanRequest *request)
{
    error_store(cx, &(Error){SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                             format(cx, "materialized view \"%s\" has not been populated", relation->name),
                             .hint = "Use the REFRESH MATERIALIZED VIEW command."});
    return NULL;
}

/* Other views may be defined over it meanwhile. */
static const Relation *unpopulated_relation(Context *cx, const CatalogEntry *view)
{
    static const RelationKind kind = {"Relation unpopulated", refuse_unpopulated};
    return MAKE(cx->arena, Relation, &kind, view->name, view->oid, entry_fields(cx->arena, view));
}

bool catalog_require_reachable(Context *cx, const CatalogEntry *entry)
{
    const CatalogEntry *own = entry->lifetime == LIFETIME_SESSION ? catalog_schema(cx, "pg_temp") : NULL;
    bool is_in_shared_schema =
        entry->kind == ENTRY_FUNCTION && catalog_get(cx, entry->parent)->lifetime != LIFETIME_SESSION;
    return entry->lifetime != LIFETIME_SESSION || is_in_shared_schema ||
           (own && (entry->parent == own->oid || entry == own)) ||
           fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot access temporary tables of other sessions");
}

const Relation *catalog_relation(Context *cx, const CatalogEntry *entry)
{
    if (!catalog_require_reachable(cx, entry))
        return NULL;
    switch (entry->kind) {
    case ENTRY_TABLE:
        return table_relation(cx, entry);
    case ENTRY_MATERIALIZED_VIEW:
        return entry->view.populated ? table_relation(cx, entry) : unpopulated_relation(cx, entry);
    case ENTRY_FILE_TABLE:
        return file_relation(cx, entry);
    case ENTRY_SYSTEM_RELATION:
        return entry->system.relation;
    case ENTRY_SEQUENCE:
        return sequence_relation(cx, entry);
    default:
        return fail_null(cx, SQLSTATE_WRONG_OBJECT_TYPE, "cannot open relation \"%s\"", entry->name);
    }
}
