#include "engine/functions/window.h"
#include "engine/functions/registry.h"

#define WINDOW(kind) .window = (&(const WindowFunction){kind})
#define NEIGHBOUR(name, kind)                                                                                       \
    {name, {&type_anyelement}, &type_anyelement, INFALLIBLE, WINDOW(kind)},                                         \
        {name, {&type_anyelement, &type_int4}, &type_anyelement, INFALLIBLE, WINDOW(kind)},                         \
    {                                                                                                               \
        name, {&type_anycompatible, &type_int4, &type_anycompatible}, &type_anycompatible, INFALLIBLE, WINDOW(kind) \
    }

static const Function functions[] = {
    {"row_number", {0}, &type_int8, INFALLIBLE, WINDOW(WINDOW_ROW_NUMBER)},
    {"rank", {0}, &type_int8, INFALLIBLE, WINDOW(WINDOW_RANK)},
    {"dense_rank", {0}, &type_int8, INFALLIBLE, WINDOW(WINDOW_DENSE_RANK)},
    {"percent_rank", {0}, &type_float8, INFALLIBLE, WINDOW(WINDOW_PERCENT_RANK)},
    {"cume_dist", {0}, &type_float8, INFALLIBLE, WINDOW(WINDOW_CUME_DIST)},
    {"ntile", {&type_int4}, &type_int4, WINDOW(WINDOW_NTILE)},
    NEIGHBOUR("lag", WINDOW_LAG),
    NEIGHBOUR("lead", WINDOW_LEAD),
    {"first_value", {&type_anyelement}, &type_anyelement, INFALLIBLE, WINDOW(WINDOW_FIRST_VALUE)},
    {"last_value", {&type_anyelement}, &type_anyelement, INFALLIBLE, WINDOW(WINDOW_LAST_VALUE)},
    {"nth_value", {&type_anyelement, &type_int4}, &type_anyelement, WINDOW(WINDOW_NTH_VALUE)},
};

const FunctionFamily window_family = {"Window functions", FAMILY_FUNCTIONS(functions)};
