#include "engine/storage/store.h"
#include "engine/storage/commit.h"
#include "engine/storage/counters.h"

static void destroy_snapshot(Shared *object)
{
    const Snapshot *snapshot = (const Snapshot *)object;
    shared_release(snapshot->catalog);
    shared_release(snapshot->tables);
    shared_free(object);
}

const Snapshot *snapshot_make(Arena *holder, const Tree *catalog, const Tree *tables)
{
    Snapshot *snapshot = shared_create(holder, sizeof(Snapshot), destroy_snapshot);
    snapshot->catalog = shared_retain(catalog);
    snapshot->tables = shared_retain(tables);
    return snapshot;
}

typedef struct LastingArena {
    Arena arena;
    struct LastingArena *next;
} LastingArena;

static void close_store(void *resource)
{
    Store *store = resource;
    shared_release(store->latest);
    shared_release(store->listed_catalog);
    for (LastingArena *lasting = store->lasting, *next; lasting; lasting = next) {
        next = lasting->next;
        arena_free(&lasting->arena);
    }
    pthread_mutex_destroy(&store->mutex);
}

Store *store_create(Arena *arena, Oid first_oid)
{
    Store *store = NEW(arena, Store);
    store->next_oid = first_oid;
    pthread_mutex_init(&store->mutex, NULL);
    arena_defer(arena, close_store, store);
    store->counters = counters_create(arena);
    store_publish(store, snapshot_make(arena, NULL, NULL));
    store->committer = committer_start(arena, store);
    return store->committer ? store : NULL;
}

Arena *store_lasting_arena(Store *store)
{
    Arena arena = {0};
    LastingArena *lasting = NEW(&arena, LastingArena);
    lasting->arena = arena;
    lasting->next = atomic_exchange(&store->lasting, lasting);
    return &lasting->arena;
}

const Snapshot *store_retain_latest(Store *store)
{
    pthread_mutex_lock(&store->mutex);
    const Snapshot *latest = shared_retain(store->latest);
    pthread_mutex_unlock(&store->mutex);
    return latest;
}

const Snapshot *store_latest(Store *store, Arena *holder)
{
    return shared_adopt(holder, store_retain_latest(store));
}

void store_publish(Store *store, const Snapshot *snapshot)
{
    pthread_mutex_lock(&store->mutex);
    const Snapshot *previous = store->latest;
    store->latest = shared_retain(snapshot);
    pthread_mutex_unlock(&store->mutex);
    shared_release(previous);
}

/* Locks keep two transactions from changing one catalog key, or one of them from replacing the other's table. */
static const Snapshot *replay(Context *cx, const Workspace *work, const Snapshot *latest, bool compact)
{
    const Tree *catalog = work->view->catalog;
    if (latest->catalog != work->base->catalog) {
        TreeChanges changes = tree_changes(cx->arena, work->base->catalog, catalog);
        catalog = latest->catalog;
        for (size_t i = 0; i < changes.count; i++)
            catalog = tree_put(cx->arena, catalog, changes.items[i].key, changes.items[i].after);
    }

    const Tree *tables = latest->tables;
    TreeChanges changes = tree_changes(cx->arena, work->base->tables, work->view->tables);
    for (size_t i = 0; i < changes.count; i++) {
        TreeChange change = changes.items[i];
        const Table *base = change.before, *view = change.after, *committed = tree_get(tables, change.key);
        bool rebased = base && view && committed != base && view->shape->lineage == base->shape->lineage;
        if (rebased || (view && compact)) {
            Table *draft = rebased ? table_rebase(cx, base, view, committed) : table_edit(cx, view);
            if (compact && !table_compact(cx, draft, 0))
                return NULL;
            view = table_seal(cx, draft);
        }
        tables = tree_put(cx->arena, tables, change.key, view);
    }
    return snapshot_make(cx->arena, catalog, tables);
}

const Snapshot *workspace_replay(Context *cx, const Workspace *work, const Snapshot *latest)
{
    return work->view == work->base ? latest : replay(cx, work, latest, false);
}

const Snapshot *workspace_settle(Context *cx, const Workspace *work, const Snapshot *latest)
{
    return work->view == work->base ? latest : replay(cx, work, latest, true);
}
