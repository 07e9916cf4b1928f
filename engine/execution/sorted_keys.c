#include "engine/execution/sorted_keys.h"
#include "engine/execution/code_map.h"
#include "engine/vector/keys.h"
#include "engine/vector/simd.h"

KERNEL(bool, never_falls, (const Vector *key, size_t n), (key, n))
{
    WITH_WIDTH(key->width, Lane, {
        const Lane *data = key->data;
        Lane falls = 0;
        for (size_t i = 1; i < n; i++)
            falls |= data[i] < data[i - 1];
        return !falls;
    });
}

bool sorted_keys_continue(const Vector *earlier, size_t count, const Vector *key, size_t n)
{
    if (key->form != VECTOR_INT || key->nulls)
        return false;
    if (count && (!vectors_share_coding(earlier, key) || vector_int(key, 0) < vector_int(earlier, count - 1)))
        return false;
    return never_falls(key, n);
}

KERNEL(void, number_runs,
       (const Vector *key, size_t n, uint8_t *restrict starts, uint32_t last, uint32_t *restrict ids),
       (key, n, starts, last, ids))
{
    WITH_WIDTH(key->width, Lane, {
        const Lane *data = key->data;
        for (size_t i = 1; i < n; i++)
            starts[i] = data[i] != data[i - 1];
    });
    for (size_t first = 0; first < n; first += 8) { /* one multiplication sums eight flags */
        uint64_t flags;
        memcpy(&flags, starts + first, sizeof(flags));
        flags *= 0x0101010101010101;
        uint8_t sums[8];
        memcpy(sums, &flags, sizeof(sums));
        for (size_t i = 0; i < 8; i++)
            ids[first + i] = last + sums[i];
        last += (uint32_t)(flags >> 56);
    }
}

size_t sorted_keys_add(Arena *scratch, const Vector *earlier, size_t count, const Vector *key, size_t n, uint32_t *ids,
                       uint32_t *fresh)
{
    uint8_t *starts = arena_lanes(scratch, n);
    starts[0] = count == 0 || vector_int(key, 0) != vector_int(earlier, count - 1);
    number_runs(key, n, starts, (uint32_t)count - 1, ids);
    uint64_t mask[BATCH_WORDS];
    mask_from_bytes(mask, starts, n);
    return mask_to_rows(mask, n, 0, fresh);
}

/* Lanes have whole morsels of the keys, so most keys fall in the same gap as the one before. */
void sorted_keys_find(const Vector *among, size_t count, const Vector *key, size_t n, uint32_t *ids)
{
    memset(ids, 0xff, n * sizeof(*ids));
    for (size_t i = 0, low = 0; i < n;) {
        int64_t wanted = vector_int(key, i);
        for (size_t high = count; low < high;) {
            size_t middle = (low + high) / 2;
            if (vector_int(among, middle) < wanted)
                low = middle + 1;
            else
                high = middle;
        }
        if (low == count || vector_int(among, low) > vector_int(key, n - 1))
            return;
        while (i < n && vector_int(key, i) < vector_int(among, low))
            i++;
        for (; i < n && low < count && vector_int(key, i) == vector_int(among, low); i++)
            ids[i] = (uint32_t)low++;
    }
}
