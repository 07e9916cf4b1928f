#include "server/spark/failure.h"
#include "engine/types/utf8.h"
/* One of the facts that Spark attaches to a failure; empty if it is absent. */
static const char *fact_named(Context *cx, const GrpcStatus *status, const char *name)
{
    const Connect__Status *rich = grpc_unpack(cx->arena, &connect__status__descriptor, status->details);
    for (size_t i = 0; rich && i < rich->n_details; i++) {
        const Connect__Any *detail = rich->details[i];
        Text bytes = {(const char *)detail->value.data, detail->value.len};
        const Connect__ErrorInfo *info = strcmp(detail->type_url, "type.googleapis.com/google.rpc.ErrorInfo") == 0
                                             ? grpc_unpack(cx->arena, &connect__error_info__descriptor, bytes)
                                             : NULL;
        for (size_t j = 0; info && j < info->n_metadata; j++)
            if (strcmp(info->metadata[j]->key, name) == 0)
                return info->metadata[j]->value;
    }
    return "";
}

/* Classes 00 to 02 would tell a client that all went well. */
static bool is_error_state(const char *state)
{
    return strlen(state) == 5 && strspn(state, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 5 && strcmp(state, "03") > 0;
}

static const char *first_line(Context *cx, Text message)
{
    char *rest = text_string(cx->arena, (Text){message.data, utf8_valid_prefix(message)});
    return strsep(&rest, "\n");
}

static bool is_telling(const char *state)
{
    return is_error_state(state) && strcmp(state, SQLSTATE_INTERNAL_ERROR) != 0;
}

static void cancel_call(void *call)
{
    grpc_call_release(call, true);
}

/* Spark wraps the error of a subquery, or those of two stages, in one that says nothing. It keeps their causes. */
static bool find_cause(Context *cx, SessionPool *pool, SparkSession *session, const char *id, Error *error)
{
    Connect__FetchErrorDetailsRequest request = MESSAGE(FetchErrorDetailsRequest, fetch_error_details_request,
                                                        session->name.id, &USER_OF(&pool->endpoint), (char *)id);
    GrpcCall *call = grpc_call_start(pool->channel, SPARK_METHOD("FetchErrorDetails"), &request.base);
    arena_defer(cx->arena, cancel_call, call);
    Connect__FetchErrorDetailsResponse *response = NULL;
    if (call && !grpc_call_receive(call, cx, &connect__fetch_error_details_response__descriptor, (void **)&response,
                                   &(GrpcStatus){0}))
        return false;
    for (size_t i = 0; response && i < response->n_errors && !is_telling(error->sqlstate); i++) {
        const Connect__Error *cause = response->errors[i];
        if (cause->spark_throwable && is_telling(cause->spark_throwable->sql_state)) {
            error->sqlstate = cause->spark_throwable->sql_state;
            error->message = first_line(cx, text_of(cause->message));
        } else if (i > 0) {
            error->detail = first_line(cx, text_of(cause->message));
        }
    }
    return true;
}

bool fail_spark_call(Context *cx, SessionPool *pool, SparkSession *session, const GrpcStatus *status)
{
    const char *line = first_line(cx, status->message), *address = pool->endpoint.authority;
    switch (status->code) {
    case GRPC_UNREACHED:
        return fail(cx, SQLSTATE_UNABLE_TO_CONNECT, "could not connect to Spark at %s: %s", address, line);
    case GRPC_BROKEN:
    case GRPC_UNAVAILABLE:
        return fail(cx, SQLSTATE_CONNECTION_FAILURE, "lost the connection to Spark at %s: %s", address, line);
    case GRPC_UNAUTHENTICATED:
        return fail(cx, SQLSTATE_INVALID_AUTHORIZATION_SPECIFICATION, "Spark at %s refused to log in: %s", address,
                    line);
    default:
        break;
    }
    Error error = {fact_named(cx, status, "sqlState"), line, .where = format(cx, "Spark at %s", address)};
    const char *id = fact_named(cx, status, "errorId");
    if (!is_telling(error.sqlstate) && *id && !find_cause(cx, pool, session, id, &error))
        return false;
    if (!is_error_state(error.sqlstate))
        error.sqlstate =
            status->code == GRPC_PERMISSION_DENIED ? SQLSTATE_INSUFFICIENT_PRIVILEGE : SQLSTATE_SYSTEM_ERROR;
    return error_store(cx, &error);
}

bool spark_call_was_stale(Context *cx, const GrpcStatus *status)
{
    static const char prefix[] = "INVALID_HANDLE.SESSION_";
    return status->code == GRPC_BROKEN || strncmp(fact_named(cx, status, "errorClass"), prefix, strlen(prefix)) == 0;
}
