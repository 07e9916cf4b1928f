/* MERGE: an outer join of source and target, where each row gets the number of the first WHEN clause that applies.
 * Its action and its new values are then each a CASE over that number. */
#include "engine/analyzer/writes.h"

typedef struct Branch {
    const MergeClause *clause;
    const Expr *condition;
    ExprList row; /* empty unless it inserts or updates */
} Branch;

static const WriteKind actions[] = {
    [THEN_INSERT] = WRITE_INSERT, [THEN_UPDATE] = WRITE_UPDATE, [THEN_DELETE] = WRITE_DELETE};

Privileges merge_needs(const WriteBlock *block)
{
    static const Privileges needs[] = {[THEN_NOTHING] = PRIVILEGE_SELECT,
                                       [THEN_INSERT] = PRIVILEGE_INSERT,
                                       [THEN_UPDATE] = PRIVILEGE_UPDATE,
                                       [THEN_DELETE] = PRIVILEGE_DELETE};
    Privileges all = 0;
    FOR_EACH (clause, block->clauses)
        all |= needs[clause->action];
    return all;
}

static bool resolve_insertion(Scope *scope, const WriteTarget *target, const MergeClause *clause, ExprList *row)
{
    Destinations destinations = {0};
    ExprList values = exprs_copy(scope->cx, clause->values);
    if (!resolve_destinations(scope, target, clause->columns, values.count, clause->position, &destinations))
        return false;
    scope->place = PLACE_VALUES;
    for (size_t i = 0; i < values.count; i++)
        if (!(values.items[i] =
                  admit_value(scope, target, &destinations.items[i], values.items[i], clause->overriding)))
            return false;
    if (!inserted_row(scope, target, destinations, values, row))
        return false;
    for (size_t i = 0; i < row->count; i++)
        if (!row->items[i] && !(row->items[i] = target_default(scope->an, target, i)))
            return false;
    return true;
}

/* The target is the first of the visible ranges. A clause sees only the sides that its rows have. */
static bool resolve_branch(Scope *scope, const WriteTarget *target, bool *assigned, Branch *branch)
{
    const MergeClause *clause = branch->clause;
    VisibleList all = scope->visible;
    if (clause->when != WHEN_MATCHED)
        scope->visible = clause->when == WHEN_NOT_MATCHED_BY_SOURCE ? (VisibleList){all.items, 1}
                                                                    : (VisibleList){all.items + 1, all.count - 1};
    bool resolved = !clause->condition ||
                    (branch->condition = resolve_condition(scope, PLACE_MERGE_WHEN, clause->condition, "WHEN"));
    if (resolved && clause->action == THEN_INSERT)
        resolved = resolve_insertion(scope, target, clause, &branch->row);
    else if (resolved && clause->action == THEN_UPDATE)
        resolved = updated_row(scope, target, clause->assignments, assigned, &branch->row);
    scope->visible = all;
    return resolved;
}

static const Expr *applies(Scope *scope, const Branch *branch, const Expr *row_id, const Range *source)
{
    Context *cx = scope->cx;
    const Expr *no_target = expr_is_null(cx, row_id),
               *no_source = source->present ? expr_is_null(cx, source->present) : expr_bool(cx, false);
    const Expr *sides = branch->clause->when == WHEN_NOT_MATCHED_BY_TARGET ? no_target : no_source;
    if (branch->clause->when == WHEN_MATCHED)
        sides = expr_not(cx, expr_or(cx, EXPRS(no_target, no_source)));
    return branch->condition ? expr_case(cx, EXPRS(sides, branch->condition, expr_bool(cx, false))) : sides;
}

/* CASE number WHEN 0 THEN ... END: the branches' values for one column, or with -1 their actions. */
static const Expr *by_branch(Context *cx, const Branch *branches, size_t count, const Expr *number, ptrdiff_t column,
                             const Type *type)
{
    ExprList arms = {0};
    for (size_t i = 0; i < count; i++) {
        const Branch *branch = &branches[i];
        if (column < 0 ? branch->clause->action == THEN_NOTHING : !branch->row.count)
            continue;
        list_push(cx->arena, &arms, expr_compare(cx, COMPARE_EQ, number, expr_int(cx, &type_int4, (int64_t)i)));
        list_push(cx->arena, &arms,
                  column < 0 ? expr_int(cx, &type_int4, actions[branch->clause->action]) : branch->row.items[column]);
    }
    list_push(cx->arena, &arms, expr_null(cx, type));
    return arms.count > 1 ? expr_case(cx, arms) : arms.items[0];
}

static const Plan *plan_branches(Scope *scope, const WriteTarget *target, const Range *source, const Branch *branches,
                                 size_t count, const Returned *returned, const Plan *join)
{
    Context *cx = scope->cx;
    const Expr *row_id = target->range->row_id;
    ExprList arms = {0};
    for (size_t i = 0; i < count; i++) {
        list_push(cx->arena, &arms, applies(scope, &branches[i], row_id, source));
        list_push(cx->arena, &arms, expr_int(cx, &type_int4, (int64_t)i));
    }
    list_push(cx->arena, &arms, expr_null(cx, &type_int4));
    const Expr *chosen = expr_alias(cx, expr_case(cx, arms), "branch"), *number = expr_reference(cx, chosen);
    Change change = {by_branch(cx, branches, count, number, -1, &type_int4), row_id, target->row};
    for (size_t i = 0; i < target->row.count; i++)
        list_push(cx->arena, &change.row,
                  by_branch(cx, branches, count, number, (ptrdiff_t)i, target->row.items[i]->type));
    const Plan *numbered = plan_project(cx, exprs_concatenate(cx, join->output, EXPRS(chosen)), join);
    return plan_changes(scope, target, &change, returned,
                        plan_filter(cx, expr_not(cx, expr_is_null(cx, change.action)), numbered));
}

bool resolve_merge(Scope *scope, const Plan *parsed, const WriteTarget *target, Write *write, Returned *returned)
{
    Context *cx = scope->cx;
    const WriteBlock *block = &parsed->unresolved->write;
    Ranges sources = {0};
    if (!resolve_other_ranges(scope, parsed->children, &sources))
        return false;
    const Expr *on = resolve_condition(scope, PLACE_JOIN_ON, block->where, "ON");
    Branch *branches = NEW_ARRAY(cx->arena, Branch, block->clauses.count);
    bool *assigned = NEW_ARRAY(cx->arena, bool, target->row.count), has[3] = {0}, closed[3] = {0};
    for (size_t i = 0; on && i < block->clauses.count; i++) {
        const MergeClause *clause = branches[i].clause = block->clauses.items[i];
        if (closed[clause->when])
            return fail(cx, SQLSTATE_SYNTAX_ERROR, "unreachable WHEN clause specified after unconditional WHEN clause");
        has[clause->when] = true;
        closed[clause->when] = !clause->condition;
        if (!resolve_branch(scope, target, assigned, &branches[i]))
            return false;
    }
    Range *source = sources.items[0];
    if (has[WHEN_NOT_MATCHED_BY_SOURCE]) {
        source->nullable = true;
        range_presence(scope, source);
    }
    /* RETURNING * lists the source first. */
    Visible first = scope->visible.items[0];
    memmove(scope->visible.items, scope->visible.items + 1, (scope->visible.count - 1) * sizeof(Visible));
    scope->visible.items[scope->visible.count - 1] = first;
    if (!on || !resolve_returning(scope, &block->returning, target, WRITE_MERGE, returned))
        return false;
    static const JoinKind joins[2][2] = {{JOIN_INNER, JOIN_RIGHT}, {JOIN_LEFT, JOIN_FULL}};
    const Plan *join = plan_join(cx, joins[has[WHEN_NOT_MATCHED_BY_TARGET]][has[WHEN_NOT_MATCHED_BY_SOURCE]], on,
                                 range_plan(scope, source), target_rows(scope, target));
    write->assigned = assigned;
    write->changes = plan_branches(scope, target, source, branches, block->clauses.count, returned, join);
    return write->changes != NULL;
}
