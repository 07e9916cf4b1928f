/* What the parser makes of queries: the payloads of EXPR_UNRESOLVED and PLAN_UNRESOLVED nodes.
 * Every node of a parsed tree is unresolved. Absent parts are NULL or empty, and positions are as in Error.
 * Syntax that PostgreSQL defines as an operator or a function arrives as one: LIKE is ~~, SIMILAR TO is ~ over
 * similar_to_escape(), AT TIME ZONE is timezone(), and so on for EXTRACT, SUBSTRING, TRIM and CURRENT_DATE. */
#pragma once
#include "engine/plan/plan.h"

/* Folded to lower case unless quoted, and cut to 63 bytes. */
typedef struct Identifier {
    const char *text;
    int position;
    bool quoted;
} Identifier;
typedef LIST(Identifier) IdentifierList;

typedef struct QualifiedName {
    const char *database, *schema, *name;
    int position;
} QualifiedName;
typedef LIST(QualifiedName) QualifiedNameList;

/* SQL's spellings are translated: DOUBLE PRECISION is pg_catalog.float8, and CHAR is pg_catalog.bpchar(1). */
typedef struct TypeName {
    QualifiedName name;
    /* For typmod_input(). An interval's hold its fields, so INTERVAL '1' YEAR needs its typmod during input(). */
    LIST(int64_t) modifiers;
    bool is_array;
} TypeName;
typedef LIST(const TypeName *) TypeNameList;

/* A column of a function's result, or of a composite type. */
typedef struct TypedColumn {
    Identifier name;
    const TypeName *type;
    QualifiedName collation;
} TypedColumn;
typedef LIST(TypedColumn) TypedColumnList;

typedef struct WindowSpec {
    const char *name;  /* in a WINDOW clause: the name it defines */
    const char *base;  /* the window that it names or refines */
    bool is_reference; /* OVER base, without parentheses: the frame is inherited too */
    ExprList partition;
    ExprList order; /* UNRESOLVED_SORT_KEYs */
    bool has_frame;
    Frame frame; /* the default frame when it has none */
    const Expr *start_offset, *end_offset;
    int position;
} WindowSpec;
typedef LIST(const WindowSpec *) WindowSpecList;

/* The comments name the node's `args`, and the members of UnresolvedExpr that it uses. */
typedef enum {
    UNRESOLVED_LITERAL,             /* .literal */
    UNRESOLVED_PARAMETER,           /* .parameter */
    UNRESOLVED_COLUMN,              /* .parts: a, t.a, s.t.a */
    UNRESOLVED_STAR,                /* .parts, the qualifier: none for *, one for t.* */
    UNRESOLVED_FIELD,               /* (args[0]).name; a NULL .name.name is (args[0]).* */
    UNRESOLVED_SUBSCRIPT,           /* args[0] and .subscripts: all of a[1][2:3] */
    UNRESOLVED_OPERATOR,            /* .name, with one (prefix) or two args; != is spelled <> */
    UNRESOLVED_AND,                 /* two or more args */
    UNRESOLVED_OR,                  /* two or more args */
    UNRESOLVED_NOT,                 /* args[0] */
    UNRESOLVED_IS_NULL,             /* args[0]; .negated, as for the next six */
    UNRESOLVED_IS_TRUE,             /* args[0] */
    UNRESOLVED_IS_FALSE,            /* args[0] */
    UNRESOLVED_IS_UNKNOWN,          /* args[0] */
    UNRESOLVED_IS_DISTINCT,         /* two args */
    UNRESOLVED_BETWEEN,             /* value, low, high; .symmetric */
    UNRESOLVED_IN_LIST,             /* value, items... */
    UNRESOLVED_QUANTIFIED,          /* args[0] .name ANY (the array args[1]), or ALL if .all */
    UNRESOLVED_QUANTIFIED_SUBQUERY, /* args[0] .name ANY or ALL (.query). IN is = ANY, and NOT IN is NOT over that */
    UNRESOLVED_SCALAR_SUBQUERY,     /* .query */
    UNRESOLVED_EXISTS,              /* .query */
    UNRESOLVED_ARRAY_SUBQUERY,      /* .query */
    UNRESOLVED_CALL,                /* .name(args) and .call */
    UNRESOLVED_NAMED_ARGUMENT,      /* .name => args[0], among a call's args */
    UNRESOLVED_CAST,                /* args[0] and .type; also a typed literal */
    UNRESOLVED_COLLATE,             /* args[0] and .name */
    UNRESOLVED_CASE,                /* the operand if .has_operand, then pairs of WHEN and THEN, then ELSE (or NULL) */
    UNRESOLVED_COALESCE,            /* args */
    UNRESOLVED_NULLIF,              /* two args */
    UNRESOLVED_GREATEST,            /* args */
    UNRESOLVED_LEAST,               /* args */
    UNRESOLVED_ROW,                 /* args; .row_keyword */
    UNRESOLVED_ARRAY,               /* args; an inner [..] is an UNRESOLVED_ARRAY too */
    UNRESOLVED_GROUPING,            /* GROUPING(args) */
    UNRESOLVED_DEFAULT,             /* parsed anywhere; valid only as a whole value in INSERT, UPDATE and MERGE */
    UNRESOLVED_ALIAS,               /* args[0] AS .name, at the top of a select or RETURNING list */
    UNRESOLVED_SORT_KEY,            /* args[0] and .sort; USING < and USING > arrive as directions */
    UNRESOLVED_ROLLUP,              /* these three are items of GROUP BY: args, where (a, b) is an UNRESOLVED_ROW */
    UNRESOLVED_CUBE,
    UNRESOLVED_GROUPING_SETS, /* args are items of GROUP BY again. The empty set, (), is a row of no args */
} UnresolvedExprKind;

typedef enum {
    LITERAL_NULL,
    LITERAL_BOOL,    /* .integer */
    LITERAL_INTEGER, /* .integer; a minus sign before a number is part of it */
    LITERAL_NUMBER,  /* .text, as numeric input: it has a point or an exponent, or does not fit in 64 bits */
    LITERAL_STRING,  /* .text, with escapes undone */
    LITERAL_BITS,    /* .text: "b0101" or "x1F" */
} LiteralKind;

typedef struct Subscript {
    const Expr *lower, *upper; /* a[i] has only `upper` */
    bool is_slice;
} Subscript;

typedef struct CallSyntax {
    bool star; /* count(*) */
    bool distinct;
    bool variadic;     /* the last argument is marked VARIADIC */
    bool within_group; /* `order` came from WITHIN GROUP */
    bool is_syntax;    /* the parser chose the name, so INTERNAL functions are candidates */
    ExprList order;    /* UNRESOLVED_SORT_KEYs */
    const Expr *filter;
    const WindowSpec *over;
    const char *label; /* the output column's name, if it is not the function's: USER calls current_user() */
} CallSyntax;

typedef struct UnresolvedExpr {
    UnresolvedExprKind kind;
    bool negated, symmetric, all, has_operand, row_keyword;
    QualifiedName name;
    union {
        struct {
            LiteralKind kind;
            int64_t integer;
            Text text;
        } literal;
        size_t parameter; /* from 1, as written; $0 is passed on */
        IdentifierList parts;
        LIST(Subscript) subscripts;
        const Plan *query;
        CallSyntax call;
        const TypeName *type;
        struct {
            bool descending, nulls_first;
        } sort;
    };
} UnresolvedExpr;

static inline bool expr_is_unresolved(const Expr *expr, UnresolvedExprKind kind)
{
    return expr->kind == EXPR_UNRESOLVED && expr->unresolved->kind == kind;
}

typedef enum { MATERIALIZE_DEFAULT, MATERIALIZE_ALWAYS, MATERIALIZE_NEVER } Materialize;

typedef struct CommonTable {
    Identifier name;
    IdentifierList columns;
    Materialize materialize;
    const Plan *query; /* may be a write */
    struct {
        IdentifierList by; /* empty without a SEARCH clause */
        bool breadth_first;
        Identifier sequence_column;
    } search;
    struct {
        IdentifierList by; /* empty without a CYCLE clause */
        Identifier mark_column, path_column;
        const Expr *mark_value, *mark_default; /* true and false unless given */
    } cycle;
    int end; /* the position of the parenthesis after its query */
} CommonTable;

typedef struct WithClause {
    bool recursive;
    LIST(const CommonTable *) tables;
    int position;
} WithClause;

/* FOR UPDATE and its kin. */
typedef struct RowLock {
    enum { ROW_LOCK_KEY_SHARE, ROW_LOCK_SHARE, ROW_LOCK_NO_KEY_UPDATE, ROW_LOCK_UPDATE } strength;
    enum { ROW_LOCK_WAIT, ROW_LOCK_NOWAIT, ROW_LOCK_SKIP_LOCKED } wait;
    QualifiedNameList tables;
} RowLock;
typedef LIST(RowLock) RowLockList;

/* What may follow any query. */
typedef struct QueryTail {
    ExprList order;             /* UNRESOLVED_SORT_KEYs */
    const Expr *limit, *offset; /* LIMIT ALL is a NULL literal */
    bool with_ties;
    RowLockList locks;
} QueryTail;

typedef struct TableAlias {
    Identifier name;
    IdentifierList columns;
} TableAlias;

typedef struct TableSample {
    QualifiedName method;
    ExprList args;
    const Expr *seed;
} TableSample;

typedef struct TableFunction {
    const Expr *call;        /* usually an UNRESOLVED_CALL; COALESCE, CAST and the like are allowed too */
    TypedColumnList columns; /* AS (a int, b text) */
} TableFunction;
typedef LIST(TableFunction) TableFunctionList;

/* SET a = x, or SET (a, b) = row. A target is an UNRESOLVED_COLUMN of one part, perhaps under fields and subscripts. */
typedef struct Assignment {
    ExprList targets;
    bool is_multiple;
    const Expr *value;
} Assignment;
typedef LIST(Assignment) AssignmentList;

/* One key of an index, as CREATE INDEX and ON CONFLICT name it. */
typedef struct IndexElement {
    const Expr *expr; /* an UNRESOLVED_COLUMN of one part for a plain column */
    Text source;      /* of expr */
    QualifiedName collation, operator_class;
    bool descending, nulls_first;
} IndexElement;
typedef LIST(IndexElement) IndexElementList;

typedef struct ConflictClause {
    IndexElementList keys;
    const Expr *key_predicate;
    const char *constraint;
    AssignmentList assignments; /* none for DO NOTHING */
    const Expr *where;
    int position;
} ConflictClause;

typedef enum { OVERRIDING_NOTHING, OVERRIDING_SYSTEM_VALUE, OVERRIDING_USER_VALUE } Overriding;

typedef struct MergeClause {
    enum { WHEN_MATCHED, WHEN_NOT_MATCHED_BY_TARGET, WHEN_NOT_MATCHED_BY_SOURCE } when;
    const Expr *condition;
    enum { THEN_NOTHING, THEN_INSERT, THEN_UPDATE, THEN_DELETE } action;
    AssignmentList assignments; /* UPDATE */
    ExprList columns, values;   /* INSERT; no values for DEFAULT VALUES */
    Overriding overriding;
    int position;
} MergeClause;
typedef LIST(const MergeClause *) MergeClauseList;

typedef struct Returning {
    ExprList targets;
    const char *old_alias, *new_alias; /* WITH (OLD AS ..., NEW AS ...) */
} Returning;

/* The comments name the node's `children`, and the member of UnresolvedPlan that it uses. */
typedef enum {
    /* Queries, with .with and .tail. TABLE t arrives as SELECT * FROM t. */
    UNRESOLVED_SELECT,        /* the FROM list; .select */
    UNRESOLVED_VALUES,        /* .values */
    UNRESOLVED_SET_OPERATION, /* two queries; .set. A long chain nests on the left */
    /* Items of FROM, with .alias. */
    UNRESOLVED_TABLE,          /* .table */
    UNRESOLVED_FILE,           /* FROM 'people.csv'; .path */
    UNRESOLVED_DERIVED_TABLE,  /* one query; .lateral */
    UNRESOLVED_TABLE_FUNCTION, /* .function; .lateral */
    UNRESOLVED_JOIN,           /* two items; .join */
    /* Writes, with .with and .write. */
    UNRESOLVED_INSERT, /* the query, or none for DEFAULT VALUES */
    UNRESOLVED_UPDATE, /* the FROM list */
    UNRESOLVED_DELETE, /* the USING list */
    UNRESOLVED_MERGE,  /* the source item */
} UnresolvedPlanKind;

typedef struct SelectBlock {
    bool distinct; /* also set with DISTINCT ON */
    ExprList distinct_on;
    ExprList targets; /* may be empty */
    const Expr *where;
    ExprList group_by;
    bool group_distinct; /* GROUP BY DISTINCT */
    const Expr *having;
    WindowSpecList windows;
} SelectBlock;

typedef struct WriteBlock {
    QualifiedName table; /* its alias is the node's */
    ExprList columns;    /* INSERT: targets, as in an Assignment */
    Overriding overriding;
    const ConflictClause *on_conflict;
    AssignmentList assignments; /* UPDATE */
    const Expr *where;          /* UPDATE, DELETE; the ON condition of MERGE */
    MergeClauseList clauses;
    Returning returning;
} WriteBlock;

typedef struct UnresolvedPlan {
    UnresolvedPlanKind kind;
    int position;
    const WithClause *with;
    QueryTail tail;
    TableAlias alias;
    bool lateral;
    union {
        SelectBlock select;
        struct {
            LIST(ExprList) rows; /* their lengths may differ */
        } values;
        struct {
            SetOperator op;
            bool all;
        } set;
        struct {
            QualifiedName name;
            const TableSample *sample;
        } table;
        const char *path;
        struct {
            TableFunctionList calls; /* unnest(a, b) arrives as one call */
            bool rows_from, ordinality;
            TypedColumnList columns; /* AS t (a int, b text) */
        } function;
        struct {
            JoinKind kind; /* INNER (CROSS too), LEFT, RIGHT or FULL */
            bool natural;
            const Expr *condition;
            IdentifierList using_columns;
            const char *using_alias;
        } join;
        WriteBlock write;
    };
} UnresolvedPlan;

static inline bool plan_is_unresolved(const Plan *plan, UnresolvedPlanKind kind)
{
    return plan->kind == PLAN_UNRESOLVED && plan->unresolved->kind == kind;
}

static inline bool plan_is_unresolved_write(const Plan *plan)
{
    return plan->kind == PLAN_UNRESOLVED && plan->unresolved->kind >= UNRESOLVED_INSERT;
}

/* "schema.name", with the parts that were given and no quoting, as error messages show it. */
const char *qualified_name_text(Context *cx, QualifiedName name);

/* For expr_print(): the whole expression, such as ('age >= 13). */
void unresolved_expr_print(Context *cx, const Expr *expr, Buffer *out);
/* For plan_print(): writes the node's line, with no indent or newline, and returns the nodes to draw below it.
 * A query is shown a clause at a time, so these are not its `children`. */
PlanList unresolved_plan_describe(Context *cx, const Plan *plan, Buffer *line);
