#include "engine/sources/parquet/thrift.h"

bool take_zigzag(Text *input, int64_t *value)
{
    uint64_t folded;
    bool succeeded = take_varint(input, &folded);
    *value = (int64_t)(folded >> 1 ^ -(folded & 1));
    return succeeded;
}

static bool read_value(Arena *arena, Text *input, int depth, Thrift *value);

static bool read_fields(Arena *arena, Text *input, int depth, Thrift *value)
{
    uint8_t header;
    for (int64_t id = 0; take_byte(input, &header);) {
        if (header == 0)
            return true;
        id += header >> 4;
        if (header >> 4 == 0 && (!take_zigzag(input, &id) || id != (int16_t)id))
            return false;
        Thrift field = {header & 0xf, (int)id, (header & 0xf) == THRIFT_TRUE};
        if (field.type != THRIFT_TRUE && field.type != THRIFT_FALSE && !read_value(arena, input, depth, &field))
            return false;
        list_push(arena, &value->items, field);
    }
    return false;
}

/* A map is read as a list of its keys and values in turn. */
static bool read_elements(Arena *arena, Text *input, int depth, Thrift *value)
{
    uint8_t header = 0;
    uint64_t count;
    if (value->type == THRIFT_MAP) {
        if (!take_varint(input, &count) || (count && !take_byte(input, &header)))
            return false;
        count *= 2;
    } else {
        if (!take_byte(input, &header) || ((count = header >> 4) == 0xf && !take_varint(input, &count)))
            return false;
        header = (uint8_t)((header & 0xf) * 0x11);
    }
    for (uint64_t i = 0; i < count; i++) {
        Thrift element = {i % 2 ? header & 0xf : header >> 4};
        if (!read_value(arena, input, depth, &element))
            return false;
        list_push(arena, &value->items, element);
    }
    return true;
}

static bool read_value(Arena *arena, Text *input, int depth, Thrift *value)
{
    uint64_t length;
    uint8_t byte;
    switch (value->type) {
    case THRIFT_TRUE:
    case THRIFT_FALSE:
    case THRIFT_BYTE:
        if (!take_byte(input, &byte))
            return false;
        value->integer = (int8_t)byte;
        return true;
    case THRIFT_I16:
    case THRIFT_I32:
    case THRIFT_I64:
        return take_zigzag(input, &value->integer);
    case THRIFT_DOUBLE:
    case THRIFT_UUID:
        return take_bytes(input, value->type == THRIFT_UUID ? 16 : 8, &value->bytes);
    case THRIFT_BINARY:
        return take_varint(input, &length) && take_bytes(input, length, &value->bytes);
    case THRIFT_LIST:
    case THRIFT_SET:
    case THRIFT_MAP:
        return depth < THRIFT_MOST_DEPTH && read_elements(arena, input, depth + 1, value);
    case THRIFT_STRUCT:
        return depth < THRIFT_MOST_DEPTH && read_fields(arena, input, depth + 1, value);
    default:
        return false;
    }
}

bool thrift_read(Arena *arena, Text *input, Thrift *value)
{
    *value = (Thrift){THRIFT_STRUCT};
    return read_value(arena, input, 0, value);
}

const Thrift *thrift_field(const Thrift *value, int id)
{
    for (size_t i = 0; value && value->type == THRIFT_STRUCT && i < value->items.count; i++)
        if (value->items.items[i].id == id)
            return &value->items.items[i];
    return NULL;
}

int64_t thrift_int(const Thrift *value, int id, int64_t otherwise)
{
    const Thrift *field = thrift_field(value, id);
    return field ? field->integer : otherwise;
}

const Thrift *thrift_list(const Thrift *value, int id)
{
    static const Thrift empty;
    const Thrift *field = thrift_field(value, id);
    return field ? field : &empty;
}

Text thrift_bytes(const Thrift *value, int id)
{
    return thrift_list(value, id)->bytes;
}

static void put_header(ThriftWriter *writer, int id, ThriftType type)
{
    if (id == THRIFT_ELEMENT)
        return;
    int step = id - writer->last_ids[writer->depth];
    assert(step > 0 && step <= 0xf);
    buffer_add_char(writer->out, (char)(step << 4 | (int)type));
    writer->last_ids[writer->depth] = id;
}

void thrift_begin(ThriftWriter *writer, int id)
{
    put_header(writer, id, THRIFT_STRUCT);
    writer->last_ids[++writer->depth] = 0;
}

void thrift_end(ThriftWriter *writer)
{
    buffer_add_char(writer->out, '\0');
    writer->depth--;
}

void thrift_put_empty(ThriftWriter *writer, int id)
{
    thrift_begin(writer, id);
    thrift_end(writer);
}

void thrift_put_bool(ThriftWriter *writer, int id, bool value)
{
    put_header(writer, id, value ? THRIFT_TRUE : THRIFT_FALSE);
}

void thrift_put_int(ThriftWriter *writer, int id, ThriftType type, int64_t value)
{
    put_header(writer, id, type);
    if (type == THRIFT_BYTE)
        buffer_add_char(writer->out, (char)value);
    else
        buffer_add_varint(writer->out, (uint64_t)value << 1 ^ (uint64_t)(value >> 63));
}

void thrift_put_bytes(ThriftWriter *writer, int id, Text bytes)
{
    put_header(writer, id, THRIFT_BINARY);
    buffer_add_varint(writer->out, bytes.length);
    buffer_add_text(writer->out, bytes);
}

void thrift_put_list(ThriftWriter *writer, int id, ThriftType element, size_t count)
{
    put_header(writer, id, THRIFT_LIST);
    buffer_add_char(writer->out, (char)(MIN(count, 0xf) << 4 | element));
    if (count >= 0xf)
        buffer_add_varint(writer->out, count);
}
