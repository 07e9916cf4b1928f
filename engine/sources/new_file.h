/* A file below the roots that appears whole or not at all: it is written under another name, synced, then renamed. */
#pragma once
#include "engine/base/context.h"

typedef struct NewFile {
    int descriptor, folder;
    const char *path, *name;
    const char *draft_name; /* NULL once it has been renamed */
} NewFile;

/* Unless it is published, the file is removed when cx->arena goes. NULL after an error. */
NewFile *new_file_create(Context *cx, const char *path);
MUST_USE bool new_file_publish(Context *cx, NewFile *file);

/* Writes all the bytes. `name` is for the error. */
MUST_USE bool descriptor_write(Context *cx, int descriptor, const char *name, Text bytes);
