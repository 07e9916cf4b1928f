/* ALTER: finding the object, and what can be done to any kind. Also COMMENT and CREATE SCHEMA. */
#include "engine/commands/alter.h"
#include "engine/catalog/acl.h"
#include "engine/commands/drop.h"
#include "engine/commands/foreign_keys.h"
#include "engine/commands/roles.h"
#include "engine/functions/services.h"
#include "engine/parser/parser.h"

const CatalogEntry *role_named(Context *cx, RoleName name)
{
    if (name.kind != ROLE_NAME_GIVEN) {
        const SessionServices *session = cx->services;
        const CatalogEntry *user =
            catalog_get(cx, name.kind == ROLE_NAME_SESSION_USER ? session->session_user : session->current_user);
        return user ? user : fail_null(cx, SQLSTATE_UNDEFINED_OBJECT, "this session's role has been dropped");
    }
    const CatalogEntry *role = catalog_child(cx, NAMES_ROLE, 0, name.name);
    return role ? role : fail_null(cx, SQLSTATE_UNDEFINED_OBJECT, "role \"%s\" does not exist", name.name);
}

static bool require_schema_name(Context *cx, const char *name)
{
    return strncmp(name, "pg_", 3) != 0 ||
           error_set(cx, SQLSTATE_RESERVED_NAME, .message = format(cx, "unacceptable schema name \"%s\"", name),
                     .detail = "The prefix \"pg_\" is reserved for system schemas.");
}

bool entry_rename(Context *cx, const CatalogEntry *entry, const char *name)
{
    CatalogEntry *draft = entry_edit(cx, entry);
    draft->name = name;
    if (entry->kind == ENTRY_ENUM)
        return enum_put(cx, draft, true);
    if (strcmp(entry->name, name) == 0 && entry_name_space(entry->kind) == NAMES_RELATION)
        return fail(cx, SQLSTATE_DUPLICATE_TABLE, "relation \"%s\" already exists", name);
    if ((entry->kind == ENTRY_SCHEMA && !require_schema_name(cx, name)) || !catalog_put(cx, draft))
        return false;
    /* A key and its index share their name. */
    Oid partner = entry->kind == ENTRY_INDEX ? entry->index.constraint : 0;
    if (entry->kind == ENTRY_CONSTRAINT && entry->constraint.rule != RULE_FOREIGN_KEY)
        partner = entry->constraint.index;
    if (partner && strcmp(catalog_get(cx, partner)->name, name) != 0)
        return entry_rename(cx, catalog_get(cx, partner), name);
    return !entry_is_stored(entry) || expressions_rename_column(cx, entry->oid, NULL, NULL);
}

/* The entry, and the indexes, sequences and constraints that are parts of it. */
static EntryList with_parts(Context *cx, const CatalogEntry *entry)
{
    EntryList parts = {0};
    list_push(cx->arena, &parts, entry);
    FOR_EACH (index, entry->indexes)
        list_push(cx->arena, &parts, catalog_get(cx, index));
    FOR_EACH (dependent, entry->kind == ENTRY_TABLE ? catalog_dependents(cx, entry->oid) : (EntryList){0})
        if (dependent->kind == ENTRY_SEQUENCE || dependent->parent == entry->oid)
            list_push(cx->arena, &parts, dependent);
    return parts;
}

static bool set_schema(Context *cx, const CatalogEntry *entry, const char *name)
{
    const CatalogEntry *schema = catalog_creation_schema(cx, &(CatalogName){name, entry->name}, false);
    if (!schema)
        return false;
    if (schema->lifetime == LIFETIME_SESSION || entry->lifetime == LIFETIME_SESSION)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot move objects into or out of temporary schemas");
    if (entry->kind == ENTRY_INDEX || (entry->kind == ENTRY_SEQUENCE && entry->dependencies.count > 0))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot move %s away from its table",
                    entry_description(cx, entry));
    FOR_EACH (part, with_parts(cx, entry)) {
        CatalogEntry *draft = entry_edit(cx, part);
        draft->parent = schema->oid;
        if (part->kind != ENTRY_CONSTRAINT && !catalog_put(cx, draft))
            return false;
    }
    return true;
}

static const CatalogEntry *new_owner(Context *cx, RoleName name)
{
    const CatalogEntry *role = role_named(cx, name);
    if (role && !role_may_become(cx, 0, role->oid))
        return fail_null(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "must be able to SET ROLE \"%s\"", role->name);
    return role && catalog_lock(cx, role, LOCK_ACCESS_SHARE) ? role : NULL;
}

static bool set_owner(Context *cx, const CatalogEntry *entry, RoleName name)
{
    const CatalogEntry *role = new_owner(cx, name);
    FOR_EACH (part, role ? with_parts(cx, entry) : (EntryList){0}) {
        CatalogEntry *draft = entry_edit(cx, part);
        draft->owner = role->oid;
        for (AclItem *item = draft->acl.items; item < draft->acl.items + draft->acl.count; item++) {
            item->grantee = item->grantee == part->owner ? role->oid : item->grantee;
            item->grantor = item->grantor == part->owner ? role->oid : item->grantor;
        }
        if (!catalog_put(cx, draft))
            return false;
    }
    return role != NULL;
}

static bool apply_action(Context *cx, const CatalogEntry *entry, const AlterAction *action)
{
    CatalogEntry *draft;
    switch (action->kind) {
    case ALTER_RENAME:
        return entry_rename(cx, entry, action->new_name);
    case ALTER_SET_SCHEMA:
        return set_schema(cx, entry, action->new_name);
    case ALTER_OWNER:
        return set_owner(cx, entry, action->owner);
    case ALTER_SEQUENCE_OPTIONS:
        draft = entry_edit(cx, entry);
        return sequence_configure(cx, draft, action->options, false) && catalog_put(cx, draft);
    case ALTER_ADD_LABEL:
    case ALTER_RENAME_LABEL:
        return entry->kind == ENTRY_ENUM ? enum_alter(cx, entry, action)
                                         : fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "%s is not an enum", entry->name);
    case ALTER_TUNING:
        return !action->name || column_require(cx, entry, action->name) >= 0;
    default:
        return (entry->kind == ENTRY_DOMAIN ? domain_alter : table_alter)(cx, entry, action);
    }
}

bool command_alter(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    Target target = statement->alter.target;
    command->tag = format(cx, "ALTER %s", target_tag(target.kind));
    if (target.kind == TARGET_ROLE)
        return role_rename(cx, target.name.name, statement->alter.actions.items[0]->new_name);
    if (target.kind == TARGET_TABLE || target.kind == TARGET_INDEX)
        target.kind = TARGET_COLUMN; /* any relation will do */
    const CatalogEntry *entry;
    if (!target_find(cx, &target, statement->if_exists, &entry))
        return false;
    if (!entry)
        return true;
    if (!claim_entry(cx, entry, LOCK_ACCESS_EXCLUSIVE) || !constraints_require_settled(cx, entry, "ALTER TABLE"))
        return false;
    if (entry_name_space(entry->kind) == NAMES_RELATION)
        forget_cached(cx, entry);
    Oid oid = entry->oid;
    FOR_EACH (action, statement->alter.actions)
        if (!apply_action(cx, shared_hold(cx->arena, catalog_get(cx, oid)), action))
            return false;
    return true;
}

bool command_comment(Context *cx, Command *command)
{
    const Target *target = &command->statement->comment.target;
    const char *text = command->statement->comment.text;
    const CatalogEntry *entry;
    if (!target_find(cx, target, false, &entry) || !claim_entry(cx, entry, LOCK_SHARE_UPDATE_EXCLUSIVE))
        return false;
    entry = target->member && target->kind != TARGET_COLUMN ? constraint_require(cx, entry, target->member) : entry;
    int column = entry && target->kind == TARGET_COLUMN ? column_require(cx, entry, target->member) : 0;
    if (!entry || column < 0)
        return false;
    CatalogEntry *draft = entry_edit(cx, entry);
    *(target->kind == TARGET_COLUMN ? &draft->columns.items[column].comment : &draft->comment) =
        text && *text ? text : NULL;
    return catalog_put(cx, draft) != NULL;
}

/* They are made in the new schema, which they also see first. */
static bool create_elements(Context *cx, const char *schema, StatementList elements)
{
    static const CommandFunction commands[STATEMENT_KIND_COUNT] = {[STATEMENT_CREATE_TABLE] = command_create_table,
                                                                   [STATEMENT_CREATE_VIEW] = command_create_view,
                                                                   [STATEMENT_CREATE_INDEX] = command_create_index,
                                                                   [STATEMENT_GRANT] = command_grant,
                                                                   [STATEMENT_CREATE_SEQUENCE] =
                                                                       command_create_sequence};
    const char *path = cx->services->get_setting(cx, "search_path");
    if (!cx->services->set_setting(cx, "search_path",
                                   format(cx, "%s%s%s", identifier_quoted(cx, schema), *path ? ", " : "", path), true))
        return false;
    bool created = true;
    FOR_EACH (element, elements)
        created = created && (commands[element->kind] ? commands[element->kind](cx, &(Command){element})
                                                      : fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                                                             "CREATE SCHEMA can hold only CREATE and GRANT"));
    return cx->services->set_setting(cx, "search_path", path, true) && created;
}

bool command_create_schema(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    const CatalogEntry *owner = new_owner(cx, statement->schema.owner);
    const char *name = statement->schema.name || !owner ? statement->schema.name : owner->name;
    if (!owner || !require_schema_name(cx, name))
        return false;
    if (!privileges_require_database(cx, PRIVILEGE_CREATE))
        return false;
    if (statement->if_not_exists && catalog_schema(cx, name)) {
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_DUPLICATE_SCHEMA,
                   .message = format(cx, "schema \"%s\" already exists, skipping", name));
        return true;
    }
    CatalogEntry *draft = entry_draft(cx, ENTRY_SCHEMA, NULL, name);
    draft->owner = owner->oid;
    draft->acl = acl_for_new(cx, draft);
    return catalog_put(cx, draft) &&
           (statement->schema.elements.count == 0 || create_elements(cx, name, statement->schema.elements));
}
