#include "engine/functions/registry.h"
#include "engine/types/time/datetime.h"
#include "engine/types/time/datetime_iso.h"
#include "tests/unit/harness.h"

TEST(each_day_follows_the_one_before)
{
    CivilDate expected = {-4713, 11, 24};
    for (int64_t date = DATE_FIRST; date < 200000; date++) {
        CivilDate civil = civil_from_date(date);
        if (memcmp(&civil, &expected, sizeof(civil)) != 0 ||
            date_from_civil(civil.year, civil.month, civil.day) != date ||
            day_of_week(date) != (date - DATE_FIRST + 1) % 7)
            ck_abort_msg("day %lld", (long long)date);
        if (++expected.day > days_in_month(expected.year, expected.month))
            expected = (CivilDate){expected.year + expected.month / 12, expected.month % 12 + 1, 1};
    }
    ck_assert_int_eq(date_from_civil(5874897, 12, 31), DATE_LAST);
    ck_assert_int_eq(civil_from_date(DATE_LAST).year, 5874897);
}

TEST(the_fast_reader_agrees_with_the_general_one)
{
    for (int i = 0; i < 20000; i++) {
        char text[] = "2024-02-29 13:45:30.25+05:30";
        text[random_between(0, sizeof(text) - 2)] = "0123456789-+:. TZ/x"[random_between(0, 18)];
        Text cut = {text, (size_t)random_between(9, sizeof(text) - 1)};
        int64_t fast;
        bool has_zone;
        ParsedMoment moment;
        if (!iso_read_timestamp(cut, &fast, &has_zone))
            continue;
        ck_assert_msg(moment_parse(cx, &type_timestamptz, cut, &moment), "%s", cx->error.message);
        ck_assert_int_eq(fast, zone_to_utc(moment.zone, moment.date * MICROS_PER_DAY + moment.time));
    }
}

TEST(a_zone_follows_its_rule_after_its_last_listed_change)
{
    const TimeZone *sydney = zone_named(cx, TEXT("australia/sydney"));
    ck_assert_str_eq(zone_name(sydney), "Australia/Sydney");
    ck_assert_str_eq(zone_state_at(sydney, date_from_civil(2500, 1, 1) * MICROS_PER_DAY).abbreviation, "AEDT");
    ck_assert_int_eq(zone_state_at(sydney, date_from_civil(2500, 7, 1) * MICROS_PER_DAY).offset, 10 * 3600);
    ck_assert_ptr_null(zone_named(cx, TEXT("../../../etc/passwd")));
}

enum { ROWS = 1000 };

/* Some lie just before or at a midnight. */
static Vector random_moments(const Type *type, int64_t reach_in_days)
{
    Value values[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        int64_t date = random_between(-MIN(reach_in_days, 2000000), reach_in_days);
        int64_t time = i % 4 ? random_between(0, MICROS_PER_DAY - 1) : random_between(-1, 0);
        values[i] = value_int(type == &type_date ? date : date * MICROS_PER_DAY + time);
    }
    return vector_from_values(cx->arena, type, values, NULL, ROWS);
}

/* Calls name(constant, moments), or name(moments, constant) if the constant is an interval. */
static void check_kernel(const char *name, const Type *constant_type, const char *constant_text, const Vector *moments)
{
    Value constant;
    assert_ok(constant_type->input(cx, constant_type, NO_TYPMOD, text_of(constant_text), &constant));
    Vector fixed = vector_constant(cx->arena, constant_type, (Datum){constant}), fast;
    const Vector *args[] = {&fixed, moments, &fixed}, **first = args + (constant_type == &type_interval);
    const Type *types[] = {first[0]->type, first[1]->type};
    const Function *function = function_find(name, types, 2);
    Call call = {cx, function, 2, types, function->result, NO_TYPMOD, .memo_arena = cx->arena};
    ck_assert_msg(function->kernel(&call, first, ROWS, &fast), "%s declined %s", name, constant_text);
    fast.type = function->result;
    for (size_t i = 0; i < ROWS; i++) {
        Value slow;
        assert_ok(function->row(&call, (Value[]){vector_value(first[0], i), vector_value(first[1], i)}, &slow));
        bool is_bounded =
            fast.form != VECTOR_INT || (vector_int(&fast, i) >= fast.min && vector_int(&fast, i) <= fast.max);
        if (!is_bounded || fast.type->compare(fast.type, slow, vector_value(&fast, i)) != 0)
            ck_abort_msg("%s of %s differs for %lld", name, constant_text, (long long)vector_int(moments, i));
    }
}

LOOP_TEST(kernels_agree_with_their_definitions, 4)
{
    static const char *const lengths[] = {"second", "hour", "day", "week", "month", "quarter", "year", "century"};
    static const char *const fields[] = {"dow", "isodow", "doy", "isoyear", "decade", "week", "year"};
    static const char *const steps[] = {"1 month", "-13 months 2 hours", "-3 days", "450 years", "90 minutes"};
    Formatting formatting = FORMATTING_DEFAULTS;
    formatting.zone = _i % 2 ? zone_named(cx, TEXT("America/New_York")) : NULL;
    cx->formatting = &formatting;
    int64_t reach = _i / 2 ? 100000000 : 15000;
    Vector instants = random_moments(&type_timestamptz, reach), dates = random_moments(&type_date, reach);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        check_kernel("date_trunc", &type_text, lengths[i], &instants);
        check_kernel("extract", &type_text, lengths[i], &instants);
        check_kernel("date_part", &type_text, lengths[i], &instants);
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        check_kernel("extract", &type_text, fields[i], &dates);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        check_kernel("timestamptz_pl_interval", &type_interval, steps[i], &instants);
        check_kernel("date_mi_interval", &type_interval, steps[i], &dates);
    }
    check_kernel("timezone", &type_text, "Europe/Berlin", &instants);
}
