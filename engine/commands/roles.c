/* CREATE, ALTER and DROP ROLE. */
#include "engine/commands/roles.h"
#include "engine/catalog/acl.h"
#include "engine/catalog/password.h"
#include "engine/commands/alter.h"
#include "engine/functions/services.h"

/* A role may hand on only the attributes that it has itself, apart from the harmless ones. */
typedef struct RoleFlag {
    const char *name, *keyword;
    size_t offset;
    bool must_have;
} RoleFlag;

#define FLAG(member) offsetof(CatalogEntry, role.member)
static const RoleFlag flags[] = {
    {"superuser", "SUPERUSER", FLAG(superuser), true},
    {"createdb", "CREATEDB", FLAG(create_database), true},
    {"replication", "REPLICATION", FLAG(replication), true},
    {"bypassrls", "BYPASSRLS", FLAG(bypass_row_security), true},
    {"createrole", "CREATEROLE", FLAG(create_role)},
    {"inherit", "INHERIT", FLAG(inherit)},
    {"login", "LOGIN", FLAG(login)},
};

static bool user_has_flag(Context *cx, size_t offset)
{
    const CatalogEntry *user = catalog_get(cx, cx->services->current_user);
    return user && (user->role.superuser || *((const bool *)user + offset));
}

static bool deny(Context *cx, const char *verb, const char *detail)
{
    return error_set(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, .message = format(cx, "permission denied to %s role", verb),
                     .detail = detail);
}

static bool require_unreserved(Context *cx, const char *name)
{
    if (strncmp(name, "pg_", strlen("pg_")) != 0 && strcmp(name, "public") != 0 && strcmp(name, "none") != 0)
        return true;
    return fail(cx, SQLSTATE_RESERVED_NAME, "role name \"%s\" is reserved", name);
}

static bool require_authority(Context *cx, const CatalogEntry *role, const char *verb)
{
    if (role->role.superuser && !role_is_superuser(cx, 0))
        return deny(cx, verb, format(cx, "Only a superuser may %s a role with the SUPERUSER attribute.", verb));
    if (user_has_flag(cx, FLAG(create_role)) && role_is_administered(cx, role))
        return true;
    return deny(cx, verb, format(cx, "It takes the CREATEROLE attribute and the ADMIN option on \"%s\".", role->name));
}

static bool is_md5_hash(const char *password)
{
    enum { DIGITS = 32 };
    return strncmp(password, "md5", 3) == 0 && strlen(password + 3) == DIGITS &&
           strspn(password + 3, "0123456789abcdef") == DIGITS;
}

static bool set_password(Context *cx, CatalogEntry *draft, const char *password)
{
    Verifier verifier;
    draft->role.verifier = NULL;
    if (password && !*password)
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION,
                   .message = "empty string is not a valid password, clearing password");
    if (!password || !*password)
        return true;
    if (is_md5_hash(password))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "MD5 password hashes are not supported");
    if (!verifier_parse(cx->arena, password, &verifier))
        verifier = verifier_make(cx->arena, password);
    draft->role.verifier = verifier_format(cx->arena, &verifier);
    return true;
}

static bool set_connection_limit(Context *cx, CatalogEntry *draft, const StatementOption *option)
{
    int64_t limit;
    if (!option_int(cx, option, &limit))
        return false;
    draft->role.connection_limit = (int)limit;
    return (limit >= -1 && limit <= INT32_MAX) ||
           fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid connection limit: %s", option->value);
}

static bool set_expiry(Context *cx, CatalogEntry *draft, const char *time)
{
    Value until;
    if (!type_timestamptz.input(cx, &type_timestamptz, NO_TYPMOD, text_of(time), &until))
        return false;
    draft->role.expires = true;
    draft->role.valid_until = until.integer;
    return true;
}

static bool set_attribute(Context *cx, CatalogEntry *draft, const StatementOption *option, const char *verb)
{
    for (const RoleFlag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (strcmp(option->name, flag->name) != 0)
            continue;
        bool *value = (bool *)draft + flag->offset, before = *value;
        if (!option_bool(cx, option, value))
            return false;
        return *value == before || !flag->must_have || user_has_flag(cx, flag->offset) ||
               deny(cx, verb, format(cx, "Only roles with the %s attribute may give or take it.", flag->keyword));
    }
    if (strcmp(option->name, "password") == 0)
        return set_password(cx, draft, option->value);
    if (strcmp(option->name, "connection_limit") == 0)
        return set_connection_limit(cx, draft, option);
    return strcmp(option->name, "valid_until") != 0 || set_expiry(cx, draft, option->value);
}

static bool set_attributes(Context *cx, CatalogEntry *draft, StatementOptions options, const char *verb)
{
    for (size_t i = 0; i < options.count; i++) {
        const StatementOption *option = &options.items[i];
        if (option_find(options, option->name) != option)
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option->position, "conflicting or redundant options");
        if (!set_attribute(cx, draft, option, verb))
            return false;
    }
    return true;
}

/* IN ROLE, ROLE and ADMIN. */
static bool add_memberships(Context *cx, Oid oid, StatementOptions options)
{
    StatementOption admin = {"admin"};
    FOR_EACH (option, options) {
        FOR_EACH (name, option.list) {
            const CatalogEntry *other = role_named(cx, (RoleName){ROLE_NAME_GIVEN, name});
            StatementOptions granted = {&admin, strcmp(option.name, "admin") == 0};
            if (!other || !(strcmp(option.name, "in_role") == 0
                                ? membership_grant(cx, other, oid, granted)
                                : membership_grant(cx, catalog_get(cx, oid), other->oid, granted)))
                return false;
        }
    }
    return true;
}

/* A creator that is no superuser administers the role, without gaining its privileges. */
static bool let_creator_administer(Context *cx, Oid role)
{
    if (role_is_superuser(cx, 0))
        return true;
    CatalogEntry *creator = entry_edit(cx, catalog_get(cx, cx->services->current_user));
    list_push(cx->arena, &creator->role.member_of, (Membership){role, OID_SUPERUSER, .admin = true});
    return catalog_put(cx, creator) != NULL;
}

bool command_create_role(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    if (!user_has_flag(cx, FLAG(create_role)))
        return deny(cx, "create", "Only roles with the CREATEROLE attribute may create roles.");
    CatalogEntry *draft = entry_draft(cx, ENTRY_ROLE, NULL, statement->role.name.name);
    draft->owner = OID_SUPERUSER;
    draft->role.inherit = true;
    draft->role.connection_limit = -1;
    return require_unreserved(cx, draft->name) && set_attributes(cx, draft, statement->role.options, "create") &&
           catalog_put(cx, draft) && let_creator_administer(cx, draft->oid) &&
           add_memberships(cx, draft->oid, statement->role.options);
}

CatalogEntry *role_edit(Context *cx, RoleName name, bool own_allowed)
{
    const CatalogEntry *role = role_named(cx, name);
    if (!role || !require_unreserved(cx, role->name))
        return NULL;
    bool is_own = own_allowed && role->oid == cx->services->current_user;
    return is_own || require_authority(cx, role, "alter") ? entry_edit(cx, role) : NULL;
}

bool role_alter(Context *cx, const Statement *statement)
{
    StatementOptions options = statement->role.options;
    CatalogEntry *draft = role_edit(cx, statement->role.name, options.count == 1 && option_find(options, "password"));
    if (!draft || !set_attributes(cx, draft, options, "alter"))
        return false;
    if (draft->oid == OID_SUPERUSER && !(draft->role.superuser && draft->role.login))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "the first superuser must keep SUPERUSER and LOGIN");
    return catalog_put(cx, draft) && add_memberships(cx, draft->oid, options);
}

static bool is_in_use(const Context *cx, Oid role)
{
    return role == cx->services->current_user || role == cx->services->session_user;
}

bool role_rename(Context *cx, const char *name, const char *new_name)
{
    CatalogEntry *draft = role_edit(cx, (RoleName){ROLE_NAME_GIVEN, name}, false);
    if (!draft || !require_unreserved(cx, new_name))
        return false;
    if (draft->oid == OID_SUPERUSER || is_in_use(cx, draft->oid))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "%s cannot be renamed",
                    draft->oid == OID_SUPERUSER ? "the first superuser" : "the current user");
    draft->name = new_name;
    return catalog_put(cx, draft) != NULL;
}

static bool has_default_privileges_for(Context *cx, const CatalogEntry *entry, Oid role)
{
    for (size_t i = 0; entry->kind == ENTRY_ROLE && entry->oid != role && i < entry->role.default_acls.count; i++) {
        const DefaultAcl *defaults = &entry->role.default_acls.items[i];
        if (acl_mentions(defaults->acl, role) && (!defaults->schema || catalog_get(cx, defaults->schema)))
            return true;
    }
    return false;
}

/* How the entry needs the role; NULL if it does not. Parts of a table, and a session's schema, do not count. */
static const char *reliance(Context *cx, const CatalogEntry *entry, Oid role)
{
    if (entry->kind == ENTRY_INDEX || entry->kind == ENTRY_CONSTRAINT ||
        (entry->kind == ENTRY_SCHEMA && entry->lifetime == LIFETIME_SESSION))
        return NULL;
    if (entry->owner == role)
        return "owner of";
    if (acl_mentions(entry->acl, role))
        return "privileges for";
    return has_default_privileges_for(cx, entry, role) ? "default privileges on new objects of" : NULL;
}

static bool require_unneeded(Context *cx, const CatalogEntry *role)
{
    enum { MOST_LISTED_BYTES = 8000 };
    Buffer lines = {cx->arena};
    FOR_EACH (entry, catalog_list(cx)) {
        const char *how = reliance(cx, entry, role->oid);
        if (how && lines.length < MOST_LISTED_BYTES)
            buffer_printf(&lines, "%s%s %s", lines.length ? "\n" : "", how, entry_description(cx, entry));
    }
    return lines.length == 0 ||
           error_set(cx, SQLSTATE_DEPENDENT_OBJECTS_STILL_EXIST, .detail = buffer_string(&lines),
                     .message =
                         format(cx, "role \"%s\" cannot be dropped because some objects depend on it", role->name));
}

static bool drop_role(Context *cx, const CatalogEntry *role)
{
    if (is_in_use(cx, role->oid))
        return fail(cx, SQLSTATE_OBJECT_IN_USE, "current user cannot be dropped");
    if (!require_authority(cx, role, "drop"))
        return false;
    if (role->oid < FIRST_USER_OID)
        return fail(cx, SQLSTATE_DEPENDENT_OBJECTS_STILL_EXIST,
                    "cannot drop role %s because it is required by the database system", role->name);
    if (!catalog_lock(cx, role, LOCK_ACCESS_EXCLUSIVE) || !require_unneeded(cx, role))
        return false;
    FOR_EACH (entry, catalog_list(cx)) {
        CatalogEntry *member = entry->kind == ENTRY_ROLE ? entry_edit(cx, entry) : NULL;
        if (member && membership_remove(member, role->oid) && !catalog_put(cx, member))
            return false;
    }
    catalog_remove(cx, role);
    return true;
}

bool roles_drop(Context *cx, const Statement *statement)
{
    if (!user_has_flag(cx, FLAG(create_role)))
        return deny(cx, "drop", "Only roles with the CREATEROLE attribute may drop roles.");
    for (size_t i = 0; i < statement->targets.count; i++) {
        const CatalogEntry *role;
        if (!target_find(cx, &statement->targets.items[i], statement->if_exists, &role) ||
            (role && !drop_role(cx, role)))
            return false;
    }
    return true;
}
