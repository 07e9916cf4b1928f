#include "protocol/frontend.h"

enum {
    LENGTH_SIZE = 4,
    SHORT_MESSAGE_LIMIT = 10000, /* of those that carry no SQL and no values, as in PostgreSQL */
};

/* The greatest length that a message of this kind may declare; 0 if it has no place here. */
static size_t length_limit(Framing framing, MessageKind kind)
{
    if (framing != FRAMING_SESSION)
        return framing == FRAMING_STARTUP || kind == MESSAGE_PASSWORD ? SHORT_MESSAGE_LIMIT : 0;
    switch (kind) {
    case MESSAGE_BIND:
    case MESSAGE_COPY_DATA:
    case MESSAGE_FUNCTION_CALL:
    case MESSAGE_PARSE:
    case MESSAGE_QUERY:
        return TEXT_MAX_LENGTH;
    case MESSAGE_CLOSE:
    case MESSAGE_COPY_DONE:
    case MESSAGE_COPY_FAIL:
    case MESSAGE_DESCRIBE:
    case MESSAGE_EXECUTE:
    case MESSAGE_FLUSH:
    case MESSAGE_SYNC:
    case MESSAGE_TERMINATE:
        return SHORT_MESSAGE_LIMIT;
    default:
        return 0;
    }
}

bool message_frame(Context *cx, Framing framing, Text input, Message *message)
{
    *message = (Message){0};
    if (input.length == 0)
        return true;
    size_t type_size = framing == FRAMING_STARTUP ? 0 : 1;
    message->kind = type_size ? (unsigned char)input.data[0] : MESSAGE_STARTUP;
    size_t limit = length_limit(framing, message->kind);
    if (limit == 0 && framing == FRAMING_PASSWORD)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "expected SASL response, got message type %d", message->kind);
    if (limit == 0)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "invalid frontend message type %d", message->kind);
    if (input.length < type_size + LENGTH_SIZE)
        return true;
    int64_t length = read_big_endian(input.data + type_size, LENGTH_SIZE);
    if (length < LENGTH_SIZE || (size_t)length > limit)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "invalid message length");
    if (input.length >= type_size + (size_t)length) {
        message->body = (Text){input.data + type_size + LENGTH_SIZE, (size_t)length - LENGTH_SIZE};
        message->size = type_size + (size_t)length;
    }
    return true;
}

Text field_bytes(FieldReader *reader, size_t length)
{
    if (length > reader->rest.length) {
        *reader = (FieldReader){TEXT(""), .overrun = true};
        return TEXT("");
    }
    Text field = {reader->rest.data, length};
    reader->rest = (Text){field.data + length, reader->rest.length - length};
    return field;
}

int64_t field_integer(FieldReader *reader, size_t size)
{
    Text field = field_bytes(reader, size);
    return field.length ? read_big_endian(field.data, size) : 0;
}

Text field_string(FieldReader *reader)
{
    Text field = field_bytes(reader, strnlen(reader->rest.data, reader->rest.length) + 1);
    return (Text){field.data, field.length ? field.length - 1 : 0};
}

bool fields_end(Context *cx, const FieldReader *reader)
{
    if (reader->overrun)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "insufficient data left in message");
    return reader->rest.length == 0 || fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "invalid message format");
}

/* A count of items that each take at least `item_size` bytes, so never more than the message can hold. */
static size_t field_count(FieldReader *reader, size_t item_size)
{
    size_t count = (uint16_t)field_integer(reader, 2);
    if (count * item_size <= reader->rest.length)
        return count;
    reader->overrun = true;
    return 0;
}

/* A length, or -1 for NULL, and that many bytes. */
static Text field_value(FieldReader *reader)
{
    int64_t length = field_integer(reader, 4);
    return length == -1 ? (Text){0} : field_bytes(reader, (size_t)length);
}

static Formats field_formats(FieldReader *reader)
{
    size_t count = field_count(reader, 2);
    return (Formats){count, field_bytes(reader, 2 * count).data};
}

static bool formats_check(Context *cx, Formats formats)
{
    for (size_t i = 0; i < formats.count; i++) {
        int code = (int)read_big_endian(formats.codes + 2 * i, 2);
        if (code != 0 && code != 1)
            return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "unsupported format code: %d", code);
    }
    return true;
}

bool decode_string(Context *cx, Text body, Text *string)
{
    FieldReader reader = {body};
    *string = field_string(&reader);
    return fields_end(cx, &reader);
}

bool decode_parse(Context *cx, Text body, ParseMessage *parse)
{
    FieldReader reader = {body};
    parse->statement = field_string(&reader);
    parse->sql = field_string(&reader);
    parse->type_count = field_count(&reader, 4);
    parse->types = NEW_ARRAY(cx->arena, Oid, parse->type_count);
    for (size_t i = 0; i < parse->type_count; i++)
        parse->types[i] = (Oid)field_integer(&reader, 4);
    return fields_end(cx, &reader);
}

bool decode_bind(Context *cx, Text body, BindMessage *bind)
{
    FieldReader reader = {body};
    bind->portal = field_string(&reader);
    bind->statement = field_string(&reader);
    bind->value_formats = field_formats(&reader);
    bind->value_count = field_count(&reader, 4);
    bind->values = NEW_ARRAY(cx->arena, Text, bind->value_count);
    for (size_t i = 0; i < bind->value_count; i++)
        bind->values[i] = field_value(&reader);
    bind->result_formats = field_formats(&reader);
    if (!fields_end(cx, &reader))
        return false;
    if (bind->value_formats.count > 1 && bind->value_formats.count != bind->value_count)
        return fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "bind message has %zu parameter formats but %zu parameters",
                    bind->value_formats.count, bind->value_count);
    return formats_check(cx, bind->value_formats) && formats_check(cx, bind->result_formats);
}

bool decode_execute(Context *cx, Text body, ExecuteMessage *execute)
{
    FieldReader reader = {body};
    execute->portal = field_string(&reader);
    int64_t max_rows = field_integer(&reader, 4);
    execute->max_rows = (size_t)MAX(max_rows, 0);
    return fields_end(cx, &reader);
}

bool decode_target(Context *cx, Text body, TargetMessage *target)
{
    FieldReader reader = {body};
    int kind = (int)field_integer(&reader, 1);
    *target = (TargetMessage){.is_portal = kind == 'P', .name = field_string(&reader)};
    if (!fields_end(cx, &reader))
        return false;
    return kind == 'P' || kind == 'S' || fail(cx, SQLSTATE_PROTOCOL_VIOLATION, "invalid message subtype %d", kind);
}

bool decode_sasl_initial(Context *cx, Text body, Text *mechanism, Text *response)
{
    FieldReader reader = {body};
    *mechanism = field_string(&reader);
    *response = field_value(&reader);
    return fields_end(cx, &reader);
}
