/* Putting the branches of a CASE or COALESCE together, in the narrowest form that holds them all. */
#include "engine/base/cpu.h"
#include "engine/codegen/evaluator.h"

/* Writes the chosen rows of `lanes`, or its one lane if it is constant. */
KERNEL(void, blend_lanes,
       (void *restrict target, const void *lanes, bool constant, uint8_t width, const uint8_t *chosen, size_t n),
       (target, lanes, constant, width, chosen, n))
{
    WITH_WIDTH(width, Lane, {
        Lane *restrict out = target;
        const Lane *restrict in = lanes;
        const Lane first = in[0];
        if (constant)
            for (size_t i = 0; i < n; i++)
                out[i] ^= (out[i] ^ first) & (Lane)-chosen[i];
        else
            for (size_t i = 0; i < n; i++)
                out[i] ^= (out[i] ^ in[i]) & (Lane)-chosen[i];
    });
}

/* Writes one array of a piece (its data or its NULL flags), of lanes up to 8 bytes wide, to the piece's rows. */
static void place_lanes(void *target, const void *lanes, bool constant, uint8_t width, const Piece *piece, size_t rows)
{
    if (piece->selection && !constant) {
        const uint32_t *places = selection_rows(piece->selection);
        size_t count = piece->selection->count;
        WITH_WIDTH(width, Lane, {
            for (size_t i = 0; i < count; i++)
                ((Lane *)target)[places[i]] = ((const Lane *)lanes)[i];
        });
        return;
    }
    _Alignas(64) uint8_t chosen[BATCH_ROWS + LANE_SLACK];
    mask_to_bytes(piece->mask, rows, chosen);
    blend_lanes(target, lanes, constant, width, chosen, rows);
}

static bool is_null_piece(const Piece *piece)
{
    return piece->vector->constant && vector_is_null(piece->vector, 0);
}

static const uint8_t *blend_nulls(Arena *arena, const Piece *pieces, size_t count, size_t rows)
{
    static const uint8_t not_null = 0;
    uint8_t *nulls = NULL;
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        const Vector *vector = piece->vector;
        if (!nulls && vector->nulls)
            nulls = memset(arena_lanes(arena, rows), 0, rows);
        if (nulls)
            place_lanes(nulls, vector->nulls ? vector->nulls : &not_null, vector->constant || !vector->nulls, 1, piece,
                        rows);
    }
    return nulls && memchr(nulls, 1, rows) ? nulls : NULL;
}

enum { MIXED_SCALES = -1 };

/* The form, width and range of lanes that hold every piece. False if only Values do. */
static bool common_lanes(const Piece *pieces, size_t count, Vector *shape)
{
    bool first = true;
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        const Vector *vector = piece->vector;
        if (is_null_piece(piece))
            continue;
        if (first)
            *shape = *vector;
        first = false;
        if (vector->form == VECTOR_VALUE || vector->form != shape->form ||
            (vector->form == VECTOR_DICTIONARY && vector->dictionary->id != shape->dictionary->id))
            return false;
        shape->scale = vector->scale == shape->scale ? shape->scale : MIXED_SCALES;
        shape->min = MIN(shape->min, vector->min);
        shape->max = MAX(shape->max, vector->max);
    }
    if (!first && shape->form != VECTOR_FLOAT)
        shape->width = width_for(shape->min, shape->max);
    return !first;
}

static void blend_data(Arena *arena, Vector *result, const Piece *pieces, size_t count, size_t rows)
{
    void *data = memset(arena_lanes(arena, rows * result->width), 0, rows * result->width);
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        if (is_null_piece(piece)) { /* its rows may stay 0 */
            result->min = MIN(result->min, 0);
            result->max = MAX(result->max, 0);
            continue;
        }
        Vector vector = *piece->vector;
        int64_t lane;
        if (vector.width != result->width && vector.constant) {
            WITH_WIDTH(result->width, Lane, *(Lane *)&lane = (Lane)vector_int(&vector, 0));
            vector.data = &lane;
        } else if (vector.width != result->width) {
            vector = vector_resize(arena, &vector, piece->selection ? piece->selection->count : rows, result->width);
        }
        place_lanes(data, vector.data, vector.constant, result->width, piece, rows);
    }
    result->data = data;
    result->constant = false;
}

/* numeric_inline() for each row, in halves that vectorise. NULL rows get zeros. */
KERNEL(void, make_numerics, (uint64_t *restrict halves, const Vector *coefficients, const int16_t *scales, size_t n),
       (halves, coefficients, scales, n))
{
    static const uint8_t no_nulls[BATCH_ROWS];
    const uint8_t *nulls = coefficients->nulls ? coefficients->nulls : no_nulls;
    WITH_WIDTH(coefficients->width, Lane, {
        const Lane *lanes = coefficients->data;
        for (size_t i = 0; i < n; i++) {
            uint64_t kept = (uint64_t)nulls[i] - 1;
            halves[2 * i] = ((uint64_t)lanes[i] << 16 | (uint64_t)scales[i] << 2) & kept;
            halves[2 * i + 1] = (uint64_t)((int64_t)lanes[i] >> 48) & kept;
        }
    });
}

/* Numerics that show different numbers of decimals can only be Values. */
static Vector attach_scales(Arena *arena, const Vector *coefficients, const Piece *pieces, size_t count, size_t rows)
{
    int16_t *scales = memset(arena_lanes(arena, rows * sizeof(*scales)), 0, rows * sizeof(*scales));
    for (const Piece *piece = pieces; piece < pieces + count; piece++)
        place_lanes(scales, &piece->vector->scale, true, sizeof(*scales), piece, rows);
    void *values = arena_lanes(arena, rows * sizeof(Value));
    make_numerics(values, coefficients, scales, rows);
    Vector result = vector_of_values(coefficients->type, values);
    result.nulls = coefficients->nulls;
    return result;
}

static Vector blend_values(Arena *arena, const Type *type, const Piece *pieces, size_t count, size_t rows)
{
    Value *values = arena_lanes(arena, rows * sizeof(*values));
    Vector result = vector_of_values(type, values);
    result.lasting = true;
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        const Vector vector = *piece->vector;
        result.lasting &= vector.lasting;
        if (vector.constant) {
            const Value value = vector_datum(&vector, 0).value;
            FOR_EACH_ROW(row, piece->mask, rows, values[row] = value)
        } else if (piece->selection) {
            size_t next = 0;
            FOR_EACH_ROW(row, piece->mask, rows, values[row] = vector_datum(&vector, next++).value)
        } else {
            FOR_EACH_ROW(row, piece->mask, rows, values[row] = vector_datum(&vector, row).value)
        }
    }
    return result;
}

Vector pieces_blend(Arena *arena, const Type *type, const Piece *pieces, size_t count, size_t rows)
{
    size_t null_pieces = 0;
    for (size_t i = 0; i < count; i++)
        null_pieces += is_null_piece(&pieces[i]);
    if (null_pieces == count)
        return vector_constant(arena, type, DATUM_NULL);

    Vector result = {0};
    if (common_lanes(pieces, count, &result))
        blend_data(arena, &result, pieces, count, rows);
    else
        result = blend_values(arena, type, pieces, count, rows);
    result.type = type;
    result.nulls = blend_nulls(arena, pieces, count, rows);
    return result.scale == MIXED_SCALES ? attach_scales(arena, &result, pieces, count, rows) : result;
}
