/* What the files of the evaluator share. A step can be run in two ways: evaluate() gives its values, and keep()
 * narrows a mask by a boolean step without ever writing its values out. */
#pragma once
#include "engine/codegen/step.h"
#include "engine/vector/mask.h"
#include <pthread.h>

typedef struct Lookup Lookup;

struct BoundProgram {
    const Program *program;
    const External *externals;
    /* The look-ups that threads share: lookup.c. */
    pthread_mutex_t lock;
    Arena *arena;
    Lookup *lookups;
};

/* What one thread remembers about a step. */
typedef struct StepState {
    const Vector *constant;
    uint64_t round;    /* of `memo` */
    struct Memo *memo; /* its results in this batch, if it has several readers */
    void *own;         /* its Call, Members or TermOrder */
    const Lookup *lookup;
    size_t rows_seen; /* towards paying for a look-up */
    bool needs_guard; /* it failed on rows that were not asked for */
} StepState;

struct Evaluator {
    BoundProgram *bound;
    Arena *arena;
    uint64_t rounds; /* batches begun */
    bool in_lookup;  /* the batch is a look-up's domain */
    StepState states[];
};

/* The rows that steps run on: a batch, or those of its rows that passed a guard. */
typedef struct Rows {
    Evaluator *evaluator;
    Context *cx;
    Batch *batch;
    size_t count; /* at least 1 */
    uint64_t round;
    struct Rows *outer;
    Selection *selection; /* of the outer rows */
} Rows;

static inline StepState *state_of(const Rows *rows, const Step *step)
{
    return &rows->evaluator->states[step->index];
}

static inline const Vector *vector_keep(const Rows *rows, Vector vector)
{
    return arena_copy(rows->cx->arena, &vector, sizeof(vector));
}

/* evaluator.c. Results are in cx->arena, may be constant, and are NULL after an error. */
Rows rows_begin(Evaluator *evaluator, Context *cx, Batch *batch);
MUST_USE const Vector *evaluate(Rows *rows, const Step *step);

/* guard.c: running a step for the rows of a mask alone, which must not be empty. */
typedef struct Piece {
    const Vector *vector;
    const uint64_t *mask;
    Selection *selection; /* if the vector holds just the mask's rows; else it has a lane for every row */
} Piece;
/* The piece keeps the mask. */
MUST_USE bool evaluate_piece(Rows *rows, const Step *step, const uint64_t *mask, Piece *piece);
/* keep() for a step that is not AND, OR or NOT. */
MUST_USE bool keep_guarded(Rows *rows, const Step *step, bool wanted, uint64_t *mask);
/* Narrows a copy of the piece's mask to the rows that are NULL, or to those where a boolean is `wanted`. */
uint64_t *piece_nulls(const Rows *rows, const Piece *piece);
uint64_t *piece_where(const Rows *rows, const Piece *piece, bool wanted);

/* logic.c. keep() leaves the rows for which a boolean step is `wanted`, and not NULL. Cleared rows raise no error. */
MUST_USE bool keep(Rows *rows, const Step *step, bool wanted, uint64_t *mask);
const Vector *evaluate_logic(Rows *rows, const Step *step);
/* Booleans that are true in the rows of `yes`, and NULL in those of `unknown`, which is optional. */
const Vector *booleans_of_masks(const Rows *rows, const uint64_t *yes, const uint64_t *unknown);

/* test.c. These compute the test's operands for every row. */
MUST_USE bool keep_test(Rows *rows, const Step *step, bool wanted, uint64_t *mask);
const Vector *evaluate_test(Rows *rows, const Step *step);

/* call.c */
Call *call_of(Rows *rows, const Step *step);
const Vector *evaluate_call(Rows *rows, const Step *step);

/* quantified.c */
const Vector *evaluate_quantified(Rows *rows, const Step *step);

/* choice.c */
const Vector *evaluate_case(Rows *rows, const Step *step);
const Vector *evaluate_coalesce(Rows *rows, const Step *step);

/* blend.c. Together the pieces cover every row; where they overlap, the later one counts. */
Vector pieces_blend(Arena *arena, const Type *type, const Piece *pieces, size_t count, size_t rows);

/* lookup.c. A step's results for every value that its only column can hold, or NULL if that does not pay yet. */
const Lookup *lookup_find(Rows *rows, const Step *step);
const Vector *lookup_evaluate(Rows *rows, const Lookup *lookup);
void lookup_keep(Rows *rows, const Lookup *lookup, bool wanted, uint64_t *mask);

static inline const Lookup *lookup_for(Rows *rows, const Step *step)
{
    return step->column >= 0 && step->cost >= COST_VALUES && !step->is_volatile ? lookup_find(rows, step) : NULL;
}
