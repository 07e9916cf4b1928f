/* Which file tables go to the cluster. It must show that it finds the same files at the same paths. */
#include "engine/spark/files.h"
#include "engine/base/hash.h"
#include "engine/base/memory.h"
#include "engine/base/name_map.h"
#include "engine/cache/file_cache.h"
#include "engine/cache/plan_cache.h"
#include "engine/functions/services.h"
#include "engine/sources/parquet/parquet_format.h"
#include "engine/spark/cluster.h"
#include "engine/spark/terms.h"
#include "engine/types/utf8.h"
#include <inttypes.h>

#define SCHEME "file:"

static const Statistics *count_rows(Context *cx, const Relation *relation, const ScanRequest *request)
{
    const Relation *file = spark_file_of(relation)->file;
    return file->kind->statistics(cx, file, request);
}

static bool same_files(const Relation *a, const Relation *b)
{
    return relation_same(spark_file_of(a)->file, spark_file_of(b)->file);
}

static const RelationKind kind = {"Relation parquet", .statistics = count_rows, .same = same_files, .is_remote = true};

const SparkFile *spark_file_of(const Relation *relation)
{
    return relation->kind == &kind ? (const SparkFile *)relation : NULL;
}

const char *spark_schema(Context *cx, FieldList first, FieldList second)
{
    Strings columns = {0};
    for (size_t i = 0; i < first.count + second.count; i++) {
        const Field *field = i < first.count ? &first.items[i] : &second.items[i - first.count];
        Term term = term_of_field(field);
        list_push(cx->arena, &columns,
                  format(cx, "%s %s", spark_identifier(cx, field->name), spark_type_name(cx, &term)));
    }
    return strings_joined(cx, columns, ", ");
}

/* Hadoop takes a path for a glob. */
static const char *hadoop_path(Context *cx, const char *path)
{
    Buffer out = {cx->arena};
    buffer_add_string(&out, SCHEME);
    for (; *path; path++)
        buffer_printf(&out, strchr("\\*?[]{}", *path) ? "\\%c" : "%c", *path);
    return buffer_string(&out);
}

/* As Hadoop reports a path: with no ".", ".." or doubled slash. */
static Text hadoop_name(Context *cx, const char *path)
{
    Buffer name = {cx->arena};
    buffer_add_string(&name, SCHEME);
    for (char *rest = arena_string(cx->arena, path), *part; (part = strsep(&rest, "/"));) {
        const char *slash = memrchr(name.data, '/', name.length);
        if (strcmp(part, "..") == 0)
            name.length = slash ? (size_t)(slash - name.data) : name.length;
        else if (*part && strcmp(part, ".") != 0)
            buffer_printf(&name, "/%s", part);
    }
    return buffer_text(&name);
}

/* The folder above the outermost of a path's key=value folders that is a column. */
static const char *base_path(Context *cx, const char *path, FieldList columns)
{
    const char *end = strrchr(path, '/');
    FOR_EACH (column, columns) {
        const char *folder = strstr(path, format(cx, "/%s=", column.name));
        end = folder && folder < end ? folder : end;
    }
    return format(cx, SCHEME "%.*s/", (int)(end - path), path);
}

/* Returns NULL, or why Spark would read other values. */
static const char *describe_view(Context *cx, const Dataset *dataset, SparkFile *file)
{
    if (dataset->spec.format != &parquet_format)
        return "Only Parquet files are read alike there.";
    if (dataset->columns.count < dataset->own_columns.count + dataset->path_columns.count)
        return "A folder and a column have the same name.";
    FOR_EACH (column, dataset->path_columns) {
        if (!spark_type_has(column.field.type, SPARK_COMPUTES) || column.field.type == &type_numeric)
            return format(cx, "Spark would give the folders of \"%s\" another type.", column.field.name);
        list_push(cx->arena, &file->path_columns, column.field);
    }
    FOR_EACH (source, dataset->spec.files) {
        if (utf8_valid_prefix(text_of(source.path)) < strlen(source.path))
            return "A path is not UTF-8.";
        list_push(cx->arena, &file->view.paths, hadoop_path(cx, source.path));
    }
    if (file->path_columns.count)
        file->view.base_path = base_path(cx, dataset->spec.files.items[0].path, file->path_columns);
    Buffer identity = {cx->arena};
    buffer_add_string(&identity, dataset->spec.key);
    files_add_version(&identity, dataset->spec.files);
    file->view.identity = hash_bytes(identity.data, identity.length) | 1;
    file->view.name = format(cx, "files_%016" PRIx64, file->view.identity);
    spark_file_choose_columns(cx, file);
    return NULL;
}

static Field listed_columns[] = {{"path", &type_text}, {"length", &type_int8}, {"modificationTime", &type_int8}};

/* Spark's own listing of the files, with what it takes their folders to say. No file is read. */
static bool list_there(Context *cx, const SparkFile *file, BatchList *rows)
{
    static Field schema[] = {{"path", &type_text},
                             {"modificationTime", &type_timestamptz},
                             {"length", &type_int8},
                             {"content", &type_bytea}};
    SparkView view = file->view;
    view.name = "listing";
    view.identity = 0;
    view.format = "binaryFile";
    view.schema = spark_schema(cx, (FieldList){schema, COUNT_OF(schema)}, file->path_columns);
    FieldList columns = {listed_columns, COUNT_OF(listed_columns)};
    Buffer sql = {cx->arena};
    buffer_add_string(&sql, "SELECT path, length, unix_millis(modificationTime)");
    FOR_EACH (column, file->path_columns) {
        buffer_printf(&sql, ", %s", spark_identifier(cx, column.name));
        list_push(cx->arena, &columns, column);
    }
    buffer_add_string(&sql, " FROM listing");
    return cluster_collect(cx, &(SparkQuery){buffer_string(&sql), {&view, 1}}, columns, rows);
}

static bool row_describes(Batch *batch, size_t row, const Dataset *dataset, const SourceFile *source)
{
    enum { NANOSECONDS_PER_MILLISECOND = 1000000 };
    bool same =
        (uint64_t)vector_value(batch_column(batch, 1), row).integer == source->version.size &&
        vector_value(batch_column(batch, 2), row).integer == source->version.modified / NANOSECONDS_PER_MILLISECOND;
    for (size_t i = 0; i < dataset->path_columns.count; i++) {
        const PathColumn *column = &dataset->path_columns.items[i];
        Datum here = column->values[source - dataset->spec.files.items];
        Datum there = vector_datum(batch_column(batch, COUNT_OF(listed_columns) + i), row);
        same &= here.is_null == there.is_null &&
                (here.is_null || column->field.type->compare(column->field.type, here.value, there.value) == 0);
    }
    return same;
}

static bool listing_matches(Context *cx, BatchList rows, const Dataset *dataset)
{
    NameMap unlisted = {cx->arena};
    size_t matches = 0;
    for (SourceFile *source = dataset->spec.files.items; source < dataset->spec.files.items + dataset->spec.files.count;
         source++)
        *name_map_slot(&unlisted, hadoop_name(cx, source->path)) = source;
    FOR_EACH (batch, rows) {
        for (size_t row = 0; row < batch->count; row++, matches++) {
            void **source = name_map_slot(&unlisted, vector_value(batch_column(batch, 0), row).text);
            if (!*source || !row_describes(batch, row, dataset, *source))
                return false;
            *source = NULL;
        }
    }
    return matches == dataset->spec.files.count;
}

/* Leaves *obstacle NULL if the cluster has the same files. A failure to reach it is one only where Spark is optional.
 */
static bool compare_files(Context *cx, const SparkFile *file, const char **obstacle)
{
    const Dataset *dataset = file_relation_dataset(file->file);
    if (cluster_has_seen(cx->services->spark, file->view.identity))
        return true;
    BatchList rows;
    if (!list_there(cx, file, &rows)) {
        bool is_away =
            strncmp(cx->error.sqlstate, "08", 2) == 0 || error_is(cx, SQLSTATE_INVALID_AUTHORIZATION_SPECIFICATION);
        if ((is_away && cx->services->spark_pushdown == PUSHDOWN_ALWAYS) || !context_check(cx))
            return false;
        *obstacle = format(cx, "Spark could not list its files: %s", cx->error.message);
        error_clear(cx);
    } else if (listing_matches(cx, rows, dataset)) {
        cluster_note_seen(cx->services->spark, file->view.identity);
    } else {
        *obstacle = "Spark finds other files at its paths, or reads their folders' names otherwise.";
    }
    return true;
}

/* The relation for the scans of a file table: `local` itself if it stays here. NULL after an error. */
static const Relation *claim(Context *cx, const Relation *local, const Relation *file)
{
    SparkFile *claimed = MAKE(cx->arena, SparkFile, *file, local, file, {.format = "parquet"});
    claimed->relation.kind = &kind;
    const Dataset *dataset = file_relation_dataset(file);
    const char *obstacle =
        cx->services->spark ? describe_view(cx, dataset, claimed) : "No Spark cluster is configured.";
    if (!obstacle && !compare_files(cx, claimed, &obstacle))
        return NULL;
    if (obstacle)
        notice_set(cx, SEVERITY_NOTICE, SQLSTATE_SUCCESSFUL_COMPLETION,
                   .message = format(cx, "\"%s\" is read here, not on Spark", file->name), .detail = obstacle);
    return obstacle ? local : &claimed->relation;
}

typedef struct Candidate {
    const Relation *file, *claimed;
} Candidate;
typedef LIST(Candidate) Candidates;

static Candidate *candidate_of(const Plan *plan, const Candidates *candidates)
{
    const Relation *file = plan->kind == PLAN_SCAN ? cache_unpinned_file(plan->scan.relation) : NULL;
    for (size_t i = 0; file && i < candidates->count; i++)
        if (relation_same(candidates->items[i].file, file))
            return &candidates->items[i];
    return NULL;
}

static const Plan *note_candidate(Context *cx, const Plan *plan, void *candidates)
{
    const Relation *file = plan->kind == PLAN_SCAN ? cache_unpinned_file(plan->scan.relation) : NULL;
    bool is_wanted = file && (cx->services->spark_pushdown == PUSHDOWN_ALWAYS ||
                              file_relation_spec(file)->format == &parquet_format);
    if (is_wanted && !candidate_of(plan, candidates))
        list_push(cx->arena, (Candidates *)candidates, (Candidate){file});
    return plan;
}

static const Plan *claim_scan(Context *cx, const Plan *plan, void *candidates)
{
    Candidate *candidate = candidate_of(plan, candidates);
    if (candidate && !candidate->claimed && !(candidate->claimed = claim(cx, plan->scan.relation, candidate->file)))
        return NULL;
    return candidate && spark_file_of(candidate->claimed) ? scan_with_relation(cx, plan, candidate->claimed) : plan;
}

static bool are_too_large(Candidates candidates)
{
    size_t bytes = 0;
    FOR_EACH (candidate, candidates)
        bytes += dataset_decoded_bytes(file_relation_spec(candidate.file), 1, 1);
    return bytes > memory_limit();
}

/* A query's files go together, so that the small ones are joined where the large ones are. */
const Plan *spark_claim_files(Context *cx, const Plan *plan)
{
    SparkPushdown mode = cx->services->spark_pushdown;
    if (mode == PUSHDOWN_OFF || (mode == PUSHDOWN_AUTO && !(cx->services->spark && plan_is_heavy(plan))))
        return plan;
    Candidates candidates = {0};
    if (!plan_transform_up(cx, plan, note_candidate, &candidates) ||
        (mode == PUSHDOWN_AUTO && !are_too_large(candidates)))
        return plan;
    return plan_transform_up(cx, plan, claim_scan, &candidates);
}
