/* Naming the fields of files, and matching them with a table's columns. `fields` gives, for each column, the field of
 * one file that supplies it, or -1. */
#pragma once
#include "engine/sources/dataset.h"

/* A name for each field: _c0 and so on where it is NULL, and name_2 for a repeated one. */
const char **column_names_distinct(Context *cx, const char *const *names, size_t count);
int *column_fields_none(Arena *arena, size_t columns);
/* Among the first `count` columns, one that no field has taken: of this very name, or else of it in another letter
 * case. It is looked for first at `likely`. -1 if there is none. */
ptrdiff_t file_column_find(FieldList columns, size_t count, const char *name, size_t likely, const int *fields);
/* Appends a text column in the dataset's arena, and returns its number; or -1, with 54011. */
ptrdiff_t file_column_add(Context *cx, Dataset *dataset, FieldList *columns, const char *name);
