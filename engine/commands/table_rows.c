/* Work on all of a table's rows at once, and TRUNCATE. */
#include "engine/commands/definitions.h"
#include "engine/commands/foreign_keys.h"
#include "engine/functions/services.h"
#include "engine/storage/journal.h"
#include "engine/storage/store.h"
#include "engine/storage/table_relation.h"
#include "engine/vector/convert.h"

uint64_t segments_rows(SegmentList segments)
{
    uint64_t rows = 0;
    FOR_EACH (segment, segments)
        rows += segment->rows;
    return rows;
}

bool plan_materialize(Context *cx, const Plan *plan, SegmentList *rows)
{
    cx->transaction->reading = shared_hold(cx->arena, cx->transaction->work.view);
    return cache_materialize(cx->services->cache, cx, plan, rows);
}

bool table_rows_without(Context *cx, const CatalogEntry *entry, int column, SegmentList *rows)
{
    const Table *table = table_require(cx, cx->transaction->work.view, entry->oid);
    if (!table)
        return false;
    FieldList fields = entry_fields(cx->arena, entry);
    size_t after = --fields.count - (size_t)column;
    memmove(fields.items + column, fields.items + column + 1, after * sizeof(Field));
    const uint64_t **live = NEW_ARRAY(cx->arena, const uint64_t *, table->slots.count);
    *rows = (SegmentList){0};
    for (size_t i = 0; i < table->slots.count; i++) {
        const Slot *slot = &table->slots.items[i];
        const Chunk **chunks = arena_copy(cx->arena, slot->segment->columns, entry->columns.count * sizeof(Chunk *));
        memmove(chunks + column, chunks + column + 1, after * sizeof(Chunk *));
        list_push(cx->arena, rows, segment_create(cx->arena, slot->segment->rows, chunks, fields.count));
        live[i] = slot->live ? slot->live->words : NULL;
    }
    return segments_compact(cx, fields, rows, live);
}

bool table_replace_rows(Context *cx, const CatalogEntry *table, SegmentList rows)
{
    Table *draft = table_create(cx, entry_fields(cx->arena, table), table->lifetime == LIFETIME_STORED);
    table_append(cx, draft, rows);
    return table_adopt(cx, table, draft);
}

bool table_adopt(Context *cx, const CatalogEntry *table, Table *draft)
{
    FOR_EACH (oid, table->indexes) {
        Indexer indexer;
        Duplicate duplicate;
        if (!indexer_compile(cx, table, catalog_get(cx, oid), &indexer) ||
            !table_build_index(cx, draft, &indexer, &duplicate))
            return false;
        if (duplicate.indexer)
            return fail_duplicate(cx, &duplicate, true);
    }
    transaction_set_table(cx, table->oid, table_seal(cx, draft));
    return true;
}

static bool batch_has_row(Context *cx, Batch *batch, const Program *condition, int column, bool *found)
{
    if (!condition) {
        *found = nulls_any(batch_column(batch, (size_t)column)->nulls, batch->count);
        return true;
    }
    uint64_t *mask = arena_lanes(cx->arena, BATCH_WORDS * sizeof(*mask));
    mask_fill(mask, batch->count);
    bool filtered = filter_rows(cx, condition, batch, mask);
    *found = mask_count(mask, batch->count) > 0;
    return filtered;
}

bool table_any_row(Context *cx, const CatalogEntry *entry, const Program *condition, int column, bool *found)
{
    const Table *table = table_require(cx, cx->transaction->work.view, entry->oid);
    Arena *outer = cx->arena;
    cx->arena = arena_child(outer);
    bool read = table != NULL;
    *found = false;
    for (size_t i = 0; read && !*found && i < table->slots.count; i++) {
        const Slot *slot = &table->slots.items[i];
        for (size_t first = 0; read && !*found && first < slot->segment->rows; first += BATCH_ROWS) {
            Batch *batch = slot_batch(cx, slot, entry->columns.count, first, NULL);
            read = context_check(cx) && (batch->count == 0 || batch_has_row(cx, batch, condition, column, found));
            arena_reset(cx->arena);
        }
        segment_rest(slot->segment);
    }
    cx->arena = outer;
    return read;
}

bool table_require_no_nulls(Context *cx, const CatalogEntry *table, int column)
{
    const char *name = table->columns.items[column].field.name;
    bool found;
    return table_any_row(cx, table, NULL, column, &found) &&
           (!found || error_set(cx, SQLSTATE_NOT_NULL_VIOLATION, .table = table->name, .column = name,
                                .message = format(cx, "column \"%s\" of relation \"%s\" contains null values", name,
                                                  table->name)));
}

static bool lists(EntryList entries, Oid oid)
{
    FOR_EACH (entry, entries)
        if (entry->oid == oid)
            return true;
    return false;
}

/* Adds the tables that refer to this one, or fails if that is not wanted. */
static bool add_referrers(Context *cx, const CatalogEntry *table, bool cascade, EntryList *tables)
{
    FOR_EACH (dependent, catalog_dependents(cx, table->oid)) {
        if (dependent->kind != ENTRY_CONSTRAINT || lists(*tables, dependent->parent))
            continue;
        const CatalogEntry *referrer = catalog_get(cx, dependent->parent);
        if (!cascade)
            return error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                             .message = "cannot truncate a table referenced in a foreign key constraint",
                             .detail = format(cx, "Table \"%s\" references \"%s\".", referrer->name, table->name),
                             .hint = format(cx, "Truncate table \"%s\" at the same time, or use TRUNCATE ... CASCADE.",
                                            referrer->name));
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION,
                   .message = format(cx, "truncate cascades to table \"%s\"", referrer->name));
        list_push(cx->arena, tables, referrer);
    }
    return true;
}

static bool restart_sequences(Context *cx, const CatalogEntry *table)
{
    FOR_EACH (dependent, catalog_dependents(cx, table->oid)) {
        if (dependent->kind != ENTRY_SEQUENCE)
            continue;
        CatalogEntry *sequence = entry_edit(cx, dependent);
        sequence_restart(cx, sequence, sequence->sequence.start);
        if (!privileges_require_owner(cx, dependent) || !catalog_put(cx, sequence))
            return false;
    }
    return true;
}

bool command_truncate(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    EntryList tables = {0};
    for (size_t i = 0; i < statement->tables.names.count; i++) {
        const CatalogEntry *table = relation_named(cx, statement->tables.names.items[i]);
        if (!table || !require_table(cx, table))
            return false;
        list_push(cx->arena, &tables, table);
    }
    for (size_t i = 0; i < tables.count; i++) {
        const CatalogEntry *table = tables.items[i];
        if (!privileges_require(cx, table, 0, PRIVILEGE_TRUNCATE) || !catalog_lock(cx, table, LOCK_ACCESS_EXCLUSIVE) ||
            !constraints_require_settled(cx, table, "TRUNCATE") ||
            !add_referrers(cx, table, statement->cascade, &tables))
            return false;
    }
    /* A new version of the entry tells writers with older snapshots that their rows are gone. */
    FOR_EACH (table, tables)
        if (!table_replace_rows(cx, table, (SegmentList){0}) || !catalog_put(cx, table) ||
            (statement->tables.restart_identity && !restart_sequences(cx, table)))
            return false;
    return true;
}

bool command_lock(Context *cx, Command *command)
{
    static const char *const modes[] = {
        "access share", "row share",           "row exclusive", "share update exclusive",
        "share",        "share row exclusive", "exclusive",     "access exclusive"};
    const Statement *statement = command->statement;
    LockMode mode = LOCK_ACCESS_EXCLUSIVE;
    while (statement->tables.mode && mode > LOCK_ACCESS_SHARE && strcmp(modes[mode], statement->tables.mode) != 0)
        mode--;
    for (size_t i = 0; i < statement->tables.names.count; i++) {
        const CatalogEntry *table = relation_named(cx, statement->tables.names.items[i]);
        if (!table ||
            !privileges_require(cx, table, 0, mode == LOCK_ACCESS_SHARE ? PRIVILEGE_SELECT : PRIVILEGE_UPDATE))
            return false;
        if (!lock_acquire(cx, lock_key_of(table->oid), mode, statement->tables.nowait ? LOCK_NO_WAIT : LOCK_WAIT))
            return statement->tables.nowait &&
                   fail(cx, SQLSTATE_LOCK_NOT_AVAILABLE, "could not obtain lock on relation \"%s\"", table->name);
    }
    return true;
}

/* Tables keep their own statistics and compact themselves, so all but CHECKPOINT only check their names. */
bool command_maintenance(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    command->tag = statement->tables.mode;
    for (size_t i = 0; i < statement->tables.names.count; i++)
        if (!relation_named(cx, statement->tables.names.items[i]))
            return false;
    if (strcmp(command->tag, "CHECKPOINT") != 0)
        return true;
    Journal *journal = cx->transaction->store->journal;
    if (!role_is_superuser(cx, 0))
        return fail(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied to execute CHECKPOINT command");
    return !journal || journal_checkpoint(journal, cx);
}
