/* What the commands that define objects have in common. */
#pragma once
#include "engine/catalog/edit.h"
#include "engine/catalog/privileges.h"
#include "engine/commands/table_rules.h"

static inline CatalogName catalog_name(QualifiedName name)
{
    return (CatalogName){name.schema, name.name, name.position};
}

static inline const CatalogEntry *relation_named(Context *cx, QualifiedName name)
{
    return catalog_require_relation(cx, &(CatalogName){name.schema, name.name});
}

/* The object that a statement names, of the kind that it says. With `if_exists`, a missing one gives a notice, and
 * success with *entry NULL. For a column or a constraint, it is the table. */
MUST_USE bool target_find(Context *cx, const Target *target, bool if_exists, const CatalogEntry **entry);
/* "TABLE", for command tags. */
const char *target_tag(TargetKind kind);
/* "table t", "constraint c on table t" */
const char *entry_description(Context *cx, const CatalogEntry *entry);
/* Fails unless it is an ordinary table, as one that the user may not change or as the wrong kind of object. */
MUST_USE bool require_table(Context *cx, const CatalogEntry *entry);
/* Checks that the user owns the entry, and locks it. */
MUST_USE bool claim_entry(Context *cx, const CatalogEntry *entry, LockMode mode);
/* True, after a notice, if the statement says IF NOT EXISTS and the schema has such a relation. */
bool relation_may_be_skipped(Context *cx, const Statement *statement, const CatalogEntry *schema, const char *name);
/* Fails with 42P07 if the schema has such a relation: before long work, which catalog_put() would only follow. */
MUST_USE bool require_name_free(Context *cx, const CatalogEntry *schema, const char *name);

/* A draft of a new type of any kind; NULL after an error. */
CatalogEntry *type_draft(Context *cx, EntryKind kind, QualifiedName written);

/* Where the column is in the table; -1 after 42703. */
int column_require(Context *cx, const CatalogEntry *table, const char *name);
MUST_USE bool column_check_type(Context *cx, const CatalogEntry *table, const Field *field);
/* Appends a column to a draft, and numbers it. NULL after an error. */
Column *column_add(Context *cx, CatalogEntry *draft, Field field);
/* The same for each column of a query's result, under these names as far as they go. */
MUST_USE bool columns_add_result(Context *cx, CatalogEntry *draft, FieldList result, IdentifierList names);
/* The numbers of the table's columns that an expression over table_columns() reads. */
ColumnNumbers columns_read(Context *cx, const CatalogEntry *table, ExprList columns, const Expr *expr);
/* The generated columns that read the one with this number. */
MUST_USE bool columns_generated_from(Context *cx, const CatalogEntry *table, int number, ColumnNumbers *generated);

/* Makes the draft, or one column of it, depend on a type; and on all that an analyzed expression names. */
void depend_on_field(Context *cx, CatalogEntry *draft, const Field *field, int from_column);
/* The type that a field so depends on: its domain or its own, and for an array the element. */
Oid field_type_oid(Context *cx, const Field *field);
void depend_on_expression(Context *cx, CatalogEntry *draft, const Analysis *analysis, const Expr *expr,
                          int from_column);
/* And on all that an analyzed statement names, down to the columns that it reads. */
void depend_on_query(Context *cx, CatalogEntry *draft, const Analysis *analysis);
/* And on the relations that its regclass literals name. */
MUST_USE bool depend_on_plan_literals(Context *cx, CatalogEntry *draft, const Plan *plan);
void depend_on_names(Context *cx, CatalogEntry *draft, const Analysis *analysis, int from_column);
/* Remembers that the name means this entry. */
void bind_name(Context *cx, CatalogEntry *draft, const CatalogEntry *entry);
void depend_on_columns(Context *cx, CatalogEntry *draft, Oid table, ColumnNumbers columns, DependencyKind kind);
NamedValues options_to_keep(Context *cx, StatementOptions options);

/* columns.c: the parts of a column's definition. They change a draft of its table. */
/* Resolves the type and collation; *serial says whether it was written as serial or its kin.
 * Without `serial`, those are no types. */
MUST_USE bool column_field(Context *cx, const ColumnClause *clause, Field *field, bool *serial);
MUST_USE bool column_clauses_agree(Context *cx, const CatalogEntry *draft, const ColumnClause *clause, bool serial);
/* Adds the column with its NOT NULL and its sequence. Expressions wait until all columns are there. */
MUST_USE bool column_define(Context *cx, CatalogEntry *draft, const ColumnClause *clause);
MUST_USE bool column_define_expressions(Context *cx, CatalogEntry *draft, const ColumnClause *clause);
/* A NULL expression removes it. */
MUST_USE bool column_set_default(Context *cx, CatalogEntry *draft, Column *column, const Expr *parsed, Text source);
MUST_USE bool column_set_generated(Context *cx, CatalogEntry *draft, Column *column, const Expr *parsed, Text source);
MUST_USE bool column_add_sequence(Context *cx, CatalogEntry *draft, Column *column, Identity identity,
                                  StatementOptions options);
void column_set_not_null(Context *cx, const CatalogEntry *draft, Column *column, const char *constraint_name);

/* constraints.c: these check the table's rows, and put new versions of its entry. `column` is the one that the clause
 * was written on, if any. */
MUST_USE bool constraint_add(Context *cx, Oid table, const ConstraintClause *clause, const Identifier *column);
MUST_USE bool constraints_add_of_column(Context *cx, Oid table, const ColumnClause *clause, bool foreign_keys);
CatalogEntry *constraint_draft(Context *cx, const CatalogEntry *parent, const ConstraintClause *clause,
                               ConstraintRule rule);
/* Puts a drafted constraint, and lists it in its table or domain: by name, the order in which they are checked. */
const CatalogEntry *constraint_attach(Context *cx, const CatalogEntry *draft);
MUST_USE bool constraint_validate(Context *cx, const CatalogEntry *constraint);
MUST_USE bool foreign_key_check_types(Context *cx, const CatalogEntry *constraint);

/* indexes.c */
CatalogEntry *index_draft(Context *cx, const CatalogEntry *table, const char *name);
/* Names a drafted index if it has no name, builds it, puts it, and lists it in its table. */
MUST_USE const CatalogEntry *index_attach(Context *cx, CatalogEntry *draft, const char *label);
MUST_USE bool index_add_column(Context *cx, CatalogEntry *draft, const CatalogEntry *table, Identifier name,
                               bool included);

/* sequences.c */
CatalogEntry *sequence_draft(Context *cx, const CatalogEntry *schema, const char *name, const Type *type);
MUST_USE bool sequence_configure(Context *cx, CatalogEntry *draft, StatementOptions options, bool is_new);
void sequence_restart(Context *cx, CatalogEntry *draft, int64_t value);

/* table_rows.c: whole tables, for those who hold them exclusively or have just made them. */
/* Evaluates a plan on the transaction's present view. */
MUST_USE bool plan_materialize(Context *cx, const Plan *plan, SegmentList *rows);
/* Its live rows without one column, sharing the others' chunks where they can. */
MUST_USE bool table_rows_without(Context *cx, const CatalogEntry *table, int column, SegmentList *rows);
/* Gives the table these rows and no others, and builds its indexes. */
MUST_USE bool table_replace_rows(Context *cx, const CatalogEntry *table, SegmentList rows);
/* The same with a draft of a new lineage. */
MUST_USE bool table_adopt(Context *cx, const CatalogEntry *table, Table *draft);
/* Whether a row makes the condition true. NULL, and `column`, ask about NULLs in that column instead. */
MUST_USE bool table_any_row(Context *cx, const CatalogEntry *table, const Program *condition, int column, bool *found);
MUST_USE bool table_require_no_nulls(Context *cx, const CatalogEntry *table, int column);
uint64_t segments_rows(SegmentList segments);
