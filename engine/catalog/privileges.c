#include "engine/catalog/privileges.h"
#include "engine/catalog/acl.h"
#include "engine/functions/services.h"
#include "engine/plan/expr.h"

static Oid or_current(const Context *cx, Oid role)
{
    if (role)
        return role;
    return cx->services ? cx->services->current_user : OID_SUPERUSER;
}

bool role_is_superuser(Context *cx, Oid role)
{
    role = or_current(cx, role);
    const CatalogEntry *entry = role == OID_SUPERUSER ? NULL : catalog_get(cx, role);
    return role == OID_SUPERUSER || (entry && entry->role.superuser);
}

static bool has_role(EntryList roles, Oid oid)
{
    FOR_EACH (role, roles)
        if (role->oid == oid)
            return true;
    return false;
}

static void add_role(Context *cx, EntryList *roles, Oid oid)
{
    const CatalogEntry *role = catalog_get(cx, oid);
    if (role && role->kind == ENTRY_ROLE && !has_role(*roles, oid))
        list_push(cx->arena, roles, role);
}

EntryList roles_reached(Context *cx, Oid role, Reach reach)
{
    EntryList roles = {0};
    add_role(cx, &roles, or_current(cx, role));
    for (size_t i = 0; i < roles.count; i++)
        FOR_EACH (membership, roles.items[i]->role.member_of)
            if (reach == REACH_ANY || (reach == REACH_INHERITED ? membership.inherit : membership.set))
                add_role(cx, &roles, membership.role);
    return roles;
}

bool role_reaches(Context *cx, Oid role, Oid other, Reach reach)
{
    return has_role(roles_reached(cx, role, reach), other);
}

bool role_acts_as(Context *cx, Oid role, Oid other)
{
    return role_is_superuser(cx, role) || role_reaches(cx, role, other, REACH_INHERITED);
}

bool role_may_become(Context *cx, Oid role, Oid other)
{
    return role_is_superuser(cx, role) || role_reaches(cx, role, other, REACH_SETTABLE);
}

/* What pg_read_all_data and pg_write_all_data give. */
static Privileges blanket_privileges(const CatalogEntry *entry, EntryList roles)
{
    bool reads = has_role(roles, OID_READ_ALL_DATA), writes = has_role(roles, OID_WRITE_ALL_DATA);
    if (entry->kind == ENTRY_SCHEMA)
        return reads || writes ? PRIVILEGE_USAGE : 0;
    if (entry_name_space(entry->kind) != NAMES_RELATION || entry->kind == ENTRY_SYSTEM_RELATION)
        return 0;
    return (reads ? PRIVILEGE_SELECT : 0) | (writes ? PRIVILEGE_INSERT | PRIVILEGE_UPDATE | PRIVILEGE_DELETE : 0);
}

bool privileges_held(Context *cx, const CatalogEntry *entry, Oid role, Privileges needs)
{
    if (role_is_superuser(cx, role))
        return true;
    EntryList roles = roles_reached(cx, role, REACH_INHERITED);
    if (entry->acl.count == 0 && has_role(roles, entry->owner))
        return true;
    Privileges held = blanket_privileges(entry, roles) | (entry->acl.count ? 0 : acl_public_default(entry));
    FOR_EACH (item, entry->acl)
        held |= !item.grantee || has_role(roles, item.grantee) ? item.privileges : 0;
    return !(needs & ~held);
}

bool privileges_require(Context *cx, const CatalogEntry *entry, Oid role, Privileges needs)
{
    return privileges_held(cx, entry, role, needs) ||
           fail(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied for %s %s", entry_kind_name(entry->kind),
                entry->name);
}

bool privileges_require_owner(Context *cx, const CatalogEntry *entry)
{
    if (entry->kind == ENTRY_SYSTEM_RELATION)
        return fail(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied: \"%s\" is a system catalog", entry->name);
    return role_acts_as(cx, 0, entry->owner) || fail(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "must be owner of %s %s",
                                                     entry_kind_name(entry->kind), entry->name);
}

bool privileges_require_database(Context *cx, Privileges needs)
{
    return privileges_held(cx, catalog_get(cx, OID_DATABASE), 0, needs) ||
           fail(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied for database %s", cx->services->database_name);
}

bool privileges_require_files(Context *cx, bool write)
{
    const char *name = write ? "pg_write_server_files" : "pg_read_server_files";
    const CatalogEntry *group = catalog_child(cx, NAMES_ROLE, 0, name);
    return role_is_superuser(cx, 0) || (group && role_acts_as(cx, 0, group->oid)) ||
           error_set(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, .message = "permission denied to name a file",
                     .detail = format(cx, "Only roles with privileges of the \"%s\" role may.", name));
}
