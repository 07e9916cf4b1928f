/* Reads intervals: PostgreSQL's own form, SQL's, and the two of ISO 8601. */
#include "engine/types/time/interval.h"
#include "engine/types/time/pieces.h"
#include "engine/types/time/units.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

typedef struct Sum {
    int32_t years, months, days;
    int64_t microseconds;
    bool overflowed;
    int infinity;
} Sum;

#define ADD_SCALED(sum, part, count, scale) \
    ((sum)->overflowed |= __builtin_add_overflow((sum)->part, (Int128)(count) * (scale), &(sum)->part))

/* Exactly half a microsecond is dropped. */
static void add_microsecond_fraction(Sum *sum, double microseconds)
{
    double whole = trunc(microseconds), rest = microseconds - whole;
    ADD_SCALED(sum, microseconds, (int64_t)whole + (rest > 0.5) - (rest < -0.5), 1);
}

static void add_day_fraction(Sum *sum, double days)
{
    ADD_SCALED(sum, days, (int64_t)days, 1);
    add_microsecond_fraction(sum, (days - trunc(days)) * MICROS_PER_DAY);
}

/* A fraction of a year is rounded to months. That of a month or a week becomes days and time. */
static void add_quantity(Sum *sum, TimeUnit unit, int64_t whole, double fraction)
{
    if (unit < UNIT_DAY) {
        ADD_SCALED(sum, microseconds, whole, time_unit_microseconds(unit));
        add_microsecond_fraction(sum, fraction * (double)time_unit_microseconds(unit));
    } else if (unit < UNIT_MONTH) {
        int days = unit == UNIT_WEEK ? 7 : 1;
        ADD_SCALED(sum, days, whole, days);
        add_day_fraction(sum, fraction * days);
    } else if (unit == UNIT_MONTH) {
        ADD_SCALED(sum, months, whole, 1);
        add_day_fraction(sum, fraction * DAYS_PER_MONTH);
    } else {
        int years = time_unit_months(unit) / MONTHS_PER_YEAR;
        ADD_SCALED(sum, years, whole, years);
        ADD_SCALED(sum, months, (int64_t)rint(fraction * years * MONTHS_PER_YEAR), 1);
    }
}

/* Reads pieces from right to left, so that a unit is known before its number. */
typedef struct Reader {
    Sum *sum;
    int fields;
    bool all_negative; /* in SQL's style, a lone leading sign covers every field */
    TimeUnit unit;
    bool unit_is_unused;
    uint32_t units_seen;
} Reader;

#define UNITS_UP_TO(unit) ((2U << (unit)) - 1)

static ReadResult see_units(Reader *reader, uint32_t units)
{
    bool repeats = reader->units_seen & units;
    reader->units_seen |= units;
    reader->unit_is_unused = false;
    return reader->sum->overflowed ? READ_OUT_OF_RANGE : repeats ? READ_BAD_FORMAT : READ_OK;
}

static TimeUnit smallest_unit(int fields)
{
    return fields & INTERVAL_SECOND   ? UNIT_SECOND
           : fields & INTERVAL_MINUTE ? UNIT_MINUTE
           : fields & INTERVAL_HOUR   ? UNIT_HOUR
           : fields & INTERVAL_DAY    ? UNIT_DAY
           : fields & INTERVAL_MONTH  ? UNIT_MONTH
                                      : UNIT_YEAR;
}

static ReadResult read_time(Reader *reader, char *text)
{
    bool negative = *text == '-' || reader->all_negative;
    Clock clock;
    ReadResult result = read_clock(text + !isdigit((unsigned char)*text),
                                   reader->fields == (INTERVAL_MINUTE | INTERVAL_SECOND), &clock);
    if (result != READ_OK)
        return isdigit((unsigned char)*text) ? result : READ_BAD_FORMAT;
    Int128 time =
        (((Int128)clock.hour * 60 + clock.minute) * 60 + clock.second) * MICROS_PER_SECOND + clock.microsecond;
    reader->sum->overflowed |= time > INT64_MAX;
    ADD_SCALED(reader->sum, microseconds, time, negative ? -1 : 1);
    reader->unit = UNIT_DAY;
    return see_units(reader, UNITS_UP_TO(UNIT_HOUR));
}

/* A number, or years-months. */
static ReadResult read_quantity(Reader *reader, char *text)
{
    bool negative = *text == '-';
    int64_t whole;
    double fraction = 0;
    if (read_integer(&text, INT64_MAX, &whole) != READ_OK)
        return READ_OUT_OF_RANGE;
    if (*text == '-') {
        int64_t months;
        text++;
        if (read_integer(&text, MONTHS_PER_YEAR - 1, &months) != READ_OK || months < 0 ||
            __builtin_add_overflow((Int128)whole * MONTHS_PER_YEAR, negative ? -months : months, &whole))
            return READ_OUT_OF_RANGE;
        reader->unit = UNIT_MONTH;
    } else if (*text == '.' && read_fraction(&text, &fraction) != READ_OK) {
        return READ_BAD_FORMAT;
    }
    TimeUnit unit = reader->unit;
    if (*text || unit == UNIT_UNKNOWN || unit == UNIT_QUARTER || unit > UNIT_MILLENNIUM)
        return READ_BAD_FORMAT;
    add_quantity(reader->sum, unit, reader->all_negative && whole > 0 ? -whole : whole,
                 negative || reader->all_negative ? -fraction : fraction);
    if (unit == UNIT_HOUR)
        reader->unit = UNIT_DAY;
    return see_units(reader, unit == UNIT_SECOND && fraction != 0 ? UNITS_UP_TO(unit) : 1U << unit);
}

static ReadResult read_piece(Reader *reader, const Piece *piece)
{
    if (piece->kind != PIECE_WORD)
        return piece->kind != PIECE_DATE && strchr(piece->text, ':') ? read_time(reader, piece->text)
                                                                     : read_quantity(reader, piece->text);
    bool follows_unit = reader->unit_is_unused;
    reader->unit = time_unit_named(text_of(piece->text));
    reader->unit_is_unused = true;
    return follows_unit || reader->unit == UNIT_UNKNOWN ? READ_BAD_FORMAT : READ_OK;
}

static bool has_only_leading_minus(const Pieces *pieces)
{
    for (size_t i = 1; i < pieces->count; i++)
        if (strchr("+-", pieces->items[i].text[0]))
            return false;
    return pieces->items[0].text[0] == '-';
}

static void negate(Sum *sum)
{
    Sum negated = {0};
    ADD_SCALED(&negated, years, sum->years, -1);
    ADD_SCALED(&negated, months, sum->months, -1);
    ADD_SCALED(&negated, days, sum->days, -1);
    ADD_SCALED(&negated, microseconds, sum->microseconds, -1);
    *sum = negated;
}

static ReadResult read_verbose(Text text, int fields, IntervalStyle style, Sum *sum)
{
    Pieces pieces;
    if (!pieces_split(text, &pieces) || !pieces.count)
        return READ_BAD_FORMAT;
    const char *last = pieces.items[pieces.count - 1].text;
    if (pieces.count == 1 && strcmp(last + (*last == '+' || *last == '-'), "infinity") == 0) {
        sum->infinity = *last == '-' ? -1 : 1;
        return READ_OK;
    }
    bool is_ago = strcmp(last, "ago") == 0;
    Reader reader = {sum, fields, style == INTERVAL_STYLE_SQL_STANDARD && has_only_leading_minus(&pieces),
                     is_ago ? UNIT_UNKNOWN : smallest_unit(fields)};
    for (size_t i = pieces.count - is_ago; i-- > 0;) {
        ReadResult result = read_piece(&reader, &pieces.items[i]);
        if (result != READ_OK)
            return result;
    }
    if (is_ago)
        negate(sum);
    return reader.units_seen && !reader.unit_is_unused ? READ_OK : READ_BAD_FORMAT;
}

/* The date half or the time half of an ISO 8601 duration. */
typedef struct IsoHalf {
    const char *designators;
    TimeUnit units[4];
    char separator;       /* in the alternative form */
    size_t packed_digits; /* in that form without separators */
} IsoHalf;

static bool read_iso_number(char **at, Sum *sum, int64_t *whole, double *fraction)
{
    const char *start = *at;
    if (!isdigit((unsigned char)*start) && *start != '-' && *start != '.')
        return false;
    double number = strtod(start, at);
    if (!(fabs(number) <= 1e15)) {
        sum->overflowed = true;
        number = 0;
    }
    *whole = (int64_t)number;
    *fraction = number - trunc(number);
    return *at != start;
}

static bool ends_half(const char *at)
{
    return !*at || *at == 'T';
}

static bool read_iso_half(char **at, const IsoHalf *half, Sum *sum)
{
    bool designated = false, separated = false;
    for (size_t index = 0; !ends_half(*at); index++) {
        size_t digits = strspn(*at + (**at == '-'), "0123456789");
        int64_t whole;
        double fraction;
        if (!read_iso_number(at, sum, &whole, &fraction))
            return false;
        const char *designator = **at ? strchr(half->designators, **at) : NULL;
        if (designator && !separated) {
            add_quantity(sum, half->units[designator - half->designators], whole, fraction);
            designated = true;
        } else if (designated || index > 2) {
            return false;
        } else if (index == 0 && digits == half->packed_digits && ends_half(*at)) {
            add_quantity(sum, half->units[0], whole / 10000, 0);
            add_quantity(sum, half->units[1], whole / 100 % 100, 0);
            add_quantity(sum, half->units[2], whole % 100, half->units[2] == UNIT_DAY ? fraction : 0);
        } else {
            add_quantity(sum, half->units[index], whole, fraction);
            separated = true;
            if (!ends_half(*at) && (**at != half->separator || ends_half(*at + 1)))
                return false;
        }
        *at += designated || !ends_half(*at);
    }
    return true;
}

static bool read_iso(Context *cx, Text text, Sum *sum)
{
    static const IsoHalf date = {"YMDW", {UNIT_YEAR, UNIT_MONTH, UNIT_DAY, UNIT_WEEK}, '-', 8};
    static const IsoHalf time = {"HMS", {UNIT_HOUR, UNIT_MINUTE, UNIT_SECOND}, ':', 6};
    char *at = text_string(cx->arena, text) + 1;
    if (!read_iso_half(&at, &date, sum))
        return false;
    at += *at == 'T';
    return read_iso_half(&at, &time, sum) && !*at;
}

bool interval_parse(Context *cx, Text text, int fields, Interval *result)
{
    Sum sum = {0};
    ReadResult outcome = text.length >= 2 && text.data[0] == 'P'
                             ? read_iso(cx, text, &sum) ? READ_OK : READ_BAD_FORMAT
                             : read_verbose(text, fields, formatting_of(cx)->interval_style, &sum);
    if (outcome == READ_OUT_OF_RANGE || sum.overflowed)
        return fail(cx, SQLSTATE_INTERVAL_FIELD_OVERFLOW, "interval field value out of range: \"%.*s\"",
                    TEXT_ARGS(text));
    if (outcome != READ_OK)
        return fail(cx, SQLSTATE_INVALID_DATETIME_FORMAT, "invalid input syntax for type interval: \"%.*s\"",
                    TEXT_ARGS(text));
    if (!sum.infinity)
        return interval_make(cx, (int64_t)sum.years * MONTHS_PER_YEAR + sum.months, sum.days, sum.microseconds, result);
    *result = interval_of_infinity(sum.infinity);
    return true;
}
