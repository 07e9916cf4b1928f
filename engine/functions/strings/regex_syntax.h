/* PostgreSQL's regular expressions, rewritten in PCRE2's syntax. */
#pragma once
#include "engine/base/context.h"

typedef enum {
    REGEX_IGNORE_CASE = 1 << 0,
    REGEX_NEWLINE_STOPS = 1 << 1,   /* . and [^x] do not match a newline */
    REGEX_NEWLINE_ANCHORS = 1 << 2, /* ^ and $ match beside one */
    REGEX_EXPANDED = 1 << 3,        /* white space and # comments are ignored */
    REGEX_BASIC = 1 << 4,           /* POSIX's dialects, in place of the advanced one */
    REGEX_EXTENDED = 1 << 5,
    REGEX_LITERAL = 1 << 6,
    REGEX_ASCII_CLASSES = 1 << 7,
} RegexOptions;

/* Applies an option's letter; false if there is no such option. */
bool regex_apply_option(RegexOptions *options, char letter);

/* Whether a part of a pattern wants the longest or the shortest text that lets the whole match. */
typedef enum { PREFERS_NOTHING, PREFERS_LONGEST, PREFERS_SHORTEST } Preference;

/* A PCRE2 group, and what it wants. */
typedef struct RankedGroup {
    uint32_t number;
    Preference preference;
} RankedGroup;

typedef struct Translation {
    Text pattern;
    RegexOptions options; /* with those that the pattern itself sets */
    Preference preference;
    LIST(uint32_t) captures;  /* the PCRE2 group of each of the pattern's own */
    LIST(RankedGroup) ranked; /* in order of priority */
    /* Whether backtracking may find a match that is not the preferred one; or the right one, divided wrongly. */
    bool extent_in_doubt, captures_in_doubt;
} Translation;

/* With `ranked`, every group and its quantifier are wrapped in one more, so that matches can be compared.
 * Fails with 2201B. */
MUST_USE bool regex_translate(Context *cx, Arena *arena, Text source, RegexOptions options, bool ranked,
                              Translation *result);
MUST_USE bool fail_invalid_regex(Context *cx, const char *reason);
