/* Functions of hardware addresses. */
#include "engine/types/network/macaddr.h"
#include "engine/functions/cast_table.h"
#include "engine/functions/shared.h"

/* Sets the result to a copy of the address, for the caller to change. */
static uint8_t *copy_address(Call *call, Value address, Value *result)
{
    uint8_t *bytes = arena_copy(call->cx->arena, address.text.data, address.text.length);
    *result = value_text((Text){(const char *)bytes, address.text.length});
    return bytes;
}

static bool keep_maker(Call *call, const Value *args, Value *result)
{
    memset(copy_address(call, args[0], result) + MACADDR_MAKER_BYTES, 0, args[0].text.length - MACADDR_MAKER_BYTES);
    return true;
}

static bool set_local_bit(Call *call, const Value *args, Value *result)
{
    *copy_address(call, args[0], result) |= 0x02;
    return true;
}

static bool bitwise(Call *call, const Value *args, Value *result)
{
    char symbol = call->function->symbol[0];
    const uint8_t *last = (const uint8_t *)args[call->count - 1].text.data;
    uint8_t *bytes = copy_address(call, args[0], result);
    for (size_t i = 0; i < result->text.length; i++)
        bytes[i] = (uint8_t)(symbol == '&' ? bytes[i] & last[i] : symbol == '|' ? bytes[i] | last[i] : ~last[i]);
    return true;
}

static bool widen(Call *call, const Value *args, Value *result)
{
    return return_value(macaddr_widen(call->cx->arena, args[0].text), result);
}

static bool narrow(Call *call, const Value *args, Value *result)
{
    uint8_t *filler = copy_address(call, args[0], result) + MACADDR_MAKER_BYTES;
    if (filler[0] != 0xff || filler[1] != 0xfe)
        return error_set(call->cx, SQLSTATE_NUMERIC_VALUE_OUT_OF_RANGE,
                         .message = "macaddr8 data out of range to convert to macaddr",
                         .hint = "Only an address whose 4th and 5th bytes are FF and FE has a macaddr form.");
    memmove(filler, filler + 2, MACADDR_BYTES - MACADDR_MAKER_BYTES);
    result->text.length = MACADDR_BYTES;
    return true;
}

#define FOR_EACH_CAST(X)                                    \
    X(macaddr, macaddr8, CAST_IMPLICIT, TOTAL, widen, NULL) \
    X(macaddr8, macaddr, CAST_IMPLICIT, STRICT, narrow, NULL)
enum { FOR_EACH_CAST(CAST_INDEX) };

#define FUNCTIONS_OF(id)                                                                   \
    {"trunc", {&type_##id}, &type_##id, TOTAL, keep_maker},                                \
        {#id "_not", {&type_##id}, &type_##id, TOTAL, bitwise, .symbol = "~"},             \
        {#id "_and", {&type_##id, &type_##id}, &type_##id, TOTAL, bitwise, .symbol = "&"}, \
        {#id "_or", {&type_##id, &type_##id}, &type_##id, TOTAL, bitwise, .symbol = "|"},  \
    {                                                                                      \
#id "_send", {&type_##id }, &type_bytea, TOTAL, binary_form_row                    \
    }

static const Function functions[] = {
    FOR_EACH_CAST(CAST_FUNCTION) /* first, as `casts` counts on their places */
    FUNCTIONS_OF(macaddr),
    FUNCTIONS_OF(macaddr8),
    {"macaddr8_set7bit", {&type_macaddr8}, &type_macaddr8, TOTAL, set_local_bit},
};
static const Cast casts[] = {FOR_EACH_CAST(CAST_ENTRY)};

const FunctionFamily macaddr_family = {"Hardware addresses", FAMILY_FUNCTIONS(functions), FAMILY_CASTS(casts)};
