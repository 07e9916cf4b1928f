/* A node's first leaf tells whether it is present and whether it repeats. Where it is absent, each of its leaves has
 * one entry that stands for all of it. */
#include "engine/sources/parquet/nested.h"
#include "engine/types/containers/array.h"
#include "engine/types/json/json.h"
#include "engine/types/numeric/numeric.h"

typedef struct Assembler {
    Context *cx;
    const SchemaNode *field;
    LeafReader *leaves;
    JsonbBuilder builder;
    Buffer text;
    DatumList items;
} Assembler;

static LeafReader *leaf_of(const Assembler *assembler, const SchemaNode *node)
{
    return &assembler->leaves[node->first_leaf - assembler->field->first_leaf];
}

/* Makes the leaf's next entry ready. */
static bool require_entry(const Assembler *assembler, LeafReader *leaf)
{
    if (leaf->next == leaf->entries && !leaf_reader_fill(assembler->cx, leaf))
        return false;
    return leaf->next < leaf->entries ||
           fail_corrupt(assembler->cx, leaf->source, format(assembler->cx, "column \"%s\"", assembler->field->name));
}

/* Sets *is_present, and passes over the node if it is not. */
static bool enter(const Assembler *assembler, const SchemaNode *node, bool *is_present)
{
    LeafReader *leaf = leaf_of(assembler, node);
    if (!require_entry(assembler, leaf))
        return false;
    *is_present = !leaf->definitions || leaf->definitions[leaf->next] >= node->definition_level;
    for (size_t i = 0; !*is_present && i < node->leaf_count; i++) {
        if (!require_entry(assembler, &leaf[i]))
            return false;
        leaf[i].next++;
    }
    return true;
}

static bool repeats(const Assembler *assembler, const SchemaNode *node, bool *has_more)
{
    LeafReader *leaf = leaf_of(assembler, node);
    if (leaf->next == leaf->entries && !leaf_reader_fill(assembler->cx, leaf))
        return false;
    *has_more =
        leaf->next < leaf->entries && leaf->repetitions && leaf->repetitions[leaf->next] == node->repetition_level;
    return true;
}

/* The value lasts until the leaf's next entry is made ready. */
static bool take_scalar(const Assembler *assembler, const SchemaNode *node, Datum *datum)
{
    LeafReader *leaf = leaf_of(assembler, node);
    if (!require_entry(assembler, leaf))
        return false;
    *datum = vector_datum(&leaf->values, leaf->next++);
    return true;
}

static bool add_scalar(Assembler *assembler, const SchemaNode *node)
{
    Datum datum;
    if (!take_scalar(assembler, node, &datum))
        return false;
    assembler->text.length = 0;
    if (!datum.is_null && node->type == &type_text)
        jsonb_add_string(&assembler->builder, datum.value.text);
    else if (!datum.is_null && type_is_integer(node->type))
        jsonb_add_number(&assembler->builder, numeric_from_int(datum.value.integer));
    else
        return json_print_value(assembler->cx, node->type, datum, false, &assembler->text) &&
               json_parse(assembler->cx, buffer_text(&assembler->text), &assembler->builder);
    return true;
}

static bool add_field(Assembler *assembler, const SchemaNode *node);
static bool add_value(Assembler *assembler, const SchemaNode *node);

static bool add_pair(Assembler *assembler, const SchemaNode *pair)
{
    const SchemaNode *key = &pair->children.items[0];
    Datum datum;
    assembler->text.length = 0;
    if (!take_scalar(assembler, key, &datum) ||
        (!datum.is_null && !key->type->output(assembler->cx, key->type, datum.value, &assembler->text)))
        return false;
    jsonb_add_key(&assembler->builder, datum.is_null ? TEXT("null") : buffer_text(&assembler->text));
    return add_field(assembler, &pair->children.items[1]);
}

/* `entry` is repeated. Each of its occurrences adds `element`, or a key and a value if that is NULL. */
static bool add_collection(Assembler *assembler, const SchemaNode *entry, const SchemaNode *element)
{
    size_t opened = jsonb_begin(&assembler->builder, element ? JSON_ARRAY : JSON_OBJECT);
    bool has_more;
    if (!enter(assembler, entry, &has_more))
        return false;
    while (has_more) {
        bool added = !element           ? add_pair(assembler, entry)
                     : element == entry ? add_value(assembler, entry)
                                        : add_field(assembler, element);
        if (!added || !repeats(assembler, entry, &has_more))
            return false;
    }
    jsonb_end(&assembler->builder, opened);
    return true;
}

/* One occurrence of a node that is present. A map whose keys are not scalars is a list of its pairs. */
static bool add_value(Assembler *assembler, const SchemaNode *node)
{
    if (node_is_leaf(node))
        return add_scalar(assembler, node);
    const SchemaNode *entry = node_entries(node);
    if (entry) {
        const SchemaNode *key = entry->children.count == 2 ? entry->children.items : NULL;
        bool is_object =
            node->annotation.kind == LOGICAL_MAP && key && node_is_leaf(key) && key->repetition != REPETITION_REPEATED;
        return add_collection(assembler, entry, is_object ? NULL : list_element(node));
    }
    size_t opened = jsonb_begin(&assembler->builder, JSON_OBJECT);
    for (size_t i = 0; i < node->children.count; i++) {
        jsonb_add_key(&assembler->builder, text_of(node->children.items[i].name));
        if (!add_field(assembler, &node->children.items[i]))
            return false;
    }
    jsonb_end(&assembler->builder, opened);
    return true;
}

static bool add_field(Assembler *assembler, const SchemaNode *node)
{
    bool is_present;
    if (node->repetition == REPETITION_REPEATED)
        return add_collection(assembler, node, node);
    if (!enter(assembler, node, &is_present))
        return false;
    if (!is_present)
        jsonb_add_null(&assembler->builder);
    return !is_present || add_value(assembler, node);
}

static bool read_array(Assembler *assembler, const SchemaNode *element, Value *array)
{
    Arena *arena = assembler->cx->arena;
    const SchemaNode *entry = element == assembler->field ? element : node_entries(assembler->field);
    assembler->items.count = 0;
    bool has_more;
    if (!enter(assembler, entry, &has_more))
        return false;
    while (has_more) {
        Datum item;
        if (!take_scalar(assembler, element, &item))
            return false;
        list_push(arena, &assembler->items, (Datum){value_copy(arena, element->type, item.value), item.is_null});
        if (!repeats(assembler, entry, &has_more))
            return false;
    }
    return array_make_list(assembler->cx, element->type, assembler->items.items, assembler->items.count, array);
}

static bool read_row(Assembler *assembler, const SchemaNode *element, Value *value, uint8_t *is_null)
{
    const SchemaNode *field = assembler->field;
    bool is_present = true;
    if (field->repetition != REPETITION_REPEATED && !enter(assembler, field, &is_present))
        return false;
    *is_null = !is_present;
    if (!is_present)
        return true;
    return element ? read_array(assembler, element, value)
                   : add_field(assembler, field) && jsonb_finish(assembler->cx, &assembler->builder, value);
}

bool nested_read(Context *cx, const SchemaNode *field, LeafReader *leaves, size_t rows, Vector *vector)
{
    Assembler assembler = {cx, field, leaves, {.bytes = {cx->arena}}, {cx->arena}};
    const SchemaNode *element = node_scalar_element(field);
    Value *values = NEW_ARRAY(cx->arena, Value, rows);
    uint8_t *nulls = NEW_ARRAY(cx->arena, uint8_t, rows);
    for (size_t row = 0; row < rows; row++)
        if (!read_row(&assembler, element, &values[row], &nulls[row]))
            return false;
    *vector = vector_from_values(cx->arena, node_sql_type(field), values, nulls, rows);
    return true;
}
