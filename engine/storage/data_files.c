#include "engine/storage/data_files.h"
#include "engine/sources/parquet/segments.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { CHECKSUM_BLOCK = 256 << 10 };

typedef struct FileName {
    char text[32];
} FileName;

static FileName name_of(int64_t number)
{
    FileName name;
    snprintf(name.text, sizeof(name.text), "%" PRId64 ".parquet", number);
    return name;
}

bool fail_file(Context *cx, const char *action, const char *path)
{
    return fail(cx, errno == ENOSPC || errno == EDQUOT ? SQLSTATE_DISK_FULL : SQLSTATE_IO_ERROR,
                "could not %s \"%s\": %s", action, path, strerror(errno));
}

void data_file_remove(const DataFiles *files, int64_t number)
{
    unlinkat(files->folder, name_of(number).text, 0); /* if that fails, the next start sweeps it */
}

typedef struct Reservation {
    const DataFiles *files;
    int64_t number;
    const bool *keep;
} Reservation;

static void end_reservation(void *resource)
{
    const Reservation *reservation = resource;
    if (!*reservation->keep)
        data_file_remove(reservation->files, reservation->number);
}

DataFile data_file_reserve(Arena *arena, DataFiles *files, const bool *keep)
{
    DataFile file = {++files->last_number};
    arena_defer(arena, end_reservation, MAKE(arena, Reservation, files, file.number, keep));
    return file;
}

static void close_descriptor(void *descriptor)
{
    close((int)(intptr_t)descriptor);
}

static int open_file(Arena *owner, const DataFiles *files, int64_t number, int flags)
{
    int descriptor = openat(files->folder, name_of(number).text, flags | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        arena_defer(owner, close_descriptor, (void *)(intptr_t)descriptor);
    return descriptor;
}

/* Each block's hash seeds the next. */
static bool measure(Arena *scratch, int descriptor, DataFile *file)
{
    char *block = arena_allocate(scratch, CHECKSUM_BLOCK);
    file->bytes = 0;
    file->checksum = 0;
    for (ssize_t length; (length = pread(descriptor, block, CHECKSUM_BLOCK, file->bytes)) != 0; file->bytes += length) {
        if (length < 0)
            return false;
        file->checksum = XXH3_64bits_withSeed(block, (size_t)length, file->checksum);
    }
    return true;
}

bool data_file_write(Context *cx, const DataFiles *files, FieldList columns, SegmentList rows, DataFile *file)
{
    const char *path = format(cx, "%s/%s", files->path, name_of(file->number).text);
    int descriptor = open_file(cx->arena, files, file->number, O_RDWR | O_CREAT | O_TRUNC);
    if (descriptor < 0)
        return fail_file(cx, "create", path);
    return parquet_write_segments(cx, descriptor, columns, rows) &&
           (measure(cx->arena, descriptor, file) || fail_file(cx, "read", path)) &&
           (fsync(descriptor) == 0 || fail_file(cx, "sync", path));
}

bool data_files_sync(Context *cx, const DataFiles *files)
{
    return fsync(files->folder) == 0 || fail_file(cx, "sync", files->path);
}

bool data_file_read(Context *cx, const DataFiles *files, const DataFile *file, FieldList columns, size_t row_count,
                    SegmentList *rows)
{
    const char *path = format(cx, "%s/%s", files->path, name_of(file->number).text);
    Arena *open = arena_child(cx->arena);
    int descriptor = open_file(open, files, file->number, O_RDONLY);
    DataFile found;
    if (descriptor < 0 || !measure(open, descriptor, &found))
        return fail_file(cx, "read", path);
    bool intact = found.bytes == file->bytes && found.checksum == file->checksum;
    if (intact && !parquet_read_segments(cx, descriptor, path, columns, rows))
        return false;
    arena_free(open);
    for (size_t i = 0; intact && i < rows->count; i++)
        row_count -= rows->items[i]->rows;
    return (intact && row_count == 0) ||
           error_set(cx, SQLSTATE_DATA_CORRUPTED, .message = format(cx, "file \"%s\" is damaged", path),
                     .hint = "Put back a copy of the file and restart, or drop the table.");
}

bool data_files_exist(const DataFiles *files)
{
    DIR *folder = opendir(files->path);
    const struct dirent *entry = NULL;
    while (folder && (entry = readdir(folder)) && entry->d_name[0] == '.')
        continue;
    bool exist = entry != NULL;
    if (folder)
        closedir(folder);
    return exist;
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

bool data_files_sweep(Context *cx, DataFiles *files, const int64_t *numbers, size_t count)
{
    DIR *folder = opendir(files->path);
    if (!folder)
        return fail_file(cx, "list", files->path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int64_t number = strtoll(entry->d_name, NULL, 10);
        if (strcmp(entry->d_name, name_of(number).text) == 0 &&
            (count == 0 || !bsearch(&number, numbers, count, sizeof(number), compare_numbers)))
            data_file_remove(files, number);
    }
    closedir(folder);
    files->last_number = count ? numbers[count - 1] : 0;
    return true;
}
