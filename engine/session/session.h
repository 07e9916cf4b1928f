/* The insides of a database and its sessions, shared by the files of this folder. */
#pragma once
#include "engine/catalog/sequences.h"
#include "engine/commands/runnable.h"
#include "engine/engine.h"
#include "engine/functions/numbers/random.h"
#include "engine/session/settings.h"
#include "engine/storage/store.h"

struct Database {
    Arena arena;
    Store *store;
    Cache *cache;
    struct Spark *spark; /* optional */
    struct Pool *pool;
    struct FileRoots *file_roots;
    struct PlanPool *plans;
    const char *spill_folder; /* the data folder, if there is one */
    const Settings *settings;
    LIST(FileTableName) file_tables;
    void (*log)(Severity severity, const char *message);
    int64_t started;
    _Atomic int64_t last_transaction_id;

    pthread_mutex_t mutex; /* for the list of sessions */
    Session *sessions;
    _Atomic size_t session_count;
    int32_t last_session_id;
    SessionTotals of_closed;
};

typedef enum {
    BLOCK_NONE,
    BLOCK_IMPLICIT, /* until the end of the simple query, or Sync */
    BLOCK_EXPLICIT,
    BLOCK_FAILED,
} BlockState;

/* Counted references. */
typedef struct SettingState {
    const Settings *current;
    const Settings *committed; /* what a commit would leave: the same, without SET LOCAL */
} SettingState;

typedef struct NamedSavepoint {
    struct NamedSavepoint *earlier;
    char name[MAX_NAME_BYTES + 1];
    Savepoint savepoint;
    SettingState settings;
    bool read_only;
    uint64_t tick;
} NamedSavepoint;

enum { ACTIVITY_QUERY_BYTES = 1024 };

struct Session {
    SessionServices services;
    Supervisor supervisor;
    Database *database;
    SessionClient *client;
    Session *previous, *next;

    Transaction transaction;
    BlockState block;
    bool parked;      /* its commit is under way, and the client will be woken */
    bool has_queried; /* in this transaction */
    int64_t level;    /* among the choices of transaction_isolation */
    bool deferrable;
    int64_t transaction_deadline;
    _Atomic int64_t transaction_id; /* 0 until a function asks for it */
    NamedSavepoint *savepoints;     /* the newest first */
    uint64_t tick;                  /* counts the statements that have run, and the transactions that have ended */
    bool has_temporary_schema, has_commit_actions;

    SettingState settings;
    const Settings *before_transaction; /* NULL until the transaction changes one */
    const Settings *reset, *reported;
    size_t next_report;
    Formatting formatting;
    SequenceMemory sequences;
    Random random;

    Prepared *prepared;
    void *prepared_names; /* a tsearch() tree of their names */
    Portal *portals;
    struct Script *script; /* the simple query that is running */
    size_t next_statement;
    struct Compiled *first_compiled; /* of its only statement, if the pool had it */

    Arena scratch; /* for one call */
    Arena function_arena;
    Arena error_arena;
    Error error;
    struct Script *error_script;

    pthread_mutex_t notice_mutex;
    bool noticed; /* since the statement began */

    pthread_mutex_t mutex; /* for `activity`, which other sessions read */
    struct {
        const char *state;
        _Atomic Oid user;
        int64_t session_start, transaction_start, statement_start, state_change;
        char application[MAX_NAME_BYTES + 1], query[ACTIVITY_QUERY_BYTES];
    } activity;
    char database_name[MAX_NAME_BYTES + 1], temporary_schema[24];
    _Atomic int64_t commits, rollbacks; /* which only its own thread changes */
};

static inline Session *session_of(const Context *cx)
{
    return CONTAINER_OF(cx->services, Session, services);
}

/* session.c */
Context session_context(Session *session, Arena *arena);
/* Runs work() under a guard, with scratch memory. A failure becomes the session's, and fails its transaction. */
MUST_USE bool session_call(Session *session, bool (*work)(Context *cx, void *argument), void *argument);
/* Makes the context's error the session's, and fails its transaction. */
void session_fail(Session *session, const Context *cx);
/* Its text is what the positions of errors refer to from now on. */
void session_point_errors_at(Session *session, struct Script *script);
void session_begin_statement(Session *session);

/* activity.c */
void activity_statement(Session *session, const struct Script *script);
/* How many sessions have logged in as this role. */
size_t activity_count(Database *database, Oid user);
void activity_idle(Session *session);
void activity_settings(Session *session);
void activity_log_if_slow(Session *session, Context *cx, const Statement *statement);
SessionReports activity_list(Context *cx);
SessionTotals activity_totals(Context *cx);
bool activity_interrupt(Context *cx, int32_t id, InterruptReason reason, bool *found);

/* block.c: transaction blocks. */
void block_ensure(Session *session);
/* Takes the statement's snapshot. */
void block_refresh(Context *cx);
/* Fails in a failed transaction, unless the statement may run there. A query fixes the transaction's snapshot. */
MUST_USE bool block_admit(Context *cx, const Statement *statement);
/* Whether the statement is in a block that more statements may follow in. */
bool block_is_open(const Session *session);
/* These end the transaction, and close the portals that go with it, except one that is running. */
MUST_USE bool block_commit(Context *cx, bool may_park); /* if the session is then `parked`, call it again */
void block_rollback(Session *session);
void block_fail(Session *session);
/* Runs work() again for as long as it fails only for having met another transaction. */
MUST_USE bool block_retrying(Context *cx, bool (*work)(Context *cx, void *argument), void *argument);
MUST_USE bool command_transaction(Context *cx, Command *command);
const char *block_get_setting(const Session *session, const Setting *setting);
MUST_USE bool block_set_setting(Context *cx, const Setting *setting, const char *value);

/* set.c: changing settings. */
void session_adopt_settings(Session *session, SettingState state);
const char *session_get_setting(Context *cx, const char *name);
MUST_USE bool session_set_setting(Context *cx, const char *name, const char *value, bool local);
MUST_USE bool session_reset_all(Context *cx);
/* The values of a SET as one text; NULL after an error. */
const char *set_statement_value(Context *cx, const SetStatement *set);
MUST_USE bool command_set(Context *cx, Command *command);
MUST_USE bool command_show(Context *cx, Command *command);
MUST_USE bool show_columns(Context *cx, const Statement *statement, FieldList *columns);

/* role_settings.c */
MUST_USE bool command_alter_role(Context *cx, Command *command);

/* temporary.c */
/* Call after a statement that may have changed the catalog. */
void temporary_note_changes(Context *cx, const Statement *statement);
/* Empties or drops the temporary tables that asked for it, before a commit. */
MUST_USE bool temporary_before_commit(Context *cx);
MUST_USE bool temporary_drop_all(Context *cx, bool with_schema);
MUST_USE bool command_discard(Context *cx, Command *command);
