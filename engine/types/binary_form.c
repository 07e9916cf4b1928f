#include "engine/types/binary_form.h"
#include "engine/types/json/jsonpath.h"

/* The version byte that starts some of these is the same in every charset. */
static bool is_sent_as_text(const Type *type)
{
    return type->category == 'S' || type->kind == 'e' || type == &type_json || type == &type_jsonb ||
           type == &type_jsonpath || type == &type_unknown;
}

bool binary_form_write(Context *cx, const Charset *charset, const Type *type, Value value, Buffer *out)
{
    if (charset && is_sent_as_text(type)) {
        Buffer utf8 = {cx->arena};
        Text bytes;
        if (!type->send(cx, type, value, &utf8) || !charset_encode(cx, charset, buffer_text(&utf8), &bytes))
            return false;
        buffer_add_text(out, bytes);
        return true;
    }
    const Charset *outer = cx->binary_charset;
    cx->binary_charset = charset;
    bool ok = type->send(cx, type, value, out);
    cx->binary_charset = outer;
    return ok;
}

bool binary_form_read(Context *cx, const Charset *charset, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (!type->receive)
        return fail(cx, SQLSTATE_UNDEFINED_FUNCTION, "no binary input function available for type %s", type->sql_name);
    if (charset && bytes.length && is_sent_as_text(type) && !charset_decode(cx, charset, bytes, &bytes))
        return false;
    const Charset *outer = cx->binary_charset;
    cx->binary_charset = charset;
    bool ok = type->receive(cx, type, typmod, bytes, result);
    cx->binary_charset = outer;
    return ok;
}
