/* The analyzer: from the parser's unresolved trees to resolved ones, with PostgreSQL's rules for scopes, types and
 * overloads. Results are in cx->arena. Each function fails with the SQLSTATE and position that PostgreSQL gives. */
#pragma once
#include "engine/catalog/entry.h"
#include "engine/plan/unresolved.h"

typedef struct Write Write;
typedef LIST(const Type *) TypeList;

/* A table or view that a statement names. */
typedef struct RelationUse {
    const CatalogEntry *relation;
    const CatalogEntry *view; /* the view whose text names it; NULL for the statement itself */
    Privileges needs;
    bool *columns; /* which of its columns are read, by position */
} RelationUse;

/* One statement's analysis. The caller sets the first group and zeroes the rest. */
typedef struct Analysis {
    TypeList parameters;   /* of $1, $2, ...; NULL for one left to inference. Complete afterwards */
    bool infer_parameters; /* the statement may use more than were declared */

    /* Optional: the SQL function whose body the statement is in, with its arguments as the parameters. If the
     * statement `yields_result`, its rows (or RETURNING's) become one value: the function's, or for a set an array. */
    const CatalogEntry *function;
    bool yields_result;

    LIST(RelationUse *) uses;
    OidList dependencies;       /* the user's types and functions that the statement itself names */
    LIST(const Write *) writes; /* data-modifying CTEs: run them first, in order, all on the statement's snapshot */
    bool runs_functions;        /* it calls a SQL function that runs statements of its own, which may write */
    bool names_files;           /* it reads a file by its path, so the result is good for one execution only */
} Analysis;

/* SELECT, VALUES, TABLE or a set operation. The plan's output has the result's names, types and typmods. */
MUST_USE const Plan *analyze_query(Context *cx, Analysis *analysis, const Plan *parsed);

/* Where an expression stands alone. That decides what it may hold, and how errors name the place. */
typedef enum {
    STANDALONE_DEFAULT,
    STANDALONE_CHECK, /* boolean */
    STANDALONE_GENERATED,
    STANDALONE_INDEX,
    STANDALONE_INDEX_PREDICATE, /* boolean */
    STANDALONE_TRANSFORM,       /* ALTER COLUMN ... USING */
    STANDALONE_ARGUMENT,        /* of EXECUTE */
    STANDALONE_COPY_WHERE,      /* boolean */
} StandalonePlace;

typedef struct Standalone {
    StandalonePlace place;
    const char *table;         /* optional: a name that may qualify the columns */
    ExprList columns;          /* the EXPR_COLUMNs that it may refer to, by their names */
    const Field *target;       /* optional: the result is coerced for assignment to this */
    const CatalogEntry *owner; /* optional: the entry that keeps the expression, whose bindings apply */
} Standalone;
MUST_USE const Expr *analyze_expression(Context *cx, Analysis *analysis, const Standalone *standalone,
                                        const Expr *parsed);

/* Sets all of the field but its name, and a collation that it has already. */
MUST_USE bool analyze_type_name(Context *cx, Analysis *analysis, const TypeName *name, Field *field);

/* What a column of the table has when it is given no value. */
MUST_USE const Expr *analyze_default(Context *cx, const CatalogEntry *table, const Column *column);

/* A resolved value as INSERT would store it in the column; 42804 if no assignment cast leads there. */
MUST_USE const Expr *coerce_for_assignment(Context *cx, const Expr *value, const Field *column);

/* The type that a value of `type` has in a result or a new table: text for unknown. */
const Type *type_for_result(const Type *type);

/* A write is a query that yields changes, one to a row, in these columns. Values are complete: defaults, identity and
 * generated columns are computed, and all have their column's type and typmod. Constraints are not checked. */
enum {
    CHANGE_ACTION, /* int4: a WriteKind other than WRITE_MERGE. Only MERGE mixes them */
    CHANGE_ROW_ID, /* int8; NULL for an insert. UPDATE FROM, DELETE USING and MERGE may name a row twice */
    CHANGE_VALUES  /* and on: the new row (NULLs for a delete), then whatever RETURNING needs besides */
};
typedef enum { WRITE_INSERT, WRITE_UPDATE, WRITE_DELETE, WRITE_MERGE } WriteKind;
const char *write_kind_name(WriteKind kind);

/* A stand-in is a Relation that has columns and no rows of its own. Before a plan that scans one is run, whoever runs
 * the write replaces it with a relation that holds the rows described. */
typedef struct ConflictPlan {
    bool *arbiters;       /* for each of the table's `indexes`, whether a conflict in it is handled */
    const Relation *rows; /* DO UPDATE: a stand-in for the conflicts: row id, existing row, then proposed row */
    const Plan *changes;  /* DO UPDATE: reads `rows`, and has the columns of Write.changes. NULL for DO NOTHING */
} ConflictPlan;

/* In Analysis.writes, one with no table only computes `returning`: a volatile CTE that several plans read. */
struct Write {
    WriteKind kind;
    const CatalogEntry *table; /* for an updatable view, the table below it */
    const Plan *changes;
    const bool *assigned; /* which columns an update may change */
    bool may_repeat;      /* it joins, so a row may be named twice */
    const ConflictPlan *on_conflict;

    const Plan *returning;   /* optional: reads `written` */
    const Relation *written; /* a stand-in for the rows of `changes` (and of ON CONFLICT's) that took effect */
    const Relation *result;  /* of a CTE with RETURNING: a stand-in for the rows of `returning` */
};

/* INSERT, UPDATE, DELETE or MERGE. */
MUST_USE const Write *analyze_write(Context *cx, Analysis *analysis, const Plan *parsed);
/* An INSERT of the rows of a resolved plan, for COPY FROM: its columns go to these columns of the table. */
MUST_USE const Write *analyze_load(Context *cx, Analysis *analysis, const CatalogEntry *table, const int *columns,
                                   const Plan *rows);
