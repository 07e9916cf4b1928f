/* Making and reading UUIDs (RFC 9562). */
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"
#include "engine/types/formatting.h"
#include "engine/types/time/calendar.h"
#include <openssl/rand.h>

enum { VERSION_BYTE = 6, VARIANT_BYTE = 8, STANDARD_VARIANT = 0x80, VARIANT_BITS = 0xc0 };

static void mark(Value *uuid, int version)
{
    uuid->bytes[VERSION_BYTE] = (uint8_t)(version << 4 | (uuid->bytes[VERSION_BYTE] & 0x0f));
    uuid->bytes[VARIANT_BYTE] = (uint8_t)(STANDARD_VARIANT | (uuid->bytes[VARIANT_BYTE] & ~VARIANT_BITS));
}

/* Random bytes are drawn for many rows at once. */
typedef struct Generator {
    Value random[256];
    size_t left;
} Generator;

static bool draw(Call *call, Value *uuid)
{
    Generator *generator = call->memo = call->memo ? call->memo : NEW(call->memo_arena, Generator);
    if (generator->left == 0) {
        if (RAND_bytes((unsigned char *)generator->random, sizeof(generator->random)) != 1)
            return fail(call->cx, SQLSTATE_INTERNAL_ERROR, "could not generate random values");
        generator->left = COUNT_OF(generator->random);
    }
    return return_value(generator->random[--generator->left], uuid);
}

static bool version_4(Call *call, const Value *args, Value *result)
{
    if (!draw(call, result))
        return false;
    mark(result, 4);
    return true;
}

/* A version 7 counts 4096ths of a millisecond since 1970, in 60 bits. */
enum { TICK_BITS = 12, TIME_BITS = 60 };

static Int128 ticks_of(int64_t timestamp)
{
    return ((Int128)timestamp - UNIX_EPOCH_TIMESTAMP) * (1 << TICK_BITS) / 1000;
}

/* Later than every earlier call's. */
static int64_t next_tick(int64_t now)
{
    static _Atomic int64_t latest;
    int64_t seen = latest, next;
    do
        next = MAX((int64_t)ticks_of(now), seen + 1);
    while (!atomic_compare_exchange_weak(&latest, &seen, next));
    return next;
}

static bool version_7(Call *call, const Value *args, Value *result)
{
    Value now = value_int(timestamp_now()), shifted = now;
    if (call->count) {
        Call add = *call;
        add.function = FUNCTION_FOR("timestamptz_pl_interval", &type_timestamptz, &type_interval);
        add.types = add.function->args;
        add.count = 2;
        add.result_type = &type_timestamptz;
        if (!add.function->row(&add, (Value[]){now, args[0]}, &shifted))
            return false;
    }
    Int128 ticks = next_tick(now.integer) + ticks_of(shifted.integer) - ticks_of(now.integer);
    if (ticks >> TIME_BITS)
        return fail(call->cx, SQLSTATE_DATETIME_FIELD_OVERFLOW, "timestamp out of range for UUID version 7");
    if (!draw(call, result))
        return false;
    uint64_t first_half = __builtin_bswap64((uint64_t)(ticks >> TICK_BITS) << 16 | ((uint64_t)ticks & 0xfff));
    memcpy(result->bytes, &first_half, sizeof(first_half));
    mark(result, 7);
    return true;
}

/* -1 for a variant that has no versions. */
static int version_of(Value uuid)
{
    return (uuid.bytes[VARIANT_BYTE] & VARIANT_BITS) == STANDARD_VARIANT ? uuid.bytes[VERSION_BYTE] >> 4 : -1;
}

static bool extract_version(Call *call, const Value *args, Value *result)
{
    return version_of(args[0]) < 0 ? call_return_null(call) : return_int(version_of(args[0]), result);
}

static bool extract_timestamp(Call *call, const Value *args, Value *result)
{
    const int64_t gregorian_reform = UNIX_EPOCH_TIMESTAMP - 12219292800 * INT64_C(1000000);
    uint64_t half = (uint64_t)read_big_endian((const char *)args[0].bytes, 8);
    if (version_of(args[0]) == 7)
        return return_int(UNIX_EPOCH_TIMESTAMP + (int64_t)(half >> 16) * 1000, result);
    if (version_of(args[0]) != 1)
        return call_return_null(call);
    uint64_t tenths_of_microseconds = (half & 0xfff) << 48 | (half >> 16 & 0xffff) << 32 | half >> 32;
    return return_int(gregorian_reform + (int64_t)(tenths_of_microseconds / 10), result);
}

static const Function functions[] = {
    {"gen_random_uuid", {0}, &type_uuid, STRICT | VOLATILE, version_4},
    {"uuidv4", {0}, &type_uuid, STRICT | VOLATILE, version_4},
    {"uuidv7", {0}, &type_uuid, STRICT | VOLATILE, version_7},
    {"uuidv7",
     {&type_interval},
     &type_uuid,
     STRICT | VOLATILE,
     version_7,
     .arg_names = (const char *const[]){"shift", NULL}},
    {"uuid_extract_version", {&type_uuid}, &type_int2, TOTAL, extract_version},
    {"uuid_extract_timestamp", {&type_uuid}, &type_timestamptz, TOTAL, extract_timestamp},
};

const FunctionFamily uuids_family = {"UUIDs", FAMILY_FUNCTIONS(functions)};
