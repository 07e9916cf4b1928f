#include "engine/sources/csv/sniff.h"
#include "engine/sources/cells/decode.h"
#include "engine/sources/text/ranges.h"
#include "engine/types/number_text.h"

enum { SAMPLE_BYTES = 64 << 10, SAMPLE_LINES = 128, FEWEST_LINES = 8, MOST_TITLES = 64 };

typedef struct SampleLine {
    CsvLine line;
    Text *cells; /* unquoted; NULL data for a NULL */
} SampleLine;

/* The start of a file, as one dialect reads it. */
typedef struct Sample {
    Context *cx;
    const DatasetSpec *spec;
    CsvDialect dialect;
    Text text;
    LIST(SampleLine) lines; /* without blank ones, and those that the `comment` option marks */
    size_t first;           /* the line at which the table starts */
    size_t regular;         /* lines from there on that have its width */
} Sample;

static Text line_text(const Sample *sample, size_t index)
{
    const CsvLine *line = &sample->lines.items[index].line;
    return (Text){sample->text.data + line->start, line->end - line->start};
}

static Text *split_cells(const Sample *sample, const CsvLine *line, const uint32_t *ends)
{
    const char *null = sample->spec->options.spelling.null;
    Text *cells = NEW_ARRAY(sample->cx->arena, Text, line->fields);
    for (size_t i = 0, start = line->start; i < MIN(line->fields, MOST_FILE_COLUMNS + 1); start = ends[i++] + 1) {
        start += csv_padding(&sample->dialect, (Text){sample->text.data + start, ends[i] - start});
        char *cell = arena_copy(sample->cx->arena, sample->text.data + start, ends[i] - start);
        cells[i] = (Text){cell, csv_unquote(&sample->dialect, cell, ends[i] - start)};
        if (ends[i] == start || (null && text_equal(cells[i], text_of(null))))
            cells[i] = (Text){0};
    }
    return cells;
}

static void split_lines(Sample *sample, size_t start, bool at_end)
{
    uint32_t ends[MOST_FILE_COLUMNS + 1];
    CsvDialect unquoted = {.delimiter = sample->dialect.delimiter};
    for (CsvLine line; start < sample->text.length && sample->lines.count < SAMPLE_LINES; start = line.next) {
        while (start + 2 < sample->text.length && sample->text.data[start] == '\n')
            start++;
        bool is_comment = sample->dialect.comment && sample->text.data[start] == sample->dialect.comment;
        if (!csv_scan_line(is_comment ? &unquoted : &sample->dialect, sample->text, at_end, start, ends, COUNT_OF(ends),
                           &line))
            break;
        bool is_blank = line.fields == 1 && !text_trim((Text){sample->text.data + start, line.end - start}).length;
        if (!is_blank && !is_comment)
            list_push(sample->cx->arena, &sample->lines, (SampleLine){line, split_cells(sample, &line, ends)});
    }
}

static Text cell_at(const Sample *sample, size_t index, size_t field)
{
    const SampleLine *line = &sample->lines.items[index];
    return field < line->line.fields ? line->cells[field] : (Text){0};
}

/* The fields of a line, not counting an empty last one: some programs end every line, or only some, with a delimiter.
 */
static size_t used_fields(const Sample *sample, size_t index)
{
    size_t fields = sample->lines.items[index].line.fields;
    return fields - (fields > 1 && !cell_at(sample, index, fields - 1).data);
}

static size_t filled_cells(const Sample *sample, size_t index)
{
    size_t filled = 0;
    for (size_t i = 0; i < sample->lines.items[index].line.fields; i++)
        filled += text_trim(cell_at(sample, index, i)).length > 0;
    return filled;
}

static bool has_width(const Sample *sample, size_t index, size_t width)
{
    const CsvLine *line = &sample->lines.items[index].line;
    return !line->fault && (line->fields == width || used_fields(sample, index) == width);
}

static Evidence field_evidence(const Sample *sample, size_t first, size_t end, size_t field)
{
    const Spelling *spelling = &sample->spec->options.spelling;
    Evidence evidence = evidence_start(candidates_for(spelling));
    for (size_t i = first; i < end && evidence.alive; i++)
        if (cell_at(sample, i, field).data && (i == sample->first || has_width(sample, i, sample->dialect.width)))
            evidence_observe(&evidence, spelling, cell_at(sample, i, field));
    return evidence;
}

static bool is_typed(Evidence evidence)
{
    return evidence.alive && (evidence.seen & SEEN_VALUE);
}

/* Whether all its numbers are years, and follow one another up or down. */
static bool holds_consecutive_years(const Sample *sample, size_t index)
{
    int64_t years = 0, last = 0, step = 0, year;
    for (size_t i = 0; i < sample->lines.items[index].line.fields; i++) {
        if (int_parse(text_trim(cell_at(sample, index, i)), &year) != PARSE_OK)
            continue;
        if (year < 1700 || year > 2200 || (years > 0 && (year - last) * (year - last) != 1) ||
            (years > 1 && year - last != step))
            return false;
        step = year - last;
        last = year;
        years++;
    }
    return years >= 2;
}

typedef enum {
    LINE_IS_DATA,
    LINE_MAY_BE_HEADER, /* no column is typed */
    LINE_IS_MIXED,      /* some of its cells fit and some do not: a header, but worth a notice */
    LINE_IS_HEADER,
} LineRole;

static bool fits_declared(const Sample *sample, const Field *field, Text cell)
{
    Context trial = context_fork(sample->cx, sample->cx->arena);
    Reading reading = reading_declared(field, &sample->spec->options.spelling);
    Datum datum;
    return cell_decode(&trial, &reading, cell, &datum);
}

/* A line is data if it fits the typed columns below it. */
static LineRole line_role(const Sample *sample, size_t index)
{
    FieldList declared = sample->spec->declared;
    size_t count = sample->lines.count, fits = 0, misfits = 0;
    if (holds_consecutive_years(sample, index))
        return LINE_IS_HEADER;
    for (size_t i = 0; i < MIN(sample->lines.items[index].line.fields, MOST_FILE_COLUMNS); i++) {
        Text cell = text_trim(cell_at(sample, index, i));
        if (cell_is_null_word(&sample->spec->options.spelling, cell))
            continue;
        if (i < declared.count) {
            if (declared.items[i].type->category == 'S')
                continue;
            bool is_fit = fits_declared(sample, &declared.items[i], cell);
            fits += is_fit;
            misfits += !is_fit;
            continue;
        }
        Evidence below = field_evidence(sample, index + 1, count, i), own = below;
        evidence_observe(&own, &sample->spec->options.spelling, cell);
        misfits += is_typed(below) && !own.alive;
        fits += is_typed(own) && (is_typed(below) || index + 1 == count);
    }
    if (misfits)
        return fits ? LINE_IS_MIXED : LINE_IS_HEADER;
    return fits ? LINE_IS_DATA : LINE_MAY_BE_HEADER;
}

static size_t commonest_width(const Sample *sample)
{
    size_t best = 1, best_lines = 0;
    for (size_t i = sample->lines.count; i-- > 0;) {
        size_t width = sample->lines.items[i].line.fields, lines = 0;
        for (size_t j = 0; width > 1 && width != best && j < sample->lines.count; j++)
            lines += sample->lines.items[j].line.fields == width;
        if (lines > best_lines) {
            best = width;
            best_lines = lines;
        }
    }
    return best;
}

/* #id,name is a header, but "# id, name" above one is a remark. */
static bool is_remark(const Sample *sample, size_t index)
{
    Text text = line_text(sample, index);
    if (text.data[0] != '#' || index + 1 == sample->lines.count)
        return false;
    if (sample->dialect.width > 1 && !has_width(sample, index, sample->dialect.width))
        return true;
    size_t below = index + 1;
    while (below + 1 < sample->lines.count && line_text(sample, below).data[0] == '#')
        below++;
    LineRole role = line_role(sample, below);
    bool is_prose = text.length == 1 || text.data[1] == ' ' || text.data[1] == '#';
    return role == LINE_IS_HEADER || (is_prose && (below > index + 1 || role != LINE_IS_DATA));
}

/* Narrower than the table or, as spreadsheets save it, padded to its width with empty cells. */
static bool may_be_title(const Sample *sample, size_t index)
{
    size_t width = sample->dialect.width, fields = sample->lines.items[index].line.fields;
    if (fields + 1 == width && fields > 1 && index + 1 < sample->lines.count &&
        used_fields(sample, index + 1) == fields)
        return false;
    return !has_width(sample, index, width) || 2 * filled_cells(sample, index) <= width;
}

/* Titles are believed only above a line that is clearly a header, or when they look like nothing else. */
static bool titles_are_credible(const Sample *sample, size_t first_title, size_t header)
{
    LineRole role = sample->spec->options.header == CHOICE_YES ? LINE_IS_HEADER : line_role(sample, header);
    if (role != LINE_MAY_BE_HEADER)
        return role != LINE_IS_DATA;
    Text second_name = cell_at(sample, header, 1);
    size_t rows = sample->lines.count - header - 1;
    if (rows == 0 || (second_name.length && second_name.data[0] == ' '))
        return false;
    if (sample->lines.items[header].line.start > sample->lines.items[header - 1].line.next ||
        filled_cells(sample, header - 1) == 0)
        return true;
    for (size_t i = first_title; i < header; i++)
        if (filled_cells(sample, i) > 1 || (has_width(sample, i, sample->dialect.width) && sample->dialect.width < 3))
            return false;
    return rows >= header - first_title;
}

static size_t find_first_line(const Sample *sample)
{
    const ReadOptions *options = &sample->spec->options;
    size_t remarks = 0;
    if (options->skip >= 0 || options->header == CHOICE_NO)
        return 0;
    while (remarks < MOST_TITLES && is_remark(sample, remarks))
        remarks++;
    size_t header = remarks;
    while (header < MIN(sample->lines.count, MOST_TITLES) && may_be_title(sample, header))
        header++;
    bool has_titles = sample->dialect.width > 1 && header > remarks && header < sample->lines.count;
    return has_titles && titles_are_credible(sample, remarks, header) ? header : remarks;
}

/* Finds where the table starts, and how well the lines bear the dialect out. */
static void find_table(Sample *sample)
{
    if (sample->lines.count == 0)
        return;
    sample->dialect.width = commonest_width(sample);
    sample->first = find_first_line(sample);
    size_t fields = sample->lines.items[sample->first].line.fields;
    size_t used = used_fields(sample, sample->first);
    bool only_it_trails = used == sample->dialect.width && used < fields;
    sample->dialect.width = only_it_trails ? used : fields;
    for (size_t i = sample->first; i < sample->lines.count; i++)
        sample->regular +=
            i == sample->first ? !sample->lines.items[i].line.fault : has_width(sample, i, sample->dialect.width);
}

static double typed_share(const Sample *sample)
{
    size_t typed = 0, width = MIN(sample->dialect.width, MOST_FILE_COLUMNS);
    for (size_t i = 0; i < width; i++)
        typed +=
            is_typed(field_evidence(sample, MIN(sample->first + 1, sample->lines.count - 1), sample->lines.count, i));
    return (double)typed / (double)width;
}

static bool is_better(const Sample *a, const Sample *b)
{
    if (a->dialect.width < 2 || b->dialect.width < 2)
        return a->dialect.width > b->dialect.width;
    size_t a_share = a->regular * (b->lines.count - b->first), b_share = b->regular * (a->lines.count - a->first);
    if (a_share != b_share)
        return a_share > b_share;
    if (a->first != b->first)
        return a->first < b->first;
    double a_typed = typed_share(a), b_typed = typed_share(b);
    return a_typed != b_typed ? a_typed > b_typed : a->dialect.width > b->dialect.width;
}

/* A comma is the likeliest to be there by chance, so it loses a tie. One column has no delimiter at all. */
static Sample choose_dialect(Sample blank, size_t start, bool at_end)
{
    const ReadOptions *options = &blank.spec->options;
    const char given[] = {blank.dialect.delimiter, '\0'}, *delimiters = given[0] ? given : "\t;|,";
    bool may_escape = !options->escape && memmem(blank.text.data, blank.text.length, (char[]){'\\', options->quote}, 2);
    Sample best = blank;
    split_lines(&best, start, at_end);
    find_table(&best);
    for (size_t i = 0; i < strlen(delimiters) * (1 + may_escape); i++) {
        Sample trial = blank;
        trial.dialect.delimiter = delimiters[i % strlen(delimiters)];
        trial.dialect.escape = i < strlen(delimiters) ? blank.dialect.escape : '\\';
        if (!given[0] && !memchr(blank.text.data, trial.dialect.delimiter, blank.text.length))
            continue;
        split_lines(&trial, start, at_end);
        find_table(&trial);
        if (is_better(&trial, &best))
            best = trial;
    }
    return best;
}

/* As in `a, b, "c, d"`. Only a field that is empty, or that a stray quote has cut short, may lack the space. */
static bool is_padded(const Sample *sample)
{
    size_t padded = 0;
    for (size_t index = sample->first; index < sample->lines.count; index++) {
        for (size_t i = 1; i < MIN(sample->lines.items[index].line.fields, MOST_FILE_COLUMNS); i++) {
            Text cell = cell_at(sample, index, i);
            if (cell.length && cell.data[0] != ' ' && has_width(sample, index, sample->dialect.width))
                return false;
            padded += cell.length && cell.data[0] == ' ';
        }
    }
    return padded > 0;
}

/* The spaces may be part of the values, so they are passed over only if the file would fail otherwise. */
static Sample choose_padding(Sample as_written, Sample blank, size_t start, bool at_end, CsvShape *shape)
{
    shape->is_padded = blank.spec->options.skip_spaces == CHOICE_INFER && is_padded(&as_written);
    if (!shape->is_padded || as_written.regular == as_written.lines.count)
        return as_written;
    blank.dialect.skip_spaces = true;
    Sample trial = choose_dialect(blank, start, at_end);
    return trial.regular > as_written.regular ? trial : as_written;
}

/* Passes over the lines that `skip` asks for, and Excel's sep= line. */
static void skip_preamble(Sample *blank, bool at_end, size_t *start)
{
    CsvDialect whole_lines = {0};
    CsvLine line;
    for (int64_t lines = 0;
         *start < blank->text.length && csv_scan_line(&whole_lines, blank->text, at_end, *start, NULL, 0, &line);
         lines++) {
        Text text = {blank->text.data + line.start, line.end - line.start};
        if (text.length == 7 && text.data[0] == '"' && text.data[6] == '"')
            text = (Text){text.data + 1, 5};
        bool names_delimiter = lines == 0 && text.length == 5 && text_is_word((Text){text.data, 4}, "sep=");
        if (names_delimiter && !blank->dialect.delimiter)
            blank->dialect.delimiter = text.data[4];
        if (!names_delimiter && lines >= blank->spec->options.skip)
            break;
        *start = line.next;
    }
}

static size_t count_lines_before(const Sample *sample, size_t offset)
{
    CsvDialect whole_lines = {0};
    CsvLine line = {0};
    size_t lines = 0;
    for (; line.next < offset; lines++)
        csv_scan_line(&whole_lines, sample->text, true, line.next, NULL, 0, &line);
    return lines;
}

/* Makes room for the empty field that a delimiter at the end of the lines leaves. */
static void allow_trailing_delimiter(Sample *sample, size_t first_row)
{
    CsvDialect *dialect = &sample->dialect;
    size_t declared = sample->spec->declared.count, width = dialect->width;
    if (declared && sample->spec->files.count == 1)
        width = declared;
    bool always_trails = first_row < sample->lines.count;
    for (size_t i = first_row; i < sample->lines.count; i++)
        always_trails &= sample->lines.items[i].line.fields == width + 1 && used_fields(sample, i) == width;
    dialect->least_width = width;
    dialect->width = width + always_trails;
}

static bool names_declared_column(const Sample *sample)
{
    FieldList declared = sample->spec->declared;
    for (size_t i = 0; i < declared.count; i++)
        if (text_is_word(text_trim(cell_at(sample, sample->first, i)), declared.items[i].name))
            return true;
    return false;
}

static void describe_table(Sample *sample, size_t start, CsvShape *shape)
{
    const ReadOptions *options = &sample->spec->options;
    const CsvLine *first = &sample->lines.items[sample->first].line;
    size_t below = MIN(sample->first + 1 + (size_t)MAX(options->skip_after_header, 0), sample->lines.count);
    LineRole role = options->header == CHOICE_NO ? LINE_IS_DATA : LINE_IS_HEADER;
    if (options->header == CHOICE_INFER && options->skip_after_header <= 0)
        role = first->fault ? LINE_IS_DATA : line_role(sample, sample->first);
    shape->has_header = role != LINE_IS_DATA;
    shape->header_is_doubtful = role == LINE_IS_MIXED || (role == LINE_MAY_BE_HEADER && sample->spec->declared.count &&
                                                          !names_declared_column(sample));
    shape->has_units = shape->has_header && options->skip_after_header < 0 && options->infer_types != CHOICE_NO &&
                       below + 1 < sample->lines.count && line_role(sample, below) == LINE_IS_HEADER;
    shape->start = shape->has_header                            ? sample->lines.items[below - 1].line.next
                   : sample->dialect.width > 1 || sample->first ? first->start
                                                                : start;
    shape->titles = sample->first ? count_lines_before(sample, first->start) : 0;
    size_t first_row = shape->has_header ? below : sample->first, count = sample->lines.count;
    shape->row_bytes = count > first_row ? (double)(sample->lines.items[count - 1].line.next - shape->start) /
                                               (double)(count - first_row)
                                         : 1;
    if (!sample->dialect.delimiter && sample->spec->declared.count > 1)
        sample->dialect.delimiter = ',';
    allow_trailing_delimiter(sample, first_row);

    size_t width = sample->dialect.width;
    shape->names = NEW_ARRAY(sample->cx->arena, const char *, width);
    shape->evidence = NEW_ARRAY(sample->cx->arena, Evidence, width);
    for (size_t i = 0; i < MIN(width, MOST_FILE_COLUMNS + 1); i++) {
        Text name = shape->has_header ? text_trim(cell_at(sample, sample->first, i)) : (Text){0};
        shape->names[i] = name.length ? text_string(sample->cx->arena, name) : NULL;
        shape->evidence[i] = field_evidence(sample, first_row, count, i);
    }
}

static CsvDialect dialect_of_options(const ReadOptions *options)
{
    char quote = options->no_quote ? '\0' : options->quote;
    return (CsvDialect){RULES_FILE,
                        options->delimiter,
                        quote,
                        quote && options->escape != quote ? options->escape : '\0',
                        options->comment,
                        .skip_empty_rows = options->skip_empty_rows == CHOICE_YES,
                        .skip_spaces = options->skip_spaces == CHOICE_YES && options->delimiter != ' ',
                        .on_fault = options->mode == MODE_FAILFAST     ? FAULTS_STOP
                                    : options->mode == MODE_PERMISSIVE ? FAULTS_REPAIR
                                                                       : FAULTS_DROP};
}

bool csv_sniff(Context *cx, const DatasetSpec *spec, Content *content, CsvShape *shape)
{
    *shape = (CsvShape){0};
    Window window;
    if (!content_detect(cx, content) || !window_open(cx, &window, content, 0, SAMPLE_BYTES))
        return false;
    Sample sample;
    size_t start;
    for (;;) {
        Sample blank = {cx, spec, dialect_of_options(&spec->options), {window.data, window.length}};
        start = 0;
        skip_preamble(&blank, window.at_end, &start);
        sample = choose_padding(choose_dialect(blank, start, window.at_end), blank, start, window.at_end, shape);
        size_t unread = (size_t)MAX(spec->options.skip_after_header, 0);
        bool is_enough = sample.lines.count >= unread + (window.length < LONGEST_GUESSED_ROW ? FEWEST_LINES : 1);
        if (window.at_end || is_enough)
            break;
        if (!window_advance(cx, &window, 0))
            return false;
    }
    if (sample.lines.count)
        describe_table(&sample, start, shape);
    else
        shape->start = window.length;
    shape->dialect = sample.dialect;
    if (!dataset_check_width(cx, spec, shape->dialect.width, 1))
        return false;
    if (shape->has_header && sample.lines.items[sample.first].line.fault)
        shape->start = sample.lines.items[sample.first].line.start; /* so that reading it reports the fault */
    return window_check_encoding(cx, &window, shape->start) && window_check(cx, &window);
}
