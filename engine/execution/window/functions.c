#include "engine/execution/window/calls.h"
#include "engine/functions/window.h"

static const Vector *argument(const Places *places, const WindowCall *call, size_t i)
{
    return i < call->args.count ? &places->input->sorted[call->args.items[i]] : NULL;
}

static Vector rank_rows(Arena *arena, const Places *places, const WindowFunction *function)
{
    const WindowInput *input = places->input;
    uint32_t *ranks = arena_lanes(arena, places->count * sizeof(uint32_t));
    size_t first_peer = run_of_row(input->peers, input->partitions.starts[places->partition[0]]);
    for (size_t i = 0; i < places->count; i++) {
        size_t row = places->first + i, start = input->partitions.starts[places->partition[i]];
        first_peer = row == start ? places->peer[i] : first_peer;
        if (function->kind == WINDOW_DENSE_RANK)
            ranks[i] = (uint32_t)(places->peer[i] - first_peer + 1);
        else
            ranks[i] =
                (uint32_t)((function->kind == WINDOW_RANK ? input->peers.starts[places->peer[i]] : row) - start + 1);
    }
    return vector_of_ints(&type_int8, ranks, sizeof(uint32_t), 1, (int64_t)(places->first + places->count));
}

static Vector relative_ranks(Arena *arena, const Places *places, bool cumulative)
{
    const WindowInput *input = places->input;
    double *shares = arena_lanes(arena, places->count * sizeof(double));
    for (size_t i = 0; i < places->count; i++) {
        const uint32_t *partition = &input->partitions.starts[places->partition[i]];
        uint32_t before = input->peers.starts[places->peer[i] + cumulative] - partition[0];
        shares[i] = before ? (double)before / (partition[1] - partition[0] - !cumulative) : 0;
    }
    return vector_of_floats(&type_float8, shares);
}

/* The first buckets take one row more. A partition's first count that is not NULL says how many there are, and the
 * numbering starts at its row. */
static bool tiles(Context *cx, const Places *places, const Vector *buckets, Vector *result)
{
    int32_t *numbers = arena_lanes(cx->arena, places->count * sizeof(int32_t));
    uint8_t *nulls = arena_lanes(cx->arena, places->count);
    uint32_t start = 0;
    for (size_t i = 0; i < places->count; i++) {
        const uint32_t *partition = &places->input->partitions.starts[places->partition[i]];
        uint32_t row = (uint32_t)(places->first + i);
        for (start = MAX(start, partition[0]); start < row && vector_is_null(buckets, start);)
            start++;
        nulls[i] = vector_is_null(buckets, start);
        int64_t wanted = nulls[i] ? 1 : vector_int(buckets, start);
        if (wanted <= 0)
            return fail(cx, SQLSTATE_INVALID_ARGUMENT_FOR_NTILE, "argument of ntile must be greater than zero");
        uint32_t rows = partition[1] - partition[0], at = row - start;
        uint32_t size = rows / (uint32_t)wanted, larger = rows % (uint32_t)wanted;
        numbers[i] = (int32_t)(at < larger * (size + 1) ? at / (size + 1) : (at - larger) / size) + 1;
    }
    *result = vector_of_ints(&type_int4, numbers, sizeof(int32_t), 0, 0);
    result->nulls = buckets->nulls ? nulls : NULL;
    vector_measure(result, places->count);
    return true;
}

/* Where each row's value comes from. */
typedef enum { FROM_ROW, FROM_NOWHERE, FROM_DEFAULT } Origin;
typedef struct Sources {
    uint32_t *rows;
    uint8_t *origins;
} Sources;

static void find_neighbours(const Places *places, const WindowCall *call, int64_t direction, Sources sources)
{
    const Vector *distances = argument(places, call, 1);
    Origin outside = call->args.count > 2 ? FROM_DEFAULT : FROM_NOWHERE;
    for (size_t i = 0; i < places->count; i++) {
        const uint32_t *partition = &places->input->partitions.starts[places->partition[i]];
        size_t row = places->first + i;
        int64_t other = (int64_t)row + direction * (distances ? vector_int(distances, row) : 1);
        bool inside = other >= partition[0] && other < partition[1];
        sources.rows[i] = (uint32_t)(inside ? (size_t)other : row);
        sources.origins[i] = distances && vector_is_null(distances, row) ? FROM_NOWHERE : inside ? FROM_ROW : outside;
    }
}

static bool find_in_frames(Context *cx, const Places *places, const WindowCall *call, bool from_end, Sources sources)
{
    const Vector *numbers = argument(places, call, 1);
    Frames frames;
    if (!frames_of(cx, places, call, &frames))
        return false;
    for (size_t i = 0; i < places->count; i++) {
        size_t row = places->first + i;
        sources.rows[i] = (uint32_t)row;
        sources.origins[i] = FROM_NOWHERE;
        if (numbers && vector_is_null(numbers, row))
            continue;
        int64_t skip = numbers ? vector_int(numbers, row) - 1 : 0;
        if (skip < 0)
            return fail(cx, SQLSTATE_INVALID_ARGUMENT_FOR_NTH_VALUE, "argument of nth_value must be greater than zero");
        Span pieces[FRAME_PIECES];
        frame_pieces(places, &frames, i, pieces);
        for (size_t p = 0; p < FRAME_PIECES && skip >= 0; p++) {
            Span piece = pieces[from_end ? FRAME_PIECES - 1 - p : p];
            if ((size_t)skip < piece.end - piece.next) {
                sources.rows[i] = (uint32_t)(from_end ? piece.end - 1 : piece.next + (size_t)skip);
                sources.origins[i] = FROM_ROW;
            }
            skip -= (int64_t)(piece.end - piece.next);
        }
    }
    return true;
}

static Vector fetch(Arena *arena, const Places *places, const WindowCall *call, Sources sources)
{
    size_t n = places->count, length = n;
    Vector values = vector_gather(arena, argument(places, call, 0), sources.rows, n);
    if (call->args.count > 2) {
        Vector parts[] = {values, vector_slice(argument(places, call, 2), places->first)};
        values = vector_concatenate(arena, values.type, parts, (size_t[]){n, n}, 2);
        length += n;
    }
    Vector parts[] = {values, vector_repeat(arena, values.type, DATUM_NULL, 1)};
    values = vector_concatenate(arena, values.type, parts, (size_t[]){length, 1}, 2);
    for (size_t i = 0; i < n; i++)
        sources.rows[i] = (uint32_t)(sources.origins[i] == FROM_ROW       ? i
                                     : sources.origins[i] == FROM_DEFAULT ? n + i
                                                                          : length);
    return vector_gather(arena, &values, sources.rows, n);
}

bool window_function_compute(Context *cx, const Places *places, const WindowCall *call, Vector *result)
{
    const WindowFunction *function = call->expr->function->window;
    if (function->kind == WINDOW_NTILE)
        return tiles(cx, places, argument(places, call, 0), result);
    if (function->kind < WINDOW_LAG) {
        *result = function->kind <= WINDOW_DENSE_RANK
                      ? rank_rows(cx->arena, places, function)
                      : relative_ranks(cx->arena, places, function->kind == WINDOW_CUME_DIST);
        return true;
    }
    Sources sources = {arena_lanes(cx->arena, places->count * sizeof(uint32_t)), arena_lanes(cx->arena, places->count)};
    if (function->kind <= WINDOW_LEAD)
        find_neighbours(places, call, function->kind == WINDOW_LAG ? -1 : 1, sources);
    else if (!find_in_frames(cx, places, call, function->kind == WINDOW_LAST_VALUE, sources))
        return false;
    *result = fetch(cx->arena, places, call, sources);
    return true;
}
