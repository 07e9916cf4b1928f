/* The tokens of a text: the scanner's, with the look-ahead that keeps the grammar LALR(1). */
#pragma once
#include "engine/parser/grammar.h"

typedef struct Token {
    int kind;
    Span span;
    SQL_STYPE value;
} Token;

/* Prepares sql_lex() to give `first`, and then the tokens of parser->sql. */
void tokens_start(Parser *parser, int first);

/* From scanner.l. The scanner lives in the parser's arena. Its last token, which repeats, is TOKEN_YYEOF. */
void *scanner_create(Parser *parser);
int scanner_next(SQL_STYPE *value, Span *span, void *scanner);
