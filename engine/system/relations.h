/* The relations of pg_catalog and information_schema, declared as data. Their rows come from the catalog that the
 * statement sees, and the ordinary engine does the rest. */
#pragma once
#include "engine/system/names.h"
#include "engine/system/rows.h"

/* The rows that describe catalog entries. */
typedef struct EntryRows {
    void (*add)(Rows *rows, const CatalogEntry *entry);
    unsigned kinds; /* of the entries that it is given */
    /* Optional: the columns that hold the entry's OID, and its name if it is a relation. A query that names a few
     * entries makes only their rows. */
    const char *oid_column, *name_column;
} EntryRows;

typedef enum {
    /* Its columns are kept with each page of the catalog, so its rows may depend only on what a page's memo may
     * (listing.h): not on the session, or on the name of a schema or role. */
    KEPT = 1 << 0,
    /* It lists the parts of each entry in their order, which clients count on even with no ORDER BY. */
    ORDERED = 1 << 1,
} SystemFlags;

typedef struct SystemRelation {
    const char *name;
    Oid oid; /* PostgreSQL's, for one of its tables; 0 for a view */
    /* "name type, ...". In a table a column is zero by default, or NULL if its type ends in "?", or has "=text" after
     * its type. In a view every column is NULL by default, unless it has "=text". A column whose type ends in "!"
     * changes while the catalog does not, and is never kept. */
    const char *columns;
    /* Both are optional: what Catalpa has none of has neither. */
    void (*fill)(Rows *rows); /* the rows that belong to no entry, which come first */
    EntryRows entries;
    SystemFlags flags;
} SystemRelation;

typedef struct SystemRelations {
    Oid schema;
    const SystemRelation *items;
    size_t count;
} SystemRelations;
#define SYSTEM_RELATIONS(name, schema, table) const SystemRelations name = {schema, table, COUNT_OF(table)}

/* Installs them all in cx->transaction, while the database opens. */
void system_relations_install(Context *cx);
