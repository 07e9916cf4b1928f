#include "engine/sources/csv/reader.h"
#include "engine/sources/cells/decode.h"
#include "engine/types/utf8.h"
#include "engine/vector/convert.h"

struct CsvReader {
    PieceReader pieces;
    Arena *arena, *batch_arena;
    const DatasetSpec *spec;
    const CsvTable *table;
    const CsvFile *file;
    Range range;
    ColumnTask *tasks;
    size_t task_count;
    Reading *readings; /* for each task */
    CsvNulls nulls;

    Window window;
    CsvScanner scanner;
    CsvRows rows; /* of the window */
    size_t next_row;
    bool has_scanned, is_done;
    CsvOutcome outcome;
};

static bool blame(const CsvReader *reader, Context *cx, size_t at, const char *column)
{
    return !reader->range.is_guessed &&
           content_blame(cx, &reader->file->shape.content, reader->window.offset + at, column);
}

static Text excerpt(Text text)
{
    enum { MOST_BYTES = 200 };
    return (Text){text.data, utf8_valid_prefix((Text){text.data, MIN(text.length, MOST_BYTES)})};
}

static const char *fault_message(Context *cx, const CsvReader *reader, const CsvLine *line)
{
    if (line->fault == FAULT_OPEN_QUOTE)
        return "a quoted field is never closed";
    if (line->fault == FAULT_AFTER_QUOTE)
        return "text follows the quote that closes a field";
    size_t expected = reader->scanner.dialect.least_width;
    return format(cx, "expected %zu field%s, found %zu", expected, expected == 1 ? "" : "s", line->fields);
}

/* The column in which a line goes wrong, or NULL. */
static const char *fault_column(const CsvReader *reader, const CsvLine *line)
{
    for (size_t i = 0; line->fault == FAULT_FIELD_COUNT && i < reader->table->columns.count; i++)
        if (reader->file->fields[i] == (int)line->fields)
            return reader->table->columns.items[i].name;
    return NULL;
}

static bool fail_at_fault(CsvReader *reader, Context *cx, const CsvLine *line)
{
    Text text = {reader->window.data + line->start, line->end - line->start};
    reader->outcome.may_need_escape = memmem(text.data, text.length, (char[]){'\\', reader->scanner.dialect.quote}, 2);
    if (!reader->range.is_guessed && !window_check_encoding(cx, &reader->window, line->end))
        return false;
    const char *remedy = line->fault == FAULT_FIELD_COUNT
                             ? "Quote fields that hold the delimiter, or check the options delimiter and skip"
                             : "Double the quotes inside a field, or check the options quote and escape";
    (void)error_set(
        cx, SQLSTATE_BAD_COPY_FILE_FORMAT, .message = fault_message(cx, reader, line),
        .detail = format(cx, "The row is: %.*s", TEXT_ARGS(excerpt(text))),
        .hint = format(cx, "%s. The option mode, as 'permissive' or 'dropmalformed', reads past such rows.", remedy));
    return blame(reader, cx, line->start, fault_column(reader, line));
}

static void note(const CsvReader *reader, Tally *tally, size_t count, size_t at, const char *reason)
{
    uint64_t offset = reader->window.offset + at;
    if (count && (!tally->count || offset < tally->offset))
        *tally = (Tally){tally->count, reader->range.piece.file, offset, arena_string(reader->arena, reason)};
    tally->count += count;
}

/* Finds the next rows, of which there may be none yet. */
static bool scan_window(CsvReader *reader, Context *cx)
{
    Window *window = &reader->window;
    CsvRows *rows = &reader->rows;
    if (rows->fault_count && reader->scanner.dialect.on_fault == FAULTS_STOP)
        return fail_at_fault(reader, cx, &rows->first_fault);
    reader->outcome.end = window->offset + rows->consumed;
    reader->is_done =
        reader->outcome.end >= reader->range.piece.limit || (window->at_end && rows->consumed == window->length);
    if (reader->is_done)
        return true;
    if (reader->has_scanned && !window_advance(cx, window, rows->consumed))
        return false;
    size_t stop = MIN(reader->range.piece.limit - window->offset, window->length);
    csv_scan(&reader->scanner, window->data, window->length, stop, window->at_end, rows);
    reader->has_scanned = true;
    reader->next_row = 0;
    if (rows->fault_count && reader->scanner.dialect.on_fault != FAULTS_STOP)
        note(reader, &reader->outcome.repairs, rows->fault_count, rows->first_fault.start,
             reader->outcome.repairs.count ? "" : fault_message(cx, reader, &rows->first_fault));
    note(reader, &reader->outcome.empty_rows, rows->empty_rows, rows->first_empty_row, "");
    if (rows->is_ascii)
        return true;
    if (reader->range.is_guessed)
        return utf8_check(cx, (Text){window->data, rows->consumed});
    return window_check_encoding(cx, window, rows->consumed);
}

/* Some rows of the window on their way into the builders. */
typedef struct RowBatch {
    Context cx; /* of the batch's own memory */
    size_t count;
    uint8_t *bad_rows; /* if `mode` tolerates values that do not fit */
    Vector *held;      /* for each task, if bad rows are to be dropped before building */
} RowBatch;

static void infer_from_cells(CsvReader *reader, size_t index, const Slices *cells)
{
    ColumnTask *task = &reader->tasks[index];
    Reading *reading = &reader->readings[index];
    if (reading->kind == READ_UNDECIDED)
        cells_observe(&task->evidence, reading->spelling, cells);
    Reading revised = evidence_reading(&task->evidence, reading->spelling);
    task->refuted |= !readings_agree(reading, &revised);
    *reading = revised;
}

static bool decode_cells(CsvReader *reader, Context *cx, RowBatch *batch, size_t index, const Slices *cells,
                         Vector *vector)
{
    ColumnTask *task = &reader->tasks[index];
    Misfits misfits = {task->infer ? &task->evidence : NULL, batch->bad_rows};
    bool succeeded = cells_decode(&batch->cx, &reader->readings[index], cells, &misfits, vector);
    if (succeeded && !misfits.count)
        return true;
    const char *column = reader->table->columns.items[task->column].name;
    size_t at = csv_row_start(&reader->rows, reader->next_row + misfits.first);
    Error error = batch->cx.error;
    if (succeeded) {
        Tally *repairs = &reader->outcome.repairs;
        note(reader, repairs, 1, at, format(&batch->cx, "%s, in column \"%s\"", error.message, column));
        return true;
    }
    if (!error.detail)
        error.detail = format(cx, "The field is: %.*s", TEXT_ARGS(excerpt(cell_text(cells, misfits.first))));
    error.hint = "Check the column's type, or the options header, null, decimal, dateformat and mode.";
    error_store(cx, &error);
    return blame(reader, cx, at, column);
}

static bool read_column(CsvReader *reader, Context *cx, RowBatch *batch, size_t index, ColumnBuilder *builder)
{
    ColumnTask *task = &reader->tasks[index];
    const Reading *reading = &reader->readings[index];
    int field = reader->file->fields[task->column];
    bool builds = task->keep && !task->refuted, is_text = reading->kind == READ_TEXT || reading->kind == READ_UNDECIDED;
    if (!builds && reading->kind == READ_TEXT && task->has_value && !batch->held)
        return true;
    Vector vector;
    if (field < 0) {
        vector = vector_repeat(batch->cx.arena, reading->type, DATUM_NULL, batch->count);
    } else {
        Slices cells = csv_cells(batch->cx.arena, &reader->scanner.dialect, &reader->rows, (size_t)field,
                                 reader->next_row, batch->count, &reader->nulls);
        task->has_value = task->has_value || !cells.nulls || memchr(cells.nulls, 0, cells.count);
        if (is_text && builds && !batch->held)
            column_builder_add_slices(builder, &cells);
        else if ((!is_text || batch->held) && !decode_cells(reader, cx, batch, index, &cells, &vector))
            return false;
        if (task->infer)
            infer_from_cells(reader, index, &cells);
        builds = builds && !is_text && !task->refuted;
    }
    if (batch->held)
        batch->held[index] = vector;
    else if (builds)
        column_builder_add(builder, &vector, batch->count);
    return true;
}

/* A declared table has no column for the field after a delimiter that ends the line, so it must be empty. */
static bool check_spare_field(CsvReader *reader, Context *cx, const RowBatch *batch)
{
    const CsvDialect *dialect = &reader->scanner.dialect;
    if (!reader->spec->declared.count || dialect->width == dialect->least_width)
        return true;
    const CsvRows *rows = &reader->rows;
    for (size_t row = reader->next_row; row < reader->next_row + batch->count; row++) {
        const uint32_t *bounds = rows->bounds + row * rows->stride + dialect->least_width;
        if (bounds[1] > bounds[0] + 1)
            return fail_at_fault(
                reader, cx,
                &(CsvLine){csv_row_start(rows, row), bounds[1], .fields = dialect->width, .fault = FAULT_FIELD_COUNT});
    }
    return true;
}

/* Adds the rows that are not bad, and returns how many there are. */
static size_t add_good_rows(const CsvReader *reader, RowBatch *batch, ColumnBuilder *const *builders)
{
    uint32_t *good = arena_lanes(batch->cx.arena, batch->count * sizeof(uint32_t));
    size_t count = 0;
    for (uint32_t row = 0; row < batch->count; row++)
        if (!batch->bad_rows[row])
            good[count++] = row;
    for (size_t i = 0; count > 0 && i < reader->task_count; i++) {
        if (reader->tasks[i].keep) {
            Vector kept = vector_gather(batch->cx.arena, &batch->held[i], good, count);
            column_builder_add(builders[i], &kept, count);
        }
    }
    return count;
}

static bool read_batch(CsvReader *reader, Context *cx, ColumnBuilder *const *builders, size_t count, size_t *rows)
{
    arena_reset(reader->batch_arena);
    RowBatch batch = {context_fork(cx, reader->batch_arena), count};
    ReadMode mode = reader->spec->declared.count ? reader->spec->options.mode : MODE_FAILFAST;
    if (mode != MODE_FAILFAST)
        batch.bad_rows = NEW_ARRAY(batch.cx.arena, uint8_t, count + LANE_SLACK);
    if (mode == MODE_DROPMALFORMED)
        batch.held = NEW_ARRAY(batch.cx.arena, Vector, reader->task_count);
    uint64_t repairs = reader->outcome.repairs.count;
    if (!check_spare_field(reader, cx, &batch))
        return false;
    for (size_t i = 0; i < reader->task_count; i++)
        if (!read_column(reader, cx, &batch, i, builders[i]))
            return false;
    for (size_t row = 0; batch.bad_rows && row < count; row++)
        repairs += batch.bad_rows[row];
    reader->outcome.repairs.count = repairs;
    *rows += batch.held ? add_good_rows(reader, &batch, builders) : count;
    reader->next_row += count;
    return true;
}

static bool read_segment(PieceReader *pieces, Context *cx, const Chunk **chunks, size_t *rows)
{
    CsvReader *reader = (CsvReader *)pieces;
    Arena *scratch = arena_child(cx->arena);
    ColumnBuilder **builders = NEW_ARRAY(scratch, ColumnBuilder *, reader->task_count);
    const CsvShape *shape = &reader->file->shape;
    uint64_t start = reader->outcome.end, limit = MIN(reader->range.piece.limit, content_size(&shape->content));
    size_t expected_rows = limit > start ? (size_t)((double)(limit - start) / MAX(shape->row_bytes, 1) * 1.1) : 0;
    for (size_t i = 0; i < reader->task_count; i++)
        if (reader->tasks[i].keep)
            builders[i] = column_builder_create(scratch, cx->arena, reader->readings[i].type, expected_rows);

    bool succeeded = true;
    *rows = 0;
    while (succeeded && !reader->is_done && *rows < SEGMENT_ROWS) {
        size_t count = MIN(MIN(reader->rows.count - reader->next_row, MOST_CELLS), SEGMENT_ROWS - *rows);
        if (count == 0 && *rows > 0 && reader->window.offset > start + SEGMENT_TEXT_BYTES)
            break;
        succeeded = count ? read_batch(reader, cx, builders, count, rows) : scan_window(reader, cx);
    }
    succeeded = succeeded && window_check(cx, &reader->window);
    for (size_t i = 0; succeeded && *rows > 0 && i < reader->task_count; i++)
        if (reader->tasks[i].keep)
            chunks[i] = reader->tasks[i].refuted ? NULL : column_builder_finish(builders[i]).items[0];
    arena_free(scratch);
    return succeeded;
}

CsvReader *csv_reader_open(Context *cx, const DatasetSpec *spec, const CsvTable *table, const Range *range,
                           ColumnTask *tasks, size_t task_count)
{
    enum { FEWEST_WINDOW_ROWS = 256, LARGEST_WINDOW = 2 << 20 };
    const CsvFile *file = &table->files[range->piece.file];
    const char *null = spec->options.spelling.null;
    CsvReader *reader = MAKE(cx->arena, CsvReader, {read_segment}, cx->arena, arena_child(cx->arena), spec, table, file,
                             *range, tasks, task_count, NEW_ARRAY(cx->arena, Reading, task_count),
                             .scanner = {cx->arena, file->shape.dialect}, .outcome.end = range->piece.start);
    reader->nulls = null && null[0] ? (CsvNulls){true, text_of(null), true, true} : (CsvNulls){true};
    for (size_t i = 0; i < task_count; i++) {
        reader->readings[i] = table->readings[tasks[i].column];
        tasks[i].evidence = table->evidence[tasks[i].column];
    }
    size_t size = (size_t)MIN(MAX(file->shape.row_bytes * FEWEST_WINDOW_ROWS, WINDOW_BYTES), LARGEST_WINDOW);
    if (content_is_seekable(&file->shape.content))
        size = MIN(size, content_size(&file->shape.content) + 1);
    if (!window_open(cx, &reader->window, &file->shape.content, range->piece.start, size))
        return NULL;
    if (range->is_guessed)
        reader->window.most_bytes = LONGEST_GUESSED_ROW;
    return reader;
}

PieceReader *csv_reader_pieces(CsvReader *reader)
{
    return &reader->pieces;
}

const CsvOutcome *csv_reader_outcome(const CsvReader *reader)
{
    return &reader->outcome;
}

bool csv_guess_start(Context *cx, const CsvShape *shape, Range *range)
{
    enum { PROBE_BYTES = 8 << 10, MOST_TRIES = 200 };
    Window window;
    if (!window_open(cx, &window, &shape->content, range->piece.start - 1, 8 * PROBE_BYTES))
        return false;
    CsvDialect whole_lines = {0};
    CsvScanner scanner = {cx->arena, shape->dialect};
    scanner.dialect.on_fault = FAULTS_STOP;
    Text text = {window.data, window.length};
    CsvLine line = {0};
    for (size_t try = 0;
         try < MOST_TRIES && csv_scan_line(&whole_lines, text, window.at_end, line.next, NULL, 0, &line); try++) {
        size_t length = MIN(window.length - line.next, PROBE_BYTES);
        CsvRows rows;
        csv_scan(&scanner, window.data + line.next, length, length, window.at_end && length < PROBE_BYTES, &rows);
        bool is_likely = !rows.fault_count && (rows.count > 0 || length == 0);
        if (try == 0 || is_likely)
            range->piece.start = window.offset + line.next;
        if (is_likely || shape->dialect.on_fault != FAULTS_STOP)
            break;
    }
    return true;
}
