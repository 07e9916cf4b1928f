/* Changing the letter case of text, by a collation's rules. */
#pragma once
#include "engine/types/collation.h"

typedef enum { CASE_LOWER, CASE_UPPER, CASE_TITLE, CASE_FOLD } LetterCase;

Text text_to_case(Arena *arena, const Collation *collation, LetterCase wanted, Text text);
/* The same for n texts, and any case but CASE_TITLE. The results mostly lie end to end. */
const Value *texts_to_case(Arena *arena, const Collation *collation, LetterCase wanted, const Value *texts, size_t n);
