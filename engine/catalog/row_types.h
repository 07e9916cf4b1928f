/* The type of a table's or view's rows, or that CREATE TYPE ... AS (...) made. It has the entry's OID. */
#pragma once
#include "engine/catalog/entry.h"

enum { ROW_ARRAY_OID_BIT = 1 << 30 }; /* added to that OID for the type's array */

/* For the columns that the entry has now; NULL if it lists none. The type lasts for the process, as values may. */
const Type *catalog_row_type(Context *cx, const CatalogEntry *entry);
