/* The jsonpath type, and a path's canonical text. */
#include "engine/types/json/jsonpath.h"
#include "engine/types/containers/array.h"
#include "engine/types/json/json.h"
#include "engine/types/methods.h"

#define PATH_METHOD_NAME(name) #name,
const char *const path_method_names[METHOD_COUNT] = {FOR_EACH_PATH_METHOD(PATH_METHOD_NAME)};

static const struct {
    const char *symbol;
    int precedence;
} operators[PATH_METHOD + 1] = {
    [PATH_ROOT] = {"$"},          [PATH_CURRENT] = {"@"},           [PATH_LAST] = {"last"},
    [PATH_OR] = {"||", 1},        [PATH_AND] = {"&&", 2},           [PATH_EQUAL] = {"==", 3},
    [PATH_NOT_EQUAL] = {"!=", 3}, [PATH_LESS_OR_EQUAL] = {"<=", 3}, [PATH_GREATER_OR_EQUAL] = {">=", 3},
    [PATH_LESS] = {"<", 3},       [PATH_GREATER] = {">", 3},        [PATH_STARTS_WITH] = {"starts with", 3},
    [PATH_ADD] = {"+", 4},        [PATH_SUBTRACT] = {"-", 4},       [PATH_MULTIPLY] = {"*", 5},
    [PATH_DIVIDE] = {"/", 5},     [PATH_MODULO] = {"%", 5},         [PATH_PLUS] = {"+", 6},
    [PATH_MINUS] = {"-", 6},      [PATH_ANY_MEMBER] = {".*"},       [PATH_ANY_ELEMENT] = {"[*]"},
};

int path_precedence(PathKind kind)
{
    return operators[kind].precedence;
}

const char *path_symbol(PathKind kind)
{
    return operators[kind].symbol;
}

static void print_node(const PathNode *node, Buffer *out);

static void print_between(const char *before, const PathNode *node, const char *after, Buffer *out)
{
    buffer_add_string(out, before);
    print_node(node, out);
    buffer_add_string(out, after);
}

/* In parentheses, if it is an operator that binds no tighter than `precedence`. */
static void print_operand(const PathNode *node, int precedence, Buffer *out)
{
    bool wrapped = path_precedence(node->kind) && path_precedence(node->kind) <= precedence;
    print_between(wrapped ? "(" : "", node, wrapped ? ")" : "", out);
}

static void print_level(const char *before, int64_t level, Buffer *out)
{
    if (level == LAST_LEVEL)
        buffer_printf(out, "%slast", before);
    else
        buffer_printf(out, "%s%d", before, (int)level);
}

static void print_step(const PathNode *node, Buffer *out)
{
    switch (node->kind) {
    case PATH_MEMBER:
        buffer_add_char(out, '.');
        return json_print_string(node->text, out);
    case PATH_ELEMENTS:
        for (size_t i = 0; i < node->arguments.count; i++)
            if (node->arguments.items[i])
                print_between(i == 0 ? "[" : i % 2 ? " to " : ",", node->arguments.items[i], "", out);
        return buffer_add_char(out, ']');
    case PATH_DESCENDANTS:
        buffer_add_string(out, ".**");
        if (node->first_level == 0 && node->last_level == LAST_LEVEL)
            return;
        print_level("{", node->first_level, out);
        if (node->last_level != node->first_level)
            print_level(" to ", node->last_level, out);
        return buffer_add_char(out, '}');
    case PATH_FILTER:
        return print_between("?(", node->right, ")", out);
    case PATH_METHOD:
        buffer_printf(out, ".%s(", path_method_names[node->method]);
        for (size_t i = 0; i < node->arguments.count; i++)
            print_between(i ? "," : "", node->arguments.items[i], "", out);
        return buffer_add_char(out, ')');
    default:
        return buffer_add_string(out, path_symbol(node->kind));
    }
}

static void print_node(const PathNode *node, Buffer *out)
{
    stack_check();
    const PathNode *left = node->left;
    int precedence = path_precedence(node->kind);
    if (node->kind >= PATH_MEMBER) {
        bool wrapped = (left->kind >= PATH_PLUS && left->kind < PATH_MEMBER) ||
                       (left->kind == PATH_CONSTANT && jsonb_kind(left->text) == JSON_NUMBER);
        print_between(wrapped ? "(" : "", left, wrapped ? ")" : "", out);
        print_step(node, out);
    } else if (precedence && node->right) {
        print_operand(left, precedence, out);
        buffer_printf(out, " %s ", path_symbol(node->kind));
        print_operand(node->right, precedence, out);
    } else if (precedence) {
        buffer_add_string(out, path_symbol(node->kind));
        print_operand(left, precedence, out);
    } else if (node->kind == PATH_LIKE_REGEX) {
        print_operand(left, INT32_MAX, out);
        buffer_add_string(out, " like_regex ");
        json_print_string(node->text, out);
        if (*node->flags)
            buffer_printf(out, " flag \"%s\"", node->flags);
    } else if (path_is_predicate(node)) {
        print_between(node->kind == PATH_NOT      ? "!("
                      : node->kind == PATH_EXISTS ? "exists ("
                                                  : "(",
                      left, node->kind == PATH_IS_UNKNOWN ? ") is unknown" : ")", out);
    } else if (node->kind == PATH_CONSTANT) {
        jsonb_print(node->text, false, out);
    } else if (node->kind == PATH_VARIABLE) {
        buffer_add_char(out, '$');
        json_print_string(node->text, out);
    } else {
        buffer_add_string(out, path_symbol(node->kind));
    }
}

static bool jsonpath_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    JsonPath path;
    if (text_trim(text).length == 0)
        return fail_invalid_input(cx, type, text);
    if (!jsonpath_parse(cx, text, &path))
        return false;
    Buffer out = {cx->arena};
    bool wrapped = path_precedence(path.root->kind) || path.root->kind == PATH_LIKE_REGEX;
    buffer_add_string(&out, path.strict ? "strict " : "");
    print_between(wrapped ? "(" : "", path.root, wrapped ? ")" : "", &out);
    *result = value_text(buffer_text(&out));
    return true;
}

const Type type_jsonpath = {
    .oid = 4072,
    .name = "jsonpath",
    .sql_name = "jsonpath",
    .storage = STORAGE_BYTES,
    .length = -1,
    .kind = 'b',
    .category = 'U',
    .array = &type_jsonpath_array,
    .input = jsonpath_input,
    .output = bytes_output,
    .receive = json_receive_versioned,
    .send = json_send_versioned,
};

const Type type_jsonpath_array = {ARRAY_TYPE(4073, "_jsonpath", "jsonpath[]", &type_jsonpath)};
