/* Arrays of any type, with up to six dimensions. A value is self-contained bytes, and empty bytes are the empty array.
 * Its layout depends only on the element's storage class, so an integer[] is also a bigint[]. */
#pragma once
#include "engine/types/containers/cell.h"

enum { ARRAY_MAX_RANK = 6, ARRAY_MAX_ELEMENTS = (1 << 27) - 1 };

typedef LIST(Datum) DatumList;

typedef struct ArrayShape {
    int rank; /* the number of dimensions: 0 for an empty array */
    int32_t lengths[ARRAY_MAX_RANK], lower_bounds[ARRAY_MAX_RANK];
} ArrayShape;

/* A view of an array value. */
typedef struct Array {
    const Type *element;
    ArrayShape shape;
    size_t count;      /* elements in all dimensions */
    const char *nulls; /* a byte for each element; NULL exactly when no element is NULL */
    const char *cells;
} Array;

/* The layout of an array: a byte for the rank, a byte that tells whether there are NULLs, the length and lower
 * bound of each dimension, a byte for each element if there are NULLs, and the cells. Cells that vary in size follow
 * a table of count + 1 offsets. */
enum { ARRAY_PREFIX_BYTES = 2, ARRAY_OFFSET_BYTES = sizeof(uint32_t) };

/* `type` is the array's own. This leaves the shape out but for its rank, and so can live in registers. */
INLINE Array array_open_elements(const Type *type, Value value)
{
    if (!value.text.length)
        return (Array){.element = type->element};
    const char *at = value.text.data + ARRAY_PREFIX_BYTES;
    int rank = (uint8_t)value.text.data[0];
    size_t count = 1;
    for (int i = 0; i < rank; i++, at += 2 * sizeof(int32_t))
        count *= load_uint32(at);
    bool has_nulls = value.text.data[1];
    return (Array){type->element, {rank}, count, has_nulls ? at : NULL, has_nulls ? at + count : at};
}

/* Of a dimension that the array has. */
static inline int32_t array_lower_bound(Value value, int dimension)
{
    return (int32_t)load_uint32(value.text.data + ARRAY_PREFIX_BYTES + (2 * (size_t)dimension + 1) * sizeof(int32_t));
}

/* The same with its shape. */
Array array_open(const Type *type, Value value);

/* An element, counting from 0 with the last dimension varying fastest. It points into the array. */
static inline Datum array_get(const Array *array, size_t index)
{
    assert(index < array->count);
    if (array->nulls && array->nulls[index])
        return DATUM_NULL;
    Storage storage = array->element->storage;
    size_t size = cell_fixed_size(storage);
    if (size)
        return (Datum){cell_read(storage, (Text){array->cells + index * size, size})};
    const char *offsets = array->cells + index * ARRAY_OFFSET_BYTES;
    uint32_t start = load_uint32(offsets), end = load_uint32(offsets + ARRAY_OFFSET_BYTES);
    return (Datum){cell_read(storage, (Text){array->cells + start, end - start})};
}

/* Appends every element to the list. */
void array_collect(Arena *arena, const Array *array, DatumList *list);

/* The number of elements in a shape; fails with 54000 if they are too many or a bound overflows. */
MUST_USE bool array_shape_count(Context *cx, const ArrayShape *shape, size_t *count);
bool array_shapes_equal(const ArrayShape *a, const ArrayShape *b);
/* As array_dims() shows them: [1:2][0:3]. */
void array_print_dimensions(const ArrayShape *shape, Buffer *out);
bool fail_array_rank(Context *cx, int rank); /* 54000: too many dimensions */
/* Copies the elements into a new array in cx->arena. A shape with no elements gives the empty array. */
MUST_USE bool array_make(Context *cx, const Type *element, const ArrayShape *shape, const Datum *items, Value *result);
/* The same with one dimension, numbered from 1. */
MUST_USE bool array_make_list(Context *cx, const Type *element, const Datum *items, size_t count, Value *result);

/* Makes room for a list of `count` strings, none NULL, of `bytes` bytes in all. Then add each with array_add_text(). */
typedef struct TextArray {
    char *cells;
    size_t count;
    uint32_t end;
} TextArray;
MUST_USE bool array_begin_texts(Context *cx, size_t count, size_t bytes, TextArray *array, Value *result);

static inline void array_add_text(TextArray *array, Text text)
{
    put_bytes(array->cells + array->end, text);
    array->end += (uint32_t)text.length;
    memcpy(array->cells + ++array->count * ARRAY_OFFSET_BYTES, &array->end, ARRAY_OFFSET_BYTES);
}

/* Makes the array type of a type that was made at run time, and links the two. */
void array_type_attach(Arena *arena, Type *element, Oid oid);

/* The methods of every array type. A modifier applies to the elements. */
bool array_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result);
bool array_output(Context *cx, const Type *type, Value value, Buffer *out);
bool array_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result);
bool array_send(Context *cx, const Type *type, Value value, Buffer *out);
int array_compare(const Type *type, Value a, Value b);
uint64_t array_hash(const Type *type, Value value);
bool array_typmod_input(Context *cx, const Type *type, const int64_t *numbers, size_t count, int32_t *typmod);
bool array_fit(Context *cx, const Type *type, int32_t typmod, bool is_explicit, Value *value);

/* Initialisers for an array type: {ARRAY_TYPE(1007, "_int4", "integer[]", &type_int4), ARRAY_ORDER}. */
#define ARRAY_TYPE(array_oid, array_name, spelled, element_type)                                             \
    .oid = (array_oid), .name = (array_name), .sql_name = (spelled), .storage = STORAGE_BYTES, .length = -1, \
    .kind = 'b', .category = 'A', .element = (element_type), .input = array_input, .output = array_output,   \
    .receive = array_receive, .send = array_send
#define ARRAY_ORDER .compare = array_compare, .hash = array_hash
#define ARRAY_MODIFIER .typmod_input = array_typmod_input, .fit = array_fit
