#include "engine/execution/code_map.h"
#include "engine/vector/scattered.h"
#include "engine/vector/simd.h"

enum {
    BUCKET_SLOTS = 5,
    OVERFLOWED = BUCKET_SLOTS + 1,
    CODES_IN_FOUR_BUCKETS = 10, /* at most; then about one bucket in 25 overflows */
    CACHED_BUCKETS = 1 << 12,
    STRIDE = 4096,
};

typedef struct CodeBucket {
    uint64_t codes[BUCKET_SLOTS];
    uint32_t rows[BUCKET_SLOTS];
    uint32_t count; /* or OVERFLOWED, when a code that belongs here went to the next bucket */
} Bucket;
static_assert(sizeof(Bucket) == 64, "a bucket is a cache line");

static size_t buckets_for(size_t codes)
{
    return codes * 4 / CODES_IN_FOUR_BUCKETS + 4;
}

void code_map_clear(CodeMap map)
{
    memset(map.buckets, 0, map.bucket_count * sizeof(Bucket));
}

CodeMap code_map_make(Arena *arena, size_t codes)
{
    CodeMap map = {arena_lanes(arena, buckets_for(codes) * sizeof(Bucket)), buckets_for(codes)};
    code_map_clear(map);
    return map;
}

/* The parts lie end to end. */
SplitCodeMap split_code_map_make(Arena *arena, const size_t *codes, size_t part_count)
{
    SplitCodeMap map = {NEW_ARRAY(arena, CodeMap, part_count), part_count};
    size_t total = 0;
    for (size_t i = 0; i < part_count; i++)
        total += map.parts[i].bucket_count = buckets_for(codes[i]);
    Bucket *next = arena_lanes(arena, total * sizeof(Bucket));
    for (size_t i = 0; i < part_count; next += map.parts[i++].bucket_count)
        map.parts[i].buckets = next;
    return map;
}

/* A slot that is not in use holds 0, so it needs no branch. */
void code_map_renumber(CodeMap map, const uint32_t *rows, size_t count)
{
    for (Bucket *bucket = map.buckets; count && bucket < map.buckets + map.bucket_count; bucket++)
        for (size_t i = 0; i < BUCKET_SLOTS; i++)
            bucket->rows[i] = rows[bucket->rows[i]];
}

size_t code_map_room(CodeMap map)
{
    return map.bucket_count * CODES_IN_FOUR_BUCKETS / 4;
}

INLINE uint32_t home_of(CodeMap map, uint64_t code)
{
    return (uint32_t)((code_mix(code) >> 32) * (uint32_t)map.bucket_count >> 32);
}

INLINE Bucket *after(CodeMap map, Bucket *bucket)
{
    return bucket + 1 == map.buckets + map.bucket_count ? map.buckets : bucket + 1;
}

/* Returns a bit for the slot that has the code, if one does, and moves on to the last bucket that might. */
INLINE unsigned search(Isa isa, SplitCodeMap map, Bucket **bucket, uint64_t code)
{
    for (;; *bucket = after(map.parts[code_part(code, map.part_count)], *bucket)) {
        unsigned count = (*bucket)->count;
        unsigned found = simd_match_five(isa, (*bucket)->codes, code) & ((1U << count) - 1);
        if (LIKELY(found | (count ^ OVERFLOWED)))
            return found;
    }
}

INLINE void append(CodeMap map, Bucket *bucket, uint64_t code, uint32_t row)
{
    for (; UNLIKELY(bucket->count >= BUCKET_SLOTS); bucket = after(map, bucket))
        bucket->count = OVERFLOWED;
    bucket->codes[bucket->count] = code;
    bucket->rows[bucket->count++] = row;
}

/* Homes rise with the same bits in both maps, so this reads and writes in order. */
CodeMap code_map_grow(Arena *arena, CodeMap map, size_t codes)
{
    CodeMap grown = code_map_make(arena, codes);
    for (const Bucket *bucket = map.buckets; bucket < map.buckets + map.bucket_count; bucket++)
        for (size_t i = 0; i < MIN(bucket->count, BUCKET_SLOTS); i++)
            append(grown, &grown.buckets[home_of(grown, bucket->codes[i])], bucket->codes[i], bucket->rows[i]);
    arena_release(arena, map.buckets);
    return grown;
}

/* Numbered from the first part's buckets. */
INLINE void find_homes(SplitCodeMap map, const uint64_t *codes, const uint32_t *which, size_t n,
                       uint32_t *restrict homes)
{
    const CodeMap first = map.parts[0];
    for (size_t i = 0; map.part_count == 1 && i < n; i++)
        homes[i] = home_of(first, codes[which ? which[i] : i]);
    for (size_t i = 0; map.part_count > 1 && i < n; i++) {
        CodeMap part = map.parts[code_part(codes[i], map.part_count)];
        homes[i] = (uint32_t)(part.buckets - first.buckets) + home_of(part, codes[i]);
    }
    memset(homes + n, 0, PREFETCH_ROWS * sizeof(*homes));
    for (size_t i = 0; map.part_count * first.bucket_count > CACHED_BUCKETS && i < MIN(n, PREFETCH_ROWS); i++)
        __builtin_prefetch(&first.buckets[homes[i]]);
}

KERNEL(void, find_codes, (SplitCodeMap map, const uint64_t *codes, size_t n, uint32_t *restrict rows),
       (map, codes, n, rows))
{
    uint32_t homes[STRIDE + PREFETCH_ROWS];
    find_homes(map, codes, NULL, n, homes);
    Bucket *buckets = map.parts[0].buckets;
    for (size_t i = 0; i < n; i++) {
        __builtin_prefetch(&buckets[homes[i + PREFETCH_ROWS]]);
        Bucket *bucket = &buckets[homes[i]];
        unsigned found = search(isa, map, &bucket, codes[i]);
        rows[i] = bucket->rows[__builtin_ctz(found | 1U << (BUCKET_SLOTS - 1))] | -(uint32_t)(found == 0);
    }
}

void split_code_map_find(SplitCodeMap map, const uint64_t *codes, size_t n, uint32_t *rows)
{
    for (size_t first = 0; first < n; first += STRIDE)
        find_codes(map, codes + first, MIN(n - first, STRIDE), rows + first);
}

void code_map_find(CodeMap map, const uint64_t *codes, size_t n, uint32_t *rows)
{
    split_code_map_find((SplitCodeMap){&map, 1}, codes, n, rows);
}

KERNEL(size_t, add_codes,
       (CodeMap map, const uint64_t *codes, const uint32_t *which, size_t n, uint32_t next, uint32_t *rows,
        uint32_t *fresh),
       (map, codes, which, n, next, rows, fresh))
{
    uint32_t homes[STRIDE + PREFETCH_ROWS], added = 0;
    const SplitCodeMap whole = {&map, 1};
    find_homes(whole, codes, which, n, homes);
    for (size_t i = 0; i < n; i++) {
        __builtin_prefetch(&map.buckets[homes[i + PREFETCH_ROWS]], 1);
        uint32_t position = which[i];
        Bucket *bucket = &map.buckets[homes[i]];
        unsigned found = search(isa, whole, &bucket, codes[position]);
        if (found) {
            rows[position] = bucket->rows[__builtin_ctz(found)];
            continue;
        }
        append(map, bucket, codes[position], rows[position] = next + added);
        fresh[added++] = position;
    }
    return added;
}

size_t code_map_add(CodeMap map, const uint64_t *codes, const uint32_t *which, size_t n, uint32_t next, uint32_t *rows,
                    uint32_t *fresh)
{
    uint32_t all[STRIDE];
    size_t added = 0;
    for (size_t first = 0; first < n; first += STRIDE) {
        size_t count = MIN(n - first, STRIDE);
        for (size_t i = 0; !which && i < count; i++)
            all[i] = (uint32_t)(first + i);
        added += add_codes(map, codes, which ? which + first : all, count, next + (uint32_t)added, rows, fresh + added);
    }
    return added;
}
