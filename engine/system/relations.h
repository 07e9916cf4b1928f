/* The relations of pg_catalog and information_schema, declared as data. Each scan makes its rows afresh from the
 * catalog that the statement sees, and the ordinary engine does the rest. */
#pragma once
#include "engine/system/names.h"
#include "engine/system/rows.h"

typedef struct SystemRelation {
    const char *name;
    Oid oid; /* PostgreSQL's, for one of its tables; 0 for a view */
    /* "name type, ...". In a table a column is zero by default, or NULL if its type ends in "?", or has "=text" after
     * its type. In a view every column is NULL by default, unless it has "=text". */
    const char *columns;
    void (*fill)(Rows *rows); /* NULL for what Catalpa has none of */
} SystemRelation;

typedef struct SystemRelations {
    Oid schema;
    const SystemRelation *items;
    size_t count;
} SystemRelations;
#define SYSTEM_RELATIONS(name, schema, table) const SystemRelations name = {schema, table, COUNT_OF(table)}

/* Installs them all in cx->transaction, while the database opens. */
void system_relations_install(Context *cx);
