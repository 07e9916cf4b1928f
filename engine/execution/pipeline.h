/* Pipelines: batches flow from a source through streaming stages, one morsel of the source to a thread at a time.
 *
 * In every callback, cx->lane says which of the pipeline's lanes is calling, cx->home is memory that this lane keeps
 * for the whole pipeline, and cx->arena is scratch that lasts until the batch has been consumed. */
#pragma once
#include "engine/execution/scope.h"

typedef struct Source {
    const Physical *node;
    size_t morsels;
    /* Optional: called before the first morsel, once all earlier legs have been consumed. May set `morsels`. */
    bool (*ready)(struct Source *source, Context *cx);
    /* Optional: makes the cursor for a morsel, in a cx->arena that lasts for the morsel. NULL after an error.
     * Without it, the cursor is the source itself. */
    void *(*begin)(struct Source *source, Context *cx, size_t morsel);
    /* The morsel's next batch, which may be empty; NULL at its end. */
    bool (*next)(struct Source *source, Context *cx, void *cursor, Batch **batch);
} Source;

typedef struct Stage {
    const Physical *node;
    /* Makes a batch from `input`; NULL or an empty one if there is nothing to pass on. *resume starts as NULL.
     * A stage that has more to give sets it to state in input->arena, and is called again with the same input. */
    bool (*step)(struct Stage *stage, Context *cx, Batch *input, void **resume, Batch **output);
    bool may_resume;
} Stage;

typedef struct Leg {
    Source *source;
    LIST(Stage *) stages;
} Leg;

/* Its rows are those of its legs, one after another: a UNION ALL has a leg for each input, and an outer join a last
 * one for the rows that found no partner. With no legs it is empty. */
struct Pipeline {
    LIST(Leg) legs;
    bool serial; /* one lane must see all the rows, in order */
};

MUST_USE bool pipeline_open(Context *cx, const Scope *scope, const Physical *node, Pipeline *pipeline);
void pipeline_add_source(Context *cx, Pipeline *pipeline, Source *source);
void pipeline_add_stage(Context *cx, Pipeline *pipeline, Stage *stage);

/* Where a pipeline ends when its consumer needs every row. */
typedef struct Sink {
    RowSink rows;
    const Physical *node; /* charged for its time; optional */
    bool serial;          /* lane 0 must be given all the rows, in order */
} Sink;

/* Opens `input`, runs it into the sink, and frees all that it used. The sink must keep nothing in cx->home. */
MUST_USE bool pipeline_drain(Context *cx, const Scope *scope, const Physical *input, Sink *sink);

/* For using a structure that has lanes from one thread only. */
static inline Context context_on_first_lane(const Context *cx)
{
    Context first = *cx;
    first.lane = 0;
    return first;
}

/* An arena for each lane, freed with cx->arena. */
Arena **lane_arenas(Context *cx);

/* Runs one lane of a pipeline. It can stop after any batch, and go on later from any thread. */
typedef struct Driver Driver;
Driver *driver_create(Arena *arena, const Scope *scope, size_t lane);
MUST_USE bool driver_begin(Driver *driver, Context *cx, const Leg *leg, size_t morsel);
/* The morsel's next rows, valid until the next call; NULL at its end. */
MUST_USE bool driver_next(Driver *driver, Context *cx, Batch **batch);
MUST_USE bool leg_ready(Context *cx, const Leg *leg);
