#include "engine/parser/parser.h"
#include "engine/types/utf8.h"
#include "engine/vector/arrow.h"
#include "engine/vector/arrow_ipc.h"
#include "protocol/frontend.h"
#include "protocol/startup.h"
#include "tests/fuzz/fuzz.h"
#include <stdio.h>
#include <stdlib.h>

static bool decode(Context *cx, const Message *message)
{
    Text first, second;
    switch (message->kind) {
    case MESSAGE_PARSE:
        return decode_parse(cx, message->body, &(ParseMessage){{0}});
    case MESSAGE_BIND:
        return decode_bind(cx, message->body, &(BindMessage){{0}});
    case MESSAGE_EXECUTE:
        return decode_execute(cx, message->body, &(ExecuteMessage){{0}});
    case MESSAGE_CLOSE:
    case MESSAGE_DESCRIBE:
        return decode_target(cx, message->body, &(TargetMessage){0});
    case MESSAGE_PASSWORD:
        return decode_sasl_initial(cx, message->body, &first, &second);
    case MESSAGE_STARTUP:
        return decode_startup(cx, message->body, NEW(cx->arena, Startup));
    default:
        return decode_string(cx, message->body, &first);
    }
}

/* The first byte picks the stage of the conversation. */
bool fuzz_wire(Context *cx, Text input)
{
    Framing framing = input.length ? (uint8_t)input.data[0] % (FRAMING_SESSION + 1) : FRAMING_STARTUP;
    Message message;
    for (size_t at = 1; at < input.length; at += message.size) {
        if (!message_frame(cx, framing, (Text){input.data + at, input.length - at}, &message) || message.size == 0)
            return false;
        (void)decode(cx, &message);
    }
    return true;
}

/* Any text goes through the parser, and a query on through the planner. */
bool fuzz_sql(Context *cx, Text input)
{
    StatementList statements;
    if (!utf8_check(cx, input) || !parse_script(cx, input, &statements))
        return false;
    FOR_EACH (statement, statements)
        if (statement->kind == STATEMENT_QUERY)
            fuzz_run(format(cx, "EXPLAIN EXTENDED %.*s", TEXT_ARGS(statement->source)));
    return true;
}

/* "int4 42" is read as text, and "int4:..." as binary. What is accepted must also print, send and hash. */
bool fuzz_types(Context *cx, Text input)
{
    size_t length = 0;
    while (length < input.length && input.data[length] != ' ' && input.data[length] != ':')
        length++;
    const Type *type = length < input.length ? type_by_name(text_string(cx->arena, (Text){input.data, length})) : NULL;
    if (!type)
        return false;
    Text rest = {input.data + length + 1, input.length - length - 1};
    Value value;
    bool accepted = input.data[length] == ':'
                        ? type->receive && type->receive(cx, type, NO_TYPMOD, rest, &value)
                        : type->input && utf8_check(cx, rest) && type->input(cx, type, NO_TYPMOD, rest, &value);
    if (accepted && type->compare && type->compare(type, value, value) != 0)
        abort();
    if (accepted && type->hash)
        type->hash(type, value);
    Buffer out = {cx->arena};
    return accepted && type->output(cx, type, value, &out) && (!type->send || type->send(cx, type, value, &out));
}

static bool read_as_file(Context *cx, const char *name, Text content)
{
    FILE *file = fopen(format(cx, "%s/%s", fuzz_folder, name), "we");
    if (!file || fwrite(content.data, 1, content.length, file) != content.length || fclose(file) != 0)
        abort();
    return fuzz_run(format(cx, "SELECT r::text FROM '%s' r", name));
}

bool fuzz_csv(Context *cx, Text input)
{
    return read_as_file(cx, "input.csv", input);
}

bool fuzz_json(Context *cx, Text input)
{
    return read_as_file(cx, "input.json", input);
}

bool fuzz_parquet(Context *cx, Text input)
{
    return read_as_file(cx, "input.parquet", input);
}

/* As it comes from Spark. The first rows of each column are imported and printed. */
bool fuzz_arrow(Context *cx, Text input)
{
    ArrowIpc stream;
    const struct ArrowArray *rows;
    if (!arrow_ipc_open(cx, text_copy(cx->arena, input), &stream) || !arrow_ipc_next(cx, &stream, &rows) || !rows)
        return false;
    size_t n = MIN((size_t)rows->length, BATCH_ROWS);
    for (int64_t i = 0; n && i < rows->n_children; i++) {
        Vector vector;
        Buffer out = {cx->arena};
        if (!arrow_import_rows(cx, stream.schema.children[i], rows->children[i], 0, n, &vector))
            return false;
        for (size_t row = 0; row < n; row++)
            if (!vector_is_null(&vector, row) &&
                !vector.type->output(cx, vector.type, vector_value(&vector, row), &out))
                return false;
    }
    return true;
}
