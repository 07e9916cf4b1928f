/* AND, OR and NOT, in three-valued logic on masks. Each term sees only the rows that the terms before it left
 * undecided, and the terms are kept in the order that decides the most rows for the least work. */
#include "engine/codegen/evaluator.h"

typedef struct Term {
    const Step *step;
    size_t place; /* in the expression */
    size_t rows_in, rows_out;
} Term;

typedef struct TermOrder {
    size_t runs;
    Term terms[];
} TermOrder;

/* Terms are measured in the first runs of each period, and put in order after each of those. */
enum { PERIOD = 64, MEASURED_RUNS = 4, MOST_TERMS_ORDERED = 64 };

/* The work spent for each row decided. */
static double term_rank(const Rows *rows, const Term *term)
{
    double cost = state_of(rows, term->step)->lookup ? COST_TEST : term->step->cost;
    double decided = ((double)(term->rows_in - term->rows_out) + 1) / ((double)term->rows_in + 2);
    return cost / decided;
}

/* The terms written before one that can fail may be its guards. */
static bool may_overtake(const Term *term, const Term *ahead)
{
    return !term->step->fallible || term->place < ahead->place;
}

static void order_terms(const Rows *rows, Term *terms, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        Term term = terms[i];
        double rank = term_rank(rows, &term);
        size_t at = i;
        for (; at > 0 && may_overtake(&term, &terms[at - 1]) && rank < term_rank(rows, &terms[at - 1]); at--)
            terms[at] = terms[at - 1];
        terms[at] = term;
    }
}

static TermOrder *term_order(Rows *rows, const Step *step)
{
    StepState *state = state_of(rows, step);
    if (!state->own) {
        TermOrder *order = arena_zeroed(rows->evaluator->arena, sizeof(*order) + step->args.count * sizeof(Term));
        for (size_t i = 0; i < step->args.count; i++)
            order->terms[i] = (Term){step->args.items[i], i};
        state->own = order;
    }
    return state->own;
}

/* Narrows `undecided` term by term: to the rows where every term is `wanted`, or else to those where none is. */
static bool run_terms(Rows *rows, const Step *step, bool wanted, bool every, uint64_t *undecided)
{
    TermOrder *order = term_order(rows, step);
    size_t count = step->args.count, run = order->runs++ % PERIOD;
    bool adapts = !step->is_volatile && count <= MOST_TERMS_ORDERED, measures = adapts && run < MEASURED_RUNS;
    if (adapts && run <= MEASURED_RUNS)
        order_terms(rows, order->terms, count);

    uint64_t *scratch = every ? undecided : mask_allocate(rows->cx->arena, rows->count);
    size_t live = measures ? mask_count(undecided, rows->count) : 0;
    for (Term *term = order->terms; term < order->terms + count; term++) {
        if (!every)
            mask_assign(scratch, undecided, rows->count);
        if (!keep(rows, term->step, wanted, scratch))
            return false;
        if (!every)
            mask_subtract(undecided, scratch, rows->count);
        if (measures) { /* older counts fade, to follow data that changes along the table */
            term->rows_in = term->rows_in / 2 + live;
            live = mask_count(undecided, rows->count);
            term->rows_out = term->rows_out / 2 + live;
        }
    }
    return true;
}

static bool keep_junction(Rows *rows, const Step *step, bool wanted, uint64_t *mask)
{
    if (wanted == (step->kind == STEP_AND))
        return run_terms(rows, step, wanted, true, mask);
    uint64_t *by_none = mask_clone(rows->cx->arena, mask, rows->count);
    if (!run_terms(rows, step, wanted, false, by_none))
        return false;
    mask_subtract(mask, by_none, rows->count);
    return true;
}

bool keep(Rows *rows, const Step *step, bool wanted, uint64_t *mask)
{
    if (!mask_any(mask, rows->count))
        return true;
    stack_check();
    const Lookup *lookup = lookup_for(rows, step);
    if (lookup) {
        lookup_keep(rows, lookup, wanted, mask);
        return true;
    }
    if (step->kind == STEP_NOT)
        return keep(rows, step->args.items[0], !wanted, mask);
    if ((step->kind == STEP_AND || step->kind == STEP_OR) && !step_is_constant(step))
        return keep_junction(rows, step, wanted, mask);
    return keep_guarded(rows, step, wanted, mask);
}

static const uint8_t *bytes_of_mask(const Rows *rows, const uint64_t *mask)
{
    uint8_t *bytes = arena_lanes(rows->cx->arena, rows->count);
    mask_to_bytes(mask, rows->count, bytes);
    return bytes;
}

const Vector *booleans_of_masks(const Rows *rows, const uint64_t *yes, const uint64_t *unknown)
{
    Vector result = vector_of_ints(&type_bool, bytes_of_mask(rows, yes), 1, 0, 1);
    if (unknown && mask_any(unknown, rows->count))
        result.nulls = bytes_of_mask(rows, unknown);
    return vector_keep(rows, result);
}

/* NOT x is computed as an AND of one term, whose answer is inverted. */
const Vector *evaluate_logic(Rows *rows, const Step *step)
{
    Arena *arena = rows->cx->arena;
    size_t count = rows->count;
    bool decisive = step->kind == STEP_OR;
    uint64_t *undecided = mask_of_all(arena, count), *unknown = mask_allocate(arena, count);
    mask_clear(unknown, count);
    for (size_t i = 0; i < step->args.count && mask_any(undecided, count); i++) {
        Piece piece;
        if (!evaluate_piece(rows, step->args.items[i], mask_clone(arena, undecided, count), &piece))
            return NULL;
        mask_subtract(undecided, piece_where(rows, &piece, decisive), count);
        if (piece.vector->nulls)
            mask_unite(unknown, piece_nulls(rows, &piece), count);
    }
    mask_keep_where(unknown, undecided, true, count);
    uint64_t *yes = mask_of_all(arena, count);
    mask_keep_where(yes, undecided, step->kind == STEP_AND, count);
    mask_subtract(yes, unknown, count);
    return booleans_of_masks(rows, yes, unknown);
}
