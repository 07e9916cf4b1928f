/* The session's pseudo-random numbers: xoroshiro128** (Blackman and Vigna), as in PostgreSQL, so that setseed()
 * gives the same sequence. Not for secrets. */
#pragma once
#include "engine/functions/function.h"

/* All zeros is not yet seeded. */
typedef struct Random {
    uint64_t state[2];
} Random;

/* The generator for a VOLATILE call, seeded from the system if need be. */
Random *random_of(Call *call);
/* From 0 to `most`, both included. */
uint64_t random_up_to(Random *random, uint64_t most);
