#include "engine/types/network/inet.h"
#include "engine/base/ascii.h"
#include "engine/types/containers/array.h"
#include "engine/types/digits.h"
#include "engine/types/methods.h"
#include <arpa/inet.h>

static UInt128 read_address(const char *bytes, int size)
{
    UInt128 address = 0;
    for (int i = 0; i < size; i++)
        address = address << 8 | (uint8_t)bytes[i];
    return address;
}

static void write_address(Inet inet, char *bytes)
{
    for (int i = inet.size; i-- > 0; inet.address >>= 8)
        bytes[i] = (char)inet.address;
}

Inet inet_open(Value value)
{
    if (!value.text.length)
        return (Inet){.size = IPV4_BYTES};
    int size = (uint8_t)value.text.data[0];
    const char *prefix = value.text.data + 1 + size;
    return (Inet){read_address(prefix + 1, size), size, (uint8_t)*prefix};
}

Value inet_value(Arena *arena, Inet inet)
{
    size_t length = 2 * (1 + (size_t)inet.size);
    char *bytes = arena_allocate(arena, length), *prefix = bytes + 1 + inet.size;
    bytes[0] = (char)inet.size;
    write_address(inet_network_of(inet), bytes + 1);
    *prefix = (char)inet.prefix;
    write_address(inet, prefix + 1);
    return value_text((Text){bytes, length});
}

static bool take_decimal(Text *text, int most, int *number)
{
    size_t digits = skip_digits(*text, 0);
    int64_t parsed;
    if (int_parse((Text){text->data, digits}, &parsed) != PARSE_OK || parsed > most)
        return false;
    *number = (int)parsed;
    *text = (Text){text->data + digits, text->length - digits};
    return true;
}

/* These two take the leading bytes of an IPv4 address, and return how many: 0 if they are malformed. */
static int take_dotted_bytes(Text *text, UInt128 *address)
{
    int count = 0, byte;
    do {
        if (count == IPV4_BYTES || !take_decimal(text, UINT8_MAX, &byte))
            return 0;
        *address |= (UInt128)byte << 8 * (IPV4_BYTES - ++count);
    } while (take_char(text, '.'));
    return count;
}

static int take_hex_bytes(Text *text, UInt128 *address)
{
    int digits = 0;
    for (; text->length && hex_digit_value(text->data[0]) >= 0; *text = (Text){text->data + 1, text->length - 1}) {
        if (digits == 2 * IPV4_BYTES)
            return 0;
        *address |= (UInt128)hex_digit_value(text->data[0]) << 4 * (2 * IPV4_BYTES - ++digits);
    }
    return (digits + 1) / 2;
}

/* A network written with no prefix length has that of its class, or more if more bytes were written. */
static int classful_prefix(int first_byte, int byte_count)
{
    if (first_byte == 224 && byte_count == 1)
        return 4;
    int of_class = first_byte >= 240 ? 32 : first_byte >= 224 ? 8 : first_byte >= 192 ? 24 : first_byte >= 128 ? 16 : 8;
    return MAX(of_class, 8 * byte_count);
}

static bool parse_ipv4(Text text, bool is_cidr, Inet *inet)
{
    *inet = (Inet){.size = IPV4_BYTES};
    unsigned radix = is_cidr ? take_radix(&text) : 10;
    int count = radix == 16   ? take_hex_bytes(&text, &inet->address)
                : radix == 10 ? take_dotted_bytes(&text, &inet->address)
                              : 0;
    if (!take_char(&text, '/'))
        inet->prefix = is_cidr ? classful_prefix((int)(inet->address >> 24), count) : inet_bits(*inet);
    else if (!take_decimal(&text, inet_bits(*inet), &inet->prefix))
        return false;
    return count && !text.length && (is_cidr || inet->prefix / 8 <= count);
}

static bool parse_ipv6(Text text, Inet *inet)
{
    const char *slash = memchr(text.data, '/', text.length);
    size_t length = slash ? (size_t)(slash - text.data) : text.length;
    char spelled[INET6_ADDRSTRLEN] = {0}, bytes[IPV6_BYTES];
    if (length >= sizeof(spelled) || inet_pton(AF_INET6, memcpy(spelled, text.data, length), bytes) != 1)
        return false;
    *inet = (Inet){read_address(bytes, IPV6_BYTES), IPV6_BYTES, 8 * IPV6_BYTES};
    Text rest = {text.data + length, text.length - length};
    if (!take_char(&rest, '/'))
        return true;
    bool is_padded = rest.length > 1 && rest.data[0] == '0';
    return !is_padded && take_decimal(&rest, inet_bits(*inet), &inet->prefix) && !rest.length;
}

static bool fits(const Type *type, Inet inet)
{
    return type != &type_cidr || inet.address == inet_network_of(inet).address;
}

static bool inet_input(Context *cx, const Type *type, int32_t typmod, Text text, Value *result)
{
    Inet inet;
    bool is_ipv6 = text.length && memchr(text.data, ':', text.length);
    if (!(is_ipv6 ? parse_ipv6(text, &inet) : parse_ipv4(text, type == &type_cidr, &inet)))
        return fail_invalid_input(cx, type, text);
    if (!fits(type, inet))
        return error_set(cx, SQLSTATE_INVALID_TEXT_REPRESENTATION, .detail = "Value has bits set to right of mask.",
                         .message = format(cx, "invalid cidr value: \"%.*s\"", TEXT_ARGS(text)));
    *result = inet_value(cx->arena, inet);
    return true;
}

void inet_print_address(Inet inet, Buffer *out)
{
    char bytes[IPV6_BYTES], spelled[INET6_ADDRSTRLEN];
    write_address(inet, bytes);
    buffer_add_string(out, inet_ntop(inet.size == IPV4_BYTES ? AF_INET : AF_INET6, bytes, spelled, sizeof(spelled)));
}

static bool inet_output(Context *cx, const Type *type, Value value, Buffer *out)
{
    Inet inet = inet_open(value);
    inet_print_address(inet, out);
    if (type == &type_cidr || inet.prefix != inet_bits(inet))
        buffer_printf(out, "/%d", inet.prefix);
    return true;
}

/* The binary form: a family, the prefix length, whether it is a cidr, the address's size, and the address. */
enum { HEADER_BYTES = 4, WIRE_IPV4 = 2, WIRE_IPV6 = 3 };

static bool inet_receive(Context *cx, const Type *type, int32_t typmod, Text bytes, Value *result)
{
    const uint8_t *header = (const uint8_t *)bytes.data;
    if (bytes.length < HEADER_BYTES || (header[0] != WIRE_IPV4 && header[0] != WIRE_IPV6))
        return fail_invalid_binary(cx, type);
    Inet inet = {.size = header[0] == WIRE_IPV4 ? IPV4_BYTES : IPV6_BYTES, .prefix = header[1]};
    if (header[3] != inet.size || bytes.length != HEADER_BYTES + (size_t)inet.size || inet.prefix > inet_bits(inet))
        return fail_invalid_binary(cx, type);
    inet.address = read_address(bytes.data + HEADER_BYTES, inet.size);
    *result = inet_value(cx->arena, inet);
    return fits(type, inet) || fail_invalid_binary(cx, type);
}

static bool inet_send(Context *cx, const Type *type, Value value, Buffer *out)
{
    Inet inet = inet_open(value);
    char bytes[HEADER_BYTES + IPV6_BYTES] = {inet.size == IPV4_BYTES ? WIRE_IPV4 : WIRE_IPV6, (char)inet.prefix,
                                             (char)(type == &type_cidr), (char)inet.size};
    write_address(inet, bytes + HEADER_BYTES);
    buffer_add(out, bytes, HEADER_BYTES + (size_t)inet.size);
    return true;
}

#define ADDRESS_TYPE(id, type_oid)                                                                              \
    .oid = (type_oid), .name = #id, .sql_name = #id, .storage = STORAGE_BYTES, .length = -1, .kind = 'b',       \
    .category = 'I', .bytewise = true, .array = &type_##id##_array, .input = inet_input, .output = inet_output, \
    .receive = inet_receive, .send = inet_send, .compare = bytes_compare, .hash = bytes_hash

const Type type_inet = {ADDRESS_TYPE(inet, 869), .preferred = true};
const Type type_cidr = {ADDRESS_TYPE(cidr, 650)};
const Type type_inet_array = {ARRAY_TYPE(1041, "_inet", "inet[]", &type_inet), ARRAY_ORDER};
const Type type_cidr_array = {ARRAY_TYPE(651, "_cidr", "cidr[]", &type_cidr), ARRAY_ORDER};
