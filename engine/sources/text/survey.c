/* A column's type is guessed from the first rows, and one pass over the files both checks the guess and decodes by it.
 * Cells that refute it make a better guess, which a further pass checks for those columns alone. */
#include "engine/base/name_map.h"
#include "engine/sources/progress.h"
#include "engine/sources/text/table.h"

/* What one range gave in the latest pass. */
typedef struct RangeResult {
    ColumnTasks tasks;
    SegmentList segments; /* with a chunk for each task that the pass began with */
    TextOutcome outcome;
} RangeResult;

typedef struct Survey {
    RangeReader reader;
    Dataset *dataset;
    TextTable *table;
    const DatasetNeeds *needs;
    bool keeps, is_first_pass;
    Ranges ranges;
    ColumnTasks tasks;
    RangeResult *results;
    const Chunk ***chunks; /* for each column that is done and kept: its chunk for each segment */
} Survey;

static bool guess_start(RangeReader *reader, Context *cx, Range *range)
{
    const TextTable *table = ((Survey *)reader)->table;
    Arena *owner = cx->arena;
    cx->arena = arena_child(owner);
    bool succeeded = table->format->guess(cx, &table->files[range->piece.file], range);
    arena_free(cx->arena);
    cx->arena = owner;
    return succeeded;
}

static bool read_segments(Context *cx, TextReader *reader, Range *range, SegmentList *segments)
{
    range->piece.rows = 0;
    for (size_t rows;; range->piece.rows += rows) {
        const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, reader->tasks.count);
        if (!reader->pieces.next(&reader->pieces, cx, chunks, &rows))
            return false;
        if (rows == 0)
            return true;
        list_push(cx->arena, segments, MAKE(cx->arena, Segment, rows, chunks));
    }
}

static void save_findings(Arena *arena, const TextReader *reader, RangeResult *result)
{
    result->outcome = reader->outcome;
    result->outcome.may_need_escape &= !reader->range.is_guessed;
    if (result->outcome.repairs.count)
        result->outcome.repairs.reason = arena_string(arena, result->outcome.repairs.reason);
    for (size_t i = 0; i < reader->tasks.count; i++) {
        ColumnTask task = reader->tasks.items[i];
        task.column.name = task.number == NEW_COLUMN ? arena_string(arena, task.column.name) : NULL;
        list_push(arena, &result->tasks, task);
    }
}

static bool read_range(RangeReader *range_reader, Context *cx, Range *range, size_t index)
{
    const Survey *survey = (Survey *)range_reader;
    RangeResult *result = &survey->results[index];
    *result = (RangeResult){0};
    Arena *owner = cx->arena, *scratch = cx->arena = arena_child(owner);
    TextReader *reader = text_reader_open(cx, &survey->dataset->spec, survey->table, range, survey->tasks);
    cx->arena = owner;
    bool succeeded = reader != NULL;
    if (reader) {
        reader->discovery = survey->is_first_pass && !survey->dataset->spec.declared.count ? survey->needs : NULL;
        succeeded = read_segments(cx, reader, range, &result->segments);
        save_findings(owner, reader, result);
        range->end = reader->outcome.end;
    }
    arena_free(scratch);
    progress_add_piece();
    return succeeded;
}

static Ranges cut_files(Context *cx, const Survey *survey)
{
    Ranges ranges = {0};
    for (size_t i = 0; i < survey->dataset->spec.files.count; i++) {
        const TextFile *file = &survey->table->files[i];
        ranges_add_file(cx, &ranges, i, &file->content, file->start, file->row_bytes);
    }
    return ranges;
}

static bool reshape_failed_file(const Survey *survey)
{
    const TextTable *table = survey->table;
    for (size_t i = 0; table->format->reshape && i < survey->ranges.count; i++)
        if (table->format->reshape(survey->dataset, &table->files[survey->ranges.items[i].piece.file],
                                   &survey->results[i].outcome))
            return true;
    return false;
}

static bool run_pass(Context *cx, Survey *survey)
{
    for (;;) {
        survey->results = NEW_ARRAY(cx->arena, RangeResult, survey->ranges.count);
        progress_begin(survey->dataset->spec.files, survey->ranges.count);
        if (ranges_read(cx, survey->ranges, &survey->reader))
            return true;
        if (!reshape_failed_file(survey))
            return false;
        error_clear(cx);
        survey->ranges = cut_files(cx, survey);
    }
}

static void keep_chunks(Context *cx, Survey *survey, size_t task)
{
    ChunkList chunks = {0};
    for (size_t r = 0; r < survey->ranges.count; r++)
        for (size_t i = 0; i < survey->results[r].segments.count; i++)
            list_push(cx->arena, &chunks, survey->results[r].segments.items[i]->columns[task]);
    survey->chunks[survey->tasks.items[task].number] = chunks.items;
}

/* Takes in what the pass found for its tasks, and returns those that need another. */
static ColumnTasks revise_readings(Context *cx, Survey *survey)
{
    TextTable *table = survey->table;
    ColumnTasks unfinished = {0};
    for (size_t t = 0; t < survey->tasks.count; t++) {
        ColumnTask task = survey->tasks.items[t];
        TextColumn *column = &table->columns.items[task.number];
        bool refuted = false;
        for (size_t r = 0; r < survey->ranges.count; r++) {
            const ColumnTask *done = &survey->results[r].tasks.items[t];
            evidence_merge(&column->evidence, &done->column.evidence);
            column->is_spare &= !done->is_present;
            refuted |= done->refuted;
        }
        if (task.infer) {
            Reading revised = table->format->decide(&column->evidence, table->spelling);
            refuted |= !readings_agree(&column->reading, &revised);
            column->reading = revised;
        }
        task.infer = !reading_is_final(&column->reading);
        if (refuted && (task.infer || task.keep))
            list_push(cx->arena, &unfinished, task);
        else if (task.keep)
            keep_chunks(cx, survey, t);
    }
    return unfinished;
}

/* Adds the columns that the ranges came across, in the order in which the files have them. They are untyped. */
static bool add_new_columns(Context *cx, Survey *survey)
{
    TextTable *table = survey->table;
    Arena *arena = &survey->dataset->arena;
    NameMap numbers = {cx->arena};
    for (size_t r = 0; r < survey->ranges.count; r++) {
        ColumnTasks tasks = survey->results[r].tasks;
        for (const ColumnTask *task = tasks.items + survey->tasks.count; task < tasks.items + tasks.count; task++) {
            if (!task->is_present)
                continue;
            void **number = name_map_slot(&numbers, text_of(task->column.name));
            if (!*number) {
                list_push(arena, &table->columns,
                          (TextColumn){arena_string(arena, task->column.name), task->column.evidence, reading_as_text(),
                                       .untyped = true});
                *number = (void *)(uintptr_t)table->columns.count;
            }
            evidence_merge(&table->columns.items[(uintptr_t)*number - 1].evidence, &task->column.evidence);
        }
    }
    return dataset_check_width(cx, &survey->dataset->spec, table->columns.count, 1);
}

static void report_rows(Context *cx, const Survey *survey)
{
    Dataset *dataset = survey->dataset;
    Tally repairs = {0}, empty = {0};
    for (size_t i = 0; i < survey->ranges.count; i++) {
        tally_add(&repairs, &survey->results[i].outcome.repairs);
        tally_add(&empty, &survey->results[i].outcome.empty_rows);
    }
    tally_report_repairs(cx, &repairs, &survey->table->files[repairs.file].content, dataset);
    if (!empty.count || dataset->spec.options.skip_empty_rows != CHOICE_INFER)
        return;
    const Content *content = &survey->table->files[empty.file].content;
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

/* Adds a task for each column from `first` on that the needs concern. */
static void plan_tasks(Context *cx, Survey *survey, size_t first)
{
    TextTable *table = survey->table;
    for (size_t c = first; c < table->columns.count; c++) {
        TextColumn *column = &table->columns.items[c];
        bool is_needed = dataset_needs_type(survey->needs, column->name);
        bool infer = column->untyped && (is_needed || column->is_spare);
        bool keep = survey->keeps && is_needed && (infer || survey->is_first_pass);
        if (infer || keep || checks_every_column(&survey->dataset->spec))
            list_push(cx->arena, &survey->tasks, (ColumnTask){(int)c, keep, infer});
        if (infer)
            column->reading = table->format->decide(&column->evidence, table->spelling);
        column->untyped &= !infer;
    }
}

static bool is_worth_keeping(const Dataset *dataset, const TextTable *table, const DatasetNeeds *needs)
{
    size_t needed = 0;
    for (size_t c = 0; c < table->columns.count; c++)
        needed += dataset_needs_type(needs, table->columns.items[c].name);
    return needs->keep_bytes &&
           dataset_decoded_bytes(&dataset->spec, needed, table->columns.count) <= needs->keep_bytes;
}

/* Every pass cuts the same segments, so the last one's give their lengths. */
static SegmentList *kept_segments(Context *cx, const Survey *survey)
{
    size_t width = survey->table->columns.count;
    SegmentList *kept = NEW_ARRAY(cx->arena, SegmentList, survey->ranges.count);
    for (size_t r = 0, segment = 0; r < survey->ranges.count; r++) {
        for (size_t i = 0; i < survey->results[r].segments.count; i++, segment++) {
            const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, width);
            for (size_t c = 0; c < width; c++)
                chunks[c] = survey->chunks[c] ? survey->chunks[c][segment] : NULL;
            list_push(cx->arena, &kept[r],
                      MAKE(cx->arena, Segment, survey->results[r].segments.items[i]->rows, chunks));
        }
    }
    return kept;
}

static bool survey_files(Context *cx, Dataset *dataset, TextTable *table, const DatasetNeeds *needs, SegmentList **kept)
{
    Survey survey = {{guess_start, read_range}, dataset, table, needs, is_worth_keeping(dataset, table, needs),
                     !dataset->has_pieces};
    survey.ranges = survey.is_first_pass ? cut_files(cx, &survey) : ranges_of_pieces(cx, dataset);
    size_t known = table->columns.count;
    plan_tasks(cx, &survey, 0);
    if (!run_pass(cx, &survey) || !add_new_columns(cx, &survey))
        return false;
    if (survey.is_first_pass)
        report_rows(cx, &survey);
    survey.is_first_pass = false;
    survey.chunks = NEW_ARRAY(cx->arena, const Chunk **, table->columns.count);
    survey.tasks = revise_readings(cx, &survey);
    plan_tasks(cx, &survey, known);
    for (; survey.tasks.count; survey.tasks = revise_readings(cx, &survey))
        if (!run_pass(cx, &survey))
            return false;
    ranges_to_pieces(survey.ranges, dataset);
    while (table->columns.count && table->columns.items[table->columns.count - 1].is_spare)
        table->columns.count--;
    *kept = survey.keeps ? kept_segments(cx, &survey) : NULL;
    return true;
}

bool text_table_sample(Context *cx, Dataset *dataset, TextTable *table)
{
    enum { SAMPLE_BYTES = 64 << 10 };
    uint64_t start = table->files[0].start;
    Range range = {{0, start, start + SAMPLE_BYTES}, .is_exact = true};
    Survey survey = {{guess_start, read_range}, dataset, table, &(DatasetNeeds){0}, .is_first_pass = true,
                     .ranges = {&range, 1}};
    if (!run_pass(cx, &survey))
        return false;
    for (size_t i = 0; i < dataset->spec.files.count; i++)
        table->files[i].row_bytes = (double)(range.end - start) / (double)MAX(range.piece.rows, 1);
    return add_new_columns(cx, &survey);
}

/* Says why a column is text, if it nearly was something else. */
static void explain_text(Context *cx, Dataset *dataset, const TextColumn *column)
{
    const char *option = column->reading.option, *reason, *hint;
    if (option && strcmp(option, "decimal") == 0) {
        reason = "its numbers can be read in more than one way";
        hint = "Set the option decimal to ',' or '.'.";
    } else if (option) {
        reason = "the format of its dates is not certain";
        hint = "Set the option dateformat, such as 'dd/MM/yyyy', or timestampformat, such as 'dd/MM/yyyy HH:mm'.";
    } else if (column->evidence.spoiler[0] && column->reading.kind == READ_TEXT) {
        reason = format(cx, "it holds \"%s\" after values of another type", column->evidence.spoiler);
        hint = "If that stands for a missing value, name it in the option null.";
    } else {
        return;
    }
    dataset_add_notice(dataset, format(cx, "column \"%s\" is read as text, because %s", column->name, reason), hint);
}

static TextTable *table_copy(Dataset *dataset, const TextTable *table)
{
    Arena *arena = &dataset->arena;
    TextTable *copy = arena_copy(arena, table, sizeof(*table));
    copy->files = arena_copy(arena, table->files, dataset->spec.files.count * sizeof(TextFile));
    copy->columns.items = arena_copy(arena, table->columns.items, table->columns.count * sizeof(TextColumn));
    copy->columns.capacity = 0;
    return copy;
}

static TextTable *table_begin(Context *cx, const TextFormat *format, Dataset *dataset)
{
    Arena *arena = &dataset->arena;
    const DatasetSpec *spec = &dataset->spec;
    TextTable *table =
        MAKE(arena, TextTable, format, &spec->options.spelling, NEW_ARRAY(arena, TextFile, spec->files.count));
    for (size_t i = 0; i < spec->files.count; i++)
        table->files[i].content = (Content){&spec->files.items[i], spec->options.compression, spec->options.encoding};
    for (size_t c = 0; c < spec->declared.count; c++)
        list_push(arena, &table->columns,
                  (TextColumn){spec->declared.items[c].name,
                               .reading = reading_declared(&spec->declared.items[c], table->spelling)});
    return format->begin(cx, dataset, table) ? table : NULL;
}

bool text_table_describe(Context *cx, const TextFormat *format, Dataset *dataset, const DatasetNeeds *needs,
                         SegmentList **kept)
{
    const DatasetSpec *spec = &dataset->spec;
    const TextTable *before = dataset->previous ? dataset->previous->details : NULL;
    TextTable *table = before ? table_copy(dataset, before) : table_begin(cx, format, dataset);
    bool can_wait = spec->declared.count && !needs->pieces && !checks_every_column(spec);
    if (!table || (!can_wait && !survey_files(cx, dataset, table, needs, kept)))
        return false;
    bool *untyped = NEW_ARRAY(&dataset->arena, bool, table->columns.count);
    for (size_t c = 0; c < table->columns.count; c++) {
        TextColumn *column = &table->columns.items[c];
        Field field = {column->name, column->reading.type, column->reading.typmod};
        field.collation = spec->declared.count ? spec->declared.items[c].collation : NULL;
        list_push(&dataset->arena, &dataset->own_columns, field);
        untyped[c] = column->untyped;
        column->is_spare = false;
        if (!before || before->columns.items[c].untyped)
            explain_text(cx, dataset, column);
    }
    dataset->untyped = untyped;
    dataset->details = table;
    return true;
}

PieceReader *text_table_open(Context *cx, const Dataset *dataset, size_t piece, const int *columns, size_t count)
{
    const TextTable *table = dataset->details;
    ColumnTasks tasks = {0};
    bool *is_asked = NEW_ARRAY(cx->arena, bool, table->columns.count);
    for (size_t i = 0; i < count; i++) {
        list_push(cx->arena, &tasks, (ColumnTask){columns[i], .keep = true});
        is_asked[columns[i]] = true;
    }
    for (size_t c = 0; checks_every_column(&dataset->spec) && c < table->columns.count; c++)
        if (!is_asked[c])
            list_push(cx->arena, &tasks, (ColumnTask){(int)c});
    TextReader *reader =
        text_reader_open(cx, &dataset->spec, table, &(Range){dataset->pieces.items[piece], .is_exact = true}, tasks);
    return reader ? &reader->pieces : NULL;
}
