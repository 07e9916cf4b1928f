#include "engine/catalog/catalog.h"

int entry_column_named(const CatalogEntry *entry, const char *name)
{
    for (size_t i = 0; i < entry->columns.count; i++)
        if (strcmp(entry->columns.items[i].field.name, name) == 0)
            return (int)i;
    return -1;
}

int entry_column_numbered(const CatalogEntry *entry, int number)
{
    for (size_t i = MIN((size_t)number, entry->columns.count); i-- > 0;)
        if (entry->columns.items[i].number == number)
            return (int)i;
    return -1;
}

FieldList entry_fields(Arena *arena, const CatalogEntry *entry)
{
    FieldList fields = {arena_allocate(arena, entry->columns.count * sizeof(Field)), entry->columns.count};
    for (size_t i = 0; i < fields.count; i++)
        fields.items[i] = entry->columns.items[i].field;
    return fields;
}

const char *entry_kind_name(EntryKind kind)
{
    static const char *const names[] = {
        [ENTRY_ROLE] = "role",
        [ENTRY_SCHEMA] = "schema",
        [ENTRY_TABLE] = "table",
        [ENTRY_FILE_TABLE] = "table",
        [ENTRY_VIEW] = "view",
        [ENTRY_MATERIALIZED_VIEW] = "materialized view",
        [ENTRY_SYSTEM_RELATION] = "table",
        [ENTRY_INDEX] = "index",
        [ENTRY_SEQUENCE] = "sequence",
        [ENTRY_CONSTRAINT] = "constraint",
        [ENTRY_ENUM] = "type",
        [ENTRY_COMPOSITE] = "type",
        [ENTRY_DOMAIN] = "type",
        [ENTRY_RANGE] = "type",
        [ENTRY_FUNCTION] = "function",
        [ENTRY_DATABASE] = "database",
    };
    return names[kind];
}

NameSpace entry_name_space(EntryKind kind)
{
    switch (kind) {
    case ENTRY_ROLE:
        return NAMES_ROLE;
    case ENTRY_SCHEMA:
        return NAMES_SCHEMA;
    case ENTRY_CONSTRAINT:
        return NAMES_CONSTRAINT;
    case ENTRY_ENUM:
    case ENTRY_COMPOSITE:
    case ENTRY_DOMAIN:
    case ENTRY_RANGE:
        return NAMES_TYPE;
    case ENTRY_FUNCTION:
        return NAMES_FUNCTION;
    case ENTRY_DATABASE:
        return NAMES_DATABASE;
    default:
        return NAMES_RELATION;
    }
}

bool entry_same_arguments(const CatalogEntry *a, const CatalogEntry *b)
{
    const FunctionArgument *x = a->function.arguments.items, *x_end = x + a->function.arguments.count;
    const FunctionArgument *y = b->function.arguments.items, *y_end = y + b->function.arguments.count;
    for (;; x++, y++) {
        while (x < x_end && !argument_is_input(x))
            x++;
        while (y < y_end && !argument_is_input(y))
            y++;
        if (x == x_end || y == y_end)
            return x == x_end && y == y_end;
        if (x->type != y->type)
            return false;
    }
}

bool index_is_plain_unique(const CatalogEntry *index)
{
    for (size_t i = 0; i < index->index.keys.count; i++)
        if (!index->index.keys.items[i].column)
            return false;
    return index->index.unique && !index->index.predicate_sql;
}
