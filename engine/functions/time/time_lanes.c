#include "engine/functions/time/time_lanes.h"

bool time_lanes_finite(const Vector *vector, size_t n, Vector *finite)
{
    enum { MARGIN_DAYS = 8 };
    int64_t unit = vector->type == &type_date ? 1 : MICROS_PER_DAY;
    *finite = *vector;
    return lanes_within(finite, vector->constant ? 1 : n, (DATE_FIRST + MARGIN_DAYS) * unit,
                        (TIMESTAMP_LAST_DATE - MARGIN_DAYS) * unit);
}

/* Counted from a midnight before every timestamp, so that unsigned division rounds the right way. */
static inline uint64_t since_first(int64_t timestamp)
{
    return (uint64_t)timestamp - (uint64_t)TIMESTAMP_FIRST;
}

Vector time_lanes_dates(Arena *arena, const Vector *timestamps, size_t n)
{
    const int64_t *in = time_lanes_int64(arena, timestamps, n);
    int32_t *out = arena_lanes(arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        out[i] = (int32_t)(since_first(in[i]) / MICROS_PER_DAY) + DATE_FIRST;
    return vector_of_ints(NULL, out, sizeof(*out), timestamp_date(timestamps->min), timestamp_date(timestamps->max));
}

Vector time_lanes_times(Arena *arena, const Vector *timestamps, size_t n)
{
    const int64_t *in = time_lanes_int64(arena, timestamps, n);
    int64_t *out = arena_lanes(arena, n * sizeof(*out));
    for (size_t i = 0; i < n; i++)
        out[i] = (int64_t)(since_first(in[i]) % MICROS_PER_DAY);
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
    return time_lanes_measured(out, sizeof(*out), n);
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
    return time_lanes_measured(out, sizeof(*out), n);
}
