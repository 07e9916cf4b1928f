/* Time zones, from the system's tzdata or from a POSIX rule. Wherever a zone is taken, NULL is UTC.
 * Offsets are seconds east of Greenwich. Instants here are seconds from 2000-01-01 in UTC. */
#pragma once
#include "engine/types/formatting.h"
#include "engine/types/time/calendar.h"

typedef struct ZoneState {
    int32_t offset;
    bool is_dst;
    const char *abbreviation;
} ZoneState;

/* A zone's state, and instants around the one asked about for which it holds: from <= instant < until. */
typedef struct ZonePeriod {
    ZoneState state;
    int64_t from, until;
} ZonePeriod;

/* A zone of tzdata, in any letter case, or a POSIX rule such as EST5EDT or UTC+3. NULL, with no error, if the name is
 * neither. What these three return lasts at least as long as cx->arena. */
const TimeZone *zone_named(Context *cx, Text name);
/* What an abbreviation such as PST stands for, in the session's zone or else by convention; NULL if nothing. */
const TimeZone *zone_abbreviated(Context *cx, Text abbreviation);
const TimeZone *zone_fixed(Context *cx, int32_t offset);
/* An abbreviation or a name, as AT TIME ZONE takes it. NULL after 22023. */
const TimeZone *zone_resolve(Context *cx, Text text);
/* zone_named(), for the life of the process. */
const TimeZone *zone_named_lasting(Context *cx, Text name);

const char *zone_name(const TimeZone *zone);
bool zone_is_fixed(const TimeZone *zone);
ZonePeriod zone_period(const TimeZone *zone, int64_t instant);
/* The offset for a time on the zone's clocks. One that they skip or repeat is read as standard time would be. */
int32_t zone_offset_of_local(const TimeZone *zone, int64_t local_seconds);

static inline ZoneState zone_state_at(const TimeZone *zone, int64_t timestamptz)
{
    return zone_period(zone, floor_divide(timestamptz, MICROS_PER_SECOND)).state;
}

/* These take finite timestamps. A result may lie a little outside their range. */
static inline int64_t zone_to_local(const TimeZone *zone, int64_t timestamptz)
{
    return zone ? timestamptz + zone_state_at(zone, timestamptz).offset * MICROS_PER_SECOND : timestamptz;
}

static inline int64_t zone_to_utc(const TimeZone *zone, int64_t local)
{
    return zone ? local - zone_offset_of_local(zone, floor_divide(local, MICROS_PER_SECOND)) * MICROS_PER_SECOND
                : local;
}

/* The names of tzdata, in order, and the conventional abbreviations. NULL past the last. */
const char *zone_name_at(size_t index);
const char *zone_abbreviation_at(size_t index);
