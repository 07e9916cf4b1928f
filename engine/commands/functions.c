/* CREATE FUNCTION, in LANGUAGE sql. The analyzer expands calls of them. */
#include "engine/analyzer/overloads.h"
#include "engine/commands/definitions.h"
#include "engine/commands/function_calls.h"
#include "engine/functions/services.h"
#include "engine/parser/parser.h"

static const Type *resolve_type(Context *cx, CatalogEntry *draft, const TypeName *name, Oid *domain)
{
    Field field = {0};
    if (!analyze_type_name(cx, &(Analysis){0}, name, &field))
        return NULL;
    depend_on_field(cx, draft, &field, 0);
    *domain = field.domain;
    return field.type;
}

static bool add_parameter(Context *cx, CatalogEntry *draft, const FunctionParameter *parameter)
{
    static const char modes[] = {[PARAMETER_IN] = 'i',
                                 [PARAMETER_OUT] = 'o',
                                 [PARAMETER_INOUT] = 'b',
                                 [PARAMETER_VARIADIC] = 'v',
                                 [PARAMETER_TABLE] = 't'};
    FunctionArgument argument = {parameter->name, .mode = modes[parameter->mode]};
    argument.type = resolve_type(cx, draft, parameter->type, &argument.domain);
    if (!argument.type)
        return false;
    if (parameter->default_value.expr) {
        Field target = {"argument", argument.type, NO_TYPMOD};
        Standalone place = {STANDALONE_DEFAULT, .target = argument.type->kind == 'p' ? NULL : &target};
        if (!analyze_expression(cx, &(Analysis){0}, &place, parameter->default_value.expr))
            return false;
        argument.default_sql = text_string(cx->arena, parameter->default_value.source);
    }
    for (size_t i = 0; i < draft->function.arguments.count; i++) {
        const FunctionArgument *earlier = &draft->function.arguments.items[i];
        if (argument_is_input(earlier) == argument_is_input(&argument) && earlier->name && argument.name &&
            strcmp(earlier->name, argument.name) == 0)
            return fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION, "parameter name \"%s\" used more than once",
                        argument.name);
        if (argument_is_input(&argument) && earlier->default_sql && !argument.default_sql)
            return fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION,
                        "input parameters after one with a default value must also have defaults");
        if (argument_is_input(&argument) && earlier->mode == 'v')
            return fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION,
                        "VARIADIC parameter must be the last input parameter");
    }
    list_push(cx->arena, &draft->function.arguments, argument);
    return true;
}

static bool require_settled(Context *cx, const CatalogEntry *draft, const Type *result)
{
    bool settled = !type_is_polymorphic(result);
    for (size_t i = 0; !settled && i < draft->function.arguments.count; i++) {
        const FunctionArgument *argument = &draft->function.arguments.items[i];
        settled = argument_is_input(argument) && type_is_settled_by(result, argument->type);
    }
    return settled ||
           error_set(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION, .message = "cannot determine result data type",
                     .detail = format(cx, "No input says what a result of type %s is.", result->sql_name));
}

static bool set_result(Context *cx, CatalogEntry *draft, const CreateFunction *create)
{
    const Type *implied = NULL;
    for (size_t i = 0; i < draft->function.arguments.count; i++) {
        const FunctionArgument *argument = &draft->function.arguments.items[i];
        if (argument_is_input(argument) && argument->mode != 'b')
            continue;
        if (!require_settled(cx, draft, argument->type))
            return false;
        draft->function.result_domain = implied ? 0 : argument->domain;
        implied = implied ? &type_record : argument->type;
    }
    draft->function.result =
        create->result ? resolve_type(cx, draft, create->result, &draft->function.result_domain) : implied;
    draft->function.returns_set = create->returns_set;
    if (!draft->function.result)
        return !create->result &&
               fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION, "function result type must be specified");
    if (!require_settled(cx, draft, draft->function.result))
        return false;
    return !implied || implied == draft->function.result ||
           fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION, "function result type must be %s because of OUT parameters",
                implied->sql_name);
}

static bool set_options(Context *cx, CatalogEntry *draft, const CreateFunction *create)
{
    const StatementOption *language = option_find(create->options, "language"),
                          *security = option_find(create->options, "security");
    const StatementOption *volatility = option_find(create->options, "volatility"),
                          *strict = option_find(create->options, "strict");
    if (!language && !create->standard_body.length)
        return fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION, "no language specified");
    if (language && strcasecmp(language->value, "sql") != 0)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "language \"%s\" is not supported: functions are written in SQL", language->value);
    if ((security && strcmp(security->value, "definer") == 0) || option_find(create->options, "set"))
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "SECURITY DEFINER and SET are not supported for functions");
    if (!create->body)
        return fail(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION, "no function body specified");
    draft->function.volatility = volatility ? volatility->value[0] : 'v';
    draft->function.body = create->body;
    draft->function.standard_body = create->standard_body.length > 0;
    return !strict || option_bool(cx, strict, &draft->function.strict);
}

static bool take_place_of(Context *cx, CatalogEntry *draft, const CatalogEntry *old)
{
    if (old->function.result != draft->function.result || old->function.returns_set != draft->function.returns_set)
        return error_set(cx, SQLSTATE_INVALID_FUNCTION_DEFINITION,
                         .message = "cannot change return type of existing function",
                         .hint = "Use DROP FUNCTION first.");
    draft->oid = old->oid;
    draft->owner = old->owner;
    draft->acl = old->acl;
    draft->comment = old->comment;
    cache_clear(cx->services->cache); /* any cached view may have the old body in it */
    return claim_entry(cx, old, LOCK_ACCESS_EXCLUSIVE);
}

/* With polymorphic arguments, only the syntax can be checked. */
static bool analyze_body(Context *cx, const CatalogEntry *function, RunnableList *body)
{
    TypeList types = {0};
    bool polymorphic = false;
    for (size_t i = 0; i < function->function.arguments.count; i++) {
        const FunctionArgument *argument = &function->function.arguments.items[i];
        if (!argument_is_input(argument))
            continue;
        polymorphic |= argument->type->kind == 'p';
        list_push(cx->arena, &types, argument->type);
    }
    bool valid = polymorphic ? parse_script(cx, text_of(function->function.body), &(StatementList){0})
                             : function_prepare(cx, function, types, body);
    cx->error.position = 0;
    return valid;
}

/* It goes with any temporary table that it needs. */
static void follow_temporaries(Context *cx, CatalogEntry *draft)
{
    FOR_EACH (dependency, draft->dependencies) {
        const CatalogEntry *needed = catalog_get(cx, dependency.on);
        if (needed && needed->lifetime == LIFETIME_SESSION)
            draft->lifetime = LIFETIME_SESSION;
    }
}

/* A body written as RETURN or BEGIN ATOMIC is bound to what it names, as a view is. */
static bool settle_body(Context *cx, const CatalogEntry *function)
{
    bool is_checked = strcmp(cx->services->get_setting(cx, "check_function_bodies"), "on") == 0;
    RunnableList body = {0};
    if ((is_checked || function->function.standard_body) && !analyze_body(cx, function, &body)) {
        if (!is_checked)
            error_clear(cx);
        return !is_checked;
    }
    if (!function->function.standard_body)
        return true;
    CatalogEntry *draft = entry_edit(cx, function);
    FOR_EACH (statement, body) {
        depend_on_query(cx, draft, &statement->analysis);
        if (!depend_on_plan_literals(cx, draft, statement->source->analyzed))
            return false;
    }
    follow_temporaries(cx, draft);
    return catalog_put(cx, draft) != NULL;
}

bool command_create_function(Context *cx, Command *command)
{
    const CreateFunction *create = &command->statement->function;
    CatalogName name = catalog_name(create->name);
    const CatalogEntry *schema = catalog_creation_schema(cx, &name, false);
    if (!schema)
        return false;
    CatalogEntry *draft = entry_draft(cx, ENTRY_FUNCTION, schema, name.name);
    if (!set_options(cx, draft, create))
        return false;
    for (size_t i = 0; i < create->parameters.count; i++)
        if (!add_parameter(cx, draft, &create->parameters.items[i]))
            return false;
    if (!set_result(cx, draft, create))
        return false;
    follow_temporaries(cx, draft);
    FOR_EACH (old, catalog_children(cx, NAMES_FUNCTION, schema->oid, name.name))
        if (command->statement->or_replace && entry_same_arguments(old, draft) && !take_place_of(cx, draft, old))
            return false;
    const CatalogEntry *function = catalog_put(cx, draft);
    return function && settle_body(cx, function);
}
