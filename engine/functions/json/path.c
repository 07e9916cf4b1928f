#include "engine/functions/json/path.h"
#include "engine/functions/call_memo.h"
#include "engine/functions/strings/regex.h"
#include "engine/types/numeric/numeric.h"

typedef struct CompiledPath {
    JsonPath tree;
    Arena *arena;
} CompiledPath;

typedef enum { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN, TRUTH_FAILED } Truth;

static bool evaluate(PathRun *run, const PathNode *node, PathItems *out);
static Truth test(PathRun *run, const PathNode *node);

static bool add(PathRun *run, PathItems *out, PathItem item)
{
    list_push(run->call->cx->arena, out, item);
    return true;
}

static bool add_children(PathRun *run, PathItems *out, Jsonb container)
{
    for (size_t i = 0; i < jsonb_count(container); i++)
        add(run, out, (PathItem){jsonb_at(container, i)});
    return true;
}

static bool is_lax(const PathRun *run)
{
    return !run->path->tree.strict;
}

bool path_suppress_error(Context *cx)
{
    bool about_data = strncmp(cx->error.sqlstate, SQLSTATE_DATA_EXCEPTION, 2) == 0 &&
                      !error_is(cx, SQLSTATE_INVALID_REGULAR_EXPRESSION);
    if (about_data)
        error_clear(cx);
    return about_data;
}

/* In lax mode, with each array replaced by its elements. */
static bool evaluate_unwrapped(PathRun *run, const PathNode *node, PathItems *out)
{
    PathItems items = {0};
    bool evaluated = evaluate(run, node, &items);
    for (size_t i = 0; i < items.count; i++) {
        if (is_lax(run) && jsonb_kind(items.items[i].json) == JSON_ARRAY)
            add_children(run, out, items.items[i].json);
        else
            add(run, out, items.items[i]);
    }
    return evaluated;
}

static bool is_one_number(PathItems items)
{
    return items.count == 1 && jsonb_kind(items.items[0].json) == JSON_NUMBER;
}

static bool evaluate_arithmetic(PathRun *run, const PathNode *node, PathItems *out)
{
    static bool (*const operations[])(Context *, Numeric, Numeric, Numeric *) = {
        [PATH_MULTIPLY] = numeric_multiply, [PATH_DIVIDE] = numeric_divide,     [PATH_MODULO] = numeric_modulo,
        [PATH_ADD] = numeric_add,           [PATH_SUBTRACT] = numeric_subtract,
    };
    Context *cx = run->call->cx;
    PathItems left = {0}, right = {0};
    if (!evaluate_unwrapped(run, node->left, &left) || !evaluate_unwrapped(run, node->right, &right))
        return false;
    if (!is_one_number(left) || !is_one_number(right))
        return fail(cx, SQLSTATE_SINGLETON_JSON_ITEM_REQUIRED,
                    "%s operand of jsonpath operator %s is not a single numeric value",
                    is_one_number(left) ? "right" : "left", path_symbol(node->kind));
    Numeric result;
    return operations[node->kind](cx, jsonb_number(left.items[0].json), jsonb_number(right.items[0].json), &result) &&
           add(run, out, path_number(cx, result));
}

static bool evaluate_index(PathRun *run, const PathNode *node, int64_t last_index, int64_t *index)
{
    Context *cx = run->call->cx;
    PathRun inner = *run;
    inner.last_index = last_index;
    PathItems items = {0};
    Numeric whole;
    if (!evaluate(&inner, node, &items))
        return false;
    if (!is_one_number(items))
        return fail(cx, SQLSTATE_INVALID_JSON_SUBSCRIPT, "jsonpath array subscript is not a single numeric value");
    return (numeric_round(cx, jsonb_number(items.items[0].json), 0, ROUND_TOWARD_ZERO, &whole) &&
            numeric_to_int(whole, index) && *index == (int32_t)*index) ||
           fail(cx, SQLSTATE_INVALID_JSON_SUBSCRIPT, "jsonpath array subscript is out of integer range");
}

/* In lax mode, what is not an array is its own only element. */
static bool take_elements(PathRun *run, const PathNode *node, PathItem item, PathItems *out)
{
    bool is_array = jsonb_kind(item.json) == JSON_ARRAY;
    if (!is_array && !is_lax(run))
        return run->tolerant || fail(run->call->cx, SQLSTATE_JSON_ARRAY_NOT_FOUND,
                                     "jsonpath %sarray accessor can only be applied to an array",
                                     node->kind == PATH_ANY_ELEMENT ? "wildcard " : "");
    if (node->kind == PATH_ANY_ELEMENT)
        return is_array ? add_children(run, out, item.json) : add(run, out, item);
    int64_t last = is_array ? (int64_t)jsonb_count(item.json) - 1 : 0;
    for (size_t i = 0; i < node->arguments.count; i += 2) {
        int64_t from, to;
        const PathNode *const *bounds = node->arguments.items + i;
        if (!evaluate_index(run, bounds[0], last, &from) || !evaluate_index(run, bounds[bounds[1] != NULL], last, &to))
            return false;
        if (!run->tolerant && (from < 0 || from > to || to > last))
            return fail(run->call->cx, SQLSTATE_INVALID_JSON_SUBSCRIPT, "jsonpath array subscript is out of bounds");
        for (int64_t index = MAX(from, 0); index <= MIN(to, last); index++)
            add(run, out, is_array ? (PathItem){jsonb_at(item.json, (size_t)index)} : item);
    }
    return true;
}

static bool take_members(PathRun *run, const PathNode *node, Jsonb object, PathItems *out)
{
    Context *cx = run->call->cx;
    bool any = node->kind == PATH_ANY_MEMBER;
    if (jsonb_kind(object) != JSON_OBJECT)
        return run->tolerant ||
               fail(cx, any ? SQLSTATE_JSON_OBJECT_NOT_FOUND : SQLSTATE_JSON_MEMBER_NOT_FOUND,
                    "jsonpath %smember accessor can only be applied to an object", any ? "wildcard " : "");
    if (any)
        return add_children(run, out, object);
    ptrdiff_t index = jsonb_find(object, node->text);
    if (index >= 0)
        return add(run, out, (PathItem){jsonb_at(object, (size_t)index)});
    return run->tolerant ||
           fail(cx, SQLSTATE_JSON_MEMBER_NOT_FOUND, "JSON object does not contain key \"%.*s\"", TEXT_ARGS(node->text));
}

/* The level `last` alone stands for the leaves. */
static bool take_descendants(PathRun *run, const PathNode *node, PathItem item, int64_t level, PathItems *out)
{
    stack_check();
    bool is_leaf = jsonb_kind(item.json) < JSON_ARRAY;
    if (level >= node->first_level || (node->first_level == LAST_LEVEL && is_leaf && level > 0))
        add(run, out, item);
    for (size_t i = 0; !is_leaf && level < node->last_level && i < jsonb_count(item.json); i++)
        take_descendants(run, node, (PathItem){jsonb_at(item.json, i)}, level + 1, out);
    return true;
}

static bool apply_step(PathRun *run, const PathNode *node, PathItem item, PathItems *out)
{
    Context *cx = run->call->cx;
    switch (node->kind) {
    case PATH_PLUS:
    case PATH_MINUS:
        if (jsonb_kind(item.json) != JSON_NUMBER)
            return fail(cx, SQLSTATE_JSON_NUMBER_NOT_FOUND,
                        "operand of unary jsonpath operator %s is not a numeric value", path_symbol(node->kind));
        return add(run, out, node->kind == PATH_PLUS ? item : path_number(cx, numeric_negate(jsonb_number(item.json))));
    case PATH_MEMBER:
    case PATH_ANY_MEMBER:
        return take_members(run, node, item.json, out);
    case PATH_ELEMENTS:
    case PATH_ANY_ELEMENT:
        return take_elements(run, node, item, out);
    case PATH_DESCENDANTS:
        return take_descendants(run, node, item, 0, out);
    case PATH_FILTER: {
        PathRun inner = *run;
        inner.current = item;
        Truth truth = test(&inner, node->right);
        return truth == TRUTH_TRUE ? add(run, out, item) : truth != TRUTH_FAILED;
    }
    default:
        return path_apply_method(run, node, item, out);
    }
}

static bool follows_descendants(const PathNode *node)
{
    while (node->kind >= PATH_MEMBER && node->kind != PATH_DESCENDANTS)
        node = node->left;
    return node->kind == PATH_DESCENDANTS;
}

static bool evaluate_step(PathRun *run, const PathNode *node, PathItems *out)
{
    Context *cx = run->call->cx;
    bool sees_arrays = node->kind == PATH_ELEMENTS || node->kind == PATH_ANY_ELEMENT ||
                       node->kind == PATH_DESCENDANTS ||
                       (node->kind == PATH_METHOD && (node->method == METHOD_type || node->method == METHOD_size));
    PathItems items = {0};
    bool complete = (sees_arrays ? evaluate : evaluate_unwrapped)(run, node->left, &items);
    Error later = cx->error; /* the items found before an error come first, with any error of their own */
    PathRun inner = *run;
    inner.tolerant = run->tolerant || follows_descendants(node);
    for (size_t i = 0; i < items.count; i++)
        if (!apply_step(&inner, node, items.items[i], out) || (i % 1024 == 1023 && !context_check(cx)))
            return false;
    cx->error = later;
    return complete;
}

static bool evaluate_variable(PathRun *run, Text name, PathItems *out)
{
    ptrdiff_t index = jsonb_kind(run->variables) == JSON_OBJECT ? jsonb_find(run->variables, name) : -1;
    if (index < 0)
        return fail(run->call->cx, SQLSTATE_UNDEFINED_OBJECT, "could not find jsonpath variable \"%.*s\"",
                    TEXT_ARGS(name));
    return add(run, out, (PathItem){jsonb_at(run->variables, (size_t)index)});
}

static bool evaluate(PathRun *run, const PathNode *node, PathItems *out)
{
    stack_check();
    switch (node->kind) {
    case PATH_CONSTANT:
        return add(run, out, (PathItem){node->text});
    case PATH_VARIABLE:
        return evaluate_variable(run, node->text, out);
    case PATH_ROOT:
        return add(run, out, (PathItem){run->root});
    case PATH_CURRENT:
        return add(run, out, run->current);
    case PATH_LAST:
        return add(run, out, path_number(run->call->cx, numeric_from_int(run->last_index)));
    default:
        break;
    }
    if (!path_is_predicate(node))
        return (node->kind >= PATH_MULTIPLY && node->kind <= PATH_SUBTRACT ? evaluate_arithmetic
                                                                           : evaluate_step)(run, node, out);
    Truth truth = test(run, node);
    return truth != TRUTH_FAILED &&
           add(run, out, truth == TRUTH_UNKNOWN ? (PathItem){0} : path_boolean(truth == TRUTH_TRUE));
}

static Truth after_error(PathRun *run)
{
    return path_suppress_error(run->call->cx) ? TRUTH_UNKNOWN : TRUTH_FAILED;
}

static Truth compare(PathRun *run, PathKind comparison, PathItem a, PathItem b)
{
    JsonKind kind = jsonb_kind(a.json), other = jsonb_kind(b.json);
    if (kind != other && (kind == JSON_NULL || other == JSON_NULL))
        return comparison == PATH_NOT_EQUAL ? TRUTH_TRUE : TRUTH_FALSE;
    bool comparable = kind == other && kind < JSON_ARRAY && !a.moment_type == !b.moment_type;
    int order = comparable ? jsonb_compare(a.json, b.json) : 0;
    if (comparable && a.moment_type && !path_compare_moments(run, a, b, &comparable, &order))
        return after_error(run);
    const bool answers[] = {
        [PATH_EQUAL] = order == 0,
        [PATH_NOT_EQUAL] = order != 0,
        [PATH_LESS] = order<0, [PATH_GREATER] = order> 0,
        [PATH_LESS_OR_EQUAL] = order <= 0,
        [PATH_GREATER_OR_EQUAL] = order >= 0,
    };
    return comparable ? (Truth)answers[comparison] : TRUTH_UNKNOWN;
}

static Truth match_regex(PathRun *run, const PathNode *node, Text subject)
{
    if (!node->compiled) {
        RegexOptions options = (strchr(node->flags, 'i') ? REGEX_IGNORE_CASE : 0) |
                               (strchr(node->flags, 'q') ? REGEX_LITERAL : 0) |
                               (strchr(node->flags, 's') ? 0 : REGEX_NEWLINE_STOPS) |
                               (strchr(node->flags, 'm') ? REGEX_NEWLINE_ANCHORS : 0);
        ((PathNode *)node)->compiled = regex_compile(run->call->cx, run->path->arena, node->text, options);
    }
    bool found;
    return node->compiled && regex_test(run->call->cx, node->compiled, subject, &found) ? (Truth)found : TRUTH_FAILED;
}

static Truth test_pair(PathRun *run, const PathNode *node, PathItem a, PathItem b)
{
    if (node->kind < PATH_STARTS_WITH)
        return compare(run, node->kind, a, b);
    if (jsonb_kind(a.json) != JSON_STRING || a.moment_type)
        return TRUTH_UNKNOWN;
    if (node->kind == PATH_LIKE_REGEX)
        return match_regex(run, node, jsonb_string(a.json));
    return jsonb_kind(b.json) == JSON_STRING ? (Truth)text_starts_with(a.json, b.json) : TRUTH_UNKNOWN;
}

/* True if it holds for some pair. An unknown answer for another outweighs that in strict mode only. */
static Truth test_pairs(PathRun *run, const PathNode *node)
{
    PathItems left = {0}, right = {0};
    if (!evaluate_unwrapped(run, node->left, &left) ||
        !(!node->right ? add(run, &right, (PathItem){0})
                       : (node->kind == PATH_STARTS_WITH ? evaluate : evaluate_unwrapped)(run, node->right, &right)))
        return after_error(run);
    Truth decisive = is_lax(run) ? TRUTH_TRUE : TRUTH_UNKNOWN, result = TRUTH_FALSE;
    for (size_t i = 0; i < left.count; i++) {
        for (size_t j = 0; j < right.count; j++) {
            Truth truth = test_pair(run, node, left.items[i], right.items[j]);
            if (truth == decisive || truth == TRUTH_FAILED)
                return truth;
            result = MAX(result, truth);
        }
        if (i % 64 == 63 && !context_check(run->call->cx))
            return TRUTH_FAILED;
    }
    return result;
}

static Truth test(PathRun *run, const PathNode *node)
{
    stack_check();
    if (node->kind <= PATH_STARTS_WITH || node->kind == PATH_LIKE_REGEX)
        return test_pairs(run, node);
    if (node->kind == PATH_EXISTS) {
        PathItems items = {0};
        Truth doubt = evaluate(run, node->left, &items) ? TRUTH_FALSE : after_error(run);
        return items.count && (doubt == TRUTH_FALSE || (doubt == TRUTH_UNKNOWN && is_lax(run))) ? TRUTH_TRUE : doubt;
    }
    Truth left = test(run, node->left), decisive = node->kind == PATH_OR ? TRUTH_TRUE : TRUTH_FALSE;
    if (left == TRUTH_FAILED || (node->right && left == decisive))
        return left;
    if (!node->right)
        return node->kind == PATH_IS_UNKNOWN ? (Truth)(left == TRUTH_UNKNOWN)
               : left == TRUTH_UNKNOWN       ? left
                                             : (Truth)!left;
    Truth right = test(run, node->right);
    return right == (Truth)!decisive ? left : right;
}

static void *compile_path(Call *call, Arena *arena, Text text, uint32_t variant)
{
    Context *cx = call->cx;
    CompiledPath *path = MAKE(arena, CompiledPath, .arena = arena);
    Arena *scratch = cx->arena;
    cx->arena = arena;
    bool parsed = jsonpath_parse(cx, text, &path->tree);
    cx->arena = scratch;
    return parsed ? path : NULL;
}

bool path_run(PathRun *run, Text path, PathItems *items)
{
    run->path = call_memo(run->call, path, 0, compile_path);
    if (!run->path)
        return false;
    run->tolerant = is_lax(run);
    bool complete = evaluate(run, run->path->tree.root, items);
    /* A constant lies in the compiled path, which the next call may replace. */
    for (size_t i = 0; i < items->count; i++)
        if ((uintptr_t)items->items[i].json.data - (uintptr_t)run->root.data >= run->root.length)
            items->items[i].json = text_copy(run->call->cx->arena, items->items[i].json);
    return complete;
}

Jsonb path_items_as_array(Context *cx, PathItems items)
{
    JsonbBuilder builder = {{cx->arena}};
    size_t opened = jsonb_begin(&builder, JSON_ARRAY);
    for (size_t i = 0; i < items.count; i++)
        jsonb_add(&builder, items.items[i].json);
    jsonb_end(&builder, opened);
    return buffer_text(&builder.bytes);
}
