#include "engine/functions/strings/regex_syntax.h"
#include "engine/functions/strings/strings.h"
#include "engine/types/number_text.h"
#include <ctype.h>

enum { MOST_REPEATS = 255, UNBOUNDED = -1, DIALECTS = REGEX_BASIC | REGEX_EXTENDED | REGEX_LITERAL };

typedef struct Translator {
    Context *cx;
    Text rest;
    Buffer out;
    Translation *result;
    bool ranked;
    size_t lookarounds; /* that are open */
    uint32_t groups;    /* PCRE2's, so far */
    size_t choices;     /* alternations, and quantifiers with a choice */
    LIST(bool) closed;  /* for each capture */
} Translator;

bool fail_invalid_regex(Context *cx, const char *reason)
{
    return fail(cx, SQLSTATE_INVALID_REGULAR_EXPRESSION, "invalid regular expression: %s", reason);
}

bool regex_apply_option(RegexOptions *options, char letter)
{
    enum { NEWLINES = REGEX_NEWLINE_STOPS | REGEX_NEWLINE_ANCHORS };
    static const struct {
        char letter;
        unsigned cleared, set;
    } effects[] = {
        {'b', DIALECTS, REGEX_BASIC},
        {'c', REGEX_IGNORE_CASE, 0},
        {'e', DIALECTS, REGEX_EXTENDED},
        {'i', 0, REGEX_IGNORE_CASE},
        {'m', 0, NEWLINES},
        {'n', 0, NEWLINES},
        {'p', NEWLINES, REGEX_NEWLINE_STOPS},
        {'q', DIALECTS, REGEX_LITERAL},
        {'s', NEWLINES, 0},
        {'t', REGEX_EXPANDED, 0},
        {'w', NEWLINES, REGEX_NEWLINE_ANCHORS},
        {'x', 0, REGEX_EXPANDED},
    };
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        if (effects[i].letter == letter) {
            *options = (*options & ~effects[i].cleared) | effects[i].set;
            return true;
        }
    }
    return false;
}

static bool has(const Translator *t, unsigned options)
{
    return t->result->options & options;
}

static bool is_advanced(const Translator *t)
{
    return !has(t, DIALECTS);
}

static int peek(const Translator *t, size_t ahead)
{
    return ahead < t->rest.length ? (uint8_t)t->rest.data[ahead] : 0;
}

static bool accept(Translator *t, const char *token)
{
    bool found = text_starts_with(t->rest, text_of(token));
    t->rest = text_after(t->rest, found ? strlen(token) : 0);
    return found;
}

/* The basic dialect spells ( ) { } with a backslash. */
static bool accept_operator(Translator *t, char symbol)
{
    return accept(t, &(char[]){'\\', symbol, '\0'}[!has(t, REGEX_BASIC)]);
}

static uint32_t take_character(Translator *t)
{
    size_t size = 0;
    uint32_t c = utf8_decode(t->rest, &size);
    t->rest = text_after(t->rest, size);
    return c;
}

static void skip_past(Translator *t, char closer)
{
    while (t->rest.length && take_character(t) != (uint32_t)closer)
        continue;
}

static void skip_comments(Translator *t)
{
    for (;;) {
        if (has(t, REGEX_EXPANDED) && isspace(peek(t, 0)))
            take_character(t);
        else if (has(t, REGEX_EXPANDED) && accept(t, "#"))
            skip_past(t, '\n');
        else if (is_advanced(t) && accept(t, "(?#"))
            skip_past(t, ')');
        else
            return;
    }
}

static bool emit(Translator *t, const char *text)
{
    buffer_add_string(&t->out, text);
    return true;
}

static bool emit_character(Buffer *out, uint32_t c)
{
    if (c < 0x80 && isalnum((int)c))
        buffer_add_char(out, (char)c);
    else /* what is no character can match none, as NUL cannot */
        buffer_printf(out, "\\x{%x}", c > UNICODE_MAX || (c >= 0xd800 && c <= 0xdfff) ? 0 : c);
    return true;
}

/* A class as the inside of brackets, or NULL. */
static const char *class_members(const Translator *t, Text name)
{
    static const struct {
        const char *name, *ascii, *unicode;
    } classes[] = {
        {"alnum", "0-9A-Za-z", "0-9\\p{Alphabetic}"},
        {"alpha", "A-Za-z", "\\p{Alphabetic}"},
        {"ascii", "\\x00-\\x7f"},
        {"blank", " \\t"},
        {"cntrl", "\\x00-\\x1f\\x7f", "\\p{Cc}"},
        {"digit", "0-9"},
        {"graph", "!-~", "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}"},
        {"lower", "a-z", "\\p{Lowercase}"},
        {"print", " -~", "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}\\p{Zs}"},
        {"punct", "[:punct:]", "\\p{P}\\p{S}"},
        {"space", " \\t-\\r", "\\p{White_Space}"},
        {"upper", "A-Z", "\\p{Uppercase}"},
        {"word", "0-9A-Za-z_", "0-9_\\p{Alphabetic}"},
        {"xdigit", "0-9A-Fa-f"},
    };
    if (has(t, REGEX_IGNORE_CASE) && (text_equal(name, TEXT("lower")) || text_equal(name, TEXT("upper"))))
        name = TEXT("alpha");
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (text_equal(name, text_of(classes[i].name)))
            return classes[i].unicode && !has(t, REGEX_ASCII_CLASSES) ? classes[i].unicode : classes[i].ascii;
    return NULL;
}

/* The class that \d, \s or \w names, in either letter case; else NULL. */
static const char *shorthand_members(const Translator *t, int letter)
{
    letter = tolower(letter);
    const char *name = letter == 'd' ? "digit" : letter == 's' ? "space" : letter == 'w' ? "word" : NULL;
    return name ? class_members(t, text_of(name)) : NULL;
}

static bool take_number(Translator *t, int base, size_t fewest, size_t most, uint32_t *number)
{
    size_t count = 0;
    uint64_t value = 0;
    for (int digit; count < most && (digit = hex_digit_value((char)peek(t, 0))) >= 0 && digit < base; count++) {
        value = MIN(value * (unsigned)base + (unsigned)digit, UINT32_MAX);
        take_character(t);
    }
    *number = (uint32_t)value;
    return count >= fewest;
}

/* An escape that stands for one character. The backslash has been taken. */
static bool take_escaped_character(Translator *t, uint32_t *c)
{
    static const char letters[] = "abBefnrtv", bytes[] = "\a\b\\\033\f\n\r\t\v";
    bool valid = t->rest.length > 0;
    if (isdigit(peek(t, 0))) {
        valid = take_number(t, 8, 1, peek(t, 0) > '3' ? 2 : 3, c);
    } else if (valid && (*c = take_character(t)) < 0x80 && isalpha((int)*c)) {
        const char *known = strchr(letters, (int)*c);
        if (known)
            *c = (uint32_t)bytes[known - letters];
        else if (*c == 'c' && t->rest.length)
            *c = take_character(t) & 0x1f;
        else if (*c == 'x')
            valid = take_number(t, 16, 1, SIZE_MAX, c) && *c < INT32_MAX;
        else
            valid = (*c | 0x20) == 'u' && take_number(t, 16, *c == 'u' ? 4 : 8, *c == 'u' ? 4 : 8, c) && *c < INT32_MAX;
    }
    return valid || fail_invalid_regex(t->cx, "invalid escape \\ sequence");
}

typedef struct Bracket {
    Buffer members;
    Buffer complements; /* "|[^...]" for each of \D, \S and \W */
} Bracket;

enum { NOT_A_CHARACTER = UINT32_MAX };

/* [:name:], [.c.] or [=c=]. */
static bool take_named_item(Translator *t, Bracket *bracket, uint32_t *c)
{
    char kind = (char)peek(t, 1);
    const char *end = text_find(text_after(t->rest, 2), (Text){(char[]){kind, ']'}, 2});
    if (!end)
        return fail_invalid_regex(t->cx, "brackets [] not balanced");
    Text name = text_between(t->rest.data + 2, end);
    t->rest = text_between(end + 2, text_end(t->rest));
    if (kind != ':') {
        if (utf8_length(name) != 1)
            return fail_invalid_regex(t->cx, "invalid collating element");
        *c = utf8_decode(name, &(size_t){0});
        return true;
    }
    const char *members = class_members(t, name);
    if (!members)
        return fail_invalid_regex(t->cx, "invalid character class");
    buffer_add_string(&bracket->members, members);
    return true;
}

/* Sets *c to a character, or adds a class to the bracket. */
static bool take_bracket_item(Translator *t, Bracket *bracket, uint32_t *c)
{
    *c = NOT_A_CHARACTER;
    if (t->rest.length == 0)
        return fail_invalid_regex(t->cx, "brackets [] not balanced");
    if (peek(t, 0) == '[' && peek(t, 1) && strchr(":.=", peek(t, 1)))
        return take_named_item(t, bracket, c);
    if (!is_advanced(t) || !accept(t, "\\")) {
        *c = take_character(t);
        return true;
    }
    const char *members = shorthand_members(t, peek(t, 0));
    if (!members)
        return take_escaped_character(t, c);
    if (isupper((int)take_character(t)))
        buffer_printf(&bracket->complements, "|[^%s]", members);
    else
        buffer_add_string(&bracket->members, members);
    return true;
}

static bool at_range(const Translator *t)
{
    return peek(t, 0) == '-' && peek(t, 1) && peek(t, 1) != ']';
}

static bool translate_bracket(Translator *t)
{
    bool negated = accept(t, "^");
    Bracket bracket = {{t->out.arena}, {t->out.arena}};
    do {
        uint32_t first, last;
        if (!take_bracket_item(t, &bracket, &first))
            return false;
        if (first != NOT_A_CHARACTER)
            emit_character(&bracket.members, first);
        if (!at_range(t))
            continue;
        accept(t, "-");
        if (!take_bracket_item(t, &bracket, &last))
            return false;
        if (last == NOT_A_CHARACTER || first > last || at_range(t))
            return fail_invalid_regex(t->cx, "invalid character range");
        buffer_add_char(&bracket.members, '-');
        emit_character(&bracket.members, MIN(last, UNICODE_MAX));
    } while (!accept(t, "]"));

    if (negated && has(t, REGEX_NEWLINE_STOPS))
        buffer_add_string(&bracket.members, "\\n");
    const char *members = buffer_string(&bracket.members), *complements = buffer_string(&bracket.complements);
    if (!*complements)
        buffer_printf(&t->out, "[%s%s]", negated ? "^" : "", members);
    else
        buffer_printf(&t->out, negated ? "(?:(?![\\x00%s]%s).)" : "(?>[\\x00%s]%s)", members, complements);
    return true;
}

/* Whether a word character comes before, and after: '=' for yes and '!' for no. */
static bool emit_word_test(Translator *t, char before, char after)
{
    const char *word = class_members(t, TEXT("word"));
    buffer_printf(&t->out, "(?<%c[%s])(?%c[%s])", before, word, after, word);
    return true;
}

/* Translates a constraint other than a lookaround, if one comes next. */
static bool translate_constraint(Translator *t, bool starts_branch)
{
    bool basic = has(t, REGEX_BASIC), advanced = is_advanced(t), lines = has(t, REGEX_NEWLINE_ANCHORS);
    if ((!basic || starts_branch) && accept(t, "^"))
        return emit(t, lines ? "(?<![^\\n])" : "\\A");
    if ((!basic || t->rest.length == 1 || text_starts_with(t->rest, TEXT("$\\)"))) && accept(t, "$"))
        return emit(t, lines ? "(?![^\\n])" : "\\z");
    if (accept(t, "[[:<:]]") || (basic && accept(t, "\\<")) || (advanced && accept(t, "\\m")))
        return emit_word_test(t, '!', '=');
    if (accept(t, "[[:>:]]") || (basic && accept(t, "\\>")) || (advanced && accept(t, "\\M")))
        return emit_word_test(t, '=', '!');
    if (!advanced || peek(t, 0) != '\\' || !peek(t, 1) || !strchr("AZyY", peek(t, 1)))
        return false;
    take_character(t);
    uint32_t letter = take_character(t);
    if (letter == 'A' || letter == 'Z')
        return emit(t, letter == 'A' ? "\\A" : "\\z");
    return emit(t, "(?>") && emit_word_test(t, '=', letter == 'y' ? '!' : '=') && emit(t, "|") &&
           emit_word_test(t, '!', letter == 'y' ? '=' : '!') && emit(t, ")");
}

/* The backslash has been taken. */
static bool translate_escape(Translator *t)
{
    Text start = t->rest;
    uint32_t c;
    if (!has(t, REGEX_EXTENDED) && peek(t, 0) != '0' && take_number(t, 10, 1, is_advanced(t) ? SIZE_MAX : 1, &c)) {
        if (c <= t->closed.count && t->closed.items[c - 1] && !t->lookarounds) {
            buffer_printf(&t->out, "\\g{%u}", t->result->captures.items[c - 1]);
            return true;
        }
        if (c < 10 || c <= t->closed.count)
            return fail_invalid_regex(t->cx, "invalid backreference number");
        t->rest = start; /* it is octal */
    }
    if (!is_advanced(t) && t->rest.length)
        return emit_character(&t->out, take_character(t));
    const char *members = shorthand_members(t, peek(t, 0));
    if (!members)
        return take_escaped_character(t, &c) && emit_character(&t->out, c);
    buffer_printf(&t->out, "[%s%s]", isupper((int)take_character(t)) ? "^" : "", members);
    return true;
}

static bool at_quantifier(const Translator *t)
{
    if (has(t, REGEX_BASIC))
        return peek(t, 0) == '*' || text_starts_with(t->rest, TEXT("\\{"));
    return peek(t, 0) == '*' || peek(t, 0) == '+' || peek(t, 0) == '?' || (peek(t, 0) == '{' && isdigit(peek(t, 1)));
}

/* `exact` is set for {m}, which leaves its atom's preference as it is. */
static bool take_bounds(Translator *t, int *fewest, int *most, bool *exact)
{
    uint32_t low, high;
    bool valid = take_number(t, 10, 1, SIZE_MAX, &low), bounded = true;
    high = low;
    *exact = !accept(t, ",");
    if (!*exact)
        bounded = take_number(t, 10, 1, SIZE_MAX, &high);
    if (t->rest.length == 0)
        return fail_invalid_regex(t->cx, "braces {} not balanced");
    if (!valid || !accept_operator(t, '}') || MAX(low, high) > MOST_REPEATS || (bounded && low > high))
        return fail_invalid_regex(t->cx, "invalid repetition count(s)");
    *fewest = (int)low;
    *most = bounded ? (int)high : UNBOUNDED;
    return true;
}

/* Updates the preference of the atom before it. */
static bool translate_quantifier(Translator *t, Preference *preference, bool *has_choice)
{
    skip_comments(t);
    *has_choice = false;
    if (!at_quantifier(t))
        return true;
    int fewest = peek(t, 0) == '+', most = peek(t, 0) == '?' ? 1 : UNBOUNDED;
    bool exact = false;
    if (!accept_operator(t, '{'))
        take_character(t);
    else if (!take_bounds(t, &fewest, &most, &exact))
        return false;
    bool lazy = is_advanced(t) && accept(t, "?");
    if (!exact)
        *preference = lazy ? PREFERS_SHORTEST : PREFERS_LONGEST;
    *has_choice = fewest != most;
    t->choices += *has_choice;
    t->result->extent_in_doubt |= !exact && !*has_choice; /* its preference may not be that of the choices */
    buffer_printf(&t->out, most == UNBOUNDED ? "{%d,}" : "{%d,%d}", fewest, most);
    return emit(t, lazy ? "?" : "");
}

static bool translate_alternatives(Translator *t, bool nested, Preference *preference);

static bool translate_lookaround(Translator *t, const char *opening)
{
    Preference ignored;
    t->lookarounds++;
    bool translated = emit(t, opening) && translate_alternatives(t, true, &ignored);
    t->lookarounds--;
    return translated && emit(t, ")");
}

/* The opening parenthesis has been taken. */
static bool translate_group(Translator *t, Preference *preference)
{
    Translation *result = t->result;
    bool captures = !(is_advanced(t) && accept(t, "?:")) && !t->lookarounds, ranked = t->ranked && !t->lookarounds;
    size_t rank = result->ranked.count, capture = result->captures.count, choices_before = t->choices;
    if (ranked && emit(t, "("))
        list_push(t->out.arena, &result->ranked, (RankedGroup){++t->groups});
    if (captures) {
        list_push(t->out.arena, &result->captures, ++t->groups);
        list_push(t->out.arena, &t->closed, false);
    }
    bool repeats;
    if (!emit(t, captures ? "(" : "(?:") || !translate_alternatives(t, true, preference) || !emit(t, ")"))
        return false;
    Preference inner = *preference;
    bool has_inner_choice = t->choices > choices_before;
    if (!translate_quantifier(t, preference, &repeats))
        return false;
    result->captures_in_doubt |= repeats || (has_inner_choice && inner != *preference);
    if (captures)
        t->closed.items[capture] = true;
    if (ranked && emit(t, ")"))
        result->ranked.items[rank].preference = *preference;
    return true;
}

static bool translate_piece(Translator *t, bool starts_branch, Preference *preference)
{
    static const char *const lookarounds[] = {"(?=", "(?!", "(?<=", "(?<!"};
    for (size_t i = 0; is_advanced(t) && i < COUNT_OF(lookarounds); i++)
        if (accept(t, lookarounds[i]))
            return translate_lookaround(t, lookarounds[i]);
    if (translate_constraint(t, starts_branch))
        return true;
    if (accept_operator(t, '('))
        return translate_group(t, preference);
    if (at_quantifier(t) && !(has(t, REGEX_BASIC) && peek(t, 0) == '*'))
        return fail_invalid_regex(t->cx, "quantifier operand invalid");

    uint32_t c = take_character(t);
    bool repeats, translated = c == '['    ? translate_bracket(t)
                               : c == '\\' ? translate_escape(t)
                               : c == '.'  ? emit(t, has(t, REGEX_NEWLINE_STOPS) ? "[^\\n]" : ".")
                                           : emit_character(&t->out, c);
    return translated && translate_quantifier(t, preference, &repeats);
}

/* Takes the closing parenthesis too, if nested. */
static bool translate_alternatives(Translator *t, bool nested, Preference *preference)
{
    stack_check();
    *preference = PREFERS_NOTHING;
    for (bool starts_branch = true;;) {
        skip_comments(t);
        bool closes = (nested || !has(t, REGEX_EXTENDED)) && accept_operator(t, ')');
        if (closes || t->rest.length == 0)
            return closes == nested || fail_invalid_regex(t->cx, "parentheses () not balanced");
        if (!has(t, REGEX_BASIC) && accept(t, "|")) {
            *preference = PREFERS_LONGEST;
            t->choices++;
            t->result->extent_in_doubt = t->result->captures_in_doubt = starts_branch = emit(t, "|");
            continue;
        }
        Preference of_piece = PREFERS_NOTHING;
        if (!translate_piece(t, starts_branch, &of_piece))
            return false;
        t->result->captures_in_doubt |= *preference && of_piece && *preference != of_piece;
        *preference = *preference ? *preference : of_piece;
        starts_branch = false;
    }
}

/* ***: or ***=, and then (?options). */
static bool take_prefixes(Translator *t)
{
    RegexOptions *options = &t->result->options;
    if (!has(t, REGEX_LITERAL) && accept(t, "***="))
        return regex_apply_option(options, 'q');
    if (!has(t, REGEX_LITERAL) && accept(t, "***:"))
        *options &= ~DIALECTS;
    if (!is_advanced(t) || !isalpha(peek(t, 2)) || !accept(t, "(?"))
        return true;
    while (isalpha(peek(t, 0)) && regex_apply_option(options, (char)peek(t, 0)))
        take_character(t);
    return accept(t, ")") || fail_invalid_regex(t->cx, "invalid embedded option");
}

bool regex_translate(Context *cx, Arena *arena, Text source, RegexOptions options, bool ranked, Translation *result)
{
    *result = (Translation){.options = options};
    Translator t = {cx, source, {arena}, result, ranked};
    if (!take_prefixes(&t))
        return false;
    while (has(&t, REGEX_LITERAL) && t.rest.length)
        emit_character(&t.out, take_character(&t));
    if (!translate_alternatives(&t, false, &result->preference))
        return false;
    result->pattern = text_of(buffer_string(&t.out));
    result->extent_in_doubt |= t.choices > 1;
    result->captures_in_doubt &= result->captures.count > 0;
    return true;
}
