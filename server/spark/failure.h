/* From the status of a failed call to an error with Spark's own SQLSTATE. */
#pragma once
#include "server/spark/grpc.h"

/* Sets the error, and yields false. */
bool fail_spark_call(Context *cx, const Endpoint *endpoint, const GrpcStatus *status);
/* Whether the call failed because its session or its connection had ended, so that a new one may do better. */
bool spark_call_was_stale(Context *cx, const GrpcStatus *status);
