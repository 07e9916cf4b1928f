/* Joins as one flat FROM clause, which leaves Spark free to choose how to run each. */
#include "engine/optimizer/build.h"
#include "engine/optimizer/facts.h"
#include "engine/spark/select.h"

/* A side that a join may pad with NULLs, or only look into, cannot leave its WHERE until after the join. */
static bool translate_side(Translation *t, const Plan *plan, bool keeps_where, Select *side)
{
    if (!translate_plan(t, plan, false, side))
        return false;
    side->order = side->limit ? side->order : (OrderKeys){0};
    *side = side->where.count && !keeps_where ? select_nested(t, side) : select_extensible(t, side);
    side->order = (OrderKeys){0};
    return true;
}

static NamedTerms both_columns(Context *cx, const Select *left, const Select *right)
{
    NamedTerms columns = {0};
    FOR_EACH (column, left->columns)
        list_push(cx->arena, &columns, column);
    FOR_EACH (column, right->columns)
        list_push(cx->arena, &columns, column);
    return columns;
}

static const char *condition_sql(Translation *t, NamedTerms scope, const Expr *condition)
{
    Strings terms = {0};
    if (!translate_keys(t, scope, expr_conjuncts(t->cx, condition), &terms))
        return NULL;
    return terms.count ? strings_joined(t->cx, terms, " AND ") : "true";
}

static bool join_sides(Translation *t, JoinKind kind, const Expr *condition, PlanList sides, Select *select)
{
    static const char *const words[] = {[JOIN_INNER] = "",     [JOIN_LEFT] = "LEFT ",      [JOIN_RIGHT] = "RIGHT ",
                                        [JOIN_FULL] = "FULL ", [JOIN_SEMI] = "LEFT SEMI ", [JOIN_ANTI] = "LEFT ANTI "};
    Context *cx = t->cx;
    Select left, right;
    if (!translate_side(t, sides.items[0], kind != JOIN_RIGHT && kind != JOIN_FULL, &left) ||
        !translate_side(t, sides.items[1], kind == JOIN_INNER || kind == JOIN_RIGHT, &right))
        return false;
    if (kind == JOIN_INNER && right.is_joined && !left.is_joined) {
        Select swapped = left;
        left = right;
        right = swapped;
    }
    NamedTerms columns = both_columns(cx, &left, &right);
    const char *on = condition_sql(t, columns, condition);
    if (!on)
        return false;
    *select = (Select){join_outputs_right(kind) ? columns : left.columns,
                       format(cx, right.is_joined ? "%s %sJOIN (%s) ON %s" : "%s %sJOIN %s ON %s", left.from,
                              words[kind], right.from, on),
                       left.where, .is_joined = true};
    FOR_EACH (term, right.where)
        list_push(cx->arena, &select->where, term);
    return true;
}

static const char *exists_sql(Translation *t, const Select *left, const Select *right, ExprList terms)
{
    const char *condition = condition_sql(t, both_columns(t->cx, left, right), condition_of(t->cx, terms));
    return condition ? format(t->cx, "EXISTS (SELECT true FROM %s WHERE %s)", right->from, condition) : NULL;
}

/* Whether some pair makes the test NULL. For a comparison, that needs no look at every pair. */
static const char *unknown_sql(Translation *t, const Plan *join, const Select *left, const Select *right)
{
    Context *cx = t->cx;
    const Expr *test = join->join.test;
    ExprList terms = expr_conjuncts(cx, join->join.condition);
    Strings ways = {0};
    FOR_EACH (operand, test->kind == EXPR_COMPARE && test->comparison < COMPARE_DISTINCT
                           ? test->args
                           : exprs_copy(cx, EXPRS(test))) {
        const char *way = exists_sql(t, left, right, exprs_concatenate(cx, terms, EXPRS(expr_is_null(cx, operand))));
        if (!way)
            return NULL;
        list_push(cx->arena, &ways, way);
    }
    return strings_joined(cx, ways, " OR ");
}

/* Spark's own IN (subquery) gives false for NULL outside a WHERE, so the mark is spelled with EXISTS. */
static bool translate_mark(Translation *t, const Plan *join, Select *select)
{
    Context *cx = t->cx;
    const Expr *test = join->join.test;
    Select right;
    /* Spark's optimizer fails when it moves a correlated subquery into the branches of a union. */
    bool may_unite = plan_child(join)->kinds & (KIND(PLAN_SET_OPERATION) | KIND(PLAN_VALUES) | KIND(PLAN_SHARED));
    if (may_unite || plan_own_traits(join) & EXPR_HAS_SUBQUERY || !translate_side(t, plan_child(join), true, select))
        return false;
    bool was_unsteady = t->is_unsteady;
    t->is_unsteady = false;
    if (!translate_side(t, plan_right(join), false, &right) || (test && t->is_unsteady))
        return false;
    t->is_unsteady |= was_unsteady;
    ExprList terms = expr_conjuncts(cx, join->join.condition);
    const char *found = exists_sql(t, select, &right, test ? exprs_concatenate(cx, terms, EXPRS(test)) : terms);
    const char *unknown = test ? unknown_sql(t, join, select, &right) : "";
    if (!found || !unknown)
        return false;
    const char *mark =
        test ? format(cx, "CASE WHEN %s THEN true WHEN %s THEN NULL ELSE false END", found, unknown) : found;
    select_add_column(cx, select, join->join.mark, (Term){mark, &type_bool});
    select->computes = true;
    return true;
}

/* Spelled as IN, which Spark can also apply to whatever else the key is joined with. */
static bool translate_in(Translation *t, const Plan *join, const Expr *own, const Expr *other, Select *select)
{
    Select right;
    Terms keys = {NEW_ARRAY(t->cx->arena, Term, 2), 2};
    Strings sql;
    if (!translate_side(t, plan_child(join), true, select) || !translate_side(t, plan_right(join), false, &right) ||
        !translate_expr(t, select->columns, own, &keys.items[0]) ||
        !translate_expr(t, right.columns, other, &keys.items[1]) || !comparison_keys(t, keys, &sql))
        return false;
    list_push(t->cx->arena, &select->where,
              format(t->cx, "%s IN (SELECT %s FROM %s)", sql.items[0], sql.items[1], right.from));
    return true;
}

bool translate_join(Translation *t, const Plan *join, Select *select)
{
    if (join->join.dependent || join->join.kind == JOIN_SINGLE)
        return false;
    const Expr *condition = join->join.condition;
    if (join->join.kind == JOIN_SEMI && condition && expr_is_comparison(condition, COMPARE_EQ) &&
        !(condition->traits & EXPR_HAS_SUBQUERY)) {
        ColumnSet left = columns_defined(t->cx, plan_child(join)->output),
                  right = columns_defined(t->cx, plan_right(join)->output);
        const Expr *own = key_operand(condition, left, right);
        if (own)
            return translate_in(t, join, own, key_operand(condition, right, left), select);
    }
    return join->join.kind == JOIN_MARK ? translate_mark(t, join, select)
                                        : join_sides(t, join->join.kind, join->join.condition, join->children, select);
}

bool filter_is_not_in(Context *cx, const Plan *filter)
{
    const Plan *join = plan_child(filter);
    return join->kind == PLAN_JOIN && !join->join.dependent && join->join.test &&
           expr_equal(filter->filter.condition, expr_not(cx, join->join.mark));
}

/* In this form, Spark knows it for an anti join that a hash table can answer. */
bool translate_not_in(Translation *t, const Plan *filter, Select *select)
{
    Context *cx = t->cx;
    const Plan *join = plan_child(filter);
    const Expr *test = join->join.test;
    const Expr *not_false = expr_or(cx, EXPRS(test, expr_is_null(cx, test)));
    ExprList terms = exprs_concatenate(cx, expr_conjuncts(cx, join->join.condition), EXPRS(not_false));
    if (!join_sides(t, JOIN_ANTI, condition_of(cx, terms), join->children, select))
        return false;
    select_add_column(cx, select, join->join.mark, (Term){"false", &type_bool});
    select->computes = true;
    return true;
}
