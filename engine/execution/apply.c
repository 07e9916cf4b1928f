/* A join that runs its right side anew for each left row, with that row's columns bound. */
#include "engine/execution/operators.h"
#include "engine/execution/rows.h"
#include "engine/execution/stream.h"

typedef struct Apply {
    Stage stage;
    const ApplyNode *node;
    const Scope *scope;
    Arena *round; /* of the right side's current run */
} Apply;

typedef struct Progress {
    size_t row;
    Stream *right; /* NULL between rows */
    Machine *test;
    bool matched;
} Progress;

static bool start_row(Apply *apply, Context *cx, Batch *input, Progress *progress)
{
    arena_reset(apply->round);
    Context opening = context_fork(cx, apply->round);
    const Physical *left = apply->node->base.children.items[0];
    const Scope *scope = scope_for_round(&opening, apply->scope);
    for (size_t i = 0; i < input->width; i++) {
        Datum value = vector_datum(batch_column(input, i), progress->row);
        scope = scope_bind(&opening, scope, left->output.items[i]->column.id,
                           arena_copy(apply->round, &value, sizeof(value)));
    }
    *progress = (Progress){progress->row, stream_open(&opening, scope, apply->node->base.children.items[1], NULL),
                           machine_open(&opening, scope, apply->node->test)};
    return progress->right || error_store(cx, &opening.error);
}

/* EXISTS, or the test ORed over the right side's rows. */
static bool judge_row(Apply *apply, Context *cx, const Progress *progress, Datum *mark)
{
    *mark = (Datum){value_int(false)};
    Context testing = context_fork(cx, apply->round);
    testing.arena = arena_child(apply->round);
    for (Batch *rows; !mark->value.integer; arena_reset(testing.arena)) {
        if (!stream_next(progress->right, cx, &rows))
            return false;
        if (!rows)
            break;
        if (progress->test && !(rows = machine_project(progress->test, &testing, rows)))
            return error_store(cx, &testing.error);
        for (size_t i = 0; i < rows->count && !mark->value.integer; i++) {
            Datum result = progress->test ? vector_datum(batch_column(rows, 0), i) : (Datum){value_int(true)};
            if (result.is_null || result.value.integer)
                *mark = result;
        }
    }
    return true;
}

static bool judge_rows(Apply *apply, Context *cx, Batch *input, Batch **output)
{
    size_t n = input->count;
    uint8_t *marks = arena_lanes(cx->arena, n), *nulls = arena_lanes(cx->arena, n);
    for (Progress progress = {0}; progress.row < n; progress.row++) {
        Datum mark;
        if (!start_row(apply, cx, input, &progress) || !judge_row(apply, cx, &progress, &mark))
            return false;
        marks[progress.row] = (mark.value.integer != 0) != (apply->node->kind == JOIN_ANTI);
        nulls[progress.row] = mark.is_null;
    }
    if (apply->node->kind != JOIN_MARK) {
        uint64_t *mask = mask_of_all(cx->arena, n);
        mask_from_bytes(mask, marks, n);
        *output = batch_filter(cx->arena, input, mask);
        return true;
    }
    Vector column = vector_of_ints(&type_bool, marks, 1, 0, 1);
    column.nulls = nulls;
    *output = batch_create(cx->arena, n, input->width + 1);
    memcpy((*output)->columns, input->columns, input->width * sizeof(BatchColumn));
    batch_set(*output, input->width, column);
    return true;
}

/* One left row beside some right rows, or beside NULLs. */
static Batch *combine(const Apply *apply, Arena *arena, const Batch *input, size_t row, Batch *right)
{
    ExprList output = apply->node->base.output;
    size_t n = right ? right->count : 1;
    uint32_t *same = arena_lanes(arena, n * sizeof(uint32_t));
    for (size_t i = 0; i < n; i++)
        same[i] = (uint32_t)row;
    Batch *combined = batch_create(arena, n, output.count);
    batch_select_columns(arena, input, selection_of_rows(arena, same, n), combined->columns);
    right = right ? batch_detach(arena, right) : NULL;
    for (size_t i = input->width; i < output.count; i++) {
        if (right)
            combined->columns[i] = right->columns[i - input->width];
        else
            batch_set(combined, i, vector_repeat(arena, output.items[i]->type, DATUM_NULL, 1));
    }
    return combined;
}

static bool apply_step(Stage *stage, Context *cx, Batch *input, void **resume, Batch **output)
{
    Apply *apply = (Apply *)stage;
    JoinKind kind = apply->node->kind;
    if (kind >= JOIN_SEMI)
        return judge_rows(apply, cx, input, output);
    Progress *progress = *resume ? *resume : NEW(input->arena, Progress);
    Batch *right;
    if ((!progress->right && !start_row(apply, cx, input, progress)) || !stream_next(progress->right, cx, &right))
        return false;
    if (right && kind == JOIN_SINGLE && (progress->matched || right->count > 1))
        return fail(cx, SQLSTATE_CARDINALITY_VIOLATION,
                    "more than one row returned by a subquery used as an expression");
    bool pads = !progress->matched && kind != JOIN_INNER;
    *output = right || pads ? combine(apply, cx->arena, input, progress->row, right) : NULL;
    progress->matched = true;
    if (!right)
        *progress = (Progress){progress->row + 1};
    *resume = progress->row < input->count ? progress : NULL;
    return true;
}

static bool open_apply(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    if (!pipeline_open(cx, scope, base->children.items[0], pipeline))
        return false;
    Apply *apply = MAKE(cx->arena, Apply, {base, apply_step, .may_resume = true}, (const ApplyNode *)base, scope,
                        arena_child(cx->arena));
    pipeline->serial = true; /* operators are opened by the statement's own thread */
    pipeline_add_stage(cx, pipeline, &apply->stage);
    return true;
}

static void describe_apply(Context *cx, const Physical *base, Buffer *out)
{
    buffer_add_string(out, join_kind_name(((const ApplyNode *)base)->kind));
}

const Operator dependent_join_operator = {"Apply", open_apply, describe_apply};
