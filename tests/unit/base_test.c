#include "engine/base/memory.h"
#include "engine/base/name_map.h"
#include "engine/base/parallel.h"
#include "tests/unit/harness.h"

static void note_order(void *resource)
{
    static int calls;
    *(int *)resource = ++calls;
}

TEST(cleanups_run_newest_first_and_reach_children)
{
    Arena arena = {0};
    int first = 0, in_child = 0, last = 0;
    arena_defer(&arena, note_order, &first);
    arena_defer(arena_child(&arena), note_order, &in_child);
    arena_defer(&arena, note_order, &last);
    arena_free(&arena);
    ck_assert(0 < last && last < in_child && in_child < first);
}

TEST(an_arena_gives_back_all_that_it_took)
{
    size_t before = memory_used();
    Arena arena = {0};
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 200; i++) {
            size_t size = (size_t)random_between(0, 1 << random_between(0, 19));
            char *lanes = memset(arena_lanes(&arena, size), i, size + LANE_SLACK);
            ck_assert_uint_eq((uintptr_t)lanes % 64, 0);
            if (i % 3 == 0)
                arena_release(&arena, lanes);
        }
        arena_reset(&arena);
    }
    arena_free(&arena);
    ck_assert_uint_eq(memory_used(), before);
}

TEST(blocks_never_overlap)
{
    enum { BLOCKS = 64 };
    char *blocks[BLOCKS] = {0};
    size_t sizes[BLOCKS] = {0};
    for (int step = 0; step < 2000; step++) {
        size_t i = (size_t)step < BLOCKS ? (size_t)step : random_next() % BLOCKS;
        if (blocks[i])
            ck_assert(blocks[i][0] == (char)i && blocks[i][sizes[i] / 2] == (char)i &&
                      blocks[i][sizes[i] - 1] == (char)i);
        memory_free(blocks[i], sizes[i]);
        sizes[i] = (size_t)random_between(1, 200000);
        blocks[i] = memset((step % 3 ? memory_allocate : memory_allocate_lasting)(sizes[i]), (int)i, sizes[i]);
        if (step % 500 == 0)
            memory_trim(0);
    }
    for (size_t i = 0; i < BLOCKS; i++)
        memory_free(blocks[i], sizes[i]);
}

static bool allocate_for_ever(Context *context, void *argument)
{
    while (arena_allocate(context->arena, 1 << 16) != argument)
        continue;
    return true;
}

TEST(running_out_of_memory_is_an_error)
{
    size_t limit = memory_limit();
    memory_set_limit(memory_used() + (4 << 20));
    assert_fails(context_guard(cx, allocate_for_ever, NULL), SQLSTATE_OUT_OF_MEMORY);
    memory_set_limit(limit);
}

static bool recurse(Context *context, void *argument)
{
    volatile bool deeper = true;
    stack_check();
    return !deeper || (recurse(context, argument) && deeper);
}

TEST(running_out_of_stack_is_an_error)
{
    assert_fails(context_guard(cx, recurse, NULL), SQLSTATE_STATEMENT_TOO_COMPLEX);
}

static bool count_visit(Context *context, void *argument, size_t index)
{
    ((int *)argument)[index]++;
    return index % 1000 != 777 || fail(context, SQLSTATE_DATA_EXCEPTION, "item %zu", index);
}

LOOP_TEST(parallel_work_visits_each_item_once_and_reports_the_first_failure, 4)
{
    cx->pool = pool_create((size_t)_i + 1);
    int *visits = NEW_ARRAY(cx->arena, int, 5000);
    assert_ok(parallel_for(cx, 700, count_visit, visits));
    for (size_t i = 0; i < 5000; i++)
        ck_assert_int_eq(visits[i], i < 700);
    ck_assert(!parallel_for(cx, 5000, count_visit, visits));
    ck_assert_str_eq(cx->error.message, "item 777");
    pool_destroy(cx->pool);
}

TEST(a_cancelled_statement_starts_no_work)
{
    int visits = 0;
    cx->supervisor = &(Supervisor){.interrupt = INTERRUPT_CANCEL};
    assert_fails(parallel_for(cx, 1, count_visit, &visits), SQLSTATE_QUERY_CANCELED);
    ck_assert_int_eq(visits, 0);
}

static const struct {
    const char *typed, *suggested;
} typos[] = {{"nmae", "name"}, {"AGE", "age"}, {"adress", "address"}, {"zebra", NULL}};

LOOP_TEST(only_a_near_name_is_suggested, COUNT_OF(typos))
{
    static const char *const names[] = {"address", "age", "name"};
    NearestName nearest = {typos[_i].typed};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        nearest_name_offer(&nearest, names[i]);
    ck_assert_pstr_eq(nearest.best, typos[_i].suggested);
}

TEST(a_name_map_keeps_its_entries_as_it_grows)
{
    NameMap map = {cx->arena};
    for (int i = 0; i < 1000; i++) {
        char *key = format(cx, "key %d", i);
        *name_map_slot(&map, text_of(key)) = key;
    }
    for (int i = 0; i < 1000; i++)
        ck_assert_str_eq(name_map_get(&map, text_of(format(cx, "key %d", i))), format(cx, "key %d", i));
    ck_assert_ptr_null(name_map_get(&map, TEXT("key")));
}
