#include "engine/sources/cells/decode.h"
#include "engine/sources/cells/date_pattern.h"
#include "engine/sources/cells/number_shape.h"
#include "engine/types/methods.h"
#include "engine/types/numeric/numeric.h"
#include "engine/vector/convert.h"
#include "engine/vector/string_table.h"

static bool is_null_cell(const Slices *cells, size_t row)
{
    return cells->nulls && cells->nulls[row];
}

void cells_observe(Evidence *evidence, const Spelling *spelling, const Slices *cells)
{
    for (size_t row = 0; row < cells->count && evidence->alive; row++)
        if (!is_null_cell(cells, row))
            evidence_observe(evidence, spelling, cell_text(cells, row));
}

/* A declared column's cell as SQL would spell it, if the options give it another spelling. */
static Text respelled(Context *cx, const Reading *reading, Text cell)
{
    const Spelling *spelling = reading->spelling;
    const Type *type = reading->type;
    NumberShape shape;
    if (spelling->decimal && type->category == 'N' && number_shape_read(text_trim(cell), spelling->decimal, &shape))
        return text_copy(cx->arena, number_shape_text(&shape));
    if (type != &type_date && type != &type_timestamp && type != &type_timestamptz)
        return cell;
    const char *patterns[] = {spelling->timestamp_format, spelling->date_format};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        const char *pattern = patterns[type == &type_date ? 1 - i : i];
        Moment moment;
        Buffer iso = {cx->arena};
        if (!pattern || !date_pattern_read(pattern, text_trim(cell), &moment))
            continue;
        Context plain = *cx;
        plain.formatting = NULL;
        bool in_utc = moment.has_zone && type == &type_timestamptz;
        moment.offset = in_utc ? moment.offset : 0;
        const Type *as = in_utc ? &type_timestamptz : &type_timestamp;
        return as->output(&plain, as, value_int(moment_timestamp(&moment)), &iso) ? buffer_text(&iso) : cell;
    }
    return cell;
}

static bool decode_declared(Context *cx, const Reading *reading, Text cell, Datum *datum)
{
    const Type *type = reading->type;
    if (reading->spelling) {
        if (type->storage != STORAGE_BYTES && type->kind != 'e' &&
            cell_is_null_word(reading->spelling, text_trim(cell))) {
            *datum = DATUM_NULL;
            return true;
        }
        cell = respelled(cx, reading, cell);
    }
    *datum = (Datum){0};
    return type->input(cx, type, reading->typmod, cell, &datum->value);
}

/* False, with no error, if the cell does not fit. */
static bool decode_candidate(Context *cx, const Reading *reading, Text cell, Datum *datum)
{
    cell = text_trim(cell);
    datum->is_null = !candidate_read(cx, reading, cell, &datum->value);
    return !datum->is_null || cell_is_null_word(reading->spelling, cell);
}

bool cell_decode(Context *cx, const Reading *reading, Text cell, Datum *datum)
{
    if (reading->kind == READ_DECLARED)
        return decode_declared(cx, reading, cell, datum);
    if (reading->kind == READ_CANDIDATE)
        return decode_candidate(cx, reading, cell, datum) || fail_invalid_input(cx, reading->type, cell);
    *datum = (Datum){value_text(cell)};
    return true;
}

bool misfits_add(Context *cx, Misfits *misfits, const Error *earlier, size_t row, Text cell)
{
    bool is_tolerated = misfits->rows && strncmp(cx->error.sqlstate, "22", 2) == 0;
    if (is_tolerated)
        misfits->rows[row] = 1;
    if (misfits->count++ == 0 || !is_tolerated) {
        misfits->first = row;
        misfits->first_text = cell;
    } else {
        cx->error = *earlier;
    }
    return is_tolerated;
}

/* The way of any cell that no kernel takes. */
static bool decode_slowly(Context *cx, const Reading *reading, const Slices *cells, size_t row, Misfits *misfits,
                          Datum *datum)
{
    Text cell = cell_text(cells, row);
    if (misfits->evidence) {
        bool fits = decode_candidate(cx, reading, cell, datum);
        if (!fits || (!datum->is_null && (reading->type == &type_int8 || reading->type == &type_numeric)))
            evidence_observe(misfits->evidence, reading->spelling, cell);
        return true;
    }
    Error earlier = cx->error;
    if (cell_decode(cx, reading, cell, datum))
        return true;
    *datum = DATUM_NULL;
    return misfits_add(cx, misfits, &earlier, row, cell);
}

/* The first row from this one on that is in doubt and not NULL, or else the count. */
INLINE size_t next_doubt(const Slices *cells, const uint8_t *doubts, size_t row)
{
    for (; row < cells->count; row += sizeof(uint64_t)) {
        uint64_t open =
            load_word((const char *)doubts + row) & ~(cells->nulls ? load_word((const char *)cells->nulls + row) : 0);
        if (open)
            return MIN(row + (size_t)__builtin_ctzll(open) / 8, cells->count);
    }
    return cells->count;
}

static bool decode_values(Context *cx, const Reading *reading, const Slices *cells, Misfits *misfits, Vector *vector)
{
    Value *values = arena_lanes(cx->arena, cells->count * sizeof(Value));
    uint8_t *nulls = arena_lanes(cx->arena, cells->count);
    reading_take_plain(reading, cells, values, nulls);
    for (size_t row = next_doubt(cells, nulls, 0); row < cells->count; row = next_doubt(cells, nulls, row + 1)) {
        Datum datum = DATUM_NULL;
        if (!decode_slowly(cx, reading, cells, row, misfits, &datum))
            return false;
        values[row] = datum.value;
        nulls[row] = datum.is_null;
    }
    *vector = vector_from_values(cx->arena, reading->type, values, nulls, cells->count);
    return true;
}

static bool has_plain_floats(const Reading *reading)
{
    if (reading->kind == READ_CANDIDATE)
        return reading->candidate == CANDIDATE_FLOAT_POINT;
    return reading->type == &type_float8 && !(reading->spelling && reading->spelling->decimal == ',');
}

static bool decode_floats(Context *cx, const Reading *reading, const Slices *cells, Misfits *misfits, Vector *vector)
{
    double *reals = arena_lanes(cx->arena, cells->count * sizeof(double));
    uint8_t *doubts = arena_lanes(cx->arena, cells->count);
    plain_floats(cells, reals, doubts);
    for (size_t row = next_doubt(cells, doubts, 0); row < cells->count; row = next_doubt(cells, doubts, row + 1)) {
        Datum datum = DATUM_NULL;
        if (!decode_slowly(cx, reading, cells, row, misfits, &datum))
            return false;
        reals[row] = datum.is_null ? 0 : datum.value.real;
        doubts[row] = datum.is_null;
    }
    *vector = vector_of_floats(reading->type, reals);
    vector->nulls = nulls_any(doubts, cells->count) ? doubts : NULL;
    return true;
}

Vector cells_as_text(Arena *arena, const Type *type, const Slices *cells)
{
    Value *values = arena_lanes(arena, cells->count * sizeof(Value));
    for (size_t row = 0; row < cells->count; row++)
        values[row] = value_text(is_null_cell(cells, row) ? (Text){0} : cell_text(cells, row));
    Vector vector = vector_of_values(type, values);
    vector.nulls = cells->nulls;
    return vector;
}

static bool needs_no_decoding(const Reading *reading, const Slices *cells)
{
    if (reading->kind != READ_DECLARED || reading->type != &type_varchar)
        return reading_is_text(reading);
    uint32_t longest = 0;
    for (size_t row = 0; row < cells->count; row++)
        longest = MAX(longest, cells->lengths[row]);
    return (int64_t)longest <= reading->typmod - LENGTH_TYPMOD_OFFSET;
}

/* How a column's values are held as integers, if a kernel can read them. */
typedef struct IntegerForm {
    bool is_date;
    int scale;
    bool pads; /* a cell with fewer decimals takes the column's */
    int64_t largest;
} IntegerForm;

static int scale_of_first(const Slices *cells)
{
    for (size_t row = 0; row < cells->count; row++) {
        Text cell = cell_text(cells, row);
        const char *point = cell.length ? memchr(cell.data, '.', cell.length) : NULL;
        if (cell.length)
            return point ? (int)(cell.data + cell.length - point - 1) : 0;
    }
    return 0;
}

static bool find_integer_form(const Reading *reading, const Slices *cells, IntegerForm *form)
{
    const Spelling *spelling = reading->spelling;
    const Type *type = reading->type;
    *form = (IntegerForm){type == &type_date, reading->scale, true, INT64_MAX};
    if (reading->kind == READ_CANDIDATE)
        return reading->candidate == CANDIDATE_DATE_YMD ||
               (reading->candidate == CANDIDATE_DECIMAL_POINT && form->scale < INT64_DIGITS);
    if (type == &type_date)
        return !spelling || !spelling->date_format;
    if (type_is_integer(type))
        form->largest = integer_type_max(type);
    if (type != &type_numeric || (spelling && spelling->decimal == ','))
        return type_is_integer(type);
    form->pads = reading->typmod != NO_TYPMOD;
    form->scale = form->pads ? numeric_typmod_scale(reading->typmod) : scale_of_first(cells);
    if (form->pads && numeric_typmod_precision(reading->typmod) <= INT64_DIGITS)
        form->largest = powers_of_ten[numeric_typmod_precision(reading->typmod)] - 1;
    return form->scale >= 0 && form->scale < INT64_DIGITS;
}

/* Gives the cells that are in doubt, and not NULL, to the kernel for numbers of any length. */
static void retry_doubts(const IntegerForm *form, const Slices *cells, int64_t *integers, uint8_t *doubts)
{
    uint32_t rows[MOST_CELLS], starts[MOST_CELLS], lengths[MOST_CELLS];
    size_t count = 0;
    for (size_t row = next_doubt(cells, doubts, 0); row < cells->count; row = next_doubt(cells, doubts, row + 1)) {
        rows[count] = (uint32_t)row;
        starts[count] = cells->starts[row];
        lengths[count] = cells->lengths[row];
        count += cells->base[starts[count]] <= '9'; /* not NA and its kin */
    }
    int64_t found[MOST_CELLS];
    uint8_t still_in_doubt[MOST_CELLS];
    plain_decimals(&(Slices){cells->base, starts, lengths, NULL, count}, form->scale, found, still_in_doubt);
    for (size_t i = 0; i < count; i++) {
        integers[rows[i]] = found[i];
        doubts[rows[i]] = still_in_doubt[i];
    }
}

static bool read_plainly(const IntegerForm *form, const Slices *cells, int64_t *integers, uint8_t *doubts)
{
    if (form->is_date)
        return plain_dates(cells, integers, doubts);
    if (form->pads && cells->count && (form->scale > MOST_PLAIN_SCALE || cells->lengths[0] > MOST_PLAIN_DIGITS))
        return plain_decimals(cells, form->scale, integers, doubts);
    if (form->scale > MOST_PLAIN_SCALE) {
        memset(integers, 0, cells->count * sizeof(*integers));
        memset(doubts, 1, cells->count);
        return true;
    }
    if (!plain_numbers(cells, form->scale, integers, doubts))
        return false;
    if (form->pads)
        retry_doubts(form, cells, integers, doubts);
    return true;
}

static bool as_integer(const Reading *reading, const IntegerForm *form, Value value, int64_t *integer)
{
    if (reading->type != &type_numeric) {
        *integer = value.integer;
        return true;
    }
    *integer = (int64_t)numeric_coefficient(value.numeric);
    return numeric_form(value.numeric) == NUMERIC_INLINE && numeric_scale(value.numeric) == form->scale &&
           *integer == numeric_coefficient(value.numeric);
}

/* Turns the doubts into the NULLs. Clears *fits at a value that the form cannot hold. */
static bool settle_doubts(Context *cx, const Reading *reading, const IntegerForm *form, const Slices *cells,
                          Misfits *misfits, int64_t *integers, uint8_t *doubts, bool *fits)
{
    for (size_t row = next_doubt(cells, doubts, 0); row < cells->count && *fits;
         row = next_doubt(cells, doubts, row + 1)) {
        Datum datum = {0};
        if (!decode_slowly(cx, reading, cells, row, misfits, &datum))
            return false;
        *fits = datum.is_null || as_integer(reading, form, datum.value, &integers[row]);
        doubts[row] = datum.is_null;
    }
    return true;
}

bool cells_decode(Context *cx, const Reading *reading, const Slices *cells, Misfits *misfits, Vector *vector)
{
    IntegerForm form;
    if (needs_no_decoding(reading, cells)) {
        *vector = cells_as_text(cx->arena, reading->type, cells);
        return true;
    }
    if (has_plain_floats(reading))
        return decode_floats(cx, reading, cells, misfits, vector);
    if (!find_integer_form(reading, cells, &form))
        return decode_values(cx, reading, cells, misfits, vector);

    Misfits before = *misfits;
    int64_t *integers = arena_lanes(cx->arena, cells->count * sizeof(int64_t));
    uint8_t *doubts = arena_lanes(cx->arena, cells->count);
    bool has_doubt = read_plainly(&form, cells, integers, doubts), fits = true;
    if (has_doubt && !settle_doubts(cx, reading, &form, cells, misfits, integers, doubts, &fits))
        return false;
    *vector = vector_of_ints(reading->type, integers, sizeof(int64_t), 0, 0);
    vector->scale = (int16_t)form.scale;
    vector->nulls = has_doubt ? doubts : NULL;
    vector_measure(vector, cells->count);
    if (fits && vector->max <= form.largest && vector->min >= -form.largest)
        return true;
    *misfits = before;
    return decode_values(cx, reading, cells, misfits, vector);
}
