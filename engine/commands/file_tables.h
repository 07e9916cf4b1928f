/* Making files into tables. */
#pragma once
#include "engine/commands/definitions.h"
#include "engine/sources/option.h"

/* CREATE TABLE ... USING. */
MUST_USE bool file_table_create(Context *cx, const Statement *statement, const CatalogEntry *schema);
/* Adds a file, or each data file directly in a folder, as a table in `public` for this run, without reading it.
 * The first option of each is its path. */
MUST_USE bool file_tables_register(Context *cx, const char *path, EntryList *tables);
SourceOptions source_options(Context *cx, StatementOptions options);
