#include "engine/types/collation.h"
#include "engine/types/methods.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unicode/ucol.h>
#include <unicode/ustring.h>

static const Collation builtins[] = {
    {100, "default", 'd', NULL, LETTERS_SIMPLE},   {950, "C", 'c', NULL, LETTERS_ASCII},
    {951, "POSIX", 'c', NULL, LETTERS_ASCII},      {962, "ucs_basic", 'b', NULL, LETTERS_ASCII},
    {811, "pg_c_utf8", 'b', NULL, LETTERS_SIMPLE}, {6411, "pg_unicode_fast", 'b', "", LETTERS_FULL},
    {12345, "C.utf8", 'c', NULL, LETTERS_SIMPLE},
};

enum { UNICODE_OID = 963, FIRST_ICU_OID = 12400 };

typedef struct IcuCollation {
    Collation collation;
    char name[ULOC_FULLNAME_CAPACITY];
    struct IcuCollation *next;
} IcuCollation;

static pthread_mutex_t opened_lock = PTHREAD_MUTEX_INITIALIZER;
static IcuCollation *opened;

/* ICU's collations from 0: "unicode", "und-x-icu", then one such as "de-AT-x-icu" for each locale. False past the last.
 */
static bool describe_icu(int32_t index, char name[ULOC_FULLNAME_CAPACITY], Collation *collation)
{
    static const char suffix[] = "-x-icu";
    if (index >= 2 + uloc_countAvailable())
        return false;
    const char *locale = index < 2 ? "" : uloc_getAvailable(index - 2);
    *collation = (Collation){index ? FIRST_ICU_OID + (Oid)index - 1 : UNICODE_OID, name, 'i', locale, LETTERS_FULL};
    UErrorCode status = U_ZERO_ERROR;
    char tag[ULOC_FULLNAME_CAPACITY - sizeof(suffix)] = "";
    uloc_toLanguageTag(locale, tag, sizeof(tag) - 1, true, &status);
    snprintf(name, ULOC_FULLNAME_CAPACITY, "%s%s", index ? tag : "unicode", index ? suffix : "");
    return true;
}

static Arena described_arena;
static CollationList described;

static void describe_all(void)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        list_push(&described_arena, &described, builtins[i]);
    char name[ULOC_FULLNAME_CAPACITY];
    Collation collation;
    for (int32_t i = 0; describe_icu(i, name, &collation); i++) {
        collation.name = arena_string(&described_arena, name);
        list_push(&described_arena, &described, collation);
    }
}

CollationList all_collations(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_all);
    return described;
}

static bool identify(const char *name, Collation *found)
{
    CollationList all = all_collations();
    for (size_t i = 0; i < all.count; i++) {
        *found = all.items[i];
        if (strcmp(found->name, name) == 0)
            return true;
    }
    return false;
}

static const Collation *open_icu(const char *name)
{
    for (const IcuCollation *known = opened; known; known = known->next)
        if (strcmp(known->name, name) == 0)
            return &known->collation;

    Collation found;
    IcuCollation *added = identify(name, &found) ? malloc(sizeof(*added)) : NULL;
    if (!added)
        return NULL;
    UErrorCode status = U_ZERO_ERROR;
    found.collator = ucol_open(found.locale, &status);
    if (U_FAILURE(status)) {
        free(added);
        return NULL;
    }
    *added = (IcuCollation){found, .next = opened};
    snprintf(added->name, sizeof(added->name), "%s", name);
    added->collation.name = added->name;
    opened = added;
    return &added->collation;
}

const Collation *collation_find(Context *cx, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    pthread_mutex_lock(&opened_lock);
    const Collation *collation = open_icu(name);
    pthread_mutex_unlock(&opened_lock);
    if (!collation)
        error_store(cx, &(Error){SQLSTATE_UNDEFINED_OBJECT,
                                 format(cx, "collation \"%s\" for encoding \"UTF8\" does not exist", name),
                                 .hint = "A language's collation is named like \"en-US-x-icu\"."});
    return collation;
}

int compare_collated(const Type *type, const Collation *collation, Value a, Value b)
{
    if (collation_is_bytewise(collation) || !type->collatable || type->element)
        return type->compare(type, a, b);
    Text x = type == &type_bpchar ? bpchar_trim(a.text) : a.text;
    Text y = type == &type_bpchar ? bpchar_trim(b.text) : b.text;
    UErrorCode status = U_ZERO_ERROR;
    int order = ucol_strcollUTF8(collation->collator, x.data, (int32_t)x.length, y.data, (int32_t)y.length, &status);
    return order ? order : text_compare(x, y);
}

Text collation_key(Arena *arena, const Collation *collation, Text text)
{
    if (collation_is_bytewise(collation))
        return text;
    UErrorCode status = U_ZERO_ERROR;
    int32_t units = 0;
    UChar *wide = arena_allocate(arena, (text.length + 1) * sizeof(UChar));
    u_strFromUTF8(wide, (int32_t)text.length + 1, &units, text.data, (int32_t)text.length, &status);

    Buffer key = {arena};
    for (size_t room = 0, needed = MIN(2 * text.length + 16, INT32_MAX); needed > room;) {
        room = needed;
        uint8_t *bytes = (uint8_t *)buffer_reserve(&key, room + text.length);
        needed = (size_t)ucol_getSortKey(collation->collator, wide, units, bytes, (int32_t)room);
        key.length = needed <= room ? needed : 0;
    }
    buffer_add_text(&key, text); /* after the key's closing 0, to break ties */
    return buffer_text(&key);
}
