/* The catalogs of what objects depend on, and of their comments. */
#include "engine/catalog/row_types.h"
#include "engine/system/objects.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/relations.h"

typedef struct Address {
    Oid class, oid;
    int column;
} Address;

static void add_dependency(Rows *rows, Address from, Address on, char type)
{
    ROW(rows, {"classid", NUMBER(from.class)}, {"objid", NUMBER(from.oid)}, {"objsubid", NUMBER(from.column)},
        {"refclassid", NUMBER(on.class)}, {"refobjid", NUMBER(on.oid)}, {"refobjsubid", NUMBER(on.column)},
        {"deptype", NUMBER(type)});
}

/* In PostgreSQL it is a view's rule that needs what the query reads, and a column's default that needs what it calls.
 */
static Address dependent_part(const CatalogEntry *entry, const Dependency *dependency, const CatalogEntry *on)
{
    const Column *column = column_numbered(entry, dependency->from_column);
    if (entry_has_query(entry) && on->kind != ENTRY_SCHEMA)
        return (Address){OID_PG_REWRITE, entry->oid};
    if (column && entry_class(on) != OID_PG_TYPE)
        return (Address){OID_PG_ATTRDEF, column_oid(entry, column)};
    return (Address){entry_class(entry), entry->oid, dependency->from_column};
}

static void add_column_dependencies(Rows *rows, const CatalogEntry *table, const Column *column)
{
    Address itself = {OID_PG_CLASS, table->oid, column->number}, value = {OID_PG_ATTRDEF, column_oid(table, column)};
    if (column->field.not_null && table->kind == ENTRY_TABLE)
        add_dependency(rows, (Address){OID_PG_CONSTRAINT, value.oid}, itself, 'a');
    if (column_has_default(column))
        add_dependency(rows, value, itself, column->generated_sql ? 'i' : 'a');
    FOR_EACH (name, column->generated_sql ? columns_named_in(rows->cx, table, column->generated_sql) : (NameList){0}) {
        int at = entry_column_named(table, name);
        if (at >= 0)
            add_dependency(rows, value, (Address){OID_PG_CLASS, table->oid, table->columns.items[at].number}, 'n');
    }
}

static void add_dependencies(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    if (entry->oid < FIRST_USER_OID)
        return;
    Address self = {entry_class(entry), entry->oid};
    bool in_schema = entry->kind != ENTRY_CONSTRAINT && entry->kind != ENTRY_INDEX && entry->parent;
    if (in_schema)
        add_dependency(rows, self, (Address){OID_PG_NAMESPACE, entry->parent}, 'n');
    if (entry_has_query(entry))
        add_dependency(rows, (Address){OID_PG_REWRITE, entry->oid}, self, 'i');
    if (self.class == OID_PG_TYPE || has_row_type(entry)) {
        Address type = {OID_PG_TYPE, entry->oid};
        add_dependency(rows,
                       (Address){OID_PG_TYPE, has_row_type(entry) ? entry->oid | ROW_ARRAY_OID_BIT : entry->oid + 1},
                       type, 'i');
        if (self.class != OID_PG_TYPE)
            add_dependency(rows, type, self, 'i');
        else if (entry->kind == ENTRY_COMPOSITE)
            add_dependency(rows, (Address){OID_PG_CLASS, entry->oid}, type, 'i');
    }
    FOR_EACH (column, entry->columns)
        add_column_dependencies(rows, entry, &column);
    FOR_EACH (dependency, entry->dependencies) {
        const CatalogEntry *on = catalog_get(cx, dependency.on);
        const Column *column = column_numbered(entry, dependency.from_column);
        bool is_identity = column && column->identity && column->sequence == dependency.on;
        if (on && on->kind != ENTRY_ROLE && on->kind != ENTRY_SCHEMA && !is_identity)
            add_dependency(rows, dependent_part(entry, &dependency, on),
                           (Address){entry_class(on), on->oid, dependency.column}, "nai"[dependency.kind]);
    }
}

static bool is_shared(const CatalogEntry *entry)
{
    return entry->kind == ENTRY_ROLE || entry->kind == ENTRY_DATABASE;
}

static void add_role_dependency(Rows *rows, const CatalogEntry *entry, Oid role, char type)
{
    if (role >= FIRST_USER_OID)
        ROW(rows, {"dbid", NUMBER(is_shared(entry) ? 0 : OID_DATABASE)}, {"classid", NUMBER(entry_class(entry))},
            {"objid", NUMBER(entry->oid)}, {"refobjid", NUMBER(role)}, {"deptype", NUMBER(type)});
}

static void add_role_dependencies(Rows *rows, const CatalogEntry *entry)
{
    add_role_dependency(rows, entry, entry->owner, 'o');
    FOR_EACH (item, entry->acl)
        if (item.privileges && item.grantee != entry->owner)
            add_role_dependency(rows, entry, item.grantee, 'a');
}

static void add_descriptions(Rows *rows, const CatalogEntry *entry)
{
    if (entry->comment && !is_shared(entry))
        ROW(rows, {"objoid", NUMBER(entry->oid)}, {"classoid", NUMBER(entry_class(entry))},
            {"description", STRING(entry->comment)});
    FOR_EACH (column, entry->columns)
        if (column.comment)
            ROW(rows, {"objoid", NUMBER(entry->oid)}, {"classoid", NUMBER(OID_PG_CLASS)},
                {"objsubid", NUMBER(column.number)}, {"description", STRING(column.comment)});
}

static void add_shared_description(Rows *rows, const CatalogEntry *entry)
{
    if (entry->comment && is_shared(entry))
        ROW(rows, {"objoid", NUMBER(entry->oid)}, {"classoid", NUMBER(entry_class(entry))},
            {"description", STRING(entry->comment)});
}

static const SystemRelation relations[] = {
    {"pg_depend", 2608,
     "classid oid, objid oid, objsubid int4, refclassid oid, refobjid oid, refobjsubid int4, deptype char",
     .entries = {add_dependencies, ALL_KINDS}, .flags = KEPT},
    {"pg_shdepend", 1214,
     "dbid oid, classid oid, objid oid, objsubid int4, refclassid oid=1260, refobjid oid, deptype char",
     .entries = {add_role_dependencies, ~(KIND_BIT(ENTRY_ROLE) | KIND_BIT(ENTRY_INDEX) | KIND_BIT(ENTRY_CONSTRAINT)),
                 "objid"}},
    {"pg_description", 2609, "objoid oid, classoid oid, objsubid int4, description text",
     .entries = {add_descriptions, ALL_KINDS, "objoid"}, .flags = KEPT},
    {"pg_shdescription", 2396, "objoid oid, classoid oid, description text",
     .entries = {add_shared_description, ALL_KINDS, "objoid"}, .flags = KEPT},
};
SYSTEM_RELATIONS(dependency_catalogs, OID_PG_CATALOG, relations);

/* The second argument, if there is one, names the catalog that lists the object. */
static bool describe_object(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = catalog_get(call->cx, (Oid)args[0].integer);
    bool matches =
        entry && (call->count == 1 || text_equal(args[1].text, text_of(entry_name(call->cx, entry_class(entry)))));
    return return_datum(call, STRING(matches ? entry->comment : NULL), result);
}

static bool describe_column(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = relation_entry(call->cx, (Oid)args[0].integer);
    const Column *column = entry ? column_numbered(entry, (int)args[1].integer) : NULL;
    return return_datum(call,
                        STRING(column                      ? column->comment
                               : entry && !args[1].integer ? entry->comment
                                                           : NULL),
                        result);
}

static const Function functions[] = {
    {"obj_description", {&type_oid}, &type_text, STRICT | STABLE, describe_object},
    {"obj_description", {&type_oid, &type_name}, &type_text, STRICT | STABLE, describe_object},
    {"shobj_description", {&type_oid, &type_name}, &type_text, STRICT | STABLE, describe_object},
    {"col_description", {&type_oid, &type_int4}, &type_text, STRICT | STABLE, describe_column},
};

const FunctionFamily comments_family = {"Comments on objects", FAMILY_FUNCTIONS(functions)};
