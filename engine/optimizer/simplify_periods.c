/* extract(year FROM d) = 2020 and t::date < '2020-03-01', as ranges of the date or timestamp itself. */
#include "engine/optimizer/simplify.h"
#include "engine/types/numeric/numeric.h"
#include "engine/types/time/calendar.h"

/* The days from `first` up to `end`. */
typedef struct Period {
    int64_t first, end;
} Period;

static bool extracts_year(const Expr *call)
{
    if (call->kind != EXPR_CALL || call->args.count != 2 ||
        (strcmp(call->function->name, "extract") != 0 && strcmp(call->function->name, "date_part") != 0))
        return false;
    const Expr *field = call->args.items[0];
    return field->kind == EXPR_LITERAL && field->type == &type_text && text_is_word(field->literal.value.text, "year");
}

static bool year_named(const Expr *literal, Period *period)
{
    enum { LAST_YEAR = 9999 };
    Value value = literal->literal.value;
    int64_t year = 0;
    if (literal->type == &type_numeric && numeric_scale(value.numeric) == 0 && !numeric_to_int(value.numeric, &year))
        return false;
    if (literal->type == &type_float8 && value.real >= 1 && value.real <= LAST_YEAR && value.real == (int)value.real)
        year = (int64_t)value.real;
    if (year < 1 || year > LAST_YEAR)
        return false;
    *period = (Period){date_from_civil(year, 1, 1), date_from_civil(year + 1, 1, 1)};
    return true;
}

static bool day_named(const Expr *literal, Period *period)
{
    *period = (Period){literal->literal.value.integer, literal->literal.value.integer + 1};
    return period->first >= DATE_FIRST && period->end <= TIMESTAMP_LAST_DATE;
}

static const Expr *compare_with_day(Context *cx, Comparison comparison, const Expr *moment, int64_t day)
{
    return expr_compare(cx, comparison, moment,
                        expr_int(cx, moment->type, moment->type == &type_date ? day : day * MICROS_PER_DAY));
}

const Expr *simplify_period(Context *cx, Comparison comparison, const Expr *value, const Expr *literal)
{
    const Expr *moment = value->args.count ? value->args.items[value->args.count - 1] : NULL;
    if (!moment || moment->kind != EXPR_COLUMN || literal->literal.is_null ||
        (moment->type != &type_date && moment->type != &type_timestamp))
        return NULL;
    Period period;
    bool takes_day = value->kind == EXPR_CAST && value->type == &type_date;
    if (takes_day ? !day_named(literal, &period) : !extracts_year(value) || !year_named(literal, &period))
        return NULL;
    switch (comparison) {
    case COMPARE_EQ:
        return expr_and(cx, EXPRS(compare_with_day(cx, COMPARE_GE, moment, period.first),
                                  compare_with_day(cx, COMPARE_LT, moment, period.end)));
    case COMPARE_LT:
    case COMPARE_GE:
        return compare_with_day(cx, comparison, moment, period.first);
    case COMPARE_LE:
        return compare_with_day(cx, COMPARE_LT, moment, period.end);
    case COMPARE_GT:
        return compare_with_day(cx, COMPARE_GE, moment, period.end);
    default:
        return NULL;
    }
}
