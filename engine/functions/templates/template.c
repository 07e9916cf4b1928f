#include "engine/functions/templates/template.h"
#include "engine/types/utf8.h"

static char in_case(const char *word, size_t i, LetterCase letter_case)
{
    bool is_upper = letter_case == CASE_UPPER || (letter_case == CASE_CAPITALISED && i == 0);
    char c = word[i];
    return (char)((c | 0x20) < 'a' || (c | 0x20) > 'z' ? c : is_upper ? c & ~0x20 : c | 0x20);
}

void print_in_case(const char *word, size_t length, LetterCase letter_case, Buffer *out)
{
    for (size_t i = 0; i < length; i++)
        buffer_add_char(out, in_case(word, i, letter_case));
}

static bool match_pattern(Text rest, const Pattern *patterns, bool after_pattern, TemplateItem *item)
{
    for (const Pattern *pattern = patterns; pattern->spelling; pattern++) {
        size_t length = strlen(pattern->spelling);
        LetterCase last = pattern->may_be_capitalised ? CASE_CAPITALISED : CASE_LOWER;
        for (LetterCase choice = CASE_UPPER; choice <= last; choice++) {
            size_t i = 0;
            while (i < MIN(length, rest.length) && rest.data[i] == in_case(pattern->spelling, i, choice))
                i++;
            if (i == length && (after_pattern || !pattern->is_suffix)) {
                *item = (TemplateItem){pattern, {rest.data, length}, choice};
                return true;
            }
        }
    }
    return false;
}

TemplateItems template_split(Arena *arena, Text text, const Pattern *patterns)
{
    TemplateItems items = {0};
    bool is_quoted = false, after_pattern = false;
    for (size_t at = 0; at < text.length;) {
        if (text.data[at] == '"') {
            is_quoted = !is_quoted;
            after_pattern = false;
            at++;
            continue;
        }
        TemplateItem item;
        if (is_quoted || !match_pattern((Text){text.data + at, text.length - at}, patterns, after_pattern, &item)) {
            at += text.data[at] == '\\' && at + 1 < text.length && (is_quoted || text.data[at + 1] == '"');
            item = (TemplateItem){.text = {text.data + at, utf8_size(text.data[at])}, .is_quoted = is_quoted};
        }
        list_push(arena, &items, item);
        at += item.text.length;
        after_pattern = item.pattern && !item.pattern->is_prefix && !item.pattern->is_suffix;
    }
    return items;
}

typedef struct TemplateMemo {
    Arena *arena;
    Text text;
    const void *compiled;
} TemplateMemo;

const void *template_compiled(Call *call, Text text, TemplateCompiler compile)
{
    if (!call->memo)
        call->memo = MAKE(call->memo_arena, TemplateMemo, arena_child(call->memo_arena));
    TemplateMemo *memo = call->memo;
    if (!memo->compiled || !text_equal(memo->text, text)) {
        Arena *scratch = call->cx->arena;
        arena_reset(memo->arena);
        memo->compiled = NULL;
        memo->text = text_copy(memo->arena, text);
        call->cx->arena = memo->arena;
        memo->compiled = compile(call->cx, memo->text);
        call->cx->arena = scratch;
    }
    return memo->compiled;
}

void print_ordinal_suffix(Text digits, LetterCase letter_case, Buffer *out)
{
    static const char *const suffixes[] = {"th", "st", "nd", "rd"};
    unsigned last = (unsigned)(digits.data[digits.length - 1] - '0');
    bool is_teen = digits.length > 1 && digits.data[digits.length - 2] == '1';
    print_in_case(suffixes[is_teen || last >= COUNT_OF(suffixes) ? 0 : last], 2, letter_case, out);
}

void print_blanks(ptrdiff_t count, Buffer *out)
{
    while (count-- > 0)
        buffer_add_char(out, ' ');
}

void print_roman(int number, LetterCase letter_case, Buffer *out)
{
    static const char *const numerals[] = {"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"};
    static const int values[] = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        for (; number >= values[i]; number -= values[i])
            print_in_case(numerals[i], strlen(numerals[i]), letter_case, out);
}
