/* A dataset is what is known of one version of a table's files: their columns, and the pieces in which threads read
 * them. It is immutable and counts references. Learning more, such as further columns' types, makes a new one. */
#pragma once
#include "engine/sources/file_list.h"
#include "engine/sources/read_options.h"
#include "engine/sources/source.h"
#include "engine/vector/chunk.h"

typedef struct Dataset Dataset;
typedef struct FileFormat FileFormat;

enum { MOST_FILE_COLUMNS = 1600 };

/* What to read, and how. */
typedef struct DatasetSpec {
    const FileFormat *format;
    const char *key; /* equal for two specs exactly when they would read the same files alike */
    ReadOptions options;
    FieldList declared;
    SourceFiles files;
} DatasetSpec;

typedef struct Piece {
    size_t file;
    uint64_t start, limit; /* the format's own */
    uint64_t rows;
} Piece;

/* A column that comes from the files' paths rather than their content. */
typedef struct PathColumn {
    Field field;
    const Datum *values; /* for each file */
} PathColumn;

struct Dataset {
    Arena arena;
    _Atomic size_t references;
    const Dataset *previous; /* retained, since this one may point into it */
    int64_t made_at;         /* on clock_nanoseconds() */
    DatasetSpec spec;        /* `declared` is without the path columns */
    LIST(PathColumn) path_columns;

    /* The format fills these, in `arena`. */
    FieldList own_columns;
    const bool *untyped; /* optional: own columns that show as text because no statement has needed their type */
    bool has_pieces;
    LIST(Piece) pieces;
    LIST(Error) notices; /* about what was inferred */
    Error repairs;       /* a notice of the rows that `mode` changed; no sqlstate if there are none */
    const void *details;

    FieldList columns;
    const int *sources; /* for each column: the number of an own column, or ~ that of a path column */
};

/* What a statement needs to know. */
typedef struct DatasetNeeds {
    const ColumnNames *typed; /* NULL for all */
    bool pieces;
    size_t keep_bytes; /* decoding that is done on the way is kept, if it is expected to take no more than this */
} DatasetNeeds;

/* Reads a piece from its start, a segment at a time. It is cut at the same rows whatever columns are read. */
typedef struct PieceReader {
    /* Sets *rows, 0 at the end, and a chunk that belongs to cx->arena for each column that was asked for. */
    bool (*next)(struct PieceReader *reader, Context *cx, const Chunk **chunks, size_t *rows);
} PieceReader;

/* What files state of all the rows of a column. */
typedef struct ColumnSummary {
    Datum min, max; /* each is a value that some row has, or NULL if that is unknown. They point into the dataset */
    bool has_count;
    uint64_t count; /* of the rows that are not NULL */
} ColumnSummary;

struct FileFormat {
    const char *name;
    /* Fills the dataset, starting from dataset->previous if there is one. With declared columns, they are its own.
     * May set *kept to a SegmentList for each piece, in cx->arena, with a chunk or NULL for each own column. */
    bool (*describe)(Context *cx, Dataset *dataset, const DatasetNeeds *needs, SegmentList **kept);
    /* A reader of distinct own columns, in cx->arena. NULL after an error. */
    PieceReader *(*open)(Context *cx, const Dataset *dataset, size_t piece, const int *columns, size_t count);
    /* Optional: false if no row of the piece can be within the bound on an own column. */
    bool (*may_match)(const Dataset *dataset, size_t piece, const ScanBound *bound);
    /* Optional: what is known of an own column without reading it. `distinct` is 0 if nothing suggests a count. */
    ColumnStatistics (*statistics)(const Dataset *dataset, size_t column);
    ColumnSummary (*summarise)(const Dataset *dataset, size_t column); /* optional, of an own column */
};

/* A new dataset that belongs to cx->arena; NULL after an error. `previous` is optional, and has the same key and
 * files. *kept gets the table's segments, with chunks for some columns and NULL for others, or else no list. */
const Dataset *dataset_describe(Context *cx, const DatasetSpec *spec, const Dataset *previous,
                                const DatasetNeeds *needs, SegmentList **kept);
bool dataset_meets(const Dataset *dataset, const DatasetNeeds *needs);
/* False if its files state nothing of that column. */
bool dataset_summarise(const Dataset *dataset, size_t column, ColumnSummary *summary);
/* Whether the needs name this column. */
bool dataset_needs_type(const DatasetNeeds *needs, const char *column);
void dataset_retain(const Dataset *dataset);
void dataset_release(const Dataset *dataset);
/* Hands a reference that the caller holds to an arena. */
void dataset_release_with(Arena *arena, const Dataset *dataset);

/* A guess at the memory that this many of `width` columns take once decoded. */
size_t dataset_decoded_bytes(const DatasetSpec *spec, size_t columns, size_t width);
/* Fails with 54011 for too many columns, not counting `spare` that may yet be dropped. */
MUST_USE bool dataset_check_width(Context *cx, const DatasetSpec *spec, size_t columns, size_t spare);
FieldList fields_copy(Arena *arena, FieldList fields);
void dataset_add_notice(Dataset *dataset, const char *message, const char *hint);

/* These need a dataset that has pieces. Segments and their chunks belong to cx->arena. */
MUST_USE bool dataset_load(Context *cx, const Dataset *dataset, const ScanRequest *request, SegmentList *segments);
/* A scan that decodes as it goes, skipping pieces that the request's bounds rule out. */
RelationScan *dataset_stream(Context *cx, const Dataset *dataset, const ScanRequest *request);
/* What is known of the request's columns without reading them. */
const Statistics *dataset_statistics(Context *cx, const Dataset *dataset, const ScanRequest *request);
/* The rows in the pieces that the request's bounds leave; all of them for a NULL request. */
uint64_t dataset_rows(const Dataset *dataset, const ScanRequest *request);

/* Keeps datasets, and their decoded columns, from one statement to the next. The cache implements it. */
typedef struct DatasetStore {
    /* A dataset that meets the needs, and belongs to cx->arena. NULL after an error. */
    const Dataset *(*find)(struct DatasetStore *store, Context *cx, const DatasetSpec *spec, const DatasetNeeds *needs);
} DatasetStore;

/* The dataset that a file relation describes, and a spec that finds it; NULL for any other kind of relation. */
const Dataset *file_relation_dataset(const Relation *relation);
const DatasetSpec *file_relation_spec(const Relation *relation);
/* False if file_relation_current() would make a new relation, or fail. */
bool file_relation_is_current(Context *cx, const Relation *relation);
