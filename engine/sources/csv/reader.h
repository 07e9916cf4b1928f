/* Reading the rows of one piece of a CSV file into chunks. */
#pragma once
#include "engine/sources/csv/sniff.h"
#include "engine/sources/ranges.h"

typedef struct CsvFile {
    CsvShape shape;
    const int *fields; /* for each column of the table: its field in this file, or -1 */
} CsvFile;

/* A CSV dataset's details. */
typedef struct CsvTable {
    CsvFile *files;
    FieldList columns; /* at the end, those without a name, which are dropped if they prove empty */
    size_t named_columns;
    Evidence *evidence; /* for each column, as are the next two */
    Reading *readings;
    bool *untyped;
} CsvTable;

/* What to do with one column. */
typedef struct ColumnTask {
    int column;
    bool keep;  /* build its chunks */
    bool infer; /* check its reading against every cell */

    Evidence evidence; /* the reader adds to the table's, if it infers */
    bool refuted;      /* the evidence changed the reading, so the chunks are no good */
    bool has_value;    /* a cell is not NULL */
} ColumnTask;

typedef struct CsvReader CsvReader;

/* It lives in cx->arena, and updates the tasks as it reads. NULL after an error. */
CsvReader *csv_reader_open(Context *cx, const DatasetSpec *spec, const CsvTable *table, const Range *range,
                           ColumnTask *tasks, size_t task_count);
/* Sets chunks[i] for each task i that keeps its column. */
PieceReader *csv_reader_pieces(CsvReader *reader);

/* What a reader has met so far. Reasons are in its arena. */
typedef struct CsvOutcome {
    uint64_t end;
    Tally repairs, empty_rows;
    bool may_need_escape; /* it failed at a row that has a backslash before a quote */
} CsvOutcome;
const CsvOutcome *csv_reader_outcome(const CsvReader *reader);

/* Moves the range's start to the first line from which rows seem to follow. */
MUST_USE bool csv_guess_start(Context *cx, const CsvShape *shape, Range *range);
