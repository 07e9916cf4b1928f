/* Bytes and bits of bytea, its encodings as text, and digests. */
#include "engine/functions/strings/md5_lanes.h"
#include "engine/functions/strings/strings.h"
#include "engine/types/bytea.h"
#include "engine/types/number_text.h"
#include <ctype.h>
#include <openssl/evp.h>
#include <zlib.h>

/* get_byte() and get_bit(), or with a third argument set_byte() and set_bit(). Bits count from a byte's lowest. */
static bool access_bits(Call *call, const Value *args, Value *result)
{
    int64_t width = *(const int *)call->function->data, index = args[1].integer;
    int64_t count = (int64_t)args[0].text.length * 8 / width;
    if (index < 0 || index >= count)
        return fail(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "index %lld out of valid range, 0..%lld",
                    (long long)index, (long long)count - 1);
    int64_t place = index * width / 8, shift = index * width % 8, ones = (1 << width) - 1;
    if (call->count == 2)
        return return_int((uint8_t)args[0].text.data[place] >> shift & ones, result);
    if (width == 1 && (args[2].integer & ~ones))
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "new bit must be 0 or 1");
    char *bytes = arena_copy(call->cx->arena, args[0].text.data, args[0].text.length);
    bytes[place] = (char)((bytes[place] & ~(ones << shift)) | (args[2].integer & ones) << shift);
    return return_text((Text){bytes, args[0].text.length}, result);
}

static bool bit_count(Call *call, const Value *args, Value *result)
{
    int64_t count = 0;
    for (size_t i = 0; i < args[0].text.length; i++)
        count += __builtin_popcount((uint8_t)args[0].text.data[i]);
    return return_int(count, result);
}

static void print_base64(Buffer *out, Text bytes)
{
    enum { BYTES_IN_LINE = 57, LINE_LENGTH = 76 };
    while (bytes.length) {
        size_t count = MIN(bytes.length, BYTES_IN_LINE);
        uint8_t *line = (uint8_t *)buffer_reserve(out, LINE_LENGTH + 1);
        out->length += (size_t)EVP_EncodeBlock(line, (const uint8_t *)bytes.data, (int)count);
        if (count == BYTES_IN_LINE)
            buffer_add_char(out, '\n');
        bytes = text_after(bytes, count);
    }
}

static bool parse_base64(Context *cx, Text text, Text *bytes)
{
    uint8_t *symbols = arena_allocate(cx->arena, text.length);
    size_t count = 0, padding = 0;
    bool padded_early = false;
    for (size_t i = 0; i < text.length; i++) {
        uint8_t symbol = (uint8_t)text.data[i];
        if (isspace(symbol))
            continue;
        padded_early |= padding && symbol != '=';
        padding += symbol == '=';
        symbols[count++] = symbol;
    }
    uint8_t *out = arena_allocate(cx->arena, count);
    int length = padded_early || padding > 2 ? -1 : EVP_DecodeBlock(out, symbols, (int)count);
    if (length < 0 || (size_t)length != count / 4 * 3)
        return error_set(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid base64 sequence",
                         .hint = "Input data is missing padding, is truncated, or is otherwise corrupted.");
    *bytes = (Text){(const char *)out, (size_t)length - padding};
    return true;
}

static void print_escapes(Buffer *out, Text bytes)
{
    for (size_t i = 0; i < bytes.length; i++) {
        uint8_t byte = (uint8_t)bytes.data[i];
        if (byte == 0 || byte >= 0x80)
            buffer_printf(out, "\\%03o", byte);
        else
            buffer_add(out, (uint8_t[]){byte, byte}, byte == '\\' ? 2 : 1);
    }
}

typedef struct Encoding {
    const char *name;
    void (*print)(Buffer *out, Text bytes);
    bool (*parse)(Context *cx, Text text, Text *bytes);
} Encoding;

static const Encoding *find_encoding(Context *cx, Text name)
{
    static const Encoding encodings[] = {
        {"hex", hex_print, bytea_parse_hex},
        {"base64", print_base64, parse_base64},
        {"escape", print_escapes, bytea_parse_escapes},
    };
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (text_is_word(name, encodings[i].name))
            return &encodings[i];
    return fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "unrecognized encoding: \"%.*s\"", TEXT_ARGS(name));
}

static bool encode(Call *call, const Value *args, Value *result)
{
    const Encoding *encoding = find_encoding(call->cx, args[1].text);
    Buffer out = {call->cx->arena};
    if (encoding)
        encoding->print(&out, args[0].text);
    return encoding && return_buffer(call, &out, result);
}

static bool decode(Call *call, const Value *args, Value *result)
{
    const Encoding *encoding = find_encoding(call->cx, args[1].text);
    return encoding && encoding->parse(call->cx, args[0].text, &result->text);
}

typedef struct Digester {
    EVP_MD *algorithm;
    EVP_MD_CTX *state;
} Digester;

static void free_digester(void *resource)
{
    Digester *digester = resource;
    EVP_MD_CTX_free(digester->state);
    EVP_MD_free(digester->algorithm);
}

/* The function's name is OpenSSL's for the algorithm. A result of type text is in hexadecimal. */
static bool digest(Call *call, const Value *args, Value *result)
{
    Digester *digester = call->memo;
    if (!digester) {
        digester = call->memo = NEW(call->memo_arena, Digester);
        arena_defer(call->memo_arena, free_digester, digester);
        *digester = (Digester){EVP_MD_fetch(NULL, call->function->name, NULL), EVP_MD_CTX_new()};
    }
    uint8_t bytes[EVP_MAX_MD_SIZE];
    unsigned length;
    if (!digester->algorithm || !digester->state || !EVP_DigestInit_ex2(digester->state, digester->algorithm, NULL) ||
        !EVP_DigestUpdate(digester->state, args[0].text.data, args[0].text.length) ||
        !EVP_DigestFinal_ex(digester->state, bytes, &length))
        return fail(call->cx, SQLSTATE_INTERNAL_ERROR, "could not compute %s hash", call->function->name);
    Buffer out = {call->cx->arena};
    (call->function->result == &type_text ? hex_print : buffer_add_text)(&out, (Text){(const char *)bytes, length});
    return return_buffer(call, &out, result);
}

static bool checksum(Call *call, const Value *args, Value *result)
{
    return return_int((int64_t)crc32_z(0, (const Bytef *)args[0].text.data, args[0].text.length), result);
}

static bool castagnoli_checksum(Call *call, const Value *args, Value *result)
{
    const uint32_t polynomial = 0x82f63b78;
    uint32_t *table = call->memo, crc = UINT32_MAX;
    if (!table) {
        table = call->memo = NEW_ARRAY(call->memo_arena, uint32_t, 256);
        for (uint32_t byte = 0; byte < 256; byte++) {
            table[byte] = byte;
            for (int bit = 0; bit < 8; bit++)
                table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? polynomial : 0);
        }
    }
    for (size_t i = 0; i < args[0].text.length; i++)
        crc = table[(crc ^ (uint8_t)args[0].text.data[i]) & 0xff] ^ crc >> 8;
    return return_int(~crc, result);
}

static const int one_bit = 1, one_byte = 8;

static const Function functions[] = {
    {"get_byte", {&type_bytea, &type_int4}, &type_int4, STRICT, access_bits, .data = &one_byte},
    {"get_bit", {&type_bytea, &type_int8}, &type_int4, STRICT, access_bits, .data = &one_bit},
    {"set_byte", {&type_bytea, &type_int4, &type_int4}, &type_bytea, STRICT, access_bits, .data = &one_byte},
    {"set_bit", {&type_bytea, &type_int8, &type_int4}, &type_bytea, STRICT, access_bits, .data = &one_bit},
    {"bit_count", {&type_bytea}, &type_int8, TOTAL, bit_count},
    {"encode", {&type_bytea, &type_text}, &type_text, STRICT, encode},
    {"decode", {&type_text, &type_text}, &type_bytea, STRICT, decode},
    {"md5", {&type_text}, &type_text, STRICT, digest, .kernel = md5_kernel},
    {"md5", {&type_bytea}, &type_text, STRICT, digest, .kernel = md5_kernel},
    {"sha224", {&type_bytea}, &type_bytea, STRICT, digest},
    {"sha256", {&type_bytea}, &type_bytea, STRICT, digest},
    {"sha384", {&type_bytea}, &type_bytea, STRICT, digest},
    {"sha512", {&type_bytea}, &type_bytea, STRICT, digest},
    {"crc32", {&type_bytea}, &type_int8, TOTAL, checksum},
    {"crc32c", {&type_bytea}, &type_int8, TOTAL, castagnoli_checksum},
};

const FunctionFamily binary_family = {"Binary strings", FAMILY_FUNCTIONS(functions)};
