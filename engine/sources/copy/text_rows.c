/* Reading COPY's text and CSV formats. */
#include "engine/sources/cells/decode.h"
#include "engine/sources/copy/input.h"
#include "engine/sources/csv/scanner.h"
#include "engine/sources/window.h"
#include "engine/types/utf8.h"

struct TextRows {
    CsvScanner scanner;
    CsvRows rows;
    size_t next_row;
    bool needs_header;
    uint64_t skipped;
};

TextRows *text_rows_create(Arena *arena, const CopyOptions *options)
{
    size_t width = MAX(options->columns.count, 1);
    CsvDialect dialect = {
        options->format == COPY_CSV ? RULES_COPY_CSV : RULES_COPY_TEXT, options->delimiter, options->quote,
        options->escape == options->quote ? '\0' : options->escape,     .width = width,     .least_width = width};
    return MAKE(arena, TextRows, {arena, dialect}, .needs_header = options->header);
}

static bool check_header(const TextRows *reader, Context *cx, CopyInput *input, const CsvLine *line,
                         const uint32_t *ends)
{
    FieldList columns = input->options.columns;
    if (line->fields != columns.count)
        return fail(cx, SQLSTATE_BAD_COPY_FILE_FORMAT, "wrong number of fields in header line: got %zu, expected %zu",
                    line->fields, columns.count);
    for (size_t i = 0, start = 0; i < columns.count; start = ends[i++] + 1) {
        Text name = {input->data + start, csv_unquote(&reader->scanner.dialect, input->data + start, ends[i] - start)};
        if (!text_equal(name, text_of(columns.items[i].name)))
            return fail(cx, SQLSTATE_BAD_COPY_FILE_FORMAT,
                        "column name mismatch in header line field %zu: got \"%.*s\", expected \"%s\"", i + 1,
                        (int)utf8_valid_prefix(name), name.data, columns.items[i].name);
    }
    return true;
}

static bool read_header(TextRows *reader, Context *cx, CopyInput *input)
{
    size_t width = input->options.columns.count;
    uint32_t *ends = NEW_ARRAY(cx->arena, uint32_t, width);
    CsvLine line;
    if (!csv_scan_line(&reader->scanner.dialect, (Text){input->data, input->length}, input->at_end, 0, ends, width,
                       &line))
        return true;
    if (input->options.match_header && !check_header(reader, cx, input, &line, ends))
        return copy_input_blame(cx, input, 0, NULL, NULL);
    copy_input_consume(input, line.next);
    input->lines++;
    reader->needs_header = false;
    return true;
}

/* The rows before the line have been read, and the input still starts where their scan did. */
static bool stop_at_fault(Context *cx, CopyInput *input, const CsvLine *line)
{
    FieldList columns = input->options.columns;
    Text text = {input->data + line->start, line->end - line->start};
    input->is_finished = line->fault == FAULT_END_MARKER && text.length == 2;
    if (input->is_finished)
        return true;
    const char *message = "extra data after last expected column";
    if (line->fault == FAULT_END_MARKER)
        message = "end-of-copy marker is not alone on its line";
    else if (line->fault == FAULT_OPEN_QUOTE)
        message = "unterminated CSV quoted field";
    else if (line->fault == FAULT_LINE_END)
        message = format(cx, "%s %s found in data", input->options.format == COPY_CSV ? "unquoted" : "literal",
                         text.data[text.length] == '\r' ? "carriage return" : "newline");
    else if (line->fields < columns.count)
        message = format(cx, "missing data for column \"%s\"", columns.items[line->fields].name);
    (void)error_set(cx, SQLSTATE_BAD_COPY_FILE_FORMAT, .message = message);
    return copy_input_blame(cx, input, 0, NULL, &text);
}

static bool check_encoding(Context *cx, const CopyInput *input, const CsvRows *rows)
{
    size_t valid = rows->is_ascii ? rows->consumed : utf8_valid_prefix((Text){input->data, rows->consumed}), row = 0;
    if (utf8_check(cx, (Text){input->data + valid, rows->consumed - valid}))
        return true;
    while (row + 1 < rows->count && csv_row_start(rows, row + 1) <= valid)
        row++;
    return copy_input_blame(cx, input, row, NULL, NULL);
}

/* Moves past the rows of the last scan, and finds more if there are any. */
static bool scan_rows(TextRows *reader, Context *cx, CopyInput *input)
{
    CsvRows *rows = &reader->rows;
    if (rows->fault_count && !stop_at_fault(cx, input, &rows->first_fault))
        return false;
    copy_input_consume(input, input->is_finished ? input->length : rows->consumed);
    reader->next_row = 0;
    for (size_t most = WINDOW_BYTES;; most *= 2) {
        size_t length = MIN(input->length, most);
        if (length > TEXT_MAX_LENGTH)
            return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED, "COPY row is longer than 1 GB");
        csv_scan(&reader->scanner, input->data, length, length, input->at_end && length == input->length, rows);
        if (rows->consumed || rows->fault_count || length == input->length)
            return check_encoding(cx, input, rows);
    }
}

static Vector find_defaults(Arena *arena, const TextRows *reader, size_t field, size_t count, Text marker)
{
    const CsvRows *rows = &reader->rows;
    uint8_t *is_default = arena_lanes(arena, count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *bounds = rows->bounds + (reader->next_row + i) * rows->stride + field;
        uint32_t start = bounds[0] + 1;
        is_default[i] = text_equal((Text){rows->base + start, bounds[1] - start}, marker);
    }
    return vector_of_ints(&type_bool, is_default, 1, 0, 1);
}

static Slices take_cells(const TextRows *reader, const CopyOptions *options, Batch *batch, size_t column)
{
    bool unquoted = !options->force_not_null[column], quoted = options->force_null[column];
    CsvNulls nulls = {unquoted && !options->null.length};
    if (quoted || options->null.length)
        nulls = (CsvNulls){nulls.empty, options->null, quoted, unquoted};
    size_t flags = options->columns.count + column;
    if (options->default_marker)
        batch_set(batch, flags,
                  find_defaults(batch->arena, reader, column, batch->count, text_of(options->default_marker)));
    Slices cells = csv_cells(batch->arena, &reader->scanner.dialect, &reader->rows, column, reader->next_row,
                             batch->count, &nulls);
    if (options->default_marker)
        cells.nulls = nulls_union(batch->arena, cells.nulls, batch_column(batch, flags)->data, cells.count);
    return cells;
}

/* Escapes such as \351 can make bytes that the line did not have. */
static bool check_escaped(Context *cx, const TextRows *reader, const Slices *cells, size_t *bad_row)
{
    if (reader->scanner.dialect.rules != RULES_COPY_TEXT || !reader->rows.has_escapes)
        return true;
    for (*bad_row = 0; *bad_row < cells->count; ++*bad_row)
        if (!utf8_check(cx, cell_text(cells, *bad_row)))
            return false;
    return true;
}

/* A row that ON_ERROR skips, with the first of its values that does not fit. */
typedef struct BadValue {
    const char *column;
    Text text;
} BadValue;

static bool skip_bad_rows(TextRows *reader, Context *cx, const CopyInput *input, const BadValue *bad, Batch **batch)
{
    const CopyOptions *options = &input->options;
    uint32_t *good = arena_lanes(cx->arena, (*batch)->count * sizeof(uint32_t));
    size_t count = 0;
    for (uint32_t row = 0; row < (*batch)->count; row++) {
        if (!bad[row].column) {
            good[count++] = row;
            continue;
        }
        if (options->verbosity == COPY_LOG_VERBOSE)
            notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION,
                       .message = format(
                           cx, "skipping row due to data type incompatibility at line %llu for column \"%s\": \"%.*s\"",
                           (unsigned long long)input->lines + row + 1, bad[row].column, TEXT_ARGS(bad[row].text)));
        if (++reader->skipped > (uint64_t)options->reject_limit && options->reject_limit) {
            (void)fail(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION,
                       "skipped more than REJECT_LIMIT (%lld) rows due to data type incompatibility",
                       (long long)options->reject_limit);
            return copy_input_blame(cx, input, row, bad[row].column, &bad[row].text);
        }
    }
    *batch = count ? batch_select(cx->arena, *batch, selection_of_rows(cx->arena, good, count)) : NULL;
    return true;
}

/* After an error the other columns go on with the rows before it, so that the first bad row is the one reported. */
static bool decode_rows(TextRows *reader, Context *cx, const CopyInput *input, Batch **result)
{
    const CopyOptions *options = &input->options;
    Batch *batch = *result;
    BadValue *bad = options->skip_bad_rows ? NEW_ARRAY(cx->arena, BadValue, batch->count) : NULL;
    bool succeeded = true;
    for (size_t i = 0; i < options->columns.count; i++) {
        const Field *field = &options->columns.items[i];
        Reading reading = reading_declared(field, NULL);
        Slices cells = take_cells(reader, options, batch, i);
        Misfits misfits = {.rows = bad ? NEW_ARRAY(cx->arena, uint8_t, cells.count) : NULL};
        Context trial = context_fork(cx, cx->arena);
        Vector vector;
        if (check_escaped(&trial, reader, &cells, &misfits.first) &&
            cells_decode(&trial, &reading, &cells, &misfits, &vector)) {
            batch_set(batch, i, vector);
        } else {
            Text text = cell_text(&cells, misfits.first);
            cx->error = trial.error;
            succeeded = copy_input_blame(cx, input, misfits.first, field->name, &text);
            batch->count = misfits.first;
        }
        for (size_t row = 0; bad && misfits.count && row < batch->count; row++)
            if (misfits.rows[row] && !bad[row].column)
                bad[row] = (BadValue){field->name, cell_text(&cells, row)};
    }
    return succeeded && (!bad || skip_bad_rows(reader, cx, input, bad, result));
}

static void report_skipped(TextRows *reader, Context *cx, const CopyOptions *options)
{
    if (reader->skipped && options->verbosity != COPY_LOG_SILENT)
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION,
                   .message =
                       format(cx, "%llu %s skipped due to data type incompatibility",
                              (unsigned long long)reader->skipped, reader->skipped == 1 ? "row was" : "rows were"));
    reader->skipped = 0;
}

bool text_rows_next(TextRows *reader, Context *cx, CopyInput *input, Batch **batch)
{
    const CopyOptions *options = &input->options;
    if (reader->needs_header && !read_header(reader, cx, input))
        return false;
    while (!*batch && !reader->needs_header) {
        size_t count = MIN(reader->rows.count - reader->next_row, MOST_CELLS);
        if (count == 0) {
            if (!scan_rows(reader, cx, input))
                return false;
            if (reader->rows.count == 0 && !reader->rows.fault_count)
                break;
            continue;
        }
        *batch = batch_create(cx->arena, count, options->columns.count * (options->default_marker ? 2 : 1));
        if (!decode_rows(reader, cx, input, batch))
            return false;
        reader->next_row += count;
        input->lines += count;
    }
    if (!*batch && input->at_end)
        report_skipped(reader, cx, options);
    return true;
}
