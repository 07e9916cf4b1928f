/* Rows made a cell at a time, for the system's relations and for the set functions that list things:
 *
 *     ROW(rows, {"oid", NUMBER(schema->oid)}, {"nspname", STRING(schema->name)});
 *
 * A column that a row leaves out has its default. Cells of columns that the query does not read are dropped. */
#pragma once
#include "engine/catalog/catalog.h"
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/array.h"

typedef struct RowsColumn {
    bool wanted;
    Datum fallback;
    LIST(Value) values;
    LIST(uint8_t) nulls;
} RowsColumn;

typedef struct Rows {
    Context *cx;
    FieldList fields;
    RowsColumn *columns;
    const ScanRequest *request;        /* optional */
    const Type *const *argument_types; /* of a set function */
    size_t count;
    size_t cursor; /* the column after the one last named; cells mostly come in order */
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
        column, rows_want(rows, column) ? (datum) : DATUM_NULL \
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

/* Every column is wanted, and is NULL by default. */
Rows *rows_create(Context *cx, FieldList fields);
void rows_add(Rows *rows, const Cell *cells, size_t count);
/* Sets more cells of the latest row. */
void rows_amend(Rows *rows, const Cell *cells, size_t count);
#define CELLS(...) (const Cell[]){__VA_ARGS__}, sizeof((const Cell[]){__VA_ARGS__}) / sizeof(Cell)
#define ROW(rows, ...) rows_add(rows, CELLS(__VA_ARGS__))
#define AMEND(rows, ...) rows_amend(rows, CELLS(__VA_ARGS__))

bool rows_want(Rows *rows, const char *column);
/* The one value that the query accepts in this column; all zeros if it accepts others. */
Value rows_only(Rows *rows, const char *column);
/* The entries whose OIDs, in this column, the query could accept: the one it names, or else all. */
EntryList rows_entries(Rows *rows, const char *column);
Vector rows_vector(const Rows *rows, Arena *arena, size_t column, size_t first, size_t count);

/* A set function that makes all its rows at once: {"name", {args}, &type_record, flags, LISTING(list, OUT(...))}. */
typedef bool (*Lister)(Rows *rows, const Value *args);
extern const SetFunction listing_function;
#define OUT(name, type)               \
    {                                 \
        name, &type_##type, NO_TYPMOD \
    }
#define LISTING(lister, ...)                                                                           \
    .set = &listing_function, .outputs = (const Field[]){__VA_ARGS__, {NULL}}, .data = &(const Lister) \
    {                                                                                                  \
        lister                                                                                         \
    }
