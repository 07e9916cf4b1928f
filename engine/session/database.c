/* Opening and closing a database. */
#include "engine/base/cpu.h"
#include "engine/base/memory.h"
#include "engine/base/parallel.h"
#include "engine/catalog/bootstrap.h"
#include "engine/catalog/edit.h"
#include "engine/commands/file_tables.h"
#include "engine/commands/recovery.h"
#include "engine/session/compiled.h"
#include "engine/sources/roots.h"
#include "engine/spark/spark.h"
#include "engine/system/relations.h"
#include <stdlib.h>

typedef struct Task {
    bool (*work)(Context *cx, void *argument);
    void *argument;
} Task;

static bool run_and_commit(Context *cx, void *argument)
{
    const Task *task = argument;
    transaction_refresh(cx);
    if (!block_retrying(cx, task->work, task->argument))
        return false;
    transaction_begin_commit(cx, NULL, NULL);
    return transaction_end_commit(cx);
}

/* Runs work() in a transaction of the superuser's, outside any session. What it allocates is in cx->arena. */
static bool transact(Context *cx, Database *database, bool (*work)(Context *cx, void *argument), void *argument)
{
    Transaction transaction;
    transaction_init(&transaction, database->store);
    Context inner = *cx;
    inner.pool = database->pool;
    inner.file_roots = database->file_roots;
    inner.spill_folder = database->spill_folder;
    inner.transaction = &transaction;
    bool done = context_guard(&inner, run_and_commit, &(Task){work, argument});
    cx->error = inner.error;
    transaction_destroy(&transaction);
    return done;
}

typedef struct Opening {
    Database *database;
    const DatabaseOptions *options;
} Opening;

typedef struct Recovery {
    Supervisor supervisor;
    const Database *database;
    Journal *journal; /* NULL with no data folder */
} Recovery;

static void log_notice(Supervisor *supervisor, Severity severity, const Error *notice)
{
    const Database *database = ((Recovery *)supervisor)->database;
    if (database->log)
        database->log(severity, notice->message);
}

/* What is read is published as it is, rather than committed, since it is in the folder already. */
static bool load_catalog(Context *cx, void *argument)
{
    Recovery *recovery = argument;
    cx->supervisor = &recovery->supervisor;
    catalog_install_built_in(cx);
    system_relations_install(cx);
    if (recovery->journal && !recover(cx, recovery->journal))
        return false;
    store_publish(recovery->database->store, cx->transaction->work.view);
    transaction_rollback(cx->transaction);
    transaction_refresh(cx);
    if (!catalog_get(cx, OID_SUPERUSER))
        catalog_install_initial(cx);
    return !recovery->journal || journal_start(recovery->journal, cx);
}

static bool add_file_tables(Context *cx, void *argument)
{
    const Opening *opening = argument;
    Database *database = opening->database;
    EntryList tables = {0};
    FOR_EACH (path, opening->options->files)
        if (!file_tables_register(cx, path, &tables))
            return false;
    FOR_EACH (table, tables)
        list_push(&database->arena, &database->file_tables,
                  (FileTableName){arena_string(&database->arena, table->name),
                                  arena_string(&database->arena, table->options.items[0].value)});
    return true;
}

static bool make_settings(Context *cx, Database *database, const DatabaseOptions *options)
{
    const NamedValue shown[] = {
        {"data_directory", options->data_dir},
        {"listen_addresses", options->listen_address},
        {"log_min_duration_statement", options->slow_statement},
        {"max_connections", options->max_connections ? format(cx, "%zu", options->max_connections) : NULL},
        {"memory_limit", format(cx, "%zu", memory_limit() / 1024)},
        {"port", options->port ? format(cx, "%d", options->port) : NULL},
        {"threads", format(cx, "%zu", parallel_width(&(Context){.pool = database->pool}))},
    };
    const Settings *settings = settings_initial(cx);
    for (size_t i = 0; settings && i < COUNT_OF(shown); i++)
        settings = shown[i].value ? settings_forced(cx, settings, shown[i].name, shown[i].value) : settings;
    database->settings = shared_hold(&database->arena, settings);
    return settings != NULL;
}

static void destroy_pool(void *pool)
{
    pool_destroy(pool);
}

static void destroy_cache(void *cache)
{
    cache_destroy(cache);
}

/* Each needs scratch of its own, so a small memory limit allows few. */
static size_t worker_threads(const DatabaseOptions *options)
{
    enum { BYTES_PER_THREAD = 128 << 20, LEAST_ALLOWED = 2 };
    size_t wanted = options->threads ? options->threads : usable_cores();
    return MIN(wanted, MAX(memory_limit() / BYTES_PER_THREAD, LEAST_ALLOWED));
}

static bool open_parts(Context *cx, void *argument)
{
    const Opening *opening = argument;
    const DatabaseOptions *options = opening->options;
    Database *database = opening->database;
    Arena *arena = &database->arena;
    database->pool = pool_create(worker_threads(options));
    arena_defer(arena, destroy_pool, database->pool);
    database->store = store_create(arena, FIRST_USER_OID);
    if (!database->pool || !database->store)
        return fail(cx, SQLSTATE_INSUFFICIENT_RESOURCES, "could not start the engine's threads");
    database->cache = cache_create(&query_runner);
    if (!database->cache)
        unwind_out_of_memory(0);
    arena_defer(arena, destroy_cache, database->cache);
    database->plans = plan_pool_create(arena);
    Context lasting = context_fork(cx, arena);
    database->spark = options->spark ? spark_create(arena, options->spark) : NULL;
    Recovery recovery = {{.notice = log_notice}, database};
    if (options->data_dir) {
        database->spill_folder = arena_string(arena, options->data_dir);
        recovery.journal = journal_open(&lasting, database->store,
                                        &(JournalOptions){options->data_dir, entry_encode_if_stored, options->log});
        if (!recovery.journal)
            return error_store(cx, &lasting.error);
    }
    if (!make_settings(cx, database, options) || !transact(cx, database, load_catalog, &recovery))
        return false;

    PathList roots = options->file_roots.count ? options->file_roots : options->files;
    database->file_roots = file_roots_create(&lasting, roots.items, roots.count, options->data_dir);
    if (!database->file_roots)
        return error_store(cx, &lasting.error);
    return transact(cx, database, add_file_tables, argument);
}

Database *database_open(Context *cx, const DatabaseOptions *options)
{
    Database *database = calloc(1, sizeof(Database));
    if (!database) {
        cx->error = (Error){SQLSTATE_OUT_OF_MEMORY, "out of memory"};
        return NULL;
    }
    memory_set_limit(options->memory_limit ? options->memory_limit : usable_memory() / 10 * 6);
    pthread_mutex_init(&database->mutex, NULL);
    database->log = options->log;
    database->last_transaction_id = database->started = timestamp_now();
    Arena scratch = {0};
    Context opening = *cx;
    opening.arena = &scratch;
    bool opened = context_guard(&opening, open_parts, &(Opening){database, options});
    cx->error = opening.error;
    arena_free(&scratch);
    if (opened)
        return database;
    database_close(database);
    return NULL;
}

void database_close(Database *database)
{
    arena_free(&database->arena);
    pthread_mutex_destroy(&database->mutex);
    free(database);
}

const FileTableName *database_file_tables(const Database *database, size_t *count)
{
    *count = database->file_tables.count;
    return database->file_tables.items;
}

typedef struct Credentials {
    const char *role;
    Login login;
} Credentials;

static bool read_login(Context *cx, void *argument)
{
    Credentials *credentials = argument;
    const CatalogEntry *role = catalog_child(cx, NAMES_ROLE, 0, credentials->role);
    if (role) {
        credentials->login.verifier = role->role.verifier ? arena_string(cx->arena, role->role.verifier) : NULL;
        credentials->login.allowed =
            role->role.login && !(role->role.expires && role->role.valid_until < timestamp_now());
    }
    return true;
}

static bool keep_verifier(Context *cx, void *argument)
{
    Login *login = argument;
    login->verifier = login->verifier ? arena_string(cx->arena, login->verifier) : NULL;
    return true;
}

/* With memory of its own, since the caller's would hold on to a snapshot. */
Login database_login(Context *cx, Database *database, const char *role)
{
    Credentials credentials = {role};
    Arena scratch = {0};
    Context reading = context_fork(cx, &scratch);
    bool read =
        transact(&reading, database, read_login, &credentials) && context_guard(cx, keep_verifier, &credentials.login);
    arena_free(&scratch);
    return read ? credentials.login : (Login){0};
}

static bool write_verifier(Context *cx, void *argument)
{
    const Credentials *credentials = argument;
    const CatalogEntry *role = catalog_child(cx, NAMES_ROLE, 0, credentials->role);
    if (!role)
        return fail(cx, SQLSTATE_UNDEFINED_OBJECT, "role \"%s\" does not exist", credentials->role);
    CatalogEntry *draft = entry_edit(cx, role);
    draft->role.verifier = credentials->login.verifier;
    return catalog_put(cx, draft) != NULL;
}

bool database_set_verifier(Context *cx, Database *database, const char *role, const char *verifier)
{
    Arena scratch = {0};
    Context writing = *cx;
    writing.arena = &scratch;
    bool written = transact(&writing, database, write_verifier, &(Credentials){role, {.verifier = verifier}});
    cx->error = writing.error;
    arena_free(&scratch);
    return written;
}
