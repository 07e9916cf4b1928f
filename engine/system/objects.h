/* Catalog entries as PostgreSQL's catalogs describe them. */
#pragma once
#include "engine/plan/expr.h"
#include "engine/system/names.h"
#include "engine/system/rows.h"

/* The OIDs of the catalogs that list objects, and of objects that every database has. */
enum {
    OID_PG_TYPE = 1247,
    OID_PG_PROC = 1255,
    OID_PG_CLASS = 1259,
    OID_PG_AUTHID = 1260,
    OID_PG_DATABASE = 1262,
    OID_PG_ATTRDEF = 2604,
    OID_PG_CONSTRAINT = 2606,
    OID_PG_NAMESPACE = 2615,
    OID_PG_REWRITE = 2618,
    OID_HEAP = 2,
    OID_BTREE = 403,
    OID_HASH = 405,
    OID_DEFAULT_TABLESPACE = 1663,
    OID_GLOBAL_TABLESPACE = 1664,
    OID_DEFAULT_COLLATION = 100,
    OID_C_COLLATION = 950,
    OID_INTERNAL_LANGUAGE = 12,
    OID_SQL_LANGUAGE = 14,
    ENCODING_UTF8 = 6,
};

#define KINDS_OF_RELATION (KINDS_WITH_COLUMNS | KIND_BIT(ENTRY_INDEX) | KIND_BIT(ENTRY_SEQUENCE))
#define KINDS_WITH_QUERY (KIND_BIT(ENTRY_VIEW) | KIND_BIT(ENTRY_MATERIALIZED_VIEW))

/* The catalog that lists it. */
Oid entry_class(const CatalogEntry *entry);
/* pg_class.relkind; 0 for what is no relation. */
char relation_kind(const CatalogEntry *entry);
/* Whether it is a table or a view, which information_schema shows. */
static inline bool is_table_or_view(const CatalogEntry *entry)
{
    return relation_kind(entry) == 'r' || relation_kind(entry) == 'v';
}

static inline bool entry_has_query(const CatalogEntry *entry)
{
    return entry->kind == ENTRY_VIEW || entry->kind == ENTRY_MATERIALIZED_VIEW;
}

/* Its columns: an index's too. Those that a file implies are found again if `afresh`, or if they were never known;
 * a file that cannot be read keeps those it had. */
Columns relation_columns(Context *cx, const CatalogEntry *entry, bool afresh);
const Column *column_numbered(const CatalogEntry *table, int number);     /* NULL if there is none */
const struct Table *stored_table(Context *cx, const CatalogEntry *entry); /* NULL if it holds no rows of its own */
/* A stored table's live rows, or -1; and the bytes of its columns in memory, or of a file table's file. */
int64_t relation_rows(Context *cx, const CatalogEntry *entry);
int64_t relation_bytes(Context *cx, const CatalogEntry *entry);
/* Whether it has a foreign key or one refers to it, for which PostgreSQL would have triggers. */
bool has_foreign_keys(Context *cx, const CatalogEntry *table);
/* Whether the current user has some privilege on it. */
bool is_accessible(Context *cx, const CatalogEntry *entry);

/* Whether pg_type lists a type of its rows, which has its OID. */
bool has_row_type(const CatalogEntry *entry);
/* Whether it is the temporary schema of another session. */
bool is_other_temporary(Context *cx, Oid schema);

/* A type's schema and name in pg_type, and its row of pg_opclass. */
Oid type_schema(Context *cx, const Type *type);
const char *type_catalog_name(Context *cx, const Type *type);
Oid operator_class_of(const Type *type);
/* What pg_type and pg_attribute say of how PostgreSQL would store the type. */
bool type_by_value(const Type *type);
char type_alignment(const Type *type);
char type_storage(const Type *type);

/* A domain keeps its modifier to itself. */
static inline int32_t declared_typmod(const Field *field)
{
    return field->domain ? NO_TYPMOD : field->typmod;
}
Oid field_collation(const Field *field);
bool column_has_default(const Column *column); /* or is generated: it has a row in pg_attrdef */
const char *not_null_name(Context *cx, const CatalogEntry *table, const Column *column);

/* A column's default and its NOT NULL constraint are no entries, and take an OID from their column. */
Oid column_oid(const CatalogEntry *table, const Column *column);
const Column *column_of_oid(Context *cx, Oid oid, const CatalogEntry **table);

const char *entry_name(Context *cx, Oid oid); /* NULL if there is none */
static inline Datum schema_name(Context *cx, const CatalogEntry *entry)
{
    return datum_string(entry_name(cx, entry->parent));
}
const char *qualified_name(Context *cx, const CatalogEntry *entry); /* as SQL, whatever the search path */
Datum database_name(const Context *cx);
Datum datum_numbers(Context *cx, const Type *array_type, ColumnNumbers numbers); /* NULL if there are none */
/* A pg_node_tree that stands for the expressions of the entry or column with this OID. */
typedef enum {
    TREE_DEFAULT = 'd',
    TREE_DOMAIN_DEFAULT = 'o',
    TREE_CHECK = 'c',
    TREE_KEYS = 'k',
    TREE_PREDICATE = 'p',
    TREE_ARGUMENTS = 'a'
} TreeKind;
Datum datum_tree(Context *cx, TreeKind kind, Oid oid);
