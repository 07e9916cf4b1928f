/* The fraction of rows that a condition keeps: from a table's sample where there is one, else from ranges and counts.
 */
#include "engine/codegen/program.h"
#include "engine/optimizer/facts.h"
#include "engine/optimizer/statistics.h"
#include "engine/types/numeric/numeric.h"
#include <math.h>

static const double unknown_inequality = 0.3, unknown_condition = 0.25;

const Expr *restricted_column(const Expr *term)
{
    const Expr *test = term->kind == EXPR_NOT ? term->args.items[0] : term;
    if (test->kind != EXPR_COMPARE && test->kind != EXPR_IN && test->kind != EXPR_IS_NULL)
        return NULL;
    if (exprs_any(exprs_slice(test->args, 1, test->args.count - 1), EXPR_HAS_COLUMN))
        return NULL;
    return test->args.items[0]->kind == EXPR_COLUMN ? test->args.items[0] : NULL;
}

static bool literal_number(const Expr *expr, double *number)
{
    if (expr->kind != EXPR_LITERAL || expr->literal.is_null)
        return false;
    Value value = expr->literal.value;
    *number = expr->type->storage == STORAGE_NUMERIC ? numeric_to_double(value.numeric) : (double)value.integer;
    return (expr->type->storage == STORAGE_INT || expr->type->storage == STORAGE_NUMERIC) && isfinite(*number);
}

/* Of the values that are not NULL. */
static double restrict_range(ColumnEstimate *column, Comparison comparison, const Expr *bound)
{
    double number;
    if (!column->has_range || !literal_number(bound, &number))
        return unknown_inequality;
    double width = column->max - column->min + column->step;
    if (comparison == COMPARE_LT || comparison == COMPARE_LE)
        column->max = fmax(column->min, fmin(column->max, comparison == COMPARE_LT ? number - column->step : number));
    else
        column->min = fmin(column->max, fmax(column->min, comparison == COMPARE_GT ? number + column->step : number));
    return (column->max - column->min + column->step) / width;
}

static double restrict_values(ColumnEstimate *column, const Expr *test)
{
    if (test->kind == EXPR_IN)
        return fmin(1, (double)(test->args.count - 1) / column->distinct);
    if (test->comparison == COMPARE_EQ || test->comparison == COMPARE_NOT_DISTINCT)
        return 1 / column->distinct;
    if (test->comparison == COMPARE_NE || test->comparison == COMPARE_DISTINCT)
        return 1 - 1 / fmax(2, column->distinct);
    return restrict_range(column, test->comparison, test->args.items[1]);
}

double column_estimate_restrict(ColumnEstimate *column, const Expr *term)
{
    bool negated = term->kind == EXPR_NOT;
    const Expr *test = negated ? term->args.items[0] : term;
    double present = 1 - column->null_fraction;
    column->null_fraction = 0;
    if (test->kind == EXPR_IS_NULL)
        return negated ? present : fmax(1 - present, 0.005);
    double kept = negated ? fmax(0.05, 1 - restrict_values(column, test)) : restrict_values(column, test);
    column->distinct = fmax(1, column->distinct * kept);
    column->domain = fmax(1, column->domain * kept);
    return present * kept;
}

static double of_conjunction(Estimator *estimator, PlanList inputs, ExprList terms)
{
    ExprList columns = {0};
    LIST(ColumnEstimate) estimates = {0};
    double kept = 1;
    FOR_EACH (term, terms) {
        const Expr *column = restricted_column(term);
        if (!column) {
            kept *= estimate_selectivity(estimator, inputs, term);
            continue;
        }
        if (exprs_find_column(columns, column->column.id) < 0) {
            list_push(estimator->cx.arena, &columns, column);
            list_push(estimator->cx.arena, &estimates, estimate_column(estimator, inputs, column));
        }
        kept *= column_estimate_restrict(&estimates.items[exprs_find_column(columns, column->column.id)], term);
    }
    return kept;
}

static double of_comparison(Estimator *estimator, PlanList inputs, const Expr *term)
{
    ColumnEstimate left = estimate_column(estimator, inputs, term->args.items[0]);
    if (term->kind != EXPR_COMPARE || !(term->args.items[1]->traits & EXPR_HAS_COLUMN))
        return column_estimate_restrict(&left, term);
    ColumnEstimate right = estimate_column(estimator, inputs, term->args.items[1]);
    double equal = estimate_key_selectivity(&(KeyPair){&left, &right}, 1);
    if (term->comparison == COMPARE_EQ || term->comparison == COMPARE_NOT_DISTINCT)
        return equal;
    return term->comparison == COMPARE_NE || term->comparison == COMPARE_DISTINCT ? fmax(0.5, 1 - equal) : 0.4;
}

double estimate_selectivity(Estimator *estimator, PlanList inputs, const Expr *condition)
{
    if (!condition)
        return 1;
    stack_check();
    switch (condition->kind) {
    case EXPR_LITERAL:
        return expr_is_bool(condition, true);
    case EXPR_AND:
        return of_conjunction(estimator, inputs, condition->args);
    case EXPR_OR: {
        double dropped = 1;
        FOR_EACH (branch, condition->args)
            dropped *= 1 - estimate_selectivity(estimator, inputs, branch);
        return 1 - dropped;
    }
    case EXPR_NOT:
        return fmax(0.05, 1 - estimate_selectivity(estimator, inputs, condition->args.items[0]));
    case EXPR_COMPARE:
    case EXPR_IN:
    case EXPR_IS_NULL:
        return condition->traits & EXPR_HAS_COLUMN ? of_comparison(estimator, inputs, condition) : 1;
    default:
        return condition->kind == EXPR_COLUMN ? 0.5 : unknown_condition;
    }
}

/* How many of the sample's rows pass; negative if the condition fails on one. */
static double count_in_sample(Context *cx, const Plan *scan, const Segment *sample, const Expr *condition)
{
    ExprList input = {0};
    Batch *batch = batch_create(cx->arena, sample->rows, scan->output.count);
    for (size_t i = 0; i < scan->output.count; i++) {
        int number = scan->scan.columns[i];
        if (number == ROW_ID_COLUMN || !sample->columns[number])
            continue;
        batch_set(batch, input.count, sample->columns[number]->vector);
        list_push(cx->arena, &input, scan->output.items[i]);
    }
    batch->width = input.count;
    const Program *program = program_compile_filter(cx, condition, input);
    if (!program || program_externals(program).count)
        return -1;
    uint64_t *mask = arena_lanes(cx->arena, BATCH_WORDS * sizeof(*mask));
    mask_fill(mask, sample->rows);
    BoundProgram *bound = program_bind(cx, program, NULL);
    if (!bound || !evaluator_filter(evaluator_create(cx, bound), cx, batch, mask))
        return -1;
    return (double)mask_count(mask, sample->rows);
}

static double of_sample(Estimator *estimator, const Plan *scan, const Expr *condition)
{
    enum { ENOUGH_HITS = 10 };
    const Statistics *statistics = scan_statistics(estimator, scan);
    Context scratch = context_fork(&estimator->cx, arena_child(estimator->cx.arena));
    double hits = count_in_sample(&scratch, scan, statistics->sample, condition);
    arena_free(scratch.arena);
    double sampled = (double)statistics->sample->rows;
    if (hits >= ENOUGH_HITS || (hits >= 0 && sampled >= statistics->rows))
        return hits / sampled;
    /* A few hits only bound the fraction. */
    double guess = estimate_selectivity(estimator, PLANS(scan), condition);
    return hits < 0 ? guess : fmax(hits / 2 / sampled, fmin(guess, (hits * 1.5 + 1) / sampled));
}

/* Whether the counts alone show that about one row passes, as in a look-up by key. */
static bool picks_one_row(Estimator *estimator, const Plan *scan, ExprList terms)
{
    FOR_EACH (term, terms)
        if (expr_is_comparison(term, COMPARE_EQ) && restricted_column(term) &&
            estimate_distinct(estimator, scan, restricted_column(term)) >= estimate_rows(estimator, scan))
            return true;
    return false;
}

static double of_filter(Estimator *estimator, const Plan *filter)
{
    enum { FEWEST_SAMPLED = 16 }; /* a table this small costs less to join badly than to sample */
    const Plan *child = plan_child(filter);
    const Segment *sample = child->kind == PLAN_SCAN ? scan_statistics(estimator, child)->sample : NULL;
    Context *cx = &estimator->cx;
    ExprList terms = expr_conjuncts(cx, filter->filter.condition), sampled = {0}, guessed = {0};
    if (!sample || sample->rows < FEWEST_SAMPLED || picks_one_row(estimator, child, terms))
        return of_conjunction(estimator, filter->children, terms);
    FOR_EACH (term, terms) {
        bool runs = !(term->traits & (EXPR_HAS_PARAMETER | EXPR_HAS_SUBQUERY | EXPR_VOLATILE));
        list_push(cx->arena, runs ? &sampled : &guessed, term);
    }
    double kept = of_conjunction(estimator, filter->children, guessed);
    return sampled.count ? kept * of_sample(estimator, child, expr_and(cx, sampled)) : kept;
}

double estimate_filter(Estimator *estimator, const Plan *filter)
{
    /* Remembered by the condition, which outlives the rewrites of the node around it. */
    const double *known = memo_find(&estimator->memo, filter->filter.condition);
    if (known)
        return *known;
    return memo_keep(estimator->cx.arena, &estimator->memo, filter->filter.condition, of_filter(estimator, filter));
}

/* How many values a key is drawn from, counting only those within the other key's range. */
static double key_space(const ColumnEstimate *key, const ColumnEstimate *other)
{
    double shared = 1;
    if (key->has_range && other->has_range)
        shared =
            (fmin(key->max, other->max) - fmax(key->min, other->min) + key->step) / (key->max - key->min + key->step);
    if (key->is_guessed && other->source) /* most joins are on a key of the smaller table */
        return fmin(key->domain * shared, other->source_rows);
    return fmax(key->distinct, key->domain * shared);
}

static bool same_sources(const KeyPair *a, const KeyPair *b)
{
    return a->left->source == b->left->source && a->right->source == b->right->source;
}

/* Several keys between the same two tables are seldom independent: most often they are the primary key of one.
 * That is the table with clearly more values, or else the smaller. */
static double composite_space(const KeyPair *keys, size_t count)
{
    double space = 1, widest = 1, left_values = 1, right_values = 1;
    for (size_t i = 0; i < count; i++) {
        if (!same_sources(&keys[i], keys))
            continue;
        double own = fmax(key_space(keys[i].left, keys[i].right), key_space(keys[i].right, keys[i].left));
        space *= own;
        widest = fmax(widest, own);
        left_values *= keys[i].left->domain;
        right_values *= keys[i].right->domain;
    }
    double left = keys->left->source_rows, right = keys->right->source_rows;
    double key_rows = left_values > 1.15 * right_values   ? left
                      : right_values > 1.15 * left_values ? right
                                                          : fmin(left, right);
    return fmax(widest, fmin(space, key_rows));
}

double estimate_key_selectivity(const KeyPair *keys, size_t count)
{
    double kept = 1;
    for (size_t i = 0; i < count; i++) {
        kept *= fmax(0.01, (1 - keys[i].left->null_fraction) * (1 - keys[i].right->null_fraction));
        size_t first = 0;
        while (!same_sources(&keys[first], &keys[i]))
            first++;
        if (first == i)
            kept /= composite_space(keys + i, count - i);
    }
    return kept;
}
