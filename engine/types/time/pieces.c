#include "engine/types/time/pieces.h"
#include "engine/types/time/calendar.h"
#include "engine/types/time/units.h"
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

typedef struct Splitter {
    const char *at, *end;
    char *out, *out_limit;
} Splitter;

static int next(const Splitter *splitter)
{
    return splitter->at < splitter->end && splitter->out < splitter->out_limit ? (unsigned char)*splitter->at : 0;
}

static void copy_one(Splitter *splitter)
{
    *splitter->out++ = (char)tolower((unsigned char)*splitter->at++);
}

static void copy_while(Splitter *splitter, int (*test)(int), const char *others)
{
    for (int c; (c = next(splitter)) && (test(c) || strchr(others, c));)
        copy_one(splitter);
}

static bool is_date_separator(int c)
{
    return c == '-' || c == '/' || c == '.';
}

static PieceKind split_digits(Splitter *splitter)
{
    copy_while(splitter, isdigit, "");
    const char separator[] = {(char)next(splitter), '\0'};
    if (*separator == ':') {
        copy_while(splitter, isdigit, ":.");
        return PIECE_TIME;
    }
    if (!is_date_separator(*separator))
        return PIECE_NUMBER;
    copy_one(splitter);
    if (!isdigit(next(splitter))) {
        copy_while(splitter, isalnum, separator);
        return PIECE_DATE;
    }
    copy_while(splitter, isdigit, "");
    bool has_third = next(splitter) == *separator;
    copy_while(splitter, isdigit, has_third ? separator : "");
    return has_third || *separator != '.' ? PIECE_DATE : PIECE_NUMBER;
}

/* Words that a number may follow with nothing between: T10:00, J2451187, 1h30m, mar5. Any other starts a zone. */
static bool may_touch_number(Text word)
{
    static const char *const words[] = {"t", "j", "jd", "julian", "y",  "m",  "mm",
                                        "d", "h", "s",  "am",     "pm", "ad", "bc"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_word(word, words[i]))
            return true;
    return month_named(word) || is_day_name(word);
}

static PieceKind split_letters(Splitter *splitter)
{
    const char *start = splitter->out;
    copy_while(splitter, isalpha, "");
    int c = next(splitter);
    if (!is_date_separator(c) &&
        ((c != '+' && !isdigit(c)) || may_touch_number((Text){start, (size_t)(splitter->out - start)})))
        return PIECE_WORD;
    copy_while(splitter, isalnum, "+-/_.:");
    return PIECE_DATE;
}

static bool split_signed(Splitter *splitter, PieceKind *kind)
{
    copy_one(splitter);
    while (isspace(next(splitter)))
        splitter->at++;
    int c = next(splitter);
    *kind = isdigit(c) ? PIECE_SIGNED : PIECE_WORD;
    copy_while(splitter, isdigit(c) ? isdigit : isalpha, isdigit(c) ? ":.-" : "");
    return isalnum(c);
}

bool pieces_split(Text text, Pieces *pieces)
{
    Splitter splitter = {text.data, text.data + text.length, pieces->bytes, pieces->bytes + MAX_PIECE_BYTES};
    pieces->count = 0;
    for (int c; (c = next(&splitter));) {
        if (isspace(c) || (ispunct(c) && !strchr("+-.", c))) {
            splitter.at++;
            continue;
        }
        if (pieces->count == MAX_PIECES)
            return false;
        Piece *piece = &pieces->items[pieces->count++];
        *piece = (Piece){PIECE_NUMBER, splitter.out};
        if (isdigit(c)) {
            piece->kind = split_digits(&splitter);
        } else if (isalpha(c)) {
            piece->kind = split_letters(&splitter);
        } else if (c == '.') {
            copy_one(&splitter);
            copy_while(&splitter, isdigit, "");
        } else if (!ispunct(c) || !split_signed(&splitter, &piece->kind)) {
            return false;
        }
        *splitter.out++ = '\0';
    }
    return splitter.at == splitter.end;
}

ReadResult read_integer(char **at, int64_t most, int64_t *integer)
{
    errno = 0;
    *integer = strtoll(*at, at, 10);
    return errno == ERANGE || *integer > most || *integer < ~most ? READ_OUT_OF_RANGE : READ_OK;
}

ReadResult read_fraction(char **at, double *fraction)
{
    size_t length = 1 + strspn(*at + 1, "0123456789");
    *fraction = length > 1 ? strtod(*at, NULL) : 0;
    *at += length;
    return **at ? READ_BAD_FORMAT : READ_OK;
}

ReadResult read_clock(char *text, bool as_minutes, Clock *clock)
{
    int64_t parts[3] = {0};
    size_t count = 0;
    do {
        text += count > 0;
        if (read_integer(&text, count ? INT32_MAX : INT64_MAX, &parts[count]) != READ_OK)
            return READ_OUT_OF_RANGE;
    } while (++count < COUNT_OF(parts) && *text == ':');

    double fraction = 0;
    bool has_fraction = *text == '.';
    if (count == 1 || (has_fraction ? read_fraction(&text, &fraction) != READ_OK : *text != '\0'))
        return READ_BAD_FORMAT;
    int64_t microsecond = (int64_t)rint(fraction * MICROS_PER_SECOND);
    *clock = count == 2 && (as_minutes || has_fraction) ? (Clock){0, parts[0], parts[1], microsecond}
                                                        : (Clock){parts[0], parts[1], parts[2], microsecond};
    bool fits =
        clock->hour >= 0 && clock->minute >= 0 && clock->minute < 60 && clock->second >= 0 && clock->second <= 60;
    return fits ? READ_OK : READ_OUT_OF_RANGE;
}
