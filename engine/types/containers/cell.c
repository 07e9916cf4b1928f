#include "engine/types/containers/cell.h"
#include "engine/base/hash.h"
#include "engine/types/binary_form.h"
#include "engine/types/methods.h"

/* A record may have a field with no order of its own, such as json. Its bytes then decide. */
static const Type *ordering_type(const Type *type)
{
    return type->compare ? type : type->storage == STORAGE_BYTES ? &type_bytea : &type_int8;
}

int element_compare(const Type *type, Datum a, Datum b)
{
    if (a.is_null || b.is_null)
        return COMPARE(a.is_null, b.is_null);
    type = ordering_type(type);
    return type->compare(type, a.value, b.value);
}

uint64_t element_hash(const Type *type, Datum datum)
{
    type = ordering_type(type);
    return datum.is_null ? hash_int(UINT64_MAX / 3) : type->hash(type, datum.value);
}

void element_quote(Buffer *out, size_t start, const char *brackets, char quote_escape, bool always)
{
    bool needed = always || start == out->length;
    size_t escapes = 0;
    for (size_t i = start; i < out->length; i++) {
        char c = out->data[i];
        escapes += c == '"' || c == '\\';
        needed |= is_ascii_space(c) || c == ',' || c == brackets[0] || c == brackets[1] ||
                  (brackets[2] && strchr(brackets + 2, c));
    }
    if (!needed && !escapes)
        return;
    char *write = buffer_reserve(out, escapes + 2) + escapes + 2;
    *--write = '"';
    for (size_t i = out->length; i-- > start;) {
        char c = out->data[i];
        *--write = c;
        if (c == '"' || c == '\\')
            *--write = c == '"' ? quote_escape : '\\';
    }
    *--write = '"';
    out->length += escapes + 2;
}

bool element_take_text(Text *rest, const char *ends, Buffer *field)
{
    bool quoted = false;
    for (size_t at = 0; at < rest->length; at++) {
        char c = rest->data[at];
        bool has_next = at + 1 < rest->length;
        if (!quoted && strchr(ends, c)) {
            *rest = (Text){rest->data + at, rest->length - at};
            return true;
        }
        if (has_next && (c == '\\' || (quoted && c == '"' && rest->data[at + 1] == '"')))
            buffer_add_char(field, rest->data[++at]);
        else if (c == '"')
            quoted = !quoted;
        else
            buffer_add_char(field, c);
    }
    return false;
}

bool take_int32(Text *bytes, int32_t *result)
{
    if (bytes->length < 4)
        return false;
    *result = (int32_t)read_big_endian(bytes->data, 4);
    *bytes = (Text){bytes->data + 4, bytes->length - 4};
    return true;
}

bool element_receive(Context *cx, const Type *type, int32_t typmod, Text *bytes, Datum *result)
{
    int32_t length;
    if (!take_int32(bytes, &length) || length < -1 || length > (int64_t)bytes->length)
        return fail(cx, SQLSTATE_INVALID_BINARY_REPRESENTATION, "insufficient data left in message");
    *result = (Datum){.is_null = length < 0};
    if (length < 0)
        return true;
    Text element = {bytes->data, (size_t)length};
    *bytes = (Text){bytes->data + length, bytes->length - (size_t)length};
    return binary_form_read(cx, cx->binary_charset, type, typmod, element, &result->value);
}

bool element_send(Context *cx, const Type *type, Datum datum, Buffer *out)
{
    buffer_add_big_endian(out, UINT32_MAX, 4);
    if (datum.is_null)
        return true;
    size_t start = out->length;
    if (!binary_form_write(cx, cx->binary_charset, type, datum.value, out))
        return false;
    uint32_t length = __builtin_bswap32((uint32_t)(out->length - start));
    memcpy(out->data + start - 4, &length, 4);
    return true;
}
