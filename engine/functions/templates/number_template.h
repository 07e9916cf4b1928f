/* Templates for numbers. The locale is C's: G is a comma, D a point, and L a blank. */
#pragma once
#include "engine/functions/templates/template.h"

typedef enum {
    NUMBER_DIGIT, /* 9 */
    NUMBER_ZERO,
    NUMBER_POINT,
    NUMBER_GROUP,
    NUMBER_CURRENCY,
    NUMBER_ANCHORED_SIGN, /* S */
    NUMBER_MINUS,
    NUMBER_PLUS,
    NUMBER_SIGN, /* SG */
    NUMBER_BRACKETS,
    NUMBER_ORDINAL,
    NUMBER_SHIFT, /* V */
    NUMBER_ROMAN,
    NUMBER_SCIENTIFIC,
    NUMBER_FILL,
    NUMBER_NOTHING,
} NumberCode;

typedef struct NumberTemplate {
    TemplateItems items;
    uint32_t codes;            /* a bit for each that it has */
    int before, after;         /* digits on each side of the point */
    int shift;                 /* digits after V */
    int first_zero, last_zero; /* counting digits from 1; only a 0 before the point is a first */
    bool sign_leads;           /* S comes before a digit of the whole part */
} NumberTemplate;

static inline bool template_has(const NumberTemplate *template, NumberCode code)
{
    return template->codes >> code & 1;
}

/* NULL after 42601. */
const NumberTemplate *number_template(Call *call, Text text);

bool number_to_char(Call *call, const Value *args, Value *result);
bool number_from_char(Call *call, const Value *args, Value *result);
