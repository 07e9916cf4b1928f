/* A large table is built in parts that each fit a core's cache, side by side. First each chunk of rows is put in the
 * order of their parts; then each part takes its rows from all the chunks.
 *
 * While no key repeats, a key's entry is its row. Otherwise the entry is a place in one array that serves as both
 * `starts` and `rows`: the two bounds are followed by the rows, so that one cache miss reads them all. */
#include "engine/execution/join/hashed.h"
#include "engine/base/parallel.h"
#include "engine/execution/rows.h"
#include "engine/vector/convert.h"
#include "engine/vector/keys.h"
#include "engine/vector/scattered.h"

enum { CHUNK_ROWS = 1 << 15, PART_ROWS = 1 << 14, MOST_PARTS = 256, BOUND_WORDS = 2 };

/* Rows that have a key, with their codes. */
typedef struct Coded {
    uint64_t *codes;
    uint32_t *rows;
    size_t count;
} Coded;

typedef struct Build {
    JoinIndex *index;
    size_t rows, chunks;
    Coded coded;      /* each chunk's at its own place */
    uint32_t *bounds; /* for each chunk, where each part begins and the last ends */
    Arena **scratch;

    uint32_t *lists;
    _Atomic size_t list_words;
    _Atomic bool repeats, collides;
} Build;

static const uint64_t *codes_of(const JoinIndex *index, Arena *arena, const Vector *keys, size_t n)
{
    if (index->layout == INDEX_HASHED)
        return keys_hash(arena, keys, index->packing.count, n);
    return key_packing_encode(arena, &index->packing, keys, n, sizeof(uint64_t)).data;
}

/* Rows that cannot match: those with a NULL in a key that is not null-safe. */
static const uint8_t *keyless_rows(const JoinIndex *index, Arena *arena, const Vector *keys, size_t n)
{
    const uint8_t *nulls = NULL;
    for (size_t i = 0; i < index->packing.count; i++)
        if (!index->null_safe[i])
            nulls = nulls_union(arena, nulls, keys[i].nulls, n);
    return nulls;
}

static uint32_t *bounds_of(const Build *build, size_t chunk)
{
    return build->bounds + chunk * (build->index->map.part_count + 1);
}

static bool order_chunk(Context *cx, void *argument, size_t chunk)
{
    const Build *build = argument;
    const JoinIndex *index = build->index;
    Arena *scratch = build->scratch[cx->lane];
    size_t first = chunk * CHUNK_ROWS, n = MIN(build->rows - first, CHUNK_ROWS), parts = index->map.part_count;
    Rows all = {build->rows, index->packing.count, (Vector *)index->keys};
    const Vector *keys = batch_vectors(rows_batch(scratch, &all, NULL, first, n), all.width);
    const uint64_t *codes = codes_of(index, scratch, keys, n);
    const uint8_t *keyless = keyless_rows(index, scratch, keys, n);

    uint16_t *part_of = arena_lanes(scratch, n * sizeof(uint16_t));
    uint32_t *next = NEW_ARRAY(scratch, uint32_t, parts + 1), *bounds = bounds_of(build, chunk);
    for (size_t i = 0; i < n; i++)
        next[part_of[i] = (uint16_t)(keyless && keyless[i] ? parts : code_part(codes[i], parts))]++;
    for (size_t part = 0, start = first; part <= parts; part++) {
        bounds[part] = (uint32_t)start;
        start += next[part];
        next[part] = bounds[part];
    }
    for (size_t i = 0; i < n; i++) {
        uint32_t place = next[part_of[i]]++;
        build->coded.codes[place] = codes[i];
        build->coded.rows[place] = (uint32_t)(first + i);
    }
    arena_reset(scratch);
    return true;
}

static size_t part_rows(const Build *build, size_t part)
{
    size_t rows = 0;
    for (size_t chunk = 0; chunk < build->chunks; chunk++)
        rows += bounds_of(build, chunk)[part + 1] - bounds_of(build, chunk)[part];
    return rows;
}

static Coded gather_part(const Build *build, Arena *arena, size_t part)
{
    size_t n = part_rows(build, part);
    if (build->index->map.part_count == 1 && build->chunks == 1)
        return (Coded){build->coded.codes, build->coded.rows, n};
    Coded own = {arena_lanes(arena, n * sizeof(uint64_t)), arena_lanes(arena, n * sizeof(uint32_t))};
    for (size_t chunk = 0; chunk < build->chunks; chunk++) {
        const uint32_t *bounds = bounds_of(build, chunk) + part;
        size_t count = bounds[1] - bounds[0];
        memcpy(own.codes + own.count, build->coded.codes + bounds[0], count * sizeof(uint64_t));
        memcpy(own.rows + own.count, build->coded.rows + bounds[0], count * sizeof(uint32_t));
        own.count += count;
    }
    return own;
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

static bool codes_are_keys(const JoinIndex *index, const Vector *keys)
{
    return index->layout == INDEX_PACKED || keys_hash_is_exact(keys, index->packing.count);
}

/* Whether a row's key is not that of the first row with its code. */
static bool find_collision(const JoinIndex *index, Arena *arena, Coded own, const uint32_t *ids, const uint32_t *firsts)
{
    uint32_t *later = arena_lanes(arena, BATCH_ROWS * sizeof(uint32_t));
    uint32_t *earlier = arena_lanes(arena, BATCH_ROWS * sizeof(uint32_t));
    Rows all = {0, index->packing.count, (Vector *)index->keys};
    Arena *scratch = arena_child(arena);
    for (size_t i = 0; i < own.count; arena_reset(scratch)) {
        size_t n = 0;
        for (; i < own.count && n < BATCH_ROWS; i++) {
            later[n] = own.rows[i];
            earlier[n] = firsts[ids[i]];
            n += later[n] != earlier[n];
        }
        if (n == 0)
            break;
        uint64_t *same = mask_of_all(scratch, n);
        keep_same_keys(index, scratch, batch_vectors(rows_batch(scratch, &all, later, 0, n), all.width), earlier, n,
                       same);
        if (mask_count(same, n) < n)
            return true;
    }
    return false;
}

/* Writes each key's bounds and rows, and sets its entry. */
static bool list_rows(Build *build, Context *cx, Coded own, const uint32_t *ids, size_t keys, uint32_t *entries)
{
    size_t words = own.count + BOUND_WORDS * keys, place = atomic_fetch_add(&build->list_words, words);
    if (!rows_check_count(cx, place + words))
        return false;
    uint32_t *lists = build->lists;
    memset(entries, 0, keys * sizeof(uint32_t));
    for (size_t i = 0; i < own.count; i++)
        entries[ids[i]]++;
    for (size_t key = 0; key < keys; key++) {
        size_t count = entries[key];
        entries[key] = (uint32_t)place;
        lists[place] = lists[place + 1] = (uint32_t)place + BOUND_WORDS;
        place += BOUND_WORDS + count;
    }
    for (size_t i = 0; i < own.count; i++)
        lists[lists[entries[ids[i]] + 1]++] = own.rows[i];
    return true;
}

/* A part in which a key repeats gives up until there are lists, and then all are built again. */
static bool build_part(Context *cx, void *argument, size_t part)
{
    Build *build = argument;
    const JoinIndex *index = build->index;
    if (build->repeats && !build->lists)
        return true;
    Arena *scratch = build->scratch[cx->lane];
    arena_reset(scratch);
    Coded own = gather_part(build, scratch, part);
    uint32_t *ids = arena_lanes(scratch, own.count * sizeof(uint32_t));
    uint32_t *entries = arena_lanes(scratch, own.count * sizeof(uint32_t));
    CodeMap map = index->map.parts[part];
    code_map_clear(map);
    size_t keys = code_map_add(map, own.codes, NULL, own.count, 0, ids, entries);
    for (size_t key = 0; key < keys; key++)
        entries[key] = own.rows[entries[key]];
    if (keys < own.count && !codes_are_keys(index, index->keys) && find_collision(index, scratch, own, ids, entries))
        build->collides = true;
    if (keys < own.count && (index->needs_all_rows || build->collides))
        build->repeats = true;
    if (build->lists && !list_rows(build, cx, own, ids, keys, entries))
        return false;
    code_map_renumber(map, entries, keys);
    return true;
}

static bool build_parts(Context *cx, Build *build, Arena *arena)
{
    JoinIndex *index = build->index;
    size_t parts = index->map.part_count, *sizes = NEW_ARRAY(cx->arena, size_t, parts);
    for (size_t part = 0; part < parts; part++)
        sizes[part] = part_rows(build, part);
    index->map = split_code_map_make(arena, sizes, parts);
    if (!parallel_for(cx, parts, build_part, build))
        return false;
    if (!build->repeats)
        return true;
    /* NO_ROW reads as the place before the first, whose bounds are empty. */
    uint32_t *words = arena_lanes(arena, ((1 + BOUND_WORDS) * build->rows + BOUND_WORDS) * sizeof(uint32_t));
    words[0] = words[1] = 0;
    index->starts = index->rows = build->lists = words + 1;
    build->list_words = 1;
    return parallel_for(cx, parts, build_part, build);
}

bool hashed_index_build(Context *cx, JoinIndex *index, size_t n)
{
    size_t parts = n <= CHUNK_ROWS ? 1 : MIN((size_t)1 << bit_length(n / PART_ROWS), MOST_PARTS);
    index->map.part_count = parts;
    Context building = context_fork(cx, arena_child(cx->arena));
    Build build = {
        index,
        n,
        divide_up(n, CHUNK_ROWS),
        {arena_lanes(building.arena, n * sizeof(uint64_t)), arena_lanes(building.arena, n * sizeof(uint32_t))},
        .scratch = lane_arenas(&building)};
    build.bounds = NEW_ARRAY(building.arena, uint32_t, build.chunks * (parts + 1));
    if (!parallel_for(&building, build.chunks, order_chunk, &build) || !build_parts(&building, &build, cx->arena))
        return error_store(cx, &building.error);
    index->collides = build.collides;
    arena_free(building.arena);
    return true;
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
    const uint32_t *first_rows = index->rows ? index->rows + BOUND_WORDS : NULL;
    if (first_rows)
        FOR_EACH_PLACE(i, first_rows, rows, count, rows[i] = first_rows[rows[i]]);
    Vector *selected = NEW_ARRAY(scratch, Vector, index->packing.count);
    for (size_t i = 0; i < index->packing.count; i++)
        selected[i] = count < n ? vector_select(scratch, &keys[i], selection) : keys[i];
    uint64_t *same = mask_of_all(scratch, count);
    keep_same_keys(index, scratch, selected, rows, count, same);
    for (size_t i = mask_count(same, count) < count ? 0 : count; i < count; i++)
        if (!mask_test(same, i))
            entries[selection_rows(selection)[i]] = NO_ROW;
}

uint32_t *hashed_index_entries(const JoinIndex *index, Arena *scratch, const Vector *keys, size_t n)
{
    uint32_t *entries = arena_lanes(scratch, n * sizeof(uint32_t));
    split_code_map_find(index->map, codes_of(index, scratch, keys, n), n, entries);
    if (!index->collides && !(codes_are_keys(index, index->keys) && codes_are_keys(index, keys)))
        drop_false_finds(index, scratch, keys, entries, n);
    return entries;
}
