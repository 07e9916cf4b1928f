/* The insides of prepared statements and portals. */
#pragma once
#include "engine/commands/copy.h"
#include "engine/session/compiled.h"
#include "engine/session/cursor.h"

struct Prepared {
    Prepared *previous, *next;
    Compiled *compiled;
    int64_t created;
    bool from_sql;
    char name[];
};

typedef enum {
    PORTAL_READY,
    PORTAL_ROWS,
    PORTAL_COPY_IN,
    PORTAL_COPY_OUT,
    PORTAL_DONE,
    PORTAL_FAILED,
} PortalState;

struct Portal {
    Arena arena; /* which holds the portal too */
    Portal *next;
    Session *session;
    Context cx;
    const char *name;
    bool from_simple_query, running;
    uint64_t tick; /* the session's, when it was made */
    int64_t created;

    Compiled *compiled;
    const Datum *parameters;
    const Snapshot *snapshot; /* that it reads */
    ResultShape shape;
    PortalState state;
    Cursor cursor;
    Copy *copy;
    const Statement *declaration; /* DECLARE */
    bool held;                    /* it has outlived its transaction */

    /* The present run. */
    uint64_t row_limit, sent;
    const RowEncoder *encoder;
    bool encoded_by_workers;
    Arena *encoding;
    const char *tag;
    bool tag_counts_rows; /* `sent` follows the tag */
    char counted_tag[40];
};

/* prepared.c */
Prepared *prepared_require(Context *cx, const char *name);
/* Its statement, analyzed again if need be; NULL after an error. */
Compiled *prepared_current(Context *cx, Prepared *prepared);
void prepared_close_all(Session *session);
/* The statement that an EXECUTE names, held by cx->arena, and its arguments. NULL after an error. */
Compiled *execute_resolve(Context *cx, const Statement *execute, const Datum **arguments);
/* What an EXECUTE or a FETCH would return now. */
MUST_USE bool borrowed_shape(Context *cx, const Statement *statement, ResultShape *shape);
MUST_USE bool command_prepare(Context *cx, Command *command);
MUST_USE bool command_deallocate(Context *cx, Command *command);
StatementReports prepared_list(Context *cx);

/* portals.c: the session's list of them. */
/* Replaces the unnamed one. The transaction has its snapshot. NULL after 42P03. */
Portal *portal_create(Context *cx, const char *name, Compiled *compiled);
Portal *portal_find(Session *session, const char *name);
/* Closes those made at or after this tick, except one that is running and, optionally, those that are held. */
void portals_close_since(Session *session, uint64_t tick, bool spare_held);
/* Reads the cursors WITH HOLD to their ends, before a commit; and marks them after it. */
MUST_USE bool portals_exhaust_holdable(Context *cx);
void portals_hold(Session *session);
MUST_USE bool command_declare(Context *cx, Command *command);
MUST_USE bool command_fetch(Context *cx, Command *command);
MUST_USE bool command_close(Context *cx, Command *command);
StatementReports portals_list(Context *cx);

/* portal.c: running one. */
/* Runs work() in the portal's context and on its snapshot; a failure is copied to cx. */
MUST_USE bool portal_enter(Context *cx, Portal *portal, bool (*work)(Context *cx, void *argument), void *argument);
/* Runs its statement as far as it goes without anyone reading rows. `argument` is the portal. */
MUST_USE bool portal_start(Context *cx, void *argument);
