/* Parquet files as a table. */
#pragma once
#include "engine/sources/dataset.h"

extern const FileFormat parquet_format;
