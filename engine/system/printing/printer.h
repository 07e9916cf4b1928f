/* Analyzed expressions and queries as SQL, in PostgreSQL's spelling and layout. Private to this folder. */
#pragma once
#include "engine/analyzer/transcript.h"

typedef enum {
    BINDS_NOTHING,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_OPERATOR,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_TIGHT
} Strength;

typedef struct Printer {
    Context *cx;
    Text source; /* that was analyzed; it ends in a zero byte */
    bool pretty;
    bool gave_up; /* it met a form with no spelling here, so its text is of no use */
    Buffer out;
    bool in_domain; /* its one column is VALUE */
    bool is_exact;  /* IN stays IN and no cast is added, so that the text analyzes to the very same tree */
    int indent;
    const Transcript *transcript;   /* of a query */
    const struct QueryLevel *level; /* the innermost query; NULL for an expression that stands alone */
} Printer;

static inline void put(Printer *printer, const char *text)
{
    buffer_add_string(&printer->out, text);
}

/* deparse.c: false if analysis loses something of the text, which names these: a collation, a domain or a call of the
 * user's own function. */
bool analysis_is_faithful(Context *cx, const char *sql, OidList named);

/* expressions.c */
/* Starts a line, this much further in than the present indent, with the text. */
void put_line(Printer *printer, int further, const char *text);
/* In parentheses if it binds less than `least`; or unless `pretty`, if it is an operation at all. */
void print_expression(Printer *printer, const Expr *expr, Strength least);
void print_list(Printer *printer, ExprList list, const char *separator, Strength least);
/* Those of GROUP BY, ORDER BY and their kin, which may be EXPR_SORT_KEYs. With none, it prints nothing at all. */
void print_keys(Printer *printer, const char *before, ExprList keys);
Strength strength_of(const Printer *printer, const Expr *expr);
bool is_nullif(const Expr *expr);

/* queries.c */
/* `names` are optional, and replace the query's own. */
void print_query(Printer *printer, const Plan *parsed, NameList names);
/* A column, or the aggregate or window call that it stands for. */
void print_query_column(Printer *printer, const Expr *column);
/* Whether the column stands for such a call. */
bool is_query_call(const Printer *printer, const Expr *column);
void print_subquery(Printer *printer, const Expr *subquery, bool negated);

/* from_items.c */
typedef struct NamedRange {
    const Plan *parsed;
    const Range *range;
    const char *name; /* unlike that of any other in this query or those around it */
} NamedRange;

typedef struct QueryLevel {
    const struct QueryLevel *outer;
    const QueryReading *reading;
    LIST(NamedRange) ranges;
} QueryLevel;

/* Adds the tables, subqueries and functions of an item of FROM to the level. */
void name_ranges(Printer *printer, QueryLevel *level, const Plan *item);
void print_from_item(Printer *printer, const Plan *item);
/* The name of a column of one of the level's ranges, and that range; NULL if it is not one. */
const char *level_column_name(const QueryLevel *level, const Expr *column, const NamedRange **range);
void print_names(Printer *printer, NameList names); /* (a, b) */
