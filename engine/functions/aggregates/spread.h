/* The six names for a variance or a standard deviation. A row's `data` is a Spread. */
#pragma once
#include "engine/functions/function.h"

typedef struct Spread {
    bool of_sample, is_deviation;
} Spread;

/* clang-format off */
#define SPREAD_FUNCTION(name, argument, result, how, ...) \
    {name, {&(argument)}, &(result), STRICT, .aggregate = &(how), .data = &(const Spread){__VA_ARGS__}}
#define SPREAD_FUNCTIONS(...)                                \
    SPREAD_FUNCTION("var_pop", __VA_ARGS__, false, false),   \
    SPREAD_FUNCTION("var_samp", __VA_ARGS__, true, false),   \
    SPREAD_FUNCTION("variance", __VA_ARGS__, true, false),   \
    SPREAD_FUNCTION("stddev_pop", __VA_ARGS__, false, true), \
    SPREAD_FUNCTION("stddev_samp", __VA_ARGS__, true, true), \
    SPREAD_FUNCTION("stddev", __VA_ARGS__, true, true)
/* clang-format on */
