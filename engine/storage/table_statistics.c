#include "engine/storage/table_statistics.h"
#include "engine/vector/statistics.h"

typedef struct ColumnEstimate {
    _Atomic double distinct;    /* 0 until it is measured */
    _Atomic uint64_t unique_at; /* the stamp of a version in which no value repeats */
    _Atomic(const Chunk *) sample;
} ColumnEstimate;

struct Estimates {
    Shared shared;
    int64_t next_id; /* of the version that they were made for */
    size_t rows, width;
    ColumnEstimate columns[];
};

static void destroy(Shared *object)
{
    Estimates *estimates = (Estimates *)object;
    for (size_t i = 0; i < estimates->width; i++)
        if (estimates->columns[i].sample)
            chunk_release(estimates->columns[i].sample);
    shared_free(object);
}

Estimates *estimates_create(Arena *holder, const Table *table)
{
    size_t width = table->shape->columns.count;
    Estimates *estimates = shared_create(holder, sizeof(Estimates) + width * sizeof(ColumnEstimate), destroy);
    estimates->next_id = table->next_id;
    estimates->rows = table->rows;
    estimates->width = width;
    return estimates;
}

bool estimates_are_current(const Estimates *estimates, const Table *table)
{
    size_t added = (size_t)(table->next_id - estimates->next_id), removed = estimates->rows + added - table->rows;
    return added + removed <= estimates->rows / 4;
}

static ChunkList column_chunks(Context *cx, const Table *table, int column)
{
    ChunkList chunks = {arena_allocate(cx->arena, table->slots.count * sizeof(Chunk *)), table->slots.count};
    for (size_t i = 0; i < chunks.count; i++)
        chunks.items[i] = table->slots.items[i].segment->columns[column];
    return chunks;
}

static ColumnStatistics describe_column(Context *cx, const Table *table, ColumnEstimate *estimate, ChunkList chunks)
{
    if (estimate->distinct == 0) {
        ColumnStatistics measured = column_measure(cx, chunks);
        estimate->unique_at = measured.unique ? table->stamp : 0;
        estimate->distinct = MAX(measured.distinct, 1);
    }
    ColumnStatistics facts = column_facts(chunks);
    facts.distinct = MIN(estimate->distinct, (double)table->rows);
    facts.unique |= estimate->unique_at == table->stamp;
    return facts;
}

static const Chunk *sample_column(Context *cx, ColumnEstimate *estimate, ChunkList chunks)
{
    const Chunk *sample = estimate->sample, *none = NULL;
    if (!sample) {
        sample = column_sample(cx, chunks);
        chunk_retain(sample);
        if (!atomic_compare_exchange_strong(&estimate->sample, &none, sample))
            chunk_release(sample);
    }
    return sample;
}

const Statistics *table_statistics(Context *cx, const Table *table, const ScanRequest *request, bool with_exact_facts)
{
    size_t width = table->shape->columns.count;
    ColumnStatistics *columns = NEW_ARRAY(cx->arena, ColumnStatistics, width);
    Statistics *statistics = MAKE(cx->arena, Statistics, (double)table->rows, columns);
    const Chunk **samples = NEW_ARRAY(cx->arena, const Chunk *, width);
    size_t sample_rows = SIZE_MAX;
    for (size_t i = 0; table->rows > 0 && i < request->column_count; i++) {
        int column = request->columns[i];
        if (column == ROW_ID_COLUMN)
            continue;
        ColumnEstimate *estimate = &table->estimates->columns[column];
        ChunkList chunks = column_chunks(cx, table, column);
        ColumnStatistics facts = describe_column(cx, table, estimate, chunks);
        columns[column] = with_exact_facts ? facts : (ColumnStatistics){true, facts.distinct, facts.null_fraction};
        if (table->rows > BATCH_ROWS) {
            samples[column] = sample_column(cx, estimate, chunks);
            sample_rows = MIN(sample_rows, chunk_summary(samples[column])->rows);
        }
    }
    if (sample_rows != SIZE_MAX)
        statistics->sample = MAKE(cx->arena, Segment, sample_rows, samples);
    return statistics;
}
