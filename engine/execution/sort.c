/* A most-significant-digit radix sort over the levels of sort_key.h. Large ranges are split by all threads together,
 * and the pieces are then sorted side by side. */
#include "engine/execution/sort.h"
#include "engine/base/parallel.h"
#include "engine/execution/sort_key.h"

enum {
    SHARED_DIGIT_BITS = 10,
    WORTH_THREADS = 1 << 15, /* rows */
    CHUNK_ROWS = 1 << 15,
    CHECK_FROM = 1 << 12, /* rows in a range, for a look at cancellation */
};

typedef struct Sorter {
    SortFields fields;
    SortItem *items, *spare; /* a range may use the same range of `spare` */
    size_t shared_from;      /* rows in a range that all threads should split together */
} Sorter;

typedef struct Range {
    size_t first, count;
    SortLevel level;
    bool encoded;
} Range;
typedef LIST(Range) Ranges;

static bool merge_sort(Context *cx, const SortField *field, SortItem *items, SortItem *spare, size_t n)
{
    size_t half = n / 2;
    if (n < 2)
        return true;
    if ((n >= CHECK_FROM && !context_check(cx)) || !merge_sort(cx, field, items, spare, half) ||
        !merge_sort(cx, field, items + half, spare, n - half))
        return false;
    if (sort_compare(field, items[half - 1].row, items[half].row) <= 0)
        return true;
    memcpy(spare, items, half * sizeof(*items));
    for (size_t left = 0, right = half, out = 0; left < half; out++)
        items[out] =
            right < n && sort_compare(field, items[right].row, spare[left].row) < 0 ? items[right++] : spare[left++];
    return true;
}

/* Afterwards, equal rows have equal codes. */
static bool sort_by_comparing(Context *cx, const SortField *field, SortItem *items, SortItem *spare, size_t n)
{
    if (!merge_sort(cx, field, items, spare, n))
        return false;
    items[0].code = 0;
    for (size_t i = 1; i < n; i++)
        items[i].code = items[i - 1].code + (sort_compare(field, items[i - 1].row, items[i].row) != 0);
    return true;
}

static bool sort_level(Context *cx, const Sorter *sorter, Range range)
{
    SortItem *items = sorter->items + range.first, *spare = sorter->spare + range.first;
    const SortField *field = &sorter->fields.items[range.level.field];
    if (range.count >= CHECK_FROM && !context_check(cx))
        return false;
    if (field->kind == FIELD_COMPARE)
        return sort_by_comparing(cx, field, items, spare, range.count);
    if (!range.encoded)
        sort_encode(sorter->fields, range.level, items, range.count);
    radix_sort(items, spare, range.count);
    return true;
}

static bool sort_range(Context *cx, const Sorter *sorter, Range range);

/* Whether most rows of a sorted range tie with a neighbour. */
static bool mostly_tied(const SortItem *items, size_t n)
{
    size_t ties = 0;
    for (size_t i = 1; i < n; i++)
        ties += items[i].code == items[i - 1].code;
    return ties * 3 > n;
}

/* Encoding the next level for many small runs at once lets its cache misses overlap. The codes go to `spare`, each of
 * which is read before its run uses that place. */
static bool encode_ahead(const Sorter *sorter, Range range)
{
    const SortField *fields = sorter->fields.items;
    SortLevel next = sort_next_level(sorter->fields, range.level, 0);
    SortItem *items = sorter->items + range.first, *spare = sorter->spare + range.first;
    if (fields[range.level.field].kind == FIELD_TEXT || fields[next.field].kind == FIELD_COMPARE ||
        !mostly_tied(items, range.count))
        return false;
    memcpy(spare, items, range.count * sizeof(*items));
    sort_encode(sorter->fields, next, spare, range.count);
    return true;
}

/* Sorts each run of ties but the largest, which takes the range's place: long equal texts then need no deep stack. */
static bool sort_ties(Context *cx, const Sorter *sorter, Range *range)
{
    SortItem *items = sorter->items;
    bool encoded = encode_ahead(sorter, *range);
    Range largest = {0};
    for (size_t first = range->first, end = first + range->count, next; first < end; first = next) {
        for (next = first + 1; next < end && items[next].code == items[first].code;)
            next++;
        if (next - first == 1)
            continue;
        Range ties = {first, next - first, sort_next_level(sorter->fields, range->level, items[first].code), encoded};
        for (size_t i = first; encoded && i < next; i++)
            items[i].code = sorter->spare[i].code;
        if (!sort_range(cx, sorter, ties.count > largest.count ? largest : ties))
            return false;
        largest = ties.count > largest.count ? ties : largest;
    }
    *range = largest;
    return true;
}

static bool sort_range(Context *cx, const Sorter *sorter, Range range)
{
    SortFields fields = sorter->fields;
    while (range.count > 1 && range.level.field < fields.count) {
        if (!sort_level(cx, sorter, range))
            return false;
        if (fields.items[range.level.field].kind != FIELD_TEXT &&
            sort_next_level(fields, range.level, 0).field == fields.count)
            break;
        if (!sort_ties(cx, sorter, &range))
            return false;
    }
    return true;
}

/* One range being split by all threads, a chunk each. */
typedef struct Split {
    const Sorter *sorter;
    Range range;
    uint64_t model, *differing;
    Digit digit;
    uint32_t (*places)[1 << SHARED_DIGIT_BITS];
} Split;

static SortItem *chunk_items(const Split *split, size_t chunk, size_t *n)
{
    *n = MIN(split->range.count - chunk * CHUNK_ROWS, CHUNK_ROWS);
    return split->sorter->items + split->range.first + chunk * CHUNK_ROWS;
}

static bool encode_chunk(Context *cx, void *argument, size_t chunk)
{
    Split *split = argument;
    size_t n;
    SortItem *items = chunk_items(split, chunk, &n);
    if (!split->range.encoded)
        sort_encode(split->sorter->fields, split->range.level, items, n);
    bool in_order;
    split->differing[chunk] = radix_differing_bits(items, n, split->model, &in_order);
    return true;
}

static bool count_chunk(Context *cx, void *argument, size_t chunk)
{
    Split *split = argument;
    size_t n;
    const SortItem *items = chunk_items(split, chunk, &n);
    radix_count(items, n, split->digit, split->places[chunk]);
    return true;
}

static bool scatter_chunk(Context *cx, void *argument, size_t chunk)
{
    Split *split = argument;
    size_t n;
    const SortItem *items = chunk_items(split, chunk, &n);
    radix_scatter(items, n, split->digit, split->places[chunk], split->sorter->spare + split->range.first);
    return true;
}

static bool return_chunk(Context *cx, void *argument, size_t chunk)
{
    Split *split = argument;
    size_t n;
    SortItem *items = chunk_items(split, chunk, &n);
    memcpy(items, split->sorter->spare + (items - split->sorter->items), n * sizeof(*items));
    return true;
}

/* Adds the range's pieces to the list. */
static bool split_range(Context *cx, const Sorter *sorter, Range range, Ranges *pieces)
{
    size_t chunks = divide_up(range.count, CHUNK_ROWS);
    SortItem first = sorter->items[range.first];
    if (!range.encoded)
        sort_encode(sorter->fields, range.level, &first, 1);
    Split split = {sorter, range, first.code, NEW_ARRAY(cx->arena, uint64_t, chunks)};
    if (!parallel_for(cx, chunks, encode_chunk, &split))
        return false;
    uint64_t differing = 0;
    for (size_t chunk = 0; chunk < chunks; chunk++)
        differing |= split.differing[chunk];
    if (!differing) {
        list_push(cx->arena, pieces,
                  (Range){range.first, range.count, sort_next_level(sorter->fields, range.level, first.code)});
        return true;
    }
    split.digit = radix_top_digit(differing, SHARED_DIGIT_BITS);
    split.places = arena_allocate(cx->arena, chunks * sizeof(*split.places));
    if (!parallel_for(cx, chunks, count_chunk, &split))
        return false;
    for (uint32_t digit = 0, place = 0; digit <= split.digit.mask; digit++) {
        uint32_t start = place;
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            uint32_t count = split.places[chunk][digit];
            split.places[chunk][digit] = place;
            place += count;
        }
        if (place - start > 1)
            list_push(cx->arena, pieces, (Range){range.first + start, place - start, range.level, true});
    }
    return parallel_for(cx, chunks, scatter_chunk, &split) && parallel_for(cx, chunks, return_chunk, &split);
}

typedef struct Pieces {
    const Sorter *sorter;
    Ranges ranges;
} Pieces;

static bool sort_piece(Context *cx, void *argument, size_t index)
{
    const Pieces *pieces = argument;
    return sort_range(cx, pieces->sorter, pieces->ranges.items[index]);
}

static bool sort_in_parallel(Context *cx, const Sorter *sorter, Range whole)
{
    Pieces pieces = {sorter};
    Ranges pending = {0};
    list_push(cx->arena, &pending, whole);
    while (pending.count) {
        Range range = pending.items[--pending.count];
        if (range.level.field == sorter->fields.count)
            continue;
        if (range.count < sorter->shared_from || sorter->fields.items[range.level.field].kind == FIELD_COMPARE)
            list_push(cx->arena, &pieces.ranges, range);
        else if (!split_range(cx, sorter, range, &pending))
            return false;
    }
    return parallel_for(cx, pieces.ranges.count, sort_piece, &pieces);
}

uint32_t *sort_rows(Context *cx, const Rows *rows, SortOrders order)
{
    size_t n = rows->count, size = n * sizeof(SortItem);
    Context sorting = context_fork(cx, arena_child(cx->arena));
    Sorter sorter = {sort_fields(sorting.arena, rows, order), arena_lanes(sorting.arena, size),
                     arena_lanes(sorting.arena, size), MAX(n / (4 * parallel_width(cx)), WORTH_THREADS)};
    for (size_t i = 0; i < n; i++)
        sorter.items[i] = (SortItem){0, (uint32_t)i};
    if (!(n < WORTH_THREADS ? sort_range : sort_in_parallel)(&sorting, &sorter, (Range){0, n})) {
        error_store(cx, &sorting.error);
        return NULL;
    }
    arena_release(sorting.arena, sorter.spare);
    uint32_t *sorted = arena_lanes(cx->arena, n * sizeof(uint32_t));
    for (size_t i = 0; i < n; i++)
        sorted[i] = sorter.items[i].row;
    arena_free(sorting.arena);
    return sorted;
}
