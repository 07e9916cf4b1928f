/* The one table of the operators, functions, casts and aggregates that travel, and of how Spark spells each.
 * A row is here only if Spark gives the same value for every input, or else raises an error. */
#include "engine/functions/services.h"
#include "engine/spark/terms.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/zone.h"
#include <inttypes.h>
#include <math.h>

enum { MOST_DAYS_ADDED = 365 * 1000 };

typedef struct Site {
    Translation *t;
    const Expr *call;
    Terms args;
    const char *over;
    Term *result;
} Site;

typedef enum {
    DOUBTFUL = 1 << 0, /* see Translation */
    UNSTEADY = 1 << 1, /* depends on the order of rows, which two runs need not share */
    /* Spark's floats overflow to infinity, with no error. That, or a NaN made of it, reaches the end of a computation,
     * so only the last step is checked. A doubt, since the infinity may have been in the data. */
    CHECKED = 1 << 2 | DOUBTFUL,
    CHOOSES = 1 << 3, /* the result is the first argument that equals it */
} RowFlags;

typedef struct Row {
    const char *names; /* between blanks: an operator goes by its symbol, and a cast by "::" */
    /* A letter of values.c for each argument, and after '>' for the result. 'i' is any integer, 'f' any float, '=' any
     * type that Spark computes with and '*' any at all; 'V' is a constant interval, and '+' repeats the last. A call
     * with a 'Z' travels only when the session is in UTC, like Spark's. */
    const char *signature;
    /* $1 is an argument, @1 the same unchecked, #1 the scale that it shows, $* all of them, $T the result's type,
     * $D the word DISTINCT where the call has it, and $W its OVER clause. */
    const char *sql;
    const char *shown;           /* of a numeric result, where the scales of the arguments vary */
    bool (*prepare)(Site *site); /* optional: shapes a numeric result, or says that this call cannot travel */
    RowFlags flags;
    const char *unit; /* optional: the first argument is this constant */
} Row;

/* Conditions on arguments. */

static bool constant_between(const Site *site, size_t at, int64_t least, int64_t most, int64_t *integer)
{
    Datum value;
    if (!constant_value(site->t->cx, site->call->args.items[at], &value) || value.is_null)
        return false;
    *integer = value.value.integer;
    return *integer >= least && *integer <= most;
}

/* Spark counts other positions from the end, and takes a negative length for none. */
static bool counts_forward(Site *site)
{
    int64_t count;
    for (size_t i = 0; i < site->args.count; i++)
        if (type_is_integer(site->args.items[i].type) && (i || site->args.count == 1) &&
            !constant_between(site, i, 1, INT32_MAX / 2, &count))
            return false;
    return true;
}

/* False for an empty one too. */
static bool constant_text(const Site *site, size_t at, Text *text)
{
    Datum value;
    if (!constant_value(site->t->cx, site->call->args.items[at], &value))
        return false;
    *text = value.value.text;
    return text->length > 0;
}

static bool splits(Site *site)
{
    Text separator;
    return constant_text(site, 1, &separator) && counts_forward(site);
}

/* Then the result is in range, for any date that people keep. */
static bool adds_few_days(Site *site)
{
    int64_t days;
    return constant_between(site, 1, -MOST_DAYS_ADDED, MOST_DAYS_ADDED, &days);
}

static bool names_utc(Site *site)
{
    Text zone;
    return constant_text(site, 2, &zone) && text_is_word(zone, "utc");
}

/* Spark lets a backslash escape only the wildcards and itself. */
static bool has_plain_pattern(Site *site)
{
    Text pattern;
    if (!constant_text(site, 1, &pattern))
        return false;
    for (size_t i = 0; i < pattern.length; i++)
        if (pattern.data[i] == '\\' && (++i == pattern.length || !strchr("%_\\", pattern.data[i])))
            return false;
    return true;
}

/* Shapes of numeric results. The first five follow Spark's own rules, so they need no cast. */

static bool like_first(Site *site)
{
    return term_set_shape(site->t, site->result, site->args.items[0].digits, site->args.items[0].scale);
}

static bool like_sum(Site *site)
{
    const Term *a = &site->args.items[0], *b = &site->args.items[1];
    return term_set_shape(site->t, site->result, MAX(a->digits, b->digits) + 1, MAX(a->scale, b->scale));
}

static bool like_product(Site *site)
{
    const Term *a = &site->args.items[0], *b = &site->args.items[1];
    return term_set_shape(site->t, site->result, a->digits + b->digits + 1, a->scale + b->scale);
}

static bool like_remainder(Site *site)
{
    const Term *a = &site->args.items[0], *b = &site->args.items[1];
    return a->digits + b->scale <= SPARK_MOST_DIGITS &&
           term_set_shape(site->t, site->result, MIN(a->digits, b->digits), MAX(a->scale, b->scale));
}

static bool like_total(Site *site)
{
    enum { DIGITS_OF_ROWS = 10 };
    return term_set_shape(site->t, site->result, site->args.items[0].digits + DIGITS_OF_ROWS,
                          site->args.items[0].scale);
}

static bool like_any(Site *site)
{
    return terms_align(site->t, site->args, site->result);
}

static bool like_integer(Site *site)
{
    const Type *type = site->args.items[0].type;
    return term_set_shape(site->t, site->result, type == &type_int8 ? 20 : type == &type_int2 ? 5 : 10, 0);
}

static bool like_wide_total(Site *site)
{
    return term_set_shape(site->t, site->result, 30, 0);
}

static bool like_seconds(Site *site)
{
    return term_set_shape(site->t, site->result, 21, 6);
}

static bool like_rounded(Site *site)
{
    int64_t places = 0;
    return (site->args.count == 1 || constant_between(site, 1, 0, SPARK_MOST_DIGITS, &places)) &&
           term_set_shape(site->t, site->result, site->args.items[0].digits + 1, (int)places);
}

static bool like_declared(Site *site)
{
    *site->result = term_of_field(&(Field){.type = &type_numeric, .typmod = site->call->typmod});
    const Term *shape = site->result;
    return site->call->typmod != NO_TYPMOD && shape->scale >= 0 && shape->digits >= 0 &&
           shape->digits + shape->scale <= SPARK_MOST_DIGITS;
}

static bool divides(Site *site)
{
    /* Spark allows no subquery inside the functions that the division is written with. */
    return !(site->call->traits & EXPR_HAS_SUBQUERY) &&
           term_divide(site->t, &site->args.items[0], &site->args.items[1], site->result);
}

static bool shifts(Site *site)
{
    int64_t rows;
    return constant_between(site, 1, 0, INT32_MAX / 2, &rows) && like_first(site);
}

/* Spark maps two capitals by their context, and some small letters to several capitals. */
#define LOWER(text) "lower(translate(" text ", 'İΣ', 'iσ'))"
#define UPPER "IF(length(upper($1)) <> length($1), raise_error('special casing'), upper($1))"
#define FLOOR(real) "IF(rint(" real ") > " real ", rint(" real ") - 1, rint(" real "))"
#define DATE_OF(days) "date_from_unix_date(" days ")"
#define CHECKED_DATE(days) "IF(" days " NOT BETWEEN -2440588 AND 2145042905, raise_error('no date'), " DATE_OF(days) ")"
#define IS_MINUS_ZERO(real) real " = 0 AND pow(" real ", -1) < 0"
#define FIELD(name, sql)                                                                          \
    {                                                                                             \
        " extract date_part ", "Td", "CAST(" sql " AS $T)", .prepare = like_integer, .unit = name \
    }
#define TRUNCATE(name)                                                               \
    {                                                                                \
        " date_trunc ", "Td", "CAST(date_trunc('" name "', $2) AS $T)", .unit = name \
    }

static const Row rows[] = {
    /* Integers. Spark's `/` would give a fraction. */
    {" + ", "ii", "($1 + $2)"},
    {" - ", "ii", "($1 - $2)"},
    {" * ", "ii", "($1 * $2)"},
    {" / ", "ii", "CAST($1 div $2 AS $T)"},
    {" % mod ", "ii", "($1 % $2)"},
    {" & ", "ii", "($1 & $2)"},
    {" | ", "ii", "($1 | $2)"},
    {" # ", "ii", "($1 ^ $2)"},
    {" - ", "i", "(- $1)"},
    {" @ abs ", "i", "abs($1)"},

    /* Numerics. Spark's own negation rounds to 34 digits. */
    {" + ", "NN", "($1 + $2)", "greatest(#1, #2)", like_sum},
    {" - ", "NN", "($1 - $2)", "greatest(#1, #2)", like_sum},
    {" * ", "NN", "($1 * $2)", "(#1 + #2)", like_product},
    {" / mean ", "NN", .prepare = divides},
    {" % mod ", "NN", "($1 % $2)", "greatest(#1, #2)", like_remainder},
    {" - ", "N", "CAST(0 - $1 AS $T)", "#1", like_first},
    {" @ abs ", "N", "CAST(IF($1 < 0, 0 - $1, $1) AS $T)", "#1", like_first},
    {" round ", "N", "CAST(round($1) AS $T)", .prepare = like_rounded},
    {" round ", "NI", "CAST($1 AS $T)", .prepare = like_rounded},
    {" floor ", "N", "CAST(floor($1) AS $T)", .prepare = like_rounded},
    {" ceil ceiling ", "N", "CAST(ceil($1) AS $T)", .prepare = like_rounded},

    /* Floats. */
    {" + ", "ff>F", "(@1 + @2)", .flags = CHECKED},
    {" - ", "ff>F", "(@1 - @2)", .flags = CHECKED},
    {" * ", "ff>F", "(@1 * @2)", .flags = CHECKED},
    {" / ", "ff>F", "(@1 / $2)", .flags = CHECKED},
    {" - ", "F", "(- $1)"},
    {" @ abs ", "F", "abs($1)"},
    {" round ", "F", "rint($1)"},
    {" floor ", "F", FLOOR("$1")},
    {" ceil ceiling ", "F", "(- " FLOOR("(- $1)") ")"},

    /* Text, which both compare by code point. */
    {" || ", "TT", "concat($1, $2)"},
    {" || ", "Ti", "concat($1, string($2))"},
    {" || ", "iT", "concat(string($1), $2)"},
    {" concat ", "T+", "concat_ws('', $*)"},
    {" ~~ ", "TT", "($1 LIKE $2)", .prepare = has_plain_pattern},
    {" ~~ ", "CT", "($1 LIKE $2)", .prepare = has_plain_pattern},
    {" !~~ ", "TT", "($1 NOT LIKE $2)", .prepare = has_plain_pattern},
    {" ~~* ", "TT", "(" LOWER("$1") " LIKE " LOWER("$2") ")", .prepare = has_plain_pattern},
    {" !~~* ", "TT", "(" LOWER("$1") " NOT LIKE " LOWER("$2") ")", .prepare = has_plain_pattern},
    {" lower ", "T", LOWER("$1")},
    {" upper ", "T", UPPER, .flags = DOUBTFUL},
    {" length char_length character_length ", "T", "length($1)"},
    {" octet_length ", "T", "octet_length($1)"},
    {" substring substr ", "TI+", "substring($*)", .prepare = counts_forward},
    {" left ", "TI", "left($*)", .prepare = counts_forward},
    {" right ", "TI", "right($*)", .prepare = counts_forward},
    {" split_part ", "TTI", "split_part($*)", .prepare = splits},
    {" position strpos ", "TT", "instr($*)"},
    {" ^@ starts_with ", "TT", "startswith($*)"},
    {" replace ", "TTT", "replace($*)"},
    {" btrim ", "T", "trim($1)"},
    {" ltrim ", "T", "ltrim($1)"},
    {" rtrim ", "T", "rtrim($1)"},
    {" reverse ", "T", "reverse($1)"},
    {" md5 ", "T", "md5($1)"},

    /* Dates and times. 'd' is any of the three. Spark's dates have no range but that of an INT, and its year 0 is 1 BC.
     */
    {" + ", "DI", "date_add($1, $2)", .prepare = adds_few_days},
    {" - ", "DI", "date_sub($1, $2)", .prepare = adds_few_days},
    {" + ", "DI", CHECKED_DATE("unix_date($1) + $2"), .flags = DOUBTFUL},
    {" + ", "ID", CHECKED_DATE("unix_date($2) + $1"), .flags = DOUBTFUL},
    {" - ", "DI", CHECKED_DATE("unix_date($1) - $2"), .flags = DOUBTFUL},
    {" - ", "DD", "datediff($1, $2)"},
    {" + ", "dV", "(CAST($1 AS $T) + $2)"},
    {" - ", "dV", "(CAST($1 AS $T) - $2)"},
    FIELD("year", "year($2) - int(year($2) <= 0)"),
    FIELD("quarter", "quarter($2)"),
    FIELD("month", "month($2)"),
    FIELD("week", "weekofyear($2)"),
    FIELD("day", "day($2)"),
    FIELD("doy", "dayofyear($2)"),
    FIELD("dow", "dayofweek($2) - 1"),
    FIELD("isodow", "weekday($2) + 1"),
    {" extract date_part ", "Tt", "CAST(hour($2) AS $T)", .prepare = like_integer, .unit = "hour"},
    {" extract date_part ", "Tt", "CAST(minute($2) AS $T)", .prepare = like_integer, .unit = "minute"},
    {" extract ", "Tt", "CAST(CAST(unix_micros(CAST($2 AS TIMESTAMP_LTZ)) AS DECIMAL(20,0)) * 0.000001BD AS $T)",
     .prepare = like_seconds, .unit = "epoch"},
    TRUNCATE("year"),
    TRUNCATE("quarter"),
    TRUNCATE("month"),
    TRUNCATE("week"),
    TRUNCATE("day"),
    TRUNCATE("hour"),
    TRUNCATE("minute"),
    TRUNCATE("second"),
    {" date_trunc ", "T=T", "date_trunc('minute', $2)", .prepare = names_utc, .unit = "minute"},

    /* Casts. Spark's own cast to an integer would cut off the fraction. */
    {" :: ", "i>i", "CAST($1 AS $T)"},
    {" :: ", "i>N", "CAST($1 AS $T)", .prepare = like_integer},
    {" :: ", "i>F", "CAST($1 AS $T)"},
    {" :: ", "i>T", "CAST($1 AS $T)"},
    {" :: ", "N>N", "CAST($1 AS $T)", .prepare = like_declared},
    {" :: ", "N>i", "CAST(round($1) AS $T)"},
    {" :: ", "N>F", "CAST($1 AS $T)"},
    {" :: ", "R>F", "CAST($1 AS $T)"},
    {" :: ", "F>I", "CAST(rint($1) AS $T)"},
    {" :: ", "F>L", "IF(abs($1) >= 9E18D, raise_error('nearly too large'), CAST(rint($1) AS $T))", .flags = DOUBTFUL},
    {" :: ", "B>I", "CAST($1 AS $T)"},
    {" :: ", "B>T", "CAST($1 AS $T)"},
    {" :: ", "C>T", "rtrim($1)"},
    {" :: ", "d>d", "CAST($1 AS $T)"},

    {" greatest ", "=+", "greatest($*)", .prepare = like_any, CHOOSES},
    {" least ", "=+", "least($*)", .prepare = like_any, CHOOSES},

    /* Aggregates. An average of exact numbers has become a sum and a count by now. */
    {" count ", "", "count(*)$W"},
    {" count ", "*", "count($D$1)$W"},
    {" sum ", "I", "sum($D$1)$W"},
    {" sum ", "L", "CAST(sum($D$1)$W AS $T)", .prepare = like_integer, DOUBTFUL},
    {" sum ", "L", "sum($DCAST($1 AS DECIMAL(20,0)))$W", .prepare = like_wide_total},
    {" sum ", "N", "sum($D$1)$W", "max(IF($1 IS NULL, NULL, #1))$W", like_total},
    {" sum ", "F", "IF(bool_and(" IS_MINUS_ZERO("@1") ")$W, -0D, sum($D@1)$W)", .flags = CHECKED | UNSTEADY},
    {" avg ", "f", "avg($D@1)$W", .flags = CHECKED | UNSTEADY},
    {" min dependent_value ", "=", "min($1)$W", "min_by(#1, $1)$W", like_first},
    {" max ", "=", "max($1)$W", "max_by(#1, $1)$W", like_first},
    {" bool_and every ", "B", "bool_and($1)$W"},
    {" bool_or ", "B", "bool_or($1)$W"},
    {" bit_and ", "i", "bit_and($1)$W"},
    {" bit_or ", "i", "bit_or($1)$W"},

    /* Window functions. */
    {" row_number ", "", "CAST(row_number()$W AS $T)", .flags = UNSTEADY},
    {" rank ", "", "CAST(rank()$W AS $T)"},
    {" dense_rank ", "", "CAST(dense_rank()$W AS $T)"},
    {" percent_rank ", "", "percent_rank()$W"},
    {" cume_dist ", "", "cume_dist()$W"},
    {" ntile ", "I", "ntile($1)$W", .prepare = counts_forward, UNSTEADY},
    {" lag ", "*", "lag($1)$W", "lag(#1)$W", like_first, UNSTEADY},
    {" lag ", "*I", "lag($*)$W", "lag(#1, $2)$W", shifts, UNSTEADY},
    {" lag ", "iIi", "lag($*)$W", .prepare = shifts, UNSTEADY},
    {" lead ", "iIi", "lead($*)$W", .prepare = shifts, UNSTEADY},
    {" lead ", "*", "lead($1)$W", "lead(#1)$W", like_first, UNSTEADY},
    {" lead ", "*I", "lead($*)$W", "lead(#1, $2)$W", shifts, UNSTEADY},
    {" first_value ", "*", "first_value($1)$W", "first_value(#1)$W", like_first, UNSTEADY},
    {" last_value ", "*", "last_value($1)$W", "last_value(#1)$W", like_first, UNSTEADY},
};

static bool is_in_utc(const Context *cx)
{
    const TimeZone *zone = formatting_of(cx)->zone;
    return !zone || (zone_is_fixed(zone) && zone_state_at(zone, 0).offset == 0);
}

static bool type_matches(const Context *cx, char wanted, const Type *type)
{
    static const char *const classes[] = {"iIL", "fRF", "dDSZ", "tSZ", "=BILNRFTYDSZ"};
    const SparkType *own = spark_type(type);
    if (!own || wanted == '*' || wanted == 'V')
        return wanted == 'V' ? type == &type_interval : own != NULL;
    if (own->letter == 'Z' && wanted != '=' && !is_in_utc(cx))
        return false;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (wanted == *classes[i])
            return strchr(classes[i] + 1, own->letter) != NULL;
    return wanted == own->letter;
}

static bool signature_matches(const Site *site, const char *signature)
{
    const char *at = signature;
    FOR_EACH (arg, site->args) {
        if (!*at || *at == '>' || !type_matches(site->t->cx, *at == '+' ? at[-1] : *at, arg.type) ||
            (!arg.sql && *at != 'V'))
            return false;
        at += *at != '+';
    }
    return !*at || *at == '+' || (*at == '>' && type_matches(site->t->cx, at[1], site->call->type));
}

static bool unit_matches(const Site *site, const char *unit)
{
    Text first;
    return !unit || (constant_text(site, 0, &first) && text_is_word(first, unit));
}

/* Months, then days, then time, as PostgreSQL adds them. NULL for one that could take a timestamp out of range. */
static const char *interval_literal(Context *cx, const Expr *expr)
{
    Datum value;
    if (!constant_value(cx, expr, &value) || value.is_null)
        return NULL;
    Interval interval = value.value.interval;
    if (fabs(interval.months * 30.0) + fabs((double)interval.days) +
            fabs((double)interval.microseconds / MICROS_PER_DAY) >
        MOST_DAYS_ADDED)
        return NULL;
    return format(cx, "make_interval(0, %d, 0, %d, %" PRId64 ", 0, %" PRId64 "E-6BD)", interval.months, interval.days,
                  interval.microseconds / MICROS_PER_HOUR, interval.microseconds % MICROS_PER_HOUR);
}

static const char *spelling(Context *cx, char marker, const Term *arg)
{
    return marker == '#' ? term_shown(cx, arg) : marker == '@' && arg->unchecked ? arg->unchecked : arg->sql;
}

static const char *expand(const Site *site, const char *pattern)
{
    Context *cx = site->t->cx;
    Buffer out = {cx->arena};
    for (const char *at = pattern; *at; at++) {
        bool is_marker = *at == '$' || *at == '@' || *at == '#';
        const Term *arg = is_marker && at[1] >= '1' && at[1] <= '9' ? &site->args.items[at[1] - '1'] : NULL;
        if (!is_marker)
            buffer_add_char(&out, *at);
        else if (arg)
            buffer_add_string(&out, spelling(cx, *at++, arg));
        else if (*++at == 'T')
            buffer_add_string(&out, spark_type_name(cx, site->result));
        else if (*at == 'D' && site->call->kind == EXPR_AGGREGATE && site->call->aggregate.distinct)
            buffer_add_string(&out, "DISTINCT ");
        else if (*at == 'W')
            buffer_add_string(&out, site->over);
        for (size_t i = 0; is_marker && *at == '*' && i < site->args.count; i++)
            buffer_printf(&out, "%s%s", i ? ", " : "", site->args.items[i].sql);
    }
    return buffer_string(&out);
}

/* The scale of the first argument that equals the result. */
static const char *shown_of_chosen(const Site *site)
{
    Buffer out = {site->t->cx->arena};
    buffer_printf(&out, "CASE %s", site->result->sql);
    FOR_EACH (arg, site->args)
        buffer_printf(&out, " WHEN %s THEN %s", arg.sql, term_shown(site->t->cx, &arg));
    buffer_add_string(&out, " END");
    return buffer_string(&out);
}

static bool apply(Site *site, const Row *row)
{
    Term *result = site->result;
    Term *last = site->args.count ? &site->args.items[site->args.count - 1] : NULL;
    if (last && strchr(row->signature, 'V') && !(last->sql = interval_literal(site->t->cx, site->call->args.items[1])))
        return false;
    if ((row->prepare && !row->prepare(site)) || (row->flags & DOUBTFUL && !translation_dares(site->t)))
        return false;
    site->t->is_unsteady |= row->flags & UNSTEADY;
    result->type = site->call->type;
    result->sql = row->sql ? expand(site, row->sql) : result->sql;
    if ((row->flags & CHECKED) == CHECKED) {
        result->unchecked = result->sql;
        result->sql = format(site->t->cx, "IF(abs(%s) >= double('inf'), raise_error('not finite'), %s)", result->sql,
                             result->sql);
    }
    if (row->flags & CHOOSES && terms_vary(site->args))
        result->shown = shown_of_chosen(site);
    FOR_EACH (arg, site->args)
        if (row->shown && arg.shown)
            result->shown = expand(site, row->shown);
    return true;
}

/* A function of the embedding program's, or one in another collation, only shares its name with a row. */
static const char *listed_name(Context *cx, const Expr *call)
{
    FOR_EACH (function, cx->services->functions)
        if (function == call->function)
            return NULL;
    if (call->collation || (call->kind == EXPR_CAST && call->typmod != NO_TYPMOD && call->type != &type_numeric))
        return NULL;
    const char *name = call->kind == EXPR_CAST  ? "::"
                       : call->function->symbol ? call->function->symbol
                                                : call->function->name;
    return format(cx, " %s ", name);
}

bool translate_call(Translation *t, const Expr *call, Terms args, const char *over, Term *result)
{
    const char *name = listed_name(t->cx, call);
    Site site = {t, call, args, over, result};
    for (const Row *row = rows; name && row < rows + COUNT_OF(rows); row++) {
        *result = (Term){.type = call->type};
        if (strstr(row->names, name) && signature_matches(&site, row->signature) && unit_matches(&site, row->unit) &&
            apply(&site, row))
            return true;
    }
    return false;
}
