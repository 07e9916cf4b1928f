/* Catalpa as a library: PostgreSQL's SQL and Spark's DataFrames over files, tables and your own records.
 *
 *     catalpa_session *db = catalpa_open(NULL);
 *     catalpa_frame *teens = catalpa_sql(db, "SELECT name FROM 'people.csv' WHERE age BETWEEN 13 AND 19");
 *     catalpa_rows *rows = catalpa_collect(teens);
 *     if (!rows)
 *         fprintf(stderr, "%s\n", catalpa_last_error(db)->message);
 *     catalpa_close(db);
 *
 * Failure.  A call that fails returns NULL, false or -1, and catalpa_last_error() says why. A call that is given a
 *           NULL frame, column or result fails too and keeps that error, so a chain of calls needs one check.
 *           The library never prints, and never ends the process.
 * Memory.   Frames and columns belong to their session, until catalpa_clear() or catalpa_close().
 *           Every string that you pass is copied, and all text is UTF-8.
 * Threads.  One thread at a time may use a session and what came from it. Only catalpa_cancel() is for any thread. */
#ifndef CATALPA_H
#define CATALPA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct catalpa_session catalpa_session;
typedef struct catalpa_frame catalpa_frame;
typedef struct catalpa_column catalpa_column;
typedef struct catalpa_rows catalpa_rows;

/* ---- Sessions ---- */

/* Zero means the default, for each member. */
typedef struct catalpa_options {
    const char *data_dir;  /* where tables are stored; by default they last until catalpa_close() */
    const char *file_root; /* SQL reaches files only below this folder; by default the working one */
    size_t threads;        /* by default the usable cores */
    size_t memory_limit;   /* bytes, for the whole process; by default 60% of usable memory */
} catalpa_options;

typedef struct catalpa_error {
    const char *sqlstate; /* PostgreSQL's five characters */
    const char *message;
    const char *detail, *hint; /* may be NULL */
} catalpa_error;

/* `options` may be NULL. Check catalpa_last_error(): a session that could not open holds its error, fails every
 * call, and must still be closed. NULL only when there is no memory even for that. */
catalpa_session *catalpa_open(const catalpa_options *options);
/* Frees the session and all that came from it. Release its Arrow streams first. */
void catalpa_close(catalpa_session *session);
/* Frees the session's frames and columns. Tables, views and results stay. */
void catalpa_clear(catalpa_session *session);
/* The last failure, until the next; NULL if there has been none. */
const catalpa_error *catalpa_last_error(const catalpa_session *session);
/* Makes a statement that is running fail with 57014. */
void catalpa_cancel(catalpa_session *session);

/* Runs any statements now, and drops their rows. */
bool catalpa_execute(catalpa_session *session, const char *sql);

/* ---- Your data, as temporary tables ---- */

typedef enum catalpa_type {
    CATALPA_BOOL,   /* bool */
    CATALPA_INT16,  /* int16_t */
    CATALPA_INT32,  /* int32_t */
    CATALPA_INT64,  /* int64_t */
    CATALPA_FLOAT,  /* float */
    CATALPA_DOUBLE, /* double */
    CATALPA_STRING, /* const char *; a NULL pointer is SQL's NULL */
    CATALPA_CHARS,  /* char[size], ending at its first NUL if it has one; for fields only */
} catalpa_type;

typedef struct catalpa_field {
    const char *name;
    catalpa_type type;
    size_t offset, size;
} catalpa_field;
#define CATALPA_FIELD(record, member, type)                                    \
    {                                                                          \
#member, type, offsetof(record, member), sizeof(((record *)0)->member) \
    }

/* Copies an array of `count` structs of `size` bytes each. */
bool catalpa_register_records(catalpa_session *session, const char *table, const void *records, size_t count,
                              size_t size, const catalpa_field *fields, size_t field_count);

/* The Arrow C data and stream interfaces. Take their definitions from any Arrow library, or from the specification. */
struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

/* These copy a struct array, or a stream of them, and release what they are given even when they fail. */
bool catalpa_register_arrow(catalpa_session *session, const char *table, struct ArrowSchema *schema,
                            struct ArrowArray *array);
bool catalpa_register_arrow_stream(catalpa_session *session, const char *table, struct ArrowArrayStream *stream);

/* ---- Your functions ---- */

/* Computes n rows at once. args[i] and `result` are arrays of n values of their catalpa_type. Rows with a NULL
 * argument are not passed, and their result is NULL. A string result need last only until the function is next called
 * on that thread. It may run on several threads at once, and must give equal results for equal arguments.
 * Returns NULL, or the message of an error (38000). */
typedef const char *(*catalpa_function)(void *data, size_t n, const void *const *args, void *result);

/* For use in SQL and catalpa_call(). It takes one to eight arguments. */
bool catalpa_register_function(catalpa_session *session, const char *name, const catalpa_type *args, size_t arg_count,
                               catalpa_type result, catalpa_function function, void *data);

/* ---- Columns: expressions for frames ---- */

typedef struct catalpa_columns {
    catalpa_column *const *items;
    size_t count;
} catalpa_columns;
/* A list: CATALPA_COLUMNS(name, age). For an empty one, write (catalpa_columns){0}. */
#define CATALPA_COLUMNS(...)                              \
    ((catalpa_columns){(catalpa_column *[]){__VA_ARGS__}, \
                       sizeof((catalpa_column *[]){__VA_ARGS__}) / sizeof(catalpa_column *)})

/* A column by its exact name, or "*" for all; and one of a table or of an aliased frame. */
catalpa_column *catalpa_col(catalpa_session *session, const char *name);
catalpa_column *catalpa_col_of(catalpa_session *session, const char *table, const char *name);
catalpa_column *catalpa_int(catalpa_session *session, int64_t value);
catalpa_column *catalpa_double(catalpa_session *session, double value);
catalpa_column *catalpa_bool(catalpa_session *session, bool value);
/* Like a quoted literal in SQL, it takes its type from where it is used. A NULL pointer gives NULL. */
catalpa_column *catalpa_string(catalpa_session *session, const char *value);
/* One expression in SQL. */
catalpa_column *catalpa_expr(catalpa_session *session, const char *sql);

/* Any SQL operator, such as "+", ">=" or "||"; or "AND", "OR", "LIKE" or "ILIKE". */
catalpa_column *catalpa_op(catalpa_column *left, const char *op, catalpa_column *right);
catalpa_column *catalpa_not(catalpa_column *operand);
catalpa_column *catalpa_is_null(catalpa_column *operand);
catalpa_column *catalpa_cast(catalpa_column *operand, const char *type);
/* A function or an aggregate. */
catalpa_column *catalpa_call(catalpa_session *session, const char *function, catalpa_columns args);
/* The column under another name; and as a descending key for catalpa_sort(). */
catalpa_column *catalpa_as(catalpa_column *column, const char *name);
catalpa_column *catalpa_desc(catalpa_column *column);

/* ---- Frames: queries that have been analyzed, and not yet run ---- */

/* One statement. A query is only analyzed; a statement that returns no rows is run now, and gives an empty frame. */
catalpa_frame *catalpa_sql(catalpa_session *session, const char *sql);
/* A table or view, named as in SQL. */
catalpa_frame *catalpa_table(catalpa_session *session, const char *name);

typedef enum catalpa_join_kind {
    CATALPA_INNER,
    CATALPA_LEFT,
    CATALPA_RIGHT,
    CATALPA_FULL,
    CATALPA_SEMI,
    CATALPA_ANTI
} catalpa_join_kind;

catalpa_frame *catalpa_select(catalpa_frame *frame, catalpa_columns columns);
catalpa_frame *catalpa_filter(catalpa_frame *frame, catalpa_column *condition);
catalpa_frame *catalpa_join(catalpa_frame *left, catalpa_frame *right, catalpa_join_kind kind,
                            catalpa_column *condition);
/* The keys, then the aggregates, for each group. */
catalpa_frame *catalpa_aggregate(catalpa_frame *frame, catalpa_columns keys, catalpa_columns aggregates);
catalpa_frame *catalpa_sort(catalpa_frame *frame, catalpa_columns keys);
catalpa_frame *catalpa_limit(catalpa_frame *frame, int64_t count);
/* All the rows of both, by column position. */
catalpa_frame *catalpa_union(catalpa_frame *first, catalpa_frame *second);
catalpa_frame *catalpa_distinct(catalpa_frame *frame);
/* The frame under a name that catalpa_col_of() can use. */
catalpa_frame *catalpa_alias(catalpa_frame *frame, const char *name);

/* Makes it a temporary view, replacing any of that name. */
bool catalpa_create_view(catalpa_frame *frame, const char *name);
/* Keeps its rows in memory, for it and any query that contains it, until CLEAR CACHE. Its columns need distinct names.
 */
bool catalpa_cache(catalpa_frame *frame);

typedef struct catalpa_schema {
    size_t count;
    const char *const *names;
    const char *const *types; /* as SQL spells them */
} catalpa_schema;
const catalpa_schema *catalpa_frame_schema(const catalpa_frame *frame);

/* The physical plan, or all four plans. The text lasts as long as the frame. */
const char *catalpa_explain(catalpa_frame *frame, bool extended);

/* ---- Running a frame ---- */

catalpa_rows *catalpa_collect(catalpa_frame *frame);
int64_t catalpa_count(catalpa_frame *frame);
/* Its first rows as an aligned table. The text lasts as long as the frame. */
const char *catalpa_show(catalpa_frame *frame, size_t most_rows);
/* Runs it, and gives the result as a stream of struct arrays. The arrays may outlive the stream and the session. */
bool catalpa_to_arrow(catalpa_frame *frame, struct ArrowArrayStream *stream);

size_t catalpa_row_count(const catalpa_rows *rows);
const catalpa_schema *catalpa_rows_schema(const catalpa_rows *rows);
/* For reading by name: catalpa_get_int(rows, 0, catalpa_index(rows, "age")). -1 if there is no such column. */
ptrdiff_t catalpa_index(catalpa_rows *rows, const char *name);

/* For NULL these give 0 or NULL. So they do, with an error set, for a cell that does not exist or a value that the C
 * type cannot hold. Any value can be read as text, which lasts as long as the rows. */
bool catalpa_get_null(catalpa_rows *rows, size_t row, ptrdiff_t column);
int64_t catalpa_get_int(catalpa_rows *rows, size_t row, ptrdiff_t column);
double catalpa_get_double(catalpa_rows *rows, size_t row, ptrdiff_t column);
const char *catalpa_get_text(catalpa_rows *rows, size_t row, ptrdiff_t column);
void catalpa_free_rows(catalpa_rows *rows);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
