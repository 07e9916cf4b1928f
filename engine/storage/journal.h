/* What makes commits last. */
#pragma once
#include "engine/storage/transaction.h"

typedef struct Journal Journal;
typedef struct StagedWrite StagedWrite;

/* Prepares what cx->transaction must write, on its own thread. *staged is NULL if there is nothing. */
MUST_USE bool journal_stage(Journal *journal, Context *cx, const StagedWrite **staged);

/* For the leader of a group commit. `before` is the state that the staged changes were replayed on. */
MUST_USE bool journal_begin(Journal *journal, Context *cx);
MUST_USE bool journal_record(Journal *journal, Context *cx, const StagedWrite *staged, const Snapshot *before);
MUST_USE bool journal_commit(Journal *journal, Context *cx);
/* After any of those three has failed. */
void journal_abandon(Journal *journal);
