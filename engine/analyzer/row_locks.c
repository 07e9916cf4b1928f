/* FOR UPDATE and its kin, as calls of the functions in commands/row_locks.c. */
#include "engine/analyzer/queries.h"
#include "engine/functions/registry.h"

static bool add_range(Scope *scope, Range *range, const RowLock *lock, bool named, LockedRanges *locked)
{
    Context *cx = scope->cx;
    if (!range->plan || range->plan->kind == PLAN_SHARED || !(range->plan->kinds & KIND(PLAN_SCAN)))
        return !named || fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                              "row locks cannot be applied to \"%s\", which is not a table", range->name);
    if (!range->entry || range->entry->kind != ENTRY_TABLE) /* it locks its own rows, or no one can change them */
        return true;
    if (range->nullable)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "row locks cannot be applied to the nullable side of an outer join");

    list_push(cx->arena, &scope->an->analysis->uses,
              MAKE(cx->arena, RelationUse, range->entry, enclosing_view(scope->an), PRIVILEGE_UPDATE,
                   NEW_ARRAY(cx->arena, bool, range->entry->columns.count)));
    list_push(cx->arena, locked, (LockedRange){range->entry->oid, range_row_id(scope, range), lock});
    return true;
}

const Plan *inherit_row_locks(Scope *scope, const char *range, const Plan *query)
{
    Context *cx = scope->cx;
    if (!scope->locks.count || plan_is_unresolved(query, UNRESOLVED_VALUES))
        return query;
    UnresolvedPlan *node = arena_copy(cx->arena, query->unresolved, sizeof(UnresolvedPlan));
    node->tail.locks.capacity = 0;
    for (const RowLock *lock = scope->locks.items; lock < scope->locks.items + scope->locks.count; lock++) {
        bool applies = !lock->tables.count;
        for (size_t i = 0; i < lock->tables.count; i++)
            applies |= same_name(lock->tables.items[i].name, range);
        if (applies)
            list_push(cx->arena, &node->tail.locks, (RowLock){lock->strength, lock->wait});
    }
    Plan *copy = arena_copy(cx->arena, query, sizeof(Plan));
    copy->unresolved = node;
    return copy;
}

bool resolve_row_locks(Scope *scope, RowLockList locks, LockedRanges *locked)
{
    for (const RowLock *lock = locks.items; lock < locks.items + locks.count; lock++) {
        FOR_EACH (range, scope->ranges)
            if (!lock->tables.count && !add_range(scope, range, lock, false, locked))
                return false;
        for (const QualifiedName *name = lock->tables.items; name < lock->tables.items + lock->tables.count; name++) {
            Range *found = NULL;
            FOR_EACH (range, scope->ranges)
                found = !name->schema && same_name(range->name, name->name) ? range : found;
            if (!found)
                return fail_at(scope->cx, name->schema ? SQLSTATE_SYNTAX_ERROR : SQLSTATE_UNDEFINED_TABLE,
                               name->position, "relation \"%s\" in a locking clause is not found in FROM",
                               qualified_name_text(scope->cx, *name));
            if (!add_range(scope, found, lock, true, locked))
                return false;
        }
    }
    return true;
}

static const Plan *filter_by(Context *cx, const char *function, const LockedRange *range, const Plan *input)
{
    const RowLock *lock = range->lock;
    const Function *called = functions_named(function).items[0];
    ExprList args = EXPRS(
        expr_int(cx, &type_oid, range->table), range->row_id, expr_bool(cx, lock->strength >= ROW_LOCK_NO_KEY_UPDATE),
        expr_bool(cx, lock->wait == ROW_LOCK_NOWAIT), expr_bool(cx, lock->wait == ROW_LOCK_SKIP_LOCKED));
    return plan_filter(cx, expr_call(cx, called, &type_bool, exprs_slice(args, 0, function_arity(called))), input);
}

const Plan *plan_skipping_locked(Context *cx, LockedRanges locked, const Plan *input)
{
    for (size_t i = 0; i < locked.count; i++)
        if (locked.items[i].lock->wait == ROW_LOCK_SKIP_LOCKED)
            input = filter_by(cx, "row_is_free", &locked.items[i], input);
    return input;
}

const Plan *plan_locking(Context *cx, LockedRanges locked, const Plan *input)
{
    for (size_t i = 0; i < locked.count; i++)
        input = filter_by(cx, "lock_row", &locked.items[i], input);
    return input;
}
