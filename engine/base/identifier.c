#include "engine/base/identifier.h"
#include <stdlib.h>

typedef struct ClassifiedWord {
    const char *word;
    KeywordClass category;
} ClassifiedWord;

static const ClassifiedWord keywords[] = {
#define KEYWORD(word, category, token) {word, KEYWORD_##category},
#define KEYWORD_NEEDING_AS KEYWORD
#include "engine/base/keyword_list.h"
};

static int compare_with_keyword(const void *name, const void *keyword)
{
    return strcmp(name, ((const ClassifiedWord *)keyword)->word);
}

static bool needs_quotes(const char *name)
{
    size_t plain = strspn(name, "abcdefghijklmnopqrstuvwxyz_0123456789");
    if (plain == 0 || name[plain] || (name[0] >= '0' && name[0] <= '9'))
        return true;
    const ClassifiedWord *keyword =
        bsearch(name, keywords, COUNT_OF(keywords), sizeof(*keywords), compare_with_keyword);
    return keyword && keyword->category != KEYWORD_UNRESERVED;
}

static void print_quoted(Buffer *out, Text text, char quote, bool doubles_backslashes)
{
    buffer_add_char(out, quote);
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == quote || (doubles_backslashes && text.data[i] == '\\'))
            buffer_add_char(out, text.data[i]);
        buffer_add_char(out, text.data[i]);
    }
    buffer_add_char(out, quote);
}

void identifier_print(Buffer *out, const char *name)
{
    if (needs_quotes(name))
        print_quoted(out, text_of(name), '"', false);
    else
        buffer_add_string(out, name);
}

const char *identifier_quoted(Context *cx, const char *name)
{
    Buffer out = {cx->arena};
    identifier_print(&out, name);
    return buffer_string(&out);
}

void literal_print(Buffer *out, Text string)
{
    if (string.length && memchr(string.data, '\\', string.length))
        buffer_add_char(out, 'E');
    print_quoted(out, string, '\'', true);
}
