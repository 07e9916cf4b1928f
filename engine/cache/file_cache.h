/* The decoded columns of files, and what was inferred about them. */
#pragma once
#include "engine/cache/memory_relation.h"
#include "engine/cache/scan_hints.h"

typedef struct FileCache {
    DatasetStore store;
    Shelf *shelf;
} FileCache;

FileCache file_cache_make(Shelf *shelf);
/* A relation in cx->arena with the rows of a file relation, which keeps the columns that it decodes. */
const Relation *file_cache_relation(const FileCache *cache, Context *cx, const Relation *file, bool pinned,
                                    ScanBounds hints);
/* Appends bytes that differ for each version of the files. */
void files_add_version(Buffer *version, SourceFiles files);
