/* Pieces of a table as the data folder holds them (see journal.h). */
#pragma once
#include "engine/storage/data_files.h"
#include "engine/storage/table.h"

/* A list of ids is encoded as runs, each a distance from the end of the last and a length. */
typedef struct Piece {
    int64_t first_id;
    Text ids;      /* of the rows that it adds, counted from first_id */
    Text rows;     /* those rows, unless they are in a file */
    DataFile file; /* number 0 for none */
    Text dead;     /* the ids of earlier rows that it deletes */
} Piece;
typedef LIST(Piece) Pieces;

Text ids_encode(Arena *arena, RowIds ids, int64_t origin);
RowIds ids_decode(Arena *arena, Text encoded, int64_t origin);
uint64_t piece_checksum(const Piece *piece);

/* Those of its file, if it has one. */
static inline int64_t piece_bytes(const Piece *piece)
{
    return piece->file.number ? piece->file.bytes
                              : (int64_t)(piece->ids.length + piece->rows.length + piece->dead.length);
}

/* Adds pieces that hold the table's live rows with ids in from..to - 1. Files are written and synced, and removed with
 * cx->arena unless *keep is true by then. */
MUST_USE bool pieces_of_rows(Context *cx, DataFiles *files, const Table *table, int64_t from, int64_t to,
                             const bool *keep, Pieces *pieces);
/* Fills an empty draft. */
MUST_USE bool pieces_to_table(Context *cx, const DataFiles *files, Pieces pieces, Table *draft);
