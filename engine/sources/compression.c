#include "engine/sources/compression.h"
#include <isa-l/igzip_lib.h>
#include <strings.h>
#include <zstd.h>

static const struct {
    const char *name, *extension;
    Compression compression;
} spellings[] = {
    {"auto", NULL, COMPRESSION_DETECT}, {"none", NULL, COMPRESSION_NONE},  {"uncompressed", NULL, COMPRESSION_NONE},
    {"gzip", ".gz", COMPRESSION_GZIP},  {"gz", ".gzip", COMPRESSION_GZIP}, {"zstd", ".zst", COMPRESSION_ZSTD},
    {"zst", ".zstd", COMPRESSION_ZSTD},
};

bool compression_named(const char *name, Compression *compression)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(name, spellings[i].name) == 0) {
            *compression = spellings[i].compression;
            return true;
        }
    }
    return false;
}

Compression compression_of_name(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(spellings); i++)
        if (spellings[i].extension && strcasecmp(extension, spellings[i].extension) == 0)
            return spellings[i].compression;
    return COMPRESSION_NONE;
}

Compression compression_of_content(Text start)
{
    if (start.length >= 2 && memcmp(start.data, "\x1f\x8b", 2) == 0)
        return COMPRESSION_GZIP;
    uint32_t magic = start.length >= 4 ? __builtin_bswap32((uint32_t)read_big_endian(start.data, 4)) : 0;
    bool is_zstd = magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
    return is_zstd ? COMPRESSION_ZSTD : COMPRESSION_NONE;
}

bool expansion_check(Context *cx, const char *file, uint64_t expanded, uint64_t compressed)
{
    return expanded <= BOMB_BYTES || !expands_like_bomb(expanded, compressed) ||
           error_set(cx, SQLSTATE_PROGRAM_LIMIT_EXCEEDED,
                     .message = format(cx, "compressed file \"%s\" expands more than %d times, to over %d MB", file,
                                       BOMB_EXPANSION, BOMB_BYTES >> 20),
                     .hint = "It is taken for a decompression bomb. If it is not one, save it without compression.");
}

struct Decompressor {
    struct inflate_state *gzip;
    ZSTD_DCtx *zstd;
    bool between_members;
};

static void free_zstd(void *context)
{
    ZSTD_freeDCtx(context);
}

Decompressor *decompressor_create(Arena *arena, Compression compression)
{
    Decompressor *decompressor = MAKE(arena, Decompressor, .between_members = true);
    if (compression == COMPRESSION_GZIP) {
        decompressor->gzip = arena_lanes(arena, sizeof(struct inflate_state));
    } else {
        decompressor->zstd = ZSTD_createDCtx();
        if (!decompressor->zstd)
            unwind_out_of_memory(0);
        arena_defer(arena, free_zstd, decompressor->zstd);
    }
    return decompressor;
}

static void text_skip(Text *text, size_t bytes)
{
    *text = (Text){text->data + bytes, text->length - bytes};
}

static bool inflate_step(Decompressor *decompressor, Text *in, Room *out)
{
    struct inflate_state *state = decompressor->gzip;
    do {
        if (decompressor->between_members) {
            while (in->length && in->data[0] == '\0') /* padding, which gzip itself ignores */
                text_skip(in, 1);
            if (!in->length)
                break;
            isal_inflate_init(state);
            state->crc_flag = ISAL_GZIP;
        }
        state->next_in = (uint8_t *)in->data;
        state->avail_in = (uint32_t)in->length;
        state->next_out = (uint8_t *)out->next;
        state->avail_out = (uint32_t)(out->end - out->next);
        if (isal_inflate(state) != ISAL_DECOMP_OK)
            return false;
        text_skip(in, in->length - state->avail_in);
        out->next = (char *)state->next_out;
        decompressor->between_members = state->block_state == ISAL_BLOCK_FINISH;
    } while (decompressor->between_members && out->next < out->end);
    return true;
}

static bool zstd_step(Decompressor *decompressor, Text *in, Room *out)
{
    ZSTD_inBuffer source = {in->data, in->length};
    ZSTD_outBuffer target = {out->next, (size_t)(out->end - out->next)};
    while (source.pos < source.size || !decompressor->between_members) {
        size_t pending = ZSTD_decompressStream(decompressor->zstd, &target, &source);
        if (ZSTD_isError(pending))
            return false;
        decompressor->between_members = pending == 0;
        if (target.pos == target.size || source.pos == source.size)
            break;
    }
    text_skip(in, source.pos);
    out->next += target.pos;
    return true;
}

bool decompressor_step(Decompressor *decompressor, Text *in, Room *out)
{
    return decompressor->gzip ? inflate_step(decompressor, in, out) : zstd_step(decompressor, in, out);
}

bool decompressor_is_between_members(const Decompressor *decompressor)
{
    return decompressor->between_members;
}

static size_t deflate_member(Arena *arena, Text plain, char *out, size_t room)
{
    struct isal_zstream *stream = arena_lanes(arena, sizeof(*stream));
    isal_deflate_stateless_init(stream);
    stream->level = 2;
    stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream->level_buf = arena_lanes(arena, stream->level_buf_size);
    stream->gzip_flag = IGZIP_GZIP;
    stream->end_of_stream = 1;
    stream->next_in = (uint8_t *)plain.data;
    stream->avail_in = (uint32_t)plain.length;
    stream->next_out = (uint8_t *)out;
    stream->avail_out = (uint32_t)room;
    return room <= UINT32_MAX && isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}

Text compress_member(Arena *arena, Compression compression, Text plain)
{
    if (compression != COMPRESSION_GZIP && compression != COMPRESSION_ZSTD)
        return plain;
    enum { FRAMING = 1024 };
    size_t room = ZSTD_compressBound(plain.length) + FRAMING;
    char *out = arena_lanes(arena, room);
    size_t length = compression == COMPRESSION_GZIP
                        ? deflate_member(arena, plain, out, room)
                        : ZSTD_compress(out, room, plain.data, plain.length, ZSTD_CLEVEL_DEFAULT);
    if (length == 0 || ZSTD_isError(length))
        unwind_out_of_memory(room);
    return (Text){out, length};
}
