/* The shape of a CSV file, from its first lines: the delimiter, any titles, and the header. */
#pragma once
#include "engine/sources/cells/inference.h"
#include "engine/sources/csv/scanner.h"
#include "engine/sources/dataset.h"
#include "engine/sources/window.h"

typedef struct CsvShape {
    CsvDialect dialect;
    uint64_t start; /* of the first row */
    double row_bytes;
    size_t titles; /* lines above the header that were skipped unasked */
    bool has_header, header_is_doubtful;
    bool is_padded;     /* a space follows every delimiter, and no option says what to do about it */
    bool has_units;     /* the row under the header fits none of the typed columns below it */
    const char **names; /* for each field; NULL where the header has none */
    Evidence *evidence; /* for each field, from the first rows */
} CsvShape;

/* Completes the content. The shape's arrays are in cx->arena. An empty file has a width of 0. */
MUST_USE bool csv_sniff(Context *cx, const DatasetSpec *spec, Content *content, CsvShape *shape);
