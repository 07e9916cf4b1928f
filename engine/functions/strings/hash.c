/* hashtext() and its kin. Applications derive advisory locks and shards from them, so the values are PostgreSQL's:
 * Bob Jenkins's lookup3 (public domain), little-endian, with the last word's low byte left clear. */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"

enum { BLOCK_BYTES = 12 };

static uint32_t rotate(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

static void mix(uint32_t *state)
{
    static const int turns[] = {4, 6, 8, 16, 19, 4};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        uint32_t *target = &state[i % 3], *source = &state[(i + 2) % 3];
        *target = (*target - *source) ^ rotate(*source, turns[i]);
        *source += state[(i + 1) % 3];
    }
}

static uint64_t finish(uint32_t *state)
{
    static const int turns[] = {14, 11, 25, 16, 4, 14, 24};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        uint32_t *target = &state[(i + 2) % 3], source = state[(i + 1) % 3];
        *target = (*target ^ source) - rotate(source, turns[i]);
    }
    return (uint64_t)state[1] << 32 | state[2];
}

static bool return_hash(Call *call, const Value *args, Text key, Value *result)
{
    uint32_t start = 0x9e3779b9 + (uint32_t)key.length + 3923095, state[] = {start, start, start};
    uint64_t seed = call->count > 1 ? (uint64_t)args[1].integer : 0;
    if (seed) {
        state[0] += (uint32_t)(seed >> 32);
        state[1] += (uint32_t)seed;
        mix(state);
    }
    size_t whole = key.length - key.length % BLOCK_BYTES;
    for (size_t at = 0; at < key.length; at++) {
        size_t place = at % BLOCK_BYTES;
        place += at >= whole && place >= 8;
        state[place / 4] += (uint32_t)(uint8_t)key.data[at] << 8 * (place % 4);
        if (at < whole && place + 1 == BLOCK_BYTES)
            mix(state);
    }
    uint64_t hash = finish(state);
    return return_int(call->count > 1 ? (int64_t)hash : (int32_t)hash, result);
}

static bool hash_text(Call *call, const Value *args, Value *result)
{
    return return_hash(call, args, args[0].text, result);
}

/* The halves are folded so that an integer hashes alike at every width. */
static bool hash_integer(Call *call, const Value *args, Value *result)
{
    int64_t integer = args[0].integer;
    uint32_t word = (uint32_t)(integer ^ (integer < 0 ? ~integer : integer) >> 32);
    const char bytes[] = {(char)word, (char)(word >> 8), (char)(word >> 16), (char)(word >> 24)};
    return return_hash(call, args, (Text){bytes, sizeof(bytes)}, result);
}

#define HASHES(id, row)                                                         \
    {"hash" #id, {&type_##id}, &type_int4, TOTAL, row},                         \
    {                                                                           \
        "hash" #id "extended", {&type_##id, &type_int8}, &type_int8, TOTAL, row \
    }

static const Function functions[] = {
    HASHES(text, hash_text),    HASHES(name, hash_text),    HASHES(bytea, hash_text),
    HASHES(int2, hash_integer), HASHES(int4, hash_integer), HASHES(int8, hash_integer),
};

const FunctionFamily string_hash_family = {"Hashes for locks and shards", FAMILY_FUNCTIONS(functions)};
