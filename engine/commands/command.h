/* Statements other than queries. Each runs within cx->transaction, on a fresh snapshot, and leaves it to the caller to
 * undo a failure or to run the statement again. */
#pragma once
#include "engine/parser/statement.h"
#include "engine/query_execution.h"

/* One run of a statement. */
typedef struct Command {
    const Statement *statement;
    TypeList parameter_types;
    const Datum *parameters;

    const char *tag; /* the statement's usual one, which the command may replace */
    Spool rows;      /* its result, in cx->arena */
} Command;

typedef bool (*CommandFunction)(Context *cx, Command *command);

/* Builds a result a row at a time: TextRows rows = {columns}. Each value is given in its text form, or as NULL. */
typedef struct TextRows {
    FieldList columns;
    LIST(const char *) cells;
} TextRows;
void text_rows_add(Context *cx, TextRows *rows, const char *const *cells);
MUST_USE bool text_rows_finish(Context *cx, const TextRows *rows, Command *command);

MUST_USE bool command_create_table(Context *cx, Command *command);
MUST_USE bool command_create_view(Context *cx, Command *command);
MUST_USE bool command_create_materialized_view(Context *cx, Command *command);
MUST_USE bool command_refresh_materialized_view(Context *cx, Command *command);
MUST_USE bool command_create_schema(Context *cx, Command *command);
MUST_USE bool command_create_index(Context *cx, Command *command);
MUST_USE bool command_create_sequence(Context *cx, Command *command);
MUST_USE bool command_create_composite(Context *cx, Command *command);
MUST_USE bool command_create_range(Context *cx, Command *command);
MUST_USE bool command_create_domain(Context *cx, Command *command);
MUST_USE bool command_create_enum(Context *cx, Command *command);
MUST_USE bool command_create_function(Context *cx, Command *command);
MUST_USE bool command_alter(Context *cx, Command *command);
MUST_USE bool command_drop(Context *cx, Command *command);
MUST_USE bool command_comment(Context *cx, Command *command);
MUST_USE bool command_truncate(Context *cx, Command *command);
MUST_USE bool command_lock(Context *cx, Command *command);
MUST_USE bool command_maintenance(Context *cx, Command *command);
MUST_USE bool command_set_constraints(Context *cx, Command *command);

MUST_USE bool command_cache(Context *cx, Command *command);
MUST_USE bool command_uncache(Context *cx, Command *command);
MUST_USE bool command_clear_cache(Context *cx, Command *command);
MUST_USE bool command_refresh_table(Context *cx, Command *command);

/* These return rows, with the columns that their companions give. */
MUST_USE bool command_explain(Context *cx, Command *command);
MUST_USE bool explain_columns(Context *cx, const Statement *statement, FieldList *columns);
MUST_USE bool command_show_tables(Context *cx, Command *command);
MUST_USE bool show_tables_columns(Context *cx, const Statement *statement, FieldList *columns);
MUST_USE bool command_describe(Context *cx, Command *command);
MUST_USE bool describe_columns(Context *cx, const Statement *statement, FieldList *columns);

/* Options. An option with no value is true. */
const StatementOption *option_find(StatementOptions options, const char *name);
MUST_USE bool option_bool(Context *cx, const StatementOption *option, bool *value);
MUST_USE bool option_int(Context *cx, const StatementOption *option, int64_t *value);

/* Fails with 25006 in a read-only transaction. */
MUST_USE bool require_writable(Context *cx, const char *command);
