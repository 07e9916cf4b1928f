/* The catalogs of schemas, relations and columns. */
#include "engine/catalog/acl.h"
#include "engine/system/acl.h"
#include "engine/system/objects.h"
#include "engine/system/relations.h"

/* The built-in schemas start with more than a schema's default privileges, so those are spelt out. */
static void add_namespace(Rows *rows, const CatalogEntry *entry)
{
    ROW(rows, {"oid", NUMBER(entry->oid)}, {"nspname", STRING(entry->name)}, {"nspowner", NUMBER(entry->owner)},
        {"nspacl", acl_datum(rows->cx, entry->oid < FIRST_USER_OID ? acl_of(rows->cx->arena, entry) : entry->acl)});
}

static int count_checks(Context *cx, const CatalogEntry *table)
{
    int count = 0;
    FOR_EACH (oid, table->constraints)
        count += catalog_get(cx, oid)->constraint.rule == RULE_CHECK;
    return count;
}

static Oid access_method(const CatalogEntry *entry)
{
    if (entry->kind == ENTRY_INDEX)
        return entry->index.method && strcmp(entry->index.method, "hash") == 0 ? OID_HASH : OID_BTREE;
    return relation_kind(entry) == 'r' || relation_kind(entry) == 'm' ? OID_HEAP : 0;
}

static size_t count_columns(const CatalogEntry *entry)
{
    return entry->kind == ENTRY_INDEX ? entry->index.keys.count + entry->index.included.count
                                      : MAX((size_t)entry->last_column_number, entry->columns.count);
}

static int64_t estimated_rows(Context *cx, const CatalogEntry *entry)
{
    if (entry->kind == ENTRY_SEQUENCE)
        return 1;
    return relation_rows(cx, entry->kind == ENTRY_INDEX ? catalog_get(cx, entry->index.table) : entry);
}

/* No table has pages, which also keeps clients from reading one by ranges of ctid. */
static void add_class(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    char kind = relation_kind(entry);
    ROW(rows, {"oid", NUMBER(entry->oid)}, {"relname", STRING(entry->name)}, {"relnamespace", NUMBER(entry->parent)},
        {"reltype", NUMBER(has_row_type(entry) ? entry->oid : 0)}, {"relowner", NUMBER(entry->owner)},
        {"relam", NUMBER(access_method(entry))}, IF_WANTED(rows, "reltuples", REAL((float)estimated_rows(cx, entry))),
        {"relhasindex", FLAG(entry->indexes.count)},
        {"relpersistence", NUMBER(entry->lifetime == LIFETIME_SESSION ? 't' : 'p')}, {"relkind", NUMBER(kind)},
        {"relnatts", NUMBER((int64_t)count_columns(entry))},
        IF_WANTED(rows, "relchecks", NUMBER(count_checks(cx, entry))),
        {"relhasrules", FLAG(kind == 'v' || kind == 'm')},
        IF_WANTED(rows, "relhastriggers", FLAG(kind == 'r' && has_foreign_keys(cx, entry))),
        {"relispopulated", FLAG(kind != 'm' || entry->view.populated)},
        {"relreplident", NUMBER(kind == 'r' || kind == 'm' ? 'd' : 'n')},
        {"relfrozenxid", NUMBER(kind == 'r' || kind == 'm' ? CATALOG_XID : 0)},
        {"relminmxid", FLAG(kind == 'r' || kind == 'm')}, {"relacl", acl_datum(cx, entry->acl)},
        {"reloptions", entry->kind == ENTRY_FILE_TABLE ? DATUM_NULL : datum_options(cx, entry->options)});
}

static void add_attribute(Rows *rows, const CatalogEntry *entry, const Column *column)
{
    const Field *field = &column->field;
    ROW(rows, {"attrelid", NUMBER(entry->oid)}, {"attname", STRING(field->name)},
        {"atttypid", NUMBER(field->domain ? field->domain : field->type->oid)}, {"attlen", NUMBER(field->type->length)},
        {"attnum", NUMBER(column->number)}, {"atttypmod", NUMBER(declared_typmod(field))},
        {"attndims", FLAG(field->type->element)}, {"attbyval", FLAG(type_by_value(field->type))},
        {"attalign", NUMBER(type_alignment(field->type))}, {"attstorage", NUMBER(type_storage(field->type))},
        {"attnotnull", FLAG(field->not_null)}, {"atthasdef", FLAG(column_has_default(column))},
        {"attidentity", NUMBER(column->identity == IDENTITY_ALWAYS ? 'a'
                               : column->identity                  ? 'd'
                                                                   : 0)},
        {"attgenerated", NUMBER(!column->generated_sql      ? 0
                                : column->generated_virtual ? 'v'
                                                            : 's')},
        {"attcollation", NUMBER(field_collation(field))});
}

static void add_dropped_attribute(Rows *rows, const CatalogEntry *entry, int number)
{
    ROW(rows, {"attrelid", NUMBER(entry->oid)},
        {"attname", STRING(format(rows->cx, "........pg.dropped.%d........", number))}, {"attnum", NUMBER(number)},
        {"atttypmod", NUMBER(NO_TYPMOD)}, {"attisdropped", FLAG(true)});
}

static void add_attributes(Rows *rows, const CatalogEntry *entry)
{
    rows->is_transient |= entry->kind == ENTRY_FILE_TABLE && !entry->columns.count;
    int number = 1;
    FOR_EACH (column, relation_columns(rows->cx, entry, rows->is_of_few)) {
        for (; number < column.number; number++)
            add_dropped_attribute(rows, entry, number);
        add_attribute(rows, entry, &column);
        number++;
    }
    for (; entry_is_stored(entry) && number <= entry->last_column_number; number++)
        add_dropped_attribute(rows, entry, number);
}

static void add_defaults(Rows *rows, const CatalogEntry *entry)
{
    FOR_EACH (column, entry->columns)
        if (column_has_default(&column))
            ROW(rows, {"oid", NUMBER(column_oid(entry, &column))}, {"adrelid", NUMBER(entry->oid)},
                {"adnum", NUMBER(column.number)},
                IF_WANTED(rows, "adbin", datum_tree(rows->cx, TREE_DEFAULT, column_oid(entry, &column))));
}

static void add_sequence(Rows *rows, const CatalogEntry *entry)
{
    ROW(rows, {"seqrelid", NUMBER(entry->oid)}, {"seqtypid", NUMBER(entry->sequence.type->oid)},
        {"seqstart", NUMBER(entry->sequence.start)}, {"seqincrement", NUMBER(entry->sequence.increment)},
        {"seqmax", NUMBER(entry->sequence.maximum)}, {"seqmin", NUMBER(entry->sequence.minimum)},
        {"seqcache", NUMBER(entry->sequence.cache)}, {"seqcycle", FLAG(entry->sequence.cycle)});
}

static void add_rule(Rows *rows, const CatalogEntry *entry)
{
    ROW(rows, {"oid", NUMBER(entry->oid)}, {"ev_class", NUMBER(entry->oid)});
}

static void fill_am(Rows *rows)
{
    ROW(rows, {"oid", NUMBER(OID_HEAP)}, {"amname", STRING("heap")}, {"amtype", NUMBER('t')});
    ROW(rows, {"oid", NUMBER(OID_BTREE)}, {"amname", STRING("btree")}, {"amtype", NUMBER('i')});
    ROW(rows, {"oid", NUMBER(OID_HASH)}, {"amname", STRING("hash")}, {"amtype", NUMBER('i')});
}

static void fill_tablespace(Rows *rows)
{
    ROW(rows, {"oid", NUMBER(OID_DEFAULT_TABLESPACE)}, {"spcname", STRING("pg_default")},
        {"spcowner", NUMBER(OID_SUPERUSER)});
    ROW(rows, {"oid", NUMBER(OID_GLOBAL_TABLESPACE)}, {"spcname", STRING("pg_global")},
        {"spcowner", NUMBER(OID_SUPERUSER)});
}

static const SystemRelation relations[] = {
    {"pg_namespace", 2615, "oid oid, nspname name, nspowner oid, nspacl _aclitem?",
     .entries = {add_namespace, KIND_BIT(ENTRY_SCHEMA), "oid"}, .flags = KEPT},
    {"pg_class", 1259,
     "oid oid, relname name, relnamespace oid, reltype oid, reloftype oid, relowner oid, relam oid, relfilenode oid, "
     "reltablespace oid, relpages int4, reltuples float4!, relallvisible int4, relallfrozen int4, reltoastrelid oid, "
     "relhasindex bool, relisshared bool, relpersistence char, relkind char, relnatts int2, relchecks int2, "
     "relhasrules bool, relhastriggers bool, relhassubclass bool, relrowsecurity bool, relforcerowsecurity bool, "
     "relispopulated bool, relreplident char, relispartition bool, relrewrite oid, relfrozenxid xid, relminmxid xid, "
     "relacl _aclitem?, reloptions _text?, relpartbound pg_node_tree?",
     .entries = {add_class, KINDS_OF_RELATION, "oid", "relname"}, .flags = KEPT},
    {"pg_attribute", 1249,
     "attrelid oid, attname name, atttypid oid, attlen int2, attnum int2, atttypmod int4, attndims int2, "
     "attbyval bool, attalign char=i, attstorage char=p, attcompression char, attnotnull bool, atthasdef bool, "
     "atthasmissing bool, attidentity char, attgenerated char, attisdropped bool, attislocal bool=t, "
     "attinhcount int2, attcollation oid, attstattarget int2?, attacl _aclitem?, attoptions _text?, "
     "attfdwoptions _text?, attmissingval _text?",
     .entries = {add_attributes, KINDS_OF_RELATION, "attrelid"}, .flags = KEPT | ORDERED},
    {"pg_attrdef", 2604, "oid oid, adrelid oid, adnum int2, adbin pg_node_tree",
     .entries = {add_defaults, KINDS_WITH_COLUMNS, "adrelid"}, .flags = KEPT},
    {"pg_sequence", 2224,
     "seqrelid oid, seqtypid oid, seqstart int8, seqincrement int8, seqmax int8, seqmin int8, seqcache int8, "
     "seqcycle bool",
     .entries = {add_sequence, KIND_BIT(ENTRY_SEQUENCE), "seqrelid"}, .flags = KEPT},
    {"pg_rewrite", 2618,
     "oid oid, rulename name=_RETURN, ev_class oid, ev_type char=1, ev_enabled char=O, is_instead bool=t, "
     "ev_qual pg_node_tree=<>, ev_action pg_node_tree",
     .entries = {add_rule, KINDS_WITH_QUERY, "ev_class"}, .flags = KEPT},
    {"pg_am", 2601, "oid oid, amname name, amhandler regproc, amtype char", fill_am},
    {"pg_tablespace", 1213, "oid oid, spcname name, spcowner oid, spcacl _aclitem?, spcoptions _text?",
     fill_tablespace},
};
SYSTEM_RELATIONS(table_catalogs, OID_PG_CATALOG, relations);
