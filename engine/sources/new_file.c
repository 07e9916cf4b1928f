#include "engine/sources/new_file.h"
#include "engine/base/file_io.h"
#include "engine/base/hash.h"
#include "engine/sources/file_list.h"
#include "engine/sources/roots.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void discard(void *resource)
{
    const NewFile *file = resource;
    close(file->descriptor);
    if (file->draft_name)
        unlinkat(file->folder, file->draft_name, 0);
}

NewFile *new_file_create(Context *cx, const char *path)
{
    NewFile *file = MAKE(cx->arena, NewFile, .path = arena_string(cx->arena, path));
    file->folder = file_roots_open_parent(cx, file->path, &file->name);
    if (file->folder < 0)
        return NULL;
    descriptor_close_with(cx->arena, file->folder);
    struct stat old;
    bool exists = fstatat(file->folder, file->name, &old, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fail_null(cx, S_ISLNK(old.st_mode) ? SQLSTATE_INSUFFICIENT_PRIVILEGE : SQLSTATE_WRONG_OBJECT_TYPE,
                         "cannot replace \"%s\", which is not a regular file", path);
    if (!exists || faccessat(file->folder, file->name, W_OK, AT_EACCESS) == 0) {
        uint64_t unique = hash_int((uint64_t)clock_nanoseconds()) ^ hash_int((uintptr_t)file);
        file->draft_name = format(cx, ".catalpa-%016llx.tmp", (unsigned long long)unique);
        file->descriptor = openat(file->folder, file->draft_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                  exists ? old.st_mode & 0777 : 0666);
    }
    if (!file->draft_name || file->descriptor < 0) {
        fail_file_access(cx, "create", path);
        return NULL;
    }
    arena_defer(cx->arena, discard, file);
    return file;
}

bool new_file_publish(Context *cx, NewFile *file)
{
    if (fdatasync(file->descriptor) != 0 || renameat(file->folder, file->draft_name, file->folder, file->name) != 0)
        return fail_file_access(cx, "write", file->path);
    file->draft_name = NULL;
    return true;
}

/* Writing back starts at once, so that little is left for the sync at the end. */
bool descriptor_write(Context *cx, int descriptor, const char *name, Text bytes)
{
    enum { WORTH_FLUSHING = 64 << 10 };
    if (!write_fully(descriptor, bytes, AT_FILE_POSITION))
        return fail_file_access(cx, "write", name);
    if (bytes.length >= WORTH_FLUSHING)
        sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    return true;
}
