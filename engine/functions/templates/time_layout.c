/* Kernels for the commonest templates, such as YYYY-MM-DD HH24:MI, in which every character has a fixed place. */
#include "engine/base/cpu.h"
#include "engine/functions/templates/time_template.h"
#include "engine/functions/time/arguments.h"
#include "engine/functions/time/time_lanes.h"

/* Each is two digits. */
typedef enum { CENTURIES, YEARS, MONTH, DAY, HOUR, MINUTE, SECOND, PAIRS } Pair;
enum { LONGEST = 32, ABSENT = LONGEST };

typedef struct Layout {
    char skeleton[LONGEST]; /* the literals, with a 0 for each digit */
    size_t length;
    size_t places[PAIRS];
    bool has_lone_separators; /* each literal is a usual separator, and follows a number */
} Layout;

static Pair pair_of(const TimeItem *item)
{
    const Pattern *pattern = item->item.pattern;
    if (item->unpadded || item->is_ordinal)
        return PAIRS;
    switch (pattern->code) {
    case TIME_YEAR:
        return pattern->width == 4 ? CENTURIES : PAIRS;
    case TIME_MONTH:
        return MONTH;
    case TIME_DAY:
        return DAY;
    case TIME_HOUR24:
        return HOUR;
    case TIME_MINUTE:
        return MINUTE;
    default:
        return pattern->code == TIME_SECOND ? SECOND : PAIRS;
    }
}

static bool place_pair(Layout *layout, Pair pair)
{
    if (pair == PAIRS || layout->places[pair] != ABSENT || layout->length + 2 > LONGEST)
        return false;
    layout->places[pair] = layout->length;
    layout->length += 2;
    return true;
}

static bool find_layout(Call *call, const Vector *text, Layout *layout)
{
    if (!text->constant || vector_is_null(text, 0))
        return false;
    const TimeTemplate *template = time_template(call, vector_value(text, 0).text);
    *layout = (Layout){.has_lone_separators = true};
    memset(layout->skeleton, '0', sizeof(layout->skeleton));
    for (Pair pair = 0; pair < PAIRS; pair++)
        layout->places[pair] = ABSENT;
    for (size_t i = 0; i < template->count; i++) {
        const TimeItem *item = &template->items[i];
        Text literal = item->item.text;
        if (item->item.pattern) {
            if (!place_pair(layout, pair_of(item)) || (pair_of(item) == CENTURIES && !place_pair(layout, YEARS)))
                return false;
            continue;
        }
        if (layout->length + literal.length > LONGEST)
            return false;
        layout->has_lone_separators &= i > 0 && item[-1].item.pattern && strchr("-./:_, T", literal.data[0]);
        memcpy(layout->skeleton + layout->length, literal.data, literal.length);
        layout->length += literal.length;
    }
    return layout->length > 0;
}

typedef struct Pairs {
    uint16_t of[PAIRS][BATCH_ROWS]; /* as two characters, in the order of memory */
} Pairs;

INLINE uint16_t pair_text(uint32_t number)
{
    return (uint16_t)(number / 10 | number % 10 << 8 | 0x3030);
}

KERNEL(void, split_moments, (Pairs *restrict pairs, const int32_t *dates, const int64_t *times, size_t n),
       (pairs, dates, times, n))
{
    for (size_t i = 0; i < n; i++) {
        CivilDate civil = civil_from_date(dates[i]);
        uint32_t seconds = (uint32_t)(times[i] >> 6) / (uint32_t)(MICROS_PER_SECOND >> 6);
        pairs->of[CENTURIES][i] = pair_text((uint32_t)civil.year / 100);
        pairs->of[YEARS][i] = pair_text((uint32_t)civil.year % 100);
        pairs->of[MONTH][i] = pair_text((uint32_t)civil.month);
        pairs->of[DAY][i] = pair_text((uint32_t)civil.day);
        pairs->of[HOUR][i] = pair_text(seconds / 3600);
        pairs->of[MINUTE][i] = pair_text(seconds / 60 % 60);
        pairs->of[SECOND][i] = pair_text(seconds % 60);
    }
}

bool time_to_char_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    Layout layout;
    Vector local;
    if (!find_layout(call, args[1], &layout) || !time_lanes_finite(args[0], n, &local))
        return false;
    if (call->function->args[0] == &type_timestamptz)
        local = time_lanes_to_local(arena, session_zone(call->cx), &local, n);
    Vector dates = time_lanes_dates(arena, &local, n);
    if (!lanes_within(&dates, n, date_from_civil(1, 1, 1), date_from_civil(9999, 12, 31)))
        return false;
    Pairs *pairs = arena_allocate(arena, sizeof(*pairs));
    split_moments(pairs, dates.data, time_lanes_times(arena, &local, n).data, n);
    char *out = arena_lanes(arena, n * layout.length);
    Value *texts = arena_lanes(arena, n * sizeof(*texts));
    for (size_t i = 0; i < n; i++, out += layout.length) {
        memcpy(out, layout.skeleton, LONGEST);
        for (Pair pair = 0; pair < PAIRS; pair++) /* an absent one lands in a later row, which is yet to be written */
            memcpy(out + layout.places[pair], &pairs->of[pair][i], 2);
        texts[i].text = (Text){out, layout.length};
    }
    *result = vector_of_values(&type_text, texts);
    return true;
}

/* False unless each text has the layout's length and literals. A NULL gets the first of January 2000. */
static bool gather_pairs(Pairs *restrict pairs, const Layout *layout, const Vector *vector, const Value *texts,
                         size_t n)
{
    static const uint16_t fillers[PAIRS] = {0x3032, 0x3030, 0x3130, 0x3130, 0x3030, 0x3030, 0x3030};
    size_t literals[LONGEST], literal_count = 0;
    for (size_t at = 0; at < layout->length; at++)
        if (layout->skeleton[at] != '0')
            literals[literal_count++] = at;
    char difference = 0;
    for (size_t i = 0; i < n; i++) {
        Text text = texts[i].text;
        bool is_null = vector_is_null(vector, i);
        if (!is_null && text.length != layout->length)
            return false;
        for (size_t k = 0; !is_null && k < literal_count; k++)
            difference |= (char)(text.data[literals[k]] ^ layout->skeleton[literals[k]]);
        for (Pair pair = 0; pair < PAIRS; pair++) {
            size_t place = layout->places[pair];
            memcpy(&pairs->of[pair][i], is_null || place == ABSENT ? (const char *)&fillers[pair] : text.data + place,
                   2);
        }
    }
    return !difference;
}

/* Sets *invalid unless the pair is a number from `least` to `most`. */
INLINE uint32_t pair_value(uint16_t text, uint32_t least, uint32_t most, uint32_t *invalid)
{
    uint32_t tens = (text & 0xffU) ^ '0', ones = (uint32_t)(text >> 8) ^ '0', value = tens * 10 + ones;
    *invalid |= (uint32_t)(ones > 9) | (uint32_t)(value - least > most - least);
    return value;
}

KERNEL(bool, join_moments, (int64_t *restrict out, const Pairs *pairs, bool as_dates, size_t n),
       (out, pairs, as_dates, n))
{
    const int64_t day_unit = as_dates ? 1 : MICROS_PER_DAY, second_unit = as_dates ? 0 : MICROS_PER_SECOND;
    uint32_t invalid = 0;
    for (size_t i = 0; i < n; i++) {
        int32_t year = (int32_t)(pair_value(pairs->of[CENTURIES][i], 1, 99, &invalid) * 100 +
                                 pair_value(pairs->of[YEARS][i], 0, 99, &invalid));
        int32_t month = (int32_t)pair_value(pairs->of[MONTH][i], 1, 12, &invalid), start = month_start(year, month);
        uint32_t day = pair_value(pairs->of[DAY][i], 1, (uint32_t)(month_start(year, month + 1) - start), &invalid);
        uint32_t seconds = pair_value(pairs->of[HOUR][i], 0, 23, &invalid) * 3600 +
                           pair_value(pairs->of[MINUTE][i], 0, 59, &invalid) * 60 +
                           pair_value(pairs->of[SECOND][i], 0, 59, &invalid);
        out[i] = (start + (int32_t)day - 1) * day_unit + seconds * second_unit;
    }
    return !invalid;
}

bool time_from_char_kernel(Call *call, const Vector *const *args, size_t n, Vector *result)
{
    Arena *arena = call->cx->arena;
    Layout layout;
    if (!find_layout(call, args[1], &layout) || !layout.has_lone_separators || layout.places[YEARS] == ABSENT)
        return false;
    bool as_dates = call->result_type == &type_date;
    Pairs *pairs = arena_allocate(arena, sizeof(*pairs));
    int64_t *out = arena_lanes(arena, n * sizeof(*out));
    if (!gather_pairs(pairs, &layout, args[0], vector_values(arena, args[0], n), n) ||
        !join_moments(out, pairs, as_dates, n))
        return false;
    *result = vector_of_measured_ints(NULL, out, sizeof(*out), n);
    if (!as_dates)
        *result = time_lanes_to_utc(arena, session_zone(call->cx), result, n);
    result->type = call->result_type;
    return true;
}
