/* Reading the catalog, as the statement in cx->transaction sees it. Names are looked up along the search path of
 * cx->services. What these return lasts as long as the statement's plans. With no transaction the catalog is empty. */
#pragma once
#include "engine/catalog/entry.h"

/* Kinds of object whose names must differ within one parent. */
typedef enum {
    NAMES_ROLE,
    NAMES_SCHEMA,
    NAMES_RELATION,
    NAMES_CONSTRAINT,
    NAMES_TYPE,
    NAMES_FUNCTION,
    NAMES_DATABASE,
} NameSpace;
NameSpace entry_name_space(EntryKind kind);

typedef struct CatalogName {
    const char *schema; /* NULL when unqualified */
    const char *name;
    int position;
    const CatalogEntry *within; /* the entry whose text has the name, or NULL */
} CatalogName;

/* These give NULL, or nothing, and no error when there is no such object. */
const CatalogEntry *catalog_get(Context *cx, Oid oid);
const CatalogEntry *catalog_get_kind(Context *cx, Oid oid, EntryKind kind);
const CatalogEntry *catalog_child(Context *cx, NameSpace space, Oid parent, const char *name);
EntryList catalog_children(Context *cx, NameSpace space, Oid parent, const char *name); /* overloads */
const CatalogEntry *catalog_schema(Context *cx, const char *name);                      /* "pg_temp" too */
const CatalogEntry *catalog_find(Context *cx, NameSpace space, const CatalogName *name);
/* The user's own functions of this name, in the order of the search path. */
EntryList catalog_find_functions(Context *cx, const CatalogName *name);
/* Built-in types and the user's, arrays too. A domain's is only a description: see domains.h. */
const Type *catalog_find_type(Context *cx, const CatalogName *name);
const Type *catalog_type(Context *cx, Oid oid);

/* A table, view, index or sequence; NULL after 42P01, whose hint names a near one. */
const CatalogEntry *catalog_require_relation(Context *cx, const CatalogName *name);
/* NULL after 3F000. */
const CatalogEntry *catalog_require_schema(Context *cx, const char *name, int position);

/* The entries of some kinds, by OID: catalog_list_of(cx, KIND_BIT(ENTRY_VIEW) | KIND_BIT(ENTRY_TABLE)). */
#define KIND_BIT(kind) (1U << (kind))
#define ALL_KINDS (~0U)
#define KINDS_WITH_COLUMNS                                                                                           \
    (KIND_BIT(ENTRY_TABLE) | KIND_BIT(ENTRY_FILE_TABLE) | KIND_BIT(ENTRY_VIEW) | KIND_BIT(ENTRY_MATERIALIZED_VIEW) | \
     KIND_BIT(ENTRY_SYSTEM_RELATION) | KIND_BIT(ENTRY_COMPOSITE))
EntryList catalog_list_of(Context *cx, unsigned kinds);
size_t catalog_count_of(Context *cx, unsigned kinds);
/* Every entry, by OID; those that depend on one; and the schemas searched, with or without the implicit ones. */
EntryList catalog_list(Context *cx);
EntryList catalog_dependents(Context *cx, Oid oid);
EntryList catalog_search_path(Context *cx, bool implicit);
/* Whether its name alone finds it. */
bool catalog_is_visible(Context *cx, const CatalogEntry *entry);
/* The same for each of many relations, given the OIDs of the whole search path. */
typedef enum { VISIBILITY_ABSENT, VISIBILITY_HIDDEN, VISIBILITY_VISIBLE } Visibility;
Visibility catalog_relation_visibility(Context *cx, OidList path, Oid oid);
/* Its name as SQL: quoted where needed, and qualified unless it is visible. */
const char *catalog_sql_name(Context *cx, const CatalogEntry *entry);

/* Fails for an entry in the temporary schema of another session. */
MUST_USE bool catalog_require_reachable(Context *cx, const CatalogEntry *entry);
/* The rows of anything but a view. Except for a file table, whose columns come from the file as it is now, its
 * columns are the entry's. NULL after an error, such as 42809 for an index. */
const Relation *catalog_relation(Context *cx, const CatalogEntry *entry);
/* For a table USING spark, its name there; else NULL. */
const char *entry_spark_name(const CatalogEntry *entry);
/* The name by which the text of the view `within` knows a column of `entry`: NULL if it was added later. */
const char *catalog_column_name(const CatalogEntry *within, const CatalogEntry *entry, size_t column);
/* The expression that fills a column when no value is given, serial and identity included; NULL for none. */
const char *catalog_default_sql(Context *cx, const Column *column);
/* The table's primary key, a constraint; NULL if it has none. */
const CatalogEntry *catalog_primary_key(Context *cx, const CatalogEntry *table);
