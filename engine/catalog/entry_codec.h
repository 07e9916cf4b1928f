/* Copying entries, and their form in the data folder. */
#pragma once
#include "engine/catalog/entry.h"

/* Sets all but `shared` and `arena`, with everything that the entry points to copied into the arena. */
void entry_copy(Arena *arena, CatalogEntry *to, const CatalogEntry *from);
void entry_encode(const CatalogEntry *entry, Buffer *out);
EntryKind entry_encoded_kind(Text encoded);
/* A draft in cx->arena. The user's types that it names must be in the catalog. NULL after XX001. */
CatalogEntry *entry_decode(Context *cx, Text encoded);
