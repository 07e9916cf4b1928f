/* The first step in reading a date, a time or an interval: cutting the text into pieces by their looks. */
#pragma once
#include "engine/base/context.h"

typedef enum {
    PIECE_NUMBER, /* 12, 1.5, .5 */
    PIECE_DATE,   /* 2024-03-05, 5/mar/24, 1-6; also a zone's name with punctuation or digits */
    PIECE_TIME,   /* 10:20:30.5 */
    PIECE_SIGNED, /* +05:30, -3 */
    PIECE_WORD,   /* march, days, -infinity */
} PieceKind;

typedef struct Piece {
    PieceKind kind;
    char *text; /* in lower case; its reader may change it */
} Piece;

enum { MAX_PIECES = 25, MAX_PIECE_BYTES = 256 };

typedef struct Pieces {
    Piece items[MAX_PIECES];
    size_t count;
    char bytes[MAX_PIECE_BYTES + 2 * MAX_PIECES];
} Pieces;

typedef enum {
    READ_OK,
    READ_BAD_FORMAT,
    READ_OUT_OF_RANGE,
    READ_WRONG_ORDER, /* a month or day out of range, which another DateStyle may explain */
    READ_BAD_OFFSET,
    READ_FAILED, /* the error is set */
} ReadResult;

bool pieces_split(Text text, Pieces *pieces);

/* Each of these reads at *at, and moves it on. An integer has an optional sign. */
ReadResult read_integer(char **at, int64_t most, int64_t *integer);
/* A point and digits, to the end of the piece. */
ReadResult read_fraction(char **at, double *fraction);

typedef struct Clock {
    int64_t hour, minute, second, microsecond;
} Clock;

/* h:m, h:m:s[.f] or m:s.f, with any number of hours. If `as_minutes`, two numbers are m:s. */
ReadResult read_clock(char *text, bool as_minutes, Clock *clock);
