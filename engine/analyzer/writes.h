/* INSERT, UPDATE and DELETE, as queries that yield changes. */
#pragma once
#include "engine/analyzer/queries.h"

MUST_USE Write *resolve_write(Analyzer *an, Scope *parent, const Plan *parsed);
/* An INSERT of the plan's rows: `values`, over its output, go to these columns. */
MUST_USE Write *write_for_rows(Analyzer *an, const CatalogEntry *table, const int *columns, ExprList values,
                               const Plan *rows);
/* A relation with these columns, and no rows of its own. */
const Relation *placeholder_relation(Context *cx, const char *name, ExprList columns);
