/* Bringing a data folder's catalog and tables back into memory. */
#pragma once
#include "engine/storage/journal.h"

/* For journal_open(). */
bool entry_encode_if_stored(const void *entry, Buffer *out);
/* Fills cx->transaction's view. A table whose rows cannot be read is marked as damaged, and is a warning here. */
MUST_USE bool recover(Context *cx, Journal *journal);
