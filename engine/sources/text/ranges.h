/* Reading text files in parallel, when where a row starts depends on all that came before it.
 * A file is cut at arbitrary offsets. Each range guesses where its first row starts and reads on to the first row that
 * starts at or past its limit. A guess stands if the range before ended there; otherwise the range is read again. */
#pragma once
#include "engine/sources/dataset.h"
#include "engine/sources/window.h"

typedef struct Range {
    Piece piece; /* `start` is a mere offset until it `is_exact` */
    bool is_exact;
    bool is_guessed; /* this reading rests on a guess: fail quickly, and spend nothing on explaining why */
    bool is_read;
    uint64_t end;
} Range;
typedef LIST(Range) Ranges;

/* Adds a file's ranges, of about a segment each, from the first row's offset on. */
void ranges_add_file(Context *cx, Ranges *ranges, size_t file, const Content *content, uint64_t start,
                     double row_bytes);
/* The ranges of pieces that are already known. */
Ranges ranges_of_pieces(Context *cx, const Dataset *dataset);
void ranges_to_pieces(Ranges ranges, Dataset *dataset);

typedef struct RangeReader {
    /* Moves piece.start on to where a row probably starts. */
    bool (*guess)(struct RangeReader *reader, Context *cx, Range *range);
    /* Sets `end` and piece.rows, and replaces whatever it kept for this range before. */
    bool (*read)(struct RangeReader *reader, Context *cx, Range *range, size_t index);
} RangeReader;

/* Reads every range, leaving them all exact. An error is the first in its file. */
MUST_USE bool ranges_read(Context *cx, Ranges ranges, RangeReader *reader);

enum {
    LONGEST_GUESSED_ROW = 4 << 20,
    SEGMENT_TEXT_BYTES = 64 << 20, /* a segment ends early after this much of a file */
};

/* The rows that a `mode` changed or dropped, or that are otherwise worth a notice. */
typedef struct Tally {
    uint64_t count;
    size_t file;
    uint64_t offset;    /* of the first */
    const char *reason; /* for the first */
} Tally;

/* `later` comes after all that is in the tally. */
void tally_add(Tally *tally, const Tally *later);
/* Sets dataset->repairs, if there are any. */
void tally_report_repairs(Context *cx, const Tally *tally, const Content *content, Dataset *dataset);
