#include "engine/types/time/zone_data.h"
#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>

static const ZoneChange always_utc = {INT64_MIN, {0, false, "UTC"}};
static const TimeZone utc = {"UTC", &always_utc, 1};

/* A zone that is only a rule. */
typedef struct RuleZone {
    TimeZone zone;
    ZoneRule rule;
    ZoneChange changes[2]; /* both at INT64_MIN: they only make its abbreviations known */
    struct RuleZone *next;
    char name[];
} RuleZone;

static const TimeZone *read_rule_zone(RuleZone *made, Text name)
{
    for (size_t i = 0; i < name.length; i++)
        made->name[i] = (char)toupper((unsigned char)name.data[i]);
    const ZoneRule *rule = &made->rule;
    if (!zone_rule_parse((Text){made->name, name.length}, &made->rule))
        return NULL;
    made->changes[0] = (ZoneChange){INT64_MIN, {rule->standard_offset, false, rule->standard_name}};
    made->changes[1] = (ZoneChange){INT64_MIN, {rule->daylight_offset, true, rule->daylight_name}};
    made->zone = (TimeZone){made->name, made->changes, rule->has_daylight ? 2 : 1, rule};
    return &made->zone;
}

static const TimeZone *listed_zone(Text name)
{
    return text_is_word(name, "utc") ? &utc : zone_from_tzdata(name);
}

const TimeZone *zone_named(Context *cx, Text name)
{
    const TimeZone *zone = listed_zone(name);
    return zone ? zone : read_rule_zone(arena_zeroed(cx->arena, sizeof(RuleZone) + name.length + 1), name);
}

/* Rules are kept for good, so only so many different ones are accepted. */
static const TimeZone *keep_rule_zone(const char *name)
{
    enum { MOST_KEPT = 10000 };
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static RuleZone *kept;
    pthread_mutex_lock(&lock);
    size_t count = 0;
    RuleZone *found = kept;
    for (; found && strcmp(found->name, name) != 0; found = found->next)
        count++;
    if (!found && count < MOST_KEPT && (found = calloc(1, sizeof(RuleZone) + strlen(name) + 1))) {
        read_rule_zone(found, text_of(name));
        found->next = kept;
        kept = found;
    }
    pthread_mutex_unlock(&lock);
    return found ? &found->zone : NULL;
}

const TimeZone *zone_named_lasting(Context *cx, Text name)
{
    enum { LONGEST_RULE = 255 };
    const TimeZone *zone = zone_named(cx, name);
    if (!zone || zone == listed_zone(name))
        return zone;
    return name.length <= LONGEST_RULE ? keep_rule_zone(zone->name) : NULL;
}

const TimeZone *zone_fixed(Context *cx, int32_t offset)
{
    return MAKE(cx->arena, TimeZone, "", MAKE(cx->arena, ZoneChange, INT64_MIN, {offset, false, ""}), 1);
}

const TimeZone *zone_resolve(Context *cx, Text text)
{
    const TimeZone *zone = zone_abbreviated(cx, text);
    if (zone || (zone = zone_named(cx, text)))
        return zone;
    return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "time zone \"%.*s\" not recognized", TEXT_ARGS(text));
}

const char *zone_name(const TimeZone *zone)
{
    return (zone ? zone : &utc)->name;
}

bool zone_is_fixed(const TimeZone *zone)
{
    if (!zone)
        return true;
    for (size_t i = 1; i < zone->change_count; i++)
        if (zone->changes[i].state.offset != zone->changes[0].state.offset)
            return false;
    return !zone->rule || !zone->rule->has_daylight;
}

/* The last change at or before the instant. */
static size_t change_at(const TimeZone *zone, int64_t instant)
{
    size_t low = 0;
    for (size_t count = zone->change_count; count > 1; count -= count / 2)
        low += zone->changes[low + count / 2].instant <= instant ? count / 2 : 0;
    return low;
}

const ZoneState *zone_find_abbreviation(const TimeZone *zone, Text abbreviation, int64_t instant)
{
    size_t latest = change_at(zone, instant);
    for (size_t step = 0; step < zone->change_count; step++) {
        const ZoneState *state = &zone->changes[step <= latest ? latest - step : step].state;
        if (text_is_word(abbreviation, state->abbreviation))
            return state;
    }
    return NULL;
}

ZonePeriod zone_period(const TimeZone *zone, int64_t instant)
{
    zone = zone ? zone : &utc;
    const ZoneChange *change = &zone->changes[change_at(zone, instant)];
    bool is_last = change == &zone->changes[zone->change_count - 1];
    ZonePeriod period = {change->state, change->instant, is_last ? INT64_MAX : change[1].instant};
    if (is_last && zone->rule) {
        period = zone_rule_period(zone->rule, instant);
        period.from = MAX(period.from, change->instant);
    }
    const ZoneState *meant =
        zone->abbreviation ? zone_find_abbreviation(zone, text_of(zone->abbreviation), instant) : NULL;
    if (meant)
        period.state = *meant;
    return period;
}

int32_t zone_offset_of_local(const TimeZone *zone, int64_t local_seconds)
{
    if (zone && zone->abbreviation) { /* the zone's own clocks say which instant is meant, even in a gap */
        TimeZone clocks = *zone;
        clocks.abbreviation = NULL;
        int32_t offset = zone_offset_of_local(&clocks, local_seconds);
        const ZoneState *meant = zone_find_abbreviation(zone, text_of(zone->abbreviation), local_seconds - offset);
        return meant ? meant->offset : offset;
    }
    ZonePeriod before = zone_period(zone, local_seconds - SECONDS_PER_DAY);
    if (before.until > local_seconds + SECONDS_PER_DAY)
        return before.state.offset;
    /* Near a change, the later offset holds as soon as the time can be read with it. */
    int32_t after = zone_period(zone, before.until).state.offset;
    return local_seconds - after >= before.until ? after : before.state.offset;
}
