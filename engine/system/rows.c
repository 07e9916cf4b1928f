#include "engine/system/rows.h"
#include "engine/plan/expr.h"

Datum datum_array(Context *cx, const Type *type, DatumList items)
{
    ArrayShape shape = {1, {(int32_t)items.count}, {type->element->array == type}};
    Datum array = {0};
    array.is_null = !array_make(cx, type->element, &shape, items.items, &array.value);
    return array;
}

Datum datum_options(Context *cx, NamedValues options)
{
    DatumList items = {0};
    FOR_EACH (option, options)
        list_push(cx->arena, &items, STRING(format(cx, "%s=%s", option.name, option.value ? option.value : "true")));
    return items.count ? datum_array(cx, &type_text_array, items) : DATUM_NULL;
}

Rows *rows_create(Context *cx, FieldList fields)
{
    Rows *rows = MAKE(cx->arena, Rows, cx, fields, NEW_ARRAY(cx->arena, RowsColumn, fields.count));
    for (size_t i = 0; i < fields.count; i++)
        rows->columns[i] = (RowsColumn){.wanted = true, .fallback = DATUM_NULL};
    return rows;
}

static size_t column_named(Rows *rows, const char *name)
{
    for (size_t tried = 0;; tried++) {
        assert(tried < rows->fields.count);
        size_t column = rows->cursor < rows->fields.count ? rows->cursor : 0;
        rows->cursor = column + 1;
        if (strcmp(rows->fields.items[column].name, name) == 0)
            return column;
    }
}

void rows_amend(Rows *rows, const Cell *cells, size_t count)
{
    for (const Cell *cell = cells; cell < cells + count; cell++) {
        RowsColumn *column = &rows->columns[column_named(rows, cell->column)];
        if (column->wanted) {
            column->values.items[rows->count - 1] = cell->datum.value;
            column->nulls.items[rows->count - 1] = cell->datum.is_null;
        }
    }
}

void rows_add(Rows *rows, const Cell *cells, size_t count)
{
    for (RowsColumn *column = rows->columns; column < rows->columns + rows->fields.count; column++) {
        if (column->wanted) {
            list_push(rows->cx->arena, &column->values, column->fallback.value);
            list_push(rows->cx->arena, &column->nulls, column->fallback.is_null);
        }
    }
    rows->count++;
    rows->cursor = 0;
    rows_amend(rows, cells, count);
}

bool rows_want(Rows *rows, const char *column)
{
    if (!rows->request)
        return true;
    for (size_t i = 0; i < rows->request->column_count; i++) {
        int number = rows->request->columns[i];
        if (number != ROW_ID_COLUMN && strcmp(rows->fields.items[number].name, column) == 0)
            return true;
    }
    return false;
}

Value rows_only(Rows *rows, const char *column)
{
    for (size_t i = 0; rows->request && i < rows->request->bound_count; i++) {
        const ScanBound *bound = &rows->request->bounds[i];
        const Field *field = &rows->fields.items[bound->column];
        if (strcmp(field->name, column) == 0 && !bound->low.is_null && !bound->high.is_null &&
            field->type->compare(field->type, bound->low.value, bound->high.value) == 0)
            return bound->low.value;
    }
    return value_int(0);
}

EntryList rows_entries(Rows *rows, const char *column)
{
    Oid only = (Oid)rows_only(rows, column).integer;
    if (!only)
        return catalog_list(rows->cx);
    const CatalogEntry *entry = catalog_get(rows->cx, only);
    return (EntryList){arena_copy(rows->cx->arena, &entry, sizeof(entry)), entry != NULL};
}

Vector rows_vector(const Rows *rows, Arena *arena, size_t column, size_t first, size_t count)
{
    const RowsColumn *cells = &rows->columns[column];
    return vector_from_values(arena, rows->fields.items[column].type, cells->values.items + first,
                              cells->nulls.items + first, count);
}

typedef struct Listing {
    const Rows *rows;
    size_t next;
} Listing;

static void *listing_start(Call *call, const Value *args)
{
    FieldList fields = {0};
    for (const Field *output = call->function->outputs; output->name; output++)
        list_push(call->cx->arena, &fields, *output);
    Rows *rows = rows_create(call->cx, fields);
    rows->argument_types = call->types;
    return (*(const Lister *)call->function->data)(rows, args) ? MAKE(call->cx->arena, Listing, rows) : NULL;
}

static bool listing_next(Call *call, void *state, size_t limit, Vector *columns, size_t *count)
{
    Listing *listing = state;
    *count = MIN(limit, listing->rows->count - listing->next);
    for (size_t i = 0; *count && i < listing->rows->fields.count; i++)
        columns[i] = rows_vector(listing->rows, call->cx->arena, i, listing->next, *count);
    listing->next += *count;
    return true;
}

const SetFunction listing_function = {listing_start, listing_next};
