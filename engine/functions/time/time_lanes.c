#include "engine/functions/time/time_lanes.h"
#include "engine/base/cpu.h"

bool time_lanes_finite(const Vector *vector, size_t n, Vector *finite)
{
    enum { MARGIN_DAYS = 8 };
    int64_t unit = vector->type == &type_date ? 1 : MICROS_PER_DAY;
    *finite = *vector;
    return lanes_within(finite, vector->constant ? 1 : n, (DATE_FIRST + MARGIN_DAYS) * unit,
                        (TIMESTAMP_LAST_DATE - MARGIN_DAYS) * unit);
}

/* Vector units cannot divide 64-bit integers. A day is 2^13 times an odd number, so a shift leaves a dividend that a
 * double holds exactly, whose quotient is never rounded up to a whole number. Counting from a midnight before every
 * timestamp makes truncation round the right way. */
INLINE int32_t date_of(int64_t timestamp)
{
    enum { SHIFT = 13 };
    const uint64_t two_to_52 = 0x4330000000000000U;
    uint64_t bits = ((uint64_t)timestamp - (uint64_t)TIMESTAMP_FIRST) >> SHIFT | two_to_52;
    double dividend;
    memcpy(&dividend, &bits, sizeof(dividend));
    return (int32_t)((dividend - 0x1p52) / (double)(MICROS_PER_DAY >> SHIFT)) + DATE_FIRST;
}

KERNEL(void, dates_of, (int32_t *restrict out, const int64_t *timestamps, size_t n), (out, timestamps, n))
{
    for (size_t i = 0; i < n; i++)
        out[i] = date_of(timestamps[i]);
}

KERNEL(void, times_of, (int64_t *restrict out, const int64_t *timestamps, size_t n), (out, timestamps, n))
{
    for (size_t i = 0; i < n; i++)
        out[i] = timestamps[i] - date_of(timestamps[i]) * MICROS_PER_DAY;
}

Vector time_lanes_dates(Arena *arena, const Vector *timestamps, size_t n)
{
    int32_t *out = arena_lanes(arena, n * sizeof(*out));
    dates_of(out, time_lanes_int64(arena, timestamps, n), n);
    return vector_of_ints(NULL, out, sizeof(*out), timestamp_date(timestamps->min), timestamp_date(timestamps->max));
}

Vector time_lanes_times(Arena *arena, const Vector *timestamps, size_t n)
{
    int64_t *out = arena_lanes(arena, n * sizeof(*out));
    times_of(out, time_lanes_int64(arena, timestamps, n), n);
    return vector_of_ints(NULL, out, sizeof(*out), 0, MICROS_PER_DAY - 1);
}

Vector time_lanes_midnights(Arena *arena, const Vector *dates, size_t n)
{
    Vector day = lanes_constant(&(int64_t){MICROS_PER_DAY}), midnights;
    bool fits = lanes_multiply(arena, dates, &day, n, &midnights);
    assert(fits);
    (void)fits;
    return midnights;
}

/* Remembers periods of a zone, so that rows in no order still seldom search it. */
enum { CACHE_SLOTS = 512, SLOT_BITS = 21 }; /* a slot serves about 24 days */
typedef struct PeriodCache {
    const TimeZone *zone;
    struct {
        int64_t from, until, offset;
    } slots[CACHE_SLOTS];
} PeriodCache;

/* The offset at that instant, in microseconds. False if it changes within `margin` seconds. */
static inline bool cached_offset(PeriodCache *cache, int64_t timestamp, int64_t margin, int64_t *offset)
{
    int64_t instant = floor_divide(timestamp, MICROS_PER_SECOND);
    __auto_type slot = &cache->slots[(uint64_t)instant >> SLOT_BITS & (CACHE_SLOTS - 1)];
    if (UNLIKELY(instant < slot->from || instant >= slot->until)) {
        ZonePeriod period = zone_period(cache->zone, instant);
        slot->from = period.from;
        slot->until = period.until;
        slot->offset = period.state.offset * MICROS_PER_SECOND;
    }
    *offset = slot->offset;
    return instant - margin >= slot->from && instant + margin < slot->until;
}

Vector time_lanes_to_local(Arena *arena, const TimeZone *zone, const Vector *timestamps, size_t n)
{
    if (!zone)
        return *timestamps;
    PeriodCache cache = {zone};
    const int64_t *in = time_lanes_int64(arena, timestamps, n);
    int64_t *out = arena_lanes(arena, n * sizeof(*out)), offset;
    for (size_t i = 0; i < n; i++) {
        cached_offset(&cache, in[i], 0, &offset);
        out[i] = in[i] + offset;
    }
    return vector_of_measured_ints(NULL, out, sizeof(*out), n);
}

Vector time_lanes_to_utc(Arena *arena, const TimeZone *zone, const Vector *timestamps, size_t n)
{
    if (!zone)
        return *timestamps;
    PeriodCache cache = {zone};
    const int64_t *in = time_lanes_int64(arena, timestamps, n);
    int64_t *out = arena_lanes(arena, n * sizeof(*out)), offset;
    for (size_t i = 0; i < n; i++)
        out[i] = cached_offset(&cache, in[i], SECONDS_PER_DAY, &offset) ? in[i] - offset : zone_to_utc(zone, in[i]);
    return vector_of_measured_ints(NULL, out, sizeof(*out), n);
}
