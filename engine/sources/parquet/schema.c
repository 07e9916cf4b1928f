#include "engine/sources/parquet/schema.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/utf8.h"

enum { MOST_NESTING = 100 };

/* By the number of the older ConvertedType. */
static const Annotation converted_types[] = {
    {LOGICAL_STRING},
    {LOGICAL_MAP},
    {LOGICAL_MAP},
    {LOGICAL_LIST},
    {LOGICAL_ENUM},
    {LOGICAL_DECIMAL},
    {LOGICAL_DATE},
    {LOGICAL_TIME, .is_utc = true, .unit = UNIT_MILLIS},
    {LOGICAL_TIME, .is_utc = true, .unit = UNIT_MICROS},
    {LOGICAL_TIMESTAMP, .is_utc = true, .unit = UNIT_MILLIS},
    {LOGICAL_TIMESTAMP, .is_utc = true, .unit = UNIT_MICROS},
    {LOGICAL_INTEGER, 8, true},
    {LOGICAL_INTEGER, 16, true},
    {LOGICAL_INTEGER, 32, true},
    {LOGICAL_INTEGER, 64, true},
    {LOGICAL_INTEGER, 8},
    {LOGICAL_INTEGER, 16},
    {LOGICAL_INTEGER, 32},
    {LOGICAL_INTEGER, 64},
    {LOGICAL_JSON},
    {LOGICAL_BSON},
    {LOGICAL_INTERVAL},
};

static Annotation read_annotation(const Thrift *element)
{
    const Thrift *logical = thrift_list(element, ELEMENT_LOGICAL), *member = logical->items.items;
    Annotation annotation = {0};
    uint64_t converted = (uint64_t)thrift_int(element, ELEMENT_CONVERTED, -1);
    if (converted < COUNT_OF(converted_types))
        annotation = converted_types[converted];
    annotation.scale = (int)thrift_int(element, ELEMENT_SCALE, 0);
    annotation.precision = (int)thrift_int(element, ELEMENT_PRECISION, 0);
    if (!member || member->id <= LOGICAL_NONE || member->id > LOGICAL_FLOAT16 || member->id == LOGICAL_UNKNOWN)
        return annotation;
    annotation.kind = (LogicalKind)member->id;
    if (annotation.kind == LOGICAL_DECIMAL) {
        annotation.scale = (int)thrift_int(member, DECIMAL_SCALE, 0);
        annotation.precision = (int)thrift_int(member, DECIMAL_PRECISION, 0);
    } else if (annotation.kind == LOGICAL_INTEGER) {
        annotation.bits = (int)thrift_int(member, INTEGER_BITS, 0);
        annotation.is_unsigned = !thrift_int(member, INTEGER_IS_SIGNED, true);
    } else if (annotation.kind == LOGICAL_TIME || annotation.kind == LOGICAL_TIMESTAMP) {
        const Thrift *unit = thrift_list(member, TIME_UNIT)->items.items;
        annotation.is_utc = thrift_int(member, TIME_IS_UTC, true);
        annotation.unit = unit ? (TimeUnit)unit->id : 0;
    }
    return annotation;
}

static const Type *integer_type(const SchemaNode *leaf)
{
    const Annotation *annotation = &leaf->annotation;
    bool has_unit = annotation->unit >= UNIT_MILLIS && annotation->unit <= UNIT_NANOS;
    if (annotation->kind == LOGICAL_DATE && leaf->physical == PHYSICAL_INT32)
        return &type_date;
    if (annotation->kind == LOGICAL_TIME && has_unit)
        return &type_time;
    if (annotation->kind == LOGICAL_TIMESTAMP && has_unit)
        return annotation->is_utc ? &type_timestamptz : &type_timestamp;
    int bits = leaf->physical == PHYSICAL_INT64      ? 64
               : annotation->kind == LOGICAL_INTEGER ? MIN(annotation->bits, 32)
                                                     : 32;
    bits += annotation->is_unsigned;
    return bits <= 16 ? &type_int2 : bits <= 32 ? &type_int4 : bits <= 64 ? &type_int8 : &type_numeric;
}

/* An annotation that does not suit the physical type is ignored, as the specification asks of unknown ones. */
static const Type *leaf_type(const SchemaNode *leaf)
{
    LogicalKind kind = leaf->annotation.kind;
    switch (leaf->physical) {
    case PHYSICAL_BOOLEAN:
        return &type_bool;
    case PHYSICAL_INT96:
        return &type_timestamp;
    case PHYSICAL_FLOAT:
        return &type_float4;
    case PHYSICAL_DOUBLE:
        return &type_float8;
    case PHYSICAL_INT32:
    case PHYSICAL_INT64:
        return kind == LOGICAL_DECIMAL ? &type_numeric : integer_type(leaf);
    default:
        break;
    }
    if (kind == LOGICAL_STRING || kind == LOGICAL_ENUM)
        return &type_text;
    if (kind == LOGICAL_DECIMAL || kind == LOGICAL_JSON)
        return kind == LOGICAL_JSON ? &type_jsonb : &type_numeric;
    if (kind == LOGICAL_UUID && leaf->length == 16)
        return &type_uuid;
    if (kind == LOGICAL_INTERVAL && leaf->length == 12)
        return &type_interval;
    return kind == LOGICAL_FLOAT16 && leaf->length == 2 ? &type_float4 : &type_bytea;
}

static bool read_leaf(const Thrift *element, SchemaNode *leaf)
{
    static const size_t lengths[] = {1, 4, 8, 12, 4, 8, 0};
    uint64_t physical = (uint64_t)thrift_int(element, ELEMENT_TYPE, -1),
             length = (uint64_t)thrift_int(element, ELEMENT_LENGTH, 0);
    if (physical > PHYSICAL_FIXED_BYTE_ARRAY ||
        (physical == PHYSICAL_FIXED_BYTE_ARRAY && length - 1 >= TEXT_MAX_LENGTH))
        return false;
    leaf->physical = (PhysicalType)physical;
    leaf->length = physical < COUNT_OF(lengths) ? lengths[physical] : length;
    leaf->type = leaf_type(leaf);
    leaf->leaf_count = 1;
    if (leaf->annotation.kind != LOGICAL_DECIMAL || leaf->type != &type_numeric)
        leaf->annotation.scale = 0;
    return leaf->annotation.scale >= 0 && leaf->annotation.scale <= NUMERIC_MAX_PRECISION;
}

/* `node` comes with its parent's levels and its own first leaf. */
static bool read_node(Arena *arena, const Thrift *elements, size_t *next, int depth, SchemaNode *node)
{
    if (*next == elements->items.count || depth > MOST_NESTING)
        return false;
    const Thrift *element = &elements->items.items[(*next)++];
    Text name = thrift_bytes(element, ELEMENT_NAME);
    uint64_t repetition = depth ? (uint64_t)thrift_int(element, ELEMENT_REPETITION, 0) : REPETITION_REQUIRED;
    if (repetition > REPETITION_REPEATED || utf8_valid_prefix(name) < name.length)
        return false;
    node->name = text_string(arena, name);
    node->repetition = (Repetition)repetition;
    node->annotation = read_annotation(element);
    node->definition_level += repetition != REPETITION_REQUIRED;
    node->repetition_level += repetition == REPETITION_REPEATED;
    int64_t children = thrift_int(element, ELEMENT_CHILDREN, 0);
    if (children <= 0 && depth > 0)
        return read_leaf(element, node);
    for (int64_t i = 0; i < children; i++) {
        SchemaNode child = {.definition_level = node->definition_level,
                            .repetition_level = node->repetition_level,
                            .first_leaf = node->first_leaf + node->leaf_count};
        if (!read_node(arena, elements, next, depth + 1, &child))
            return false;
        node->leaf_count += child.leaf_count;
        list_push(arena, &node->children, child);
    }
    return true;
}

bool schema_read(Arena *arena, const Thrift *elements, SchemaNode *root)
{
    *root = (SchemaNode){0};
    return read_node(arena, elements, &(size_t){0}, 0, root);
}

const SchemaNode *node_entries(const SchemaNode *node)
{
    const SchemaNode *child = node->children.count == 1 ? node->children.items : NULL;
    bool is_collection = node->annotation.kind == LOGICAL_LIST || node->annotation.kind == LOGICAL_MAP;
    return is_collection && child && child->repetition == REPETITION_REPEATED ? child : NULL;
}

const SchemaNode *list_element(const SchemaNode *list)
{
    const SchemaNode *entry = node_entries(list);
    size_t length = strlen(list->name);
    bool is_tuple = strcmp(entry->name, "array") == 0 ||
                    (strncmp(entry->name, list->name, length) == 0 && strcmp(entry->name + length, "_tuple") == 0);
    bool wraps = entry->children.count == 1 && !is_tuple && entry->children.items[0].repetition != REPETITION_REPEATED;
    return wraps ? entry->children.items : entry;
}

const SchemaNode *node_scalar_element(const SchemaNode *node)
{
    if (node->repetition == REPETITION_REPEATED)
        return node_is_leaf(node) ? node : NULL;
    return node->annotation.kind == LOGICAL_LIST && node_entries(node) && node_is_leaf(list_element(node))
               ? list_element(node)
               : NULL;
}

const Type *node_sql_type(const SchemaNode *node)
{
    const SchemaNode *element = node_scalar_element(node);
    return element ? element->type->array : node_is_leaf(node) ? node->type : &type_jsonb;
}

static void write_converted_type(ThriftWriter *writer, const Annotation *annotation)
{
    for (size_t i = 0; i < COUNT_OF(converted_types); i++) {
        const Annotation *old = &converted_types[i];
        if (old->kind == annotation->kind && old->bits == annotation->bits && old->unit == annotation->unit &&
            old->is_unsigned == annotation->is_unsigned && old->is_utc == annotation->is_utc) {
            thrift_put_int(writer, ELEMENT_CONVERTED, THRIFT_I32, (int64_t)i);
            break;
        }
    }
    if (annotation->kind == LOGICAL_DECIMAL) {
        thrift_put_int(writer, ELEMENT_SCALE, THRIFT_I32, annotation->scale);
        thrift_put_int(writer, ELEMENT_PRECISION, THRIFT_I32, annotation->precision);
    }
}

static void write_logical_type(ThriftWriter *writer, const Annotation *annotation)
{
    thrift_begin(writer, ELEMENT_LOGICAL);
    thrift_begin(writer, (int)annotation->kind);
    if (annotation->kind == LOGICAL_DECIMAL) {
        thrift_put_int(writer, DECIMAL_SCALE, THRIFT_I32, annotation->scale);
        thrift_put_int(writer, DECIMAL_PRECISION, THRIFT_I32, annotation->precision);
    } else if (annotation->kind == LOGICAL_INTEGER) {
        thrift_put_int(writer, INTEGER_BITS, THRIFT_BYTE, annotation->bits);
        thrift_put_bool(writer, INTEGER_IS_SIGNED, !annotation->is_unsigned);
    } else if (annotation->unit) {
        thrift_put_bool(writer, TIME_IS_UTC, annotation->is_utc);
        thrift_begin(writer, TIME_UNIT);
        thrift_put_empty(writer, (int)annotation->unit);
        thrift_end(writer);
    }
    thrift_end(writer);
    thrift_end(writer);
}

void schema_write_node(ThriftWriter *writer, const SchemaNode *node, bool is_root)
{
    thrift_begin(writer, THRIFT_ELEMENT);
    if (node_is_leaf(node))
        thrift_put_int(writer, ELEMENT_TYPE, THRIFT_I32, node->physical);
    if (node_is_leaf(node) && node->physical == PHYSICAL_FIXED_BYTE_ARRAY)
        thrift_put_int(writer, ELEMENT_LENGTH, THRIFT_I32, (int64_t)node->length);
    if (!is_root)
        thrift_put_int(writer, ELEMENT_REPETITION, THRIFT_I32, node->repetition);
    thrift_put_bytes(writer, ELEMENT_NAME, text_of(node->name));
    if (!node_is_leaf(node))
        thrift_put_int(writer, ELEMENT_CHILDREN, THRIFT_I32, (int64_t)node->children.count);
    if (node->annotation.kind != LOGICAL_NONE) {
        write_converted_type(writer, &node->annotation);
        write_logical_type(writer, &node->annotation);
    }
    thrift_end(writer);
}
