/* What the catalog knows of one object. An entry is immutable once it is in a catalog: a change puts a copy in its
 * place, under the same OID. Entries refer to each other by OID, and hold expressions and queries as SQL text. */
#pragma once
#include "engine/plan/relation.h"
#include "engine/storage/shared.h"
#include "engine/types/enum.h"

enum { OID_PG_CATALOG = 11, OID_PUBLIC = 2200, OID_INFORMATION_SCHEMA = 13000, OID_SUPERUSER = 10 };
enum { OID_DATABASE = 5, OID_READ_ALL_STATS = 3375, OID_SIGNAL_BACKEND = 4200 };
enum { OID_READ_ALL_DATA = 6181, OID_WRITE_ALL_DATA = 6182 };
enum { FIRST_USER_OID = 16384, MAX_TABLE_COLUMNS = 1600, MAX_NAME_BYTES = 63 };

/* The data folder holds these numbers, and those of the other enums here: add new ones at the end. */
typedef enum {
    ENTRY_ROLE,
    ENTRY_SCHEMA,
    ENTRY_TABLE,
    ENTRY_FILE_TABLE,
    ENTRY_VIEW,
    ENTRY_MATERIALIZED_VIEW,
    ENTRY_SYSTEM_RELATION,
    ENTRY_INDEX,
    ENTRY_SEQUENCE,
    ENTRY_CONSTRAINT,
    ENTRY_ENUM,
    ENTRY_FUNCTION,
    ENTRY_DATABASE, /* the only one, which holds its privileges */
    ENTRY_COMPOSITE,
    ENTRY_DOMAIN,
    ENTRY_RANGE, /* or a multirange type */
} EntryKind;

typedef enum {
    LIFETIME_STORED,  /* across restarts */
    LIFETIME_RUN,     /* built in, or named on the command line */
    LIFETIME_SESSION, /* temporary */
} Lifetime;

/* One bit for each letter of an aclitem, in the order "arwdDxtXUCTcm". */
typedef enum {
    PRIVILEGE_INSERT = 1 << 0,
    PRIVILEGE_SELECT = 1 << 1,
    PRIVILEGE_UPDATE = 1 << 2,
    PRIVILEGE_DELETE = 1 << 3,
    PRIVILEGE_TRUNCATE = 1 << 4,
    PRIVILEGE_REFERENCES = 1 << 5,
    PRIVILEGE_TRIGGER = 1 << 6,
    PRIVILEGE_EXECUTE = 1 << 7,
    PRIVILEGE_USAGE = 1 << 8,
    PRIVILEGE_CREATE = 1 << 9,
    PRIVILEGE_TEMPORARY = 1 << 10,
    PRIVILEGE_CONNECT = 1 << 11,
    PRIVILEGE_MAINTAIN = 1 << 12,
} Privileges;

typedef struct AclItem {
    Oid grantee; /* 0 for PUBLIC */
    Oid grantor;
    Privileges privileges, grantable;
} AclItem;
typedef LIST(AclItem) Acl; /* see acl.h */

/* What ALTER DEFAULT PRIVILEGES has set for a role's new objects of one kind. */
typedef struct DefaultAcl {
    Oid schema; /* 0 for all */
    EntryKind kind;
    Acl acl;
} DefaultAcl;

typedef struct NamedValue {
    const char *name, *value;
} NamedValue;
typedef LIST(NamedValue) NamedValues;
typedef LIST(Oid) OidList;
typedef LIST(int) ColumnNumbers; /* Column.number values */
typedef LIST(const char *) NameList;

typedef enum {
    DEPENDENCY_NORMAL,    /* dropping the other needs CASCADE */
    DEPENDENCY_AUTOMATIC, /* this goes silently with the other: an index with its table */
    DEPENDENCY_INTERNAL,  /* and cannot be dropped alone: an index with its constraint */
} DependencyKind;

typedef struct Dependency {
    Oid on;
    int column; /* a Column.number of `on`, or 0 for the whole */
    DependencyKind kind;
    int from_column; /* the column of this entry whose type or default needs it, or 0 */
} Dependency;

/* What a name in an entry's text meant when it was written, so that later renaming changes nothing. */
typedef struct Binding {
    Oid oid;
    const char *schema, *name;
    bool visible;          /* the name alone found it */
    NameList column_names; /* of a relation: each one's name then, and its Column.number */
    ColumnNumbers column_numbers;
} Binding;

typedef enum { IDENTITY_NONE, IDENTITY_ALWAYS, IDENTITY_BY_DEFAULT } Identity;

typedef struct Column {
    Field field;
    int number;              /* pg_attribute.attnum: from 1, with gaps where columns were dropped */
    const char *default_sql; /* as written; see catalog_default_sql() */
    const char *generated_sql;
    bool generated_virtual; /* only for display: every generated column is stored */
    Identity identity;
    Oid sequence; /* the one that fills a serial or identity column */
    const char *not_null_name;
    const char *comment;
} Column;
typedef LIST(Column) Columns;

typedef enum { ON_COMMIT_KEEP, ON_COMMIT_EMPTY, ON_COMMIT_REMOVE } CommitAction;
typedef enum { VIEW_UNCHECKED, VIEW_CHECK_LOCAL, VIEW_CHECK_CASCADED } ViewCheck;

typedef struct IndexPart {
    int column;      /* a Column.number, or 0 for an expression */
    const char *sql; /* of the expression */
    bool descending, nulls_first;
} IndexPart;

typedef enum { RULE_PRIMARY_KEY, RULE_UNIQUE, RULE_CHECK, RULE_FOREIGN_KEY } ConstraintRule;
typedef enum { REFER_NO_ACTION, REFER_RESTRICT, REFER_CASCADE, REFER_SET_NULL, REFER_SET_DEFAULT } ReferAction;

typedef struct FunctionArgument {
    const char *name; /* optional */
    const Type *type;
    char mode;               /* as in pg_proc.proargmodes: i, o, b, v or t */
    const char *default_sql; /* optional */
    Oid domain;              /* as in Field */
} FunctionArgument;

static inline bool argument_is_input(const FunctionArgument *argument)
{
    return argument->mode != 'o' && argument->mode != 't';
}

typedef struct Membership {
    Oid role, grantor;
    bool admin, inherit, set;
} Membership;

typedef struct CatalogEntry {
    Shared shared;
    Arena arena; /* holds all that it points to */
    EntryKind kind;
    Oid oid;
    Oid parent; /* its schema; a constraint's table or domain; 0 for a role or schema */
    const char *name;
    Oid owner;
    Lifetime lifetime;
    Acl acl;
    const char *comment;
    LIST(Dependency) dependencies;
    LIST(Binding) bindings;

    /* Tables, file tables, views and system relations. */
    Columns columns;
    int last_column_number; /* the highest ever given */
    NamedValues options;    /* WITH (...), or a file table's OPTIONS */
    OidList indexes, constraints;

    union {
        struct {
            CommitAction on_commit;
        } table;
        struct {
            const char *format;
            bool inferred; /* `columns` are only those that the file had when the table was made, if known */
        } file;
        struct { /* and materialized views. The query's output has the types of `columns`, which gives the names */
            const char *sql;
            ViewCheck check;
            bool populated;
        } view;
        struct {
            const Relation *relation;
            bool is_view; /* how pg_class shows it */
        } system;
        struct {
            Oid table;
            LIST(IndexPart) keys;
            ColumnNumbers included;
            const char *predicate_sql; /* of a partial index */
            const char *method;
            bool unique, nulls_not_distinct;
            Oid constraint; /* that it enforces, or 0 */
        } index;
        struct {
            const Type *type;
            int64_t start, increment, minimum, maximum, cache;
            bool cycle;
            Oid counter; /* names its state, which is not transactional; a restart takes a new one */
            int64_t restart;
        } sequence;
        struct {
            ConstraintRule rule;
            ColumnNumbers columns;
            bool deferrable, initially_deferred, validated;
            const char *check_sql;
            Oid index; /* a key's own; for a foreign key, that of the key it refers to */
            Oid referenced_table;
            ColumnNumbers referenced_columns;
            ReferAction on_update, on_delete;
            ColumnNumbers delete_columns; /* those that ON DELETE SET changes, if not all */
            bool match_full;
        } constraint;
        struct {
            const Type *type;    /* lasts as long as the database; its array has the next OID */
            const Type *version; /* the same with this entry's name and labels */
            EnumLabelList labels;
        } enumeration;
        struct {          /* its array has the next OID, and its CHECKs are in `constraints` */
            Column value; /* the base type, NOT NULL and the default */
        } domain;
        struct {                 /* its array has the next OID */
            const Type *subtype; /* NULL for the multirange type */
            Oid partner;         /* the other of the two types */
            const Type *type;    /* these last as long as the database */
            const struct Function *constructors;
        } range;
        struct { /* LANGUAGE sql */
            LIST(FunctionArgument) arguments;
            const Type *result;
            Oid result_domain; /* as Field.domain */
            bool returns_set, strict;
            char volatility;    /* i, s or v */
            const char *body;   /* its statements */
            bool standard_body; /* written as RETURN or BEGIN ATOMIC */
        } function;
        struct {
            bool superuser, inherit, create_role, create_database, login, replication, bypass_row_security;
            int connection_limit; /* -1 for none */
            const char *verifier;
            bool expires;
            int64_t valid_until;
            LIST(Membership) member_of;
            NamedValues settings; /* ALTER ROLE ... SET */
            LIST(DefaultAcl) default_acls;
        } role;
    };
} CatalogEntry;
typedef LIST(const CatalogEntry *) EntryList;

/* Where the column with this name, or this Column.number, is in `columns`; -1 if there is none. */
int entry_column_named(const CatalogEntry *entry, const char *name);
int entry_column_numbered(const CatalogEntry *entry, int number);
FieldList entry_fields(Arena *arena, const CatalogEntry *entry);
/* Whether two functions take the same types. */
bool entry_same_arguments(const CatalogEntry *a, const CatalogEntry *b);
/* As messages say it: "table", "materialized view". */
const char *entry_kind_name(EntryKind kind);

/* Whether it holds rows of its own. */
static inline bool entry_is_stored(const CatalogEntry *entry)
{
    return entry->kind == ENTRY_TABLE || entry->kind == ENTRY_MATERIALIZED_VIEW;
}

/* Whether the index is unique over all rows, and its keys are all columns. */
bool index_is_plain_unique(const CatalogEntry *index);
