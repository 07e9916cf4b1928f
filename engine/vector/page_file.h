/* Bytes kept in an unlinked temporary file and read through a mapping, outside the memory budget. Nothing else can
 * reach the file, so it cannot shrink under the mapping. */
#pragma once
#include "engine/base/context.h"

typedef struct PageFile PageFile;

/* Writes the parts at multiples of 64 bytes, and sets each one's `data` to its place in the mapping. The file has one
 * reference, which belongs to `owner`. NULL, with no error, if it cannot be written. */
PageFile *page_file_create(Context *cx, Arena *owner, Text *parts, size_t count);
void page_file_retain(PageFile *file);
void page_file_release(PageFile *file);
/* Gives back the memory that reading it has taken. It stays readable. */
void page_file_rest(const PageFile *file);

/* A new, unlinked file in the context's folder for such things; -1 with errno set. */
int temporary_file_open(Context *cx);
