/* A path is first opened as a mere location (O_PATH), which reads nothing and waits for nothing. The kernel then says
 * where that descriptor really is, and only if that is below a root is the same descriptor reopened for use.
 * So no dot-dot, symbolic link or rename between a check and a use can lead outside. */
#include "engine/sources/roots.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Root {
    const char *path; /* with no link, dot or final slash */
    bool is_folder;
} Root;

struct FileRoots {
    LIST(Root) roots;
    const char *forbidden; /* optional */
    const char *start;     /* of relative paths */
};

static const char *real_path(Context *cx, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_string(cx->arena, resolved) : NULL;
}

bool fail_file_access(Context *cx, const char *action, const char *path)
{
    int cause = errno;
    const char *sqlstate = SQLSTATE_IO_ERROR;
    if (cause == ENOENT || cause == ENOTDIR)
        sqlstate = SQLSTATE_UNDEFINED_FILE;
    else if (cause == EACCES || cause == EPERM || cause == EROFS)
        sqlstate = SQLSTATE_INSUFFICIENT_PRIVILEGE;
    else if (cause == ENOSPC || cause == EDQUOT)
        sqlstate = SQLSTATE_DISK_FULL;
    else if (cause == EMFILE || cause == ENFILE)
        sqlstate = SQLSTATE_INSUFFICIENT_RESOURCES;
    else if (cause == EISDIR)
        sqlstate = SQLSTATE_WRONG_OBJECT_TYPE;
    return fail(cx, sqlstate, "could not %s file \"%s\": %s", action, path, strerror(cause));
}

FileRoots *file_roots_create(Context *cx, const char *const *paths, size_t count, const char *forbidden)
{
    FileRoots *roots = NEW(cx->arena, FileRoots);
    for (size_t i = 0; i < MAX(count, 1); i++) {
        const char *given = count ? paths[i] : ".", *path = real_path(cx, given);
        struct stat status;
        if (!path || stat(path, &status) != 0) {
            fail_file_access(cx, "open", given);
            return NULL;
        }
        list_push(cx->arena, &roots->roots, (Root){path, S_ISDIR(status.st_mode)});
        if (!roots->start && S_ISDIR(status.st_mode))
            roots->start = path;
    }
    if (!roots->start)
        roots->start = real_path(cx, ".");
    if (!roots->start)
        roots->start = "/";
    if (forbidden && !(roots->forbidden = real_path(cx, forbidden))) {
        fail_file_access(cx, "open", forbidden);
        return NULL;
    }
    return roots;
}

const char *file_roots_absolute(Context *cx, const char *path)
{
    if (path[0] == '/' || !cx->file_roots)
        return path;
    const char *start = cx->file_roots->start;
    return format(cx, "%s/%s", start[1] ? start : "", path);
}

static bool is_within(const char *path, const char *folder)
{
    size_t length = folder[1] ? strlen(folder) : 0;
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

const char *file_roots_relative(const Context *cx, const char *absolute)
{
    const char *start = cx->file_roots ? cx->file_roots->start : "/";
    size_t length = strlen(start);
    return length > 1 && is_within(absolute, start) && absolute[length] ? absolute + length + 1 : absolute;
}

static bool is_allowed(const FileRoots *roots, const char *real)
{
    if (!roots || (roots->forbidden && is_within(real, roots->forbidden)))
        return false;
    for (size_t i = 0; i < roots->roots.count; i++) {
        const Root *root = &roots->roots.items[i];
        if (root->is_folder ? is_within(real, root->path) : strcmp(real, root->path) == 0)
            return true;
    }
    return false;
}

static int refuse(Context *cx, const char *path)
{
    (void)error_set(cx, SQLSTATE_INSUFFICIENT_PRIVILEGE,
                    .message = format(cx, "permission denied for file \"%s\"", path),
                    .detail = "SQL reaches only files below the server's file roots, and never its data folder.",
                    .hint = "Start the server with --file-root for the folder that holds the file.");
    return -1;
}

enum { LINK_SIZE = 32 };

static const char *descriptor_link(char link[LINK_SIZE], int descriptor)
{
    snprintf(link, LINK_SIZE, "/proc/self/fd/%d", descriptor);
    return link;
}

static bool is_allowed_location(const FileRoots *roots, int location)
{
    char link[LINK_SIZE], real[PATH_MAX];
    ssize_t length = readlink(descriptor_link(link, location), real, sizeof(real));
    if (length <= 0 || (size_t)length == sizeof(real))
        return false;
    real[length] = '\0';
    return is_allowed(roots, real);
}

/* Why a path cannot be opened is told only if what exists of it is below a root, so that errors reveal nothing of
 * the files outside. A link that leads nowhere counts as outside. */
static int explain_missing(Context *cx, const char *path, const char *absolute)
{
    int cause = errno;
    char *ancestor = arena_string(cx->arena, absolute), real[PATH_MAX];
    struct stat status;
    for (char *slash; lstat(ancestor, &status) != 0 && (slash = strrchr(ancestor + 1, '/'));)
        *slash = '\0';
    if (!realpath(ancestor, real) || !is_allowed(cx->file_roots, real))
        return refuse(cx, path);
    errno = cause;
    fail_file_access(cx, "open", path);
    return -1;
}

/* Opens `absolute` if it is allowed, and is a regular file or a folder. Errors name `path`. */
static int open_allowed(Context *cx, const char *path, const char *absolute, int flags)
{
    context_will_wait(cx);
    int location = open(absolute, O_PATH | O_CLOEXEC | flags);
    if (location < 0)
        return explain_missing(cx, path, absolute);
    char link[LINK_SIZE];
    struct stat status;
    bool allowed = is_allowed_location(cx->file_roots, location);
    bool is_plain = fstat(location, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
    int descriptor = allowed && is_plain ? open(descriptor_link(link, location), O_RDONLY | O_CLOEXEC) : -1;
    int cause = errno;
    close(location);
    errno = cause;
    if (!allowed)
        return refuse(cx, path);
    if (!is_plain)
        (void)fail(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is not a regular file", path);
    else if (descriptor < 0)
        fail_file_access(cx, "open", path);
    return descriptor;
}

int file_roots_open(Context *cx, const char *path)
{
    return cx->file_roots ? open_allowed(cx, path, file_roots_absolute(cx, path), 0) : refuse(cx, path);
}

int file_roots_open_parent(Context *cx, const char *path, const char **name)
{
    if (!cx->file_roots)
        return refuse(cx, path);
    const char *absolute = file_roots_absolute(cx, path), *slash = strrchr(absolute, '/');
    *name = slash + 1;
    return open_allowed(cx, path, text_string(cx->arena, (Text){absolute, (size_t)(*name - absolute)}), O_DIRECTORY);
}
