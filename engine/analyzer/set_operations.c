/* UNION, INTERSECT and EXCEPT. Types are settled a pair at a time, but a chain of UNIONs becomes one node. */
#include "engine/analyzer/collations.h"
#include "engine/analyzer/queries.h"

/* The operations so far. With no arms yet, it is just its first query. */
typedef struct Chain {
    LooseQuery first;
    Plan node;
} Chain;

static const char *operator_word(SetOperator op)
{
    return op == SET_UNION ? "UNION" : op == SET_INTERSECT ? "INTERSECT" : "EXCEPT";
}

static bool choose_output(Analyzer *an, const UnresolvedPlan *node, ExprList named, ExprList left, ExprList right,
                          ExprList *output)
{
    Context *cx = an->cx;
    const char *word = operator_word(node->set.op);
    bool compares = node->set.op != SET_UNION || !node->set.all;
    if (left.count != right.count)
        return fail_at(cx, SQLSTATE_SYNTAX_ERROR, right.count ? expr_start(right.items[0]) : 0,
                       "each %s query must have the same number of columns", word);
    for (size_t i = 0; i < left.count; i++) {
        ExprList pair = EXPRS(left.items[i], right.items[i]);
        Field field = {named.items[i]->column.name};
        if (!choose_common_type(an, pair, word, &field) || !combine_collations(an, pair, false, &field.collation) ||
            (compares && an->collated && !check_has_collation(an, expr_coalesce(cx, pair))))
            return false;
        const Expr *column = column_for_field(an, &field);
        if (compares && !require_equality(an, expr_at(cx, column, expr_start(left.items[i]))))
            return false;
        if (column_set_has(an->file_columns, named.items[i]->column.id))
            column_set_add(cx, &an->file_columns, column->column.id);
        list_push(cx->arena, output, column);
    }
    return true;
}

static bool add_arm(Analyzer *an, Plan *node, LooseQuery query)
{
    Context *cx = an->cx;
    ExprList list = exprs_copy(cx, query.plan->output);
    for (size_t i = 0; i < list.count; i++) {
        Field common = field_of(node->output.items[i], NULL);
        const Expr *value = coerce_to_common(an, query.values.items[i], &common, operator_word(node->set.op));
        if (!value)
            return false;
        if (value->kind != EXPR_COLUMN)
            list.items[i] = expr_alias(cx, value, list.items[i]->column.name);
    }
    list_push(cx->arena, &node->children,
              exprs_identical(list, query.plan->output) ? query.plan : plan_project(cx, list, query.plan));
    return true;
}

static bool extends(const Plan *node, const UnresolvedPlan *next, ExprList output)
{
    bool same = node->children.count && node->set.op == SET_UNION && next->set.op == SET_UNION &&
                (node->set.all || !next->set.all);
    for (size_t i = 0; same && i < output.count; i++)
        same = output.items[i]->type == node->output.items[i]->type;
    return same;
}

static bool chain_add(Analyzer *an, Chain *chain, const UnresolvedPlan *next, LooseQuery right)
{
    bool started = chain->node.children.count > 0;
    ExprList output = {0};
    if (!choose_output(an, next, started ? chain->node.output : chain->first.plan->output,
                       started ? chain->node.output : chain->first.values, right.values, &output))
        return false;
    Plan node = {PLAN_SET_OPERATION, .output = output, .set = {next->set.op, next->set.all}};
    if (extends(&chain->node, next, output))
        node.children = chain->node.children;
    else if (!add_arm(an, &node,
                      started ? (LooseQuery){plan_make(an->cx, &chain->node), chain->node.output} : chain->first))
        return false;
    chain->node = node;
    return add_arm(an, &chain->node, right);
}

const Plan *combine_queries(Analyzer *an, const Plan *parsed, LooseQuery left, LooseQuery right)
{
    Chain chain = {left};
    return chain_add(an, &chain, parsed->unresolved, right) ? plan_make(an->cx, &chain.node) : NULL;
}

const Plan *resolve_set_operation(Scope *scope, const Plan *parsed)
{
    PlanList spine = {0};
    do {
        list_push(scope->cx->arena, &spine, parsed);
        parsed = plan_child(parsed);
    } while (plan_is_unresolved(parsed, UNRESOLVED_SET_OPERATION) && !parsed->unresolved->with &&
             !query_has_tail(parsed));

    Chain chain = {0};
    if (!resolve_loose_query(scope->an, scope, parsed, &chain.first))
        return NULL;
    for (size_t i = spine.count; i-- > 0;) {
        LooseQuery right;
        if (!resolve_loose_query(scope->an, scope, plan_right(spine.items[i]), &right) ||
            !chain_add(scope->an, &chain, spine.items[i]->unresolved, right))
            return NULL;
    }
    return plan_make(scope->cx, &chain.node);
}
