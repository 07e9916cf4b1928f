/* Numbers as people write them in files, read strictly enough that taking one as a number loses nothing:
 * no plus sign, no leading zero, and separators only between groups of three digits. */
#pragma once
#include "engine/base/text.h"

enum { LONGEST_NUMBER = 400, EXACT_FLOAT_DIGITS = 15 };

typedef struct NumberShape {
    char plain[LONGEST_NUMBER + 1]; /* as SQL writes it */
    size_t length;
    int scale;
    int significant; /* digits from the first that is not 0 to the last */
    char grouping;   /* the separator of thousands: a point, a comma, or a space for any other; else 0 */
    bool has_exponent;
    bool is_word; /* NaN or an infinity */
} NumberShape;

/* `decimal` is a point or a comma. False if the text is no such number. */
bool number_shape_read(Text text, char decimal, NumberShape *shape);

static inline Text number_shape_text(const NumberShape *shape)
{
    return (Text){shape->plain, shape->length};
}

/* False if the number is out of range, or is a plain one with digits that a double does not give back. */
bool number_shape_to_float(const NumberShape *shape, double *real);
/* Whether it has as many digits, mostly decimals, as only a printed double has. */
bool number_shape_is_full_length(const NumberShape *shape);
