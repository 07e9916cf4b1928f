/* Small files that only the server's user may read: passwords and keys. */
#pragma once
#include "engine/base/context.h"

/* The file appears whole and synced, or not at all. */
MUST_USE bool private_file_write(Context *cx, const char *path, Text contents);
/* Reads exactly `size` bytes. False if the file is missing or shorter. */
bool private_file_read(const char *path, void *contents, size_t size);
