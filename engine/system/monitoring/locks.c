/* pg_locks, and who waits for whom. */
#include "engine/storage/locks.h"
#include "engine/functions/services.h"
#include "engine/system/objects.h"
#include "engine/system/relations.h"

static void add_lock(Rows *rows, const char *type, int32_t session, LockMode mode, bool granted)
{
    static const char *const modes[] = {
        "AccessShareLock", "RowShareLock",          "RowExclusiveLock", "ShareUpdateExclusiveLock",
        "ShareLock",       "ShareRowExclusiveLock", "ExclusiveLock",    "AccessExclusiveLock"};
    ROW(rows, {"locktype", STRING(type)}, {"pid", NUMBER(session)}, {"mode", STRING(modes[mode])},
        {"granted", FLAG(granted)}, IF_WANTED(rows, "virtualtransaction", STRING(format(rows->cx, "%d/1", session))));
}

static void add_object_lock(Rows *rows, const LockReport *lock, const char *type, Oid class, Oid oid, int part)
{
    add_lock(rows, type, lock->session, lock->mode, lock->granted);
    AMEND(rows, {"database", NUMBER(OID_DATABASE)}, {"classid", NUMBER(class)}, {"objid", NUMBER(oid)},
          {"objsubid", NUMBER(part)});
}

/* A session's number stands for that of its transaction. */
static void add_transaction_lock(Rows *rows, int32_t session, int32_t owner)
{
    add_lock(rows, "transactionid", session, session == owner ? LOCK_EXCLUSIVE : LOCK_SHARE, session == owner);
    AMEND(rows, {"transactionid", NUMBER(owner)});
}

static void add_reported_lock(Rows *rows, const LockReport *lock)
{
    Oid oid = (Oid)lock->key.id;
    const CatalogEntry *entry = lock->key.space == LOCK_OBJECT ? catalog_get(rows->cx, oid) : NULL;
    if (lock->key.space == LOCK_ADVISORY || lock->key.space == LOCK_ADVISORY_PAIR) {
        add_object_lock(rows, lock, "advisory", (Oid)(lock->key.id >> 32), oid,
                        lock->key.space == LOCK_ADVISORY ? 1 : 2);
    } else if (entry && entry_class(entry) != OID_PG_CLASS) {
        add_object_lock(rows, lock, "object", entry_class(entry), oid, 0);
    } else if (lock->key.space == LOCK_OBJECT) {
        add_lock(rows, "relation", lock->session, lock->mode, lock->granted);
        AMEND(rows, {"database", NUMBER(OID_DATABASE)}, {"relation", NUMBER(oid)});
    }
}

/* A wait for a row, or for a name that another is taking, shows as one for the other's transaction. */
static void add_session_locks(Rows *rows, const LockReport *locks, size_t count)
{
    bool writes = false, has_request = false;
    for (const LockReport *lock = locks; lock < locks + count; lock++) {
        add_reported_lock(rows, lock);
        writes |= lock->granted && (lock->key.space == LOCK_OBJECT || lock->key.space == LOCK_NAME);
        has_request |= !lock->granted && lock->key.space != LOCK_NAME;
    }
    if (writes)
        add_transaction_lock(rows, locks->session, locks->session);
    if (locks->blocker && !has_request)
        add_transaction_lock(rows, locks->session, locks->blocker);
}

static void fill_locks(Rows *rows)
{
    LockReports locks = locks_report(rows->cx);
    for (size_t first = 0, end = 0; first < locks.count; first = end) {
        while (end < locks.count && locks.items[end].session == locks.items[first].session)
            end++;
        add_session_locks(rows, locks.items + first, end - first);
    }
    FOR_EACH (session, rows->cx->services->list_sessions(rows->cx)) {
        if (session.transaction_start) {
            add_lock(rows, "virtualxid", session.id, LOCK_EXCLUSIVE, true);
            AMEND(rows, {"virtualxid", STRING(format(rows->cx, "%d/1", session.id))});
        }
    }
}

static const SystemRelation relations[] = {
    {"pg_locks", 0,
     "locktype text, database oid, relation oid, page int4, tuple int2, virtualxid text, transactionid xid, "
     "classid oid, objid oid, objsubid int2, virtualtransaction text, pid int4, mode text, granted bool, "
     "fastpath bool=f, waitstart timestamptz",
     fill_locks},
};
SYSTEM_RELATIONS(lock_views, OID_PG_CATALOG, relations);

/* A session waits for one other at a time. */
static bool blocking_sessions(Call *call, const Value *args, Value *result)
{
    Datum blocker = NUMBER(0);
    FOR_EACH (lock, locks_report(call->cx))
        if (lock.session == args[0].integer)
            blocker = NUMBER(lock.blocker);
    return array_make_list(call->cx, &type_int4, &blocker, blocker.value.integer != 0, result);
}

static const Function functions[] = {
    {"pg_blocking_pids", {&type_int4}, &type_int4_array, STRICT | VOLATILE, blocking_sessions},
};

const FunctionFamily lock_waits_family = {"Waiting for locks", FAMILY_FUNCTIONS(functions)};
