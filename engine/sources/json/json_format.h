/* JSON files as a table: objects one after another, or in one array. Their keys are the columns. */
#pragma once
#include "engine/sources/dataset.h"

extern const FileFormat json_format;
