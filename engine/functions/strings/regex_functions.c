/* The operators and functions on regular expressions, and SIMILAR TO. */
#include "engine/functions/row_list.h"
#include "engine/functions/strings/regex.h"
#include "engine/functions/strings/strings.h"

typedef struct MatchVariant {
    RegexOptions options;
    bool negated;
} MatchVariant;

static bool match_operator(Call *call, const Value *args, Value *result)
{
    const MatchVariant *variant = call->function->data;
    Regex *regex = regex_for_call(call, args[1].text, variant->options);
    bool found;
    return regex && regex_test(call->cx, regex, args[0].text, &found) && return_int(found != variant->negated, result);
}

/* Scans args[0] for args[1], with the flags at a place that may be past the last argument.
 * The flag g is allowed only if there is a `global` to set. */
static bool start_scan(Call *call, const Value *args, size_t flags_at, bool *global, RegexScan *scan)
{
    RegexOptions options = 0;
    Text flags = flags_at < call->count ? args[flags_at].text : (Text){0};
    for (size_t i = 0; i < flags.length; i++) {
        if (flags.data[i] == 'g' && global)
            *global = true;
        else if (flags.data[i] == 'g')
            return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "%s() does not support the \"global\" option",
                        call->function->name);
        else if (!regex_apply_option(&options, flags.data[i]))
            return fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid regular expression option: \"%.*s\"",
                        (int)utf8_size(flags.data[i]), flags.data + i);
    }
    *scan = (RegexScan){regex_for_call(call, args[1].text, options), args[0].text};
    return scan->regex != NULL;
}

/* An optional integer argument. *value holds its default. */
static bool read_parameter(Call *call, const Value *args, size_t place, int64_t least, int64_t most, int64_t *value)
{
    if (place >= call->count)
        return true;
    *value = args[place].integer;
    return (*value >= least && *value <= most) ||
           fail(call->cx, SQLSTATE_INVALID_PARAMETER_VALUE, "invalid value for parameter \"%s\": %d",
                call->function->arg_names[place], (int)*value);
}

/* start_scan(), from the character that an optional argument numbers. */
static bool start_scan_from(Call *call, const Value *args, size_t start_at, size_t flags_at, bool *global,
                            RegexScan *scan)
{
    int64_t start = 1;
    if (!read_parameter(call, args, start_at, 1, INT32_MAX, &start) || !start_scan(call, args, flags_at, global, scan))
        return false;
    size_t skipped = (size_t)start - 1;
    if (skipped > 0)
        scan->from = skipped > utf8_length(scan->subject) ? SIZE_MAX : utf8_offset(scan->subject, skipped);
    return true;
}

static bool regexp_like(Call *call, const Value *args, Value *result)
{
    RegexScan scan;
    return start_scan(call, args, 2, NULL, &scan) && regex_test(call->cx, scan.regex, args[0].text, &scan.found) &&
           return_int(scan.found, result);
}

static bool regexp_count(Call *call, const Value *args, Value *result)
{
    RegexScan scan;
    if (!start_scan_from(call, args, 2, 3, NULL, &scan))
        return false;
    for (int64_t count = 0; regex_next(call->cx, &scan); count++)
        if (!scan.found)
            return return_int(count, result);
    return false;
}

/* For the arguments (string, pattern, start, N, ..., flags, subexpr). The text's `data` is NULL if there is none. */
static bool find_occurrence(Call *call, const Value *args, size_t flags_at, RegexScan *scan, Text *text)
{
    int64_t occurrence = 1, group = 0;
    if (!read_parameter(call, args, 3, 1, INT32_MAX, &occurrence) ||
        !read_parameter(call, args, flags_at + 1, 0, INT32_MAX, &group) ||
        !start_scan_from(call, args, 2, flags_at, NULL, scan))
        return false;
    do {
        if (!regex_next(call->cx, scan))
            return false;
    } while (scan->found && --occurrence > 0);
    bool whole = group == 1 && regex_capture_count(scan->regex) == 0;
    *text = scan->found ? regex_capture(scan, whole ? 0 : (size_t)group) : (Text){0};
    return true;
}

static bool regexp_instr(Call *call, const Value *args, Value *result)
{
    RegexScan scan;
    Text found;
    int64_t wants_end = 0;
    if (!read_parameter(call, args, 4, 0, 1, &wants_end) || !find_occurrence(call, args, 5, &scan, &found))
        return false;
    if (!found.data)
        return return_int(0, result);
    Text before = text_between(scan.subject.data, wants_end ? text_end(found) : found.data);
    return return_int((int64_t)utf8_length(before) + 1, result);
}

static bool return_capture(Call *call, Text capture, Value *result)
{
    return capture.data ? return_text(capture, result) : call_return_null(call);
}

static bool regexp_substr(Call *call, const Value *args, Value *result)
{
    RegexScan scan;
    Text found;
    return find_occurrence(call, args, 4, &scan, &found) && return_capture(call, found, result);
}

static bool substring_matching(Call *call, const Value *args, Value *result)
{
    RegexScan scan;
    return start_scan(call, args, SIZE_MAX, NULL, &scan) && regex_next(call->cx, &scan) &&
           return_capture(call, scan.found ? regex_capture(&scan, regex_capture_count(scan.regex) > 0) : (Text){0},
                          result);
}

static void add_replacement(Buffer *out, const RegexScan *scan, Text replacement)
{
    for (size_t i = 0; i < replacement.length; i++) {
        char next = replacement.data[i] == '\\' && i + 1 < replacement.length ? replacement.data[i + 1] : '\0';
        bool names_group = next == '&' || (next >= '1' && next <= '9');
        if (names_group)
            buffer_add_text(out, regex_capture(scan, next == '&' ? 0 : (size_t)(next - '0')));
        else
            buffer_add_char(out, replacement.data[i]);
        i += names_group || next == '\\';
    }
}

static bool regexp_replace(Call *call, const Value *args, Value *result)
{
    bool has_start = call->function->args[3] == &type_int4, global = false;
    RegexScan scan;
    if (!start_scan_from(call, args, has_start ? 3 : SIZE_MAX, has_start ? 5 : 3, &global, &scan))
        return false;
    int64_t wanted = !global; /* which match; 0 for all */
    if (!read_parameter(call, args, 4, 0, INT32_MAX, &wanted))
        return false;

    Buffer out = {call->cx->arena};
    size_t copied = 0;
    for (int64_t number = 1; (!wanted || number <= wanted) && out.length <= TEXT_MAX_LENGTH; number++) {
        if (!regex_next(call->cx, &scan))
            return false;
        if (!scan.found)
            break;
        if (number < wanted)
            continue;
        Text match = regex_capture(&scan, 0);
        buffer_reserve(&out, scan.subject.length - copied);
        buffer_add_text(&out, text_between(scan.subject.data + copied, match.data));
        add_replacement(&out, &scan, args[2].text);
        copied = (size_t)(text_end(match) - scan.subject.data);
    }
    if (!out.data)
        return return_value(args[0], result);
    buffer_add_text(&out, text_after(scan.subject, copied));
    return return_buffer(call, &out, result);
}

static bool array_of_captures(Context *cx, const RegexScan *scan, Value *result)
{
    size_t groups = regex_capture_count(scan->regex), count = MAX(groups, 1);
    Datum *items = arena_allocate(cx->arena, count * sizeof(*items));
    for (size_t i = 0; i < count; i++) {
        Text capture = regex_capture(scan, groups ? i + 1 : 0);
        items[i] = (Datum){value_text(capture), !capture.data};
    }
    return array_make_list(cx, &type_text, items, count, result);
}

static bool regexp_match(Call *call, const Value *args, Value *result)
{
    RegexScan scan;
    return start_scan(call, args, 2, NULL, &scan) && regex_next(call->cx, &scan) &&
           (scan.found ? array_of_captures(call->cx, &scan, result) : call_return_null(call));
}

static void *regexp_matches(Call *call, const Value *args)
{
    RegexScan scan;
    DatumList rows = {0};
    bool global = false;
    if (!start_scan(call, args, 2, &global, &scan))
        return NULL;
    do {
        Datum row = {0};
        if (!regex_next(call->cx, &scan) || (scan.found && !array_of_captures(call->cx, &scan, &row.value)))
            return NULL;
        if (scan.found)
            list_push(call->cx->arena, &rows, row);
    } while (scan.found && global);
    return row_list_of(call, rows);
}

/* An empty match at either end, or just after another match, splits nothing. */
static bool split(Call *call, const Value *args, DatumList *fields)
{
    RegexScan scan;
    if (!start_scan(call, args, 2, NULL, &scan))
        return false;
    for (size_t start = 0; regex_next(call->cx, &scan);) {
        Text rest = text_after(scan.subject, start),
             match = scan.found ? regex_capture(&scan, 0) : text_after(rest, rest.length);
        if (scan.found && (match.data == text_end(rest) || text_end(match) == rest.data))
            continue;
        list_push(call->cx->arena, fields, (Datum){value_text(text_between(rest.data, match.data))});
        if (!scan.found)
            return true;
        start = (size_t)(text_end(match) - scan.subject.data);
    }
    return false;
}

static bool regexp_split_to_array(Call *call, const Value *args, Value *result)
{
    DatumList fields = {0};
    return split(call, args, &fields) && array_make_list(call->cx, &type_text, fields.items, fields.count, result);
}

static void *regexp_split_to_table(Call *call, const Value *args)
{
    DatumList fields = {0};
    return split(call, args, &fields) ? row_list_of(call, fields) : NULL;
}

/* How far a SIMILAR TO pattern is inside brackets, where its characters mean what they do in a regular expression. */
typedef struct BracketState {
    size_t depth;
    size_t seen; /* since the outermost opened, not counting a leading ^ */
    bool negated;
} BracketState;

static void follow_brackets(BracketState *state, char c)
{
    if (c == '^' && state->seen == 0 && !state->negated) {
        state->negated = true;
        return;
    }
    if (c == ']' && state->seen > 0)
        state->depth--;
    state->depth += c == '[';
    state->seen++;
}

static void add_similar_character(Buffer *out, BracketState *brackets, Text character)
{
    char c = character.data[0];
    const char *special = c == '%' ? ".*" : c == '_' ? "." : c == '(' ? "(?:" : NULL;
    if (c == '\\' || (!brackets->depth && strchr(".^$", c)))
        buffer_add_char(out, '\\');
    buffer_add_text(out, special && !brackets->depth ? text_of(special) : character);
    if (brackets->depth)
        follow_brackets(brackets, c);
    else if (c == '[')
        *brackets = (BracketState){.depth = 1};
}

static bool similar_to_regex(Call *call, Text pattern, Text escape, Value *result)
{
    /* The part before the first marker takes as little as it can. */
    static const char *const markers[] = {"){1,1}?(", "){1,1}(?:"};
    if (utf8_length(escape) > 1)
        return error_set(call->cx, SQLSTATE_INVALID_ESCAPE_SEQUENCE, .message = "invalid escape string",
                         .hint = "Escape string must be empty or one character.");
    Buffer out = {call->cx->arena};
    buffer_add_string(&out, "^(?:");
    BracketState brackets = {0};
    size_t marked = 0;
    for (bool escaped = false; pattern.length;) {
        Text character = text_before(pattern, utf8_size(pattern.data[0]));
        pattern = text_after(pattern, character.length);
        if (escaped && character.data[0] == '"' && !brackets.depth) {
            if (marked == COUNT_OF(markers))
                return fail(call->cx, SQLSTATE_INVALID_USE_OF_ESCAPE_CHARACTER,
                            "SQL regular expression may not contain more than two escape-double-quote separators");
            buffer_add_string(&out, markers[marked++]);
        } else if (escaped) {
            buffer_printf(&out, "\\%.*s", TEXT_ARGS(character));
            brackets.seen++;
        } else if (!text_equal(character, escape)) {
            add_similar_character(&out, &brackets, character);
        }
        escaped = !escaped && text_equal(character, escape);
    }
    buffer_add_string(&out, ")$");
    return return_buffer(call, &out, result);
}

static bool similar_to_escape(Call *call, const Value *args, Value *result)
{
    return similar_to_regex(call, args[0].text, call->count > 1 ? args[1].text : TEXT("\\"), result);
}

static bool substring_similar(Call *call, const Value *args, Value *result)
{
    Value translated[2] = {args[0]};
    return similar_to_regex(call, args[1].text, args[2].text, &translated[1]) &&
           substring_matching(call, translated, result);
}

static const SetFunction matches = ROW_LIST_SET(regexp_matches), fields = ROW_LIST_SET(regexp_split_to_table);
static const MatchVariant plain = {0}, negated = {.negated = true}, any_case = {REGEX_IGNORE_CASE},
                          any_case_negated = {REGEX_IGNORE_CASE, .negated = true};

static const char *const match_names[] = {"string", "pattern", "flags"};
static const char *const count_names[] = {"string", "pattern", "start", "flags"};
static const char *const instr_names[] = {"string", "pattern", "start", "N", "endoption", "flags", "subexpr"};
static const char *const substr_names[] = {"string", "pattern", "start", "N", "flags", "subexpr"};
static const char *const replace_names[] = {"string", "pattern", "replacement", "start", "N", "flags"};
static const char *const flagged_replace_names[] = {"string", "pattern", "replacement", "flags"};

#define STR &type_text
#define INT &type_int4

static const Function functions[] = {
    {"textregexeq", {&type_text, STR}, &type_bool, STRICT, match_operator, .symbol = "~", .data = &plain},
    {"textregexne", {&type_text, STR}, &type_bool, STRICT, match_operator, .symbol = "!~", .data = &negated},
    {"texticregexeq", {&type_text, STR}, &type_bool, STRICT, match_operator, .symbol = "~*", .data = &any_case},
    {"texticregexne",
     {&type_text, STR},
     &type_bool,
     STRICT,
     match_operator,
     .symbol = "!~*",
     .data = &any_case_negated},
    {"bpcharregexeq", {&type_bpchar, STR}, &type_bool, STRICT, match_operator, .symbol = "~", .data = &plain},
    {"bpcharregexne", {&type_bpchar, STR}, &type_bool, STRICT, match_operator, .symbol = "!~", .data = &negated},
    {"bpcharicregexeq", {&type_bpchar, STR}, &type_bool, STRICT, match_operator, .symbol = "~*", .data = &any_case},
    {"bpcharicregexne",
     {&type_bpchar, STR},
     &type_bool,
     STRICT,
     match_operator,
     .symbol = "!~*",
     .data = &any_case_negated},
    {"nameregexeq", {&type_name, STR}, &type_bool, STRICT, match_operator, .symbol = "~", .data = &plain},
    {"nameregexne", {&type_name, STR}, &type_bool, STRICT, match_operator, .symbol = "!~", .data = &negated},
    {"nameicregexeq", {&type_name, STR}, &type_bool, STRICT, match_operator, .symbol = "~*", .data = &any_case},
    {"nameicregexne",
     {&type_name, STR},
     &type_bool,
     STRICT,
     match_operator,
     .symbol = "!~*",
     .data = &any_case_negated},
    {"regexp_like", {STR, STR}, &type_bool, STRICT, regexp_like, .arg_names = match_names},
    {"regexp_like", {STR, STR, STR}, &type_bool, STRICT, regexp_like, .arg_names = match_names},
    {"regexp_match", {STR, STR}, &type_text_array, STRICT, regexp_match, .arg_names = match_names},
    {"regexp_match", {STR, STR, STR}, &type_text_array, STRICT, regexp_match, .arg_names = match_names},
    {"regexp_matches", {STR, STR}, &type_text_array, STRICT, .set = &matches, .arg_names = match_names},
    {"regexp_matches", {STR, STR, STR}, &type_text_array, STRICT, .set = &matches, .arg_names = match_names},
    {"regexp_split_to_array", {STR, STR}, &type_text_array, STRICT, regexp_split_to_array, .arg_names = match_names},
    {"regexp_split_to_array",
     {STR, STR, STR},
     &type_text_array,
     STRICT,
     regexp_split_to_array,
     .arg_names = match_names},
    {"regexp_split_to_table", {STR, STR}, STR, STRICT, .set = &fields, .arg_names = match_names},
    {"regexp_split_to_table", {STR, STR, STR}, STR, STRICT, .set = &fields, .arg_names = match_names},
    {"regexp_count", {STR, STR}, INT, STRICT, regexp_count, .arg_names = count_names},
    {"regexp_count", {STR, STR, INT}, INT, STRICT, regexp_count, .arg_names = count_names},
    {"regexp_count", {STR, STR, INT, STR}, INT, STRICT, regexp_count, .arg_names = count_names},
    {"regexp_instr", {STR, STR}, INT, STRICT, regexp_instr, .arg_names = instr_names},
    {"regexp_instr", {STR, STR, INT}, INT, STRICT, regexp_instr, .arg_names = instr_names},
    {"regexp_instr", {STR, STR, INT, INT}, INT, STRICT, regexp_instr, .arg_names = instr_names},
    {"regexp_instr", {STR, STR, INT, INT, INT}, INT, STRICT, regexp_instr, .arg_names = instr_names},
    {"regexp_instr", {STR, STR, INT, INT, INT, STR}, INT, STRICT, regexp_instr, .arg_names = instr_names},
    {"regexp_instr", {STR, STR, INT, INT, INT, STR, INT}, INT, STRICT, regexp_instr, .arg_names = instr_names},
    {"regexp_substr", {STR, STR}, STR, STRICT, regexp_substr, .arg_names = substr_names},
    {"regexp_substr", {STR, STR, INT}, STR, STRICT, regexp_substr, .arg_names = substr_names},
    {"regexp_substr", {STR, STR, INT, INT}, STR, STRICT, regexp_substr, .arg_names = substr_names},
    {"regexp_substr", {STR, STR, INT, INT, STR}, STR, STRICT, regexp_substr, .arg_names = substr_names},
    {"regexp_substr", {STR, STR, INT, INT, STR, INT}, STR, STRICT, regexp_substr, .arg_names = substr_names},
    {"regexp_replace", {STR, STR, STR}, STR, STRICT, regexp_replace, .arg_names = replace_names},
    {"regexp_replace", {STR, STR, STR, INT}, STR, STRICT, regexp_replace, .arg_names = replace_names},
    {"regexp_replace", {STR, STR, STR, INT, INT}, STR, STRICT, regexp_replace, .arg_names = replace_names},
    {"regexp_replace", {STR, STR, STR, INT, INT, STR}, STR, STRICT, regexp_replace, .arg_names = replace_names},
    {"regexp_replace", {STR, STR, STR, STR}, STR, STRICT, regexp_replace, .arg_names = flagged_replace_names},
    {"substring", {STR, STR}, STR, STRICT, substring_matching},
    {"substring", {STR, STR, STR}, STR, STRICT, substring_similar},
    {"similar_to_escape", {STR}, STR, STRICT, similar_to_escape},
    {"similar_to_escape", {STR, STR}, STR, STRICT, similar_to_escape},
};

const FunctionFamily regex_family = {"Regular expressions", FAMILY_FUNCTIONS(functions)};
