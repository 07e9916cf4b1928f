#include "engine/execution/join/index.h"
#include "engine/base/cpu.h"
#include "engine/execution/key_filter.h"
#include "engine/vector/convert.h"
#include "engine/vector/keys.h"

enum { SMALL_ARRAY = 1 << 16, ROWS_BETWEEN_CHECKS = 1 << 18 };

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

/* Rows are linked last to first, so that each chain ascends. The places before the first and after the last are for
 * rows with no key, and end up empty. */
static void link_rows(Arena *arena, JoinIndex *index, const uint32_t *places, size_t n, uint32_t end, bool repeats)
{
    uint32_t *first = index->first = no_rows(arena, (size_t)end + 2) + 1;
    uint32_t *next = index->next = repeats ? arena_lanes(arena, n * sizeof(uint32_t)) : NULL;
    for (size_t row = n; row-- > 0;) {
        if (next)
            next[row] = first[(int32_t)places[row]];
        first[(int32_t)places[row]] = (uint32_t)row;
    }
    first[-1] = first[end] = NO_ROW;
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
        link_rows(arena, index, codes, n, span, mask_count(bits, span) + keyless < n);
    } else {
        index->layout = INDEX_RANKED;
        index->ranks = arena_lanes(arena, mask_words(span + 1) * sizeof(uint32_t));
        uint32_t distinct = count_ranks(bits, mask_words(span + 1), index->ranks);
        if (!ascending) {
            rank_codes(index, codes, n);
            link_rows(arena, index, codes, n, distinct, distinct + keyless < n);
        }
    }
    arena_release(arena, codes);
}

/* Rows that cannot match, in INDEX_HASHED: those with a NULL in a key that is not null-safe. */
static const uint8_t *keyless_rows(const JoinIndex *index, Arena *arena, const Vector *keys, size_t n)
{
    const uint8_t *nulls = NULL;
    for (size_t i = 0; index->layout == INDEX_HASHED && i < index->packing.count; i++)
        if (!index->null_safe[i])
            nulls = nulls_union(arena, nulls, keys[i].nulls, n);
    return nulls;
}

static const uint64_t *map_codes(const JoinIndex *index, Arena *arena, const Vector *keys, size_t n)
{
    if (index->layout == INDEX_HASHED)
        return keys_hash(arena, keys, index->packing.count, n);
    return key_packing_encode(arena, &index->packing, keys, n, sizeof(uint64_t)).data;
}

static bool build_map(Context *cx, JoinIndex *index, const Vector *keys, size_t n)
{
    const uint64_t *codes = map_codes(index, cx->arena, keys, n);
    const uint8_t *keyless = keyless_rows(index, cx->arena, keys, n);
    bool packed = index->layout == INDEX_PACKED;
    CodeMap map = index->map = code_map_make(cx->arena, n);
    uint32_t *next = arena_lanes(cx->arena, n * sizeof(uint32_t)), all_links = NO_ROW;
    for (size_t row = n; row-- > 0;) {
        if (row % ROWS_BETWEEN_CHECKS == 0 && !context_check(cx))
            return false;
        if (row >= CODE_MAP_LOOK_AHEAD)
            __builtin_prefetch(&map.slots[code_map_home(map, codes[row - CODE_MAP_LOOK_AHEAD])], 1);
        if (packed ? codes[row] == index->packing.span : keyless && keyless[row])
            continue;
        CodeSlot *slot = code_map_slot(map, codes[row]);
        all_links &= next[row] = slot->row;
        *slot = (CodeSlot){codes[row], (uint32_t)row};
    }
    arena_release(cx->arena, codes);
    if (all_links == NO_ROW)
        arena_release(cx->arena, next);
    else
        index->next = next;
    return true;
}

bool join_index_build(Context *cx, const Vector *keys, size_t key_count, const bool *null_safe, size_t n,
                      double probe_rows, JoinIndex *index)
{
    assert(n > 0 && key_count > 0);
    *index = (JoinIndex){.null_safe = null_safe};
    index->layout = pack(cx->arena, index, keys, key_count, n) ? INDEX_PACKED : INDEX_HASHED;
    if (index->layout == INDEX_HASHED || !bitmap_is_worthwhile(index->packing.span, n, probe_rows))
        return build_map(cx, index, keys, n);
    build_dense(cx->arena, index, keys, n);
    return true;
}

KERNEL(void, drop_from, (uint32_t * codes, size_t n, uint32_t end), (codes, n, end))
{
    for (size_t i = 0; i < n; i++)
        codes[i] = codes[i] < end ? codes[i] : NO_ROW;
}

/* Replaces each place by the row there. A place of NO_ROW reads as -1, the entry before the first. */
static void look_up(const uint32_t *first, uint32_t *places, size_t n)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < n; i++)
        places[i] = first[(int32_t)places[i]];
}

uint32_t *join_index_find(const JoinIndex *index, Arena *scratch, const Vector *keys, size_t n)
{
    if (index->layout >= INDEX_PACKED) {
        uint32_t *rows = arena_lanes(scratch, n * sizeof(uint32_t));
        code_map_find_all(index->map, map_codes(index, scratch, keys, n), n, rows);
        return rows;
    }
    uint32_t *rows = (uint32_t *)key_packing_encode(scratch, &index->packing, keys, n, sizeof(uint32_t)).data;
    if (index->layout == INDEX_IDENTITY)
        drop_from(rows, n, (uint32_t)index->packing.span);
    else if (index->layout == INDEX_RANKED)
        rank_codes(index, rows, n);
    if (index->first)
        look_up(index->first, rows, n);
    return rows;
}
