/* A Parquet file in the making: a row group for each segment, then the footer. */
#pragma once
#include "engine/sources/parquet/layout.h"

typedef struct FileOutput {
    int descriptor;
    const char *name;
    Codec codec;
    const ColumnLayout *layouts;
    size_t width;
    Buffer groups; /* the footer's list of them so far; start it with an arena */
    size_t group_count;
    uint64_t rows, offset;
} FileOutput;

MUST_USE bool file_output_add(Context *cx, FileOutput *output, SegmentList segments);
MUST_USE bool file_output_finish(Context *cx, FileOutput *output);
