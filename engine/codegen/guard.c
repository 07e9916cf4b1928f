/* Running a step for only some rows. Gathering them first is always right, but a cheap step is faster run on every
 * row. If that raises an error, which a row outside the mask may have caused, the rows are gathered after all. */
#include "engine/codegen/compare.h"
#include "engine/codegen/evaluator.h"

/* Whether the step reads a column that must be gathered in any case, so that it might as well be gathered narrowly. */
static bool reads_selected_column(const Rows *rows, const Step *step)
{
    for (size_t i = 0; i < step->args.count; i++) {
        const Step *arg = step->args.items[i];
        if (arg->kind == STEP_COLUMN && rows->batch->columns[arg->source].selection)
            return true;
    }
    return false;
}

/* Tests skip the rows that are cleared, so only their operands cost anything for those. */
static uint32_t wasted_cost(const Rows *rows, const Step *step, bool to_mask)
{
    uint32_t cost = step->cost;
    if (to_mask && step_is_test(step) && step->kind != STEP_QUANTIFIED) {
        cost = step->args.items[0]->cost;
        if (step->kind == STEP_COMPARE)
            cost += step->args.items[1]->cost;
    }
    return cost + (to_mask && reads_selected_column(rows, step) ? COST_ARITHMETIC : 0);
}

typedef enum { RUN_ON_ALL, TRY_ON_ALL, RUN_ON_SELECTED } Approach;

static Approach choose_approach(const Rows *rows, const Step *step, const uint64_t *mask, bool to_mask)
{
    enum { GATHER_COST = 6, MOST_TRIED = COST_VALUES * 3 };
    if (step_is_constant(step) || step->kind == STEP_COLUMN)
        return RUN_ON_ALL;
    size_t wasted = wasted_cost(rows, step, to_mask);
    if (wasted == 0 && !step->fallible && !step->is_volatile)
        return RUN_ON_ALL;
    size_t live = mask_count(mask, rows->count);
    if (live == rows->count)
        return RUN_ON_ALL;
    if (step->is_volatile || wasted * (rows->count - live) > GATHER_COST * live + rows->count)
        return RUN_ON_SELECTED;
    if (!step->fallible)
        return RUN_ON_ALL;
    return step->cost > MOST_TRIED || state_of(rows, step)->needs_guard ? RUN_ON_SELECTED : TRY_ON_ALL;
}

static void give_up_trying(Rows *rows, const Step *step)
{
    state_of(rows, step)->needs_guard = true;
    error_clear(rows->cx);
}

static Rows *rows_select(Rows *rows, const uint64_t *mask)
{
    Arena *arena = rows->cx->arena;
    Selection *selection = selection_of_mask(arena, mask, rows->count);
    return MAKE(arena, Rows, rows->evaluator, rows->cx, batch_select(arena, rows->batch, selection), selection->count,
                rows->round, rows, selection);
}

bool evaluate_piece(Rows *rows, const Step *step, const uint64_t *mask, Piece *piece)
{
    Approach approach = choose_approach(rows, step, mask, false);
    *piece = (Piece){.mask = mask};
    if (approach != RUN_ON_SELECTED) {
        piece->vector = evaluate(rows, step);
        if (piece->vector || approach == RUN_ON_ALL)
            return piece->vector != NULL;
        give_up_trying(rows, step);
    }
    Rows *selected = rows_select(rows, mask);
    piece->vector = evaluate(selected, step);
    if (piece->vector && !piece->vector->constant)
        piece->selection = selected->selection;
    return piece->vector != NULL;
}

/* Leaves the mask as it was after an error. */
static bool keep_unguarded(Rows *rows, const Step *step, bool wanted, uint64_t *mask)
{
    bool worth_sharing = step->uses > 1 && (step->cost > COST_VALUES || step->is_volatile);
    if (step_is_test(step) && step->kind != STEP_QUANTIFIED && !step_is_constant(step) && !worth_sharing)
        return keep_test(rows, step, wanted, mask);
    const Vector *answers = evaluate(rows, step);
    if (answers)
        keep_boolean(mask, answers, rows->count, wanted);
    return answers != NULL;
}

bool keep_guarded(Rows *rows, const Step *step, bool wanted, uint64_t *mask)
{
    Approach approach = choose_approach(rows, step, mask, true);
    if (approach != RUN_ON_SELECTED) {
        bool done = keep_unguarded(rows, step, wanted, mask);
        if (done || approach == RUN_ON_ALL)
            return done;
        give_up_trying(rows, step);
    }
    Rows *selected = rows_select(rows, mask_clone(rows->cx->arena, mask, rows->count));
    uint64_t *inner = mask_of_all(rows->cx->arena, selected->count);
    if (!keep_unguarded(selected, step, wanted, inner))
        return false;
    mask_refine(mask, rows->count, inner);
    return true;
}

typedef void (*VectorTest)(uint64_t *mask, const Vector *vector, size_t rows, bool wanted);

static uint64_t *piece_test(const Rows *rows, const Piece *piece, VectorTest test, bool wanted)
{
    uint64_t *mask = mask_clone(rows->cx->arena, piece->mask, rows->count);
    if (piece->selection) {
        uint64_t *inner = mask_of_all(rows->cx->arena, piece->selection->count);
        test(inner, piece->vector, piece->selection->count, wanted);
        mask_refine(mask, rows->count, inner);
    } else {
        test(mask, piece->vector, rows->count, wanted);
    }
    return mask;
}

uint64_t *piece_nulls(const Rows *rows, const Piece *piece)
{
    return piece_test(rows, piece, keep_nulls, true);
}

uint64_t *piece_where(const Rows *rows, const Piece *piece, bool wanted)
{
    return piece_test(rows, piece, keep_boolean, wanted);
}
