/* Calls of functions by name. */
#include "engine/analyzer/absent.h"
#include "engine/analyzer/collations.h"
#include "engine/analyzer/domains.h"
#include "engine/analyzer/queries.h"
#include "engine/analyzer/records.h"
#include "engine/analyzer/signatures.h"
#include "engine/analyzer/sql_json.h"
#include "engine/catalog/catalog.h"
#include "engine/catalog/domains.h"
#include "engine/functions/registry.h"
#include "engine/functions/syntax.h"
#include "engine/types/containers/record.h"

enum { MAX_ARGUMENTS = 100 };

static bool name_argument(Context *cx, CallShape *call, const Expr *arg, size_t total)
{
    if (!expr_is_unresolved(arg, UNRESOLVED_NAMED_ARGUMENT))
        return !call->arg_names ||
               fail_at(cx, SQLSTATE_SYNTAX_ERROR, expr_start(arg), "positional argument cannot follow named argument");
    const char *name = arg->unresolved->name.name;
    if (!call->arg_names)
        call->arg_names = NEW_ARRAY(cx->arena, const char *, total);
    for (size_t i = 0; i < call->args.count; i++)
        if (same_name(call->arg_names[i], name))
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, arg->position, "argument name \"%s\" used more than once", name);
    call->arg_names[call->args.count] = name;
    return true;
}

/* The values of WITHIN GROUP count as further arguments. */
static bool resolve_shape(Scope *scope, const Expr *parsed, CallShape *call)
{
    Context *cx = scope->cx;
    const CallSyntax *syntax = &parsed->unresolved->call;
    ExprList written = syntax->within_group ? exprs_concatenate(cx, parsed->args, syntax->order) : parsed->args;
    *call = (CallShape){parsed->unresolved->name, .spread = syntax->variadic, .internal = syntax->is_syntax};
    call->name.position = parsed->position;
    if (written.count > MAX_ARGUMENTS)
        return fail_at(cx, SQLSTATE_TOO_MANY_ARGUMENTS, parsed->position,
                       "cannot pass more than %d arguments to a function", MAX_ARGUMENTS);
    FOR_EACH (arg, written) {
        bool wrapped =
            expr_is_unresolved(arg, UNRESOLVED_NAMED_ARGUMENT) || expr_is_unresolved(arg, UNRESOLVED_SORT_KEY);
        const Expr *value = resolve(scope, wrapped ? arg->args.items[0] : arg);
        if (!value || !name_argument(cx, call, arg, written.count))
            return false;
        list_push(cx->arena, &call->args, value);
    }
    const char *schema = call->internal ? NULL : call->name.schema;
    return check_database(scope->an, call->name) && (!schema || catalog_require_schema(cx, schema, parsed->position));
}

static const char *missing_function_hint(Context *cx, const char *name)
{
    NearestName nearest = {.wanted = name};
    size_t count = 0;
    const FunctionFamily *const *families = functions_named(name).count ? NULL : function_families(&count);
    for (size_t f = 0; f < count; f++)
        for (size_t i = 0; i < families[f]->function_count; i++)
            if (!(families[f]->functions[i].flags & INTERNAL))
                nearest_name_offer(&nearest, families[f]->functions[i].name);
    if (nearest.best)
        return format(cx, "Perhaps you meant to call the function \"%s\".", nearest.best);
    return "No function matches the given name and argument types. You might need to add explicit type casts.";
}

static const Expr *fail_no_function(Context *cx, const CallShape *call, Match match)
{
    Buffer message = {cx->arena};
    buffer_printf(&message, "function %s(", qualified_name_text(cx, call->name));
    for (size_t i = 0; i < call->args.count; i++) {
        const char *name = call->arg_names ? call->arg_names[i] : NULL;
        buffer_printf(&message, "%s%s%s%s", i ? ", " : "", name ? name : "", name ? " => " : "",
                      type_spelled(cx, call->args.items[i]->type));
    }
    bool ambiguous = match == MATCH_AMBIGUOUS;
    buffer_add_string(&message, ambiguous ? ") is not unique" : ") does not exist");
    error_store(cx, &(Error){ambiguous ? SQLSTATE_AMBIGUOUS_FUNCTION : SQLSTATE_UNDEFINED_FUNCTION,
                             buffer_string(&message), .position = call->name.position,
                             .hint = ambiguous ? "Could not choose a best candidate function. "
                                                 "You might need to add explicit type casts."
                                               : missing_function_hint(cx, call->name.name)});
    return NULL;
}

/* Whether a call such as text(x) or float8(x) is a cast, and to what. */
static bool find_cast_target(Analyzer *an, const CallShape *call, Field *target)
{
    if (call->args.count != 1 || call->arg_names || call->spread)
        return false;
    CatalogName lookup = name_in_catalog(an, call->name);
    const Type *source = call->args.items[0]->type, *named = catalog_find_type(an->cx, &lookup);
    *target = named ? field_declared_as(an->cx, named) : (Field){0};
    return target->type && !type_is_record(target->type) && !type_is_record(source) &&
           can_coerce(source, target->type, CAST_EXPLICIT);
}

static const Type *result_type(Context *cx, const Function *function, const TypeBindings *bindings)
{
    if (!function->outputs || !function->outputs[0].name || !function->outputs[1].name)
        return bound_type(cx, bindings, function->result);
    FieldList fields = {0};
    for (const Field *output = function->outputs; output->name; output++) {
        const Type *type = bound_type(cx, bindings, output->type);
        if (!type)
            return NULL;
        list_push(cx->arena, &fields, (Field){output->name, type, NO_TYPMOD});
    }
    return record_type_make(cx->arena, fields);
}

/* VARIADIC ARRAY[a, b] is just a, b. Any other array is taken apart row by row. */
static bool spread_last_argument(Context *cx, Expr *call)
{
    const Expr *array = call->args.items[call->args.count - 1];
    if (!array->type->element)
        return fail_at(cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(array), "VARIADIC argument must be an array");
    if (array->kind == EXPR_CALL && array->function == &syntax_array && array->args.count)
        call->args = exprs_concatenate(cx, exprs_slice(call->args, 0, call->args.count - 1), array->args);
    else if (call->function->row)
        call->function = syntax_spread(cx->arena, call->function);
    else
        return fail_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, call->position, "VARIADIC is not supported for function %s",
                       call->function->name);
    return true;
}

static const Expr *make_call(Analyzer *an, const CallShape *call, const Candidate *chosen)
{
    Context *cx = an->cx;
    const Function *function = chosen->function;
    Expr draft = {EXPR_CALL, .typmod = NO_TYPMOD, .position = call->name.position, .function = function};
    TypeBindings bindings;
    if (!arrange_arguments(an, call, chosen, &draft.args, &bindings))
        return NULL;
    if (chosen->entry)
        return call_sql_function(an, chosen, draft.args, &bindings, draft.position);
    if (function->comparison)
        return operation_apply(an, &(Operation){function, &type_bool, draft.args.items[0], draft.args.items[1]},
                               draft.position);
    if (same_name(function->name, "pg_typeof") && draft.args.items[0]->domain) /* which only the analyzer knows */
        return expr_int(cx, function->result, draft.args.items[0]->domain);
    draft.type = result_type(cx, function, &bindings);
    if (!draft.type || !combine_collations(an, draft.args, false, &draft.collation))
        return NULL;
    if (call->spread && function->flags & VARIADIC && !spread_last_argument(cx, &draft))
        return NULL;
    return expr_make(cx, &draft);
}

/* `chosen` is left empty when the call turns out to be a cast or a field. */
static const Expr *apply_function(Analyzer *an, const CallShape *call, Candidate *chosen)
{
    Context *cx = an->cx;
    Match match = choose_candidate(cx, find_candidates(an, call), call->args, chosen);
    Field target;
    if (match != MATCH_EXACT && find_cast_target(an, call, &target)) {
        depend_on(an, target.domain ? target.domain : target.type->oid);
        *chosen = (Candidate){0};
        return coerce_to_field(an, call->args.items[0], &target, CAST_EXPLICIT);
    }
    if (match == MATCH_EXACT || match == MATCH_COERCED)
        return make_call(an, call, chosen);
    const Expr *field = call->args.count == 1 ? record_find_field(an, call->args.items[0], call->name.name) : NULL;
    if (field)
        return field;
    CatalogName lookup = name_in_catalog(an, call->name);
    bool is_refused = !catalog_find_functions(cx, &lookup).count && refuse_absent_function(cx, call->name);
    return is_refused ? NULL : fail_no_function(cx, call, match);
}

const Expr *call_builtin(Analyzer *an, const char *name, ExprList args)
{
    return apply_function(an, &(CallShape){{.name = name}, args, .internal = true}, &(Candidate){0});
}

const Expr *call_as_field(Scope *scope, const Expr *value, const char *name)
{
    Candidate chosen = {0};
    const Expr *call = apply_function(scope->an, &(CallShape){{.name = name}, EXPRS(value)}, &chosen);
    if (!call || !chosen.function || chosen.function->row)
        return call;
    const Expr parsed = {EXPR_UNRESOLVED, .position = value->position, .args = EXPRS(value),
                         .unresolved = &(UnresolvedExpr){UNRESOLVED_CALL, .name = {.name = name}}};
    return chosen.function->aggregate ? resolve_aggregate(scope, &parsed, call) : NULL;
}

static bool check_plain_syntax(Context *cx, const Expr *parsed)
{
    const CallSyntax *syntax = &parsed->unresolved->call;
    const char *name = qualified_name_text(cx, parsed->unresolved->name);
    const char *clause = syntax->star           ? format(cx, "%s(*)", name)
                         : syntax->distinct     ? "DISTINCT"
                         : syntax->within_group ? "WITHIN GROUP"
                         : syntax->order.count  ? "ORDER BY"
                         : syntax->filter       ? "FILTER"
                                                : NULL;
    if (clause)
        return fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, parsed->position,
                       "%s specified, but %s is not an aggregate function", clause, name);
    return !syntax->over || fail_at(cx, SQLSTATE_WRONG_OBJECT_TYPE, parsed->position,
                                    "OVER specified, but %s is not a window function nor an aggregate function", name);
}

static const Expr *resolve_merge_action(Scope *scope, int position)
{
    for (const Scope *level = scope; level; level = level->parent)
        if (level->merge_action)
            return level->merge_action;
    return fail_null_at(scope->cx, SQLSTATE_SYNTAX_ERROR, position,
                        "MERGE_ACTION() can only be used in the RETURNING list of a MERGE command");
}

const Expr *resolve_call(Scope *scope, const Expr *parsed)
{
    const CallSyntax *syntax = &parsed->unresolved->call;
    if (syntax->is_syntax && same_name(parsed->unresolved->name.name, "merge_action"))
        return resolve_merge_action(scope, parsed->position);
    if (is_json_step(parsed))
        return resolve_json_step(scope, parsed);
    CallShape shape;
    Candidate chosen = {0};
    const Expr *call = resolve_shape(scope, parsed, &shape) ? apply_function(scope->an, &shape, &chosen) : NULL;
    if (!call)
        return NULL;
    const Function *function = chosen.function;
    if (function && (function->window || (function->aggregate && syntax->over)))
        return resolve_window_call(scope, parsed, call);
    if (function && function->aggregate)
        return resolve_aggregate(scope, parsed, call);
    if (!check_plain_syntax(scope->cx, parsed))
        return NULL;
    bool returns_set = chosen.entry ? chosen.entry->function.returns_set : function && function->set;
    if (returns_set && !scope_allows(scope, HOLDS_SET, "set-returning functions", parsed->position))
        return NULL;
    return scope->place == PLACE_FROM_FUNCTION ? call : constrain_record_read(scope->an, call, call);
}
