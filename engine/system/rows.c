#include "engine/system/rows.h"
#include "engine/plan/expr.h"
#include "engine/types/containers/record.h"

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
    return MAKE(cx->arena, Rows, cx, fields, NEW_ARRAY(cx->arena, RowsColumn, fields.count));
}

void rows_want(Rows *rows, size_t column, Datum fallback)
{
    if (!rows->columns[column].wanted)
        list_push(rows->cx->arena, &rows->wanted, column);
    rows->columns[column] = (RowsColumn){true, fallback};
}

static void grow(Rows *rows)
{
    size_t capacity = rows->capacity;
    FOR_EACH (number, rows->wanted) {
        RowsColumn *column = &rows->columns[number];
        capacity = rows->capacity;
        column->values = list_grow(rows->cx->arena, column->values, rows->count, sizeof(Value), &capacity);
        uint8_t *nulls = arena_allocate(rows->cx->arena, capacity);
        column->nulls = rows->count ? memcpy(nulls, column->nulls, rows->count) : nulls;
    }
    rows->capacity = capacity;
}

void rows_add(Rows *rows)
{
    if (rows->count >= rows->capacity)
        grow(rows);
    FOR_EACH (number, rows->wanted) {
        RowsColumn *column = &rows->columns[number];
        column->values[rows->count] = column->fallback.value;
        column->nulls[rows->count] = column->fallback.is_null;
    }
    rows->count++;
}

static size_t column_named(const Rows *rows, const char *name)
{
    size_t column = 0;
    while (strcmp(rows->fields.items[column].name, name) != 0) {
        column++;
        assert(column < rows->fields.count);
    }
    return column;
}

static const Placement *placement_of(Rows *rows, const void *site, const Cell *cells, size_t count)
{
    for (size_t i = 0; i < rows->placements.count; i++)
        if (rows->placements.items[i].site == site)
            return &rows->placements.items[i];
    Placement placement = {site};
    for (size_t i = 0; i < count; i++) {
        size_t column = column_named(rows, cells[i].column);
        if (rows->columns[column].wanted)
            list_push(rows->cx->arena, &placement.moves, (CellMove){i, column});
    }
    list_push(rows->cx->arena, &rows->placements, placement);
    return &rows->placements.items[rows->placements.count - 1];
}

void rows_set(Rows *rows, const void *site, const Cell *cells, size_t count)
{
    FOR_EACH (move, placement_of(rows, site, cells, count)->moves) {
        rows->columns[move.column].values[rows->count - 1] = cells[move.cell].datum.value;
        rows->columns[move.column].nulls[rows->count - 1] = cells[move.cell].datum.is_null;
    }
}

bool rows_site_wants(Rows *rows, const void *site, const char *column)
{
    return placement_of(rows, site, &(Cell){column}, 1)->moves.count > 0;
}

bool rows_may_pass(const Rows *rows, const char *column, const char *text)
{
    for (size_t i = 0; rows->request && i < rows->request->bound_count; i++) {
        const ScanBound *bound = &rows->request->bounds[i];
        const Field *field = &rows->fields.items[bound->column];
        const Type *type = field->type;
        if (strcmp(field->name, column) == 0 &&
            ((!bound->low.is_null && type->compare(type, STRING(text).value, bound->low.value) < 0) ||
             (!bound->high.is_null && type->compare(type, STRING(text).value, bound->high.value) > 0)))
            return false;
    }
    return true;
}

Vector rows_vector(const Rows *rows, Arena *arena, size_t column, size_t first, size_t count)
{
    const RowsColumn *cells = &rows->columns[column];
    return vector_from_values(arena, rows->fields.items[column].type, cells->values + first, cells->nulls + first,
                              count);
}

typedef struct Listing {
    const Rows *rows;
    size_t next;
} Listing;

/* NULL after an error. */
static const Rows *run_lister(Call *call, const Value *args)
{
    FieldList fields = {0};
    for (const Field *output = call->function->outputs; output->name; output++)
        list_push(call->cx->arena, &fields, *output);
    Rows *rows = rows_create(call->cx, fields);
    for (size_t i = 0; i < fields.count; i++)
        rows_want(rows, i, DATUM_NULL);
    rows->argument_types = call->types;
    return (*(const Lister *)call->function->data)(rows, args) ? rows : NULL;
}

static void *listing_start(Call *call, const Value *args)
{
    const Rows *rows = run_lister(call, args);
    return rows ? MAKE(call->cx->arena, Listing, rows) : NULL;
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

bool listed_record(Call *call, const Value *args, Value *result)
{
    const Rows *rows = run_lister(call, args);
    if (!rows)
        return false;
    size_t width = rows->fields.count;
    const Type **types = NEW_ARRAY(call->cx->arena, const Type *, width);
    Datum *fields = NEW_ARRAY(call->cx->arena, Datum, width);
    for (size_t i = 0; i < width; i++) {
        types[i] = rows->fields.items[i].type;
        fields[i] = (Datum){rows->columns[i].values[0], rows->columns[i].nulls[0]};
    }
    return record_make(call->cx, types, fields, width, result);
}
