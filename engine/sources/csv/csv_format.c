#include "engine/sources/csv/csv_format.h"
#include "engine/sources/csv/columns.h"

typedef struct CsvReader {
    TextReader text;
    CsvScanner scanner;        /* its arena is NULL until the first scan */
    CsvRows rows;              /* of the window */
    size_t first_row, end_row; /* those that are being decoded */
} CsvReader;

static const CsvLayout *layout_of(const TextFile *file)
{
    return file->shape;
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
static const char *fault_column(const TextReader *reader, const CsvLine *line)
{
    size_t field = line->fault == FAULT_FIELD_COUNT ? line->fields : line->fault_field;
    for (size_t i = 0; i < reader->table->columns.count; i++)
        if (layout_of(reader->file)->fields[i] == (int)field)
            return reader->table->columns.items[i].name;
    return NULL;
}

static bool fail_at_fault(CsvReader *reader, Context *cx, const CsvLine *line)
{
    Text text = {reader->text.window.data + line->start, line->end - line->start};
    reader->text.outcome.may_need_escape =
        memmem(text.data, text.length, (char[]){'\\', reader->scanner.dialect.quote}, 2);
    if (!text_reader_check_encoding(&reader->text, cx, line->end))
        return false;
    const char *remedy = line->fault == FAULT_FIELD_COUNT
                             ? "Quote fields that hold the delimiter, or check the options delimiter and skip"
                             : "Double the quotes inside a field, or check the options quote and escape";
    (void)error_set(
        cx, SQLSTATE_BAD_COPY_FILE_FORMAT, .message = fault_message(cx, reader, line),
        .detail = format(cx, "The row is: %.*s", TEXT_ARGS(text_excerpt(text))),
        .hint = format(cx, "%s. The option mode, as 'permissive' or 'dropmalformed', reads past such rows.", remedy));
    return text_reader_blame(&reader->text, cx, line->start, fault_column(&reader->text, line));
}

/* A declared table has no column for the field after a delimiter that ends the line, so it must be empty. */
static bool check_spare_field(CsvReader *reader, Context *cx)
{
    const CsvDialect *dialect = &reader->scanner.dialect;
    const CsvRows *rows = &reader->rows;
    for (size_t row = 0;
         reader->text.spec->declared.count && dialect->width > dialect->least_width && row < rows->count; row++) {
        const uint32_t *bounds = rows->bounds + row * rows->stride + dialect->least_width;
        if (bounds[1] > bounds[0] + 1)
            return fail_at_fault(
                reader, cx,
                &(CsvLine){csv_row_start(rows, row), bounds[1], .fields = dialect->width, .fault = FAULT_FIELD_COUNT});
    }
    return true;
}

static bool scan_window(CsvReader *reader, Context *cx)
{
    TextReader *text = &reader->text;
    Window *window = &text->window;
    CsvRows *rows = &reader->rows;
    if (rows->fault_count && reader->scanner.dialect.on_fault == FAULTS_STOP)
        return fail_at_fault(reader, cx, &rows->first_fault);
    text->outcome.end = window->offset + rows->consumed;
    text->is_done =
        text->outcome.end >= text->range.piece.limit || (window->at_end && rows->consumed == window->length);
    if (text->is_done)
        return true;
    if (!reader->scanner.arena)
        reader->scanner = (CsvScanner){text->arena, layout_of(text->file)->dialect};
    else if (!window_advance(cx, window, rows->consumed))
        return false;
    csv_scan(&reader->scanner, window->data, window->length,
             MIN(text->range.piece.limit - window->offset, window->length), window->at_end, rows);
    reader->end_row = 0;
    if (rows->fault_count && reader->scanner.dialect.on_fault != FAULTS_STOP)
        text_reader_note(text, &text->outcome.repairs, rows->fault_count, rows->first_fault.start,
                         text->outcome.repairs.count ? "" : fault_message(cx, reader, &rows->first_fault));
    text_reader_note(text, &text->outcome.empty_rows, rows->empty_rows, rows->first_empty_row, "");
    return (rows->is_ascii || text_reader_check_encoding(text, cx, rows->consumed)) && check_spare_field(reader, cx);
}

static bool find_rows(TextReader *text, Context *cx, size_t most, size_t *count)
{
    CsvReader *reader = (CsvReader *)text;
    if (reader->end_row == reader->rows.count && !scan_window(reader, cx))
        return false;
    *count = MIN(reader->rows.count - reader->end_row, most);
    reader->first_row = reader->end_row;
    reader->end_row += *count;
    return true;
}

static size_t row_start(const TextReader *text, size_t row)
{
    const CsvReader *reader = (const CsvReader *)text;
    return csv_row_start(&reader->rows, reader->first_row + row);
}

static bool decode(TextReader *text, Context *cx, size_t index, size_t count, Misfits *misfits, Decoded *decoded)
{
    const CsvReader *reader = (CsvReader *)text;
    ColumnTask *task = &text->tasks.items[index];
    const Reading *reading = &task->column.reading;
    int field = layout_of(text->file)->fields[task->number];
    if (field < 0) {
        decoded->vector = vector_repeat(cx->arena, reading->type, DATUM_NULL, count);
        return true;
    }
    const char *null = text->table->spelling->null;
    CsvNulls nulls = null && null[0] ? (CsvNulls){true, text_of(null), true, true} : (CsvNulls){true};
    Slices cells =
        csv_cells(cx->arena, &reader->scanner.dialect, &reader->rows, (size_t)field, reader->first_row, count, &nulls);
    task->is_present = task->is_present || !cells.nulls || memchr(cells.nulls, 0, count);
    if (!reading_is_text(reading))
        return cells_decode(cx, reading, &cells, misfits, &decoded->vector);
    if (misfits->evidence)
        cells_observe(misfits->evidence, text->table->spelling, &cells);
    decoded->cells = cells;
    return true;
}

/* The first line from which rows follow with no fault. */
static bool guess_start(Context *cx, const TextFile *file, Range *range)
{
    enum { PROBE_BYTES = 8 << 10, MOST_TRIES = 200 };
    Window window;
    if (!window_open(cx, &window, &file->content, range->piece.start - 1, 8 * PROBE_BYTES))
        return false;
    const CsvDialect whole_lines = {0}, *dialect = &layout_of(file)->dialect;
    CsvScanner scanner = {cx->arena, *dialect};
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
        if (is_likely || dialect->on_fault != FAULTS_STOP)
            break;
    }
    return true;
}

static bool adopt_backslash_escapes(Dataset *dataset, TextFile *file, const TextOutcome *outcome)
{
    if (!outcome->may_need_escape || dataset->spec.options.escape || layout_of(file)->dialect.escape)
        return false;
    CsvLayout *layout = arena_copy(&dataset->arena, file->shape, sizeof(CsvLayout));
    layout->dialect.escape = '\\';
    file->shape = layout;
    return true;
}

static bool describe(Context *cx, Dataset *dataset, const DatasetNeeds *needs, SegmentList **kept)
{
    static const TextFormat format = {sizeof(CsvReader), csv_table_begin, evidence_reading, guess_start,
                                      find_rows,         decode,          row_start,        adopt_backslash_escapes};
    return text_table_describe(cx, &format, dataset, needs, kept);
}

const FileFormat csv_format = {"csv", describe, text_table_open};
