/* As in sliding.c, a frame is its older rows, with the best of every suffix, and its newer rows, with one best. Here
 * rows are only ranks, and the answer is the row that has the best. */
#include "engine/execution/window/calls.h"
#include "engine/types/collation.h"
#include "engine/vector/keys.h"

bool moving_extreme_applies(const WindowInput *input, const WindowCall *call)
{
    const Expr *expr = call->expr;
    if (!(window_call_is(call, "min") || window_call_is(call, "max")) || !frame_is_short(input, call) || input->paged ||
        expr->window.has_filter || expr->window.frame.exclusion != EXCLUDE_NOTHING)
        return false;
    const Vector *values = &input->sorted[call->args.items[0]];
    if (values->form == VECTOR_DICTIONARY)
        return values->dictionary->sorted && values->type->bytewise && collation_is_bytewise(expr->collation);
    return values->form == VECTOR_FLOAT ||
           (values->form == VECTOR_INT && (uint64_t)values->max - (uint64_t)values->min < UINT64_MAX);
}

/* The best value has the largest, and only NULL has 0. */
static const uint64_t *rank_rows(Arena *arena, const Vector *values, size_t n, bool is_max)
{
    uint64_t *ranks = arena_lanes(arena, n * sizeof(*ranks));
    if (values->form == VECTOR_FLOAT)
        for (size_t i = 0; i < n; i++)
            ranks[i] = float_rank(((const double *)values->data)[i]);
    else
        WITH_WIDTH(values->width, Lane, {
            for (size_t i = 0; i < n; i++)
                ranks[i] = (uint64_t)((const Lane *)values->data)[i] - (uint64_t)values->min + 1;
        });
    for (size_t i = 0; !is_max && i < n; i++)
        ranks[i] = -ranks[i];
    for (size_t i = 0; values->nulls && i < n; i++)
        ranks[i] = values->nulls[i] ? 0 : ranks[i];
    return ranks;
}

typedef struct Best {
    uint64_t rank;
    uint32_t row;
} Best;

/* Of equals the later shows, as in the aggregate. */
INLINE Best better(Best earlier, Best later)
{
    uint32_t takes_later = -(uint32_t)(later.rank >= earlier.rank);
    return (Best){MAX(earlier.rank, later.rank), earlier.row ^ ((earlier.row ^ later.row) & takes_later)};
}

bool moving_extreme_compute(Context *cx, const Places *places, const WindowCall *call, Vector *result)
{
    Frames frames;
    if (!frames_of(cx, places, call, &frames))
        return false;
    const size_t n = places->count, first = MIN(frames.begin[0], places->first);
    const size_t reach = MAX(frames.end[n - 1], places->first + n) - first;
    const Vector values = vector_slice(&places->input->sorted[call->args.items[0]], first);
    const uint64_t *ranks = rank_rows(cx->arena, &values, reach, window_call_is(call, "max"));
    Best *suffixes = arena_lanes(cx->arena, reach * sizeof(Best)), newer = {0};
    uint32_t *rows = arena_lanes(cx->arena, n * sizeof(*rows));
    uint8_t *nulls = arena_lanes(cx->arena, n), any_null = 0;
    for (uint32_t i = 0, middle = 0, held = 0; i < n; i++) {
        uint32_t begin = frames.begin[i] - (uint32_t)first, end = frames.end[i] - (uint32_t)first;
        if (begin >= middle && begin < end) {
            Best suffix = newer = (Best){0};
            for (uint32_t row = middle = held = end; row-- > begin;)
                suffixes[row] = suffix = better((Best){ranks[row], row}, suffix);
        }
        for (; held < end; held++)
            newer = better(newer, (Best){ranks[held], held});
        Best best = begin < end ? better(suffixes[begin], newer) : (Best){0};
        rows[i] = best.row;
        any_null |= nulls[i] = best.rank == 0;
    }
    *result = vector_gather(cx->arena, &values, rows, n);
    result->nulls = any_null ? nulls : NULL;
    return true;
}
