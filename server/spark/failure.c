#include "server/spark/failure.h"
#include "engine/types/utf8.h"
#include "server/spark/messages.pb-c.h"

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

bool fail_spark_call(Context *cx, const Endpoint *endpoint, const GrpcStatus *status)
{
    char *rest = text_string(cx->arena, (Text){status->message.data, utf8_valid_prefix(status->message)});
    const char *line = strsep(&rest, "\n"), *address = endpoint->authority;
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
    const char *state = fact_named(cx, status, "sqlState");
    if (!is_error_state(state))
        state = status->code == GRPC_PERMISSION_DENIED ? SQLSTATE_INSUFFICIENT_PRIVILEGE : SQLSTATE_SYSTEM_ERROR;
    return error_set(cx, state, .message = line, .where = format(cx, "Spark at %s", address));
}

bool spark_call_was_stale(Context *cx, const GrpcStatus *status)
{
    static const char prefix[] = "INVALID_HANDLE.SESSION_";
    return status->code == GRPC_BROKEN || strncmp(fact_named(cx, status, "errorClass"), prefix, strlen(prefix)) == 0;
}
