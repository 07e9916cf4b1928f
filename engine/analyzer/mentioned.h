/* The names by which a statement could reach columns. A file needs types inferred for those columns only. */
#pragma once
#include "engine/plan/unresolved.h"
#include "engine/sources/source.h"

/* NULL if the query may reach columns without naming them: by a star, a whole row, NATURAL or a list of aliases.
 * `range` is the name of the file in FROM. */
const ColumnNames *mentioned_columns(Context *cx, const Plan *parsed, const char *range);
