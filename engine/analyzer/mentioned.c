#include "engine/analyzer/mentioned.h"
#include "engine/base/name_map.h"

/* The walks below are false as soon as they meet something that reaches unnamed columns. */
typedef struct Mentions {
    NameMap seen;
    ColumnNames names;
} Mentions;

static bool walk_plan(Mentions *mentions, const Plan *plan);
static bool walk_exprs(Mentions *mentions, ExprList list);

static void add_names(Mentions *mentions, IdentifierList names)
{
    for (size_t i = 0; i < names.count; i++) {
        void **seen = name_map_slot(&mentions->seen, text_of(names.items[i].text));
        if (!*seen)
            list_push(mentions->seen.arena, &mentions->names, names.items[i].text);
        *seen = mentions;
    }
}

static bool walk_window(Mentions *mentions, const WindowSpec *window)
{
    return !window || (walk_exprs(mentions, window->partition) && walk_exprs(mentions, window->order) &&
                       walk_exprs(mentions, EXPRS(window->start_offset, window->end_offset)));
}

/* What the node holds besides its args. */
static bool walk_payload(Mentions *mentions, const UnresolvedExpr *node)
{
    switch (node->kind) {
    case UNRESOLVED_STAR:
        return false;
    case UNRESOLVED_COLUMN:
        add_names(mentions, (IdentifierList){&node->parts.items[node->parts.count - 1], 1});
        return true;
    case UNRESOLVED_SUBSCRIPT:
        for (size_t i = 0; i < node->subscripts.count; i++)
            if (!walk_exprs(mentions, EXPRS(node->subscripts.items[i].lower, node->subscripts.items[i].upper)))
                return false;
        return true;
    case UNRESOLVED_CALL:
        return walk_exprs(mentions, node->call.order) && walk_exprs(mentions, EXPRS(node->call.filter)) &&
               walk_window(mentions, node->call.over);
    case UNRESOLVED_QUANTIFIED_SUBQUERY:
    case UNRESOLVED_SCALAR_SUBQUERY:
    case UNRESOLVED_EXISTS:
    case UNRESOLVED_ARRAY_SUBQUERY:
        return walk_plan(mentions, node->query);
    default:
        return true;
    }
}

static bool walk_exprs(Mentions *mentions, ExprList list)
{
    stack_check();
    FOR_EACH (expr, list)
        if (expr && (!walk_payload(mentions, expr->unresolved) || !walk_exprs(mentions, expr->args)))
            return false;
    return true;
}

static bool walk_clauses(Mentions *mentions, const UnresolvedPlan *node)
{
    bool named = true;
    switch (node->kind) {
    case UNRESOLVED_SELECT:
        FOR_EACH (window, node->select.windows)
            named = named && walk_window(mentions, window);
        return named && walk_exprs(mentions, node->select.distinct_on) && walk_exprs(mentions, node->select.targets) &&
               walk_exprs(mentions, node->select.group_by) &&
               walk_exprs(mentions, EXPRS(node->select.where, node->select.having));
    case UNRESOLVED_VALUES:
        for (size_t i = 0; named && i < node->values.rows.count; i++)
            named = walk_exprs(mentions, node->values.rows.items[i]);
        return named;
    case UNRESOLVED_TABLE_FUNCTION:
        for (size_t i = 0; named && i < node->function.calls.count; i++)
            named = walk_exprs(mentions, EXPRS(node->function.calls.items[i].call));
        return named && !node->alias.columns.count;
    case UNRESOLVED_JOIN:
        add_names(mentions, node->join.using_columns);
        return !node->join.natural && !node->alias.name.text && walk_exprs(mentions, EXPRS(node->join.condition));
    case UNRESOLVED_FILE:
        return !node->alias.columns.count;
    case UNRESOLVED_TABLE:
        return !node->table.sample;
    default:
        return node->kind == UNRESOLVED_SET_OPERATION || node->kind == UNRESOLVED_DERIVED_TABLE;
    }
}

static bool walk_plan(Mentions *mentions, const Plan *plan)
{
    const UnresolvedPlan *node = plan->unresolved;
    stack_check();
    for (size_t i = 0; node->with && i < node->with->tables.count; i++)
        if (!walk_plan(mentions, node->with->tables.items[i]->query))
            return false;
    FOR_EACH (child, plan->children)
        if (!walk_plan(mentions, child))
            return false;
    return walk_clauses(mentions, node) && walk_exprs(mentions, node->tail.order) &&
           walk_exprs(mentions, EXPRS(node->tail.limit, node->tail.offset));
}

const ColumnNames *mentioned_columns(Context *cx, const Plan *parsed, const char *range)
{
    Mentions *mentions = MAKE(cx->arena, Mentions, {cx->arena});
    return walk_plan(mentions, parsed) && !name_map_get(&mentions->seen, text_of(range)) ? &mentions->names : NULL;
}
