#include "engine/vector/mask.h"
#include "engine/vector/simd.h"

KERNEL(size_t, count_bits, (const uint64_t *mask, size_t words), (mask, words))
{
    size_t count = 0;
    for (size_t i = 0; i < words; i++)
        count += (size_t)__builtin_popcountll(mask[i]);
    return count;
}

size_t mask_count(const uint64_t *mask, size_t rows)
{
    return count_bits(mask, mask_words(rows));
}

KERNEL(size_t, list_bits, (const uint64_t *mask, size_t words, uint32_t first, uint32_t *out),
       (mask, words, first, out))
{
    size_t count = 0;
    for (size_t i = 0; i < words; i++) {
        simd_positions(isa, out + count, mask[i], first + (uint32_t)i * 64);
        count += (size_t)__builtin_popcountll(mask[i]);
    }
    return count;
}

size_t mask_to_rows(const uint64_t *mask, size_t rows, uint32_t first, uint32_t *out)
{
    return list_bits(mask, mask_words(rows), first, out);
}

KERNEL(void, pack_bytes, (uint64_t * mask, const uint8_t *bytes, size_t words, bool drop), (mask, bytes, words, drop))
{
    for (size_t i = 0; i < words; i++) {
        uint64_t bits = simd_bits_of_bytes(isa, bytes + 64 * i);
        mask[i] = drop ? mask[i] & ~bits : bits;
    }
}

void mask_from_bytes(uint64_t *mask, const uint8_t *bytes, size_t rows)
{
    pack_bytes(mask, bytes, mask_words(rows), false);
    mask_trim(mask, rows);
}

void mask_drop_nulls(uint64_t *mask, const uint8_t *nulls, size_t rows)
{
    if (nulls)
        pack_bytes(mask, nulls, mask_words(rows), true);
}

KERNEL(void, unpack_bits, (const uint64_t *mask, size_t words, uint8_t *bytes), (mask, words, bytes))
{
    for (size_t i = 0; i < words; i++)
        simd_bytes_of_bits(isa, mask[i], bytes + 64 * i);
}

void mask_to_bytes(const uint64_t *mask, size_t rows, uint8_t *bytes)
{
    unpack_bits(mask, mask_words(rows), bytes);
}

KERNEL(void, refine, (uint64_t * mask, size_t words, const uint64_t *inner), (mask, words, inner))
{
    size_t taken = 0;
    for (size_t i = 0; i < words; i++) {
        size_t count = (size_t)__builtin_popcountll(mask[i]), shift = taken % 64;
        if (count == 0)
            continue;
        uint64_t bits = inner[taken / 64] >> shift;
        if (shift + count > 64)
            bits |= inner[taken / 64 + 1] << (64 - shift);
        mask[i] = simd_deposit(isa, bits, mask[i]);
        taken += count;
    }
}

void mask_refine(uint64_t *mask, size_t rows, const uint64_t *inner)
{
    refine(mask, mask_words(rows), inner);
}

KERNEL(void, keep_in_span, (uint64_t * mask, const Vector *vector, size_t rows, int64_t low, uint64_t span),
       (mask, vector, rows, low, span))
{
    size_t whole = rows / 64;
    WITH_WIDTH(vector->width, Lane, {
        const Lane *data = vector->data;
        for (size_t i = 0; i < whole; i++)
            if (sizeof(Lane) < 8 || mask[i]) /* a branch that mispredicts costs more than narrow rows do */
                mask[i] &= simd_in_span(isa, data + 64 * i, sizeof(Lane), low, span);
        for (size_t row = whole * 64; row < rows; row++)
            mask[whole] &= ~((uint64_t)((uint64_t)data[row] - (uint64_t)low > span) << (row % 64));
    });
}

void mask_keep_between(uint64_t *mask, const Vector *vector, size_t rows, int64_t low, int64_t high)
{
    if (low <= vector->min && high >= vector->max)
        return;
    int64_t largest = (int64_t)(UINT64_MAX >> (65 - 8 * vector->width));
    low = MAX(low, MAX(vector->min, -largest - 1));
    high = MIN(high, MIN(vector->max, largest));
    if (low > high)
        mask_clear(mask, rows);
    else
        keep_in_span(mask, vector, rows, low, (uint64_t)high - (uint64_t)low);
}

INLINE uint64_t is_member(const IntSet *set, int64_t value)
{
    uint64_t offset = (uint64_t)value - (uint64_t)set->low;
    offset = MIN(offset, set->span); /* that bit is 0 */
    return set->bits[offset / 64] >> (offset % 64) & 1;
}

/* `narrow` says that offsets from the set's `low` are right even when they wrap in 32 bits. */
INLINE uint64_t members_of_word(Isa isa, const void *data, size_t width, uint64_t wanted, const IntSet *set,
                                bool narrow)
{
    if (narrow && width < 8) {
        ON_ISA(ISA_AVX512, avx512_members(data, width, wanted, (int32_t)set->low, (uint32_t)set->span, set->bits));
        if (set->span < 512 || __builtin_popcountll(wanted) >= 12)
            ON_ISA(ISA_AVX2, wanted & avx2_members(data, width, (int32_t)set->low, (uint32_t)set->span, set->bits));
    }
    uint64_t bits = 0;
    WITH_WIDTH(width, Lane, {
        const Lane *values = data;
        if (__builtin_popcountll(wanted) < 40) {
            FOR_EACH_BIT (bit, wanted)
                bits |= is_member(set, values[bit]) << bit;
        } else {
            for (size_t bit = 64; bit-- > 0;)
                bits = bits * 2 + is_member(set, values[bit]);
        }
    });
    return bits & wanted;
}

KERNEL(void, keep_members, (uint64_t * mask, const Vector *vector, size_t rows, const IntSet set),
       (mask, vector, rows, set))
{
    size_t whole = rows / 64;
    bool narrow = set.low >= INT32_MIN && set.low <= INT32_MAX - (int64_t)set.span;
    WITH_WIDTH(vector->width, Lane, {
        const Lane *data = vector->data;
        for (size_t i = 0; i < whole; i++)
            if (mask[i])
                mask[i] = members_of_word(isa, data + 64 * i, sizeof(Lane), mask[i], &set, narrow);
        for (size_t row = whole * 64; row < rows; row++)
            mask[whole] &= ~((is_member(&set, data[row]) ^ 1) << (row % 64));
    });
}

void mask_keep_members(uint64_t *mask, const Vector *vector, size_t rows, const IntSet *set)
{
    if (vector->max < set->low || (Int128)vector->min >= (Int128)set->low + set->span)
        mask_clear(mask, rows);
    else
        keep_members(mask, vector, rows, *set);
}
