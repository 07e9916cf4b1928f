#include "engine/catalog/acl.h"
#include "engine/catalog/privileges.h"
#include "engine/plan/expr.h"

Privileges acl_privileges_of(EntryKind kind)
{
    switch (acl_default_kind(kind)) {
    case ENTRY_TABLE:
        return PRIVILEGE_INSERT | PRIVILEGE_SELECT | PRIVILEGE_UPDATE | PRIVILEGE_DELETE | PRIVILEGE_TRUNCATE |
               PRIVILEGE_REFERENCES | PRIVILEGE_TRIGGER | PRIVILEGE_MAINTAIN;
    case ENTRY_SEQUENCE:
        return PRIVILEGE_SELECT | PRIVILEGE_UPDATE | PRIVILEGE_USAGE;
    case ENTRY_SCHEMA:
        return PRIVILEGE_USAGE | PRIVILEGE_CREATE;
    case ENTRY_FUNCTION:
        return PRIVILEGE_EXECUTE;
    case ENTRY_ENUM:
    case ENTRY_COMPOSITE:
    case ENTRY_DOMAIN:
    case ENTRY_RANGE:
        return PRIVILEGE_USAGE;
    case ENTRY_DATABASE:
        return PRIVILEGE_CREATE | PRIVILEGE_TEMPORARY | PRIVILEGE_CONNECT;
    default:
        return 0;
    }
}

/* Password verifiers, and samples of every table's values. */
static bool holds_secrets(const CatalogEntry *relation)
{
    static const char *const names[] = {"pg_authid", "pg_shadow", "pg_statistic"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(relation->name, names[i]) == 0)
            return true;
    return false;
}

Privileges acl_public_default(const CatalogEntry *entry)
{
    switch (entry->kind) {
    case ENTRY_SYSTEM_RELATION:
    case ENTRY_VIEW:
        return entry->lifetime == LIFETIME_RUN && !holds_secrets(entry) ? PRIVILEGE_SELECT : 0;
    case ENTRY_FUNCTION:
    case ENTRY_ENUM:
    case ENTRY_COMPOSITE:
    case ENTRY_DOMAIN:
    case ENTRY_RANGE:
        return acl_privileges_of(entry->kind);
    case ENTRY_SCHEMA:
        return entry->oid && entry->oid < FIRST_USER_OID ? PRIVILEGE_USAGE : 0;
    case ENTRY_DATABASE:
        return PRIVILEGE_TEMPORARY | PRIVILEGE_CONNECT;
    default:
        return 0;
    }
}

static void grant_all(Arena *arena, Acl *acl, Acl items)
{
    FOR_EACH (item, items)
        acl_grant(arena, acl, item);
}

Acl acl_of(Arena *arena, const CatalogEntry *entry)
{
    if (entry->acl.count)
        return (Acl){arena_copy(arena, entry->acl.items, entry->acl.count * sizeof(AclItem)), entry->acl.count};
    Acl acl = {0};
    if (acl_public_default(entry))
        acl_grant(arena, &acl, (AclItem){0, entry->owner, acl_public_default(entry)});
    acl_grant(arena, &acl, (AclItem){entry->owner, entry->owner, acl_privileges_of(entry->kind)});
    return acl;
}

EntryKind acl_default_kind(EntryKind kind)
{
    return entry_name_space(kind) == NAMES_RELATION && kind != ENTRY_SEQUENCE && kind != ENTRY_INDEX ? ENTRY_TABLE
                                                                                                     : kind;
}

/* A default for all schemas replaces the kind's own, and one for the object's schema adds to that. */
Acl acl_for_new(Context *cx, const CatalogEntry *draft)
{
    const CatalogEntry *owner = catalog_get(cx, draft->owner);
    Acl general = {0}, in_schema = {0};
    for (size_t i = 0; owner && i < owner->role.default_acls.count; i++) {
        const DefaultAcl *defaults = &owner->role.default_acls.items[i];
        if (defaults->kind == acl_default_kind(draft->kind) && (!defaults->schema || defaults->schema == draft->parent))
            *(defaults->schema ? &in_schema : &general) = defaults->acl;
    }
    if (general.count + in_schema.count == 0)
        return (Acl){0};
    Acl acl = acl_of(cx->arena, &(CatalogEntry){.kind = draft->kind, .owner = draft->owner, .acl = general});
    grant_all(cx->arena, &acl, in_schema);
    return acl;
}

static AclItem *find_item(const Acl *acl, Oid grantee, Oid grantor)
{
    for (size_t i = 0; i < acl->count; i++)
        if (acl->items[i].grantee == grantee && acl->items[i].grantor == grantor)
            return &acl->items[i];
    return NULL;
}

static void drop_empty_items(Acl *acl)
{
    size_t kept = 0;
    FOR_EACH (item, *acl)
        if (item.privileges)
            acl->items[kept++] = item;
    if (kept == 0 && acl->count > 0)
        acl->items[kept++] = (AclItem){0};
    acl->count = kept;
}

void acl_grant(Arena *arena, Acl *acl, AclItem change)
{
    AclItem *item = find_item(acl, change.grantee, change.grantor);
    if (item) {
        item->privileges |= change.privileges;
        item->grantable |= change.grantable;
    } else {
        list_push(arena, acl, change);
    }
    drop_empty_items(acl);
}

void acl_revoke(Acl *acl, AclItem change)
{
    AclItem *item = find_item(acl, change.grantee, change.grantor);
    if (item) {
        item->privileges &= ~change.privileges;
        item->grantable &= ~(change.privileges | change.grantable);
    }
    drop_empty_items(acl);
}

/* Starting from the owner, finds what each item's grantor was entitled to give. A ring of grants founds nothing. */
static Privileges *founded_privileges(Context *cx, Acl acl, Oid owner)
{
    Privileges *founded = NEW_ARRAY(cx->arena, Privileges, acl.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < acl.count; i++) {
            Oid grantor = acl.items[i].grantor;
            Privileges options = grantor == owner ? acl.items[i].privileges : 0;
            for (size_t j = 0; j < acl.count; j++)
                options |= acl.items[j].grantee == grantor ? acl.items[j].grantable & founded[j] : 0;
            options &= acl.items[i].privileges;
            grew |= options != founded[i];
            founded[i] = options;
        }
    }
    return founded;
}

bool acl_revoke_unfounded(Context *cx, Acl *acl, Oid owner)
{
    const Privileges *founded = founded_privileges(cx, *acl, owner);
    bool any = false;
    for (size_t i = 0; i < acl->count; i++) {
        any |= acl->items[i].privileges != founded[i];
        acl->items[i].privileges = founded[i];
        acl->items[i].grantable &= founded[i];
    }
    drop_empty_items(acl);
    return any;
}

bool acl_mentions(Acl acl, Oid role)
{
    FOR_EACH (item, acl)
        if (item.grantee == role || item.grantor == role)
            return true;
    return false;
}
