/* What every part of one statement's analysis shares. */
#pragma once
#include "engine/analyzer/analyzer.h"
#include "engine/catalog/catalog.h"

/* A view or SQL function whose text is being analyzed in the place where it is used. */
typedef struct Expansion {
    const CatalogEntry *entry;
    ExprList arguments; /* of a function */
    const struct Expansion *outer;
} Expansion;

/* References to a parameter that were made before it had a type, and that no context has given one since. */
typedef struct UntypedUses {
    int count, position;
} UntypedUses;

typedef struct KnownDomain {
    const Type *type;
    Oid domain;
    const struct DomainRules *rules;
} KnownDomain;

typedef struct Analyzer {
    Context *cx;
    Analysis *analysis;
    const Plan *statement;         /* as parsed; NULL for a standalone expression */
    const Expansion *expansion;    /* the innermost; NULL in the statement's own text */
    LIST(UntypedUses) untyped;     /* for each parameter */
    LIST(KnownDomain) domains;     /* whose rules have been compiled */
    ColumnSet file_columns;        /* whose names match in any letter case */
    bool collated;                 /* something has a collation of its own */
    bool skims_files;              /* a file has columns whose types were not inferred, since nothing names them */
    struct Transcript *transcript; /* optional: transcript.h */
} Analyzer;

/* The entry whose bindings say what the names here mean, or NULL. */
const CatalogEntry *binding_entry(const Analyzer *an);
/* The name as the catalog looks it up from here. */
CatalogName name_in_catalog(const Analyzer *an, QualifiedName name);
/* The view whose text is being analyzed, or NULL. */
const CatalogEntry *enclosing_view(const Analyzer *an);
/* Fails for a name in another database. */
MUST_USE bool check_database(const Analyzer *an, QualifiedName name);
/* Notes that the statement needs the user's type or function. */
void depend_on(Analyzer *an, Oid oid);

bool is_being_expanded(const Analyzer *an, const CatalogEntry *entry);
/* Starts on the text of a view or function; false if that is already under way. */
MUST_USE bool expansion_enter(Analyzer *an, const CatalogEntry *entry, ExprList arguments);
/* An error in that text is reported at `position` in the text around it. */
void expansion_leave(Analyzer *an, int position);

/* $number. It has type unknown until a coercion settles the parameter's type. */
MUST_USE const Expr *parameter_reference(Analyzer *an, size_t number, int position);
MUST_USE const Expr *parameter_settle(Analyzer *an, const Expr *reference, const Type *type);
MUST_USE bool parameters_check(const Analyzer *an);

/* The same expression, reported at another position; and where an expression's text starts. */
const Expr *expr_at(Context *cx, const Expr *expr, int position);
int expr_start(const Expr *expr);
/* A new attribute for the value, with its collation; as an alias, or as a column that some node will define. */
const Expr *define_alias(Analyzer *an, const Expr *value, const char *name);
const Expr *define_column(Analyzer *an, const Expr *value, const char *name);
const Expr *column_for_field(Analyzer *an, const Field *field);
Field field_of(const Expr *value, const char *name);

/* As expr_equal(), but volatile calls match too: in SELECT random() ... GROUP BY random() they are one. */
bool expr_alike(const Expr *a, const Expr *b);
bool exprs_alike(ExprList a, ExprList b);
ptrdiff_t exprs_find_alike(ExprList list, const Expr *expr);

/* Fails if a value is too large to stand in that many places: nesting would multiply its size without end. */
MUST_USE bool check_repeatable(Context *cx, const Expr *value, size_t times);

/* 0, 1, 2 and so on: all the columns of a scan. */
int *first_numbers(Context *cx, size_t count);

static inline bool same_name(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}
