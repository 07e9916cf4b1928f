/* The engine's door: a database, its sessions, and their prepared statements and portals.
 *
 * Every call is plain blocking code on the caller's thread, and guards itself. One thread uses a session at a time,
 * not always the same one. A session call that fails leaves its error in session_error(), and has already rolled
 * back the implicit transaction or marked the explicit one as failed. All text is valid UTF-8.
 *
 * A simple query:   session_submit(), then session_next_portal() until it gives none.
 * An extended one:  session_prepare(), session_bind(), and session_sync() to end the implicit transaction.
 * Either portal:    portal_execute(), then portal_next() until it answers something other than rows. */
#pragma once
#include "engine/base/client_link.h"
#include "engine/execution/execution.h"

typedef struct Database Database;
typedef struct Session Session;
typedef struct Prepared Prepared;
typedef struct Portal Portal;
typedef LIST(const char *) PathList;

#define SUPERUSER_NAME "catalpa"

/* Databases. Errors go to cx, which needs no session. */

typedef struct DatabaseOptions {
    const char *data_dir;   /* made and locked by database_open(); with none, tables last until database_close() */
    PathList files;         /* files and folders whose data files are tables in `public` for this run */
    PathList file_roots;    /* none: `files`, else the working folder */
    size_t threads;         /* 0: the usable cores */
    size_t memory_limit;    /* bytes; 0: 60% of usable memory */
    size_t max_connections; /* these three are only shown as settings */
    int port;
    const char *listen_address;
    struct SparkClient *spark;  /* optional; it must outlast the database */
    const char *slow_statement; /* optional: the first value of log_min_duration_statement */
    /* Optional, called on any thread: slow statements, recovery, and failures that no client hears of. */
    void (*log)(Severity severity, const char *message);
} DatabaseOptions;

MUST_USE Database *database_open(Context *cx, const DatabaseOptions *options);
/* Its sessions must be closed first. */
void database_close(Database *database);

/* The tables made from DatabaseOptions.files. */
typedef struct FileTableName {
    const char *name, *path;
} FileTableName;
const FileTableName *database_file_tables(const Database *database, size_t *count);

typedef struct Login {
    bool allowed;         /* the role exists, may log in, and has not expired */
    const char *verifier; /* "SCRAM-SHA-256$...", in cx->arena; NULL if it has no password */
} Login;
/* Never waits. */
Login database_login(Context *cx, Database *database, const char *role);
/* Stores a role's verifier, as ALTER ROLE does. The first superuser starts with none. */
MUST_USE bool database_set_verifier(Context *cx, Database *database, const char *role, const char *verifier);

/* Sessions. */

/* Whoever drives a session embeds one of these. Every callback is optional. */
typedef struct SessionClient {
    /* Called during a session call, possibly on a worker, one at a time. The notice lasts only for the call. */
    void (*notice)(struct SessionClient *client, Severity severity, const Error *notice);
    /* As Supervisor.leave_loop; may be called many times, on any thread. */
    void (*leave_loop)(struct SessionClient *client);
    /* Called on any thread, under a lock, by pg_terminate_backend(): arrange to send 57P01 and close the session. */
    void (*terminate)(struct SessionClient *client);
    /* With this, a call may leave the session parked rather than wait for its commit. It is then called on another
     * thread, under a lock, when the same call should be made again. */
    void (*wake)(struct SessionClient *client);
} SessionClient;

typedef struct SettingValue {
    const char *name, *value;
} SettingValue;

typedef struct SessionOptions {
    const char *user;             /* already authenticated */
    const char *database;         /* the name that it asked for */
    const SettingValue *settings; /* start-up values, to which RESET returns */
    size_t setting_count;
    ClientLink link;
    SessionClient *client; /* optional; must outlive the session */
} SessionOptions;

/* NULL after an error in cx, such as 42704 for an unknown setting. Never waits. */
MUST_USE Session *session_open(Context *cx, Database *database, const SessionOptions *options);
/* Rolls back, and drops the session's temporary objects. May wait, after leave_loop(). */
void session_close(Session *session);

/* The last failure, until the next call. Its position counts bytes of session_error_text(), which may be empty. */
const Error *session_error(const Session *session);
Text session_error_text(const Session *session);
/* Fails the transaction for an error of the caller's own, such as a malformed message or CopyFail. */
void session_abort(Session *session);

/* What pg_backend_pid() shows: positive, and unique among the open sessions. */
int32_t session_id(const Session *session);
/* On any thread: whether its statement is waiting for another transaction. */
bool session_is_waiting(const Session *session);
/* On any thread, while the session is open. A cancel reaches only a statement that is running; termination stays. */
void session_interrupt(Session *session, InterruptReason reason);

typedef enum { STATUS_IDLE = 'I', STATUS_IN_TRANSACTION = 'T', STATUS_FAILED = 'E' } TransactionStatus;
TransactionStatus session_status(const Session *session);

/* A setting as SHOW prints it, until the next call; NULL if there is none. */
const char *session_setting(Session *session, const char *name);
/* How it prints values, as its settings now stand. */
const struct Formatting *session_formatting(const Session *session);
/* Lets its SQL call a scalar function, which must outlive the session. 42723 in cx if it has one like that. */
MUST_USE bool session_add_function(Context *cx, Session *session, const Function *function);
/* Gives each setting that ParameterStatus reports and that has changed since it was last given: at first, all. */
bool session_next_report(Session *session, SettingValue *report);
/* How long the session may now stay idle, by its settings and status; 0 for ever. */
int64_t session_idle_milliseconds(const Session *session);

/* Parses a whole simple query, copying it, and forgets the unnamed statement and portal. */
MUST_USE bool session_submit(Session *session, Text sql);
/* Closes the previous portal, and opens the next statement's; NULL after the last. A text with no statement has one
 * empty portal. The last statement commits the implicit transaction before it answers STEP_DONE. */
MUST_USE bool session_next_portal(Session *session, Portal **portal);
/* Commits the implicit transaction of the extended protocol, if one is open. */
MUST_USE bool session_sync(Session *session);
/* Whether the last session_sync() or portal_next() has yet to finish: see SessionClient.wake. */
bool session_is_parked(const Session *session);

/* Prepared statements and portals. They belong to the session; "" names the unnamed one. A pointer to one holds
 * until the next call that prepares, binds, closes, syncs or runs another. */

typedef struct ResultColumn {
    const char *name;
    const Type *type;
    int32_t typmod;
    Oid table; /* where it comes from, or 0 */
    int16_t number;
} ResultColumn;

typedef struct ResultShape {
    bool has_rows; /* else NoData; there may be rows of no columns */
    size_t count;
    const ResultColumn *columns;
    const bool *binary; /* for each column; NULL when all are text */
} ResultShape;

/* Parses and analyzes. A parameter type of 0 or `unknown` is inferred. */
MUST_USE bool session_prepare(Session *session, const char *name, Text sql, const Oid *types, size_t type_count);
/* NULL after 26000, or if it can no longer be analyzed. */
MUST_USE Prepared *session_find_prepared(Session *session, const char *name);
const Type *const *prepared_parameters(const Prepared *prepared, size_t *count);
const ResultShape *prepared_shape(const Prepared *prepared);
void session_close_prepared(Session *session, const char *name); /* an unknown name is ignored */

typedef enum { ARGUMENT_NULL, ARGUMENT_TEXT, ARGUMENT_BINARY, ARGUMENT_VALUE } ArgumentForm;
typedef struct Argument {
    ArgumentForm form;
    Value value;                   /* TEXT and BINARY: the bytes, in `text`. VALUE: of the parameter's type */
    const struct Charset *charset; /* BINARY: of the text in it; NULL for UTF-8 */
} Argument;

typedef struct BindRequest {
    const char *statement, *portal;
    const Argument *arguments; /* copied */
    size_t argument_count;
    const bool *binary_results; /* none (all text), one for all, or one for each column */
    size_t binary_result_count;
} BindRequest;
/* Checks the counts (08P01), and reads the arguments. NULL after an error. */
MUST_USE Portal *session_bind(Session *session, const BindRequest *request);
/* One made by session_bind() or DECLARE. NULL after 34000. */
MUST_USE Portal *session_find_portal(Session *session, const char *name);
void session_close_portal(Session *session, const char *name); /* an unknown name is ignored */

const ResultShape *portal_shape(const Portal *portal);
/* Memory that lasts as long as the portal, for the caller's encoder. */
Arena *portal_arena(Portal *portal);

/* Begins a run of at most `row_limit` rows, 0 meaning all. If there is an encoder, every batch of STEP_ROWS has been
 * through it; it must last as long as the portal. */
void portal_execute(Portal *portal, uint64_t row_limit, const RowEncoder *encoder);

typedef enum {
    STEP_FAILED,
    STEP_ROWS,      /* a batch, valid until the next call */
    STEP_SUSPENDED, /* the row limit was reached */
    STEP_DONE,      /* portal_tag() says what was done */
    STEP_EMPTY,     /* the statement was empty */
    STEP_PARKED,    /* see SessionClient.wake */
    STEP_COPY_IN,   /* give portal_copy_data() the data, then call portal_next() again to end it */
    STEP_COPY_OUT,  /* STEP_COPY_DATA follows until STEP_DONE */
    STEP_COPY_DATA, /* a batch of one bytea column, each row the contents of one CopyData */
} PortalStep;
MUST_USE PortalStep portal_next(Portal *portal, Batch **batch);
const char *portal_tag(const Portal *portal);

typedef struct CopyShape {
    bool binary;
    size_t columns;
} CopyShape;
/* After STEP_COPY_IN or STEP_COPY_OUT. */
CopyShape portal_copy_shape(const Portal *portal);
/* Bytes in the client's encoding, cut anywhere. */
MUST_USE bool portal_copy_data(Portal *portal, Text data);
/* Instead: rows that already have the types and modifiers of the columns being copied. */
MUST_USE bool portal_copy_batch(Portal *portal, Batch *rows);
