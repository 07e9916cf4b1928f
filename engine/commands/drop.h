/* Dropping objects, with what depends on them. */
#pragma once
#include "engine/commands/definitions.h"

typedef enum {
    DROP_RESTRICT,
    DROP_CASCADE,
    DROP_SILENTLY, /* CASCADE with no notice */
} DropBehavior;

MUST_USE bool drop_entries(Context *cx, EntryList entries, DropBehavior behavior);
/* The table must be locked. */
MUST_USE bool drop_column(Context *cx, Oid table, int number, DropBehavior behavior);
/* Call for a relation whose definition changes or goes. */
void forget_cached(Context *cx, const CatalogEntry *relation);
