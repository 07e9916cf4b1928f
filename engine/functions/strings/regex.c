/* PCRE2 backtracks, and stops at the first match. Where that may not be the preferred one, a second form of the
 * pattern, which ends in a callout that always fails, visits every match at that place so that they can be compared.
 * Where backtracking takes too long, PCRE2's DFA says where the match lies. */
#include "engine/functions/strings/regex.h"
#include "engine/functions/call_memo.h"
#include "engine/functions/strings/strings.h"
#include "engine/types/collation.h"
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { JIT_STACK_FIRST = 32 << 10, JIT_STACK_MOST = 64 << 20, MATCH_LIMIT = 5000000, DFA_WORKSPACE = 1 << 16 };

typedef struct Matcher {
    Translation translation;
    pcre2_code *code;
    pcre2_match_data *data;
    bool jit;
} Matcher;

struct Regex {
    Arena *arena;
    Text source;
    RegexOptions options;
    Matcher first, every;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    int *workspace;

    /* The match in hand: pairs of offsets, for the groups of `matched_by`. */
    const Matcher *matched_by;
    const size_t *offsets;
    size_t *best;      /* while matches are compared; best[1] is PCRE2_UNSET before the first */
    size_t wanted_end; /* or PCRE2_UNSET */
};

static void free_regex(void *resource)
{
    Regex *regex = resource;
    pcre2_code_free(regex->first.code);
    pcre2_code_free(regex->every.code);
    pcre2_match_data_free(regex->first.data);
    pcre2_match_data_free(regex->every.data);
    pcre2_match_context_free(regex->context);
    pcre2_jit_stack_free(regex->stack);
}

static const char *error_text(Context *cx, int code)
{
    PCRE2_UCHAR message[200];
    pcre2_get_error_message(code, message, sizeof(message));
    return arena_string(cx->arena, (const char *)message);
}

static bool compile_matcher(Context *cx, Regex *regex, Matcher *matcher)
{
    bool every = matcher == &regex->every;
    Translation *translation = &matcher->translation;
    if (!regex_translate(cx, regex->arena, regex->source, regex->options, every, translation))
        return false;
    Text pattern = every ? text_of(format(cx, "(?:%.*s)(?C)", TEXT_ARGS(translation->pattern))) : translation->pattern;
    uint32_t flags = PCRE2_UTF | PCRE2_DOTALL | (translation->options & REGEX_IGNORE_CASE ? PCRE2_CASELESS : 0) |
                     (every ? PCRE2_ANCHORED : 0) |
                     (translation->preference == PREFERS_SHORTEST ? PCRE2_NO_AUTO_POSSESS : 0);
    int error;
    size_t place;
    matcher->code = pcre2_compile((PCRE2_SPTR)pattern.data, pattern.length, flags, &error, &place, NULL);
    if (error == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "a lookbehind constraint must have a fixed length");
    if (!matcher->code)
        return fail_invalid_regex(cx, error_text(cx, error));
    matcher->jit = pcre2_jit_compile(matcher->code, PCRE2_JIT_COMPLETE) == 0;
    matcher->data = pcre2_match_data_create_from_pattern(matcher->code, NULL);
    if (!matcher->data)
        unwind_out_of_memory(pattern.length);
    return true;
}

static bool is_preferred(Preference preference, size_t end, size_t other_end)
{
    return preference == PREFERS_SHORTEST ? end < other_end : end > other_end;
}

/* Earlier groups have their wish first. What they do not settle is left to the order of backtracking. */
static bool divides_better(const Regex *regex, const pcre2_callout_block *match)
{
    const Translation *translation = &regex->every.translation;
    for (size_t i = 0; i < translation->ranked.count; i++) {
        RankedGroup group = translation->ranked.items[i];
        const size_t *best = regex->best + 2 * group.number, *offered = match->offset_vector + 2 * group.number;
        if ((group.number < match->capture_top ? offered[0] : PCRE2_UNSET) != best[0])
            return false;
        if (best[0] != PCRE2_UNSET && offered[1] != best[1])
            return is_preferred(group.preference, offered[1], best[1]);
    }
    return false;
}

static int consider_match(pcre2_callout_block *match, void *argument)
{
    enum { ACCEPT = 0, KEEP_LOOKING = 1 };
    Regex *regex = argument;
    const Translation *translation = &regex->every.translation;
    size_t end = match->current_position, *best = regex->best;
    if (regex->wanted_end != PCRE2_UNSET && end != regex->wanted_end)
        return KEEP_LOOKING;
    if (best[1] == PCRE2_UNSET ||
        (end == best[1] ? divides_better(regex, match) : is_preferred(translation->preference, end, best[1]))) {
        for (size_t i = 2; i < 2 * (size_t)pcre2_get_ovector_count(regex->every.data); i++)
            best[i] = i / 2 < match->capture_top ? match->offset_vector[i] : PCRE2_UNSET;
        best[1] = end;
    }
    return regex->wanted_end != PCRE2_UNSET ? ACCEPT : KEEP_LOOKING;
}

Regex *regex_compile(Context *cx, Arena *arena, Text pattern, RegexOptions options)
{
    Regex *regex = MAKE(arena, Regex, arena, text_copy(arena, pattern), options);
    arena_defer(arena, free_regex, regex);
    regex->context = pcre2_match_context_create(NULL);
    if (!regex->context)
        unwind_out_of_memory(pattern.length);
    pcre2_set_callout(regex->context, consider_match, regex);
    pcre2_set_match_limit(regex->context, MATCH_LIMIT);
    return compile_matcher(cx, regex, &regex->first) ? regex : NULL;
}

static void *derive_regex(Call *call, Arena *arena, Text pattern, uint32_t options)
{
    return regex_compile(call->cx, arena, pattern, options);
}

Regex *regex_for_call(Call *call, Text pattern, RegexOptions options)
{
    bool ascii = collation_letters(call->collation) == LETTERS_ASCII;
    return call_memo(call, pattern, options | (ascii ? REGEX_ASCII_CLASSES : 0), derive_regex);
}

size_t regex_capture_count(const Regex *regex)
{
    return regex->first.translation.captures.count;
}

static int backtrack(Regex *regex, const Matcher *matcher, Text subject, size_t from)
{
    int outcome =
        (matcher->jit ? pcre2_jit_match : pcre2_match)(matcher->code, (PCRE2_SPTR)subject.data, subject.length, from,
                                                       PCRE2_NO_UTF_CHECK, matcher->data, regex->context);
    if (outcome != PCRE2_ERROR_JIT_STACKLIMIT || regex->stack ||
        !(regex->stack = pcre2_jit_stack_create(JIT_STACK_FIRST, JIT_STACK_MOST, NULL)))
        return outcome;
    pcre2_jit_stack_assign(regex->context, NULL, regex->stack);
    return backtrack(regex, matcher, subject, from);
}

static bool gave_up(int outcome)
{
    return outcome < 0 && outcome != PCRE2_ERROR_NOMATCH;
}

static bool fail_too_complex(Context *cx)
{
    return fail(cx, SQLSTATE_INVALID_REGULAR_EXPRESSION, "regular expression failed: it is too complex for this text");
}

/* Leaves the extent of the preferred match in the first matcher's data. */
static bool run_automaton(Context *cx, Regex *regex, Text subject, size_t from, int *outcome)
{
    if (!context_check(cx))
        return false;
    if (!regex->workspace)
        regex->workspace = arena_allocate(regex->arena, DFA_WORKSPACE * sizeof(int));
    bool shortest = regex->first.translation.preference == PREFERS_SHORTEST;
    *outcome = pcre2_dfa_match(regex->first.code, (PCRE2_SPTR)subject.data, subject.length, from,
                               PCRE2_NO_UTF_CHECK | (shortest ? PCRE2_DFA_SHORTEST : 0), regex->first.data, NULL,
                               regex->workspace, DFA_WORKSPACE);
    return !gave_up(*outcome) || fail_too_complex(cx);
}

bool regex_test(Context *cx, Regex *regex, Text subject, bool *found)
{
    subject = subject.length ? subject : TEXT("");
    int outcome = backtrack(regex, &regex->first, subject, 0);
    if (gave_up(outcome) && !run_automaton(cx, regex, subject, 0, &outcome))
        return false;
    *found = outcome >= 0;
    return true;
}

static int visit_matches(Regex *regex, Text subject, size_t start, size_t wanted_end)
{
    regex->matched_by = &regex->every;
    regex->offsets = regex->best;
    regex->best[0] = start;
    regex->best[1] = PCRE2_UNSET;
    regex->wanted_end = wanted_end;
    return backtrack(regex, &regex->every, subject, start);
}

/* Replaces the first matcher's match, whose extent may already be `certain`, with the preferred one. */
static bool choose_match(Context *cx, Regex *regex, Text subject, bool certain)
{
    if (!regex->best) {
        if (!compile_matcher(cx, regex, &regex->every))
            return false;
        regex->best = NEW_ARRAY(regex->arena, size_t, 2 * pcre2_get_ovector_count(regex->every.data));
    }
    const size_t *extent = pcre2_get_ovector_pointer(regex->first.data);
    int outcome;
    if (!certain && !gave_up(visit_matches(regex, subject, extent[0], PCRE2_UNSET)))
        return true;
    if (!certain && !run_automaton(cx, regex, subject, extent[0], &outcome))
        return false;
    if (regex_capture_count(regex) > 0)
        return visit_matches(regex, subject, extent[0], extent[1]) >= 0 || fail_too_complex(cx);
    regex->offsets = extent;
    return true;
}

static bool is_in_doubt(const Translation *translation, Text subject, size_t end)
{
    bool cannot_be_longer = translation->preference != PREFERS_SHORTEST && end == subject.length;
    return translation->extent_in_doubt && (translation->captures_in_doubt || !cannot_be_longer);
}

bool regex_next(Context *cx, RegexScan *scan)
{
    Regex *regex = scan->regex;
    Text subject = scan->subject = scan->subject.data ? scan->subject : TEXT("");
    int outcome =
        scan->from > subject.length ? PCRE2_ERROR_NOMATCH : backtrack(regex, &regex->first, subject, scan->from);
    bool by_automaton = gave_up(outcome);
    if (by_automaton && !run_automaton(cx, regex, subject, scan->from, &outcome))
        return false;
    scan->found = outcome >= 0;
    if (!scan->found)
        return true;

    regex->matched_by = &regex->first;
    regex->offsets = pcre2_get_ovector_pointer(regex->first.data);
    if ((by_automaton || is_in_doubt(&regex->first.translation, subject, regex->offsets[1])) &&
        !choose_match(cx, regex, subject, by_automaton))
        return false;
    scan->from = regex->offsets[1];
    if (regex->offsets[0] == scan->from)
        scan->from += scan->from < subject.length ? utf8_size(subject.data[scan->from]) : 1;
    return true;
}

Text regex_capture(const RegexScan *scan, size_t group)
{
    const Regex *regex = scan->regex;
    if (group > regex_capture_count(regex))
        return (Text){0};
    const size_t *extent = regex->offsets + (group ? 2 * regex->matched_by->translation.captures.items[group - 1] : 0);
    return extent[0] == PCRE2_UNSET ? (Text){0} : (Text){scan->subject.data + extent[0], extent[1] - extent[0]};
}
