#include "engine/sources/parquet/codecs.h"
#include "engine/sources/compression.h"
#include "engine/sources/parquet/snappy.h"
#include "engine/sources/parquet/thrift.h"
#include <brotli/decode.h>
#include <brotli/encode.h>
#include <isa-l/crc.h>
#include <lz4.h>
#include <snappy-c.h>
#include <strings.h>
#include <zstd.h>

bool codec_named(const char *name, Codec *codec)
{
    static const struct {
        const char *name;
        Codec codec;
    } names[] = {{"none", CODEC_NONE},   {"uncompressed", CODEC_NONE}, {"snappy", CODEC_SNAPPY},
                 {"gzip", CODEC_GZIP},   {"zstd", CODEC_ZSTD},         {"brotli", CODEC_BROTLI},
                 {"lz4", CODEC_LZ4_RAW}, {"lz4_raw", CODEC_LZ4_RAW}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcasecmp(name, names[i].name) == 0) {
            *codec = names[i].codec;
            return true;
        }
    }
    return false;
}

static bool expand_lz4(Text stored, char *out, size_t size)
{
    return LZ4_decompress_safe(stored.data, out, (int)stored.length, (int)size) == (int)size;
}

/* Hadoop's framing: blocks that each begin with their two sizes. */
static bool expand_hadoop_lz4(Text stored, char *out, size_t size)
{
    for (Text sizes, block; take_bytes(&stored, 8, &sizes);) {
        uint64_t plain = (uint64_t)read_big_endian(sizes.data, 4);
        if (plain > size || !take_bytes(&stored, (uint64_t)read_big_endian(sizes.data + 4, 4), &block) ||
            !expand_lz4(block, out, plain))
            return false;
        out += plain;
        size -= plain;
    }
    return size == 0 && stored.length == 0;
}

static bool expand_gzip(Arena *arena, Text stored, char *out, size_t size)
{
    Room room = {out, out + size + 1};
    Decompressor *decompressor = decompressor_create(arena, COMPRESSION_GZIP);
    return decompressor_step(decompressor, &stored, &room) && room.next == out + size &&
           decompressor_is_between_members(decompressor);
}

bool codec_expand(Arena *arena, Codec codec, Text stored, size_t size, Text *plain)
{
    *plain = (Text){stored.data, size};
    if (codec == CODEC_NONE || size == 0)
        return size <= stored.length;
    char *out = arena_lanes(arena, size);
    size_t produced = size;
    plain->data = out;
    switch (codec) {
    case CODEC_SNAPPY:
        return snappy_expand(stored, out, size);
    case CODEC_GZIP:
        return expand_gzip(arena, stored, out, size);
    case CODEC_BROTLI:
        return BrotliDecoderDecompress(stored.length, (const uint8_t *)stored.data, &produced, (uint8_t *)out) ==
                   BROTLI_DECODER_RESULT_SUCCESS &&
               produced == size;
    case CODEC_ZSTD:
        return ZSTD_decompress(out, size, stored.data, stored.length) == size;
    case CODEC_LZ4: /* some writers left the framing out */
        return expand_hadoop_lz4(stored, out, size) || expand_lz4(stored, out, size);
    default:
        return codec == CODEC_LZ4_RAW && expand_lz4(stored, out, size);
    }
}

Text codec_compress(Arena *arena, Codec codec, Text plain)
{
    enum { BROTLI_QUALITY = 4 };
    if (codec == CODEC_NONE || codec == CODEC_GZIP || codec == CODEC_ZSTD)
        return compress_member(arena,
                               codec == CODEC_GZIP   ? COMPRESSION_GZIP
                               : codec == CODEC_ZSTD ? COMPRESSION_ZSTD
                                                     : COMPRESSION_NONE,
                               plain);
    size_t size = snappy_max_compressed_length(plain.length); /* the most generous of the three bounds */
    char *out = arena_allocate(arena, size);
    bool succeeded;
    if (codec == CODEC_SNAPPY)
        succeeded = snappy_compress(plain.data, plain.length, out, &size) == SNAPPY_OK;
    else if (codec == CODEC_BROTLI)
        succeeded = BrotliEncoderCompress(BROTLI_QUALITY, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, plain.length,
                                          (const uint8_t *)plain.data, &size, (uint8_t *)out);
    else
        succeeded =
            (size = (size_t)LZ4_compress_default(plain.data, out, (int)plain.length, (int)MIN(size, INT32_MAX))) > 0;
    if (!succeeded)
        unwind_out_of_memory(size);
    return (Text){out, size};
}

uint32_t page_checksum(Text stored)
{
    return crc32_gzip_refl(0, (const uint8_t *)stored.data, stored.length);
}
