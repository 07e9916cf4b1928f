/* INSERT, UPDATE, DELETE and MERGE, as queries that yield changes. */
#pragma once
#include "engine/analyzer/with.h"

MUST_USE Write *resolve_write(Analyzer *an, Scope *parent, const Plan *parsed);
/* An INSERT of the plan's rows, whose columns go to these columns of the table. */
MUST_USE Write *write_for_rows(Analyzer *an, const CatalogEntry *table, const int *columns, const Plan *rows);
/* The FROM or USING of a statement whose target is the one range visible so far. */
MUST_USE bool resolve_other_ranges(Scope *scope, PlanList items, Ranges *ranges);
/* A relation with these columns, and no rows of its own. */
const Relation *placeholder_relation(Context *cx, const char *name, ExprList columns);

/* write_targets.c */

typedef struct ViewCondition {
    const CatalogEntry *view;
    const Expr *condition;
} ViewCondition;

/* The table or view that is written, in terms of a scan of the table below it. A statement opens it once for each
 * version of a row that it can name: the existing one, EXCLUDED, OLD, NEW. */
typedef struct WriteTarget {
    const CatalogEntry *named, *table;
    Range *range;               /* its columns are `named`'s; its plan is the scan, with row ids */
    ExprList row;               /* the scan's columns */
    int *places;                /* for each of named's columns: the table's, or -1 for a computed one */
    const Column **fillers;     /* for each of the table's columns: whose default applies */
    ExprList filters;           /* the views' WHERE clauses */
    LIST(ViewCondition) checks; /* those of them that new rows must satisfy */
} WriteTarget;

/* Adds its range to the scope, without showing it. */
MUST_USE WriteTarget *target_open(Scope *scope, const CatalogEntry *named, Privileges needs, int position);
/* Its rows, through the views' filters. */
const Plan *target_rows(Scope *scope, const WriteTarget *target);
/* Adds aliases that give the target's columns these values, for a plan that does not have its scan. */
void target_bind(Context *cx, const WriteTarget *target, ExprList values, ExprList *list);
/* An expression that the catalog keeps for `owner` as text, over a row of the table if one is given. */
MUST_USE const Expr *resolve_stored(Analyzer *an, const CatalogEntry *owner, const char *sql, const CatalogEntry *table,
                                    ExprList row);
/* The default of `filler`, a column of the table or of a view over it, or else that of the field's domain. */
MUST_USE const Expr *resolve_default(Analyzer *an, const CatalogEntry *table, const Column *filler, const Field *field);
MUST_USE const Expr *target_default(Analyzer *an, const WriteTarget *target, size_t column);

/* assignments.c. A new row has an item for each column of the table; NULL stands for its default. */

/* A column, or a part of one, that is given a value. */
typedef struct Destination {
    int column;       /* of the table */
    const Expr *part; /* as parsed; NULL for the whole */
    Field field;      /* what the value must be */
} Destination;
typedef LIST(Destination) Destinations;

/* With no names, they are the target's first `width` columns. */
MUST_USE bool resolve_destinations(Scope *scope, const WriteTarget *target, ExprList names, size_t width, int position,
                                   Destinations *destinations);
/* A resolved value, or a parsed one that may be DEFAULT, as the destination takes it. */
MUST_USE const Expr *admit_value(Scope *scope, const WriteTarget *target, const Destination *destination,
                                 const Expr *value, Overriding overriding);
/* The new row of an insert. */
MUST_USE bool inserted_row(Scope *scope, const WriteTarget *target, Destinations destinations, ExprList values,
                           ExprList *row);
/* The new row of an update. Marks the columns that it may change. */
MUST_USE bool updated_row(Scope *scope, const WriteTarget *target, AssignmentList assignments, bool *assigned,
                          ExprList *row);

/* parts.c */

/* Turns a column's field into that of the part. */
MUST_USE bool narrow_to_part(Context *cx, const Expr *part, Field *field);
/* What the column's value becomes when the part, which may be NULL for the whole, is given this one. */
MUST_USE const Expr *replace_part(Scope *scope, const Expr *part, const Expr *whole, const Expr *value);

/* changes.c */

/* What RETURNING needs besides the new rows. */
typedef struct Returned {
    ExprList list;
    const WriteTarget *target, *old, *new;
    const Expr *merge_action;
    LIST(size_t) old_columns; /* of the table */
    ExprList others;          /* columns of the statement's other ranges */
} Returned;

typedef struct Change {
    const Expr *action, *row_id; /* a WriteKind; NULL when there is no existing row */
    ExprList old, row;           /* `old` is empty when there is none */
} Change;

/* Call before the other ranges are planned, since it may ask more of them. */
MUST_USE bool resolve_returning(Scope *scope, const Returning *returning, const WriteTarget *target, WriteKind kind,
                                Returned *returned);
/* A plan with the columns of Write.changes. */
MUST_USE const Plan *plan_changes(Scope *scope, const WriteTarget *target, const Change *change,
                                  const Returned *returned, const Plan *input);
/* Sets write->returning and write->written, once write->changes is there. */
void plan_returning(Scope *scope, const Returned *returned, Write *write);

/* on_conflict.c. Two steps, with RETURNING resolved between them. */
typedef struct ConflictAction {
    ConflictPlan *plan;
    const WriteTarget *target, *excluded;
    ExprList row;
    const Expr *where;
} ConflictAction;
MUST_USE bool resolve_conflict_action(Scope *scope, const ConflictClause *clause, const WriteTarget *target,
                                      Write *write, ConflictAction *action);
MUST_USE bool plan_conflict_action(Scope *scope, const ConflictAction *action, const Returned *returned);

/* merge.c */
MUST_USE bool resolve_merge(Scope *scope, const Plan *parsed, const WriteTarget *target, Write *write,
                            Returned *returned);
Privileges merge_needs(const WriteBlock *block);
