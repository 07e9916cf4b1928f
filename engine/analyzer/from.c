/* The FROM list. */
#include "engine/analyzer/queries.h"
#include "engine/analyzer/transcript.h"

static Range *resolve_derived_table(Scope *scope, const Plan *parsed)
{
    scope->place = PLACE_FROM_SUBQUERY;
    scope->hidden = !parsed->unresolved->lateral;
    const Plan *plan = resolve_query(scope->an, scope,
                                     inherit_row_locks(scope, parsed->unresolved->alias.name.text, plan_child(parsed)));
    scope->hidden = false;
    return plan ? range_add_plan(scope, NULL, plan) : NULL;
}

Range *resolve_from_item(Scope *scope, const Plan *parsed)
{
    Range *range;
    stack_check();
    switch (parsed->unresolved->kind) {
    case UNRESOLVED_JOIN:
        range = resolve_join(scope, parsed);
        transcribe_item(scope, parsed, range);
        return range;
    case UNRESOLVED_TABLE:
        range = resolve_table(scope, parsed);
        break;
    case UNRESOLVED_FILE:
        range = resolve_file(scope, parsed);
        break;
    case UNRESOLVED_TABLE_FUNCTION:
        range = resolve_table_function(scope, parsed);
        break;
    default:
        range = resolve_derived_table(scope, parsed);
    }
    if (!range || !range_apply_alias(scope, range, &parsed->unresolved->alias))
        return NULL;
    scope_show(scope, range);
    transcribe_item(scope, parsed, range);
    return range;
}

bool resolve_from(Scope *scope, PlanList parsed, Ranges *items)
{
    FOR_EACH (item, parsed) {
        size_t before = scope->visible.count;
        Range *range = resolve_from_item(scope, item);
        if (!range || !scope_check_names(scope, 0, before))
            return false;
        list_push(scope->cx->arena, items, range);
    }
    return true;
}

const Plan *plan_from(Scope *scope, Ranges items)
{
    const Plan *plan = NULL;
    FOR_EACH (range, items) {
        const Plan *next = range_plan(scope, range);
        plan = plan ? scope_join(scope, JOIN_INNER, NULL, plan, next) : next;
    }
    return plan ? plan : plan_one_row(scope->cx);
}
