/* Every setting, in the order of its name. */
#include "engine/catalog/privileges.h"
#include "engine/session/settings.h"
#include "engine/types/charset.h"
#include "engine/types/utf8.h"

static const char *accept_time_zone(Context *cx, Effects *effects, const char *value)
{
    return formatting_set_time_zone(cx, &effects->formatting, value);
}

static const char *accept_date_style(Context *cx, Effects *effects, const char *value)
{
    return formatting_set_date_style(cx, &effects->formatting, value);
}

static const char *accept_interval_style(Context *cx, Effects *effects, const char *value)
{
    return formatting_set_interval_style(cx, &effects->formatting, value);
}

static const char *fail_value(Context *cx, const char *name, const char *value)
{
    return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid value for parameter \"%s\": \"%s\"", name, value);
}

static const char *accept_encoding(Context *cx, Effects *effects, const char *value)
{
    const Charset *charset = charset_by_name(value);
    return charset ? charset->name : fail_value(cx, "client_encoding", value);
}

static const char *accept_search_path(Context *cx, Effects *effects, const char *value)
{
    SchemaNames names;
    return setting_split_names(cx->arena, value, &names) ? value : fail_value(cx, "search_path", value);
}

/* It reaches logs and other sessions, so it is kept short and printable. */
static const char *accept_application_name(Context *cx, Effects *effects, const char *value)
{
    Text name = utf8_clip(text_of(value), MAX_NAME_BYTES);
    Buffer clean = {cx->arena};
    for (size_t i = 0; i < name.length; i++) {
        unsigned char byte = (unsigned char)name.data[i];
        buffer_printf(&clean, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    return buffer_string(&clean);
}

static const CatalogEntry *require_role(Context *cx, const char *name)
{
    const CatalogEntry *role = catalog_child(cx, NAMES_ROLE, 0, name);
    return role ? role : fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "role \"%s\" does not exist", name);
}

static const char *accept_role(Context *cx, Effects *effects, const char *value)
{
    const CatalogEntry *role = strcmp(value, "none") ? require_role(cx, value) : NULL;
    if (strcmp(value, "none") != 0 && !role)
        return NULL;
    if (role && !role_may_become(cx, effects->session_user, role->oid))
        return fail_null(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied to set role \"%s\"", value);
    effects->current_user = role ? role->oid : effects->session_user;
    return value;
}

static const char *accept_session_authorization(Context *cx, Effects *effects, const char *value)
{
    const CatalogEntry *role = require_role(cx, value);
    if (!role)
        return NULL;
    if (role->oid != effects->authenticated_user && !role_is_superuser(cx, effects->authenticated_user))
        return fail_null(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE, "permission denied to set session authorization \"%s\"",
                         value);
    effects->current_user = effects->session_user = role->oid;
    return value;
}

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define SETS(member) .effect = offsetof(Effects, member)
#define ISOLATION_LEVELS CHOICES("read committed", "repeatable read", "serializable", "read uncommitted")
#define MESSAGE_LEVELS \
    CHOICES("debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice", "warning", "error")
#define MILLISECONDS(name, description, member)                                                   \
    {                                                                                             \
        name, SETTING_INTEGER, "0", description, .unit = "ms", .maximum = INT32_MAX, SETS(member) \
    }
#define FIXED(name, kind, value, description)                               \
    {                                                                       \
        name, kind, value, description, SETTING_FIXED, .maximum = INT32_MAX \
    }
/* These are accepted and change nothing, as they would change no answer in PostgreSQL. */
#define NO_EFFECT "Tunes PostgreSQL, and has no effect here."
#define SWITCH(name, initial)                  \
    {                                          \
        name, SETTING_BOOL, initial, NO_EFFECT \
    }
#define NUMBER(name, initial)                                                          \
    {                                                                                  \
        name, SETTING_INTEGER, initial, NO_EFFECT, .minimum = -1, .maximum = INT32_MAX \
    }
#define SIZE(name, initial)                                                           \
    {                                                                                 \
        name, SETTING_INTEGER, initial, NO_EFFECT, .unit = "kB", .maximum = INT32_MAX \
    }
#define COST(name, initial)                                                         \
    {                                                                               \
        name, SETTING_REAL, initial, NO_EFFECT, .minimum = -1, .maximum = INT64_MAX \
    }

const Setting setting_table[] = {
    {"application_name", SETTING_STRING, "", "The client's name, for logs and pg_stat_activity.", SETTING_REPORTED,
     .accept = accept_application_name},
    FIXED("archive_command", SETTING_STRING, "", "There is no log to archive."),
    FIXED("archive_mode", SETTING_STRING, "off", "There is no log to archive."),
    {"array_nulls", SETTING_BOOL, "on", "NULL in an array literal is a null element.", SETTING_ONLY_INITIAL},
    {"auto_cache", SETTING_BOOL, "on", "Keep the columns that file scans decode.", SETTING_PLANNING, SETS(auto_cache)},
    FIXED("autovacuum", SETTING_BOOL, "off", "Tables are compacted as they change."),
    COST("autovacuum_analyze_scale_factor", "0.1"),
    NUMBER("autovacuum_analyze_threshold", "50"),
    NUMBER("autovacuum_freeze_max_age", "200000000"),
    NUMBER("autovacuum_max_workers", "3"),
    NUMBER("autovacuum_multixact_freeze_max_age", "400000000"),
    {"autovacuum_naptime", SETTING_INTEGER, "1min", NO_EFFECT, .unit = "ms", .maximum = INT32_MAX},
    COST("autovacuum_vacuum_cost_delay", "2"),
    NUMBER("autovacuum_vacuum_cost_limit", "-1"),
    COST("autovacuum_vacuum_scale_factor", "0.2"),
    NUMBER("autovacuum_vacuum_threshold", "50"),
    NUMBER("backend_flush_after", "0"),
    {"backslash_quote", SETTING_ENUM, "safe_encoding", NO_EFFECT, CHOICES("safe_encoding", "on", "off")},
    {"bgwriter_delay", SETTING_INTEGER, "200ms", NO_EFFECT, .unit = "ms", .maximum = INT32_MAX},
    FIXED("block_size", SETTING_INTEGER, "8192", "PostgreSQL's page size, for tools that ask."),
    {"bytea_output", SETTING_ENUM, "hex", "The text form of bytea.", SETTING_PLANNING, CHOICES("hex", "escape"),
     SETS(bytea_output)},
    {"check_function_bodies", SETTING_BOOL, "on", "Analyze a function's body when it is created.",
     SETS(check_function_bodies)},
    COST("checkpoint_completion_target", "0.9"),
    {"checkpoint_timeout", SETTING_INTEGER, "5min", NO_EFFECT, .unit = "ms", .maximum = INT32_MAX},
    NUMBER("client_connection_check_interval", "0"),
    {"client_encoding", SETTING_STRING, "UTF8", "The client's character set.", SETTING_REPORTED,
     .accept = accept_encoding},
    {"client_min_messages", SETTING_ENUM, "notice", "The least severe messages that the client gets.", MESSAGE_LEVELS,
     SETS(least_message)},
    FIXED("cluster_name", SETTING_STRING, "", "The server has no name."),
    NUMBER("commit_delay", "0"),
    NUMBER("commit_siblings", "5"),
    {"compute_query_id", SETTING_ENUM, "auto", NO_EFFECT, CHOICES("auto", "regress", "on", "off")},
    {"constraint_exclusion", SETTING_ENUM, "partition", NO_EFFECT, CHOICES("partition", "on", "off")},
    COST("cpu_index_tuple_cost", "0.005"),
    COST("cpu_operator_cost", "0.0025"),
    COST("cpu_tuple_cost", "0.01"),
    COST("cursor_tuple_fraction", "0.1"),
    FIXED("data_checksums", SETTING_BOOL, "on", "Stored files carry checksums."),
    {"data_directory", SETTING_STRING, "", "The data folder.", SETTING_AT_START},
    {"DateStyle", SETTING_STRING, "ISO, MDY", "How dates are written and read.",
     SETTING_REPORTED | SETTING_LIST | SETTING_PLANNING, .accept = accept_date_style},
    {"deadlock_timeout", SETTING_INTEGER, "1s", NO_EFFECT, .unit = "ms", .minimum = 1, .maximum = INT32_MAX},
    FIXED("debug_assertions", SETTING_BOOL, "off", "PostgreSQL's own assertions are not in this server."),
    NUMBER("debug_discard_caches", "0"),
    {"debug_parallel_query", SETTING_ENUM, "off", NO_EFFECT, CHOICES("off", "on", "regress")},
    NUMBER("default_statistics_target", "100"),
    {"default_table_access_method", SETTING_STRING, "heap", NO_EFFECT},
    {"default_tablespace", SETTING_STRING, "", NO_EFFECT},
    {"default_text_search_config", SETTING_STRING, "pg_catalog.english", "Has no effect: there is no text search."},
    {"default_toast_compression", SETTING_ENUM, "pglz", NO_EFFECT, CHOICES("pglz", "lz4")},
    {"default_transaction_deferrable", SETTING_BOOL, "off",
     "Has no effect: a transaction that only reads never fails to serialize."},
    {"default_transaction_isolation", SETTING_ENUM, "read committed", "The isolation level of new transactions.",
     ISOLATION_LEVELS, SETS(default_isolation)},
    {"default_transaction_read_only", SETTING_BOOL, "off", "Whether new transactions are read-only.", SETTING_REPORTED,
     SETS(default_read_only)},
    {"default_with_oids", SETTING_BOOL, "off", "Tables have no OID column.", SETTING_ONLY_INITIAL | SETTING_UNLISTED},
    SIZE("effective_cache_size", "4GB"),
    NUMBER("effective_io_concurrency", "16"),
    SWITCH("enable_async_append", "on"),
    SWITCH("enable_bitmapscan", "on"),
    SWITCH("enable_distinct_reordering", "on"),
    SWITCH("enable_gathermerge", "on"),
    SWITCH("enable_group_by_reordering", "on"),
    SWITCH("enable_hashagg", "on"),
    SWITCH("enable_hashjoin", "on"),
    SWITCH("enable_incremental_sort", "on"),
    SWITCH("enable_indexonlyscan", "on"),
    SWITCH("enable_indexscan", "on"),
    SWITCH("enable_material", "on"),
    SWITCH("enable_memoize", "on"),
    SWITCH("enable_mergejoin", "on"),
    SWITCH("enable_nestloop", "on"),
    SWITCH("enable_parallel_append", "on"),
    SWITCH("enable_parallel_hash", "on"),
    SWITCH("enable_partition_pruning", "on"),
    SWITCH("enable_partitionwise_aggregate", "off"),
    SWITCH("enable_partitionwise_join", "off"),
    SWITCH("enable_presorted_aggregate", "on"),
    SWITCH("enable_self_join_elimination", "on"),
    SWITCH("enable_seqscan", "on"),
    SWITCH("enable_sort", "on"),
    SWITCH("enable_tidscan", "on"),
    SWITCH("escape_string_warning", "on"),
    {"extra_float_digits", SETTING_INTEGER, "1", "Above 0, floats print in their shortest exact form.",
     SETTING_PLANNING, .minimum = -15, .maximum = 3, SETS(float_digits)},
    NUMBER("from_collapse_limit", "8"),
    FIXED("fsync", SETTING_BOOL, "on", "Commits are synced to disk."),
    SWITCH("full_page_writes", "on"),
    SWITCH("geqo", "on"),
    NUMBER("geqo_effort", "5"),
    NUMBER("geqo_generations", "0"),
    NUMBER("geqo_pool_size", "0"),
    COST("geqo_seed", "0"),
    COST("geqo_selection_bias", "2"),
    NUMBER("geqo_threshold", "12"),
    NUMBER("gin_fuzzy_search_limit", "0"),
    SIZE("gin_pending_list_limit", "4MB"),
    COST("hash_mem_multiplier", "2"),
    FIXED("hot_standby", SETTING_BOOL, "off", "The server is never a standby."),
    FIXED("hot_standby_feedback", SETTING_BOOL, "off", "The server is never a standby."),
    MILLISECONDS("idle_in_transaction_session_timeout", "Close a session that idles this long in a transaction.",
                 idle_in_transaction_timeout),
    MILLISECONDS("idle_session_timeout", "Close a session that idles this long outside a transaction.",
                 idle_session_timeout),
    {"in_hot_standby", SETTING_BOOL, "off", "The server is never a standby.", SETTING_FIXED | SETTING_REPORTED},
    {"integer_datetimes", SETTING_BOOL, "on", "Times are whole microseconds.", SETTING_FIXED | SETTING_REPORTED},
    {"IntervalStyle", SETTING_STRING, "postgres", "How intervals are written.", SETTING_REPORTED | SETTING_PLANNING,
     .accept = accept_interval_style},
    SIZE("io_combine_limit", "128kB"),
    {"is_superuser", SETTING_BOOL, "on", "Whether the current user is a superuser.",
     SETTING_FIXED | SETTING_REPORTED | SETTING_UNLISTED},
    SWITCH("jit", "on"),
    COST("jit_above_cost", "100000"),
    SWITCH("jit_expressions", "on"),
    COST("jit_inline_above_cost", "500000"),
    COST("jit_optimize_above_cost", "500000"),
    SWITCH("jit_tuple_deforming", "on"),
    NUMBER("join_collapse_limit", "8"),
    {"lc_messages", SETTING_STRING, "C", "Messages are in English whatever this says."},
    {"lc_monetary", SETTING_STRING, "C", "The locale of currency signs.", SETTING_ONLY_INITIAL},
    {"lc_numeric", SETTING_STRING, "C", "The locale of to_char() for numbers.", SETTING_ONLY_INITIAL},
    {"lc_time", SETTING_STRING, "C", "The locale of to_char() for dates.", SETTING_ONLY_INITIAL},
    {"listen_addresses", SETTING_STRING, "localhost", "Where the server listens.", SETTING_AT_START},
    FIXED("local_preload_libraries", SETTING_STRING, "", "There are no extensions."),
    MILLISECONDS("lock_timeout", "Cancel a statement that waits this long for another transaction.", lock_timeout),
    FIXED("log_checkpoints", SETTING_BOOL, "off", "Checkpoints are not logged."),
    FIXED("log_destination", SETTING_STRING, "stderr", "Where the log goes."),
    FIXED("log_duration", SETTING_BOOL, "off", "Use log_min_duration_statement to log durations."),
    FIXED("log_lock_waits", SETTING_BOOL, "off", "Waits for locks are not logged."),
    {"log_min_duration_statement", SETTING_INTEGER, "-1", "Log statements that take at least this long; -1 for none.",
     SETTING_SUPERUSER, .unit = "ms", .minimum = -1, .maximum = INT32_MAX, SETS(slow_statement)},
    {"log_statement", SETTING_STRING, "none", "Use log_min_duration_statement to log statements.",
     SETTING_ONLY_INITIAL},
    {"log_timezone", SETTING_STRING, "UTC", "The zone of the log's times.", SETTING_ONLY_INITIAL},
    FIXED("logging_collector", SETTING_BOOL, "off", "The log goes to standard error."),
    SIZE("logical_decoding_work_mem", "64MB"),
    NUMBER("maintenance_io_concurrency", "16"),
    SIZE("maintenance_work_mem", "64MB"),
    {"max_connections", SETTING_INTEGER, "10000", "The most sessions at once.", SETTING_AT_START, .maximum = INT32_MAX},
    NUMBER("max_files_per_process", "1000"),
    FIXED("max_function_args", SETTING_INTEGER, "100", "The most arguments of a function."),
    FIXED("max_identifier_length", SETTING_INTEGER, "63", "The most bytes in a name."),
    FIXED("max_index_keys", SETTING_INTEGER, "32", "The most keys of an index."),
    NUMBER("max_locks_per_transaction", "64"),
    FIXED("max_logical_replication_workers", SETTING_INTEGER, "0", "There is no replication."),
    NUMBER("max_parallel_maintenance_workers", "2"),
    NUMBER("max_parallel_workers", "8"),
    NUMBER("max_parallel_workers_per_gather", "2"),
    NUMBER("max_pred_locks_per_transaction", "64"),
    FIXED("max_prepared_transactions", SETTING_INTEGER, "0", "There is no two-phase commit."),
    FIXED("max_replication_slots", SETTING_INTEGER, "0", "There is no replication."),
    SIZE("max_stack_depth", "2MB"),
    FIXED("max_sync_workers_per_subscription", SETTING_INTEGER, "0", "There is no replication."),
    FIXED("max_wal_senders", SETTING_INTEGER, "0", "There is no replication."),
    SIZE("max_wal_size", "1GB"),
    NUMBER("max_worker_processes", "8"),
    {"memory_limit", SETTING_INTEGER, "0", "The memory that tables, caches and queries share.", SETTING_AT_START,
     .unit = "kB", .maximum = INT64_MAX},
    SIZE("min_parallel_index_scan_size", "512kB"),
    SIZE("min_parallel_table_scan_size", "8MB"),
    SIZE("min_wal_size", "80MB"),
    {"optimizer", SETTING_BOOL, "on", "When off, only the rewrites that execution needs are made.", SETTING_PLANNING,
     SETS(optimizer)},
    SWITCH("parallel_leader_participation", "on"),
    COST("parallel_setup_cost", "1000"),
    COST("parallel_tuple_cost", "0.1"),
    {"password_encryption", SETTING_STRING, "scram-sha-256", "How passwords are stored.", SETTING_ONLY_INITIAL},
    {"plan_cache_mode", SETTING_ENUM, "auto", NO_EFFECT, CHOICES("auto", "force_generic_plan", "force_custom_plan")},
    {"port", SETTING_INTEGER, "5433", "The TCP port.", SETTING_AT_START, .maximum = UINT16_MAX},
    FIXED("primary_conninfo", SETTING_STRING, "", "The server is never a standby."),
    {"quote_all_identifiers", SETTING_BOOL, "off", "Names are quoted only where they must be.", SETTING_ONLY_INITIAL},
    COST("random_page_cost", "4"),
    COST("recursive_worktable_factor", "10"),
    FIXED("reserved_connections", SETTING_INTEGER, "0", "No connection is held back for any role."),
    {"restrict_nonsystem_relation_kind", SETTING_STRING, "", "Has no effect: views run no code of the user's.",
     SETTING_LIST},
    {"role", SETTING_STRING, "none", "The current user, if not the session's.", SETTING_UNLISTED | SETTING_PLANNING,
     .accept = accept_role},
    {"row_security", SETTING_BOOL, "on", "Has no effect: there are no row policies."},
    {"scram_iterations", SETTING_INTEGER, "4096", "The rounds of hashing in a new password's verifier.",
     SETTING_REPORTED | SETTING_ONLY_INITIAL, .maximum = INT32_MAX},
    {"search_path", SETTING_STRING, "\"$user\", public", "The schemas in which names are looked up.",
     SETTING_REPORTED | SETTING_LIST | SETTING_NAMES | SETTING_PLANNING, .accept = accept_search_path},
    SIZE("segment_size", "1GB"),
    COST("seq_page_cost", "1"),
    {"server_encoding", SETTING_STRING, "UTF8", "The character set of stored text.", SETTING_FIXED | SETTING_REPORTED},
    {"server_version", SETTING_STRING, "18.0", "The version of PostgreSQL that Catalpa follows.",
     SETTING_FIXED | SETTING_REPORTED},
    FIXED("server_version_num", SETTING_INTEGER, "180000", "The same as a number."),
    {"session_authorization", SETTING_STRING, "catalpa", "The session's user.",
     SETTING_REPORTED | SETTING_UNLISTED | SETTING_PLANNING, .accept = accept_session_authorization},
    FIXED("session_preload_libraries", SETTING_STRING, "", "There are no extensions."),
    {"session_replication_role", SETTING_STRING, "origin", "Constraints are always enforced.", SETTING_ONLY_INITIAL},
    SIZE("shared_buffers", "128MB"),
    FIXED("shared_preload_libraries", SETTING_STRING, "", "There are no extensions."),
    {"spark_pushdown", SETTING_ENUM, "auto", "Which file tables, and how much of a query, go to the Spark cluster.",
     SETTING_PLANNING, CHOICES("auto", "always", "off"), SETS(spark_pushdown)},
    FIXED("ssl", SETTING_BOOL, "on", "Clients may use TLS."),
    {"standard_conforming_strings", SETTING_BOOL, "on", "A backslash in '...' is an ordinary character.",
     SETTING_REPORTED | SETTING_ONLY_INITIAL},
    MILLISECONDS("statement_timeout", "Cancel a statement that runs this long.", statement_timeout),
    {"stats_fetch_consistency", SETTING_ENUM, "cache", NO_EFFECT, CHOICES("none", "cache", "snapshot")},
    FIXED("superuser_reserved_connections", SETTING_INTEGER, "0", "No connection is held back for superusers."),
    SWITCH("synchronize_seqscans", "on"),
    {"synchronous_commit", SETTING_ENUM, "on", "Every commit waits for the disk whatever this says.",
     CHOICES("on", "off", "local", "remote_write", "remote_apply")},
    FIXED("synchronous_standby_names", SETTING_STRING, "", "There are no standbys."),
    SIZE("temp_buffers", "8MB"),
    {"temp_file_limit", SETTING_INTEGER, "-1", "Spill files have no limit of their own.", SETTING_ONLY_INITIAL,
     .unit = "kB", .minimum = -1, .maximum = INT32_MAX},
    {"temp_tablespaces", SETTING_STRING, "", NO_EFFECT, SETTING_LIST},
    {"threads", SETTING_INTEGER, "1", "The threads that one query may use.", SETTING_AT_START, .maximum = INT32_MAX},
    {"TimeZone", SETTING_STRING, "UTC", "The zone in which times are shown and read.",
     SETTING_REPORTED | SETTING_PLANNING, .accept = accept_time_zone},
    {"timezone_abbreviations", SETTING_STRING, "Default", "The set of time zone abbreviations.", SETTING_ONLY_INITIAL},
    {"track_activities", SETTING_BOOL, "on", "Statements show in pg_stat_activity.", SETTING_ONLY_INITIAL},
    FIXED("track_activity_query_size", SETTING_INTEGER, "1024",
          "The bytes of a statement that pg_stat_activity shows."),
    FIXED("track_commit_timestamp", SETTING_BOOL, "off", "The times of commits are not kept."),
    SWITCH("track_counts", "on"),
    {"track_functions", SETTING_ENUM, "none", NO_EFFECT, CHOICES("none", "pl", "all")},
    SWITCH("track_io_timing", "off"),
    {"transaction_deferrable", SETTING_BOOL, "off",
     "Has no effect: a transaction that only reads never fails to serialize.", SETTING_TRANSACTION},
    {"transaction_isolation", SETTING_ENUM, "read committed", "The isolation level of this transaction.",
     SETTING_TRANSACTION, ISOLATION_LEVELS},
    {"transaction_read_only", SETTING_BOOL, "off", "Whether this transaction is read-only.", SETTING_TRANSACTION},
    MILLISECONDS("transaction_timeout", "End a transaction that lasts this long.", transaction_timeout),
    {"transform_null_equals", SETTING_BOOL, "off", "x = NULL is NULL.", SETTING_ONLY_INITIAL},
    SIZE("vacuum_buffer_usage_limit", "2MB"),
    {"vacuum_cost_delay", SETTING_REAL, "0", NO_EFFECT, .unit = "ms", .maximum = 100},
    NUMBER("vacuum_cost_limit", "200"),
    NUMBER("vacuum_cost_page_dirty", "20"),
    NUMBER("vacuum_cost_page_hit", "1"),
    NUMBER("vacuum_cost_page_miss", "2"),
    NUMBER("vacuum_failsafe_age", "1600000000"),
    NUMBER("vacuum_freeze_min_age", "50000000"),
    NUMBER("vacuum_freeze_table_age", "150000000"),
    COST("vacuum_max_eager_freeze_failure_rate", "0.03"),
    NUMBER("vacuum_multixact_failsafe_age", "1600000000"),
    NUMBER("vacuum_multixact_freeze_min_age", "5000000"),
    NUMBER("vacuum_multixact_freeze_table_age", "150000000"),
    SWITCH("vacuum_truncate", "on"),
    FIXED("wal_block_size", SETTING_INTEGER, "8192", "PostgreSQL's page size, for tools that ask."),
    SIZE("wal_buffers", "4MB"),
    {"wal_compression", SETTING_ENUM, "off", NO_EFFECT, CHOICES("off", "on", "pglz", "lz4", "zstd")},
    SWITCH("wal_init_zero", "on"),
    FIXED("wal_level", SETTING_STRING, "minimal", "No log is kept for replication."),
    SWITCH("wal_log_hints", "off"),
    SWITCH("wal_recycle", "on"),
    SIZE("wal_segment_size", "16MB"),
    SIZE("wal_skip_threshold", "2MB"),
    SIZE("work_mem", "4MB"),
    {"xmlbinary", SETTING_ENUM, "base64", "Has no effect: there is no xml type.", CHOICES("base64", "hex")},
    {"xmloption", SETTING_ENUM, "content", "Has no effect: there is no xml type.", CHOICES("content", "document")},
};
const size_t setting_count = COUNT_OF(setting_table);
