/* File tables that the cluster may read. Those are Parquet files, whose values mean the same to every reader. */
#pragma once
#include "engine/sources/dataset.h"
#include "engine/spark/client.h"

typedef struct SparkFile {
    Relation relation;
    const Relation *local; /* what a scan that stays here reads */
    const Relation *file;
    SparkView view; /* without its name and its own columns */
    FieldList path_columns;
} SparkFile;

/* NULL for any other kind of relation. */
const SparkFile *spark_file_of(const Relation *relation);
/* `a` INT, `b` STRING */
const char *spark_schema(Context *cx, FieldList first, FieldList second);
