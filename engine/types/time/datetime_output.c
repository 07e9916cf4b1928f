#include "engine/types/time/datetime.h"
#include "engine/types/time/datetime_iso.h"
#include "engine/types/time/units.h"
#include <stdlib.h>

static void print_infinity(int64_t value, Buffer *out)
{
    buffer_add_string(out, value < 0 ? "-infinity" : "infinity");
}

static void print_era(CivilDate date, Buffer *out)
{
    if (date.year <= 0)
        buffer_add_text(out, TEXT(" BC"));
}

static void print_civil(DateStyle style, DateOrder order, CivilDate date, Buffer *out)
{
    if (LIKELY(style == DATE_STYLE_ISO)) {
        char *end = iso_write_date(buffer_reserve(out, ISO_MAX_LENGTH), date);
        out->length = (size_t)(end - out->data);
        return;
    }
    char separator = style == DATE_STYLE_SQL ? '/' : style == DATE_STYLE_GERMAN ? '.' : '-';
    bool day_first = style == DATE_STYLE_GERMAN || order == DATE_ORDER_DMY;
    buffer_printf(out, "%02d%c%02d%c%04d", day_first ? date.day : date.month, separator,
                  day_first ? date.month : date.day, separator, year_of_era(date.year));
}

void date_print(const Formatting *formatting, int64_t date, Buffer *out)
{
    if (date_is_infinite(date)) {
        print_infinity(date, out);
        return;
    }
    CivilDate civil = civil_from_date(date);
    print_civil(formatting->date_style, formatting->date_order, civil, out);
    print_era(civil, out);
}

void time_print(int64_t time, Buffer *out)
{
    char *end = iso_write_time(buffer_reserve(out, ISO_MAX_LENGTH), time);
    out->length = (size_t)(end - out->data);
}

static void print_offset_part(char before, int number, Buffer *out)
{
    buffer_add_char(out, before);
    if (number >= 100)
        buffer_add_char(out, (char)('0' + number / 100));
    buffer_add(out, (char[]){(char)('0' + number / 10 % 10), (char)('0' + number % 10)}, 2);
}

void offset_print(int32_t offset, Buffer *out)
{
    int seconds = abs(offset);
    print_offset_part(offset < 0 ? '-' : '+', seconds / 3600, out);
    if (seconds % 3600)
        print_offset_part(':', seconds / 60 % 60, out);
    if (seconds % 60)
        print_offset_part(':', seconds % 60, out);
}

/* Tue Mar 05 10:20:30 2024 */
static void print_in_words(DateOrder order, int64_t local, CivilDate date, Buffer *out)
{
    const char *weekday = day_names[day_of_week(timestamp_date(local))], *month = month_names[date.month - 1];
    if (order == DATE_ORDER_DMY)
        buffer_printf(out, "%.3s %02d %.3s ", weekday, date.day, month);
    else
        buffer_printf(out, "%.3s %.3s %02d ", weekday, month, date.day);
    time_print(timestamp_time(local), out);
    buffer_printf(out, " %04d", year_of_era(date.year));
}

void timestamp_print(const Formatting *formatting, int64_t timestamp, bool with_zone, Buffer *out)
{
    if (timestamp_is_infinite(timestamp)) {
        print_infinity(timestamp, out);
        return;
    }
    DateStyle style = formatting->date_style;
    ZoneState zone = with_zone ? zone_state_at(formatting->zone, timestamp) : (ZoneState){0};
    int64_t local = timestamp + zone.offset * MICROS_PER_SECOND;
    CivilDate date = civil_from_date(timestamp_date(local));
    if (style == DATE_STYLE_POSTGRES) {
        print_in_words(formatting->date_order, local, date, out);
    } else {
        print_civil(style, formatting->date_order, date, out);
        buffer_add_char(out, ' ');
        time_print(timestamp_time(local), out);
    }
    if (with_zone && style == DATE_STYLE_ISO)
        offset_print(zone.offset, out);
    else if (with_zone)
        buffer_printf(out, " %.10s", zone.abbreviation);
    print_era(date, out);
}
