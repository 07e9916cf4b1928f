/* What anyelement, anyarray and their kin stand for in a call. */
#include "engine/analyzer/overloads.h"

static bool is_compatible_kind(const Type *type)
{
    return type == &type_anycompatible || type == &type_anycompatiblearray;
}

static bool is_array_kind(const Type *type)
{
    return type == &type_anyarray || type == &type_anycompatiblearray;
}

bool type_is_polymorphic(const Type *type)
{
    return is_compatible_kind(type) || type == &type_anyarray || type == &type_anyelement ||
           type == &type_anynonarray || type == &type_anyenum;
}

static bool bind_compatible(TypeList types, TypeBindings *bindings)
{
    bindings->compatible = find_common_type(types.items, types.count, &(size_t){0});
    FOR_EACH (type, types)
        if (!bindings->compatible || !can_coerce(type, bindings->compatible, CAST_IMPLICIT))
            return false;
    return true;
}

bool bind_types(Context *cx, const Type *const *declared, ExprList args, TypeBindings *bindings)
{
    TypeList compatible = {0};
    bool needs_enum = false, needs_scalar = false;
    *bindings = (TypeBindings){0};
    for (size_t i = 0; i < args.count; i++) {
        needs_enum |= declared[i] == &type_anyenum;
        needs_scalar |= declared[i] == &type_anynonarray;
        if (!type_is_polymorphic(declared[i]) || is_untyped(args.items[i]))
            continue;
        const Type *actual = is_array_kind(declared[i]) ? args.items[i]->type->element : args.items[i]->type;
        if (!actual)
            return false;
        if (is_compatible_kind(declared[i]))
            list_push(cx->arena, &compatible, actual);
        else if (!bindings->element)
            bindings->element = actual;
        else if (!same_type(bindings->element, actual))
            return false;
    }
    const Type *element = bindings->element;
    if ((needs_enum && !(element && element->kind == 'e')) || (needs_scalar && element && element->element))
        return false;
    return bind_compatible(compatible, bindings);
}

const Type *bound_type(Context *cx, const TypeBindings *bindings, const Type *declared)
{
    if (!type_is_polymorphic(declared))
        return declared;
    const Type *type = is_compatible_kind(declared) ? bindings->compatible : bindings->element;
    if (!type)
        return fail_null(cx, SQLSTATE_DATATYPE_MISMATCH,
                         "could not determine polymorphic type because input has type unknown");
    return is_array_kind(declared) ? array_type_of(cx, type, 0) : type;
}

bool coerce_to_declared(Analyzer *an, const Type *const *declared, ExprList args, TypeBindings *bindings)
{
    bind_types(an->cx, declared, args, bindings);
    for (size_t i = 0; i < args.count; i++) {
        /* A type such as int2vector is an array without being its element's array type. */
        if (declared[i] == &type_any || (declared[i] == &type_anyarray && !is_untyped(args.items[i])))
            continue;
        const Type *type = bound_type(an->cx, bindings, declared[i]);
        args.items[i] = type ? coerce_implicitly(an, args.items[i], type) : NULL;
        if (!args.items[i])
            return false;
    }
    return true;
}
