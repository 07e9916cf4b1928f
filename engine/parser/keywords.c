#include "engine/base/hash.h"
#include "engine/parser/grammar.h"

static const Keyword keywords[] = {
#define KEYWORD(word, category, token) {word, KEYWORD_##category, false, TOKEN_##token},
#define KEYWORD_NEEDING_AS(word, category, token) {word, KEYWORD_##category, true, TOKEN_##token},
#include "engine/base/keyword_list.h"
};

/* An open-addressed table of 1 + an index into `keywords`. */
enum { SLOT_COUNT = 4096 };
static uint16_t slots[SLOT_COUNT];

__attribute__((constructor)) static void index_keywords(void)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        size_t slot = hash_bytes(keywords[i].word, strlen(keywords[i].word));
        while (slots[slot % SLOT_COUNT])
            slot++;
        slots[slot % SLOT_COUNT] = (uint16_t)(i + 1);
    }
}

const Keyword *keyword_find(Text word)
{
    for (size_t slot = hash_bytes(word.data, word.length); slots[slot % SLOT_COUNT]; slot++) {
        const Keyword *keyword = &keywords[slots[slot % SLOT_COUNT] - 1];
        if (text_equal(text_of(keyword->word), word))
            return keyword;
    }
    return NULL;
}

const Keyword *keywords_all(size_t *count)
{
    *count = COUNT_OF(keywords);
    return keywords;
}
