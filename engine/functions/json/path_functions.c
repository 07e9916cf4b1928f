/* The functions and operators that take a path, and JSON_EXISTS, JSON_VALUE and JSON_QUERY. */
#include "engine/functions/json/path.h"
#include "engine/functions/json/populate.h"
#include "engine/functions/row_list.h"

static const bool wants_first_only = true;

/* For (target, path, vars, silent); an operator has only the first two, and is silent. */
static bool run_call(Call *call, const Value *args, PathItems *items, bool *complete)
{
    bool is_operator = call->count == 2;
    PathRun run = {call, args[0].text, is_operator ? (Jsonb){0} : args[2].text, call->function->flags & STABLE};
    if (!is_operator && jsonb_kind(run.variables) != JSON_OBJECT)
        return error_set(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "\"vars\" argument is not an object",
                         "Jsonpath parameters should be encoded as key-value pairs of \"vars\" object.");
    *complete = path_run(&run, args[1].text, items);
    if (*complete)
        return true;
    /* In lax mode, what follows the first item is never looked at. */
    *complete = call->function->data == &wants_first_only && items->count && run.tolerant;
    return (is_operator || args[3].integer || *complete) && path_suppress_error(call->cx);
}

static bool path_exists(Call *call, const Value *args, Value *result)
{
    PathItems items = {0};
    bool complete;
    return run_call(call, args, &items, &complete) &&
           (complete ? return_int(items.count > 0, result) : call_return_null(call));
}

static bool path_match(Call *call, const Value *args, Value *result)
{
    PathItems items = {0};
    bool complete;
    if (!run_call(call, args, &items, &complete))
        return false;
    JsonKind kind = items.count == 1 ? jsonb_kind(items.items[0].json) : JSON_ARRAY;
    if (kind == JSON_BOOLEAN)
        return return_int(jsonb_boolean(items.items[0].json), result);
    if (kind == JSON_NULL || call->count == 2 || args[3].integer)
        return call_return_null(call);
    return fail(call->cx, SQLSTATE_SINGLETON_JSON_ITEM_REQUIRED, "single boolean result is expected");
}

static bool query_array(Call *call, const Value *args, Value *result)
{
    PathItems items = {0};
    return run_call(call, args, &items, &(bool){0}) && return_text(path_items_as_array(call->cx, items), result) &&
           check_text_length(call->cx, result->text.length);
}

static bool query_first(Call *call, const Value *args, Value *result)
{
    PathItems items = {0};
    return run_call(call, args, &items, &(bool){0}) &&
           (items.count ? return_text(items.items[0].json, result) : call_return_null(call));
}

static void *query(Call *call, const Value *args)
{
    PathItems items = {0};
    DatumList rows = {0};
    if (!run_call(call, args, &items, &(bool){0}))
        return NULL;
    for (size_t i = 0; i < items.count; i++)
        list_push(call->cx->arena, &rows, (Datum){value_text(items.items[i].json)});
    return row_list_of(call, rows);
}

/* The arguments that the parser gives the SQL/JSON functions. The two fallbacks have the result's type. */
enum {
    ARG_DOCUMENT,
    ARG_PATH,
    ARG_VARIABLES,
    ARG_WRAPPER,
    ARG_OMITS_QUOTES,
    ARG_EMPTY_FAILS,
    ARG_IF_EMPTY,
    ARG_ERROR_FAILS,
    ARG_IF_ERROR
};

typedef enum { QUERY_EXISTS, QUERY_VALUE, QUERY_JSON } QueryKind;

static bool convert_item(Call *call, Jsonb item, bool as_text, Datum *result)
{
    Context *cx = call->cx;
    const Type *type = call->result_type;
    Json json = {item, true};
    /* A string that keeps its quotes is read with them, which few types accept. */
    if (type->category == 'S' || type == &type_json || type == &type_jsonb || as_text ||
        jsonb_kind(item) == JSON_STRING) {
        *result = (Datum){value_text(json_spelled(cx->arena, json))};
        if (as_text && !json_as_text(cx, json, result))
            return false;
        return result->is_null || type->input(cx, type, call->typmod, result->value.text, &result->value);
    }
    return json_populate(cx, json, type, call->typmod, result);
}

static bool convert_items(Call *call, const Value *args, PathItems items, Datum *result)
{
    Context *cx = call->cx;
    QueryKind kind = *(const QueryKind *)call->function->data;
    if (kind == QUERY_EXISTS && call->result_type == &type_int4)
        return return_int(items.count > 0, &result->value);
    if (kind == QUERY_EXISTS)
        return convert_item(call, path_boolean(items.count > 0).json, true, result);
    Text wrapper = args[ARG_WRAPPER].text;
    if (text_equal(wrapper, TEXT("unconditional")) || (items.count > 1 && text_equal(wrapper, TEXT("conditional"))))
        return convert_item(call, path_items_as_array(cx, items), false, result);
    if (items.count > 1)
        return fail(cx, SQLSTATE_MORE_THAN_ONE_JSON_ITEM,
                    "JSON path expression must return a single item when no wrapper is requested");
    Jsonb item = items.items[0].json;
    if (kind == QUERY_JSON)
        return convert_item(call, item, args[ARG_OMITS_QUOTES].integer && jsonb_kind(item) == JSON_STRING, result);
    if (jsonb_kind(item) >= JSON_ARRAY)
        return fail(cx, SQLSTATE_JSON_SCALAR_REQUIRED,
                    "JSON path expression in JSON_VALUE must return single scalar item");
    if (jsonb_kind(item) == JSON_BOOLEAN && call->result_type->category == 'S')
        return return_text(jsonb_boolean(item) ? TEXT("t") : TEXT("f"), &result->value);
    bool is_json = call->result_type == &type_json || call->result_type == &type_jsonb;
    return convert_item(call, item, !is_json || jsonb_kind(item) == JSON_NULL, result);
}

static bool standard_query(Call *call, const Value *args, Value *result)
{
    if (call->nulls[ARG_DOCUMENT] || call->nulls[ARG_PATH])
        return call_return_null(call);
    PathRun run = {call, args[ARG_DOCUMENT].text, args[ARG_VARIABLES].text, true};
    PathItems items = {0};
    Datum datum = {0};
    bool done = path_run(&run, args[ARG_PATH].text, &items);
    if (done && items.count == 0 && *(const QueryKind *)call->function->data != QUERY_EXISTS) {
        if (args[ARG_EMPTY_FAILS].integer)
            return fail(call->cx, SQLSTATE_NO_JSON_ITEM, "no SQL/JSON item found for specified path");
        datum = (Datum){args[ARG_IF_EMPTY], call->nulls[ARG_IF_EMPTY]};
    } else if (!done || !convert_items(call, args, items, &datum)) {
        if (args[ARG_ERROR_FAILS].integer || !path_suppress_error(call->cx))
            return false;
        datum = (Datum){args[ARG_IF_ERROR], call->nulls[ARG_IF_ERROR]};
    }
    return return_datum(call, datum, result);
}

static const SetFunction queried_items = ROW_LIST_SET(query);

static const QueryKind query_kinds[] = {QUERY_EXISTS, QUERY_VALUE, QUERY_JSON};

#define PATH_TYPES &type_jsonb, &type_jsonpath, &type_jsonb, &type_bool
#define PATH_NAMES ARG_NAMES("target", "path", "vars", "silent"), DEFAULTS("{}", "false")
#define STANDARD_TYPES \
    &type_jsonb, &type_jsonpath, &type_jsonb, &type_text, &type_bool, &type_bool, &type_anyelement, &type_any
/* The analyzer picks the second when neither the path nor the result has to do with times. */
#define STANDARD(name, kind)                                                                       \
    {name,           {STANDARD_TYPES},          &type_anyelement, STABLE | INTERNAL | VARIADIC,    \
     standard_query, .data = &query_kinds[kind]},                                                  \
    {                                                                                              \
        name "_timeless", {STANDARD_TYPES}, &type_anyelement, INTERNAL | VARIADIC, standard_query, \
            .data = &query_kinds[kind]                                                             \
    }

static const Function functions[] = {
    {"jsonb_path_exists", {PATH_TYPES}, &type_bool, STRICT, path_exists, .data = &wants_first_only, PATH_NAMES},
    {"jsonb_path_match", {PATH_TYPES}, &type_bool, STRICT, path_match, PATH_NAMES},
    {"jsonb_path_query", {PATH_TYPES}, &type_jsonb, STRICT, .set = &queried_items, PATH_NAMES},
    {"jsonb_path_query_array", {PATH_TYPES}, &type_jsonb, STRICT, query_array, PATH_NAMES},
    {"jsonb_path_query_first", {PATH_TYPES}, &type_jsonb, STRICT, query_first, PATH_NAMES},
    {"jsonb_path_exists_tz",
     {PATH_TYPES},
     &type_bool,
     STABLE | STRICT,
     path_exists,
     .data = &wants_first_only,
     PATH_NAMES},
    {"jsonb_path_match_tz", {PATH_TYPES}, &type_bool, STABLE | STRICT, path_match, PATH_NAMES},
    {"jsonb_path_query_tz", {PATH_TYPES}, &type_jsonb, STABLE | STRICT, .set = &queried_items, PATH_NAMES},
    {"jsonb_path_query_array_tz", {PATH_TYPES}, &type_jsonb, STABLE | STRICT, query_array, PATH_NAMES},
    {"jsonb_path_query_first_tz", {PATH_TYPES}, &type_jsonb, STABLE | STRICT, query_first, PATH_NAMES},
    {"jsonb_path_exists_opr",
     {&type_jsonb, &type_jsonpath},
     &type_bool,
     STRICT,
     path_exists,
     .symbol = "@?",
     .data = &wants_first_only},
    {"jsonb_path_match_opr", {&type_jsonb, &type_jsonpath}, &type_bool, STRICT, path_match, .symbol = "@@"},
    STANDARD("json_exists", QUERY_EXISTS),
    STANDARD("json_value", QUERY_VALUE),
    STANDARD("json_query", QUERY_JSON),
};

const FunctionFamily json_path_family = {"JSON paths", FAMILY_FUNCTIONS(functions)};
