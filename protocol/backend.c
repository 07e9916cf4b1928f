#include "protocol/backend.h"
#include "engine/types/utf8.h"
#include <endian.h>

enum { LENGTH_SIZE = 4 };

/* Returns where the length goes, for end(). */
static size_t begin(Output out, char type)
{
    buffer_add_big_endian(out.buffer, (uint64_t)type << 8 * LENGTH_SIZE, 1 + LENGTH_SIZE);
    return out.buffer->length - LENGTH_SIZE;
}

static void end(Output out, size_t length_at)
{
    uint32_t length = htobe32((uint32_t)(out.buffer->length - length_at));
    memcpy(out.buffer->data + length_at, &length, LENGTH_SIZE);
}

static void add_integer(Output out, int64_t integer, size_t size)
{
    buffer_add_big_endian(out.buffer, (uint64_t)integer, size);
}

static void add_string(Output out, const char *string)
{
    charset_encode_lossily(out.buffer, out.charset, text_of(string));
    buffer_add_char(out.buffer, '\0');
}

void reply_bare(Output out, BareReply reply)
{
    end(out, begin(out, (char)reply));
}

void reply_authentication(Output out, AuthStep step, Text data)
{
    size_t start = begin(out, 'R');
    add_integer(out, step, 4);
    buffer_add_text(out.buffer, data);
    end(out, start);
}

void reply_negotiation(Output out, const Startup *startup)
{
    if (startup->minor_version <= PROTOCOL_NEWEST_MINOR && startup->unknown_options.count == 0)
        return;
    size_t start = begin(out, 'v');
    add_integer(out, PROTOCOL_MAJOR, 2);
    add_integer(out, MIN(startup->minor_version, PROTOCOL_NEWEST_MINOR), 2);
    add_integer(out, (int64_t)startup->unknown_options.count, 4);
    for (size_t i = 0; i < startup->unknown_options.count; i++)
        add_string(out, startup->unknown_options.items[i]);
    end(out, start);
}

void reply_cancel_key(Output out, int32_t process, Text secret)
{
    size_t start = begin(out, 'K');
    add_integer(out, process, 4);
    buffer_add_text(out.buffer, secret);
    end(out, start);
}

void reply_setting(Output out, SettingValue setting)
{
    size_t start = begin(out, 'S');
    add_string(out, setting.name);
    add_string(out, setting.value);
    end(out, start);
}

void reply_ready(Output out, TransactionStatus status)
{
    size_t start = begin(out, 'Z');
    buffer_add_char(out.buffer, (char)status);
    end(out, start);
}

void reply_parameter_types(Output out, const Type *const *types, size_t count)
{
    size_t start = begin(out, 't');
    add_integer(out, (int64_t)count, 2);
    for (size_t i = 0; i < count; i++)
        add_integer(out, types[i]->oid, 4);
    end(out, start);
}

void reply_shape(Output out, const ResultShape *shape)
{
    if (!shape->has_rows) {
        reply_bare(out, REPLY_NO_DATA);
        return;
    }
    size_t start = begin(out, 'T');
    add_integer(out, (int64_t)shape->count, 2);
    for (size_t i = 0; i < shape->count; i++) {
        const ResultColumn *column = &shape->columns[i];
        add_string(out, column->name);
        add_integer(out, column->table, 4);
        add_integer(out, column->number, 2);
        add_integer(out, column->type->oid, 4);
        add_integer(out, column->type->length, 2);
        add_integer(out, column->typmod, 4);
        add_integer(out, shape->binary && shape->binary[i], 2);
    }
    end(out, start);
}

void reply_complete(Output out, const char *tag)
{
    size_t start = begin(out, 'C');
    add_string(out, tag);
    end(out, start);
}

static void reply_copy(Output out, char type, CopyShape shape)
{
    size_t start = begin(out, type);
    add_integer(out, shape.binary, 1);
    add_integer(out, (int64_t)shape.columns, 2);
    for (size_t i = 0; i < shape.columns; i++)
        add_integer(out, shape.binary, 2);
    end(out, start);
}

void reply_copy_in(Output out, CopyShape shape)
{
    reply_copy(out, 'G', shape);
}

void reply_copy_out(Output out, CopyShape shape)
{
    reply_copy(out, 'H', shape);
}

void reply_copy_data(Output out, const Vector *rows, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        size_t start = begin(out, 'd');
        buffer_add_text(out.buffer, vector_value(rows, i).text);
        end(out, start);
    }
}

static void reply_report(Output out, char type, const char *severity, const Error *error, Text sql)
{
    const struct {
        char code;
        const char *value;
    } fields[] = {
        {'S', severity},      {'V', severity},      {'C', error->sqlstate},   {'M', error->message},
        {'D', error->detail}, {'H', error->hint},   {'W', error->where},      {'s', error->schema},
        {'t', error->table},  {'c', error->column}, {'n', error->constraint},
    };
    size_t start = begin(out, type);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (fields[i].value) {
            buffer_add_char(out.buffer, fields[i].code);
            add_string(out, fields[i].value);
        }
    }
    if (error->position > 0 && sql.length > 0) {
        Text before = {sql.data, MIN((size_t)error->position - 1, sql.length)};
        buffer_printf(out.buffer, "P%zu", utf8_length(before) + 1);
        buffer_add_char(out.buffer, '\0');
    }
    buffer_add_char(out.buffer, '\0');
    end(out, start);
}

void reply_error(Output out, const Error *error, Text sql)
{
    reply_report(out, 'E', "ERROR", error, sql);
}

void reply_fatal(Output out, const Error *error)
{
    reply_report(out, 'E', "FATAL", error, (Text){0});
}

void reply_notice(Output out, Severity severity, const Error *notice)
{
    reply_report(out, 'N', severity == SEVERITY_WARNING ? "WARNING" : "NOTICE", notice, (Text){0});
}
