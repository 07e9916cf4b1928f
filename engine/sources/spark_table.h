/* A table of Spark's catalog, as the analyzer sees it. Only plans that are sent to Spark read it. */
#pragma once
#include "engine/plan/relation.h"

#define SPARK_FORMAT "spark" /* in USING */

/* `remote_name` is as the user wrote it: warehouse.clicks. The result is in cx->arena, and copies nothing. */
const Relation *spark_table_relation(Context *cx, const char *name, Oid oid, FieldList columns,
                                     const char *remote_name);
/* NULL for any other kind of relation. */
const char *spark_table_remote_name(const Relation *relation);
