#include "engine/sources/parquet/layout.h"
#include "engine/types/containers/array.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"

static const struct {
    const Type *type;
    PhysicalType physical;
    size_t length;
    Annotation annotation;
} standard_types[] = {
    {&type_bool, PHYSICAL_BOOLEAN, 1},
    {&type_int2, PHYSICAL_INT32, 4, {LOGICAL_INTEGER, 16}},
    {&type_int4, PHYSICAL_INT32, 4},
    {&type_int8, PHYSICAL_INT64, 8},
    {&type_oid, PHYSICAL_INT64, 8},
    {&type_float4, PHYSICAL_FLOAT, 4},
    {&type_float8, PHYSICAL_DOUBLE, 8},
    {&type_numeric, PHYSICAL_FIXED_BYTE_ARRAY, 16, {LOGICAL_DECIMAL}},
    {&type_text, PHYSICAL_BYTE_ARRAY, 0, {LOGICAL_STRING}},
    {&type_varchar, PHYSICAL_BYTE_ARRAY, 0, {LOGICAL_STRING}},
    {&type_bpchar, PHYSICAL_BYTE_ARRAY, 0, {LOGICAL_STRING}},
    {&type_name, PHYSICAL_BYTE_ARRAY, 0, {LOGICAL_STRING}},
    {&type_bytea, PHYSICAL_BYTE_ARRAY, 0},
    {&type_uuid, PHYSICAL_FIXED_BYTE_ARRAY, 16, {LOGICAL_UUID}},
    {&type_date, PHYSICAL_INT32, 4, {LOGICAL_DATE}},
    {&type_time, PHYSICAL_INT64, 8, {LOGICAL_TIME, .unit = UNIT_MICROS}},
    {&type_timestamp, PHYSICAL_INT64, 8, {LOGICAL_TIMESTAMP, .unit = UNIT_MICROS}},
    {&type_timestamptz, PHYSICAL_INT64, 8, {LOGICAL_TIMESTAMP, .is_utc = true, .unit = UNIT_MICROS}},
    {&type_jsonb, PHYSICAL_BYTE_ARRAY, 0, {LOGICAL_JSON}},
};

static bool find_standard(const Type *type, SchemaNode *leaf)
{
    for (size_t i = 0; i < COUNT_OF(standard_types); i++) {
        if (standard_types[i].type == type) {
            leaf->type = type;
            leaf->physical = standard_types[i].physical;
            leaf->length = standard_types[i].length;
            leaf->annotation = standard_types[i].annotation;
            return true;
        }
    }
    return false;
}

/* What some values ask of their column's type. */
typedef struct Demands {
    int whole_digits, least_scale, most_scale;
    bool is_beyond_standard;
} Demands;

static void demand_scalar(Demands *demands, const Type *type, Value value)
{
    if (type == &type_timestamp || type == &type_timestamptz)
        demands->is_beyond_standard |=
            value.integer != TIMESTAMP_INFINITY && value.integer >= INT64_MAX + UNIX_EPOCH_TIMESTAMP;
    if (type != &type_numeric)
        return;
    if (!numeric_is_finite(value.numeric)) {
        demands->is_beyond_standard = true;
        return;
    }
    int digits = numeric_sign(value.numeric) ? numeric_exponent(value.numeric) + 1 : 0;
    demands->whole_digits = MAX(demands->whole_digits, digits);
    demands->least_scale = MIN(demands->least_scale, numeric_scale(value.numeric));
    demands->most_scale = MAX(demands->most_scale, numeric_scale(value.numeric));
}

static void demand_chunk(Demands *demands, const Chunk *chunk)
{
    const Vector *vector = &chunk->vector;
    const Type *type = vector->type;
    size_t rows = chunk_summary(chunk)->rows;
    if (chunk_summary(chunk)->null_count == rows ||
        (type->storage != STORAGE_INT && type != &type_numeric && !type->element))
        return;
    if (vector->form == VECTOR_INT && (type == &type_numeric || vector->max != TIMESTAMP_INFINITY)) {
        Vector ends = *vector;
        ends.data = (int64_t[]){vector->min, vector->max};
        ends.width = sizeof(int64_t);
        demand_scalar(demands, type, vector_value(&ends, 0));
        demand_scalar(demands, type, vector_value(&ends, 1));
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        if (vector_is_null(vector, row))
            continue;
        if (!type->element) {
            demand_scalar(demands, type, vector_value(vector, row));
            continue;
        }
        Array array = array_open(type, vector_value(vector, row));
        demands->is_beyond_standard |=
            array.shape.rank > 1 || (array.shape.rank == 1 && array.shape.lower_bounds[0] != 1);
        for (size_t i = 0; i < array.count; i++)
            if (!array_get(&array, i).is_null)
                demand_scalar(demands, type->element, array_get(&array, i).value);
    }
}

/* A numeric without a modifier gets room to spare if there are rows still to come. */
static bool choose_decimal(const Field *column, Demands demands, const LayoutBasis *basis, SchemaNode *leaf)
{
    int scale = demands.most_scale, precision = demands.whole_digits + scale;
    if (column->typmod != NO_TYPMOD) {
        scale = MAX(numeric_typmod_scale(column->typmod), 0);
        precision = MAX(numeric_typmod_precision(column->typmod) - numeric_typmod_scale(column->typmod), 0) + scale;
    } else if (precision <= INT128_DIGITS) {
        precision = basis->has_all_rows && precision <= INT64_DIGITS ? INT64_DIGITS : INT128_DIGITS;
    }
    leaf->annotation.scale = scale;
    leaf->annotation.precision = precision;
    if (precision <= INT64_DIGITS) {
        leaf->physical = PHYSICAL_INT64;
        leaf->length = sizeof(int64_t);
    }
    return precision <= INT128_DIGITS && !(basis->is_stored && demands.least_scale < scale);
}

static void make_list(Arena *arena, ColumnLayout *layout)
{
    SchemaNode element = layout->node, entry = {"list", REPETITION_REPEATED};
    element.name = "element";
    element.definition_level = 3;
    element.repetition_level = 1;
    list_push(arena, &entry.children, element);
    layout->node = (SchemaNode){layout->column->name, REPETITION_OPTIONAL, {LOGICAL_LIST}};
    list_push(arena, &layout->node.children, entry);
    layout->leaf = entry.children.items;
}

static void choose_layout(Arena *arena, const LayoutBasis *basis, size_t index, ColumnLayout *layout)
{
    const Field *column = layout->column;
    const Type *type = column->type;
    bool is_list = type->category == 'A' && !basis->is_stored;
    SchemaNode *leaf = layout->leaf = &layout->node;
    *leaf = (SchemaNode){column->name, REPETITION_OPTIONAL, .definition_level = 1};
    bool is_native = find_standard(is_list ? type->element : type, leaf);
    if (!is_native && basis->is_stored && type->storage == STORAGE_INT)
        is_native = find_standard(&type_int8, leaf);
    Demands demands = {.least_scale = NUMERIC_MAX_SCALE};
    for (size_t i = 0; is_native && i < basis->rows.count; i++)
        demand_chunk(&demands, basis->rows.items[i]->columns[index]);
    if (!is_native || demands.is_beyond_standard ||
        (leaf->type == &type_numeric && !choose_decimal(column, demands, basis, leaf))) {
        layout->method = basis->is_stored ? WRITE_STORED : WRITE_TEXT;
        find_standard(basis->is_stored ? &type_bytea : &type_text, leaf);
    } else if (is_list) {
        make_list(arena, layout);
    }
}

const ColumnLayout *layouts_choose(Context *cx, FieldList columns, const LayoutBasis *basis)
{
    ColumnLayout *layouts = NEW_ARRAY(cx->arena, ColumnLayout, columns.count);
    for (size_t i = 0; i < columns.count; i++) {
        layouts[i].column = &columns.items[i];
        choose_layout(cx->arena, basis, i, &layouts[i]);
    }
    return layouts;
}

bool layout_holds(const ColumnLayout *layout, const Chunk *chunk)
{
    const Annotation *annotation = &layout->leaf->annotation;
    Demands demands = {0};
    if (layout->method == WRITE_NATIVE)
        demand_chunk(&demands, chunk);
    return !demands.is_beyond_standard && demands.most_scale <= annotation->scale &&
           demands.whole_digits <= annotation->precision - annotation->scale;
}
