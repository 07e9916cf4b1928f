/* The values of tokens whose extent the scanner has found. Faults go to parser_fail(). */
#pragma once
#include "engine/parser/state.h"

/* An unquoted word: sets the identifier, and returns its token. */
int lex_word(Parser *parser, Span span, Identifier *identifier);
/* "a""b", or U&"d\0061t" with an optional UESCAPE clause. */
Identifier lex_quoted_identifier(Parser *parser, Span span);
/* A string in single quotes with any prefix, continued over lines or not. B and X strings keep their letter. */
const char *lex_string(Parser *parser, Span span);
/* True, with `integer`, for an integer that fits. Else `digits` is the number without its underscores. */
bool lex_number(Parser *parser, Span span, int64_t *integer, const char **digits);
/* How much of a run of operator characters is one operator. */
size_t operator_length(Text run);
/* The token of an operator. `symbol` is set for one that the grammar does not know by itself. */
int lex_operator(Parser *parser, Span span, const char **symbol);
