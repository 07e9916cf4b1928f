#include "engine/sources/cells/inference.h"
#include "engine/sources/cells/date_pattern.h"
#include "engine/sources/cells/number_shape.h"
#include "engine/types/number_text.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/datetime_iso.h"
#include "engine/types/utf8.h"

enum { FITS_TO_EXPECT = 3 };

typedef struct Candidate Candidate;
struct Candidate {
    const Type *type;
    bool (*read)(const Candidate *candidate, const Spelling *spelling, Text cell, Value *value);
    char decimal; /* of a number */
    FieldOrder order;
};

static bool read_bool(const Candidate *candidate, const Spelling *spelling, Text cell, Value *value)
{
    const uint32_t lower_case = 0x20202020;
    uint32_t start, end, words[2][2];
    if (cell.length != 4 && cell.length != 5)
        return false;
    memcpy(words, "falsalsetruetrue", sizeof(words)); /* no branch on which it is, since that comes at random */
    memcpy(&start, cell.data, sizeof(start));
    memcpy(&end, cell.data + cell.length - sizeof(end), sizeof(end));
    *value = value_int(cell.length == 4);
    return (start | lower_case) == words[value->integer][0] && (end | lower_case) == words[value->integer][1];
}

static bool read_float(const Candidate *candidate, const Spelling *spelling, Text cell, Value *value)
{
    NumberShape shape;
    *value = value_float(0);
    return number_shape_read(cell, candidate->decimal, &shape) && number_shape_to_float(&shape, &value->real);
}

/* A timestamp without an offset does not fit among those with one: its zone would be a guess. */
static bool moment_as(const Type *type, const Moment *moment, Value *value)
{
    *value = value_int(type == &type_date ? moment->date : moment_timestamp(moment));
    return !moment->short_year && moment->has_zone == (type == &type_timestamptz) &&
           !(moment->has_time && type == &type_date);
}

static bool read_moment(const Candidate *candidate, const Spelling *spelling, Text cell, Value *value)
{
    bool has_zone;
    *value = value_int(0);
    if (candidate->order == ORDER_YMD && candidate->type != &type_date &&
        iso_read_timestamp(cell, &value->integer, &has_zone))
        return has_zone == (candidate->type == &type_timestamptz);
    bool is_iso = cell.length >= 10 && cell.data[4] == '-' && cell.data[7] == '-';
    Moment moment;
    return (is_iso || !spelling->is_exact) && moment_read(cell, candidate->order, &moment) &&
           moment_as(candidate->type, &moment, value);
}

static bool read_pattern(const Candidate *candidate, const Spelling *spelling, Text cell, Value *value)
{
    const char *patterns[] = {spelling->timestamp_format, spelling->date_format};
    Moment moment;
    for (size_t i = candidate->type == &type_date; i < COUNT_OF(patterns); i++)
        if (patterns[i] && date_pattern_read(patterns[i], cell, &moment))
            return moment_as(candidate->type, &moment, value);
    return false;
}

static bool read_any_date(const Candidate *candidate, const Spelling *spelling, Text cell, Value *value)
{
    Moment moment;
    return moment_read(cell, ORDER_DMY, &moment) || moment_read(cell, ORDER_MDY, &moment) ||
           moment_read(cell, ORDER_YMD, &moment);
}

static bool read_time(const Candidate *candidate, const Spelling *spelling, Text cell, Value *value)
{
    *value = value_int(0);
    return iso_read_time(cell, &value->integer) || time_of_day_read(cell, &value->integer);
}

/* Eight hexadecimal digits as four bytes, with no branch, since letters and digits come at random. */
INLINE uint32_t read_hex(const char *first_four, const char *last_four, uint64_t *faults)
{
    const uint64_t ones = 0x0101010101010101;
    uint32_t halves[2];
    memcpy(&halves[0], first_four, sizeof(*halves));
    memcpy(&halves[1], last_four, sizeof(*halves));
    uint64_t word = (uint64_t)halves[1] << 32 | halves[0], folded = word | 0x20 * ones;
    uint64_t digits = (word + (0x80 - '0') * ones) & ~(word + (0x7f - '9') * ones);
    uint64_t letters = (folded + (0x80 - 'a') * ones) & ~(folded + (0x7f - 'f') * ones);
    *faults |= (word | ~(digits | letters)) & 0x80 * ones;
    word = (word & 0x0f * ones) + 9 * (word >> 6 & ones);
    word = (word << 4 | word >> 8) & 0x00ff00ff00ff00ff;
    word = (word | word >> 8) & 0x0000ffff0000ffff;
    return (uint32_t)(word | word >> 16);
}

/* Only with its four hyphens: 32 digits alone are more often a hash. */
static bool read_uuid(const Candidate *candidate, const Spelling *spelling, Text cell, Value *value)
{
    static const size_t fours[] = {0, 4, 9, 14, 19, 24, 28, 32};
    const char *at = cell.data;
    if (cell.length != 36 || at[8] != '-' || at[13] != '-' || at[18] != '-' || at[23] != '-')
        return false;
    uint64_t faults = 0;
    for (size_t i = 0; i < COUNT_OF(fours); i += 2)
        memcpy(value->bytes + 2 * i, &(uint32_t){read_hex(at + fours[i], at + fours[i + 1], &faults)},
               sizeof(uint32_t));
    return !faults;
}

/* Decimals have no `read`, since the column's scale decides their value. */
static const Candidate candidates[CANDIDATE_COUNT] = {
    [CANDIDATE_BOOL] = {&type_bool, read_bool},
    [CANDIDATE_DATE_PATTERN] = {&type_date, read_pattern},
    [CANDIDATE_TIMESTAMP_PATTERN] = {&type_timestamp, read_pattern},
    [CANDIDATE_TIMESTAMPTZ_PATTERN] = {&type_timestamptz, read_pattern},
    [CANDIDATE_DECIMAL_POINT] = {&type_numeric, .decimal = '.'},
    [CANDIDATE_DECIMAL_COMMA] = {&type_numeric, .decimal = ','},
    [CANDIDATE_FLOAT_POINT] = {&type_float8, read_float, '.'},
    [CANDIDATE_FLOAT_COMMA] = {&type_float8, read_float, ','},
    [CANDIDATE_DATE_YMD] = {&type_date, read_moment, .order = ORDER_YMD},
    [CANDIDATE_DATE_DMY] = {&type_date, read_moment, .order = ORDER_DMY},
    [CANDIDATE_DATE_MDY] = {&type_date, read_moment, .order = ORDER_MDY},
    [CANDIDATE_TIMESTAMP_YMD] = {&type_timestamp, read_moment, .order = ORDER_YMD},
    [CANDIDATE_TIMESTAMP_DMY] = {&type_timestamp, read_moment, .order = ORDER_DMY},
    [CANDIDATE_TIMESTAMP_MDY] = {&type_timestamp, read_moment, .order = ORDER_MDY},
    [CANDIDATE_TIMESTAMPTZ_YMD] = {&type_timestamptz, read_moment, .order = ORDER_YMD},
    [CANDIDATE_TIMESTAMPTZ_DMY] = {&type_timestamptz, read_moment, .order = ORDER_DMY},
    [CANDIDATE_TIMESTAMPTZ_MDY] = {&type_timestamptz, read_moment, .order = ORDER_MDY},
    [CANDIDATE_TIME] = {&type_time, read_time},
    [CANDIDATE_UUID] = {&type_uuid, read_uuid},
    [CANDIDATE_ANY_DATE] = {&type_text, read_any_date},
};

/* A pattern also settles the order of day and month in columns that it does not match exactly. */
Candidates candidates_for(const Spelling *spelling)
{
    const char *pattern = spelling->date_format ? spelling->date_format : spelling->timestamp_format;
    FieldOrder order = pattern ? date_pattern_order(pattern) : ORDER_YMD;
    Candidates open = 0;
    for (CandidateKind kind = 0; kind < CANDIDATE_COUNT; kind++) {
        const Candidate *candidate = &candidates[kind];
        bool is_excluded = (candidate->read == read_pattern && !pattern) ||
                           (candidate->decimal && spelling->decimal && candidate->decimal != spelling->decimal) ||
                           (candidate->order != ORDER_YMD && order != ORDER_YMD && candidate->order != order);
        open |= is_excluded ? 0 : CANDIDATE_BIT(kind);
    }
    return open;
}

bool cell_is_null_word(const Spelling *spelling, Text cell)
{
    static const char *const words[] = {"NA", "N/A", "NULL", "#N/A", "\\N"};
    if (spelling->is_exact)
        return false;
    if (spelling->null)
        return cell.length == 0 || text_equal(cell, text_of(spelling->null));
    for (size_t i = 0; cell.length <= 4 && i < COUNT_OF(words); i++)
        if (text_is_word(cell, words[i]))
            return true;
    return cell.length == 0;
}

static bool observe_number(Evidence *evidence, const Candidate *candidate, Text cell, bool *is_word)
{
    NumberShape shape;
    if (!number_shape_read(cell, candidate->decimal, &shape))
        return false;
    *is_word = shape.is_word;
    char marks[] = {shape.scale ? candidate->decimal : 0, shape.grouping};
    for (size_t i = 0; i < sizeof(marks); i++)
        evidence->seen |= (marks[i] == ',' ? SEEN_COMMA : 0) | (marks[i] == '.' ? SEEN_POINT : 0) |
                          (marks[i] == ' ' ? SEEN_BLANK_GROUPS : 0);
    uint16_t *scale = &evidence->scales[candidate->decimal == ','];
    *scale = (uint16_t)MAX(*scale, shape.scale);
    double real;
    if (candidate->type == &type_float8) {
        evidence->seen |= number_shape_is_full_length(&shape) ? SEEN_FULL_FLOAT : 0;
        return number_shape_to_float(&shape, &real);
    }
    int64_t integer;
    if (int_parse(number_shape_text(&shape), &integer) == PARSE_OUT_OF_RANGE)
        evidence->seen |= SEEN_BEYOND_BIGINT;
    return !shape.has_exponent && !shape.is_word;
}

void evidence_observe(Evidence *evidence, const Spelling *spelling, Text cell)
{
    cell = text_trim(cell);
    if (!evidence->alive || cell_is_null_word(spelling, cell))
        return;
    bool is_word = false; /* Nan alone is more likely a name */
    for (Candidates left = evidence->alive; left; left &= left - 1) {
        int kind = __builtin_ctz(left);
        const Candidate *candidate = &candidates[kind];
        Value value;
        if (candidate->decimal ? !observe_number(evidence, candidate, cell, &is_word)
                               : !candidate->read(candidate, spelling, cell, &value))
            evidence->alive &= ~CANDIDATE_BIT(kind);
    }
    evidence->seen |= is_word ? 0 : SEEN_VALUE;
    if (!evidence->alive && evidence->fits == FITS_TO_EXPECT && !(cell.data[0] >= '0' && cell.data[0] <= '9'))
        memcpy(evidence->spoiler, cell.data,
               utf8_valid_prefix((Text){cell.data, MIN(cell.length, sizeof(evidence->spoiler) - 1)}));
    evidence->fits += evidence->fits < FITS_TO_EXPECT;
}

void evidence_merge(Evidence *evidence, const Evidence *other)
{
    evidence->alive &= other->alive;
    evidence->seen |= other->seen;
    evidence->kinds |= other->kinds;
    evidence->fits = MAX(evidence->fits, other->fits);
    if (!evidence->spoiler[0])
        memcpy(evidence->spoiler, other->spoiler, sizeof(other->spoiler));
    for (size_t i = 0; i < COUNT_OF(evidence->scales); i++)
        evidence->scales[i] = MAX(evidence->scales[i], other->scales[i]);
}

static bool is_alive(const Evidence *evidence, CandidateKind kind)
{
    return evidence->alive & CANDIDATE_BIT(kind);
}

/* The option that would decide between the first candidate and a rival that gives other values, or NULL.
 * The rival of a point, and of the day first, is the next candidate. */
static const char *ambiguity(const Evidence *evidence, CandidateKind first)
{
    const Candidate *candidate = &candidates[first];
    if (first == CANDIDATE_ANY_DATE || (candidate->order == ORDER_DMY && is_alive(evidence, first + 1)))
        return candidate->type == &type_date || candidate->type == &type_text ? "dateformat" : "timestampformat";
    bool point_may_group = (evidence->seen & SEEN_POINT) && (evidence->seen & SEEN_DECIMAL_COMMA_NEARBY);
    if (candidate->decimal == '.' && is_alive(evidence, first + 1) &&
        ((evidence->seen & SEEN_COMMA) || point_may_group))
        return "decimal";
    return NULL;
}

Reading evidence_reading(const Evidence *evidence, const Spelling *spelling)
{
    Reading reading = {evidence->alive ? READ_UNDECIDED : READ_TEXT, &type_text, NO_TYPMOD, .spelling = spelling};
    if (!evidence->alive || !(evidence->seen & SEEN_VALUE))
        return reading;
    CandidateKind kind = (CandidateKind)__builtin_ctz(evidence->alive);
    char decimal = candidates[kind].decimal;
    int scale = evidence->scales[decimal == ','];
    reading.option = ambiguity(evidence, kind);
    /* 555 123 456 is a number only among decimals. */
    if (reading.option || (decimal && (evidence->seen & SEEN_BLANK_GROUPS) && scale == 0))
        return reading;
    CandidateKind as_float = decimal == ',' ? CANDIDATE_FLOAT_COMMA : CANDIDATE_FLOAT_POINT;
    if (decimal && (evidence->seen & SEEN_FULL_FLOAT) && is_alive(evidence, as_float))
        kind = as_float;
    reading.kind = READ_CANDIDATE;
    reading.candidate = kind;
    reading.type = candidates[kind].type;
    if (reading.type == &type_numeric) {
        reading.scale = scale;
        reading.type = scale || (evidence->seen & SEEN_BEYOND_BIGINT) ? &type_numeric : &type_int8;
    }
    return reading;
}

Reading reading_declared(const Field *field, const Spelling *spelling)
{
    bool is_text = field->type == &type_text || (field->type == &type_varchar && field->typmod == NO_TYPMOD);
    return (Reading){is_text ? READ_TEXT : READ_DECLARED, field->type, field->typmod, .spelling = spelling};
}

bool readings_agree(const Reading *a, const Reading *b)
{
    return a->type == b->type && a->candidate == b->candidate && a->scale == b->scale;
}

static bool read_decimal(Context *cx, const Reading *reading, Text cell, Value *value)
{
    NumberShape shape;
    if (!number_shape_read(cell, candidates[reading->candidate].decimal, &shape) || shape.has_exponent ||
        shape.is_word || shape.scale > reading->scale)
        return false;
    *value = value_int(0);
    if (reading->type == &type_int8)
        return int_parse(number_shape_text(&shape), &value->integer) == PARSE_OK;
    return numeric_parse(cx, number_shape_text(&shape), &value->numeric) &&
           numeric_round(cx, value->numeric, reading->scale, ROUND_HALF_AWAY, &value->numeric);
}

bool candidate_read(Context *cx, const Reading *reading, Text cell, Value *value)
{
    const Candidate *candidate = &candidates[reading->candidate];
    return candidate->read ? candidate->read(candidate, reading->spelling, cell, value)
                           : read_decimal(cx, reading, cell, value);
}

/* The candidate that reads some spellings of a declared type as its input function does. */
static const Candidate *candidate_of_declared(const Reading *reading)
{
    static const CandidateKind kinds[] = {CANDIDATE_BOOL, CANDIDATE_UUID};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (candidates[kinds[i]].type == reading->type)
            return &candidates[kinds[i]];
    return NULL;
}

void reading_take_plain(const Reading *reading, const Slices *cells, Value *values, uint8_t *doubts)
{
    const Candidate *candidate =
        reading->kind == READ_CANDIDATE ? &candidates[reading->candidate] : candidate_of_declared(reading);
    bool is_plain =
        candidate && candidate->read && candidate->read != read_pattern; /* a pattern may have blanks at its ends */
    for (size_t row = 0; row < cells->count; row++)
        doubts[row] = !is_plain || (cells->nulls && cells->nulls[row]) ||
                      !candidate->read(candidate, reading->spelling,
                                       (Text){cells->base + cells->starts[row], cells->lengths[row]}, &values[row]);
}
