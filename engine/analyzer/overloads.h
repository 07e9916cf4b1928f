/* Choosing among the overloads of a function or operator, and settling polymorphic types. */
#pragma once
#include "engine/analyzer/coercion.h"

/* One overload, laid out for one call. */
typedef struct Candidate {
    const Function *function;
    const CatalogEntry *entry; /* for the user's own function */
    const Type *const *types;  /* as declared, for each argument as the call gives them */
    const size_t *places;      /* with named arguments: each one's place among those declared */
    bool repeats;              /* its last argument stands for one or more of the call's */
} Candidate;
typedef LIST(Candidate) Candidates;

typedef enum { MATCH_NONE, MATCH_EXACT, MATCH_COERCED, MATCH_AMBIGUOUS } Match;

/* Picks the candidate for these arguments. The list is used up. */
Match choose_candidate(Context *cx, Candidates candidates, ExprList args, Candidate *chosen);

/* What the polymorphic types stand for in one call; NULL where no argument says. */
typedef struct TypeBindings {
    const Type *element;    /* anyelement and its kin */
    const Type *compatible; /* anycompatible */
    const struct RangeFamily *ranges, *compatible_ranges;
} TypeBindings;

bool type_is_polymorphic(const Type *type);
/* Whether an argument declared so tells what a polymorphic result is. */
bool type_is_settled_by(const Type *result, const Type *argument);
/* False, with no error, if the arguments do not fit the polymorphic types among those declared. */
bool bind_types(Context *cx, const Type *const *declared, ExprList args, TypeBindings *bindings);
/* The actual type for a declared one. */
MUST_USE const Type *bound_type(Context *cx, const TypeBindings *bindings, const Type *declared);
/* Replaces each argument by its coercion to the declared type. */
MUST_USE bool coerce_to_declared(Analyzer *an, const Type *const *declared, ExprList args, TypeBindings *bindings);
