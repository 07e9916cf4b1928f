#include "engine/catalog/edit.h"
#include "engine/catalog/acl.h"
#include "engine/catalog/entry_codec.h"
#include "engine/catalog/keys.h"
#include "engine/catalog/privileges.h"
#include "engine/functions/services.h"
#include "engine/storage/store.h"
#include "engine/types/utf8.h"

/* Two at a time, so that a type's array can have the next. */
Oid catalog_new_oid(Context *cx)
{
    return atomic_fetch_add(&cx->transaction->store->next_oid, 2);
}

CatalogEntry *entry_draft(Context *cx, EntryKind kind, const CatalogEntry *parent, const char *name)
{
    CatalogEntry *draft =
        MAKE(cx->arena, CatalogEntry, .kind = kind, .oid = catalog_new_oid(cx), .parent = parent ? parent->oid : 0,
             .name = name, .owner = cx->services ? cx->services->current_user : OID_SUPERUSER,
             .lifetime = parent && parent->lifetime == LIFETIME_SESSION ? LIFETIME_SESSION : LIFETIME_STORED);
    draft->acl = acl_for_new(cx, draft);
    return draft;
}

CatalogEntry *entry_edit(Context *cx, const CatalogEntry *entry)
{
    CatalogEntry *draft = NEW(cx->arena, CatalogEntry);
    entry_copy(cx->arena, draft, entry);
    return draft;
}

void entry_depend(Context *cx, CatalogEntry *draft, Dependency dependency)
{
    for (const Dependency *known = draft->dependencies.items;
         known < draft->dependencies.items + draft->dependencies.count; known++)
        if (memcmp(known, &dependency, sizeof(dependency)) == 0)
            return;
    if (dependency.on >= FIRST_USER_OID && dependency.on != draft->oid)
        list_push(cx->arena, &draft->dependencies, dependency);
}

static bool unchanged_under(Context *cx, const Snapshot *latest, uint64_t major)
{
    return tree_changes_under(cx->arena, cx->transaction->work.base->catalog, latest->catalog, major).count == 0;
}

bool catalog_lock(Context *cx, const CatalogEntry *entry, LockMode mode)
{
    const Snapshot *base = cx->transaction->work.base;
    const CatalogEntry *known = tree_get(base->catalog, key_by_oid(entry->oid));
    if (!known) /* no one else can see it yet */
        return true;
    if (!lock_acquire(cx, lock_key_of(entry->oid), mode, LOCK_WAIT))
        return false;
    const Snapshot *latest = transaction_latest(cx);
    bool current = latest == base ||
                   (tree_get(latest->catalog, key_by_oid(entry->oid)) == known &&
                    (mode < LOCK_SHARE || snapshot_table(latest, entry->oid) == snapshot_table(base, entry->oid)) &&
                    (mode < LOCK_ACCESS_EXCLUSIVE || unchanged_under(cx, latest, key_by_dependency(entry->oid))));
    return current || transaction_fail_stale(cx);
}

static uint64_t name_key(const CatalogEntry *entry)
{
    return key_by_name(entry_name_space(entry->kind), entry->parent, name_hash(entry->name));
}

/* Sets all of the entry's keys to a value, or removes them. */
static const Tree *list_entry(Context *cx, const Tree *tree, const CatalogEntry *entry, const CatalogEntry *value)
{
    tree = tree_put(cx->arena, tree, key_by_oid(entry->oid), value);
    tree = tree_put(cx->arena, tree, (TreeKey){name_key(entry), entry->oid}, value);
    if (entry->parent)
        tree = tree_put(cx->arena, tree, (TreeKey){key_by_dependency(entry->parent), entry->oid}, value);
    for (size_t i = 0; i < entry->dependencies.count; i++) {
        TreeKey key = {key_by_dependency(entry->dependencies.items[i].on), entry->oid};
        if (tree_get(tree, key) != value)
            tree = tree_put(cx->arena, tree, key, value);
    }
    return tree;
}

static void destroy_entry(Shared *object)
{
    arena_free(&((CatalogEntry *)object)->arena);
    shared_free(object);
}

const CatalogEntry *catalog_install(Context *cx, const CatalogEntry *draft)
{
    CatalogEntry *entry = shared_create(cx->arena, sizeof(CatalogEntry), destroy_entry);
    entry_copy(&entry->arena, entry, draft);
    const Tree *tree = cx->transaction->work.view->catalog;
    const CatalogEntry *old = shared_hold(cx->arena, catalog_get(cx, entry->oid));
    transaction_set_catalog(cx, list_entry(cx, old ? list_entry(cx, tree, old, NULL) : tree, entry, entry));
    return entry;
}

void catalog_remove(Context *cx, const CatalogEntry *entry)
{
    entry = shared_hold(cx->arena, catalog_get(cx, entry->oid));
    transaction_set_catalog(cx, list_entry(cx, cx->transaction->work.view->catalog, entry, NULL));
    if (entry_is_stored(entry))
        transaction_set_table(cx, entry->oid, NULL);
}

static bool fail_name_taken(Context *cx, const CatalogEntry *draft)
{
    switch (entry_name_space(draft->kind)) {
    case NAMES_RELATION:
        return fail(cx, SQLSTATE_DUPLICATE_TABLE, "relation \"%s\" already exists", draft->name);
    case NAMES_SCHEMA:
        return fail(cx, SQLSTATE_DUPLICATE_SCHEMA, "schema \"%s\" already exists", draft->name);
    case NAMES_FUNCTION:
        return fail(cx, SQLSTATE_DUPLICATE_FUNCTION, "function \"%s\" already exists with same argument types",
                    draft->name);
    case NAMES_CONSTRAINT:
        return fail(cx, SQLSTATE_DUPLICATE_OBJECT, "constraint \"%s\" for relation \"%s\" already exists", draft->name,
                    catalog_get(cx, draft->parent)->name);
    default:
        return fail(cx, SQLSTATE_DUPLICATE_OBJECT, "%s \"%s\" already exists", entry_kind_name(draft->kind),
                    draft->name);
    }
}

static bool claim_name(Context *cx, const CatalogEntry *draft)
{
    if (draft->lifetime != LIFETIME_SESSION) {
        if (!lock_acquire(cx, (LockKey){LOCK_NAME, name_key(draft)}, LOCK_EXCLUSIVE, LOCK_WAIT))
            return false;
        if (!unchanged_under(cx, transaction_latest(cx), name_key(draft)))
            return transaction_fail_stale(cx);
    }
    FOR_EACH (other, catalog_children(cx, entry_name_space(draft->kind), draft->parent, draft->name))
        if (draft->kind != ENTRY_FUNCTION || entry_same_arguments(draft, other))
            return fail_name_taken(cx, draft);
    return !draft->parent || catalog_lock(cx, catalog_get(cx, draft->parent), LOCK_ACCESS_SHARE);
}

const CatalogEntry *catalog_put(Context *cx, const CatalogEntry *draft)
{
    const CatalogEntry *old = catalog_get(cx, draft->oid);
    if (old && !catalog_lock(cx, old, LOCK_SHARE_UPDATE_EXCLUSIVE))
        return NULL;
    if ((!old || name_key(old) != name_key(draft)) && !claim_name(cx, draft))
        return NULL;
    for (size_t i = 0; i < draft->dependencies.count; i++) {
        const CatalogEntry *needed = catalog_get(cx, draft->dependencies.items[i].on);
        if (!needed)
            continue; /* it is put later in this statement, or was a file of an earlier run */
        if (draft->lifetime == LIFETIME_STORED && needed->lifetime == LIFETIME_SESSION)
            return fail_null(cx, SQLSTATE_INVALID_TABLE_DEFINITION,
                             "%s \"%s\" cannot depend on \"%s\", which is temporary", entry_kind_name(draft->kind),
                             draft->name, needed->name);
        if (!catalog_lock(cx, needed, LOCK_ACCESS_SHARE))
            return NULL;
    }
    return catalog_install(cx, draft);
}

static const CatalogEntry *temporary_schema(Context *cx)
{
    const CatalogEntry *schema = catalog_schema(cx, "pg_temp");
    if (schema)
        return schema;
    if (!privileges_require_database(cx, PRIVILEGE_TEMPORARY))
        return NULL;
    CatalogEntry *draft = entry_draft(cx, ENTRY_SCHEMA, NULL, cx->services->temporary_schema);
    draft->lifetime = LIFETIME_SESSION;
    draft->owner = cx->services->session_user;
    list_push(cx->arena, &draft->acl, (AclItem){0, draft->owner, PRIVILEGE_USAGE | PRIVILEGE_CREATE});
    return catalog_put(cx, draft);
}

const CatalogEntry *catalog_creation_schema(Context *cx, const CatalogName *name, bool temporary)
{
    const SessionServices *session = cx->services;
    const char *wanted = name->schema;
    if (!wanted && (temporary || (session->search_path.count && strcmp(session->search_path.items[0], "pg_temp") == 0)))
        wanted = "pg_temp";
    if (wanted && (strcmp(wanted, "pg_temp") == 0 || strcmp(wanted, session->temporary_schema) == 0))
        return temporary_schema(cx);

    EntryList path = catalog_search_path(cx, false);
    if (!wanted && path.count == 0)
        return fail_null_at(cx, SQLSTATE_INVALID_SCHEMA_NAME, name->position,
                            "no schema has been selected to create in");
    const CatalogEntry *schema = wanted ? catalog_require_schema(cx, wanted, name->position) : path.items[0];
    if (!schema)
        return NULL;
    if (temporary || schema->lifetime == LIFETIME_SESSION)
        return fail_null_at(cx, SQLSTATE_INVALID_TABLE_DEFINITION, name->position, "%s",
                            temporary ? "cannot create temporary relation in non-temporary schema"
                                      : "cannot create relations in temporary schemas of other sessions");
    if (schema->lifetime == LIFETIME_RUN)
        return fail_null(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied to create \"%s.%s\"", schema->name,
                         name->name);
    return privileges_require(cx, schema, 0, PRIVILEGE_CREATE) ? schema : NULL;
}

const char *catalog_choose_name(Context *cx, Oid schema, Oid table, const char *first, const char *second,
                                const char *label)
{
    for (int attempt = 0;; attempt++) {
        const char *ending = attempt ? format(cx, "%s%d", label, attempt) : label;
        Text parts[] = {text_of(first), text_of(second ? second : "")};
        size_t room = MAX_NAME_BYTES - strlen(ending) - (second ? 2 : 1);
        while (parts[0].length + parts[1].length > room) {
            Text *longer = &parts[parts[1].length >= parts[0].length];
            *longer = utf8_clip(*longer, longer->length - 1);
        }
        const char *name =
            format(cx, "%.*s%s%.*s_%s", TEXT_ARGS(parts[0]), second ? "_" : "", TEXT_ARGS(parts[1]), ending);
        if (!catalog_child(cx, NAMES_RELATION, schema, name) && !catalog_child(cx, NAMES_CONSTRAINT, table, name))
            return name;
    }
}
