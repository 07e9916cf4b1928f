#include "engine/execution/join/index.h"
#include "engine/base/cpu.h"
#include "engine/execution/key_filter.h"
#include "engine/execution/rows.h"
#include "engine/vector/convert.h"
#include "engine/vector/keys.h"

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
    if (!repeats) {
        uint32_t *rows = index->entry_rows = no_rows(arena, (size_t)count + 2) + 1;
        for (size_t row = 0; row < n; row++)
            rows[(int32_t)entries[row]] = (uint32_t)row;
        rows[-1] = rows[count] = NO_ROW;
        return;
    }
    size_t size = ((size_t)count + 3) * sizeof(uint32_t);
    uint32_t *starts = index->starts = (uint32_t *)memset(arena_lanes(arena, size), 0, size) + 1;
    for (size_t row = 0; row < n; row++)
        starts[MIN(entries[row], count)]++;
    for (size_t entry = 1; entry <= count; entry++)
        starts[entry] += starts[entry - 1];
    uint32_t *rows = index->rows = arena_lanes(arena, n * sizeof(uint32_t));
    for (size_t row = n; row-- > 0;)
        rows[--starts[MIN(entries[row], count)]] = (uint32_t)row;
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

/* Clears the bits of rows whose keys differ from those of the build rows given for them. */
static void keep_same_keys(const JoinIndex *index, Arena *scratch, const Vector *keys, const uint32_t *rows, size_t n,
                           uint64_t *mask)
{
    for (size_t i = 0; i < index->packing.count; i++) {
        Vector built = vector_gather(scratch, &index->keys[i], rows, n);
        mask_keep_equal(scratch, mask, &keys[i], &built, n);
    }
}

/* Whether a batch of build rows has one whose key is not that of its entry's first row. */
static bool find_collision(const JoinIndex *index, Arena *scratch, Span span, const uint32_t *entries,
                           const uint32_t *firsts)
{
    size_t n = span.end - span.next;
    uint32_t *rows = arena_lanes(scratch, n * sizeof(uint32_t));
    for (size_t i = 0, row = span.next; i < n; i++, row++)
        rows[i] = entries[row] == NO_ROW ? (uint32_t)row : firsts[entries[row]];
    Rows all = {span.end, index->packing.count, (Vector *)index->keys};
    uint64_t *same = mask_of_all(scratch, n);
    keep_same_keys(index, scratch, batch_vectors(rows_batch(scratch, &all, NULL, span.next, n), all.width), rows, n,
                   same);
    return mask_count(same, n) < n;
}

static bool build_map(Context *cx, JoinIndex *index, const Vector *keys, size_t n)
{
    Arena *arena = cx->arena, *scratch = arena_child(arena);
    const uint64_t *codes = map_codes(index, arena, keys, n);
    const uint8_t *keyless = keyless_rows(index, arena, keys, n);
    bool packed = index->layout == INDEX_PACKED;
    index->map = code_map_make(arena, n);
    uint32_t *entries = no_rows(arena, n), *firsts = arena_lanes(arena, n * sizeof(uint32_t));
    size_t count = 0, keyed = 0;
    Span span = {0, n};
    for (size_t first, rows; (rows = span_take(&span, &first)); arena_reset(scratch)) {
        uint32_t *which = firsts + count;
        size_t listed = 0;
        for (size_t row = first; row < first + rows; row++) {
            which[listed] = (uint32_t)row;
            listed += packed ? codes[row] != index->packing.span : !keyless || !keyless[row];
        }
        size_t added = code_map_add(index->map, codes, which, listed, (uint32_t)count, entries, which);
        count += added;
        keyed += listed;
        if (!packed && added < listed)
            index->collides |= find_collision(index, scratch, (Span){first, first + rows}, entries, firsts);
        if (!context_check(cx))
            return false;
    }
    arena_release(arena, codes);
    arena_release(arena, firsts);
    if (count < n)
        file_rows(arena, index, entries, n, (uint32_t)count, count < keyed);
    arena_release(arena, entries);
    return true;
}

bool join_index_build(Context *cx, const Vector *keys, size_t key_count, const bool *null_safe, size_t n,
                      double probe_rows, JoinIndex *index)
{
    assert(n > 0 && key_count > 0);
    *index = (JoinIndex){.keys = keys, .null_safe = null_safe};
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

/* An entry of NO_ROW reads as -1, the place before the first. */
static void look_up(const uint32_t *table, uint32_t *entries, size_t n)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < n; i++)
        entries[i] = table[(int32_t)entries[i]];
}

/* A hash that is found stands for the key unless the build side's key differs. */
static void drop_false_finds(const JoinIndex *index, Arena *scratch, const Vector *keys, uint32_t *entries, size_t n)
{
    uint64_t *found = mask_of_all(scratch, n);
    Vector numbers = ROW_NUMBERS(entries);
    mask_keep_between(found, &numbers, n, 0, INT32_MAX);
    Selection *selection = selection_of_mask(scratch, found, n);
    size_t count = selection->count;
    uint32_t *rows = (uint32_t *)vector_select(scratch, &numbers, selection).data;
    if (index->starts || index->entry_rows)
        look_up(index->starts ? index->starts : index->entry_rows, rows, count);
    if (index->starts)
        look_up(index->rows, rows, count);
    Vector *selected = NEW_ARRAY(scratch, Vector, index->packing.count);
    for (size_t i = 0; i < index->packing.count; i++)
        selected[i] = count < n ? vector_select(scratch, &keys[i], selection) : keys[i];
    uint64_t *same = mask_of_all(scratch, count);
    keep_same_keys(index, scratch, selected, rows, count, same);
    for (size_t i = mask_count(same, count) < count ? 0 : count; i < count; i++)
        if (!mask_test(same, i))
            entries[selection_rows(selection)[i]] = NO_ROW;
}

uint32_t *join_index_entries(const JoinIndex *index, Arena *scratch, const Vector *keys, size_t n)
{
    if (index->layout >= INDEX_PACKED) {
        uint32_t *entries = arena_lanes(scratch, n * sizeof(uint32_t));
        code_map_find(index->map, map_codes(index, scratch, keys, n), n, entries);
        if (index->layout == INDEX_HASHED && !index->collides)
            drop_false_finds(index, scratch, keys, entries, n);
        return entries;
    }
    uint32_t *entries = (uint32_t *)key_packing_encode(scratch, &index->packing, keys, n, sizeof(uint32_t)).data;
    if (index->layout == INDEX_IDENTITY)
        drop_from(entries, n, (uint32_t)index->packing.span);
    else if (index->layout == INDEX_RANKED)
        rank_codes(index, entries, n);
    return entries;
}

Matches join_index_matches(const JoinIndex *index, Arena *scratch, uint32_t *entries, size_t n)
{
    if (!index->starts) {
        if (index->entry_rows)
            look_up(index->entry_rows, entries, n);
        return (Matches){entries};
    }
    Matches matches = {entries, arena_lanes(scratch, n * sizeof(uint32_t)), index->rows};
    for (size_t i = 0; i < n; i++) {
        const uint32_t *bounds = &index->starts[(int32_t)entries[i]];
        matches.end[i] = bounds[1];
        matches.first[i] = bounds[0] | -(uint32_t)(bounds[0] == bounds[1]);
    }
    return matches;
}
