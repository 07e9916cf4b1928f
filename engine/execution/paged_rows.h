/* Rows that are too many for memory, but must be reached by number. Their columns are written to a temporary file and
 * read through a mapping, outside the budget. That suits readers that move mostly forward. */
#pragma once
#include "engine/execution/rows.h"
#include "engine/execution/stream.h"

typedef struct PagedRows PagedRows;

/* Takes a stream's `count` rows, and sets *rows to them. They last as long as cx->arena. NULL after an error. */
MUST_USE PagedRows *paged_rows_create(Context *cx, ExprList columns, Stream *stream, size_t count, Rows *rows);

/* Room for one more array, which cannot be written but by paged_write(). NULL after an error. */
MUST_USE const void *paged_reserve(PagedRows *paged, Context *cx, size_t size);
MUST_USE bool paged_write(const PagedRows *paged, Context *cx, const void *to, const void *from, size_t size);

/* Readers on any thread report here, and every so often the memory that they have touched is given back. Ignores NULL.
 */
void paged_rows_note_read(PagedRows *paged, size_t rows);
