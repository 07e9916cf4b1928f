/* A column of values in their text or binary form, for whatever sends rows out of the engine. */
#pragma once
#include "engine/vector/vector.h"

/* Each row's bytes, in cx->arena or pointing into the vector; NULL after an error. A NULL row's are empty. */
const Text *vector_render(Context *cx, const Vector *vector, size_t n, bool binary);
