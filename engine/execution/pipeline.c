#include "engine/execution/pipeline.h"
#include "engine/base/parallel.h"
#include "engine/execution/admission.h"
#include "engine/execution/rows.h"
#include "engine/execution/stream.h"

enum { BATCHES_BETWEEN_NOTES = 16 };

static int64_t start_timing(const Measures *measures)
{
    return measures ? clock_nanoseconds() : 0;
}

static void charge(Measures *measures, const Physical *node, int64_t started, const Batch *output)
{
    if (!measures || !node)
        return;
    measures->operators[node->number].nanoseconds += clock_nanoseconds() - started;
    measures->operators[node->number].rows += output ? output->count : 0;
}

/* An operator is charged for the part of its open() that its inputs have not been charged for. */
bool pipeline_open(Context *cx, const Scope *scope, const Physical *node, Pipeline *pipeline)
{
    stack_check();
    *pipeline = (Pipeline){0};
    Measures *measures = scope->measures;
    if (!measures)
        return node->op->open(cx, scope, node, pipeline);
    int64_t started = clock_nanoseconds(), accounted = measures->accounted;
    bool opened = node->op->open(cx, scope, node, pipeline);
    charge(measures, node, started + (measures->accounted - accounted), NULL);
    measures->accounted = accounted + (clock_nanoseconds() - started);
    measures->operators[node->number].loops++;
    return opened;
}

void pipeline_add_source(Context *cx, Pipeline *pipeline, Source *source)
{
    list_push(cx->arena, &pipeline->legs, (Leg){source});
}

void pipeline_add_stage(Context *cx, Pipeline *pipeline, Stage *stage)
{
    for (size_t i = 0; i < pipeline->legs.count; i++)
        list_push(cx->arena, &pipeline->legs.items[i].stages, stage);
}

Arena **lane_arenas(Context *cx)
{
    Arena **arenas = NEW_ARRAY(cx->arena, Arena *, parallel_width(cx));
    for (size_t lane = 0; lane < parallel_width(cx); lane++)
        arenas[lane] = arena_child(cx->arena);
    return arenas;
}

bool leg_ready(Context *cx, const Leg *leg)
{
    return !leg->source->ready || leg->source->ready(leg->source, cx);
}

/* A stage's place in a driver. One that may resume has scratch of its own, since its input must outlive its output. */
typedef struct Level {
    Arena *scratch;
    Batch *input;
    void *resume;
} Level;

struct Driver {
    Arena *home, *morsel_arena, *scratch;
    Measures *measures;
    size_t lane;
    Turn *turn;
    size_t batches;
    const Leg *leg;
    void *cursor;
    Level *levels;
};

Driver *driver_create(Arena *arena, const Scope *scope, size_t lane)
{
    return MAKE(arena, Driver, arena, arena_child(arena), arena_child(arena), scope->measures, lane, scope->turn);
}

static Context lane_context(const Driver *driver, const Context *cx, Arena *arena)
{
    Context lane = context_fork(cx, driver->home);
    lane.arena = arena;
    lane.lane = driver->lane;
    return lane;
}

bool driver_begin(Driver *driver, Context *cx, const Leg *leg, size_t morsel)
{
    if (driver->leg != leg) {
        driver->leg = leg;
        driver->levels = NEW_ARRAY(driver->home, Level, leg->stages.count);
        for (size_t i = 0; i < leg->stages.count; i++)
            driver->levels[i].scratch = leg->stages.items[i]->may_resume ? arena_child(driver->home) : NULL;
    }
    Source *source = leg->source;
    arena_reset(driver->scratch);
    arena_reset(driver->morsel_arena);
    Context lane = lane_context(driver, cx, driver->morsel_arena);
    int64_t started = start_timing(driver->measures);
    driver->cursor = source->begin ? source->begin(source, &lane, morsel) : source;
    charge(driver->measures, source->node, started, NULL);
    return driver->cursor || error_store(cx, &lane.error);
}

/* Passes a batch through the stages from `first` on, until one has nothing to pass on. */
static bool run_stages(Driver *driver, Context *lane, size_t first, Batch **batch)
{
    for (size_t i = first; i < driver->leg->stages.count && *batch && (*batch)->count; i++) {
        Stage *stage = driver->leg->stages.items[i];
        Level *level = &driver->levels[i];
        if (level->scratch) {
            arena_reset(level->scratch);
            lane->arena = level->scratch;
        }
        level->input = *batch;
        int64_t started = start_timing(driver->measures);
        if (!stage->step(stage, lane, level->input, &level->resume, batch))
            return false;
        charge(driver->measures, stage->node, started, *batch);
    }
    return true;
}

static bool next_batch(Driver *driver, Context *lane, Batch **batch)
{
    Source *source = driver->leg->source;
    do {
        if (!context_check(lane))
            return false;
        if (driver->batches++ % BATCHES_BETWEEN_NOTES == 0)
            turn_note_progress(driver->turn);
        size_t first = driver->leg->stages.count;
        while (first > 0 && !driver->levels[first - 1].resume)
            first--;
        if (first > 0) {
            *batch = driver->levels[--first].input;
        } else {
            arena_reset(driver->scratch);
            lane->arena = driver->scratch;
            int64_t started = start_timing(driver->measures);
            if (!source->next(source, lane, driver->cursor, batch))
                return false;
            charge(driver->measures, source->node, started, *batch);
            if (!*batch)
                return true;
        }
        if (!run_stages(driver, lane, first, batch))
            return false;
    } while (!*batch || (*batch)->count == 0);
    return true;
}

bool driver_next(Driver *driver, Context *cx, Batch **batch)
{
    Context lane = lane_context(driver, cx, driver->scratch);
    return next_batch(driver, &lane, batch) || error_store(cx, &lane.error);
}

typedef struct Drain {
    const Scope *scope;
    Sink *sink;
    Arena **arenas;
    Driver **drivers;
    const Leg *leg;
    uint64_t earlier_morsels;
} Drain;

static bool consume(Sink *sink, Measures *measures, Context *lane, Batch *batch, uint64_t morsel)
{
    int64_t started = start_timing(measures);
    bool consumed = sink->rows.consume(&sink->rows, lane, batch, morsel);
    charge(measures, sink->node, started, NULL);
    return consumed;
}

static bool drain_morsel(Context *cx, void *argument, size_t morsel)
{
    Drain *drain = argument;
    if (!drain->drivers[cx->lane])
        drain->drivers[cx->lane] = driver_create(drain->arenas[cx->lane], drain->scope, cx->lane);
    Driver *driver = drain->drivers[cx->lane];
    if (!driver_begin(driver, cx, drain->leg, morsel))
        return false;
    Context lane = lane_context(driver, cx, driver->scratch);
    for (Batch *batch; next_batch(driver, &lane, &batch);) {
        if (!batch)
            return true;
        if (!consume(drain->sink, driver->measures, &lane, batch, drain->earlier_morsels + morsel))
            break;
    }
    return error_store(cx, &lane.error);
}

static bool drain_leg(Context *cx, Drain *drain, bool serial)
{
    if (!leg_ready(cx, drain->leg))
        return false;
    size_t morsels = drain->leg->source->morsels;
    if (!serial)
        return parallel_for(cx, morsels, drain_morsel, drain);
    for (size_t morsel = 0; morsel < morsels; morsel++)
        if (!drain_morsel(cx, drain, morsel))
            return false;
    return true;
}

static bool drain_legs(Context *cx, const Scope *scope, const Pipeline *pipeline, Sink *sink)
{
    Drain drain = {scope, sink, lane_arenas(cx), NEW_ARRAY(cx->arena, Driver *, parallel_width(cx))};
    for (size_t i = 0; i < pipeline->legs.count; i++) {
        drain.leg = &pipeline->legs.items[i];
        if (!drain_leg(cx, &drain, pipeline->serial))
            return false;
        drain.earlier_morsels += drain.leg->source->morsels;
    }
    return true;
}

/* The work below a serial sink is still shared among the lanes. */
static bool drain_in_order(Context *cx, const Scope *scope, const Pipeline *pipeline, Sink *sink)
{
    Stream *stream = stream_over(cx, scope, pipeline);
    Context lane = context_fork(cx, arena_child(cx->arena));
    lane.arena = arena_child(lane.home);
    for (Batch *batch; stream_next(stream, &lane, &batch); arena_reset(lane.arena)) {
        if (!batch)
            return true;
        if (!consume(sink, scope->measures, &lane, batch_view(lane.arena, batch, NULL, batch->width), 0))
            break;
    }
    return error_store(cx, &lane.error);
}

static bool open_and_drain(Context *cx, const Scope *scope, const Physical *input, Sink *sink)
{
    Pipeline pipeline;
    if (!pipeline_open(cx, scope, input, &pipeline))
        return false;
    int64_t started = start_timing(scope->measures);
    if (!(sink->serial ? drain_in_order : drain_legs)(cx, scope, &pipeline, sink))
        return false;
    if (scope->measures)
        scope->measures->accounted += clock_nanoseconds() - started;
    return true;
}

bool pipeline_drain(Context *cx, const Scope *scope, const Physical *input, Sink *sink)
{
    Context inner = context_fork(cx, arena_child(cx->arena));
    inner.lane = 0;
    bool drained = open_and_drain(&inner, scope, input, sink) || error_store(cx, &inner.error);
    arena_free(inner.home);
    return drained;
}
