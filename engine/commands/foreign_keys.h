/* Foreign keys, and the constraints that wait for the end of the statement or of the transaction. */
#pragma once
#include "engine/commands/writer.h"

/* Carries out referential actions, and checks what is not deferred. Call once all of a statement's writes are done. */
MUST_USE bool constraints_after_write(Context *cx, const Written *written);
/* Checks all that was deferred. */
MUST_USE bool constraints_before_commit(Context *cx);
/* Fails with 55006 if checks of the table's rows are waiting. */
MUST_USE bool constraints_require_settled(Context *cx, const CatalogEntry *table, const char *command);

/* For deferral.c. The rows with ids in from..to - 1 must refer to rows that exist. */
MUST_USE bool foreign_key_check_rows(Context *cx, const CatalogEntry *constraint, int64_t from, int64_t to);
/* Deals with the rows that refer to keys that a write took away. With `may_defer`, NO ACTION checks nothing. */
MUST_USE bool foreign_key_act(Context *cx, const CatalogEntry *constraint, const Written *written, bool may_defer);
/* No row may refer to a key that the transaction has taken away. */
MUST_USE bool foreign_key_check_removed(Context *cx, const CatalogEntry *constraint);
