#include "engine/base/identifier.h"
#include "engine/catalog/domains.h"
#include "engine/catalog/keys.h"
#include "engine/catalog/listing.h"
#include "engine/catalog/privileges.h"
#include "engine/catalog/row_types.h"
#include "engine/functions/services.h"

static EntryList entries_under(Context *cx, uint64_t major)
{
    TreeChanges found = tree_changes_under(cx->arena, NULL, catalog_of(cx), major);
    EntryList entries = {arena_allocate(cx->arena, found.count * sizeof(CatalogEntry *)), found.count};
    for (size_t i = 0; i < found.count; i++)
        entries.items[i] = found.items[i].after;
    return entries;
}

const CatalogEntry *catalog_get(Context *cx, Oid oid)
{
    const CatalogListing *listing = tree_memo(catalog_of(cx));
    if (!listing)
        return tree_get(catalog_of(cx), key_by_oid(oid));
    const ListedEntry *listed = listing_find(listing, oid);
    return listed ? listed->entry : NULL;
}

const CatalogEntry *catalog_get_kind(Context *cx, Oid oid, EntryKind kind)
{
    const CatalogEntry *entry = catalog_get(cx, oid);
    return entry && entry->kind == kind ? entry : NULL;
}

EntryList catalog_list_of(Context *cx, unsigned kinds)
{
    const CatalogListing *listing = catalog_listing(cx);
    EntryList entries = {arena_allocate(cx->arena, catalog_count_of(cx, kinds) * sizeof(CatalogEntry *))};
    for (const CatalogPage *page = listing->pages; page < listing->pages + listing->page_count; page++)
        for (size_t i = 0; kinds & page->kinds && i < page->count; i++)
            if (kinds & KIND_BIT(page->items[i].kind))
                entries.items[entries.count++] = page->items[i].entry;
    return entries;
}

size_t catalog_count_of(Context *cx, unsigned kinds)
{
    const CatalogListing *listing = catalog_listing(cx);
    size_t count = 0;
    for (; kinds; kinds &= kinds - 1)
        count += listing->kind_counts[__builtin_ctz(kinds)];
    return count;
}

EntryList catalog_list(Context *cx)
{
    return catalog_list_of(cx, ALL_KINDS);
}

EntryList catalog_dependents(Context *cx, Oid oid)
{
    return entries_under(cx, key_by_dependency(oid));
}

static bool is_child(const CatalogEntry *entry, NameSpace space, Oid parent, const char *name)
{
    return entry->parent == parent && entry_name_space(entry->kind) == space && strcmp(entry->name, name) == 0;
}

EntryList catalog_children(Context *cx, NameSpace space, Oid parent, const char *name)
{
    EntryList entries = entries_under(cx, key_by_name(space, parent, name_hash(name)));
    size_t kept = 0;
    FOR_EACH (entry, entries)
        if (is_child(entry, space, parent, name))
            entries.items[kept++] = entry;
    entries.count = kept;
    return entries;
}

const CatalogEntry *catalog_child(Context *cx, NameSpace space, Oid parent, const char *name)
{
    const CatalogEntry *any = tree_any_under(catalog_of(cx), key_by_name(space, parent, name_hash(name)));
    if (!any || is_child(any, space, parent, name))
        return any;
    EntryList entries = catalog_children(cx, space, parent, name);
    return entries.count ? entries.items[0] : NULL;
}

const CatalogEntry *catalog_schema(Context *cx, const char *name)
{
    if (cx->services && strcmp(name, "pg_temp") == 0)
        name = cx->services->temporary_schema;
    return catalog_child(cx, NAMES_SCHEMA, 0, name);
}

const CatalogEntry *catalog_require_schema(Context *cx, const char *name, int position)
{
    const CatalogEntry *schema = catalog_schema(cx, name);
    return schema ? schema
                  : fail_null_at(cx, SQLSTATE_INVALID_SCHEMA_NAME, position, "schema \"%s\" does not exist", name);
}

static bool lists(EntryList entries, const CatalogEntry *wanted)
{
    FOR_EACH (entry, entries)
        if (entry == wanted)
            return true;
    return false;
}

EntryList catalog_search_path(Context *cx, bool implicit)
{
    EntryList chosen = {0}, path = {0};
    if (!cx->services)
        return chosen;
    FOR_EACH (name, cx->services->search_path) {
        const CatalogEntry *schema = catalog_schema(cx, strcmp(name, "$user") ? name : cx->services->current_user_name);
        if (schema && !lists(chosen, schema) &&
            privileges_held(cx, schema, cx->services->current_user, PRIVILEGE_USAGE))
            list_push(cx->arena, &chosen, schema);
    }
    if (!implicit)
        return chosen;
    const CatalogEntry *first[] = {catalog_schema(cx, "pg_temp"), catalog_get(cx, OID_PG_CATALOG)};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (first[i] && !lists(chosen, first[i]))
            list_push(cx->arena, &path, first[i]);
    FOR_EACH (schema, chosen)
        list_push(cx->arena, &path, schema);
    return path;
}

static EntryList schemas_for(Context *cx, const CatalogName *name)
{
    if (!name->schema)
        return catalog_search_path(cx, true);
    const CatalogEntry *schema = catalog_schema(cx, name->schema);
    return (EntryList){arena_copy(cx->arena, &schema, sizeof(schema)), schema != NULL};
}

/* The OIDs of the system's views differ between releases, and its names never do. */
static const CatalogEntry *bound_entry(Context *cx, const Binding *binding)
{
    if (binding->oid >= FIRST_USER_OID)
        return catalog_get(cx, binding->oid);
    const CatalogEntry *schema = catalog_schema(cx, binding->schema);
    return schema ? catalog_child(cx, NAMES_RELATION, schema->oid, binding->name) : NULL;
}

/* What the name stood for when the text was written. */
static EntryList bound_entries(Context *cx, NameSpace space, const CatalogName *name)
{
    EntryList entries = {0};
    for (size_t i = 0; name->within && i < name->within->bindings.count; i++) {
        const Binding *binding = &name->within->bindings.items[i];
        if (strcmp(binding->name, name->name) != 0 ||
            (name->schema ? strcmp(binding->schema, name->schema) != 0 : !binding->visible))
            continue;
        const CatalogEntry *entry = bound_entry(cx, binding);
        if (entry && entry_name_space(entry->kind) == space)
            list_push(cx->arena, &entries, entry);
    }
    return entries;
}

const CatalogEntry *catalog_find(Context *cx, NameSpace space, const CatalogName *name)
{
    if (space == NAMES_ROLE || space == NAMES_SCHEMA)
        return catalog_child(cx, space, 0, name->name);
    FOR_EACH (entry, bound_entries(cx, space, name))
        return entry;
    FOR_EACH (schema, schemas_for(cx, name)) {
        const CatalogEntry *entry = catalog_child(cx, space, schema->oid, name->name);
        if (entry)
            return entry;
    }
    return NULL;
}

EntryList catalog_find_functions(Context *cx, const CatalogName *name)
{
    EntryList functions = bound_entries(cx, NAMES_FUNCTION, name);
    if (functions.count > 0)
        return functions;
    FOR_EACH (schema, schemas_for(cx, name))
        if (name->schema || schema->lifetime != LIFETIME_SESSION)
            FOR_EACH (function, catalog_children(cx, NAMES_FUNCTION, schema->oid, name->name))
                list_push(cx->arena, &functions, function);
    return functions;
}

static const Type *type_of_entry(Context *cx, const CatalogEntry *entry)
{
    if (entry && entry->kind == ENTRY_RANGE)
        return entry->range.type;
    if (entry && entry->kind == ENTRY_DOMAIN)
        return domain_type(cx, entry);
    return entry && entry->kind == ENTRY_ENUM ? entry->enumeration.type : catalog_row_type(cx, entry);
}

static const Type *find_user_type(Context *cx, const CatalogName *name)
{
    const CatalogEntry *entry = catalog_find(cx, NAMES_TYPE, name);
    return type_of_entry(cx, entry ? entry : catalog_find(cx, NAMES_RELATION, name));
}

/* The columns of information_schema have these types, where PostgreSQL's have domains over them. */
static const Type *find_standard_type(const CatalogName *name)
{
    static const Field aliases[] = {{"cardinal_number", &type_int4},
                                    {"character_data", &type_varchar},
                                    {"sql_identifier", &type_name},
                                    {"time_stamp", &type_timestamptz},
                                    {"yes_or_no", &type_varchar}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].name, name->name) == 0)
            return aliases[i].type;
    return NULL;
}

const Type *catalog_find_type(Context *cx, const CatalogName *name)
{
    if (name->schema && strcmp(name->schema, "information_schema") == 0 && find_standard_type(name))
        return find_standard_type(name);
    FOR_EACH (entry, bound_entries(cx, NAMES_TYPE, name)) /* even if a type of that name has since been built in */
        return type_of_entry(cx, entry);
    const Type *type = !name->schema || strcmp(name->schema, "pg_catalog") == 0 ? type_by_name(name->name) : NULL;
    type = type ? type : find_user_type(cx, name);
    if (type || name->name[0] != '_')
        return type;
    type = find_user_type(cx, &(CatalogName){name->schema, name->name + 1, .within = name->within});
    return type ? type->array : NULL;
}

/* An enum's array has the next OID. */
const Type *catalog_type(Context *cx, Oid oid)
{
    const Type *type = oid < FIRST_USER_OID ? type_by_oid(oid) : NULL;
    type = type ? type : type_of_entry(cx, catalog_get(cx, oid));
    if (type)
        return type;
    type = type_of_entry(cx, catalog_get(cx, oid & ROW_ARRAY_OID_BIT ? oid - ROW_ARRAY_OID_BIT : oid - 1));
    return type && type->array->oid == oid ? type->array : NULL;
}

const CatalogEntry *catalog_require_relation(Context *cx, const CatalogName *name)
{
    const CatalogEntry *entry = catalog_find(cx, NAMES_RELATION, name);
    if (entry && name->schema && !name->within &&
        !privileges_require(cx, catalog_get(cx, entry->parent), 0, PRIVILEGE_USAGE))
        return NULL;
    if (entry)
        return entry;
    NearestName nearest = {.wanted = name->name};
    FOR_EACH (schema, schemas_for(cx, name))
        FOR_EACH (other, catalog_dependents(cx, schema->oid))
            if (other->columns.count > 0 || other->kind == ENTRY_FILE_TABLE)
                nearest_name_offer(&nearest, other->name);
    const char *shown = name->schema ? format(cx, "%s.%s", name->schema, name->name) : name->name;
    error_store(cx, &(Error){SQLSTATE_UNDEFINED_TABLE, format(cx, "relation \"%s\" does not exist", shown),
                             .hint = nearest.best ? format(cx, "Did you mean \"%s\"?", nearest.best) : NULL,
                             .position = name->position});
    return NULL;
}

bool catalog_is_visible(Context *cx, const CatalogEntry *entry)
{
    CatalogName name = {.name = entry->name};
    if (entry->kind == ENTRY_FUNCTION) {
        FOR_EACH (function, catalog_find_functions(cx, &name))
            if (entry_same_arguments(function, entry))
                return function->oid == entry->oid;
        return false;
    }
    const CatalogEntry *found = catalog_find(cx, entry_name_space(entry->kind), &name);
    return entry->kind == ENTRY_CONSTRAINT || (found && found->oid == entry->oid);
}

/* The entry itself is read only when a schema before its own has a name with the same hash. */
Visibility catalog_relation_visibility(Context *cx, OidList path, Oid oid)
{
    const ListedEntry *listed = listing_find(catalog_listing(cx), oid);
    if (listed && listed->kind == ENTRY_COMPOSITE)
        return catalog_is_visible(cx, listed->entry) ? VISIBILITY_VISIBLE : VISIBILITY_HIDDEN;
    if (!listed || entry_name_space(listed->kind) != NAMES_RELATION)
        return VISIBILITY_ABSENT;
    FOR_EACH (schema, path) {
        if (schema == listed->parent)
            return VISIBILITY_VISIBLE;
        if (tree_any_under(catalog_of(cx), key_by_name(NAMES_RELATION, schema, listed->name_hash)) &&
            catalog_child(cx, NAMES_RELATION, schema, listed->entry->name))
            break;
    }
    return VISIBILITY_HIDDEN;
}

const char *catalog_sql_name(Context *cx, const CatalogEntry *entry)
{
    const char *name = identifier_quoted(cx, entry->name);
    if (catalog_is_visible(cx, entry))
        return name;
    return format(cx, "%s.%s", identifier_quoted(cx, catalog_get(cx, entry->parent)->name), name);
}

const char *catalog_column_name(const CatalogEntry *within, const CatalogEntry *entry, size_t column)
{
    const Column *wanted = &entry->columns.items[column];
    for (size_t i = 0; within && i < within->bindings.count; i++) {
        const Binding *binding = &within->bindings.items[i];
        if (binding->oid != entry->oid || entry->kind == ENTRY_SYSTEM_RELATION)
            continue;
        for (size_t j = 0; j < binding->column_numbers.count; j++)
            if (binding->column_numbers.items[j] == wanted->number)
                return binding->column_names.items[j];
        return NULL;
    }
    return wanted->field.name;
}

const char *catalog_default_sql(Context *cx, const Column *column)
{
    return column->sequence ? format(cx, "pg_catalog.nextval('%u'::pg_catalog.regclass)", column->sequence)
                            : column->default_sql;
}

const CatalogEntry *catalog_primary_key(Context *cx, const CatalogEntry *table)
{
    for (size_t i = 0; i < table->constraints.count; i++) {
        const CatalogEntry *constraint = catalog_get(cx, table->constraints.items[i]);
        if (constraint->constraint.rule == RULE_PRIMARY_KEY)
            return constraint;
    }
    return NULL;
}
