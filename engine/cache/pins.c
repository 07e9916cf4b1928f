#include "engine/cache/pins.h"
#include "engine/cache/file_cache.h"

void pin_release(Pin *pin)
{
    if (--pin->references == 0)
        arena_free(&pin->arena);
}

static void release_owned(void *pin)
{
    pin_release(pin);
}

Pin *pin_create(Arena *owner, Oid table)
{
    Arena arena = {0};
    Pin *pin = NEW(&arena, Pin);
    *pin = (Pin){arena, 1, .table = table};
    arena_defer(owner, release_owned, pin);
    return pin;
}

void pins_add(Pins *pins, Pin *pin)
{
    pin->references++;
    pthread_mutex_lock(&pins->lock);
    pin->next = pins->first;
    pins->first = pin;
    pins->count++;
    pthread_mutex_unlock(&pins->lock);
}

static bool pin_involves(const Pin *pin, Oid table)
{
    for (size_t i = 0; i < pin->reads.count; i++)
        if (pin->reads.items[i] == table)
            return true;
    return pin->table == table || table == 0;
}

Pin *pins_take(Pins *pins, Oid table)
{
    pthread_mutex_lock(&pins->lock);
    Pin **link = &pins->first;
    while (*link && !pin_involves(*link, table))
        link = &(*link)->next;
    Pin *pin = *link;
    if (pin) {
        *link = pin->next;
        pins->count--;
    }
    pthread_mutex_unlock(&pins->lock);
    return pin;
}

bool pins_have(Pins *pins, Oid table)
{
    pthread_mutex_lock(&pins->lock);
    const Pin *pin = pins->first;
    while (pin && pin->table != table)
        pin = pin->next;
    pthread_mutex_unlock(&pins->lock);
    return pin != NULL;
}

static void release_list(void *resource)
{
    const PinList *list = resource;
    for (size_t i = 0; i < list->count; i++)
        pin_release(list->items[i]);
}

PinList pins_hold(Pins *pins, Arena *arena)
{
    size_t room = pins->count;
    if (room == 0)
        return (PinList){0};
    PinList *held = MAKE(arena, PinList, NEW_ARRAY(arena, Pin *, room));
    arena_defer(arena, release_list, held);
    pthread_mutex_lock(&pins->lock);
    for (Pin *pin = pins->first; pin && held->count < room; pin = pin->next) {
        pin->references++;
        held->items[held->count++] = pin;
    }
    pthread_mutex_unlock(&pins->lock);
    return *held;
}

static bool only_renames(const Plan *plan)
{
    if (plan->kind != PLAN_PROJECT || plan->output.count != plan_child(plan)->output.count)
        return false;
    for (size_t i = 0; i < plan->output.count; i++) {
        const Expr *value = expr_unaliased(plan->project.list.items[i]);
        if (value->kind != EXPR_COLUMN || value->column.id != plan_child(plan)->output.items[i]->column.id)
            return false;
    }
    return true;
}

const Plan *plan_without_renaming(const Plan *plan)
{
    while (only_renames(plan))
        plan = plan_child(plan);
    return plan;
}

/* A stand-in's name is a file's key, or empty for a table, which goes by its OID. */
static bool stand_for_the_same(const Relation *a, const Relation *b)
{
    return a->oid == b->oid && strcmp(a->name, b->name) == 0;
}

typedef struct Abstraction {
    Buffer *versions;
    Pin *pin;
    bool lacks_version;
} Abstraction;

static const Plan *abstract_scan(Context *cx, const Plan *plan, void *argument)
{
    static const RelationKind stand_in = {"StandIn", .same = stand_for_the_same};
    Abstraction *abstraction = argument;
    if (plan->kind != PLAN_SCAN)
        return plan;
    const Relation *relation = plan->scan.relation;
    const DatasetSpec *spec = file_relation_spec(relation);
    abstraction->lacks_version |= !spec && !relation->kind->version;
    if (abstraction->versions && spec)
        files_add_version(abstraction->versions, spec->files);
    else if (abstraction->versions && relation->kind->version)
        buffer_add_big_endian(abstraction->versions, relation->kind->version(cx, relation), sizeof(uint64_t));
    if (abstraction->pin)
        list_push(cx->arena, &abstraction->pin->reads, relation->oid);
    Plan draft = *plan;
    draft.scan.relation =
        MAKE(cx->arena, Relation, &stand_in, arena_string(cx->arena, spec ? spec->key : ""), spec ? 0 : relation->oid);
    return plan_make(cx, &draft);
}

const Plan *plan_pattern(Context *cx, const Plan *plan, Buffer *versions, Pin *pin)
{
    Abstraction abstraction = {versions, pin};
    const Plan *pattern = plan_transform_up(cx, plan, abstract_scan, &abstraction);
    return abstraction.lacks_version ? NULL : pattern;
}
