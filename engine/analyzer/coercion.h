/* Conversions between types, and the common type of several values: chapter 10 of PostgreSQL's manual.
 * A function that takes a value passes a NULL one on, so calls can be nested and checked once. */
#pragma once
#include "engine/analyzer/state.h"

/* Records of any shape are one type. */
static inline bool same_type(const Type *a, const Type *b)
{
    return a->oid == b->oid;
}

static inline bool is_untyped(const Expr *value)
{
    return value->type == &type_unknown;
}

const char *type_spelled(Context *cx, const Type *type);
/* The type of an array of these; NULL after 42704. */
MUST_USE const Type *array_type_of(Context *cx, const Type *element, int position);

/* Whether the type's text form is the same in every session. */
bool has_fixed_text(const Type *type);

bool can_coerce(const Type *source, const Type *target, CastContext context);
/* The value with exactly this type and typmod; 42846 if the context allows no such cast. */
MUST_USE const Expr *coerce(Analyzer *an, const Expr *value, const Type *type, int32_t typmod, CastContext context);
/* The same, and then the constraints of its domains. */
MUST_USE const Expr *coerce_to_field(Analyzer *an, const Expr *value, const Field *field, CastContext context);
/* These leave a value that has the type as it is, with its typmod and shape. */
MUST_USE const Expr *coerce_implicitly(Analyzer *an, const Expr *value, const Type *type);
/* For the argument of a construct such as WHERE or LIMIT, which errors name. */
MUST_USE const Expr *coerce_argument(Analyzer *an, const Expr *value, const Type *type, const char *construct);
/* An untyped value becomes text. */
MUST_USE const Expr *coerce_to_known(Analyzer *an, const Expr *value);
MUST_USE const Expr *coerce_to_column(Analyzer *an, const Expr *value, const Field *column);

/* The same Value under another type or typmod. */
const Expr *relabel(Context *cx, const Expr *value, const Type *type, int32_t typmod);
const Expr *untyped_literal(Context *cx, Text text, int position);

/* The type to which all can be converted, or NULL, with no error, if their categories differ. */
const Type *find_common_type(const Type *const *types, size_t count, size_t *misfit);
/* Sets the type and typmod that the values of a CASE, UNION and so on share. */
MUST_USE bool choose_common_type(Analyzer *an, ExprList values, const char *construct, Field *common);
MUST_USE const Expr *coerce_to_common(Analyzer *an, const Expr *value, const Field *common, const char *construct);
/* Both of those, replacing the items of the list. */
MUST_USE bool unify(Analyzer *an, ExprList values, const char *construct, Field *common);
