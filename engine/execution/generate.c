/* Set-returning functions: each input row beside the rows of its calls, which run in step. */
#include "engine/base/parallel.h"
#include "engine/execution/aggregator.h"
#include "engine/execution/rows.h"
#include "engine/vector/column_buffer.h"

enum { WORTH_A_BATCH = BATCH_ROWS / 4 }; /* rows from one call, which then go out without being copied */
enum { MOST_STATE_BYTES = 4 << 20 };     /* that the small sets of one batch may hold */

typedef struct SetCall {
    Call call;
    size_t first_arg, first_column, width;
    Value *args;
    void *state; /* NULL once the set has ended */
} SetCall;

typedef struct GenerateLane {
    Arena *row_arena; /* the states of the current row's calls, or of the current batch's small sets */
    SetCall *calls;
} GenerateLane;

typedef struct Generate {
    Stage stage;
    const GenerateNode *node;
    Machine *args;
    GenerateLane **lanes;
} Generate;

typedef struct Progress {
    Batch *args;
    size_t row;
    bool started;
    int64_t ordinal;
} Progress;

static GenerateLane *make_lane(const GenerateNode *node, Arena *arena)
{
    GenerateLane *lane = MAKE(arena, GenerateLane, arena_child(arena), NEW_ARRAY(arena, SetCall, node->calls.count));
    for (size_t i = 0, arg = 0, column = 0; i < node->calls.count; i++) {
        const Expr *expr = node->calls.items[i];
        Positions args = first_positions(arena, expr->args.count);
        lane->calls[i] = (SetCall){call_for(arena, expr, expr->args, args), arg, column,
                                   function_set_width(expr->function), NEW_ARRAY(arena, Value, args.count)};
        arg += args.count;
        column += lane->calls[i].width;
    }
    return lane;
}

static bool start_call(SetCall *set, Context *cx, Arena *arena, const Progress *progress)
{
    bool *nulls = (bool *)set->call.nulls, any_null = false;
    for (size_t i = 0; i < set->call.count; i++) {
        Datum datum = vector_datum(batch_column(progress->args, set->first_arg + i), progress->row);
        set->args[i] = datum.value;
        any_null |= nulls[i] = datum.is_null;
    }
    set->state = NULL;
    if (any_null && set->call.function->flags & STRICT)
        return true;
    Arena *scratch = cx->arena;
    cx->arena = arena;
    set->call.cx = cx;
    set->state = set->call.function->set->start(&set->call, set->args);
    cx->arena = scratch;
    return set->state != NULL;
}

/* Appends up to `limit` rows of one call. Where the rows are many and the only ones, `direct` takes them instead. */
static bool read_call(SetCall *set, Context *cx, size_t limit, ColumnBuffer *buffers, Vector *direct, size_t *total)
{
    Vector *columns = NEW_ARRAY(cx->arena, Vector, set->width);
    set->call.cx = cx;
    for (*total = 0; set->state && *total < limit;) {
        size_t count;
        if (!set->call.function->set->next(&set->call, set->state, limit - *total, columns, &count))
            return false;
        bool is_direct = direct && *total == 0 && count >= WORTH_A_BATCH;
        for (size_t i = 0; count && i < set->width; i++) {
            Vector flat = vector_flatten(cx->arena, &columns[i], count);
            if (is_direct)
                direct[i] = flat;
            else
                column_buffer_append(&buffers[set->first_column + i], &flat, count);
        }
        *total += count;
        set->state = count ? set->state : NULL;
        if (is_direct)
            break;
    }
    return true;
}

/* The rows of one output batch: for each, the input row that it comes from, and its number in that row's set. */
typedef struct Origins {
    uint32_t *parents;
    int64_t *ordinals;
    size_t count;
} Origins;

/* For a lone call: the whole sets of as many input rows as fit, as one vector for each column. A set that does not fit
 * is left started. */
static bool take_small_sets(GenerateLane *lane, Context *cx, Progress *progress, ExprList output, Origins *origins,
                            Vector *columns)
{
    SetCall *set = lane->calls;
    Datum *cells = arena_allocate(cx->arena, BATCH_ROWS * set->width * sizeof(*cells));
    if (!progress->started)
        arena_reset(lane->row_arena);
    for (; progress->row < progress->args->count; progress->row++) {
        if (!progress->started && lane->row_arena->held > MOST_STATE_BYTES)
            break;
        size_t count = 0, n = origins->count;
        if (!progress->started && !start_call(set, cx, lane->row_arena, progress))
            return false;
        set->call.cx = cx;
        if (set->state && !set->call.function->set->take_whole(&set->call, set->state, BATCH_ROWS - n,
                                                               cells + n * set->width, &count)) {
            progress->started = true;
            break;
        }
        for (size_t i = 0; i < count; i++) {
            origins->parents[n + i] = (uint32_t)progress->row;
            origins->ordinals[n + i] = (int64_t)i + 1;
        }
        origins->count += count;
        progress->started = false;
    }
    for (size_t i = 0; origins->count && i < set->width; i++)
        columns[i] = vector_from_datums(cx->arena, output.items[i]->type, cells + i, set->width, origins->count);
    return true;
}

static bool generate_step(Stage *stage, Context *cx, Batch *input, void **resume, Batch **output)
{
    Generate *generate = (Generate *)stage;
    const GenerateNode *node = generate->node;
    Arena *arena = cx->arena;
    if (!generate->lanes[cx->lane])
        generate->lanes[cx->lane] = make_lane(node, cx->home);
    GenerateLane *lane = generate->lanes[cx->lane];
    Progress *progress = *resume;
    if (!progress) {
        cx->arena = input->arena;
        progress = MAKE(input->arena, Progress, machine_project(generate->args, cx, input));
        cx->arena = arena;
        if (!progress->args)
            return false;
    }

    size_t width = node->base.output.count - input->width - node->has_ordinality, n = 0;
    ColumnBuffer *buffers = NEW_ARRAY(arena, ColumnBuffer, width);
    for (size_t i = 0; i < width; i++)
        buffers[i] = column_buffer_make(arena, node->base.output.items[input->width + i]->type);
    Vector *direct = NEW_ARRAY(arena, Vector, width);
    uint32_t *parents = arena_lanes(arena, BATCH_ROWS * sizeof(uint32_t));
    int64_t *ordinals = arena_lanes(arena, BATCH_ROWS * sizeof(int64_t));
    if (node->calls.count == 1 && lane->calls->call.function->set->take_whole && progress->ordinal == 0) {
        Origins origins = {parents, ordinals};
        if (!take_small_sets(lane, cx, progress, exprs_slice(node->base.output, input->width, width), &origins, direct))
            return false;
        n = origins.count;
    }

    while (n < BATCH_ROWS && progress->row < input->count && !direct[0].type) {
        if (!progress->started)
            arena_reset(lane->row_arena);
        size_t longest = 0;
        bool more = false;
        for (size_t i = 0; i < node->calls.count; i++) {
            SetCall *set = &lane->calls[i];
            size_t count;
            if ((!progress->started && !start_call(set, cx, lane->row_arena, progress)) ||
                !read_call(set, cx, BATCH_ROWS - n, buffers, n == 0 && node->calls.count == 1 ? direct : NULL, &count))
                return false;
            longest = MAX(longest, count);
            more |= set->state != NULL;
        }
        for (size_t i = 0; i < longest; i++, n++) {
            parents[n] = (uint32_t)progress->row;
            ordinals[n] = ++progress->ordinal;
        }
        for (size_t i = 0; i < width && !direct[0].type; i++) {
            size_t missing = n - buffers[i].count;
            Vector padding = missing ? vector_repeat(arena, buffers[i].vector.type, DATUM_NULL, missing) : (Vector){0};
            if (missing)
                column_buffer_append(&buffers[i], &padding, missing);
        }
        progress->started = true;
        if (!more)
            *progress = (Progress){progress->args, progress->row + 1};
    }

    *output = batch_create(arena, n, node->base.output.count);
    batch_select_columns(arena, input, selection_of_rows(arena, parents, n), (*output)->columns);
    for (size_t i = 0; i < width; i++)
        batch_set(*output, input->width + i, direct[0].type ? direct[i] : buffers[i].vector);
    if (node->has_ordinality) {
        Vector ordinality = vector_of_measured_ints(&type_int8, ordinals, sizeof(int64_t), n);
        batch_set(*output, input->width + width, ordinality);
    }
    *resume = progress->row < input->count ? progress : NULL;
    return true;
}

static bool open_generate(Context *cx, const Scope *scope, const Physical *base, Pipeline *pipeline)
{
    const GenerateNode *node = (const GenerateNode *)base;
    if (!pipeline_open(cx, scope, base->children.items[0], pipeline))
        return false;
    Generate *generate =
        MAKE(cx->arena, Generate, {base, generate_step, .may_resume = true}, node, machine_open(cx, scope, node->args),
             NEW_ARRAY(cx->arena, GenerateLane *, parallel_width(cx)));
    pipeline->serial |= exprs_any(node->calls, EXPR_VOLATILE);
    pipeline_add_stage(cx, pipeline, &generate->stage);
    return true;
}

static void describe_generate(Context *cx, const Physical *base, Buffer *out)
{
    exprs_print(cx, ((const GenerateNode *)base)->calls, out);
}

const Operator generate_operator = {"Generate", open_generate, describe_generate};
