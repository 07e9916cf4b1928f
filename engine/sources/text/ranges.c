#include "engine/sources/text/ranges.h"
#include "engine/base/parallel.h"

enum { SHORTEST_RANGE = 256 << 10, LONGEST_RANGE = 16 << 20, RANGES_FOR_ANY_THREADS = 8 };

/* The cut does not depend on the threads at hand, so that every session sees the same segments. */
void ranges_add_file(Context *cx, Ranges *ranges, size_t file, const Content *content, uint64_t start, double row_bytes)
{
    uint64_t size = content_size(content), length = size - MIN(start, size);
    uint64_t step = (uint64_t)MIN(row_bytes * SEGMENT_ROWS * 0.94, LONGEST_RANGE);
    step = MAX(MIN(step, MAX(length / RANGES_FOR_ANY_THREADS, step / 4)), SHORTEST_RANGE);
    uint64_t count = content_is_seekable(content) ? MAX(divide_up(length, step), 1) : 1;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t limit = i + 1 < count ? start + length / count * (i + 1) : UINT64_MAX;
        list_push(cx->arena, ranges, (Range){{file, start + length / count * i, limit}, .is_exact = i == 0});
    }
}

Ranges ranges_of_pieces(Context *cx, const Dataset *dataset)
{
    Ranges ranges = {0};
    for (size_t i = 0; i < dataset->pieces.count; i++)
        list_push(cx->arena, &ranges, (Range){dataset->pieces.items[i], .is_exact = true});
    return ranges;
}

void ranges_to_pieces(Ranges ranges, Dataset *dataset)
{
    dataset->pieces.count = 0;
    for (size_t i = 0; i < ranges.count; i++)
        list_push(&dataset->arena, &dataset->pieces, ranges.items[i].piece);
    dataset->has_pieces = true;
}

typedef struct RangeJob {
    Ranges ranges;
    RangeReader *reader;
} RangeJob;

static bool read_range(Context *cx, void *argument, size_t index)
{
    const RangeJob *job = argument;
    Range *range = &job->ranges.items[index];
    range->is_guessed = !range->is_exact;
    if (range->is_guessed && !job->reader->guess(job->reader, cx, range))
        return false;
    range->is_read = job->reader->read(job->reader, cx, range, index);
    if (range->is_read || !range->is_guessed)
        return range->is_read;
    /* Bad data may be the guess's fault. If it is not, reading from the right place will meet it again. */
    if (strncmp(cx->error.sqlstate, "22", 2) != 0 && strncmp(cx->error.sqlstate, "54", 2) != 0)
        return false;
    error_clear(cx);
    return true;
}

bool ranges_read(Context *cx, Ranges ranges, RangeReader *reader)
{
    RangeJob job = {ranges, reader};
    if (!parallel_for(cx, ranges.count, read_range, &job))
        return false;
    for (size_t i = 1; i < ranges.count; i++) {
        Range *range = &ranges.items[i];
        if (range->is_exact)
            continue;
        bool stands = range->is_read && range->piece.start == range[-1].end;
        range->piece.start = range[-1].end;
        range->is_exact = true;
        if (!stands && !read_range(cx, &job, i))
            return false;
    }
    return true;
}

void tally_add(Tally *tally, const Tally *later)
{
    if (tally->count)
        tally->count += later->count;
    else
        *tally = *later;
}

void tally_report_repairs(Context *cx, const Tally *tally, const Content *content, Dataset *dataset)
{
    if (!tally->count)
        return;
    const char *message = format(cx, "%s %llu malformed row%s, starting at line %llu of file \"%s\"",
                                 dataset->spec.options.mode == MODE_DROPMALFORMED ? "dropped" : "changed",
                                 (unsigned long long)tally->count, tally->count == 1 ? "" : "s",
                                 (unsigned long long)content_line(cx, content, tally->offset), content->file->name);
    dataset->repairs = (Error){SQLSTATE_WARNING, arena_string(&dataset->arena, message),
                               arena_string(&dataset->arena, format(cx, "The first: %s.", tally->reason))};
}
