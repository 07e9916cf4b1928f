/* Each step of MD5 (RFC 1321) waits for the one before, so one message cannot use vectors. Here each lane has a
 * message of its own. */
#include "engine/functions/strings/md5_lanes.h"
#include "engine/base/cpu.h"
#include "engine/types/number_text.h"
#include <math.h>

enum { LANES = 32, STEPS = 64, BLOCK_BYTES = 64, BLOCK_WORDS = 16, DIGEST_WORDS = 4, LENGTH_BYTES = 8 };
enum { LONGEST = 1024 }; /* every lane takes as long as the longest, so the library does better past this */

typedef uint32_t Words[LANES];

INLINE uint32_t mix(size_t round, uint32_t b, uint32_t c, uint32_t d)
{
    return round == 0 ? (b & c) | (~b & d) : round == 1 ? (b & d) | (c & ~d) : round == 2 ? b ^ c ^ d : c ^ (b | ~d);
}

/* `active` is all ones in the lanes whose message has this block. */
KERNEL(void, add_block, (Words *restrict state, const Words *block, const uint32_t *active, const uint32_t *sines),
       (state, block, active, sines))
{
    static const unsigned turns[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const size_t first_words[] = {0, 1, 5, 0}, word_strides[] = {1, 5, 3, 7};
    for (size_t lane = 0; lane < LANES; lane++) {
        uint32_t a = state[0][lane], b = state[1][lane], c = state[2][lane], d = state[3][lane];
#pragma GCC unroll 64
        for (size_t step = 0; step < STEPS; step++) {
            size_t round = step / BLOCK_WORDS, word = (first_words[round] + word_strides[round] * step) % BLOCK_WORDS;
            uint32_t sum = a + sines[step] + block[word][lane] + mix(round, b, c, d), turn = turns[round][step % 4];
            a = d;
            d = c;
            c = b;
            b += sum << turn | sum >> (32 - turn);
        }
        state[0][lane] += a & active[lane];
        state[1][lane] += b & active[lane];
        state[2][lane] += c & active[lane];
        state[3][lane] += d & active[lane];
    }
}

static size_t block_count(Text message)
{
    return (message.length + LENGTH_BYTES) / BLOCK_BYTES + 1;
}

/* A message is padded with a 1 bit, zeros, and its length in bits. */
static void pad_block(uint32_t *words, Text message, size_t index)
{
    size_t start = index * BLOCK_BYTES;
    if (start < message.length)
        memcpy(words, message.data + start, MIN(message.length - start, BLOCK_BYTES));
    if (message.length - start < BLOCK_BYTES)
        ((uint8_t *)words)[message.length - start] = 0x80;
    if (index + 1 == block_count(message))
        words[BLOCK_WORDS - 2] = (uint32_t)message.length * 8;
}

/* Of up to LANES messages. */
static void digest_lanes(uint32_t *digests, const Value *messages, size_t count, const uint32_t *sines)
{
    static const uint32_t start[DIGEST_WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    Words state[DIGEST_WORDS], block[BLOCK_WORDS];
    for (size_t word = 0; word < DIGEST_WORDS; word++)
        for (size_t lane = 0; lane < LANES; lane++)
            state[word][lane] = start[word];
    for (size_t index = 0, blocks = 1; index < blocks; index++) {
        uint32_t padded[LANES][BLOCK_WORDS] = {{0}}, active[LANES] = {0};
        for (size_t lane = 0; lane < count; lane++) {
            blocks = MAX(blocks, block_count(messages[lane].text));
            active[lane] = index < block_count(messages[lane].text) ? UINT32_MAX : 0;
            pad_block(padded[lane], messages[lane].text, index);
        }
        for (size_t lane = 0; lane < LANES; lane++)
            for (size_t word = 0; word < BLOCK_WORDS; word++)
                block[word][lane] = padded[lane][word];
        add_block(state, block, active, sines);
    }
    for (size_t lane = 0; lane < count; lane++)
        for (size_t word = 0; word < DIGEST_WORDS; word++)
            digests[lane * DIGEST_WORDS + word] = state[word][lane];
}

bool md5_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    if (n < LANES)
        return false;
    const Value *messages = vector_values(arena, args[0], n);
    for (size_t i = 0; i < n; i++)
        if (messages[i].text.length > LONGEST)
            return false;
    uint32_t sines[STEPS];
    for (size_t step = 0; step < STEPS; step++)
        sines[step] = (uint32_t)(fabs(sin((double)step + 1)) * 0x1p32);
    const size_t digest_bytes = DIGEST_WORDS * sizeof(uint32_t);
    uint32_t *digests = arena_allocate(arena, n * digest_bytes);
    for (size_t first = 0; first < n; first += LANES)
        digest_lanes(digests + first * DIGEST_WORDS, messages + first, MIN(n - first, LANES), sines);
    Buffer digits = {arena};
    hex_print(&digits, (Text){(const char *)digests, n * digest_bytes});
    Value *texts = arena_lanes(arena, n * sizeof(*texts));
    for (size_t i = 0; i < n; i++)
        texts[i].text = (Text){digits.data + i * 2 * digest_bytes, 2 * digest_bytes};
    *result = vector_of_values(&type_text, texts);
    return true;
}
