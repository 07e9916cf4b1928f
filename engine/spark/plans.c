/* Plan nodes as SELECTs. Scans, joins and windows have files of their own. */
#include "engine/optimizer/aggregates.h"
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/spark/files.h"
#include "engine/spark/select.h"
#include <inttypes.h>

enum { MOST_DEPTH = 80, MOST_VALUES = 20 /* each row is a branch of a union */ };

static bool any_sees_order(ExprList calls)
{
    FOR_EACH (call, calls)
        if (aggregate_sees_order(call))
            return true;
    return false;
}

bool child_order_matters(const Plan *plan, size_t child, bool ordered)
{
    switch (plan->kind) {
    case PLAN_SORT:
    case PLAN_JOIN:
        return false;
    case PLAN_AGGREGATE:
        return any_sees_order(plan->aggregate.calls);
    case PLAN_WINDOW:
        return !plan->window.order.count && (ordered || any_sees_order(plan->window.calls));
    case PLAN_LIMIT:
    case PLAN_DISTINCT_ON:
        return true;
    case PLAN_WITH:
        return ordered || child == 0;
    default:
        return ordered;
    }
}

static bool translate_input(Translation *t, const Plan *plan, bool ordered, Select *select)
{
    if (!translate_plan(t, plan_child(plan), child_order_matters(plan, 0, ordered), select))
        return false;
    *select = select_extensible(t, select);
    return true;
}

/* Around a join, Spark computes keys and copies conditions for rows that have no partner. An error there is a doubt. */
static bool may_run_on_any_row(Translation *t, const Plan *plan)
{
    return !plan_may_fail(plan) || translation_dares(t);
}

static bool translate_project(Translation *t, const Plan *plan, bool ordered, Select *select)
{
    bool computes = false;
    FOR_EACH (item, plan->project.list)
        computes |= expr_unaliased(item)->kind != EXPR_COLUMN;
    Terms terms;
    if (!(computes ? translate_input(t, plan, ordered, select)
                   : translate_plan(t, plan_child(plan), ordered, select)) ||
        !translate_exprs(t, select->columns, plan->project.list, &terms))
        return false;
    select->columns = (NamedTerms){0};
    select->computes |= computes;
    for (size_t i = 0; i < terms.count; i++)
        select_add_column(t->cx, select, plan->output.items[i], terms.items[i]);
    return true;
}

static bool translate_filter(Translation *t, const Plan *plan, bool ordered, Select *select)
{
    if (filter_is_not_in(t->cx, plan))
        return may_run_on_any_row(t, plan) && translate_not_in(t, plan, select);
    bool may_pass_join = plan->kinds & KIND(PLAN_JOIN) && node_may_fail(plan);
    return (!may_pass_join || translation_dares(t)) && translate_input(t, plan, ordered, select) &&
           translate_keys(t, select->columns, expr_conjuncts(t->cx, plan->filter.condition), &select->where);
}

/* Spark shows the key -0 as 0, and does not know that blanks may pad a key. So such a key is taken from its rows. */
static bool add_group_key(Translation *t, const Expr *key, NamedTerms scope, Select *select)
{
    Context *cx = t->cx;
    Term term;
    if (key->traits & EXPR_HAS_SUBQUERY || !translate_expr(t, scope, key, &term) || !term_key(cx, &term))
        return false;
    list_push(cx->arena, &select->group, term_key(cx, &term));
    if (spark_type_has(term.type, SPARK_EQUALS_DIFFER))
        term.sql = format(cx, "min(%s)", term.sql);
    if (term.shown)
        term.shown = format(cx, "max(%s)", term.shown);
    select_add_column(cx, select, key, term);
    return true;
}

static bool translate_grouping(Translation *t, const Plan *plan, Select *select)
{
    if (plan->aggregate.sets.count || !translate_input(t, plan, false, select))
        return false;
    NamedTerms scope = select->columns;
    select->columns = (NamedTerms){0};
    select->order = (OrderKeys){0};
    select->computes = select->is_grouped = true;
    FOR_EACH (key, plan->aggregate.keys)
        if (!add_group_key(t, key, scope, select))
            return false;
    FOR_EACH (call, plan->aggregate.calls) {
        Term term;
        if (!translate_aggregate(t, scope, expr_unaliased(call), "", &term))
            return false;
        select_add_column(t->cx, select, call, term);
    }
    /* With no keys, only the calls in the list make it one group, and what comes next may drop them all. */
    if (!plan->aggregate.keys.count)
        *select = select_nested(t, select);
    return true;
}

/* Spark's counts are INTs. Leaves *count alone for none. */
static bool read_count(Context *cx, const Expr *expr, int64_t *count)
{
    Datum value = DATUM_NULL;
    if (expr && !constant_value(cx, expr, &value))
        return false;
    *count = value.is_null ? *count : value.value.integer;
    return value.is_null || (*count >= 0 && *count <= INT32_MAX / 2);
}

static bool translate_limit(Translation *t, const Plan *plan, Select *select)
{
    int64_t count = -1, offset = 0;
    if (plan->limit.ties.count || !read_count(t->cx, plan->limit.count, &count) ||
        !read_count(t->cx, plan->limit.offset, &offset) || count < 0 ||
        !translate_plan(t, plan_child(plan), true, select))
        return false;
    if (select->limit)
        *select = select_nested(t, select);
    select->limit = format(t->cx, offset ? " LIMIT %" PRId64 " OFFSET %" PRId64 : " LIMIT %" PRId64, count, offset);
    t->is_unsteady = true;
    return true;
}

/* The rows of all the branches, which have these columns by position. */
static bool unite(Translation *t, ExprList output, Select *branches, const ExprList *columns, size_t count,
                  Select *select)
{
    Context *cx = t->cx;
    Select *aligned = arena_copy(cx->arena, branches, count * sizeof(Select));
    Terms shapes = {NEW_ARRAY(cx->arena, Term, output.count), output.count}, names = {0};
    for (size_t i = 0; i < count; i++)
        aligned[i].columns = (NamedTerms){0};
    for (size_t at = 0; at < output.count; at++) {
        Terms terms = {NEW_ARRAY(cx->arena, Term, count), count};
        for (size_t i = 0; i < count; i++)
            if (!translate_expr(t, branches[i].columns, columns[i].items[at], &terms.items[i]))
                return false;
        bool varies = terms_vary(terms);
        if (output.items[at]->type != &type_jsonb && !terms_align(t, terms, &shapes.items[at]))
            return false;
        for (size_t i = 0; i < count; i++) {
            terms.items[i].shown = varies ? term_shown(cx, &terms.items[i]) : NULL;
            select_add_column(cx, &aligned[i], output.items[at], terms.items[i]);
        }
    }
    Strings parts = {NEW_ARRAY(cx->arena, const char *, count), count};
    for (size_t i = count; i--;)
        parts.items[i] = select_sql(t, &aligned[i], output, false, &names);
    *select = (Select){.from = format(cx, "((%s))", strings_joined(cx, parts, ") UNION ALL ("))};
    for (size_t at = 0; at < output.count; at++) {
        const Term *shape = &shapes.items[at], *name = &names.items[at];
        select_add_column(cx, select, output.items[at],
                          (Term){name->sql, name->type, shape->digits, shape->scale, name->shown});
    }
    return true;
}

static bool translate_union(Translation *t, const Plan *plan, bool ordered, Select *select)
{
    size_t count = plan->children.count;
    Select *branches = NEW_ARRAY(t->cx->arena, Select, count);
    ExprList *columns = NEW_ARRAY(t->cx->arena, ExprList, count);
    for (size_t i = 0; i < count; i++) {
        columns[i] = plan->children.items[i]->output;
        if (!translate_plan(t, plan->children.items[i], false, &branches[i]))
            return false;
    }
    return !ordered && plan->set.op == SET_UNION && plan->set.all &&
           unite(t, plan->output, branches, columns, count, select);
}

static bool translate_values(Translation *t, const Plan *plan, bool ordered, Select *select)
{
    Context *cx = t->cx;
    size_t width = plan->output.count, count = MAX(plan->values.rows, 1);
    if (count > (ordered ? 1 : MOST_VALUES))
        return false;
    Select *rows = NEW_ARRAY(cx->arena, Select, count);
    ExprList *cells = NEW_ARRAY(cx->arena, ExprList, count);
    for (size_t i = 0; i < plan->values.rows; i++)
        cells[i] = exprs_slice(plan->values.cells, i * width, width);
    if (!plan->values.rows) {
        list_push(cx->arena, &rows[0].where, "false");
        FOR_EACH (column, plan->output)
            list_push(cx->arena, &cells[0], expr_null(cx, column->type));
    }
    return unite(t, plan->output, rows, cells, count, select);
}

/* Spark may compute a definition once for each reader, so they must all get the same rows. */
static bool translate_with(Translation *t, const Plan *plan, bool ordered, Select *select)
{
    bool was_unsteady = t->is_unsteady;
    Definition *definition = MAKE(t->cx->arena, Definition, plan->shared.id, translation_name(t, plan->shared.name));
    t->is_unsteady = false;
    if (!translate_plan(t, plan_child(plan), false, select) || t->is_unsteady)
        return false;
    definition->sql = select_sql(t, select, plan_child(plan)->output, false, &definition->columns);
    t->is_unsteady = was_unsteady;
    list_push(t->cx->arena, &t->definitions, definition);
    return translate_plan(t, plan_right(plan), ordered, select);
}

static bool translate_shared(Translation *t, const Plan *plan, Select *select)
{
    FOR_EACH (definition, t->definitions) {
        if (definition->id != plan->shared.id)
            continue;
        const char *alias = translation_name(t, plan->shared.name);
        *select = (Select){.from = format(t->cx, "%s %s", definition->name, alias)};
        for (size_t i = 0; i < plan->output.count; i++) {
            Term term = definition->columns.items[plan->shared.columns[i]];
            term.sql = format(t->cx, "%s.%s", alias, term.sql);
            term.shown = term.shown ? format(t->cx, "%s.%s", alias, term.shown) : NULL;
            select_add_column(t->cx, select, plan->output.items[i], term);
        }
        return true;
    }
    return false;
}

static bool translate_node(Translation *t, const Plan *plan, bool ordered, Select *select)
{
    switch (plan->kind) {
    case PLAN_SCAN:
        return plan->scan.relation->kind->is_remote &&
               (spark_file_of(plan->scan.relation)
                    ? translate_file_scan(t, plan, ordered && plan != t->in_file_order, select)
                    : translate_table_scan(t, plan, select));
    case PLAN_VALUES:
        return translate_values(t, plan, ordered, select);
    case PLAN_PROJECT:
        return translate_project(t, plan, ordered, select);
    case PLAN_FILTER:
        return translate_filter(t, plan, ordered, select);
    case PLAN_JOIN:
        return may_run_on_any_row(t, plan) && translate_join(t, plan, select);
    case PLAN_AGGREGATE:
        return translate_grouping(t, plan, select);
    case PLAN_WINDOW:
        return translate_input(t, plan, ordered, select) && translate_window(t, plan, select);
    case PLAN_DISTINCT_ON:
        return translate_input(t, plan, ordered, select) && translate_distinct_on(t, plan, select);
    case PLAN_SORT:
        return translate_input(t, plan, ordered, select) &&
               translate_order(t, select->columns, plan->sort.keys, &select->order);
    case PLAN_LIMIT:
        return translate_limit(t, plan, select);
    case PLAN_SET_OPERATION:
        return translate_union(t, plan, ordered, select);
    case PLAN_WITH:
        return translate_with(t, plan, ordered, select);
    case PLAN_SHARED:
        return !ordered && translate_shared(t, plan, select);
    default:
        return false;
    }
}

bool translate_plan(Translation *t, const Plan *plan, bool ordered, Select *select)
{
    if (t->depth >= MOST_DEPTH)
        return false;
    t->depth++;
    bool travels = translate_node(t, plan, ordered, select);
    t->depth--;
    if (KIND(plan->kind) & HEAVY_KINDS)
        t->doubts_below = t->doubts;
    return travels;
}

/* Spark runs a subquery whether or not a row needs it, so an error of its own is a doubt. */
bool translate_subquery(Translation *t, const Expr *subquery, Term *result)
{
    Context *cx = t->cx;
    const Plan *plan = subquery->subquery.plan;
    bool is_scalar = subquery->subquery.kind == SUBQUERY_SCALAR;
    Select select;
    if (subquery->subquery.kind == SUBQUERY_ANY || (subquery_may_fail(subquery) && !translation_dares(t)) ||
        !translate_plan(t, plan, false, &select))
        return false;
    Terms outputs;
    const char *rows = select_sql(t, &select, is_scalar ? plan->output : (ExprList){0}, false, &outputs);
    if (!is_scalar) {
        *result = (Term){format(cx, "(SELECT count(*) > 0 FROM (SELECT true FROM (%s) LIMIT 1))", rows), &type_bool};
        return true;
    }
    *result = outputs.items[0];
    if (result->shown && t->is_unsteady)
        return false;
    result->sql = result->shown ? format(cx, "(SELECT %s FROM (%s))", result->sql, rows) : format(cx, "(%s)", rows);
    result->shown = result->shown ? format(cx, "(SELECT %s FROM (%s))", result->shown, rows) : NULL;
    return true;
}
