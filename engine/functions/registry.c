#include "engine/functions/registry.h"
#include "engine/base/name_map.h"
#include "engine/functions/comparisons.h"
#include <pthread.h>

#define FAMILY(name) extern const FunctionFamily name##_family;
#include "engine/functions/families.h"
#undef FAMILY

static FunctionFamily generated_comparisons;

static const FunctionFamily *const families[] = {
    &generated_comparisons,
#define FAMILY(name) &name##_family,
#include "engine/functions/families.h" /* NOLINT(readability-duplicate-include) */
#undef FAMILY
};

typedef LIST(const Function *) OverloadList;

typedef struct CastKey {
    const Type *source, *target;
} CastKey;

/* Built on first use, and kept for the life of the process. */
static Arena arena;
static NameMap by_name = {&arena}, by_symbol = {&arena}; /* to an OverloadList */
static NameMap casts = {&arena};                         /* from a CastKey to a Cast */

static void add_overload(NameMap *map, const char *key, const Function *function)
{
    void **slot = name_map_slot(map, text_of(key));
    if (!*slot)
        *slot = NEW(&arena, OverloadList);
    OverloadList *list = *slot;
    list_push(&arena, list, function);
}

static Text cast_key_bytes(const CastKey *key)
{
    return (Text){(const char *)key, sizeof(*key)};
}

static void add_family(const FunctionFamily *family)
{
    for (size_t i = 0; i < family->function_count; i++) {
        const Function *function = &family->functions[i];
        add_overload(&by_name, function->name, function);
        if (function->symbol)
            add_overload(&by_symbol, function->symbol, function);
    }
    for (size_t i = 0; i < family->cast_count; i++) {
        const Cast *cast = &family->casts[i];
        *name_map_slot(&casts, cast_key_bytes(MAKE(&arena, CastKey, cast->source, cast->target))) = (void *)cast;
    }
}

static void build_index(void)
{
    Context cx = context_make(&arena);
    generated_comparisons = comparison_family_make(&cx);
    for (size_t i = 0; i < COUNT_OF(families); i++)
        add_family(families[i]);
}

static void need_index(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_index);
}

static Overloads overloads_in(const NameMap *map, const char *key)
{
    need_index();
    const OverloadList *list = name_map_get(map, text_of(key));
    return list ? (Overloads){list->items, list->count} : (Overloads){0};
}

Overloads functions_named(const char *name)
{
    return overloads_in(&by_name, name);
}

Overloads operators_named(const char *symbol)
{
    return overloads_in(&by_symbol, symbol);
}

const Function *function_find(const char *name, const Type *const *args, size_t count)
{
    Overloads overloads = functions_named(name);
    for (size_t i = 0; i < overloads.count; i++) {
        const Function *function = overloads.items[i];
        if (function_arity(function) == count && (!count || memcmp(function->args, args, count * sizeof(*args)) == 0))
            return function;
    }
    return NULL;
}

const Cast *cast_find(const Type *source, const Type *target)
{
    need_index();
    return name_map_get(&casts, cast_key_bytes(&(CastKey){source, target}));
}

const FunctionFamily *const *function_families(size_t *count)
{
    need_index();
    *count = COUNT_OF(families);
    return families;
}
