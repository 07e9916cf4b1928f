/* The state of an aggregate that joins texts. */
#pragma once
#include "engine/functions/strings/strings.h"

typedef struct Joined {
    Buffer text;
} Joined;

static inline bool joined_is_empty(const Joined *joined)
{
    return !joined->text.arena;
}

static inline Text joined_text(const Joined *joined)
{
    return buffer_text(&joined->text);
}

static inline bool joined_append(Call *call, Joined *joined, Text delimiter, Text text)
{
    if (!joined_is_empty(joined))
        buffer_add_text(&joined->text, delimiter);
    joined->text.arena = call->memo_arena;
    buffer_add_text(&joined->text, text);
    return joined->text.length <= TEXT_MAX_LENGTH || check_text_length(call->cx, joined->text.length);
}
