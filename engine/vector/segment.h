/* Tables in memory: immutable runs of rows, stored by column, in the narrowest form that holds them. */
#pragma once
#include "engine/vector/vector.h"

enum { SEGMENT_ROWS = 65536 }; /* the most rows in a segment */

/* Bounds on the integers or codes of BATCH_ROWS rows, those in NULL rows too. */
typedef struct Zone {
    int64_t min, max;
} Zone;

/* One column of one segment. */
typedef struct Chunk {
    Vector vector;     /* any form but constant; `lasting` if the table is held for the whole query */
    const Zone *zones; /* one for every BATCH_ROWS rows, or NULL */
} Chunk;

typedef struct Segment {
    size_t rows;
    const Chunk *const *columns; /* by the relation's column number; one that was not asked for may be NULL */
} Segment;

typedef struct ColumnStatistics {
    bool known;           /* else the rest is 0 */
    double distinct;      /* an estimate, not counting NULL */
    double null_fraction; /* an estimate */

    /* Exact facts about the rows that a scan in this statement will see. False may mean unknown. */
    bool has_range; /* for values held as integers: all that are not NULL lie in min..max, at `scale` */
    int16_t scale;
    int64_t min, max;
    bool no_nulls;
    bool unique;    /* no NULLs and no value twice */
    bool ascending; /* no NULLs, and no value is smaller than one before it */
} ColumnStatistics;

typedef struct Statistics {
    double rows;                     /* an estimate */
    const ColumnStatistics *columns; /* by column number, or NULL */
    const Segment *sample;           /* optional: up to BATCH_ROWS rows spread over the table */
} Statistics;
