/* The columns of a table of CSV files, from the shapes of the files. */
#pragma once
#include "engine/sources/csv/reader.h"

/* Sniffs every file and matches their fields by name. Types are so far only guessed. The table is in the dataset's
 * arena; NULL after an error. */
CsvTable *csv_table_create(Context *cx, Dataset *dataset);
/* A copy whose files, evidence and readings may be changed. */
CsvTable *csv_table_copy(Dataset *dataset, const CsvTable *table);
