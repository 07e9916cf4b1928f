/* PostgreSQL's lexical rules. The patterns find a token's extent, and lexemes.c works out its value. */
%option reentrant 8bit fast batch never-interactive case-insensitive warn nodefault
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree
%option prefix="sql_scanner_" extra-type="struct Scanner *"

%{
#include "engine/parser/lexemes.h"
#include "engine/parser/tokens.h"

typedef struct Scanner {
    Parser *parser;
    const char *text; /* flex's copy of the SQL */
    Span opening;     /* of the comment or dollar-quoted string that it is in */
    size_t depth;     /* of comments */
} Scanner;

#define YY_DECL int scanner_next(SQL_STYPE *value, Span *span, void *yyscanner)
/* With the whole text in one buffer and every byte matched, flex can only fail for memory. */
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, unwind_out_of_memory(0))

#define PARSER (yyextra->parser)
#define MARK_SPAN (*span = (Span){(int)(yytext - yyextra->text) + 1, (int)(yytext - yyextra->text) + yyleng})
#define YY_USER_ACTION MARK_SPAN;
#define FAULT(problem, where) return parser_fail_near(PARSER, problem, where), TOKEN_YYEOF
#define UNTERMINATED(what) FAULT("unterminated " what, ((Span){yyextra->opening.position, (int)PARSER->sql.length}))
%}

%x IN_COMMENT IN_DOLLARS

space         [ \t\n\r\f\v]
line_comment  --[^\n\r]*
gap           ({space}|{line_comment}[\n\r])
/* Two strings with a line break between them are one. */
continuation  [ \t\f\v]*{line_comment}?[\n\r]{gap}*

open_string   '([^']|'')*
string        {open_string}'({continuation}{open_string}')*
open_escaped  '([^'\\]|''|\\(.|\n))*
escaped       {open_escaped}'({continuation}{open_escaped}')*
open_quoted   \"([^"]|\"\")*
uescape       {gap}*uescape{gap}*'[^']'

letter        [a-z_\x80-\xff]
word          {letter}({letter}|[0-9$])*
dollars       \$({letter}({letter}|[0-9])*)?\$

digits        [0-9](_?[0-9])*
decimal       {digits}|{digits}\.{digits}?|\.{digits}
number        {decimal}(e[-+]?{digits})?|0x(_?[0-9a-f])+|0o(_?[0-7])+|0b(_?[01])+

symbol        [-+*/%^<>=~!@#&|`?]

%%

{space}+|{line_comment} {}

"/*"{symbol}{0,62} {
    yyless(2);
    yyextra->opening = *span;
    yyextra->depth = 1;
    BEGIN(IN_COMMENT);
}
<IN_COMMENT>{
    "/*"         { yyextra->depth++; }
    "*/"         { if (--yyextra->depth == 0) BEGIN(INITIAL); }
    [^*/]+|[*/]  {}
    <<EOF>>      { UNTERMINATED("/* comment"); }
}

{string}|e{escaped}|u&{string}{uescape}? { value->TOKEN_STRING = lex_string(PARSER, *span); return TOKEN_STRING; }
n{string}    { value->TOKEN_NATIONAL_STRING = lex_string(PARSER, *span); return TOKEN_NATIONAL_STRING; }
[bx]{string} { value->TOKEN_BIT_STRING = lex_string(PARSER, *span); return TOKEN_BIT_STRING; }
([nbx]|u&)?{open_string}|e{open_escaped}\\? { FAULT("unterminated quoted string", *span); }

{dollars} {
    yyextra->opening = *span;
    BEGIN(IN_DOLLARS);
}
<IN_DOLLARS>{
    {dollars} {
        Span opening = yyextra->opening;
        if (text_equal(span_text(PARSER, *span), span_text(PARSER, opening))) {
            Span body = {opening.end + 1, span->position - 1};
            value->TOKEN_STRING = text_string(PARSER->cx->arena, span_text(PARSER, body));
            span->position = opening.position;
            BEGIN(INITIAL);
            return TOKEN_STRING;
        }
        yyless(yyleng - 1); /* its last dollar sign may begin the closing tag */
    }
    [^$]+|\$ {}
    <<EOF>>  { UNTERMINATED("dollar-quoted string"); }
}

{open_quoted}\"|u&{open_quoted}\"{uescape}? {
    value->TOKEN_IDENTIFIER = lex_quoted_identifier(PARSER, *span);
    return TOKEN_IDENTIFIER;
}
(u&)?{open_quoted} { FAULT("unterminated quoted identifier", *span); }

{word} { return lex_word(PARSER, *span, &value->TOKEN_IDENTIFIER); }

{number} {
    return lex_number(PARSER, *span, &value->TOKEN_INTEGER_NUMBER, &value->TOKEN_NUMBER) ? TOKEN_INTEGER_NUMBER
                                                                                         : TOKEN_NUMBER;
}
{number}{word}|{decimal}e[-+] { FAULT("trailing junk after numeric literal", *span); }

\$[0-9]+ {
    const char *digits;
    Span number = {span->position + 1, span->end};
    int64_t *parameter = &value->TOKEN_PARAMETER_NUMBER;
    if (!lex_number(PARSER, number, parameter, &digits) || *parameter > INT32_MAX)
        FAULT("parameter number too large", *span);
    return TOKEN_PARAMETER_NUMBER;
}
\$[0-9]+{word} { FAULT("trailing junk after parameter", *span); }

"::" { return TOKEN_DOUBLE_COLON; }
":=" { return TOKEN_COLON_EQUALS; }
".." { return TOKEN_DOUBLE_DOT; }

{symbol}{1,64} {
    int length = (int)operator_length((Text){yytext, (size_t)yyleng});
    yyless(length);
    MARK_SPAN;
    return lex_operator(PARSER, *span, &value->TOKEN_OPERATOR_SYMBOL);
}

[,()\[\].;:] { return yytext[0]; }
.            { return TOKEN_SQL_UNDEF; }

<<EOF>> {
    *span = (Span){(int)PARSER->sql.length + 1, (int)PARSER->sql.length};
    return TOKEN_YYEOF;
}

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return arena_allocate(yyget_extra(scanner)->parser->cx->arena, size);
}

/* Flex only enlarges buffers that it reads into, and stacks of them. This scanner has neither. */
void *yyrealloc(void *block, yy_size_t size, yyscan_t scanner)
{
    unwind_out_of_memory(size);
}

void yyfree(void *block, yyscan_t scanner)
{
}

void *scanner_create(Parser *parser)
{
    enum { TERMINATORS = 2 };
    size_t length = parser->sql.length;
    char *text = arena_allocate(parser->cx->arena, length + TERMINATORS);
    if (length)
        memcpy(text, parser->sql.data, length);
    memset(text + length, 0, TERMINATORS);

    yyscan_t scanner;
    yylex_init_extra(NODE(Scanner, parser, text), &scanner);
    yy_scan_buffer(text, length + TERMINATORS, scanner);
    return scanner;
}
