#include "engine/vector/page_file.h"
#include "engine/base/file_io.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct PageFile {
    _Atomic size_t references;
    char *start;
    size_t size;
};

static void close_descriptor(void *descriptor)
{
    close((int)(intptr_t)descriptor);
}

int temporary_file_open(Context *cx, Arena *owner)
{
    const char *folder = cx->spill_folder ? cx->spill_folder : getenv("TMPDIR");
    char *path = format(cx, "%s/catalpa-spill-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    if (descriptor >= 0 && owner)
        arena_defer(owner, close_descriptor, (void *)(intptr_t)descriptor);
    return descriptor;
}

bool fail_temporary_file(Context *cx, const char *action, int reason)
{
    const char *sqlstate = reason == ENOSPC || reason == EDQUOT ? SQLSTATE_DISK_FULL : SQLSTATE_IO_ERROR;
    return fail(cx, sqlstate, "could not %s a temporary file: %s", action, strerror(reason));
}

static void release(void *file)
{
    page_file_release(file);
}

PageFile *page_file_map(Arena *owner, int descriptor, size_t size, const void **start)
{
    char *mapped = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
    PageFile *file = mapped == MAP_FAILED ? NULL : malloc(sizeof(*file));
    if (!file) {
        if (mapped != MAP_FAILED)
            munmap(mapped, size);
        return NULL;
    }
    *file = (PageFile){1, mapped, size};
    *start = mapped;
    arena_defer(owner, release, file);
    return file;
}

PageFile *page_file_create(Context *cx, Arena *owner, Text *parts, size_t count)
{
    context_will_wait(cx);
    Arena *scratch = arena_child(cx->arena);
    int descriptor = temporary_file_open(cx, scratch);
    if (descriptor < 0)
        return NULL;
    size_t size = 0;
    bool written = true;
    for (size_t i = 0; written && i < count; size += round_up(parts[i++].length, 64))
        written = write_fully(descriptor, parts[i], (off_t)size);
    const void *start;
    PageFile *file = written && size ? page_file_map(owner, descriptor, size, &start) : NULL;
    arena_free(scratch);
    for (size_t i = 0, at = 0; file && i < count; at += round_up(parts[i++].length, 64))
        parts[i].data = (const char *)start + at;
    return file;
}

void page_file_retain(PageFile *file)
{
    file->references++;
}

void page_file_release(PageFile *file)
{
    if (atomic_fetch_sub(&file->references, 1) == 1) {
        munmap(file->start, file->size);
        free(file);
    }
}

void page_file_rest(const PageFile *file)
{
    madvise(file->start, file->size, MADV_DONTNEED);
}
