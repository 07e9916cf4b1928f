/* Parsed statements. Absent parts are NULL or empty. Every Text points into the script that was parsed.
 * Clauses that only tune PostgreSQL's storage (TABLESPACE, SET STORAGE, CONCURRENTLY, ONLY) are dropped, and
 * those for features that Catalpa lacks (INHERITS, PARTITION BY, EXCLUDE) are refused by the parser. */
#pragma once
#include "engine/plan/unresolved.h"

typedef struct Statement Statement;
typedef LIST(const Statement *) StatementList;

/* What the catalog keeps as text, to be parsed again by parse_expression() or parse_script(). */
typedef struct StoredExpr {
    const Expr *expr;
    Text source;
} StoredExpr;

typedef struct StoredQuery {
    const Plan *plan;
    Text source;
} StoredQuery;

typedef LIST(const char *) StringList;

/* A name and its value in a list of options. Words, strings and numbers all arrive as text. */
typedef struct StatementOption {
    const char *name;
    const char *value; /* NULL when there is none; "*" for a star */
    StringList list;   /* instead of a value: (a, b) */
    int position;
} StatementOption;
typedef LIST(StatementOption) StatementOptions;

/* A role. PUBLIC is the name "public". */
typedef struct RoleName {
    enum { ROLE_NAME_NONE, ROLE_NAME_GIVEN, ROLE_NAME_CURRENT_USER, ROLE_NAME_SESSION_USER } kind;
    const char *name;
} RoleName;
typedef LIST(RoleName) RoleNameList;

typedef enum {
    TARGET_TABLE,
    TARGET_VIEW,
    TARGET_MATERIALIZED_VIEW,
    TARGET_INDEX,
    TARGET_SEQUENCE,
    TARGET_SCHEMA,
    TARGET_TYPE,
    TARGET_DOMAIN,
    TARGET_FUNCTION,
    TARGET_ROLE,
    TARGET_DATABASE,
    TARGET_COLUMN,
    TARGET_CONSTRAINT,
} TargetKind;

/* The object that DROP, COMMENT, GRANT or ALTER names. */
typedef struct Target {
    TargetKind kind;
    QualifiedName name; /* for a column or a constraint, its table's */
    const char *member; /* the column or constraint */
    bool has_arguments; /* a function was named with its input types */
    TypeNameList arguments;
} Target;
typedef LIST(Target) TargetList;

typedef enum {
    REFERENCE_NO_ACTION,
    REFERENCE_RESTRICT,
    REFERENCE_CASCADE,
    REFERENCE_SET_NULL,
    REFERENCE_SET_DEFAULT,
} ReferenceAction;

typedef enum {
    CLAUSE_NULL,
    CLAUSE_NOT_NULL,
    CLAUSE_DEFAULT,   /* .value */
    CLAUSE_GENERATED, /* .value, .stored */
    CLAUSE_IDENTITY,  /* .always, .sequence */
    CLAUSE_CHECK,     /* .value */
    CLAUSE_PRIMARY_KEY,
    CLAUSE_UNIQUE,
    CLAUSE_FOREIGN_KEY, /* .references */
} ConstraintClauseKind;

/* A constraint of a column, a table or a domain. */
typedef struct ConstraintClause {
    ConstraintClauseKind kind;
    const char *name;
    IdentifierList columns; /* none when it is written on a column */
    StoredExpr value;
    bool stored, always;
    StatementOptions sequence; /* as for CREATE SEQUENCE, and "sequence_name" */
    bool nulls_not_distinct;
    IdentifierList include;
    const char *using_index; /* ADD PRIMARY KEY USING INDEX name */
    struct {
        QualifiedName table;
        IdentifierList columns;
        bool match_full;
        ReferenceAction on_update, on_delete;
        IdentifierList delete_columns; /* ON DELETE SET NULL (columns) */
    } references;
    bool deferrable, initially_deferred, not_valid, not_enforced;
    int position;
} ConstraintClause;
typedef LIST(const ConstraintClause *) ConstraintClauses;

typedef struct ColumnClause {
    Identifier name;
    const TypeName *type; /* serial and its kin arrive as written */
    QualifiedName collation;
    ConstraintClauses constraints;
} ColumnClause;

typedef enum {
    INCLUDING_COMMENTS = 1 << 0,
    INCLUDING_CONSTRAINTS = 1 << 1,
    INCLUDING_DEFAULTS = 1 << 2,
    INCLUDING_GENERATED = 1 << 3,
    INCLUDING_IDENTITY = 1 << 4,
    INCLUDING_INDEXES = 1 << 5,
    INCLUDING_ALL = (1 << 6) - 1,
} Including;

/* One entry of CREATE TABLE's list: exactly one of these three. */
typedef struct TableElement {
    const ColumnClause *column;
    const ConstraintClause *constraint;
    QualifiedName like;
    Including including;
} TableElement;
typedef LIST(TableElement) TableElements;

typedef enum { ON_COMMIT_UNSPECIFIED, ON_COMMIT_PRESERVE_ROWS, ON_COMMIT_DELETE_ROWS, ON_COMMIT_DROP } OnCommit;

/* CREATE TABLE in every form, SELECT INTO, and CREATE [MATERIALIZED] VIEW. */
typedef struct CreateRelation {
    QualifiedName name;
    bool temporary, unlogged;
    TableElements elements;
    const char *format;          /* USING csv; USING heap is dropped */
    StatementOptions options;    /* OPTIONS (path '...'); an unquoted nullValue arrives in lower case */
    StatementOptions parameters; /* WITH (fillfactor = 70); WITH CHECK OPTION adds "check_option" */
    OnCommit on_commit;
    StoredQuery query;           /* for a RECURSIVE view, `source` is the WITH query that it stands for */
    const Statement *execute;    /* instead of a query: AS EXECUTE name */
    IdentifierList column_names; /* for the query's columns */
    bool with_no_data;
} CreateRelation;

typedef enum {
    ALTER_ADD_COLUMN,   /* .definition; .if_not_exists */
    ALTER_DROP_COLUMN,  /* .name; .if_exists, .cascade */
    ALTER_COLUMN_TYPE,  /* .name, .definition (its type and collation), .value (USING) */
    ALTER_SET_DEFAULT,  /* .name, .value */
    ALTER_DROP_DEFAULT, /* .name, as for the next six */
    ALTER_SET_NOT_NULL,
    ALTER_DROP_NOT_NULL,
    ALTER_SET_EXPRESSION,      /* .value */
    ALTER_DROP_EXPRESSION,     /* .if_exists */
    ALTER_ADD_IDENTITY,        /* .constraint */
    ALTER_SET_IDENTITY,        /* .options: a sequence's, and "generated" ("always" or "default") */
    ALTER_DROP_IDENTITY,       /* .name; .if_exists */
    ALTER_ADD_CONSTRAINT,      /* .constraint */
    ALTER_DROP_CONSTRAINT,     /* .name; .if_exists, .cascade */
    ALTER_VALIDATE_CONSTRAINT, /* .name */
    ALTER_RENAME,              /* .new_name */
    ALTER_RENAME_COLUMN,       /* .name, .new_name */
    ALTER_RENAME_CONSTRAINT,   /* .name, .new_name */
    ALTER_SET_SCHEMA,          /* .new_name */
    ALTER_OWNER,               /* .owner */
    ALTER_SEQUENCE_OPTIONS,    /* .options */
    ALTER_ADD_LABEL,           /* .new_name, before or (.after) after the label .name; .if_not_exists */
    ALTER_RENAME_LABEL,        /* .name, .new_name */
    ALTER_TUNING,              /* SET (fillfactor = 70), SET STATISTICS and the like; .name if of a column */
} AlterActionKind;

typedef struct AlterAction {
    AlterActionKind kind;
    const char *name, *new_name;
    const ColumnClause *definition;
    const ConstraintClause *constraint;
    StoredExpr value;
    StatementOptions options;
    RoleName owner;
    bool if_exists, if_not_exists, cascade, after;
} AlterAction;
typedef LIST(const AlterAction *) AlterActions;

typedef struct FunctionParameter {
    enum { PARAMETER_IN, PARAMETER_OUT, PARAMETER_INOUT, PARAMETER_VARIADIC, PARAMETER_TABLE } mode;
    const char *name;
    const TypeName *type;
    StoredExpr default_value;
} FunctionParameter;
typedef LIST(FunctionParameter) FunctionParameters;

typedef struct CreateFunction {
    QualifiedName name;
    FunctionParameters parameters; /* the columns of RETURNS TABLE come last */
    const TypeName *result;        /* NULL for RETURNS TABLE, and with no RETURNS */
    bool returns_set;
    /* "language", "volatility" (immutable, stable, volatile), "strict" (true, false), "security" (definer, invoker),
     * "leakproof", "parallel", "cost", "rows", and "set", whose list is a setting's name and then its values. */
    StatementOptions options;
    const char *body;   /* a script; RETURN x gives "SELECT x" */
    Text standard_body; /* RETURN ... or BEGIN ATOMIC ... END as written; empty for AS '...' */
} CreateFunction;

typedef struct CopyStatement {
    QualifiedName table;
    IdentifierList columns;
    const Plan *query; /* instead of a table */
    bool is_from;
    const char *path;         /* NULL for STDIN and STDOUT */
    StatementOptions options; /* the old spellings are translated: CSV HEADER is "format" csv, "header" */
    const Expr *where;
} CopyStatement;

/* SET TIME ZONE, SCHEMA, NAMES, ROLE and SESSION AUTHORIZATION arrive as timezone, search_path, client_encoding,
 * role and session_authorization, also in SHOW and RESET. */
typedef struct SetStatement {
    const char *name;  /* NULL for ALL */
    StringList values; /* none for DEFAULT. SET TIME ZONE INTERVAL '1' HOUR gives "interval '1'" */
    bool local, from_current;
} SetStatement;

typedef enum {
    TRANSACTION_BEGIN,
    TRANSACTION_START, /* BEGIN with another command tag */
    TRANSACTION_COMMIT,
    TRANSACTION_ROLLBACK,
    TRANSACTION_SAVEPOINT,
    TRANSACTION_RELEASE,
    TRANSACTION_ROLLBACK_TO,
    TRANSACTION_SET,          /* SET TRANSACTION */
    TRANSACTION_SET_DEFAULTS, /* SET SESSION CHARACTERISTICS AS TRANSACTION */
} TransactionCommand;

typedef struct PrivilegeClause {
    const char *name; /* "select"; NULL for ALL. In a grant of roles, the role */
    IdentifierList columns;
} PrivilegeClause;
typedef LIST(PrivilegeClause) PrivilegeClauses;

typedef struct GrantStatement {
    bool revoke;
    PrivilegeClauses privileges;
    TargetKind kind;    /* TARGET_TABLE stands for any relation */
    TargetList targets; /* schemas if `all_in_schema` or `defaults` */
    bool all_in_schema;
    bool defaults; /* ALTER DEFAULT PRIVILEGES [FOR ROLE owners] [IN SCHEMA targets] */
    RoleNameList owners;
    RoleNameList grantees;
    bool grant_option;        /* WITH GRANT OPTION, or REVOKE GRANT OPTION FOR */
    StatementOptions options; /* of roles: "admin", "inherit", "set"; in REVOKE, the one OPTION FOR */
} GrantStatement;

/* The comments name the member of Statement that it uses. */
typedef enum {
    STATEMENT_QUERY,   /* .query: a SELECT, or a write */
    STATEMENT_EXPLAIN, /* .explain */
    STATEMENT_COPY,    /* .copy */

    STATEMENT_CREATE_TABLE,              /* .relation; so is CREATE VIEW ... USING csv */
    STATEMENT_CREATE_VIEW,               /* .relation */
    STATEMENT_CREATE_MATERIALIZED_VIEW,  /* .relation */
    STATEMENT_REFRESH_MATERIALIZED_VIEW, /* .relation: name and with_no_data */
    STATEMENT_CREATE_SCHEMA,             /* .schema */
    STATEMENT_CREATE_INDEX,              /* .index */
    STATEMENT_CREATE_SEQUENCE,           /* .sequence */
    STATEMENT_CREATE_ENUM,               /* .type: name and labels */
    STATEMENT_CREATE_COMPOSITE,          /* .type: name and fields */
    STATEMENT_CREATE_RANGE,              /* .type: name, and as fields its attributes, whose values are read as types */
    STATEMENT_CREATE_DOMAIN,             /* .type: name and base */
    STATEMENT_CREATE_FUNCTION,           /* .function */
    STATEMENT_ALTER,                     /* .alter */
    STATEMENT_DROP,                      /* .targets, all of one kind; DROP ROLE too */
    STATEMENT_COMMENT,                   /* .comment */
    STATEMENT_TRUNCATE,                  /* .tables */
    STATEMENT_LOCK,                      /* .tables */
    STATEMENT_MAINTENANCE,               /* .tables: VACUUM, ANALYZE, CHECKPOINT, REINDEX, CLUSTER */

    STATEMENT_SET,             /* .set */
    STATEMENT_RESET,           /* .set */
    STATEMENT_SHOW,            /* .set */
    STATEMENT_SET_CONSTRAINTS, /* .constraints */
    STATEMENT_TRANSACTION,     /* .transaction */
    STATEMENT_DISCARD,         /* .name: "all", "plans", "sequences" or "temp" */
    STATEMENT_UNLISTEN,        /* nothing: no session listens, but connection pools send it */
    STATEMENT_PREPARE,         /* .prepare */
    STATEMENT_EXECUTE,         /* .execute */
    STATEMENT_DEALLOCATE,      /* .name; NULL for ALL */
    STATEMENT_DECLARE,         /* .declare */
    STATEMENT_FETCH,           /* .fetch; MOVE too */
    STATEMENT_CLOSE,           /* .name; NULL for ALL */

    STATEMENT_CREATE_ROLE, /* .role */
    STATEMENT_ALTER_ROLE,  /* .role */
    STATEMENT_GRANT,       /* .grant; REVOKE too */
    STATEMENT_GRANT_ROLE,  /* .grant */

    STATEMENT_CACHE,         /* .cache */
    STATEMENT_UNCACHE,       /* .table */
    STATEMENT_CLEAR_CACHE,   /* nothing */
    STATEMENT_REFRESH_TABLE, /* .table */
    STATEMENT_SHOW_TABLES,   /* nothing */
    STATEMENT_DESCRIBE,      /* .table */
    STATEMENT_KIND_COUNT
} StatementKind;

struct Statement {
    StatementKind kind;
    Text source;            /* without its semicolon, and without white space and comments at either end */
    size_t parameter_count; /* the highest $n in it; PREPARE and CREATE FUNCTION keep theirs to themselves */
    bool if_exists, if_not_exists, or_replace, cascade;
    union {
        const Plan *query;
        struct {
            StatementOptions options; /* EXPLAIN EXTENDED is "extended"; so for cost, codegen, analyze, verbose */
            const Statement *statement;
        } explain;
        CopyStatement copy;
        CreateRelation relation;
        struct {
            const char *name; /* NULL to take the owner's */
            RoleName owner;
            StatementList elements;
        } schema;
        struct {
            const char *name, *method;
            QualifiedName table;
            bool unique, nulls_not_distinct;
            IndexElementList keys;
            IdentifierList include;
            StoredExpr predicate;
        } index;
        struct {
            QualifiedName name;
            bool temporary;
            /* "as" (pg_type's name), "increment", "minvalue" and "maxvalue" (no value for NO), "start", "restart",
             * "cache", "cycle" (true, false), "owned_by" (a list: the column's dotted name, or "none"). */
            StatementOptions options;
        } sequence;
        struct {
            QualifiedName name;
            StringList labels;
            TypedColumnList fields;
            const ColumnClause *base;
        } type;
        CreateFunction function;
        struct {
            Target target;
            AlterActions actions;
        } alter;
        TargetList targets;
        struct {
            Target target;
            const char *text; /* NULL removes it */
        } comment;
        struct {
            QualifiedNameList names;
            bool restart_identity; /* TRUNCATE */
            const char *mode;      /* LOCK: "access exclusive"; MAINTENANCE: the command, "VACUUM" */
            bool nowait;
        } tables;
        SetStatement set;
        struct {
            QualifiedNameList names; /* none for ALL */
            bool deferred;
        } constraints;
        struct {
            TransactionCommand command;
            /* "transaction_isolation" ("read committed"), "transaction_read_only", "transaction_deferrable" (on, off)
             */
            StatementOptions modes;
            const char *savepoint;
            bool chain;
        } transaction;
        const char *name;
        struct {
            const char *name;
            TypeNameList types;
            const Statement *statement;
        } prepare;
        struct {
            const char *name;
            ExprList args;
        } execute;
        struct {
            const char *name;
            bool binary, scroll, no_scroll, hold;
            const Statement *statement;
        } declare;
        struct {
            const char *name;
            bool move;
            enum { FETCH_FORWARD, FETCH_BACKWARD, FETCH_ABSOLUTE, FETCH_RELATIVE } direction;
            int64_t count; /* may be negative; INT64_MAX for ALL */
        } fetch;
        struct {
            RoleName name;
            /* "superuser", "createdb", "createrole", "inherit", "login", "replication", "bypassrls" (true, false;
             * CREATE USER adds "login" unless it is given), "password" (no value for NULL), "connection_limit",
             * "valid_until", and the lists "in_role", "role" and "admin". */
            StatementOptions options;
            const SetStatement *setting; /* instead: ALTER ROLE ... SET or RESET */
        } role;
        GrantStatement grant;
        struct {
            QualifiedName name;
            bool lazy;
            StoredQuery query;
        } cache;
        QualifiedName table;
    };
};
