/* Exact numerics in Spark's DECIMALs. With the loss of precision turned off, Spark's sums and products are exact or
 * are errors. But where it widens operands to one type it may drop decimals, and its division rounds in its own way. */
#include "engine/spark/terms.h"

enum {
    QUOTIENT_SCALE = 24, /* which holds PostgreSQL's quotients from 0.0001 to 10^14 */
    GROUP_DIGITS = 4,    /* PostgreSQL counts in groups of this many digits */
    SIGNIFICANT_DIGITS = 16,
};

const char *term_shown(Context *cx, const Term *term)
{
    return term->shown ? term->shown : format(cx, "%d", term->scale);
}

bool term_set_shape(Translation *t, Term *term, int digits, int scale)
{
    term->digits = MIN(digits, SPARK_MOST_DIGITS - scale);
    term->scale = scale;
    return scale <= SPARK_MOST_DIGITS && (term->digits == digits || translation_dares(t));
}

bool terms_align(Translation *t, Terms terms, Term *common)
{
    int digits = 0, scale = 0;
    *common = (Term){.type = terms.items[0].type};
    FOR_EACH (term, terms) {
        if (!spark_type_has(term.type, SPARK_COMPUTES))
            return false;
        digits = MAX(digits, term.digits);
        scale = MAX(scale, term.scale);
    }
    if (common->type != &type_numeric)
        return true;
    if (!term_set_shape(t, common, digits, scale))
        return false;
    for (Term *term = terms.items; common->digits < digits && term < terms.items + terms.count; term++)
        term->sql = format(t->cx, "CAST(%s AS %s)", term->sql, spark_type_name(t->cx, common));
    return true;
}

bool terms_vary(Terms terms)
{
    int scale = -1;
    FOR_EACH (term, terms) {
        if (term.type != &type_numeric || term.is_null)
            continue;
        if (term.shown || (scale >= 0 && term.scale != scale))
            return true;
        scale = term.scale;
    }
    return false;
}

/* `body`, in which `name` stands for `value`. */
static const char *let(Context *cx, const char *name, const char *value, const char *body)
{
    return format(cx, "transform(array(%s), %s -> %s)[0]", value, name, body);
}

/* A struct of the number's first group of digits that is not zero, and of that group's place: 0 for the units. */
static const char *leading_group(Context *cx, const char *number, int scale)
{
    int groups = (int)divide_up((size_t)scale, GROUP_DIGITS);
    const char *digits = format(cx, "trim(LEADING '-0' FROM replace(string(%s), '.', '') || '%.*s')", number,
                                groups * GROUP_DIGITS - scale, "000");
    return let(cx, "s", digits,
               format(cx,
                      "named_struct('place', IF(s = '', 0, int((length(s) + 3) div 4) - %d), "
                      "'digits', int('0' || left(s, (length(s) + 3) %% 4 + 1)))",
                      groups + 1));
}

/* The decimals that PostgreSQL gives o.a / o.b: enough for 16 digits, by a guess from the leading groups. */
static const char *quotient_scale(Context *cx, const Term *dividend, const Term *divisor)
{
    const char *scale = format(cx, "greatest(%d - %d * (x.place - y.place - int(x.digits <= y.digits)), o.least)",
                               SIGNIFICANT_DIGITS, GROUP_DIGITS);
    return let(cx, "x", leading_group(cx, "o.a", dividend->scale),
               let(cx, "y", leading_group(cx, "o.b", divisor->scale), scale));
}

/* o.a / o.b rounded to r decimals, by dividing whole numbers. Their text is what moves the decimal point. */
static const char *rounded_quotient(Context *cx, const Term *divisor, const Term *result)
{
    const char *wholes =
        format(cx,
               "named_struct('n', CAST(trim(LEADING '-' FROM string(o.a)) || 'E' || (r + %d) AS DECIMAL(38,0)), "
               "'d', CAST(trim(LEADING '-' FROM string(o.b)) || 'E%d' AS DECIMAL(18,0)))",
               divisor->scale, divisor->scale);
    const char *units = "CAST((w.n - w.n % w.d) / w.d + int(2 * (w.n % w.d) >= w.d) AS DECIMAL(38,0))";
    return let(cx, "w", wholes,
               format(cx,
                      "IF(r > %d AND w.n > 0 AND w.d > 0, raise_error('too many decimals'), "
                      "CAST(IF((o.a < 0) = (o.b < 0), '', '-') || %s || 'E-' || least(r, %d) AS %s))",
                      result->scale, units, result->scale, spark_type_name(cx, result)));
}

bool term_divide(Translation *t, const Term *dividend, const Term *divisor, Term *result)
{
    Context *cx = t->cx;
    *result = (Term){.type = &type_numeric, SPARK_MOST_DIGITS - QUOTIENT_SCALE, QUOTIENT_SCALE};
    const char *operands = format(cx, "named_struct('a', %s, 'b', %s, 'least', greatest(%s, %s))", dividend->sql,
                                  divisor->sql, term_shown(cx, dividend), term_shown(cx, divisor));
    const char *scale = quotient_scale(cx, dividend, divisor);
    result->sql = let(cx, "o", operands, let(cx, "r", scale, rounded_quotient(cx, divisor, result)));
    result->shown = let(cx, "o", operands, scale);
    return translation_dares(t);
}
