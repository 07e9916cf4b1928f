#include "engine/sources/cells/number_shape.h"
#include "engine/base/ascii.h"
#include "engine/types/number_text.h"
#include <stdio.h>

static bool read_word(Text text, NumberShape *shape)
{
    Text word = text.data[0] == '-' || text.data[0] == '+' ? (Text){text.data + 1, text.length - 1} : text;
    shape->is_word = text_is_word(word, "nan") || text_is_word(word, "inf") || text_is_word(word, "infinity");
    if (shape->is_word)
        memcpy(shape->plain, text.data, shape->length = text.length);
    return shape->is_word;
}

/* Copies a run of digits, and returns how many there were. */
static size_t take_run(const char **at, const char *end, NumberShape *shape)
{
    const char *start = *at, *next = start;
    char *out = shape->plain + shape->length;
    while (next < end && is_ascii_digit(*next))
        *out++ = *next++;
    *at = next;
    shape->length += (size_t)(next - start);
    return (size_t)(next - start);
}

/* The length of the separator of thousands at this place, or 0. */
static size_t separator_at(const char *at, const char *end, char decimal, char *kind)
{
    static const char *const blanks[] = {" ", "'", "\u00a0", "\u202f", "\u2019"};
    if (at == end || *at == decimal)
        return 0;
    *kind = *at;
    if (*at == '.' || *at == ',')
        return 1;
    *kind = ' ';
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        size_t length = strlen(blanks[i]);
        if ((size_t)(end - at) >= length && memcmp(at, blanks[i], length) == 0)
            return length;
    }
    return 0;
}

static bool take_integer_part(const char **at, const char *end, char decimal, NumberShape *shape)
{
    const char *start = *at;
    size_t first_group = take_run(at, end, shape), groups = 1;
    if (first_group == 0)
        return *at < end && **at == decimal;
    if (*start == '0')
        return first_group == 1;
    char kind;
    for (size_t length; (length = separator_at(*at, end, decimal, &kind)); groups++) {
        *at += length;
        if (first_group > 3 || take_run(at, end, shape) != 3 || (shape->grouping && shape->grouping != kind))
            return false;
        shape->grouping = kind;
    }
    return !(shape->grouping == '.' && groups == 4 && *at == end); /* that would be an IP address */
}

static bool take_exponent(const char **at, const char *end, NumberShape *shape)
{
    shape->plain[shape->length++] = *(*at)++;
    if (*at < end && (**at == '-' || **at == '+'))
        shape->plain[shape->length++] = *(*at)++;
    shape->has_exponent = true;
    return take_run(at, end, shape) > 0 && !shape->grouping;
}

/* The significant digits of a number as SQL writes it, which may still have a point among them. */
static Text significant_part(Text number)
{
    const char *first = number.data, *end = first;
    while (end < number.data + number.length && (*end | 0x20) != 'e')
        end++;
    while (first < end && (*first < '1' || *first > '9'))
        first++;
    while (first < end && (end[-1] < '1' || end[-1] > '9'))
        end--;
    return (Text){first, (size_t)(end - first)};
}

bool number_shape_read(Text text, char decimal, NumberShape *shape)
{
    shape->length = 0;
    shape->scale = shape->significant = 0;
    shape->grouping = 0;
    shape->has_exponent = shape->is_word = false;
    if (text.length == 0 || text.length > LONGEST_NUMBER)
        return false;
    const char *at = text.data, *end = at + text.length;
    if (!is_ascii_digit(end[-1]))
        return read_word(text, shape);
    if (*at == '-')
        shape->plain[shape->length++] = *at++;
    if (!take_integer_part(&at, end, decimal, shape))
        return false;
    const char *point = NULL;
    if (at < end && *at == decimal) {
        at++;
        point = &shape->plain[shape->length];
        shape->plain[shape->length++] = '.';
        if ((shape->scale = (int)take_run(&at, end, shape)) == 0)
            return false;
    }
    if (at < end && (*at | 0x20) == 'e' && !take_exponent(&at, end, shape))
        return false;
    Text digits = significant_part(number_shape_text(shape));
    shape->significant = (int)digits.length - (point && point > digits.data && point < digits.data + digits.length);
    return at == end;
}

static bool same_digits(Text a, Text b)
{
    a = significant_part(a);
    b = significant_part(b);
    size_t in_a = 0, in_b = 0;
    for (; in_a < a.length && in_b < b.length; in_a++, in_b++) {
        in_a += a.data[in_a] == '.';
        in_b += b.data[in_b] == '.';
        if (a.data[in_a] != b.data[in_b])
            return false;
    }
    return in_a == a.length && in_b == b.length;
}

/* Programs print a double with the fewest digits that tell it apart, or with 17. */
enum { FULL_FLOAT_DIGITS = 17 };

bool number_shape_to_float(const NumberShape *shape, double *real)
{
    Text text = number_shape_text(shape);
    if (float8_parse(text, real) != PARSE_OK)
        return false;
    if (shape->has_exponent || shape->significant <= EXACT_FLOAT_DIGITS)
        return true;
    if (shape->significant > FULL_FLOAT_DIGITS)
        return false;
    char printed[NUMBER_TEXT_SIZE];
    if (same_digits(text, (Text){printed, float8_print(printed, *real)}))
        return true;
    snprintf(printed, sizeof(printed), "%.*e", shape->significant - 1, *real);
    return same_digits(text, text_of(printed));
}

bool number_shape_is_full_length(const NumberShape *shape)
{
    enum { MOST_EXACT_DECIMALS = 6 }; /* money, and seconds to the microsecond */
    return shape->significant > EXACT_FLOAT_DIGITS && shape->scale > MOST_EXACT_DECIMALS;
}
