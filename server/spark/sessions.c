#include "server/spark/sessions.h"
#include <openssl/rand.h>
#include <stdio.h>

/* What the SQL that we send relies on, whatever the cluster's defaults are. */
static const Header settings[] = {
    {"spark.sql.ansi.enabled", "true"},
    {"spark.sql.decimalOperations.allowPrecisionLoss", "false"},
    {"spark.sql.session.timeZone", "UTC"},
    {"spark.sql.groupByOrdinal", "false"},
    {"spark.sql.orderByOrdinal", "false"},
    /* Text stays text, and a table's name cannot be a path. */
    {"spark.sql.variable.substitute", "false"},
    {"spark.sql.parser.escapedStringLiterals", "false"},
    {"spark.sql.runSQLOnFiles", "false"},
    /* An answer is whole, or it is an error. */
    {"spark.sql.files.ignoreCorruptFiles", "false"},
    {"spark.sql.files.ignoreMissingFiles", "false"},
    {"spark.sql.execution.arrow.compression.codec", "none"},
    /* We add no jars, so clones can share the classes that Spark compiles for queries. Only they heed these. */
    {"spark.sql.artifact.isolation.enabled", "false"},
    {"spark.sql.artifact.isolation.alwaysApplyClassloader", "false"},
};

static bool make_id(char *id)
{
    uint16_t words[8];
    if (RAND_bytes((unsigned char *)words, sizeof(words)) != 1)
        return false;
    snprintf(id, SESSION_ID_BYTES, "%04x%04x-%04x-4%03x-a%03x-%04x%04x%04x", words[0], words[1], words[2],
             words[3] >> 4, words[4] >> 4, words[5], words[6], words[7]);
    return true;
}

bool spark_session_begin(SessionPool *pool, SparkSession *session)
{
    Connect__Pair pairs[COUNT_OF(settings)], *listed[COUNT_OF(settings)];
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        pairs[i] = MESSAGE(Pair, pair, (char *)settings[i].name, (char *)settings[i].value);
        listed[i] = &pairs[i];
    }
    Connect__ConfigSet set = MESSAGE(ConfigSet, config_set, COUNT_OF(settings), listed);
    Connect__ConfigRequest request =
        MESSAGE(ConfigRequest, config_request, session->name.id, &USER_OF(&pool->endpoint),
                &MESSAGE(ConfigOperation, config_operation, &set), (char *)pool->endpoint.agent);
    *session = (SparkSession){0};
    if (make_id(session->name.id) &&
        (session->setup = grpc_call_start(pool->channel, SPARK_METHOD("Config"), &request.base)))
        return true;
    *session = (SparkSession){0};
    return false;
}

bool spark_session_await(SparkSession *session, Context *cx, GrpcStatus *status)
{
    *status = (GrpcStatus){GRPC_OK};
    while (session->setup) {
        Connect__SetupResponse *response;
        if (!grpc_call_receive(session->setup, cx, &connect__setup_response__descriptor, (void **)&response, status))
            return false;
        if (response) {
            snprintf(session->name.server_id, sizeof(session->name.server_id), "%s", response->server_side_session_id);
        } else {
            grpc_call_release(session->setup, false);
            session->setup = NULL;
        }
    }
    return true;
}

GrpcCall *spark_session_execute(SessionPool *pool, SparkSession *session, Connect__Plan *plan)
{
    Connect__ExecutePlanRequest request =
        MESSAGE(ExecutePlanRequest, execute_plan_request, session->name.id, &USER_OF(&pool->endpoint), plan,
                (char *)pool->endpoint.agent, session->name.server_id);
    return grpc_call_start(pool->channel, SPARK_METHOD("ExecutePlan"), &request.base);
}

static void release(SessionPool *pool, SessionName *name)
{
    Connect__ReleaseSessionRequest request = MESSAGE(ReleaseSessionRequest, release_session_request, name->id,
                                                     &USER_OF(&pool->endpoint), (char *)pool->endpoint.agent);
    if (*name->id)
        grpc_call_release(grpc_call_start(pool->channel, SPARK_METHOD("ReleaseSession"), &request.base), false);
}

void spark_session_end(SessionPool *pool, SparkSession *session)
{
    grpc_call_release(session->setup, true);
    release(pool, &session->name);
    release(pool, &session->original);
    *session = (SparkSession){0};
}

bool session_pool_take(SessionPool *pool, bool uses_views, SparkSession *session)
{
    pthread_mutex_lock(&pool->mutex);
    SparkSession *best = NULL;
    for (SparkSession *idle = pool->idle; idle < pool->idle + pool->idle_count; idle++)
        if (uses_views ? !best || idle->view_count > best->view_count : !idle->view_count)
            best = idle;
    if (best) {
        *session = *best;
        *best = pool->idle[--pool->idle_count];
    }
    pthread_mutex_unlock(&pool->mutex);
    return best != NULL;
}

void session_pool_return(SessionPool *pool, SparkSession *session)
{
    pthread_mutex_lock(&pool->mutex);
    if (pool->idle_count < MOST_IDLE_SESSIONS) {
        pool->idle[pool->idle_count++] = *session;
        *session = (SparkSession){0};
    }
    pthread_mutex_unlock(&pool->mutex);
    spark_session_end(pool, session);
}

/* A clone keeps its original alive on Spark, so all in a line are clones of the first. */
void session_pool_succeed(SessionPool *pool, SparkSession *session)
{
    bool is_clone = *session->original.id;
    if (is_clone)
        release(pool, &session->name);
    *session = (SparkSession){.original = is_clone ? session->original : session->name};
    Connect__CloneSessionRequest request =
        MESSAGE(CloneSessionRequest, clone_session_request, session->original.id, &USER_OF(&pool->endpoint),
                (char *)pool->endpoint.agent, session->name.id, session->original.server_id);
    if (make_id(session->name.id) &&
        (session->setup = grpc_call_start(pool->channel, SPARK_METHOD("CloneSession"), &request.base)))
        session_pool_return(pool, session);
    else
        spark_session_end(pool, session);
}
