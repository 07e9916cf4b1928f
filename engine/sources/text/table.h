/* What CSV and JSON have in common: files of text whose columns' types come from all their values.
 * A format finds the rows and their cells; reader.c builds chunks from them, and survey.c settles the types. */
#pragma once
#include "engine/sources/cells/decode.h"
#include "engine/sources/text/ranges.h"

typedef struct TextFormat TextFormat;

typedef struct TextFile {
    Content content;
    uint64_t start; /* of the first row */
    double row_bytes;
    const void *shape; /* the format's own */
} TextFile;

typedef struct TextColumn {
    const char *name;
    Evidence evidence;
    Reading reading;
    bool untyped;  /* it is read as text until a statement needs its type */
    bool is_spare; /* it has no name and comes last, so it is dropped if it proves empty */
} TextColumn;

/* A dataset's details. */
typedef struct TextTable {
    const TextFormat *format;
    const Spelling *spelling;
    TextFile *files;
    LIST(TextColumn) columns;
} TextTable;

enum { NEW_COLUMN = -1 };

/* What a reader is to do with one column, and what it has found. */
typedef struct ColumnTask {
    int number;        /* in the table, or NEW_COLUMN for one that the reader came across */
    bool keep;         /* build its chunks */
    bool infer;        /* check its reading against every cell, and revise it */
    TextColumn column; /* starts as a copy of the table's */
    bool refuted;      /* the reading changed on the way, so the chunks are no good */
    bool is_present;   /* in CSV, a cell is not NULL; in JSON, a record has the key */
} ColumnTask;
typedef LIST(ColumnTask) ColumnTasks;

typedef struct TextOutcome {
    uint64_t end; /* of the rows found so far */
    Tally repairs, empty_rows;
    bool may_need_escape; /* it failed at a row that has a backslash before a quote */
} TextOutcome;

/* Reads one range. A format's reader has this as its first member. */
typedef struct TextReader {
    PieceReader pieces; /* sets chunks[i] for each task i that keeps its column */
    Arena *arena, *batch_arena;
    const DatasetSpec *spec;
    const TextTable *table;
    const TextFile *file;
    Range range;
    ColumnTasks tasks;
    const DatasetNeeds *discovery; /* if new columns are looked for: which of them to infer */
    Window window;
    bool is_done;
    TextOutcome outcome;
} TextReader;

/* A column of some rows: as its very cells, if it is text and `cells.base` is set, or else as a vector. */
typedef struct Decoded {
    Slices cells;
    Vector vector;
} Decoded;

struct TextFormat {
    size_t reader_size;
    /* Finds the shape of each file, and the columns as far as its first rows show them. */
    bool (*begin)(Context *cx, Dataset *dataset, TextTable *table);
    Reading (*decide)(const Evidence *evidence, const Spelling *spelling);
    /* Moves the range's start on to where a row probably starts. */
    bool (*guess)(Context *cx, const TextFile *file, Range *range);
    /* Moves on to the next rows, at most MOST_CELLS. There may be none this time, and then it may set `is_done`. */
    bool (*find_rows)(TextReader *reader, Context *cx, size_t most, size_t *count);
    /* A task's column of those rows, in cx->arena. It shows the task's evidence whatever could change the reading. */
    bool (*decode)(TextReader *reader, Context *cx, size_t task, size_t count, Misfits *misfits, Decoded *decoded);
    size_t (*row_start)(const TextReader *reader, size_t row); /* in the window */
    /* Optional: after a failed reading, changes the file's shape to one that may do better. False if none would. */
    bool (*reshape)(Dataset *dataset, TextFile *file, const TextOutcome *outcome);
};

/* It lives in cx->arena, with a copy of the tasks. NULL after an error. */
TextReader *text_reader_open(Context *cx, const DatasetSpec *spec, const TextTable *table, const Range *range,
                             ColumnTasks tasks);
/* Adds to the error the file and line of this place in the window, and the column if it is not NULL. Yields false. */
bool text_reader_blame(const TextReader *reader, Context *cx, size_t at, const char *column);
/* Counts rows in a tally. `at` and `reason` are the first one's. */
void text_reader_note(const TextReader *reader, Tally *tally, size_t count, size_t at, const char *reason);
/* Fails unless the window starts with this many bytes of UTF-8. */
MUST_USE bool text_reader_check_encoding(const TextReader *reader, Context *cx, size_t length);
/* As much of a text as an error should show. */
Text text_excerpt(Text text);

/* A FileFormat's two functions. */
MUST_USE bool text_table_describe(Context *cx, const TextFormat *format, Dataset *dataset, const DatasetNeeds *needs,
                                  SegmentList **kept);
PieceReader *text_table_open(Context *cx, const Dataset *dataset, size_t piece, const int *columns, size_t count);
/* For begin(): reads the first rows of the first file, to find columns, evidence and the length of a row. */
MUST_USE bool text_table_sample(Context *cx, Dataset *dataset, TextTable *table);
