#include "engine/sources/read_options.h"
#include "engine/sources/cells/date_pattern.h"
#include "engine/sources/encoding.h"
#include "engine/types/methods.h"
#include "engine/types/number_text.h"
#include <strings.h>

/* A setter stores the value in its member of ReadOptions, or returns what it expected instead. */
typedef const char *(*Setter)(Context *cx, const char *value, void *member);

static const char *set_string(Context *cx, const char *value, void *member)
{
    *(const char **)member = value;
    return NULL;
}

static const char *set_choice(Context *cx, const char *value, void *member)
{
    bool yes;
    if (strcasecmp(value, "auto") == 0)
        *(Choice *)member = CHOICE_INFER;
    else if (bool_parse(text_of(value), &yes))
        *(Choice *)member = yes ? CHOICE_YES : CHOICE_NO;
    else
        return "true or false";
    return NULL;
}

static const char *set_character(Context *cx, const char *value, void *member)
{
    if (strcmp(value, "\\t") == 0)
        value = "\t";
    *(char *)member = value[0];
    return strlen(value) == 1 && value[0] != '\n' && value[0] != '\r' ? NULL : "a single one-byte character";
}

static const char *set_quote(Context *cx, const char *value, void *member)
{
    CONTAINER_OF(member, ReadOptions, quote)->no_quote = !value[0];
    return value[0] ? set_character(cx, value, member) : NULL;
}

static const char *set_decimal(Context *cx, const char *value, void *member)
{
    *(char *)member = value[0];
    return strcmp(value, ".") == 0 || strcmp(value, ",") == 0 ? NULL : "'.' or ','";
}

static const char *set_count(Context *cx, const char *value, void *member)
{
    return int_parse(text_of(value), member) == PARSE_OK && *(int64_t *)member >= 0 ? NULL : "a number of lines";
}

static const char *set_row_count(Context *cx, const char *value, void *member)
{
    enum { MOST_ROWS = 50 }; /* they must lie among the lines that are sniffed */
    return !set_count(cx, value, member) && *(int64_t *)member <= MOST_ROWS ? NULL : "a number of rows, up to 50";
}

static const char *set_pattern(Context *cx, const char *value, void *member)
{
    *(const char **)member = value;
    return date_pattern_is_valid(value) ? NULL : "a pattern such as 'dd/MM/yyyy' or 'yyyy-MM-dd HH:mm:ss'";
}

static const char *set_compression(Context *cx, const char *value, void *member)
{
    return compression_named(value, member) ? NULL : "none, gzip or zstd";
}

static const char *set_encoding(Context *cx, const char *value, void *member)
{
    return encoding_named(cx, value, member) ? NULL : "the name of a character set, such as 'windows-1252'";
}

static const char *set_mode(Context *cx, const char *value, void *member)
{
    static const char *const names[] = {
        [MODE_FAILFAST] = "failfast", [MODE_PERMISSIVE] = "permissive", [MODE_DROPMALFORMED] = "dropmalformed"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcasecmp(value, names[i]) == 0) {
            *(ReadMode *)member = (ReadMode)i;
            return NULL;
        }
    }
    return "failfast, permissive or dropmalformed";
}

/* For Spark's options that ask for what is always done. */
static const char *set_nothing(Context *cx, const char *value, void *member)
{
    Choice choice;
    return set_choice(cx, value, &choice);
}

typedef struct OptionRule {
    const char *names[3]; /* ours, then others' */
    const char *formats;  /* NULL for all */
    Setter set;
    size_t member;
} OptionRule;

#define MEMBER(name) offsetof(ReadOptions, name)
static const OptionRule rules[] = {
    {{"path"}, NULL, set_string, MEMBER(path)},
    {{"filename"}, NULL, set_choice, MEMBER(filename)},
    {{"partitions", "hive_partitioning"}, NULL, set_choice, MEMBER(partitions)},
    {{"header"}, "csv", set_choice, MEMBER(header)},
    {{"delimiter", "sep", "delim"}, "csv", set_character, MEMBER(delimiter)},
    {{"quote"}, "csv", set_quote, MEMBER(quote)},
    {{"escape"}, "csv", set_character, MEMBER(escape)},
    {{"comment"}, "csv", set_character, MEMBER(comment)},
    {{"skip"}, "csv", set_count, MEMBER(skip)},
    {{"skip_after_header"}, "csv", set_row_count, MEMBER(skip_after_header)},
    {{"skip_spaces", "ignoreleadingwhitespace"}, "csv", set_choice, MEMBER(skip_spaces)},
    {{"skip_empty_rows"}, "csv", set_choice, MEMBER(skip_empty_rows)},
    {{"null", "nullvalue", "nullstr"}, "csv", set_string, MEMBER(spelling.null)},
    {{"decimal"}, "csv", set_decimal, MEMBER(spelling.decimal)},
    {{"inferschema"}, "csv", set_choice, MEMBER(infer_types)},
    {{"dateformat"}, "csv json", set_pattern, MEMBER(spelling.date_format)},
    {{"timestampformat"}, "csv json", set_pattern, MEMBER(spelling.timestamp_format)},
    {{"compression"}, "csv json", set_compression, MEMBER(compression)},
    {{"encoding", "charset"}, "csv json", set_encoding, MEMBER(encoding)},
    {{"mode"}, "csv json", set_mode, MEMBER(mode)},
    {{"multiline"}, "csv json", set_nothing},
    {{"mergeschema"}, "parquet", set_nothing},
};

static const OptionRule *find_rule(Context *cx, const char *format_name, const SourceOption *option)
{
    NearestName nearest = {.wanted = option->name};
    for (const OptionRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        for (size_t i = 0; i < COUNT_OF(rule->names) && rule->names[i]; i++) {
            if (rule->formats && !strstr(rule->formats, format_name))
                break;
            if (strcasecmp(option->name, rule->names[i]) == 0)
                return rule;
            nearest_name_offer(&nearest, rule->names[i]);
        }
    }
    (void)error_set(cx, SQLSTATE_SYNTAX_ERROR, .position = option->position,
                    .message = format(cx, "unknown %s option \"%s\"", format_name, option->name),
                    .hint = nearest.best ? format(cx, "Perhaps you meant \"%s\".", nearest.best) : NULL);
    return NULL;
}

bool read_options_parse(Context *cx, const char *format_name, SourceOptions given, ReadOptions *options)
{
    *options = (ReadOptions){
        .quote = '"', .skip = -1, .skip_after_header = -1, .spelling.is_exact = strcmp(format_name, "json") == 0};
    bool seen[COUNT_OF(rules)] = {0};
    for (size_t i = 0; i < given.count; i++) {
        const SourceOption *option = &given.items[i];
        const OptionRule *rule = find_rule(cx, format_name, option);
        if (!rule)
            return false;
        if (seen[rule - rules])
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option->position, "option \"%s\" is given twice", rule->names[0]);
        seen[rule - rules] = true;
        if (!option->value && rule->set != set_choice)
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option->position, "option \"%s\" needs a value", option->name);
        const char *expected = rule->set(cx, option->value ? option->value : "true", (char *)options + rule->member);
        if (expected)
            return error_set(cx, SQLSTATE_INVALID_PARAMETER_VALUE, .position = option->position,
                             .message =
                                 format(cx, "invalid value for option \"%s\": \"%s\"", option->name, option->value),
                             .hint = format(cx, "Give %s.", expected));
    }
    if (options->delimiter && options->delimiter == options->quote && !options->no_quote)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "the delimiter and the quote must be different");
    return true;
}

const SourceOption *source_options_path(SourceOptions given)
{
    for (size_t i = 0; i < given.count; i++)
        if (strcasecmp(given.items[i].name, "path") == 0 && given.items[i].value)
            return &given.items[i];
    return NULL;
}
