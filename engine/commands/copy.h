/* COPY. Rows that come in are gathered in segments and stored at the end, in one step that can be repeated. */
#pragma once
#include "engine/commands/command.h"
#include "engine/sources/copy.h"

typedef struct Copy Copy;

/* Checks the statement, and starts the query of a COPY TO. It lives in cx->arena. NULL after an error. */
Copy *copy_begin(Context *cx, const Statement *statement);
const CopyOptions *copy_options(const Copy *copy);

/* COPY FROM: feed the client's data, unless it is from a file; end the input; then store it. */
MUST_USE bool copy_feed(Context *cx, Copy *copy, Text data);
void copy_add_rows(Context *cx, Copy *copy, Batch *rows); /* instead of feeding */
MUST_USE bool copy_end_input(Context *cx, Copy *copy);
MUST_USE bool copy_store(Context *cx, Copy *copy, uint64_t *count);

/* COPY TO STDOUT: the next messages as a column of bytea, or NULL at the end. Adds the rows among them to *count. */
MUST_USE bool copy_next_output(Context *cx, Copy *copy, Batch **messages, uint64_t *count);
MUST_USE bool copy_to_file(Context *cx, Copy *copy, uint64_t *count);
