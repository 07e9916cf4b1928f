#include "engine/sources/copy.h"
#include "engine/types/methods.h"
#include "engine/types/number_text.h"
#include <strings.h>

typedef enum {
    OPTION_FORMAT,
    OPTION_FREEZE,
    OPTION_DELIMITER,
    OPTION_NULL,
    OPTION_DEFAULT,
    OPTION_HEADER,
    OPTION_QUOTE,
    OPTION_ESCAPE,
    OPTION_FORCE_QUOTE,
    OPTION_FORCE_NOT_NULL,
    OPTION_FORCE_NULL,
    OPTION_ON_ERROR,
    OPTION_REJECT_LIMIT,
    OPTION_ENCODING,
    OPTION_LOG_VERBOSITY,
    OPTION_COMPRESSION,
    OPTION_COUNT
} CopyOption;

enum { IN_CSV = 1 << COPY_CSV, IN_TEXTS = IN_CSV | 1 << COPY_TEXT, IN_ANY = 0xff };
enum { FOR_FROM = 1 << COPY_FROM, FOR_TO = 1 << COPY_TO, FOR_BOTH = FOR_FROM | FOR_TO };

/* Where each option may be used, and the SQLSTATEs for a wrong format and a wrong direction. */
static const struct {
    const char *name;
    unsigned formats, directions;
    const char *wrong_format, *wrong_direction;
} rules[OPTION_COUNT] = {
    [OPTION_FORMAT] = {"format", IN_ANY, FOR_BOTH},
    [OPTION_FREEZE] = {"freeze", IN_ANY, FOR_BOTH},
    [OPTION_DELIMITER] = {"delimiter", IN_TEXTS, FOR_BOTH, SQLSTATE_SYNTAX_ERROR},
    [OPTION_NULL] = {"null", IN_TEXTS, FOR_BOTH, SQLSTATE_SYNTAX_ERROR},
    [OPTION_DEFAULT] = {"default", IN_TEXTS, FOR_FROM, SQLSTATE_SYNTAX_ERROR, SQLSTATE_FEATURE_NOT_SUPPORTED},
    [OPTION_HEADER] = {"header", IN_ANY, FOR_BOTH},
    [OPTION_QUOTE] = {"quote", IN_CSV, FOR_BOTH, SQLSTATE_FEATURE_NOT_SUPPORTED},
    [OPTION_ESCAPE] = {"escape", IN_CSV, FOR_BOTH, SQLSTATE_FEATURE_NOT_SUPPORTED},
    [OPTION_FORCE_QUOTE] = {"force_quote", IN_CSV, FOR_TO, SQLSTATE_FEATURE_NOT_SUPPORTED,
                            SQLSTATE_FEATURE_NOT_SUPPORTED},
    [OPTION_FORCE_NOT_NULL] = {"force_not_null", IN_CSV, FOR_FROM, SQLSTATE_FEATURE_NOT_SUPPORTED,
                               SQLSTATE_INVALID_PARAMETER_VALUE},
    [OPTION_FORCE_NULL] = {"force_null", IN_CSV, FOR_FROM, SQLSTATE_FEATURE_NOT_SUPPORTED,
                           SQLSTATE_INVALID_PARAMETER_VALUE},
    [OPTION_ON_ERROR] = {"on_error", IN_ANY, FOR_FROM, NULL, SQLSTATE_INVALID_PARAMETER_VALUE},
    [OPTION_REJECT_LIMIT] = {"reject_limit", IN_ANY, FOR_BOTH},
    [OPTION_ENCODING] = {"encoding", IN_ANY, FOR_BOTH},
    [OPTION_LOG_VERBOSITY] = {"log_verbosity", IN_ANY, FOR_BOTH},
    [OPTION_COMPRESSION] = {"compression", IN_ANY, FOR_TO, NULL, SQLSTATE_INVALID_PARAMETER_VALUE},
};

static const char *const format_names[] = {"text", "csv", "binary", "json", "parquet", NULL};

typedef const SourceOption *Given[OPTION_COUNT];

static bool collect(Context *cx, SourceOptions options, Given given)
{
    for (size_t i = 0; i < options.count; i++) {
        const SourceOption *option = &options.items[i];
        CopyOption which = 0;
        while (which < OPTION_COUNT && strcmp(option->name, rules[which].name) != 0)
            which++;
        if (which == OPTION_COUNT)
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option->position, "option \"%s\" not recognized", option->name);
        if (given[which])
            return fail_at(cx, SQLSTATE_SYNTAX_ERROR, option->position, "conflicting or redundant options");
        bool takes_columns = which >= OPTION_FORCE_QUOTE && which <= OPTION_FORCE_NULL;
        if (takes_columns && !option->columns.count && !(option->value && strcmp(option->value, "*") == 0))
            return fail_at(cx, SQLSTATE_INVALID_PARAMETER_VALUE, option->position,
                           "argument to option \"%s\" must be a list of column names", option->name);
        if (!option->value && !takes_columns && which != OPTION_HEADER && which != OPTION_FREEZE)
            return fail(cx, SQLSTATE_SYNTAX_ERROR, "%s requires a parameter", option->name);
        given[which] = option;
    }
    return true;
}

/* Sets *choice to the place of the option's value among the words, or to 0 if it is not given. */
static bool choose(Context *cx, const SourceOption *option, const char *const *words, int *choice)
{
    for (*choice = 0; option && words[*choice]; ++*choice)
        if (strcasecmp(option->value, words[*choice]) == 0)
            return true;
    return !option || fail_at(cx, SQLSTATE_INVALID_PARAMETER_VALUE, option->position, "COPY %s \"%s\" not recognized",
                              option->name, option->value);
}

static bool read_boolean(Context *cx, const SourceOption *option, bool *value)
{
    *value = option != NULL;
    return !option || !option->value || bool_parse(text_of(option->value), value) ||
           fail(cx, SQLSTATE_SYNTAX_ERROR, "%s requires a Boolean value", option->name);
}

static bool check_places(Context *cx, Given given, CopyFormat format, CopyDirection direction)
{
    for (CopyOption which = 0; which < OPTION_COUNT; which++) {
        if (given[which] && !(rules[which].formats & 1U << format))
            return fail(cx, rules[which].wrong_format, "COPY option \"%s\" cannot be used in the %s format",
                        rules[which].name, format_names[format]);
        if (given[which] && !(rules[which].directions & 1U << direction))
            return fail(cx, rules[which].wrong_direction, "COPY option \"%s\" cannot be used with COPY %s",
                        rules[which].name, direction == COPY_FROM ? "FROM" : "TO");
    }
    return true;
}

static bool read_header(Context *cx, Given given, CopyDirection direction, CopyOptions *options)
{
    const SourceOption *header = given[OPTION_HEADER];
    bool freeze;
    options->header = options->match_header = header && header->value && strcasecmp(header->value, "match") == 0;
    if ((!options->header && !read_boolean(cx, header, &options->header)) ||
        !read_boolean(cx, given[OPTION_FREEZE], &freeze))
        return false;
    if (options->match_header && direction == COPY_TO)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot use \"match\" with HEADER in COPY TO");
    if (options->header && options->format > COPY_CSV)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "cannot specify HEADER in the %s format",
                    format_names[options->format]);
    return !freeze || direction == COPY_FROM ||
           fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "COPY FREEZE cannot be used with COPY TO");
}

static bool read_character(Context *cx, const SourceOption *option, char usual, char *character)
{
    *character = option ? option->value[0] : usual;
    return !option || strlen(option->value) == 1 ||
           fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED, "COPY %s must be a single one-byte character", option->name);
}

/* The text that stands for NULL, or for a default, must be able to be a field. */
static bool check_marker(Context *cx, const CopyOptions *options, const char *marker, const char *name,
                         const char *clash)
{
    if (strpbrk(marker, "\r\n"))
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE,
                    "COPY %s representation cannot use newline or carriage return", name);
    if (strchr(marker, options->delimiter))
        return fail(cx, clash, "COPY delimiter character must not appear in the %s specification", name);
    if (options->quote && strchr(marker, options->quote))
        return fail(cx, clash, "CSV quote character must not appear in the %s specification", name);
    return true;
}

static bool read_punctuation(Context *cx, Given given, CopyOptions *options)
{
    bool is_csv = options->format == COPY_CSV;
    if (!read_character(cx, given[OPTION_DELIMITER], is_csv ? ',' : '\t', &options->delimiter) ||
        !read_character(cx, given[OPTION_QUOTE], is_csv ? '"' : '\0', &options->quote) ||
        !read_character(cx, given[OPTION_ESCAPE], is_csv ? options->quote : '\\', &options->escape))
        return false;
    if (strchr(is_csv ? "\r\n" : "\r\n\\.abcdefghijklmnopqrstuvwxyz0123456789", options->delimiter))
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "COPY delimiter cannot be \"%c\"", options->delimiter);
    if (options->delimiter == options->quote)
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "COPY delimiter and quote must be different");
    const char *null = given[OPTION_NULL] ? arena_string(cx->arena, given[OPTION_NULL]->value) : is_csv ? "" : "\\N";
    options->null = text_of(null);
    if (!check_marker(cx, options, null, "NULL", SQLSTATE_INVALID_PARAMETER_VALUE))
        return false;
    if (!given[OPTION_DEFAULT])
        return true;
    options->default_marker = arena_string(cx->arena, given[OPTION_DEFAULT]->value);
    if (strcmp(options->default_marker, null) == 0)
        return fail(cx, SQLSTATE_FEATURE_NOT_SUPPORTED,
                    "NULL specification and DEFAULT specification cannot be the same");
    return check_marker(cx, options, options->default_marker, "DEFAULT", SQLSTATE_FEATURE_NOT_SUPPORTED);
}

static bool read_columns(Context *cx, const SourceOption *option, FieldList columns, const bool **flags)
{
    bool *named = NEW_ARRAY(cx->arena, bool, columns.count);
    *flags = memset(named, option && !option->columns.count, columns.count);
    for (size_t i = 0; option && i < option->columns.count; i++) {
        size_t column = 0;
        while (column < columns.count && strcmp(columns.items[column].name, option->columns.items[i]) != 0)
            column++;
        if (column == columns.count)
            return fail(cx, SQLSTATE_INVALID_COLUMN_REFERENCE, "%s column \"%s\" not referenced by COPY", option->name,
                        option->columns.items[i]);
        named[column] = true;
    }
    return true;
}

static bool read_error_handling(Context *cx, Given given, CopyOptions *options)
{
    int on_error, verbosity;
    if (!choose(cx, given[OPTION_ON_ERROR], (const char *const[]){"stop", "ignore", NULL}, &on_error) ||
        !choose(cx, given[OPTION_LOG_VERBOSITY], (const char *const[]){"default", "verbose", "silent", NULL},
                &verbosity))
        return false;
    options->skip_bad_rows = on_error;
    options->verbosity = verbosity;
    if (options->skip_bad_rows && options->format > COPY_CSV)
        return fail(cx, SQLSTATE_SYNTAX_ERROR, "only ON_ERROR STOP is allowed in the %s format",
                    format_names[options->format]);
    const SourceOption *limit = given[OPTION_REJECT_LIMIT];
    if (limit && (int_parse(text_of(limit->value), &options->reject_limit) != PARSE_OK || options->reject_limit <= 0))
        return fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "REJECT_LIMIT (%s) must be greater than zero", limit->value);
    return !limit || options->skip_bad_rows ||
           fail(cx, SQLSTATE_INVALID_PARAMETER_VALUE, "COPY REJECT_LIMIT requires ON_ERROR to be set to IGNORE");
}

static bool read_encodings(Context *cx, Given given, CopyOptions *options)
{
    const SourceOption *encoding = given[OPTION_ENCODING], *compression = given[OPTION_COMPRESSION];
    const Charset *charset = encoding ? charset_by_name(encoding->value) : NULL;
    if (encoding && !charset)
        return fail_at(cx, SQLSTATE_INVALID_PARAMETER_VALUE, encoding->position,
                       "argument to option \"encoding\" must be a valid encoding name");
    if (charset && charset->iconv)
        *(options->format == COPY_BINARY ? &options->binary_charset : &options->charset) = charset;
    options->compression = compression ? arena_string(cx->arena, compression->value) : NULL;
    return true;
}

bool copy_options_parse(Context *cx, SourceOptions list, CopyDirection direction, FieldList columns,
                        CopyOptions *options)
{
    Given given = {0};
    int format;
    if (!collect(cx, list, given) || !choose(cx, given[OPTION_FORMAT], format_names, &format))
        return false;
    *options = (CopyOptions){(CopyFormat)format, columns};
    return check_places(cx, given, options->format, direction) && read_header(cx, given, direction, options) &&
           read_punctuation(cx, given, options) && read_error_handling(cx, given, options) &&
           read_encodings(cx, given, options) &&
           read_columns(cx, given[OPTION_FORCE_QUOTE], columns, &options->force_quote) &&
           read_columns(cx, given[OPTION_FORCE_NOT_NULL], columns, &options->force_not_null) &&
           read_columns(cx, given[OPTION_FORCE_NULL], columns, &options->force_null);
}
