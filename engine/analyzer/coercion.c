#include "engine/analyzer/coercion.h"
#include "engine/analyzer/domains.h"
#include "engine/analyzer/records.h"
#include "engine/functions/registry.h"
#include "engine/functions/syntax.h"
#include "engine/types/bits.h"
#include "engine/types/containers/record.h"
#include "engine/types/json/jsonpath.h"
#include "engine/types/ranges/range.h"

const char *type_spelled(Context *cx, const Type *type)
{
    return type_display_name(cx, type, NO_TYPMOD);
}

const Type *type_for_result(const Type *type)
{
    return type == &type_unknown ? &type_text : type;
}

const Type *array_type_of(Context *cx, const Type *element, int position)
{
    if (element->array)
        return element->array;
    return fail_null_at(cx, SQLSTATE_UNDEFINED_OBJECT, position, "could not find array type for data type %s",
                        type_spelled(cx, element));
}

static bool is_string(const Type *type)
{
    return type->category == 'S';
}

/* A range is held as the multirange of itself alone. */
static bool is_multirange_of(const Type *target, const Type *source)
{
    return target->kind == 'm' && range_family(target)->range == source;
}

bool can_coerce(const Type *source, const Type *target, CastContext context)
{
    if (same_type(source, target) || source == &type_unknown)
        return true;
    const Cast *cast = cast_find(source, target);
    if (cast)
        return cast->context <= context;
    if (is_multirange_of(target, source))
        return context == CAST_EXPLICIT;
    if (type_is_record(source) && type_is_record(target))
        return same_type(source, &type_record) || same_type(target, &type_record);
    if (source->element && target->element)
        return can_coerce(source->element, target->element, context);
    return (is_string(target) && context >= CAST_ASSIGNMENT) || (is_string(source) && context == CAST_EXPLICIT);
}

const Expr *untyped_literal(Context *cx, Text text, int position)
{
    return expr_make(cx, &(Expr){EXPR_LITERAL, .type = &type_unknown, .typmod = NO_TYPMOD, .position = position,
                                 .literal = {value_text(text)}});
}

/* The cast of a literal as a literal. One that fails is left for a row to reach. */
static bool fold_cast(Context *cx, Expr *cast)
{
    const Expr *operand = cast->args.items[0];
    const Function *function = cast->function;
    if (operand->kind != EXPR_LITERAL || (function && !operand->literal.is_null && function->flags & STABLE))
        return false;
    Datum result = operand->literal;
    if (function && !result.is_null) {
        Call call = {.cx = cx,
                     .function = function,
                     .count = 1,
                     .types = &operand->type,
                     .result_type = cast->type,
                     .typmod = cast->typmod,
                     .nulls = &(bool){false},
                     .memo_arena = cx->arena};
        if (!function->row(&call, &operand->literal.value, &result.value)) {
            error_clear(cx);
            return false;
        }
        result = call.returns_null ? DATUM_NULL : result;
    }
    *cast =
        (Expr){EXPR_LITERAL, .type = cast->type, .typmod = cast->typmod, .position = cast->position, .literal = result};
    return true;
}

static const Expr *cast_by(Context *cx, const Function *function, const Expr *value, const Type *type, int32_t typmod)
{
    Expr cast = {EXPR_CAST,           .type = type,        .typmod = typmod, .position = value->position,
                 .args = {&value, 1}, .function = function};
    fold_cast(cx, &cast);
    return expr_make(cx, &cast);
}

const Expr *relabel(Context *cx, const Expr *value, const Type *type, int32_t typmod)
{
    return value->type == type && value->typmod == typmod ? value : cast_by(cx, NULL, value, type, typmod);
}

static const Expr *read_literal(Context *cx, const Expr *literal, const Type *type, int32_t typmod)
{
    /* Only an interval's fields change how it is read; other modifiers are applied by the rules of the cast. */

    Expr draft = *literal;
    draft.type = type;
    draft.typmod = type == &type_interval ? typmod : NO_TYPMOD;
    if (draft.literal.is_null)
        return expr_make(cx, &draft);
    if (!type->input)
        return fail_null_at(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, literal->position, "cannot accept a value of type %s",
                            type_spelled(cx, type));
    if (type->input(cx, type, draft.typmod, literal->literal.value.text, &draft.literal.value))
        return expr_make(cx, &draft);
    cx->error.position = literal->position;
    return NULL;
}

bool has_fixed_text(const Type *type)
{
    return is_string(type) || type_is_integer(type) || type == &type_numeric || type == &type_bool ||
           type == &type_uuid || type == &type_json || type == &type_jsonb || type == &type_jsonpath ||
           type->category == 'I';
}

static const Expr *convert(Analyzer *an, const Expr *value, const Type *type, int32_t typmod, CastContext context)
{
    Context *cx = an->cx;
    const Type *source = value->type;
    if (same_type(source, type))
        return relabel(cx, value, type, value->typmod);
    if (is_untyped(value) && value->kind == EXPR_LITERAL)
        return read_literal(cx, value, type, typmod);
    if (is_untyped(value) && value->kind == EXPR_PARAMETER)
        return parameter_settle(an, value, type);

    if (source == &type_json && type == &type_jsonb && value->function == &syntax_cast_through_text[false])
        return cast_by(cx, value->function, value->args.items[0], type, NO_TYPMOD); /* which checks the text as well */
    const Cast *cast = cast_find(source, type);
    if (cast) /* an integer becomes as many bits as the modifier asks for */
        return cast_by(cx, cast->function, value, type, type == &type_bit && cast->function ? typmod : NO_TYPMOD);
    if (is_multirange_of(type, source) || (type->element && is_multirange_of(type->element, source->element)))
        return relabel(cx, value, type, NO_TYPMOD);
    if (type_is_record(source) && type_is_record(type))
        return type->kind == 'c' ? coerce_record(an, value, type, context) : value;
    if (source->element && type->element) {
        cast = cast_find(source->element, type->element);
        if ((cast && !cast->function) || same_type(type->element, &type_record))
            return relabel(cx, value, type, NO_TYPMOD);
        return cast_by(cx, &syntax_cast_array[context == CAST_EXPLICIT], value, type, typmod);
    }
    bool styled = !has_fixed_text(source) || !(has_fixed_text(type) || type->storage == STORAGE_FLOAT);
    return cast_by(cx, &syntax_cast_through_text[styled], value, type, NO_TYPMOD);
}

const Expr *coerce(Analyzer *an, const Expr *value, const Type *type, int32_t typmod, CastContext context)
{
    Context *cx = an->cx;
    if (!value)
        return NULL;
    if (!can_coerce(value->type, type, context))
        return fail_null_at(cx, SQLSTATE_CANNOT_COERCE, value->position, "cannot cast type %s to %s",
                            type_spelled(cx, value->type), type_spelled(cx, type));
    value = convert(an, value, type, typmod, context);
    if (!value || value->typmod == typmod)
        return value;
    if (typmod == NO_TYPMOD || !type->fit)
        return relabel(cx, value, type, typmod);
    return cast_by(cx, &syntax_fit[context == CAST_EXPLICIT], value, type, typmod);
}

const Expr *coerce_to_field(Analyzer *an, const Expr *value, const Field *field, CastContext context)
{
    return constrain(an, coerce(an, value, field->type, field->typmod, context), field);
}

const Expr *coerce_implicitly(Analyzer *an, const Expr *value, const Type *type)
{
    return !value || same_type(value->type, type) ? value : coerce(an, value, type, NO_TYPMOD, CAST_IMPLICIT);
}

const Expr *coerce_argument(Analyzer *an, const Expr *value, const Type *type, const char *construct)
{
    Context *cx = an->cx;
    if (!value)
        return NULL;
    if (!can_coerce(value->type, type, CAST_ASSIGNMENT))
        return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(value),
                            "argument of %s must be type %s, not type %s", construct, type_spelled(cx, type),
                            type_spelled(cx, value->type));
    if (value->traits & EXPR_HAS_SET)
        return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(value), "argument of %s must not return a set",
                            construct);
    return same_type(value->type, type) ? value : coerce(an, value, type, NO_TYPMOD, CAST_ASSIGNMENT);
}

const Expr *coerce_to_known(Analyzer *an, const Expr *value)
{
    return value && is_untyped(value) ? coerce_implicitly(an, value, &type_text) : value;
}

const Expr *coerce_to_column(Analyzer *an, const Expr *value, const Field *column)
{
    Context *cx = an->cx;
    if (!value || can_coerce(value->type, column->type, CAST_ASSIGNMENT))
        return coerce_to_field(an, value, column, CAST_ASSIGNMENT);
    error_store(cx,
                &(Error){SQLSTATE_DATATYPE_MISMATCH,
                         format(cx, "column \"%s\" is of type %s but expression is of type %s", column->name,
                                type_spelled(cx, column->type), type_spelled(cx, value->type)),
                         .hint = "You will need to rewrite or cast the expression.", .position = expr_start(value)});
    return NULL;
}

const Expr *coerce_for_assignment(Context *cx, const Expr *value, const Field *column)
{
    return coerce_to_column(&(Analyzer){cx, NEW(cx->arena, Analysis)}, value, column);
}

static bool same_shape(const Type *a, const Type *b)
{
    if (a->element)
        return same_shape(a->element, b->element);
    bool same = a->fields.count == b->fields.count;
    for (size_t i = 0; same && i < a->fields.count; i++)
        same = same_type(a->fields.items[i].type, b->fields.items[i].type);
    return same;
}

const Type *find_common_type(const Type *const *types, size_t count, size_t *misfit)
{
    const Type *best = &type_unknown;
    for (size_t i = 0; i < count; i++) {
        const Type *next = types[i];
        if (next == &type_unknown || next == best)
            continue;
        if (best == &type_unknown) {
            best = next;
        } else if (same_type(best, next)) {
            if (!same_shape(best, next))
                best = best->element ? &type_record_array : &type_record;
        } else if (next->category != best->category) {
            *misfit = i;
            return NULL;
        } else if (!best->preferred && can_coerce(best, next, CAST_IMPLICIT) &&
                   !can_coerce(next, best, CAST_IMPLICIT)) {
            best = next;
        }
    }
    return type_for_result(best);
}

bool choose_common_type(Analyzer *an, ExprList values, const char *construct, Field *common)
{
    Context *cx = an->cx;
    const Type **types = NEW_ARRAY(cx->arena, const Type *, values.count);
    for (size_t i = 0; i < values.count; i++)
        types[i] = values.items[i]->type;
    size_t misfit = 0;
    common->type = find_common_type(types, values.count, &misfit);
    if (!common->type)
        return fail_at(cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(values.items[misfit]),
                       "%s types %s and %s cannot be matched", construct,
                       type_spelled(cx, find_common_type(types, misfit, &(size_t){0})),
                       type_spelled(cx, types[misfit]));
    common->typmod = values.count ? values.items[0]->typmod : NO_TYPMOD;
    FOR_EACH (value, values)
        if (!same_type(value->type, common->type) || value->typmod != common->typmod)
            common->typmod = NO_TYPMOD;
    return true;
}

const Expr *coerce_to_common(Analyzer *an, const Expr *value, const Field *common, const char *construct)
{
    Context *cx = an->cx;
    if (!can_coerce(value->type, common->type, CAST_IMPLICIT))
        return fail_null_at(cx, SQLSTATE_CANNOT_COERCE, expr_start(value), "%s could not convert type %s to %s",
                            construct, type_spelled(cx, value->type), type_spelled(cx, common->type));
    value = coerce_implicitly(an, value, common->type);
    return value ? relabel(cx, value, common->type, value->typmod) : NULL;
}

bool unify(Analyzer *an, ExprList values, const char *construct, Field *common)
{
    if (!choose_common_type(an, values, construct, common))
        return false;
    for (size_t i = 0; i < values.count; i++) {
        values.items[i] = coerce_to_common(an, values.items[i], common, construct);
        if (!values.items[i])
            return false;
    }
    return true;
}
