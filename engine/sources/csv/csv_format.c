/* A column's type is guessed from the first rows, and one pass over the files both checks the guess and decodes by it.
 * Cells that refute it make a better guess, which a further pass checks for those columns alone. */
#include "engine/sources/csv/csv_format.h"
#include "engine/sources/csv/columns.h"

typedef LIST(ColumnTask) ColumnTasks;

/* What one range gave in the latest pass. */
typedef struct RangeResult {
    ColumnTask *tasks;
    SegmentList segments; /* with a chunk for each task */
    CsvOutcome outcome;
} RangeResult;

typedef struct Survey {
    RangeReader reader;
    Dataset *dataset;
    CsvTable *table;
    Ranges ranges;
    ColumnTasks tasks;
    RangeResult *results;
    SegmentList *kept; /* for each range, with a chunk for each column; NULL if nothing is kept */
    bool *has_value;   /* for each column */
} Survey;

static bool guess_start(RangeReader *reader, Context *cx, Range *range)
{
    const Survey *survey = (Survey *)reader;
    Arena *owner = cx->arena;
    cx->arena = arena_child(owner);
    bool succeeded = csv_guess_start(cx, &survey->table->files[range->piece.file].shape, range);
    arena_free(cx->arena);
    cx->arena = owner;
    return succeeded;
}

static bool read_segments(const Survey *survey, Context *cx, CsvReader *reader, Range *range, RangeResult *result)
{
    PieceReader *pieces = csv_reader_pieces(reader);
    range->piece.rows = 0;
    for (size_t rows;; range->piece.rows += rows) {
        const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, survey->tasks.count);
        if (!pieces->next(pieces, cx, chunks, &rows))
            return false;
        if (rows == 0)
            return true;
        list_push(cx->arena, &result->segments, MAKE(cx->arena, Segment, rows, chunks));
    }
}

static bool read_range(RangeReader *range_reader, Context *cx, Range *range, size_t index)
{
    const Survey *survey = (Survey *)range_reader;
    RangeResult *result = &survey->results[index];
    Arena *owner = cx->arena;
    *result = (RangeResult){arena_copy(owner, survey->tasks.items, survey->tasks.count * sizeof(ColumnTask))};
    Arena *scratch = cx->arena = arena_child(owner);
    CsvReader *reader =
        csv_reader_open(cx, &survey->dataset->spec, survey->table, range, result->tasks, survey->tasks.count);
    cx->arena = owner;
    bool succeeded = reader && read_segments(survey, cx, reader, range, result);
    if (reader) {
        result->outcome = *csv_reader_outcome(reader);
        result->outcome.may_need_escape &= !range->is_guessed;
        if (result->outcome.repairs.count)
            result->outcome.repairs.reason = arena_string(owner, result->outcome.repairs.reason);
        range->end = result->outcome.end;
    }
    arena_free(scratch);
    return succeeded;
}

static Ranges cut_files(Context *cx, const Survey *survey)
{
    Ranges ranges = {0};
    for (size_t i = 0; i < survey->dataset->spec.files.count; i++) {
        const CsvShape *shape = &survey->table->files[i].shape;
        ranges_add_file(cx, &ranges, i, &shape->content, shape->start, shape->row_bytes);
    }
    return ranges;
}

/* Gives backslash escapes to the file that failed for want of them, if one did. */
static bool adopt_escape(Survey *survey)
{
    for (size_t i = 0; !survey->dataset->spec.options.escape && i < survey->ranges.count; i++) {
        CsvDialect *dialect = &survey->table->files[survey->ranges.items[i].piece.file].shape.dialect;
        if (survey->results[i].outcome.may_need_escape && !dialect->escape)
            return (dialect->escape = '\\');
    }
    return false;
}

static bool run_pass(Context *cx, Survey *survey)
{
    for (;;) {
        survey->results = NEW_ARRAY(cx->arena, RangeResult, survey->ranges.count);
        if (ranges_read(cx, survey->ranges, &survey->reader))
            return true;
        if (!adopt_escape(survey))
            return false;
        error_clear(cx);
        survey->ranges = cut_files(cx, survey);
    }
}

static void keep_chunks(Context *cx, Survey *survey, size_t task)
{
    for (size_t r = 0; r < survey->ranges.count; r++) {
        SegmentList read = survey->results[r].segments, *kept = &survey->kept[r];
        for (size_t i = 0; i < read.count; i++) {
            if (i == kept->count)
                list_push(cx->arena, kept,
                          MAKE(cx->arena, Segment, read.items[i]->rows,
                               NEW_ARRAY(cx->arena, const Chunk *, survey->table->columns.count)));
            if (task < survey->tasks.count)
                ((const Chunk **)kept->items[i]->columns)[survey->tasks.items[task].column] =
                    read.items[i]->columns[task];
        }
    }
}

/* Takes in what the pass found, and leaves the tasks that need another. */
static void revise_readings(Context *cx, Survey *survey)
{
    CsvTable *table = survey->table;
    ColumnTasks unfinished = {0};
    for (size_t t = 0; t < survey->tasks.count; t++) {
        ColumnTask task = survey->tasks.items[t];
        Reading *reading = &table->readings[task.column];
        bool refuted = false;
        for (size_t r = 0; r < survey->ranges.count; r++) {
            const ColumnTask *done = &survey->results[r].tasks[t];
            evidence_merge(&table->evidence[task.column], &done->evidence);
            survey->has_value[task.column] |= done->has_value;
            refuted |= done->refuted;
        }
        if (task.infer) {
            Reading revised = evidence_reading(&table->evidence[task.column], reading->spelling);
            refuted |= !readings_agree(reading, &revised);
            *reading = revised;
        }
        task.infer = reading->kind != READ_TEXT;
        if (refuted && (task.infer || task.keep))
            list_push(cx->arena, &unfinished, task);
        else if (task.keep)
            keep_chunks(cx, survey, t);
    }
    survey->tasks = unfinished;
}

static void report_rows(Context *cx, const Survey *survey)
{
    Dataset *dataset = survey->dataset;
    Tally repairs = {0}, empty = {0};
    for (size_t i = 0; i < survey->ranges.count; i++) {
        tally_add(&repairs, &survey->results[i].outcome.repairs);
        tally_add(&empty, &survey->results[i].outcome.empty_rows);
    }
    tally_report_repairs(cx, &repairs, &survey->table->files[repairs.file].shape.content, dataset);
    if (!empty.count || dataset->spec.options.skip_empty_rows != CHOICE_INFER)
        return;
    const Content *content = &survey->table->files[empty.file].shape.content;
    dataset_add_notice(dataset,
                       format(cx,
                              "read %llu row%s of bare delimiters as all NULL, starting at line %llu of file \"%s\"",
                              (unsigned long long)empty.count, empty.count == 1 ? "" : "s",
                              (unsigned long long)content_line(cx, content, empty.offset), content->file->name),
                       "The option skip_empty_rows leaves such rows out.");
}

/* Whether values can make rows malformed, in which case every column has a say in every read. */
static bool checks_every_column(const DatasetSpec *spec)
{
    return spec->declared.count && spec->options.mode != MODE_FAILFAST;
}

static void plan_tasks(Context *cx, Survey *survey, const DatasetNeeds *needs)
{
    const DatasetSpec *spec = &survey->dataset->spec;
    CsvTable *table = survey->table;
    bool is_first_pass = !survey->dataset->has_pieces;
    size_t kept = 0;
    for (size_t c = 0; c < table->columns.count; c++) {
        bool is_needed = dataset_needs_type(needs, table->columns.items[c].name);
        bool infer = table->untyped[c] && (is_needed || c >= table->named_columns);
        bool keep = is_needed && (infer || is_first_pass);
        if (infer || keep || checks_every_column(spec))
            list_push(cx->arena, &survey->tasks, (ColumnTask){(int)c, keep, infer});
        if (infer)
            table->readings[c] = evidence_reading(&table->evidence[c], &spec->options.spelling);
        table->untyped[c] &= !infer;
        kept += keep;
    }
    if (needs->keep_bytes && dataset_decoded_bytes(spec, kept, table->columns.count) <= needs->keep_bytes)
        return;
    ColumnTasks essential = {0};
    for (size_t i = 0; i < survey->tasks.count; i++)
        if (survey->tasks.items[i].infer || checks_every_column(spec))
            list_push(cx->arena, &essential,
                      (ColumnTask){survey->tasks.items[i].column, false, survey->tasks.items[i].infer});
    survey->tasks = essential;
}

static bool survey_files(Context *cx, Dataset *dataset, CsvTable *table, const DatasetNeeds *needs, SegmentList **kept)
{
    Survey survey = {
        {guess_start, read_range}, dataset, table, .has_value = NEW_ARRAY(cx->arena, bool, table->columns.count)};
    bool is_first_pass = !dataset->has_pieces;
    survey.ranges = is_first_pass ? cut_files(cx, &survey) : ranges_of_pieces(cx, dataset);
    plan_tasks(cx, &survey, needs);
    if (!run_pass(cx, &survey))
        return false;
    if (is_first_pass)
        report_rows(cx, &survey);
    *kept = survey.kept = NEW_ARRAY(cx->arena, SegmentList, survey.ranges.count);
    keep_chunks(cx, &survey, SIZE_MAX);
    for (revise_readings(cx, &survey); survey.tasks.count; revise_readings(cx, &survey))
        if (!run_pass(cx, &survey))
            return false;
    ranges_to_pieces(survey.ranges, dataset);
    while (table->columns.count > table->named_columns && !survey.has_value[table->columns.count - 1])
        table->columns.count--;
    table->named_columns = table->columns.count;
    return true;
}

static void report_ambiguity(Context *cx, Dataset *dataset, const char *column, const Reading *reading)
{
    bool is_number = strcmp(reading->option, "decimal") == 0;
    dataset_add_notice(
        dataset,
        format(cx, "column \"%s\" is read as text, because its %s can be read in more than one way", column,
               is_number ? "numbers" : "dates"),
        is_number ? "Set the option decimal to ',' or '.'."
                  : "Set the option dateformat, such as 'dd/MM/yyyy', or timestampformat, such as 'dd/MM/yyyy HH:mm'.");
}

static bool describe(Context *cx, Dataset *dataset, const DatasetNeeds *needs, SegmentList **kept)
{
    const CsvTable *before = dataset->previous ? dataset->previous->details : NULL;
    CsvTable *table = before ? csv_table_copy(dataset, before) : csv_table_create(cx, dataset);
    if (!table)
        return false;
    bool can_wait = dataset->spec.declared.count && !needs->pieces && !checks_every_column(&dataset->spec);
    if (!can_wait && !survey_files(cx, dataset, table, needs, kept))
        return false;
    for (size_t c = 0; c < table->columns.count; c++) {
        Field field = table->columns.items[c];
        field.type = table->readings[c].type;
        field.not_null = false;
        list_push(&dataset->arena, &dataset->own_columns, field);
        if (table->readings[c].option && (!before || before->untyped[c]))
            report_ambiguity(cx, dataset, field.name, &table->readings[c]);
    }
    for (size_t i = 0; i < dataset->spec.files.count; i++)
        dataset->sequential |= !content_is_seekable(&table->files[i].shape.content);
    dataset->untyped = table->untyped;
    dataset->details = table;
    return true;
}

static PieceReader *open_piece(Context *cx, const Dataset *dataset, size_t piece, const int *columns, size_t count)
{
    const CsvTable *table = dataset->details;
    ColumnTasks tasks = {0};
    bool *is_asked = NEW_ARRAY(cx->arena, bool, table->columns.count);
    for (size_t i = 0; i < count; i++) {
        list_push(cx->arena, &tasks, (ColumnTask){columns[i], .keep = true});
        is_asked[columns[i]] = true;
    }
    for (size_t c = 0; checks_every_column(&dataset->spec) && c < table->columns.count; c++)
        if (!is_asked[c])
            list_push(cx->arena, &tasks, (ColumnTask){(int)c});
    Range range = {dataset->pieces.items[piece], .is_exact = true};
    CsvReader *reader = csv_reader_open(cx, &dataset->spec, table, &range, tasks.items, tasks.count);
    return reader ? csv_reader_pieces(reader) : NULL;
}

const FileFormat csv_format = {"csv", describe, open_piece};
