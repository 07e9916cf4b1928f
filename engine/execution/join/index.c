#include "engine/execution/join/index.h"
#include "engine/base/cpu.h"
#include "engine/execution/join/hashed.h"
#include "engine/execution/key_filter.h"
#include "engine/execution/rows.h"
#include "engine/vector/convert.h"
#include "engine/vector/scattered.h"

enum { SMALL_ARRAY = 1 << 16 };

static uint32_t *no_rows(Arena *arena, size_t count)
{
    return memset(arena_lanes(arena, count * sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

/* Dictionary codes are not packed, since the probe side's would rarely be from the same dictionary. */
static bool pack(Arena *arena, JoinIndex *index, const Vector *keys, size_t key_count, size_t n)
{
    index->packing = (KeyPacking){key_count, NEW_ARRAY(arena, KeyRange, key_count)};
    for (size_t i = 0; i < key_count; i++) {
        if (keys[i].form != VECTOR_INT)
            return false;
        index->packing.ranges[i] = (KeyRange){keys[i], index->null_safe[i] && nulls_any(keys[i].nulls, n)};
    }
    return key_packing_finish(&index->packing);
}

KERNEL(bool, is_ascending, (const uint32_t *codes, size_t n), (codes, n))
{
    uint32_t out_of_order = 0;
    for (size_t i = 1; i < n; i++)
        out_of_order |= codes[i] <= codes[i - 1];
    return !out_of_order;
}

/* `entries` has each row's entry, or NO_ROW or `count` for a row with no key. */
static void file_rows(Arena *arena, JoinIndex *index, const uint32_t *entries, size_t n, uint32_t count, bool repeats)
{
    if (!repeats || !index->needs_all_rows) {
        uint32_t *rows = index->entry_rows = no_rows(arena, (size_t)count + 2) + 1;
        FOR_EACH_PLACE(row, rows, entries, n, rows[(int32_t)entries[row]] = (uint32_t)row);
        rows[-1] = rows[count] = NO_ROW;
        return;
    }
    size_t size = ((size_t)count + 3) * sizeof(uint32_t);
    uint32_t *starts = index->starts = (uint32_t *)memset(arena_lanes(arena, size), 0, size) + 1;
    FOR_EACH_PLACE(row, starts, entries, n, starts[MIN(entries[row], count)]++);
    for (size_t entry = 1; entry <= count; entry++)
        starts[entry] += starts[entry - 1];
    uint32_t *rows = index->rows = arena_lanes(arena, n * sizeof(uint32_t));
    for (size_t row = n; row-- > 0;) {
        if (row >= PREFETCH_ROWS)
            __builtin_prefetch(&starts[(int32_t)entries[row - PREFETCH_ROWS]]);
        rows[--starts[MIN(entries[row], count)]] = (uint32_t)row;
    }
    starts[count + 1] = starts[count];
}

KERNEL(uint32_t, count_ranks, (const uint64_t *bits, size_t words, uint32_t *ranks), (bits, words, ranks))
{
    uint32_t total = 0;
    for (size_t i = 0; i < words; i++) {
        ranks[i] = total;
        total += (uint32_t)__builtin_popcountll(bits[i]);
    }
    return total;
}

/* Replaces each code by its rank, or by NO_ROW. */
KERNEL(void, rank_codes, (const JoinIndex *index, uint32_t *restrict codes, size_t n), (index, codes, n))
{
    const uint64_t *bits = index->set.bits;
    const uint32_t *ranks = index->ranks;
    for (size_t i = 0; i < n; i++) {
        uint64_t upto = bits[codes[i] / 64] << (63 - codes[i] % 64);
        uint32_t rank = ranks[codes[i] / 64] + (uint32_t)__builtin_popcountll(upto) - 1;
        uint32_t present = (uint32_t)((int64_t)upto >> 63);
        codes[i] = rank | ~present;
    }
}

static void build_dense(Arena *arena, JoinIndex *index, const Vector *keys, size_t n)
{
    uint32_t span = (uint32_t)index->packing.span;
    uint32_t *codes = (uint32_t *)key_packing_encode(arena, &index->packing, keys, n, sizeof(uint32_t)).data;
    bool ascending = is_ascending(codes, n) && codes[n - 1] < span;
    uint64_t *bits = int_set_make(arena, index->packing.count == 1 ? keys->min : 0, span, &index->set);
    if (ascending && n == span) {
        index->layout = INDEX_IDENTITY;
        mask_fill(bits, span);
        arena_release(arena, codes);
        return;
    }
    size_t keyless = 0;
    for (size_t row = 0; row < n; row++) {
        mask_set(bits, codes[row]);
        keyless += codes[row] == span;
    }
    bits[span / 64] &= ~((uint64_t)1 << (span % 64));

    if (span <= SMALL_ARRAY || span <= 2 * n) {
        index->layout = INDEX_ARRAY;
        file_rows(arena, index, codes, n, span, mask_count(bits, span) + keyless < n);
    } else {
        index->layout = INDEX_RANKED;
        index->ranks = arena_lanes(arena, mask_words(span + 1) * sizeof(uint32_t));
        uint32_t distinct = count_ranks(bits, mask_words(span + 1), index->ranks);
        if (!ascending) {
            rank_codes(index, codes, n);
            file_rows(arena, index, codes, n, distinct, distinct + keyless < n);
        }
    }
    arena_release(arena, codes);
}

bool join_index_build(Context *cx, JoinIndex *index, size_t key_count, size_t n, double probe_rows)
{
    assert(n > 0 && key_count > 0);
    index->layout = pack(cx->arena, index, index->keys, key_count, n) ? INDEX_PACKED : INDEX_HASHED;
    if (index->layout == INDEX_HASHED || !bitmap_is_worthwhile(index->packing.span, n, probe_rows))
        return hashed_index_build(cx, index, n);
    build_dense(cx->arena, index, index->keys, n);
    return true;
}

KERNEL(void, drop_from, (uint32_t * codes, size_t n, uint32_t end), (codes, n, end))
{
    for (size_t i = 0; i < n; i++)
        codes[i] = codes[i] < end ? codes[i] : NO_ROW;
}

uint32_t *join_index_entries(const JoinIndex *index, Arena *scratch, const Vector *keys, size_t n)
{
    if (index->layout >= INDEX_PACKED)
        return hashed_index_entries(index, scratch, keys, n);
    uint32_t *entries = (uint32_t *)key_packing_encode(scratch, &index->packing, keys, n, sizeof(uint32_t)).data;
    if (index->layout == INDEX_IDENTITY)
        drop_from(entries, n, (uint32_t)index->packing.span);
    else if (index->layout == INDEX_RANKED)
        rank_codes(index, entries, n);
    return entries;
}

/* An entry of NO_ROW reads as -1, the place before the first. */
Matches join_index_matches(const JoinIndex *index, Arena *scratch, uint32_t *entries, size_t n)
{
    const uint32_t *entry_rows = index->entry_rows, *starts = index->starts;
    if (entry_rows)
        FOR_EACH_PLACE(i, entry_rows, entries, n, entries[i] = entry_rows[(int32_t)entries[i]]);
    if (!starts)
        return (Matches){entries};
    Matches matches = {entries, arena_lanes(scratch, n * sizeof(uint32_t)), index->rows};
    FOR_EACH_PLACE(i, starts, entries, n, {
        const uint32_t *bounds = &starts[(int32_t)entries[i]];
        matches.end[i] = bounds[1];
        matches.first[i] = bounds[0] | -(uint32_t)(bounds[0] == bounds[1]);
    });
    return matches;
}
