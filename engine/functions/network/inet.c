/* Parts of network addresses, containment, and arithmetic on them. */
#include "engine/types/network/inet.h"
#include "engine/functions/cast_table.h"
#include "engine/functions/shared.h"

static bool return_inet(Call *call, Inet inet, Value *result)
{
    return return_value(inet_value(call->cx->arena, call->result_type == &type_cidr ? inet_network_of(inet) : inet),
                        result);
}

/* Parts */

static bool family(Call *call, const Value *args, Value *result)
{
    return return_int(inet_open(args[0]).size == IPV4_BYTES ? 4 : 6, result);
}

static bool mask_length(Call *call, const Value *args, Value *result)
{
    return return_int(inet_open(args[0]).prefix, result);
}

static bool set_mask_length(Call *call, const Value *args, Value *result)
{
    Inet inet = inet_open(args[0]);
    inet.prefix = args[1].integer == -1 ? inet_bits(inet) : (int)args[1].integer;
    if (inet.prefix < 0 || inet.prefix > inet_bits(inet))
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid mask length: %d", inet.prefix);
    return return_inet(call, inet, result);
}

static bool network(Call *call, const Value *args, Value *result)
{
    return return_inet(call, inet_open(args[0]), result);
}

static bool broadcast(Call *call, const Value *args, Value *result)
{
    Inet inet = inet_open(args[0]);
    inet.address |= inet_host_mask(inet, inet.prefix);
    return return_inet(call, inet, result);
}

static bool host_mask(Call *call, const Value *args, Value *result)
{
    Inet inet = inet_open(args[0]);
    return return_inet(call, (Inet){inet_host_mask(inet, inet.prefix), inet.size, inet_bits(inet)}, result);
}

static bool net_mask(Call *call, const Value *args, Value *result)
{
    Inet inet = inet_open(args[0]);
    UInt128 mask = inet_host_mask(inet, 0) ^ inet_host_mask(inet, inet.prefix);
    return return_inet(call, (Inet){mask, inet.size, inet_bits(inet)}, result);
}

/* Text */

static bool return_printed(Call *call, Inet inet, void (*print)(Inet, Buffer *), bool with_prefix, Value *result)
{
    Buffer out = {call->cx->arena};
    print(inet, &out);
    if (with_prefix)
        buffer_printf(&out, "/%d", inet.prefix);
    return return_value(value_text(buffer_text(&out)), result);
}

static bool host(Call *call, const Value *args, Value *result)
{
    return return_printed(call, inet_open(args[0]), inet_print_address, false, result);
}

static bool full_text(Call *call, const Value *args, Value *result)
{
    return return_printed(call, inet_open(args[0]), inet_print_address, true, result);
}

static bool abbreviate_inet(Call *call, const Value *args, Value *result)
{
    Inet inet = inet_open(args[0]);
    return return_printed(call, inet, inet_print_address, inet.prefix != inet_bits(inet), result);
}

/* The bytes from the one at bit `from` to the one in which the prefix ends. */
static void print_dotted(Inet inet, int from, Buffer *out)
{
    for (int bit = from; bit == from || bit < inet.prefix; bit += 8)
        buffer_printf(out, "%s%u", bit > from ? "." : "", (uint8_t)(inet.address >> (inet_bits(inet) - 8 - bit)));
}

static unsigned word_at(Inet inet, int index)
{
    return (uint16_t)(inet.address >> (112 - 16 * index));
}

/* The 16-bit words that the prefix covers, with "::" for the longest run of zeros. */
static void print_words(Inet inet, Buffer *out)
{
    int count = MAX((inet.prefix + 15) / 16, 2), gap_start = 0, gap_length = 0;
    for (int i = 0, run = 0; i < count; i++) {
        run = word_at(inet, i) ? 0 : run + 1;
        if (run > gap_length)
            gap_start = i + 1 - run, gap_length = run;
    }
    bool ends_in_ipv4 = gap_start == 0 && count > 6 && gap_length < count &&
                        (gap_length == 6 || (gap_length == 5 && word_at(inet, 5) == UINT16_MAX));
    for (int i = 0; i < count; i++) {
        const char *separator = i == 0 || (gap_length && i == gap_start + gap_length) ? "" : ":";
        if (gap_length && i == gap_start) {
            buffer_add_string(out, "::");
            i += gap_length - 1;
        } else if (ends_in_ipv4 && i == 6) {
            buffer_add_string(out, separator);
            inet.prefix = MAX(inet.prefix, 16 * count - 8 * (count == 8));
            print_dotted(inet, 16 * i, out);
            return;
        } else {
            buffer_printf(out, "%s%x", separator, word_at(inet, i));
        }
    }
}

static void print_network_only(Inet inet, Buffer *out)
{
    if (inet.size == IPV4_BYTES)
        print_dotted(inet, 0, out);
    else
        print_words(inet, out);
}

static bool abbreviate_cidr(Call *call, const Value *args, Value *result)
{
    return return_printed(call, inet_open(args[0]), print_network_only, true, result);
}

/* Containment */

/* Which of two networks that overlap is the larger, as bits for `data`. */
typedef enum { FIRST_SMALLER = 1, SAME_SIZE = 2, FIRST_LARGER = 4 } Nesting;

static bool nests(Call *call, const Value *args, Value *result)
{
    Inet a = inet_open(args[0]), b = inet_open(args[1]);
    Nesting nesting = a.prefix > b.prefix ? FIRST_SMALLER : a.prefix < b.prefix ? FIRST_LARGER : SAME_SIZE;
    bool overlap = a.size == b.size && (a.address ^ b.address) <= inet_host_mask(a, MIN(a.prefix, b.prefix));
    return return_int(overlap && nesting & *(const Nesting *)call->function->data, result);
}

static bool same_family(Call *call, const Value *args, Value *result)
{
    return return_int(inet_open(args[0]).size == inet_open(args[1]).size, result);
}

static bool open_pair(Call *call, const Value *args, const char *verb, Inet *a, Inet *b)
{
    *a = inet_open(args[0]);
    *b = inet_open(args[1]);
    return a->size == b->size ||
           fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "cannot %s inet values of different sizes", verb);
}

static bool merge(Call *call, const Value *args, Value *result)
{
    Inet a, b;
    if (!open_pair(call, args, "merge", &a, &b))
        return false;
    a.prefix = MIN(a.prefix, b.prefix);
    while ((a.address ^ b.address) > inet_host_mask(a, a.prefix))
        a.prefix--;
    return return_inet(call, a, result);
}

/* Arithmetic */

static bool invert(Call *call, const Value *args, Value *result)
{
    Inet inet = inet_open(args[0]);
    inet.address ^= inet_host_mask(inet, 0);
    return return_inet(call, inet, result);
}

static bool combine_bits(Call *call, const Value *args, Value *result)
{
    Inet a, b;
    bool is_and = call->function->symbol[0] == '&';
    return open_pair(call, args, is_and ? "AND" : "OR", &a, &b) &&
           return_inet(call,
                       (Inet){is_and ? a.address & b.address : a.address | b.address, a.size, MAX(a.prefix, b.prefix)},
                       result);
}

static bool fail_result_range(Context *cx)
{
    return fail(cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE, "result is out of range");
}

static bool offset_address(Call *call, const Value *args, Value *result)
{
    size_t number = call->function->args[0] == &type_int8 ? 0 : 1;
    Inet inet = inet_open(args[1 - number]);
    Int128 offset = call->function->symbol[0] == '-' ? -(Int128)args[number].integer : args[number].integer;
    if (__builtin_add_overflow(inet.address, offset, &inet.address) || inet.address > inet_host_mask(inet, 0))
        return fail_result_range(call->cx);
    return return_inet(call, inet, result);
}

static bool distance(Call *call, const Value *args, Value *result)
{
    Inet a, b;
    if (!open_pair(call, args, "subtract", &a, &b))
        return false;
    Int128 difference = (Int128)(a.address - b.address);
    return difference == (int64_t)difference ? return_int((int64_t)difference, result) : fail_result_range(call->cx);
}

#define FOR_EACH_CAST(X)                                      \
    X(inet, cidr, CAST_ASSIGNMENT, TOTAL, network, NULL)      \
    X(inet, text, CAST_ASSIGNMENT, TOTAL, full_text, NULL)    \
    X(inet, varchar, CAST_ASSIGNMENT, TOTAL, full_text, NULL) \
    X(inet, bpchar, CAST_ASSIGNMENT, TOTAL, full_text, NULL)
enum { FOR_EACH_CAST(CAST_INDEX) };

#define INET &type_inet
#define NESTING(name, operator, allowed)                                                             \
    {                                                                                                \
        name, {INET, INET}, &type_bool, TOTAL, nests, .symbol = (operator), .data = &(const Nesting) \
        {                                                                                            \
            allowed                                                                                  \
        }                                                                                            \
    }

static const Function functions[] = {
    FOR_EACH_CAST(CAST_FUNCTION) /* first, as `casts` counts on their places */
    {"family", {INET}, &type_int4, TOTAL, family},
    {"masklen", {INET}, &type_int4, TOTAL, mask_length},
    {"set_masklen", {INET, &type_int4}, INET, STRICT, set_mask_length},
    {"set_masklen", {&type_cidr, &type_int4}, &type_cidr, STRICT, set_mask_length},
    {"network", {INET}, &type_cidr, TOTAL, network},
    {"broadcast", {INET}, INET, TOTAL, broadcast},
    {"hostmask", {INET}, INET, TOTAL, host_mask},
    {"netmask", {INET}, INET, TOTAL, net_mask},
    {"host", {INET}, &type_text, TOTAL, host},
    {"abbrev", {INET}, &type_text, TOTAL, abbreviate_inet},
    {"abbrev", {&type_cidr}, &type_text, TOTAL, abbreviate_cidr},
    NESTING("network_sub", "<<", FIRST_SMALLER),
    NESTING("network_subeq", "<<=", FIRST_SMALLER | SAME_SIZE),
    NESTING("network_sup", ">>", FIRST_LARGER),
    NESTING("network_supeq", ">>=", FIRST_LARGER | SAME_SIZE),
    NESTING("network_overlap", "&&", FIRST_SMALLER | SAME_SIZE | FIRST_LARGER),
    {"inet_same_family", {INET, INET}, &type_bool, TOTAL, same_family},
    {"inet_merge", {INET, INET}, &type_cidr, STRICT, merge},
    {"inetnot", {INET}, INET, TOTAL, invert, .symbol = "~"},
    {"inetand", {INET, INET}, INET, STRICT, combine_bits, .symbol = "&"},
    {"inetor", {INET, INET}, INET, STRICT, combine_bits, .symbol = "|"},
    {"inetpl", {INET, &type_int8}, INET, STRICT, offset_address, .symbol = "+"},
    {"int8pl_inet", {&type_int8, INET}, INET, STRICT, offset_address, .symbol = "+"},
    {"inetmi_int8", {INET, &type_int8}, INET, STRICT, offset_address, .symbol = "-"},
    {"inetmi", {INET, INET}, &type_int8, STRICT, distance, .symbol = "-"},
    {"inet_send", {INET}, &type_bytea, TOTAL, binary_form_row},
    {"cidr_send", {&type_cidr}, &type_bytea, TOTAL, binary_form_row},
};
static const Cast casts[] = {{&type_cidr, INET, CAST_IMPLICIT}, FOR_EACH_CAST(CAST_ENTRY)};

const FunctionFamily inet_family = {"Network addresses", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
