/* What functions and the lower layers need of the session, which implements this: Context.services. */
#pragma once
#include "engine/base/client_link.h"
#include "engine/types/type.h"

struct Call;
typedef LIST(const char *) SchemaNames;

/* One row of pg_settings. */
typedef struct SettingReport {
    const char *name, *value, *unit, *category, *description, *context, *type, *source, *initial, *reset;
    const char *minimum, *maximum;
    const char *const *choices; /* of an enum, ending in NULL */
} SettingReport;
typedef LIST(SettingReport) SettingReports;

/* One row of pg_stat_activity. Times are timestamptz values, 0 for none. */
typedef struct SessionReport {
    int32_t id;
    Oid user;
    const char *database, *application, *state, *query; /* no state, link or times if the user may not see them */
    ClientLink link;
    bool waiting; /* for another transaction */
    int64_t session_start, transaction_start, statement_start, state_change;
    uint64_t rows_read; /* by its latest statement */
} SessionReport;
typedef LIST(SessionReport) SessionReports;

/* Of sessions and their transactions, since the server started. */
typedef struct SessionTotals {
    int64_t open, closed, commits, rollbacks;
} SessionTotals;

/* One row of pg_prepared_statements or pg_cursors. */
typedef struct StatementReport {
    const char *name, *sql;
    int64_t created;
    const Type *const *parameters, *const *results;
    size_t parameter_count, result_count;
    bool from_sql, holdable, binary, scrollable;
} StatementReport;
typedef LIST(StatementReport) StatementReports;

typedef struct SessionServices {
    /* These are the same throughout a statement, so any thread may read them. */
    int32_t session_id;
    const char *database_name;
    ClientLink link;
    Oid authenticated_user, session_user, current_user;
    const char *session_user_name, *current_user_name;
    SchemaNames search_path;                                  /* as set: it may hold "$user" and absent schemas */
    const char *temporary_schema;                             /* the name that pg_temp stands for */
    int64_t server_start, transaction_start, statement_start; /* timestamptz values */
    bool optimizer;                                           /* else only the rules that execution requires run */
    struct Cache *cache;                                      /* cache/ */
    struct Spark *spark;                                      /* spark/; NULL with no cluster */
    int spark_pushdown;                                       /* a SparkPushdown */

    LIST(const struct Function *) functions; /* those of the program that embeds the engine */

    /* Results are in cx->arena. A setting that does not exist is NULL, with no error. */
    const char *(*get_setting)(Context *cx, const char *name);
    SettingReports (*list_settings)(Context *cx);
    SessionReports (*list_sessions)(Context *cx);
    SessionTotals (*total_sessions)(Context *cx);
    StatementReports (*list_prepared)(Context *cx);
    StatementReports (*list_cursors)(Context *cx);

    /* Only VOLATILE functions may call the rest. */
    bool (*set_setting)(Context *cx, const char *name, const char *value, bool local); /* a NULL value resets */
    /* A RowFunction that runs the body of the SQL function whose entry is call->function->data. */
    bool (*call_function)(struct Call *call, const Value *args, Value *result);
    bool (*interrupt_session)(Context *cx, int32_t id, InterruptReason reason, bool *found);
    struct SequenceMemory *sequences; /* catalog/: what currval() and lastval() answer */
    struct Random *random;            /* functions/numbers/random.h */
} SessionServices;
