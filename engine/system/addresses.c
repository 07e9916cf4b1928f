/* Functions that name an object from its address in pg_depend: its catalog, its OID, and perhaps a column. */
#include "engine/system/acl.h"
#include "engine/system/objects.h"
#include "engine/system/procedures.h"

/* All NULL for an object that does not exist. */
typedef struct ObjectName {
    const char *type;
    const char *schema, *name; /* the name only where those two identify it */
    const char *identity;      /* qualified throughout */
    const char *description;   /* for people, and qualified only as the search path requires */
} ObjectName;

static const char *quoted_schema(Context *cx, const CatalogEntry *entry)
{
    return identifier_quoted(cx, entry->lifetime == LIFETIME_SESSION ? "pg_temp" : entry_name(cx, entry->parent));
}

static ObjectName name_relation(Context *cx, const CatalogEntry *entry, int number)
{
    const char *kind = relation_kind(entry) == 'r'   ? "table"
                       : relation_kind(entry) == 'v' ? "view"
                       : relation_kind(entry) == 'c' ? "composite type"
                                                     : entry_kind_name(entry->kind);
    ObjectName whole = {kind, quoted_schema(cx, entry), identifier_quoted(cx, entry->name), qualified_name(cx, entry),
                        format(cx, "%s %s", kind, catalog_sql_name(cx, entry))};
    FOR_EACH (column, number ? relation_columns(cx, entry, true) : (Columns){0})
        if (column.number == number)
            return (ObjectName){format(cx, "%s column", kind), whole.schema, whole.name,
                                format(cx, "%s.%s", whole.identity, identifier_quoted(cx, column.field.name)),
                                format(cx, "column %s of %s", column.field.name, whole.description)};
    return number ? (ObjectName){0} : whole;
}

/* Only the names that are SQL's own keywords go without a schema. */
static const char *type_identity(Context *cx, const Type *type)
{
    const Type *element = type->element && type->element->array == type ? type->element : type;
    const CatalogEntry *entry = type_entry(cx, type);
    const char *brackets = element == type ? "" : "[]";
    if (entry)
        return format(cx, "%s%s", qualified_name(cx, entry), brackets);
    bool is_keyword = element != &type_char && element != &type_text &&
                      (strcmp(element->name, element->sql_name) != 0 || keyword_find(text_of(element->name))) &&
                      element != &type_name;
    return format(cx, "%s%s%s", is_keyword ? "" : "pg_catalog.", element->sql_name, brackets);
}

static ObjectName name_type(Context *cx, const Type *type)
{
    return (ObjectName){"type", identifier_quoted(cx, entry_name(cx, type_schema(cx, type))),
                        identifier_quoted(cx, type_catalog_name(cx, type)), type_identity(cx, type),
                        format(cx, "type %s", type_sql_name(cx, type, NO_TYPMOD))};
}

static ObjectName name_function(Context *cx, const CatalogEntry *entry)
{
    const Procedure *builtin = builtin_procedure(entry->oid);
    Buffer types = {cx->arena};
    FOR_EACH (argument, entry->function.arguments)
        if (argument_is_input(&argument))
            buffer_printf(&types, "%s%s", types.length ? "," : "", type_identity(cx, argument.type));
    return (ObjectName){builtin && builtin->function && builtin->function->aggregate ? "aggregate" : "function",
                        quoted_schema(cx, entry), NULL,
                        format(cx, "%s(%s)", qualified_name(cx, entry), buffer_string(&types)),
                        format(cx, "function %s(%s)", function_sql_name(cx, entry), input_types_text(cx, entry))};
}

static ObjectName name_unqualified(Context *cx, const char *kind, const char *name)
{
    return (ObjectName){kind, NULL, identifier_quoted(cx, name), identifier_quoted(cx, name),
                        format(cx, "%s %s", kind, name)};
}

static ObjectName name_constraint(Context *cx, const CatalogEntry *owner, const char *name)
{
    bool is_of_table = entry_class(owner) == OID_PG_CLASS;
    return (ObjectName){is_of_table ? "table constraint" : "domain constraint", quoted_schema(cx, owner), NULL,
                        format(cx, "%s on %s", identifier_quoted(cx, name), qualified_name(cx, owner)),
                        is_of_table ? format(cx, "constraint %s on %s", name, name_relation(cx, owner, 0).description)
                                    : format(cx, "constraint %s", name)};
}

/* A default, or a NOT NULL constraint. */
static ObjectName name_part_of_column(Context *cx, Oid class, Oid oid)
{
    const CatalogEntry *table;
    const Column *column = column_of_oid(cx, oid, &table);
    if (column && class == OID_PG_CONSTRAINT)
        return name_constraint(cx, table, not_null_name(cx, table, column));
    if (!column)
        return (ObjectName){0};
    ObjectName named = name_relation(cx, table, column->number);
    return (ObjectName){"default value", .identity = format(cx, "for %s", named.identity),
                        .description = format(cx, "default value for %s", named.description)};
}

static ObjectName name_rule(Context *cx, const CatalogEntry *view)
{
    ObjectName named = name_relation(cx, view, 0);
    return (ObjectName){"rule", .identity = format(cx, "\"_RETURN\" on %s", named.identity),
                        .description = format(cx, "rule _RETURN on %s", named.description)};
}

/* `args` are the address. */
static bool name_object(Context *cx, const Value *args, ObjectName *named)
{
    Oid class = (Oid)args[0].integer, oid = (Oid)args[1].integer;
    const CatalogEntry *entry = class == OID_PG_PROC ? function_entry(cx, oid) : catalog_get(cx, oid);
    const Type *type = class == OID_PG_TYPE ? catalog_type(cx, oid) : NULL;
    *named = (ObjectName){0};
    if (type)
        *named = name_type(cx, type);
    else if (class == OID_PG_CLASS && relation_entry(cx, oid))
        *named = name_relation(cx, entry, (int)args[2].integer);
    else if (class == OID_PG_ATTRDEF || (class == OID_PG_CONSTRAINT && !entry))
        *named = name_part_of_column(cx, class, oid);
    else if (class == OID_PG_REWRITE && entry && entry_has_query(entry))
        *named = name_rule(cx, entry);
    else if (!entry || entry_class(entry) != class)
        return !class || catalog_get_kind(cx, class, ENTRY_SYSTEM_RELATION) ||
               fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "unrecognized object class: %u", class);
    else if (class == OID_PG_PROC)
        *named = name_function(cx, entry);
    else if (class == OID_PG_CONSTRAINT)
        *named = name_constraint(cx, catalog_get(cx, entry->parent), entry->name);
    else
        *named = name_unqualified(cx, entry_kind_name(entry->kind),
                                  class == OID_PG_DATABASE ? database_name(cx).value.text.data : entry->name);
    return true;
}

static bool describe(Call *call, const Value *args, Value *result)
{
    ObjectName named;
    return name_object(call->cx, args, &named) && return_datum(call, STRING(named.description), result);
}

static bool identify(Rows *rows, const Value *args)
{
    ObjectName named;
    if (!name_object(rows->cx, args, &named))
        return false;
    ROW(rows, {"type", STRING(named.type)}, {"schema", STRING(named.schema)}, {"name", STRING(named.name)},
        {"identity", STRING(named.identity)});
    return true;
}

static bool get_acl(Call *call, const Value *args, Value *result)
{
    const CatalogEntry *entry = catalog_get(call->cx, (Oid)args[1].integer);
    bool is_found = entry && entry_class(entry) == args[0].integer && !args[2].integer;
    return return_datum(call, is_found ? acl_datum(call->cx, entry->acl) : DATUM_NULL, result);
}

#define ADDRESS                          \
    {                                    \
        &type_oid, &type_oid, &type_int4 \
    }

static const Function functions[] = {
    {"pg_describe_object", ADDRESS, &type_text, STRICT | STABLE, describe},
    {"pg_get_acl", ADDRESS, &type_aclitem_array, STRICT | STABLE, get_acl},
    {"pg_identify_object", ADDRESS, &type_record, STRICT | STABLE,
     ONE_RECORD(identify, OUT("type", text), OUT("schema", text), OUT("name", text), OUT("identity", text))},
};

const FunctionFamily object_addresses_family = {"Objects by address", FAMILY_FUNCTIONS(functions)};
