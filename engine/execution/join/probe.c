/* Matching a batch of probe rows with the build rows, for every kind of join. The columns of both sides are passed
 * on as selections. */
#include "engine/base/parallel.h"
#include "engine/execution/join/join.h"
#include "engine/vector/keys.h"
#include "engine/vector/scattered.h"
#include "engine/vector/simd.h"

/* One probe batch on its way through. */
typedef struct Probe {
    Batch *input;
    Vector *keys;
    Matches matches; /* those not yet tried */
    size_t row;      /* the first that has any left */
    uint8_t *matched, *unknown;
    bool pairs_done;
} Probe;

/* The index entry for each code of a dictionary, made once as many rows have been looked up one by one. */
typedef struct Translation {
    uint64_t dictionary;
    size_t rows_seen;
    Vector entries;
} Translation;

typedef struct Pairs {
    Selection *probe; /* NULL when every probe row appears once */
    Selection *build;
    Batch *batch;
} Pairs;

static bool yields_pairs(const JoinNode *node)
{
    return join_outputs_right(node->kind);
}

/* Whether a row that the index finds is a match with nothing more to check. */
static bool index_decides(const Join *join)
{
    return !join->index.collides && !join->residual && !join->test;
}

static Batch *pick(const Join *join, Arena *arena, const Batch *from)
{
    return from ? batch_view(arena, from, join->node->picks.items, join->node->picks.count) : NULL;
}

static Pairs make_pairs(const Join *join, Arena *arena, const Batch *input, Selection *probe, Selection *build)
{
    Batch *batch = batch_create(arena, build->count, input->width + join->build.width);
    if (probe)
        batch_select_columns(arena, input, probe, batch->columns);
    else
        memcpy(batch->columns, input->columns, input->width * sizeof(BatchColumn));
    for (size_t i = 0; i < join->build.width; i++)
        batch->columns[input->width + i] = (BatchColumn){&join->build.columns[i], build};
    return (Pairs){probe, build, batch};
}

static uint64_t *mask_of_found(Arena *arena, const uint32_t *rows, size_t n)
{
    uint64_t *found = mask_of_all(arena, n);
    Vector numbers = ROW_NUMBERS(rows);
    mask_keep_between(found, &numbers, n, 0, INT32_MAX);
    return found;
}

static Selection *select_rows(Arena *arena, const uint32_t *rows, Selection *which)
{
    Vector numbers = ROW_NUMBERS(rows);
    return selection_of_rows(arena, vector_select(arena, &numbers, which).data, which->count);
}

/* With no key twice on the build side, all of a batch's pairs come at once. */
static Pairs unique_pairs(const Join *join, Arena *arena, Probe *probe)
{
    size_t n = probe->row = probe->input->count;
    Selection *found = selection_of_mask(arena, mask_of_found(arena, probe->matches.first, n), n);
    if (found->count == n)
        return make_pairs(join, arena, probe->input, NULL, selection_of_rows(arena, probe->matches.first, n));
    return make_pairs(join, arena, probe->input, found, select_rows(arena, probe->matches.first, found));
}

/* Most rows have few matches, so eight are always written and the count decides how many stay. */
static size_t list_pairs(const Join *join, Probe *probe, uint32_t *restrict probe_rows, uint32_t *restrict places)
{
    enum { AT_ONCE = 8 };
    bool one_is_enough = !yields_pairs(join->node) && !join->node->yields_build;
    uint32_t *firsts = probe->matches.first;
    const uint32_t *ends = probe->matches.end;
    size_t count = 0, row = probe->row;
    if (one_is_enough && probe->matched[row])
        firsts[row] = NO_ROW;
    for (size_t n = probe->input->count; row < n; row++) {
        uint32_t first = firsts[row], wanted = first == NO_ROW ? 0 : ends[row] - first;
        uint32_t taken = MIN(wanted, (uint32_t)(BATCH_ROWS - count)), done = 0;
        do {
            for (uint32_t i = 0; i < AT_ONCE; i++) {
                probe_rows[count + done + i] = (uint32_t)row;
                places[count + done + i] = first + done + i;
            }
            done += AT_ONCE;
        } while (done < taken);
        count += taken;
        if (taken < wanted) {
            firsts[row] += taken;
            break;
        }
    }
    probe->row = row;
    return count;
}

static Pairs next_candidates(const Join *join, Arena *arena, Probe *probe)
{
    if (!probe->matches.end)
        return unique_pairs(join, arena, probe);
    uint32_t *probe_rows = arena_lanes(arena, BATCH_ROWS * sizeof(uint32_t));
    uint32_t *build_rows = arena_lanes(arena, BATCH_ROWS * sizeof(uint32_t));
    size_t count = list_pairs(join, probe, probe_rows, build_rows);
    const uint32_t *listed = probe->matches.rows;
    if (listed)
        FOR_EACH_PLACE(i, listed, build_rows, count, build_rows[i] = listed[build_rows[i]]);
    return make_pairs(join, arena, probe->input, selection_of_rows(arena, probe_rows, count),
                      selection_of_rows(arena, build_rows, count));
}

static void keep_pairs(Arena *arena, Pairs *pairs, const uint64_t *mask)
{
    Selection *kept = selection_of_mask(arena, mask, pairs->batch->count);
    if (kept->count == pairs->batch->count)
        return;
    pairs->probe = pairs->probe ? select_rows(arena, selection_rows(pairs->probe), kept) : kept;
    pairs->build = select_rows(arena, selection_rows(pairs->build), kept);
    pairs->batch = batch_select(arena, pairs->batch, kept);
}

static bool check_pairs(Join *join, Context *cx, const Probe *probe, Pairs *pairs)
{
    size_t n = pairs->batch->count;
    bool compare_keys = join->index.collides;
    if (n == 0 || (!compare_keys && !join->residual))
        return true;
    uint64_t *mask = mask_of_all(cx->arena, n);
    for (size_t i = 0; compare_keys && i < join->node->key_count; i++) {
        Vector key = pairs->probe ? vector_select(cx->arena, &probe->keys[i], pairs->probe) : probe->keys[i];
        mask_keep_equal(cx->arena, mask, &key, batch_column(pairs->batch, probe->input->width + i), n);
    }
    if (join->residual && !machine_filter(join->residual, cx, pairs->batch, mask))
        return false;
    keep_pairs(cx->arena, pairs, mask);
    return true;
}

static bool is_matched(const Join *join, uint32_t row)
{
    return __atomic_load_n(&join->build_matched[row], __ATOMIC_RELAXED);
}

/* Not for a row that is matched already: a store takes the cache line from the other lanes. */
static void set_matched(Join *join, uint32_t row)
{
    __atomic_store_n(&join->build_matched[row], 1, __ATOMIC_RELAXED);
}

/* Whether a row is matched already is often a toss-up, so those that are not are first listed without a branch. */
static void set_all_matched(Join *join, Arena *arena, Selection *build)
{
    const uint32_t *rows = selection_rows(build);
    uint32_t *fresh = arena_lanes(arena, build->count * sizeof(uint32_t));
    size_t count = 0;
    FOR_EACH_PLACE(i, join->build_matched, rows, build->count, {
        fresh[count] = rows[i];
        count += !is_matched(join, rows[i]);
    });
    for (size_t i = 0; i < count; i++)
        set_matched(join, fresh[i]);
}

static bool note_matches(Join *join, Context *cx, Probe *probe, const Pairs *pairs)
{
    size_t n = pairs->batch->count;
    if (join->build_matched)
        set_all_matched(join, cx->arena, pairs->build);
    if (!probe->matched || n == 0)
        return true;

    Batch *tested = join->test ? machine_project(join->test, cx, pairs->batch) : NULL;
    if (join->test && !tested)
        return false;
    const Vector *test = tested ? batch_column(tested, 0) : NULL;
    const uint32_t *rows = pairs->probe ? selection_rows(pairs->probe) : NULL;
    for (size_t i = 0; i < n; i++) {
        size_t row = rows ? rows[i] : i;
        if (test && vector_is_null(test, i))
            probe->unknown[row] = 1;
        else if (join->node->kind == JOIN_SINGLE && probe->matched[row])
            return fail(cx, SQLSTATE_CARDINALITY_VIOLATION,
                        "more than one row returned by a subquery used as an expression");
        else
            probe->matched[row] |= !test || vector_int(test, i);
    }
    return true;
}

/* What a SEMI, ANTI or MARK join makes of rows from the side that it yields. `unknown` may be NULL. */
static Batch *judge(const Join *join, Arena *arena, Batch *rows, const uint8_t *matched, uint8_t *unknown)
{
    size_t n = rows->count;
    if (join->node->kind != JOIN_MARK) {
        uint64_t *mask = mask_of_all(arena, n);
        if (join->node->kind == JOIN_SEMI)
            mask_from_bytes(mask, matched, n);
        else
            mask_drop_nulls(mask, matched, n);
        return batch_filter(arena, pick(join, arena, rows), mask);
    }
    Vector mark = vector_of_ints(&type_bool, matched, 1, 0, 1);
    for (size_t i = 0; unknown && i < n; i++)
        unknown[i] &= !matched[i];
    mark.nulls = unknown;
    Batch *marked = batch_create(arena, n, rows->width + 1);
    memcpy(marked->columns, rows->columns, rows->width * sizeof(BatchColumn));
    batch_set(marked, rows->width, mark);
    return pick(join, arena, marked);
}

/* The rows that have no match, beside NULLs for the other side's columns. */
static Batch *pad(const Join *join, Arena *arena, Batch *rows, const uint8_t *matched, bool rows_are_probe)
{
    uint64_t *lone = mask_of_all(arena, rows->count);
    mask_drop_nulls(lone, matched, rows->count);
    if (!(rows = batch_filter(arena, rows, lone)))
        return NULL;
    const JoinNode *node = join->node;
    size_t probe_width = node->base.children.items[0]->output.count;
    Batch *padded = batch_create(arena, rows->count, node->picks.count);
    for (size_t i = 0; i < node->picks.count; i++) {
        size_t from = node->picks.items[i];
        if ((from < probe_width) == rows_are_probe)
            padded->columns[i] = rows->columns[rows_are_probe ? from : from - probe_width];
        else
            batch_set(padded, i, vector_repeat(arena, node->base.output.items[i]->type, DATUM_NULL, rows->count));
    }
    return padded;
}

static uint8_t *clear_flags(Arena *arena, size_t n)
{
    return memset(arena_lanes(arena, n), 0, n);
}

/* x IN (...) is NULL when nothing equals x, and x or one of the values is NULL. */
static void note_unknown_keys(const Join *join, Probe *probe)
{
    size_t n = probe->input->count;
    if (join->has_null_key)
        memset(probe->unknown, 1, n);
    else if (probe->keys[0].nulls)
        memcpy(probe->unknown, probe->keys[0].nulls, n);
}

static Matches all_rows(Arena *arena, size_t n, size_t build_rows)
{
    Matches matches = {(uint32_t *)clear_flags(arena, n * sizeof(uint32_t))};
    if (build_rows != 1)
        matches.end = arena_lanes(arena, n * sizeof(uint32_t));
    for (size_t i = 0; matches.end && i < n; i++)
        matches.end[i] = (uint32_t)build_rows;
    return matches;
}

static void translate(const Join *join, Context *cx, const Vector *key, Translation *translation)
{
    size_t count = key->dictionary->count;
    uint32_t *entries = arena_lanes(cx->home, count * sizeof(uint32_t));
    Arena *scratch = arena_child(cx->arena);
    Span span = {0, count};
    for (size_t first, n; (n = span_take(&span, &first)); arena_reset(scratch)) {
        int32_t *codes = arena_lanes(scratch, n * sizeof(int32_t));
        for (size_t i = 0; i < n; i++)
            codes[i] = (int32_t)(first + i);
        Vector part = {key->type,     VECTOR_DICTIONARY,         sizeof(int32_t),
                       .data = codes, .max = (int64_t)count - 1, .dictionary = key->dictionary};
        memcpy(entries + first, join_index_entries(&join->index, scratch, &part, n), n * sizeof(uint32_t));
    }
    *translation = (Translation){key->dictionary->id, .entries = ROW_NUMBERS(entries)};
}

/* NULL unless the keys are codes whose entries are known. */
static uint32_t *translated_entries(const Join *join, Context *cx, Arena *arena, const Vector *key, size_t n)
{
    if (!join->translations || key->form != VECTOR_DICTIONARY || !key->lasting)
        return NULL;
    Translation *translation = &join->translations[cx->lane];
    if (translation->dictionary != key->dictionary->id) {
        if ((translation->rows_seen += 2 * n) < key->dictionary->count || translation->dictionary)
            return NULL;
        translate(join, cx, key, translation);
    }
    Vector codes = vector_resize(arena, key, n, sizeof(uint32_t));
    uint32_t *entries = (uint32_t *)vector_gather(arena, &translation->entries, codes.data, n).data;
    for (size_t i = 0; key->nulls && i < n; i++)
        entries[i] |= -(uint32_t)key->nulls[i];
    return entries;
}

static Matches find_matches(const Join *join, Context *cx, Arena *arena, const Vector *keys, size_t n)
{
    const JoinNode *node = join->node;
    if (node->key_count == 0)
        return range_index_matches(&join->ranges, arena, node->has_low ? keys : NULL,
                                   node->has_high ? keys + node->has_low : NULL, n);
    uint32_t *entries = translated_entries(join, cx, arena, keys, n);
    return join_index_matches(&join->index, arena, entries ? entries : join_index_entries(&join->index, arena, keys, n),
                              n);
}

static Probe *start_probe(Join *join, Context *cx, Batch *input)
{
    const JoinNode *node = join->node;
    Arena *arena = input->arena, *scratch = cx->arena;
    size_t n = input->count;
    Probe *probe = MAKE(arena, Probe, input, .pairs_done = join->build.count == 0);
    if (!drops_lone_probe_rows(node) || (node->kind == JOIN_SEMI && !node->yields_build))
        probe->matched = join->carried ? join->carried : clear_flags(arena, n);
    if (node->test || node->key_is_test)
        probe->unknown = join->carried ? join->carried + n : clear_flags(arena, n);
    if (!node->probe_keys)
        probe->matches = all_rows(arena, n, join->build.count);
    if (!node->probe_keys || join->is_empty)
        return probe;
    cx->arena = arena;
    Batch *keys = machine_project(join->probe_keys, cx, input);
    cx->arena = scratch;
    if (!keys)
        return NULL;
    probe->keys = batch_vectors(keys, keys->width);
    if (!probe->pairs_done)
        probe->matches = find_matches(join, cx, arena, probe->keys, n);
    if (node->key_is_test)
        note_unknown_keys(join, probe);
    return probe;
}

/* A SEMI, ANTI or MARK join that the index decides needs no pairs. */
static void note_found(Join *join, Arena *arena, Probe *probe)
{
    size_t n = probe->input->count;
    probe->pairs_done = true;
    if (!join->node->yields_build) {
        mask_to_bytes(mask_of_found(arena, probe->matches.first, n), n, probe->matched);
        return;
    }
    Matches matches = probe->matches;
    Selection *found = selection_of_mask(arena, mask_of_found(arena, matches.first, n), n);
    if (!matches.end) {
        set_all_matched(join, arena, select_rows(arena, matches.first, found));
        return;
    }
    const uint32_t *rows = selection_rows(found);
    for (size_t i = 0; i < found->count; i++) {
        uint32_t at = matches.first[rows[i]];
        if (!is_matched(join, matches.rows[at]))
            for (; at < matches.end[rows[i]]; at++)
                set_matched(join, matches.rows[at]);
    }
}

KERNEL(void, replace_missing, (uint32_t * rows, size_t n, uint32_t null_row), (rows, n, null_row))
{
    for (size_t i = 0; i < n; i++)
        rows[i] = MIN(rows[i], null_row);
}

/* A LEFT join that gives each probe row exactly once, beside its partner or the row of NULLs. */
static Batch *extend_rows(const Join *join, Arena *arena, Probe *probe)
{
    size_t n = probe->input->count;
    replace_missing(probe->matches.first, n, (uint32_t)join->build.count);
    return make_pairs(join, arena, probe->input, NULL, selection_of_rows(arena, probe->matches.first, n)).batch;
}

bool join_probe(Join *join, Context *cx, Batch *input, void **resume, Batch **output)
{
    const JoinNode *node = join->node;
    Probe *probe = *resume ? *resume : start_probe(join, cx, input);
    if (!probe)
        return false;
    *resume = *output = NULL;

    if (!probe->pairs_done && node->key_count && index_decides(join) && !join->carried) {
        if (!yields_pairs(node)) {
            note_found(join, cx->arena, probe);
        } else if (!probe->matches.end && pads_probe_rows(node) && !join->build_matched) {
            *output = pick(join, cx->arena, extend_rows(join, cx->arena, probe));
            return true;
        }
    }
    if (!probe->pairs_done) {
        Pairs pairs = next_candidates(join, cx->arena, probe);
        if (!check_pairs(join, cx, probe, &pairs) || !note_matches(join, cx, probe, &pairs))
            return false;
        probe->pairs_done = probe->row == input->count;
        *output = yields_pairs(node) ? pick(join, cx->arena, pairs.batch) : NULL;
        if (!probe->pairs_done || probe->matched)
            *resume = probe;
    } else if (probe->matched && !join->more_build_rows) {
        *output = yields_pairs(node) ? pad(join, cx->arena, input, probe->matched, true)
                                     : judge(join, cx->arena, input, probe->matched, probe->unknown);
    }
    return true;
}

Batch *join_leftovers(const Join *join, Arena *arena, Span *span)
{
    Batch *batch = NULL;
    for (size_t first, count; !batch && (count = span_take(span, &first));) {
        Batch *rows = rows_batch(arena, &join->build, NULL, first, count);
        const uint8_t *matched = join->build_matched + first;
        batch =
            join->node->yields_build ? judge(join, arena, rows, matched, NULL) : pad(join, arena, rows, matched, false);
    }
    return batch;
}

bool join_index_rows(Join *join, Context *cx, double probe_rows)
{
    const JoinNode *node = join->node;
    join->build_matched = tracks_build_rows(node) ? clear_flags(cx->arena, join->build.count) : NULL;
    const Vector *columns = join->build.columns;
    if (!node->probe_keys || join->build.count == 0)
        return true;
    if (node->key_count == 0)
        return range_index_build(cx, node->has_low ? columns : NULL, node->has_high ? columns + node->has_low : NULL,
                                 join->build.count, &join->ranges);
    if (node->key_count == 1 && !node->null_safe[0] && !join->is_partitioned)
        join->translations = NEW_ARRAY(cx->arena, Translation, parallel_width(cx));
    bool needs_all_rows = yields_pairs(node) || node->yields_build || node->residual || node->test;
    join->index = (JoinIndex){columns, node->null_safe, needs_all_rows};
    return join_index_build(cx, &join->index, node->key_count, join->build.count, probe_rows);
}
