#include "engine/execution/join/ranges.h"
#include "engine/execution/sort.h"
#include "engine/vector/keys.h"

bool range_index_takes(const Type *type)
{
    return type->bytewise || type->storage == STORAGE_INT || type->storage == STORAGE_FLOAT ||
           type->storage == STORAGE_NUMERIC;
}

bool range_index_build(Context *cx, const Vector *a, const Vector *b, size_t n, RangeIndex *index)
{
    Vector sorted_by = a ? *a : *b;
    SortOrder ascending = {0, .nulls_first = !a};
    *index = (RangeIndex){n, sort_rows(cx, &(Rows){n, 1, &sorted_by}, (SortOrders){&ascending, 1})};
    if (!index->rows)
        return false;
    if (a) {
        Vector lows = vector_gather(cx->arena, a, index->rows, n);
        index->lows = keys_order_codes(cx->arena, &lows, n, UINT64_MAX);
    }
    if (b) {
        Vector highs = vector_gather(cx->arena, b, index->rows, n);
        index->highs = keys_order_codes(cx->arena, &highs, n, 0);
        for (size_t i = 1; i < n; i++)
            index->highs[i] = MAX(index->highs[i], index->highs[i - 1]);
    }
    return true;
}

/* Counts the sorted codes below each wanted one, or up to it. The searches advance together, so their loads overlap. */
static void count_below(const uint64_t *sorted, size_t count, const uint64_t *wanted, size_t n, bool or_equal,
                        uint32_t *places)
{
    for (size_t left = count; left > 0; left /= 2) {
        uint32_t step = (uint32_t)(left - left / 2);
        for (size_t i = 0; i < n; i++) {
            uint64_t code = sorted[places[i] + step - 1];
            places[i] += step & -(uint32_t)(or_equal ? code <= wanted[i] : code < wanted[i]);
        }
    }
}

Matches range_index_matches(const RangeIndex *index, Arena *scratch, const Vector *x, const Vector *y, size_t n)
{
    size_t size = n * sizeof(uint32_t);
    Matches matches = {memset(arena_lanes(scratch, size), 0, size), memset(arena_lanes(scratch, size), 0, size),
                       index->rows};
    if (y)
        count_below(index->highs, index->count, keys_order_codes(scratch, y, n, UINT64_MAX), n, false, matches.first);
    if (x)
        count_below(index->lows, index->count, keys_order_codes(scratch, x, n, 0), n, true, matches.end);
    for (size_t i = 0; i < n; i++) {
        matches.end[i] = x ? matches.end[i] : (uint32_t)index->count;
        matches.first[i] = matches.first[i] < matches.end[i] ? matches.first[i] : NO_ROW;
    }
    return matches;
}
