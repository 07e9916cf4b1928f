/* Writing commits. The slow part, encoding and files, is done by each transaction before it joins a group. */
#include "engine/storage/folder.h"
#include "engine/storage/store.h"

enum { COMMITS_OF_A_BUSY_SERVER = 32 };

typedef struct StagedEntry {
    Oid oid;
    Text definition; /* empty to delete it */
} StagedEntry;

typedef struct StagedTable {
    Oid oid;
    const Table *base; /* NULL if the table's earlier pieces, if any, go */
    bool existed;
    Pieces pieces;
    size_t deleted;
} StagedTable;

struct StagedWrite {
    LIST(StagedEntry) entries;
    LIST(StagedTable) tables;
    bool keep_files; /* the commit has reached the disk, or may have */
    StagedWrite *next;
};

typedef struct Group {
    StagedWrite *writes;
    RowIds obsolete_files;
    bool changes_catalog;
    int64_t backlog;
} Group;

static void stage_entries(const Journal *journal, Context *cx, StagedWrite *staged)
{
    const Workspace *work = &cx->transaction->work;
    TreeChanges changes = tree_changes_under(cx->arena, work->base->catalog, work->view->catalog, 0);
    for (const TreeChange *change = changes.items; change < changes.items + changes.count; change++) {
        Buffer definition = {cx->arena};
        if (journal->options.encode_entry(change->after ? change->after : change->before, &definition))
            list_push(cx->arena, &staged->entries,
                      (StagedEntry){(Oid)change->key.minor, change->after ? buffer_text(&definition) : (Text){0}});
    }
}

static bool stage_table(Journal *journal, Context *cx, StagedWrite *staged, TreeChange change)
{
    const Table *base = change.before, *view = change.after;
    if (!(view ? view : base)->shape->durable)
        return true;
    bool continues = base && view && base->shape->lineage == view->shape->lineage;
    StagedTable table = {(Oid)change.key.minor, continues ? base : NULL, base != NULL};
    if (view && !pieces_of_rows(cx, &journal->files, view, table_own_from(base, view), view->next_id,
                                &staged->keep_files, &table.pieces))
        return false;
    RowIds deleted = continues ? table_deleted(cx, base, view) : (RowIds){0};
    /* Never with a file, which a checkpoint may keep after the deleted rows have left the folder. */
    if (deleted.count > 0 && (table.pieces.count == 0 || table.pieces.items[0].file.number))
        list_push(cx->arena, &table.pieces, (Piece){0});
    if (deleted.count > 0)
        table.pieces.items[table.pieces.count - 1].dead = ids_encode(cx->arena, deleted, 0);
    table.deleted = deleted.count;
    arena_release(cx->arena, deleted.items);
    if (table.pieces.count > 0 || (base && !continues))
        list_push(cx->arena, &staged->tables, table);
    return true;
}

bool journal_stage(Journal *journal, Context *cx, StagedWrite **result)
{
    const Workspace *work = &cx->transaction->work;
    StagedWrite *staged = NEW(cx->arena, StagedWrite);
    stage_entries(journal, cx, staged);
    TreeChanges changes = tree_changes(cx->arena, work->base->tables, work->view->tables);
    for (size_t i = 0; i < changes.count; i++)
        if (!stage_table(journal, cx, staged, changes.items[i]))
            return false;
    *result = staged->entries.count > 0 || staged->tables.count > 0 || cx->transaction->used_sequence ? staged : NULL;
    return true;
}

bool journal_begin(Journal *journal, Context *cx)
{
    pthread_mutex_lock(&journal->mutex);
    journal->group = NEW(cx->arena, Group);
    if (++journal->commits == COMMITS_OF_A_BUSY_SERVER)
        sql_lengthen_log(journal);
    return sql_run(journal, cx, sql_statement(journal, SQL_BEGIN));
}

static bool delete_pieces(Journal *journal, Context *cx, Oid table)
{
    sqlite3_stmt *statement = sql_statement(journal, SQL_DELETE_TABLE);
    sqlite3_bind_int64(statement, 1, table);
    for (bool found; sql_next(journal, cx, statement, &found);) {
        if (!found)
            return true;
        if (sqlite3_column_int64(statement, 0))
            list_push(cx->arena, &journal->group->obsolete_files, sqlite3_column_int64(statement, 0));
    }
    return false;
}

static bool record_table(Journal *journal, Context *cx, const StagedTable *table, const Snapshot *before)
{
    enum { BYTES_PER_DELETED_ROW = 16 }; /* a guess at what it takes up where it is stored */
    if (table->existed && !table->base && !delete_pieces(journal, cx, table->oid))
        return false;
    int64_t shift = table->base ? snapshot_table(before, table->oid)->next_id - table->base->next_id : 0;
    journal->group->backlog += (int64_t)table->deleted * BYTES_PER_DELETED_ROW;
    for (size_t i = 0; i < table->pieces.count; i++) {
        Piece piece = table->pieces.items[i];
        piece.first_id += shift;
        if (!pieces_add(journal, cx, table->oid, &piece))
            return false;
        if (table->base && piece_bytes(&piece) < SMALL_FILE_BYTES)
            journal->group->backlog += piece_bytes(&piece) + PIECE_OVERHEAD_BYTES;
    }
    return true;
}

bool journal_record(Journal *journal, Context *cx, StagedWrite *staged, const Snapshot *before)
{
    staged->next = journal->group->writes;
    journal->group->writes = staged;
    journal->group->changes_catalog |= staged->entries.count > 0;
    for (size_t i = 0; i < staged->entries.count; i++)
        if (!entries_put(journal, cx, staged->entries.items[i].oid, staged->entries.items[i].definition))
            return false;
    for (size_t i = 0; i < staged->tables.count; i++)
        if (!record_table(journal, cx, &staged->tables.items[i], before))
            return false;
    return true;
}

bool journal_commit(Journal *journal, Context *cx)
{
    const Group *group = journal->group;
    CounterMarks marks = counters_unsaved(cx->arena, journal->store->counters, false);
    if (!counters_save(journal, cx, marks, group->changes_catalog))
        return false;
    /* A commit whose sync fails may still be found after a crash, and must then find its files. */
    for (StagedWrite *staged = group->writes; staged; staged = staged->next)
        staged->keep_files = true;
    if (!sql_run(journal, cx, sql_statement(journal, SQL_COMMIT)))
        return false;
    counters_saved(journal->store->counters, marks);
    for (size_t i = 0; i < group->obsolete_files.count; i++)
        data_file_remove(&journal->files, group->obsolete_files.items[i]);
    checkpointer_note(journal, group->backlog);
    return true;
}

void journal_end(Journal *journal)
{
    sql_roll_back(journal);
    journal->group = NULL;
    pthread_mutex_unlock(&journal->mutex);
}
