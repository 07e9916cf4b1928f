/* Folding small pieces together, on a thread of its own. For each table that has new pieces, files that are large and
 * mostly alive stay; every other live row is written again, and one SQLite transaction swaps old pieces for new. */
#include "engine/base/thread.h"
#include "engine/storage/folder.h"
#include "engine/storage/store.h"
#include <stdio.h>
#include <stdlib.h>

typedef struct Fold {
    Journal *journal;
    Oid oid;
    const Table *table; /* as it was when `pieces` were listed */
    PieceEntries pieces;
    Pieces large; /* for each of them: its contents if it is a large file */
    bool *kept;   /* and whether it stays */
    Pieces replacements;
    bool keep_files;
} Fold;

/* Runs work() with the journal to itself. The latest snapshot's stored tables are then what the folder holds. */
static bool exclusively(Journal *journal, Context *cx, bool (*work)(Context *cx, void *argument), void *argument)
{
    pthread_mutex_lock(&journal->mutex);
    bool done = context_guard(cx, work, argument);
    sql_roll_back(journal);
    pthread_mutex_unlock(&journal->mutex);
    return done;
}

static bool still_exists(const Fold *fold)
{
    const Snapshot *latest = store_retain_latest(fold->journal->store);
    const Table *now = snapshot_table(latest, fold->oid);
    bool exists = now && now->shape->lineage == fold->table->shape->lineage;
    shared_release(latest);
    return exists;
}

static bool read_large_files(Context *cx, void *argument)
{
    Fold *fold = argument;
    bool exists = still_exists(fold);
    for (size_t i = 0; exists && i < fold->pieces.count; i++) {
        const PieceEntry *entry = &fold->pieces.items[i];
        if (entry->file && entry->bytes >= SMALL_FILE_BYTES &&
            !pieces_read(fold->journal, cx, entry->number, &fold->large.items[i]))
            return false;
    }
    return true;
}

typedef struct KeptFile {
    int64_t from, to; /* its ids */
    Text dead;
} KeptFile;

static int compare_files(const void *a, const void *b)
{
    return COMPARE(((const KeptFile *)a)->from, ((const KeptFile *)b)->from);
}

static bool plan_replacements(Context *cx, Fold *fold)
{
    LIST(KeptFile) files = {0};
    for (size_t i = 0; i < fold->pieces.count; i++) {
        const Piece *piece = &fold->large.items[i];
        RowIds ids = ids_decode(cx->arena, piece->ids, piece->first_id);
        KeptFile file = {ids.count ? ids.items[0] : 0, ids.count ? ids.items[ids.count - 1] + 1 : 0};
        RowIds dead = {ids.items}; /* in place */
        for (size_t row = 0; row < ids.count; row++)
            if (table_find(fold->table, ids.items[row]) == NO_PLACE)
                dead.items[dead.count++] = ids.items[row];
        fold->kept[i] = 2 * dead.count < ids.count;
        if (fold->kept[i])
            list_push(cx->arena, &files, (KeptFile){file.from, file.to, ids_encode(cx->arena, dead, 0)});
        arena_release(cx->arena, ids.items);
    }
    list_push(cx->arena, &files, (KeptFile){fold->table->next_id});
    qsort(files.items, files.count, sizeof(KeptFile), compare_files);
    int64_t from = 0;
    for (const KeptFile *file = files.items; file < files.items + files.count; from = file++->to) {
        if (file->dead.length > 0)
            list_push(cx->arena, &fold->replacements, (Piece){.dead = file->dead});
        if (from < file->from && !pieces_of_rows(cx, &fold->journal->files, fold->table, from, file->from,
                                                 &fold->keep_files, &fold->replacements))
            return false;
    }
    return true;
}

static bool swap_pieces(Context *cx, void *argument)
{
    Fold *fold = argument;
    Journal *journal = fold->journal;
    if (!still_exists(fold))
        return true;
    bool swapped = sql_run(journal, cx, sql_statement(journal, SQL_BEGIN));
    for (size_t i = 0; swapped && i < fold->pieces.count; i++) {
        sqlite3_stmt *statement = sql_statement(journal, SQL_DELETE_PIECE);
        sqlite3_bind_int64(statement, 1, fold->pieces.items[i].number);
        swapped = fold->kept[i] || sql_run(journal, cx, statement);
    }
    for (size_t i = 0; swapped && i < fold->replacements.count; i++)
        swapped = pieces_add(journal, cx, fold->oid, &fold->replacements.items[i]);
    fold->keep_files = swapped;
    if (!swapped || !sql_run(journal, cx, sql_statement(journal, SQL_COMMIT)))
        return false;
    for (size_t i = 0; i < fold->pieces.count; i++)
        if (!fold->kept[i] && fold->pieces.items[i].file)
            data_file_remove(&journal->files, fold->pieces.items[i].file);
    return true;
}

static bool fold_table(Context *cx, void *argument)
{
    Fold *fold = argument;
    fold->large.items = NEW_ARRAY(cx->arena, Piece, fold->pieces.count);
    fold->kept = NEW_ARRAY(cx->arena, bool, fold->pieces.count);
    return exclusively(fold->journal, cx, read_large_files, fold) && plan_replacements(cx, fold) &&
           exclusively(fold->journal, cx, swap_pieces, fold);
}

typedef struct Survey {
    Journal *journal;
    const Snapshot *snapshot;
    PieceEntries pieces;
} Survey;

static bool take_survey(Context *cx, void *argument)
{
    Survey *survey = argument;
    survey->snapshot = store_latest(survey->journal->store, cx->arena);
    return pieces_list(survey->journal, cx, &survey->pieces);
}

static bool checkpoint(Context *cx, void *argument)
{
    Journal *journal = argument;
    Survey survey = {journal};
    if (!exclusively(journal, cx, take_survey, &survey))
        return false;
    PieceEntry *all = survey.pieces.items;
    for (size_t first = 0, end = 0; first < survey.pieces.count; first = end) {
        while (end < survey.pieces.count && all[end].table == all[first].table)
            end++;
        Fold fold = {
            journal, all[first].table, snapshot_table(survey.snapshot, all[first].table), {all + first, end - first}};
        if (!fold.table || fold.table->damage || end - first == 1 || fold.table->folded)
            continue;
        Context folding = context_fork(cx, arena_child(cx->arena));
        bool folded = context_guard(&folding, fold_table, &fold) || error_store(cx, &folding.error);
        arena_free(folding.arena);
        if (!folded || !context_check(cx))
            return false;
        ((Table *)fold.table)->folded = true;
    }
    return true;
}

bool journal_checkpoint(Journal *journal, Context *cx)
{
    context_will_wait(cx);
    pthread_mutex_lock(&journal->checkpoint_mutex);
    bool done = context_guard(cx, checkpoint, journal);
    pthread_mutex_unlock(&journal->checkpoint_mutex);
    return done;
}

static void *checkpointer_main(void *argument)
{
    Journal *journal = argument;
    pthread_mutex_lock(&journal->mutex);
    while (!journal->stopping) {
        if (journal->backlog < CHECKPOINT_BYTES) {
            pthread_cond_wait(&journal->work_due, &journal->mutex);
            continue;
        }
        journal->backlog = 0;
        pthread_mutex_unlock(&journal->mutex);
        Arena arena = {0};
        Context cx = {&arena, &arena, .supervisor = &journal->supervisor, .spill_folder = journal->options.folder};
        if (!journal_checkpoint(journal, &cx) && journal->options.log && !error_is(&cx, SQLSTATE_ADMIN_SHUTDOWN)) {
            char message[512];
            snprintf(message, sizeof(message), "a checkpoint failed, and will be tried again: %s", cx.error.message);
            journal->options.log(SEVERITY_WARNING, message);
        }
        arena_free(&arena);
        pthread_mutex_lock(&journal->mutex);
    }
    pthread_mutex_unlock(&journal->mutex);
    return NULL;
}

bool checkpointer_start(Journal *journal, Context *cx)
{
    journal->has_checkpointer = thread_start(&journal->checkpointer, checkpointer_main, journal);
    return journal->has_checkpointer ||
           fail(cx, SQLSTATE_INSUFFICIENT_RESOURCES, "could not start the checkpoint thread");
}

void checkpointer_stop(Journal *journal)
{
    if (!journal->has_checkpointer)
        return;
    journal->supervisor.interrupt = INTERRUPT_TERMINATE;
    pthread_mutex_lock(&journal->mutex);
    journal->stopping = true;
    pthread_cond_signal(&journal->work_due);
    pthread_mutex_unlock(&journal->mutex);
    pthread_join(journal->checkpointer, NULL);
}

void checkpointer_note(Journal *journal, int64_t backlog)
{
    journal->backlog += backlog;
    if (journal->backlog >= CHECKPOINT_BYTES)
        pthread_cond_signal(&journal->work_due);
}
