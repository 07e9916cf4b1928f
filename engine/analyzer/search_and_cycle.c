/* SEARCH and CYCLE: more columns of a recursive query, each computed from a row and its value in the round before. */
#include "engine/analyzer/records.h"
#include "engine/analyzer/with.h"
#include "engine/functions/syntax.h"
#include "engine/types/containers/record.h"

typedef struct Tracing {
    Analyzer *an;
    const Cte *cte;
    ExprList first, step;    /* what each side of the UNION outputs */
    ExprList output;         /* and the whole */
    ExprList previous;       /* the added columns, in the row that a step's row comes from */
    const Expr *not_a_cycle; /* over those */
} Tracing;

static ptrdiff_t find_column(ExprList columns, const char *name)
{
    for (size_t i = 0; i < columns.count; i++)
        if (same_name(columns.items[i]->column.name, name))
            return (ptrdiff_t)i;
    return -1;
}

/* The named columns, on each side of the UNION. */
static bool pick_columns(const Tracing *tracing, const char *clause, IdentifierList names, NamedExprs sides[2])
{
    Context *cx = tracing->an->cx;
    for (size_t i = 0; i < names.count; i++) {
        Identifier name = names.items[i];
        ptrdiff_t place = find_column(tracing->cte->columns, name.text);
        if (place < 0)
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, name.position, "%s column \"%s\" not in WITH query column list",
                           clause, name.text);
        for (size_t j = 0; j < i; j++)
            if (same_name(names.items[j].text, name.text))
                return fail_at(cx, SQLSTATE_DUPLICATE_COLUMN, name.position,
                               "%s column \"%s\" specified more than once", clause, name.text);
        list_push(cx->arena, &sides[0], (NamedExpr){name.text, expr_reference(cx, tracing->first.items[place])});
        list_push(cx->arena, &sides[1], (NamedExpr){name.text, expr_reference(cx, tracing->step.items[place])});
    }
    return true;
}

/* Gives the column as it was in the round before. add_values() must follow. */
static const Expr *add_column(Tracing *tracing, Identifier name, const Field *like)
{
    Context *cx = tracing->an->cx;
    if (find_column(tracing->cte->columns, name.text) >= 0 || find_column(tracing->previous, name.text) >= 0)
        return fail_null_at(cx, SQLSTATE_SYNTAX_ERROR, name.position,
                            "column name \"%s\" already used in WITH query column list", name.text);
    list_push(cx->arena, &tracing->output, expr_new_column(cx, name.text, like->type, like->typmod));
    list_push(cx->arena, &tracing->previous, expr_new_column(cx, name.text, like->type, like->typmod));
    return tracing->previous.items[tracing->previous.count - 1];
}

static bool add_values(Tracing *tracing, const Expr *first, const Expr *step)
{
    Context *cx = tracing->an->cx;
    const Expr *column = tracing->output.items[tracing->first.count];
    if (!step)
        return false;
    list_push(cx->arena, &tracing->first,
              expr_alias(cx, relabel(cx, first, column->type, column->typmod), column->column.name));
    list_push(cx->arena, &tracing->step,
              expr_alias(cx, relabel(cx, step, column->type, column->typmod), column->column.name));
    return true;
}

static const Expr *plain_record(Context *cx, NamedExprs fields)
{
    return relabel(cx, record_of(cx, fields, NULL), &type_record, NO_TYPMOD);
}

static const Field path_field = {.type = &type_record_array, .typmod = NO_TYPMOD};

/* A path is an array of the records on the way to a row. */
static bool add_path_values(Tracing *tracing, const Expr *path, const NamedExprs sides[2])
{
    Context *cx = tracing->an->cx;
    return add_values(tracing, expr_call(cx, &syntax_array, &type_record_array, EXPRS(plain_record(cx, sides[0]))),
                      call_builtin(tracing->an, "array_append", EXPRS(path, plain_record(cx, sides[1]))));
}

static bool add_search(Tracing *tracing)
{
    Context *cx = tracing->an->cx;
    __auto_type search = &tracing->cte->syntax->search;
    NamedExprs sides[2] = {0};
    for (size_t i = 0; search->breadth_first && i < COUNT_OF(sides); i++)
        list_push(cx->arena, &sides[i], (NamedExpr){"*DEPTH*", expr_int(cx, &type_int8, 0)});
    if (!pick_columns(tracing, "search", search->by, sides))
        return false;
    const Expr *first = record_of(cx, sides[0], NULL);
    Field record = field_of(first, NULL);
    const Expr *previous = add_column(tracing, search->sequence_column, search->breadth_first ? &record : &path_field);
    if (!previous || !search->breadth_first)
        return previous && add_path_values(tracing, previous, sides);
    sides[1].items[0].value = apply_operator(tracing->an, operator_name("+", 0),
                                             record_field_at(tracing->an, previous, 0), expr_int(cx, &type_int8, 1));
    return sides[1].items[0].value && add_values(tracing, first, record_of(cx, sides[1], NULL));
}

static bool add_cycle(Tracing *tracing)
{
    Analyzer *an = tracing->an;
    Context *cx = an->cx;
    __auto_type cycle = &tracing->cte->syntax->cycle;
    NamedExprs sides[2] = {0};
    ExprList marks = EXPRS(expr_bool(cx, true), expr_bool(cx, false));
    Field mark_field = {0};
    if ((cycle->mark_value &&
         !resolve_all(scope_open(an, NULL), EXPRS(cycle->mark_value, cycle->mark_default), &marks)) ||
        !unify(an, marks, "CYCLE", &mark_field) || !pick_columns(tracing, "cycle", cycle->by, sides))
        return false;
    const Expr *mark = add_column(tracing, cycle->mark_column, &mark_field);
    const Expr *path = mark ? add_column(tracing, cycle->path_column, &path_field) : NULL;
    tracing->not_a_cycle = path ? apply_operator(an, operator_name("<>", 0), mark, marks.items[0]) : NULL;
    if (!tracing->not_a_cycle)
        return false;
    const Expr *seen =
        expr_make(cx, &(Expr){EXPR_QUANTIFIED, .type = &type_bool, .typmod = NO_TYPMOD,
                              .args = EXPRS(plain_record(cx, sides[1]), path), .quantified = {COMPARE_EQ}});
    return add_values(tracing, marks.items[1], expr_case(cx, EXPRS(seen, marks.items[0], marks.items[1]))) &&
           add_path_values(tracing, path, sides);
}

/* Brings the added columns up through the step, from where it reads the round before. */
static const Plan *carry_previous(const Tracing *tracing, const Plan *plan)
{
    Context *cx = tracing->an->cx;
    Plan draft = *plan;
    stack_check();
    if (plan->kind == PLAN_SHARED) {
        draft.output = exprs_concatenate(cx, plan->output, tracing->previous);
        draft.shared.columns = first_numbers(cx, draft.output.count);
        plan = plan_make(cx, &draft);
        return tracing->not_a_cycle ? plan_filter(cx, tracing->not_a_cycle, plan) : plan;
    }
    size_t child = child_reading(plan, tracing->cte->id);
    if (plan->kind == PLAN_SET_OPERATION || (plan->kind == PLAN_WITH && child == 0))
        return fail_null(
            cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
            "with a SEARCH or CYCLE clause, the recursive reference to WITH query \"%s\" must be at the top "
            "level of its right-hand SELECT",
            tracing->cte->syntax->name.text);
    draft.children = (PlanList){arena_copy(cx->arena, plan->children.items, plan->children.count * sizeof(Plan *)),
                                plan->children.count};
    draft.children.items[child] = carry_previous(tracing, plan->children.items[child]);
    if (plan->kind == PLAN_PROJECT)
        draft.project.list = exprs_concatenate(cx, plan->project.list, tracing->previous);
    else if (plan->kind == PLAN_AGGREGATE)
        draft.aggregate.keys = exprs_concatenate(cx, plan->aggregate.keys, tracing->previous);
    return draft.children.items[child] ? plan_make(cx, &draft) : NULL;
}

bool add_search_and_cycle(const Cte *cte, const Plan *parsed, Plan *recursive)
{
    Context *cx = cte->owner->cx;
    const CommonTable *syntax = cte->syntax;
    if (!syntax->search.by.count && !syntax->cycle.by.count)
        return true;
    for (size_t i = 0; i < parsed->children.count; i++)
        if (plan_is_unresolved(parsed->children.items[i], UNRESOLVED_SET_OPERATION))
            return fail(cx, SQLSTATE_SYNTAX_ERROR,
                        "with a SEARCH or CYCLE clause, the %s side of the UNION must be a SELECT",
                        i ? "right" : "left");
    const Plan *first = plan_child(recursive), *step = plan_right(recursive);
    Tracing tracing = {cte->owner->an, cte, exprs_copy(cx, first->output), exprs_copy(cx, step->output),
                       exprs_copy(cx, recursive->output)};
    if ((syntax->search.by.count && !add_search(&tracing)) || (syntax->cycle.by.count && !add_cycle(&tracing)))
        return false;
    step = carry_previous(&tracing, step);
    if (!step)
        return false;
    recursive->output = tracing.output;
    recursive->children = (PlanList){0};
    list_push(cx->arena, &recursive->children, plan_project(cx, tracing.first, first));
    list_push(cx->arena, &recursive->children, plan_project(cx, tracing.step, step));
    return true;
}
