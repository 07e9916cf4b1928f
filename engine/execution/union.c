#include "engine/execution/operators.h"
#include "engine/execution/pipeline.h"

/* Passing rows through a stage has them counted as this operator's. */
static bool pass_on(Stage *stage, Context *cx, Batch *input, void **resume, Batch **output)
{
    *output = input;
    return true;
}

static bool open_union(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    for (size_t i = 0; i < base->children.count; i++) {
        Pipeline branch;
        if (!pipeline_open(cx, scope, base->children.items[i], &branch))
            return false;
        pipeline->serial |= branch.serial;
        for (size_t leg = 0; leg < branch.legs.count; leg++)
            list_push(cx->arena, &pipeline->legs, branch.legs.items[leg]);
    }
    if (scope->measures)
        pipeline_add_stage(cx, pipeline, MAKE(cx->arena, Stage, base, pass_on));
    return true;
}

const Operator union_operator = {"Union", open_union};
