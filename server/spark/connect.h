/* The engine's SparkClient, over Spark Connect. Each query has a Spark session to itself, with the settings that the
 * engine's SQL is written for. */
#pragma once
#include "engine/spark/client.h"

/* Checks the URL, and does not connect yet. It is closed with cx->arena. NULL after an error. */
SparkClient *spark_connect_open(Context *cx, const char *url);
