/* Statements that no session is using, by their text. Taking one removes it, so nothing in a plan is ever shared
 * between sessions, and a text that many run at once is there several times. A new arrival in a full set pushes out
 * the one that has waited longest. */
#include "engine/base/hash.h"
#include "engine/session/compiled.h"

enum { SETS = 64, WAYS = 8, LARGEST_BYTES = 256 << 10 };

typedef struct PoolSet {
    pthread_mutex_t mutex;
    size_t count;
    Compiled *ways[WAYS]; /* the oldest first */
} PoolSet;

struct PlanPool {
    PoolSet sets[SETS];
};

static void destroy(void *resource)
{
    PlanPool *pool = resource;
    for (PoolSet *set = pool->sets; set < pool->sets + SETS; set++) {
        for (size_t i = 0; i < set->count; i++)
            compiled_destroy(set->ways[i]);
        pthread_mutex_destroy(&set->mutex);
    }
}

PlanPool *plan_pool_create(Arena *arena)
{
    PlanPool *pool = NEW(arena, PlanPool);
    for (size_t i = 0; i < SETS; i++)
        pthread_mutex_init(&pool->sets[i].mutex, NULL);
    arena_defer(arena, destroy, pool);
    return pool;
}

uint64_t plan_pool_hash(Text sql, uint64_t environment)
{
    return hash_bytes(sql.data, sql.length) ^ environment;
}

static Compiled *remove_way(PoolSet *set, size_t way)
{
    Compiled *removed = set->ways[way];
    memmove(&set->ways[way], &set->ways[way + 1], (--set->count - way) * sizeof(Compiled *));
    return removed;
}

Compiled *plan_pool_give(PlanPool *pool, Compiled *compiled)
{
    if (compiled->arena.held + compiled->script->arena.held > LARGEST_BYTES)
        return compiled;
    PoolSet *set = &pool->sets[compiled->hash % SETS];
    pthread_mutex_lock(&set->mutex);
    Compiled *evicted = set->count == WAYS ? remove_way(set, 0) : NULL;
    set->ways[set->count++] = compiled;
    pthread_mutex_unlock(&set->mutex);
    return evicted;
}

static bool same_types(TypeList a, TypeList b)
{
    return a.count == b.count && (a.count == 0 || memcmp(a.items, b.items, a.count * sizeof(Type *)) == 0);
}

Compiled *plan_pool_take(Context *cx, Text sql, TypeList declared, bool infers)
{
    const Session *session = session_of(cx);
    uint64_t hash = plan_pool_hash(sql, session_environment(session));
    PoolSet *set = &session->database->plans->sets[hash % SETS];
    Compiled *found = NULL;
    pthread_mutex_lock(&set->mutex);
    for (size_t way = set->count; !found && way-- > 0;) {
        const Compiled *candidate = set->ways[way];
        if (candidate->hash == hash && candidate->user == session->services.current_user &&
            candidate->infers == infers && text_equal(candidate->script->text, sql) &&
            same_types(candidate->declared, declared))
            found = remove_way(set, way);
    }
    pthread_mutex_unlock(&set->mutex);
    if (found && found->catalog != cx->transaction->work.view->catalog) {
        compiled_destroy(found);
        return NULL;
    }
    if (found)
        found->shared.references = 1;
    return shared_adopt(cx->arena, found);
}
