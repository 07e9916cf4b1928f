/* Binary forms as a client sees them: the text in them, at any depth, is in its charset. A NULL charset is UTF-8. */
#pragma once
#include "engine/types/charset.h"
#include "engine/types/type.h"

MUST_USE bool binary_form_write(Context *cx, const Charset *charset, const Type *type, Value value, Buffer *out);
/* The result may point into `bytes`. */
MUST_USE bool binary_form_read(Context *cx, const Charset *charset, const Type *type, int32_t typmod, Text bytes,
                               Value *result);
