/* ARRAY[...] and subscripts. */
#include "engine/analyzer/expressions.h"
#include "engine/functions/registry.h"
#include "engine/functions/syntax.h"
#include "engine/types/containers/array.h"
#include "engine/types/point.h"

static bool cast_items(Analyzer *an, ExprList items, const Field *target)
{
    for (size_t i = 0; i < items.count; i++) {
        items.items[i] = coerce(an, items.items[i], target->type, target->typmod, CAST_EXPLICIT);
        if (!items.items[i])
            return false;
    }
    return true;
}

const Expr *resolve_array(Scope *scope, const Expr *parsed, const Field *cast)
{
    Context *cx = scope->cx;
    ExprList items = exprs_copy(cx, parsed->args);
    bool nested = false;
    stack_check();
    for (size_t i = 0; i < items.count; i++) {
        const Expr *item = items.items[i];
        item = expr_is_unresolved(item, UNRESOLVED_ARRAY) ? resolve_array(scope, item, cast) : resolve(scope, item);
        if (!item)
            return NULL;
        nested |= item->type->element && item->type == item->type->element->array;
        items.items[i] = item;
    }
    if (!cast && !items.count) {
        error_store(cx, &(Error){SQLSTATE_INDETERMINATE_DATATYPE, "cannot determine type of empty array",
                                 .hint = "Explicitly cast to the desired type, for example ARRAY[]::integer[].",
                                 .position = parsed->position});
        return NULL;
    }
    Field item = {0};
    if (cast)
        item = (Field){.type = nested ? cast->type : cast->type->element, .typmod = cast->typmod};
    if (cast ? !cast_items(scope->an, items, &item) : !unify(scope->an, items, "ARRAY", &item))
        return NULL;
    const Type *type = nested ? item.type : array_type_of(cx, item.type, parsed->position);
    if (!type)
        return NULL;
    return expr_make(cx, &(Expr){EXPR_CALL, .type = type, .typmod = item.typmod, .position = parsed->position,
                                 .args = items, .function = nested ? &syntax_array_of_arrays : &syntax_array});
}

static const Expr *resolve_index(Scope *scope, const Expr *parsed, int64_t if_absent)
{
    Context *cx = scope->cx;
    const Expr *index = parsed ? resolve(scope, parsed) : expr_int(cx, &type_int8, if_absent);
    if (!index || !parsed)
        return index;
    if (!can_coerce(index->type, &type_int4, CAST_ASSIGNMENT))
        return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(index),
                            "array subscript must have type integer");
    return coerce_implicitly(scope->an, coerce(scope->an, index, &type_int4, NO_TYPMOD, CAST_ASSIGNMENT), &type_int8);
}

bool resolve_array_subscripts(Scope *scope, const Expr *parsed, ExprList *args, bool *is_slice)
{
    Context *cx = scope->cx;
    __auto_type subscripts = parsed->unresolved->subscripts;
    if (subscripts.count > ARRAY_MAX_RANK)
        return fail(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED,
                    "number of array dimensions (%zu) exceeds the maximum allowed (%d)", subscripts.count,
                    ARRAY_MAX_RANK);
    *is_slice = false;
    for (size_t i = 0; i < subscripts.count; i++)
        *is_slice |= subscripts.items[i].is_slice;
    for (size_t i = 0; i < subscripts.count; i++) {
        const Subscript *subscript = &subscripts.items[i];
        const Expr *bounds[] = {subscript->lower, subscript->upper};
        /* Among slices, [n] means [1:n]. */
        for (size_t end = *is_slice ? 0 : 1; end < COUNT_OF(bounds); end++) {
            const Expr *bound = resolve_index(scope, bounds[end], subscript->is_slice ? BOUND_OMITTED : 1);
            if (!bound)
                return false;
            list_push(cx->arena, args, bound);
        }
    }
    return true;
}

const Expr *resolve_json_path(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    ExprList steps = {0};
    for (size_t i = 0; i < parsed->unresolved->subscripts.count; i++) {
        const Subscript *subscript = &parsed->unresolved->subscripts.items[i];
        if (subscript->is_slice)
            return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, parsed->position,
                                "jsonb subscript does not support slices");
        const Expr *step = resolve(scope, subscript->upper);
        if (step && !can_coerce(step->type, &type_int4, CAST_IMPLICIT) &&
            !can_coerce(step->type, &type_text, CAST_IMPLICIT))
            return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(step), "subscript type %s is not supported",
                                type_spelled(cx, step->type));
        step = coerce(scope->an, step, &type_text, NO_TYPMOD, CAST_ASSIGNMENT);
        if (!step)
            return NULL;
        list_push(cx->arena, &steps, step);
    }
    return expr_call(cx, &syntax_array, &type_text_array, steps);
}

bool check_subscriptable(Context *cx, const Expr *container)
{
    return container->type->element || container->type == &type_jsonb ||
           fail_at(cx, SQLSTATE_DATATYPE_MISMATCH, expr_start(container),
                   "cannot subscript type %s because it does not support subscripting",
                   type_spelled(cx, container->type));
}

/* A name's bytes and a point's coordinates are numbered from 0. */
static const Expr *subscript_fixed(Scope *scope, const Expr *parsed, const Expr *container, const Function *getter)
{
    ExprList args = exprs_copy(scope->cx, EXPRS(container));
    bool is_slice;
    if (!resolve_array_subscripts(scope, parsed, &args, &is_slice))
        return NULL;
    if (is_slice)
        return fail_null(scope->cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "slices of fixed-length arrays not implemented");
    return args.count == 2 ? expr_call(scope->cx, getter, getter->result, args) : expr_null(scope->cx, getter->result);
}

const Expr *apply_subscripts(Scope *scope, const Expr *parsed, const Expr *container)
{
    Context *cx = scope->cx;
    if (container && container->type == &type_name)
        return subscript_fixed(scope, parsed, container, FUNCTION_FOR("name_byte", &type_name, &type_int8));
    if (container && container->type == &type_point)
        return subscript_fixed(scope, parsed, container, FUNCTION_FOR("point_coordinate", &type_point, &type_int8));
    if (!container || !check_subscriptable(cx, container))
        return NULL;
    if (container->type == &type_jsonb)
        return apply_operator(scope->an, operator_name("#>", parsed->position), container,
                              resolve_json_path(scope, parsed));
    Expr draft = {EXPR_CALL, .typmod = container->typmod, .args = exprs_copy(cx, EXPRS(container))};
    bool is_slice;
    if (!resolve_array_subscripts(scope, parsed, &draft.args, &is_slice))
        return NULL;
    draft.function = is_slice ? &syntax_slice : &syntax_element;
    draft.type = is_slice ? container->type->element->array : container->type->element;
    return expr_make(cx, &draft);
}

const Expr *resolve_subscript(Scope *scope, const Expr *parsed)
{
    return apply_subscripts(scope, parsed, resolve(scope, parsed->args.items[0]));
}
