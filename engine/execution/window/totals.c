#include "engine/execution/window/calls.h"
#include "engine/functions/numbers/quotients.h"
#include "engine/types/numeric/numeric.h"

struct RunningTotals {
    const WindowCall *call;
    enum { TOTAL_COUNT, TOTAL_SUM, TOTAL_MEAN } kind;
    int16_t scale;
    uint32_t *counts; /* of the rows before each place that count; NULL if all do */
    int64_t *sums;
};

static bool sums_fit(const Vector *values, size_t n)
{
    return values && values->form == VECTOR_INT && MAX(-(Int128)values->min, values->max) * (Int128)n <= INT64_MAX;
}

static uint32_t *count_rows(Arena *arena, const Vector *values, const Vector *filter, size_t n)
{
    uint32_t *counts = arena_lanes(arena, (n + 1) * sizeof(uint32_t));
    counts[0] = 0;
    for (size_t row = 0; row < n; row++) {
        bool passes = !filter || (!vector_is_null(filter, row) && vector_int(filter, row));
        counts[row + 1] = counts[row] + (passes && !(values && vector_is_null(values, row)));
    }
    return counts;
}

const RunningTotals *running_totals_create(Arena *arena, const WindowInput *input, const WindowCall *call)
{
    const Vector *values = call->args.count ? &input->sorted[call->args.items[0]] : NULL;
    const Vector *filter = call->expr->window.has_filter ? &input->sorted[call->filter] : NULL;
    size_t n = input->rows.count;
    RunningTotals totals = {call, TOTAL_COUNT};
    if (!window_call_is(call, "count")) {
        totals.kind = window_call_is(call, "sum") ? TOTAL_SUM : TOTAL_MEAN;
        if (!sums_fit(values, n) || (totals.kind == TOTAL_MEAN && !window_call_is(call, "avg")))
            return NULL;
    }
    bool skips_rows = filter || (values && values->nulls);
    if (input->paged && (skips_rows || totals.kind != TOTAL_COUNT))
        return NULL;
    if (skips_rows)
        totals.counts = count_rows(arena, values, filter, n);
    if (totals.kind != TOTAL_COUNT) {
        const uint32_t *counts = totals.counts;
        int64_t *sums = totals.sums = arena_lanes(arena, (n + 1) * sizeof(int64_t)), sum = sums[0] = 0;
        totals.scale = values->scale;
        WITH_WIDTH(values->width, Lane, {
            for (size_t row = 0; row < n; row++)
                sums[row + 1] = sum += !counts || counts[row + 1] > counts[row] ? ((const Lane *)values->data)[row] : 0;
        });
    }
    return arena_copy(arena, &totals, sizeof(totals));
}

static void add_span(const RunningTotals *totals, Span span, int64_t *count, int64_t *sum)
{
    *count += (int64_t)(totals->counts ? totals->counts[span.end] - totals->counts[span.next] : span.end - span.next);
    *sum += totals->sums ? totals->sums[span.end] - totals->sums[span.next] : 0;
}

static bool divide(Context *cx, int16_t scale, const int64_t *sums, const int64_t *counts, const uint8_t *nulls,
                   size_t n, Vector *result)
{
    Value *means = NEW_ARRAY(cx->arena, Value, n);
    Vector dividends = vector_of_measured_ints(&type_numeric, sums, sizeof(*sums), n);
    Vector divisors = vector_of_measured_ints(&type_numeric, counts, sizeof(*counts), n);
    dividends.scale = scale;
    bool is_done = lanes_quotients(cx->arena, &dividends, &divisors, nulls, n, means);
    for (size_t i = 0; !is_done && i < n; i++) {
        if (i > 0 && sums[i] == sums[i - 1] && counts[i] == counts[i - 1])
            means[i] = means[i - 1];
        else if (!nulls[i] &&
                 !numeric_divide(cx, numeric_inline(sums[i], scale), numeric_from_int(counts[i]), &means[i].numeric))
            return false;
    }
    *result = vector_from_values(cx->arena, &type_numeric, means, nulls, n);
    return true;
}

bool running_totals_compute(const RunningTotals *totals, Context *cx, const Places *places, Vector *result)
{
    Frames frames;
    if (!frames_of(cx, places, totals->call, &frames))
        return false;
    size_t n = places->count;
    int64_t *counts = arena_lanes(cx->arena, n * sizeof(int64_t)), *sums = arena_lanes(cx->arena, n * sizeof(int64_t));
    uint8_t *nulls = arena_lanes(cx->arena, n), any_null = 0;
    for (size_t i = 0; i < n; i++) {
        int64_t count = 0, sum = 0;
        if (frames.exclusion == EXCLUDE_NOTHING) {
            add_span(totals, (Span){frames.begin[i], frames.end[i]}, &count, &sum);
        } else {
            Span pieces[FRAME_PIECES];
            frame_pieces(places, &frames, i, pieces);
            for (size_t p = 0; p < FRAME_PIECES; p++)
                add_span(totals, pieces[p], &count, &sum);
        }
        counts[i] = count;
        sums[i] = sum;
        any_null |= nulls[i] = count == 0;
    }
    if (totals->kind == TOTAL_MEAN)
        return divide(cx, totals->scale, sums, counts, nulls, n, result);
    *result = vector_of_ints(totals->call->expr->type, totals->sums ? sums : counts, sizeof(int64_t), 0, 0);
    result->scale = totals->scale;
    result->nulls = totals->sums && any_null ? nulls : NULL;
    vector_measure(result, n);
    return true;
}
