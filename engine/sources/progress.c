#include "engine/sources/progress.h"

/* Bytes tell more for one compressed file, and pieces for a few columns of Parquet. */
static _Atomic uint64_t all_bytes, read_bytes, all_pieces, read_pieces;

void progress_begin(SourceFiles files, size_t pieces)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < files.count; i++)
        bytes += files.items[i].version.size;
    all_bytes = bytes;
    all_pieces = pieces;
    read_bytes = read_pieces = 0;
}

void progress_add_bytes(size_t bytes)
{
    read_bytes += bytes;
}

void progress_add_piece(void)
{
    read_pieces++;
}

double progress_share(void)
{
    double of_pieces = (double)read_pieces / (double)MAX(all_pieces, 1);
    double of_bytes = (double)read_bytes / (double)MAX(all_bytes, 1);
    return read_pieces >= all_pieces ? -1 : MIN(MAX(of_pieces, of_bytes), 1);
}
