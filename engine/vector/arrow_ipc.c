#include "engine/vector/arrow_ipc.h"
#include "engine/vector/flatbuffer.h"

/* The numbers of fields and of union members, from Arrow's Message.fbs and Schema.fbs. */
enum { MESSAGE_KIND = 1, MESSAGE_HEADER, MESSAGE_BODY_LENGTH };
enum { KIND_SCHEMA = 1, KIND_RECORD_BATCH = 3 };
enum { SCHEMA_IS_BIG_ENDIAN, SCHEMA_FIELDS };
enum { FIELD_TYPE_KIND = 2, FIELD_TYPE, FIELD_DICTIONARY, FIELD_CHILDREN };
enum { BATCH_LENGTH, BATCH_NODES, BATCH_BUFFERS, BATCH_COMPRESSION };
typedef enum {
    TYPE_NULL = 1,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_BINARY,
    TYPE_UTF8,
    TYPE_BOOL,
    TYPE_DECIMAL,
    TYPE_DATE,
    TYPE_TIME,
    TYPE_TIMESTAMP,
    TYPE_INTERVAL,
    TYPE_LIST,
    TYPE_DURATION = 18,
    TYPE_LARGE_BINARY,
    TYPE_LARGE_UTF8,
} TypeKind;
enum { ALIGNMENT = 8, MOST_FIELDS = 1 << 16 };

/* How a column's buffers follow its validity bitmap: one of values, of offsets, or of both. */
typedef struct Layout {
    const char *format; /* NULL for a type that is not supported */
    size_t value_bits, offset_bytes;
} Layout;

static bool fail_malformed(Context *cx)
{
    return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "an Arrow stream is malformed");
}

static bool fail_unsupported(Context *cx)
{
    return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "an Arrow stream has a type or an encoding that is not supported");
}

static Layout integer_layout(Context *cx, Flat type)
{
    int64_t bits = flat_integer(type, 0, 4, 0);
    const char *letters = flat_integer(type, 1, 1, false) ? "csil" : "CSIL";
    for (size_t i = 0; letters[i]; i++)
        if (bits == 8 << i)
            return (Layout){format(cx, "%c", letters[i]), (size_t)bits};
    return (Layout){0};
}

/* The first field of each of these is its unit. */
static Layout temporal_layout(Context *cx, TypeKind kind, Flat type)
{
    uint64_t unit = (uint64_t)flat_integer(type, 0, 2, kind != TYPE_TIMESTAMP && kind != TYPE_INTERVAL);
    if (unit > 3)
        return (Layout){0};
    switch (kind) {
    case TYPE_DATE:
        return unit ? (Layout){"tdm", 64} : (Layout){"tdD", 32};
    case TYPE_TIME:
        return (Layout){format(cx, "tt%c", "smun"[unit]), unit < 2 ? 32 : 64};
    case TYPE_TIMESTAMP:
        return (Layout){format(cx, "ts%c:%s", "smun"[unit], flat_count(flat_child(type, 1), 1) ? "UTC" : ""), 64};
    case TYPE_DURATION:
        return (Layout){format(cx, "tD%c", "smun"[unit]), 64};
    default:
        return (Layout){unit ? NULL : "tiM", 32};
    }
}

static Layout layout_of(Context *cx, TypeKind kind, Flat type)
{
    static const Layout plain[] = {
        [TYPE_NULL] = {"n"},
        [TYPE_BOOL] = {"b", 1},
        [TYPE_BINARY] = {"z", 8, 4},
        [TYPE_UTF8] = {"u", 8, 4},
        [TYPE_LARGE_BINARY] = {"Z", 8, 8},
        [TYPE_LARGE_UTF8] = {"U", 8, 8},
        [TYPE_LIST] = {"+l", 0, 4},
    };
    switch (kind) {
    case TYPE_INT:
        return integer_layout(cx, type);
    case TYPE_FLOAT: {
        int64_t precision = flat_integer(type, 0, 2, 0);
        return precision == 1 ? (Layout){"f", 32} : (Layout){precision == 2 ? "g" : NULL, 64};
    }
    case TYPE_DECIMAL: {
        const char *name = format(cx, "d:%d,%d", (int)flat_integer(type, 0, 4, 0), (int)flat_integer(type, 1, 4, 0));
        return (Layout){flat_integer(type, 2, 4, 128) == 128 ? name : NULL, 128};
    }
    case TYPE_DATE:
    case TYPE_TIME:
    case TYPE_TIMESTAMP:
    case TYPE_INTERVAL:
    case TYPE_DURATION:
        return temporal_layout(cx, kind, type);
    default:
        return (size_t)kind < COUNT_OF(plain) ? plain[kind] : (Layout){0};
    }
}

/* A list's one child is read too, and may not be a list itself. */
static bool read_fields(Context *cx, Flat fields, struct ArrowSchema *parent, bool in_list)
{
    size_t count = flat_count(fields, sizeof(uint32_t));
    if (in_list ? count != 1 : count > MOST_FIELDS)
        return fail_malformed(cx);
    parent->n_children = (int64_t)count;
    parent->children = NEW_ARRAY(cx->arena, struct ArrowSchema *, count);
    for (size_t i = 0; i < count; i++) {
        Flat field = flat_table_at(fields, i);
        TypeKind kind = (TypeKind)(uint8_t)flat_integer(field, FIELD_TYPE_KIND, 1, 0);
        Layout layout = layout_of(cx, kind, flat_child(field, FIELD_TYPE));
        if (fields.buffer->is_broken)
            return fail_malformed(cx);
        if (!layout.format || flat_child(field, FIELD_DICTIONARY).at || (in_list && kind == TYPE_LIST))
            return fail_unsupported(cx);
        parent->children[i] = MAKE(cx->arena, struct ArrowSchema, layout.format,
                                   .private_data = arena_copy(cx->arena, &layout, sizeof(layout)));
        if (kind == TYPE_LIST && !read_fields(cx, flat_child(field, FIELD_CHILDREN), parent->children[i], true))
            return false;
    }
    return !fields.buffer->is_broken || fail_malformed(cx);
}

static bool take_bytes(Text *rest, uint64_t size, Text *taken)
{
    if (size > rest->length || size % ALIGNMENT)
        return false;
    *taken = (Text){rest->data, size};
    *rest = (Text){rest->data + size, rest->length - size};
    return true;
}

/* A message is a marker, the length of its description, that description, and a body. Leaves *header absent at the
 * end of the stream. */
static bool read_message(Context *cx, ArrowIpc *stream, int64_t kind, Flat *header, Text *body)
{
    Text prefix;
    uint32_t words[2];
    FlatBuffer *buffer = NEW(cx->arena, FlatBuffer);
    *header = (Flat){buffer};
    if (!stream->rest.length)
        return true;
    if (!take_bytes(&stream->rest, sizeof(words), &prefix))
        return fail_malformed(cx);
    memcpy(words, prefix.data, sizeof(words));
    if (words[0] != UINT32_MAX || !take_bytes(&stream->rest, words[1], &buffer->bytes))
        return fail_malformed(cx);
    if (!words[1])
        return true;
    Flat message = flat_root(buffer);
    *header = flat_child(message, MESSAGE_HEADER);
    return (flat_integer(message, MESSAGE_KIND, 1, 0) == kind && header->at &&
            take_bytes(&stream->rest, (uint64_t)flat_integer(message, MESSAGE_BODY_LENGTH, 8, 0), body)) ||
           fail_malformed(cx);
}

bool arrow_ipc_open(Context *cx, Text bytes, ArrowIpc *stream)
{
    *stream = (ArrowIpc){bytes, {"+s"}};
    Flat schema;
    Text body;
    if (!read_message(cx, stream, KIND_SCHEMA, &schema, &body))
        return false;
    if (!schema.at)
        return fail_malformed(cx);
    if (flat_integer(schema, SCHEMA_IS_BIG_ENDIAN, 2, false))
        return fail_unsupported(cx);
    return read_fields(cx, flat_child(schema, SCHEMA_FIELDS), &stream->schema, false);
}

/* A record batch lists its columns, and their buffers, depth first. Each entry of either list is a pair of words. */
typedef struct Pairs {
    Flat vector;
    size_t next;
} Pairs;

typedef struct BatchReader {
    Arena *arena;
    Pairs nodes, buffers;
    Text body;
} BatchReader;

static bool take_pair(Pairs *pairs, uint64_t *first, uint64_t *second)
{
    if (pairs->next >= flat_count(pairs->vector, 2 * sizeof(int64_t)))
        return false;
    *first = (uint64_t)flat_word_at(pairs->vector, 2 * pairs->next);
    *second = (uint64_t)flat_word_at(pairs->vector, 2 * pairs->next++ + 1);
    return true;
}

/* Adds the next buffer, which must hold this many bits. */
static bool take_buffer(BatchReader *reader, UInt128 bits, struct ArrowArray *array)
{
    uint64_t offset, size;
    if (!take_pair(&reader->buffers, &offset, &size) || offset % ALIGNMENT || offset > reader->body.length ||
        size > reader->body.length - offset || bits > (UInt128)size * 8)
        return false;
    array->buffers[array->n_buffers++] = reader->body.data + offset;
    return true;
}

/* Checks that they never fall, and sets *last. */
static bool take_offsets(BatchReader *reader, size_t width, struct ArrowArray *array, uint64_t *last)
{
    size_t count = array->length ? (size_t)array->length + 1 : 0;
    if (!take_buffer(reader, (UInt128)count * width * 8, array))
        return false;
    const void *offsets = array->buffers[1];
    int64_t previous = 0;
    bool rises = true;
    for (size_t i = 0; i < count; i++) {
        int64_t offset = width == sizeof(int32_t) ? ((const int32_t *)offsets)[i] : ((const int64_t *)offsets)[i];
        rises &= offset >= previous;
        previous = offset;
    }
    *last = (uint64_t)previous;
    return rises;
}

static bool read_arrays(BatchReader *reader, const struct ArrowSchema *schema, uint64_t rows,
                        struct ArrowArray *parent);

static bool read_array(BatchReader *reader, const struct ArrowSchema *schema, uint64_t rows, struct ArrowArray *array)
{
    const Layout *layout = schema->private_data;
    uint64_t length, null_count;
    if (!take_pair(&reader->nodes, &length, &null_count) || length < rows || length > INT32_MAX || null_count > length)
        return false;
    *array =
        (struct ArrowArray){(int64_t)length, (int64_t)null_count, .buffers = NEW_ARRAY(reader->arena, const void *, 3)};
    if (!layout->value_bits && !layout->offset_bytes)
        return true;
    uint64_t values = length;
    if (!take_buffer(reader, null_count ? length : 0, array) ||
        (layout->offset_bytes && !take_offsets(reader, layout->offset_bytes, array, &values)))
        return false;
    return layout->value_bits ? take_buffer(reader, (UInt128)values * layout->value_bits, array)
                              : read_arrays(reader, schema, values, array);
}

static bool read_arrays(BatchReader *reader, const struct ArrowSchema *schema, uint64_t rows, struct ArrowArray *parent)
{
    parent->n_children = schema->n_children;
    parent->children = NEW_ARRAY(reader->arena, struct ArrowArray *, schema->n_children);
    for (int64_t i = 0; i < schema->n_children; i++)
        if (!read_array(reader, schema->children[i], rows, parent->children[i] = NEW(reader->arena, struct ArrowArray)))
            return false;
    return true;
}

bool arrow_ipc_next(Context *cx, ArrowIpc *stream, const struct ArrowArray **batch)
{
    Flat header;
    BatchReader reader = {cx->arena};
    *batch = NULL;
    if (!read_message(cx, stream, KIND_RECORD_BATCH, &header, &reader.body))
        return false;
    if (!header.at)
        return true;
    if (flat_child(header, BATCH_COMPRESSION).at)
        return fail_unsupported(cx);
    reader.nodes.vector = flat_child(header, BATCH_NODES);
    reader.buffers.vector = flat_child(header, BATCH_BUFFERS);
    struct ArrowArray *array = MAKE(cx->arena, struct ArrowArray, flat_integer(header, BATCH_LENGTH, 8, 0));
    if ((uint64_t)array->length > INT32_MAX || !read_arrays(&reader, &stream->schema, (uint64_t)array->length, array) ||
        header.buffer->is_broken)
        return fail_malformed(cx);
    *batch = array;
    return true;
}
