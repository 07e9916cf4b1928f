/* The DistinctOn operator. Rows that had to be set aside come in a last leg, which keeps their order. */
#include "engine/execution/first_rows.h"
#include "engine/execution/operators.h"

typedef struct DistinctOn {
    Stage stage;
    Source late;
    Machine *keys;
    FirstRows *firsts;
} DistinctOn;

static bool keep_firsts(Stage *stage, Context *cx, Batch *input, void **resume, Batch **output)
{
    DistinctOn *self = (DistinctOn *)stage;
    Batch *keys = machine_project(self->keys, cx, input);
    *output = input;
    return keys && first_rows_add(self->firsts, cx, keys, output);
}

static bool close_input(Source *source, Context *cx)
{
    return first_rows_judge(CONTAINER_OF(source, DistinctOn, late)->firsts, cx, &source->morsels);
}

static void *begin_late(Source *source, Context *cx, size_t morsel)
{
    Batch *batch = first_rows_late(CONTAINER_OF(source, DistinctOn, late)->firsts, cx, morsel);
    return batch ? MAKE(cx->arena, Batch *, batch) : NULL;
}

static bool next_late(Source *source, Context *cx, void *cursor, Batch **batch)
{
    Batch **waiting = cursor;
    *batch = *waiting;
    *waiting = NULL;
    return true;
}

static bool open_distinct_on(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const Code *keys = ((const MapNode *)base)->code;
    const Physical *input = base->children.items[0];
    if (!pipeline_open(cx, scope, input, pipeline))
        return false;
    DistinctOn *self =
        MAKE(cx->arena, DistinctOn, {base, keep_firsts}, {base, 0, close_input, begin_late, next_late},
             machine_open(cx, scope, keys), first_rows_create(arena_child(cx->arena), keys->exprs, input->rows));
    pipeline->serial = true;
    pipeline_add_stage(cx, pipeline, &self->stage);
    pipeline_add_source(cx, pipeline, &self->late);
    return true;
}

static void describe_distinct_on(Context *cx, const Physical *base, Buffer *out)
{
    exprs_print(cx, ((const MapNode *)base)->code->exprs, out);
}

const Operator distinct_on_operator = {"DistinctOn", open_distinct_on, describe_distinct_on};
