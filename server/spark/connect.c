#include "server/spark/connect.h"
#include "server/spark/failure.h"
#include "server/spark/sessions.h"

#define NEW_MESSAGE(arena, Name, name, ...) \
    ((Connect__##Name *)arena_copy(arena, &MESSAGE(Name, name, __VA_ARGS__), sizeof(Connect__##Name)))
#define NEW_RELATION(arena, ...) NEW_MESSAGE(arena, Relation, relation, __VA_ARGS__)

typedef struct Client {
    SparkClient base;
    SessionPool sessions;
} Client;

typedef struct Answer {
    SparkAnswer base;
    SessionPool *pool;
    Connect__Plan **steps; /* one to make each view, and then the query */
    SparkQuery query;
    SparkSession session;
    size_t step;
    GrpcCall *call;
    bool may_retry; /* the session was an idle one, and Spark has not answered in it yet */
    bool is_whole;
} Answer;

static Connect__Relation *with_extra_columns(Arena *arena, Connect__Relation *input, Strings columns)
{
    Connect__Expression **list = NEW_ARRAY(arena, Connect__Expression *, 1 + columns.count);
    for (size_t i = 0; i <= columns.count; i++) {
        char *text = i ? (char *)columns.items[i - 1] : "*";
        list[i] =
            NEW_MESSAGE(arena, Expression, expression, NEW_MESSAGE(arena, ExpressionString, expression_string, text));
    }
    return NEW_RELATION(arena, .project = NEW_MESSAGE(arena, Project, project, input, 1 + columns.count, list));
}

static Connect__Plan *view_plan(Arena *arena, const SparkView *view)
{
    Connect__Pair **options =
        MAKE(arena, Connect__Pair *, NEW_MESSAGE(arena, Pair, pair, "basePath", (char *)view->base_path));
    Connect__DataSource *source =
        NEW_MESSAGE(arena, DataSource, data_source, (char *)view->format, (char *)view->schema, view->base_path != NULL,
                    options, view->paths.count, (char **)view->paths.items);
    Connect__Relation *rows = NEW_RELATION(arena, .read = NEW_MESSAGE(arena, Read, read, source));
    if (view->extra_columns.count)
        rows = with_extra_columns(arena, rows, view->extra_columns);
    Connect__CreateView *create =
        NEW_MESSAGE(arena, CreateView, create_view, rows, (char *)view->name, .replace = true);
    return NEW_MESSAGE(arena, Plan, plan, .command = NEW_MESSAGE(arena, Command, command, create));
}

static Connect__Plan **steps_of(Arena *arena, const SparkQuery *query)
{
    Connect__Plan **steps = NEW_ARRAY(arena, Connect__Plan *, query->views.count + 1);
    for (size_t i = 0; i < query->views.count; i++)
        steps[i] = view_plan(arena, &query->views.items[i]);
    steps[query->views.count] =
        NEW_MESSAGE(arena, Plan, plan, NEW_RELATION(arena, .sql = NEW_MESSAGE(arena, Sql, sql, (char *)query->sql)));
    return steps;
}

/* Ending the session is what interrupts the job. */
static void abandon(void *resource)
{
    Answer *answer = resource;
    grpc_call_release(answer->call, true);
    answer->call = NULL;
    answer->step = 0;
    spark_session_end(answer->pool, &answer->session);
}

/* A session remembers the files of each catalog table that it has read, and would miss later writes by others.
 * Such a session is not used again, nor is one that is full of views. */
static void retire_session(Answer *answer)
{
    SparkSession *session = &answer->session;
    if (answer->query.reads_catalog && !session->view_count)
        session_pool_succeed(answer->pool, session);
    else if (answer->query.reads_catalog || session->view_count == MOST_KEPT_VIEWS)
        spark_session_end(answer->pool, session);
    else
        session_pool_return(answer->pool, session);
}

static void finish_step(Answer *answer)
{
    SparkSession *session = &answer->session;
    grpc_call_release(answer->call, false);
    answer->call = NULL;
    answer->is_whole = answer->step == answer->query.views.count;
    uint64_t view = answer->is_whole ? 0 : answer->query.views.items[answer->step++].identity;
    if (view && session->view_count < MOST_KEPT_VIEWS)
        session->views[session->view_count++] = view;
    if (answer->is_whole)
        retire_session(answer);
}

static bool has_view(const SparkSession *session, const SparkView *view)
{
    for (size_t i = 0; i < session->view_count; i++)
        if (session->views[i] == view->identity)
            return true;
    return false;
}

/* Starts the next step, unless *status says why the session is of no use. */
static bool start_step(Answer *answer, Context *cx, GrpcStatus *status)
{
    SessionPool *pool = answer->pool;
    SparkSession *session = &answer->session;
    answer->may_retry = answer->may_retry && session_pool_take(pool, answer->query.views.count > 0, session);
    if (!*session->name.id && !spark_session_begin(pool, session))
        unwind_out_of_memory(0);
    if (!spark_session_await(session, cx, status))
        return false;
    while (answer->step < answer->query.views.count && has_view(session, &answer->query.views.items[answer->step]))
        answer->step++;
    if (status->code == GRPC_OK && !(answer->call = spark_session_execute(pool, session, answer->steps[answer->step])))
        unwind_out_of_memory(0);
    return true;
}

/* Sets *response, or else *status. */
static bool receive(Answer *answer, Context *cx, Connect__ExecutePlanResponse **response, GrpcStatus *status)
{
    *response = NULL;
    if (!answer->call && !start_step(answer, cx, status))
        return false;
    return !answer->call ||
           grpc_call_receive(answer->call, cx, &connect__execute_plan_response__descriptor, (void **)response, status);
}

static bool next_rows(SparkAnswer *base, Context *cx, Text *stream)
{
    Answer *answer = (Answer *)base;
    for (*stream = (Text){0}; !answer->is_whole && !stream->length;) {
        Connect__ExecutePlanResponse *response;
        GrpcStatus status;
        if (!receive(answer, cx, &response, &status)) {
            abandon(answer);
            return false;
        }
        if (response && response->arrow_batch && answer->step == answer->query.views.count) {
            *stream = (Text){(const char *)response->arrow_batch->data.data, response->arrow_batch->data.len};
        } else if (!response && status.code == GRPC_OK) {
            finish_step(answer);
        } else if (!response) {
            /* An idle session may have expired, or may have been set up while Spark was away. */
            bool retries = answer->may_retry && (!answer->call || spark_call_was_stale(cx, &status));
            if (!retries)
                fail_spark_call(cx, answer->pool, &answer->session, &status);
            abandon(answer);
            if (!retries)
                return false;
        }
        answer->may_retry = false;
    }
    return true;
}

static SparkAnswer *ask(SparkClient *client, Context *cx, const SparkQuery *query)
{
    Answer *answer = MAKE(cx->arena, Answer, {next_rows}, &((Client *)client)->sessions, steps_of(cx->arena, query),
                          *query, .may_retry = true);
    arena_defer(cx->arena, abandon, answer);
    return &answer->base;
}

static void close_client(void *resource)
{
    SessionPool *pool = resource;
    for (SparkSession session; session_pool_take(pool, true, &session);)
        spark_session_end(pool, &session);
    grpc_channel_close(pool->channel);
}

SparkClient *spark_connect_open(Context *cx, const char *url)
{
    Client *client = MAKE(cx->arena, Client, {ask}, {.mutex = PTHREAD_MUTEX_INITIALIZER});
    SessionPool *pool = &client->sessions;
    if (!endpoint_parse(cx, url, &pool->endpoint))
        return NULL;
    if (!(pool->channel = grpc_channel_open(&pool->endpoint)))
        return fail_null(cx, SQLSTATE_INSUFFICIENT_RESOURCES, "could not start the thread that talks to Spark");
    arena_defer(cx->arena, close_client, pool);
    return &client->base;
}
