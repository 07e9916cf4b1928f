#include "engine/functions/templates/time_template.h"

static const Pattern patterns[] = {
    {"A.D.", TIME_ERA, 4},
    {"B.C.", TIME_ERA, 4},
    {"AD", TIME_ERA, 2},
    {"BC", TIME_ERA, 2},
    {"A.M.", TIME_MERIDIEM, 4},
    {"P.M.", TIME_MERIDIEM, 4},
    {"AM", TIME_MERIDIEM, 2},
    {"PM", TIME_MERIDIEM, 2},
    {"CC", TIME_CENTURY, 2},
    {"DAY", TIME_DAY_NAME, 9, true},
    {"DY", TIME_DAY_NAME, 3, true},
    {"DDD", TIME_DAY_OF_YEAR, 3},
    {"DD", TIME_DAY, 2},
    {"D", TIME_WEEKDAY, 1},
    {"FF1", TIME_FRACTION, 1},
    {"FF2", TIME_FRACTION, 2},
    {"FF3", TIME_FRACTION, 3},
    {"FF4", TIME_FRACTION, 4},
    {"FF5", TIME_FRACTION, 5},
    {"FF6", TIME_FRACTION, 6},
    {"FM", TIME_FILL, .is_prefix = true},
    {"FX", TIME_FIXED},
    {"HH24", TIME_HOUR24, 2},
    {"HH12", TIME_HOUR12, 2},
    {"HH", TIME_HOUR12, 2},
    {"IDDD", TIME_ISO_DAY_OF_YEAR, 3},
    {"ID", TIME_ISO_WEEKDAY, 1},
    {"IW", TIME_ISO_WEEK, 2},
    {"IYYY", TIME_ISO_YEAR, 4},
    {"IYY", TIME_ISO_YEAR, 3},
    {"IY", TIME_ISO_YEAR, 2},
    {"I", TIME_ISO_YEAR, 1},
    {"J", TIME_JULIAN_DAY, 1},
    {"MI", TIME_MINUTE, 2},
    {"MM", TIME_MONTH, 2},
    {"MONTH", TIME_MONTH_NAME, 9, true},
    {"MON", TIME_MONTH_NAME, 3, true},
    {"MS", TIME_MILLISECOND, 3},
    {"OF", TIME_ZONE_OFFSET, 2},
    {"Q", TIME_QUARTER, 1},
    {"RM", TIME_ROMAN_MONTH, 4},
    {"SSSSS", TIME_SECOND_OF_DAY, 5},
    {"SSSS", TIME_SECOND_OF_DAY, 4},
    {"SS", TIME_SECOND, 2},
    {"TH", TIME_ORDINAL, .is_suffix = true},
    {"TM", TIME_TRANSLATE, .is_prefix = true},
    {"TZH", TIME_ZONE_HOUR, 2},
    {"TZM", TIME_ZONE_MINUTE, 2},
    {"TZ", TIME_ZONE_NAME},
    {"US", TIME_MICROSECOND, 6},
    {"WW", TIME_WEEK, 2},
    {"W", TIME_WEEK_OF_MONTH, 1},
    {"Y,YYY", TIME_YEAR_WITH_COMMA, 3},
    {"YYYY", TIME_YEAR, 4},
    {"YYY", TIME_YEAR, 3},
    {"YY", TIME_YEAR, 2},
    {"Y", TIME_YEAR, 1},
    {NULL},
};

static const void *compile(Context *cx, Text text)
{
    TimeTemplate *template = NEW(cx->arena, TimeTemplate);
    TemplateItems items = template_split(cx->arena, text, patterns);
    int prefix = -1;
    for (size_t i = 0; i < items.count; i++) {
        TemplateItem item = items.items[i];
        int code = item.pattern ? item.pattern->code : -1;
        if (code == TIME_ORDINAL) {
            TimeItem *previous = &template->items[template->count - 1];
            previous->is_ordinal = true;
            previous->ordinal_case = item.letter_case;
        } else if (code != TIME_FILL && code != TIME_TRANSLATE) {
            bool is_name = code == TIME_MONTH_NAME || code == TIME_DAY_NAME;
            list_push(cx->arena, template,
                      (TimeItem){item, prefix == TIME_FILL || (prefix == TIME_TRANSLATE && is_name)});
        }
        prefix = code;
    }
    return template;
}

const TimeTemplate *time_template(Call *call, Text text)
{
    return template_compiled(call, text, compile);
}

const TimeTemplate *time_template_make(Context *cx, Text text)
{
    return compile(cx, text);
}

const char *const *time_pattern_words(const Pattern *pattern)
{
    static const char *const words[] = {"AM", "PM", "A.M.", "P.M.", "AD", "BC", "A.D.", "B.C."};
    return words + (pattern->code == TIME_ERA ? 4 : 0) + (pattern->width == 4 ? 2 : 0);
}

static const Function functions[] = {
    {"to_char",
     {&type_timestamp, &type_text},
     &type_text,
     STRICT | STABLE,
     time_to_char,
     .kernel = time_to_char_kernel},
    {"to_char",
     {&type_timestamptz, &type_text},
     &type_text,
     STRICT | STABLE,
     time_to_char,
     .kernel = time_to_char_kernel},
    {"to_char", {&type_interval, &type_text}, &type_text, STRICT | STABLE, time_to_char},
    {"to_date", {&type_text, &type_text}, &type_date, STRICT | STABLE, time_from_char, .kernel = time_from_char_kernel},
    {"to_timestamp",
     {&type_text, &type_text},
     &type_timestamptz,
     STRICT | STABLE,
     time_from_char,
     .kernel = time_from_char_kernel},
};

const FunctionFamily time_templates_family = {"Formatting dates and times", FAMILY_FUNCTIONS(functions)};
