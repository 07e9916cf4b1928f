#include "engine/execution/window/frames.h"
#include "engine/base/parallel.h"
#include "engine/execution/sort.h"
#include "engine/functions/syntax.h"
#include "engine/vector/keys.h"

size_t run_of_row(Runs runs, size_t row)
{
    size_t low = 0, high = runs.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (runs.starts[middle] <= row)
            low = middle;
        else
            high = middle;
    }
    return low;
}

typedef struct Preparation {
    WindowInput *input;
    Positions read; /* the columns that calls read */
    uint64_t *new_partition, *new_peer;
} Preparation;

/* Clears the bit of each row whose keys differ from those of the row before it. */
static void compare_with_previous(const WindowInput *input, Arena *scratch, SortOrders keys, const uint32_t *rows,
                                  size_t count, uint64_t *same)
{
    for (size_t i = 0; i < keys.count; i++) {
        Vector previous = vector_gather(scratch, &input->rows.columns[keys.items[i].column], rows, count + 1);
        Vector current = vector_slice(&previous, 1);
        mask_keep_equal(scratch, same, &previous, &current, count);
    }
}

static void store_changes(uint64_t *changes, const uint64_t *same, size_t first, size_t count)
{
    for (size_t i = 0; i < mask_words(count); i++)
        changes[first / 64 + i] = ~same[i];
    mask_trim(changes + first / 64, count);
}

static void list_rows(const WindowInput *input, size_t first, size_t count, uint32_t *rows)
{
    if (input->order)
        memcpy(rows, input->order + first, count * sizeof(uint32_t));
    for (size_t i = 0; !input->order && i < count; i++)
        rows[i] = (uint32_t)(first + i);
    paged_rows_note_read(input->paged, count);
}

static bool prepare_span(Context *cx, void *argument, size_t morsel)
{
    const Preparation *preparation = argument;
    const WindowInput *input = preparation->input;
    Arena *scratch = arena_child(cx->arena);
    Span *span = span_of_morsel(cx->arena, morsel, input->rows.count);
    for (size_t first, count; (count = span_take(span, &first)); arena_reset(scratch)) {
        uint32_t *rows = arena_lanes(scratch, (count + 1) * sizeof(uint32_t));
        list_rows(input, first ? first - 1 : 0, 1, rows);
        list_rows(input, first, count, rows + 1);
        uint64_t *same = mask_of_all(scratch, count);
        same[0] &= first ? UINT64_MAX : UINT64_MAX - 1; /* the very first row starts a run */
        compare_with_previous(input, scratch, input->node->partition, rows, count, same);
        store_changes(preparation->new_partition, same, first, count);
        compare_with_previous(input, scratch, input->node->order, rows, count, same);
        store_changes(preparation->new_peer, same, first, count);

        for (size_t i = 0; i < preparation->read.count; i++) {
            size_t column = preparation->read.items[i];
            Vector part = vector_gather(scratch, &input->rows.columns[column], rows + 1, count);
            const Vector *sorted = &input->sorted[column];
            memcpy((char *)sorted->data + first * part.width, part.data, count * part.width);
            if (part.nulls)
                memcpy((uint8_t *)sorted->nulls + first, part.nulls, count);
        }
    }
    arena_free(scratch);
    return true;
}

static void will_read(Arena *arena, Preparation *preparation, size_t column)
{
    WindowInput *input = preparation->input;
    Vector *sorted = &input->sorted[column];
    if (sorted->type)
        return;
    *sorted = input->rows.columns[column];
    sorted->data = arena_lanes(arena, input->rows.count * sorted->width);
    if (sorted->nulls)
        sorted->nulls = memset(arena_lanes(arena, input->rows.count), 0, input->rows.count);
    list_push(arena, &preparation->read, column);
}

static void find_columns_read(Arena *arena, Preparation *preparation, const WindowCall *call)
{
    Frame frame = call->expr->window.frame;
    for (size_t i = 0; i < call->args.count; i++)
        will_read(arena, preparation, call->args.items[i]);
    if (call->expr->window.has_filter)
        will_read(arena, preparation, call->filter);
    if (frame.unit != FRAME_RANGE || (!bound_has_offset(frame.start) && !bound_has_offset(frame.end)))
        return;
    will_read(arena, preparation, preparation->input->node->order.items[0].column);
    if (bound_has_offset(frame.start))
        will_read(arena, preparation, call->start_offset);
    if (bound_has_offset(frame.end))
        will_read(arena, preparation, call->end_offset);
}

static bool find_runs(Context *cx, PagedRows *paged, const uint64_t *changes, size_t n, Runs *runs)
{
    runs->count = mask_count(changes, n);
    size_t size = (runs->count + 1) * sizeof(uint32_t);
    uint32_t *starts = arena_lanes(cx->arena, paged ? SPAN_ROWS * sizeof(uint32_t) : size), end = (uint32_t)n;
    if (!paged) {
        starts[mask_to_rows(changes, n, 0, starts)] = end;
        runs->starts = starts;
        return true;
    }
    const uint32_t *next = runs->starts = paged_reserve(paged, cx, size);
    for (size_t first = 0, count; next && first < n; first += SPAN_ROWS, next += count) {
        count = mask_to_rows(changes + first / 64, MIN(n - first, SPAN_ROWS), (uint32_t)first, starts);
        if (!paged_write(paged, cx, next, starts, count * sizeof(uint32_t)))
            return false;
    }
    return next && paged_write(paged, cx, next, &end, sizeof(end));
}

SortOrders window_sort_orders(Arena *arena, const WindowNode *node)
{
    SortOrders keys = {node->partition.items, node->partition.count};
    FOR_EACH (key, node->order)
        list_push(arena, &keys, key);
    return keys;
}

bool window_input_prepare(Context *cx, WindowInput *input)
{
    const WindowNode *node = input->node;
    size_t n = input->rows.count;
    if (!input->paged && !(input->order = sort_rows(cx, &input->rows, window_sort_orders(cx->arena, node))))
        return false;
    input->sorted = input->paged ? input->rows.columns : NEW_ARRAY(cx->arena, Vector, input->rows.width);
    Preparation preparation = {input, {0}, mask_of_all(cx->arena, n), mask_of_all(cx->arena, n)};
    for (size_t i = 0; i < node->calls.count; i++)
        find_columns_read(cx->arena, &preparation, &node->calls.items[i]);
    return parallel_for(cx, divide_up(n, SPAN_ROWS), prepare_span, &preparation) &&
           find_runs(cx, input->paged, preparation.new_partition, n, &input->partitions) &&
           find_runs(cx, input->paged, preparation.new_peer, n, &input->peers);
}

static const uint32_t *run_numbers(Arena *arena, Runs runs, size_t first, size_t count)
{
    uint32_t *numbers = memset(arena_lanes(arena, count * sizeof(uint32_t)), 0, count * sizeof(uint32_t));
    size_t run = run_of_row(runs, first);
    numbers[0] = (uint32_t)run;
    while (runs.starts[++run] < first + count)
        numbers[runs.starts[run] - first] = 1;
    for (size_t i = 1; i < count; i++)
        numbers[i] += numbers[i - 1];
    return numbers;
}

Places places_of(Arena *arena, const WindowInput *input, size_t first, size_t count)
{
    paged_rows_note_read(input->paged, count);
    return (Places){input, first, count, run_numbers(arena, input->partitions, first, count),
                    run_numbers(arena, input->peers, first, count)};
}

/* Whether the row is before a bound of a RANGE frame: before its value, or for the end, not after it. */
static bool precedes(const Vector *key, SortOrder order, size_t row, const Vector *bounds, size_t bound_row,
                     bool is_end)
{
    if (vector_is_null(key, row))
        return order.nulls_first;
    int sign = vectors_share_coding(key, bounds) && key->form == VECTOR_INT
                   ? COMPARE(vector_int(key, row), vector_int(bounds, bound_row))
                   : key->type->compare(key->type, vector_value(key, row), vector_value(bounds, bound_row));
    return sign == 0 ? is_end : (sign < 0) != order.descending;
}

/* Each search gallops on from where the one before it ended. */
static void find_range_bounds(const Places *places, size_t offset_column, bool is_end, uint32_t *out)
{
    const WindowInput *input = places->input;
    SortOrder order = input->node->order.items[0];
    const Vector *key = &input->sorted[order.column], *bounds = &input->sorted[offset_column];
    for (size_t i = 0, low = 0; i < places->count; i++) {
        const uint32_t *partition = &input->partitions.starts[places->partition[i]];
        size_t row = places->first + i, high = partition[1];
        if (vector_is_null(key, row)) {
            out[i] = input->peers.starts[places->peer[i] + is_end];
            continue;
        }
        low = MAX(low, partition[0]);
        for (size_t step = 1; low + step <= high; step *= 2) {
            if (precedes(key, order, low + step - 1, bounds, row, is_end))
                low += step;
            else
                high = low + step - 1;
        }
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (precedes(key, order, middle, bounds, row, is_end))
                low = middle + 1;
            else
                high = middle;
        }
        out[i] = (uint32_t)low;
    }
}

static bool read_offset(Context *cx, const Vector *column, bool is_end, int64_t *offset)
{
    *offset = MIN(vector_int(column, 0), INT32_MAX);
    return frame_count_check(cx, vector_datum(column, 0), is_end);
}

static bool find_bounds(Context *cx, const Places *places, const WindowCall *call, bool is_end, uint32_t *out)
{
    const WindowInput *input = places->input;
    Frame frame = call->expr->window.frame;
    FrameBound bound = is_end ? frame.end : frame.start;
    size_t column = is_end ? call->end_offset : call->start_offset;
    if (bound_has_offset(bound) && frame.unit == FRAME_RANGE) {
        find_range_bounds(places, column, is_end, out);
        return true;
    }
    if (bound == BOUND_UNBOUNDED_PRECEDING || bound == BOUND_UNBOUNDED_FOLLOWING) {
        for (size_t i = 0; i < places->count; i++)
            out[i] = input->partitions.starts[places->partition[i] + is_end];
        return true;
    }
    int64_t offset = 0;
    if (bound_has_offset(bound) && !read_offset(cx, &input->rows.columns[column], is_end, &offset))
        return false;
    offset = (bound < BOUND_CURRENT_ROW ? -offset : offset) + is_end;
    for (size_t i = 0; i < places->count; i++) {
        const uint32_t *partition = &input->partitions.starts[places->partition[i]];
        int64_t row = (int64_t)(places->first + i) + offset, peer = places->peer[i] + offset;
        if (frame.unit != FRAME_ROWS)
            row = input->peers.starts[MIN(MAX(peer, 0), (int64_t)input->peers.count)];
        out[i] = (uint32_t)MIN(MAX(row, partition[0]), partition[1]);
    }
    return true;
}

bool frames_of(Context *cx, const Places *places, const WindowCall *call, Frames *frames)
{
    size_t size = places->count * sizeof(uint32_t);
    *frames = (Frames){arena_lanes(cx->arena, size), arena_lanes(cx->arena, size), call->expr->window.frame.exclusion};
    if (!find_bounds(cx, places, call, false, frames->begin) || !find_bounds(cx, places, call, true, frames->end))
        return false;
    for (size_t i = 0; i < places->count; i++)
        frames->end[i] = MAX(frames->end[i], frames->begin[i]);
    return true;
}

void frame_pieces(const Places *places, const Frames *frames, size_t i, Span pieces[FRAME_PIECES])
{
    size_t begin = frames->begin[i], end = frames->end[i], row = places->first + i;
    const uint32_t *peers = &places->input->peers.starts[places->peer[i]];
    Span hole = {peers[0], peers[1]};
    if (frames->exclusion == EXCLUDE_NOTHING)
        hole = (Span){end, end};
    else if (frames->exclusion == EXCLUDE_CURRENT_ROW)
        hole = (Span){row, row + 1};
    pieces[0] = (Span){begin, MAX(begin, MIN(end, hole.next))};
    pieces[1] = (Span){row, row + (frames->exclusion == EXCLUDE_TIES && row >= begin && row < end)};
    pieces[2] = (Span){MIN(end, MAX(begin, hole.end)), end};
}

static bool bound_is_near(const WindowInput *input, FrameBound bound, size_t offset_column)
{
    if (!bound_has_offset(bound))
        return bound == BOUND_CURRENT_ROW;
    const Vector *offsets = &input->rows.columns[offset_column];
    return input->rows.count && !vector_is_null(offsets, 0) && vector_int(offsets, 0) <= BATCH_ROWS;
}

bool frame_is_short(const WindowInput *input, const WindowCall *call)
{
    Frame frame = call->expr->window.frame;
    return frame.unit == FRAME_ROWS && bound_is_near(input, frame.start, call->start_offset) &&
           bound_is_near(input, frame.end, call->end_offset);
}
