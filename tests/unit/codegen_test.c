/* Compiled programs against a plain interpreter, on random expressions and columns of every form. */
#include "engine/codegen/program.h"
#include "engine/functions/registry.h"
#include "tests/unit/harness.h"
#include "tests/unit/random_vector.h"

enum { COLUMNS = 2 * SAMPLE_KIND_COUNT };

/* Column i has kind i / 2, and NULLs if i is odd. */
typedef struct Table {
    Vector vectors[COLUMNS];
    ExprList columns;
    size_t rows;
} Table;

static Table random_table(size_t rows)
{
    Table table = {.rows = rows};
    for (size_t i = 0; i < COLUMNS; i++) {
        table.vectors[i] = random_vector((SampleKind)(i / 2), rows, i % 2);
        table.vectors[i].lasting = true;
        list_push(cx->arena, &table.columns, expr_new_column(cx, "c", table.vectors[i].type, NO_TYPMOD));
    }
    return table;
}

static Batch *batch_of(const Table *table)
{
    Batch *batch = batch_create(cx->arena, table->rows, COLUMNS);
    for (size_t i = 0; i < COLUMNS; i++)
        batch_set(batch, i, table->vectors[i]);
    return batch;
}

static size_t random_below(size_t limit)
{
    return random_next() % limit;
}

static const Expr *random_condition(const Table *table, int depth);

static const Expr *random_value(const Table *table, const Type *type, int depth)
{
    size_t column = random_below(COLUMNS);
    while (table->vectors[column].type != type)
        column = random_below(COLUMNS);
    switch (random_below(depth > 0 ? 7 : 4)) {
    case 0:
    case 1:
        return table->columns.items[column];
    case 2:
    case 3:
        return expr_literal(cx, type, vector_datum(&table->vectors[column], random_below(table->rows)));
    case 4:
        return expr_coalesce(cx, EXPRS(random_value(table, type, depth - 1), random_value(table, type, depth - 1)));
    default:
        return expr_case(cx, EXPRS(random_condition(table, depth - 1), random_value(table, type, depth - 1),
                                   random_condition(table, depth - 1), random_value(table, type, 0),
                                   random_value(table, type, depth - 1)));
    }
}

static const Expr *random_condition(const Table *table, int depth)
{
    const Type *type = table->vectors[random_below(COLUMNS)].type;
    const Expr *value = random_value(table, type, depth - 1);
    const Expr *a = random_value(table, type, depth - 1), *b = random_value(table, type, 0);
    switch (random_below(depth > 0 ? 8 : 5)) {
    case 0:
        return expr_is_null(cx, value);
    case 1:
        return expr_make(
            cx, &(Expr){EXPR_IN, .type = &type_bool, .args = EXPRS(value, a, b, random_value(table, type, 0))});
    case 2:
        return expr_and(cx, EXPRS(expr_compare(cx, COMPARE_GE, value, a), expr_compare(cx, COMPARE_LT, value, b)));
    case 5:
        return expr_not(cx, random_condition(table, depth - 1));
    case 6:
        return expr_and(cx, EXPRS(random_condition(table, depth - 1), random_condition(table, depth - 1)));
    case 7:
        return expr_or(cx, EXPRS(random_condition(table, depth - 1), random_condition(table, depth - 1)));
    default:
        return expr_compare(cx, (Comparison)random_between(COMPARE_EQ, COMPARE_NOT_DISTINCT), value, a);
    }
}

static Datum truth(bool value)
{
    return (Datum){value_int(value)};
}

static bool is(Datum datum, bool value)
{
    return !datum.is_null && datum.value.integer == value;
}

static Datum compared(const Type *type, Comparison comparison, Datum a, Datum b)
{
    int order = a.is_null || b.is_null ? a.is_null - b.is_null : type->compare(type, a.value, b.value);
    const bool answers[] = {
        [COMPARE_EQ] = order == 0, order != 0, order<0, order <= 0, order> 0, order >= 0, order != 0, order == 0};
    return (a.is_null || b.is_null) && comparison < COMPARE_DISTINCT ? DATUM_NULL : truth(answers[comparison]);
}

/* AND, or OR if `decisive` is true. */
static Datum joined(Datum a, Datum b, bool decisive)
{
    return is(a, decisive) || is(b, decisive) ? truth(decisive) : a.is_null ? a : b;
}

static Datum interpret(const Table *table, const Expr *expr, size_t row)
{
    if (expr->kind == EXPR_LITERAL)
        return expr->literal;
    if (expr->kind == EXPR_COLUMN)
        return vector_datum(&table->vectors[exprs_find_column(table->columns, expr->column.id)], row);
    const Expr *const *args = expr->args.items;
    Datum first = interpret(table, args[0], row), result = expr->kind == EXPR_IN ? truth(false) : first;
    switch (expr->kind) {
    case EXPR_IS_NULL:
        return truth(first.is_null);
    case EXPR_NOT:
        return first.is_null ? first : truth(!first.value.integer);
    case EXPR_COMPARE:
        return compared(args[0]->type, expr->comparison, first, interpret(table, args[1], row));
    case EXPR_COALESCE:
        return first.is_null ? interpret(table, args[1], row) : first;
    case EXPR_CASE:
        return interpret(table, args[is(first, true) ? 1 : is(interpret(table, args[2], row), true) ? 3 : 4], row);
    default:
        for (size_t i = 1; i < expr->args.count; i++) {
            Datum next = interpret(table, args[i], row);
            next = expr->kind == EXPR_IN ? compared(args[0]->type, COMPARE_EQ, first, next) : next;
            result = joined(result, next, expr->kind != EXPR_AND);
        }
        return result;
    }
}

static const char *printed(const Expr *expr)
{
    Buffer out = {cx->arena};
    expr_print(cx, expr, &out);
    return buffer_string(&out);
}

static bool identical(const Type *type, Datum a, Datum b)
{
    if (type->storage == STORAGE_NUMERIC && numeric_scale(a.value.numeric) != numeric_scale(b.value.numeric))
        return a.is_null && b.is_null;
    return is(compared(type, COMPARE_NOT_DISTINCT, a, b), true);
}

static Evaluator *evaluator_of(const Program *program, const External *externals)
{
    assert_ok(program);
    return evaluator_create(cx, program_bind(cx, program, externals));
}

static const size_t batch_sizes[] = {1, 63, 130, 700, BATCH_ROWS};
enum { EXPRESSIONS = 40 };

LOOP_TEST(projections_agree_with_an_interpreter, COUNT_OF(batch_sizes))
{
    Table table = random_table(batch_sizes[_i]);
    do {
        for (int round = 0; round < EXPRESSIONS; round++) {
            const Expr *expr = round % 2 ? random_condition(&table, 3)
                                         : random_value(&table, table.vectors[random_below(COLUMNS)].type, 3);
            Batch *output = evaluator_project(evaluator_of(program_compile(cx, EXPRS(expr), table.columns), NULL), cx,
                                              batch_of(&table));
            assert_ok(output);
            const Vector *vector = batch_column(output, 0);
            for (size_t row = 0; row < table.rows; row++)
                if (!identical(expr->type, vector_datum(vector, row), interpret(&table, expr, row)) ||
                    (vector_has_ints(vector) &&
                     (vector_int(vector, row) < vector->min || vector_int(vector, row) > vector->max)))
                    ck_abort_msg("row %zu of %.900s", row, printed(expr));
        }
    } while (next_isa());
}

/* One evaluator sees several masks, so that it reorders its terms. */
LOOP_TEST(filters_agree_with_an_interpreter, COUNT_OF(batch_sizes))
{
    Table table = random_table(batch_sizes[_i]);
    do {
        for (int round = 0; round < EXPRESSIONS; round++) {
            const Expr *condition = random_condition(&table, 3);
            Evaluator *evaluator = evaluator_of(program_compile_filter(cx, condition, table.columns), NULL);
            for (size_t step = 1; step <= 25; step *= 5) {
                uint64_t mask[BATCH_WORDS] = {0};
                for (size_t row = 0; row < table.rows; row += step)
                    mask_set(mask, row);
                assert_ok(evaluator_filter(evaluator, cx, batch_of(&table), mask));
                for (size_t row = 0; row < table.rows; row++)
                    if (mask_test(mask, row) != (row % step == 0 && is(interpret(&table, condition, row), true)))
                        ck_abort_msg("row %zu of %.900s", row, printed(condition));
            }
        }
    } while (next_isa());
}

static size_t calls;

static bool counted_identity(Call *call, const Value *args, Value *result)
{
    calls++;
    *result = args[0];
    return true;
}

static const Function counted = {"counted", {&type_any}, &type_any, STRICT, counted_identity};

static const Expr *count_calls(const Expr *operand)
{
    calls = 0;
    return expr_call(cx, &counted, operand->type, EXPRS(operand));
}

TEST(equal_subexpressions_and_constants_are_computed_once)
{
    Table table = random_table(100);
    const Expr *column = table.columns.items[0], *one = expr_int(cx, column->type, 1);
    ExprList exprs = EXPRS(count_calls(column), expr_compare(cx, COMPARE_LT, count_calls(column), count_calls(one)));
    Evaluator *evaluator = evaluator_of(program_compile(cx, exprs, table.columns), NULL);
    assert_ok(evaluator_project(evaluator, cx, batch_of(&table)));
    assert_ok(evaluator_project(evaluator, cx, batch_of(&table)));
    ck_assert_uint_eq(calls, 2 * table.rows + 1);
}

TEST(threads_share_the_results_for_a_dictionary)
{
    Table table = random_table(BATCH_ROWS);
    size_t coded = 2 * SAMPLE_CODED_TEXTS;
    BoundProgram *bound =
        program_bind(cx, program_compile(cx, EXPRS(count_calls(table.columns.items[coded])), table.columns), NULL);
    const Vector *first = batch_column(evaluator_project(evaluator_create(cx, bound), cx, batch_of(&table)), 0);
    const Vector *second = batch_column(evaluator_project(evaluator_create(cx, bound), cx, batch_of(&table)), 0);
    ck_assert_uint_eq(calls, table.vectors[coded].dictionary->count);
    ck_assert_ptr_nonnull(first->dictionary);
    ck_assert_ptr_eq(first->dictionary, second->dictionary);
}

TEST(a_failed_external_raises_its_error_only_for_a_row_that_needs_it)
{
    Table table = random_table(10);
    const Expr *outer = expr_new_column(cx, "outer", &type_bool, NO_TYPMOD);
    External failed = {.error = &(Error){SQLSTATE_CARDINALITY_VIOLATION, "more than one row"}};
    Evaluator *evaluator = evaluator_of(program_compile_filter(cx, outer, table.columns), &failed);
    assert_ok(evaluator_filter(evaluator, cx, batch_of(&table), (uint64_t[BATCH_WORDS]){0}));
    assert_fails(evaluator_filter(evaluator, cx, batch_of(&table), (uint64_t[BATCH_WORDS]){1}),
                 SQLSTATE_CARDINALITY_VIOLATION);
}
