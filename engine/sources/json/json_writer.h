/* Rows as JSON Lines: an object for each, with values as to_json() gives them. */
#pragma once
#include "engine/vector/vector.h"

/* What comes before each column's value, and last what ends the line. */
const Text *json_object_leads(Context *cx, FieldList columns);
/* Each row's value, in cx->arena; NULL after an error. */
const Text *json_render(Context *cx, const Vector *vector, size_t rows);
