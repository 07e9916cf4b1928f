/* A column of values in their text or binary form, for whatever sends rows out of the engine. */
#pragma once
#include "engine/types/charset.h"
#include "engine/vector/vector.h"

/* Each row's bytes, in cx->arena or pointing into the vector; NULL after an error. A NULL row's are empty. */
const Text *vector_render(Context *cx, const Vector *vector, size_t n, bool binary);
/* The same with its text in a client's charset, which is NULL for UTF-8. */
const Text *vector_render_in(Context *cx, const Charset *charset, const Vector *vector, size_t n, bool binary);
