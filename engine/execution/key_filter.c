#include "engine/execution/key_filter.h"
#include "engine/execution/rows.h"
#include "engine/vector/keys.h"
#include "engine/vector/simd.h"

enum {
    BLOOM_BITS_PER_KEY = 12,
    BLOOM_PAYS_FROM = 8, /* probe rows for each key */
};

bool bitmap_is_worthwhile(uint64_t span, size_t build_rows, double probe_rows)
{
    return span < (1 << 30) &&
           (span <= 1 << 16 || span <= 128 * build_rows || (span <= 1 << 25 && (double)span <= 64 * probe_rows));
}

uint64_t *int_set_make(Arena *arena, int64_t low, uint64_t span, IntSet *set)
{
    size_t size = mask_words(span + 1) * sizeof(uint64_t);
    uint64_t *bits = memset(arena_lanes(arena, size), 0, size + LANE_SLACK);
    *set = (IntSet){low, span, bits};
    return bits;
}

static IntSet make_set(Arena *arena, const Vector *keys, size_t n, uint64_t span)
{
    IntSet set;
    uint64_t *bits = int_set_make(arena, keys->min, span, &set);
    WITH_WIDTH(keys->width, Lane, {
        const Lane *data = keys->data;
        for (size_t i = 0; i < n; i++)
            if (!keys->nulls || !keys->nulls[i])
                mask_set(bits, (uint64_t)data[i] - (uint64_t)set.low);
    });
    return set;
}

/* Three bits of one word, so that a test is one load. */
INLINE uint64_t bloom_bits(uint64_t hash)
{
    return (uint64_t)1 << (hash & 63) | (uint64_t)1 << (hash >> 6 & 63) | (uint64_t)1 << (hash >> 12 & 63);
}

static void make_bloom(Arena *arena, KeyFilter *filter, const Vector *keys, size_t n)
{
    unsigned bits = bit_length(n * BLOOM_BITS_PER_KEY / 64 | 64);
    filter->bloom = NEW_ARRAY(arena, uint64_t, (size_t)1 << bits);
    filter->bloom_shift = 64 - bits;
    const uint64_t *hashes = keys_hash(arena, keys, 1, n);
    for (size_t i = 0; i < n; i++)
        filter->bloom[hashes[i] >> filter->bloom_shift] |= bloom_bits(hashes[i]);
    arena_release(arena, hashes);
}

const KeyFilter *key_filter_create(Arena *arena, const Vector *keys, size_t n, const IntSet *known, double probe_rows)
{
    KeyFilter *filter = MAKE(arena, KeyFilter, *keys, n);
    uint64_t span = (uint64_t)keys->max - (uint64_t)keys->min + 1;
    if (known && known->bits)
        filter->set = *known;
    else if (keys->form == VECTOR_INT && span && bitmap_is_worthwhile(span, n, probe_rows) && (double)n < probe_rows)
        filter->set = make_set(arena, keys, n, span);
    else if ((double)n * BLOOM_PAYS_FROM <= probe_rows)
        make_bloom(arena, filter, keys, n);
    else
        return NULL;
    filter->is_range = filter->set.bits && n >= span && mask_count(filter->set.bits, span) == span;
    return filter;
}

KERNEL(void, test_bloom, (const KeyFilter *filter, const uint64_t *hashes, size_t n, uint8_t *restrict found),
       (filter, hashes, n, found))
{
    const uint64_t *bloom = filter->bloom;
    unsigned shift = filter->bloom_shift;
    for (size_t i = 0; i < n; i++)
        found[i] = (~bloom[hashes[i] >> shift] & bloom_bits(hashes[i])) == 0;
}

static void apply_bloom(const KeyFilter *filter, Arena *scratch, const Vector *column, size_t n, uint64_t *mask)
{
    Selection *left = selection_of_mask(scratch, mask, n);
    Vector keys = left->count < n ? vector_select(scratch, column, left) : *column;
    uint8_t *found = arena_lanes(scratch, left->count);
    test_bloom(filter, keys_hash(scratch, &keys, 1, left->count), left->count, found);
    uint64_t *inner = mask_of_all(scratch, left->count);
    mask_from_bytes(inner, found, left->count);
    mask_refine(mask, n, inner);
}

static bool is_comparable(const KeyFilter *filter, const Vector *column)
{
    return column->form == VECTOR_INT && vectors_share_coding(&filter->coding, column);
}

bool key_filter_rules_out(const KeyFilter *filter, const Vector *column)
{
    return is_comparable(filter, column) && (column->max < filter->coding.min || column->min > filter->coding.max);
}

void key_filter_apply(const KeyFilter *filter, Arena *scratch, const Vector *column, size_t n, uint64_t *mask)
{
    mask_drop_nulls(mask, column->nulls, n);
    bool comparable = is_comparable(filter, column);
    if (comparable && (filter->is_range || filter->bloom))
        mask_keep_between(mask, column, n, filter->coding.min, filter->coding.max);
    else if (comparable)
        mask_keep_members(mask, column, n, &filter->set);
    if (filter->bloom)
        apply_bloom(filter, scratch, column, n, mask);
}
