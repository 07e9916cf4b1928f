/* Expressions as Spark SQL that means the same. A function here that returns false or NULL sets no error: what it was
 * given does not travel, and is computed on this machine. */
#pragma once
#include "engine/plan/plan.h"
#include "engine/spark/client.h"

enum { SPARK_MOST_DIGITS = 38, SPARK_MOST_TERMS = 500 /* of one condition: Spark compiles them all into one method */ };
#define HEAVY_KINDS (KIND(PLAN_JOIN) | KIND(PLAN_AGGREGATE) | KIND(PLAN_WINDOW))

/* Whether it does more than read rows and pass them on, which one machine does faster than Spark can send them. */
static inline bool plan_is_heavy(const Plan *plan)
{
    return plan->kinds & (HEAVY_KINDS | KIND(PLAN_SORT));
}

/* An expression in Spark SQL. Its type there is the one that spark_type_name() gives. */
typedef struct Term {
    const char *sql;
    const Type *type;
    /* A numeric is a DECIMAL with at most `digits` before the point, and `scale` after it. PostgreSQL's values each
     * have their own scale. Where those differ from row to row, `shown` computes it, for the rows that are not NULL. */
    int digits, scale;
    const char *shown;
    bool is_null;          /* a literal, whose scale does not count */
    const char *unchecked; /* of a float that is checked for overflow: the same without that */
} Term;
typedef LIST(Term) Terms;

typedef struct NamedTerm {
    ColumnId id;
    const char *name;
    Term term;
} NamedTerm;
typedef LIST(NamedTerm) NamedTerms;

/* One query in the making.
 *
 * Some SQL is right only for most values: a DECIMAL ends at 38 digits, and Spark upper-cases "ß" to "SS". Such SQL
 * raises an error for the other values, and is a `doubt`. The plan is then translated again, `cautious`. */
typedef struct Translation {
    Context *cx;
    bool cautious;
    size_t doubts;
    size_t depth;      /* of the node or expression at hand */
    size_t list_bytes; /* in the lists of IN so far, which may be long */
    unsigned last_name;

    /* The rest is for select.h. */
    SparkQuery query;
    LIST(const Relation *) files;
    LIST(struct Definition *) definitions;
    size_t doubts_below;       /* as they were after the latest join, grouping or window */
    bool is_unsteady;          /* two runs may give different rows */
    const Plan *in_file_order; /* a scan whose rows arrive in order with no ORDER BY */
} Translation;

/* Counts a doubt, unless the translation is cautious. */
static inline bool translation_dares(Translation *t)
{
    t->doubts += !t->cautious;
    return !t->cautious;
}

/* values.c: types, literals and names. */

typedef enum {
    SPARK_COMPUTES = 1 << 0,      /* else its values can only be passed on */
    SPARK_EQUALS_DIFFER = 1 << 1, /* equal values may look different, and a group must show one that it holds */
} SparkTypeFlags;

typedef struct SparkType {
    const Type *type;
    const char *name;
    char letter; /* in the signatures of functions.c */
    SparkTypeFlags flags;
    const char *aliases; /* other types of Spark's that arrive as this one, between blanks */
} SparkType;

/* NULL for a type that does not travel. */
const SparkType *spark_type(const Type *type);
bool spark_type_has(const Type *type, SparkTypeFlags flags);
const char *spark_type_name(Context *cx, const Term *term);
/* The column that one of Spark's types, as DESCRIBE spells it, becomes. An unknown one is read as text. */
Field spark_field(Context *cx, const char *name, const char *described);
/* A term for a column of this type, with no SQL yet. */
Term term_of_field(const Field *field);

MUST_USE bool term_of_value(Context *cx, const Type *type, Datum datum, Term *term);
const char *spark_string(Context *cx, Text text);
const char *spark_identifier(Context *cx, const char *name);
/* A name like this one that nothing else in the query has, and that needs no quotes. */
const char *translation_name(Translation *t, const char *like);
const char *strings_joined(Context *cx, Strings strings, const char *separator);

/* decimals.c: the shapes of numerics. */

/* The SQL of the scale that PostgreSQL shows. */
const char *term_shown(Context *cx, const Term *term);
/* Gives the term these bounds. Digits past Spark's are a doubt. */
MUST_USE bool term_set_shape(Translation *t, Term *term, int digits, int scale);
/* Makes terms of one type fit to stand side by side, and gives `common` their type and shape. */
MUST_USE bool terms_align(Translation *t, Terms terms, Term *common);
/* Whether numerics that are chosen from among these differ in the scale that they show. */
bool terms_vary(Terms terms);
/* PostgreSQL's numeric division, to the last digit. */
MUST_USE bool term_divide(Translation *t, const Term *dividend, const Term *divisor, Term *result);

/* functions.c: the table of what travels. */

/* A call, cast, aggregate or window function. `over` is the OVER clause of a window, and else empty. */
MUST_USE bool translate_call(Translation *t, const Expr *call, Terms args, const char *over, Term *result);

/* expressions.c */

/* NULL if the scope lacks it. */
const Term *term_of_column(NamedTerms scope, const Expr *column);
MUST_USE bool translate_expr(Translation *t, NamedTerms scope, const Expr *expr, Term *result);
MUST_USE bool translate_exprs(Translation *t, NamedTerms scope, ExprList exprs, Terms *results);
/* An aggregate, or a window function. */
MUST_USE bool translate_aggregate(Translation *t, NamedTerms scope, const Expr *call, const char *over, Term *result);
/* The SQL by which a term is compared, grouped and sorted; NULL if it cannot be. */
const char *term_key(Context *cx, const Term *term);
/* The same for terms that are compared with each other. */
MUST_USE bool comparison_keys(Translation *t, Terms terms, Strings *keys);
/* The value of an expression that reads no column. False if it has none, or fails. */
MUST_USE bool constant_value(Context *cx, const Expr *expr, Datum *value);
