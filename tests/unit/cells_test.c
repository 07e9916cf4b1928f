/* The kernels that read a column of cells, beside the definitions that read one. */
#include "engine/sources/cells/decode.h"
#include "engine/sources/cells/number_shape.h"
#include "engine/types/floats.h"
#include "engine/types/numeric/numeric.h"
#include "tests/unit/harness.h"
#include "tests/unit/random_vector.h"
#include <math.h>

enum { ROUNDS = 20, MARGIN = 32 };

/* One in eight has a byte changed. */
static Slices make_cells(const char *(*spell)(void))
{
    uint32_t *starts = NEW_ARRAY(cx->arena, uint32_t, MOST_CELLS),
             *lengths = NEW_ARRAY(cx->arena, uint32_t, MOST_CELLS);
    Buffer block = {cx->arena};
    buffer_printf(&block, "%0*d", MARGIN, 7);
    for (size_t i = 0; i < MOST_CELLS; i++) {
        Text cell = text_of(spell());
        starts[i] = (uint32_t)block.length;
        lengths[i] = (uint32_t)cell.length;
        buffer_add_text(&block, cell);
        if (random_next() % 8 == 0)
            block.data[starts[i] + random_next() % cell.length] = "0.-/:9eG`"[random_next() % 9];
    }
    buffer_printf(&block, ".%0*d", LANE_SLACK, 7);
    return (Slices){block.data, starts, lengths, NULL, MOST_CELLS};
}

static const char *spell_float(void)
{
    double real = ldexp((double)(random_next() >> random_between(11, 63)), (int)random_between(-64, 2));
    real = random_next() % 8 ? real : nextafter(exp2((double)random_between(-10, 55)), random_next() % 2 ? 0 : 1e30);
    return format(cx, "%.*g", (int)random_between(13, 18), random_next() % 2 ? real : -real);
}

TEST(floats_are_the_nearest_and_give_their_digits_back)
{
    size_t taken = 0, tried = 0;
    double reals[MOST_CELLS];
    uint8_t doubts[MOST_CELLS];
    do {
        for (int round = 0; round < ROUNDS; round++, tried += MOST_CELLS) {
            Slices cells = make_cells(spell_float);
            plain_floats(&cells, reals, doubts);
            for (size_t i = 0; i < MOST_CELLS; taken += !doubts[i++]) {
                NumberShape shape;
                double real;
                if (!doubts[i] && !(number_shape_read(cell_text(&cells, i), '.', &shape) &&
                                    number_shape_to_float(&shape, &real) && float_bits(real) == float_bits(reals[i])))
                    ck_abort_msg("%.*s was read as %.17g", TEXT_ARGS(cell_text(&cells, i)), reals[i]);
            }
        }
    } while (next_isa());
    ck_assert_uint_gt(2 * taken, tried);
}

static const char *spell_decimal(void)
{
    const char *whole =
        format(cx, "%s%llu", random_next() % 2 ? "-" : "", (unsigned long long)random_next() >> random_between(0, 63));
    return random_next() % 2 ? whole : format(cx, "%s.%.*s", whole, (int)random_between(0, 12), "050078912345");
}

LOOP_TEST(decimals_are_padded_exactly, INT64_DIGITS)
{
    size_t taken = 0;
    int64_t integers[MOST_CELLS];
    uint8_t doubts[MOST_CELLS];
    Reading reading = {READ_CANDIDATE, &type_numeric, NO_TYPMOD, CANDIDATE_DECIMAL_POINT, _i};
    do {
        Slices cells = make_cells(spell_decimal);
        plain_decimals(&cells, _i, integers, doubts);
        for (size_t i = 0; i < MOST_CELLS; taken += !doubts[i++]) {
            Value value;
            Int128 exact;
            if (!doubts[i] && !(candidate_read(cx, &reading, cell_text(&cells, i), &value) &&
                                numeric_to_int128(value.numeric, _i, &exact) && exact == integers[i]))
                ck_abort_msg("%.*s was read as %lld", TEXT_ARGS(cell_text(&cells, i)), (long long)integers[i]);
        }
    } while (next_isa());
    ck_assert_uint_gt(taken, 0);
}

static const char *spell_boolean(void)
{
    static const char *const words[] = {"true", "false", "TRUE", "False", "truee", "fals"};
    return words[random_next() % COUNT_OF(words)];
}

static const char *spell_uuid(void)
{
    uint64_t high = random_next(), low = random_next();
    return format(cx, "%08x-%04X-%04x-%04X-%012llx", (uint32_t)(high >> 32), (uint16_t)(high >> 16), (uint16_t)high,
                  (uint16_t)(low >> 48), (unsigned long long)low >> 16);
}

static const char *spell_time(void)
{
    const char *whole = format(cx, "%02d:%02d:%02d.125", (int)random_between(0, 25), (int)random_between(0, 62),
                               (int)random_between(0, 62));
    return format(cx, "%.*s", (int)random_between(4, 12), whole);
}

static const char *spell_month_first(void)
{
    return format(cx, "%02d/%02d/%04d", (int)random_between(0, 13), (int)random_between(0, 32),
                  (int)random_between(0, 2100));
}

static const struct {
    CandidateKind candidate;
    const Type *type;
    const char *(*spell)(void);
} kinds[] = {
    {CANDIDATE_BOOL, &type_bool, spell_boolean},
    {CANDIDATE_UUID, &type_uuid, spell_uuid},
    {CANDIDATE_TIME, &type_time, spell_time},
    {CANDIDATE_DATE_MDY, &type_date, spell_month_first},
};

LOOP_TEST(cells_mean_what_they_mean_in_sql, COUNT_OF(kinds))
{
    const Type *type = kinds[_i].type;
    Reading reading = {READ_CANDIDATE, type, NO_TYPMOD, kinds[_i].candidate, .spelling = &(Spelling){0}};
    Slices cells = make_cells(kinds[_i].spell);
    Value values[MOST_CELLS], value;
    uint8_t doubts[MOST_CELLS];
    size_t taken = 0;
    reading_take_plain(&reading, &cells, values, doubts);
    for (size_t i = 0; i < MOST_CELLS; taken += !doubts[i++])
        if (!doubts[i] && !(type->input(cx, type, NO_TYPMOD, cell_text(&cells, i), &value) &&
                            type->compare(type, value, values[i]) == 0))
            ck_abort_msg("%.*s was misread", TEXT_ARGS(cell_text(&cells, i)));
    ck_assert_uint_gt(taken, MOST_CELLS / 4);
}
