/* The functions that only a window can compute. The executor defines them, since each reads other rows. */
#pragma once

typedef struct WindowFunction {
    enum {
        WINDOW_ROW_NUMBER,
        WINDOW_RANK,
        WINDOW_DENSE_RANK,
        WINDOW_PERCENT_RANK,
        WINDOW_CUME_DIST,
        WINDOW_NTILE,
        WINDOW_LAG, /* from here on, each gives an argument's value in some row */
        WINDOW_LEAD,
        WINDOW_FIRST_VALUE,
        WINDOW_LAST_VALUE,
        WINDOW_NTH_VALUE,
    } kind;
} WindowFunction;
