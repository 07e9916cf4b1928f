/* What a build without Spark Connect's libraries has in place of connect/. */
#include "config.h"
#include "engine/spark/client.h"
#include <stdlib.h>

#ifndef HAVE_SPARK
SparkClient *spark_client_open(Context *cx, const char *url)
{
    (void)error_set(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, .message = "this build does not support Spark Connect",
                    .hint = "Install nghttp2 and protobuf-c, and run configure again.");
    return NULL;
}

/* These need a client. */
SparkAnswer *spark_client_ask(SparkClient *client, Context *cx, const SparkQuery *query)
{
    abort();
}

bool spark_answer_next(SparkAnswer *answer, Context *cx, Text *stream)
{
    abort();
}
#endif
