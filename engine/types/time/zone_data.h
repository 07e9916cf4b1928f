/* What a zone is made of, and the readers of its two sources. */
#pragma once
#include "engine/types/time/zone.h"

enum { ZONE_ABBREVIATION_SIZE = 64 };

/* When in a year the clocks change. */
typedef struct RuleDay {
    enum { RULE_NO_LEAP_DAY, RULE_DAY_OF_YEAR, RULE_WEEK_OF_MONTH } kind; /* Jn, n and Mm.w.d */
    int month, week, day;
    int32_t time;
} RuleDay;

/* The contents of a POSIX TZ string. */
typedef struct ZoneRule {
    char standard_name[ZONE_ABBREVIATION_SIZE], daylight_name[ZONE_ABBREVIATION_SIZE];
    int32_t standard_offset, daylight_offset;
    bool has_daylight;
    RuleDay start, end;
} ZoneRule;

bool zone_rule_parse(Text text, ZoneRule *rule);
ZonePeriod zone_rule_period(const ZoneRule *rule, int64_t instant);

typedef struct ZoneChange {
    int64_t instant;
    ZoneState state;
} ZoneChange;

struct TimeZone {
    const char *name;
    const ZoneChange *changes; /* in order; the first is at INT64_MIN */
    size_t change_count;
    const ZoneRule *rule; /* optional: holds from the last change on */
    /* If set, the zone stands for this abbreviation: its offset is what the abbreviation last meant there. */
    const char *abbreviation;
};

/* The zone of tzdata with this name, read once; NULL if there is none. */
const TimeZone *zone_from_tzdata(Text name);
/* The state that the abbreviation last stood for at that instant, or else first stood for after it; or NULL. */
const ZoneState *zone_find_abbreviation(const TimeZone *zone, Text abbreviation, int64_t instant);
