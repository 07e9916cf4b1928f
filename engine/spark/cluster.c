#include "engine/spark/cluster.h"
#include "engine/functions/services.h"
#include "engine/spark/terms.h"
#include "engine/vector/arrow.h"
#include <pthread.h>

enum { MOST_SIGHTINGS = 256, SIGHTING_SECONDS = 300 };

struct Spark {
    SparkClient *client;
    pthread_mutex_t mutex;
    struct {
        uint64_t files;
        int64_t until;
    } sightings[MOST_SIGHTINGS];
    size_t sighting_count;
};

Spark *spark_create(Arena *arena, SparkClient *client)
{
    return MAKE(arena, Spark, client, PTHREAD_MUTEX_INITIALIZER);
}

bool cluster_has_seen(Spark *spark, uint64_t files)
{
    int64_t now = clock_nanoseconds();
    bool seen = false;
    pthread_mutex_lock(&spark->mutex);
    for (size_t i = 0; i < MOST_SIGHTINGS; i++)
        seen |= spark->sightings[i].files == files && spark->sightings[i].until > now;
    pthread_mutex_unlock(&spark->mutex);
    return seen;
}

void cluster_note_seen(Spark *spark, uint64_t files)
{
    pthread_mutex_lock(&spark->mutex);
    size_t oldest = spark->sighting_count++ % MOST_SIGHTINGS;
    spark->sightings[oldest].files = files;
    spark->sightings[oldest].until = clock_nanoseconds() + SIGHTING_SECONDS * INT64_C(1000000000);
    pthread_mutex_unlock(&spark->mutex);
}

SparkAnswer *cluster_ask(Context *cx, const SparkQuery *query)
{
    Spark *spark = cx->services->spark;
    if (spark)
        return spark->client->ask(spark->client, cx, query);
    (void)error_set(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE, .message = "no Spark cluster is configured",
                    .hint = "Start the server with --spark sc://host:port.");
    return NULL;
}

static bool import_batches(Context *cx, const struct ArrowSchema *schema, const struct ArrowArray *rows,
                           BatchList *batches)
{
    for (size_t first = 0; first < (size_t)rows->length; first += BATCH_ROWS) {
        Batch *batch =
            batch_create(cx->arena, MIN((size_t)rows->length - first, BATCH_ROWS), (size_t)schema->n_children);
        for (size_t i = 0; i < batch->width; i++) {
            Vector vector;
            if (!arrow_import_rows(cx, schema->children[i], rows->children[i], first, batch->count, &vector))
                return false;
            batch_set(batch, i, vector);
        }
        list_push(cx->arena, batches, batch);
    }
    return true;
}

bool cluster_read(SparkAnswer *answer, Context *cx, BatchList *batches)
{
    for (size_t before = batches->count; batches->count == before;) {
        Text bytes;
        ArrowIpc stream;
        if (!answer->next(answer, cx, &bytes))
            return false;
        if (!bytes.length)
            return true;
        if (!arrow_ipc_open(cx, bytes, &stream))
            return false;
        const struct ArrowArray *rows;
        do {
            if (!arrow_ipc_next(cx, &stream, &rows) || (rows && !import_batches(cx, &stream.schema, rows, batches)))
                return false;
        } while (rows);
    }
    return true;
}

static bool are_held_alike(const Type *a, const Type *b)
{
    if (!a || !b || !spark_type(a) || !spark_type(b))
        return false;
    return a->element ? are_held_alike(a->element, b->element) : strcmp(spark_type(a)->name, spark_type(b)->name) == 0;
}

bool cluster_check_type(Context *cx, const Field *column, const Type *arrived)
{
    return are_held_alike(column->type, arrived) ||
           error_set(cx, SQLSTATE_DATATYPE_MISMATCH,
                     .message = format(cx, "Spark did not send column \"%s\" as %s", column->name,
                                       type_display_name(cx, column->type, NO_TYPMOD)),
                     .hint = "If the table has changed, REFRESH TABLE reads its columns again.");
}

bool cluster_collect(Context *cx, const SparkQuery *query, FieldList columns, BatchList *batches)
{
    SparkAnswer *answer = cluster_ask(cx, query);
    *batches = (BatchList){0};
    for (size_t before = SIZE_MAX; batches->count != before;) {
        before = batches->count;
        if (!answer || !cluster_read(answer, cx, batches))
            return false;
    }
    FOR_EACH (batch, *batches)
        for (size_t i = 0; i < columns.count; i++)
            if (!cluster_check_type(cx, &columns.items[i], i < batch->width ? batch_column(batch, i)->type : NULL))
                return false;
    return true;
}
