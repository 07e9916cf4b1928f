#include "engine/vector/page_file.h"
#include "engine/base/file_io.h"
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct PageFile {
    _Atomic size_t references;
    char *start;
    size_t size;
};

int temporary_file_open(Context *cx)
{
    const char *folder = cx->spill_folder ? cx->spill_folder : getenv("TMPDIR");
    char *path = format(cx, "%s/catalpa-spill-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

static void release(void *file)
{
    page_file_release(file);
}

PageFile *page_file_create(Context *cx, Arena *owner, Text *parts, size_t count)
{
    context_will_wait(cx);
    int descriptor = temporary_file_open(cx);
    if (descriptor < 0)
        return NULL;
    size_t size = 0;
    bool written = true;
    for (size_t i = 0; written && i < count; size += round_up(parts[i++].length, 64))
        written = write_fully(descriptor, parts[i], (off_t)size);
    char *start = written && size ? mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0) : MAP_FAILED;
    close(descriptor);
    PageFile *file = start == MAP_FAILED ? NULL : malloc(sizeof(*file));
    if (!file) {
        if (start != MAP_FAILED)
            munmap(start, size);
        return NULL;
    }
    *file = (PageFile){1, start, size};
    arena_defer(owner, release, file);
    for (size_t i = 0; i < count; start += round_up(parts[i++].length, 64))
        parts[i].data = start;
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
