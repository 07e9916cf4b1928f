#include "tests/unit/mock_plans.h"
#include "engine/analyzer/analyzer.h"
#include "engine/parser/parser.h"
#include "tests/unit/harness.h"
#include <ctype.h>

typedef struct MockTable {
    Relation relation;
    Statistics statistics;
} MockTable;

static const Statistics *mock_statistics(Context *context, const Relation *relation, const ScanRequest *request)
{
    return &((const MockTable *)relation)->statistics;
}

static const RelationKind mock_kind = {"Mock", .statistics = mock_statistics};

#define UP_TO(count, ...) \
    ((ColumnStatistics){.known = true, .distinct = (count), .has_range = true, .min = 1, .max = (count), __VA_ARGS__})
#define KEY(count) UP_TO(count, .no_nulls = true, .unique = true, .ascending = true)
#define TEXTS(count) ((ColumnStatistics){.known = true, .distinct = (count)})
#define TABLE(name, rows, ...)       \
    ((MockTable){{&mock_kind, name}, \
                 {rows, arena_copy(cx->arena, (ColumnStatistics[6]){__VA_ARGS__}, 6 * sizeof(ColumnStatistics))}})

/* The tables are analyzed as WITH queries, whose readers then become scans. */
static const char declarations[] = "WITH fact (id, d, e, n, x, note) AS (VALUES (1, 1, 1, 1, 1.0, '')),"
                                   "dim (id, name, kind, born) AS (VALUES (1, '', 1, date '2000-01-01')),"
                                   "tiny (id, name) AS (VALUES (1, ''))";
enum { TABLE_COUNT = 3 };

static const Plan *use_tables(Context *context, const Plan *node, void *argument)
{
    MockTable *table = argument, *end = table + TABLE_COUNT;
    if (node->kind != PLAN_WITH && node->kind != PLAN_SHARED)
        return node;
    while (table < end && strcmp(table->relation.name, node->shared.name) != 0)
        table++;
    if (table == end)
        return node;
    if (node->kind == PLAN_WITH)
        return plan_right(node);
    for (size_t i = table->relation.columns.count; i < node->output.count; i++)
        list_push(cx->arena, &table->relation.columns,
                  (Field){node->output.items[i]->column.name, node->output.items[i]->type, NO_TYPMOD});
    return plan_make(cx, &(Plan){PLAN_SCAN, .output = node->output, .scan = {&table->relation, node->shared.columns}});
}

const Plan *plan_of(const char *sql)
{
    MockTable tables[TABLE_COUNT] = {
        TABLE("fact", 1e6, KEY(1000000), UP_TO(1000, .no_nulls = true), UP_TO(10, .no_nulls = true),
              UP_TO(100, .null_fraction = 0.1), TEXTS(5000), TEXTS(500000)),
        TABLE("dim", 1000, KEY(1000), TEXTS(900), UP_TO(20, .no_nulls = true), TEXTS(300)),
        TABLE("tiny", 10, KEY(10), TEXTS(10)),
    };
    StatementList statements = {0};
    assert_ok(parse_script(cx, text_of(format(cx, "%s (SELECT * FROM (%s) query)", declarations, sql)), &statements));
    const Plan *plan = analyze_query(cx, NEW(cx->arena, Analysis), statements.items[0]->query);
    assert_ok(plan);
    return plan_transform_up(cx, plan, use_tables, arena_copy(cx->arena, tables, sizeof(tables)));
}

const char *expr_text(const Expr *expr)
{
    Buffer printed = {cx->arena}, bare = {cx->arena};
    expr_print(cx, expr_unaliased(expr), &printed);
    for (const char *c = buffer_string(&printed); *c; c++) {
        if (*c != '#')
            buffer_add_char(&bare, *c);
        for (bool in_id = *c == '#'; in_id && isdigit(c[1]);)
            c++;
    }
    return buffer_string(&bare);
}

static const char *joined(ExprList list)
{
    const char *text = "";
    FOR_EACH (expr, list)
        text = format(cx, "%s%s%s", text, *text ? ", " : "", expr_text(expr));
    return text;
}

static const char *label(const Plan *plan)
{
    static const char *const names[PLAN_KIND_COUNT] = {
        [PLAN_WINDOW] = "Window", [PLAN_GENERATE] = "Generate",      [PLAN_SORT] = "Sort",
        [PLAN_LIMIT] = "Limit",   [PLAN_DISTINCT_ON] = "DistinctOn", [PLAN_SET_OPERATION] = "Union",
        [PLAN_WITH] = "With",     [PLAN_RECURSIVE] = "Recursive",    [PLAN_SHARED] = "shared"};
    switch (plan->kind) {
    case PLAN_SCAN:
        return plan->scan.relation->name;
    case PLAN_VALUES:
        return plan->values.rows ? "values" : "empty";
    case PLAN_FILTER:
        return format(cx, "Filter[%s]", expr_text(plan->filter.condition));
    case PLAN_JOIN:
        return format(cx, "%s%s", plan->join.dependent ? "Dependent" : "", join_kind_name(plan->join.kind));
    case PLAN_AGGREGATE:
        return format(cx, "Group[%s; %s]", joined(plan->aggregate.keys), joined(plan->aggregate.calls));
    default:
        return names[plan->kind];
    }
}

const char *outline(const Plan *plan)
{
    if (plan->kind == PLAN_PROJECT)
        return outline(plan_child(plan));
    const char *text = label(plan);
    for (size_t i = 0; i < plan->children.count; i++)
        text = format(cx, "%s%s%s", text, i ? ", " : "(", outline(plan->children.items[i]));
    return plan->children.count ? format(cx, "%s)", text) : text;
}
