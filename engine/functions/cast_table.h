/* A family of casts, each of which is also a function named after its target: float8(integer).
 * List them as X(source, target, context, flags, row function, kernel), and expand the list with each of these. */
#pragma once
#include "engine/functions/registry.h"

#define CAST_INDEX(source, target, ...) source##_as_##target,
#define CAST_FUNCTION(source, target, context, flags, row, cast_kernel) \
    {#target, {&type_##source}, &type_##target, flags, row, .kernel = (cast_kernel)},
/* The table of functions must be called `functions`. */
#define CAST_ENTRY(source, target, context, ...) \
    {&type_##source, &type_##target, context, &functions[source##_as_##target]},
