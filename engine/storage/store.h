/* What all transactions of one database share. */
#pragma once
#include "engine/storage/transaction.h"

enum { LOCK_BUCKETS = 1024 };

struct Store {
    pthread_mutex_t mutex; /* for the members down to `last_turn`; never held for long, or while allocating */
    const Snapshot *latest;
    struct Holding *locks[LOCK_BUCKETS];
    Transaction *waiters;
    uint64_t last_turn;

    struct Committer *committer;
    struct Journal *journal; /* NULL when nothing is stored */
    struct Counters *counters;
    _Atomic Oid next_oid;
    struct LastingArena *_Atomic lasting;
    const Tree *_Atomic listed_catalog; /* catalog/: the version that was last laid flat; a counted reference */
};

/* An empty store in the arena, which closes it. NULL if its thread cannot be started. */
Store *store_create(Arena *arena, Oid first_oid);
/* The committed state, held by `holder`. */
const Snapshot *store_latest(Store *store, Arena *holder);
const Snapshot *store_retain_latest(Store *store);
/* A new arena that lasts as long as the store. */
Arena *store_lasting_arena(Store *store);
/* Makes a snapshot the committed state, with no regard for durability or other writers. */
void store_publish(Store *store, const Snapshot *snapshot);

/* The changes from the workspace's base to its view, made to `latest`; held by cx->arena. */
const Snapshot *workspace_replay(Context *cx, const Workspace *work, const Snapshot *latest);
/* The same, with the tables that it changed compacted, to be committed. NULL after an error. */
const Snapshot *workspace_settle(Context *cx, const Workspace *work, const Snapshot *latest);
