/* Evaluating SQL/JSON paths. */
#pragma once
#include "engine/functions/json/document.h"
#include "engine/types/json/jsonpath.h"

#define SQLSTATE_INVALID_JSON_DATETIME_ARGUMENT "22031"
#define SQLSTATE_INVALID_JSON_SUBSCRIPT "22033"
#define SQLSTATE_MORE_THAN_ONE_JSON_ITEM "22034"
#define SQLSTATE_NO_JSON_ITEM "22035"
#define SQLSTATE_NON_NUMERIC_JSON_ITEM "22036"
#define SQLSTATE_SINGLETON_JSON_ITEM_REQUIRED "22038"
#define SQLSTATE_JSON_ARRAY_NOT_FOUND "22039"
#define SQLSTATE_JSON_MEMBER_NOT_FOUND "2203A"
#define SQLSTATE_JSON_NUMBER_NOT_FOUND "2203B"
#define SQLSTATE_JSON_OBJECT_NOT_FOUND "2203C"
#define SQLSTATE_JSON_SCALAR_REQUIRED "2203F"

/* A part of a document, or a computed value. A date or time is a string that also has its SQL value. */
typedef struct PathItem {
    Jsonb json;
    const Type *moment_type;
    Value moment;
} PathItem;
typedef LIST(PathItem) PathItems;

typedef struct PathRun {
    Call *call;
    Jsonb root, variables;
    bool uses_time_zone; /* dates and times without a zone may be given the session's */
    /* The evaluator's own. */
    const struct CompiledPath *path;
    PathItem current;
    int64_t last_index;
    bool tolerant; /* what is missing is no error */
} PathRun;

/* Appends the path's items. After a failure they are those found before it. Takes over call->memo. */
MUST_USE bool path_run(PathRun *run, Text path, PathItems *items);
/* Forgets the error, if it is one about the data, which predicates and `silent` suppress. */
bool path_suppress_error(Context *cx);
Jsonb path_items_as_array(Context *cx, PathItems items);

/* path_methods.c */
PathItem path_number(Context *cx, Numeric number);
PathItem path_boolean(bool boolean);
MUST_USE bool path_apply_method(PathRun *run, const PathNode *node, PathItem item, PathItems *results);
/* *comparable is cleared for a time and a date. */
MUST_USE bool path_compare_moments(PathRun *run, PathItem a, PathItem b, bool *comparable, int *order);
