/* How each kind of statement runs. */
#include "engine/commands/roles.h"
#include "engine/session/portal.h"

static bool accept(Context *cx, Command *command)
{
    return true;
}

#define OF_SESSION (RUNS_ONCE | RUNS_UNPINNED)

static const StatementRule rules[STATEMENT_KIND_COUNT] = {
    [STATEMENT_EXPLAIN] = {"EXPLAIN", command_explain, .columns = explain_columns},
    [STATEMENT_CREATE_TABLE] = {"CREATE TABLE", command_create_table, RUNS_WRITING},
    [STATEMENT_CREATE_VIEW] = {"CREATE VIEW", command_create_view, RUNS_WRITING},
    [STATEMENT_CREATE_MATERIALIZED_VIEW] = {"CREATE MATERIALIZED VIEW", command_create_materialized_view, RUNS_WRITING},
    [STATEMENT_REFRESH_MATERIALIZED_VIEW] = {"REFRESH MATERIALIZED VIEW", command_refresh_materialized_view,
                                             RUNS_WRITING},
    [STATEMENT_CREATE_SCHEMA] = {"CREATE SCHEMA", command_create_schema, RUNS_WRITING},
    [STATEMENT_CREATE_INDEX] = {"CREATE INDEX", command_create_index, RUNS_WRITING},
    [STATEMENT_CREATE_SEQUENCE] = {"CREATE SEQUENCE", command_create_sequence, RUNS_WRITING},
    [STATEMENT_CREATE_ENUM] = {"CREATE TYPE", command_create_enum, RUNS_WRITING},
    [STATEMENT_CREATE_COMPOSITE] = {"CREATE TYPE", command_create_composite, RUNS_WRITING},
    [STATEMENT_CREATE_RANGE] = {"CREATE TYPE", command_create_range, RUNS_WRITING},
    [STATEMENT_CREATE_DOMAIN] = {"CREATE DOMAIN", command_create_domain, RUNS_WRITING},
    [STATEMENT_CREATE_FUNCTION] = {"CREATE FUNCTION", command_create_function, RUNS_WRITING},
    [STATEMENT_ALTER] = {"ALTER", command_alter, RUNS_WRITING},
    [STATEMENT_DROP] = {"DROP", command_drop, RUNS_WRITING},
    [STATEMENT_COMMENT] = {"COMMENT", command_comment, RUNS_WRITING},
    [STATEMENT_TRUNCATE] = {"TRUNCATE TABLE", command_truncate, RUNS_WRITING},
    [STATEMENT_LOCK] = {"LOCK TABLE", command_lock, RUNS_UNPINNED | RUNS_IN_BLOCK},
    [STATEMENT_MAINTENANCE] = {"VACUUM", command_maintenance},

    [STATEMENT_SET] = {"SET", command_set, OF_SESSION},
    [STATEMENT_RESET] = {"RESET", command_set, OF_SESSION},
    [STATEMENT_SHOW] = {"SHOW", command_show, OF_SESSION, show_columns},
    [STATEMENT_SET_CONSTRAINTS] = {"SET CONSTRAINTS", command_set_constraints, RUNS_UNPINNED},
    [STATEMENT_DISCARD] = {"DISCARD ALL", command_discard},
    [STATEMENT_UNLISTEN] = {"UNLISTEN", accept, OF_SESSION},
    [STATEMENT_PREPARE] = {"PREPARE", command_prepare, RUNS_ONCE},
    [STATEMENT_DEALLOCATE] = {"DEALLOCATE", command_deallocate, OF_SESSION},
    [STATEMENT_DECLARE] = {"DECLARE CURSOR", command_declare, RUNS_ONCE},
    [STATEMENT_FETCH] = {"FETCH", command_fetch, OF_SESSION},
    [STATEMENT_CLOSE] = {"CLOSE CURSOR", command_close, OF_SESSION},

    [STATEMENT_CREATE_ROLE] = {"CREATE ROLE", command_create_role, RUNS_WRITING},
    [STATEMENT_ALTER_ROLE] = {"ALTER ROLE", command_alter_role, RUNS_WRITING},
    [STATEMENT_GRANT] = {"GRANT", command_grant, RUNS_WRITING},
    [STATEMENT_GRANT_ROLE] = {"GRANT ROLE", command_grant_role, RUNS_WRITING},

    [STATEMENT_CACHE] = {"CACHE TABLE", command_cache},
    [STATEMENT_UNCACHE] = {"UNCACHE TABLE", command_uncache},
    [STATEMENT_CLEAR_CACHE] = {"CLEAR CACHE", command_clear_cache},
    [STATEMENT_REFRESH_TABLE] = {"REFRESH TABLE", command_refresh_table},
    [STATEMENT_SHOW_TABLES] = {"SHOW", command_show_tables, .columns = show_tables_columns},
    [STATEMENT_DESCRIBE] = {"DESCRIBE", command_describe, .columns = describe_columns},
};

static const StatementRule transaction_rules[] = {
    [TRANSACTION_BEGIN] = {"BEGIN", command_transaction, OF_SESSION},
    [TRANSACTION_START] = {"START TRANSACTION", command_transaction, OF_SESSION},
    [TRANSACTION_COMMIT] = {"COMMIT", command_transaction, OF_SESSION | RUNS_WHEN_FAILED},
    [TRANSACTION_ROLLBACK] = {"ROLLBACK", command_transaction, OF_SESSION | RUNS_WHEN_FAILED},
    [TRANSACTION_SAVEPOINT] = {"SAVEPOINT", command_transaction, OF_SESSION},
    [TRANSACTION_RELEASE] = {"RELEASE", command_transaction, OF_SESSION},
    [TRANSACTION_ROLLBACK_TO] = {"ROLLBACK", command_transaction, OF_SESSION | RUNS_WHEN_FAILED},
    [TRANSACTION_SET] = {"SET", command_transaction, OF_SESSION},
    [TRANSACTION_SET_DEFAULTS] = {"SET", command_transaction, OF_SESSION},
};

const StatementRule *statement_rule(const Statement *statement)
{
    return statement->kind == STATEMENT_TRANSACTION ? &transaction_rules[statement->transaction.command]
                                                    : &rules[statement->kind];
}
