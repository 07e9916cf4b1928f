/* The resolvers of expressions. Each takes a parsed node of its kind, and gives the resolved one or NULL. */
#pragma once
#include "engine/analyzer/coercion.h"
#include "engine/analyzer/scope.h"

/* expressions.c: any expression, in the scope's present place or in another. */
MUST_USE const Expr *resolve(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_in(Scope *scope, Place place, const Expr *parsed);
MUST_USE const Expr *resolve_condition(Scope *scope, Place place, const Expr *parsed, const char *construct);
/* Gives a new list, whose items the caller may replace. */
MUST_USE bool resolve_all(Scope *scope, ExprList parsed, ExprList *resolved);
/* Adds the value of one item of a select list or ROW(), or the several that a star stands for. */
MUST_USE bool resolve_item(Scope *scope, const Expr *parsed, NamedExprs *items);
MUST_USE bool resolve_items(Scope *scope, ExprList parsed, ExprList *values);

/* column_names.c */
const char *column_name_for(const Expr *parsed, const Expr *resolved);

/* type_names.c */
MUST_USE bool resolve_type_name(Analyzer *an, const TypeName *name, Field *field);
MUST_USE bool resolve_typed_columns(Analyzer *an, TypedColumnList columns, FieldList *fields);
MUST_USE const Expr *resolve_cast(Scope *scope, const Expr *parsed);

/* operators.c */
typedef struct Operation {
    const Function *function;
    const Type *result;
    const Expr *left, *right;           /* coerced, unless a comparison needs no cast; a prefix operator has no left */
    const Type *left_type, *right_type; /* as the operator takes them */
} Operation;
MUST_USE bool choose_operation(Analyzer *an, QualifiedName name, const Expr *left, const Expr *right,
                               Operation *chosen);
MUST_USE const Expr *operation_apply(Analyzer *an, const Operation *operation, int position);
/* Both of those; but two ROW()s are compared field by field. Passes a NULL right operand on. */
MUST_USE const Expr *apply_operator(Analyzer *an, QualifiedName name, const Expr *left, const Expr *right);
MUST_USE const Expr *compare_rows(Analyzer *an, QualifiedName name, ExprList left, ExprList right);

MUST_USE const Expr *resolve_operator(Scope *scope, const Expr *parsed);

static inline QualifiedName operator_name(const char *symbol, int position)
{
    return (QualifiedName){.name = symbol, .position = position};
}

/* predicates.c */
MUST_USE const Expr *resolve_null_test(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_truth_test(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_distinct_test(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_between(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_in_list(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_quantified(Scope *scope, const Expr *parsed);

/* conditionals.c */
MUST_USE const Expr *resolve_case(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_coalesce(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_nullif(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_extreme(Scope *scope, const Expr *parsed);

/* arrays.c. `cast` is the array type that the constructor is about to be cast to, or NULL. */
MUST_USE const Expr *resolve_array(Scope *scope, const Expr *parsed, const Field *cast);
MUST_USE const Expr *resolve_subscript(Scope *scope, const Expr *parsed);
MUST_USE const Expr *apply_subscripts(Scope *scope, const Expr *parsed, const Expr *container);
/* The subscripts of a parsed node as the arguments of syntax_element, or of syntax_slice if `is_slice` is set. */
MUST_USE bool resolve_array_subscripts(Scope *scope, const Expr *parsed, ExprList *args, bool *is_slice);
/* The same for jsonb: a path, as text[]. */
MUST_USE const Expr *resolve_json_path(Scope *scope, const Expr *parsed);
MUST_USE bool check_subscriptable(Context *cx, const Expr *container);

/* subqueries.c */
MUST_USE const Expr *resolve_subquery(Scope *scope, const Expr *parsed);
/* The plan of a subquery node. */
MUST_USE const Plan *resolve_subquery_plan(Scope *scope, const Expr *parsed);
/* ROW(...) op (SELECT ...) */
MUST_USE const Expr *compare_row_with_subquery(Scope *scope, QualifiedName name, const Expr *row, const Expr *parsed);
MUST_USE const Expr *array_subquery(Analyzer *an, const Plan *plan);
const Expr *scalar_subquery(Analyzer *an, const Expr *value, const Plan *rows);

/* calls.c */
MUST_USE const Expr *resolve_call(Scope *scope, const Expr *parsed);
/* A built-in function over resolved arguments. */
MUST_USE const Expr *call_builtin(Analyzer *an, const char *name, ExprList args);
/* name(value), for value.name. NULL if there is no such function, perhaps with an error to ignore. */
const Expr *call_as_field(Scope *scope, const Expr *value, const char *name);

/* aggregates.c and windows.c. `call` is an EXPR_CALL of the chosen function over its coerced arguments. */
MUST_USE const Expr *resolve_aggregate(Scope *scope, const Expr *parsed, const Expr *call);
MUST_USE const Expr *resolve_grouping(Scope *scope, const Expr *parsed);
MUST_USE const Expr *resolve_window_call(Scope *scope, const Expr *parsed, const Expr *call);
/* Where the first of these columns is read in the expressions, or 0. */
int first_use(Context *cx, ExprList list, ColumnSet columns);
/* Fails if the value depends on the rows of this level. */
MUST_USE bool check_no_variables(Scope *scope, const Expr *value, const char *construct);

/* ordering.c: a value as a key to sort or to group by. They pass a NULL value on. */
MUST_USE const Expr *sort_key_for(Analyzer *an, const Expr *value, const Expr *parsed_key);
MUST_USE const Expr *require_equality(Analyzer *an, const Expr *value);
