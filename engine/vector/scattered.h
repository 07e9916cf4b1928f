/* Reading an array at the places in a list. A processor looks only a few dozen rows ahead, which hides less than half
 * of the wait for main memory, so such loops prefetch when the places are far apart. */
#pragma once
#include "engine/base/base.h"

enum {
    PREFETCH_ROWS = 128,    /* between a prefetch and its use */
    CACHED_BYTES = 2 << 20, /* an array no larger is taken to stay in a core's cache */
};

/* Judges by a few of them, of which any may be -1 for none. `size` is that of an element. */
static inline bool places_are_scattered(const uint32_t *places, size_t n, size_t size)
{
    enum { SAMPLES = 8 };
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; n > PREFETCH_ROWS && i < SAMPLES; i++) {
        uint32_t place = places[i * (n / SAMPLES)];
        low = MIN(low, place);
        high = place == UINT32_MAX ? high : MAX(high, place);
    }
    return high > low && (high - low) * size > CACHED_BYTES;
}

/* Runs the statement for each `i` below n, having prefetched array[places[i]] where that helps. */
#define FOR_EACH_PLACE(i, array, places, n, ...)                                                               \
    do {                                                                                                       \
        size_t i = 0, prefetched_ = places_are_scattered(places, n, sizeof(*(array))) ? (n)-PREFETCH_ROWS : 0; \
        for (; i < prefetched_; i++) {                                                                         \
            __builtin_prefetch(&(array)[(int32_t)(places)[i + PREFETCH_ROWS]]);                                \
            __VA_ARGS__;                                                                                       \
        }                                                                                                      \
        _Pragma("GCC unroll 8") for (; i < (n); i++)                                                           \
        {                                                                                                      \
            __VA_ARGS__;                                                                                       \
        }                                                                                                      \
    } while (0)
