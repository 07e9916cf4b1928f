#include "engine/sources/window.h"
#include "engine/sources/encoding.h"
#include "engine/types/utf8.h"

enum {
    STAGE_BYTES = 64 << 10,
    LONGEST_CHARACTER = 8,
    TYPICAL_EXPANSION = 4,
    SUSPECT_BYTES = 1 << 20, /* expanded, before their ratio is taken to say anything of the rest */
};

/* Bytes between two steps of decoding. */
typedef struct Stage {
    char *buffer;
    Text pending;
} Stage;

typedef struct WindowSource {
    Arena *arena;
    Content content;
    int descriptor;
    uint64_t file_offset, expanded_bytes;
    bool is_vetted;             /* it has been skimmed for a bomb */
    Decompressor *decompressor; /* optional, as is the transcoder */
    Transcoder *transcoder;
    Stage compressed, encoded;
    char *block; /* the window's memory */
    size_t capacity, usual_size;
} WindowSource;

/* Each of these three fills the room, unless the data ends first. */
static bool read_stored(Context *cx, WindowSource *source, Room *out)
{
    size_t got;
    if (!source_file_read(cx, source->content.file, source->descriptor, source->file_offset, out->next,
                          (size_t)(out->end - out->next), &got))
        return false;
    source->file_offset += got;
    out->next += got;
    return true;
}

typedef bool (*ReadStep)(Context *cx, WindowSource *source, Room *out);

static bool stage_refill(Context *cx, WindowSource *source, Stage *stage, ReadStep read)
{
    if (!stage->buffer)
        stage->buffer = arena_allocate(source->arena, STAGE_BYTES);
    else
        memmove(stage->buffer, stage->pending.data, stage->pending.length);
    Room room = {stage->buffer + stage->pending.length, stage->buffer + STAGE_BYTES};
    bool succeeded = read(cx, source, &room);
    stage->pending = (Text){stage->buffer, (size_t)(room.next - stage->buffer)};
    return succeeded;
}

static bool fail_compressed(Context *cx, const WindowSource *source, const char *fault)
{
    return source_file_check(cx, source->content.file, source->descriptor) &&
           fail(cx, SQLSTATE_DATA_EXCEPTION, "compressed file \"%s\" is %s", source->content.file->name, fault);
}

static uint64_t compressed_bytes(const WindowSource *source)
{
    return source->file_offset - source->compressed.pending.length;
}

static bool decompress(Context *cx, WindowSource *source, Room *out)
{
    Text *pending = &source->compressed.pending;
    while (out->next < out->end) {
        if (!pending->length && !stage_refill(cx, source, &source->compressed, read_stored))
            return false;
        const char *before = out->next;
        bool had_input = pending->length > 0;
        if (!decompressor_step(source->decompressor, pending, out))
            return fail_compressed(cx, source, "corrupt");
        source->expanded_bytes += (size_t)(out->next - before);
        if (!had_input && out->next == before)
            return decompressor_is_between_members(source->decompressor) || fail_compressed(cx, source, "truncated");
    }
    return expansion_check(cx, source->content.file->name, source->expanded_bytes, compressed_bytes(source));
}

static bool is_suspect(const WindowSource *source)
{
    uint64_t compressed = compressed_bytes(source);
    return source->expanded_bytes >= SUSPECT_BYTES && expands_like_bomb(source->expanded_bytes, compressed) &&
           (UInt128)source->expanded_bytes * source->content.file->version.size > (UInt128)BOMB_BYTES * compressed;
}

/* Expanding is many times as fast as parsing, so a file that starts like a bomb is first read ahead for that alone. */
static bool skim(Context *cx, const WindowSource *suspect)
{
    Arena *arena = arena_child(suspect->arena);
    WindowSource source = {arena, suspect->content, suspect->descriptor,
                           .decompressor = decompressor_create(arena, suspect->content.compression)};
    char *block = arena_allocate(arena, SUSPECT_BYTES);
    bool passed;
    Room room;
    do {
        room = (Room){block, block + SUSPECT_BYTES};
        passed = decompress(cx, &source, &room) && context_check(cx);
    } while (passed && room.next == room.end &&
             (source.expanded_bytes < suspect->expanded_bytes || is_suspect(&source)));
    arena_free(arena);
    return passed;
}

static bool read_expanded(Context *cx, WindowSource *source, Room *out)
{
    if (!source->decompressor)
        return read_stored(cx, source, out);
    if (!decompress(cx, source, out))
        return false;
    if (source->is_vetted || !is_suspect(source))
        return true;
    source->is_vetted = true;
    return skim(cx, source);
}

/* An invalid character ends the data with a byte that is not UTF-8, to be reported with its line like any other.
 * The room may be left short by a character. */
static bool read_content(Context *cx, WindowSource *source, Room *out, bool *at_end)
{
    if (!source->transcoder) {
        bool succeeded = read_expanded(cx, source, out);
        *at_end = out->next < out->end;
        return succeeded;
    }
    Text *pending = &source->encoded.pending;
    while (!*at_end && out->end - out->next > LONGEST_CHARACTER) {
        if (pending->length < LONGEST_CHARACTER && !stage_refill(cx, source, &source->encoded, read_expanded))
            return false;
        Room room = {out->next, out->end - 1};
        size_t before = pending->length;
        *at_end = !transcoder_step(source->transcoder, pending, &room) || pending->length == before;
        out->next = room.next;
        if (*at_end && pending->length)
            *out->next++ = '\xff';
    }
    return true;
}

static WindowSource *source_open(Context *cx, const Content *content)
{
    int descriptor = source_file_open(cx, content->file);
    if (descriptor < 0)
        return NULL;
    WindowSource *source = MAKE(cx->arena, WindowSource, cx->arena, *content, descriptor);
    if (content->compression == COMPRESSION_GZIP || content->compression == COMPRESSION_ZSTD)
        source->decompressor = decompressor_create(cx->arena, content->compression);
    if (content->encoding)
        source->transcoder = transcoder_create(cx->arena, content->encoding);
    return source;
}

static bool read_start(Context *cx, const Content *content, char *start, size_t size, Text *text)
{
    Room room = {start, start + size};
    WindowSource *source = source_open(cx, content);
    bool succeeded = source && read_expanded(cx, source, &room);
    *text = (Text){start, (size_t)(room.next - start)};
    return succeeded;
}

bool content_detect(Context *cx, Content *content)
{
    char bytes[4];
    Text start;
    if (content->compression == COMPRESSION_DETECT) {
        if (!read_start(cx, content, bytes, sizeof(bytes), &start))
            return false;
        content->compression = compression_of_content(start);
    }
    if (!read_start(cx, content, bytes, sizeof(bytes), &start))
        return false;
    content->mark_bytes = encoding_of_mark(start, &content->encoding);
    return true;
}

uint64_t content_size(const Content *content)
{
    uint64_t size = content->file->version.size;
    return content->compression == COMPRESSION_NONE ? size - content->mark_bytes : size * TYPICAL_EXPANSION;
}

/* Keeps the data from `consumed` on, and reads until there are `size` bytes. */
static bool refill(Context *cx, Window *window, size_t consumed, size_t size)
{
    WindowSource *source = window->source;
    char *old_block = source->block;
    if (size > source->capacity) {
        source->block = arena_lanes(source->arena, size + 2 * WINDOW_MARGIN);
        source->capacity = size;
        memset(source->block, 0, WINDOW_MARGIN);
    }
    char *data = source->block + WINDOW_MARGIN;
    window->length -= consumed;
    if (window->length)
        memmove(data, window->data + consumed, window->length);
    if (source->block != old_block)
        arena_release(source->arena, old_block);
    window->data = data;
    window->offset += consumed;
    Room room = {data + window->length, data + size};
    if (!window->at_end && !read_content(cx, source, &room, &window->at_end))
        return false;
    window->length = (size_t)(room.next - data);
    memset(room.next, 0, WINDOW_MARGIN);
    return context_check(cx);
}

bool window_open(Context *cx, Window *window, const Content *content, uint64_t offset, size_t size)
{
    *window = (Window){.most_bytes = LONGEST_ROW, .source = source_open(cx, content)};
    if (!window->source)
        return false;
    window->source->usual_size = size = MAX(size, (size_t)2 * LONGEST_CHARACTER);
    char mark[4];
    if (content_is_seekable(content)) {
        window->source->file_offset = content->mark_bytes + offset;
        window->offset = offset;
    } else if (!read_expanded(cx, window->source, &(Room){mark, mark + content->mark_bytes})) {
        return false;
    }
    if (!refill(cx, window, 0, size))
        return false;
    while (window->offset < offset && window->length)
        if (!refill(cx, window, MIN(window->length, offset - window->offset), size))
            return false;
    return true;
}

bool window_advance(Context *cx, Window *window, size_t consumed)
{
    size_t kept = window->length - consumed;
    if (kept >= window->most_bytes) {
        (void)error_set(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED,
                        .message = format(cx, "row is longer than %zu MB", window->most_bytes >> 20),
                        .hint = "A quote may have been left open.");
        return content_blame(cx, &window->source->content, window->offset + consumed, NULL);
    }
    size_t size = MAX(window->source->usual_size, MIN(2 * kept, window->most_bytes + 2 * LONGEST_CHARACTER));
    return refill(cx, window, consumed, size);
}

bool window_check(Context *cx, const Window *window)
{
    return source_file_check(cx, window->source->content.file, window->source->descriptor);
}

bool window_check_encoding(Context *cx, const Window *window, size_t length)
{
    const Content *content = &window->source->content;
    size_t valid = utf8_valid_prefix((Text){window->data, length});
    if (valid == length || utf8_check(cx, (Text){window->data + valid, length - valid}))
        return true;
    if (content->encoding && window->data[valid])
        cx->error.message = format(cx, "invalid byte sequence for encoding \"%s\"", content->encoding);
    cx->error.hint = "Name the file's character set with the option encoding, such as 'windows-1252' or 'utf-16'.";
    return content_blame(cx, content, window->offset + valid, NULL);
}

/* Counts LF, CR and CRLF alike. The bytes on both sides of the data can be read. */
static uint64_t count_line_ends(const char *data, size_t length)
{
    uint32_t count = 0;
    const char *before = data - 1;
    for (size_t i = 0; i < length; i++)
        count += (data[i] == '\r') | ((data[i] == '\n') & (before[i] != '\r'));
    return count;
}

static uint64_t count_lines(Context *cx, const Content *content, uint64_t offset)
{
    Window window;
    if (!window_open(cx, &window, content, 0, WINDOW_BYTES))
        return 0;
    uint64_t line = 1;
    while (window.length && window.offset < offset) {
        size_t length = MIN(window.length, offset - window.offset);
        line += count_line_ends(window.data, length);
        window.data[-1] = window.data[length - 1];
        if (window.offset + length == offset)
            break;
        if (!window_advance(cx, &window, length))
            return 0;
    }
    return window_check(cx, &window) ? line : 0;
}

uint64_t content_line(Context *cx, const Content *content, uint64_t offset)
{
    Arena *owner = cx->arena;
    cx->arena = arena_child(owner);
    uint64_t line = count_lines(cx, content, offset);
    arena_free(cx->arena);
    cx->arena = owner;
    return line;
}

/* If counting lines fails, as it does once the file has changed, that is the better explanation. */
bool content_blame(Context *cx, const Content *content, uint64_t offset, const char *column)
{
    Error error = cx->error;
    uint64_t line = content_line(cx, content, offset);
    if (line == 0)
        return false;
    error.message = format(cx, "%s (file \"%s\", line %llu%s)", error.message, content->file->name,
                           (unsigned long long)line, column ? format(cx, ", column \"%s\"", column) : "");
    return error_store(cx, &error);
}
