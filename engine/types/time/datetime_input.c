/* Reads dates and times in every spelling of PostgreSQL's manual ("Date/Time Input Interpretation"). Pieces are taken
 * from left to right, and what a bare number means depends on which parts are known by then. */
#include "engine/types/time/datetime.h"
#include "engine/types/time/pieces.h"
#include "engine/types/time/units.h"
#include <ctype.h>
#include <math.h>

typedef enum {
    PART_YEAR = 1 << 0,
    PART_MONTH = 1 << 1,
    PART_DAY = 1 << 2,
    PART_DATE = PART_YEAR | PART_MONTH | PART_DAY,
    PART_TIME = 1 << 3,
    PART_ZONE = 1 << 4,
    PART_DAY_OF_YEAR = 1 << 5,
    PART_WEEKDAY = 1 << 6,
    PART_MERIDIEM = 1 << 7,
    PART_ERA = 1 << 8,
    PART_DST = 1 << 9,
} Parts;

typedef struct Reader {
    Context *cx;
    bool time_only;
    Pieces pieces;
    Parts known;
    enum { EXPECT_ANYTHING, EXPECT_JULIAN_DAY, EXPECT_TIME } expected; /* after J or T */
    int64_t year, month, day, day_of_year;
    Clock clock;
    bool month_is_word, year_is_short, year_is_exact, is_pm, is_bc;
    const TimeZone *zone;
    bool zone_is_named;
    int infinity;
} Reader;

#define TRY(step)                    \
    do {                             \
        ReadResult result_ = (step); \
        if (result_ != READ_OK)      \
            return result_;          \
    } while (0)

/* No part may be given twice. */
static ReadResult learn(Reader *reader, Parts parts)
{
    bool repeats = reader->known & parts;
    reader->known |= parts;
    return repeats ? READ_BAD_FORMAT : READ_OK;
}

static bool knows(const Reader *reader, Parts parts)
{
    return (reader->known & parts) == parts;
}

static ReadResult set_date(Reader *reader, int64_t date)
{
    CivilDate civil = civil_from_date(date);
    reader->year = civil.year;
    reader->month = civil.month;
    reader->day = civil.day;
    reader->year_is_exact = true;
    return learn(reader, PART_DATE);
}

static ReadResult set_time(Reader *reader, int64_t time)
{
    reader->clock = (Clock){time / MICROS_PER_HOUR, .microsecond = time % MICROS_PER_HOUR};
    return learn(reader, PART_TIME);
}

static ReadResult set_zone(Reader *reader, const TimeZone *zone)
{
    reader->zone = zone;
    return learn(reader, PART_ZONE);
}

/* +h, +hmm, +h:m or +h:m:s. */
static ReadResult read_offset(Reader *reader, char *text)
{
    if (*text != '+' && *text != '-')
        return READ_BAD_FORMAT;
    int64_t parts[3] = {0};
    size_t count = 0;
    char *at = text;
    do {
        at++;
        if (read_integer(&at, INT32_MAX, &parts[count]) != READ_OK || parts[count] < 0)
            return READ_BAD_OFFSET;
    } while (++count < COUNT_OF(parts) && *at == ':');
    if (count == 1 && !*at && at - text > 3) {
        parts[1] = parts[0] % 100;
        parts[0] /= 100;
    }
    int64_t seconds = parts[0] * 3600 + parts[1] * 60 + parts[2];
    if (seconds > MAX_ZONE_OFFSET || parts[1] >= 60 || parts[2] >= 60)
        return READ_BAD_OFFSET;
    return *at ? READ_BAD_FORMAT
               : set_zone(reader, zone_fixed(reader->cx, (int32_t)(*text == '-' ? -seconds : seconds)));
}

static int64_t two_digits(const char *text)
{
    return (text[0] - '0') * 10 + (text[1] - '0');
}

static ReadResult read_seconds_fraction(Reader *reader, char *point)
{
    double fraction;
    TRY(read_fraction(&point, &fraction));
    reader->clock.microsecond = (int64_t)rint(fraction * MICROS_PER_SECOND);
    return READ_OK;
}

/* yymmdd with a year of any length, hhmm, or hhmmss[.f]. */
static ReadResult read_run_together(Reader *reader, char *text, bool may_be_date)
{
    size_t length = strspn(text, "0123456789");
    if (text[length] == '.')
        TRY(read_seconds_fraction(reader, text + length));
    else if (text[length])
        return READ_BAD_FORMAT;

    if (may_be_date && !text[length] && length >= 6 && !knows(reader, PART_DATE)) {
        reader->month = two_digits(text + length - 4);
        reader->day = two_digits(text + length - 2);
        reader->year_is_short = length == 6;
        text[length - 4] = '\0';
        TRY(read_integer(&text, INT32_MAX, &reader->year));
        return learn(reader, PART_DATE);
    }
    if (length != 4 && length != 6)
        return READ_BAD_FORMAT;
    reader->clock.hour = two_digits(text);
    reader->clock.minute = two_digits(text + 2);
    reader->clock.second = length == 6 ? two_digits(text + 4) : 0;
    return learn(reader, PART_TIME);
}

/* Which part of the date comes next, given those that are known. */
static Parts next_date_part(const Reader *reader, size_t digits)
{
    DateOrder order = formatting_of(reader->cx)->date_order;
    bool year_first = digits >= 3 || order == DATE_ORDER_YMD;
    switch ((int)(reader->known & PART_DATE)) {
    case 0:
        return year_first ? PART_YEAR : order == DATE_ORDER_DMY ? PART_DAY : PART_MONTH;
    case PART_YEAR:
    case PART_DAY:
        return PART_MONTH;
    case PART_MONTH:
        return reader->month_is_word && year_first ? PART_YEAR : PART_DAY;
    case PART_YEAR | PART_MONTH:
        return PART_DAY;
    default:
        return PART_YEAR;
    }
}

/* One part of a date; or a time, once the date is whole. */
static ReadResult read_date_number(Reader *reader, char *text)
{
    char *end = text;
    int64_t number;
    TRY(read_integer(&end, INT32_MAX, &number));
    size_t digits = strlen(text);
    if (end == text || (*end && *end != '.'))
        return READ_BAD_FORMAT;
    if (knows(reader, PART_DATE) || (*end && end - text > 2))
        return read_run_together(reader, text, false);
    if (*end)
        TRY(read_seconds_fraction(reader, end));

    if (digits == 3 && (reader->known & PART_DATE) == PART_YEAR && number >= 1 && number <= 366) {
        reader->day_of_year = number;
        return learn(reader, PART_DAY_OF_YEAR | PART_MONTH | PART_DAY);
    }
    Parts part = next_date_part(reader, digits);
    if (part == PART_DAY && knows(reader, PART_YEAR) && reader->month_is_word && digits >= 3 && reader->year_is_short) {
        reader->day = reader->year; /* 05-Mar-2024 in year-first order */
        reader->year = number;
        reader->year_is_short = false;
    } else {
        *(part == PART_YEAR ? &reader->year : part == PART_MONTH ? &reader->month : &reader->day) = number;
        reader->year_is_short |= part == PART_YEAR && digits <= 2;
    }
    return learn(reader, part);
}

/* A whole date with separators. A month in letters is taken first, since it tells what the numbers are. */
static ReadResult read_date(Reader *reader, char *text)
{
    char *numbers[MAX_PIECES];
    size_t count = 0;
    bool month_was_word = reader->month_is_word;
    reader->month_is_word = false;
    while (*text) {
        while (*text && !isalnum((unsigned char)*text))
            text++;
        if (!*text || count == MAX_PIECES)
            return READ_BAD_FORMAT;
        bool is_number = isdigit((unsigned char)*text);
        char *start = text;
        text += strspn(text, is_number ? "0123456789" : "abcdefghijklmnopqrstuvwxyz");
        if (*text)
            *text++ = '\0';
        if (is_number) {
            numbers[count++] = start;
            continue;
        }
        reader->month = month_named(text_of(start));
        reader->month_is_word = true;
        TRY(reader->month ? learn(reader, PART_MONTH) : READ_BAD_FORMAT);
    }
    for (size_t i = 0; i < count; i++)
        TRY(read_date_number(reader, numbers[i]));
    reader->month_is_word = month_was_word;
    return (reader->known & ~(PART_DAY_OF_YEAR | PART_ZONE)) == PART_DATE ? READ_OK : READ_BAD_FORMAT;
}

/* A day's number, then a fraction of the day or an offset. */
static ReadResult read_julian_day(Reader *reader, char *text)
{
    int64_t day;
    TRY(read_integer(&text, INT32_MAX, &day));
    TRY(set_date(reader, day - JULIAN_DAY_OF_EPOCH));
    if (*text == '.') {
        double fraction;
        TRY(read_fraction(&text, &fraction));
        return set_time(reader, (int64_t)(fraction * MICROS_PER_DAY));
    }
    if (!*text)
        return READ_OK;
    TRY(set_time(reader, 0));
    return read_offset(reader, text);
}

/* In a time, a date may only come first, and with something after it that is a time or a zone's name. */
static bool starts_dated_time(const Reader *reader, const Piece *piece)
{
    const Pieces *pieces = &reader->pieces;
    return piece == pieces->items && pieces->count >= 2 &&
           (pieces->items[pieces->count - 1].kind == PIECE_DATE || piece[1].kind == PIECE_TIME);
}

static ReadResult read_zone_name(Reader *reader, const char *name, bool must_be_zone)
{
    const TimeZone *zone =
        must_be_zone ? zone_resolve(reader->cx, text_of(name)) : zone_named(reader->cx, text_of(name));
    if (!zone)
        return must_be_zone ? READ_FAILED : READ_BAD_FORMAT;
    reader->zone_is_named = true;
    return set_zone(reader, zone);
}

static ReadResult read_date_like(Reader *reader, const Piece *piece, bool time_expected)
{
    bool is_date = reader->time_only ? starts_dated_time(reader, piece) : !knows(reader, PART_MONTH | PART_DAY);
    if (is_date && !time_expected)
        return read_date(reader, piece->text);
    if (!isdigit((unsigned char)piece->text[0]) && !time_expected)
        return read_zone_name(reader, piece->text, true);
    char *offset = strchr(piece->text, '-'); /* 040506-08 */
    if (!offset || knows(reader, PART_TIME))
        return READ_BAD_FORMAT;
    TRY(read_offset(reader, offset));
    *offset = '\0';
    return read_run_together(reader, piece->text, false);
}

static ReadResult read_number(Reader *reader, const Piece *piece, bool time_expected)
{
    char *text = piece->text, *point = strchr(text, '.');
    bool is_date = reader->time_only ? starts_dated_time(reader, piece) : !(reader->known & PART_DATE);
    if (point && is_date && !time_expected)
        return read_date(reader, text);
    if (time_expected || reader->time_only)
        return read_run_together(reader, text, false);
    if (point ? point - text > 2 : strlen(text) >= 6 && (is_date || !knows(reader, PART_TIME)))
        return read_run_together(reader, text, true);
    return read_date_number(reader, text);
}

static ReadResult read_month_name(Reader *reader, int month)
{
    /* In "5 March" the number was taken for the month. */
    bool was_day = knows(reader, PART_MONTH) && !reader->month_is_word && !knows(reader, PART_DAY) &&
                   reader->month >= 1 && reader->month <= 31;
    if (was_day)
        reader->day = reader->month;
    reader->month = month;
    reader->month_is_word = true;
    return learn(reader, was_day ? PART_DAY : PART_MONTH);
}

static ReadResult read_now(Reader *reader)
{
    int64_t now = local_now(reader->cx);
    TRY(set_time(reader, timestamp_time(now)));
    if (reader->time_only)
        return READ_OK;
    TRY(set_date(reader, timestamp_date(now)));
    int64_t offset = (now - formatting_of(reader->cx)->transaction_start) / MICROS_PER_SECOND;
    return set_zone(reader, zone_fixed(reader->cx, (int32_t)offset));
}

static bool is(const char *word, const char *wanted)
{
    return strcmp(word, wanted) == 0;
}

/* Words that only a date or a timestamp may hold. False if this is none of them. */
static bool read_date_word(Reader *reader, const char *word, ReadResult *result)
{
    int month = month_named(text_of(word));
    if (month) {
        *result = read_month_name(reader, month);
    } else if (is_day_name(text_of(word))) {
        *result = learn(reader, PART_WEEKDAY);
    } else if (is(word, "today") || is(word, "tomorrow") || is(word, "yesterday")) {
        *result =
            set_date(reader, timestamp_date(local_now(reader->cx)) + is(word, "tomorrow") - is(word, "yesterday"));
    } else if (is(word, "epoch") || is(word + (*word == '+' || *word == '-'), "infinity")) {
        reader->infinity = *word == 'e' ? 0 : *word == '-' ? -1 : 1;
        *result = set_date(reader, UNIX_EPOCH_DATE) == READ_OK ? learn(reader, PART_TIME | PART_ZONE) : READ_BAD_FORMAT;
        reader->zone = NULL;
    } else {
        return false;
    }
    return true;
}

static ReadResult read_word(Reader *reader, const char *word)
{
    ReadResult result;
    if (!reader->time_only && read_date_word(reader, word, &result))
        return result;
    if (is(word, "am") || is(word, "pm")) {
        reader->is_pm = *word == 'p';
        return learn(reader, PART_MERIDIEM);
    }
    if (is(word, "ad") || is(word, "bc")) {
        reader->is_bc = *word == 'b';
        return learn(reader, PART_ERA);
    }
    if (is(word, "t") || time_unit_named(text_of(word)) == UNIT_JULIAN) {
        reader->expected = *word == 't' ? EXPECT_TIME : EXPECT_JULIAN_DAY;
        return *word == 'j' || reader->time_only || knows(reader, PART_DATE) ? READ_OK : READ_BAD_FORMAT;
    }
    if (is(word, "now"))
        return read_now(reader);
    if (is(word, "allballs"))
        return set_time(reader, 0) == READ_OK ? set_zone(reader, NULL) : READ_BAD_FORMAT;
    if (is(word, "dst"))
        return learn(reader, PART_DST);
    if (is(word, "at") || is(word, "on"))
        return READ_OK;
    const TimeZone *zone = zone_abbreviated(reader->cx, text_of(word));
    return zone ? set_zone(reader, zone) : read_zone_name(reader, word, false);
}

static ReadResult read_piece(Reader *reader, const Piece *piece)
{
    bool julian_expected = reader->expected == EXPECT_JULIAN_DAY, time_expected = reader->expected == EXPECT_TIME;
    reader->expected = EXPECT_ANYTHING;
    if (julian_expected)
        return piece->kind <= PIECE_DATE ? read_julian_day(reader, piece->text) : READ_BAD_FORMAT;
    switch (piece->kind) {
    case PIECE_NUMBER:
        return read_number(reader, piece, time_expected);
    case PIECE_DATE:
        return read_date_like(reader, piece, time_expected);
    case PIECE_TIME:
        TRY(read_clock(piece->text, false, &reader->clock));
        return learn(reader, PART_TIME);
    case PIECE_SIGNED:
        return time_expected ? READ_BAD_FORMAT : read_offset(reader, piece->text);
    default:
        return time_expected ? READ_BAD_FORMAT : read_word(reader, piece->text);
    }
}

static ReadResult finish_date(Reader *reader, int64_t *date)
{
    int64_t year = reader->year;
    if (knows(reader, PART_YEAR) && !reader->year_is_exact) {
        if (reader->year_is_short && !reader->is_bc)
            year += year < 70 ? 2000 : 1900;
        if (year <= 0)
            return READ_OUT_OF_RANGE;
        year = reader->is_bc ? 1 - year : year;
    }
    if (knows(reader, PART_DAY_OF_YEAR)) {
        *date = date_from_civil(year, 1, reader->day_of_year);
        return READ_OK;
    }
    if ((knows(reader, PART_MONTH) && (reader->month < 1 || reader->month > 12)) ||
        (knows(reader, PART_DAY) && (reader->day < 1 || reader->day > 31)))
        return READ_WRONG_ORDER;
    if (!knows(reader, PART_DATE))
        return reader->time_only && !(reader->known & PART_DATE) ? READ_OK : READ_BAD_FORMAT;
    *date = date_from_civil(year, (int)reader->month, reader->day);
    return reader->day <= days_in_month(year, (int)reader->month) ? READ_OK : READ_OUT_OF_RANGE;
}

static ReadResult finish_time(Reader *reader, int64_t *time)
{
    Clock clock = reader->clock;
    if (clock.hour > (knows(reader, PART_MERIDIEM) ? 12 : 24) || clock.minute > 59 || clock.second > 60)
        return READ_OUT_OF_RANGE;
    if (knows(reader, PART_MERIDIEM))
        clock.hour = clock.hour % 12 + (reader->is_pm ? 12 : 0);
    *time = ((clock.hour * 60 + clock.minute) * 60 + clock.second) * MICROS_PER_SECOND + clock.microsecond;
    if (*time > MICROS_PER_DAY)
        return READ_OUT_OF_RANGE;
    return reader->time_only && !knows(reader, PART_TIME) ? READ_BAD_FORMAT : READ_OK;
}

static ReadResult finish_zone(Reader *reader, const TimeZone **zone)
{
    *zone = knows(reader, PART_ZONE) ? reader->zone : session_zone(reader->cx);
    if (reader->zone_is_named && !knows(reader, PART_DATE) && !zone_is_fixed(*zone))
        return READ_BAD_FORMAT;
    if (!knows(reader, PART_DST))
        return READ_OK;
    if (!knows(reader, PART_ZONE) || reader->zone_is_named || !zone_is_fixed(*zone))
        return READ_BAD_FORMAT;
    *zone = zone_fixed(reader->cx, zone_state_at(*zone, 0).offset + 3600);
    return READ_OK;
}

static ReadResult read_moment(Reader *reader, Text text, ParsedMoment *moment)
{
    if (!pieces_split(text, &reader->pieces))
        return READ_BAD_FORMAT;
    for (size_t i = 0; i < reader->pieces.count; i++)
        TRY(read_piece(reader, &reader->pieces.items[i]));
    if (reader->expected != EXPECT_ANYTHING)
        return READ_BAD_FORMAT;
    *moment = (ParsedMoment){reader->infinity, .has_date = knows(reader, PART_DATE)};
    TRY(finish_time(reader, &moment->time));
    TRY(finish_date(reader, &moment->date));
    return finish_zone(reader, &moment->zone);
}

bool moment_parse(Context *cx, const Type *type, Text text, ParsedMoment *moment)
{
    Reader reader = {cx, .time_only = type == &type_time || type == &type_timetz};
    ReadResult result = read_moment(&reader, text, moment);
    switch (result) {
    case READ_OK:
    case READ_FAILED:
        return result == READ_OK;
    case READ_BAD_FORMAT:
        return fail(cx, SQLSTATE_INVALID_DATETIME_FORMAT, "invalid input syntax for type %s: \"%.*s\"",
                    strstr(type->sql_name, "without") ? type->name : type->sql_name, TEXT_ARGS(text));
    case READ_BAD_OFFSET:
        return fail(cx, SQLSTATE_INVALID_TIME_ZONE_DISPLACEMENT, "time zone displacement out of range: \"%.*s\"",
                    TEXT_ARGS(text));
    default:
        return error_set(cx, SQLSTATE_DATETIME_FIELD_OVERFLOW,
                         .message = format(cx, "date/time field value out of range: \"%.*s\"", TEXT_ARGS(text)),
                         .hint =
                             result == READ_WRONG_ORDER ? "Perhaps you need a different \"DateStyle\" setting." : NULL);
    }
}
