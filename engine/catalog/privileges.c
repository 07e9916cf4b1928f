#include "engine/catalog/privileges.h"
#include "engine/functions/services.h"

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

/* Through memberships that all let it inherit, or all let it set. */
static bool reaches(Context *cx, Oid role, Oid other, bool to_set)
{
    const CatalogEntry *entry = catalog_get(cx, role);
    for (size_t i = 0; entry && role != other && i < entry->role.member_of.count; i++) {
        const Membership *membership = &entry->role.member_of.items[i];
        if ((to_set ? membership->set : membership->inherit) && reaches(cx, membership->role, other, to_set))
            return true;
    }
    return role == other;
}

bool role_acts_as(Context *cx, Oid role, Oid other)
{
    return role_is_superuser(cx, role) || reaches(cx, or_current(cx, role), other, false);
}

bool role_may_become(Context *cx, Oid role, Oid other)
{
    return role_is_superuser(cx, role) || reaches(cx, or_current(cx, role), other, true);
}

/* What PUBLIC has before any GRANT or REVOKE. */
static Privileges public_by_default(const CatalogEntry *entry)
{
    switch (entry->kind) {
    case ENTRY_SYSTEM_RELATION:
        return PRIVILEGE_SELECT;
    case ENTRY_FUNCTION:
        return PRIVILEGE_EXECUTE;
    case ENTRY_ENUM:
        return PRIVILEGE_USAGE;
    case ENTRY_SCHEMA:
        return entry->oid < FIRST_USER_OID ? PRIVILEGE_USAGE : 0;
    default:
        return 0;
    }
}

bool privileges_held(Context *cx, const CatalogEntry *entry, Oid role, Privileges needs)
{
    if (role_is_superuser(cx, role))
        return true;
    if (entry->acl.count == 0)
        return !(needs & ~public_by_default(entry)) || role_acts_as(cx, role, entry->owner);
    for (const AclItem *item = entry->acl.items; item < entry->acl.items + entry->acl.count; item++)
        if (!item->grantee || role_acts_as(cx, role, item->grantee))
            needs &= ~item->privileges;
    return !needs;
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

bool privileges_require_files(Context *cx, bool write)
{
    const char *name = write ? "pg_write_server_files" : "pg_read_server_files";
    const CatalogEntry *group = catalog_child(cx, NAMES_ROLE, 0, name);
    return role_is_superuser(cx, 0) || (group && role_acts_as(cx, 0, group->oid)) ||
           error_set(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, .message = "permission denied to name a file",
                     .detail = format(cx, "Only roles with privileges of the \"%s\" role may.", name));
}
