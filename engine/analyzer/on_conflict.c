/* ON CONFLICT: which unique indexes it is about, and DO UPDATE. */
#include "engine/analyzer/writes.h"
#include "engine/catalog/catalog.h"

static bool contains_all(ExprList list, ExprList wanted)
{
    FOR_EACH (item, wanted)
        if (exprs_find(list, item) < 0)
            return false;
    return true;
}

/* The index has these keys in any order, and each term of its predicate is among the given ones. */
static bool index_matches(Analyzer *an, const WriteTarget *target, const CatalogEntry *index, ExprList keys,
                          ExprList terms, bool *matches)
{
    ExprList parts = {0};
    for (const IndexPart *part = index->index.keys.items; part < index->index.keys.items + index->index.keys.count;
         part++) {
        const Expr *key = part->column ? target->row.items[entry_column_numbered(target->table, part->column)]
                                       : resolve_stored(an, index, part->sql, target->table, target->row);
        if (!key)
            return false;
        list_push(an->cx->arena, &parts, key);
    }
    const char *sql = index->index.predicate_sql;
    const Expr *predicate = sql ? resolve_stored(an, index, sql, target->table, target->row) : NULL;
    *matches = contains_all(parts, keys) && contains_all(keys, parts) &&
               contains_all(terms, expr_conjuncts(an->cx, predicate));
    return predicate || !sql;
}

static bool resolve_keys(Scope *scope, const ConflictClause *clause, ExprList *keys, ExprList *terms)
{
    for (size_t i = 0; i < clause->keys.count; i++) {
        const Expr *key = resolve_in(scope, PLACE_INDEX, clause->keys.items[i].expr);
        if (!key)
            return false;
        list_push(scope->cx->arena, keys, key);
    }
    const Expr *predicate =
        clause->key_predicate ? resolve_condition(scope, PLACE_INDEX_PREDICATE, clause->key_predicate, "WHERE") : NULL;
    *terms = expr_conjuncts(scope->cx, predicate);
    return predicate || !clause->key_predicate;
}

static bool find_named_index(Context *cx, const CatalogEntry *table, const char *name, Oid *index)
{
    const CatalogEntry *constraint = catalog_child(cx, NAMES_CONSTRAINT, table->oid, name);
    if (!constraint)
        return fail(cx, SQLSTATE_UNDEFINED_OBJECT, "constraint \"%s\" for table \"%s\" does not exist", name,
                    table->name);
    *index = constraint->constraint.index;
    return constraint->constraint.rule <= RULE_UNIQUE ||
           fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "constraint in ON CONFLICT clause has no associated index");
}

static bool choose_arbiters(Scope *scope, const ConflictClause *clause, const WriteTarget *target, bool *arbiters)
{
    Context *cx = scope->cx;
    const CatalogEntry *table = target->table;
    ExprList keys = {0}, terms;
    Oid named = 0;
    if (!resolve_keys(scope, clause, &keys, &terms) ||
        (clause->constraint && !find_named_index(cx, table, clause->constraint, &named)))
        return false;
    bool found = !keys.count;
    for (size_t i = 0; i < table->indexes.count; i++) {
        const CatalogEntry *index = catalog_get(cx, table->indexes.items[i]);
        arbiters[i] = index->index.unique && (!named || named == index->oid);
        if (arbiters[i] && keys.count && !index_matches(scope->an, target, index, keys, terms, &arbiters[i]))
            return false;
        if (arbiters[i] && index->index.constraint && catalog_get(cx, index->index.constraint)->constraint.deferrable)
            return fail(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                        "ON CONFLICT does not support deferrable unique constraints as arbiters");
        found |= arbiters[i];
    }
    return found || fail(cx, SQLSTATE_INVALID_COLUMN_REFERENCE,
                         "there is no unique or exclusion constraint matching the ON CONFLICT specification");
}

bool resolve_conflict_action(Scope *scope, const ConflictClause *clause, const WriteTarget *target, Write *write,
                             ConflictAction *action)
{
    Context *cx = scope->cx;
    *action = (ConflictAction){MAKE(cx->arena, ConflictPlan, NEW_ARRAY(cx->arena, bool, target->table->indexes.count)),
                               target};
    write->on_conflict = action->plan;
    if (clause->assignments.count && !clause->keys.count && !clause->constraint)
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, clause->position,
                       "ON CONFLICT DO UPDATE requires inference specification or constraint name");
    if (!choose_arbiters(scope, clause, target, action->plan->arbiters))
        return false;
    if (!clause->assignments.count)
        return true;
    if (!(action->excluded = target_open(scope, target->named, 0, clause->position)))
        return false;
    action->excluded->range->name = "excluded";
    action->excluded->range->aliased = true;
    scope_show(scope, action->excluded->range);
    bool *assigned = NEW_ARRAY(cx->arena, bool, target->row.count);
    write->assigned = assigned;
    bool resolved = updated_row(scope, target, clause->assignments, assigned, &action->row) &&
                    (!clause->where || (action->where = resolve_condition(scope, PLACE_WHERE, clause->where, "WHERE")));
    scope->visible.count--;
    return resolved;
}

bool plan_conflict_action(Scope *scope, const ConflictAction *action, const Returned *returned)
{
    Context *cx = scope->cx;
    const WriteTarget *target = action->target;
    if (!action->excluded)
        return true;
    const Expr *row_id = target->range->row_id;
    ExprList columns = exprs_concatenate(cx, exprs_concatenate(cx, EXPRS(row_id), target->row), action->excluded->row),
             list = {0};
    action->plan->rows = placeholder_relation(cx, "conflicts", columns);
    const Plan *plan = plan_scan(cx, action->plan->rows);
    for (size_t i = 0; i < columns.count; i++)
        list_push(cx->arena, &list, expr_alias_as(cx, plan->output.items[i], columns.items[i]));
    plan = plan_project(cx, list, plan);
    Change change = {expr_int(cx, &type_int4, WRITE_UPDATE), row_id, target->row, action->row};
    plan = plan_changes(scope, target, &change, returned, action->where ? plan_filter(cx, action->where, plan) : plan);
    action->plan->changes = plan ? plan_with_all_ctes(scope, plan) : NULL;
    return plan != NULL;
}
