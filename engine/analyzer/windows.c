/* Calls of window functions, their windows and frames, and the Window nodes that compute them. */
#include "engine/analyzer/queries.h"
#include "engine/functions/syntax.h"

/* A window with what it inherits from the one that it names. */
typedef struct Window {
    ExprList partition, order; /* resolved */
    const WindowSpec *framed;  /* the one whose frame applies */
    ExprList offsets;
} Window;

/* A window can refine only one that is defined before it. */
static const WindowSpec *find_base(Scope *scope, const WindowSpec *spec)
{
    FOR_EACH (named, scope->window_specs) {
        if (named == spec)
            break;
        if (same_name(named->name, spec->base))
            return named;
    }
    return fail_null_at(scope->cx, SQLSTATE_UNDEFINED_OBJECT, spec->position, "window \"%s\" does not exist",
                        spec->base);
}

static bool check_refinement(Context *cx, const WindowSpec *spec, const Window *base)
{
    const char *clause = spec->partition.count                    ? "PARTITION BY"
                         : spec->order.count && base->order.count ? "ORDER BY"
                                                                  : NULL;
    if (clause)
        return fail_at(cx, SQLSTATE_WINDOWING_ERROR, spec->position, "cannot override %s clause of window \"%s\"",
                       clause, spec->base);
    return !base->framed->has_frame || fail_at(cx, SQLSTATE_WINDOWING_ERROR, spec->position,
                                               "cannot copy window \"%s\" because it has a frame clause", spec->base);
}

static bool resolve_keys(Scope *scope, const WindowSpec *spec, Window *window)
{
    Arena *arena = scope->cx->arena;
    stack_check();
    if (spec->base) {
        const WindowSpec *base = find_base(scope, spec);
        if (!base || !resolve_keys(scope, base, window))
            return false;
        if (spec->is_reference)
            return true;
        if (!check_refinement(scope->cx, spec, window))
            return false;
    }
    window->framed = spec;
    FOR_EACH (parsed, spec->order) {
        const Expr *key = sort_key_for(scope->an, resolve_in(scope, PLACE_WINDOW_KEY, parsed->args.items[0]), parsed);
        if (!key)
            return false;
        list_push(arena, &window->order, key);
    }
    FOR_EACH (parsed, spec->partition) {
        const Expr *key = require_equality(scope->an, resolve_in(scope, PLACE_WINDOW_KEY, parsed));
        if (!key)
            return false;
        list_push(arena, &window->partition, key);
    }
    return true;
}

/* How a RANGE frame measures a sort key of some type: in what type, and by offsets of what type. */
typedef struct Measure {
    const Type *value, *offset;
} Measure;

static Measure measure_for(const Type *key, const Type *offset)
{
    if (type_is_integer(key))
        return (Measure){key, offset == &type_unknown ? key : &type_int8};
    if (key->storage == STORAGE_FLOAT)
        return (Measure){&type_float8, &type_float8};
    if (key == &type_numeric || key == &type_interval)
        return (Measure){key, key};
    /* Times of day become intervals, which do not wrap at midnight. */
    if (key == &type_date || key == &type_time || key == &type_timetz)
        return (Measure){key == &type_date ? &type_timestamp : &type_interval, &type_interval};
    bool is_moment = key == &type_timestamp || key == &type_timestamptz;
    return (Measure){key, is_moment ? &type_interval : NULL};
}

static const Expr *typed_literal(Analyzer *an, const char *text, const Type *type)
{
    return coerce_implicitly(an, untyped_literal(an->cx, text_of(text), 0), type);
}

static const Expr *measured_value(Analyzer *an, const Expr *value, const Type *type)
{
    if (value->type != &type_timetz)
        return coerce_implicitly(an, value, type);
    const Expr *seconds = call_builtin(an, "date_part", EXPRS(typed_literal(an, "epoch", &type_text), value));
    return apply_operator(an, operator_name("*", 0), typed_literal(an, "1 second", type), seconds);
}

/* An infinite offset from the opposite infinity has no value, and leaves that end of the frame open. */
static const Expr *moved_by(Analyzer *an, const Expr *value, const Expr *offset, bool subtracts, bool open_upward)
{
    Context *cx = an->cx;
    if (type_is_integer(value->type))
        return expr_call(cx, &syntax_frame_bound[subtracts], &type_int8, EXPRS(value, offset));
    const Expr *moved = apply_operator(an, operator_name(subtracts ? "-" : "+", 0), value, offset);
    const Expr *infinite = typed_literal(an, "infinity", offset->type), *written = offset->args.items[0];
    if (!moved || (written->kind == EXPR_LITERAL && !expr_equal(written, infinite)))
        return moved;
    const Expr *opposite = typed_literal(an, subtracts ? "infinity" : "-infinity", value->type);
    const Expr *undefined = expr_and(
        cx, EXPRS(expr_compare(cx, COMPARE_EQ, offset, infinite), expr_compare(cx, COMPARE_EQ, value, opposite)));
    return expr_case(cx,
                     EXPRS(undefined, typed_literal(an, open_upward ? "infinity" : "-infinity", value->type), moved));
}

/* The sort value at a bound of a RANGE frame. The window's key is widened to be comparable with it. */
static const Expr *range_bound(Scope *scope, Window *window, const Type *key_type, const Expr *offset, FrameBound bound,
                               bool is_end)
{
    Context *cx = scope->cx;
    const Expr *key = window->order.items[0];
    Measure measure = measure_for(key_type, offset->type);
    if (!measure.offset || !can_coerce(offset->type, measure.offset, CAST_IMPLICIT))
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, expr_start(offset),
                            "RANGE with offset PRECEDING/FOLLOWING is not supported for column type %s%s%s",
                            type_spelled(cx, key_type), measure.offset ? " and offset type " : "",
                            measure.offset ? type_spelled(cx, offset->type) : "");
    if (key->traits & EXPR_HAS_SET)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, expr_start(key),
                            "RANGE with offset PRECEDING/FOLLOWING is not supported over a set-returning function");
    const Expr *value = measured_value(scope->an, key->args.items[0], measure.value);
    offset = coerce_implicitly(scope->an, offset, measure.offset);
    if (!value || !offset)
        return NULL;
    window->order = exprs_copy(cx, EXPRS(expr_with_args(cx, key, EXPRS(value))));
    offset = expr_call(cx, &syntax_frame_offset, offset->type, EXPRS(offset));
    bool descending = key->sort.descending;
    return moved_by(scope->an, value, offset, (bound == BOUND_PRECEDING) != descending, is_end != descending);
}

static bool resolve_frame(Scope *scope, Window *window)
{
    static const char *const units[] = {[FRAME_ROWS] = "ROWS", [FRAME_RANGE] = "RANGE", [FRAME_GROUPS] = "GROUPS"};
    Context *cx = scope->cx;
    const WindowSpec *spec = window->framed;
    FrameUnit unit = spec->frame.unit;
    if (unit == FRAME_GROUPS && !window->order.count)
        return fail_at(cx, SQLSTATE_WINDOWING_ERROR, spec->position, "GROUPS mode requires an ORDER BY clause");
    if (unit == FRAME_RANGE && (spec->start_offset || spec->end_offset) && window->order.count != 1)
        return fail_at(cx, SQLSTATE_WINDOWING_ERROR, spec->position,
                       "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
    const Type *key_type = window->order.count ? window->order.items[0]->type : NULL;
    const Expr *parsed[] = {spec->start_offset, spec->end_offset};
    FrameBound bounds[] = {spec->frame.start, spec->frame.end};
    for (size_t i = 0; i < COUNT_OF(parsed); i++) {
        if (!parsed[i])
            continue;
        const Expr *offset = resolve_in(scope, PLACE_WINDOW_FRAME, parsed[i]);
        if (!offset || !check_no_variables(scope, offset, units[unit]))
            return false;
        offset = unit == FRAME_RANGE ? range_bound(scope, window, key_type, offset, bounds[i], i > 0)
                                     : coerce_argument(scope->an, offset, &type_int8, units[unit]);
        /* A bad constant fails even if there are no rows. */
        if (!offset ||
            (unit != FRAME_RANGE && offset->kind == EXPR_LITERAL && !frame_count_check(cx, offset->literal, i > 0)))
            return false;
        list_push(cx->arena, &window->offsets, offset);
    }
    return true;
}

static bool resolve_window(Scope *scope, const WindowSpec *spec, Window *window)
{
    *window = (Window){0};
    return resolve_keys(scope, spec, window) && resolve_frame(scope, window);
}

bool check_window_clause(Scope *scope)
{
    for (size_t i = 0; i < scope->window_specs.count; i++) {
        const WindowSpec *spec = scope->window_specs.items[i];
        for (size_t j = 0; j < i; j++)
            if (same_name(scope->window_specs.items[j]->name, spec->name))
                return fail_at(scope->cx, SQLSTATE_WINDOWING_ERROR, spec->position, "window \"%s\" is already defined",
                               spec->name);
        if (!resolve_window(scope, spec, &(Window){0}))
            return false;
    }
    return true;
}

static bool check_syntax(Context *cx, const Expr *parsed, const Function *function)
{
    const CallSyntax *syntax = &parsed->unresolved->call;
    int at = parsed->position;
    if (!syntax->over)
        return fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, at, "window function %s requires an OVER clause",
                       function->name);
    if (function->flags & ORDERED_SET)
        return syntax->within_group ? fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, at,
                                              "OVER is not supported for ordered-set aggregate %s", function->name)
                                    : fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, at,
                                              "WITHIN GROUP is required for ordered-set aggregate %s", function->name);
    if (syntax->within_group)
        return fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, at, "window function %s cannot have WITHIN GROUP",
                       function->name);
    if (function->aggregate && !parsed->args.count && !syntax->star)
        return fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, at,
                       "%s(*) must be used to call a parameterless aggregate function", function->name);
    if (syntax->distinct || syntax->order.count)
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, at, "%s is not implemented for window functions",
                       syntax->distinct ? "DISTINCT" : "aggregate ORDER BY");
    return !syntax->filter || function->aggregate ||
           fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, at,
                   "FILTER is not implemented for non-aggregate window functions");
}

static WindowGroup *group_for(Scope *scope, const Window *window)
{
    for (size_t i = 0; i < scope->windows.count; i++) {
        WindowGroup *group = &scope->windows.items[i];
        if (exprs_alike(group->partition, window->partition) && exprs_alike(group->order, window->order))
            return group;
    }
    list_push(scope->cx->arena, &scope->windows, (WindowGroup){window->partition, window->order});
    return &scope->windows.items[scope->windows.count - 1];
}

const Expr *resolve_window_call(Scope *scope, const Expr *parsed, const Expr *call)
{
    Context *cx = scope->cx;
    const CallSyntax *syntax = &parsed->unresolved->call;
    if (!check_syntax(cx, parsed, call->function))
        return NULL;
    int nested = first_use(cx, call->args, scope->windowed);
    if (nested)
        return fail_null_at(cx, SQLSTATE_WINDOWING_ERROR, nested, "window function calls cannot be nested");
    if (call->traits & EXPR_HAS_SET)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, parsed->position,
                            "window function calls cannot contain set-returning function calls");
    Expr draft = *call;
    draft.kind = EXPR_WINDOW;
    if (syntax->filter) {
        const Expr *filter = resolve_condition(scope, PLACE_FILTER, syntax->filter, "FILTER");
        if (!filter)
            return NULL;
        draft.args = exprs_concatenate(cx, draft.args, EXPRS(filter));
    }
    Window window;
    if (!scope_allows(scope, HOLDS_WINDOW, "window functions", parsed->position) ||
        !resolve_window(scope, syntax->over, &window))
        return NULL;
    draft.args = exprs_concatenate(cx, draft.args, window.offsets);
    draft.window.has_filter = syntax->filter != NULL;
    draft.window.frame = window.framed->frame;

    const Expr *resolved = expr_make(cx, &draft);
    WindowGroup *group = group_for(scope, &window);
    ptrdiff_t known = exprs_find(group->calls, resolved);
    const Expr *alias =
        known >= 0 ? group->calls.items[known] : define_alias(scope->an, resolved, call->function->name);
    if (known < 0)
        list_push(cx->arena, &group->calls, alias);
    column_set_add(cx, &scope->defined, alias->column.id);
    column_set_add(cx, &scope->windowed, alias->column.id);
    return expr_reference(cx, alias);
}

const Plan *plan_windows(Scope *scope, const Plan *input)
{
    for (size_t i = 0; i < scope->windows.count; i++) {
        WindowGroup group = scope->windows.items[i];
        input = plan_set_calls(scope, &group.order, plan_set_calls(scope, &group.partition, input));
        input = plan_make(scope->cx, &(Plan){PLAN_WINDOW, .children = PLANS(input),
                                             .window = {group.partition, group.order, group.calls}});
    }
    return input;
}
