/* The constructors of range types that are made at run time. */
#pragma once
#include "engine/functions/function.h"

enum { RANGE_CONSTRUCTOR_COUNT = 2 };

/* That many functions, named after a range or multirange type. */
const Function *range_constructors_make(Arena *arena, const Type *type);
