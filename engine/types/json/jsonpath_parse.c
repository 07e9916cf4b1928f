/* Reading SQL/JSON paths, by precedence climbing. Every function yields NULL or false after an error. */
#include "engine/types/json/json.h"
#include "engine/types/json/jsonpath.h"
#include "engine/types/number_text.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/utf8.h"
#include <ctype.h>

typedef struct PathReader {
    Context *cx;
    const char *at;             /* ends in NUL */
    size_t filters, subscripts; /* that are open */
} PathReader;

#define NODE(reader, ...) MAKE((reader)->cx->arena, PathNode, __VA_ARGS__)

static void *fail_syntax(PathReader *reader)
{
    if (!*reader->at)
        return fail_null(reader->cx, SQLSTATE_SYNTAX_ERROR, "syntax error at end of jsonpath input");
    return fail_null(reader->cx, SQLSTATE_SYNTAX_ERROR, "syntax error at or near \"%.*s\" of jsonpath input",
                     TEXT_ARGS(utf8_clip(text_of(reader->at), 20)));
}

static char peek(PathReader *reader)
{
    for (const char *end;; reader->at = end + 2) {
        reader->at += strspn(reader->at, " \t\n\r\f");
        if (strncmp(reader->at, "/*", 2) != 0 || !(end = strstr(reader->at + 2, "*/")))
            return *reader->at;
    }
}

static bool is_word_byte(char c)
{
    return c && !strchr("?%$.[]{}()|&!=<>@#,*:-+/\" \t\n\r\f", c);
}

/* A symbol, or a whole word in any letter case. */
static bool accept(PathReader *reader, const char *token)
{
    size_t length = strlen(token);
    peek(reader);
    bool found = strncasecmp(reader->at, token, length) == 0 && !(isalpha(*token) && is_word_byte(reader->at[length]));
    reader->at += found ? length : 0;
    return found;
}

static bool expect(PathReader *reader, const char *token)
{
    return accept(reader, token) || fail_syntax(reader);
}

/* Adds an escape as JSON spells it, since JSON's rules for code points apply. The backslash has been taken. */
static bool take_escape(PathReader *reader, Buffer *json)
{
    char letter = *reader->at;
    reader->at += letter != '\0';
    if (letter != 'u' && letter != 'x') {
        static const char letters[] = "bfnrtv", bytes[] = "\b\f\n\r\t\v";
        const char *known = letter ? strchr(letters, letter) : NULL;
        if (letter & 0x80)
            buffer_add_char(json, letter);
        else
            buffer_printf(json, "\\u%04x", known ? bytes[known - letters] : letter);
        return letter || fail_syntax(reader);
    }
    bool braced = letter == 'u' && *reader->at == '{';
    size_t wanted = braced ? 6 : letter == 'u' ? 4 : 2, count = 0;
    uint32_t code = 0;
    for (reader->at += braced; count < wanted && hex_digit_value(*reader->at) >= 0; count++)
        code = code * 16 + (uint32_t)hex_digit_value(*reader->at++);
    if (code > UNICODE_MAX || (braced ? count == 0 || *reader->at != '}' : count < wanted))
        return fail_syntax(reader);
    reader->at += braced;
    if (code > 0xffff)
        buffer_add_code_point(json, code);
    else
        buffer_printf(json, "\\u%04x", code);
    return true;
}

/* A string in quotes, or a bare word. */
static bool take_text(PathReader *reader, Text *text)
{
    Buffer json = {reader->cx->arena};
    bool quoted = *reader->at == '"';
    for (reader->at += quoted; quoted ? *reader->at && *reader->at != '"' : is_word_byte(*reader->at);) {
        if (*reader->at++ != '\\')
            buffer_add_char(&json, reader->at[-1]);
        else if (!take_escape(reader, &json))
            return false;
    }
    if (quoted ? !*reader->at : json.length == 0)
        return fail_syntax(reader);
    reader->at += quoted;
    return json_unescape(reader->cx, text_of(buffer_string(&json)), text);
}

static bool take_string(PathReader *reader, Text *text)
{
    return peek(reader) == '"' ? take_text(reader, text) : fail_syntax(reader) != NULL;
}

static const PathNode *constant_of(PathReader *reader, JsonbBuilder *builder)
{
    return NODE(reader, PATH_CONSTANT, .text = buffer_text(&builder->bytes));
}

static const PathNode *number_node(PathReader *reader, Numeric number)
{
    JsonbBuilder builder = {{reader->cx->arena}};
    jsonb_add_number(&builder, number);
    return constant_of(reader, &builder);
}

static const PathNode *read_number(PathReader *reader)
{
    const char *start = reader->at, *end = start;
    bool decimal = !(start[0] == '0' && start[1] && strchr("xXoObB", start[1]));
    for (bool has_point = false;; end++) {
        bool is_point = decimal && *end == '.' && !has_point;
        bool is_sign = decimal && (*end == '-' || *end == '+') && (end[-1] | 0x20) == 'e';
        if (!is_word_byte(*end) && !is_point && !is_sign)
            break;
        has_point |= is_point || (*end | 0x20) == 'e';
    }
    Numeric number;
    if ((start[0] == '0' && (isdigit((uint8_t)start[1]) || start[1] == '_')) ||
        !numeric_parse(reader->cx, (Text){start, (size_t)(end - start)}, &number))
        return fail_syntax(reader);
    reader->at = end;
    return number_node(reader, number);
}

static const PathNode *read_operators(PathReader *reader, int least_precedence);

/* The node, if it is a predicate or not as wanted. */
static const PathNode *require(PathReader *reader, const PathNode *node, bool predicate)
{
    return !node || path_is_predicate(node) == predicate ? node : fail_syntax(reader);
}

static const PathNode *read_parenthesized(PathReader *reader)
{
    const PathNode *node = expect(reader, "(") ? read_operators(reader, 1) : NULL;
    return node && expect(reader, ")") ? node : NULL;
}

static const PathNode *wrap(PathReader *reader, PathKind kind, const PathNode *operand)
{
    return operand ? NODE(reader, kind, operand) : NULL;
}

static const PathNode *read_primary(PathReader *reader)
{
    char first = peek(reader);
    JsonbBuilder builder = {{reader->cx->arena}};
    Text text;
    if (isdigit((uint8_t)first) || (first == '.' && isdigit((uint8_t)reader->at[1])))
        return read_number(reader);
    if (first == '(') {
        const PathNode *node = read_parenthesized(reader);
        if (!node || !accept(reader, "is"))
            return node;
        return expect(reader, "unknown") ? wrap(reader, PATH_IS_UNKNOWN, require(reader, node, true)) : NULL;
    }
    if (accept(reader, "$")) {
        if (*reader->at != '"' && !is_word_byte(*reader->at))
            return NODE(reader, PATH_ROOT);
        return take_text(reader, &text) ? NODE(reader, PATH_VARIABLE, .text = text) : NULL;
    }
    if (accept(reader, "@"))
        return reader->filters ? NODE(reader, PATH_CURRENT)
                               : fail_null(reader->cx, SQLSTATE_SYNTAX_ERROR, "@ is not allowed in root expressions");
    if (accept(reader, "last"))
        return reader->subscripts
                   ? NODE(reader, PATH_LAST)
                   : fail_null(reader->cx, SQLSTATE_SYNTAX_ERROR, "LAST is allowed only in array subscripts");
    if (accept(reader, "exists"))
        return wrap(reader, PATH_EXISTS, require(reader, read_parenthesized(reader), false));

    if (accept(reader, "true") || accept(reader, "false"))
        jsonb_add_boolean(&builder, (first | 0x20) == 't');
    else if (accept(reader, "null"))
        jsonb_add_null(&builder);
    else if (take_string(reader, &text))
        jsonb_add_string(&builder, text);
    else
        return NULL;
    return constant_of(reader, &builder);
}

static bool read_argument(PathReader *reader, PathNode *node)
{
    const PathNode *argument = require(reader, read_operators(reader, 1), false);
    list_push(reader->cx->arena, &node->arguments, argument);
    return argument != NULL;
}

static bool read_subscripts(PathReader *reader, PathNode *node)
{
    node->kind = accept(reader, "*") ? PATH_ANY_ELEMENT : PATH_ELEMENTS;
    reader->subscripts++;
    for (bool more = node->kind == PATH_ELEMENTS; more; more = accept(reader, ",")) {
        if (!read_argument(reader, node))
            return false;
        if (!accept(reader, "to"))
            list_push(reader->cx->arena, &node->arguments, NULL);
        else if (!read_argument(reader, node))
            return false;
    }
    reader->subscripts--;
    return expect(reader, "]");
}

static bool read_level(PathReader *reader, int64_t *level)
{
    *level = LAST_LEVEL;
    if (accept(reader, "last"))
        return true;
    Text digits = {reader->at, strspn(reader->at, "0123456789")};
    reader->at += digits.length;
    return (int_parse(digits, level) == PARSE_OK && *level < LAST_LEVEL) || fail_syntax(reader);
}

static bool read_levels(PathReader *reader, PathNode *node)
{
    node->kind = PATH_DESCENDANTS;
    node->last_level = LAST_LEVEL;
    if (!accept(reader, "{"))
        return true;
    if (!read_level(reader, &node->first_level))
        return false;
    node->last_level = node->first_level;
    return (!accept(reader, "to") || read_level(reader, &node->last_level)) && expect(reader, "}");
}

/* The name and the opening parenthesis have been taken. */
static bool read_method(PathReader *reader, PathNode *node)
{
    node->kind = PATH_METHOD;
    while (node->method < METHOD_COUNT && !text_is_word(node->text, path_method_names[node->method]))
        node->method++;
    if (node->method == METHOD_COUNT)
        return fail_syntax(reader);
    size_t most = node->method == METHOD_decimal ? 2 : node->method == METHOD_datetime || node->method > METHOD_date;
    while (node->arguments.count < most && peek(reader) != ')') {
        if ((node->arguments.count && !expect(reader, ",")) || !read_argument(reader, node))
            return false;
        const PathNode *argument = node->arguments.items[node->arguments.count - 1];
        if (argument->kind != PATH_CONSTANT ||
            jsonb_kind(argument->text) != (node->method == METHOD_datetime ? JSON_STRING : JSON_NUMBER))
            return fail_syntax(reader);
        bool is_count = node->method == METHOD_datetime ||
                        (numeric_scale(jsonb_number(argument->text)) == 0 &&
                         (node->method == METHOD_decimal || numeric_sign(jsonb_number(argument->text)) >= 0));
        if (!is_count)
            return fail_syntax(reader);
    }
    return expect(reader, ")");
}

static bool read_step(PathReader *reader, PathNode *node)
{
    if (accept(reader, "["))
        return read_subscripts(reader, node);
    if (accept(reader, "?")) {
        node->kind = PATH_FILTER;
        reader->filters++;
        node->right = require(reader, read_parenthesized(reader), true);
        reader->filters--;
        return node->right != NULL;
    }
    accept(reader, ".");
    if (accept(reader, "**"))
        return read_levels(reader, node);
    node->kind = accept(reader, "*") ? PATH_ANY_MEMBER : PATH_MEMBER;
    if (node->kind == PATH_ANY_MEMBER)
        return true;
    bool quoted = peek(reader) == '"';
    if (isdigit((uint8_t)*reader->at))
        return fail_syntax(reader);
    return take_text(reader, &node->text) && (quoted || !accept(reader, "(") || read_method(reader, node));
}

static const PathNode *read_unary(PathReader *reader)
{
    stack_check();
    if (accept(reader, "!"))
        return wrap(reader, PATH_NOT, require(reader, read_primary(reader), true));
    bool negative = accept(reader, "-");
    if (negative || accept(reader, "+")) {
        const PathNode *operand = require(reader, read_unary(reader), false);
        if (!operand || operand->kind != PATH_CONSTANT || jsonb_kind(operand->text) != JSON_NUMBER)
            return wrap(reader, negative ? PATH_MINUS : PATH_PLUS, operand);
        return negative ? number_node(reader, numeric_negate(jsonb_number(operand->text))) : operand;
    }
    const PathNode *node = read_primary(reader);
    while (node && peek(reader) && strchr(".[?", *reader->at)) {
        PathNode *step = NODE(reader, .left = node);
        node = read_step(reader, step) ? step : NULL;
    }
    return node;
}

static const PathNode *read_like_regex(PathReader *reader, const PathNode *operand)
{
    PathNode *node = NODE(reader, PATH_LIKE_REGEX, operand);
    Text given = {0};
    if (!require(reader, operand, false) || !take_string(reader, &node->text) ||
        (accept(reader, "flag") && !take_string(reader, &given)))
        return NULL;
    const char *letters = text_string(reader->cx->arena, given);
    if (strspn(letters, "ismxq") < given.length)
        return fail_null(reader->cx, SQLSTATE_SYNTAX_ERROR, "unrecognized flag in LIKE_REGEX predicate: \"%s\"",
                         letters);
    if (strchr(letters, 'x') && !strchr(letters, 'q'))
        return fail_null(reader->cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                         "XQuery \"x\" flag (expanded regular expressions) is not implemented");
    Buffer flags = {reader->cx->arena};
    for (const char *flag = "ismxq"; *flag; flag++)
        buffer_add(&flags, flag, strchr(letters, *flag) != NULL);
    node->flags = buffer_string(&flags);
    return node;
}

/* PATH_CONSTANT if none that binds tightly enough comes next. */
static PathKind take_operator(PathReader *reader, int least_precedence)
{
    if (path_precedence(PATH_EQUAL) >= least_precedence) {
        if (accept(reader, "<>"))
            return PATH_NOT_EQUAL;
        if (accept(reader, "like_regex"))
            return PATH_LIKE_REGEX;
        const char *start = reader->at;
        if (accept(reader, "starts") && accept(reader, "with"))
            return PATH_STARTS_WITH;
        reader->at = start;
    }
    for (PathKind kind = PATH_MULTIPLY; kind <= PATH_OR; kind++)
        if (path_precedence(kind) >= least_precedence && accept(reader, path_symbol(kind)))
            return kind;
    return PATH_CONSTANT;
}

static const PathNode *read_operators(PathReader *reader, int least_precedence)
{
    const PathNode *left = read_unary(reader);
    for (PathKind kind; left && (kind = take_operator(reader, least_precedence)) != PATH_CONSTANT;) {
        if (kind == PATH_LIKE_REGEX) {
            left = read_like_regex(reader, left);
            continue;
        }
        bool joins_predicates = kind == PATH_AND || kind == PATH_OR;
        const PathNode *right = require(reader, read_operators(reader, path_precedence(kind) + 1), joins_predicates);
        left = right && require(reader, left, joins_predicates) ? NODE(reader, kind, left, right) : NULL;
    }
    return left;
}

bool jsonpath_parse(Context *cx, Text text, JsonPath *path)
{
    PathReader reader = {cx, text_string(cx->arena, text)};
    path->strict = !accept(&reader, "lax") && accept(&reader, "strict");
    path->root = read_operators(&reader, 1);
    return path->root && (!peek(&reader) || fail_syntax(&reader));
}
