/* The type of a column of text cells. Each cell strikes out the candidate types that cannot hold it unchanged, and the
 * first that survives them all is the column's. Evidence from parts of a file can be merged in any order. */
#pragma once
#include "engine/sources/read_options.h"
#include "engine/vector/column_builder.h"

/* In order of preference. */
typedef enum {
    CANDIDATE_BOOL,
    CANDIDATE_DATE_PATTERN,
    CANDIDATE_TIMESTAMP_PATTERN,
    CANDIDATE_TIMESTAMPTZ_PATTERN,
    CANDIDATE_DECIMAL_POINT, /* bigint or numeric */
    CANDIDATE_DECIMAL_COMMA,
    CANDIDATE_FLOAT_POINT,
    CANDIDATE_FLOAT_COMMA,
    CANDIDATE_DATE_YMD,
    CANDIDATE_DATE_DMY,
    CANDIDATE_DATE_MDY,
    CANDIDATE_TIMESTAMP_YMD,
    CANDIDATE_TIMESTAMP_DMY,
    CANDIDATE_TIMESTAMP_MDY,
    CANDIDATE_TIMESTAMPTZ_YMD,
    CANDIDATE_TIMESTAMPTZ_DMY,
    CANDIDATE_TIMESTAMPTZ_MDY,
    CANDIDATE_TIME,
    CANDIDATE_UUID,
    CANDIDATE_ANY_DATE, /* in mixed orders or with two-digit years: text, but worth a notice */
    CANDIDATE_COUNT
} CandidateKind;

typedef uint32_t Candidates;
#define CANDIDATE_BIT(kind) ((Candidates)1 << (kind))
enum {
    CANDIDATES_NUMBERS = CANDIDATE_BIT(CANDIDATE_DECIMAL_POINT) | CANDIDATE_BIT(CANDIDATE_FLOAT_POINT),
    CANDIDATES_ISO = CANDIDATE_BIT(CANDIDATE_DATE_YMD) | CANDIDATE_BIT(CANDIDATE_TIMESTAMP_YMD) |
                     CANDIDATE_BIT(CANDIDATE_TIMESTAMPTZ_YMD),
    CANDIDATES_PATTERNS = CANDIDATE_BIT(CANDIDATE_DATE_PATTERN) | CANDIDATE_BIT(CANDIDATE_TIMESTAMP_PATTERN) |
                          CANDIDATE_BIT(CANDIDATE_TIMESTAMPTZ_PATTERN),
};
/* All that the spelling leaves open. */
Candidates candidates_for(const Spelling *spelling);

typedef struct Evidence {
    Candidates alive;
    uint16_t scales[2]; /* the most decimals seen, after a point and after a comma */
    uint16_t seen;      /* Sightings */
    uint16_t kinds;     /* in JSON: of its values, and of the elements of its arrays */
    uint8_t fits;       /* cells that a candidate held, counted up to a few */
    char spoiler[21];   /* the start of a word that struck out the last candidate after that many */
} Evidence;

typedef enum {
    SEEN_VALUE = 1 << 0,
    SEEN_COMMA = 1 << 1,
    SEEN_POINT = 1 << 2,
    SEEN_BLANK_GROUPS = 1 << 3,
    SEEN_BEYOND_BIGINT = 1 << 4,
    SEEN_FULL_FLOAT = 1 << 5,
    SEEN_DECIMAL_COMMA_NEARBY = 1 << 6, /* in another column: 1.250 may then be a thousand and more */
} Sightings;

static inline Evidence evidence_start(Candidates candidates)
{
    return (Evidence){candidates};
}
void evidence_observe(Evidence *evidence, const Spelling *spelling, Text cell);
void evidence_merge(Evidence *evidence, const Evidence *other);

/* How a column's cells become values. */
typedef struct Reading {
    enum {
        READ_TEXT,
        READ_UNDECIDED, /* as text for now, but a further cell may decide on a type */
        READ_CANDIDATE,
        READ_DECLARED, /* by the type's own input function */
    } kind;
    const Type *type;
    int32_t typmod;
    CandidateKind candidate;
    int scale;                /* of a numeric candidate */
    const Spelling *spelling; /* NULL for a declared type by PostgreSQL's rules alone */
    const char *option;       /* the one that would decide an ambiguous column */
} Reading;

Reading evidence_reading(const Evidence *evidence, const Spelling *spelling);
Reading reading_declared(const Field *field, const Spelling *spelling);
static inline Reading reading_as_text(void)
{
    return (Reading){READ_TEXT, &type_text, NO_TYPMOD};
}

static inline bool reading_is_text(const Reading *reading)
{
    return reading->kind == READ_TEXT || reading->kind == READ_UNDECIDED;
}

/* Whether no further cell can change it. */
static inline bool reading_is_final(const Reading *reading)
{
    return reading->kind == READ_TEXT || reading->kind == READ_DECLARED;
}

/* Whether both give every cell the same value. */
bool readings_agree(const Reading *a, const Reading *b);

/* Blanks, and NA and its kin: NULL in a column that is not text. The cell has been trimmed. */
bool cell_is_null_word(const Spelling *spelling, Text cell);
/* A trimmed cell as a value of the reading's candidate. False, with no error, if it does not fit. */
bool candidate_read(Context *cx, const Reading *reading, Text cell, Value *value);
/* Reads the cells that fit as they stand, and writes a 1 in `doubts` for the others and the NULLs. */
void reading_take_plain(const Reading *reading, const Slices *cells, Value *values, uint8_t *doubts);
