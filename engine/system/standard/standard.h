/* information_schema shows the objects on which the current user has some privilege, by name. */
#pragma once
#include "engine/system/objects.h"
#include "engine/system/relations.h"

#define YES_NO(condition) STRING((condition) ? "YES" : "NO")

/* The three cells that name an object: NAMED(cx, "table", entry) fills table_catalog, table_schema and table_name. */
#define NAMED_IN(cx, prefix, schema, name)                              \
    {prefix "_catalog", database_name(cx)}, {prefix "_schema", schema}, \
    {                                                                   \
        prefix "_name", STRING(name)                                    \
    }
#define NAMED(cx, prefix, entry) NAMED_IN(cx, prefix, schema_name(cx, entry), (entry)->name)
/* The same for a function, by a name that differs among its overloads. */
#define SPECIFIC(cx, prefix, function) \
    NAMED_IN(cx, prefix, schema_name(cx, function), format(cx, "%s_%u", (function)->name, (function)->oid))
/* The declaration of those three columns. */
#define NAME_COLUMNS(prefix) prefix "_catalog name, " prefix "_schema name, " prefix "_name name"

/* Whether it is a table or view that the current user is shown. */
bool is_shown_table(Context *cx, const CatalogEntry *entry);
/* For SystemRelation.entries: rows made from each table, which are named by it in table_name, or not. */
#define BY_TABLE_NAME(add)                                   \
    {                                                        \
        add, KINDS_WITH_COLUMNS, .name_column = "table_name" \
    }
#define BY_TABLE(add)           \
    {                           \
        add, KINDS_WITH_COLUMNS \
    }
/* For data_type, and for the three cells that name a type. */
const char *standard_type_name(Context *cx, const Type *type);
#define TYPE_NAMED(cx, prefix, type) \
    NAMED_IN(cx, prefix, STRING(entry_name(cx, type_schema(cx, type))), type_catalog_name(cx, type))
/* Amends a row with data_type, and with the lengths and precisions that follow it. */
void describe_type(Rows *rows, const Type *type, int32_t typmod);
/* Amends the row of a column or a domain with what it says of the field's type. */
void describe_values(Rows *rows, const Field *field);
/* Whether writes to it reach a table. */
bool is_updatable(Context *cx, const CatalogEntry *relation);
