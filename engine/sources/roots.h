/* The folders and files that SQL may reach. Every file that a statement names is opened through here. */
#pragma once
#include "engine/base/context.h"

typedef struct FileRoots FileRoots;

/* Each path is a folder or one file; with none, the working folder is the root. `forbidden` is optional: the data
 * folder. They live in cx->arena, and any thread may use them through cx->file_roots. NULL after an error. */
FileRoots *file_roots_create(Context *cx, const char *const *paths, size_t count, const char *forbidden);

/* An absolute path: a relative one starts at the first root that is a folder, else at the working folder. */
const char *file_roots_absolute(Context *cx, const char *path);
/* The reverse, for messages: an absolute path without the folder at which relative ones start. */
const char *file_roots_relative(const Context *cx, const char *absolute);
/* Opens a regular file or a folder for reading, and returns its descriptor, which the caller closes. Else -1:
 * 42501 outside the roots, 58P01 if it is missing, 42809 for a pipe or a device. */
int file_roots_open(Context *cx, const char *path);
/* Opens the folder in which `path` may be created or replaced, and sets *name to its name there. Else -1. */
int file_roots_open_parent(Context *cx, const char *path, const char **name);

/* Sets the error that errno stands for, and yields false: could not `action` file "path". */
bool fail_file_access(Context *cx, const char *action, const char *path);
