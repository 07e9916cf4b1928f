/* The types that travel, and how values and names are written. Whatever a user wrote stays inside its quotes. */
#include "engine/spark/terms.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_NAME = 24, TYPMOD_OFFSET = 4 };

static const SparkType types[] = {
    {&type_bool, "BOOLEAN", 'B', SPARK_COMPUTES},
    {&type_int2, "SMALLINT", 'I', SPARK_COMPUTES, " tinyint "},
    {&type_int4, "INT", 'I', SPARK_COMPUTES},
    {&type_int8, "BIGINT", 'L', SPARK_COMPUTES},
    {&type_numeric, "DECIMAL", 'N', SPARK_COMPUTES},
    {&type_float4, "FLOAT", 'R', SPARK_COMPUTES | SPARK_EQUALS_DIFFER},
    {&type_float8, "DOUBLE", 'F', SPARK_COMPUTES | SPARK_EQUALS_DIFFER},
    {&type_text, "STRING", 'T', SPARK_COMPUTES},
    {&type_varchar, "STRING", 'T', SPARK_COMPUTES, " varchar "},
    {&type_unknown, "STRING", 'T', SPARK_COMPUTES},
    {&type_bpchar, "STRING", 'C', SPARK_COMPUTES | SPARK_EQUALS_DIFFER, " char "},
    {&type_bytea, "BINARY", 'Y', SPARK_COMPUTES},
    {&type_date, "DATE", 'D', SPARK_COMPUTES},
    {&type_timestamp, "TIMESTAMP_NTZ", 'S', SPARK_COMPUTES},
    {&type_timestamptz, "TIMESTAMP_LTZ", 'Z', SPARK_COMPUTES, " timestamp "},
    {&type_time, "TIME", '?'},
    {&type_interval, "INTERVAL", '?'},
    {&type_jsonb, "STRING", '?', 0, " struct map array variant "}, /* as JSON text */
};

const SparkType *spark_type(const Type *type)
{
    static const SparkType array = {NULL, "ARRAY", '?'};
    if (type->element)
        return spark_type_has(type->element, SPARK_COMPUTES) ? &array : NULL;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type)
            return &types[i];
    return NULL;
}

bool spark_type_has(const Type *type, SparkTypeFlags flags)
{
    return spark_type(type) && (spark_type(type)->flags & flags) == flags;
}

const char *spark_type_name(Context *cx, const Term *term)
{
    return term->type == &type_numeric ? format(cx, "DECIMAL(%d,%d)", MAX(1, term->digits + term->scale), term->scale)
                                       : spark_type(term->type)->name;
}

static Field scalar_field(Context *cx, const char *name, const char *described)
{
    Text word = {described, strcspn(described, "(<> ")};
    const char *listed = format(cx, " %.*s ", TEXT_ARGS(word));
    Field field = {name, .typmod = NO_TYPMOD};
    for (size_t i = 0; !field.type && i < COUNT_OF(types); i++)
        if (text_is_word(word, types[i].name) || (types[i].aliases && strstr(types[i].aliases, listed)))
            field.type = types[i].type;
    char *rest = (char *)described + word.length;
    if (field.type == &type_interval && !*rest)
        field.type = NULL; /* the kind that mixes months with days, which no table stores */
    long size = *rest == '(' ? strtol(rest + 1, &rest, 10) : 0, scale = *rest == ',' ? strtol(rest + 1, &rest, 10) : 0;
    if (field.type == &type_numeric && (size < 1 || size > SPARK_MOST_DIGITS || scale < 0 || scale > size))
        field.type = NULL;
    else if (field.type == &type_numeric)
        field.typmod = numeric_typmod((int)size, (int)scale);
    else if ((field.type == &type_varchar || field.type == &type_bpchar) && size > 0 && size <= TEXT_MAX_LENGTH)
        field.typmod = (int32_t)size + TYPMOD_OFFSET;
    return field;
}

/* As in Parquet files, lists of scalars are arrays, and other nesting is jsonb. */
Field spark_field(Context *cx, const char *name, const char *described)
{
    static const char list[] = "array<";
    Field field = scalar_field(cx, name, described);
    Field element =
        strncmp(described, list, strlen(list)) == 0 ? scalar_field(cx, name, described + strlen(list)) : (Field){0};
    if (element.type && spark_type_has(element.type, SPARK_COMPUTES))
        return (Field){name, element.type->array, element.typmod};
    return field.type ? field : (Field){name, &type_text, NO_TYPMOD};
}

Term term_of_field(const Field *field)
{
    Term term = {.type = field->type};
    if ((field->type == &type_numeric || field->type->element == &type_numeric) && field->typmod != NO_TYPMOD) {
        term.scale = numeric_typmod_scale(field->typmod);
        term.digits = numeric_typmod_precision(field->typmod) - term.scale;
    }
    return term;
}

/* Spark would replace ${name} even inside quotes, so the dollar sign is escaped too. */
const char *spark_string(Context *cx, Text text)
{
    Buffer out = {cx->arena};
    buffer_add_char(&out, '\'');
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || strchr("'\\$\x7f", byte))
            buffer_printf(&out, "\\u%04x", byte);
        else
            buffer_add_char(&out, (char)byte);
    }
    buffer_add_char(&out, '\'');
    return buffer_string(&out);
}

const char *spark_identifier(Context *cx, const char *name)
{
    Buffer out = {cx->arena};
    buffer_add_char(&out, '`');
    for (; *name; name++)
        buffer_add(&out, *name == '`' ? "``" : name, 1 + (*name == '`'));
    buffer_add_char(&out, '`');
    return buffer_string(&out);
}

const char *translation_name(Translation *t, const char *like)
{
    int length = 0;
    while (length < LONGEST_NAME && (isalpha((unsigned char)like[length]) || like[length] == '_'))
        length++;
    return format(t->cx, "%.*s_%u", length, like, ++t->last_name);
}

const char *strings_joined(Context *cx, Strings strings, const char *separator)
{
    Buffer out = {cx->arena};
    for (size_t i = 0; i < strings.count; i++)
        buffer_printf(&out, "%s%s", i ? separator : "", strings.items[i]);
    return buffer_string(&out);
}

static const char *numeric_literal(Context *cx, Numeric numeric, Term *term)
{
    term->scale = numeric_scale(numeric);
    term->digits = numeric_is_finite(numeric) ? MAX(0, numeric_exponent(numeric) + 1) : SPARK_MOST_DIGITS + 1;
    if (term->digits + term->scale > SPARK_MOST_DIGITS)
        return NULL;
    Buffer digits = {cx->arena};
    numeric_print(numeric, &digits);
    return format(cx, numeric_sign(numeric) < 0 ? "(%sBD)" : "%sBD", buffer_string(&digits));
}

static const char *float_literal(Context *cx, double real, const char *type)
{
    const char *text = isnan(real)   ? "NaN"
                       : isinf(real) ? (real < 0 ? "-Infinity" : "Infinity")
                                     : format(cx, "%.17g", real);
    return format(cx, "CAST('%s' AS %s)", text, type);
}

/* Spark's literals have years of four digits. */
static const char *time_literal(Context *cx, const Type *type, int64_t value)
{
    int64_t date = type == &type_date ? value : floor_divide(value, MICROS_PER_DAY);
    if (date < date_from_civil(1, 1, 1) || date > date_from_civil(9999, 12, 31))
        return NULL;
    CivilDate day = civil_from_date(date);
    int64_t time = floor_modulo(value, MICROS_PER_DAY);
    const char *clock =
        format(cx, " %02d:%02d:%02d.%06d", (int)(time / MICROS_PER_HOUR), (int)(time / MICROS_PER_MINUTE % 60),
               (int)(time / MICROS_PER_SECOND % 60), (int)(time % MICROS_PER_SECOND));
    return format(cx, "%s'%04d-%02d-%02d%s'", spark_type(type)->name, day.year, day.month, day.day,
                  type == &type_date ? "" : clock);
}

static const char *binary_literal(Context *cx, Text bytes)
{
    Buffer out = {cx->arena};
    for (size_t i = 0; i < bytes.length; i++)
        buffer_printf(&out, "%02x", (unsigned char)bytes.data[i]);
    return format(cx, "X'%s'", buffer_string(&out));
}

static const char *literal(Context *cx, Value value, Term *term)
{
    const Type *type = term->type;
    switch (spark_type(type)->letter) {
    case 'B':
        return value.integer ? "true" : "false";
    case 'I':
    case 'L':
        return format(cx, value.integer < 0 ? "(%" PRId64 "%s)" : "%" PRId64 "%s", value.integer,
                      type == &type_int2   ? "S"
                      : type == &type_int8 ? "L"
                                           : "");
    case 'N':
        return numeric_literal(cx, value.numeric, term);
    case 'R':
    case 'F':
        return float_literal(cx, value.real, spark_type(type)->name);
    case 'T':
    case 'C':
        return spark_string(cx, value.text);
    case 'Y':
        return binary_literal(cx, value.text);
    default:
        return time_literal(cx, type, value.integer);
    }
}

bool term_of_value(Context *cx, const Type *type, Datum datum, Term *term)
{
    *term = (Term){.type = type, .digits = 1, .is_null = datum.is_null};
    if (!spark_type_has(type, SPARK_COMPUTES))
        return false;
    term->sql =
        datum.is_null ? format(cx, "CAST(NULL AS %s)", spark_type_name(cx, term)) : literal(cx, datum.value, term);
    return term->sql != NULL;
}
