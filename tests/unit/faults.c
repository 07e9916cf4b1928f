#include "tests/unit/faults.h"
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *_Atomic watched;
static _Atomic int countdown;
static int injected;

void fault_arm(const char *folder, int survivors, int error)
{
    countdown = survivors;
    injected = error;
    watched = folder;
}

bool fault_disarm(void)
{
    watched = NULL;
    return countdown < 0;
}

static bool strikes(int descriptor)
{
    const char *folder = watched;
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof(link), "/proc/self/fd/%d", descriptor);
    if (!folder || readlink(link, path, sizeof(path) - 1) < 0 || !strstr(path, strrchr(folder, '/')) ||
        countdown-- != 0)
        return false;
    errno = injected;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
#define EXPORTED __attribute__((visibility("default")))

EXPORTED ssize_t write(int descriptor, const void *bytes, size_t length)
{
    return strikes(descriptor) ? -1 : syscall(SYS_write, descriptor, bytes, length);
}

EXPORTED ssize_t pwrite(int descriptor, const void *bytes, size_t length, off_t offset)
{
    return strikes(descriptor) ? -1 : syscall(SYS_pwrite64, descriptor, bytes, length, offset);
}

EXPORTED ssize_t pwrite64(int descriptor, const void *bytes, size_t length, off64_t offset)
{
    return pwrite(descriptor, bytes, length, offset);
}

EXPORTED int fsync(int descriptor)
{
    return strikes(descriptor) ? -1 : (int)syscall(SYS_fsync, descriptor);
}

EXPORTED int fdatasync(int descriptor)
{
    return strikes(descriptor) ? -1 : (int)syscall(SYS_fdatasync, descriptor);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
