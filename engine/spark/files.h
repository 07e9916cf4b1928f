/* File tables that the cluster may read. Those are Parquet files, whose values mean the same to every reader. */
#pragma once
#include "engine/sources/dataset.h"
#include "engine/spark/client.h"

typedef struct SparkFile {
    Relation relation;
    const Relation *local; /* what a scan that stays here reads */
    const Relation *file;
    SparkView view;
    FieldList path_columns;
    Field *columns; /* the relation's, as Spark reads them; one that it would read otherwise has no type */
} SparkFile;

/* NULL for any other kind of relation. */
const SparkFile *spark_file_of(const Relation *relation);
/* Sets `columns`, and the view's schema. */
void spark_file_choose_columns(Context *cx, SparkFile *file);
/* `a` INT, `b` STRING */
const char *spark_schema(Context *cx, FieldList first, FieldList second);
