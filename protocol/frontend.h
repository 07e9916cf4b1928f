/* What a client sends: bytes cut into messages, and messages decoded into their fields.
 * Decoded text points into the message, and lists go to cx->arena. A malformed message fails with 08P01. */
#pragma once
#include "engine/types/type.h"

typedef enum {
    MESSAGE_STARTUP = 0, /* the first message has no type byte */
    MESSAGE_BIND = 'B',
    MESSAGE_CLOSE = 'C',
    MESSAGE_COPY_DATA = 'd',
    MESSAGE_COPY_DONE = 'c',
    MESSAGE_COPY_FAIL = 'f',
    MESSAGE_DESCRIBE = 'D',
    MESSAGE_EXECUTE = 'E',
    MESSAGE_FLUSH = 'H',
    MESSAGE_FUNCTION_CALL = 'F',
    MESSAGE_PARSE = 'P',
    MESSAGE_PASSWORD = 'p',
    MESSAGE_QUERY = 'Q',
    MESSAGE_SYNC = 'S',
    MESSAGE_TERMINATE = 'X',
} MessageKind;

typedef struct Message {
    MessageKind kind;
    Text body;
    size_t size; /* on the wire; 0 while part of it has yet to arrive */
} Message;

/* The stage of a conversation decides which messages are framed, and how long they may be. */
typedef enum { FRAMING_STARTUP, FRAMING_PASSWORD, FRAMING_SESSION } Framing;

/* Finds the message that `input` begins with. After a failure the stream cannot be followed any further. */
MUST_USE bool message_frame(Context *cx, Framing framing, Text input, Message *message);

/* Reads fields in turn. Past the end it yields zeros, and remembers that for fields_end(). */
typedef struct FieldReader {
    Text rest;
    bool overrun;
} FieldReader;
Text field_bytes(FieldReader *reader, size_t length);
int64_t field_integer(FieldReader *reader, size_t size);
/* The text is followed by its NUL. */
Text field_string(FieldReader *reader);
MUST_USE bool fields_end(Context *cx, const FieldReader *reader);

/* Format codes: none for all text, one for all alike, or one each. */
typedef struct Formats {
    size_t count;
    const char *codes;
} Formats;

static inline bool format_is_binary(Formats formats, size_t index)
{
    return formats.count > 0 && formats.codes[formats.count == 1 ? 1 : 2 * index + 1];
}

typedef struct ParseMessage {
    Text statement, sql;
    size_t type_count;
    Oid *types;
} ParseMessage;

typedef struct BindMessage {
    Text portal, statement;
    size_t value_count;
    Text *values; /* `data` is NULL for a NULL */
    Formats value_formats, result_formats;
} BindMessage;

typedef struct ExecuteMessage {
    Text portal;
    size_t max_rows; /* 0 for all */
} ExecuteMessage;

/* What Describe and Close name. */
typedef struct TargetMessage {
    bool is_portal;
    Text name;
} TargetMessage;

/* Query and CopyFail. */
MUST_USE bool decode_string(Context *cx, Text body, Text *string);
MUST_USE bool decode_parse(Context *cx, Text body, ParseMessage *parse);
MUST_USE bool decode_bind(Context *cx, Text body, BindMessage *bind);
MUST_USE bool decode_execute(Context *cx, Text body, ExecuteMessage *execute);
MUST_USE bool decode_target(Context *cx, Text body, TargetMessage *target);
MUST_USE bool decode_sasl_initial(Context *cx, Text body, Text *mechanism, Text *response);
