#include "engine/system/relations.h"
#include "engine/catalog/edit.h"
#include "engine/plan/expr.h"
#include "engine/system/scan.h"
#include <pthread.h>

extern const SystemRelations table_catalogs, table_views, key_catalogs, type_catalogs, function_catalogs, role_catalogs,
    dependency_catalogs, server_state_views, empty_catalogs, standard_table_views, standard_key_views,
    standard_domain_views, standard_other_views, session_views, lock_views, table_statistics_views,
    column_statistics_views, machinery_views, standard_privilege_views, standard_usage_views, standard_empty_views;

static const SystemRelations *const groups[] = {
    &table_catalogs,
    &table_views,
    &key_catalogs,
    &type_catalogs,
    &function_catalogs,
    &role_catalogs,
    &dependency_catalogs,
    &server_state_views,
    &empty_catalogs,
    &standard_table_views,
    &standard_key_views,
    &standard_domain_views,
    &standard_other_views,
    &session_views,
    &lock_views,
    &table_statistics_views,
    &column_statistics_views,
    &machinery_views,
    &standard_privilege_views,
    &standard_usage_views,
    &standard_empty_views,
};

enum { FIRST_VIEW_OID = 13001 };

static void declare_column(Context *cx, DeclaredRelation *declared, char *text)
{
    text += strspn(text, " ");
    const char *name = strsep(&text, " ");
    bool is_nullable = strchr(text, '?') || !declared->declaration->oid, is_transient = strchr(text, '!');
    const Type *type = type_by_name(strsep(&text, "?!="));
    if (text)
        text += strspn(text, "?!=");
    Datum fallback = {.is_null = is_nullable && !(text && *text)};
    if (text && *text)
        type->input(cx, type, NO_TYPMOD, text_of(text), &fallback.value);
    list_push(cx->arena, &declared->relation.columns, (Field){name, type, NO_TYPMOD, !is_nullable});
    list_push(cx->arena, &declared->columns, (DeclaredColumn){fallback, is_transient});
}

static int column_named(const Relation *relation, const char *name)
{
    for (size_t i = 0; name && i < relation->columns.count; i++)
        if (strcmp(relation->columns.items[i].name, name) == 0)
            return (int)i;
    assert(!name);
    return NO_SYSTEM_COLUMN;
}

static DeclaredRelation *declare(Context *cx, const SystemRelation *declaration, Oid oid, Oid schema)
{
    Relation relation = {&system_relation_kind, declaration->name, oid, .is_ordered = declaration->flags & ORDERED};
    DeclaredRelation *declared = MAKE(cx->arena, DeclaredRelation, relation, declaration, schema);
    char *rest = arena_string(cx->arena, declaration->columns);
    for (char *column; (column = strsep(&rest, ","));)
        declare_column(cx, declared, column);
    declared->oid_column = column_named(&declared->relation, declaration->entries.oid_column);
    declared->name_column = column_named(&declared->relation, declaration->entries.name_column);
    return declared;
}

/* Made once, and kept for the life of the process. */
static Arena arena;
static LIST(const DeclaredRelation *) all;

static void declare_all(void)
{
    Context cx = context_make(&arena);
    Oid next_view = FIRST_VIEW_OID;
    size_t kept_count = 0;
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        for (size_t i = 0; i < groups[group]->count; i++) {
            const SystemRelation *declaration = &groups[group]->items[i];
            DeclaredRelation *declared =
                declare(&cx, declaration, declaration->oid ? declaration->oid : next_view++, groups[group]->schema);
            if (declaration->flags & KEPT)
                declared->kept_number = kept_count++;
            list_push(&arena, &all, declared);
        }
    }
    assert(kept_count <= MOST_KEPT_RELATIONS);
}

void system_relations_install(Context *cx)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, declare_all);
    FOR_EACH (declared, all) {
        const Relation *relation = &declared->relation;
        CatalogEntry draft = {.kind = ENTRY_SYSTEM_RELATION,
                              .oid = relation->oid,
                              .parent = declared->schema,
                              .name = relation->name,
                              .owner = OID_SUPERUSER,
                              .lifetime = LIFETIME_RUN,
                              .system = {relation, !declared->declaration->oid}};
        FOR_EACH (field, relation->columns)
            list_push(cx->arena, &draft.columns, (Column){field, ++draft.last_column_number});
        catalog_install(cx, &draft);
    }
}
