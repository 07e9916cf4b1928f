/* Unicode's escapes and normal forms, and conversion to and from other character sets. */
#include "engine/functions/strings/strings.h"
#include "engine/types/charset.h"
#include "engine/types/number_text.h"
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

/* \XXXX, \uXXXX, \+XXXXXX or \UXXXXXXXX, at the start of *rest. */
static bool take_escape(Context *cx, Text *rest, uint32_t *code)
{
    char marker = rest->length > 1 ? rest->data[1] : '\0';
    size_t start = marker == 'u' || marker == '+' || marker == 'U' ? 2 : 1;
    size_t end = start + (marker == '+' ? 6 : marker == 'U' ? 8 : 4);
    *code = 0;
    for (size_t i = start; i < end; i++) {
        if (i >= rest->length || hex_digit_value(rest->data[i]) < 0)
            return error_set(cx, SQLSTATE_SYNTAX_ERROR, "invalid Unicode escape",
                             .hint = "Unicode escapes must be \\XXXX, \\+XXXXXX, \\uXXXX, or \\UXXXXXXXX.");
        *code = *code * 16 + (uint32_t)hex_digit_value(rest->data[i]);
    }
    *rest = text_after(*rest, end);
    return (*code > 0 && *code <= UNICODE_MAX) ||
           fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid Unicode code point: %04X", *code);
}

static bool starts_escape(Text text)
{
    return text_starts_with(text, TEXT("\\")) && !text_starts_with(text, TEXT("\\\\"));
}

static bool unistr(Call *call, const Value *args, Value *result)
{
    Buffer out = {call->cx->arena};
    for (Text rest = args[0].text; rest.length;) {
        if (!starts_escape(rest)) {
            buffer_add_char(&out, rest.data[0]);
            rest = text_after(rest, rest.data[0] == '\\' ? 2 : 1);
            continue;
        }
        uint32_t code, trail = 0;
        if (!take_escape(call->cx, &rest, &code) ||
            (U16_IS_LEAD(code) && starts_escape(rest) && !take_escape(call->cx, &rest, &trail)))
            return false;
        if (U_IS_SURROGATE(code) && !U16_IS_TRAIL(trail))
            return fail(call->cx, SQLSTATE_SYNTAX_ERROR, "invalid Unicode surrogate pair");
        buffer_add_code_point(&out, trail ? (uint32_t)U16_GET_SUPPLEMENTARY(code, trail) : code);
    }
    return return_buffer(call, &out, result);
}

static const UNormalizer2 *find_normalizer(Text form, UErrorCode *status)
{
    bool compatible = text_is_word(form, "nfkc") || text_is_word(form, "nfkd");
    bool composes = text_is_word(form, "nfc") || text_is_word(form, "nfkc");
    if (!compatible && !composes && !text_is_word(form, "nfd"))
        return NULL;
    return unorm2_getInstance(NULL, compatible ? "nfkc" : "nfc", composes ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
}

static bool normalize(Call *call, const Value *args, Value *result)
{
    Arena *arena = call->cx->arena;
    Text text = args[0].text;
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *normalizer = find_normalizer(args[1].text, &status);
    if (!normalizer)
        return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid normalization form: %.*s",
                    TEXT_ARGS(args[1].text));
    if (text_is_ascii(text))
        return return_text(text, result);

    int32_t units, bytes;
    UChar *wide = arena_allocate(arena, text.length * sizeof(UChar));
    u_strFromUTF8(wide, (int32_t)text.length, &units, text.data, (int32_t)text.length, &status);
    int32_t needed = unorm2_normalize(normalizer, wide, units, NULL, 0, &(UErrorCode){U_ZERO_ERROR});
    UChar *normal = arena_allocate(arena, (size_t)needed * sizeof(UChar));
    unorm2_normalize(normalizer, wide, units, normal, needed, &status);
    char *out = result_allocate(call, 3 * (size_t)needed, result);
    if (!out)
        return false;
    u_strToUTF8(out, 3 * needed, &bytes, normal, needed, &status);
    return U_SUCCESS(status) ? return_text((Text){out, (size_t)bytes}, result)
                             : fail(call->cx, SQLSTATE_INTERNAL_ERROR, "normalization failed: %s", u_errorName(status));
}

static bool is_normalized(Call *call, const Value *args, Value *result)
{
    return normalize(call, args, result) && return_int(text_equal(result->text, args[0].text), result);
}

static bool unicode_assigned(Call *call, const Value *args, Value *result)
{
    bool assigned = true;
    for (size_t at = 0; assigned && at < args[0].text.length;)
        assigned = u_charType((UChar32)utf8_decode(args[0].text, &at)) != U_UNASSIGNED;
    return return_int(assigned, result);
}

static bool unicode_version(Call *call, const Value *args, Value *result)
{
    return return_text(TEXT(U_UNICODE_VERSION), result);
}

static const Charset *find_charset(Context *cx, Value name)
{
    const Charset *charset = charset_by_name(text_string(cx->arena, name.text));
    return charset ? charset
                   : fail_null(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid encoding name \"%.*s\"",
                               TEXT_ARGS(name.text));
}

static bool convert_from(Call *call, const Value *args, Value *result)
{
    const Charset *charset = find_charset(call->cx, args[1]);
    return charset && charset_decode(call->cx, charset, args[0].text, &result->text);
}

static bool convert_to(Call *call, const Value *args, Value *result)
{
    const Charset *charset = find_charset(call->cx, args[1]);
    return charset && charset_encode(call->cx, charset, args[0].text, &result->text);
}

static bool convert(Call *call, const Value *args, Value *result)
{
    Value decoded[2] = {[1] = args[2]};
    return convert_from(call, args, &decoded[0]) && convert_to(call, decoded, result);
}

static bool length_in_charset(Call *call, const Value *args, Value *result)
{
    return convert_from(call, args, result) && return_int((int64_t)utf8_length(result->text), result);
}

static const char *const default_form[] = {"NFC", NULL};

static const Function functions[] = {
    {"unistr", {&type_text}, &type_text, STRICT, unistr},
    {"normalize", {&type_text, &type_text}, &type_text, STRICT, normalize, .defaults = default_form},
    {"is_normalized", {&type_text, &type_text}, &type_bool, STRICT, is_normalized, .defaults = default_form},
    {"unicode_assigned", {&type_text}, &type_bool, TOTAL, unicode_assigned},
    {"unicode_version", {NULL}, &type_text, TOTAL, unicode_version},
    {"icu_unicode_version", {NULL}, &type_text, TOTAL, unicode_version},
    {"convert", {&type_bytea, &type_name, &type_name}, &type_bytea, STRICT, convert},
    {"convert_from", {&type_bytea, &type_name}, &type_text, STRICT, convert_from},
    {"convert_to", {&type_text, &type_name}, &type_bytea, STRICT, convert_to},
    {"length", {&type_bytea, &type_name}, &type_int4, STRICT, length_in_charset},
};

const FunctionFamily unicode_family = {"Unicode and character sets", FAMILY_FUNCTIONS(functions)};
