#include "engine/commands/row_locks.h"
#include "engine/commands/definitions.h"
#include "engine/functions/registry.h"

typedef struct LockRequest {
    Oid table;
    bool exclusive, nowait, skip_locked;
    RowIds ids;
} LockRequest;

typedef struct LockRequests {
    Arena *arena;
    LIST(LockRequest) requests;
} LockRequests;

static int64_t id_of(const Call *call, const Value *args)
{
    return table_id_at(snapshot_table(call->cx->transaction->reading, (Oid)args[0].integer), args[1].integer);
}

static bool lock_row(Call *call, const Value *args, Value *result)
{
    LockRequests *noted = call->cx->transaction->lock_requests;
    *result = value_int(true);
    if (call->nulls[1])
        return true;
    if (!noted)
        return fail(call->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "rows cannot be locked in this kind of statement");
    if (!call->memo) { /* 1 + the number of this call's request */
        list_push(noted->arena, &noted->requests,
                  (LockRequest){(Oid)args[0].integer, args[2].integer, args[3].integer, args[4].integer});
        call->memo = MAKE(call->memo_arena, size_t, noted->requests.count);
    }
    list_push(noted->arena, &noted->requests.items[*(size_t *)call->memo - 1].ids, id_of(call, args));
    return true;
}

static bool row_is_free(Call *call, const Value *args, Value *result)
{
    Oid table = (Oid)args[0].integer;
    if (!call->memo) {
        Context lasting = context_fork(call->cx, call->memo_arena);
        Rivals rivals = locks_rivals(&lasting, table);
        call->memo = arena_copy(call->memo_arena, &rivals, sizeof(rivals));
    }
    const Rivals *rivals = call->memo;
    const Table *base = snapshot_table(call->cx->transaction->work.base, table);
    int64_t id = call->nulls[1] ? INT64_MAX : id_of(call, args);
    *result = value_int(true);
    for (size_t i = 0; base && id < base->next_id && i < rivals->count; i++)
        result->integer &= !rival_excludes(&rivals->items[i], table, id, args[2].integer);
    return true;
}

static const Function functions[] = {
    {"lock_row",
     {&type_oid, &type_int8, &type_bool, &type_bool, &type_bool},
     &type_bool,
     VOLATILE | INTERNAL,
     lock_row},
    {"row_is_free", {&type_oid, &type_int8, &type_bool}, &type_bool, VOLATILE | INTERNAL, row_is_free},
};

const FunctionFamily row_locks_family = {"Row locks", FAMILY_FUNCTIONS(functions)};

static const Plan *find_lock(Context *cx, const Plan *plan, void *found)
{
    FOR_EACH (term, plan->kind == PLAN_FILTER ? expr_conjuncts(cx, plan->filter.condition) : (ExprList){0})
        *(bool *)found |= term->kind == EXPR_CALL && term->function->row == lock_row;
    return plan;
}

bool plan_locks_rows(Context *cx, const Plan *plan)
{
    bool found = false;
    return plan->traits & EXPR_VOLATILE && plan_transform_up(cx, plan, find_lock, &found) && found;
}

bool with_row_locks(Context *cx, bool (*work)(Context *cx, void *argument), void *argument)
{
    Transaction *transaction = cx->transaction;
    LockRequests *outer = transaction->lock_requests;
    transaction->lock_requests = MAKE(cx->arena, LockRequests, arena_child(cx->arena));
    bool done = context_guard(cx, work, argument) && row_locks_take(cx);
    transaction->lock_requests = outer;
    return done;
}

static bool take(Context *cx, const LockRequest *request)
{
    const CatalogEntry *table = catalog_get(cx, request->table);
    if ((table->lifetime != LIFETIME_SESSION &&
         !require_writable(cx, request->exclusive ? "SELECT FOR UPDATE" : "SELECT FOR SHARE")) ||
        !catalog_lock(cx, table, LOCK_ROW_SHARE))
        return false;
    RowIds ids = request->ids;
    row_ids_sort(ids);
    const Workspace *work = &cx->transaction->work;
    int64_t own_from = table_own_from(snapshot_table(work->base, table->oid), snapshot_table(work->view, table->oid));
    while (ids.count > 0 && ids.items[ids.count - 1] >= own_from)
        ids.count--;
    transaction_lock_rows(cx, table->oid, ids, request->exclusive);
    Rivals rivals = locks_rivals(cx, table->oid);
    if (rows_require_free(cx, table->oid, &rivals, ids, request->exclusive))
        return true;
    if (!cx->transaction->blocker.turn || !(request->nowait || request->skip_locked))
        return false;
    cx->transaction->blocker.turn = 0; /* the next run skips the row */
    cx->transaction->must_retry = request->skip_locked;
    return fail(cx, SQLSTATE_LOCK_NOT_AVAILABLE, "could not obtain lock on row in relation \"%s\"", table->name);
}

bool row_locks_take(Context *cx)
{
    LockRequests *noted = cx->transaction->lock_requests;
    for (size_t i = 0; noted && i < noted->requests.count; i++) {
        LockRequest *request = &noted->requests.items[i];
        if (request->ids.count > 0 && !take(cx, request))
            return false;
        request->ids.count = 0;
    }
    return true;
}
