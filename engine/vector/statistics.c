#include "engine/vector/statistics.h"
#include "engine/base/hash.h"
#include "engine/vector/mask.h"
#include "engine/vector/simd.h"

static size_t total_rows(ChunkList chunks)
{
    size_t rows = 0;
    for (size_t i = 0; i < chunks.count; i++)
        rows += chunk_summary(chunks.items[i])->rows;
    return rows;
}

static bool is_all_null(const Chunk *chunk)
{
    return chunk_summary(chunk)->null_count == chunk_summary(chunk)->rows;
}

/* The dictionary that every chunk uses, or NULL. */
static const Dictionary *common_dictionary(ChunkList chunks)
{
    const Dictionary *dictionary = chunks.count ? chunks.items[0]->vector.dictionary : NULL;
    for (size_t i = 0; dictionary && i < chunks.count; i++)
        if (chunks.items[i]->vector.dictionary != dictionary)
            return NULL;
    return dictionary;
}

static void find_range_and_order(ChunkList chunks, ColumnStatistics *facts)
{
    ColumnStatistics found = *facts;
    found.ascending = found.unique = facts->no_nulls;
    for (size_t i = 0; i < chunks.count; i++) {
        const Vector *vector = &chunks.items[i]->vector;
        const ChunkSummary *summary = chunk_summary(chunks.items[i]);
        if (is_all_null(chunks.items[i]))
            continue;
        if (vector->form != VECTOR_INT || (found.has_range && vector->scale != found.scale))
            return;
        found.ascending &= summary->ascending && (!found.has_range || vector->min >= found.max);
        found.unique &= summary->strictly_ascending && (!found.has_range || vector->min > found.max);
        found.min = found.has_range ? MIN(found.min, vector->min) : vector->min;
        found.max = found.has_range ? MAX(found.max, vector->max) : vector->max;
        found.scale = vector->scale;
        found.has_range = true;
    }
    if (found.has_range)
        *facts = found;
}

static uint64_t span_of(const ColumnStatistics *facts)
{
    return (uint64_t)facts->max - (uint64_t)facts->min;
}

ColumnStatistics column_facts(ChunkList chunks)
{
    size_t rows = total_rows(chunks), nulls = 0;
    for (size_t i = 0; i < chunks.count; i++)
        nulls += chunk_summary(chunks.items[i])->null_count;
    ColumnStatistics facts = {.known = true,
                              .distinct = (double)(rows - nulls),
                              .null_fraction = rows ? (double)nulls / (double)rows : 0,
                              .no_nulls = nulls == 0};
    find_range_and_order(chunks, &facts);
    const Dictionary *dictionary = common_dictionary(chunks);
    if (facts.has_range)
        facts.distinct = MIN(facts.distinct, (double)span_of(&facts) + 1);
    else if (dictionary)
        facts.distinct = MIN(facts.distinct, (double)dictionary->count);
    return facts;
}

/* Counts distinct values by keeping the hashes up to a threshold, which halves whenever they are too many. */
enum { SKETCH_SLOTS = 8192 };
typedef struct Sketch {
    uint32_t threshold;
    size_t count;
    uint32_t slots[SKETCH_SLOTS]; /* odd numbers; 0 when free */
} Sketch;

static void sketch_place(Sketch *sketch, uint32_t hash)
{
    if (hash > sketch->threshold)
        return;
    hash |= 1;
    size_t slot = hash / 2 % SKETCH_SLOTS;
    while (sketch->slots[slot] && sketch->slots[slot] != hash)
        slot = (slot + 1) % SKETCH_SLOTS;
    sketch->count += !sketch->slots[slot];
    sketch->slots[slot] = hash;
}

static void sketch_add(Sketch *sketch, uint32_t hash)
{
    sketch_place(sketch, hash);
    if (sketch->count <= SKETCH_SLOTS / 2)
        return;
    Sketch thinned = {sketch->threshold / 2};
    for (size_t i = 0; i < SKETCH_SLOTS; i++)
        if (sketch->slots[i])
            sketch_place(&thinned, sketch->slots[i]);
    *sketch = thinned;
}

static double sketch_estimate(const Sketch *sketch)
{
    return (double)sketch->count * 0x1p32 / ((double)sketch->threshold + 1);
}

/* Floats are taken as integers of the same bits. */
KERNEL(void, sketch_add_lanes, (Sketch * sketch, const Vector *vector, size_t rows), (sketch, vector, rows))
{
    for (size_t first = 0; first < rows; first += 64) {
        uint32_t hashes[64] = {0};
        size_t count = MIN(rows - first, 64);
        WITH_WIDTH(vector->width, Lane, {
            const Lane *data = (const Lane *)vector->data + first;
            for (size_t i = 0; i < count; i++) {
                uint32_t x = (uint32_t)data[i] + (uint32_t)((int64_t)data[i] >> 32) * 0x9e3779b1U + 0x632be5abU;
                x = (x ^ x >> 16) * 0x7feb352dU;
                x = (x ^ x >> 15) * 0x846ca68bU;
                hashes[i] = x ^ x >> 16;
            }
        });
        uint64_t kept = simd_in_span(isa, hashes, sizeof(uint32_t), 0, sketch->threshold);
        FOR_EACH_BIT (i, kept & UINT64_MAX >> (64 - count))
            sketch_add(sketch, hashes[i]);
    }
}

static void sketch_add_chunk(Sketch *sketch, const Chunk *chunk)
{
    const Vector *vector = &chunk->vector;
    size_t rows = chunk_summary(chunk)->rows;
    if (vector->form == VECTOR_INT || vector->form == VECTOR_FLOAT) {
        sketch_add_lanes(sketch, vector, rows);
    } else if (vector->form == VECTOR_DICTIONARY) {
        for (size_t i = 0; i < vector->dictionary->count; i++)
            sketch_add(sketch, (uint32_t)vector->dictionary->hashes[i]);
    } else {
        for (size_t i = 0; i < rows; i++)
            if (!vector_is_null(vector, i))
                sketch_add(sketch, (uint32_t)vector->type->hash(vector->type, vector_value(vector, i)));
    }
}

/* Takes ever more chunks, spread over the column, until twice as many add few values. Packed text is costly to hash
 * and known to repeat little, so a chunk of it stands for the rest. */
static double estimate_distinct(Context *cx, ChunkList chunks)
{
    enum { FIRST_STRIDE = 16, FEWEST_CHUNKS = 8 };
    const double little_growth = 1.05;
    Sketch *sketch = NEW(cx->arena, Sketch);
    sketch->threshold = UINT32_MAX;
    size_t seen = 0, packed = 0;
    for (size_t stride = FIRST_STRIDE; stride > 0; stride /= 2) {
        double before = sketch_estimate(sketch);
        bool is_first = stride == FIRST_STRIDE;
        for (size_t i = is_first ? 0 : stride; i < chunks.count && packed < SEGMENT_ROWS;
             i += is_first ? stride : 2 * stride) {
            size_t rows = chunk_summary(chunks.items[i])->rows;
            sketch_add_chunk(sketch, chunks.items[i]);
            chunk_rest(chunks.items[i]);
            seen += rows;
            packed += chunks.items[i]->vector.form == VECTOR_PACKED ? rows : 0;
        }
        if (!packed && chunks.count / stride >= FEWEST_CHUNKS && sketch_estimate(sketch) < little_growth * before)
            return sketch_estimate(sketch);
    }
    return sketch_estimate(sketch) * (double)total_rows(chunks) / (double)seen;
}

/* Marks each value's place in the range, stopping once the count can teach nothing more. */
static size_t count_distinct_in_range(Context *cx, ChunkList chunks, const ColumnStatistics *facts, bool until_repeat)
{
    size_t places = span_of(facts) + 1, distinct = 0, rows = 0;
    uint64_t *seen = mask_allocate(cx->arena, places);
    mask_clear(seen, places);
    for (size_t c = 0; c < chunks.count && distinct < places && !(until_repeat && distinct < rows); c++) {
        const Vector *vector = &chunks.items[c]->vector;
        size_t count = is_all_null(chunks.items[c]) ? 0 : chunk_summary(chunks.items[c])->rows;
        WITH_WIDTH(vector->width, Lane, {
            for (size_t i = 0; i < count; i++) {
                size_t place = (uint64_t)((const Lane *)vector->data)[i] - (uint64_t)facts->min;
                if (!mask_test(seen, place)) {
                    mask_set(seen, place);
                    distinct++;
                }
            }
        });
        chunk_rest(chunks.items[c]);
        rows += count;
    }
    arena_release(cx->arena, seen);
    return distinct;
}

/* Values with different hashes differ, so this is exact when it says yes. */
static bool hashes_differ(Context *cx, ChunkList chunks, size_t rows)
{
    size_t mask = ((size_t)2 << bit_length(rows)) - 1;
    uint64_t *seen = NEW_ARRAY(cx->arena, uint64_t, mask + 1);
    bool differ = true;
    for (size_t c = 0; differ && c < chunks.count; c++) {
        const Vector *vector = &chunks.items[c]->vector;
        for (size_t i = 0; differ && i < chunk_summary(chunks.items[c])->rows; i++) {
            uint64_t hash = vector->type->hash(vector->type, vector_value(vector, i)) | 1;
            size_t slot = hash / 2 & mask;
            while (seen[slot] && seen[slot] != hash)
                slot = (slot + 1) & mask;
            differ = !seen[slot];
            seen[slot] = hash;
        }
        chunk_rest(chunks.items[c]);
    }
    arena_release(cx->arena, seen);
    return differ;
}

ColumnStatistics column_measure(Context *cx, ChunkList chunks)
{
    enum { SMALL_RANGE = 16384, MOST_PLACES_PER_ROW = 64, MOST_ROWS_HASHED = 1 << 19 };
    ColumnStatistics facts = column_facts(chunks);
    size_t rows = total_rows(chunks);
    if (facts.distinct == 0 || facts.unique)
        return facts;
    bool may_hash = facts.no_nulls && rows <= MOST_ROWS_HASHED;
    if (common_dictionary(chunks)) {
        facts.unique = may_hash && facts.distinct == (double)rows && hashes_differ(cx, chunks, rows);
        return facts;
    }
    if (facts.has_range && span_of(&facts) < SMALL_RANGE) {
        facts.distinct = (double)count_distinct_in_range(cx, chunks, &facts, false);
        facts.unique = facts.no_nulls && facts.distinct == (double)rows;
        return facts;
    }
    if (!chunks.items[0]->vector.type->hash)
        return facts;
    double estimate = estimate_distinct(cx, chunks);
    facts.distinct = MAX(MIN(estimate, facts.distinct), 1);
    if (facts.has_range && facts.no_nulls && estimate > 0.8 * (double)rows &&
        span_of(&facts) / MOST_PLACES_PER_ROW < rows)
        facts.unique = count_distinct_in_range(cx, chunks, &facts, true) == rows;
    else if (may_hash && estimate > 0.9 * (double)rows)
        facts.unique = hashes_differ(cx, chunks, rows);
    if (facts.unique)
        facts.distinct = (double)rows;
    return facts;
}

/* One row from each of `count` equal stretches, at a place that varies so that no period in the data is followed. */
static size_t sampled_row(size_t index, size_t count, size_t rows)
{
    size_t first = index * rows / count, end = (index + 1) * rows / count;
    return first + hash_int(index) % (end - first);
}

const Chunk *column_sample(Context *cx, ChunkList chunks)
{
    size_t rows = total_rows(chunks), count = MIN(rows, (size_t)BATCH_ROWS);
    if (count == 0)
        return NULL;
    const Type *type = chunks.items[0]->vector.type;
    const Dictionary *dictionary = common_dictionary(chunks);
    Arena *scratch = arena_child(cx->arena);
    Value *values = NEW_ARRAY(scratch, Value, count);
    uint8_t *nulls = arena_lanes(scratch, count);
    for (size_t i = 0, chunk = 0, chunk_start = 0; i < count; i++) {
        size_t row = sampled_row(i, count, rows);
        while (row - chunk_start >= chunk_summary(chunks.items[chunk])->rows) {
            chunk_rest(chunks.items[chunk]);
            chunk_start += chunk_summary(chunks.items[chunk++])->rows;
        }
        const Vector *vector = &chunks.items[chunk]->vector;
        row -= chunk_start;
        nulls[i] = vector_is_null(vector, row);
        values[i] =
            dictionary ? value_int(vector_int(vector, row)) : value_copy(scratch, type, vector_value(vector, row));
    }
    Vector sample = vector_from_values(scratch, dictionary ? &type_int4 : type, values, nulls, count);
    if (dictionary) {
        sample.type = type;
        sample.form = VECTOR_DICTIONARY;
        sample.dictionary = dictionary;
    }
    const Chunk *chunk = chunk_create(cx->arena, &sample, count);
    arena_free(scratch);
    return chunk;
}
