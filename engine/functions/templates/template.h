/* The templates of to_char(), to_date(), to_timestamp() and to_number(), cut into patterns and literal characters. */
#pragma once
#include "engine/functions/registry.h"
#include "engine/functions/shared.h"

/* A pattern may be written in upper or in lower case, and a few with only a capital. */
typedef struct Pattern {
    const char *spelling;
    int code;
    int width; /* the language's own */
    bool may_be_capitalised;
    bool is_suffix; /* it is a pattern only straight after another, and not after a prefix */
    bool is_prefix;
} Pattern;

typedef enum { CASE_UPPER, CASE_LOWER, CASE_CAPITALISED } LetterCase;

typedef struct TemplateItem {
    const Pattern *pattern; /* NULL for a literal */
    Text text;              /* as written: the pattern, or one character */
    LetterCase letter_case;
    bool is_quoted;
} TemplateItem;
typedef LIST(TemplateItem) TemplateItems;

/* `patterns` has the longer of two that start alike first, and ends in a NULL spelling. */
TemplateItems template_split(Arena *arena, Text text, const Pattern *patterns);

/* What compile() makes of the text, kept in the call's memo until the text changes. NULL after an error. */
typedef const void *(*TemplateCompiler)(Context *cx, Text text);
const void *template_compiled(Call *call, Text text, TemplateCompiler compile);

void print_in_case(const char *word, size_t length, LetterCase letter_case, Buffer *out);
/* "st", "nd", "rd" or "th", for a number that ends in these digits. */
void print_ordinal_suffix(Text digits, LetterCase letter_case, Buffer *out);
void print_blanks(ptrdiff_t count, Buffer *out);

enum { ROMAN_MAX = 3999, ROMAN_MAX_LENGTH = 15 };
/* From 1 to ROMAN_MAX. */
void print_roman(int number, LetterCase letter_case, Buffer *out);
