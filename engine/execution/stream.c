#include "engine/execution/stream.h"
#include "engine/base/memory.h"
#include "engine/base/parallel.h"

enum {
    MOST_BYTES_AHEAD = 4 << 20,
    AHEAD_SHARE = 32,  /* of the memory limit, for all lanes */
    WINDOW_GROWTH = 8, /* rounds start small, since the reader may want only a few rows */
};

/* One morsel's rows that have been made but not yet read. */
typedef struct Backlog {
    Arena arena;
    BatchList batches;
    size_t read;
    bool complete;
} Backlog;

typedef struct StreamLane {
    Driver *driver;
    Backlog *backlog; /* of the morsel that it is in the middle of, if any */
} StreamLane;

struct Stream {
    Arena *arena, *scratch;
    const Scope *scope;
    const RowEncoder *encoder;
    Pipeline pipeline;
    size_t width;
    size_t bytes_ahead; /* that each lane may have waiting */
    StreamLane *lanes;

    size_t next_leg;
    const Leg *leg;
    size_t morsels, reading; /* of the leg, and the one whose rows come next */
    bool begun;              /* while reading directly: the driver is inside that morsel */
    Backlog *backlogs;       /* for each morsel; NULL if the leg runs on one lane */
    size_t window;
    _Atomic size_t claimed, waiting_bytes;
};

static void free_backlogs(void *resource)
{
    Stream *stream = resource;
    for (size_t i = 0; stream->backlogs && i < stream->morsels; i++)
        arena_free(&stream->backlogs[i].arena);
    stream->backlogs = NULL;
}

Stream *stream_over(Context *cx, const Scope *scope, const Pipeline *pipeline)
{
    Stream *stream = MAKE(cx->arena, Stream, .scope = scope, .pipeline = *pipeline, .width = parallel_width(cx));
    stream->bytes_ahead = MIN(memory_limit() / AHEAD_SHARE / stream->width, MOST_BYTES_AHEAD);
    stream->lanes = NEW_ARRAY(cx->arena, StreamLane, stream->width);
    stream->arena = arena_child(cx->arena);
    return stream;
}

Stream *stream_of_source(Context *cx, Source *source)
{
    static const Scope no_scope;
    Pipeline pipeline = {0};
    pipeline_add_source(cx, &pipeline, source);
    return stream_over(cx, &no_scope, &pipeline);
}

Stream *stream_open(Context *cx, const Scope *scope, const Physical *input, const RowEncoder *encoder)
{
    Context opening = context_fork(cx, cx->arena);
    opening.lane = 0;
    Pipeline pipeline;
    if (!pipeline_open(&opening, scope, input, &pipeline)) {
        error_store(cx, &opening.error);
        return NULL;
    }
    Stream *stream = stream_over(cx, scope, &pipeline);
    stream->encoder = encoder;
    return stream;
}

static bool start_leg(Stream *stream, Context *cx)
{
    free_backlogs(stream);
    stream->leg = &stream->pipeline.legs.items[stream->next_leg++];
    if (!leg_ready(cx, stream->leg))
        return false;
    stream->morsels = stream->leg->source->morsels;
    stream->reading = 0;
    stream->claimed = 0;
    stream->window = stream->width;
    bool parallel = stream->morsels > 1 && stream->width > 1 && !stream->pipeline.serial;
    if (parallel) {
        stream->scratch = arena_child(stream->arena);
        stream->backlogs = NEW_ARRAY(stream->arena, Backlog, stream->morsels);
        arena_defer(stream->arena, free_backlogs, stream);
    }
    for (size_t lane = 0; lane < (parallel ? stream->width : 1); lane++)
        if (!stream->lanes[lane].driver)
            stream->lanes[lane].driver = driver_create(arena_child(stream->arena), stream->scope, lane);
    return true;
}

static Batch *encode(const Stream *stream, Context *cx, Arena *arena, Batch *batch)
{
    Arena *outer = cx->arena;
    cx->arena = arena;
    batch = stream->encoder->encode(stream->encoder, cx, batch);
    cx->arena = outer;
    return batch;
}

/* The next batch of the morsel being read, straight from its driver. */
static bool read_directly(Stream *stream, Context *cx, Batch **batch)
{
    Driver *driver = stream->lanes[0].driver;
    if ((!stream->begun && !driver_begin(driver, cx, stream->leg, stream->reading)) || !driver_next(driver, cx, batch))
        return false;
    stream->begun = *batch != NULL;
    if (!*batch || !stream->encoder)
        return true;
    *batch = encode(stream, cx, (*batch)->arena, *batch);
    return *batch != NULL;
}

/* The morsel that the reader waits for is never held back by those after it. */
static bool claim_morsel(Stream *stream, size_t *morsel)
{
    size_t end = MIN(stream->morsels, stream->reading + stream->window);
    *morsel = stream->claimed;
    do {
        if (*morsel >= end ||
            (*morsel > stream->reading && stream->waiting_bytes >= stream->width * stream->bytes_ahead))
            return false;
    } while (!atomic_compare_exchange_weak(&stream->claimed, morsel, *morsel + 1));
    return true;
}

static bool fill_backlog(Stream *stream, Context *cx, StreamLane *lane)
{
    Backlog *backlog = lane->backlog;
    while (backlog->arena.held < stream->bytes_ahead) {
        Batch *batch;
        if (!driver_next(lane->driver, cx, &batch))
            return false;
        if (!batch) {
            backlog->complete = true;
            lane->backlog = NULL;
            break;
        }
        size_t held = backlog->arena.held;
        batch = stream->encoder ? encode(stream, cx, &backlog->arena, batch) : batch_copy(&backlog->arena, batch);
        if (!batch)
            return false;
        list_push(&backlog->arena, &backlog->batches, batch);
        stream->waiting_bytes += backlog->arena.held - held;
    }
    return true;
}

static bool run_lane(Context *cx, void *argument, size_t index)
{
    Stream *stream = argument;
    StreamLane *lane = &stream->lanes[index];
    do {
        size_t morsel;
        if (!lane->backlog) {
            if (!claim_morsel(stream, &morsel))
                return true;
            lane->backlog = &stream->backlogs[morsel];
            if (!driver_begin(lane->driver, cx, stream->leg, morsel))
                return false;
        }
        if (!fill_backlog(stream, cx, lane))
            return false;
    } while (!lane->backlog);
    return true;
}

static bool run_round(Stream *stream, Context *cx)
{
    Context round = context_fork(cx, stream->scratch);
    bool succeeded = parallel_for(&round, stream->width, run_lane, stream) || error_store(cx, &round.error);
    arena_free(stream->scratch);
    stream->window = MIN(stream->window * WINDOW_GROWTH, stream->morsels);
    return succeeded;
}

static bool read_backlog(Stream *stream, Context *cx, Batch **batch)
{
    Backlog *backlog = &stream->backlogs[stream->reading];
    while (backlog->read == backlog->batches.count) {
        stream->waiting_bytes -= MIN(backlog->arena.held, stream->waiting_bytes);
        arena_free(&backlog->arena);
        *backlog = (Backlog){.complete = backlog->complete};
        *batch = NULL;
        if (backlog->complete)
            return true;
        if (!run_round(stream, cx))
            return false;
    }
    *batch = backlog->batches.items[backlog->read++];
    return true;
}

/* A leg's first batch is made by the reader alone, since it may be all that is wanted. The lanes go on from there. */
static bool read_first(Stream *stream, Context *cx, Batch **batch)
{
    stream->claimed = 1;
    if (!read_directly(stream, cx, batch))
        return false;
    stream->lanes[0].backlog = *batch ? &stream->backlogs[0] : NULL;
    stream->begun = false;
    return true;
}

bool stream_next(Stream *stream, Context *cx, Batch **batch)
{
    for (*batch = NULL; !*batch;) {
        if (stream->reading < stream->morsels) {
            if (!(!stream->backlogs ? read_directly : stream->claimed ? read_backlog : read_first)(stream, cx, batch))
                return false;
            stream->reading += !*batch;
        } else if (stream->next_leg == stream->pipeline.legs.count) {
            break;
        } else if (!start_leg(stream, cx)) {
            return false;
        }
    }
    return true;
}
