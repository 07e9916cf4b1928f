/* Matching regular expressions by PostgreSQL's rules: the earliest match, and of those the longest, or the shortest
 * if the pattern's first quantifier is not greedy. */
#pragma once
#include "engine/functions/function.h"
#include "engine/functions/strings/regex_syntax.h"

typedef struct Regex Regex;

/* Compiled in the arena, for one thread; or through call_memo(), with the call's collation. NULL after an error. */
Regex *regex_compile(Context *cx, Arena *arena, Text pattern, RegexOptions options);
Regex *regex_for_call(Call *call, Text pattern, RegexOptions options);
size_t regex_capture_count(const Regex *regex);

/* Whether it matches anywhere. */
MUST_USE bool regex_test(Context *cx, Regex *regex, Text subject, bool *found);

/* The matches in one subject that do not overlap, from a byte offset on. */
typedef struct RegexScan {
    Regex *regex;
    Text subject;
    size_t from;
    bool found; /* by the last regex_next() */
} RegexScan;

MUST_USE bool regex_next(Context *cx, RegexScan *scan);
/* What a group of the last match took, 0 being the whole. Its `data` is NULL if it took no part. */
Text regex_capture(const RegexScan *scan, size_t group);
