#include "engine/optimizer/statistics.h"
#include "engine/base/hash.h"

enum { DEFAULT_ROWS = 1000 };

typedef struct MemoEntry {
    const void *key;
    double value;
} MemoEntry;

typedef struct LoadedStatistics {
    const Relation *relation;
    ColumnSet columns; /* by number */
    const Statistics *statistics;
} LoadedStatistics;

Estimator *estimator_create(Context *cx)
{
    return MAKE(cx->arena, Estimator, context_fork(cx, cx->arena));
}

bool estimator_check(const Estimator *estimator, Context *cx)
{
    return !estimator->failure.sqlstate || error_store(cx, &estimator->failure);
}

static MemoEntry *memo_slot(const Memo *memo, const void *key)
{
    size_t mask = memo->capacity - 1, slot = hash_int((uintptr_t)key) & mask;
    while (memo->entries[slot].key && memo->entries[slot].key != key)
        slot = (slot + 1) & mask;
    return &memo->entries[slot];
}

const double *memo_find(const Memo *memo, const void *key)
{
    const MemoEntry *entry = memo->count ? memo_slot(memo, key) : NULL;
    return entry && entry->key ? &entry->value : NULL;
}

double memo_keep(Arena *arena, Memo *memo, const void *key, double value)
{
    if (2 * memo->count >= memo->capacity) {
        Memo old = *memo;
        memo->capacity = MAX(32, 4 * old.capacity);
        memo->entries = NEW_ARRAY(arena, MemoEntry, memo->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *memo_slot(memo, old.entries[i].key) = old.entries[i];
    }
    *memo_slot(memo, key) = (MemoEntry){key, value};
    memo->count++;
    return value;
}

static bool covers(const LoadedStatistics *loaded, const Plan *scan)
{
    for (size_t i = 0; i < scan->output.count; i++)
        if (scan->scan.columns[i] != ROW_ID_COLUMN && !column_set_has(loaded->columns, (ColumnId)scan->scan.columns[i]))
            return false;
    return true;
}

const Statistics *scan_statistics(Estimator *estimator, const Plan *scan)
{
    static const Statistics defaults = {DEFAULT_ROWS};
    const Relation *relation = scan->scan.relation;
    if (!relation->kind->statistics || estimator->failure.sqlstate)
        return &defaults;
    FOR_EACH (loaded, estimator->loaded)
        if (loaded->relation == relation && covers(loaded, scan))
            return loaded->statistics;

    Context *cx = &estimator->cx;
    LoadedStatistics *loaded = MAKE(cx->arena, LoadedStatistics, relation);
    LIST(int) columns = {0};
    for (size_t i = 0; i < scan->output.count; i++) {
        if (scan->scan.columns[i] == ROW_ID_COLUMN)
            continue;
        list_push(cx->arena, &columns, scan->scan.columns[i]);
        column_set_add(cx, &loaded->columns, (ColumnId)scan->scan.columns[i]);
    }
    loaded->statistics = relation->kind->statistics(cx, relation, &(ScanRequest){columns.items, columns.count});
    if (!loaded->statistics) {
        estimator->failure = cx->error;
        return &defaults;
    }
    list_push(cx->arena, &estimator->loaded, loaded);
    return loaded->statistics;
}

const ColumnStatistics *scan_column_statistics(Estimator *estimator, const Plan *scan, size_t position)
{
    static const ColumnStatistics unknown;
    const ColumnStatistics *columns = scan_statistics(estimator, scan)->columns;
    int number = scan->scan.columns[position];
    return columns && number != ROW_ID_COLUMN ? &columns[number] : &unknown;
}
