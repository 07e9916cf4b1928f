/* Statements that have been analyzed, and the pool that lets a repeated text skip that work and keep its plans. */
#pragma once
#include "engine/session/session.h"

/* A text and its parsed statements. */
typedef struct Script {
    Shared shared;
    Arena arena;
    Text text;
    StatementList statements;
} Script;

/* A copy of the text, not yet parsed, held by cx->arena. */
Script *script_create(Context *cx, Text sql);
MUST_USE bool script_parse(Context *cx, Script *script);

/* One statement as analyzed under one catalog and one session's settings. One session uses it at a time; when its
 * last reference goes, it may pass to the pool. */
typedef struct Compiled {
    Shared shared;
    Arena arena;
    Script *script;
    const Statement *statement; /* NULL for an empty one */
    TypeList declared;          /* the parameter types that it was given; NULL where they were left open */
    bool infers;                /* it may have parameters beyond those */
    TypeList parameters;
    ResultShape shape;
    Runnable *runnable; /* of a query or a write */

    const Tree *catalog;
    Oid user;
    uint64_t environment;
    uint64_t tick; /* the session's, when its files were last known to be unchanged */
    bool reads_files;

    struct PlanPool *pool; /* NULL if it may not go there */
    uint64_t hash;
} Compiled;

/* These are held by cx->arena, and NULL after an error. The transaction must have a snapshot. */
Compiled *compile(Context *cx, Script *script, const Statement *statement, TypeList declared, bool infers);
/* The same one if it is still good, else a new one with the same parameters. 0A000 if its columns have changed. */
Compiled *compiled_current(Context *cx, Compiled *compiled);
MUST_USE bool require_same_shape(Context *cx, const ResultShape *a, const ResultShape *b);

typedef struct PlanPool PlanPool;
/* It lives in the arena. */
PlanPool *plan_pool_create(Arena *arena);
/* The statement with this whole text, as the session would compile it now; else NULL. Held by cx->arena. */
Compiled *plan_pool_take(Context *cx, Text sql, TypeList declared, bool infers);
/* For compiled.c. The pool takes over the statement, and returns one for the caller to destroy, or NULL. */
Compiled *plan_pool_give(PlanPool *pool, Compiled *compiled);
uint64_t plan_pool_hash(Text sql, uint64_t environment);
uint64_t session_environment(const Session *session);
void compiled_destroy(Compiled *compiled);

typedef enum {
    RUNS_WHEN_FAILED = 1 << 0, /* in a failed transaction too */
    RUNS_UNPINNED = 1 << 1,    /* reads no table, so does not fix the transaction's snapshot */
    RUNS_ONCE = 1 << 2,        /* changes the session, so cannot be undone and run again */
    RUNS_WRITING = 1 << 3,     /* refused in a read-only transaction */
    RUNS_IN_BLOCK = 1 << 4,    /* refused outside a transaction block */
} RunFlags;

/* statements.c: how each kind of statement runs. */
typedef struct StatementRule {
    const char *tag;
    CommandFunction run; /* NULL for those that the portal runs itself */
    RunFlags flags;
    bool (*columns)(Context *cx, const Statement *statement, FieldList *columns); /* if it returns rows */
} StatementRule;
const StatementRule *statement_rule(const Statement *statement);
