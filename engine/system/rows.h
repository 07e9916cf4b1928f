/* Rows made a cell at a time, for the system's relations and for the set functions that list things:
 *
 *     ROW(rows, {"oid", NUMBER(schema->oid)}, {"nspname", STRING(schema->name)});
 *
 * A column that a row leaves out has its default. Cells of columns that the query does not read are dropped. */
#pragma once
#include "engine/catalog/catalog.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/containers/array.h"

typedef struct RowsColumn {
    bool wanted;
    Datum fallback;
    Value *values;
    uint8_t *nulls;
} RowsColumn;

typedef struct CellMove {
    size_t cell, column;
} CellMove;

/* Where the wanted cells of one ROW or AMEND go: names are looked up only for its first row. */
typedef struct Placement {
    const void *site;
    LIST(CellMove) moves;
} Placement;

typedef struct Rows {
    Context *cx;
    FieldList fields;
    RowsColumn *columns;
    LIST(size_t) wanted;
    bool is_of_few;                    /* the query names the entries, so reading their files is no waste */
    bool is_transient;                 /* set by whoever adds rows that do not follow from the catalog alone */
    const ScanRequest *request;        /* optional */
    const Type *const *argument_types; /* of a set function */
    size_t count, capacity;
    LIST(Placement) placements;
} Rows;

typedef struct Cell {
    const char *column;
    Datum datum;
} Cell;

#define NUMBER(integer) ((Datum){value_int(integer)}) /* also an OID, a "char" or a time */
#define FLAG(condition) NUMBER((condition) != 0)
#define REAL(real) ((Datum){value_float(real)})
#define STRING(string) datum_string(string)
#define NUMBER_OR_NULL(integer) ((integer) ? NUMBER(integer) : DATUM_NULL)
/* For a cell that takes work: computed only if the query reads it. */
#define IF_WANTED(rows, column, datum)                         \
    {                                                          \
        column, ROWS_WANT(rows, column) ? (datum) : DATUM_NULL \
    }

static inline Datum datum_string(const char *string)
{
    return string ? (Datum){value_text(text_of(string))} : DATUM_NULL;
}

/* Of an array type, int2vector or oidvector. */
Datum datum_array(Context *cx, const Type *type, DatumList items);
/* A text[] of name=value; NULL if there are none. */
Datum datum_options(Context *cx, NamedValues options);

static inline bool return_datum(Call *call, Datum datum, Value *result)
{
    return datum.is_null ? call_return_null(call) : return_value(datum.value, result);
}

/* It holds only the columns that are wanted before the first row. */
Rows *rows_create(Context *cx, FieldList fields);
void rows_want(Rows *rows, size_t column, Datum fallback);
/* Starts a row of defaults. */
void rows_add(Rows *rows);
/* Sets cells of the latest row. `site` stands for the place in the code, which always names the same columns. */
void rows_set(Rows *rows, const void *site, const Cell *cells, size_t count);
bool rows_site_wants(Rows *rows, const void *site, const char *column);

/* False if the query is sure to discard rows with this text in the column, so that they need not be made. */
bool rows_may_pass(const Rows *rows, const char *column, const char *text);

#define SITE                        \
    ({                              \
        static const char site = 0; \
        &site;                      \
    })
#define AMEND(rows, ...) \
    rows_set(rows, SITE, (const Cell[]){__VA_ARGS__}, sizeof((const Cell[]){__VA_ARGS__}) / sizeof(Cell))
#define ROW(rows, ...) (rows_add(rows), AMEND(rows, __VA_ARGS__))
#define ROWS_WANT(rows, column) rows_site_wants(rows, SITE, column)

Vector rows_vector(const Rows *rows, Arena *arena, size_t column, size_t first, size_t count);

/* A set function that makes all its rows at once: {"name", {args}, &type_record, flags, LISTING(list, OUT(...))}. */
typedef bool (*Lister)(Rows *rows, const Value *args);
extern const SetFunction listing_function;
#define OUT(name, type)               \
    {                                 \
        name, &type_##type, NO_TYPMOD \
    }
#define LISTED_BY(lister, ...)                                                \
    .outputs = (const Field[]){__VA_ARGS__, {NULL}}, .data = (const Lister[]) \
    {                                                                         \
        lister                                                                \
    }
#define LISTING(lister, ...) .set = &listing_function, LISTED_BY(lister, __VA_ARGS__)
/* The same for a function that returns one record, whose lister makes exactly one row. */
bool listed_record(Call *call, const Value *args, Value *result);
#define ONE_RECORD(lister, ...) .row = listed_record, LISTED_BY(lister, __VA_ARGS__)
