#include "engine/base/file_io.h"
#include <errno.h>
#include <unistd.h>

bool write_fully(int descriptor, Text bytes, off_t offset)
{
    for (size_t done = 0; done < bytes.length;) {
        ssize_t count = offset == AT_FILE_POSITION
                            ? write(descriptor, bytes.data + done, bytes.length - done)
                            : pwrite(descriptor, bytes.data + done, bytes.length - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

ssize_t read_fully(int descriptor, void *out, size_t size, off_t offset)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(descriptor, (char *)out + done, size - done, offset + (off_t)done);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return -1;
        done += (size_t)MAX(count, 0);
    }
    return (ssize_t)done;
}
