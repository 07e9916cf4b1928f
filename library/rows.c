/* Collected results, and reading their cells. */
#include "engine/types/numeric/numeric.h"
#include "engine/vector/render.h"
#include "library/library.h"
#include <stdlib.h>

catalpa_rows *result_create(Context *cx, catalpa_session *owner)
{
    catalpa_rows *rows = calloc(1, sizeof(catalpa_rows));
    if (!rows)
        return fail_null(cx, SQLSTATE_OUT_OF_MEMORY, "out of memory");
    *rows = (catalpa_rows){owner, .next = owner->results};
    if (rows->next)
        rows->next->previous = rows;
    return owner->results = rows;
}

void catalpa_free_rows(catalpa_rows *rows)
{
    if (!rows)
        return;
    *(rows->previous ? &rows->previous->next : &rows->owner->results) = rows->next;
    if (rows->next)
        rows->next->previous = rows->previous;
    arena_free(&rows->arena);
    free(rows);
}

catalpa_schema schema_of_shape(Context *cx, const ResultShape *shape)
{
    const char **names = NEW_ARRAY(cx->arena, const char *, 2 * shape->count), **types = names + shape->count;
    for (size_t i = 0; i < shape->count; i++) {
        names[i] = arena_string(cx->arena, shape->columns[i].name);
        types[i] = arena_string(cx->arena, type_display_name(cx, shape->columns[i].type, shape->columns[i].typmod));
    }
    return (catalpa_schema){shape->count, names, types};
}

/* The type of a record's shape goes with its statement, so such values are read as records of any shape. */
static const Type *lasting_type(const Type *type)
{
    if (type->kind == 'c' || type->oid == type_record.oid)
        return &type_record;
    return type->element && lasting_type(type->element) == &type_record ? &type_record_array : type;
}

void result_describe(catalpa_rows *rows, const ResultShape *shape)
{
    arena_free(&rows->arena);
    *rows = (catalpa_rows){rows->owner, rows->previous, rows->next};
    rows->schema = schema_of_shape(&(Context){.arena = &rows->arena, .home = &rows->arena}, shape);
    for (size_t i = 0; i < shape->count; i++)
        list_push(&rows->arena, &rows->columns,
                  (Field){rows->schema.names[i], lasting_type(shape->columns[i].type), shape->columns[i].typmod});
}

void result_add(catalpa_rows *rows, Batch *batch)
{
    Batch *kept = batch_detach(&rows->arena, batch);
    for (size_t i = 0; i < kept->width; i++)
        ((Vector *)kept->columns[i].vector)->type = rows->columns.items[i].type;
    list_push(&rows->arena, &rows->batches, kept);
    list_push(&rows->arena, &rows->ends, catalpa_row_count(rows) + batch->count);
}

size_t catalpa_row_count(const catalpa_rows *rows)
{
    return rows && rows->ends.count ? rows->ends.items[rows->ends.count - 1] : 0;
}

const catalpa_schema *catalpa_rows_schema(const catalpa_rows *rows)
{
    return rows ? &rows->schema : NULL;
}

/* The cell's column, from its row on. */
static Vector cell_at(const catalpa_rows *rows, size_t row, size_t column)
{
    size_t low = 0, high = rows->ends.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (rows->ends.items[middle] <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return vector_slice(rows->batches.items[low]->columns[column].vector, row - (low ? rows->ends.items[low - 1] : 0));
}

const char *result_text(Context *cx, const catalpa_rows *rows, size_t row, size_t column)
{
    Vector cell = cell_at(rows, row, column);
    const Text *text = vector_is_null(&cell, 0) ? NULL : vector_render(cx, &cell, 1, false);
    return text ? text_string(cx->arena, *text) : NULL;
}

typedef struct Reading {
    catalpa_rows *rows;
    size_t row;
    ptrdiff_t column;
    const char *text; /* the result, or what an error is about */
} Reading;

static bool report_no_column(Context *cx, void *argument)
{
    const char *name = ((Reading *)argument)->text;
    return check_text(cx, name) && fail(cx, SQLSTATE_UNDEFINED_COLUMN, "the result has no column \"%s\"", name);
}

static bool report_no_cell(Context *cx, void *argument)
{
    const Reading *reading = argument;
    return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "the result has no row %zu, column %td", reading->row,
                reading->column);
}

static bool report_wrong_type(Context *cx, void *argument)
{
    const Reading *reading = argument;
    const catalpa_schema *schema = &reading->rows->schema;
    return fail(cx, SQLSTATE_DATATYPE_MISMATCH, "the %s in column \"%s\" is not %s", schema->types[reading->column],
                schema->names[reading->column], reading->text);
}

static void report(bool (*reporter)(Context *cx, void *argument), Reading reading)
{
    (void)!library_call(reading.rows->owner, reporter, &reading);
}

ptrdiff_t catalpa_index(catalpa_rows *rows, const char *name)
{
    for (size_t i = 0; rows && name && i < rows->schema.count; i++)
        if (strcmp(rows->schema.names[i], name) == 0)
            return (ptrdiff_t)i;
    if (rows)
        report(report_no_column, (Reading){rows, .text = name});
    return -1;
}

/* NULL for a cell that does not exist. A column of -1 keeps the error of catalpa_index(). */
static Datum read_cell(catalpa_rows *rows, size_t row, ptrdiff_t column)
{
    if (!rows || column == -1)
        return DATUM_NULL;
    if (row >= catalpa_row_count(rows) || (size_t)column >= rows->columns.count) {
        report(report_no_cell, (Reading){rows, row, column});
        return DATUM_NULL;
    }
    Vector cell = cell_at(rows, row, (size_t)column);
    return vector_datum(&cell, 0);
}

bool catalpa_get_null(catalpa_rows *rows, size_t row, ptrdiff_t column)
{
    return read_cell(rows, row, column).is_null;
}

int64_t catalpa_get_int(catalpa_rows *rows, size_t row, ptrdiff_t column)
{
    Datum cell = read_cell(rows, row, column);
    const Type *type = cell.is_null ? &type_int8 : rows->columns.items[column].type;
    if (type_is_integer(type) || type == &type_bool || type == &type_oid)
        return cell.value.integer;
    int64_t integer;
    if (type == &type_numeric && numeric_to_int(cell.value.numeric, &integer) &&
        numeric_compare(cell.value.numeric, numeric_from_int(integer)) == 0)
        return integer;
    report(report_wrong_type, (Reading){rows, row, column, "a 64-bit integer"});
    return 0;
}

double catalpa_get_double(catalpa_rows *rows, size_t row, ptrdiff_t column)
{
    Datum cell = read_cell(rows, row, column);
    const Type *type = cell.is_null ? &type_float8 : rows->columns.items[column].type;
    if (type->storage == STORAGE_FLOAT)
        return cell.value.real;
    if (type == &type_numeric || type_is_integer(type))
        return type == &type_numeric ? numeric_to_double(cell.value.numeric) : (double)cell.value.integer;
    report(report_wrong_type, (Reading){rows, row, column, "a number"});
    return 0;
}

static bool render_cell(Context *cx, void *argument)
{
    Reading *reading = argument;
    const char *text = result_text(cx, reading->rows, reading->row, (size_t)reading->column);
    reading->text = text ? arena_string(&reading->rows->arena, text) : NULL;
    return text != NULL;
}

const char *catalpa_get_text(catalpa_rows *rows, size_t row, ptrdiff_t column)
{
    Reading reading = {rows, row, column};
    return !catalpa_get_null(rows, row, column) && library_call(rows->owner, render_cell, &reading) ? reading.text
                                                                                                    : NULL;
}
