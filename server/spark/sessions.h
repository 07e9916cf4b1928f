/* A pool of Spark sessions. One query uses a session at a time. */
#pragma once
#include "server/spark/grpc.h"
#include "server/spark/messages.pb-c.h"
#include <pthread.h>

#define SPARK_METHOD(name) "/spark.connect.SparkConnectService/" name
/* A message with these fields: MESSAGE(UserContext, user_context, "ann"). */
#define MESSAGE(Name, name, ...) \
    ((Connect__##Name){PROTOBUF_C_MESSAGE_INIT(&connect__##name##__descriptor), __VA_ARGS__})
#define USER_OF(endpoint) MESSAGE(UserContext, user_context, (char *)(endpoint)->user)

enum { SESSION_ID_BYTES = 64, MOST_IDLE_SESSIONS = 8, MOST_KEPT_VIEWS = 128 };

typedef struct SessionName {
    char id[SESSION_ID_BYTES];        /* empty for no session */
    char server_id[SESSION_ID_BYTES]; /* by which Spark notices that it has forgotten the session's settings */
} SessionName;

typedef struct SparkSession {
    SessionName name;
    SessionName original;            /* that it is a clone of, if any, and that ends with it */
    uint64_t views[MOST_KEPT_VIEWS]; /* the identities of those that it has */
    size_t view_count;
    GrpcCall *setup; /* until its reply has been read */
} SparkSession;

typedef struct SessionPool {
    Endpoint endpoint;
    GrpcChannel *channel;
    pthread_mutex_t mutex;
    SparkSession idle[MOST_IDLE_SESSIONS];
    size_t idle_count;
} SessionPool;

/* None of these waits or unwinds. The first is false if no session suits: those that have views are kept for queries
 * that use some. */
MUST_USE bool session_pool_take(SessionPool *pool, bool uses_views, SparkSession *session);
void session_pool_return(SessionPool *pool, SparkSession *session);
/* False if there is no memory. */
MUST_USE bool spark_session_begin(SessionPool *pool, SparkSession *session);
/* NULL if there is no memory. */
GrpcCall *spark_session_execute(SessionPool *pool, SparkSession *session, Connect__Plan *plan);
/* In place of this session, adds a clone that remembers no tables. Spark before 4.1 fails its setup. */
void session_pool_succeed(SessionPool *pool, SparkSession *session);
/* Spark interrupts what the session is running, and forgets it. */
void spark_session_end(SessionPool *pool, SparkSession *session);

/* Waits until Spark has taken the session's settings, or *status says why it has not. False as grpc_call_receive(). */
MUST_USE bool spark_session_await(SparkSession *session, Context *cx, GrpcStatus *status);
