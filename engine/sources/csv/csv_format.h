/* CSV files as a table. sniff.c finds each file's shape, columns.c the table's columns, and scanner.c the rows. */
#pragma once
#include "engine/sources/dataset.h"

extern const FileFormat csv_format;
