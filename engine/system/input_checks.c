/* Whether a text is valid input for a type, and if not, why. */
#include "engine/analyzer/domains.h"
#include "engine/functions/call_memo.h"
#include "engine/functions/registry.h"
#include "engine/functions/row_list.h"
#include "engine/functions/shared.h"
#include "engine/system/names.h"
#include "engine/system/printing/deparse.h"

typedef struct InputType {
    Field field;
    const DomainRules *rules;
} InputType;

static void *find_type(Call *call, Arena *arena, Text name, uint32_t variant)
{
    Context lasting = context_fork(call->cx, arena), analysis = context_for_analysis(&lasting);
    InputType *type = NEW(arena, InputType);
    if (type_of_text(&analysis, name, &type->field) &&
        domain_rules_compile(&analysis, &type->field, false, &type->rules))
        return type;
    error_store(call->cx, &analysis.error);
    return NULL;
}

/* Sets *problem to what is wrong with the text, if anything. Fails only for what is not the text's fault. */
static bool try_input(Call *call, const Value *args, Error *problem)
{
    const InputType *type = call_memo(call, args[1].text, 0, find_type);
    if (!type)
        return false;
    const Field *field = &type->field;
    Context trial = context_fork(call->cx, call->cx->arena);
    Value value;
    bool valid = field->type->input(&trial, field->type, field->typmod, args[0].text, &value) &&
                 domain_rules_check(&trial, type->rules, (Datum){value});
    *problem = valid ? (Error){0} : trial.error;
    bool is_other_failure = error_is(&trial, SQLSTATE_FEATURE_NOT_SUPPORTED) ||
                            error_is(&trial, SQLSTATE_QUERY_CANCELED) || error_is(&trial, SQLSTATE_ADMIN_SHUTDOWN);
    return !is_other_failure || error_store(call->cx, problem);
}

static bool is_valid(Call *call, const Value *args, Value *result)
{
    Error problem;
    return try_input(call, args, &problem) && return_int(!problem.sqlstate, result);
}

static void *error_info_start(Call *call, const Value *args)
{
    Error problem;
    if (!try_input(call, args, &problem))
        return NULL;
    const char *parts[] = {problem.message, problem.detail, problem.hint, problem.sqlstate};
    DatumList cells = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        list_push(call->cx->arena, &cells, parts[i] ? (Datum){value_text(text_of(parts[i]))} : DATUM_NULL);
    return row_list_of(call, cells);
}

static const SetFunction error_info = ROW_LIST_SET(error_info_start);
static const Field error_fields[] = {
    {"message", &type_text, NO_TYPMOD},
    {"detail", &type_text, NO_TYPMOD},
    {"hint", &type_text, NO_TYPMOD},
    {"sql_error_code", &type_text, NO_TYPMOD},
    {0},
};

static const Function functions[] = {
    {"pg_input_is_valid", {&type_text, &type_text}, &type_bool, STRICT | STABLE, is_valid},
    {"pg_input_error_info",
     {&type_text, &type_text},
     &type_record,
     STRICT | STABLE,
     .set = &error_info,
     .outputs = error_fields},
};

const FunctionFamily input_checks_family = {"Checking input", FAMILY_FUNCTIONS(functions)};
