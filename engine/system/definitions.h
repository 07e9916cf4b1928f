/* The statements and clauses that would make objects again, as the pg_get_ functions give them. */
#pragma once
#include "engine/catalog/catalog.h"

const char *index_definition(Context *cx, const CatalogEntry *index, bool pretty);
/* "CASCADE", "NO ACTION". */
const char *refer_action_text(ReferAction action);
