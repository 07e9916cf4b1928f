#include "engine/analyzer/collations.h"
#include "engine/analyzer/expressions.h"
#include "engine/functions/registry.h"
#include "engine/types/collation.h"

typedef struct Derivation {
    enum { BY_DEFAULT, BY_COLUMN, IN_CONFLICT, BY_CLAUSE } strength;
    const Collation *collation;
    const Expr *rival; /* a COLLATE clause that disagrees */
} Derivation;

static bool is_collate_clause(const Expr *value)
{
    return value->kind == EXPR_CAST && !value->function && value->collation;
}

static bool is_collatable(const Type *type)
{
    return (type->element ? type->element : type)->collatable;
}

static const Collation *unless_default(const Collation *collation)
{
    return strcmp(collation_name(collation), "default") == 0 ? NULL : collation;
}

static Derivation derive_from_all(ExprList args);

static Derivation derive(const Expr *value)
{
    stack_check();
    if (!is_collatable(value->type))
        return (Derivation){BY_DEFAULT};
    if (is_collate_clause(value))
        return (Derivation){BY_CLAUSE, unless_default(value->collation)};
    Derivation derived = value->kind == EXPR_SUBQUERY ? (Derivation){BY_DEFAULT} : derive_from_all(value->args);
    if (derived.strength == BY_DEFAULT && unless_default(value->collation))
        return (Derivation){BY_COLUMN, value->collation};
    return derived;
}

static Derivation derive_from_all(ExprList args)
{
    Derivation best = {BY_DEFAULT};
    FOR_EACH (arg, args) {
        Derivation next = derive(arg);
        if (next.strength > best.strength)
            best = next;
        else if (next.strength == BY_COLUMN && best.strength == BY_COLUMN && next.collation != best.collation)
            best = (Derivation){IN_CONFLICT};
        else if (next.strength == BY_CLAUSE && next.collation != best.collation)
            best.rival = arg;
    }
    return best;
}

const Collation *collation_of(Analyzer *an, const Expr *value)
{
    return an->collated ? derive(value).collation : NULL;
}

bool combine_collations(Analyzer *an, ExprList args, bool required, const Collation **collation)
{
    Derivation derived = an->collated ? derive_from_all(args) : (Derivation){BY_DEFAULT};
    *collation = derived.collation;
    if (derived.rival)
        return fail_at(an->cx, SQLSTATE_COLLATION_MISMATCH, derived.rival->position,
                       "collation mismatch between explicit collations \"%s\" and \"%s\"",
                       collation_name(derived.collation), collation_name(derive(derived.rival).collation));
    if (derived.strength == IN_CONFLICT && required)
        return error_set(an->cx, SQLSTATE_INDETERMINATE_COLLATION,
                         .message = "could not determine which collation to use for string comparison",
                         .hint = "Use the COLLATE clause to set the collation explicitly.");
    return true;
}

bool check_has_collation(Analyzer *an, const Expr *value)
{
    return !an->collated || derive(value).strength != IN_CONFLICT ||
           error_set(an->cx, SQLSTATE_COLLATION_MISMATCH, .position = expr_start(value),
                     .message = "collation mismatch between implicit collations",
                     .hint = "You can choose the collation by applying the COLLATE clause to one or both expressions.");
}

const Expr *collated_value(Context *cx, const Expr *value, const Collation *collation)
{
    if (collation_is_bytewise(collation) || value->type->element)
        return value;
    return expr_make(cx, &(Expr){EXPR_CALL, .type = &type_bytea, .typmod = NO_TYPMOD, .collation = collation,
                                 .args = EXPRS(value), .function = FUNCTION_FOR("collation_key", &type_text)});
}

const Expr *resolve_collate(Scope *scope, const Expr *parsed)
{
    Context *cx = scope->cx;
    const Expr *value = coerce_to_known(scope->an, resolve(scope, parsed->args.items[0]));
    if (!value)
        return NULL;
    if (!is_collatable(value->type))
        return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, parsed->position, "collations are not supported by type %s",
                            type_spelled(cx, value->type));
    const char *name = parsed->unresolved->name.name;
    const Collation *collation = collation_find(cx, name);
    if (!collation) {
        cx->error.position = parsed->position;
        return NULL;
    }
    scope->an->collated = true;
    return expr_make(cx, &(Expr){EXPR_CAST, .type = value->type, .typmod = value->typmod, .position = parsed->position,
                                 .collation = collation, .args = EXPRS(value)});
}
