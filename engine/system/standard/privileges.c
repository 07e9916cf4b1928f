/* information_schema's views of roles and privileges. */
#include "engine/catalog/privileges.h"
#include "engine/catalog/acl.h"
#include "engine/system/acl.h"
#include "engine/system/standard/standard.h"

/* Fills the cells of the latest row that say what the privilege is on. */
typedef void (*NameTarget)(Rows *rows, const CatalogEntry *entry, const Column *column, Privileges privilege);

/* A row for each of these privileges that the current user has granted or been granted. `column` is optional. */
static void add_grants(Rows *rows, const CatalogEntry *entry, const Column *column, Privileges shown, NameTarget name)
{
    Context *cx = rows->cx;
    FOR_EACH (item, acl_of(cx->arena, entry)) {
        if (item.grantee && !role_acts_as(cx, 0, item.grantee) && !role_acts_as(cx, 0, item.grantor))
            continue;
        for (Privileges rest = item.privileges & shown; rest; rest &= rest - 1) {
            Privileges privilege = rest & -rest;
            ROW(rows, {"grantor", STRING(entry_name(cx, item.grantor))},
                {"grantee", STRING(item.grantee ? entry_name(cx, item.grantee) : "PUBLIC")},
                {"privilege_type", STRING(privilege_word(privilege))},
                {"is_grantable", YES_NO(item.grantable & privilege || item.grantee == entry->owner)});
            name(rows, entry, column, privilege);
        }
    }
}

static void name_table(Rows *rows, const CatalogEntry *table, const Column *column, Privileges privilege)
{
    AMEND(rows, NAMED(rows->cx, "table", table), {"with_hierarchy", YES_NO(privilege == PRIVILEGE_SELECT)});
}

static void add_table_privileges(Rows *rows, const CatalogEntry *table)
{
    if (is_shown_table(rows->cx, table))
        add_grants(rows, table, NULL, ~PRIVILEGE_MAINTAIN, name_table);
}

static void name_column(Rows *rows, const CatalogEntry *table, const Column *column, Privileges privilege)
{
    AMEND(rows, NAMED(rows->cx, "table", table), {"column_name", STRING(column->field.name)});
}

static void add_column_privileges(Rows *rows, const CatalogEntry *table)
{
    if (is_shown_table(rows->cx, table))
        FOR_EACH (column, table->columns)
            add_grants(rows, table, &column, COLUMN_PRIVILEGES, name_column);
}

static void name_routine(Rows *rows, const CatalogEntry *function, const Column *column, Privileges privilege)
{
    AMEND(rows, SPECIFIC(rows->cx, "specific", function), NAMED(rows->cx, "routine", function));
}

static void add_routine_privileges(Rows *rows, const CatalogEntry *function)
{
    add_grants(rows, function, NULL, PRIVILEGE_EXECUTE, name_routine);
}

static void name_object(Rows *rows, const CatalogEntry *entry, const Column *column, Privileges privilege)
{
    AMEND(rows, NAMED(rows->cx, "object", entry),
          {"object_type", STRING(entry->kind == ENTRY_DOMAIN ? "DOMAIN" : "SEQUENCE")});
}

static void add_usage_privileges(Rows *rows, const CatalogEntry *entry)
{
    add_grants(rows, entry, NULL, PRIVILEGE_USAGE, name_object);
}

static void name_type(Rows *rows, const CatalogEntry *type, const Column *column, Privileges privilege)
{
    AMEND(rows, NAMED(rows->cx, "udt", type), {"privilege_type", STRING("TYPE USAGE")});
}

/* A row type has the privileges that any new type has. */
static void add_type_privileges(Rows *rows, const CatalogEntry *entry)
{
    CatalogEntry type = {.kind = ENTRY_ENUM,
                         .oid = entry->oid,
                         .parent = entry->parent,
                         .name = entry->name,
                         .owner = entry->owner,
                         .acl = entry->kind == ENTRY_COMPOSITE ? entry->acl : (Acl){0}};
    if (has_row_type(entry))
        add_grants(rows, &type, NULL, PRIVILEGE_USAGE, name_type);
}

static void add_enabled_role(Rows *rows, const CatalogEntry *role)
{
    if (role_acts_as(rows->cx, 0, role->oid))
        ROW(rows, {"role_name", STRING(role->name)});
}

static void add_memberships(Rows *rows, const CatalogEntry *role, bool only_administered)
{
    if (role_acts_as(rows->cx, 0, role->oid))
        FOR_EACH (membership, role->role.member_of)
            if (membership.admin || !only_administered)
                ROW(rows, {"grantee", STRING(role->name)}, {"role_name", STRING(entry_name(rows->cx, membership.role))},
                    {"is_grantable", YES_NO(membership.admin)});
}

static void add_applicable_roles(Rows *rows, const CatalogEntry *role)
{
    add_memberships(rows, role, false);
}

static void add_administered_roles(Rows *rows, const CatalogEntry *role)
{
    add_memberships(rows, role, true);
}

#define GRANT_COLUMNS(target) "grantor name, grantee name, " target ", privilege_type varchar, is_grantable varchar"
#define TWO_VIEWS(what, columns, ...)                              \
    {what "_privileges", 0, columns, .entries = __VA_ARGS__},      \
    {                                                              \
        "role_" what "_grants", 0, columns, .entries = __VA_ARGS__ \
    }

static const char membership_columns[] = "grantee name, role_name name, is_grantable varchar";

static const SystemRelation relations[] = {
    TWO_VIEWS("table", GRANT_COLUMNS(NAME_COLUMNS("table")) ", with_hierarchy varchar",
              BY_TABLE_NAME(add_table_privileges)),
    TWO_VIEWS("column", GRANT_COLUMNS(NAME_COLUMNS("table") ", column_name name"),
              BY_TABLE_NAME(add_column_privileges)),
    TWO_VIEWS("routine", GRANT_COLUMNS(NAME_COLUMNS("specific") ", " NAME_COLUMNS("routine")),
              {add_routine_privileges, KIND_BIT(ENTRY_FUNCTION)}),
    TWO_VIEWS("usage", GRANT_COLUMNS(NAME_COLUMNS("object") ", object_type varchar"),
              {add_usage_privileges, KIND_BIT(ENTRY_SEQUENCE) | KIND_BIT(ENTRY_DOMAIN)}),
    TWO_VIEWS("udt", GRANT_COLUMNS(NAME_COLUMNS("udt")), {add_type_privileges, KINDS_WITH_COLUMNS}),
    {"enabled_roles", 0, "role_name name", .entries = {add_enabled_role, KIND_BIT(ENTRY_ROLE)}},
    {"applicable_roles", 0, membership_columns, .entries = {add_applicable_roles, KIND_BIT(ENTRY_ROLE)}},
    {"administrable_role_authorizations", 0, membership_columns,
     .entries = {add_administered_roles, KIND_BIT(ENTRY_ROLE)}},
};
SYSTEM_RELATIONS(standard_privilege_views, OID_INFORMATION_SCHEMA, relations);
