#include "engine/functions/templates/number_template.h"

static const Pattern patterns[] = {
    {"9", NUMBER_DIGIT},     {"0", NUMBER_ZERO},          {".", NUMBER_POINT},
    {"D", NUMBER_POINT},     {",", NUMBER_GROUP},         {"G", NUMBER_GROUP},
    {"L", NUMBER_CURRENCY},  {"MI", NUMBER_MINUS},        {"PL", NUMBER_PLUS},
    {"SG", NUMBER_SIGN},     {"SP", NUMBER_NOTHING},      {"S", NUMBER_ANCHORED_SIGN},
    {"PR", NUMBER_BRACKETS}, {"TH", NUMBER_ORDINAL},      {"V", NUMBER_SHIFT},
    {"RN", NUMBER_ROMAN},    {"EEEE", NUMBER_SCIENTIFIC}, {"FM", NUMBER_FILL},
    {"B", NUMBER_NOTHING},   {"C", NUMBER_NOTHING},       {NULL},
};

#define BIT(code) (1U << NUMBER_##code)
enum { PLACED_SIGNS = BIT(MINUS) | BIT(PLUS) | BIT(SIGN), SIGNS = PLACED_SIGNS | BIT(ANCHORED_SIGN) | BIT(BRACKETS) };

/* The patterns that may not have come before each. Nothing may follow EEEE. */
static const uint32_t clashes[NUMBER_NOTHING + 1] = {
    [NUMBER_DIGIT] = BIT(BRACKETS),
    [NUMBER_ZERO] = BIT(BRACKETS) | BIT(ROMAN),
    [NUMBER_POINT] = BIT(POINT) | BIT(SHIFT) | BIT(ROMAN),
    [NUMBER_ANCHORED_SIGN] = SIGNS | BIT(ROMAN),
    [NUMBER_MINUS] = BIT(ANCHORED_SIGN) | BIT(ROMAN),
    [NUMBER_PLUS] = BIT(ANCHORED_SIGN) | BIT(ROMAN),
    [NUMBER_SIGN] = BIT(ANCHORED_SIGN) | BIT(ROMAN),
    [NUMBER_BRACKETS] = PLACED_SIGNS | BIT(ANCHORED_SIGN) | BIT(ROMAN),
    [NUMBER_SHIFT] = BIT(POINT) | BIT(ROMAN),
    [NUMBER_ROMAN] = SIGNS | BIT(ZERO) | BIT(POINT) | BIT(SHIFT) | BIT(ROMAN),
    [NUMBER_SCIENTIFIC] = SIGNS | BIT(FILL) | BIT(SHIFT) | BIT(ROMAN),
};

static bool check_order(Context *cx, const NumberTemplate *template, const Pattern *pattern)
{
    uint32_t clashing = template->codes & (clashes[pattern->code] | BIT(SCIENTIFIC));
    for (const Pattern *earlier = patterns; clashing; earlier++)
        if (clashing >> earlier->code & 1)
            return fail(cx, SQLSTATE_SYNTAX_ERROR, "cannot use \"%s\" after \"%s\" in a number's template",
                        pattern->spelling, earlier->spelling);
    return true;
}

static void count_digit(NumberTemplate *template, NumberCode code)
{
    bool is_decimal = template_has(template, NUMBER_POINT);
    if (code == NUMBER_DIGIT && template_has(template, NUMBER_SHIFT)) {
        template->shift++;
        return;
    }
    ++*(is_decimal ? &template->after : &template->before);
    template->sign_leads |= !is_decimal && template_has(template, NUMBER_ANCHORED_SIGN);
    if (code == NUMBER_ZERO) {
        template->last_zero = template->before + template->after;
        if (!is_decimal && !template->first_zero)
            template->first_zero = template->before;
    }
}

static const void *compile(Context *cx, Text text)
{
    NumberTemplate *template = MAKE(cx->arena, NumberTemplate, template_split(cx->arena, text, patterns));
    for (size_t i = 0; i < template->items.count; i++) {
        const Pattern *pattern = template->items.items[i].pattern;
        if (!pattern)
            continue;
        if (!check_order(cx, template, pattern))
            return NULL;
        if (pattern->code == NUMBER_DIGIT || pattern->code == NUMBER_ZERO)
            count_digit(template, pattern->code);
        template->codes |= 1U << pattern->code;
    }
    return template;
}

const NumberTemplate *number_template(Call *call, Text text)
{
    return template_compiled(call, text, compile);
}

#define TO_CHAR(type)                                                                 \
    {                                                                                 \
        "to_char", {&(type), &type_text}, &type_text, STRICT | STABLE, number_to_char \
    }

static const Function functions[] = {
    TO_CHAR(type_int4),    TO_CHAR(type_int8),
    TO_CHAR(type_numeric), TO_CHAR(type_float4),
    TO_CHAR(type_float8),  {"to_number", {&type_text, &type_text}, &type_numeric, STRICT | STABLE, number_from_char},
};

const FunctionFamily number_templates_family = {"Formatting numbers", FAMILY_FUNCTIONS(functions)};
