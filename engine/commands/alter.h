/* The parts of ALTER. The entry is locked. */
#pragma once
#include "engine/commands/definitions.h"

/* These are NULL after 42704. */
const CatalogEntry *role_named(Context *cx, RoleName name);
const CatalogEntry *constraint_require(Context *cx, const CatalogEntry *table, const char *name);

MUST_USE bool entry_rename(Context *cx, const CatalogEntry *entry, const char *name);
/* An action on a column or a constraint. */
MUST_USE bool table_alter(Context *cx, const CatalogEntry *table, const AlterAction *action);
/* Drops, renames or validates a constraint of a table; or of a domain, whose values the caller checks. */
MUST_USE bool constraint_alter(Context *cx, const CatalogEntry *parent, const AlterAction *action);
MUST_USE bool domain_alter(Context *cx, const CatalogEntry *domain, const AlterAction *action);
/* Rewrites the text of a table's constraints, indexes and generated columns: the column `from`, if one is given,
 * becomes `to`, and no column is qualified by the table's name any more. */
MUST_USE bool expressions_rename_column(Context *cx, Oid table, const char *from, const char *to);

MUST_USE bool enum_alter(Context *cx, const CatalogEntry *entry, const AlterAction *action);
/* Puts a draft of an enum. Its type shows the change `at_once`, or else when the transaction has committed. */
MUST_USE bool enum_put(Context *cx, CatalogEntry *draft, bool at_once);
/* Gives a draft of an enum the Type for its name and labels. */
void enum_make_type(Context *cx, CatalogEntry *draft);
/* The same for a range type, and once that is in the catalog, for its multirange type. */
void range_make_type(Context *cx, CatalogEntry *draft);
