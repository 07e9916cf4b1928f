#include "engine/commands/copy.h"
#include "engine/catalog/domains.h"
#include "engine/commands/file_tables.h"
#include "engine/commands/foreign_keys.h"
#include "engine/commands/runnable.h"
#include "engine/functions/services.h"
#include "engine/parser/parser.h"

enum { FEED_BYTES = 8 << 20 }; /* gathered before they are parsed, so that every thread has a share */

struct Copy {
    const CopyStatement *statement;
    CopyOptions options;

    const CatalogEntry *table;
    int *columns; /* the table's, for each that is read */
    CopyReader *reader;
    size_t unparsed;
    FieldList read; /* the columns of the reader's batches */
    SegmentBuilder *builder;
    SegmentList rows;

    RowEncoder encoder;
    FileWriter *file;
    Execution *execution;
    Spool returned; /* instead, from a write */
    size_t batches_sent;
    Arena *scratch;
    Text header;
    Batch *waiting;
    bool ended;
};

const CopyOptions *copy_options(const Copy *copy)
{
    return &copy->options;
}

static bool read_options(Context *cx, Copy *copy, FieldList columns)
{
    const CopyStatement *statement = copy->statement;
    SourceOptions given = source_options(cx, statement->options);
    const char *encoding = cx->services->get_setting(cx, "client_encoding");
    if (!statement->path && !option_find(statement->options, "encoding") && strcmp(encoding, "UTF8") != 0)
        list_push(cx->arena, &given, (SourceOption){"encoding", encoding});
    if (!copy_options_parse(cx, given, statement->is_from ? COPY_FROM : COPY_TO, columns, &copy->options))
        return false;
    return statement->path || copy->options.format != COPY_PARQUET ||
           fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "COPY in the Parquet format needs a file");
}

/* The columns named, or all but the generated ones. */
static bool choose_columns(Context *cx, Copy *copy, FieldList *fields)
{
    const CatalogEntry *table = copy->table;
    IdentifierList names = copy->statement->columns;
    copy->columns = NEW_ARRAY(cx->arena, int, table->columns.count);
    for (size_t i = 0; i < (names.count ? names.count : table->columns.count); i++) {
        int position = names.count ? column_require(cx, table, names.items[i].text) : (int)i;
        if (position < 0)
            return false;
        const Column *column = &table->columns.items[position];
        if (column->generated_sql && names.count)
            return fail(cx, SQLSTATE_INVALID_COLUMN_REFERENCE, "column \"%s\" is a generated column",
                        column->field.name);
        for (size_t j = 0; names.count && j < fields->count; j++)
            if (copy->columns[j] == position)
                return fail(cx, SQLSTATE_DUPLICATE_COLUMN, "column \"%s\" specified more than once",
                            column->field.name);
        if (!column->generated_sql) {
            copy->columns[fields->count] = position;
            list_push(cx->arena, fields, column->field);
        }
    }
    return true;
}

static bool begin_input(Context *cx, Copy *copy)
{
    const CopyStatement *statement = copy->statement;
    const CatalogEntry *table = copy->table = shared_hold(cx->arena, relation_named(cx, statement->table));
    if (!table || !require_table(cx, table) || !privileges_require(cx, table, 0, PRIVILEGE_INSERT) ||
        (table->lifetime != LIFETIME_SESSION && !require_writable(cx, "COPY FROM")) ||
        !catalog_lock(cx, table, LOCK_ROW_EXCLUSIVE) || !choose_columns(cx, copy, &copy->read) ||
        !read_options(cx, copy, (FieldList){copy->read.items, copy->read.count}))
        return false;
    for (size_t i = 0; copy->options.default_marker && i < copy->options.columns.count; i++)
        list_push(cx->arena, &copy->read, (Field){"is_default", &type_bool, NO_TYPMOD});
    copy->builder = segment_builder_create(cx, copy->read);
    copy->reader = statement->path ? copy_reader_open(cx, &copy->options, table->name, statement->path)
                                   : copy_reader_create(cx, &copy->options, table->name);
    return copy->reader != NULL;
}

static bool parse_input(Context *cx, Copy *copy)
{
    copy->unparsed = 0;
    for (Batch *batch; context_check(cx) && copy_reader_next(copy->reader, cx, &batch);) {
        if (!batch)
            return true;
        segment_builder_add(copy->builder, cx, batch, 0);
    }
    return false;
}

bool copy_feed(Context *cx, Copy *copy, Text data)
{
    copy_reader_feed(copy->reader, data);
    copy->unparsed += data.length;
    return copy->unparsed < FEED_BYTES || parse_input(cx, copy);
}

void copy_add_rows(Context *cx, Copy *copy, Batch *rows)
{
    segment_builder_add(copy->builder, cx, rows, 0);
}

bool copy_end_input(Context *cx, Copy *copy)
{
    if (!copy->statement->path)
        copy_reader_end(copy->reader);
    return parse_input(cx, copy) && segment_builder_finish(copy->builder, cx, &copy->rows);
}

static const Expr *value_or_default(Context *cx, const CatalogEntry *table, int position, const Expr *value,
                                    const Expr *is_default)
{
    const Column *column = &table->columns.items[position];
    const Expr *filler = analyze_default(cx, table, column);
    return filler ? expr_alias(cx, expr_case(cx, EXPRS(is_default, filler, value)), column->field.name) : NULL;
}

/* The rows read, with DEFAULT markers replaced and WHERE applied. */
static const Plan *plan_input(Context *cx, const Copy *copy)
{
    StandIn *input = stand_in_create(cx, "copy", copy->read);
    input->rows = copy->rows;
    const Plan *plan = plan_scan(cx, &input->relation);
    size_t width = copy->options.columns.count;
    if (copy->options.default_marker) {
        ExprList values = {0};
        for (size_t i = 0; i < width; i++) {
            list_push(cx->arena, &values,
                      value_or_default(cx, copy->table, copy->columns[i], plan->output.items[i],
                                       plan->output.items[width + i]));
            if (!values.items[i])
                return NULL;
        }
        plan = plan_project(cx, values, plan);
    }
    if (!copy->statement->where)
        return plan;
    const Expr *condition =
        analyze_expression(cx, &(Analysis){0}, &(Standalone){STANDALONE_COPY_WHERE, copy->table->name, plan->output},
                           copy->statement->where);
    return condition ? plan_filter(cx, condition, plan) : NULL;
}

static bool has_whole_rows(const Copy *copy)
{
    bool whole =
        copy->read.count == copy->table->columns.count && !copy->options.default_marker && !copy->statement->where;
    for (size_t i = 0; whole && i < copy->read.count; i++)
        whole = copy->columns[i] == (int)i && !field_has_domain(&copy->table->columns.items[i].field);
    return whole;
}

bool copy_store(Context *cx, Copy *copy, uint64_t *count)
{
    const Plan *plan = plan_input(cx, copy);
    Runnable *runnable = plan ? runnable_load(cx, catalog_get(cx, copy->table->oid), copy->columns, plan) : NULL;
    if (!runnable || !has_whole_rows(copy))
        return runnable && runnable_write(cx, runnable, &(ExecutionOptions){0}, count);
    Written written;
    *count = segments_rows(copy->rows);
    return writer_insert(cx, runnable->writers.items[0], copy->rows, &written) && constraints_after_write(cx, &written);
}

static Batch *encode_rows(const RowEncoder *encoder, Context *cx, Batch *rows)
{
    const Copy *copy = CONTAINER_OF(encoder, Copy, encoder);
    if (copy->file)
        return file_writer_encode(copy->file, cx, rows);
    return copy_encode_rows(cx, &copy->options, rows);
}

static const Plan *parse_source(Context *cx, Copy *copy)
{
    const CopyStatement *statement = copy->statement;
    const CatalogEntry *table = copy->table = relation_named(cx, statement->table);
    if (!table)
        return NULL;
    if (table->kind == ENTRY_VIEW || table->kind == ENTRY_SEQUENCE) {
        error_store(cx, &(Error){SQLSTATE_WRONG_OBJECT_TYPE,
                                 format(cx, "cannot copy from %s \"%s\"", entry_kind_name(table->kind), table->name),
                                 .hint = "Try the COPY (SELECT ...) TO variant."});
        return NULL;
    }
    FieldList fields = {0};
    if (table->kind == ENTRY_FILE_TABLE) { /* its columns are those that the file has now */
        for (size_t i = 0; i < statement->columns.count; i++)
            list_push(cx->arena, &fields, (Field){statement->columns.items[i].text});
        if (fields.count == 0)
            return parse_whole_relation(cx, table);
    } else if (!choose_columns(cx, copy, &fields)) {
        return NULL;
    }
    Buffer list = {cx->arena};
    for (size_t i = 0; i < fields.count; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", identifier_quoted(cx, fields.items[i].name));
    return parse_query(cx, format(cx, "SELECT %s FROM %s", buffer_string(&list), catalog_sql_name(cx, table)));
}

static bool begin_output(Context *cx, Copy *copy)
{
    const CopyStatement *statement = copy->statement;
    const Plan *parsed = statement->query ? statement->query : parse_source(cx, copy);
    Runnable *runnable = parsed ? runnable_analyze(cx, parsed, (TypeList){0}, false) : NULL;
    cx->error.position = statement->query ? cx->error.position : 0;
    if (runnable && !runnable->result)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "COPY query must have a RETURNING clause");
    if (!runnable || !read_options(cx, copy, plan_fields(cx, runnable->result->analyzed)))
        return false;
    Buffer header = {cx->arena};
    copy->file = statement->path ? file_writer_open(cx, &copy->options, statement->path) : NULL;
    if (statement->path ? !copy->file : !copy_write_header(cx, &copy->options, &header))
        return false;
    copy->header = buffer_text(&header);
    copy->encoder.encode = encode_rows;
    copy->scratch = arena_child(cx->arena);
    copy->returned = (Spool){cx->arena};
    uint64_t count;
    if (runnable_has_effects(runnable))
        return runnable_run(cx, runnable, NULL, &copy->returned, &count);
    copy->execution = query_start(cx, runnable->result, &(ExecutionOptions){.encoder = &copy->encoder});
    return copy->execution != NULL;
}

Copy *copy_begin(Context *cx, const Statement *statement)
{
    Copy *copy = MAKE(cx->arena, Copy, &statement->copy);
    if (statement->copy.path && !privileges_require_files(cx, !statement->copy.is_from))
        return NULL;
    return (statement->copy.is_from ? begin_input(cx, copy) : begin_output(cx, copy)) ? copy : NULL;
}

static bool next_encoded(Context *cx, Copy *copy, Batch **batch)
{
    if (copy->execution)
        return execution_next(copy->execution, cx, batch);
    *batch = NULL;
    if (copy->batches_sent == spool_count(&copy->returned))
        return true;
    Context encoding = context_fork(cx, cx->home);
    arena_reset(encoding.arena = copy->scratch);
    Batch *rows = spool_read(&copy->returned, &encoding, copy->batches_sent++);
    *batch = rows ? encode_rows(&copy->encoder, &encoding, rows) : NULL;
    return *batch || error_store(cx, &encoding.error);
}

/* One message: the header if it has not gone yet, and then these bytes. */
static Batch *one_message(Copy *copy, Text bytes)
{
    Buffer message = {copy->scratch};
    buffer_add_text(&message, copy->header);
    buffer_add_text(&message, bytes);
    copy->header.length = 0;
    Batch *batch = batch_create(copy->scratch, 1, 1);
    batch_set(batch, 0, vector_repeat(copy->scratch, &type_bytea, (Datum){value_text(buffer_text(&message))}, 1));
    return message.length ? batch : NULL;
}

/* Clients expect the header of the binary format in the same message as the first row. */
bool copy_next_output(Context *cx, Copy *copy, Batch **messages, uint64_t *count)
{
    *messages = copy->waiting;
    copy->waiting = NULL;
    if (!*messages && copy->header.length > 0 && copy->options.format != COPY_BINARY)
        *messages = one_message(copy, (Text){0});
    if (*messages || copy->ended)
        return true;
    if (!next_encoded(cx, copy, messages))
        return false;
    Batch *rows = *messages;
    if (!rows) {
        Buffer trailer = {copy->scratch};
        copy_write_trailer(&copy->options, &trailer);
        *messages = one_message(copy, buffer_text(&trailer));
        copy->ended = true;
        return true;
    }
    *count += rows->count;
    if (copy->header.length > 0) {
        *messages = one_message(copy, vector_value(batch_column(rows, 0), 0).text);
        copy->waiting = rows->count > 1 ? batch_slice(copy->scratch, rows, 1, rows->count - 1) : NULL;
    }
    return true;
}

bool copy_to_file(Context *cx, Copy *copy, uint64_t *count)
{
    *count = 0;
    for (Batch *batch; next_encoded(cx, copy, &batch);) {
        if (!batch)
            return file_writer_finish(copy->file, cx);
        *count += batch->count;
        if (!file_writer_add(copy->file, cx, batch))
            return false;
    }
    return false;
}
