/* SQL/JSON paths. A value of the type is a path's canonical text, which is parsed again where it is used. */
#pragma once
#include "engine/types/json/jsonb.h"

extern const Type type_jsonpath, type_jsonpath_array;

typedef enum {
    /* What a path starts from. */
    PATH_CONSTANT, /* `text` is its jsonb */
    PATH_VARIABLE,
    PATH_ROOT,
    PATH_CURRENT,
    PATH_LAST,
    /* Operators on `left` and `right`. */
    PATH_PLUS,
    PATH_MINUS,
    PATH_MULTIPLY,
    PATH_DIVIDE,
    PATH_MODULO,
    PATH_ADD,
    PATH_SUBTRACT,
    /* Predicates. */
    PATH_EQUAL,
    PATH_NOT_EQUAL,
    PATH_LESS_OR_EQUAL,
    PATH_GREATER_OR_EQUAL,
    PATH_LESS,
    PATH_GREATER,
    PATH_STARTS_WITH,
    PATH_AND,
    PATH_OR,
    PATH_LIKE_REGEX, /* `text` is the pattern */
    PATH_NOT,
    PATH_EXISTS,
    PATH_IS_UNKNOWN,
    /* Steps, which apply to each item of `left`. */
    PATH_MEMBER,
    PATH_ANY_MEMBER,
    PATH_ANY_ELEMENT,
    PATH_ELEMENTS, /* `arguments` are pairs: from, and to or NULL */
    PATH_DESCENDANTS,
    PATH_FILTER, /* by `right` */
    PATH_METHOD,
} PathKind;

#define FOR_EACH_PATH_METHOD(X) \
    X(abs)                      \
    X(bigint)                   \
    X(boolean)                  \
    X(ceiling)                  \
    X(decimal)                  \
    X(double)                   \
    X(floor)                    \
    X(integer)                  \
    X(keyvalue) X(number) X(size) X(string) X(type) X(datetime) X(date) X(time) X(time_tz) X(timestamp) X(timestamp_tz)
#define PATH_METHOD_CONSTANT(name) METHOD_##name,
typedef enum { FOR_EACH_PATH_METHOD(PATH_METHOD_CONSTANT) METHOD_COUNT } PathMethod;
extern const char *const path_method_names[METHOD_COUNT];

enum { LAST_LEVEL = INT32_MAX };

typedef struct PathNode {
    PathKind kind;
    const struct PathNode *left, *right;
    Text text;         /* or a key, or a variable's name */
    const char *flags; /* of LIKE_REGEX */
    PathMethod method;
    LIST(const struct PathNode *) arguments;
    int64_t first_level, last_level; /* of DESCENDANTS */
    void *compiled;                  /* the evaluator's own */
} PathNode;

typedef struct JsonPath {
    bool strict;
    const PathNode *root;
} JsonPath;

static inline bool path_is_predicate(const PathNode *node)
{
    return node->kind >= PATH_EQUAL && node->kind <= PATH_IS_UNKNOWN;
}

/* How tightly a binary or sign operator binds; 0 for other kinds. */
int path_precedence(PathKind kind);
const char *path_symbol(PathKind kind);

/* The tree is in cx->arena. Fails with 42601. */
MUST_USE bool jsonpath_parse(Context *cx, Text text, JsonPath *path);
