#include "engine/sources/file_list.h"
#include "engine/base/file_io.h"
#include "engine/sources/progress.h"
#include "engine/sources/roots.h"
#include "engine/sources/source.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int64_t nanoseconds_of(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static FileVersion version_of(const struct stat *status)
{
    return (FileVersion){status->st_dev, status->st_ino, (uint64_t)status->st_size, nanoseconds_of(status->st_mtim),
                         nanoseconds_of(status->st_ctim)};
}

static bool versions_equal(FileVersion a, FileVersion b)
{
    return memcmp(&a, &b, sizeof(a)) == 0;
}

/* File times advance in ticks, so a second write within the tick of the first would go unseen. */
static void outwait_tick(FileVersion version)
{
    struct timespec now, tick;
    clock_gettime(CLOCK_REALTIME, &now);
    clock_getres(CLOCK_REALTIME_COARSE, &tick);
    int64_t age = nanoseconds_of(now) - version.changed;
    if (age >= 0 && age < 2 * nanoseconds_of(tick))
        nanosleep(&tick, NULL);
}

static void close_descriptor(void *descriptor)
{
    close((int)(intptr_t)descriptor);
}

void descriptor_close_with(Arena *arena, int descriptor)
{
    arena_defer(arena, close_descriptor, (void *)(intptr_t)descriptor);
}

static bool stat_allowed(Context *cx, const char *path, struct stat *status)
{
    int descriptor = file_roots_open(cx, path);
    if (descriptor < 0)
        return false;
    bool succeeded = fstat(descriptor, status) == 0;
    close(descriptor);
    return succeeded || fail_file_access(cx, "stat", path);
}

typedef struct Entry {
    const char *name;
    bool is_folder, is_link;
} Entry;
typedef LIST(Entry) Entries;

static void close_folder(void *folder)
{
    closedir(folder);
}

static bool list_folder(Context *cx, const char *path, Entries *entries)
{
    int descriptor = file_roots_open(cx, path);
    if (descriptor < 0)
        return false;
    DIR *folder = fdopendir(descriptor);
    if (!folder) {
        close(descriptor);
        return fail_file_access(cx, "open", path);
    }
    Arena *listing = arena_child(cx->arena);
    arena_defer(listing, close_folder, folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat own, target;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            fstatat(descriptor, entry->d_name, &own, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        bool is_link = S_ISLNK(own.st_mode);
        if (!is_link || fstatat(descriptor, entry->d_name, &target, 0) != 0)
            target = own;
        list_push(cx->arena, entries,
                  (Entry){arena_string(cx->arena, entry->d_name), S_ISDIR(target.st_mode), is_link});
    }
    arena_free(listing);
    return context_check(cx);
}

typedef struct Search {
    const char *format;
    SourceFiles files;
} Search;

static const char *path_join(Context *cx, const char *folder, const char *name)
{
    return format(cx, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

static bool is_auxiliary(const char *name)
{
    return name[0] == '.' || (name[0] == '_' && !strchr(name, '='));
}

/* A file with no extension may be anything; one with an extension must have the format's. */
static bool suits_format(const char *name, const char *format)
{
    const char *implied = file_name_format(name);
    if (!format)
        return implied != NULL;
    return implied ? strcmp(implied, format) == 0 : !strchr(name, '.');
}

static bool add_path(Context *cx, Search *search, const char *path);

/* Links to folders are not followed, since they may lead in a circle. */
static bool add_folder(Context *cx, Search *search, const char *path)
{
    stack_check();
    Entries entries = {0};
    if (!list_folder(cx, path, &entries))
        return false;
    for (size_t i = 0; i < entries.count; i++) {
        Entry entry = entries.items[i];
        bool wanted = entry.is_folder ? !entry.is_link : suits_format(entry.name, search->format);
        if (wanted && !is_auxiliary(entry.name) && !add_path(cx, search, path_join(cx, path, entry.name)))
            return false;
    }
    return true;
}

static bool add_path(Context *cx, Search *search, const char *path)
{
    struct stat status;
    if (!stat_allowed(cx, path, &status))
        return false;
    if (S_ISDIR(status.st_mode))
        return add_folder(cx, search, path);
    const char *absolute = file_roots_absolute(cx, path);
    list_push(cx->arena, &search->files,
              (SourceFile){absolute, file_roots_relative(cx, absolute), version_of(&status)});
    outwait_tick(version_of(&status));
    return true;
}

/* Adds what the rest of a glob matches below a folder. Two stars match any number of folders. */
static bool add_matches(Context *cx, Search *search, const char *folder, const char *glob)
{
    stack_check();
    size_t length = strcspn(glob, "/");
    const char *part = text_string(cx->arena, (Text){glob, length}), *rest = glob + length + strspn(glob + length, "/");
    bool any_depth = strcmp(part, "**") == 0;
    if (any_depth && !rest[0])
        return add_folder(cx, search, folder);
    Entries entries = {0};
    if (!list_folder(cx, folder, &entries) || (any_depth && !add_matches(cx, search, folder, rest)))
        return false;
    for (size_t i = 0; i < entries.count; i++) {
        Entry entry = entries.items[i];
        if (fnmatch(part, entry.name, FNM_PERIOD) != 0 && strcmp(part, entry.name) != 0)
            continue;
        if (part[0] == '*' && is_auxiliary(entry.name) && !file_name_format(entry.name))
            continue;
        const char *path = path_join(cx, folder, entry.name);
        if (!rest[0] && !add_path(cx, search, path))
            return false;
        if (rest[0] && entry.is_folder && !(any_depth && entry.is_link) &&
            !add_matches(cx, search, path, any_depth ? glob : rest))
            return false;
    }
    return true;
}

/* The glob starts at the first part of the path that has a wildcard and is not simply a folder's name. */
static bool add_glob(Context *cx, Search *search, const char *absolute)
{
    const char *glob = absolute + 1;
    for (const char *slash; (slash = strchr(glob, '/')); glob = slash + 1) {
        const char *wildcard = strpbrk(glob, "*?[");
        if (wildcard && wildcard < slash &&
            access(text_string(cx->arena, (Text){absolute, (size_t)(slash - absolute)}), F_OK) != 0)
            break;
    }
    return add_matches(cx, search, text_string(cx->arena, (Text){absolute, (size_t)(glob - absolute)}), glob);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const SourceFile *)a)->path, ((const SourceFile *)b)->path);
}

bool source_files_find(Context *cx, const char *path, const char *format, SourceFiles *files)
{
    Search search = {format};
    if (!add_path(cx, &search, path)) {
        if (!error_is(cx, SQLSTATE_UNDEFINED_FILE) || !strpbrk(path, "*?["))
            return false;
        error_clear(cx);
        search.files.count = 0;
        if (!add_glob(cx, &search, file_roots_absolute(cx, path)))
            return false;
    }
    if (search.files.count == 0)
        return fail(cx, SQLSTATE_UNDEFINED_FILE, "no %s files match \"%s\"", format ? format : "data", path);
    qsort(search.files.items, search.files.count, sizeof(SourceFile), compare_paths);
    *files = (SourceFiles){search.files.items};
    for (size_t i = 0; i < search.files.count; i++)
        if (i == 0 || compare_paths(&search.files.items[i], &files->items[files->count - 1]) != 0)
            files->items[files->count++] = search.files.items[i];
    return true;
}

const SourceFile *source_file_find(Context *cx, const char *path)
{
    struct stat status;
    Search search = {0};
    if (stat_allowed(cx, path, &status) && S_ISDIR(status.st_mode))
        return fail_null(cx, SQLSTATE_WRONG_OBJECT_TYPE, "\"%s\" is a directory", path);
    return add_path(cx, &search, path) ? search.files.items : NULL;
}

bool source_file_of_descriptor(Context *cx, int descriptor, const char *path, SourceFile *file)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_file_access(cx, "stat", path);
    *file = (SourceFile){path, path, version_of(&status)};
    return true;
}

bool source_files_equal(SourceFiles a, SourceFiles b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (!versions_equal(a.items[i].version, b.items[i].version) || compare_paths(&a.items[i], &b.items[i]) != 0)
            return false;
    return a.count == b.count;
}

SourceFiles source_files_copy(Arena *arena, SourceFiles files)
{
    SourceFiles copy = {0};
    for (size_t i = 0; i < files.count; i++) {
        const SourceFile *file = &files.items[i];
        list_push(arena, &copy,
                  (SourceFile){arena_string(arena, file->path), arena_string(arena, file->name), file->version});
    }
    return copy;
}

static bool fail_changed(Context *cx, const SourceFile *file)
{
    return error_set(cx, SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                     .message = format(cx, "file \"%s\" changed while it was being read", file->name),
                     .hint = "Run the statement again.");
}

bool source_file_check(Context *cx, const SourceFile *file, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_file_access(cx, "stat", file->name);
    return versions_equal(version_of(&status), file->version) || fail_changed(cx, file);
}

int source_file_open(Context *cx, const SourceFile *file)
{
    int descriptor = file_roots_open(cx, file->path);
    if (descriptor < 0)
        return -1;
    descriptor_close_with(cx->arena, descriptor);
    return source_file_check(cx, file, descriptor) ? descriptor : -1;
}

bool source_file_read(Context *cx, const SourceFile *file, int descriptor, uint64_t offset, char *out, size_t size,
                      size_t *got)
{
    *got = offset < file->version.size ? MIN(size, file->version.size - offset) : 0;
    ssize_t count = read_fully(descriptor, out, *got, (off_t)offset);
    if (count < 0)
        return fail_file_access(cx, "read", file->name);
    progress_add_bytes((size_t)count);
    return (size_t)count == *got || fail_changed(cx, file);
}
