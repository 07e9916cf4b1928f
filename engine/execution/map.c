/* The operators that evaluate code over each batch and pass it on: Project, Filter and DistinctOn. */
#include "engine/execution/group_table.h"
#include "engine/execution/operators.h"

typedef struct Map {
    Stage stage;
    Machine *machine;
    GroupTable *seen;
} Map;

static bool project_step(Stage *stage, Context *cx, Batch *input, void **resume, Batch **output)
{
    *output = machine_project(((Map *)stage)->machine, cx, input);
    return *output != NULL;
}

static bool filter_step(Stage *stage, Context *cx, Batch *input, void **resume, Batch **output)
{
    uint64_t *mask = mask_of_all(cx->arena, input->count);
    if (!machine_filter(((Map *)stage)->machine, cx, input, mask))
        return false;
    *output = batch_filter(cx->arena, input, mask);
    return true;
}

static bool distinct_step(Stage *stage, Context *cx, Batch *input, void **resume, Batch **output)
{
    Map *map = (Map *)stage;
    Batch *keys = machine_project(map->machine, cx, input);
    if (!keys)
        return false;
    Selection *fresh;
    group_table_add(map->seen, cx->arena, keys, &fresh);
    /* New groups are numbered as the table places them, which after a collision is not the order of their rows. */
    uint64_t *mask = memset(arena_lanes(cx->arena, BATCH_WORDS * sizeof(*mask)), 0, BATCH_WORDS * sizeof(*mask));
    const uint32_t *rows = selection_rows(fresh);
    for (size_t i = 0; i < fresh->count; i++)
        mask_set(mask, rows[i]);
    *output = batch_select(cx->arena, input, selection_of_mask(cx->arena, mask, input->count));
    return true;
}

static bool open_map(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const Code *code = ((const MapNode *)base)->code;
    const Physical *input = base->children.items[0];
    if (!pipeline_open(cx, scope, input, pipeline))
        return false;
    Map *map =
        MAKE(cx->arena, Map, {base, code->is_filter ? filter_step : project_step}, machine_open(cx, scope, code));
    if (base->op == &distinct_on_operator) {
        map->stage.step = distinct_step;
        map->seen = group_table_create(arena_child(cx->arena), code->exprs, code->exprs.count, input->rows);
    }
    pipeline->serial |= map->seen || code_is_volatile(code);
    pipeline_add_stage(cx, pipeline, &map->stage);
    return true;
}

static void describe_map(Context *cx, const Physical *base, Buffer *out)
{
    const Code *code = ((const MapNode *)base)->code;
    if (code->is_filter)
        expr_print(cx, code->exprs.items[0], out);
    else
        exprs_print(cx, code->exprs, out);
}

const Operator project_operator = {"Project", open_map, describe_map};
const Operator filter_operator = {"Filter", open_map, describe_map};
const Operator distinct_on_operator = {"DistinctOn", open_map, describe_map};
