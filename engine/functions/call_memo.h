/* What a call derives from an argument that seldom changes, such as a compiled pattern. */
#pragma once
#include "engine/functions/function.h"

/* Builds in `arena`, which lasts as long as the result is remembered, as does `key`. NULL after an error. */
typedef void *(*Derive)(Call *call, Arena *arena, Text key, uint32_t variant);

/* derive()'s result for this key and variant, valid until the next use. Takes over call->memo. */
void *call_memo(Call *call, Text key, uint32_t variant, Derive derive);
