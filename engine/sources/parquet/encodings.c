#include "engine/sources/parquet/encodings.h"
#include "engine/vector/convert.h"
#include "engine/vector/simd.h"
#include "engine/vector/string_table.h"

bool take_prefixed(Text *input, Text *bytes)
{
    uint32_t length;
    return take_bytes(input, sizeof(length), bytes) &&
           take_bytes(input, *(uint32_t *)memcpy(&length, bytes->data, sizeof(length)), bytes);
}

#if HAVE_X86
/* Sixteen values at a time: each lane gets the four bytes in which its value starts, and shifts it down. */
TARGET_AVX512 static inline void avx512_unpack(uint32_t *out, const char *in, unsigned bits, size_t groups)
{
    __m512i starts = _mm512_mullo_epi32(_mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                                        _mm512_set1_epi32((int)bits));
    __m512i places = _mm512_add_epi32(_mm512_mullo_epi32(_mm512_srli_epi32(starts, 3), _mm512_set1_epi32(0x01010101)),
                                      _mm512_set1_epi32(0x03020100));
    __m512i shifts = _mm512_and_si512(starts, _mm512_set1_epi32(7)), mask = _mm512_set1_epi32((1 << bits) - 1);
    for (size_t group = 0; group < groups; group += 2) {
        __m512i lanes = _mm512_permutexvar_epi8(places, _mm512_loadu_si512(in + group * bits));
        _mm512_storeu_si512(out + group * 8, _mm512_and_si512(_mm512_srlv_epi32(lanes, shifts), mask));
    }
}

/* The same for eight. Bytes move only within a half, so the upper half is loaded from where its values start. */
TARGET_AVX2 static inline void avx2_unpack(uint32_t *out, const char *in, unsigned bits, size_t groups)
{
    const int upper = (int)bits / 2, skipped = 8 * upper;
    __m256i starts =
        _mm256_sub_epi32(_mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32((int)bits)),
                         _mm256_setr_epi32(0, 0, 0, 0, skipped, skipped, skipped, skipped));
    __m256i places = _mm256_add_epi32(_mm256_mullo_epi32(_mm256_srli_epi32(starts, 3), _mm256_set1_epi32(0x01010101)),
                                      _mm256_set1_epi32(0x03020100));
    __m256i shifts = _mm256_and_si256(starts, _mm256_set1_epi32(7)), mask = _mm256_set1_epi32((1 << bits) - 1);
    for (size_t group = 0; group < groups; group++, in += bits) {
        __m256i lanes =
            _mm256_shuffle_epi8(_mm256_loadu2_m128i((const __m128i *)(in + upper), (const __m128i *)in), places);
        _mm256_storeu_si256((__m256i *)out + group, _mm256_and_si256(_mm256_srlv_epi32(lanes, shifts), mask));
    }
}
#endif

/* Groups of eight values, least significant bit first. May write one more group. */
INLINE void unpack_groups(Isa isa, uint32_t *restrict out, const char *in, unsigned bits, size_t groups)
{
    if (bits <= 25) {
        ON_ISA(ISA_AVX512, avx512_unpack(out, in, bits, groups));
        ON_ISA(ISA_AVX2, avx2_unpack(out, in, bits, groups));
    }
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    for (size_t group = 0; group < groups; group++, in += bits, out += 8)
        for (unsigned i = 0; i < 8; i++)
            out[i] = (uint32_t)(load_word(in + i * bits / 8) >> (i * bits % 8) & mask);
}

/* The last group may lack the bytes of values past the count. */
KERNEL(bool, decode_runs, (uint32_t *restrict out, Text input, unsigned bits, size_t count), (out, input, bits, count))
{
    for (size_t done = 0, some; done < count; done += some) {
        uint64_t header;
        Text bytes;
        if (!take_varint(&input, &header) || header >> 1 == 0 || header > UINT32_MAX)
            return false;
        some = MIN((header >> 1) * (header & 1 ? 8 : 1), count - done);
        if (!take_bytes(&input, divide_up(header & 1 ? some * bits : bits, 8), &bytes))
            return false;
        if (header & 1) {
            unpack_groups(isa, out + done, bytes.data, bits, divide_up(some, 8));
            continue;
        }
        uint32_t value = (uint32_t)(load_word(bytes.data) & (((uint64_t)1 << bits) - 1));
        for (size_t i = 0; i < some; i += LANE_SLACK / sizeof(*out))
            for (size_t lane = 0; lane < LANE_SLACK / sizeof(*out); lane++)
                out[done + i + lane] = value;
    }
    return true;
}

uint32_t *hybrid_decode(Arena *arena, Text input, unsigned bits, size_t count)
{
    uint32_t *values = arena_lanes(arena, count * sizeof(uint32_t));
    return bits <= 32 && decode_runs(values, input, bits, count) ? values : NULL;
}

bool hybrid_is_run_of(Text input, uint8_t value, size_t count)
{
    uint64_t header;
    return take_varint(&input, &header) && !(header & 1) && header >> 1 >= count && input.length &&
           (uint8_t)input.data[0] == value;
}

static void put_packed(Buffer *out, const uint32_t *values, size_t count, unsigned bits)
{
    if (count == 0)
        return;
    size_t bytes = divide_up(count, 8) * bits;
    buffer_add_varint(out, divide_up(count, 8) << 1 | 1);
    char *next = memset(buffer_reserve(out, bytes + sizeof(uint64_t)), 0, bytes);
    uint64_t pending = 0;
    for (size_t i = 0, held = 0; i < count; i++) {
        pending |= (uint64_t)values[i] << held;
        memcpy(next, &pending, sizeof(pending));
        held += bits;
        next += held / 8;
        pending >>= held / 8 * 8;
        held %= 8;
    }
    out->length += bytes;
}

/* Runs start only where a packed stretch can end, which is after a multiple of eight values. */
void hybrid_encode(Buffer *out, const uint32_t *values, size_t count, unsigned bits)
{
    enum { SHORTEST_RUN = 24 };
    size_t packed_from = 0;
    for (size_t at = 0; at < count;) {
        size_t end = at + 1;
        while (end < count && values[end] == values[at])
            end++;
        if (end - at < SHORTEST_RUN && end < count) {
            at += 8;
            continue;
        }
        put_packed(out, values + packed_from, at - packed_from, bits);
        buffer_add_varint(out, (end - at) << 1);
        buffer_add(out, &values[at], divide_up(bits, 8));
        packed_from = at = end;
    }
    put_packed(out, values + packed_from, count - packed_from, bits);
}

uint32_t *bit_packed_decode(Arena *arena, Text *input, unsigned bits, size_t count)
{
    Text bytes;
    if (!take_bytes(input, divide_up(count * bits, 8), &bytes))
        return NULL;
    uint32_t *values = arena_lanes(arena, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        values[i] =
            (uint32_t)(__builtin_bswap64(load_word(bytes.data + i * bits / 8)) << (i * bits % 8) >> (64 - bits));
    return values;
}

/* Adds each packed step, and the least one, to the value before. */
static void add_steps(uint64_t *values, const char *in, unsigned bits, uint64_t least, size_t count)
{
    const uint64_t mask = bits == 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
    uint64_t value = values[-1];
    for (size_t i = 0, at = 0; i < count; i++, at += bits) {
        uint64_t step = load_word(in + at / 8) >> (at % 8);
        if (bits > 56)
            step |= (uint64_t)(uint8_t)in[at / 8 + 8] << 1 << (63 - at % 8);
        values[i] = value += least + (step & mask);
    }
}

/* DELTA_BINARY_PACKED, taken off the front of the input. Sums wrap, so that they are right for 32 bits too. */
static uint64_t *take_deltas(Arena *arena, Text *input, size_t count)
{
    uint64_t block_size, miniblocks, total;
    int64_t first, least;
    if (!take_varint(input, &block_size) || !take_varint(input, &miniblocks) || !take_varint(input, &total) ||
        !take_zigzag(input, &first) || total != count || block_size - 1 >= INT32_MAX || miniblocks - 1 >= block_size ||
        block_size / miniblocks % 8)
        return NULL;
    uint64_t *values = arena_lanes(arena, count * sizeof(uint64_t));
    values[0] = (uint64_t)first;
    for (size_t done = 1, size = block_size / miniblocks; done < count;) {
        Text widths, packed;
        if (!take_zigzag(input, &least) || !take_bytes(input, miniblocks, &widths))
            return NULL;
        for (size_t i = 0, some; i < miniblocks && done < count; i++, done += some) {
            unsigned bits = (uint8_t)widths.data[i];
            some = MIN(size, count - done);
            if (bits > 64 || divide_up(some * bits, 8) > input->length ||
                !take_bytes(input, MIN(size * bits / 8, input->length), &packed))
                return NULL;
            add_steps(values + done, packed.data, bits, (uint64_t)least, some);
        }
    }
    return values;
}

static bool decode_deltas(Arena *arena, Text input, RawValues *raw)
{
    uint64_t *values = take_deltas(arena, &input, raw->count);
    raw->data = (const char *)values;
    if (values && raw->length == sizeof(int32_t)) {
        raw->data = arena_lanes(arena, raw->count * raw->length);
        convert_ints((char *)raw->data, raw->length, values, sizeof(*values), raw->count);
    }
    return values != NULL;
}

/* Short values are copied as one fixed block, which may run into the slack on both sides. */
KERNEL(bool, pack_prefixed, (Text input, size_t count, char *restrict heap, uint32_t *restrict offsets),
       (input, count, heap, offsets))
{
    size_t at = 0;
    offsets[0] = 0;
    for (uint32_t i = 0, end = 0, length; i < count; i++, at += length) {
        memcpy(&length, input.data + at, sizeof(length));
        at += sizeof(length);
        if (at + length > input.length)
            return false;
        if (LIKELY(length <= LANE_SLACK))
            memcpy(heap + end, input.data + at, LANE_SLACK);
        else
            memcpy(heap + end, input.data + at, length);
        offsets[i + 1] = end += length;
    }
    return true;
}

static bool decode_plain(Arena *arena, const SchemaNode *leaf, Text input, RawValues *raw)
{
    size_t count = raw->count;
    if (leaf->physical == PHYSICAL_BOOLEAN) {
        uint8_t *bytes = arena_lanes(arena, count);
        for (size_t i = 0; i < MIN(count, input.length * 8); i++)
            bytes[i] = (uint8_t)input.data[i / 8] >> (i % 8) & 1;
        raw->data = (const char *)bytes;
        return count <= input.length * 8;
    }
    raw->data = input.data;
    if (raw->length || count > input.length / sizeof(uint32_t))
        return raw->length && count <= input.length / raw->length;
    raw->data = arena_lanes(arena, input.length);
    raw->offsets = arena_lanes(arena, (count + 1) * sizeof(uint32_t));
    return pack_prefixed(input, count, (char *)raw->data, (uint32_t *)raw->offsets);
}

static bool decode_delta_lengths(Arena *arena, Text input, RawValues *raw)
{
    const uint64_t *lengths = take_deltas(arena, &input, raw->count);
    uint32_t *offsets = arena_lanes(arena, (raw->count + 1) * sizeof(uint32_t));
    offsets[0] = 0;
    for (size_t i = 0; lengths && i < raw->count; i++) {
        if ((uint32_t)lengths[i] > input.length - offsets[i])
            return false;
        offsets[i + 1] = offsets[i] + (uint32_t)lengths[i];
    }
    *raw = (RawValues){input.data, 0, raw->count, offsets};
    return lengths != NULL;
}

/* Each value is a prefix of the one before, and a suffix of its own. */
static bool decode_delta_strings(Arena *arena, Text input, RawValues *raw)
{
    const uint64_t *prefixes = take_deltas(arena, &input, raw->count);
    RawValues suffixes = {.count = raw->count};
    if (!prefixes || !decode_delta_lengths(arena, input, &suffixes))
        return false;
    uint32_t *offsets = arena_lanes(arena, (raw->count + 1) * sizeof(uint32_t));
    offsets[0] = 0;
    for (size_t i = 0, before = 0; i < raw->count; i++) {
        size_t length = (uint32_t)prefixes[i] + raw_value(&suffixes, i).length;
        if ((uint32_t)prefixes[i] > before || offsets[i] + length > INT32_MAX || (raw->length && length != raw->length))
            return false;
        offsets[i + 1] = offsets[i] + (uint32_t)(before = length);
    }
    char *heap = arena_lanes(arena, offsets[raw->count]);
    for (size_t i = 0; i < raw->count; i++) {
        Text suffix = raw_value(&suffixes, i);
        memcpy(mempcpy(heap + offsets[i], heap + offsets[i ? i - 1 : 0], (uint32_t)prefixes[i]), suffix.data,
               suffix.length);
    }
    raw->data = heap;
    raw->offsets = offsets;
    return true;
}

static bool decode_split_streams(Arena *arena, Text input, RawValues *raw)
{
    size_t count = raw->count, length = raw->length;
    if (length == 0 || count > input.length / length)
        return false;
    char *values = arena_lanes(arena, count * length);
    for (size_t i = 0; i < count; i++)
        for (size_t byte = 0; byte < length; byte++)
            values[i * length + byte] = input.data[byte * count + i];
    raw->data = values;
    return true;
}

static bool decode_boolean_runs(Arena *arena, Text input, RawValues *raw)
{
    Text runs;
    const uint32_t *values = take_prefixed(&input, &runs) ? hybrid_decode(arena, runs, 1, raw->count) : NULL;
    raw->data = arena_lanes(arena, raw->count);
    if (values)
        convert_ints((char *)raw->data, 1, values, sizeof(*values), raw->count);
    return values != NULL;
}

bool raw_values_decode(Arena *arena, const SchemaNode *leaf, Encoding encoding, Text input, size_t count,
                       RawValues *raw)
{
    *raw = (RawValues){.length = leaf->length, .count = count};
    bool is_integer = leaf->physical == PHYSICAL_INT32 || leaf->physical == PHYSICAL_INT64;
    switch (count ? encoding : ENCODING_PLAIN) {
    case ENCODING_PLAIN:
        return decode_plain(arena, leaf, input, raw);
    case ENCODING_RLE:
        return leaf->physical == PHYSICAL_BOOLEAN && decode_boolean_runs(arena, input, raw);
    case ENCODING_DELTA_BINARY_PACKED:
        return is_integer && decode_deltas(arena, input, raw);
    case ENCODING_DELTA_LENGTH_BYTE_ARRAY:
        return leaf->physical == PHYSICAL_BYTE_ARRAY && decode_delta_lengths(arena, input, raw);
    case ENCODING_DELTA_BYTE_ARRAY:
        return leaf->physical >= PHYSICAL_BYTE_ARRAY && decode_delta_strings(arena, input, raw);
    case ENCODING_BYTE_STREAM_SPLIT:
        return leaf->physical != PHYSICAL_BOOLEAN && decode_split_streams(arena, input, raw);
    default:
        return false;
    }
}
