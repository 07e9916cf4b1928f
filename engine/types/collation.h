/* Collations: how text is ordered, and what letter case and character classes mean. NULL stands for the default,
 * which orders by code point. All are deterministic: only the same bytes are equal. They last for the process. */
#pragma once
#include "engine/types/type.h"

typedef enum {
    LETTERS_ASCII,  /* only ASCII letters have a case or a class */
    LETTERS_SIMPLE, /* Unicode's, one code point to one */
    LETTERS_FULL,   /* Unicode's, by context and language: ß becomes SS */
} LetterRules;

struct Collation {
    Oid oid;
    const char *name;
    char provider;      /* pg_collation.collprovider */
    const char *locale; /* for ICU */
    LetterRules letters;
    struct UCollator *collator; /* NULL for code-point order */
};

/* A built-in collation ("default" is one too), or one of ICU's such as "de-x-icu". NULL, with 42704, if unknown. */
const Collation *collation_find(Context *cx, const char *name);
/* Descriptions of every collation. They have no collators. */
typedef LIST(Collation) CollationList;
CollationList all_collations(void);

static inline const char *collation_name(const Collation *collation)
{
    return collation ? collation->name : "default";
}

/* If so, text needs no collation_key() to be compared or sorted. */
static inline bool collation_is_bytewise(const Collation *collation)
{
    return !collation || !collation->collator;
}

static inline LetterRules collation_letters(const Collation *collation)
{
    return collation ? collation->letters : LETTERS_SIMPLE;
}

/* type->compare(), in the collation's order if the type is a kind of text. */
int compare_collated(const Type *type, const Collation *collation, Value a, Value b);
/* Bytes whose order is the collation's. */
Text collation_key(Arena *arena, const Collation *collation, Text text);
