/* When each constraint that looks beyond one row is checked. A deferred one is only noted, and later checked against
 * all that the transaction has done to its tables, which stays right whatever savepoints undo. */
#include "engine/commands/foreign_keys.h"

typedef struct ConstraintMode {
    Oid constraint; /* 0 for all */
    bool deferred;
} ConstraintMode;

typedef struct Deferrals {
    LIST(ConstraintMode) modes; /* from SET CONSTRAINTS; the last that applies wins */
    OidList pending;
} Deferrals;

static Deferrals *deferrals_of(Transaction *transaction)
{
    if (!transaction->deferrals)
        transaction->deferrals = NEW(&transaction->arena, Deferrals);
    return transaction->deferrals;
}

static bool is_deferred(Context *cx, const CatalogEntry *constraint)
{
    if (!constraint->constraint.deferrable)
        return false;
    bool deferred = constraint->constraint.initially_deferred;
    const Deferrals *deferrals = deferrals_of(cx->transaction);
    for (const ConstraintMode *mode = deferrals->modes.items; mode < deferrals->modes.items + deferrals->modes.count;
         mode++)
        if (!mode->constraint || mode->constraint == constraint->oid)
            deferred = mode->deferred;
    return deferred;
}

/* Notes the constraint if it is deferred. */
static bool defer(Context *cx, const CatalogEntry *constraint)
{
    if (!is_deferred(cx, constraint))
        return false;
    Deferrals *deferrals = cx->transaction->deferrals;
    FOR_EACH (oid, deferrals->pending)
        if (oid == constraint->oid)
            return true;
    list_push(&cx->transaction->arena, &deferrals->pending, constraint->oid);
    return true;
}

static bool check_unique(Context *cx, const CatalogEntry *constraint)
{
    Indexer indexer;
    Duplicate duplicate;
    return indexer_compile(cx, catalog_get(cx, constraint->parent), catalog_get(cx, constraint->constraint.index),
                           &indexer) &&
           table_check_unique(cx, constraint->parent, &indexer, &duplicate) &&
           (!duplicate.indexer || fail_duplicate(cx, &duplicate, false));
}

static bool may_have_changed(const Written *written, ColumnNumbers columns)
{
    FOR_EACH (number, columns)
        if (!written->assigned || written->assigned[entry_column_numbered(written->rules->table, number)])
            return true;
    return false;
}

bool constraints_after_write(Context *cx, const Written *written)
{
    const TableRules *rules = written->rules;
    int64_t from = written->before->next_id, to = written->after->next_id;
    FOR_EACH (oid, rules->table->constraints) {
        const CatalogEntry *key = from < to ? catalog_get(cx, oid) : NULL;
        if (key && key->constraint.deferrable && key->constraint.rule != RULE_FOREIGN_KEY &&
            may_have_changed(written, key->constraint.columns) && !defer(cx, key) && !check_unique(cx, key))
            return false;
    }
    FOR_EACH (referrer, rules->referrers)
        if (written->deleted.count > 0 && may_have_changed(written, referrer->constraint.referenced_columns) &&
            !foreign_key_act(cx, referrer, written, defer(cx, referrer)))
            return false;
    /* Up to the last row of all, since an action may have updated those that were written. */
    FOR_EACH (reference, rules->references)
        if (from < to && may_have_changed(written, reference->constraint.columns) && !defer(cx, reference) &&
            !foreign_key_check_rows(cx, reference, from, INT64_MAX))
            return false;
    return true;
}

static bool check_whole(Context *cx, const CatalogEntry *constraint)
{
    if (constraint->constraint.rule != RULE_FOREIGN_KEY)
        return check_unique(cx, constraint);
    const Workspace *work = &cx->transaction->work;
    int64_t from =
        table_own_from(snapshot_table(work->base, constraint->parent), snapshot_table(work->view, constraint->parent));
    return foreign_key_check_removed(cx, constraint) && foreign_key_check_rows(cx, constraint, from, INT64_MAX);
}

/* They stay noted, in case a rollback to a savepoint brings a violation back. */
static bool check_pending(Context *cx, bool all)
{
    FOR_EACH (oid, cx->transaction->deferrals->pending) {
        const CatalogEntry *constraint = catalog_get(cx, oid);
        if (constraint && (all || !is_deferred(cx, constraint)) && !check_whole(cx, constraint))
            return false;
    }
    return true;
}

bool constraints_before_commit(Context *cx)
{
    return !cx->transaction->deferrals || check_pending(cx, true);
}

bool constraints_require_settled(Context *cx, const CatalogEntry *table, const char *command)
{
    FOR_EACH (oid, deferrals_of(cx->transaction)->pending) {
        const CatalogEntry *constraint = catalog_get(cx, oid);
        if (constraint && is_deferred(cx, constraint) &&
            (constraint->parent == table->oid || constraint->constraint.referenced_table == table->oid))
            return fail(cx, SQLSTATE_OBJECT_IN_USE, "cannot %s \"%s\" because it has pending constraint checks",
                        command, table->name);
    }
    return true;
}

static bool set_mode_by_name(Context *cx, QualifiedName name, bool deferred)
{
    bool found = false;
    const CatalogEntry *schema = name.schema ? catalog_require_schema(cx, name.schema, name.position) : NULL;
    if (name.schema && !schema)
        return false;
    EntryList path = schema ? (EntryList){&schema, 1} : catalog_search_path(cx, true);
    FOR_EACH (searched, path) {
        FOR_EACH (table, found ? (EntryList){0} : catalog_dependents(cx, searched->oid)) {
            const CatalogEntry *constraint = catalog_child(cx, NAMES_CONSTRAINT, table->oid, name.name);
            if (!constraint)
                continue;
            if (!constraint->constraint.deferrable && deferred)
                return fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "constraint \"%s\" is not deferrable", name.name);
            list_push(&cx->transaction->arena, &cx->transaction->deferrals->modes,
                      (ConstraintMode){constraint->oid, deferred});
            found = true;
        }
    }
    return found || fail(cx, SQLSTATE_UNDEFINED_OBJECT, "constraint \"%s\" does not exist", name.name);
}

bool command_set_constraints(Context *cx, Command *command)
{
    const Statement *statement = command->statement;
    Deferrals *deferrals = deferrals_of(cx->transaction);
    if (statement->constraints.names.count == 0)
        list_push(&cx->transaction->arena, &deferrals->modes, (ConstraintMode){0, statement->constraints.deferred});
    for (size_t i = 0; i < statement->constraints.names.count; i++)
        if (!set_mode_by_name(cx, statement->constraints.names.items[i], statement->constraints.deferred))
            return false;
    return check_pending(cx, false);
}
