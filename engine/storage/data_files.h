/* The Parquet files of the data folder. Each is written once, and known by a number. */
#pragma once
#include "engine/vector/chunk.h"

typedef struct DataFiles {
    int folder;
    const char *path; /* of the folder, for messages */
    _Atomic int64_t last_number;
} DataFiles;

typedef struct DataFile {
    int64_t number, bytes;
    uint64_t checksum;
} DataFile;

/* A new number. The file is removed with the arena unless *keep is true by then. */
DataFile data_file_reserve(Arena *arena, DataFiles *files, const bool *keep);
/* Writes and syncs it, and sets its size and checksum. Its name lasts once the folder has been synced too. */
MUST_USE bool data_file_write(Context *cx, const DataFiles *files, FieldList columns, SegmentList rows, DataFile *file);
MUST_USE bool data_files_sync(Context *cx, const DataFiles *files);
/* Fails with XX001, naming the file, unless it is as it was written. */
MUST_USE bool data_file_read(Context *cx, const DataFiles *files, const DataFile *file, FieldList columns,
                             size_t row_count, SegmentList *rows);
void data_file_remove(const DataFiles *files, int64_t number);
bool data_files_exist(const DataFiles *files);
/* Removes every file but those with these numbers, which ascend. */
MUST_USE bool data_files_sweep(Context *cx, DataFiles *files, const int64_t *numbers, size_t count);

/* Fails with the error in errno: 53100 for a full disk, else 58030. */
bool fail_file(Context *cx, const char *action, const char *path);
