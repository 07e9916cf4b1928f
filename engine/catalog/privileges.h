/* Who may do what. A role of 0 stands for the current user. */
#pragma once
#include "engine/catalog/catalog.h"

bool role_is_superuser(Context *cx, Oid role);
/* Whether the role has the other's privileges: it is that role, inherits from it, or is a superuser. */
bool role_acts_as(Context *cx, Oid role, Oid other);
/* Whether it may SET ROLE to the other. */
bool role_may_become(Context *cx, Oid role, Oid other);

/* Whether the role has all of these on the entry. */
bool privileges_held(Context *cx, const CatalogEntry *entry, Oid role, Privileges needs);
/* These fail with 42501. */
MUST_USE bool privileges_require(Context *cx, const CatalogEntry *entry, Oid role, Privileges needs);
MUST_USE bool privileges_require_owner(Context *cx, const CatalogEntry *entry);
/* To name a path, for reading or for writing. */
MUST_USE bool privileges_require_files(Context *cx, bool write);
