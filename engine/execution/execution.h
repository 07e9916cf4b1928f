/* Running a physical plan. The caller pulls batches; work happens only inside execution_next(), on the caller's
 * thread and the pool's, so a query that nobody reads holds a bounded buffer and no thread. */
#pragma once
#include "engine/plan/expr.h"

typedef struct Physical Physical;
typedef struct Execution Execution;

/* A last step that runs on the workers, such as encoding rows for the wire. It returns a batch in cx->arena with as
 * many rows as its input, or NULL after an error. */
typedef struct RowEncoder {
    Batch *(*encode)(const struct RowEncoder *encoder, Context *cx, Batch *rows);
} RowEncoder;

typedef struct ExecutionOptions {
    const Datum *parameters;   /* $1 first; they must outlive the execution */
    const RowEncoder *encoder; /* optional */
    bool measure;              /* count rows and time for each operator */
} ExecutionOptions;

/* Does no work yet. The execution lives in cx->arena, and freeing that arena ends it at any point. */
Execution *execution_start(Context *cx, const Physical *plan, const ExecutionOptions *options);
/* The next rows in order, valid until the next call; never an empty batch, and NULL at the end. */
MUST_USE bool execution_next(Execution *execution, Context *cx, Batch **batch);

/* Runs the whole plan, handing batches to the sink on several threads at once; instead of execution_next().
 * Batches of one `morsel` come in order on one lane, and rising morsel numbers are the order of the rows. */
typedef struct RowSink {
    bool (*consume)(struct RowSink *sink, Context *cx, Batch *batch, uint64_t morsel);
} RowSink;
MUST_USE bool execution_drain(Execution *execution, Context *cx, RowSink *sink);
