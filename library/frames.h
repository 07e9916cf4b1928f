/* Frames and columns are held as SQL, with every name and value quoted. A frame and its SQL twin therefore pass
 * through one parser to one logical plan, and a frame can be a view, whose definition is text. */
#pragma once
#include "library/library.h"

struct catalpa_column {
    catalpa_session *owner;
    const char *sql; /* needs no parentheses to be an operand */
    const char *alias;
    bool descending;
};

/* A query's clauses, in the order that they apply. A step adds its clause when that comes after those present, and
 * otherwise makes the query so far an item of FROM. */
typedef enum { CLAUSE_FROM, CLAUSE_WHERE, CLAUSE_SELECT, CLAUSE_ORDER, CLAUSE_LIMIT, CLAUSE_CLOSED } Clause;

struct catalpa_frame {
    catalpa_session *owner;
    Clause last;
    const char *from, *where, *select, *tail; /* none of these if it is closed */
    const char *sql;
    catalpa_schema schema;
    const char *name; /* of the one table or alias that it comes from, if any */
};

typedef enum { LIST_VALUES, LIST_NAMED, LIST_SORTED } ListStyle;
/* "a, b". NULL, with the earlier error kept, if a column is NULL. */
const char *columns_sql(Context *cx, catalpa_columns columns, ListStyle style);
