#include "engine/analyzer/with.h"
#include "engine/analyzer/writes.h"

bool cte_set_columns(Cte *cte, ExprList output)
{
    Scope *owner = cte->owner;
    const CommonTable *syntax = cte->syntax;
    if (syntax->columns.count > output.count)
        return fail_at(owner->cx, SQLSTATE_INVALID_COLUMN_REFERENCE, syntax->name.position,
                       "WITH query \"%s\" has %zu columns available but %zu columns specified", syntax->name.text,
                       output.count, syntax->columns.count);
    cte->columns = exprs_copy(owner->cx, output);
    for (size_t i = 0; i < syntax->columns.count; i++)
        cte->columns.items[i] = define_column(owner->an, output.items[i], syntax->columns.items[i].text);
    return true;
}

static bool define_write(Cte *cte)
{
    Analyzer *an = cte->owner->an;
    Write *write = resolve_write(an, cte->owner, cte->syntax->query);
    if (!write)
        return false;
    list_push(an->cx->arena, &an->analysis->writes, write);
    if (!write->returning)
        return true;
    cte->stored = write->result = placeholder_relation(an->cx, cte->syntax->name.text, write->returning->output);
    return cte_set_columns(cte, write->returning->output);
}

static bool define_query(Cte *cte, bool recursive)
{
    const Plan *parsed = cte->syntax->query;
    Scope *scope = scope_open(cte->owner->an, cte->owner);
    if (recursive && plan_is_unresolved(parsed, UNRESOLVED_SET_OPERATION) && parsed->unresolved->set.op == SET_UNION)
        scope->recursion = cte;
    LooseQuery query;
    if (!resolve_level(scope, parsed, false, &query))
        return false;
    if ((cte->syntax->search.by.count || cte->syntax->cycle.by.count) && !cte->references)
        return fail_at(scope->cx, SQLSTATE_SYNTAX_ERROR, cte->syntax->name.position, "WITH query is not recursive");
    cte->plan = query.plan;
    if (cte->beside_writes && query.plan->traits & EXPR_VOLATILE) {
        Analyzer *an = scope->an;
        cte->stored = placeholder_relation(an->cx, cte->syntax->name.text, query.plan->output);
        list_push(
            an->cx->arena, &an->analysis->writes,
            MAKE(an->cx->arena, Write, .returning = plan_with_ctes(cte->owner, query.plan), .result = cte->stored));
    }
    return cte_set_columns(cte, query.plan->output);
}

static bool define(Cte *cte, bool recursive)
{
    Context *cx = cte->owner->cx;
    cte->state = CTE_MALFORMED;
    if (!(plan_is_unresolved_write(cte->syntax->query) ? define_write(cte) : define_query(cte, recursive)))
        return false;
    cte->state = CTE_DONE;
    cte->id = ++*cx->last_id;
    cte->references = 0;
    list_push(cx->arena, &cte->owner->finished_ctes, cte);
    return true;
}

static bool check_clause(const Scope *scope, const Plan *parsed)
{
    const WithClause *with = parsed->unresolved->with;
    NameMap names = {scope->cx->arena};
    FOR_EACH (table, with->tables) {
        void **seen = name_map_slot(&names, text_of(table->name.text));
        if (*seen)
            return fail_at(scope->cx, SQLSTATE_DUPLICATE_ALIAS, table->name.position,
                           "WITH query name \"%s\" specified more than once", table->name.text);
        *seen = &names;
        if (plan_is_unresolved_write(table->query) && parsed != scope->an->statement)
            return fail_at(scope->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, table->name.position,
                           "WITH clause containing a data-modifying statement must be at the top level");
    }
    return true;
}

bool has_writing_cte(const Plan *parsed)
{
    const WithClause *with = parsed->unresolved->with;
    for (size_t i = 0; with && i < with->tables.count; i++)
        if (plan_is_unresolved_write(with->tables.items[i]->query))
            return true;
    return false;
}

bool resolve_with(Scope *scope, const Plan *parsed)
{
    const WithClause *with = parsed->unresolved->with;
    if (!with)
        return true;
    if (!check_clause(scope, parsed))
        return false;
    bool has_writes = has_writing_cte(parsed);
    FOR_EACH (table, with->tables) {
        Cte *cte = MAKE(scope->cx->arena, Cte, table, scope, .beside_writes = has_writes);
        if (!with->recursive && !define(cte, false))
            return false;
        list_push(scope->cx->arena, &scope->ctes, cte);
    }
    FOR_EACH (cte, scope->ctes)
        if (cte->state == CTE_WAITING && !define(cte, true))
            return false;
    return true;
}

const Plan *plan_with_ctes(const Scope *scope, const Plan *plan)
{
    for (size_t i = scope->finished_ctes.count; i-- > 0;) {
        const Cte *cte = scope->finished_ctes.items[i];
        if (cte->references)
            plan = plan_make(scope->cx, &(Plan){PLAN_WITH, .children = PLANS(cte->plan, plan),
                                                .shared = {cte->id, cte->syntax->name.text,
                                                           cte->syntax->materialize == MATERIALIZE_ALWAYS}});
    }
    return plan;
}

const Plan *plan_with_all_ctes(const Scope *scope, const Plan *plan)
{
    for (; scope; scope = scope->parent)
        plan = plan_with_ctes(scope, plan);
    return plan;
}

Cte *find_cte(const Scope *scope, const char *name)
{
    for (; scope; scope = scope->parent)
        FOR_EACH (cte, scope->ctes)
            if (same_name(cte->syntax->name.text, name))
                return cte;
    return NULL;
}

/* In a WITH RECURSIVE, a query that is named before its turn is analyzed at once. */
static bool define_early(Cte *cte)
{
    LIST(Cte *) waiting = {0};
    FOR_EACH (other, cte->owner->ctes)
        if (other->state != CTE_WAITING && other->state != CTE_DONE && !other->interrupted)
            list_push(cte->owner->cx->arena, &waiting, other);
    FOR_EACH (other, waiting)
        other->interrupted = true;
    bool defined = define(cte, true);
    FOR_EACH (other, waiting)
        other->interrupted = false;
    return defined;
}

static bool check_reference(Context *cx, const Cte *cte, int position)
{
    const char *name = cte->syntax->name.text;
    bool is_write = plan_is_unresolved_write(cte->syntax->query);
    if (cte->interrupted)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, cte->syntax->name.position,
                       "mutual recursion between WITH items is not implemented");
    if (cte->state == CTE_MALFORMED)
        return fail_at(cx, SQLSTATE_INVALID_RECURSION, cte->syntax->name.position, "recursive query \"%s\" %s", name,
                       is_write ? "must not contain data-modifying statements"
                                : "does not have the form non-recursive-term UNION [ALL] recursive-term");
    if (cte->state == CTE_FIRST_ROWS || (cte->state == CTE_STEP && cte->references))
        return fail_at(cx, SQLSTATE_INVALID_RECURSION, position,
                       "recursive reference to query \"%s\" must not appear %s", name,
                       cte->state == CTE_STEP ? "more than once" : "within its non-recursive term");
    return !is_write || cte->stored ||
           fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position, "WITH query \"%s\" does not have a RETURNING clause",
                   name);
}

Range *range_for_cte(Scope *scope, Cte *cte, int position)
{
    Context *cx = scope->cx;
    if ((cte->state == CTE_WAITING && !define_early(cte)) || !check_reference(cx, cte, position))
        return NULL;
    const char *name = cte->syntax->name.text;
    ExprList output = {0};
    FOR_EACH (column, cte->columns)
        list_push(cx->arena, &output, define_column(scope->an, column, column->column.name));
    const int *columns = first_numbers(cx, output.count);
    if (cte->stored)
        return range_add_plan(scope, name,
                              plan_make(cx, &(Plan){PLAN_SCAN, .output = output, .scan = {cte->stored, columns}}));
    cte->references++;
    Plan shared = {PLAN_SHARED, .output = output, .shared = {cte->id, name, .columns = columns}};
    return range_add_plan(scope, name, plan_make(cx, &shared));
}
