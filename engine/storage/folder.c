/* Opening, reading and closing the data folder, and its SQLite database. */
#include "engine/storage/folder.h"
#include "engine/storage/store.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 1, NEXT_OID_COUNTER = 0 };

static const char settings[] = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                               "PRAGMA journal_size_limit = 8388608; PRAGMA secure_delete = OFF";

static const char schema[] =
    "BEGIN;"
    "CREATE TABLE catalog (oid INTEGER PRIMARY KEY, definition BLOB, checksum INTEGER);"
    "CREATE TABLE counters (counter INTEGER PRIMARY KEY, value INTEGER, used INTEGER);"
    "CREATE TABLE pieces (piece INTEGER PRIMARY KEY, table_oid INTEGER, file INTEGER, bytes INTEGER,"
    " file_checksum INTEGER, checksum INTEGER, first_id INTEGER, ids BLOB, dead BLOB, row_data BLOB);"
    "PRAGMA user_version = 1; COMMIT";

static const char *const statements[SQL_COUNT] = {
    [SQL_BEGIN] = "BEGIN",
    [SQL_COMMIT] = "COMMIT",
    [SQL_PUT_ENTRY] = "REPLACE INTO catalog VALUES (?, ?, ?)",
    [SQL_DELETE_ENTRY] = "DELETE FROM catalog WHERE oid = ?",
    [SQL_LIST_ENTRIES] = "SELECT oid, definition, checksum FROM catalog ORDER BY oid",
    [SQL_PUT_COUNTER] = "REPLACE INTO counters VALUES (?, ?, ?)",
    [SQL_DELETE_COUNTER] = "DELETE FROM counters WHERE counter = ?",
    [SQL_LIST_COUNTERS] = "SELECT counter, value, used FROM counters ORDER BY counter",
    [SQL_ADD_PIECE] = "INSERT INTO pieces VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    [SQL_READ_PIECE] =
        "SELECT file, bytes, file_checksum, checksum, first_id, ids, dead, row_data FROM pieces WHERE piece = ?",
    [SQL_LIST_PIECES] = "SELECT piece, table_oid, file, bytes FROM pieces ORDER BY table_oid, piece",
    [SQL_DELETE_PIECE] = "DELETE FROM pieces WHERE piece = ?",
    [SQL_DELETE_TABLE] = "DELETE FROM pieces WHERE table_oid = ? RETURNING file",
};

static bool fail_sqlite(Journal *journal, Context *cx)
{
    int code = sqlite3_errcode(journal->database), cause = sqlite3_system_errno(journal->database);
    const char *sqlstate = SQLSTATE_IO_ERROR;
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && cause == ENOSPC))
        sqlstate = SQLSTATE_DISK_FULL;
    else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        sqlstate = SQLSTATE_DATA_CORRUPTED;
    return fail(cx, sqlstate, "could not use \"%s/catalpa.db\": %s", journal->options.folder,
                sqlite3_errmsg(journal->database));
}

static bool fail_damaged(const Journal *journal, Context *cx)
{
    return fail(cx, SQLSTATE_DATA_CORRUPTED, "file \"%s/catalpa.db\" is damaged", journal->options.folder);
}

sqlite3_stmt *sql_statement(Journal *journal, Sql sql)
{
    sqlite3_reset(journal->statements[sql]);
    return journal->statements[sql];
}

bool sql_next(Journal *journal, Context *cx, sqlite3_stmt *statement, bool *has_row)
{
    int outcome = sqlite3_step(statement);
    *has_row = outcome == SQLITE_ROW;
    bool succeeded = *has_row || outcome == SQLITE_DONE || fail_sqlite(journal, cx);
    if (!*has_row)
        sqlite3_reset(statement);
    return succeeded;
}

bool sql_run(Journal *journal, Context *cx, sqlite3_stmt *statement)
{
    bool has_row;
    return sql_next(journal, cx, statement, &has_row);
}

static void sql_bind_text(sqlite3_stmt *statement, int parameter, Text bytes)
{
    sqlite3_bind_blob64(statement, parameter, bytes.length ? bytes.data : NULL, bytes.length, SQLITE_STATIC);
}

static Text copy_column(Arena *arena, sqlite3_stmt *statement, int column)
{
    const char *data = sqlite3_column_blob(statement, column);
    return text_copy(arena, (Text){data, (size_t)sqlite3_column_bytes(statement, column)});
}

void sql_roll_back(Journal *journal)
{
    if (sqlite3_get_autocommit(journal->database))
        return;
    for (Sql sql = 0; sql < SQL_COUNT; sql++)
        sqlite3_reset(journal->statements[sql]);
    sqlite3_exec(journal->database, "ROLLBACK", NULL, NULL, NULL);
}

/* A sync that lengthens a file must write its metadata too. SQLite reads zeros as the end of the log. */
void sql_lengthen_log(Journal *journal)
{
    enum { LOG_BYTES = 1024 * (4096 + 24) }; /* the pages after which SQLite starts the log again */
    static const char zeros[64 << 10];
    sqlite3_file *log = NULL;
    sqlite3_int64 size = LOG_BYTES;
    if (sqlite3_file_control(journal->database, NULL, SQLITE_FCNTL_JOURNAL_POINTER, &log) == SQLITE_OK &&
        log->pMethods && log->pMethods->xFileSize(log, &size) == SQLITE_OK)
        while (size < LOG_BYTES && log->pMethods->xWrite(log, zeros, sizeof(zeros), size) == SQLITE_OK)
            size += sizeof(zeros);
}

bool entries_put(Journal *journal, Context *cx, Oid oid, Text definition)
{
    sqlite3_stmt *statement = sql_statement(journal, definition.length ? SQL_PUT_ENTRY : SQL_DELETE_ENTRY);
    sqlite3_bind_int64(statement, 1, oid);
    if (definition.length) {
        sql_bind_text(statement, 2, definition);
        sqlite3_bind_int64(statement, 3, (int64_t)XXH3_64bits(definition.data, definition.length));
    }
    return sql_run(journal, cx, statement);
}

bool pieces_add(Journal *journal, Context *cx, Oid table, const Piece *piece)
{
    sqlite3_stmt *statement = sql_statement(journal, SQL_ADD_PIECE);
    const int64_t numbers[] = {++journal->last_piece,
                               table,
                               piece->file.number,
                               piece_bytes(piece),
                               (int64_t)piece->file.checksum,
                               (int64_t)piece_checksum(piece),
                               piece->first_id};
    const Text parts[] = {piece->ids, piece->dead, piece->rows};
    int parameter = 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sqlite3_bind_int64(statement, ++parameter, numbers[i]);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        sql_bind_text(statement, ++parameter, parts[i]);
    return sql_run(journal, cx, statement);
}

bool pieces_read(Journal *journal, Context *cx, int64_t number, Piece *piece)
{
    sqlite3_stmt *row = sql_statement(journal, SQL_READ_PIECE);
    sqlite3_bind_int64(row, 1, number);
    bool found;
    if (!sql_next(journal, cx, row, &found) || (!found && !fail_damaged(journal, cx)))
        return false;
    *piece = (Piece){
        .file = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1), (uint64_t)sqlite3_column_int64(row, 2)},
        .first_id = sqlite3_column_int64(row, 4),
        .ids = copy_column(cx->arena, row, 5),
        .dead = copy_column(cx->arena, row, 6),
        .rows = copy_column(cx->arena, row, 7)};
    bool intact = piece_checksum(piece) == (uint64_t)sqlite3_column_int64(row, 3);
    sqlite3_reset(row);
    return intact || fail_damaged(journal, cx);
}

bool pieces_list(Journal *journal, Context *cx, PieceEntries *entries)
{
    sqlite3_stmt *row = sql_statement(journal, SQL_LIST_PIECES);
    for (bool found; sql_next(journal, cx, row, &found);) {
        if (!found)
            return true;
        list_push(cx->arena, entries,
                  (PieceEntry){sqlite3_column_int64(row, 0), (Oid)sqlite3_column_int64(row, 1),
                               sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3)});
    }
    return false;
}

static bool put_counter(Journal *journal, Context *cx, Oid counter, CounterState state)
{
    sqlite3_stmt *statement = sql_statement(journal, SQL_PUT_COUNTER);
    sqlite3_bind_int64(statement, 1, counter);
    sqlite3_bind_int64(statement, 2, state.value);
    sqlite3_bind_int(statement, 3, state.used);
    return sql_run(journal, cx, statement);
}

bool counters_save(Journal *journal, Context *cx, CounterMarks marks, bool with_next_oid)
{
    for (size_t i = 0; i < marks.count; i++)
        if (!put_counter(journal, cx, marks.items[i].counter, marks.items[i].state))
            return false;
    return !with_next_oid || put_counter(journal, cx, NEXT_OID_COUNTER, (CounterState){journal->store->next_oid});
}

bool journal_read_catalog(Journal *journal, Context *cx, Definitions *definitions)
{
    sqlite3_stmt *row = sql_statement(journal, SQL_LIST_ENTRIES);
    for (bool found; sql_next(journal, cx, row, &found);) {
        if (!found)
            return pieces_list(journal, cx, &journal->at_start);
        Text definition = copy_column(cx->arena, row, 1);
        if (XXH3_64bits(definition.data, definition.length) != (uint64_t)sqlite3_column_int64(row, 2))
            return fail_damaged(journal, cx);
        list_push(cx->arena, definitions, definition);
    }
    return false;
}

bool journal_read_table(Journal *journal, Context *cx, Oid table, Table *draft)
{
    Pieces pieces = {0};
    for (size_t i = 0; i < journal->at_start.count; i++) {
        if (journal->at_start.items[i].table != table)
            continue;
        list_push(cx->arena, &pieces, (Piece){0});
        if (!pieces_read(journal, cx, journal->at_start.items[i].number, &pieces.items[pieces.count - 1]))
            return false;
    }
    return pieces_to_table(cx, &journal->files, pieces, draft);
}

static bool is_listed(Oid oid, const Oid *oids, size_t count)
{
    while (count > 0 && oids[count - 1] != oid)
        count--;
    return count > 0;
}

bool journal_read_counters(Journal *journal, Context *cx, const Oid *counters, size_t count)
{
    RowIds unused = {0};
    sqlite3_stmt *row = sql_statement(journal, SQL_LIST_COUNTERS);
    for (bool found = true; found;) {
        if (!sql_next(journal, cx, row, &found))
            return false;
        Oid counter = found ? (Oid)sqlite3_column_int64(row, 0) : 0;
        if (found && counter == NEXT_OID_COUNTER)
            journal->store->next_oid = (Oid)sqlite3_column_int64(row, 1);
        else if (found && is_listed(counter, counters, count))
            counters_restore(journal->store->counters, counter,
                             (CounterState){sqlite3_column_int64(row, 1), sqlite3_column_int(row, 2)});
        else if (found)
            list_push(cx->arena, &unused, counter);
    }
    bool forgotten = unused.count == 0 || sql_run(journal, cx, sql_statement(journal, SQL_BEGIN));
    for (size_t i = 0; forgotten && i < unused.count; i++) {
        sqlite3_stmt *statement = sql_statement(journal, SQL_DELETE_COUNTER);
        sqlite3_bind_int64(statement, 1, unused.items[i]);
        forgotten = sql_run(journal, cx, statement);
    }
    if (!forgotten || (unused.count > 0 && !sql_run(journal, cx, sql_statement(journal, SQL_COMMIT))))
        sql_roll_back(journal); /* they do no harm, and a full disk must not keep the server from starting */
    return true;
}

bool journal_start(Journal *journal, Context *cx)
{
    RowIds files = {0};
    for (const PieceEntry *piece = journal->at_start.items; piece < journal->at_start.items + journal->at_start.count;
         piece++) {
        if (piece->file)
            list_push(cx->arena, &files, piece->file);
        journal->last_piece = MAX(journal->last_piece, piece->number);
        journal->backlog += piece->file ? 0 : piece->bytes + PIECE_OVERHEAD_BYTES;
    }
    journal->at_start = (PieceEntries){0};
    row_ids_sort(files);
    journal->started = true;
    journal->store->journal = journal;
    return data_files_sweep(cx, &journal->files, files.items, files.count) && checkpointer_start(journal, cx);
}

/* So that sequences go on from where they were, and not from their marks. */
static bool save_exact_counters(Context *cx, void *argument)
{
    Journal *journal = argument;
    CounterMarks marks = counters_unsaved(cx->arena, journal->store->counters, true);
    return marks.count == 0 ||
           (sql_run(journal, cx, sql_statement(journal, SQL_BEGIN)) && counters_save(journal, cx, marks, false) &&
            sql_run(journal, cx, sql_statement(journal, SQL_COMMIT)));
}

static void close_journal(void *resource)
{
    Journal *journal = resource;
    checkpointer_stop(journal);
    Arena scratch = {0};
    if (journal->started && !context_guard(&(Context){&scratch, &scratch}, save_exact_counters, journal))
        sql_roll_back(journal);
    arena_free(&scratch);
    for (Sql sql = 0; sql < SQL_COUNT; sql++)
        sqlite3_finalize(journal->statements[sql]);
    sqlite3_close(journal->database);
    if (journal->files.folder >= 0)
        close(journal->files.folder);
    if (journal->folder >= 0)
        close(journal->folder);
    pthread_cond_destroy(&journal->work_due);
    pthread_mutex_destroy(&journal->checkpoint_mutex);
    pthread_mutex_destroy(&journal->mutex);
}

static bool sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = folder < 0 || fsync(folder) == 0; /* one that may not be read cannot be synced */
    if (folder >= 0)
        close(folder);
    return synced;
}

/* With its parents. */
static bool make_folder(Context *cx, const char *path)
{
    if (access(path, F_OK) == 0)
        return true;
    const char *parent = dirname(arena_string(cx->arena, path));
    return make_folder(cx, parent) &&
           (((mkdir(path, 0700) == 0 || errno == EEXIST) && sync_folder(parent)) || fail_file(cx, "create", path));
}

static bool open_folders(Context *cx, Journal *journal)
{
    const char *path = journal->options.folder;
    if (!make_folder(cx, path))
        return false;
    journal->folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (journal->folder < 0 || fchmod(journal->folder, 0700) != 0)
        return fail_file(cx, "open", path);
    if (flock(journal->folder, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK
                   ? error_set(cx, SQLSTATE_OBJECT_IN_USE,
                               .message = format(cx, "another server is using the data folder \"%s\"", path),
                               .hint = "Stop it, or choose another folder with --data-dir.")
                   : fail_file(cx, "lock", path);
    journal->files.path = format(cx, "%s/tables", path);
    if (!make_folder(cx, journal->files.path))
        return false;
    journal->files.folder = open(journal->files.path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return journal->files.folder >= 0 || fail_file(cx, "open", journal->files.path);
}

static int read_version(void *version, int columns, char **values, char **names)
{
    *(long *)version = strtol(values[0], NULL, 10);
    return 0;
}

/* An empty database beside stored files means that it was lost: starting afresh would sweep them away. */
static bool require_no_files(Context *cx, const Journal *journal)
{
    if (!data_files_exist(&journal->files))
        return true;
    return fail(cx, SQLSTATE_DATA_CORRUPTED, "\"%s\" has stored tables, but its catalpa.db is missing or empty",
                journal->options.folder);
}

static bool open_database(Context *cx, Journal *journal)
{
    const char *path = format(cx, "%s/catalpa.db", journal->options.folder);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    long version = 0;
    if (sqlite3_open_v2(path, &journal->database, flags, NULL) != SQLITE_OK ||
        sqlite3_exec(journal->database, settings, NULL, NULL, NULL) != SQLITE_OK ||
        sqlite3_exec(journal->database, "PRAGMA user_version", read_version, &version, NULL) != SQLITE_OK)
        return fail_sqlite(journal, cx);
    if (version > FORMAT_VERSION)
        return fail(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "the data folder \"%s\" has format %ld, from a newer Catalpa; this one reads format %d",
                    journal->options.folder, version, FORMAT_VERSION);
    if (version == 0 && !require_no_files(cx, journal))
        return false;
    if (version == 0 && sqlite3_exec(journal->database, schema, NULL, NULL, NULL) != SQLITE_OK)
        return fail_sqlite(journal, cx);
    for (Sql sql = 0; sql < SQL_COUNT; sql++)
        if (sqlite3_prepare_v3(journal->database, statements[sql], -1, SQLITE_PREPARE_PERSISTENT,
                               &journal->statements[sql], NULL) != SQLITE_OK)
            return fail_sqlite(journal, cx);
    return true;
}

Journal *journal_open(Context *cx, Store *store, const JournalOptions *options)
{
    Journal *journal = MAKE(cx->arena, Journal, store, *options, .folder = -1, .files.folder = -1);
    journal->options.folder = arena_string(cx->arena, options->folder);
    pthread_mutex_init(&journal->mutex, NULL);
    pthread_mutex_init(&journal->checkpoint_mutex, NULL);
    pthread_cond_init(&journal->work_due, NULL);
    arena_defer(cx->arena, close_journal, journal);
    return open_folders(cx, journal) && open_database(cx, journal) ? journal : NULL;
}
