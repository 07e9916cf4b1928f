/* Hashes for tables in memory. Every bit of a result is well mixed. Not stable across versions: never store one. */
#pragma once
#include "engine/base/base.h"

static inline uint64_t hash_int(uint64_t x)
{
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 32);
}

static inline uint64_t hash_combine(uint64_t so_far, uint64_t next)
{
    return ((so_far << 23 | so_far >> 41) * 0x9e3779b97f4a7c15U) ^ next;
}

uint64_t hash_bytes(const void *bytes, size_t length);
