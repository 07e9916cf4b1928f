/* First all that will go is found and locked, and only then is anything removed. */
#include "engine/commands/drop.h"
#include "engine/base/name_map.h"
#include "engine/commands/roles.h"
#include "engine/functions/services.h"

/* A whole entry, or a part of one. */
typedef struct Victim {
    const CatalogEntry *entry;
    int column;        /* its number, or 0 */
    bool only_default; /* of that column */
} Victim;

typedef struct Casualty {
    Victim victim, cause;
} Casualty;

typedef struct Demolition {
    LIST(Victim) victims;
    NameMap doomed; /* by key_of() */
    size_t followed;
    LIST(Casualty) casualties; /* those that go only by CASCADE, unless they turn out to be doomed anyway */
} Demolition;

static Text key_of(Context *cx, Victim victim)
{
    uint32_t key[] = {victim.entry->oid, (uint32_t)victim.column, victim.only_default};
    return (Text){arena_copy(cx->arena, key, sizeof(key)), sizeof(key)};
}

static bool is_doomed(Context *cx, const Demolition *demolition, Victim victim)
{
    return name_map_get(&demolition->doomed, key_of(cx, (Victim){victim.entry})) ||
           name_map_get(&demolition->doomed, key_of(cx, (Victim){victim.entry, victim.column})) ||
           name_map_get(&demolition->doomed, key_of(cx, victim));
}

static void doom(Context *cx, Demolition *demolition, Victim victim)
{
    if (!is_doomed(cx, demolition, victim)) {
        *name_map_slot(&demolition->doomed, key_of(cx, victim)) = demolition;
        shared_hold(cx->arena, victim.entry);
        list_push(cx->arena, &demolition->victims, victim);
    }
}

static const Column *column_of(Victim victim)
{
    return &victim.entry->columns.items[entry_column_numbered(victim.entry, victim.column)];
}

static const char *describe(Context *cx, Victim victim)
{
    const char *whole = entry_description(cx, victim.entry);
    if (!victim.column)
        return whole;
    return format(cx, "%scolumn %s of %s", victim.only_default ? "default value for " : "",
                  column_of(victim)->field.name, whole);
}

/* The part of an entry that cannot stay without what it depends on. */
static Victim dependent_part(Context *cx, const CatalogEntry *dependent, const Dependency *dependency)
{
    Victim part = {dependent, dependent->kind == ENTRY_TABLE ? dependency->from_column : 0};
    if (part.column)
        part.only_default =
            field_type_oid(cx, &column_of(part)->field) != dependency->on && !column_of(part)->generated_sql;
    return part;
}

/* The table whose entry or rows change when this one goes. */
static Oid host_of(const CatalogEntry *entry)
{
    if (entry->kind == ENTRY_INDEX)
        return entry->index.table;
    return entry->kind == ENTRY_CONSTRAINT ? entry->parent : 0;
}

static bool follow(Context *cx, Demolition *demolition, Victim victim)
{
    const CatalogEntry *entry = victim.entry;
    if (!catalog_lock(cx, entry, LOCK_ACCESS_EXCLUSIVE) ||
        (host_of(entry) && !catalog_lock(cx, catalog_get(cx, host_of(entry)), LOCK_ACCESS_EXCLUSIVE)))
        return false;
    if (victim.only_default)
        return true;
    FOR_EACH (dependent, catalog_dependents(cx, entry->oid)) {
        if (dependent->parent == entry->oid && !victim.column) {
            if (dependent->kind == ENTRY_CONSTRAINT || dependent->kind == ENTRY_INDEX)
                doom(cx, demolition, (Victim){dependent});
            else
                list_push(cx->arena, &demolition->casualties, (Casualty){{dependent}, victim});
        }
        for (size_t i = 0; i < dependent->dependencies.count; i++) {
            const Dependency *dependency = &dependent->dependencies.items[i];
            if (dependency->on != entry->oid || (victim.column && dependency->column != victim.column))
                continue;
            if (dependency->kind == DEPENDENCY_NORMAL)
                list_push(cx->arena, &demolition->casualties,
                          (Casualty){dependent_part(cx, dependent, dependency), victim});
            else
                doom(cx, demolition, (Victim){dependent});
        }
    }
    ColumnNumbers generated = {0};
    if (victim.column && !columns_generated_from(cx, entry, victim.column, &generated))
        return false;
    FOR_EACH (number, generated)
        list_push(cx->arena, &demolition->casualties, (Casualty){{entry, number}, victim});
    return true;
}

static bool follow_all(Context *cx, Demolition *demolition)
{
    while (demolition->followed < demolition->victims.count)
        if (!follow(cx, demolition, demolition->victims.items[demolition->followed++]))
            return false;
    return true;
}

static bool find_victims(Context *cx, Demolition *demolition, DropBehavior behavior)
{
    enum { MOST_LISTED = 100 };
    Buffer lines = {cx->arena};
    size_t count = 0, named = demolition->victims.count;
    if (!follow_all(cx, demolition))
        return false;
    for (size_t i = 0; i < demolition->casualties.count; i++) {
        Casualty casualty = demolition->casualties.items[i];
        if (is_doomed(cx, demolition, casualty.victim))
            continue;
        if (count++ < MOST_LISTED && behavior == DROP_RESTRICT)
            buffer_printf(&lines, "%s%s depends on %s", lines.length ? "\n" : "", describe(cx, casualty.victim),
                          describe(cx, casualty.cause));
        else if (count <= MOST_LISTED && behavior == DROP_CASCADE)
            buffer_printf(&lines, "%sdrop cascades to %s", lines.length ? "\n" : "", describe(cx, casualty.victim));
        doom(cx, demolition, casualty.victim);
        if (!follow_all(cx, demolition))
            return false;
    }
    if (count > 0 && behavior == DROP_RESTRICT)
        return error_set(cx, SQLSTATE_DEPENDENT_OBJECTS_STILL_EXIST, .detail = buffer_string(&lines),
                         .message = named > 1 ? "cannot drop desired object(s) because other objects depend on them"
                                              : format(cx, "cannot drop %s because other objects depend on it",
                                                       describe(cx, demolition->victims.items[0])),
                         .hint = "Use DROP ... CASCADE to drop the dependent objects too.");
    if (count > 0 && behavior == DROP_CASCADE)
        notice_set(
            cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION, .detail = count > 1 ? buffer_string(&lines) : NULL,
            .message = count > 1 ? format(cx, "drop cascades to %zu other objects", count) : buffer_string(&lines));
    return true;
}

void forget_cached(Context *cx, const CatalogEntry *relation)
{
    cache_uncache(cx->services->cache, relation->oid, NULL);
}

static void remove_oid(OidList *list, Oid oid)
{
    size_t kept = 0;
    FOR_EACH (item, *list)
        if (item != oid)
            list->items[kept++] = item;
    list->count = kept;
}

static bool detach(Context *cx, const CatalogEntry *entry, const CatalogEntry *host)
{
    CatalogEntry *draft = entry_edit(cx, host);
    remove_oid(entry->kind == ENTRY_INDEX ? &draft->indexes : &draft->constraints, entry->oid);
    if (entry->kind == ENTRY_INDEX) {
        Table *rows = table_edit(cx, snapshot_table(cx->transaction->work.view, host->oid));
        table_drop_index(cx, rows, entry->oid);
        transaction_set_table(cx, host->oid, table_seal(cx, rows));
    }
    return catalog_put(cx, draft) != NULL;
}

static bool remove_whole(Context *cx, const Demolition *demolition, const CatalogEntry *entry)
{
    const CatalogEntry *host = host_of(entry) ? catalog_get(cx, host_of(entry)) : NULL;
    if (host && !is_doomed(cx, demolition, (Victim){host}) && !detach(cx, entry, host))
        return false;
    if (entry->columns.count > 0 || entry->kind == ENTRY_FILE_TABLE)
        forget_cached(cx, entry);
    catalog_remove(cx, entry);
    return true;
}

static bool remove_part(Context *cx, Victim victim)
{
    const CatalogEntry *table = catalog_get(cx, victim.entry->oid);
    int position = table ? entry_column_numbered(table, victim.column) : -1;
    if (position < 0)
        return true;
    CatalogEntry *draft = entry_edit(cx, table);
    Column *column = &draft->columns.items[position];
    if (!victim.only_default)
        column->field = (Field){.type = &type_void}; /* so that it depends on nothing */
    if (!column_set_default(cx, draft, column, NULL, (Text){0}))
        return false;
    if (victim.only_default)
        return catalog_put(cx, draft) != NULL;
    memmove(column, column + 1, (--draft->columns.count - (size_t)position) * sizeof(Column));
    forget_cached(cx, table);
    SegmentList rows;
    return table_rows_without(cx, table, position, &rows) && catalog_put(cx, draft) &&
           table_replace_rows(cx, draft, rows);
}

static bool demolish(Context *cx, Demolition *demolition, DropBehavior behavior)
{
    if (!find_victims(cx, demolition, behavior))
        return false;
    for (size_t i = demolition->victims.count; i-- > 0;)
        if (!demolition->victims.items[i].column && !remove_whole(cx, demolition, demolition->victims.items[i].entry))
            return false;
    for (size_t i = demolition->victims.count; i-- > 0;)
        if (demolition->victims.items[i].column && !remove_part(cx, demolition->victims.items[i]))
            return false;
    return true;
}

bool drop_entries(Context *cx, EntryList entries, DropBehavior behavior)
{
    Demolition demolition = {.doomed = {cx->arena}};
    FOR_EACH (entry, entries)
        doom(cx, &demolition, (Victim){entry});
    return demolish(cx, &demolition, behavior);
}

bool drop_column(Context *cx, Oid table, int number, DropBehavior behavior)
{
    Demolition demolition = {.doomed = {cx->arena}};
    doom(cx, &demolition, (Victim){catalog_get(cx, table), number});
    return demolish(cx, &demolition, behavior);
}

static bool require_separable(Context *cx, const CatalogEntry *entry)
{
    for (size_t i = 0; i < entry->dependencies.count; i++) {
        const Dependency *dependency = &entry->dependencies.items[i];
        if (dependency->kind != DEPENDENCY_INTERNAL)
            continue;
        const char *owner = describe(cx, (Victim){catalog_get(cx, dependency->on), dependency->column});
        return error_set(
            cx, SQLSTATE_DEPENDENT_OBJECTS_STILL_EXIST, .hint = format(cx, "You can drop %s instead.", owner),
            .message = format(cx, "cannot drop %s because %s requires it", entry_description(cx, entry), owner));
    }
    return true;
}

bool command_drop(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    TargetKind kind = statement->targets.items[0].kind;
    command->tag = format(cx, "DROP %s", target_tag(kind));
    if (kind == TARGET_ROLE)
        return roles_drop(cx, statement);
    EntryList entries = {0};
    for (size_t i = 0; i < statement->targets.count; i++) {
        const CatalogEntry *entry;
        if (!target_find(cx, &statement->targets.items[i], statement->if_exists, &entry) ||
            (entry && !(claim_entry(cx, entry, LOCK_ACCESS_EXCLUSIVE) && require_separable(cx, entry))))
            return false;
        if (entry)
            list_push(cx->arena, &entries, entry);
    }
    return drop_entries(cx, entries, statement->cascade ? DROP_CASCADE : DROP_RESTRICT);
}
