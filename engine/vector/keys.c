#include "engine/vector/keys.h"
#include "engine/base/byte_scan.h"
#include "engine/base/hash.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/interval.h"
#include "engine/vector/simd.h"

static const uint64_t null_hash = 0x6a09e667f3bcc909;

/* A numeric hashes as the low bits of its value at this scale, which for narrow integers is one multiplication. */
enum { HASHED_SCALE = INT64_DIGITS };
enum { TEXT_LOOK_AHEAD = 24 };

KERNEL(void, hash_ints, (uint64_t *restrict out, const Vector *vector, uint64_t factor, size_t n),
       (out, vector, factor, n))
{
    WITH_WIDTH(vector->width, Lane, {
        const Lane *data = vector->data;
        for (size_t i = 0; i < n; i++)
            out[i] = hash_int((uint64_t)data[i] * factor);
    });
}

KERNEL(void, hash_floats, (uint64_t *restrict out, const double *data, size_t n), (out, data, n))
{
    for (size_t i = 0; i < n; i++)
        out[i] = hash_int(float_rank(data[i]));
}

static uint64_t hash_numeric(Numeric n)
{
    Int128 scaled;
    return numeric_to_int128(n, HASHED_SCALE, &scaled) && scaled != 0 ? hash_int((uint64_t)scaled) : numeric_hash(n);
}

/* Texts that have been gathered lie all over memory. */
INLINE void prefetch_text(const Vector *vector, size_t row, size_t n)
{
    if (row < n && vector->type->storage == STORAGE_BYTES) {
        Text text = vector_value(vector, row).text;
        __builtin_prefetch(text.data);
        __builtin_prefetch((const void *)((uintptr_t)text.data + text.length - 1));
    }
}

static void hash_column(uint64_t *out, const Vector *vector, size_t n)
{
    const Type *type = vector->type;
    bool is_numeric = type->storage == STORAGE_NUMERIC;
    if (vector->form == VECTOR_INT && vector->scale <= HASHED_SCALE) {
        hash_ints(out, vector, is_numeric ? (uint64_t)powers_of_ten[HASHED_SCALE - vector->scale] : 1, n);
    } else if (vector->form == VECTOR_FLOAT) {
        hash_floats(out, vector->data, n);
    } else if (vector->form == VECTOR_DICTIONARY) {
        const uint64_t *hashes = vector->dictionary->hashes;
        WITH_WIDTH(vector->width, Lane, {
            for (size_t i = 0; i < n; i++)
                out[i] = hashes[((const Lane *)vector->data)[i]];
        });
    } else {
        for (size_t i = 0; i < n; i++) {
            prefetch_text(vector, i + TEXT_LOOK_AHEAD, n);
            if (vector_is_null(vector, i))
                continue;
            Value value = vector_value(vector, i);
            if (type->bytewise)
                out[i] = hash_bytes(value.text.data, value.text.length);
            else
                out[i] = is_numeric ? hash_numeric(value.numeric) : type->hash(type, value);
        }
    }
}

KERNEL(void, mark_nulls, (uint64_t *restrict hashes, const uint8_t *nulls, size_t n), (hashes, nulls, n))
{
    for (size_t i = 0; i < n; i++)
        hashes[i] = nulls[i] ? null_hash : hashes[i];
}

KERNEL(void, combine, (uint64_t *restrict hashes, const uint64_t *next, size_t n), (hashes, next, n))
{
    for (size_t i = 0; i < n; i++)
        hashes[i] = hash_combine(hashes[i], next[i]);
}

uint64_t *keys_hash(Arena *arena, const Vector *columns, size_t width, size_t n)
{
    enum { STRIDE = 1024 };
    uint64_t *hashes = arena_lanes(arena, n * sizeof(uint64_t)), later[STRIDE];
    for (size_t first = 0; first < n; first += STRIDE) {
        size_t count = MIN(n - first, STRIDE);
        for (size_t column = 0; column < width; column++) {
            Vector slice = vector_slice(&columns[column], first);
            uint64_t *out = column == 0 ? hashes + first : later;
            hash_column(out, &slice, count);
            if (slice.nulls)
                mark_nulls(out, slice.nulls, count);
            if (column > 0)
                combine(hashes + first, later, count);
        }
    }
    return hashes;
}

KERNEL(void, match_ints, (uint8_t *restrict same, const Vector *a, const Vector *b, size_t n), (same, a, b, n))
{
    WITH_WIDTH(a->width, Lane, {
        const Lane *x = a->data, *y = b->data;
        for (size_t i = 0; i < n; i++)
            same[i] = x[i] == y[i];
    });
}

KERNEL(void, match_floats, (uint8_t *restrict same, const double *x, const double *y, size_t n), (same, x, y, n))
{
    for (size_t i = 0; i < n; i++)
        same[i] = (x[i] == y[i]) | (__builtin_isnan(x[i]) & __builtin_isnan(y[i]));
}

static void match_texts(uint8_t *same, Arena *scratch, const Vector *a, const Vector *b, size_t n)
{
    const Value *x = vector_values(scratch, a, n), *y = vector_values(scratch, b, n);
    uint32_t *unsure = arena_allocate(scratch, n * sizeof(uint32_t));
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        same[i] = x[i].text.length == y[i].text.length;
        unsure[count] = (uint32_t)i;
        count += same[i] & (x[i].text.data != y[i].text.data);
    }
    for (size_t i = 0; i < count; i++) {
        if (i + TEXT_LOOK_AHEAD < count) {
            __builtin_prefetch(x[unsure[i + TEXT_LOOK_AHEAD]].text.data);
            __builtin_prefetch(y[unsure[i + TEXT_LOOK_AHEAD]].text.data);
        }
        same[unsure[i]] = text_equal(x[unsure[i]].text, y[unsure[i]].text);
    }
}

static void match_values(uint8_t *same, const Vector *a, const Vector *b, size_t n)
{
    const Type *type = a->type;
    for (size_t i = 0; i < n; i++)
        same[i] = !vector_is_null(a, i) && !vector_is_null(b, i) &&
                  type->compare(type, vector_value(a, i), vector_value(b, i)) == 0;
}

void mask_keep_equal(Arena *scratch, uint64_t *mask, const Vector *a, const Vector *b, size_t n)
{
    uint8_t *same = arena_lanes(scratch, n);
    if (vectors_share_coding(a, b)) {
        uint8_t width = MAX(a->width, b->width);
        Vector x = vector_resize(scratch, a, n, width), y = vector_resize(scratch, b, n, width);
        match_ints(same, &x, &y, n);
    } else if (a->form == VECTOR_FLOAT) {
        match_floats(same, a->data, b->data, n);
    } else if (a->type->bytewise) {
        match_texts(same, scratch, a, b, n);
    } else {
        match_values(same, a, b, n);
    }
    size_t words = mask_words(n);
    uint64_t *equal = NEW_ARRAY(scratch, uint64_t, 3 * words), *a_null = equal + words, *b_null = a_null + words;
    mask_from_bytes(equal, same, n);
    if (a->nulls)
        mask_from_bytes(a_null, a->nulls, n);
    if (b->nulls)
        mask_from_bytes(b_null, b->nulls, n);
    for (size_t i = 0; i < words; i++)
        mask[i] &= (equal[i] & ~(a_null[i] | b_null[i])) | (a_null[i] & b_null[i]);
}

uint64_t key_order_code(const Type *type, Value value)
{
    if (type->storage == STORAGE_INT)
        return (uint64_t)value.integer ^ (uint64_t)1 << 63;
    if (type == &type_interval) {
        Int128 span = interval_span(value.interval);
        return (uint64_t)MAX(MIN(span, INT64_MAX), INT64_MIN) ^ (uint64_t)1 << 63;
    }
    if (type == &type_uuid)
        return read_big_endian((const char *)value.bytes, sizeof(uint64_t));
    if (type->storage != STORAGE_BYTES)
        return float_rank(type->storage == STORAGE_FLOAT ? value.real : numeric_to_double(value.numeric));
    return (uint64_t)(text_prefix(value.text) >> 64);
}

uint64_t *keys_order_codes(Arena *arena, const Vector *vector, size_t n, uint64_t for_null)
{
    uint64_t *codes = arena_lanes(arena, n * sizeof(uint64_t));
    for (size_t i = 0; i < n; i++)
        codes[i] = vector_is_null(vector, i) ? for_null : key_order_code(vector->type, vector_value(vector, i));
    return codes;
}
