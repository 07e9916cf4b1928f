#include "engine/execution/key_packing.h"
#include "engine/base/cpu.h"
#include "engine/execution/rows.h"
#include "engine/types/numeric/numeric.h"
#include "engine/vector/keys.h"

static uint64_t value_count(const KeyRange *range)
{
    return (uint64_t)range->coding.max - (uint64_t)range->coding.min + 1;
}

bool key_packing_finish(KeyPacking *packing)
{
    packing->span = 1;
    for (size_t i = packing->count; i-- > 0;) {
        KeyRange *range = &packing->ranges[i];
        if (!vector_has_ints(&range->coding) || value_count(range) - 1 >= INT64_MAX)
            return false;
        range->stride = packing->span;
        if (__builtin_mul_overflow(packing->span, value_count(range) + range->has_null, &packing->span) ||
            packing->span > INT64_MAX)
            return false;
    }
    return true;
}

bool key_range_covers(const KeyRange *range, const Vector *key)
{
    return vectors_share_coding(&range->coding, key) && key->min >= range->coding.min &&
           key->max <= range->coding.max && (range->has_null || !key->nulls);
}

/* Arithmetic wraps at the width of the codes; it is exact for every row that is in range. */
#define ADD_KEY(Code)                                                                             \
    WITH_WIDTH(key->width, Lane, {                                                                \
        Code *restrict out = codes, min = (Code)range->coding.min, stride = (Code)range->stride;  \
        Code null_code = (Code)value_count(range), keep = is_first ? 0 : (Code)-1;                \
        const Lane *in = key->data;                                                               \
        const uint8_t *nulls = key->nulls;                                                        \
        if (nulls) {                                                                              \
            for (size_t i = 0; i < n; i++) {                                                      \
                Code offset = (Code)((Code)in[i] - min);                                          \
                out[i] = (Code)((out[i] & keep) + 1U * (nulls[i] ? null_code : offset) * stride); \
            }                                                                                     \
        } else if (is_first && stride == 1) {                                                     \
            for (size_t i = 0; i < n; i++)                                                        \
                out[i] = (Code)((Code)in[i] - min);                                               \
        } else {                                                                                  \
            for (size_t i = 0; i < n; i++)                                                        \
                out[i] = (Code)((out[i] & keep) + 1U * (Code)((Code)in[i] - min) * stride);       \
        }                                                                                         \
    })

KERNEL(void, add_key, (void *codes, size_t width, const KeyRange *range, const Vector *key, size_t n, bool is_first),
       (codes, width, range, key, n, is_first))
{
    if (width == 1)
        ADD_KEY(uint8_t);
    else if (width == 4)
        ADD_KEY(uint32_t);
    else
        ADD_KEY(uint64_t);
}

KERNEL(void, replace_unless, (void *codes, size_t width, const uint8_t *valid, int64_t other, size_t n),
       (codes, width, valid, other, n))
{
    WITH_WIDTH(width, Lane, {
        Lane *restrict out = codes;
        for (size_t i = 0; i < n; i++)
            out[i] = valid[i] ? out[i] : (Lane)other;
    });
}

/* Numerics in another form or at another scale, as integers at `scale`. Clears the bits of those that are not. */
static Vector rescale(Arena *arena, const Vector *key, size_t n, int16_t scale, uint64_t *valid)
{
    int64_t *integers = arena_lanes(arena, n * sizeof(int64_t));
    for (size_t i = 0; i < n; i++) {
        Numeric value = vector_value(key, i).numeric;
        Int128 scaled = 0;
        bool exact = numeric_to_int128(value, scale, &scaled) && scaled == (int64_t)scaled &&
                     numeric_compare(value, numeric_inline(scaled, scale)) == 0;
        integers[i] = (int64_t)scaled;
        valid[i / 64] &= ~((uint64_t)!exact << (i % 64));
    }
    Vector rescaled = vector_of_ints(key->type, integers, sizeof(int64_t), INT64_MIN, INT64_MAX);
    rescaled.nulls = key->nulls;
    return rescaled;
}

/* Clears the bits of the rows that have no code. Returns the key in the range's coding. */
static Vector screen(Arena *arena, const KeyRange *range, const Vector *key, size_t n, uint64_t *valid)
{
    uint64_t *inside = mask_of_all(arena, n), *null = NEW_ARRAY(arena, uint64_t, mask_words(n));
    Vector coded = *key;
    if (!vectors_share_coding(&range->coding, key)) {
        assert(key->type->storage == STORAGE_NUMERIC);
        coded = rescale(arena, key, n, range->coding.scale, inside);
    }
    mask_keep_between(inside, &coded, n, range->coding.min, range->coding.max);
    if (key->nulls)
        mask_from_bytes(null, key->nulls, n);
    for (size_t i = 0; i < mask_words(n); i++)
        valid[i] &= range->has_null ? inside[i] | null[i] : inside[i] & ~null[i];
    return coded;
}

Vector key_packing_encode(Arena *arena, const KeyPacking *packing, const Vector *keys, size_t n, uint8_t width)
{
    assert(width != 2 && packing->count > 0);
    void *codes = arena_lanes(arena, n * width);
    uint64_t *valid = NULL;
    for (size_t i = 0; i < packing->count; i++) {
        Vector key = keys[i];
        if (!key_range_covers(&packing->ranges[i], &key)) {
            valid = valid ? valid : mask_of_all(arena, n);
            key = screen(arena, &packing->ranges[i], &key, n, valid);
        }
        add_key(codes, width, &packing->ranges[i], &key, n, i == 0);
    }
    if (valid && mask_count(valid, n) < n) {
        uint8_t *flags = arena_lanes(arena, n);
        mask_to_bytes(valid, n, flags);
        replace_unless(codes, width, flags, (int64_t)packing->span, n);
    }
    return vector_of_ints(&type_int8, codes, width, 0, (int64_t)packing->span);
}
