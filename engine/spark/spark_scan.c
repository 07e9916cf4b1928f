#include "engine/spark/spark_scan.h"
#include "engine/functions/services.h"
#include "engine/sources/dataset.h"
#include "engine/spark/cluster.h"
#include "engine/types/numeric/numeric.h"

#define SQLSTATE_OF_UNREAD_FILE "KD001" /* Spark's own */

typedef struct SparkScan {
    Relation relation;
    Shipment shipment;
} SparkScan;

/* From what Spark sent to the plan's own values. */

static bool restore_value(Context *cx, const Field *column, const Vector *scales, size_t row, Value *value)
{
    if (column->type == &type_jsonb)
        return type_jsonb.input(cx, &type_jsonb, NO_TYPMOD, value->text, value);
    return numeric_round(cx, value->numeric, vector_value(scales, row).integer, ROUND_HALF_AWAY, &value->numeric);
}

static bool restore_column(Context *cx, const Field *column, const Vector *scales, size_t n, Vector *vector)
{
    if (!cluster_check_type(cx, column, vector->type))
        return false;
    if (scales || column->type == &type_jsonb) {
        Value *values = NEW_ARRAY(cx->arena, Value, n);
        for (size_t row = 0; row < n; row++) {
            values[row] = vector_datum(vector, row).value;
            if (!vector_is_null(vector, row) && !restore_value(cx, column, scales, row, &values[row]))
                return false;
        }
        *vector = vector_from_values(cx->arena, column->type, values, vector->nulls, n);
    }
    vector->type = column->type;
    return true;
}

static bool restore_batch(Context *cx, const SparkScan *scan, Batch *batch)
{
    static const Field scale = {"scale", &type_int4};
    FieldList columns = scan->relation.columns;
    for (size_t i = 0, next_scale = columns.count; i < columns.count; i++) {
        bool has_scales = scan->shipment.outputs.items[i].shown;
        if ((has_scales ? next_scale : i) >= batch->width)
            return cluster_check_type(cx, &columns.items[i], NULL);
        const Vector *scales = has_scales ? batch_column(batch, next_scale++) : NULL;
        Vector vector = *batch_column(batch, i);
        if ((scales && !cluster_check_type(cx, &scale, scales->type)) ||
            !restore_column(cx, &columns.items[i], scales, batch->count, &vector))
            return false;
        batch_set(batch, i, vector);
    }
    return true;
}

/* The next batches; none once the answer is whole, and was read from the files as the statement saw them. */
static bool read_batches(Context *cx, const SparkScan *scan, SparkAnswer *answer, BatchList *batches)
{
    *batches = (BatchList){0};
    if (!cluster_read(answer, cx, batches))
        return false;
    FOR_EACH (batch, *batches)
        if (!restore_batch(cx, scan, batch))
            return false;
    FOR_EACH (file, scan->shipment.files)
        if (!batches->count && !file_relation_is_current(cx, file))
            return fail(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                        "the files of \"%s\" changed while Spark read them", file->name);
    return true;
}

/* Streaming. */

typedef struct Streaming {
    RelationScan base;
    const SparkScan *scan;
    SparkAnswer *answer;
    BatchList first;
} Streaming;

static bool read_streamed(RelationScan *base, Context *cx, size_t morsel, ScanParts *parts)
{
    Streaming *streaming = (Streaming *)base;
    BatchList batches = streaming->first;
    if (morsel > 0 && !read_batches(cx, streaming->scan, streaming->answer, &batches))
        return false;
    FOR_EACH (batch, batches) {
        const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, batch->width);
        for (size_t i = 0; i < batch->width; i++)
            chunks[i] = MAKE(cx->arena, Chunk, *batch_column(batch, i));
        list_push(cx->arena, parts, (ScanPart){MAKE(cx->arena, Segment, batch->count, chunks)});
    }
    base->ended = !batches.count;
    return true;
}

/* A query with doubts may have to start again, so none of its rows is passed on until all have come. */

typedef struct Holding {
    RelationScan base;
    SegmentList segments;
} Holding;

static void rest_segment(void *segment)
{
    segment_rest(segment);
}

static bool read_held(RelationScan *base, Context *cx, size_t morsel, ScanParts *parts)
{
    const Segment *segment = ((Holding *)base)->segments.items[morsel];
    arena_defer(cx->arena, rest_segment, (void *)segment);
    list_push(cx->arena, parts, (ScanPart){segment});
    return true;
}

static bool collect(Context *cx, const SparkScan *scan, SparkAnswer *answer, SegmentBuilder *rows)
{
    Context reading = context_fork(cx, arena_child(cx->arena));
    reading.lane = 0;
    for (BatchList batches = {.count = 1}; batches.count; arena_reset(reading.arena)) {
        if (!read_batches(&reading, scan, answer, &batches))
            return error_store(cx, &reading.error);
        FOR_EACH (batch, batches)
            segment_builder_add(rows, &reading, batch, 0);
    }
    return true;
}

static RelationScan *open_held(Context *cx, SegmentBuilder *rows)
{
    Holding *holding = MAKE(cx->arena, Holding, {.read = read_held});
    if (!segment_builder_finish(rows, cx, &holding->segments))
        return NULL;
    holding->base.morsels = holding->segments.count;
    return &holding->base;
}

/* After an error that came before any row was passed on. A doubt that comes true is an error of class 22, a
 * raise_error() or a subquery with several rows. A file may be in an encoding that Spark lacks, or be out of its
 * executors' reach. */
static RelationScan *recover(Context *cx, const SparkScan *scan)
{
    const Shipment *shipment = &scan->shipment;
    bool keeps_files = shipment->files.count && error_is(cx, SQLSTATE_OF_UNREAD_FILE);
    bool doubt_came_true = shipment->has_doubts &&
                           (strncmp(cx->error.sqlstate, SQLSTATE_DATA_EXCEPTION, 2) == 0 ||
                            error_is(cx, SQLSTATE_RAISE_EXCEPTION) || error_is(cx, SQLSTATE_CARDINALITY_VIOLATION));
    if (!keeps_files && !doubt_came_true)
        return NULL;
    notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION, .detail = cx->error.message,
               .message = format(cx, "Spark cannot %s, so more of the query runs here",
                                 keeps_files ? "read a file" : "compute some of the values"));
    error_clear(cx);
    SegmentBuilder *rows = segment_builder_create(cx, scan->relation.columns);
    return shipment->fall_back(cx, shipment, keeps_files, rows) ? open_held(cx, rows) : NULL;
}

/* The keys themselves, or else their range. NULL if it says neither. */
static const char *bound_sql(Context *cx, const Term *column, const ScanBound *bound)
{
    const Type *type = type_is_integer(column->type) ? &type_int8 : column->type;
    if (type->storage != STORAGE_INT && type != &type_text && type != &type_varchar)
        return NULL;
    Strings keys = {0};
    Term key, high;
    for (size_t i = 0; i < bound->key_count && term_of_value(cx, type, vector_datum(bound->keys, i), &key); i++)
        list_push(cx->arena, &keys, key.sql);
    if (keys.count && keys.count == bound->key_count)
        return format(cx, "%s IN (%s)", column->sql, strings_joined(cx, keys, ", "));
    bool has_range = !bound->low.is_null && !bound->high.is_null && term_of_value(cx, type, bound->low, &key) &&
                     term_of_value(cx, type, bound->high, &high);
    return has_range ? format(cx, "%s BETWEEN %s AND %s", column->sql, key.sql, high.sql) : NULL;
}

/* The keys of a join with a local table spare Spark the rows that could find no partner. */
static const char *bounded_sql(Context *cx, const Shipment *shipment, const ScanRequest *request)
{
    Strings terms = {0};
    for (const ScanBound *bound = request->bounds; bound < request->bounds + request->bound_count; bound++) {
        const char *term = bound_sql(cx, &shipment->outputs.items[bound->column], bound);
        if (term)
            list_push(cx->arena, &terms, term);
    }
    if (!terms.count || shipment->is_sorted || cx->services->spark_pushdown == PUSHDOWN_OFF)
        return shipment->query.sql;
    return format(cx, "SELECT * FROM (%s) WHERE %s", shipment->query.sql, strings_joined(cx, terms, " AND "));
}

static RelationScan *open_scan(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const SparkScan *scan = (const SparkScan *)relation;
    SparkQuery query = scan->shipment.query;
    query.sql = bounded_sql(cx, &scan->shipment, request);
    SparkAnswer *answer = cluster_ask(cx, &query);
    if (!answer)
        return NULL;
    if (scan->shipment.has_doubts) {
        SegmentBuilder *rows = segment_builder_create(cx, relation->columns);
        return collect(cx, scan, answer, rows) ? open_held(cx, rows) : recover(cx, scan);
    }
    Streaming *streaming = MAKE(cx->arena, Streaming, {.sequential = true, .read = read_streamed}, scan, answer);
    return read_batches(cx, scan, answer, &streaming->first) ? &streaming->base : recover(cx, scan);
}

static const Statistics *estimate(Context *cx, const Relation *relation, const ScanRequest *request)
{
    return MAKE(cx->arena, Statistics, ((const SparkScan *)relation)->shipment.rows);
}

/* For EXPLAIN. */
static const char *what_is_sent(Context *cx, const SparkQuery *query)
{
    Buffer out = {cx->arena};
    buffer_add_string(&out, query->sql);
    FOR_EACH (view, query->views) {
        buffer_printf(&out, "; %s is %s", view.name, view.paths.items[0]);
        if (view.paths.count > 1)
            buffer_printf(&out, " and %zu more", view.paths.count - 1);
    }
    return buffer_string(&out);
}

const Plan *spark_scan(Context *cx, const Shipment *shipment)
{
    static const RelationKind kind = {"SparkScan", open_scan, estimate, .is_remote = true};
    SparkScan *scan = MAKE(cx->arena, SparkScan, {&kind, what_is_sent(cx, &shipment->query)}, *shipment);
    int *numbers = NEW_ARRAY(cx->arena, int, shipment->columns.count);
    Plan draft = {PLAN_SCAN, .output = shipment->columns, .scan = {&scan->relation, numbers}};
    FOR_EACH (column, shipment->columns) {
        numbers[scan->relation.columns.count] = (int)scan->relation.columns.count;
        list_push(cx->arena, &scan->relation.columns, (Field){column->column.name, column->type, column->typmod});
    }
    return plan_make(cx, &draft);
}
