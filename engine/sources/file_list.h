/* From a path, which may be a folder or a glob, to the files that it means at this moment. */
#pragma once
#include "engine/base/context.h"

/* Two stats of a file agree in these only if it has not changed between them. */
typedef struct FileVersion {
    uint64_t device, inode, size;
    int64_t modified, changed; /* nanoseconds */
} FileVersion;

typedef struct SourceFile {
    const char *path; /* absolute */
    const char *name; /* as messages show it */
    FileVersion version;
} SourceFile;
typedef LIST(SourceFile) SourceFiles;

/* At least one file, in path order, in cx->arena; else 58P01. A folder gives the files at any depth below it whose
 * names suit the format, or any format if that is NULL. Hidden files and those named _* are left out. */
MUST_USE bool source_files_find(Context *cx, const char *path, const char *format, SourceFiles *files);
/* One regular file, with no glob; NULL after an error. */
const SourceFile *source_file_find(Context *cx, const char *path);
/* A file that the caller has opened itself. */
MUST_USE bool source_file_of_descriptor(Context *cx, int descriptor, const char *path, SourceFile *file);
bool source_files_equal(SourceFiles a, SourceFiles b);
SourceFiles source_files_copy(Arena *arena, SourceFiles files);

/* A descriptor for this version of the file, closed with cx->arena; else -1. */
int source_file_open(Context *cx, const SourceFile *file);
/* Fails with 55000 if the file has been written to. Call it after reading, before anything that was read is used. */
MUST_USE bool source_file_check(Context *cx, const SourceFile *file, int descriptor);
/* Reads `size` bytes, or as many as lie before the end of this version. */
MUST_USE bool source_file_read(Context *cx, const SourceFile *file, int descriptor, uint64_t offset, char *out,
                               size_t size, size_t *got);
/* Closes the descriptor when the arena goes. */
void descriptor_close_with(Arena *arena, int descriptor);
