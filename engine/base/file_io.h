/* Reads and writes that go on after a short count or a signal. */
#pragma once
#include "engine/base/text.h"
#include <sys/types.h>

enum { AT_FILE_POSITION = -1 }; /* as an offset: write where the last write ended */

/* False with errno set. */
MUST_USE bool write_fully(int descriptor, Text bytes, off_t offset);
/* How many bytes were read, which is below `size` only if the file ends first; or -1 with errno set. */
MUST_USE ssize_t read_fully(int descriptor, void *out, size_t size, off_t offset);
