/* Views. */
#pragma once
#include "engine/commands/definitions.h"

/* NULL after an error. */
MUST_USE const CatalogEntry *view_create(Context *cx, const CreateRelation *create, bool or_replace);
