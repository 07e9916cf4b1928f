/* The jsonb form of a JSON document. Every part of a document is itself a document, so taking one copies nothing.
 *
 * Empty bytes are null. Anything else is a JsonKind byte, and then: a string's bytes, a number, a boolean's byte, or
 * a container. That is a 32-bit count, the 32-bit end of each item, and the items. An object's items are its keys,
 * shortest first and then bytewise, followed by its values. */
#pragma once
#include "engine/types/type.h"

/* In the order in which they sort. */
typedef enum { JSON_NULL, JSON_STRING, JSON_NUMBER, JSON_BOOLEAN, JSON_ARRAY, JSON_OBJECT } JsonKind;
const char *json_kind_name(JsonKind kind);

typedef Text Jsonb;

static inline JsonKind jsonb_kind(Jsonb document)
{
    return document.length ? (JsonKind)document.data[0] : JSON_NULL;
}

static inline Text jsonb_string(Jsonb string)
{
    return (Text){string.data + 1, string.length - 1};
}

static inline bool jsonb_boolean(Jsonb boolean)
{
    return boolean.data[1];
}

Numeric jsonb_number(Jsonb number);
/* Elements of an array or members of an object. */
size_t jsonb_count(Jsonb container);
/* An element, or a member's value, counting from 0. */
Jsonb jsonb_at(Jsonb container, size_t index);
Text jsonb_key(Jsonb object, size_t index);
/* The index of the member with this key, or -1. */
ptrdiff_t jsonb_find(Jsonb object, Text key);

int jsonb_compare(Jsonb a, Jsonb b);
uint64_t jsonb_hash(Jsonb document);
/* On one line, or indented. */
void jsonb_print(Jsonb document, bool pretty, Buffer *out);

/* Builds documents from their parts, in the order in which JSON text has them. In an object a key comes before each
 * value; keys may come in any order, and the last of equal ones counts. Start one with {.bytes = {arena}}. */
typedef struct JsonbBuilder {
    Buffer bytes;
    LIST(size_t) starts;  /* of the items of the open containers */
    LIST(size_t) members; /* scratch: the places in `starts` of an object's keys, for sorting */
    bool met_duplicate_key;
} JsonbBuilder;

void jsonb_add(JsonbBuilder *builder, Jsonb document);
void jsonb_add_null(JsonbBuilder *builder);
void jsonb_add_boolean(JsonbBuilder *builder, bool boolean);
void jsonb_add_number(JsonbBuilder *builder, Numeric finite);
void jsonb_add_string(JsonbBuilder *builder, Text string);
void jsonb_add_key(JsonbBuilder *builder, Text key);
/* Opens an array or an object, and returns what jsonb_end() needs to close it. */
size_t jsonb_begin(JsonbBuilder *builder, JsonKind kind);
void jsonb_end(JsonbBuilder *builder, size_t opened);
/* Empties the builder, which keeps its memory. */
void jsonb_builder_reset(JsonbBuilder *builder);
/* Copies the finished document to cx->arena, and resets the builder. Fails with 54000 if it is too large. */
MUST_USE bool jsonb_finish(Context *cx, JsonbBuilder *builder, Value *result);
