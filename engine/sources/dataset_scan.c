/* Reading a dataset's pieces: all at once for the cache, or as a query asks for them. */
#include "engine/base/memory.h"
#include "engine/base/parallel.h"
#include "engine/sources/path_columns.h"
#include "engine/sources/progress.h"

typedef struct DatasetScan {
    RelationScan scan;
    const Dataset *dataset;
    bool *wanted; /* by column */
    LIST(int) own_columns;
    LIST(size_t) pieces;
    SegmentList *loaded; /* by piece, for a load */
} DatasetScan;

static bool piece_may_match(const Dataset *dataset, size_t piece, const ScanRequest *request)
{
    const FileFormat *format = dataset->spec.format;
    for (size_t i = 0; request && i < request->bound_count; i++) {
        ScanBound bound = request->bounds[i];
        if (bound.column == ROW_ID_COLUMN)
            continue;
        bound.column = dataset->sources[bound.column];
        if (bound.column >= 0 ? format->may_match && !format->may_match(dataset, piece, &bound)
                              : !path_column_may_match(&dataset->path_columns.items[~bound.column],
                                                       dataset->pieces.items[piece].file, &bound))
            return false;
    }
    return true;
}

uint64_t dataset_rows(const Dataset *dataset, const ScanRequest *request)
{
    uint64_t rows = 0;
    for (size_t i = 0; i < dataset->pieces.count; i++)
        rows += piece_may_match(dataset, i, request) ? dataset->pieces.items[i].rows : 0;
    return rows;
}

const Statistics *dataset_statistics(Context *cx, const Dataset *dataset, const ScanRequest *request)
{
    const FileFormat *format = dataset->spec.format;
    ColumnStatistics *columns = NEW_ARRAY(cx->arena, ColumnStatistics, dataset->columns.count);
    for (size_t i = 0; format->statistics && i < request->column_count; i++) {
        int column = request->columns[i];
        if (column != ROW_ID_COLUMN && dataset->sources[column] >= 0)
            columns[column] = format->statistics(dataset, (size_t)dataset->sources[column]);
    }
    return MAKE(cx->arena, Statistics, (double)dataset_rows(dataset, NULL), columns);
}

static DatasetScan *scan_create(Context *cx, const Dataset *dataset, const ScanRequest *request)
{
    assert(dataset->has_pieces);
    DatasetScan *scan =
        MAKE(cx->arena, DatasetScan, .dataset = dataset, .wanted = NEW_ARRAY(cx->arena, bool, dataset->columns.count));
    for (size_t i = 0; i < request->column_count; i++)
        if (request->columns[i] != ROW_ID_COLUMN)
            scan->wanted[request->columns[i]] = true;
    for (size_t i = 0; i < dataset->columns.count; i++)
        if (scan->wanted[i] && dataset->sources[i] >= 0)
            list_push(cx->arena, &scan->own_columns, dataset->sources[i]);
    for (size_t i = 0; i < dataset->pieces.count; i++)
        if (dataset->pieces.items[i].rows && piece_may_match(dataset, i, request))
            list_push(cx->arena, &scan->pieces, i);
    progress_begin(dataset->spec.files, scan->pieces.count);
    return scan;
}

static PieceReader *open_piece(const DatasetScan *scan, Context *cx, size_t piece, Arena *arena)
{
    Arena *owner = cx->arena;
    cx->arena = arena;
    PieceReader *reader =
        scan->dataset->spec.format->open(cx, scan->dataset, piece, scan->own_columns.items, scan->own_columns.count);
    cx->arena = owner;
    return reader;
}

/* Sets *segment to the piece's next one, or to NULL. */
static bool read_segment(const DatasetScan *scan, Context *cx, size_t piece, PieceReader *reader,
                         const Segment **segment)
{
    const Dataset *dataset = scan->dataset;
    const Chunk **own = NEW_ARRAY(cx->arena, const Chunk *, scan->own_columns.count);
    const Chunk **chunks = NEW_ARRAY(cx->arena, const Chunk *, dataset->columns.count);
    size_t rows;
    if (!reader->next(reader, cx, own, &rows))
        return false;
    for (size_t i = 0; rows > 0 && i < dataset->columns.count; i++) {
        int source = dataset->sources[i];
        if (scan->wanted[i])
            chunks[i] = source >= 0 ? *own++
                                    : path_column_chunk(cx, &dataset->path_columns.items[~source],
                                                        dataset->pieces.items[piece].file, rows);
    }
    if (rows == 0)
        progress_add_piece();
    *segment = rows ? MAKE(cx->arena, Segment, rows, chunks) : NULL;
    return true;
}

static bool read_piece(const DatasetScan *scan, Context *cx, size_t piece, SegmentList *segments)
{
    Arena *reader_arena = arena_child(cx->arena);
    PieceReader *reader = open_piece(scan, cx, piece, reader_arena);
    const Segment *segment = NULL;
    bool succeeded = reader != NULL;
    while (succeeded && (succeeded = read_segment(scan, cx, piece, reader, &segment)) && segment) {
        list_push(cx->arena, segments, segment);
        if (memory_is_short(0)) /* well before it could fail anyone else */
            unwind_out_of_memory(0);
    }
    arena_free(reader_arena);
    return succeeded;
}

static bool load_piece(Context *cx, void *argument, size_t index)
{
    const DatasetScan *scan = argument;
    return read_piece(scan, cx, scan->pieces.items[index], &scan->loaded[index]);
}

bool dataset_load(Context *cx, const Dataset *dataset, const ScanRequest *request, SegmentList *segments)
{
    DatasetScan *scan = scan_create(cx, dataset, &(ScanRequest){request->columns, request->column_count});
    scan->loaded = NEW_ARRAY(cx->arena, SegmentList, scan->pieces.count);
    if (!parallel_for(cx, scan->pieces.count, load_piece, scan))
        return false;
    *segments = (SegmentList){0};
    for (size_t piece = 0; piece < scan->pieces.count; piece++)
        for (size_t i = 0; i < scan->loaded[piece].count; i++)
            list_push(cx->arena, segments, scan->loaded[piece].items[i]);
    return true;
}

typedef struct OpenPiece {
    size_t piece;
    PieceReader *reader;
} OpenPiece;

static void *begin_piece(RelationScan *relation_scan, Context *cx, size_t morsel)
{
    const DatasetScan *scan = (DatasetScan *)relation_scan;
    PieceReader *reader = open_piece(scan, cx, scan->pieces.items[morsel], cx->arena);
    return reader ? MAKE(cx->arena, OpenPiece, scan->pieces.items[morsel], reader) : NULL;
}

static bool stream_segment(RelationScan *relation_scan, Context *cx, void *state, ScanParts *parts)
{
    const DatasetScan *scan = (DatasetScan *)relation_scan;
    const OpenPiece *open = state;
    const Segment *segment;
    if (!read_segment(scan, cx, open->piece, open->reader, &segment))
        return false;
    if (!segment)
        return true;
    const Chunk **chunks = (const Chunk **)segment->columns;
    for (size_t i = 0; i < scan->dataset->columns.count; i++)
        chunks[i] = chunks[i] ? chunk_transient(cx->arena, chunks[i]) : NULL;
    list_push(cx->arena, parts, (ScanPart){segment});
    return true;
}

/* A lane holds a segment several times over: as pages of the file, while it is built, and when it is done. */
static size_t bytes_per_lane(const DatasetScan *scan)
{
    enum { COPIES = 8 };
    const Dataset *dataset = scan->dataset;
    size_t bytes = dataset_decoded_bytes(&dataset->spec, scan->own_columns.count, dataset->columns.count);
    return COPIES * bytes / MAX(divide_up(dataset_rows(dataset, NULL), SEGMENT_ROWS), MAX(dataset->pieces.count, 1));
}

RelationScan *dataset_stream(Context *cx, const Dataset *dataset, const ScanRequest *request)
{
    DatasetScan *scan = scan_create(cx, dataset, request);
    size_t lanes = MIN(parallel_width(cx), scan->pieces.count);
    scan->scan = (RelationScan){scan->pieces.count, .begin = begin_piece, .read_more = stream_segment,
                                .needs_one_lane = lanes > 1 && memory_is_short(lanes * bytes_per_lane(scan))};
    return &scan->scan;
}
