/* Expression trees: immutable, in an arena, shared freely. Every sub-expression is in `args`, so walking,
 * rewriting, comparing and hashing are written once. A rewrite that changes nothing returns the same pointer. */
#pragma once
#include "engine/functions/function.h"

typedef struct Expr Expr;
typedef struct Plan Plan;
typedef LIST(const Expr *) ExprList;
typedef uint32_t ColumnId; /* from 1; unique among the plans of a statement */

typedef enum {
    EXPR_UNRESOLVED, /* from the parser (unresolved.h); none is left after analysis */
    EXPR_LITERAL,
    EXPR_COLUMN,     /* an attribute of the node's input, or else of an enclosing query */
    EXPR_PARAMETER,  /* $n */
    EXPR_ALIAS,      /* args[0], as a new attribute; only at the top of a node's list */
    EXPR_CALL,       /* function(args) */
    EXPR_CAST,       /* args[0] as `type` and `typmod`, by `function`; with none, the Value stays as it is */
    EXPR_COMPARE,    /* two args that share their type's compare(), or are both integers */
    EXPR_AND,        /* two or more args */
    EXPR_OR,         /* two or more args */
    EXPR_NOT,        /* IS NOT NULL is NOT over EXPR_IS_NULL */
    EXPR_IS_NULL,    /* of the value as a whole, even a record */
    EXPR_CASE,       /* condition, result, ..., else: an odd number of args */
    EXPR_COALESCE,   /* evaluates no more args than it needs */
    EXPR_IN,         /* args[0] equals one of the others, which compare with it as for EXPR_COMPARE */
    EXPR_QUANTIFIED, /* args[0] op ANY or ALL of the array args[1] */
    EXPR_SORT_KEY,   /* args[0], in its type's own order; a collation is applied by a call inside it */
    EXPR_AGGREGATE,  /* args: the arguments, then `key_count` sort keys, then a filter if it has one */
    EXPR_WINDOW,     /* args: the arguments, a filter if it has one, then the frame's offsets, start first */
    EXPR_SUBQUERY,
    EXPR_KIND_COUNT
} ExprKind;

/* What an expression, or anything below it, is or holds. */
typedef enum {
    EXPR_HAS_COLUMN = 1 << 0, /* a subquery's outer references count */
    EXPR_HAS_PARAMETER = 1 << 1,
    EXPR_HAS_SUBQUERY = 1 << 2,
    EXPR_HAS_AGGREGATE = 1 << 3,
    EXPR_HAS_WINDOW = 1 << 4,
    EXPR_HAS_SET = 1 << 5, /* a call of a set-returning function */
    EXPR_STABLE = 1 << 6,
    EXPR_VOLATILE = 1 << 7,
    EXPR_FALLIBLE = 1 << 8, /* may raise an error */
} ExprTraits;

typedef enum {
    SUBQUERY_SCALAR, /* its one column; NULL for no row, 21000 for several */
    SUBQUERY_EXISTS,
    SUBQUERY_ANY, /* args[0], over outer columns and the plan's output, ORed over its rows. ALL is NOT ANY(NOT ..) */
} SubqueryKind;

typedef enum { FRAME_ROWS, FRAME_RANGE, FRAME_GROUPS } FrameUnit;
typedef enum {
    BOUND_UNBOUNDED_PRECEDING,
    BOUND_PRECEDING,
    BOUND_CURRENT_ROW,
    BOUND_FOLLOWING,
    BOUND_UNBOUNDED_FOLLOWING
} FrameBound;
typedef enum { EXCLUDE_NOTHING, EXCLUDE_CURRENT_ROW, EXCLUDE_GROUP, EXCLUDE_TIES } FrameExclusion;

typedef struct Frame {
    FrameUnit unit;
    FrameBound start, end; /* BOUND_PRECEDING and BOUND_FOLLOWING have an offset */
    FrameExclusion exclusion;
} Frame;

static inline bool frame_bound_has_offset(FrameBound bound)
{
    return bound == BOUND_PRECEDING || bound == BOUND_FOLLOWING;
}

/* An attribute: one column of one node's output. After analysis only `id` matters; the rest is for display. */
typedef struct Attribute {
    ColumnId id;
    const char *name;
    Oid table;      /* where it comes from unchanged, for RowDescription; else 0 */
    int16_t number; /* its column there, from 1 */
} Attribute;

struct Expr {
    ExprKind kind;
    ExprTraits traits;
    const Type *type; /* NULL while unresolved */
    int32_t typmod;
    int position;               /* as in Error */
    const Collation *collation; /* of a call: that of its arguments */
    Oid domain;                 /* as in Field. It only names the type: nothing relies on its constraints */
    ExprList args;
    const Function *function; /* CALL, CAST, AGGREGATE, WINDOW; QUANTIFIED when it has no comparison */
    union {
        const struct UnresolvedExpr *unresolved;
        Datum literal;
        Attribute column; /* COLUMN, ALIAS */
        size_t parameter; /* from 0 */
        Comparison comparison;
        struct {
            Comparison comparison;
            bool all;
        } quantified;
        struct {
            bool descending, nulls_first;
        } sort;
        struct {
            bool distinct, has_filter;
            size_t key_count; /* an ordered-set aggregate has its WITHIN GROUP values as arguments and as keys */
        } aggregate;
        struct {
            bool has_filter;
            Frame frame;
        } window;
        struct {
            SubqueryKind kind;
            const Plan *plan;
        } subquery;
    };
};

#define EXPRS(...) ((ExprList){(const Expr *[]){__VA_ARGS__}, sizeof((const Expr *[]){__VA_ARGS__}) / sizeof(Expr *)})

/* Runs the statement with `item` as each element of a LIST of pointers, which is evaluated once. */
#define FOR_EACH(item, list)                                                               \
    for (__auto_type item##_rest_ = (list); item##_rest_.items; item##_rest_.items = NULL) \
        for (__typeof__(((void)0, *item##_rest_.items)) item;                              \
             item##_rest_.count && (item = *item##_rest_.items, true); item##_rest_.items++, item##_rest_.count--)

/* The general constructor: copies the draft and its args, and works out `traits`. */
const Expr *expr_make(Context *cx, const Expr *draft);
const Expr *expr_with_args(Context *cx, const Expr *expr, ExprList args);
const Expr *expr_with_plan(Context *cx, const Expr *subquery, const Plan *plan);

const Expr *expr_literal(Context *cx, const Type *type, Datum datum);
const Expr *expr_null(Context *cx, const Type *type);
const Expr *expr_bool(Context *cx, bool value);
const Expr *expr_int(Context *cx, const Type *type, int64_t value);
const Expr *expr_new_column(Context *cx, const char *name, const Type *type, int32_t typmod);
const Expr *expr_alias(Context *cx, const Expr *value, const char *name);      /* with a new id */
const Expr *expr_alias_as(Context *cx, const Expr *value, const Expr *column); /* with that column's id and name */
const Expr *expr_call(Context *cx, const Function *function, const Type *result, ExprList args);
const Expr *expr_aggregate(Context *cx, const Function *function, const Type *result, ExprList args);
const Expr *expr_compare(Context *cx, Comparison comparison, const Expr *left, const Expr *right);
const Expr *expr_and(Context *cx, ExprList terms); /* of none: true; of one: that one; nested ANDs are flattened */
const Expr *expr_or(Context *cx, ExprList terms);
const Expr *expr_not(Context *cx, const Expr *operand);
const Expr *expr_is_null(Context *cx, const Expr *operand);
const Expr *expr_case(Context *cx, ExprList args);
const Expr *expr_coalesce(Context *cx, ExprList args);
const Expr *expr_sort_key(Context *cx, const Expr *value, bool descending, bool nulls_first);

/* The EXPR_COLUMN that refers to an alias or a column; and what an alias stands for (anything else: itself). */
const Expr *expr_reference(Context *cx, const Expr *named);
static inline const Expr *expr_unaliased(const Expr *expr)
{
    return expr->kind == EXPR_ALIAS ? expr->args.items[0] : expr;
}

static inline bool expr_is_named(const Expr *expr)
{
    return expr->kind == EXPR_COLUMN || expr->kind == EXPR_ALIAS;
}

static inline bool expr_is_null_literal(const Expr *expr)
{
    return expr->kind == EXPR_LITERAL && expr->literal.is_null;
}

/* Whether a boolean expression is this literal. */
static inline bool expr_is_bool(const Expr *expr, bool value)
{
    return expr->kind == EXPR_LITERAL && !expr->literal.is_null && (expr->literal.value.integer != 0) == value;
}

static inline ExprList exprs_slice(ExprList list, size_t first, size_t count)
{
    return (ExprList){count ? list.items + first : NULL, count};
}

/* The three parts of an EXPR_AGGREGATE's args. */
static inline ExprList aggregate_arguments(const Expr *call)
{
    return exprs_slice(call->args, 0, call->args.count - call->aggregate.key_count - call->aggregate.has_filter);
}

/* How many of the arguments are an ordered-set aggregate's direct ones. */
static inline size_t aggregate_direct_count(const Expr *call)
{
    return call->function->flags & ORDERED_SET ? aggregate_arguments(call).count - call->aggregate.key_count : 0;
}

static inline ExprList aggregate_sort_keys(const Expr *call)
{
    return exprs_slice(call->args, aggregate_arguments(call).count, call->aggregate.key_count);
}

static inline const Expr *aggregate_filter(const Expr *call)
{
    return call->aggregate.has_filter ? call->args.items[call->args.count - 1] : NULL;
}

/* The terms of an AND; none for NULL or for literal true; else the expression alone. */
ExprList expr_conjuncts(Context *cx, const Expr *condition);
Comparison comparison_swapped(Comparison comparison); /* for exchanged operands */
Comparison comparison_negated(Comparison comparison);
const char *comparison_symbol(Comparison comparison);

/* The same computation, whatever its position and names. A volatile expression equals only itself. */
bool expr_equal(const Expr *a, const Expr *b);
uint64_t expr_hash(const Expr *expr);
bool exprs_any(ExprList list, ExprTraits traits);
bool exprs_identical(ExprList a, ExprList b); /* the same pointers */
/* Whether `exprs` only reads these columns, each in its place. */
bool exprs_are_columns(ExprList columns, ExprList exprs);
ExprList exprs_copy(Context *cx, ExprList list);
void exprs_append(Context *cx, ExprList *list, ExprList more);
ExprList exprs_concatenate(Context *cx, ExprList a, ExprList b);
/* Where the column or alias with this id is in the list, or -1. */
ptrdiff_t exprs_find_column(ExprList list, ColumnId id);
/* Where an equal expression, or an alias of one, is in the list, or -1. */
ptrdiff_t exprs_find(ExprList list, const Expr *expr);

/* Rewrites return their input, a replacement, or NULL after an error. The walk does not enter a subquery's plan. */
typedef const Expr *(*ExprRewrite)(Context *cx, const Expr *expr, void *argument);
MUST_USE const Expr *expr_transform_up(Context *cx, const Expr *expr, ExprRewrite rewrite, void *argument);
/* These offer each item, or each argument, whole. The list's items are copied before they change. */
MUST_USE bool exprs_map(Context *cx, ExprList *list, ExprRewrite rewrite, void *argument);
MUST_USE const Expr *expr_map_args(Context *cx, const Expr *expr, ExprRewrite rewrite, void *argument);
/* The same expression, with a new id for each attribute that it or its subqueries define. */
const Expr *expr_renumber(Context *cx, const Expr *expr);

/* As EXPLAIN shows it: (age#1 >= 13). */
void expr_print(Context *cx, const Expr *expr, Buffer *out);
void exprs_print(Context *cx, ExprList list, Buffer *out); /* [a, b] */
void exprs_print_joined(Context *cx, const char *open, ExprList list, const char *separator, const char *close,
                        Buffer *out);
/* As SQL: "ROWS BETWEEN 1 PRECEDING AND CURRENT ROW", given the text of any offsets; and " DESC NULLS LAST". */
void frame_print(Frame frame, const char *start_offset, const char *end_offset, Buffer *out);
const char *sort_direction_text(bool descending, bool nulls_first);
/* Prints nothing at all if `expr` is NULL. */
void expr_print_between(Context *cx, const char *open, const Expr *expr, const char *close, Buffer *out);

/* A set of attributes; all zeros is empty. Copies share their words, so add only to a set you built. */
typedef struct ColumnSet {
    uint64_t *words; /* bits for the ids from 64 * first on, so that a few late ids take little room */
    uint32_t first, count;
} ColumnSet;

static inline bool column_set_has(ColumnSet set, ColumnId id)
{
    return id / 64 - set.first < set.count && set.words[id / 64 - set.first] >> (id % 64) & 1;
}
void column_set_add(Context *cx, ColumnSet *set, ColumnId id);
void column_set_add_all(Context *cx, ColumnSet *set, ColumnSet other);
void column_set_remove_all(ColumnSet *set, ColumnSet other);
ColumnSet column_set_copy(Context *cx, ColumnSet set);
ColumnSet column_set_union(Context *cx, ColumnSet a, ColumnSet b); /* a new set */
bool column_set_is_empty(ColumnSet set);
bool column_set_within(ColumnSet inner, ColumnSet outer);
bool column_sets_overlap(ColumnSet a, ColumnSet b);
/* The attributes that a list of columns and aliases defines. */
ColumnSet columns_defined(Context *cx, ExprList named);
void columns_add_defined(Context *cx, ColumnSet *set, ExprList named);
/* Adds the attributes that an expression reads, with the outer references of its subqueries. */
void columns_add_used(Context *cx, ColumnSet *set, const Expr *expr);
void columns_add_used_by_all(Context *cx, ColumnSet *set, ExprList list);
ColumnSet columns_used(Context *cx, const Expr *expr);
ColumnSet subquery_outer_references(Context *cx, const Expr *subquery);
