/* What anyelement, anyarray and their kin stand for in a call. */
#include "engine/analyzer/overloads.h"
#include "engine/types/ranges/range.h"

typedef enum { ANY_VALUE, ANY_SCALAR, ANY_ENUM, ANY_ARRAY, ANY_RANGE, ANY_MULTIRANGE } Shape;

typedef struct Polymorph {
    const Type *type;
    Shape shape;
    bool is_compatible; /* its arguments need only have a common type, not the same one */
} Polymorph;

static const Polymorph polymorphs[] = {
    {&type_anyelement, ANY_VALUE},
    {&type_anynonarray, ANY_SCALAR},
    {&type_anyenum, ANY_ENUM},
    {&type_anyarray, ANY_ARRAY},
    {&type_anyrange, ANY_RANGE},
    {&type_anymultirange, ANY_MULTIRANGE},
    {&type_anycompatible, ANY_VALUE, true},
    {&type_anycompatiblenonarray, ANY_SCALAR, true},
    {&type_anycompatiblearray, ANY_ARRAY, true},
    {&type_anycompatiblerange, ANY_RANGE, true},
    {&type_anycompatiblemultirange, ANY_MULTIRANGE, true},
};

static const Polymorph *polymorph_of(const Type *type)
{
    for (size_t i = 0; type->kind == 'p' && i < COUNT_OF(polymorphs); i++)
        if (polymorphs[i].type == type)
            return &polymorphs[i];
    return NULL;
}

static bool is_ranged(const Polymorph *polymorph)
{
    return polymorph->shape == ANY_RANGE || polymorph->shape == ANY_MULTIRANGE;
}

bool type_is_polymorphic(const Type *type)
{
    return polymorph_of(type) != NULL;
}

bool type_is_settled_by(const Type *result, const Type *argument)
{
    const Polymorph *wanted = polymorph_of(result), *given = polymorph_of(argument);
    return given && given->is_compatible == wanted->is_compatible && (is_ranged(given) || !is_ranged(wanted));
}

/* The type that an argument's values, elements or bounds have; NULL if it has another shape. */
static const Type *innermost_type(const Polymorph *polymorph, const Type *actual)
{
    if (is_ranged(polymorph))
        return actual->kind == (polymorph->shape == ANY_RANGE ? 'r' : 'm') ? range_family(actual)->subtype : NULL;
    return polymorph->shape == ANY_ARRAY ? actual->element : actual;
}

static bool bind_compatible(TypeList types, TypeBindings *bindings)
{
    bindings->compatible = find_common_type(types.items, types.count, &(size_t){0});
    FOR_EACH (type, types)
        if (!bindings->compatible || !can_coerce(type, bindings->compatible, CAST_IMPLICIT))
            return false;
    return !bindings->compatible_ranges || bindings->compatible_ranges->subtype == bindings->compatible;
}

static bool binding_has_shape(const TypeBindings *bindings, const Polymorph *polymorph)
{
    const Type *type = polymorph->is_compatible ? bindings->compatible : bindings->element;
    if (polymorph->shape == ANY_ENUM)
        return type && type->kind == 'e';
    return polymorph->shape != ANY_SCALAR || !type || !type->element;
}

bool bind_types(Context *cx, const Type *const *declared, ExprList args, TypeBindings *bindings)
{
    TypeList compatible = {0};
    *bindings = (TypeBindings){0};
    for (size_t i = 0; i < args.count; i++) {
        const Polymorph *polymorph = polymorph_of(declared[i]);
        if (!polymorph || is_untyped(args.items[i]))
            continue;
        const Type *actual = innermost_type(polymorph, args.items[i]->type);
        if (!actual)
            return false;
        if (is_ranged(polymorph)) {
            const RangeFamily **ranges = polymorph->is_compatible ? &bindings->compatible_ranges : &bindings->ranges;
            if (*ranges && *ranges != range_family(args.items[i]->type))
                return false;
            *ranges = range_family(args.items[i]->type);
        }
        if (polymorph->is_compatible)
            list_push(cx->arena, &compatible, actual);
        else if (!bindings->element)
            bindings->element = actual;
        else if (!same_type(bindings->element, actual))
            return false;
    }
    bool ok = bind_compatible(compatible, bindings);
    for (size_t i = 0; ok && i < args.count; i++)
        ok = !polymorph_of(declared[i]) || binding_has_shape(bindings, polymorph_of(declared[i]));
    return ok;
}

const Type *bound_type(Context *cx, const TypeBindings *bindings, const Type *declared)
{
    const Polymorph *polymorph = polymorph_of(declared);
    if (!polymorph)
        return declared;
    const Type *type = polymorph->is_compatible ? bindings->compatible : bindings->element;
    if (is_ranged(polymorph)) {
        const RangeFamily *ranges = polymorph->is_compatible ? bindings->compatible_ranges : bindings->ranges;
        type = !ranges ? NULL : polymorph->shape == ANY_RANGE ? ranges->range : ranges->multirange;
    }
    if (!type)
        return fail_null(cx, SQLSTATE_DATATYPE_MISMATCH,
                         "could not determine polymorphic type because input has type unknown");
    return polymorph->shape == ANY_ARRAY ? array_type_of(cx, type, 0) : type;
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
