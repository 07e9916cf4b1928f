/* Thrift's compact protocol, in which Parquet keeps its footer and its page headers. */
#pragma once
#include "engine/base/bytes.h"
#include "engine/base/text.h"

typedef enum {
    THRIFT_TRUE = 1,
    THRIFT_FALSE,
    THRIFT_BYTE,
    THRIFT_I16,
    THRIFT_I32,
    THRIFT_I64,
    THRIFT_DOUBLE,
    THRIFT_BINARY,
    THRIFT_LIST,
    THRIFT_SET,
    THRIFT_MAP,
    THRIFT_STRUCT,
    THRIFT_UUID,
} ThriftType;

/* A struct's items are its fields, and a list's its elements. */
typedef struct Thrift {
    ThriftType type;
    int id;
    int64_t integer;
    Text bytes;
    LIST(struct Thrift) items;
} Thrift;

/* Takes a struct off the front of the input, into which it points. False if that is malformed or ends first. */
MUST_USE bool thrift_read(Arena *arena, Text *input, Thrift *value);
/* NULL if the field, or the struct itself, is absent. */
const Thrift *thrift_field(const Thrift *value, int id);
int64_t thrift_int(const Thrift *value, int id, int64_t otherwise);
/* A list field; an empty one if it is absent. */
const Thrift *thrift_list(const Thrift *value, int id);
/* NULL data if it is absent. */
Text thrift_bytes(const Thrift *value, int id);

MUST_USE bool take_zigzag(Text *input, int64_t *value);

enum { THRIFT_ELEMENT = 0, THRIFT_MOST_DEPTH = 16 }; /* the id of a list's element, or of the outermost struct */

/* Fields are written in the order of their ids. */
typedef struct ThriftWriter {
    Buffer *out;
    int last_ids[THRIFT_MOST_DEPTH];
    size_t depth;
} ThriftWriter;

void thrift_begin(ThriftWriter *writer, int id);
void thrift_end(ThriftWriter *writer);
void thrift_put_empty(ThriftWriter *writer, int id);
void thrift_put_bool(ThriftWriter *writer, int id, bool value);
void thrift_put_int(ThriftWriter *writer, int id, ThriftType type, int64_t value);
void thrift_put_bytes(ThriftWriter *writer, int id, Text bytes);
/* Its elements follow. */
void thrift_put_list(ThriftWriter *writer, int id, ThriftType element, size_t count);
