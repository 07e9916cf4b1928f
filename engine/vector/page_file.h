/* Bytes kept in an unlinked temporary file and read through a mapping, outside the memory budget. Nothing else can
 * reach the file, so it cannot shrink under the mapping. */
#pragma once
#include "engine/base/context.h"

typedef struct PageFile PageFile;

/* Writes the parts at multiples of 64 bytes, and sets each one's `data` to its place in the mapping. The file has one
 * reference, which belongs to `owner`. NULL, with no error, if it cannot be written. */
PageFile *page_file_create(Context *cx, Arena *owner, Text *parts, size_t count);
/* The same for a file from temporary_file_open() that the caller has written, and may then close. */
PageFile *page_file_map(Arena *owner, int descriptor, size_t size, const void **start);
void page_file_retain(PageFile *file);
void page_file_release(PageFile *file);
/* Gives back the memory that reading it has taken. It stays readable. */
void page_file_rest(const PageFile *file);

/* A new, unlinked file in the context's folder for such things, closed with `owner` if there is one.
 * -1 with errno set. */
int temporary_file_open(Context *cx, Arena *owner);
/* The error for a failed action on one, such as "read", with this errno. Yields false. */
bool fail_temporary_file(Context *cx, const char *action, int reason);
