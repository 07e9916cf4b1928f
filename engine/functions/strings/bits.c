/* Operators, functions and casts of bit strings. */
#include "engine/types/bits.h"
#include "engine/functions/cast_table.h"
#include "engine/functions/shared.h"
#include "engine/types/methods.h"

static bool return_bits(const char *bits, size_t length, Value *result)
{
    return return_value(value_text((Text){bits, length}), result);
}

/* Combines `other` into `bits` by the operator whose symbol is the function's `data`. */
static bool combine_into(Call *call, char *bits, size_t length, Text other)
{
    char symbol = *(const char *)call->function->data;
    if (length != other.length)
        return fail(call->cx, SQLSTATE_STRING_DATA_LENGTH_MISMATCH, "cannot %s bit strings of different sizes",
                    symbol == '&'   ? "AND"
                    : symbol == '|' ? "OR"
                                    : "XOR");
    for (size_t i = 0; i < length; i++) {
        char x = bits[i], y = other.data[i];
        bits[i] = (char)('0' | (symbol == '&' ? x & y : symbol == '|' ? x | y : x ^ y));
    }
    return true;
}

static bool combine(Call *call, const Value *args, Value *result)
{
    size_t length = args[0].text.length;
    char *out = bits_resized(call->cx->arena, args[0].text, length);
    return combine_into(call, out, length, args[1].text) && return_bits(out, length, result);
}

typedef struct Folded {
    char *bits; /* NULL before the first row */
    size_t length;
} Folded;

static bool fold_add(Call *call, void *state, const Value *args)
{
    Folded *folded = state;
    Text bits = args[0].text;
    if (folded->bits)
        return combine_into(call, folded->bits, folded->length, bits);
    *folded = (Folded){bits_resized(call->memo_arena, bits, bits.length), bits.length};
    return true;
}

static bool fold_merge(Call *call, void *state, const void *other)
{
    const Folded *later = other;
    return !later->bits || fold_add(call, state, &(Value){.text = {later->bits, later->length}});
}

static bool fold_finish(Call *call, void *state, const Datum *direct, Value *result)
{
    const Folded *folded = state;
    return folded->bits ? return_bits(folded->bits, folded->length, result) : call_return_null(call);
}

static const Aggregate fold = {sizeof(Folded), fold_add, fold_merge, fold_finish};

static bool invert(Call *call, const Value *args, Value *result)
{
    Text bits = args[0].text;
    char *out = arena_allocate(call->cx->arena, bits.length);
    for (size_t i = 0; i < bits.length; i++)
        out[i] = (char)(bits.data[i] ^ 1);
    return return_bits(out, bits.length, result);
}

static bool shift(Call *call, const Value *args, Value *result)
{
    Text bits = args[0].text;
    int64_t leftward = call->function->symbol[0] == '<' ? args[1].integer : -args[1].integer;
    char *out = arena_allocate(call->cx->arena, bits.length);
    for (size_t i = 0; i < bits.length; i++) {
        size_t from = i + (size_t)leftward;
        out[i] = from < bits.length ? bits.data[from] : '0';
    }
    return return_bits(out, bits.length, result);
}

static bool count_ones(Call *call, const Value *args, Value *result)
{
    int64_t ones = 0;
    for (size_t i = 0; i < args[0].text.length; i++)
        ones += args[0].text.data[i] == '1';
    return return_int(ones, result);
}

static bool count_bytes(Call *call, const Value *args, Value *result)
{
    return return_int((int64_t)divide_up(args[0].text.length, 8), result);
}

/* get_bit, and with a third argument set_bit. */
static bool one_bit(Call *call, const Value *args, Value *result)
{
    Text bits = args[0].text;
    if ((uint64_t)args[1].integer >= bits.length)
        return fail(call->cx, SQLSTATE_ARRAY_SUBSCRIPT_ERROR, "bit index %d out of valid range (0..%d)",
                    (int)args[1].integer, (int)bits.length - 1);
    if (call->count == 2)
        return return_int(bits.data[args[1].integer] == '1', result);
    if (args[2].integer & ~1)
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "new bit must be 0 or 1");
    char *out = bits_resized(call->cx->arena, bits, bits.length);
    out[args[1].integer] = (char)('0' + args[2].integer);
    return return_bits(out, bits.length, result);
}

/* With a byte for each bit, a function of bytea does the job. `data` is its name. */
static bool as_bytes(Call *call, const Value *args, Value *result)
{
    if (!call->memo) {
        const Type *types[FUNCTION_MAX_DECLARED];
        for (size_t i = 0; i < call->count; i++)
            types[i] = call->function->args[i]->category == type_bit.category ? &type_bytea : call->function->args[i];
        call->memo = MAKE(call->memo_arena, Call, .function = function_find(call->function->data, types, call->count),
                          .count = call->count, .types = arena_copy(call->memo_arena, types, sizeof(types)),
                          .result_type = call->result_type, .nulls = NEW_ARRAY(call->memo_arena, bool, call->count),
                          .memo_arena = call->memo_arena);
    }
    Call *inner = call->memo;
    inner->cx = call->cx;
    return inner->function->row(inner, args, result);
}

static bool position(Call *call, const Value *args, Value *result)
{
    return args[0].text.length ? as_bytes(call, args, result) : return_int(0, result);
}

/* The lowest bits, as many as the cast's modifier says. */
static bool int_to_bits(Call *call, const Value *args, Value *result)
{
    size_t length = call->typmod > 0 ? (size_t)call->typmod : 1;
    char *out = arena_allocate(call->cx->arena, length);
    for (size_t i = 0; i < length; i++)
        out[length - 1 - i] = (char)('0' + (args[0].integer >> MIN(i, 63) & 1));
    return return_bits(out, length, result);
}

static bool bits_to_int(Call *call, const Value *args, Value *result)
{
    Text bits = args[0].text;
    if (bits.length > 8 * (size_t)call->result_type->length)
        return fail_out_of_range(call->cx, call->result_type);
    uint64_t integer = 0;
    for (size_t i = 0; i < bits.length; i++)
        integer = integer << 1 | (bits.data[i] == '1');
    return return_int(call->result_type == &type_int4 ? (int32_t)integer : (int64_t)integer, result);
}

#define FOR_EACH_CAST(X)                                   \
    X(int4, bit, CAST_EXPLICIT, TOTAL, int_to_bits, NULL)  \
    X(int8, bit, CAST_EXPLICIT, TOTAL, int_to_bits, NULL)  \
    X(bit, int4, CAST_EXPLICIT, STRICT, bits_to_int, NULL) \
    X(bit, int8, CAST_EXPLICIT, STRICT, bits_to_int, NULL)

enum { FOR_EACH_CAST(CAST_INDEX) };

static const Function functions[] = {
    FOR_EACH_CAST(CAST_FUNCTION) /* first, where the casts look for them */
    {"bitand", {&type_bit, &type_bit}, &type_bit, STRICT, combine, .symbol = "&", .data = "&"},
    {"bitor", {&type_bit, &type_bit}, &type_bit, STRICT, combine, .symbol = "|", .data = "|"},
    {"bitxor", {&type_bit, &type_bit}, &type_bit, STRICT, combine, .symbol = "#", .data = "#"},
    {"bit_and", {&type_bit}, &type_bit, STRICT, .aggregate = &fold, .data = "&"},
    {"bit_or", {&type_bit}, &type_bit, STRICT, .aggregate = &fold, .data = "|"},
    {"bit_xor", {&type_bit}, &type_bit, STRICT, .aggregate = &fold, .data = "#"},
    {"bitnot", {&type_bit}, &type_bit, TOTAL, invert, .symbol = "~"},
    {"bitshiftleft", {&type_bit, &type_int4}, &type_bit, TOTAL, shift, .symbol = "<<"},
    {"bitshiftright", {&type_bit, &type_int4}, &type_bit, TOTAL, shift, .symbol = ">>"},
    {"bitcat", {&type_varbit, &type_varbit}, &type_varbit, STRICT, as_bytes, .symbol = "||", .data = "byteacat"},
    {"length", {&type_bit}, &type_int4, TOTAL, as_bytes, .data = "length"},
    {"bit_length", {&type_bit}, &type_int4, TOTAL, as_bytes, .data = "length"},
    {"octet_length", {&type_bit}, &type_int4, TOTAL, count_bytes},
    {"bit_count", {&type_bit}, &type_int8, TOTAL, count_ones},
    {"position", {&type_bit, &type_bit}, &type_int4, TOTAL, position, .data = "position"},
    {"substring", {&type_bit, &type_int4}, &type_bit, STRICT, as_bytes, .data = "substring"},
    {"substring", {&type_bit, &type_int4, &type_int4}, &type_bit, STRICT, as_bytes, .data = "substring"},
    {"overlay", {&type_bit, &type_bit, &type_int4}, &type_bit, STRICT, as_bytes, .data = "overlay"},
    {"overlay", {&type_bit, &type_bit, &type_int4, &type_int4}, &type_bit, STRICT, as_bytes, .data = "overlay"},
    {"get_bit", {&type_bit, &type_int4}, &type_int4, STRICT, one_bit},
    {"set_bit", {&type_bit, &type_int4, &type_int4}, &type_bit, STRICT, one_bit},
};

static const Cast casts[] = {
    {&type_bit, &type_varbit, CAST_IMPLICIT}, {&type_varbit, &type_bit, CAST_IMPLICIT}, FOR_EACH_CAST(CAST_ENTRY)};

const FunctionFamily bits_family = {"Bit strings", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
