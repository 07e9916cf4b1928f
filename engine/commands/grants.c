/* GRANT and REVOKE on objects, and ALTER DEFAULT PRIVILEGES. */
#include "engine/catalog/acl.h"
#include "engine/commands/alter.h"
#include "engine/commands/roles.h"
#include "engine/functions/services.h"

static const struct {
    const char *name;
    Privileges privilege;
} privilege_names[] = {
    {"insert", PRIVILEGE_INSERT},       {"select", PRIVILEGE_SELECT},     {"update", PRIVILEGE_UPDATE},
    {"delete", PRIVILEGE_DELETE},       {"truncate", PRIVILEGE_TRUNCATE}, {"references", PRIVILEGE_REFERENCES},
    {"trigger", PRIVILEGE_TRIGGER},     {"execute", PRIVILEGE_EXECUTE},   {"usage", PRIVILEGE_USAGE},
    {"create", PRIVILEGE_CREATE},       {"temp", PRIVILEGE_TEMPORARY},    {"connect", PRIVILEGE_CONNECT},
    {"temporary", PRIVILEGE_TEMPORARY}, {"maintain", PRIVILEGE_MAINTAIN},
};

/* What the statement asks for on this kind of object; 0 after an error. */
static Privileges privileges_asked(Context *cx, const GrantStatement *grant, EntryKind kind)
{
    Privileges asked = 0;
    FOR_EACH (clause, grant->privileges) {
        Privileges named = clause.name ? 0 : acl_privileges_of(kind);
        for (size_t i = 0; clause.name && i < COUNT_OF(privilege_names); i++)
            named |= strcmp(clause.name, privilege_names[i].name) == 0 ? privilege_names[i].privilege : 0;
        if (clause.columns.count)
            return error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, .message = "privileges on columns are not supported",
                             .hint = "Grant SELECT on a view of those columns.");
        if (!named)
            return fail(cx, SQLSTATE_SYNTAX_ERROR, "unrecognized privilege type \"%s\"", clause.name);
        if (named & ~acl_privileges_of(kind))
            return fail(cx, SQLSTATE_INVALID_GRANT_OPERATION, "invalid privilege type %s for %s", clause.name,
                        entry_kind_name(kind));
        asked |= named;
    }
    return asked;
}

static bool find_grantees(Context *cx, const GrantStatement *grant, OidList *grantees)
{
    FOR_EACH (name, grant->grantees) {
        bool is_public = name.kind == ROLE_NAME_GIVEN && strcmp(name.name, "public") == 0;
        if (is_public && grant->grant_option && !grant->revoke)
            return fail(cx, SQLSTATE_INVALID_GRANT_OPERATION, "grant options can only be granted to roles");
        const CatalogEntry *role = is_public ? NULL : role_named(cx, name);
        if (!is_public && !(role && catalog_lock(cx, role, LOCK_ACCESS_SHARE)))
            return false;
        list_push(cx->arena, grantees, role ? role->oid : 0);
    }
    return true;
}

static void change_acl(Context *cx, const GrantStatement *grant, OidList grantees, Oid grantor, Privileges privileges,
                       Acl *acl)
{
    FOR_EACH (grantee, grantees) {
        if (grant->revoke)
            acl_revoke(acl, (AclItem){grantee, grantor, grant->grant_option ? 0 : privileges, privileges});
        else
            acl_grant(cx->arena, acl, (AclItem){grantee, grantor, privileges, grant->grant_option ? privileges : 0});
    }
}

/* In whose name the user acts: the owner's if it may, else that of its role with the most of the grant options. */
static Oid choose_grantor(Context *cx, const CatalogEntry *entry, Privileges asked, Privileges *allowed)
{
    *allowed = asked;
    if (role_acts_as(cx, 0, entry->owner))
        return entry->owner;
    Oid grantor = 0;
    *allowed = 0;
    FOR_EACH (role, roles_reached(cx, 0, REACH_INHERITED)) {
        Privileges options = 0;
        FOR_EACH (item, entry->acl)
            options |= item.grantee == role->oid ? item.grantable & asked : 0;
        if (__builtin_popcount(options) > __builtin_popcount(*allowed)) {
            grantor = role->oid;
            *allowed = options;
        }
    }
    return grantor;
}

static bool holds_any_privilege(Context *cx, const CatalogEntry *entry)
{
    for (size_t i = 0; i < COUNT_OF(privilege_names); i++)
        if (privileges_held(cx, entry, 0, privilege_names[i].privilege))
            return true;
    return false;
}

static bool grant_on(Context *cx, const Statement *statement, OidList grantees, const CatalogEntry *entry)
{
    const GrantStatement *grant = &statement->grant;
    if (!acl_privileges_of(entry->kind))
        return fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is an index", entry->name);
    /* Built-in objects are made anew at each start, which would undo it; and nothing checks the use of a type. */
    if (grant->revoke &&
        ((entry->lifetime == LIFETIME_RUN && entry->kind != ENTRY_FILE_TABLE) || entry->kind == ENTRY_ENUM))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "privileges on %s cannot be revoked",
                    entry_description(cx, entry));
    Privileges asked = privileges_asked(cx, grant, entry->kind), allowed;
    if (!asked)
        return false;
    Oid grantor = choose_grantor(cx, entry, asked, &allowed);
    if (!allowed && !holds_any_privilege(cx, entry))
        return privileges_require(cx, entry, 0, asked);
    if (allowed != asked && (!allowed || grant->privileges.items[0].name))
        notice_set(cx, SEVERITY_WARNING,
                   grant->revoke ? SQLSTATE_PRIVILEGE_NOT_REVOKED : SQLSTATE_PRIVILEGE_NOT_GRANTED,
                   .message = format(cx, "%s privileges %s for \"%s\"", allowed ? "not all" : "no",
                                     grant->revoke ? "could be revoked" : "were granted", entry->name));
    if (!allowed)
        return true;
    CatalogEntry *draft = entry_edit(cx, entry);
    draft->acl = acl_of(cx->arena, entry);
    change_acl(cx, grant, grantees, grantor, allowed, &draft->acl);
    if (acl_revoke_unfounded(cx, &draft->acl, entry->owner) && !statement->cascade)
        return error_set(cx, SQLSTATE_DEPENDENT_OBJECTS_STILL_EXIST, .message = "dependent privileges exist",
                         .hint = "Use CASCADE to revoke them too.");
    return catalog_put(cx, draft) != NULL;
}

static EntryKind kind_of_targets(TargetKind kind)
{
    switch (kind) {
    case TARGET_SEQUENCE:
        return ENTRY_SEQUENCE;
    case TARGET_FUNCTION:
        return ENTRY_FUNCTION;
    case TARGET_TYPE:
        return ENTRY_ENUM;
    case TARGET_SCHEMA:
        return ENTRY_SCHEMA;
    default:
        return ENTRY_TABLE;
    }
}

static bool find_objects(Context *cx, const GrantStatement *grant, Target target, OidList *objects)
{
    if (target.kind == TARGET_DATABASE) { /* there is one, under any name */
        list_push(cx->arena, objects, OID_DATABASE);
        return true;
    }
    target.kind = target.kind == TARGET_TABLE ? TARGET_COLUMN : target.kind; /* any relation will do */
    const CatalogEntry *entry;
    if (!target_find(cx, &target, false, &entry))
        return false;
    if (!grant->all_in_schema)
        list_push(cx->arena, objects, entry->oid);
    FOR_EACH (child, grant->all_in_schema ? catalog_dependents(cx, entry->oid) : (EntryList){0})
        if (child->parent == entry->oid && acl_default_kind(child->kind) == kind_of_targets(grant->kind))
            list_push(cx->arena, objects, child->oid);
    return true;
}

static DefaultAcl *default_acl(Context *cx, CatalogEntry *owner, Oid schema, EntryKind kind)
{
    __auto_type list = &owner->role.default_acls;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].schema == schema && list->items[i].kind == kind)
            return &list->items[i];
    Acl initial = schema ? (Acl){0} : acl_of(cx->arena, &(CatalogEntry){.kind = kind, .owner = owner->oid});
    list_push(cx->arena, list, (DefaultAcl){schema, kind, initial});
    return &list->items[list->count - 1];
}

static bool alter_defaults_of(Context *cx, const GrantStatement *grant, OidList grantees, RoleName name)
{
    const CatalogEntry *owner = role_named(cx, name);
    EntryKind kind = kind_of_targets(grant->kind);
    Privileges asked = owner ? privileges_asked(cx, grant, kind) : 0;
    if (!asked)
        return false;
    if (!role_acts_as(cx, 0, owner->oid) || owner->lifetime == LIFETIME_RUN)
        return fail(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied to change default privileges");
    if (kind == ENTRY_SCHEMA && grant->targets.count)
        return fail(cx, SQLSTATE_INVALID_GRANT_OPERATION,
                    "cannot use IN SCHEMA clause when using GRANT/REVOKE ON SCHEMAS");
    CatalogEntry *draft = entry_edit(cx, owner);
    for (size_t i = 0; i < MAX(grant->targets.count, 1); i++) {
        const CatalogEntry *schema = NULL;
        if (grant->targets.count && !target_find(cx, &grant->targets.items[i], false, &schema))
            return false;
        change_acl(cx, grant, grantees, owner->oid, asked,
                   &default_acl(cx, draft, schema ? schema->oid : 0, kind)->acl);
    }
    return catalog_put(cx, draft) != NULL;
}

bool command_grant(Context *cx, Command *command)
{
    const GrantStatement *grant = &command->statement->grant;
    command->tag = grant->defaults ? "ALTER DEFAULT PRIVILEGES" : grant->revoke ? "REVOKE" : "GRANT";
    OidList grantees = {0}, objects = {0};
    if (!find_grantees(cx, grant, &grantees))
        return false;
    if (grant->defaults) {
        RoleName user = {ROLE_NAME_CURRENT_USER};
        FOR_EACH (owner, grant->owners.count ? grant->owners : ((RoleNameList){&user, 1}))
            if (!alter_defaults_of(cx, grant, grantees, owner))
                return false;
        return true;
    }
    FOR_EACH (target, grant->targets)
        if (!find_objects(cx, grant, target, &objects))
            return false;
    FOR_EACH (oid, objects)
        if (!grant_on(cx, command->statement, grantees, catalog_get(cx, oid)))
            return false;
    return true;
}
