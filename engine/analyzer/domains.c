#include "engine/analyzer/domains.h"
#include "engine/catalog/domains.h"
#include "engine/codegen/program.h"
#include "engine/functions/shared.h"
#include "engine/parser/parser.h"
#include "engine/types/containers/array.h"
#include "engine/types/containers/record.h"

typedef struct DomainCheck {
    const char *name;
    const Program *violated; /* a filter over VALUE */
} DomainCheck;

struct DomainRules {
    const Type *type;
    const char *domain_name;
    bool not_null;
    LIST(DomainCheck) checks;
    LIST(const DomainRules *) parts; /* one for an array's elements, or one for each field; some may be NULL */
    Function checker, replacer;
};

/* Checking */

static bool check_vector(Context *cx, const DomainRules *rules, const Vector *values, size_t n);

static bool check_datums(Context *cx, const DomainRules *rules, DatumList datums)
{
    for (size_t first = 0, n; first < datums.count; first += n) {
        n = MIN(datums.count - first, BATCH_ROWS);
        Vector vector = vector_from_datums(cx->arena, rules->type, datums.items + first, 1, n);
        if (!check_vector(cx, rules, &vector, n))
            return false;
    }
    return true;
}

static DatumList collect_part(Context *cx, const Vector *containers, size_t n, size_t part)
{
    DatumList items = {0};
    for (size_t row = 0; row < n; row++) {
        if (vector_is_null(containers, row))
            continue;
        Value container = vector_value(containers, row);
        if (containers->type->element) {
            Array array = array_open(containers->type, container);
            array_collect(cx->arena, &array, &items);
        } else {
            list_push(cx->arena, &items, record_field(container, part));
        }
    }
    return items;
}

static bool check_vector(Context *cx, const DomainRules *rules, const Vector *values, size_t n)
{
    for (size_t i = 0; i < rules->parts.count; i++)
        if (rules->parts.items[i] && !check_datums(cx, rules->parts.items[i], collect_part(cx, values, n, i)))
            return false;
    if (rules->not_null && values->nulls && memchr(values->nulls, 1, n))
        return fail(cx, SQLSTATE_NOT_NULL_VIOLATION, "domain %s does not allow null values", rules->domain_name);
    Batch *batch = batch_create(cx->arena, n, 1);
    batch_set(batch, 0, *values);
    FOR_EACH (check, rules->checks) {
        uint64_t *mask = mask_of_all(cx->arena, n);
        if (!evaluator_filter(evaluator_create(cx, program_bind(cx, check.violated, NULL)), cx, batch, mask))
            return false;
        if (mask_any(mask, n))
            return error_set(cx, SQLSTATE_CHECK_VIOLATION, .constraint = check.name,
                             .message = format(cx, "value for domain %s violates check constraint \"%s\"",
                                               rules->domain_name, check.name));
    }
    return true;
}

bool domain_rules_check(Context *cx, const DomainRules *rules, Datum datum)
{
    return !rules || check_datums(cx, rules, (DatumList){&datum, 1});
}

static bool check_row(Call *call, const Value *args, Value *result)
{
    call->returns_null = call->nulls[0];
    return domain_rules_check(call->cx, call->function->data, (Datum){args[0], call->nulls[0]}) &&
           return_value(args[0], result);
}

static bool check_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    *result = *args[0];
    return check_vector(call->cx, call->function->data, args[0], n) || kernel_decline(call);
}

static bool replace_row(Call *call, const Value *args, Value *result)
{
    if (check_row(call, args, result))
        return true;
    if (!error_is(call->cx, SQLSTATE_CHECK_VIOLATION) && !error_is(call->cx, SQLSTATE_NOT_NULL_VIOLATION))
        return false;
    error_clear(call->cx);
    call->returns_null = call->nulls[1];
    return return_value(args[1], result);
}

/* Compiling */

ExprList domain_value_column(Context *cx, const CatalogEntry *domain)
{
    Field value = domain->domain.value.field;
    value.name = "value";
    return exprs_copy(cx, EXPRS(column_for_field(&(Analyzer){cx}, &value)));
}

static bool add_check(Context *cx, const CatalogEntry *domain, const CatalogEntry *constraint, DomainRules *rules)
{
    Standalone place = {STANDALONE_CHECK, .columns = domain_value_column(cx, domain), .owner = constraint};
    const Expr *parsed = parse_expression(cx, text_of(constraint->constraint.check_sql));
    const Expr *condition = parsed ? analyze_expression(cx, NEW(cx->arena, Analysis), &place, parsed) : NULL;
    const Program *violated = condition ? program_compile_filter(cx, expr_not(cx, condition), place.columns) : NULL;
    cx->error.position = 0;
    if (!violated)
        return false;
    if (program_externals(violated).count)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "a domain's constraint cannot call functions that run queries");
    if (condition->traits & (EXPR_STABLE | EXPR_VOLATILE))
        rules->checker.flags |= STABLE;
    list_push(cx->arena, &rules->checks, (DomainCheck){arena_string(cx->arena, constraint->name), violated});
    return true;
}

/* Adds a domain's constraints after those of the domains below it, and leaves `field` as what is below them all. */
static bool add_domains(Context *cx, Field *field, bool validated_only, DomainRules *rules)
{
    const CatalogEntry *domain = field->domain ? catalog_get_kind(cx, field->domain, ENTRY_DOMAIN) : NULL;
    if (!domain)
        return true;
    *field = domain->domain.value.field;
    rules->not_null |= field->not_null;
    if (!add_domains(cx, field, validated_only, rules))
        return false;
    rules->domain_name = arena_string(cx->arena, catalog_sql_name(cx, domain));
    FOR_EACH (oid, domain->constraints) {
        const CatalogEntry *constraint = catalog_get(cx, oid);
        if ((constraint->constraint.validated || !validated_only) && !add_check(cx, domain, constraint, rules))
            return false;
    }
    return true;
}

bool domain_rules_compile(Context *cx, const Field *field, bool validated_only, const DomainRules **compiled)
{
    *compiled = NULL;
    if (!field_has_domain(field))
        return true;
    stack_check();
    DomainRules *rules = MAKE(cx->arena, DomainRules, field->type);
    rules->checker =
        (Function){"check_domain", {&type_any}, &type_any, INTERNAL, check_row, .kernel = check_kernel, .data = rules};
    Field base = *field;
    if (!add_domains(cx, &base, validated_only, rules))
        return false;
    const CatalogEntry *of_elements = domain_named(cx, base.domain);
    Field element = {.type = base.type->element, .domain = of_elements ? of_elements->oid : 0};
    bool demands = rules->not_null || rules->checks.count;
    FieldList parts = element.type ? (FieldList){&element, 1} : base.type->fields;
    FOR_EACH (part, parts) {
        const DomainRules *inner;
        if (!domain_rules_compile(cx, &part, validated_only, &inner))
            return false;
        list_push(cx->arena, &rules->parts, inner);
        rules->checker.flags |= inner ? inner->checker.flags : 0;
        demands |= inner != NULL;
    }
    rules->replacer = (Function){"check_domain_or", {&type_any, &type_any}, &type_any, rules->checker.flags,
                                 replace_row,       .data = rules};
    *compiled = demands ? rules : NULL;
    return true;
}

/* In expressions */

static const Expr *call_like(Context *cx, const Function *function, ExprList args)
{
    const Expr *value = args.items[0];
    return expr_make(cx, &(Expr){EXPR_CALL, .type = value->type, .typmod = value->typmod, .position = value->position,
                                 .args = args, .function = function});
}

const Expr *domain_rules_apply(Context *cx, const DomainRules *rules, const Expr *value)
{
    return rules ? call_like(cx, &rules->checker, EXPRS(value)) : value;
}

/* A statement compiles each once, so that two casts to one domain are equal expressions. */
static bool find_rules(Analyzer *an, const Field *field, const DomainRules **rules)
{
    FOR_EACH (known, an->domains)
        if (known.domain == field->domain && known.type == field->type) {
            *rules = known.rules;
            return true;
        }
    if (!domain_rules_compile(an->cx, field, false, rules))
        return false;
    list_push(an->cx->arena, &an->domains, (KnownDomain){field->type, field->domain, *rules});
    return true;
}

const Expr *constrain(Analyzer *an, const Expr *value, const Field *field)
{
    const DomainRules *rules = NULL;
    if (!value || (field_has_domain(field) && !find_rules(an, field, &rules)))
        return NULL;
    Expr draft = *domain_rules_apply(an->cx, rules, value);
    if (!rules && draft.domain == field->domain)
        return value;
    draft.domain = field->domain;
    return expr_make(an->cx, &draft);
}

const Expr *constrain_or_replace(Analyzer *an, const Expr *value, const Expr *fallback, const Field *field)
{
    const DomainRules *rules = NULL;
    if (field_has_domain(field) && !find_rules(an, field, &rules))
        return NULL;
    return constrain(an, rules ? call_like(an->cx, &rules->replacer, EXPRS(value, fallback)) : value, field);
}

const Expr *constrain_record_read(Analyzer *an, const Expr *call, const Expr *result)
{
    if (call->kind != EXPR_CALL || !(call->function->flags & READS_RECORD))
        return result;
    const Expr *model = call->args.items[0];
    return constrain(an, result, &(Field){.type = call->type, .domain = model->type == call->type ? model->domain : 0});
}

const Expr *unconstrained(const Expr *value)
{
    return value->kind == EXPR_CALL && value->function->row == check_row ? value->args.items[0] : value;
}
