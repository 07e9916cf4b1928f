/* From the rows that a format finds to chunks. */
#include "engine/sources/text/table.h"
#include "engine/types/utf8.h"

Text text_excerpt(Text text)
{
    enum { MOST_BYTES = 200 };
    return (Text){text.data, utf8_valid_prefix((Text){text.data, MIN(text.length, MOST_BYTES)})};
}

bool text_reader_blame(const TextReader *reader, Context *cx, size_t at, const char *column)
{
    return !reader->range.is_guessed && content_blame(cx, &reader->file->content, reader->window.offset + at, column);
}

bool text_reader_check_encoding(const TextReader *reader, Context *cx, size_t length)
{
    return reader->range.is_guessed ? utf8_check(cx, (Text){reader->window.data, length})
                                    : window_check_encoding(cx, &reader->window, length);
}

void text_reader_note(const TextReader *reader, Tally *tally, size_t count, size_t at, const char *reason)
{
    uint64_t offset = reader->window.offset + at;
    if (count && (!tally->count || offset < tally->offset))
        *tally = (Tally){tally->count, reader->range.piece.file, offset, arena_string(reader->arena, reason)};
    tally->count += count;
}

/* Some rows on their way into the builders. */
typedef struct RowBatch {
    Context cx; /* of the batch's own memory */
    size_t count;
    uint8_t *bad_rows; /* if `mode` tolerates values that do not fit */
    Vector *held;      /* for each task, if bad rows are to be dropped before building */
} RowBatch;

static bool decode_column(TextReader *reader, Context *cx, RowBatch *batch, size_t index, Decoded *decoded)
{
    ColumnTask *task = &reader->tasks.items[index];
    Misfits misfits = {task->infer ? &task->column.evidence : NULL, batch->bad_rows};
    bool succeeded = reader->table->format->decode(reader, &batch->cx, index, batch->count, &misfits, decoded);
    if (succeeded && !misfits.count)
        return true;
    size_t at = reader->table->format->row_start(reader, misfits.first);
    Error error = batch->cx.error;
    if (succeeded) {
        text_reader_note(reader, &reader->outcome.repairs, 1, at,
                         format(&batch->cx, "%s, in column \"%s\"", error.message, task->column.name));
        return true;
    }
    if (!error.detail && misfits.first_text.data)
        error.detail = format(cx, "The value is: %.*s", TEXT_ARGS(text_excerpt(misfits.first_text)));
    if (reader->spec->declared.count)
        error.hint = "Check the column's type, and options such as header, null, decimal, dateformat and mode.";
    error_store(cx, &error);
    return text_reader_blame(reader, cx, at, task->column.name);
}

/* A reading that is refuted gives way at once, so that the rest of the range goes at the new one's speed. */
static bool read_column(TextReader *reader, Context *cx, RowBatch *batch, size_t index, ColumnBuilder *builder)
{
    ColumnTask *task = &reader->tasks.items[index];
    Reading *reading = &task->column.reading;
    bool has_use = (task->keep && !task->refuted) || (task->infer && !reading_is_final(reading)) || !task->is_present ||
                   batch->bad_rows;
    Decoded decoded = {0};
    if (!has_use || !decode_column(reader, cx, batch, index, &decoded))
        return !has_use;
    if (task->infer) {
        Reading revised = reader->table->format->decide(&task->column.evidence, reader->table->spelling);
        task->refuted |= !readings_agree(reading, &revised);
        *reading = revised;
    }
    if (!task->keep || task->refuted)
        return true;
    if (batch->held)
        batch->held[index] =
            decoded.cells.base ? cells_as_text(batch->cx.arena, reading->type, &decoded.cells) : decoded.vector;
    else if (decoded.cells.base)
        column_builder_add_slices(builder, &decoded.cells);
    else
        column_builder_add(builder, &decoded.vector, batch->count);
    return true;
}

/* Adds the rows that are not bad, and returns how many there are. */
static size_t add_good_rows(const TextReader *reader, RowBatch *batch, ColumnBuilder *const *builders)
{
    uint32_t *good = arena_lanes(batch->cx.arena, batch->count * sizeof(uint32_t));
    size_t count = 0;
    for (uint32_t row = 0; row < batch->count; row++)
        if (!batch->bad_rows[row])
            good[count++] = row;
    for (size_t i = 0; count > 0 && i < reader->tasks.count; i++) {
        if (reader->tasks.items[i].keep) {
            Vector kept = vector_gather(batch->cx.arena, &batch->held[i], good, count);
            column_builder_add(builders[i], &kept, count);
        }
    }
    return count;
}

static bool read_batch(TextReader *reader, Context *cx, ColumnBuilder *const *builders, size_t count, size_t *rows)
{
    arena_reset(reader->batch_arena);
    RowBatch batch = {context_fork(cx, reader->batch_arena), count};
    ReadMode mode = reader->spec->declared.count ? reader->spec->options.mode : MODE_FAILFAST;
    if (mode != MODE_FAILFAST)
        batch.bad_rows = NEW_ARRAY(batch.cx.arena, uint8_t, count + LANE_SLACK);
    if (mode == MODE_DROPMALFORMED)
        batch.held = NEW_ARRAY(batch.cx.arena, Vector, reader->tasks.count);
    uint64_t repairs = reader->outcome.repairs.count;
    for (size_t i = 0; i < reader->tasks.count; i++)
        if (!read_column(reader, cx, &batch, i, reader->tasks.items[i].keep ? builders[i] : NULL))
            return false;
    for (size_t row = 0; batch.bad_rows && row < count; row++)
        repairs += batch.bad_rows[row];
    reader->outcome.repairs.count = repairs; /* a row counts once, however many of its values are bad */
    *rows += batch.held ? add_good_rows(reader, &batch, builders) : count;
    return true;
}

static bool read_segment(PieceReader *pieces, Context *cx, const Chunk **chunks, size_t *rows)
{
    TextReader *reader = (TextReader *)pieces;
    Arena *scratch = arena_child(cx->arena);
    size_t task_count = reader->tasks.count; /* any that the format adds keep nothing */
    ColumnBuilder **builders = NEW_ARRAY(scratch, ColumnBuilder *, task_count);
    uint64_t start = reader->window.offset,
             limit = MIN(reader->range.piece.limit, content_size(&reader->file->content));
    size_t expected_rows =
        limit > start ? (size_t)((double)(limit - start) / MAX(reader->file->row_bytes, 1) * 1.1) : 0;
    for (size_t i = 0; i < task_count; i++)
        if (reader->tasks.items[i].keep)
            builders[i] =
                column_builder_create(scratch, cx->arena, reader->tasks.items[i].column.reading.type, expected_rows);

    bool succeeded = true;
    *rows = 0;
    while (succeeded && !reader->is_done && *rows < SEGMENT_ROWS &&
           (*rows == 0 || reader->window.offset < start + SEGMENT_TEXT_BYTES)) {
        size_t count = 0;
        succeeded = reader->table->format->find_rows(reader, cx, MIN(SEGMENT_ROWS - *rows, MOST_CELLS), &count) &&
                    (count == 0 || read_batch(reader, cx, builders, count, rows));
    }
    succeeded = succeeded && window_check(cx, &reader->window);
    for (size_t i = 0; succeeded && *rows > 0 && i < task_count; i++)
        if (builders[i])
            chunks[i] = reader->tasks.items[i].refuted ? NULL : column_builder_finish(builders[i]).items[0];
    arena_free(scratch);
    return succeeded;
}

TextReader *text_reader_open(Context *cx, const DatasetSpec *spec, const TextTable *table, const Range *range,
                             ColumnTasks tasks)
{
    enum { FEWEST_WINDOW_ROWS = 256, LARGEST_WINDOW = 2 << 20 };
    const TextFile *file = &table->files[range->piece.file];
    TextReader *reader = arena_zeroed(cx->arena, table->format->reader_size);
    *reader = (TextReader){{read_segment}, cx->arena, arena_child(cx->arena),           spec, table,
                           file,           *range,    .outcome.end = range->piece.start};
    for (size_t i = 0; i < tasks.count; i++) {
        list_push(cx->arena, &reader->tasks, tasks.items[i]);
        reader->tasks.items[i].column = table->columns.items[tasks.items[i].number];
    }
    size_t size = (size_t)MIN(MAX(file->row_bytes * FEWEST_WINDOW_ROWS, WINDOW_BYTES), LARGEST_WINDOW);
    if (content_is_seekable(&file->content))
        size = MIN(size, content_size(&file->content) + 1);
    if (!window_open(cx, &reader->window, &file->content, range->piece.start, size))
        return NULL;
    if (range->is_guessed)
        reader->window.most_bytes = LONGEST_GUESSED_ROW;
    return reader;
}
