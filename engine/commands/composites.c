/* CREATE TYPE ... AS (fields). The entry has columns, as a table does, and its type is their row type. */
#include "engine/commands/definitions.h"
#include "engine/types/collation.h"

bool command_create_composite(Context *cx, Command *command)
{
    TypedColumnList fields = command->statement->type.fields;
    CatalogEntry *draft = type_draft(cx, ENTRY_COMPOSITE, command->statement->type.name);
    if (!draft)
        return false;
    for (size_t i = 0; i < fields.count; i++) {
        Field field = {fields.items[i].name.text};
        const char *collation = fields.items[i].collation.name;
        field.collation = collation ? collation_find(cx, collation) : NULL;
        if ((collation && !field.collation) || !analyze_type_name(cx, &(Analysis){0}, fields.items[i].type, &field) ||
            !column_add(cx, draft, field))
            return false;
    }
    return catalog_put(cx, draft) != NULL;
}
