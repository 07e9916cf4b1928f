/* Pulling a pipeline's rows in order. Morsels run in parallel, in rounds that each buffer a bounded amount. */
#pragma once
#include "engine/execution/pipeline.h"

typedef struct Stream Stream;

/* Opens `input` in cx->arena. The encoder is optional. NULL after an error. */
Stream *stream_open(Context *cx, const Scope *scope, const Physical *input, const RowEncoder *encoder);
/* The same for a pipeline that is open, and for a source alone. */
Stream *stream_over(Context *cx, const Scope *scope, const Pipeline *pipeline);
Stream *stream_of_source(Context *cx, Source *source);
/* The next rows, valid until the next call; NULL at the end. */
MUST_USE bool stream_next(Stream *stream, Context *cx, Batch **batch);
