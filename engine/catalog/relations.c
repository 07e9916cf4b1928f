/* The rows of catalog entries, as relations. */
#include "engine/catalog/catalog.h"
#include "engine/catalog/sequences.h"
#include "engine/sources/source.h"
#include "engine/storage/table_relation.h"

/* Whether its columns are unique at every moment that a query could see. */
static bool is_key(Context *cx, const CatalogEntry *index)
{
    for (size_t i = 0; i < index->index.keys.count; i++)
        if (!index->index.keys.items[i].column)
            return false;
    return index->index.unique && !index->index.predicate_sql &&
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

static const Relation *file_relation(Context *cx, const CatalogEntry *entry)
{
    FileTable table = {entry->file.format, .name = entry->name, .oid = entry->oid};
    if (!entry->file.inferred)
        table.columns = entry_fields(cx->arena, entry);
    for (size_t i = 0; i < entry->options.count; i++)
        list_push(cx->arena, &table.options,
                  (SourceOption){entry->options.items[i].name, entry->options.items[i].value});
    return file_relation_create(cx, &table);
}

const Relation *catalog_relation(Context *cx, const CatalogEntry *entry)
{
    switch (entry->kind) {
    case ENTRY_TABLE:
    case ENTRY_MATERIALIZED_VIEW:
        return table_relation(cx, entry);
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
