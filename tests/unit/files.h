/* A file root of each test's own, and tables as text. */
#pragma once
#include "engine/sources/source.h"
#include "tests/unit/harness.h"

/* Writes a file, and any folders above it, below the test's root, which the first call makes. Returns its full path. */
const char *write_file(const char *name, Text content);
/* Options from "name=value" strings. */
SourceOptions options_of(const char *const *pairs);
#define OPTIONS(...) options_of((const char *const[]){__VA_ARGS__, NULL})

/* A line for each row, with a bar between values and <null> for NULL. NULL after an error. */
const char *scanned_rows(const Relation *relation);
/* "id int8, name text" */
const char *listed_columns(const Relation *relation);
/* Every notice since the root was made, with its hint. */
const char *notices_sent(void);
