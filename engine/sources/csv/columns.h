/* The columns of a table of CSV files, from the shapes of the files. */
#pragma once
#include "engine/sources/csv/scanner.h"
#include "engine/sources/text/table.h"

/* A TextFile's shape. */
typedef struct CsvLayout {
    CsvDialect dialect;
    const int *fields; /* for each column of the table: its field in this file, or -1 */
} CsvLayout;

/* Sniffs every file, matches their fields by name, and guesses at the columns' types. */
MUST_USE bool csv_table_begin(Context *cx, Dataset *dataset, TextTable *table);
