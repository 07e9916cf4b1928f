/* A Parquet file's tree of fields, and the SQL types that they have. */
#pragma once
#include "engine/sources/parquet/spec.h"
#include "engine/sources/parquet/thrift.h"
#include "engine/types/type.h"

/* What a field's bytes mean. */
typedef struct Annotation {
    LogicalKind kind;
    int bits; /* of an integer */
    bool is_unsigned, is_utc;
    TimeUnit unit;
    int scale, precision;
} Annotation;

typedef struct SchemaNode {
    const char *name;
    Repetition repetition;
    Annotation annotation;
    LIST(struct SchemaNode) children;
    PhysicalType physical; /* of a leaf, as are the next two */
    size_t length;         /* of its values; 0 for a byte array */
    const Type *type;
    uint8_t definition_level, repetition_level; /* when it is present */
    size_t first_leaf, leaf_count;
} SchemaNode;

/* Reads the footer's list of elements into the arena. False, with no error, if it is malformed. */
MUST_USE bool schema_read(Arena *arena, const Thrift *elements, SchemaNode *root);
/* Writes one element of that list. */
void schema_write_node(ThriftWriter *writer, const SchemaNode *node, bool is_root);

static inline bool node_is_leaf(const SchemaNode *node)
{
    return node->type != NULL;
}

/* For a group that is a list or a map: its repeated child. Else NULL. */
const SchemaNode *node_entries(const SchemaNode *node);
/* What each entry of a list holds: a field of the entry or, in older files, the entry itself. */
const SchemaNode *list_element(const SchemaNode *list);
/* For a field that is a list of scalars: their leaf. Else NULL. */
const SchemaNode *node_scalar_element(const SchemaNode *node);
/* A leaf's own type; an array for a list of scalars; else jsonb. */
const Type *node_sql_type(const SchemaNode *node);
