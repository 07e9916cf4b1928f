/* The thread that commits transactions in groups. */
#pragma once
#include "engine/storage/transaction.h"

typedef struct Committer Committer;

/* It lives in the arena, which stops it. NULL if the thread cannot be started. */
Committer *committer_start(Arena *arena, Store *store);
/* Returns once the transaction's commit has succeeded or failed. */
void commit_await(Transaction *transaction);
