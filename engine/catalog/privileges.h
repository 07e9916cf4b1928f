/* Who may do what. A role of 0 stands for the current user. */
#pragma once
#include "engine/catalog/catalog.h"

bool role_is_superuser(Context *cx, Oid role);

/* Which memberships count: all, those that pass privileges on, or those that allow SET ROLE. */
typedef enum { REACH_ANY, REACH_INHERITED, REACH_SETTABLE } Reach;
/* The role itself, and those that it is a member of, directly or not. */
EntryList roles_reached(Context *cx, Oid role, Reach reach);
bool role_reaches(Context *cx, Oid role, Oid other, Reach reach);
/* Whether the role has the other's privileges: it is that role, inherits from it, or is a superuser. */
bool role_acts_as(Context *cx, Oid role, Oid other);
/* Whether it may SET ROLE to the other. */
bool role_may_become(Context *cx, Oid role, Oid other);

/* Whether the role has all of these on the entry. */
bool privileges_held(Context *cx, const CatalogEntry *entry, Oid role, Privileges needs);
/* These fail with 42501. */
MUST_USE bool privileges_require(Context *cx, const CatalogEntry *entry, Oid role, Privileges needs);
MUST_USE bool privileges_require_owner(Context *cx, const CatalogEntry *entry);
MUST_USE bool privileges_require_database(Context *cx, Privileges needs);
/* To name a path, for reading or for writing. */
MUST_USE bool privileges_require_files(Context *cx, bool write);
