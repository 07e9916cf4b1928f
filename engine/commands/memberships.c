/* GRANT and REVOKE of roles. A member has one membership of a role, whoever granted it. */
#include "engine/commands/alter.h"
#include "engine/commands/roles.h"
#include "engine/functions/services.h"

static Membership *find_membership(const CatalogEntry *member, Oid role)
{
    for (size_t i = 0; i < member->role.member_of.count; i++)
        if (member->role.member_of.items[i].role == role)
            return &member->role.member_of.items[i];
    return NULL;
}

bool role_is_administered(Context *cx, const CatalogEntry *role)
{
    if (role_is_superuser(cx, 0))
        return true;
    FOR_EACH (holder, roles_reached(cx, 0, REACH_INHERITED)) {
        const Membership *membership = find_membership(holder, role->oid);
        if (membership && membership->admin)
            return !role->role.superuser;
    }
    return false;
}

static bool require_administered(Context *cx, const CatalogEntry *role, const char *verb)
{
    return role_is_administered(cx, role) ||
           error_set(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE,
                     .message = format(cx, "permission denied to %s role \"%s\"", verb, role->name),
                     .detail = role->role.superuser ? "It takes the SUPERUSER attribute."
                                                    : "It takes the ADMIN option on that role.");
}

static bool set_options(Context *cx, Membership *membership, StatementOptions options)
{
    FOR_EACH (option, options) {
        bool *value = strcmp(option.name, "admin") == 0     ? &membership->admin
                      : strcmp(option.name, "inherit") == 0 ? &membership->inherit
                      : strcmp(option.name, "set") == 0     ? &membership->set
                                                            : NULL;
        if (!value)
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option.position, "unrecognized role option \"%s\"", option.name);
        if (!option_bool(cx, &option, value))
            return false;
    }
    return true;
}

bool membership_grant(Context *cx, const CatalogEntry *role, Oid member, StatementOptions options)
{
    CatalogEntry *draft = entry_edit(cx, catalog_get(cx, member));
    if (!require_administered(cx, role, "grant") || !catalog_lock(cx, role, LOCK_SHARE_UPDATE_EXCLUSIVE))
        return false;
    if (draft->lifetime == LIFETIME_RUN)
        return fail(cx, SQLSTATE_RESERVED_NAME, "role \"%s\" is built in, and cannot be a member", draft->name);
    if (role_reaches(cx, role->oid, member, REACH_ANY))
        return fail(cx, SQLSTATE_INVALID_GRANT_OPERATION, "role \"%s\" is a member of role \"%s\"", role->name,
                    draft->name);
    if (!find_membership(draft, role->oid))
        list_push(cx->arena, &draft->role.member_of,
                  (Membership){role->oid, cx->services->current_user, .inherit = draft->role.inherit, .set = true});
    else if (options.count == 0)
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION,
                   .message = format(cx, "role \"%s\" is already a member of role \"%s\"", draft->name, role->name));
    return set_options(cx, find_membership(draft, role->oid), options) && catalog_put(cx, draft);
}

bool membership_remove(CatalogEntry *member, Oid role)
{
    Membership *membership = find_membership(member, role);
    if (membership)
        *membership = member->role.member_of.items[--member->role.member_of.count];
    return membership != NULL;
}

/* With options, it takes away only those. */
static bool membership_revoke(Context *cx, const CatalogEntry *role, Oid member, StatementOptions options)
{
    CatalogEntry *draft = entry_edit(cx, catalog_get(cx, member));
    Membership *membership = find_membership(draft, role->oid);
    if (!require_administered(cx, role, "revoke"))
        return false;
    if (!membership) {
        notice_set(cx, SEVERITY_WARNING, SQLSTATE_WARNING,
                   .message = format(cx, "role \"%s\" is not a member of role \"%s\"", draft->name, role->name));
        return true;
    }
    return (options.count ? set_options(cx, membership, options) : membership_remove(draft, role->oid)) &&
           catalog_put(cx, draft);
}

bool command_grant_role(Context *cx, Command *command)
{
    const GrantStatement *grant = &command->statement->grant;
    command->tag = grant->revoke ? "REVOKE ROLE" : "GRANT ROLE";
    FOR_EACH (granted, grant->privileges) {
        if (granted.columns.count)
            return fail(cx, SQLSTATE_INVALID_GRANT_OPERATION, "column names cannot be included in GRANT/REVOKE ROLE");
        FOR_EACH (name, grant->grantees) {
            const CatalogEntry *role = role_named(cx, (RoleName){ROLE_NAME_GIVEN, granted.name});
            const CatalogEntry *member = role ? role_named(cx, name) : NULL;
            if (!member ||
                !(grant->revoke ? membership_revoke : membership_grant)(cx, role, member->oid, grant->options))
                return false;
        }
    }
    return true;
}
