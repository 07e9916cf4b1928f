#include "engine/session/cursor.h"

enum { SMALL_RESULT_BYTES = 16 << 20 };

Cursor cursor_over_execution(Context *cx, Execution *execution, Keeping keeping)
{
    return (Cursor){cx, execution, keeping, .kept = keeping == KEEP_NOTHING ? NULL : arena_child(cx->arena)};
}

Cursor cursor_over_rows(Context *cx, BatchList rows)
{
    Cursor cursor = {cx, .keeping = KEEP_ALL, .batches = rows};
    FOR_EACH (batch, rows)
        cursor.produced += (int64_t)batch->count;
    return cursor;
}

static bool pull(Cursor *cursor)
{
    Batch *batch;
    if (!execution_next(cursor->execution, cursor->cx, &batch))
        return false;
    if (cursor->keeping == KEEP_WHILE_SMALL && cursor->kept->held > SMALL_RESULT_BYTES) {
        cursor->keeping = KEEP_NOTHING;
        arena_free(cursor->kept);
    }
    if (cursor->keeping == KEEP_NOTHING) {
        cursor->batches.count = cursor->batch_number = 0;
        cursor->batch_start = cursor->produced;
    }
    if (!batch) {
        cursor->execution = NULL;
        return true;
    }
    list_push(cursor->cx->arena, &cursor->batches,
              cursor->keeping == KEEP_NOTHING ? batch : batch_copy(cursor->kept, batch));
    cursor->produced += (int64_t)batch->count;
    return true;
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

/* Up to `limit` rows from one that is at hand. */
static Batch *rows_at(Cursor *cursor, int64_t row, uint64_t limit)
{
    while (row < cursor->batch_start)
        cursor->batch_start -= (int64_t)cursor->batches.items[--cursor->batch_number]->count;
    while (row >= cursor->batch_start + (int64_t)cursor->batches.items[cursor->batch_number]->count)
        cursor->batch_start += (int64_t)cursor->batches.items[cursor->batch_number++]->count;
    Batch *batch = cursor->batches.items[cursor->batch_number];
    size_t first = (size_t)(row - cursor->batch_start);
    if (first == 0 && batch->count <= limit)
        return batch;
    if (!cursor->scratch)
        cursor->scratch = arena_child(cursor->cx->arena);
    arena_reset(cursor->scratch);
    return batch_slice(cursor->scratch, batch, first, MIN(batch->count - first, limit));
}

bool cursor_next(Cursor *cursor, uint64_t limit, Batch **batch)
{
    if (!produce(cursor, cursor->position + 1))
        return false;
    *batch = cursor->position < cursor->produced ? rows_at(cursor, cursor->position, limit) : NULL;
    cursor->position = *batch ? cursor->position + (int64_t)(*batch)->count : cursor->produced + 1;
    return true;
}

typedef struct Fetched {
    Arena *arena;
    BatchList *rows; /* NULL for MOVE */
    uint64_t count;
} Fetched;

static void take(Fetched *fetched, Batch *batch)
{
    fetched->count += batch->count;
    if (fetched->rows)
        list_push(fetched->arena, fetched->rows, batch_copy(fetched->arena, batch));
}

static bool go_forward(Cursor *cursor, uint64_t count, Fetched *fetched)
{
    for (Batch *batch; count > 0; count -= batch->count) {
        if (!cursor_next(cursor, count, &batch))
            return false;
        if (!batch)
            break;
        take(fetched, batch);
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
    for (; count > 0 && cursor->position > 0 && --cursor->position > 0; count--)
        take(fetched, rows_at(cursor, cursor->position - 1, 1));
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

bool cursor_fetch(Cursor *cursor, const Statement *fetch, Arena *arena, BatchList *rows, uint64_t *count)
{
    Fetched fetched = {arena, fetch->fetch.move ? NULL : rows};
    bool moved = move(cursor, fetch, &fetched);
    *count = fetched.count;
    return moved;
}
