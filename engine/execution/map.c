/* The operators that evaluate code over each batch and pass it on: Project and Filter. */
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"

typedef struct Map {
    Stage stage;
    Machine *machine;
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

static bool open_map(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const Code *code = ((const MapNode *)base)->code;
    if (!pipeline_open(cx, scope, base->children.items[0], pipeline))
        return false;
    Map *map =
        MAKE(cx->arena, Map, {base, code->is_filter ? filter_step : project_step}, machine_open(cx, scope, code));
    pipeline->serial |= code_is_volatile(code);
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
