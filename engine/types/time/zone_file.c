/* The system's tzdata: TZif files (RFC 8536). Only names found by listing its folder are ever opened. */
#include "engine/types/time/zone_data.h"
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define TZDATA "/usr/share/zoneinfo/"

enum { MAX_FILE_SIZE = 1 << 16, HEADER_SIZE = 44, COUNTS_OFFSET = 20, STATE_SIZE = 6, MAX_NAME_LENGTH = 255 };

/* Zones' names begin with a capital, unlike the tables and the copies (posix, right) beside them. */
static glob_t files;
static const TimeZone *_Atomic *loaded; /* for each file */

static const char *name_in(const char *path)
{
    return path + strlen(TZDATA);
}

static int compare_paths(const void *a, const void *b)
{
    return strcasecmp(*(char *const *)a, *(char *const *)b);
}

static void list_files(void)
{
    if (glob(TZDATA "[[:upper:]]*{,/*,/*/*}", GLOB_BRACE | GLOB_NOSORT, NULL, &files) != 0)
        return;
    qsort(files.gl_pathv, files.gl_pathc, sizeof(char *), compare_paths);
    loaded = calloc(files.gl_pathc, sizeof(*loaded));
}

static size_t file_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_files);
    return loaded ? files.gl_pathc : 0;
}

const char *zone_name_at(size_t index)
{
    return index < file_count() ? name_in(files.gl_pathv[index]) : NULL;
}

/* A header, and where the parts of the data after it begin. */
typedef struct Block {
    size_t change_count, state_count, letter_count;
    const char *instants, *state_numbers, *states, *letters, *end;
} Block;

static bool read_block(const char *start, const char *limit, size_t time_size, Block *block)
{
    enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, CHANGES, STATES, LETTERS, COUNT_COUNT };
    if (limit - start < HEADER_SIZE || memcmp(start, "TZif", 4) != 0)
        return false;
    size_t counts[COUNT_COUNT];
    for (size_t i = 0; i < COUNT_COUNT; i++)
        counts[i] = (uint32_t)read_big_endian(start + COUNTS_OFFSET + 4 * i, 4);
    size_t size = HEADER_SIZE + counts[CHANGES] * (time_size + 1) + counts[STATES] * STATE_SIZE + counts[LETTERS] +
                  counts[LEAP_SECONDS] * (time_size + 4) + counts[STANDARD_FLAGS] + counts[UT_FLAGS];
    if (size > (size_t)(limit - start))
        return false;
    *block = (Block){counts[CHANGES], counts[STATES], counts[LETTERS], start + HEADER_SIZE, .end = start + size};
    block->state_numbers = block->instants + counts[CHANGES] * time_size;
    block->states = block->state_numbers + counts[CHANGES];
    block->letters = block->states + counts[STATES] * STATE_SIZE;
    return true;
}

/* One allocation: the zone, its rule, its changes, then the letters of its abbreviations. */
typedef struct FileZone {
    TimeZone zone;
    ZoneRule rule;
    ZoneChange changes[];
} FileZone;

static TimeZone *zone_of_block(const char *name, const Block *block, Text footer)
{
    size_t count = block->change_count + 1;
    FileZone *file = calloc(1, sizeof(FileZone) + count * sizeof(ZoneChange) + block->letter_count + 1);
    if (!file)
        return NULL;
    const char *letters = memcpy(file->changes + count, block->letters, block->letter_count);
    for (size_t i = 0; i < count; i++) {
        size_t number = i ? (uint8_t)block->state_numbers[i - 1] : 0;
        const char *state = block->states + MIN(number, block->state_count - 1) * STATE_SIZE;
        int64_t unix_time = i ? read_big_endian(block->instants + 8 * (i - 1), 8) : 0;
        file->changes[i] = (ZoneChange){
            i ? unix_time + (int64_t)UNIX_EPOCH_DATE * SECONDS_PER_DAY : INT64_MIN,
            {(int32_t)read_big_endian(state, 4), state[4], letters + MIN((uint8_t)state[5], block->letter_count)},
        };
    }
    bool has_rule = zone_rule_parse(text_trim(footer), &file->rule);
    file->zone = (TimeZone){name, file->changes, count, has_rule ? &file->rule : NULL};
    return &file->zone;
}

/* The first block has 32-bit times, and is skipped for the second. */
static TimeZone *read_zone(const char *path)
{
    char *bytes = malloc(MAX_FILE_SIZE);
    FILE *stream = bytes ? fopen(path, "rbe") : NULL;
    TimeZone *zone = NULL;
    if (stream) {
        const char *limit = bytes + fread(bytes, 1, MAX_FILE_SIZE, stream);
        fclose(stream);
        Block old, block;
        if (read_block(bytes, limit, 4, &old) && read_block(old.end, limit, 8, &block) && block.state_count)
            zone = zone_of_block(name_in(path), &block, (Text){block.end, (size_t)(limit - block.end)});
    }
    free(bytes);
    return zone;
}

const TimeZone *zone_from_tzdata(Text name)
{
    char path[sizeof(TZDATA) + MAX_NAME_LENGTH], *key = path;
    if (name.length > MAX_NAME_LENGTH || !file_count())
        return NULL;
    snprintf(path, sizeof(path), TZDATA "%.*s", TEXT_ARGS(name));
    char **found = bsearch(&key, files.gl_pathv, files.gl_pathc, sizeof(char *), compare_paths);
    if (!found)
        return NULL;
    const TimeZone *_Atomic *slot = &loaded[found - files.gl_pathv];
    if (!*slot) {
        TimeZone *zone = read_zone(*found);
        if (!atomic_compare_exchange_strong(slot, &(const TimeZone *){NULL}, zone))
            free(zone);
    }
    return *slot;
}
