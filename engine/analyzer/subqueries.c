/* Queries inside expressions. */
#include "engine/analyzer/queries.h"
#include "engine/analyzer/records.h"

static const Expr *subquery(Context *cx, SubqueryKind kind, const Plan *plan, const Expr *test)
{
    Expr draft = {EXPR_SUBQUERY, .type = &type_bool, .typmod = NO_TYPMOD, .args = {&test, test != NULL},
                  .subquery = {kind, plan}};
    if (kind == SUBQUERY_SCALAR) {
        draft.type = plan->output.items[0]->type;
        draft.typmod = plan->output.items[0]->typmod;
        draft.collation = plan->output.items[0]->collation;
        draft.domain = plan->output.items[0]->domain;
    }
    return expr_make(cx, &draft);
}

const Expr *scalar_subquery(Analyzer *an, const Expr *value, const Plan *rows)
{
    const Plan *plan = plan_project(an->cx, EXPRS(define_alias(an, value, "?column?")), rows);
    return subquery(an->cx, SUBQUERY_SCALAR, plan, NULL);
}

const Plan *resolve_subquery_plan(Scope *scope, const Expr *parsed)
{
    if (!scope_allows(scope, HOLDS_SUBQUERY, "subqueries", parsed->position))
        return NULL;
    return resolve_query(scope->an, scope, parsed->unresolved->query);
}

static const Expr *compare_with_output(Analyzer *an, QualifiedName name, const Expr *left, const Plan *plan)
{
    ExprList values = is_row_constructor(left) ? left->args : (ExprList){&left, 1};
    if (values.count != plan->output.count)
        return fail_null_at(an->cx, SQLSTATE_SYNTAX_ERROR, name.position, "subquery has too %s columns",
                            values.count < plan->output.count ? "many" : "few");

    return compare_rows(an, name, values, plan->output);
}

const Expr *compare_row_with_subquery(Scope *scope, QualifiedName name, const Expr *row, const Expr *parsed)
{
    const Plan *plan = resolve_subquery_plan(scope, parsed);
    const Expr *test = plan ? compare_with_output(scope->an, name, row, plan) : NULL;
    return test ? scalar_subquery(scope->an, test, plan) : NULL;
}

static const Expr *quantify(Scope *scope, const Expr *parsed, const Plan *plan)
{
    Context *cx = scope->cx;
    QualifiedName name = parsed->unresolved->name;
    name.position = parsed->position;
    const Expr *left = resolve(scope, parsed->args.items[0]);
    const Expr *test = left ? compare_with_output(scope->an, name, left, plan) : NULL;
    if (!test || !parsed->unresolved->all)
        return test ? subquery(cx, SUBQUERY_ANY, plan, test) : NULL;
    return expr_not(cx, subquery(cx, SUBQUERY_ANY, plan, expr_not(cx, test)));
}

/* ARRAY(query) is COALESCE((SELECT array_agg(x) FROM query), '{}'). */
const Expr *array_subquery(Analyzer *an, const Plan *plan)
{
    Context *cx = an->cx;
    const Expr *call = call_builtin(an, "array_agg", plan->output);
    if (!call)
        return NULL;
    const Expr *array = define_alias(an, expr_aggregate(cx, call->function, call->type, call->args), "array");
    const Plan *collected = plan_aggregate(cx, (ExprList){0}, EXPRS(array), plan);
    return expr_coalesce(cx, EXPRS(subquery(cx, SUBQUERY_SCALAR, collected, NULL),
                                   expr_literal(cx, call->type, (Datum){.is_null = false})));
}

const Expr *resolve_subquery(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    UnresolvedExprKind kind = parsed->unresolved->kind;
    const Plan *plan = resolve_subquery_plan(scope, parsed);
    if (!plan)
        return NULL;
    if (kind == UNRESOLVED_EXISTS)
        return subquery(cx, SUBQUERY_EXISTS, plan, NULL);
    if (kind == UNRESOLVED_QUANTIFIED_SUBQUERY)
        return quantify(scope, parsed, plan);
    if (plan->output.count != 1)
        return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, parsed->position, "subquery must return only one column");
    return kind == UNRESOLVED_ARRAY_SUBQUERY ? array_subquery(scope->an, plan)
                                             : subquery(cx, SUBQUERY_SCALAR, plan, NULL);
}
