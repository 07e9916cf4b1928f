/* A step that reads one column of few possible values (the entries of a dictionary, or a span of dates) is computed
 * once for each of them, and then looked up. Threads share the table, so that text results have one dictionary.
 * If any possible value raises an error, the step runs on the rows that really occur. */
#include "engine/base/cpu.h"
#include "engine/codegen/compare.h"
#include "engine/codegen/evaluator.h"
#include "engine/codegen/members.h"
#include "engine/codegen/value_set.h"

enum {
    FREE_ENTRIES = 256, /* a table this small is built for the first row */
    DAYS_UNIT = 2048,   /* spans of dates grow by whole units, so that they are rebuilt seldom */
    MOST_DAYS = 1 << 17,
};

/* The codes or integers low .. low + count - 1, and after them NULL. */
typedef struct Domain {
    const Dictionary *dictionary; /* NULL for dates */
    int64_t low;
    size_t count;
} Domain;

struct Lookup {
    const Step *step;
    Domain domain;
    bool failed;
    Vector results;
    bool only_null_gives_null;
    LaneSet rows_where[2]; /* of a boolean step: where it is false, and true */
    Lookup *next;
};

static bool domain_covers(const Domain *domain, const Vector *column)
{
    if (column->form == VECTOR_DICTIONARY)
        return domain->dictionary && domain->dictionary->id == column->dictionary->id;
    return column->min >= domain->low && column->max < domain->low + (int64_t)domain->count;
}

static Domain domain_for(const Vector *column, const Lookup *outgrown)
{
    if (column->form == VECTOR_DICTIONARY)
        return (Domain){column->dictionary, 0, column->dictionary->count};
    int64_t low = column->min & -DAYS_UNIT, high = column->max | (DAYS_UNIT - 1);
    if (outgrown) {
        low = MIN(low, outgrown->domain.low);
        high = MAX(high, outgrown->domain.low + (int64_t)outgrown->domain.count - 1);
    }
    return (Domain){NULL, low, (size_t)(high - low + 1)};
}

/* A batch in which the step's column holds `count` entries of the domain. */
static Batch *domain_batch(Arena *arena, const Lookup *lookup, const Type *type, size_t first, size_t count)
{
    const Domain *domain = &lookup->domain;
    Vector entries;
    if (first == domain->count) {
        entries = vector_repeat(arena, type, DATUM_NULL, 1);
    } else if (domain->dictionary) {
        Value *values = arena_lanes(arena, count * sizeof(*values));
        entries = vector_of_values(type, memcpy(values, domain->dictionary->values + first, count * sizeof(*values)));
    } else {
        int64_t low = domain->low + (int64_t)first;
        int32_t *days = arena_lanes(arena, count * sizeof(*days));
        for (size_t i = 0; i < count; i++)
            days[i] = (int32_t)(low + (int64_t)i);
        entries = vector_of_ints(type, days, sizeof(*days), low, low + (int64_t)count - 1);
    }
    Batch *batch = batch_create(arena, count, (size_t)lookup->step->column + 1);
    batch_set(batch, 0, entries);
    for (size_t i = 1; i < batch->width; i++)
        batch->columns[i] = batch->columns[0];
    return batch;
}

/* Text results as codes into a dictionary of the distinct ones. */
static Vector encode_texts(Arena *arena, const Type *type, const Value *values, const uint8_t *nulls, size_t count)
{
    ValueSet distinct = value_set_make(arena, type, count);
    Value *codes = NEW_ARRAY(arena, Value, count);
    for (size_t i = 0; i < count; i++)
        if (!nulls[i])
            codes[i].integer = (int64_t)value_set_add(&distinct, values[i]);
    if (distinct.count == 0)
        return vector_from_values(arena, type, values, nulls, count);
    Vector result = vector_from_values(arena, &type_int4, codes, nulls, count);
    result.type = type;
    result.form = VECTOR_DICTIONARY;
    result.dictionary = value_set_dictionary(arena, &distinct);
    return result;
}

static void store_results(Arena *arena, Lookup *lookup, const Value *values, const uint8_t *nulls)
{
    const Type *type = lookup->step->type;
    size_t count = lookup->domain.count;
    lookup->results = type->bytewise ? encode_texts(arena, type, values, nulls, count + 1)
                                     : vector_from_values(arena, type, values, nulls, count + 1);
    lookup->results.lasting = true;
    lookup->only_null_gives_null = !memchr(nulls, 1, count);
    for (int wanted = 0; type == &type_bool && wanted <= 1; wanted++) {
        uint64_t *bits = NEW_ARRAY(arena, uint64_t, mask_words(count));
        for (size_t i = 0; i < count; i++)
            if (!nulls[i] && values[i].integer == wanted)
                mask_set(bits, i);
        lookup->rows_where[wanted] = lane_set_make(arena, lookup->domain.low, bits, count);
    }
}

typedef struct Build {
    Evaluator *evaluator;
    const Type *column_type;
    Lookup draft;
} Build;

static bool compute_results(Context *cx, Build *build, Lookup *lookup)
{
    Arena *shared = build->evaluator->bound->arena;
    size_t entries = lookup->domain.count;
    Value *values = NEW_ARRAY(shared, Value, entries + 1);
    uint8_t *nulls = NEW_ARRAY(shared, uint8_t, entries + 1);
    for (size_t first = 0, count; first <= entries; first += count) {
        count = first == entries ? 1 : MIN(entries - first, BATCH_ROWS);
        arena_reset(cx->arena);
        Rows rows = rows_begin(build->evaluator, cx, domain_batch(cx->arena, lookup, build->column_type, first, count));
        const Vector *results = evaluate(&rows, lookup->step);
        if (!results)
            return false;
        for (size_t i = 0; i < count; i++) {
            nulls[first + i] = vector_is_null(results, i);
            if (!nulls[first + i])
                values[first + i] = value_copy(shared, lookup->step->type, vector_value(results, i));
        }
    }
    store_results(shared, lookup, values, nulls);
    arena_release(shared, values);
    return true;
}

/* Runs under the program's lock, and under a guard so that exhausted memory cannot leave it held. */
static bool build_lookup(Context *cx, void *argument)
{
    Build *build = argument;
    BoundProgram *bound = build->evaluator->bound;
    Lookup *lookup = arena_copy(bound->arena, &build->draft, sizeof(Lookup));
    lookup->failed = true;
    lookup->next = bound->lookups;
    bound->lookups = lookup;
    lookup->failed = !compute_results(cx, build, lookup);
    return true;
}

static const Lookup *find_shared(const BoundProgram *bound, const Step *step, const Vector *column)
{
    const Lookup *lookup = bound->lookups;
    while (lookup && !(lookup->step == step && domain_covers(&lookup->domain, column)))
        lookup = lookup->next;
    return lookup;
}

static const Lookup *find_or_build(Rows *rows, const Step *step, const Vector *column, Domain domain)
{
    Evaluator *evaluator = rows->evaluator;
    BoundProgram *bound = evaluator->bound;
    pthread_mutex_lock(&bound->lock);
    if (!find_shared(bound, step, column)) {
        Arena home = {0}, scratch = {0};
        Context cx = context_fork(rows->cx, &home);
        cx.arena = &scratch;
        evaluator->in_lookup = true;
        bool built = context_guard(&cx, build_lookup, &(Build){evaluator, column->type, {step, domain}});
        (void)built; /* a table that could not be built is marked as failed */
        evaluator->in_lookup = false;
        arena_free(&scratch);
        arena_free(&home);
    }
    const Lookup *lookup = find_shared(bound, step, column);
    pthread_mutex_unlock(&bound->lock);
    return lookup;
}

static bool has_small_domain(const Vector *column)
{
    if (column->form == VECTOR_DICTIONARY)
        return column->lasting;
    return column->type == &type_date && column->min > -MOST_DAYS && column->max < MOST_DAYS;
}

/* A sorted dictionary can be searched for a constant, which is quicker than trying every entry. */
static bool is_search(const Step *step, const Vector *column)
{
    if ((step->kind != STEP_COMPARE && step->kind != STEP_RANGE) || column->form != VECTOR_DICTIONARY ||
        !column->dictionary->sorted)
        return false;
    size_t constants = 0, columns = 0;
    FOR_EACH (arg, step->args) {
        constants += step_is_constant(arg);
        columns += arg->kind == STEP_COLUMN;
    }
    return columns == 1 && constants + 1 == step->args.count;
}

const Lookup *lookup_find(Rows *rows, const Step *step)
{
    const Vector *column = rows->batch->columns[step->column].vector;
    if (rows->evaluator->in_lookup || !has_small_domain(column) || is_search(step, column))
        return NULL;
    StepState *state = state_of(rows, step);
    if (!state->lookup || !domain_covers(&state->lookup->domain, column)) {
        Domain domain = domain_for(column, state->lookup);
        state->rows_seen += rows->count;
        if (state->rows_seen + FREE_ENTRIES < domain.count)
            return NULL;
        state->rows_seen = 0;
        state->lookup = find_or_build(rows, step, column, domain);
    }
    return state->lookup && !state->lookup->failed ? state->lookup : NULL;
}

KERNEL(void, find_entries, (uint32_t *restrict entries, const Vector *column, size_t n, const Domain *domain),
       (entries, column, n, domain))
{
    const uint32_t low = (uint32_t)domain->low, null_entry = (uint32_t)domain->count;
    const uint8_t *nulls = column->nulls;
    WITH_WIDTH(column->width, Lane, {
        const Lane *lanes = column->data;
        for (size_t i = 0; i < n; i++)
            entries[i] = (uint32_t)lanes[i] - low;
    });
    for (size_t i = 0; nulls && i < n; i++)
        entries[i] = nulls[i] ? null_entry : entries[i];
}

const Vector *lookup_evaluate(Rows *rows, const Lookup *lookup)
{
    Arena *arena = rows->cx->arena;
    const Vector *column = batch_column(rows->batch, (size_t)lookup->step->column);
    uint32_t *entries = arena_lanes(arena, rows->count * sizeof(*entries));
    find_entries(entries, column, rows->count, &lookup->domain);

    Vector table = lookup->results;
    bool null_for_null = vector_is_null(&table, lookup->domain.count);
    if (lookup->only_null_gives_null)
        table.nulls = NULL;
    Vector result = vector_gather(arena, &table, entries, rows->count);
    if (lookup->only_null_gives_null && null_for_null)
        result.nulls = column->nulls;
    return vector_keep(rows, result);
}

void lookup_keep(Rows *rows, const Lookup *lookup, bool wanted, uint64_t *mask)
{
    const Vector *column = batch_column(rows->batch, (size_t)lookup->step->column);
    Datum for_null = vector_datum(&lookup->results, lookup->domain.count);
    uint64_t *null_rows = NULL;
    if (column->nulls && !for_null.is_null && for_null.value.integer == wanted) {
        null_rows = mask_clone(rows->cx->arena, mask, rows->count);
        keep_nulls(null_rows, column, rows->count, true);
    }
    keep_lanes_in(mask, column, rows->count, &lookup->rows_where[wanted]);
    keep_nulls(mask, column, rows->count, false);
    if (null_rows)
        mask_unite(mask, null_rows, rows->count);
}
