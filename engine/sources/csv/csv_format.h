/* CSV files as a table. sniff.c finds each file's shape, csv_format.c the columns' types, and reader.c reads rows. */
#pragma once
#include "engine/sources/dataset.h"

extern const FileFormat csv_format;
