#include "engine/types/formatting.h"
#include "engine/types/number_text.h"
#include "engine/types/time/datetime.h"
#include "engine/types/time/interval.h"
#include <math.h>
#include <strings.h>
#include <time.h>

int64_t timestamp_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return UNIX_EPOCH_TIMESTAMP + now.tv_sec * MICROS_PER_SECOND + now.tv_nsec / 1000;
}

static const char *fail_setting(Context *cx, const char *name, const char *value)
{
    return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid value for parameter \"%s\": \"%s\"", name, value);
}

/* A number of hours or an interval, which count eastward. */
static bool read_offset(Context *cx, const char *value, double *seconds)
{
    const char *open = strchr(value, '\''), *close = strrchr(value, '\'');
    if (strncasecmp(value, "interval", strlen("interval")) != 0 || open == close) {
        bool is_number = float8_parse(text_trim(text_of(value)), seconds) == PARSE_OK;
        *seconds *= 3600;
        return is_number;
    }
    Interval interval;
    if (!interval_parse(cx, (Text){open + 1, (size_t)(close - open - 1)}, INTERVAL_HOUR, &interval))
        return false;
    *seconds = (double)interval.microseconds / MICROS_PER_SECOND;
    return !interval.months && !interval.days;
}

/* <+05:30>-05:30 */
static Text rule_of_offset(Context *cx, int32_t offset)
{
    Buffer rule = {cx->arena};
    buffer_add_char(&rule, '<');
    offset_print(offset, &rule);
    buffer_add_char(&rule, '>');
    size_t sign = rule.length;
    offset_print(offset, &rule);
    rule.data[sign] = offset < 0 ? '+' : '-';
    return buffer_text(&rule);
}

const char *formatting_set_time_zone(Context *cx, Formatting *formatting, const char *value)
{
    double seconds = 0;
    bool is_offset = read_offset(cx, value, &seconds);
    if (is_offset && !(fabs(seconds) < 7 * SECONDS_PER_DAY))
        return fail_setting(cx, "TimeZone", value);
    const TimeZone *zone = zone_named_lasting(cx, is_offset ? rule_of_offset(cx, (int32_t)seconds) : text_of(value));
    if (!zone)
        return fail_setting(cx, "TimeZone", value);
    formatting->zone = strcmp(zone_name(zone), "UTC") == 0 ? NULL : zone;
    return zone_name(zone);
}

static int find_word(Text word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_is_word(word, words[i]))
            return (int)i;
    return -1;
}

/* Takes a choice, unless it is -1. False if another was taken before. */
static bool choose(int *chosen, int choice)
{
    bool agrees = choice < 0 || *chosen < 0 || *chosen == choice;
    *chosen = choice < 0 ? *chosen : choice;
    return agrees;
}

const char *formatting_set_date_style(Context *cx, Formatting *formatting, const char *value)
{
    static const char *const styles[] = {"ISO", "Postgres", "SQL", "German"};
    static const char *const orders[] = {"MDY", "DMY",     "YMD",      "US",  "Euro",
                                         "YMD", "NonEuro", "European", "YMD", "NonEuropean"};
    int style = -1, order = -1;
    bool use_defaults = false;
    char *rest = arena_string(cx->arena, value);
    for (const char *item; *value && (item = strsep(&rest, ","));) {
        Text word = text_trim(text_of(item));
        int new_style = find_word(word, styles, COUNT_OF(styles)),
            new_order = find_word(word, orders, COUNT_OF(orders));
        if (text_is_word(word, "default"))
            use_defaults = true;
        else if ((new_style < 0 && new_order < 0) || !choose(&style, new_style) ||
                 !choose(&order, new_order % (DATE_ORDER_YMD + 1)))
            return fail_setting(cx, "DateStyle", value);
    }
    if (order < 0 && style == DATE_STYLE_GERMAN)
        order = DATE_ORDER_DMY;
    if (style >= 0 || use_defaults)
        formatting->date_style = (DateStyle)MAX(style, 0);
    if (order >= 0 || use_defaults)
        formatting->date_order = (DateOrder)MAX(order, 0);
    return format(cx, "%s, %s", styles[formatting->date_style], orders[formatting->date_order]);
}

const char *formatting_set_interval_style(Context *cx, Formatting *formatting, const char *value)
{
    static const char *const styles[] = {"postgres", "postgres_verbose", "sql_standard", "iso_8601"};
    int style = find_word(text_of(value), styles, COUNT_OF(styles));
    if (style < 0)
        return fail_setting(cx, "IntervalStyle", value);
    formatting->interval_style = (IntervalStyle)style;
    return styles[style];
}
