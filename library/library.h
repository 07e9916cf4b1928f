/* What the files of the library share. It reaches the engine through engine.h, as the server does. */
#pragma once
#include "engine/engine.h"
#include "library/catalpa.h"

struct catalpa_session {
    Arena arena, error_arena;
    Arena built; /* frames and columns */
    Database *database;
    Session *session;
    catalpa_rows *results;
    catalpa_error error;
    uint64_t last_name; /* numbers the names that the library makes up */
};

struct catalpa_rows {
    catalpa_session *owner;
    catalpa_rows *previous, *next;
    Arena arena;
    FieldList columns;
    catalpa_schema schema;
    BatchList batches;
    size_t exported;   /* batches that an Arrow stream has given */
    LIST(size_t) ends; /* the rows up to the end of each batch */
};

/* Runs work() under a guard, with scratch memory. A failure becomes the session's last error. */
MUST_USE bool library_call(catalpa_session *owner, bool (*work)(Context *cx, void *argument), void *argument);
/* Makes the engine's last error the context's. */
bool fail_as_session(Context *cx, const catalpa_session *owner);
/* Fails for a NULL pointer, or text that is not UTF-8. */
MUST_USE bool check_text(Context *cx, const char *text);
/* A name in double quotes; NULL after an error. */
MUST_USE const char *quoted_name(Context *cx, const char *name);

/* Runs statements, adding the rows of the last to `rows`, which may be NULL. */
MUST_USE bool run_sql(Context *cx, catalpa_session *owner, const char *sql, catalpa_rows *rows);
/* An empty result, which belongs to the session. NULL after an error. */
catalpa_rows *result_create(Context *cx, catalpa_session *owner);
void result_describe(catalpa_rows *rows, const ResultShape *shape);
void result_add(catalpa_rows *rows, Batch *batch);
/* A cell as text in cx->arena; NULL for NULL, or after an error. */
const char *result_text(Context *cx, const catalpa_rows *rows, size_t row, size_t column);
catalpa_schema schema_of_shape(Context *cx, const ResultShape *shape);

/* C values of a catalpa_type, and back. `size` matters only for CATALPA_CHARS. */
typedef struct HostType {
    const Type *type;
    size_t size;
} HostType;
/* NULL after an error. */
const HostType *host_type(Context *cx, catalpa_type type);
MUST_USE bool host_read(Context *cx, catalpa_type type, const void *place, size_t size, Datum *datum);
void host_write(Arena *arena, catalpa_type type, Value value, void *place);
