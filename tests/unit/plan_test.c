#include "engine/plan/integrity.h"
#include "engine/plan/rule.h"
#include "tests/unit/harness.h"
#include "tests/unit/mock_plans.h"

static const char *const queries[] = {
    "SELECT d + 1 FROM fact WHERE n > 3",
    "SELECT d + 1 FROM fact WHERE d > 3",
    "SELECT d, sum(x) FROM fact GROUP BY ROLLUP (d) ORDER BY 2 LIMIT 5",
    "SELECT a.id FROM dim a LEFT JOIN dim b ON a.id = b.kind",
    "SELECT b.id FROM dim a LEFT JOIN dim b ON a.id = b.kind",
    "SELECT id FROM dim WHERE kind IN (SELECT d FROM fact WHERE e = dim.id)",
    "WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT i + 1 FROM r WHERE i < 9) SELECT * FROM r, r s",
    "SELECT 1.0",
    "SELECT 1.00",
};

LOOP_TEST(a_renumbered_plan_is_equivalent_and_shares_no_attribute, COUNT_OF(queries))
{
    const Plan *plan = plan_of(queries[_i]), *copy = plan_renumber(cx, plan);
    ck_assert(plan_equivalent(cx, plan, copy));
    ck_assert_ptr_null(plan_find_defect(cx, plan_join(cx, JOIN_INNER, NULL, plan, copy), (ColumnSet){0}));
    ck_assert_ptr_nonnull(plan_find_defect(cx, plan_join(cx, JOIN_INNER, NULL, plan, plan), (ColumnSet){0}));
}

LOOP_TEST(different_queries_are_not_equivalent, COUNT_OF(queries) - 1)
{
    const char *both = format(cx, "SELECT FROM (%s) a, (%s) b", queries[_i], queries[_i + 1]);
    const Plan *join = plan_of(both);
    while (join->kind != PLAN_JOIN)
        join = plan_child(join);
    ck_assert(!plan_equivalent(cx, plan_child(join), plan_right(join)));
}

TEST(equal_expressions_hash_alike_and_a_volatile_one_equals_only_itself)
{
    const Plan *plan = plan_of("SELECT d + 1 a, d + 1 b, d + 2 c, random() d, random() e FROM fact");
    while (plan_child(plan)->kind == PLAN_PROJECT)
        plan = plan_child(plan);
    const Expr **list = plan->project.list.items;
    ck_assert(expr_equal(list[0], list[1]) && expr_hash(list[0]) == expr_hash(list[1]));
    ck_assert(!expr_equal(list[0], list[2]));
    ck_assert(expr_equal(list[3], list[3]) && !expr_equal(list[3], list[4]));
}

TEST(outer_references_are_what_a_tree_reads_and_does_not_define)
{
    const Expr *own = expr_new_column(cx, "own", &type_int4, NO_TYPMOD);
    const Expr *outer = expr_new_column(cx, "outer", &type_int4, NO_TYPMOD);
    const Plan *plan =
        plan_filter(cx, expr_compare(cx, COMPARE_EQ, own, outer), plan_values(cx, EXPRS(own), 0, (ExprList){0}));
    ColumnSet references = plan_outer_references(cx, plan);
    ck_assert(column_set_has(references, outer->column.id) && !column_set_has(references, own->column.id));
    ck_assert_ptr_null(plan_find_defect(cx, plan, references));
    ck_assert_ptr_nonnull(plan_find_defect(cx, plan, (ColumnSet){0}));
}

TEST(plans_print_as_trees)
{
    const Expr *a = expr_new_column(cx, "a", &type_int4, NO_TYPMOD), *one = expr_int(cx, &type_int4, 1);
    const Plan *left = plan_filter(cx, expr_compare(cx, COMPARE_GE, a, one), plan_values(cx, EXPRS(a), 1, EXPRS(one)));
    Buffer out = {cx->arena};
    plan_print(cx, plan_join(cx, JOIN_LEFT, NULL, left, plan_one_row(cx)), &out);
    ck_assert_str_eq(buffer_string(&out), "Join LeftOuter\n"
                                          ":- Filter (a#1 >= 1)\n"
                                          ":  +- LocalRelation [a#1], [1]\n"
                                          "+- OneRowRelation\n");
}

static const Plan *count_down(Context *context, const Plan *limit, void *offers)
{
    ++*(int *)offers;
    int64_t count = limit->limit.count->literal.value.integer;
    return count ? plan_limit(cx, expr_int(cx, &type_int8, count - 1), NULL, plan_child(limit)) : limit;
}

TEST(a_batch_runs_once_or_until_nothing_changes)
{
    const Rule rule = {"CountDown", KIND(PLAN_LIMIT), count_down};
    const Plan *plan = plan_limit(cx, expr_int(cx, &type_int8, 3), NULL, plan_one_row(cx));
    int offers = 0;
    const Plan *once = rules_run(cx, &(RuleBatch){"Once", ONCE, RULES(&rule)}, 1, plan, &offers);
    ck_assert_int_eq(once->limit.count->literal.value.integer, 2);
    const Plan *settled = rules_run(cx, &(RuleBatch){"Settle", FIXED_POINT, RULES(&rule)}, 1, once, &offers);
    ck_assert_int_eq(settled->limit.count->literal.value.integer, 0);
    ck_assert_int_eq(offers, 4);
    ck_assert_ptr_eq(plan_child(settled), plan_child(plan));
}
