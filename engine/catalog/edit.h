/* Changing the catalog in cx->transaction: make a draft in cx->arena, fill it in, and put it.
 * What fails here may only need the statement to be run again: see transaction_fail_stale(). */
#pragma once
#include "engine/catalog/catalog.h"
#include "engine/storage/locks.h"

Oid catalog_new_oid(Context *cx);

/* A draft with a new OID, owned by the current user. `parent` is optional, and passes on being temporary. */
CatalogEntry *entry_draft(Context *cx, EntryKind kind, const CatalogEntry *parent, const char *name);
/* A draft of a new version. Its lists are its own, so their items may be changed in place. */
CatalogEntry *entry_edit(Context *cx, const CatalogEntry *entry);
/* Records a dependency, once. */
void entry_depend(Context *cx, CatalogEntry *draft, Dependency dependency);

/* Locks an entry, and checks that the transaction has its latest version. */
MUST_USE bool catalog_lock(Context *cx, const CatalogEntry *entry, LockMode mode);
/* Adds a copy of the draft, or replaces the entry with its OID, taking the locks that this needs. Fails if its name is
 * in use. The copy lasts as long as cx->arena at least. */
MUST_USE const CatalogEntry *catalog_put(Context *cx, const CatalogEntry *draft);
/* Removes one entry, which the caller has locked, and its rows. */
void catalog_remove(Context *cx, const CatalogEntry *entry);
/* Adds or replaces an entry with no locks or checks, while the database opens. */
const CatalogEntry *catalog_install(Context *cx, const CatalogEntry *draft);

/* Where a new object goes: the schema named, else the temporary one, else the first of the search path. Makes the
 * temporary schema when it is first needed, and checks the privilege to create. NULL after an error. */
const CatalogEntry *catalog_creation_schema(Context *cx, const CatalogName *name, bool temporary);
/* A name that no relation in the schema has, nor any constraint of `table`: "first_second_label", cut to fit and
 * perhaps numbered. `second` is optional. */
const char *catalog_choose_name(Context *cx, Oid schema, Oid table, const char *first, const char *second,
                                const char *label);
