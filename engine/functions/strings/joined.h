/* The state of an aggregate that joins texts. Each follows its own delimiter, so that states can be merged, and the
 * first delimiter is dropped at the end. */
#pragma once
#include "engine/functions/strings/strings.h"

typedef struct Joined {
    Buffer text;
    size_t first_delimiter;
} Joined;

static inline bool joined_is_empty(const Joined *joined)
{
    return !joined->text.arena;
}

static inline Text joined_text(const Joined *joined)
{
    return text_after(buffer_text(&joined->text), joined->first_delimiter);
}

static inline bool joined_append(Call *call, Joined *joined, Text delimiter, Text text)
{
    if (joined_is_empty(joined))
        joined->first_delimiter = delimiter.length;
    joined->text.arena = call->memo_arena;
    buffer_add_text(&joined->text, delimiter);
    buffer_add_text(&joined->text, text);
    return joined->text.length <= TEXT_MAX_LENGTH || check_text_length(call->cx, joined->text.length);
}
