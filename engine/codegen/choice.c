/* CASE and COALESCE: each branch yields a piece for the rows that take it, and the pieces are blended. */
#include "engine/codegen/evaluator.h"

typedef LIST(Piece) Pieces;

static bool add_piece(Rows *rows, Pieces *pieces, const Step *branch, const uint64_t *mask)
{
    Piece piece;
    if (!evaluate_piece(rows, branch, mask, &piece))
        return false;
    list_push(rows->cx->arena, pieces, piece);
    return true;
}

static const Vector *blend(Rows *rows, const Step *step, Pieces pieces)
{
    if (pieces.count > 1)
        return vector_keep(rows, pieces_blend(rows->cx->arena, step->type, pieces.items, pieces.count, rows->count));
    Vector only = *pieces.items[0].vector;
    only.type = step->type;
    return vector_keep(rows, only);
}

const Vector *evaluate_case(Rows *rows, const Step *step)
{
    Arena *arena = rows->cx->arena;
    StepList args = step->args;
    Pieces pieces = {0};
    uint64_t *undecided = mask_of_all(arena, rows->count), *chosen = mask_allocate(arena, rows->count);
    for (size_t i = 0; i + 1 < args.count; i += 2) {
        mask_assign(chosen, undecided, rows->count);
        if (!keep(rows, args.items[i], true, chosen))
            return NULL;
        if (!mask_any(chosen, rows->count))
            continue;
        if (!add_piece(rows, &pieces, args.items[i + 1], chosen))
            return NULL;
        mask_subtract(undecided, chosen, rows->count);
        if (!mask_any(undecided, rows->count))
            return blend(rows, step, pieces);
        chosen = mask_allocate(arena, rows->count);
    }
    return add_piece(rows, &pieces, args.items[args.count - 1], undecided) ? blend(rows, step, pieces) : NULL;
}

const Vector *evaluate_coalesce(Rows *rows, const Step *step)
{
    Pieces pieces = {0};
    const uint64_t *missing = mask_of_all(rows->cx->arena, rows->count);
    for (size_t i = 0; i < step->args.count && mask_any(missing, rows->count); i++) {
        if (!add_piece(rows, &pieces, step->args.items[i], missing))
            return NULL;
        missing = piece_nulls(rows, &pieces.items[i]);
    }
    return blend(rows, step, pieces);
}
