#include "engine/analyzer/state.h"
#include "engine/analyzer/collations.h"
#include "engine/catalog/catalog.h"
#include "engine/functions/services.h"

enum { MAX_PARAMETERS = 65535, MAX_REPEATED_NODES = 1 << 18, SMALL_EXPRESSION = 64 };

const CatalogEntry *binding_entry(const Analyzer *an)
{
    const CatalogEntry *entry = an->expansion ? an->expansion->entry : NULL;
    return entry && (entry->kind != ENTRY_FUNCTION || entry->bindings.count) ? entry : NULL;
}

CatalogName name_in_catalog(const Analyzer *an, QualifiedName name)
{
    return (CatalogName){name.schema, name.name, name.position, binding_entry(an)};
}

const CatalogEntry *enclosing_view(const Analyzer *an)
{
    return an->expansion && an->expansion->entry->kind == ENTRY_VIEW ? an->expansion->entry : NULL;
}

bool check_database(const Analyzer *an, QualifiedName name)
{
    const SessionServices *session = an->cx->services;
    if (!name.database || an->expansion || (session && same_name(name.database, session->database_name)))
        return true;
    return fail_at(an->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, name.position,
                   "cross-database references are not implemented: %s", qualified_name_text(an->cx, name));
}

void depend_on(Analyzer *an, Oid oid)
{
    OidList *known = &an->analysis->dependencies;
    bool is_own_text = !an->expansion || (!an->expansion->outer && an->expansion->entry == an->analysis->function);
    if (oid < FIRST_USER_OID || !is_own_text)
        return;
    for (size_t i = 0; i < known->count; i++)
        if (known->items[i] == oid)
            return;
    list_push(an->cx->arena, known, oid);
}

bool is_being_expanded(const Analyzer *an, const CatalogEntry *entry)
{
    const Expansion *outer = an->expansion;
    while (outer && outer->entry->oid != entry->oid)
        outer = outer->outer;
    return outer != NULL;
}

bool expansion_enter(Analyzer *an, const CatalogEntry *entry, ExprList arguments)
{
    if (is_being_expanded(an, entry))
        return fail(an->cx, SQLSTATE_INVALID_OBJECT_DEFINITION,
                    "infinite recursion detected in rules for relation \"%s\"", entry->name);
    an->expansion = MAKE(an->cx->arena, Expansion, entry, arguments, an->expansion);
    return context_check(an->cx);
}

void expansion_leave(Analyzer *an, int position)
{
    an->expansion = an->expansion->outer;
    if (an->cx->error.sqlstate)
        an->cx->error.position = position;
}

const Expr *parameter_reference(Analyzer *an, size_t number, int position)
{
    Context *cx = an->cx;
    TypeList *types = &an->analysis->parameters;
    size_t available = an->analysis->infer_parameters ? MAX_PARAMETERS : types->count;
    if (an->expansion)
        available = an->expansion->arguments.count;
    if (number == 0 || number > available)
        return fail_null_at(cx, SQLSTATE_UNDEFINED_PARAMETER, position, "there is no parameter $%zu", number);
    if (an->expansion)
        return an->expansion->arguments.items[number - 1];

    while (types->count < number)
        list_push(cx->arena, types, NULL);
    while (an->untyped.count < number)
        list_push(cx->arena, &an->untyped, (UntypedUses){0});
    const Type *type = types->items[number - 1];
    if (!type && an->untyped.items[number - 1].count++ == 0)
        an->untyped.items[number - 1].position = position;
    return expr_make(cx, &(Expr){EXPR_PARAMETER, .type = type ? type : &type_unknown, .typmod = NO_TYPMOD,
                                 .position = position, .parameter = number - 1});
}

const Expr *parameter_settle(Analyzer *an, const Expr *reference, const Type *type)
{
    Context *cx = an->cx;
    const Type **settled = &an->analysis->parameters.items[reference->parameter];
    if (*settled && (*settled)->oid != type->oid) {
        error_store(cx, &(Error){SQLSTATE_AMBIGUOUS_PARAMETER,
                                 format(cx, "inconsistent types deduced for parameter $%zu", reference->parameter + 1),
                                 format(cx, "%s versus %s", (*settled)->sql_name, type->sql_name),
                                 .position = reference->position});
        return NULL;
    }
    *settled = type;
    an->untyped.items[reference->parameter].count--;
    Expr draft = *reference;
    draft.type = type;
    return expr_make(cx, &draft);
}

bool parameters_check(const Analyzer *an)
{
    TypeList types = an->analysis->parameters;
    for (size_t i = 0; i < types.count; i++) {
        UntypedUses uses = i < an->untyped.count ? an->untyped.items[i] : (UntypedUses){0};
        if (!types.items[i] || uses.count > 0)
            return fail_at(an->cx, types.items[i] ? SQLSTATE_AMBIGUOUS_PARAMETER : SQLSTATE_INDETERMINATE_DATATYPE,
                           uses.position, "could not determine data type of parameter $%zu", i + 1);
    }
    return true;
}

const Expr *expr_at(Context *cx, const Expr *expr, int position)
{
    if (!expr || expr->position == position)
        return expr;
    Expr *copy = arena_copy(cx->arena, expr, sizeof(*expr));
    copy->position = position;
    return copy;
}

int expr_start(const Expr *expr)
{
    int start = 0;
    for (; expr; expr = expr->args.count ? expr->args.items[0] : NULL)
        if (expr->position && (!start || expr->position < start))
            start = expr->position;
    return start;
}

/* What a new attribute inherits from the value that it stands for. */
static const Expr *inherit(Analyzer *an, const Expr *attribute, const Expr *value)
{
    if (value->kind == EXPR_COLUMN && column_set_has(an->file_columns, value->column.id))
        column_set_add(an->cx, &an->file_columns, attribute->column.id);
    const Collation *collation = collation_of(an, value);
    if (collation == attribute->collation)
        return attribute;
    Expr draft = *attribute;
    draft.collation = collation;
    return expr_make(an->cx, &draft);
}

const Expr *define_alias(Analyzer *an, const Expr *value, const char *name)
{
    return inherit(an, expr_alias(an->cx, value, name), value);
}

const Expr *define_column(Analyzer *an, const Expr *value, const char *name)
{
    return expr_reference(an->cx, define_alias(an, value, name));
}

const Expr *column_for_field(Analyzer *an, const Field *field)
{
    Expr draft = *expr_new_column(an->cx, field->name, field->type, field->typmod);
    draft.collation = field->collation;
    draft.domain = field->domain;
    an->collated |= field->collation != NULL;
    return expr_make(an->cx, &draft);
}

Field field_of(const Expr *value, const char *name)
{
    return (Field){name, type_for_result(value->type), value->typmod};
}

bool expr_alike(const Expr *a, const Expr *b)
{
    if (!(a->traits & b->traits & EXPR_VOLATILE) || a->kind == EXPR_SUBQUERY)
        return expr_equal(a, b);
    stack_check();
    bool same_node = a->kind == b->kind && a->type == b->type && a->typmod == b->typmod && a->function == b->function;
    if (same_node && a->kind == EXPR_COMPARE)
        same_node = a->comparison == b->comparison;
    else if (a->kind == EXPR_SORT_KEY || a->kind == EXPR_QUANTIFIED)
        same_node = a == b;
    return same_node && exprs_alike(a->args, b->args);
}

bool exprs_alike(ExprList a, ExprList b)
{
    bool alike = a.count == b.count;
    for (size_t i = 0; alike && i < a.count; i++)
        alike = expr_alike(a.items[i], b.items[i]);
    return alike;
}

ptrdiff_t exprs_find_alike(ExprList list, const Expr *expr)
{
    for (size_t i = 0; i < list.count; i++)
        if (expr_alike(list.items[i], expr))
            return (ptrdiff_t)i;
    return -1;
}

int *first_numbers(Context *cx, size_t count)
{
    int *numbers = NEW_ARRAY(cx->arena, int, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int)i;
    return numbers;
}

static void count_down(const Expr *expr, size_t *budget)
{
    stack_check();
    for (size_t i = 0; *budget && i < expr->args.count; i++) {
        --*budget;
        count_down(expr->args.items[i], budget);
    }
}

bool check_repeatable(Context *cx, const Expr *value, size_t times)
{
    size_t budget = MAX(MAX_REPEATED_NODES / MAX(times, 1), SMALL_EXPRESSION);
    count_down(value, &budget);
    return budget || times < 2 ||
           fail_at(cx, SQLSTATE_STATEMENT_TOO_COMPLEX, value->position, "expression is nested too deeply");
}
