/* Plans as EXPLAIN shows them: a line for each node, with its subqueries and then its children below it. */
#include "engine/plan/node.h"
#include "engine/plan/unresolved.h"

enum { MOST_CELLS_SHOWN = 24 };

static void print_list(Context *cx, const char *before, ExprList list, Buffer *out)
{
    buffer_add_string(out, before);
    exprs_print(cx, list, out);
}

static void print_values(Context *cx, const Plan *plan, Buffer *out)
{
    if (plan->values.rows == 1 && !plan->output.count && !plan->values.cells.count) {
        buffer_add_string(out, "OneRowRelation");
        return;
    }
    print_list(cx, plan->values.rows ? "LocalRelation " : "LocalRelation <empty>, ", plan->output, out);
    if (plan->values.cells.count > MOST_CELLS_SHOWN)
        buffer_printf(out, ", %zu rows", plan->values.rows);
    else if (plan->values.cells.count)
        print_list(cx, ", ", plan->values.cells, out);
}

const char *join_kind_name(JoinKind kind)
{
    static const char *const names[] = {"Inner",      "LeftOuter", "RightOuter", "FullOuter",
                                        "LeftSingle", "LeftSemi",  "LeftAnti",   "LeftMark"};
    return names[kind];
}

static void print_join(Context *cx, const Plan *plan, Buffer *out)
{
    buffer_printf(out, "%sJoin %s", plan->join.dependent ? "Dependent" : "", join_kind_name(plan->join.kind));
    expr_print_between(cx, ", ", plan->join.condition, "", out);
    expr_print_between(cx, ", test ", plan->join.test, "", out);
    expr_print_between(cx, ", mark ", plan->join.mark, "", out);
}

static void print_grouping_sets(Context *cx, const Plan *plan, Buffer *out)
{
    for (size_t set = 0; set < plan->aggregate.sets.count; set++) {
        ExprList keys = {0};
        for (size_t key = 0; key < plan->aggregate.keys.count; key++)
            if (plan->aggregate.sets.items[set].keys[key])
                list_push(cx->arena, &keys, plan->output.items[key]);
        print_list(cx, set ? " " : ", sets ", keys, out);
    }
}

static void print_slots(Context *cx, const Plan *plan, Buffer *out)
{
    const char *separator = " ";
    buffer_add_string(out, node_kinds[plan->kind].name);
    FOR_EACH_SLOT (slot, plan) {
        ExprList list = slot_get(plan, slot);
        if (slot->is_list)
            print_list(cx, separator, list, out);
        else if (list.count)
            expr_print_between(cx, separator, list.items[0], "", out);
        separator = ", ";
    }
}

static void print_node(Context *cx, const Plan *plan, Buffer *out)
{
    static const char *const set_operators[] = {"Union", "Intersect", "Except"};
    switch (plan->kind) {
    case PLAN_SCAN:
        buffer_printf(out, "%s %s", plan->scan.relation->kind->name,
                      plan->scan.relation->name ? plan->scan.relation->name : "");
        print_list(cx, " ", plan->output, out);
        break;
    case PLAN_VALUES:
        print_values(cx, plan, out);
        break;
    case PLAN_JOIN:
        print_join(cx, plan, out);
        break;
    case PLAN_AGGREGATE:
        print_slots(cx, plan, out);
        print_grouping_sets(cx, plan, out);
        break;
    case PLAN_LIMIT:
        buffer_add_string(out, plan->limit.count ? "Limit" : "Limit all");
        expr_print_between(cx, " ", plan->limit.count, "", out);
        expr_print_between(cx, ", offset ", plan->limit.offset, "", out);
        if (plan->limit.ties.count)
            print_list(cx, ", with ties ", plan->limit.ties, out);
        break;
    case PLAN_SET_OPERATION:
        buffer_add_string(out, set_operators[plan->set.op]);
        print_list(cx, plan->set.all ? " All " : " ", plan->output, out);
        break;
    case PLAN_WITH:
    case PLAN_RECURSIVE:
    case PLAN_SHARED:
        buffer_printf(out, "%s %s#%u", node_kinds[plan->kind].name, plan->shared.name ? plan->shared.name : "",
                      plan->shared.id);
        if (plan->kind != PLAN_WITH)
            print_list(cx, plan->kind == PLAN_RECURSIVE && !plan->shared.distinct ? " All " : " ", plan->output, out);
        break;
    default:
        print_slots(cx, plan, out);
    }
}

typedef struct Printer {
    Buffer *out;
    Buffer indent;
    PlanAnnotator annotate;
    void *argument;
} Printer;

static void add_subqueries(Context *cx, PlanList *plans, ExprList exprs)
{
    stack_check();
    FOR_EACH (expr, exprs) {
        if (!expr || !(expr->traits & EXPR_HAS_SUBQUERY))
            continue;
        add_subqueries(cx, plans, expr->args);
        if (expr->kind == EXPR_SUBQUERY)
            list_push(cx->arena, plans, expr->subquery.plan);
    }
}

static void print_tree(Context *cx, Printer *printer, const Plan *plan);

static void print_branches(Context *cx, Printer *printer, PlanList plans)
{
    for (size_t i = 0; i < plans.count; i++) {
        bool last = i + 1 == plans.count;
        buffer_add_text(printer->out, buffer_text(&printer->indent));
        buffer_add_string(printer->out, last ? "+- " : ":- ");
        buffer_add_string(&printer->indent, last ? "   " : ":  ");
        print_tree(cx, printer, plans.items[i]);
        printer->indent.length -= 3;
    }
}

static void print_tree(Context *cx, Printer *printer, const Plan *plan)
{
    stack_check();
    PlanList children = plan->children;
    if (plan->kind == PLAN_UNRESOLVED)
        children = unresolved_plan_describe(cx, plan, printer->out);
    else
        print_node(cx, plan, printer->out);
    if (printer->annotate)
        printer->annotate(cx, plan, printer->out, printer->argument);
    buffer_add_char(printer->out, '\n');

    PlanList subqueries = {0};
    FOR_EACH_SLOT (slot, plan)
        add_subqueries(cx, &subqueries, slot_get(plan, slot));
    buffer_add_string(&printer->indent, children.count ? ":  " : "   ");
    print_branches(cx, printer, subqueries);
    printer->indent.length -= 3;
    print_branches(cx, printer, children);
}

void plan_print_annotated(Context *cx, const Plan *plan, Buffer *out, PlanAnnotator annotate, void *argument)
{
    print_tree(cx, &(Printer){out, {cx->arena}, annotate, argument}, plan);
}

void plan_print(Context *cx, const Plan *plan, Buffer *out)
{
    plan_print_annotated(cx, plan, out, NULL, NULL);
}
