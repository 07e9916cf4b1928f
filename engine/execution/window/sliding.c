/* A frame that slides is kept as two parts: a state for every suffix of its older rows, and one state for its newer
 * rows. When the older rows run out, the newer ones take their place, so each row is added twice at most.
 * Of a long frame's older rows, only one block has a state for every suffix, and the others one for their first. */
#include "engine/execution/aggregator.h"
#include "engine/execution/window/calls.h"

enum { WORTH_A_KERNEL = 32, BLOCK_ROWS = BATCH_ROWS }; /* rows */

/* Aggregators have an arena each, for their states and all that those point to. */
typedef struct Slider {
    Arena *arena, *block_arena;
    Aggregator states; /* the newer rows' first, then the suffix from each block after the one at row `oldest` */
    size_t oldest, middle;
    Aggregator suffixes; /* from each row of `block` */
    Span block;
    Span rows;
} Slider;

struct SlidingAggregate {
    const WindowInput *input;
    const WindowCall *spec;
    Call call;
    Value *args;
    Slider sliders[FRAME_PIECES];
    Arena *scratch;
};

SlidingAggregate *sliding_aggregate_create(Arena *arena, const WindowInput *input, const WindowCall *call)
{
    ExprList columns = input->node->base.children.items[0]->output;
    SlidingAggregate *aggregate =
        MAKE(arena, SlidingAggregate, input, call, call_for(arena, call->expr, columns, call->args),
             NEW_ARRAY(arena, Value, call->args.count), .scratch = arena_child(arena));
    for (size_t i = 0; i < FRAME_PIECES; i++)
        aggregate->sliders[i] = (Slider){arena_child(arena), arena_child(arena), .rows = {SIZE_MAX, SIZE_MAX}};
    return aggregate;
}

static bool add_row(SlidingAggregate *aggregate, Aggregator *states, size_t state, size_t row)
{
    const Vector *columns = aggregate->input->sorted;
    const WindowCall *spec = aggregate->spec;
    if (spec->expr->window.has_filter && !vector_datum(&columns[spec->filter], row).value.integer)
        return true;
    for (size_t i = 0; i < spec->args.count; i++) {
        Datum datum = vector_datum(&columns[spec->args.items[i]], row);
        if (datum.is_null && spec->expr->function->flags & STRICT)
            return true;
        aggregate->args[i] = datum.value;
        ((bool *)states->call.nulls)[i] = datum.is_null;
    }
    return states->aggregate->add(&states->call, aggregator_state(states, state), aggregate->args);
}

static bool add_rows(SlidingAggregate *aggregate, Context *cx, Aggregator *states, size_t state, Span rows)
{
    const WindowCall *spec = aggregate->spec;
    for (size_t first, count; (count = span_take(&rows, &first));) {
        if (count >= WORTH_A_KERNEL) {
            paged_rows_note_read(aggregate->input->paged, count);
            if (!context_check(cx))
                return false;
        }
        if (count < WORTH_A_KERNEL || spec->expr->window.has_filter) {
            for (size_t row = first; row < first + count; row++)
                if (!add_row(aggregate, states, state, row))
                    return false;
            continue;
        }
        Batch *args = batch_create(cx->arena, count, spec->args.count);
        for (size_t i = 0; i < spec->args.count; i++)
            batch_set(args, i, vector_slice(&aggregate->input->sorted[spec->args.items[i]], first));
        if (!aggregator_add_to(states, cx, state, args))
            return false;
        arena_reset(cx->arena);
    }
    return true;
}

static Aggregator make_states(const SlidingAggregate *aggregate, Context *cx, Arena *arena, size_t count)
{
    arena_reset(arena);
    Call call = aggregate->call;
    call.cx = cx;
    call.memo_arena = arena;
    Aggregator states = aggregator_make(call);
    aggregator_reserve(&states, count);
    return states;
}

static bool merge_into(Aggregator *states, size_t state, const void *later)
{
    return states->aggregate->merge(&states->call, aggregator_state(states, state), later);
}

static Span block_rows(const Slider *slider, size_t block)
{
    size_t first = slider->oldest + block * BLOCK_ROWS;
    return (Span){first, MIN(first + BLOCK_ROWS, slider->middle)};
}

/* Starts again at `first`, with the rows up to `middle` as the older part. */
static bool restart(SlidingAggregate *aggregate, Context *cx, Slider *slider, size_t first, size_t middle)
{
    size_t blocks = MAX(divide_up(middle - first, BLOCK_ROWS), 1);
    slider->states = make_states(aggregate, cx, slider->arena, blocks);
    slider->oldest = first;
    slider->middle = middle;
    slider->block = (Span){first, first};
    slider->rows = (Span){first, middle};
    Aggregator *states = &slider->states;
    for (size_t block = blocks - 1; block > 0; block--)
        if (!add_rows(aggregate, cx, states, block, block_rows(slider, block)) ||
            (block + 1 < blocks && !merge_into(states, block, aggregator_state(states, block + 1))))
            return false;
    return true;
}

/* Makes the suffixes for the block that has this one of the older rows. */
static bool enter_block(SlidingAggregate *aggregate, Context *cx, Slider *slider, size_t row)
{
    size_t block = (row - slider->oldest) / BLOCK_ROWS;
    Span rows = slider->block = block_rows(slider, block);
    slider->suffixes = make_states(aggregate, cx, slider->block_arena, rows.end - rows.next);
    const void *later = rows.end < slider->middle ? aggregator_state(&slider->states, block + 1) : NULL;
    for (size_t state = rows.end - rows.next; state--; later = aggregator_state(&slider->suffixes, state))
        if (!add_row(aggregate, &slider->suffixes, state, rows.next + state) ||
            (later && !merge_into(&slider->suffixes, state, later)))
            return false;
    return true;
}

/* Inlined, it would load as one the two bounds that were just stored apart, which stalls. */
static __attribute__((noinline)) bool slide(SlidingAggregate *aggregate, Context *cx, Slider *slider, Span rows)
{
    Span held = slider->rows;
    slider->states.call.cx = cx;
    if (rows.next < held.next || rows.end < held.end || rows.next > slider->middle) {
        bool is_sliding = rows.next > held.next && rows.next < held.end && aggregate->call.function->aggregate->merge;
        if (!restart(aggregate, cx, slider, rows.next, is_sliding ? rows.end : rows.next))
            return false;
    }
    if (rows.next >= slider->block.end && rows.next < slider->middle && !enter_block(aggregate, cx, slider, rows.next))
        return false;
    Span newer = {slider->rows.end, rows.end};
    slider->rows = rows;
    return add_rows(aggregate, cx, &slider->states, 0, newer);
}

/* An aggregate that cannot be merged sees all the pieces in one state, made anew for each row. */
static bool add_pieces(SlidingAggregate *aggregate, Context *cx, const Span *pieces)
{
    Slider *slider = &aggregate->sliders[0];
    if (!restart(aggregate, cx, slider, 0, 0))
        return false;
    for (size_t i = 0; i < FRAME_PIECES; i++)
        if (!add_rows(aggregate, cx, &slider->states, 0, pieces[i]))
            return false;
    return true;
}

static bool aggregate_frame(SlidingAggregate *aggregate, Context *cx, const Span *pieces, size_t piece_count,
                            Datum *result)
{
    const Aggregate *methods = aggregate->call.function->aggregate;
    bool separate = methods->merge || piece_count == 1;
    for (size_t i = 0; separate && i < piece_count; i++)
        if (!slide(aggregate, cx, &aggregate->sliders[i], pieces[i]))
            return false;
    if (!separate && !add_pieces(aggregate, cx, pieces))
        return false;

    Slider *first = &aggregate->sliders[0];
    Call *call = &first->states.call, merging = aggregate->call;
    void *state = first->states.states;
    if (separate && (piece_count > 1 || first->rows.next < first->middle)) {
        call = &merging;
        call->cx = cx;
        call->memo_arena = cx->arena;
        state = arena_zeroed(cx->arena, methods->state_size);
        for (const Slider *slider = first; slider < first + piece_count; slider++) {
            size_t suffix = slider->rows.next - slider->block.next;
            if ((slider->rows.next < slider->middle &&
                 !methods->merge(call, state, aggregator_state(&slider->suffixes, suffix))) ||
                !methods->merge(call, state, slider->states.states))
                return false;
        }
    }
    call->returns_null = false;
    bool finished = methods->finish(call, state, NULL, &result->value);
    result->is_null = call->returns_null;
    return finished;
}

bool sliding_aggregate_compute(SlidingAggregate *aggregate, Context *cx, const Places *places, Vector *result)
{
    Frames frames;
    if (!frames_of(cx, places, aggregate->spec, &frames))
        return false;
    const Type *type = aggregate->call.result_type;
    Value *values = NEW_ARRAY(cx->arena, Value, places->count);
    uint8_t *nulls = arena_allocate(cx->arena, places->count);
    Context working = context_fork(cx, cx->home);
    working.arena = aggregate->scratch;
    bool excludes = frames.exclusion != EXCLUDE_NOTHING;
    for (size_t i = 0; i < places->count; i++) {
        if (i > 0 && !excludes && frames.begin[i] == frames.begin[i - 1] && frames.end[i] == frames.end[i - 1]) {
            values[i] = values[i - 1];
            nulls[i] = nulls[i - 1];
            continue;
        }
        Span pieces[FRAME_PIECES] = {{frames.begin[i], frames.end[i]}};
        if (excludes)
            frame_pieces(places, &frames, i, pieces);
        Datum datum = {0};
        if (!aggregate_frame(aggregate, &working, pieces, excludes ? FRAME_PIECES : 1, &datum))
            return error_store(cx, &working.error);
        if (!(nulls[i] = datum.is_null))
            values[i] = value_copy(cx->arena, type, datum.value);
        arena_reset(working.arena);
    }
    *result = vector_from_values(cx->arena, type, values, nulls, places->count);
    return true;
}
