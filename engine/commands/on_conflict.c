/* INSERT ... ON CONFLICT: sorts the proposed rows into those to insert, to skip, and to turn into updates. */
#include "engine/commands/key_set.h"
#include "engine/commands/writer.h"

struct ConflictResolver {
    Writer *writer;
    const Table *table;
    ExecutionOptions options;
    KeySet *inserted; /* for each index: the keys of the rows that this statement has let in */
};

/* The keys of a batch of proposed rows in one index. */
typedef struct ProposedKeys {
    Batch *keys;
    const uint32_t *rows; /* as index_keys() gives them */
    size_t next;
    bool present; /* the current row is in the index, with `key` */
    Datum key[MAX_INDEX_PARTS];
} ProposedKeys;

typedef struct Sorting {
    uint32_t *inserts, *conflicts; /* rows of the batch */
    RowPlace *existing;            /* for each conflict */
    size_t insert_count, conflict_count;
} Sorting;

ConflictResolver *conflict_resolver_create(Context *cx, Writer *writer, const Table *table,
                                           const ExecutionOptions *options)
{
    size_t count = writer->write->table->indexes.count;
    KeySet *sets = NEW_ARRAY(cx->arena, KeySet, count);
    for (size_t i = 0; i < count; i++)
        sets[i] = (KeySet){cx->arena, &writer->rules->indexers[i].shape};
    return MAKE(cx->arena, ConflictResolver, writer, table, {options->parameters}, sets);
}

/* Moves each index's keys on to this row, and finds a row of the table, or of this statement, that has one. */
static bool find_conflict(Context *cx, const ConflictResolver *resolver, ProposedKeys *proposed, uint32_t row,
                          RowIds *existing, bool *repeated)
{
    for (size_t i = 0; i < resolver->writer->write->table->indexes.count; i++) {
        ProposedKeys *keys = &proposed[i];
        keys->present = keys->keys && keys->next < keys->keys->count && (!keys->rows || keys->rows[keys->next] == row);
        if (!keys->present)
            continue;
        batch_row(keys->keys, keys->next++, keys->key);
        *repeated |= key_set_find(&resolver->inserted[i], keys->key) >= 0;
        if (!index_find(cx, &resolver->writer->rules->indexers[i], resolver->table, keys->key, 0, existing))
            return false;
    }
    return true;
}

static bool sort_rows(Context *cx, ConflictResolver *resolver, Batch *values, Sorting *sorting)
{
    const Writer *writer = resolver->writer;
    size_t index_count = writer->write->table->indexes.count;
    ProposedKeys *proposed = NEW_ARRAY(cx->arena, ProposedKeys, index_count);
    for (size_t i = 0; i < index_count; i++) {
        if (!writer->write->on_conflict->arbiters[i])
            continue;
        proposed[i].keys = index_keys(cx, &writer->rules->indexers[i], values, &proposed[i].rows);
        if (!proposed[i].keys)
            return false;
    }
    RowIds existing = {0};
    for (uint32_t row = 0; row < values->count; row++) {
        bool repeated = false;
        existing.count = 0;
        if (!find_conflict(cx, resolver, proposed, row, &existing, &repeated))
            return false;
        if (repeated && writer->conflicts)
            return fail_row_affected_twice(cx, "ON CONFLICT DO UPDATE");
        if (existing.count > 0) {
            sorting->existing[sorting->conflict_count] = table_find(resolver->table, existing.items[0]);
            sorting->conflicts[sorting->conflict_count++] = row;
        } else if (!repeated) {
            sorting->inserts[sorting->insert_count++] = row;
            for (size_t i = 0; i < index_count; i++)
                if (proposed[i].present)
                    key_set_add(&resolver->inserted[i], proposed[i].key);
        }
    }
    return true;
}

/* Runs DO UPDATE over the conflicts. */
static bool update_conflicts(Context *cx, ConflictResolver *resolver, Batch *values, const Sorting *sorting,
                             BatchList *updates)
{
    size_t count = sorting->conflict_count, width = values->width;
    Batch *existing = table_fetch(cx, resolver->table, sorting->existing, count);
    Batch *rows = batch_create(cx->arena, count, 1 + 2 * width);
    Vector places = vector_of_measured_ints(&type_int8, sorting->existing, sizeof(RowPlace), count);
    batch_set(rows, 0, places);
    memcpy(rows->columns + 1, existing->columns, width * sizeof(BatchColumn));
    batch_select_columns(cx->arena, values, selection_of_rows(cx->arena, sorting->conflicts, count),
                         rows->columns + 1 + width);
    Spool changes = {cx->arena};
    stand_in_fill(cx, resolver->writer->conflicts, &(Spool){.batches = {&rows, 1}});
    return query_collect(cx, &resolver->writer->conflict_changes, &resolver->options, &changes) &&
           spool_load(&changes, cx, updates);
}

static Batch *concatenate(Context *cx, BatchList parts, size_t total)
{
    Batch *whole = batch_create(cx->arena, total, parts.items[0]->width);
    Vector *vectors = NEW_ARRAY(cx->arena, Vector, parts.count);
    size_t *counts = NEW_ARRAY(cx->arena, size_t, parts.count);
    for (size_t column = 0; column < whole->width; column++) {
        for (size_t i = 0; i < parts.count; i++) {
            vectors[i] = *batch_column(parts.items[i], column);
            counts[i] = parts.items[i]->count;
        }
        batch_set(whole, column, vector_concatenate(cx->arena, vectors[0].type, vectors, counts, parts.count));
    }
    return whole;
}

/* Clients match the rows of RETURNING with those that they sent by their order. The updates are those of the
 * conflicts that WHERE accepted, in the same order unless a subquery has disturbed it. */
static Batch *in_proposed_order(Context *cx, Batch *inserts, BatchList updates, const Sorting *sorting)
{
    size_t update_count = 0;
    FOR_EACH (batch, updates)
        update_count += batch->count;
    if (inserts->count > 0)
        list_push(cx->arena, &updates, inserts);
    Batch *all = concatenate(cx, updates, update_count + inserts->count);
    const Vector *places = batch_column(all, CHANGE_ROW_ID);
    uint32_t *order = arena_lanes(cx->arena, all->count * sizeof(*order));
    for (size_t i = 0, update = 0, insert = 0, conflict = 0; i < all->count; i++) {
        while (update < update_count && conflict + 1 < sorting->conflict_count &&
               sorting->existing[conflict] != vector_int(places, update))
            conflict++;
        bool inserts_next = update == update_count ||
                            (insert < inserts->count && sorting->inserts[insert] < sorting->conflicts[conflict]);
        order[i] = (uint32_t)(inserts_next ? update_count + insert++ : update++);
    }
    return batch_select(cx->arena, all, selection_of_rows(cx->arena, order, all->count));
}

Batch *conflicts_resolve(Context *cx, ConflictResolver *resolver, Batch *proposed)
{
    const Writer *writer = resolver->writer;
    Batch *values = changed_values(cx->arena, writer, proposed);
    Sorting sorting = {arena_lanes(cx->arena, values->count * sizeof(uint32_t)),
                       arena_lanes(cx->arena, values->count * sizeof(uint32_t)),
                       arena_lanes(cx->arena, values->count * sizeof(RowPlace))};
    if (!table_rules_check(cx, writer->rules, values) || !sort_rows(cx, resolver, values, &sorting))
        return NULL;
    Batch *inserts =
        batch_select(cx->arena, proposed, selection_of_rows(cx->arena, sorting.inserts, sorting.insert_count));
    BatchList updates = {0};
    if (writer->conflicts && sorting.conflict_count > 0 && !update_conflicts(cx, resolver, values, &sorting, &updates))
        return NULL;
    return updates.count > 0 ? in_proposed_order(cx, inserts, updates, &sorting) : inserts;
}
