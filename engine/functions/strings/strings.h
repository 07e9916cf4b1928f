/* What the functions on text and bytea share. */
#pragma once
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/utf8.h"

/* Where `needle` first occurs, or NULL. An empty needle is not allowed. */
const char *text_find(Text haystack, Text needle);
/* A mask of the texts that may hold the needle, from one pass over them all if they lie end to end. */
const uint64_t *texts_that_may_hold(Arena *arena, const Value *texts, size_t n, Text needle);

static inline const char *text_end(Text text)
{
    return text.length ? text.data + text.length : text.data;
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline Text text_after(Text text, size_t bytes)
{
    return (Text){bytes ? text.data + bytes : text.data, text.length - bytes};
}

static inline Text text_before(Text text, size_t bytes)
{
    return (Text){text.data, bytes};
}

static inline bool text_starts_with(Text text, Text prefix)
{
    return text.length >= prefix.length && (prefix.length == 0 || (text.data[0] == prefix.data[0] &&
                                                                   memcmp(text.data, prefix.data, prefix.length) == 0));
}

/* Copies the text to `out`, and returns the place after it. */
static inline char *text_put(char *out, Text text)
{
    return text.length ? mempcpy(out, text.data, text.length) : out;
}

/* Whether the call is of a function's bytea overload, which counts bytes where the other counts characters. */
static inline bool call_is_binary(const Call *call)
{
    return call->function->args[0] == &type_bytea;
}

/* Fails with 54000 for more than a value can hold. */
MUST_USE bool check_text_length(Context *cx, size_t length);
/* Makes *result this many bytes in cx->arena, and returns them to be filled. NULL after an error. */
char *result_allocate(Call *call, size_t length, Value *result);

static inline bool return_text(Text text, Value *result)
{
    *result = value_text(text);
    return true;
}

static inline bool return_buffer(Call *call, const Buffer *buffer, Value *result)
{
    *result = value_text(buffer_text(buffer));
    return buffer->length <= TEXT_MAX_LENGTH || check_text_length(call->cx, buffer->length);
}

/* An argument in its type's text form. */
MUST_USE bool argument_text(Call *call, const Value *args, size_t place, Text *text);

/* A kernel's argument as Values, whatever its form. */
typedef struct ArgValues {
    const Value *values;
    size_t stride; /* 0 for a constant */
} ArgValues;

ArgValues arg_values(Arena *arena, const Vector *vector, size_t n);

static inline Value arg_at(ArgValues arg, size_t row)
{
    return arg.values[row * arg.stride];
}

/* Whether the texts lie end to end in memory, as those of a stored column do; `run` is then all of them.
 * Its length is their total in any case. */
bool texts_in_one_run(const Value *texts, size_t n, Text *run);
/* The same run, or else a copy of the texts that is one. */
Text texts_as_run(Arena *arena, const Value *texts, size_t n);
