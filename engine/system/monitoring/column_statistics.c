/* pg_stats, worked out from a sample of a stored table's rows as they are now. It needs no ANALYZE. */
#include "engine/base/hash.h"
#include "engine/catalog/privileges.h"
#include "engine/storage/table_statistics.h"
#include "engine/system/objects.h"
#include "engine/system/relations.h"
#include <stdlib.h>

enum { SAMPLE_ROWS = 10000, MOST_LISTED = 100 };

typedef LIST(RowPlace) Places;

typedef struct Sampled {
    Value value;
    size_t position; /* among the sample's values, in the table's order */
} Sampled;

/* Equal values of the sorted sample. */
typedef struct Run {
    size_t first, count;
} Run;
typedef LIST(Run) Runs;

typedef struct Sample {
    const Type *type;
    size_t rows; /* NULLs too */
    bool is_whole;
    LIST(Sampled) values;
} Sample;

/* Spread over the live rows, at uneven steps so that values which repeat in a cycle are not missed. */
static Places sample_places(Arena *arena, const Table *table)
{
    Places places = {0};
    size_t step = divide_up(table->rows, SAMPLE_ROWS), row = 0;
    for (size_t i = 0; i < table->slots.count; i++) {
        const Slot *slot = &table->slots.items[i];
        for (; row < slot->segment->rows; row += 1 + hash_int((uint64_t)row_place(i, row)) % (2 * step - 1))
            if (!slot->live || slot->live->words[row / 64] >> row % 64 & 1)
                list_push(arena, &places, row_place(i, row));
        row -= slot->segment->rows;
    }
    return places;
}

static int by_value(const void *a, const void *b, void *argument)
{
    const Type *type = argument;
    const Sampled *x = a, *y = b;
    int order = type->compare(type, x->value, y->value);
    return order ? order : (x->position > y->position) - (x->position < y->position);
}

static int by_frequency(const void *a, const void *b)
{
    const Run *x = a, *y = b;
    return x->count != y->count ? (x->count < y->count ? 1 : -1) : (x->first > y->first) - (x->first < y->first);
}

/* The commonest first. */
static Runs runs_of(Arena *arena, const Sample *sample)
{
    Runs runs = {0};
    const Sampled *values = sample->values.items;
    for (size_t i = 0; i < sample->values.count; i++) {
        if (i == 0 || sample->type->compare(sample->type, values[i - 1].value, values[i].value) != 0)
            list_push(arena, &runs, (Run){i});
        runs.items[runs.count - 1].count++;
    }
    if (runs.count)
        qsort(runs.items, runs.count, sizeof(Run), by_frequency);
    return runs;
}

static Datum as_text(Context *cx, const Sample *sample, size_t at)
{
    Buffer out = {cx->arena};
    bool is_written = sample->type->output(cx, sample->type, sample->values.items[at].value, &out);
    return is_written ? (Datum){value_text(buffer_text(&out))} : DATUM_NULL;
}

/* The repeated values; or in a sample with too many to list, those well above the average. */
static size_t count_common(const Sample *sample, Runs runs)
{
    size_t least = sample->is_whole || runs.count <= MOST_LISTED ? 2 : 2 + 2 * sample->values.count / runs.count;
    size_t count = 0;
    while (count < MIN(runs.count, (size_t)MOST_LISTED) && runs.items[count].count >= least)
        count++;
    return count;
}

static void add_distribution(Rows *rows, Arena *scratch, const Sample *sample, Runs runs)
{
    Context *cx = rows->cx;
    DatumList common = {0}, frequencies = {0}, bounds = {0};
    bool *is_common = NEW_ARRAY(scratch, bool, sample->values.count);
    for (size_t i = 0, count = count_common(sample, runs); i < count; i++) {
        Run run = runs.items[i];
        list_push(cx->arena, &common, as_text(cx, sample, run.first));
        list_push(cx->arena, &frequencies, REAL((float)((double)run.count / (double)sample->rows)));
        memset(is_common + run.first, true, run.count);
    }
    if (common.count)
        AMEND(rows, {"most_common_vals", datum_array(cx, &type_text_array, common)},
              {"most_common_freqs", datum_array(cx, &type_float4_array, frequencies)});

    LIST(size_t) others = {0};
    for (size_t i = 0; i < sample->values.count; i++)
        if (!is_common[i])
            list_push(scratch, &others, i);
    size_t bound_count = MIN(runs.count - common.count, (size_t)MOST_LISTED + 1);
    for (size_t i = 0; bound_count > 1 && i < bound_count; i++)
        list_push(cx->arena, &bounds, as_text(cx, sample, others.items[i * (others.count - 1) / (bound_count - 1)]));
    if (bounds.count)
        AMEND(rows, {"histogram_bounds", datum_array(cx, &type_text_array, bounds)});
}

/* Spearman's, between the values' order and the rows'. */
static Datum correlation(const Sample *sample)
{
    double n = (double)sample->values.count, squares = 0;
    for (size_t i = 0; i < sample->values.count; i++) {
        double shift = (double)sample->values.items[i].position - (double)i;
        squares += shift * shift;
    }
    return n > 1 ? REAL((float)(1 - 6 * squares / (n * (n * n - 1)))) : DATUM_NULL;
}

static Datum average_width(const Sample *sample)
{
    const Type *type = sample->type;
    if (type->storage != STORAGE_BYTES)
        return NUMBER(type->length > 0 ? type->length : (int)sizeof(int64_t));
    size_t bytes = 0;
    FOR_EACH (sampled, sample->values)
        bytes += sampled.value.text.length + 1;
    return NUMBER((int64_t)(bytes / MAX(sample->values.count, (size_t)1)));
}

/* Many values are given as minus their share of the rows. */
static Datum distinct_values(Context *cx, const Table *table, int column, const Sample *sample, Runs runs)
{
    double distinct = (double)runs.count, rows = (double)table->rows;
    if (!sample->is_whole)
        distinct = table_statistics(cx, table, &(ScanRequest){&column, 1}, false)->columns[column].distinct;
    return REAL((float)(distinct > rows / 10 ? -distinct / rows : (double)(int64_t)distinct));
}

static void describe_column(Rows *rows, Arena *scratch, const Table *table, int column, Places places)
{
    Sample sample = {table->shape->columns.items[column].type, places.count, table->rows == places.count};
    FOR_EACH (place, places) {
        Datum datum = table_datum(table, place, (size_t)column);
        if (!datum.is_null)
            list_push(scratch, &sample.values, (Sampled){datum.value, sample.values.count});
    }
    AMEND(rows, {"null_frac", REAL((float)(1 - (double)sample.values.count / (double)sample.rows))},
          {"avg_width", average_width(&sample)});
    if (!sample.type->compare || !sample.values.count)
        return;
    qsort_r(sample.values.items, sample.values.count, sizeof(Sampled), by_value, (void *)sample.type);
    Runs runs = runs_of(scratch, &sample);
    AMEND(rows, IF_WANTED(rows, "n_distinct", distinct_values(rows->cx, table, column, &sample, runs)),
          {"correlation", correlation(&sample)});
    add_distribution(rows, scratch, &sample, runs);
}

static void add_columns(Rows *rows, const CatalogEntry *entry)
{
    Context *cx = rows->cx;
    const Table *table = stored_table(cx, entry);
    if (!table || !table->rows || is_other_temporary(cx, entry->parent) ||
        !privileges_held(cx, entry, 0, PRIVILEGE_SELECT))
        return;
    Arena *of_table = arena_child(cx->arena), *of_column = arena_child(of_table);
    Places places = sample_places(of_table, table);
    for (size_t i = 0; places.count && i < entry->columns.count && context_check(cx); i++) {
        ROW(rows, {"schemaname", schema_name(cx, entry)}, {"tablename", STRING(entry->name)},
            {"attname", STRING(entry->columns.items[i].field.name)});
        describe_column(rows, of_column, table, (int)i, places);
        arena_reset(of_column);
    }
    for (size_t i = 0; i < table->slots.count; i++)
        segment_rest(table->slots.items[i].segment);
    arena_free(of_table);
}

static const SystemRelation relations[] = {
    {"pg_stats", 0,
     "schemaname name, tablename name, attname name, inherited bool=f, null_frac float4, avg_width int4, "
     "n_distinct float4=0, most_common_vals _text, most_common_freqs _float4, histogram_bounds _text, "
     "correlation float4, most_common_elems _text, most_common_elem_freqs _float4, elem_count_histogram _float4, "
     "range_length_histogram _text, range_empty_frac float4, range_bounds_histogram _text",
     .entries = {add_columns, KIND_BIT(ENTRY_TABLE) | KIND_BIT(ENTRY_MATERIALIZED_VIEW), .name_column = "tablename"}},
};
SYSTEM_RELATIONS(column_statistics_views, OID_PG_CATALOG, relations);
