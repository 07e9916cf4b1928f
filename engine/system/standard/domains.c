/* The views of information_schema that describe domains. */
#include "engine/catalog/domains.h"
#include "engine/catalog/privileges.h"
#include "engine/system/printing/deparse.h"
#include "engine/system/standard/standard.h"

static void add_domain(Rows *rows, const CatalogEntry *domain)
{
    Context *cx = rows->cx;
    if (is_other_temporary(cx, domain->parent))
        return;
    const CatalogEntry *filler = domain_with_default(cx, &(Field){.domain = domain->oid});
    ROW(rows, {"domain_default", STRING(filler ? deparse_default(cx, filler, &filler->domain.value, false) : NULL)},
        {"dtd_identifier", STRING("1")});
    describe_values(rows, &(Field){.collation = domain->domain.value.field.collation, .domain = domain->oid});
}

static void add_constraint(Rows *rows, const CatalogEntry *domain, const char *name)
{
    Context *cx = rows->cx;
    if (name)
        ROW(rows, NAMED_IN(cx, "constraint", schema_name(cx, domain), name), NAMED(cx, "domain", domain),
            {"is_deferrable", YES_NO(false)}, {"initially_deferred", YES_NO(false)});
}

static void add_constraints(Rows *rows, const CatalogEntry *domain)
{
    FOR_EACH (oid, domain->constraints)
        add_constraint(rows, domain, entry_name(rows->cx, oid));
    add_constraint(rows, domain, domain->domain.value.not_null_name);
}

static void add_uses(Rows *rows, const CatalogEntry *table)
{
    Context *cx = rows->cx;
    FOR_EACH (column, is_table_or_view(table) ? table->columns : (Columns){0}) {
        const CatalogEntry *domain = catalog_get(cx, column.field.domain);
        if (domain && role_acts_as(cx, 0, domain->owner))
            ROW(rows, NAMED(cx, "domain", domain), NAMED(cx, "table", table),
                {"column_name", STRING(column.field.name)});
    }
}

static void add_base_type(Rows *rows, const CatalogEntry *domain)
{
    Context *cx = rows->cx;
    const Field *base = &domain->domain.value.field;
    const Type *type = type_as_declared(cx, base->type, base->domain);
    ROW(rows, TYPE_NAMED(cx, "udt", type), NAMED(cx, "domain", domain));
}

static const SystemRelation relations[] = {
    {"domain_udt_usage", 0, NAME_COLUMNS("udt") ", " NAME_COLUMNS("domain"),
     .entries = {add_base_type, KIND_BIT(ENTRY_DOMAIN)}},
    {"domains", 0,
     "domain_catalog name, domain_schema name, domain_name name, data_type varchar, character_maximum_length int4, "
     "character_octet_length int4, character_set_catalog name, character_set_schema name, character_set_name name, "
     "collation_catalog name, collation_schema name, collation_name name, numeric_precision int4, "
     "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, interval_type varchar, "
     "interval_precision int4, domain_default varchar, udt_catalog name, udt_schema name, udt_name name, "
     "scope_catalog name, scope_schema name, scope_name name, maximum_cardinality int4, dtd_identifier name",
     .entries = {add_domain, KIND_BIT(ENTRY_DOMAIN)}},
    {"domain_constraints", 0,
     "constraint_catalog name, constraint_schema name, constraint_name name, domain_catalog name, "
     "domain_schema name, domain_name name, is_deferrable varchar, initially_deferred varchar",
     .entries = {add_constraints, KIND_BIT(ENTRY_DOMAIN)}},
    {"column_domain_usage", 0,
     "domain_catalog name, domain_schema name, domain_name name, table_catalog name, table_schema name, "
     "table_name name, column_name name",
     .entries = BY_TABLE_NAME(add_uses)},
};
SYSTEM_RELATIONS(standard_domain_views, OID_INFORMATION_SCHEMA, relations);
