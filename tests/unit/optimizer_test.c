/* For each rule, queries that it must change and queries that it must leave. */
#include "engine/optimizer/estimate.h"
#include "engine/optimizer/optimizer.h"
#include "tests/unit/harness.h"
#include "tests/unit/mock_plans.h"

typedef struct Case {
    const char *sql, *expected;
} Case;

static const Plan *optimized(const char *sql)
{
    const Plan *plan = optimize(cx, plan_of(sql), NULL);
    ck_assert_msg(plan, "%s: %s", cx->error.message, cx->error.detail);
    return plan;
}

#define PLAN_TEST(name, ...)                                                                   \
    static const Case name##_cases[] = {__VA_ARGS__};                                          \
    LOOP_TEST(name, COUNT_OF(name##_cases))                                                    \
    {                                                                                          \
        ck_assert_str_eq(outline(optimized(name##_cases[_i].sql)), name##_cases[_i].expected); \
    }

static const Case expressions[] = {
    {"id + (1 + 2)", "(id + 3)"},
    {"id + NULL", "null"},
    {"CASE WHEN 1 = 0 THEN 1 / 0 WHEN id = 1 THEN 2 WHEN true THEN 3 ELSE 1 / 0 END",
     "CASE WHEN (id = 1) THEN 2 ELSE 3 END"},
    {"coalesce(NULL, id, 3, 1 / 0)", "coalesce(id, 3)"},
    {"id > 1 AND true AND id > 1", "(id > 1)"},
    {"id > 1 AND NULL", "((id > 1) AND null)"},
    {"NOT (id < 3 OR kind = 1)", "((id >= 3) AND (kind <> 1))"},
    {"(id = kind AND id < 3) OR (id = kind AND kind > 9)", "((id = kind) AND ((id < 3) OR (kind > 9)))"},
    {"id = 1 OR id = 2 OR id IN (3, 4)", "id IN (1, 2, 3, 4)"},
    {"\"extract\"('month', born) = 2", "(extract('month', born) = 2)"},
    {"\"extract\"('year', born) = 2000", "((born >= '2000-01-01') AND (born < '2001-01-01'))"},
    {"id = id", "(id = id)"},
    {"3 < id", "(id > 3)"},
    {"id < 2.5", "(id <= 2)"},
    {"id >= -2.5", "(id > -3)"},
    {"id = 2.5", "(cast(id as numeric) = 2.5)"},
    {"born < date '2000-01-01' + '1 day'::\"interval\"", "(born < '2000-01-02')"},
    {"born < '2000-01-01 12:00'::\"timestamp\"", "(born <= '2000-01-01')"},
};

LOOP_TEST(expressions_are_simplified, COUNT_OF(expressions))
{
    const Plan *plan = optimized(format(cx, "SELECT %s FROM dim", expressions[_i].sql));
    ck_assert_str_eq(expr_text(plan->project.list.items[0]), expressions[_i].expected);
}

TEST(a_constant_that_fails_fails_the_statement_unless_it_is_unused)
{
    assert_fails(optimize(cx, plan_of("SELECT 1 / 0 FROM dim"), NULL), "22012");
    ck_assert_str_eq(outline(optimized("SELECT id FROM (SELECT id, 1 / 0 FROM dim) s")), "dim");
}

TEST(scans_keep_only_the_columns_that_are_read)
{
    const Plan *plan = optimized("SELECT count(*) FROM (SELECT * FROM fact ORDER BY id LIMIT 5) s WHERE n = 1");
    while (plan->kind != PLAN_SCAN)
        plan = plan_child(plan);
    ck_assert_uint_eq(plan->output.count, 2);
    ck_assert_int_eq(plan->scan.columns[1], 3);
}

/* clang-format off */
PLAN_TEST(filters_sink_where_their_meaning_allows,
    {"SELECT * FROM (SELECT id + 1 a FROM dim) s WHERE a > 3", "Filter[((id + 1) > 3)](dim)"},
    {"SELECT * FROM (SELECT random() a FROM dim) s WHERE a > 3", "Filter[(a > 3)](dim)"},
    {"SELECT * FROM (SELECT id FROM dim LIMIT 9) s WHERE id > 3", "Filter[(id > 3)](Limit(dim))"},
    {"SELECT d FROM fact GROUP BY d HAVING d > 3 AND count(*) > 1",
     "Filter[(count > 1)](Group[d; count(*)](Filter[(d > 3)](fact)))"},
    {"SELECT * FROM (SELECT d, n, rank() OVER (PARTITION BY d ORDER BY n) FROM fact) s WHERE d = 1 AND n = 2",
     "Filter[(n = 2)](Window(Filter[(d = 1)](fact)))"},
    {"SELECT * FROM (SELECT id, 1 k FROM dim UNION ALL SELECT id, 2 FROM tiny) s WHERE k = 2 AND id > 3",
     "Filter[(id > 3)](tiny)"},
    {"SELECT * FROM dim LEFT JOIN tiny ON kind = tiny.id AND kind > 3 AND tiny.name = 'a'",
     "LeftOuter(dim, Filter[(name = 'a')](tiny))"})

PLAN_TEST(filters_are_inferred,
    {"SELECT * FROM fact, dim WHERE d = dim.id AND dim.id < 9", "Inner(Filter[(d < 9)](fact), Filter[(id < 9)](dim))"},
    {"SELECT * FROM fact, dim WHERE d = dim.id AND (n = 1 AND kind = 2 OR n = 3 AND kind = 4)",
     "Inner(Filter[n IN (1, 3)](fact), Filter[kind IN (2, 4)](dim))"},
    {"SELECT * FROM fact, dim WHERE d = dim.id AND (n = 1 OR kind = 4)", "Inner(fact, dim)"})

PLAN_TEST(outer_joins_are_simplified,
    {"SELECT * FROM fact LEFT JOIN dim ON d = dim.id WHERE kind > 1", "Inner(fact, Filter[(kind > 1)](dim))"},
    {"SELECT * FROM fact LEFT JOIN dim ON d = dim.id WHERE coalesce(kind, 2) > 1",
     "Filter[(coalesce(kind, 2) > 1)](LeftOuter(fact, dim))"},
    {"SELECT * FROM fact FULL JOIN dim ON d = dim.id WHERE kind > 1", "LeftOuter(Filter[(kind > 1)](dim), fact)"},
    {"SELECT * FROM fact LEFT JOIN dim ON d = dim.id WHERE dim.id IS NULL", "LeftAnti(fact, dim)"},
    {"SELECT n FROM fact LEFT JOIN dim ON d = dim.id", "fact"},
    {"SELECT n FROM fact LEFT JOIN dim ON d = kind", "LeftOuter(fact, dim)"})

PLAN_TEST(empty_inputs_remove_what_is_above_them,
    {"SELECT * FROM fact, dim WHERE false", "empty"},
    {"SELECT * FROM fact LEFT JOIN dim ON false", "fact"},
    {"SELECT count(*) FROM fact WHERE false", "Group[; count(*)](empty)"})

PLAN_TEST(with_queries_are_inlined_unless_costly_and_repeated,
    {"WITH w AS (SELECT DISTINCT d FROM fact) SELECT * FROM w", "Group[d; ](fact)"},
    {"WITH w AS (SELECT id FROM tiny) SELECT * FROM w a, w b", "Inner(tiny, tiny)"},
    {"WITH w AS MATERIALIZED (SELECT id FROM tiny) SELECT * FROM w", "With(tiny, shared)"},
    {"WITH w AS (SELECT random() FROM tiny) SELECT * FROM w a, w b", "With(tiny, Inner(shared, shared))"},
    {"WITH w AS (SELECT DISTINCT d FROM fact) SELECT * FROM w a, w b WHERE a.d = 1 AND b.d = 2",
     "With(Group[d; ](Filter[d IN (1, 2)](fact)), Inner(Filter[(d = 1)](shared), Filter[(d = 2)](shared)))"})

PLAN_TEST(subqueries_become_joins,
    {"SELECT * FROM dim WHERE id IN (SELECT d FROM fact)", "LeftSemi(dim, fact)"},
    {"SELECT * FROM dim WHERE id NOT IN (SELECT d FROM fact)", "LeftAnti(dim, fact)"},
    {"SELECT * FROM dim WHERE id NOT IN (SELECT n FROM fact)", "Filter[NOT exists](LeftMark(dim, fact))"},
    {"SELECT * FROM dim WHERE NOT EXISTS (SELECT FROM fact WHERE d = dim.id AND n > kind)", "LeftAnti(dim, fact)"},
    {"SELECT (SELECT name FROM dim WHERE id = d) FROM fact", "LeftOuter(fact, dim)"},
    {"SELECT (SELECT name FROM dim WHERE kind = d) FROM fact", "LeftSingle(fact, dim)"},
    {"SELECT (SELECT max(n) FROM fact) FROM dim", "dim"})

PLAN_TEST(correlation_is_unnested,
    {"SELECT (SELECT count(*) FROM fact WHERE d = dim.id) FROM dim", "LeftOuter(dim, Group[d; count(*)](fact))"},
    {"SELECT (SELECT max(n) FROM fact WHERE d < kind) FROM dim",
     "LeftOuter(dim, Group[kind; max(partial)](Inner(Group[d; max(n)](fact), Group[kind; ](dim))))"},
    {"SELECT (SELECT n FROM fact WHERE d = dim.id ORDER BY x LIMIT 1) FROM dim", "LeftOuter(dim, DistinctOn(Sort(fact)))"},
    {"SELECT * FROM tiny, generate_series(1, id)", "Generate(tiny)"},
    {"SELECT (SELECT n FROM fact WHERE random() < kind LIMIT 1) FROM dim",
     "DependentLeftOuter(dim, Limit(Filter[(cast(kind as double precision) > random())](fact)))"})

PLAN_TEST(set_operations_and_grouping_sets_are_expanded,
    {"SELECT d FROM fact UNION SELECT kind FROM dim UNION SELECT id FROM tiny", "Group[d; ](Union(fact, dim, tiny))"},
    {"SELECT kind FROM dim EXCEPT SELECT d FROM fact", "Group[kind; ](LeftAnti(dim, fact))"},
    {"SELECT max(n) FROM fact GROUP BY ROLLUP (d, e)",
     "With(Group[d, e; max(n)](fact), With(Group[d; max(max)](shared), Union(shared, shared, Group[; max(max)](shared))))"},
    {"SELECT stddev(n) FROM fact GROUP BY ROLLUP (d)",
     "Union(Group[d; stddev(n)](fact), Group[; stddev(n)](fact))"})

PLAN_TEST(aggregates_take_their_cheapest_form,
    {"SELECT avg(d), sum(d), count(n), count(*) FROM fact", "Group[; sum(d), count(n), count(*)](fact)"},
    {"SELECT count(DISTINCT n), max(d) FROM fact", "Group[; count(n), max(partial)](Group[n; max(d)](fact))"},
    {"SELECT count(DISTINCT n), count(DISTINCT d) FROM fact",
     "Group[; any_value(count), any_value(count)](Union(Group[; count(n)](Group[n; ](fact)), Group[; count(d)](Group[d; ](fact))))"},
    {"SELECT sum(n + 1), sum(n + 2) FROM fact", "Group[; sum(n), count(n)](fact)"},
    {"SELECT sum(n + 2147483600) FROM fact", "Group[; sum((n + 2147483600))](fact)"},
    {"SELECT id, sum(n) FROM fact GROUP BY id", "fact"},
    {"SELECT d, name, stddev(n) FROM fact, dim WHERE d = dim.id GROUP BY d, name",
     "Group[d; stddev(n), dependent_value(name)](Inner(fact, dim))"},
    {"SELECT name, sum(x) FROM fact, dim WHERE d = dim.id GROUP BY name",
     "Group[name; sum(partial)](Inner(Group[d; sum(x)](fact), dim))"},
    {"SELECT name, sum(1 / n) FROM fact, dim WHERE d = dim.id GROUP BY name", "Group[name; sum((1 / n))](Inner(fact, dim))"},
    {"SELECT * FROM (SELECT max(n) FROM fact) a, (SELECT max(n) FROM fact) b",
     "With(Group[; max(n)](fact), Inner(shared, shared))"})

PLAN_TEST(sorts_and_limits_do_no_more_than_is_seen,
    {"SELECT count(*) FROM (SELECT * FROM fact ORDER BY n) s", "Group[; count(*)](fact)"},
    {"SELECT * FROM fact WHERE n = 1 ORDER BY id, d", "Filter[(n = 1)](fact)"},
    {"SELECT * FROM fact ORDER BY id DESC", "Sort(fact)"},
    {"SELECT array_agg(d) FROM (SELECT * FROM fact ORDER BY n) s", "Group[; array_agg(d)](Sort(fact))"},
    {"SELECT * FROM fact LEFT JOIN dim ON d = kind ORDER BY n LIMIT 5", "Limit(Sort(LeftOuter(Limit(Sort(fact)), dim)))"},
    {"SELECT * FROM fact JOIN dim ON d = kind ORDER BY n LIMIT 5", "Limit(Sort(Inner(fact, dim)))"})

PLAN_TEST(joins_make_no_needless_pairs,
    {"SELECT DISTINCT a.name FROM dim a, dim b WHERE a.kind = b.kind", "Group[name; ](LeftSemi(dim, dim))"},
    {"SELECT * FROM dim WHERE kind > ALL (SELECT n FROM fact)", "LeftAnti(dim, Group[isnull(n); max(n)](fact))"},
    {"SELECT id FROM fact WHERE n < ANY (SELECT kind FROM dim)",
     "With(Group[; max(kind)](dim), Filter[(n < scalar-subquery)](fact))"},
    {"SELECT * FROM dim WHERE EXISTS (SELECT FROM fact WHERE n > kind AND d < dim.id)", "LeftSemi(dim, fact)"},
    {"SELECT * FROM fact, dim WHERE d = dim.id OR n = kind",
     "With(fact, With(dim, Union(Inner(shared, shared), Inner(shared, shared))))"},
    {"SELECT * FROM fact, dim WHERE d = dim.id OR n > kind", "Inner(fact, dim)"},
    {"SELECT a.name FROM dim a, dim b WHERE a.kind = b.kind", "Inner(dim, dim)"},
    {"SELECT id FROM fact, (SELECT max(kind) top FROM dim) m WHERE n > top",
     "With(Group[; max(kind)](dim), Filter[(n > scalar-subquery)](fact))"})

PLAN_TEST(joins_are_ordered_by_cost,
    {"SELECT * FROM tiny, dim, fact WHERE d = dim.id AND e = tiny.id AND kind = 1",
     "Inner(Inner(fact, Filter[(kind = 1)](dim)), tiny)"},
    {"SELECT * FROM fact, dim, tiny WHERE d = dim.id AND kind = tiny.id", "Inner(fact, Inner(dim, tiny))"},
    {"SELECT * FROM fact, dim WHERE d = dim.id AND kind IN (SELECT id FROM tiny)", "Inner(fact, LeftSemi(dim, tiny))"})
/* clang-format on */

TEST(an_operand_of_a_small_side_is_computed_before_the_join)
{
    const Plan *plan = optimized("SELECT x FROM fact, dim WHERE d = dim.id AND x > kind * 1.5 AND n > 10 / kind");
    while (plan->kind != PLAN_JOIN)
        plan = plan_child(plan);
    ck_assert_str_eq(expr_text(plan->join.condition), "((d = id) AND (x > operand) AND (n > (10 / kind)))");
}

static const Plan *assert_keyed(Context *context, const Plan *node, void *joins)
{
    ck_assert(node->kind != PLAN_JOIN || node->join.condition);
    *(int *)joins += node->kind == PLAN_JOIN;
    return node;
}

TEST(tables_that_only_outer_columns_connect_make_no_cross_product)
{
    int joins = 0;
    const Plan *plan = optimized("SELECT (SELECT a.name FROM dim a, dim b WHERE a.kind = d AND b.kind = e) FROM fact");
    assert_ok(plan_transform_up(cx, plan, assert_keyed, &joins));
    ck_assert_int_gt(joins, 1);
}

TEST(a_long_chain_is_joined_without_cross_products)
{
    enum { TABLES = 101, STRIDE = 37 };
    const char *from = "dim t0", *where = "true";
    for (int i = 1; i < TABLES; i++) {
        from = format(cx, "%s, dim t%d", from, i * STRIDE % TABLES);
        where = format(cx, "%s AND t%d.kind = t%d.id", where, i - 1, i);
    }
    int joins = 0;
    assert_ok(
        plan_transform_up(cx, optimized(format(cx, "SELECT 1 FROM %s WHERE %s", from, where)), assert_keyed, &joins));
    ck_assert_int_eq(joins, TABLES - 1);
}

static const struct {
    const char *sql;
    double rows;
} estimates[] = {
    {"SELECT * FROM fact WHERE d = 7", 1000},
    {"SELECT * FROM fact WHERE d BETWEEN 101 AND 200", 100000},
    {"SELECT * FROM fact WHERE n IS NULL", 100000},
    {"SELECT * FROM fact, dim WHERE d = dim.id AND kind = 1", 50000},
    {"SELECT * FROM fact WHERE d IN (SELECT id FROM dim WHERE kind < 3)", 100000},
    {"SELECT DISTINCT d, e FROM fact", 10000},
    {"SELECT DISTINCT name, kind, born FROM fact, dim WHERE d = dim.id", 1000},
};

LOOP_TEST(estimates_follow_the_statistics, COUNT_OF(estimates))
{
    double rows = estimate_rows(estimator_create(cx), optimized(estimates[_i].sql));
    ck_assert_double_eq_tol(rows, estimates[_i].rows, estimates[_i].rows / 10);
}
