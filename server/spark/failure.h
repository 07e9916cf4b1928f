/* From the status of a failed call to an error with Spark's own SQLSTATE. */
#pragma once
#include "server/spark/sessions.h"

/* Sets the error, and yields false. It may ask the session, which must not have ended, for the cause. */
bool fail_spark_call(Context *cx, SessionPool *pool, SparkSession *session, const GrpcStatus *status);
/* Whether the call failed because its session or its connection had ended, so that a new one may do better. */
bool spark_call_was_stale(Context *cx, const GrpcStatus *status);
