/* Which collation an expression has. An explicit COLLATE beats a column's, and a column's beats the default. */
#pragma once
#include "engine/analyzer/scope.h"

/* NULL for the default, and for a type that has none. */
const Collation *collation_of(Analyzer *an, const Expr *value);
/* The collation of an operation on these arguments. If it is `required`, two different ones are an error. */
MUST_USE bool combine_collations(Analyzer *an, ExprList args, bool required, const Collation **collation);
/* Fails if the inputs of a value that is sorted by have different collations. */
MUST_USE bool check_has_collation(Analyzer *an, const Expr *value);
/* A value whose own order is that of this one under the collation. */
const Expr *collated_value(Context *cx, const Expr *value, const Collation *collation);
MUST_USE const Expr *resolve_collate(Scope *scope, const Expr *parsed);
