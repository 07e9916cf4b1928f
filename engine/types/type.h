/* The type table. A type is a constant descriptor with PostgreSQL's OID, and lives as long as any value of it. */
#pragma once
#include "engine/base/context.h"
#include "engine/types/value.h"

typedef uint32_t Oid;
enum { NO_TYPMOD = -1 }; /* modifiers are encoded as PostgreSQL encodes them */

/* Which member of Value a type uses. The engine moves, compares and hashes by storage class where it can. */
typedef enum {
    STORAGE_INT,     /* order and equality are the integer's: bool, integers, oid, dates, times, enums */
    STORAGE_FLOAT,   /* NaN equals itself and is largest; -0 equals 0 */
    STORAGE_NUMERIC, /* equality ignores the scale */
    STORAGE_BYTES,   /* self-contained bytes at any alignment: text, bytea, json, arrays, records */
    STORAGE_FIXED,   /* up to 16 bytes with no pointers: interval, uuid */
} Storage;

typedef struct Type Type;
typedef struct Collation Collation; /* NULL is the default, code-point order */

/* A column of a relation, or a field of a record. */
typedef struct Field {
    const char *name;
    const Type *type;
    int32_t typmod;
    bool not_null;
    const Collation *collation;
    Oid domain; /* optional: the domain, or array of one, that it was declared as; `type` is then the base type */
} Field;
typedef LIST(Field) FieldList;

struct Type {
    Oid oid;
    const char *name;     /* int4 */
    const char *sql_name; /* integer */
    Storage storage;
    int16_t length; /* pg_type.typlen */
    char kind;      /* pg_type.typtype */
    char category;  /* pg_type.typcategory */
    bool preferred;
    bool collatable;
    bool bytewise;       /* STORAGE_BYTES whose order and equality are those of the bytes */
    const Type *element; /* of an array type */
    const Type *array;   /* the array of this type, if there is one */
    FieldList fields;    /* of a composite type, or of a record whose shape is known */
    const void *details; /* the kind's own, such as an enum's labels */

    /* The text and binary forms. Results go to cx->arena or point into `text`, which is valid UTF-8. */
    bool (*input)(Context *cx, const Type *type, int32_t typmod, Text text, Value *result);
    bool (*output)(Context *cx, const Type *type, Value value, Buffer *out);
    bool (*receive)(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result);
    bool (*send)(Context *cx, const Type *type, Value value, Buffer *out);

    /* NULL for a type with no order, such as json. Values that compare equal hash alike. Neither can fail. */
    int (*compare)(const Type *type, Value a, Value b);
    uint64_t (*hash)(const Type *type, Value value);

    /* Optional: (10, 2) to a modifier and back to "(10,2)"; and making a value fit one. An explicit cast may
     * truncate where an assignment fails. */
    bool (*typmod_input)(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod);
    void (*typmod_output)(const Type *type, int32_t typmod, Buffer *out);
    bool (*fit)(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value);
};

/* Each of these is type_NAME, with an array type_NAME_array. */
#define FOR_EACH_ELEMENT_TYPE(X) \
    X(bool)                      \
    X(int2)                      \
    X(int4)                      \
    X(int8)                      \
    X(oid)                       \
    X(float4)                    \
    X(float8)                    \
    X(numeric)                   \
    X(text)                      \
    X(varchar)                   \
    X(bpchar)                    \
    X(name)                      \
    X(char)                      \
    X(bytea)                     \
    X(uuid)                      \
    X(date)                      \
    X(time)                      \
    X(timetz)                    \
    X(timestamp)                 \
    X(timestamptz)               \
    X(interval)                  \
    X(json)                      \
    X(jsonb)                     \
    X(record)
extern const Type type_bool, type_int2, type_int4, type_int8, type_oid, type_float4, type_float8, type_numeric;
extern const Type type_text, type_varchar, type_bpchar, type_name, type_char, type_bytea, type_uuid;
extern const Type type_date, type_time, type_timetz, type_timestamp, type_timestamptz, type_interval;
extern const Type type_json, type_jsonb, type_record;
#define DECLARE_ARRAY_TYPE(name) extern const Type type_##name##_array;
FOR_EACH_ELEMENT_TYPE(DECLARE_ARRAY_TYPE)
#undef DECLARE_ARRAY_TYPE

/* Pseudo-types: untyped literals (held as text), no result, and the polymorphic arguments of functions. */
extern const Type type_unknown, type_void, type_any, type_anyelement, type_anyarray, type_anynonarray, type_anyenum;
extern const Type type_anycompatible, type_anycompatiblearray, type_anycompatiblenonarray;

/* Built-in types; NULL when there is none. The name is pg_type's. */
const Type *type_by_oid(Oid oid);
const Type *type_by_name(const char *name);
const Type *const *builtin_types(size_t *count);

/* As format_type() spells it: "numeric(10,2)", "integer[]". */
const char *type_display_name(Context *cx, const Type *type, int32_t typmod);

static inline bool type_is_integer(const Type *type)
{
    return type == &type_int2 || type == &type_int4 || type == &type_int8;
}

/* The same value, holding no pointer to memory outside the arena. */
static inline Value value_copy(Arena *arena, const Type *type, Value value)
{
    if (type->storage == STORAGE_BYTES)
        value.text = text_copy(arena, value.text);
    else if (type->storage == STORAGE_NUMERIC && numeric_form(value.numeric) == NUMERIC_BIG)
        value.numeric.high = (uintptr_t)text_copy(arena, numeric_big_bytes(value.numeric)).data;
    return value;
}
