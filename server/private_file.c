#include "server/private_file.h"
#include "engine/base/file_io.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

bool private_file_write(Context *cx, const char *path, Text contents)
{
    const char *draft = format(cx, "%s.new", path);
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
    bool written = file >= 0 && write_fully(file, contents, 0) && fsync(file) == 0 && rename(draft, path) == 0;
    int cause = errno;
    if (file >= 0)
        close(file);
    return written || fail(cx, SQLSTATE_IO_ERROR, "cannot write \"%s\": %s", path, strerror(cause));
}

bool private_file_read(const char *path, void *contents, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool whole = read_fully(file, contents, size, 0) == (ssize_t)size;
    close(file);
    return whole;
}
