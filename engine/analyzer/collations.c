#include "engine/analyzer/collations.h"
#include "engine/analyzer/expressions.h"
#include "engine/functions/registry.h"
#include "engine/types/collation.h"

/* The COLLATE clause that decides the value's collation, or NULL. */
static const Expr *explicit_clause(const Analyzer *an, const Expr *value)
{
    stack_check();
    if (!value->type->collatable || value->kind == EXPR_SUBQUERY)
        return NULL;
    FOR_EACH (clause, an->collate_clauses)
        if (value->kind == EXPR_CAST && value->args.items[0] == clause->args.items[0] &&
            value->collation == clause->collation)
            return clause;
    FOR_EACH (arg, value->args) {
        const Expr *clause = explicit_clause(an, arg);
        if (clause)
            return clause;
    }
    return NULL;
}

const Collation *collation_of(Analyzer *an, const Expr *value)
{
    if (!an->collated || !value->type->collatable)
        return NULL;
    while (!value->collation && value->kind == EXPR_CAST && value->args.items[0]->type->collatable)
        value = value->args.items[0];
    return value->collation;
}

bool combine_collations(Analyzer *an, ExprList args, bool required, const Collation **collation)
{
    const Expr *chosen = NULL;
    bool conflict = false;
    *collation = NULL;
    for (size_t i = 0; an->collated && i < args.count; i++) {
        const Expr *clause = explicit_clause(an, args.items[i]);
        const Collation *own = collation_of(an, args.items[i]);
        if (clause && chosen && clause->collation != chosen->collation)
            return fail_at(an->cx, SQLSTATE_COLLATION_MISMATCH, clause->position,
                           "collation mismatch between explicit collations \"%s\" and \"%s\"",
                           collation_name(chosen->collation), collation_name(clause->collation));
        chosen = clause ? clause : chosen;
        conflict |= own && *collation && own != *collation;
        *collation = own ? own : *collation;
    }
    if (chosen)
        *collation = chosen->collation;
    else if (conflict && required)
        return error_set(an->cx, SQLSTATE_INDETERMINATE_COLLATION,
                         .message = "could not determine which collation to use for string comparison",
                         .hint = "Use the COLLATE clause to set the collation explicitly.");
    return true;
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
    if (!value->type->collatable)
        return fail_null_at(cx, SQLSTATE_DATATYPE_MISMATCH, parsed->position, "collations are not supported by type %s",
                            type_spelled(cx, value->type));
    const char *name = parsed->unresolved->name.name;
    const Collation *collation = collation_find(cx, name);
    if (!collation) {
        cx->error.position = parsed->position;
        return NULL;
    }
    const Expr *clause =
        expr_make(cx, &(Expr){EXPR_CAST, .type = value->type, .typmod = value->typmod, .position = parsed->position,
                              .collation = same_name(name, "default") ? NULL : collation, .args = EXPRS(value)});
    scope->an->collated = true;
    list_push(cx->arena, &scope->an->collate_clauses, clause);
    return clause;
}
