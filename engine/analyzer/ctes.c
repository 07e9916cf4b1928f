/* WITH clauses. Under RECURSIVE a query may name a later one, which is then analyzed first. */
#include "engine/analyzer/queries.h"
#include "engine/analyzer/writes.h"

bool cte_take_columns(Cte *cte, const Plan *plan)
{
    Analyzer *an = cte->scope->an;
    IdentifierList names = cte->table->columns;
    if (names.count > plan->output.count)
        return fail_at(an->cx, SQLSTATE_INVALID_COLUMN_REFERENCE, cte->table->name.position,
                       "WITH query \"%s\" has %zu columns available but %zu columns specified", cte->table->name.text,
                       plan->output.count, names.count);
    cte->columns = (ExprList){0};
    for (size_t i = 0; i < plan->output.count; i++) {
        const Expr *column = plan->output.items[i];
        const Expr *value = is_untyped(column) ? expr_null(an->cx, &type_text) : column;
        list_push(an->cx->arena, &cte->columns,
                  define_column(an, value, i < names.count ? names.items[i].text : column->column.name));
    }
    return true;
}

static const Plan *resolve_writing_cte(Cte *cte)
{
    Scope *scope = cte->scope;
    if (scope->parent || scope->an->expansion)
        return fail_null_at(scope->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, cte->table->name.position,
                            "WITH clause containing a data-modifying statement must be at the top level");
    Write *write = resolve_write(scope->an, scope, cte->table->query);
    if (!write)
        return NULL;
    list_push(scope->cx->arena, &scope->an->analysis->writes, write);
    if (!write->returning)
        return plan_one_row(scope->cx);
    write->result = placeholder_relation(scope->cx, cte->table->name.text, write->returning->output);
    return plan_scan(scope->cx, write->result);
}

static bool resolve_cte(Cte *cte, bool recursive)
{
    Scope *scope = cte->scope;
    const Plan *query = cte->table->query;
    if (cte->table->search.by.count || cte->table->cycle.by.count)
        return fail_at(scope->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, cte->table->name.position,
                       "SEARCH and CYCLE are not supported");
    cte->state = CTE_STARTING;
    if (recursive && plan_is_unresolved(query, UNRESOLVED_SET_OPERATION)) {
        Scope *inner = scope_open(scope->an, scope);
        inner->recursion = cte;
        cte->step_id = ++*scope->cx->last_id;
        cte->plan = resolve_query_in(inner, query);
    } else {
        cte->plan = plan_is_unresolved_write(query) ? resolve_writing_cte(cte) : resolve_query(scope->an, scope, query);
    }
    cte->state = CTE_DONE;
    list_push(scope->cx->arena, &scope->finished_ctes, cte);
    return cte->plan && cte_take_columns(cte, cte->plan);
}

bool resolve_with(Scope *scope, const WithClause *with)
{
    Context *cx = scope->cx;
    FOR_EACH (table, with->tables) {
        FOR_EACH (earlier, scope->ctes)
            if (same_name(earlier->table->name.text, table->name.text))
                return fail_at(cx, SQLSTATE_DUPLICATE_ALIAS, table->name.position,
                               "WITH query name \"%s\" specified more than once", table->name.text);
        Cte *cte = MAKE(cx->arena, Cte, table, scope, ++*cx->last_id);
        if (!with->recursive && !resolve_cte(cte, false))
            return false;
        list_push(cx->arena, &scope->ctes, cte);
    }
    FOR_EACH (cte, scope->ctes)
        if (cte->state == CTE_PENDING && !resolve_cte(cte, true))
            return false;
    return true;
}

const Plan *plan_with_ctes(Scope *scope, const Plan *body)
{
    for (size_t i = scope->finished_ctes.count; i-- > 0;) {
        const Cte *cte = scope->finished_ctes.items[i];
        body = plan_make(scope->cx, &(Plan){PLAN_WITH, .children = PLANS(cte->plan, body),
                                            .shared = {cte->id, cte->table->name.text,
                                                       cte->table->materialize == MATERIALIZE_ALWAYS}});
    }
    return body;
}

Cte *find_cte(const Scope *scope, const char *name)
{
    for (; scope; scope = scope->parent)
        FOR_EACH (cte, scope->ctes)
            if (same_name(cte->table->name.text, name))
                return cte;
    return NULL;
}

const Plan *read_cte(Scope *scope, Cte *cte, int position)
{
    Context *cx = scope->cx;
    const char *name = cte->table->name.text;
    if (cte->state == CTE_PENDING && !resolve_cte(cte, true))
        return NULL;
    if (cte->state == CTE_STARTING)
        return fail_null_at(
            cx, SQLSTATE_INVALID_RECURSION, position,
            "recursive query \"%s\" does not have the form non-recursive-term UNION [ALL] recursive-term", name);
    if (cte->state == CTE_STEPPING && cte->self_references++)
        return fail_null_at(cx, SQLSTATE_INVALID_RECURSION, position,
                            "recursive reference to query \"%s\" must not appear more than once", name);
    if (plan_is_unresolved_write(cte->table->query) && cte->columns.count == 0)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, position,
                            "WITH query \"%s\" does not have a RETURNING clause", name);
    ExprList output = {0};
    int *numbers = NEW_ARRAY(cx->arena, int, cte->columns.count);
    FOR_EACH (column, cte->columns) {
        numbers[output.count] = (int)output.count;
        list_push(cx->arena, &output, define_column(scope->an, column, column->column.name));
    }
    return plan_make(cx,
                     &(Plan){PLAN_SHARED, .output = output,
                             .shared = {cte->state == CTE_DONE ? cte->id : cte->step_id, name, .columns = numbers}});
}
