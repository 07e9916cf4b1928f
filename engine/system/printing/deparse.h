/* The SQL that the catalog keeps, written out so that it means the same under the session's search path and the
 * objects' present names. `pretty` leaves out parentheses that are not needed. */
#pragma once
#include "engine/catalog/catalog.h"

/* For analyzing while a query runs, on any of its threads: it has its own error and numbers its own attributes. */
Context context_for_analysis(const Context *cx);

/* Expressions, spelled as PostgreSQL spells them, since tools take the text apart. */
const char *deparse_default(Context *cx, const CatalogEntry *table, const Column *column, bool pretty); /* or NULL */
/* Of a CHECK constraint or an index. */
const char *deparse_table_expression(Context *cx, const CatalogEntry *owner, const char *sql, bool pretty);
/* In parentheses, unless it is a call. */
const char *deparse_index_key(Context *cx, const CatalogEntry *index, const char *sql, bool pretty);
const char *deparse_argument_default(Context *cx, const CatalogEntry *function, const FunctionArgument *argument);
/* The columns of the table that one of its own expressions reads. */
NameList columns_named_in(Context *cx, const CatalogEntry *table, const char *sql);
/* The name and type that the expression has as a column of its index. */
Field index_expression_field(Context *cx, const CatalogEntry *index, const char *sql);

/* The user's own text, with only the names of tables, functions and types brought up to date. */
const char *requalify_script(Context *cx, const CatalogEntry *owner, const char *sql);
const char *requalify_expression(Context *cx, const CatalogEntry *owner, const char *sql);

/* Its query, with a semicolon. */
const char *view_definition(Context *cx, const CatalogEntry *view, bool pretty);
