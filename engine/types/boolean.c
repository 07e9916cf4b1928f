/* The boolean type, held as 0 or 1. */
#include "engine/types/methods.h"
#include <strings.h>

bool bool_parse(Text text, bool *result)
{
    /* Any start of a word will do, if it tells the word from the others. */
    static const struct {
        const char *word;
        size_t shortest;
        bool value;
    } spellings[] = {
        {"true", 1, true}, {"false", 1, false}, {"yes", 1, true}, {"no", 1, false},
        {"on", 2, true},   {"off", 2, false},   {"1", 1, true},   {"0", 1, false},
    };
    text = text_trim(text);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text.length >= spellings[i].shortest && strncasecmp(text.data, spellings[i].word, text.length) == 0) {
            *result = spellings[i].value;
            return true;
        }
    return false;
}

static bool bool_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    bool truth;
    if (!bool_parse(text, &truth))
        return fail_invalid_input(cx, type, text);
    *result = value_int(truth);
    return true;
}

static bool bool_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    buffer_add_char(out, value.integer ? 't' : 'f');
    return true;
}

static bool bool_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    if (!int_receive(cx, type, typmod, bytes, result))
        return false;
    result->integer = result->integer != 0;
    return true;
}

const Type type_bool = {
    .oid = 16,
    .name = "bool",
    .sql_name = "boolean",
    .storage = STORAGE_INT,
    .length = 1,
    .kind = 'b',
    .category = 'B',
    .preferred = true,
    .array = &type_bool_array,
    .input = bool_input,
    .output = bool_output,
    .receive = bool_receive,
    .send = int_send,
    .compare = int_compare,
    .hash = int_hash,
};
