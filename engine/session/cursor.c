#include "engine/session/cursor.h"

enum { SMALL_RESULT_BYTES = 16 << 20 };

Cursor cursor_over_execution(Context *cx, Execution *execution, Keeping keeping)
{
    return (Cursor){cx, execution, keeping, {keeping == KEEP_NOTHING ? NULL : arena_child(cx->arena)}};
}

Cursor cursor_over_rows(Context *cx, Spool rows)
{
    return (Cursor){cx, .keeping = KEEP_ALL, rows, .produced = (int64_t)spool_rows(&rows)};
}

static bool pull(Cursor *cursor)
{
    Batch *batch;
    if (!execution_next(cursor->execution, cursor->cx, &batch))
        return false;
    if (cursor->keeping == KEEP_WHILE_SMALL && cursor->kept.bytes > SMALL_RESULT_BYTES) {
        cursor->keeping = KEEP_NOTHING;
        arena_free(cursor->kept.arena);
    }
    cursor->batch = NULL;
    if (cursor->keeping == KEEP_NOTHING) {
        cursor->batch = batch;
        cursor->batch_start = cursor->produced;
    }
    if (!batch) {
        cursor->execution = NULL;
        return true;
    }
    cursor->produced += (int64_t)batch->count;
    return cursor->keeping == KEEP_NOTHING || spool_add(&cursor->kept, cursor->cx, batch);
}

static bool produce(Cursor *cursor, int64_t rows)
{
    while (cursor->execution && cursor->produced < rows)
        if (!pull(cursor))
            return false;
    return true;
}

bool cursor_exhaust(Cursor *cursor)
{
    return produce(cursor, INT64_MAX);
}

static Arena *emptied(Cursor *cursor, Arena **arena)
{
    if (!*arena)
        *arena = arena_child(cursor->cx->arena);
    arena_reset(*arena);
    return *arena;
}

/* Goes to the kept batch that has this row. */
static bool seek(Cursor *cursor, int64_t row)
{
    const Spool *kept = &cursor->kept;
    while (row < cursor->batch_start)
        cursor->batch_start -= (int64_t)spool_batch_rows(kept, --cursor->batch_number);
    while (row >= cursor->batch_start + (int64_t)spool_batch_rows(kept, cursor->batch_number))
        cursor->batch_start += (int64_t)spool_batch_rows(kept, cursor->batch_number++);
    Context reading = context_fork(cursor->cx, kept->file ? emptied(cursor, &cursor->loaded) : cursor->cx->arena);
    cursor->batch = spool_read(kept, &reading, cursor->batch_number);
    return cursor->batch || error_store(cursor->cx, &reading.error);
}

/* Up to `limit` rows from one that has been produced, and is kept or among the latest. NULL after an error. */
static Batch *rows_at(Cursor *cursor, int64_t row, uint64_t limit)
{
    bool is_at_hand = cursor->batch && (uint64_t)(row - cursor->batch_start) < cursor->batch->count;
    if (!is_at_hand && !seek(cursor, row))
        return NULL;
    Batch *batch = cursor->batch;
    size_t first = (size_t)(row - cursor->batch_start);
    if (first == 0 && batch->count <= limit)
        return batch;
    return batch_slice(emptied(cursor, &cursor->scratch), batch, first, MIN(batch->count - first, limit));
}

bool cursor_next(Cursor *cursor, uint64_t limit, Batch **batch)
{
    if (!produce(cursor, cursor->position + 1))
        return false;
    *batch = NULL;
    if (cursor->position < cursor->produced && !(*batch = rows_at(cursor, cursor->position, limit)))
        return false;
    cursor->position = *batch ? cursor->position + (int64_t)(*batch)->count : cursor->produced + 1;
    return true;
}

typedef struct Fetched {
    Spool *rows; /* NULL for MOVE */
    uint64_t count;
} Fetched;

static bool take(Cursor *cursor, Fetched *fetched, Batch *batch)
{
    fetched->count += batch->count;
    return !fetched->rows || spool_add(fetched->rows, cursor->cx, batch);
}

static bool go_forward(Cursor *cursor, uint64_t count, Fetched *fetched)
{
    for (Batch *batch; count > 0; count -= batch->count) {
        if (!cursor_next(cursor, count, &batch))
            return false;
        if (!batch)
            break;
        if (!take(cursor, fetched, batch))
            return false;
    }
    return true;
}

static bool require_scroll(Cursor *cursor)
{
    return cursor->keeping != KEEP_NOTHING ||
           error_set(cursor->cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, .message = "cursor can only scan forward",
                     .hint = "Declare it with SCROLL option to enable backward scan.");
}

static bool go_backward(Cursor *cursor, uint64_t count, Fetched *fetched)
{
    if (!require_scroll(cursor))
        return false;
    for (; count > 0 && cursor->position > 0 && --cursor->position > 0; count--) {
        Batch *row = rows_at(cursor, cursor->position - 1, 1);
        if (!row || !take(cursor, fetched, row))
            return false;
    }
    return true;
}

/* Onto the row with this number, from 1, or past whichever end it is beyond. */
static bool go_to(Cursor *cursor, Int128 row, Fetched *fetched)
{
    if (row <= cursor->position && (row > 0 || cursor->position > 0) && !require_scroll(cursor))
        return false;
    cursor->position = (int64_t)MAX(MIN(row - 1, INT64_MAX - 1), 0);
    return row <= 0 || go_forward(cursor, 1, fetched);
}

static bool move(Cursor *cursor, const Statement *statement, Fetched *fetched)
{
    int64_t count = statement->fetch.count;
    uint64_t distance = count < 0 ? -(uint64_t)count : (uint64_t)count;
    if (statement->fetch.direction == FETCH_ABSOLUTE) {
        if (count < 0 && !(require_scroll(cursor) && cursor_exhaust(cursor) && require_scroll(cursor)))
            return false;
        return go_to(cursor, count < 0 ? (Int128)cursor->produced + 1 + count : count, fetched);
    }
    if (count == 0 && !fetched->rows) {
        fetched->count = cursor->position > 0 && cursor->position <= cursor->produced;
        return true;
    }
    if (statement->fetch.direction == FETCH_RELATIVE || count == 0)
        return go_to(cursor, (Int128)cursor->position + count, fetched);
    bool forward = (statement->fetch.direction == FETCH_FORWARD) == (count > 0);
    return forward ? go_forward(cursor, distance, fetched) : go_backward(cursor, distance, fetched);
}

bool cursor_fetch(Cursor *cursor, const Statement *fetch, Spool *rows, uint64_t *count)
{
    Fetched fetched = {fetch->fetch.move ? NULL : rows};
    bool moved = move(cursor, fetch, &fetched);
    *count = fetched.count;
    return moved;
}
