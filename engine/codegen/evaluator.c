/* Running a program over batches: the entry points, constants, and results that several steps read. */
#include "engine/codegen/evaluator.h"
#include "engine/vector/convert.h"

/* A step's result over some rows. It also serves any selection of those rows. */
typedef struct Memo {
    const Rows *rows;
    const Vector *vector;
    struct Memo *earlier;
} Memo;

BoundProgram *program_bind(Context *cx, const Program *program, const External *externals)
{
    return MAKE(cx->arena, BoundProgram, program, externals, PTHREAD_MUTEX_INITIALIZER, arena_child(cx->arena));
}

Evaluator *evaluator_create(Context *cx, BoundProgram *bound)
{
    Evaluator *evaluator = arena_zeroed(cx->arena, sizeof(Evaluator) + bound->program->steps.count * sizeof(StepState));
    evaluator->bound = bound;
    evaluator->arena = arena_child(cx->arena);
    return evaluator;
}

Rows rows_begin(Evaluator *evaluator, Context *cx, Batch *batch)
{
    return (Rows){evaluator, cx, batch, batch->count, ++evaluator->rounds};
}

static const Vector *evaluate_external(Rows *rows, const Step *step)
{
    const External *external = &rows->evaluator->bound->externals[step->source];
    if (external->error) {
        error_store(rows->cx, external->error);
        return NULL;
    }
    return vector_keep(rows, vector_constant(rows->cx->arena, step->type, external->datum));
}

static const Vector *evaluate_relabel(Rows *rows, const Step *step)
{
    const Vector *operand = evaluate(rows, step->args.items[0]);
    if (!operand)
        return NULL;
    Vector result = *operand;
    /* Entries that are distinct in one type may be equal in another, and hash differently. */
    if (result.form == VECTOR_DICTIONARY && result.type->hash != step->type->hash)
        result = vector_as_values(rows->cx->arena, operand, rows->count);
    result.type = step->type;
    return vector_keep(rows, result);
}

static const Vector *evaluate_decode(Rows *rows, const Step *step)
{
    const Vector *codes = evaluate(rows, step->args.items[0]);
    if (!codes)
        return NULL;
    Vector result = vector_flatten(rows->cx->arena, codes, rows->count);
    result.type = step->type;
    result.form = VECTOR_DICTIONARY;
    result.dictionary = step->dictionary;
    result.lasting = true;
    return vector_keep(rows, result);
}

static const Vector *compute(Rows *rows, const Step *step)
{
    stack_check();
    const Lookup *lookup = lookup_for(rows, step);
    if (lookup)
        return lookup_evaluate(rows, lookup);
    switch (step->kind) {
    case STEP_EXTERNAL:
        return evaluate_external(rows, step);
    case STEP_CALL:
        return evaluate_call(rows, step);
    case STEP_RELABEL:
        return evaluate_relabel(rows, step);
    case STEP_DECODE:
        return evaluate_decode(rows, step);
    case STEP_CASE:
        return evaluate_case(rows, step);
    case STEP_COALESCE:
        return evaluate_coalesce(rows, step);
    case STEP_AND:
    case STEP_OR:
    case STEP_NOT:
        return evaluate_logic(rows, step);
    case STEP_QUANTIFIED:
        return evaluate_quantified(rows, step);
    default:
        return evaluate_test(rows, step);
    }
}

/* Computed when a row first needs it, so that its error is raised only then, and kept for the run. */
static const Vector *compute_constant(Rows *rows, const Step *step)
{
    Context *cx = rows->cx;
    Arena *scratch = cx->arena;
    cx->arena = rows->evaluator->arena;
    Rows one = rows_begin(rows->evaluator, cx, &(Batch){cx->arena, .count = 1});
    const Vector *result = compute(&one, step);
    if (result && !result->constant)
        result = vector_keep(&one, vector_constant(cx->arena, step->type, vector_datum(result, 0)));
    cx->arena = scratch;
    return result;
}

static const Vector *recall(Rows *rows, const Memo *memos)
{
    for (const Memo *memo = memos; memo; memo = memo->earlier)
        if (memo->rows == rows)
            return memo->vector;
    const Vector *outer = memos && rows->outer ? recall(rows->outer, memos) : NULL;
    if (!outer || outer->constant)
        return outer;
    return vector_keep(rows, vector_select(rows->cx->arena, outer, rows->selection));
}

static const Vector *compute_shared(Rows *rows, const Step *step)
{
    StepState *state = state_of(rows, step);
    Memo *earlier = state->round == rows->round ? state->memo : NULL;
    const Vector *result = recall(rows, earlier);
    if (!result && (result = compute(rows, step))) {
        state->memo = MAKE(rows->cx->arena, Memo, rows, result, earlier);
        state->round = rows->round;
    }
    return result;
}

const Vector *evaluate(Rows *rows, const Step *step)
{
    if (step->kind == STEP_COLUMN)
        return batch_column(rows->batch, step->source);
    if (step->kind == STEP_LITERAL)
        return step->literal;
    if (!step_is_constant(step))
        return step->uses > 1 ? compute_shared(rows, step) : compute(rows, step);
    StepState *state = state_of(rows, step);
    if (!state->constant)
        state->constant = compute_constant(rows, step);
    return state->constant;
}

static Batch *project(Evaluator *evaluator, Context *cx, Batch *input)
{
    StepList results = evaluator->bound->program->results;
    Batch *output = batch_create(cx->arena, input->count, results.count);
    Rows rows = rows_begin(evaluator, cx, input);
    for (size_t i = 0; i < results.count; i++) {
        const Step *step = results.items[i];
        if (step->kind == STEP_COLUMN)
            continue;
        const Vector *vector = input->count ? evaluate(&rows, step)
                                            : vector_keep(&rows, vector_constant(cx->arena, step->type, DATUM_NULL));
        if (!vector)
            return NULL;
        if (vector->constant)
            vector = vector_keep(&rows, vector_flatten(cx->arena, vector, input->count));
        output->columns[i] = (BatchColumn){vector};
    }
    /* Last, so that a column which a step has gathered is not gathered again. */
    for (size_t i = 0; i < results.count; i++)
        if (results.items[i]->kind == STEP_COLUMN)
            output->columns[i] = input->columns[results.items[i]->source];
    return output;
}

static Batch *project_row_by_row(Evaluator *evaluator, Context *cx, Batch *input)
{
    StepList results = evaluator->bound->program->results;
    size_t count = input->count;
    Value *values = NEW_ARRAY(cx->arena, Value, results.count * count);
    uint8_t *nulls = NEW_ARRAY(cx->arena, uint8_t, results.count * count);
    for (size_t row = 0; row < count; row++) {
        Batch *one = project(evaluator, cx, batch_slice(cx->arena, input, row, 1));
        if (!one)
            return NULL;
        for (size_t i = 0; i < results.count; i++) {
            Datum datum = vector_datum(batch_column(one, i), 0);
            values[i * count + row] = datum.value;
            nulls[i * count + row] = datum.is_null;
        }
    }
    Batch *output = batch_create(cx->arena, count, results.count);
    for (size_t i = 0; i < results.count; i++)
        batch_set(output, i,
                  vector_from_values(cx->arena, results.items[i]->type, &values[i * count], &nulls[i * count], count));
    return output;
}

Batch *evaluator_project(Evaluator *evaluator, Context *cx, Batch *input)
{
    assert(input->count <= BATCH_ROWS);
    if (evaluator->bound->program->row_by_row && input->count > 1)
        return project_row_by_row(evaluator, cx, input);
    return project(evaluator, cx, input);
}

bool evaluator_filter(Evaluator *evaluator, Context *cx, Batch *input, uint64_t *mask)
{
    assert(input->count <= BATCH_ROWS);
    Rows rows = rows_begin(evaluator, cx, input);
    return keep(&rows, evaluator->bound->program->results.items[0], true, mask);
}

bool expr_evaluate(Context *cx, const Expr *expr, Datum *result)
{
    if (expr->kind == EXPR_LITERAL) {
        *result = expr->literal;
        return true;
    }
    const Program *program = program_compile(cx, EXPRS(expr), (ExprList){0});
    if (!program)
        return false;
    if (program->externals.count)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, expr->position, "this expression must be a constant");

    /* With no column there is no look-up, so the two need no arenas of their own. */
    Evaluator *evaluator = arena_zeroed(cx->arena, sizeof(Evaluator) + program->steps.count * sizeof(StepState));
    *evaluator = (Evaluator){&(BoundProgram){program}, cx->arena};
    Rows one = rows_begin(evaluator, cx, &(Batch){cx->arena, .count = 1});
    const Vector *value = evaluate(&one, program->results.items[0]);
    if (value)
        *result = vector_datum(value, 0);
    return value != NULL;
}
