/* From the scanner's bounds to the cells of one field. */
#include "engine/base/cpu.h"
#include "engine/sources/csv/scanner.h"
#include "engine/types/number_text.h"

/* Reads what follows a backslash in COPY's text format. */
static char take_escape(const char **at, const char *end)
{
    static const char letters[] = "bfnrtv", meanings[] = "\b\f\n\r\t\v";
    char c = *(*at)++;
    int value = c - '0';
    if (c >= '0' && c <= '7') {
        for (int i = 0; i < 2 && *at < end && **at >= '0' && **at <= '7'; i++)
            value = value * 8 + *(*at)++ - '0';
        return (char)value;
    }
    if (c == 'x' && *at < end && hex_digit_value(**at) >= 0) {
        value = hex_digit_value(*(*at)++);
        return (char)(*at < end && hex_digit_value(**at) >= 0 ? value * 16 + hex_digit_value(*(*at)++) : value);
    }
    const char *letter = c ? strchr(letters, c) : NULL;
    return letter ? meanings[letter - letters] : c;
}

static size_t unescape(char *field, size_t length)
{
    char *out = field;
    for (const char *at = field, *end = field + length; at < end;) {
        char c = *at++;
        if (c != '\\')
            *out++ = c;
        else if (at < end)
            *out++ = take_escape(&at, end);
    }
    return (size_t)(out - field);
}

/* Each quote opens or closes. One that opens just after one that closed stands for itself. */
static size_t remove_quotes(char quote, char *field, size_t length)
{
    size_t kept = 0;
    for (size_t at = 0, inside = 0, just_closed = 0; at < length; at++) {
        size_t is_quote = (field[kept] = field[at]) == quote;
        kept += (is_quote ^ 1) | just_closed;
        just_closed = is_quote & inside;
        inside ^= is_quote;
    }
    return kept;
}

size_t csv_unquote(const CsvDialect *dialect, char *field, size_t length)
{
    if (dialect->rules == RULES_COPY_TEXT)
        return unescape(field, length);
    const char quote = dialect->quote;
    bool is_file = dialect->rules == RULES_FILE, inside = false;
    if (!quote || (is_file && (length == 0 || field[0] != quote)))
        return length;
    while (is_file && field[length - 1] == ' ')
        length--;
    if (!dialect->escape)
        return remove_quotes(quote, field, length);
    size_t kept = 0;
    for (size_t at = 0; at < length; at++) {
        char c = field[at], next = at + 1 < length ? field[at + 1] : '\0';
        bool is_pair =
            (is_file && c == quote && next == quote) || (c == dialect->escape && (next == c || next == quote));
        if (inside && is_pair)
            field[kept++] = field[++at];
        else if (c == quote)
            inside = !inside;
        else
            field[kept++] = c;
    }
    return kept;
}

KERNEL(bool, find_cells,
       (const uint32_t *bounds, size_t stride, size_t count, uint32_t *restrict starts, uint32_t *restrict lengths,
        uint8_t *restrict empties),
       (bounds, stride, count, starts, lengths, empties))
{
    uint64_t pairs[256];
    uint8_t any_empty = 0;
    for (size_t first = 0; first < count; first += COUNT_OF(pairs)) {
        size_t some = MIN(count - first, COUNT_OF(pairs));
        for (size_t i = 0; i < some; i++, bounds += stride)
            memcpy(&pairs[i], bounds, sizeof(*pairs));
        for (size_t i = 0; i < some; i++) {
            uint32_t start = (uint32_t)pairs[i] + 1;
            int32_t length = (int32_t)((uint32_t)(pairs[i] >> 32) - start);
            starts[first + i] = start;
            lengths[first + i] = (uint32_t)MAX(length, 0);
        }
    }
    for (size_t i = 0; i < count; i++) {
        empties[i] = lengths[i] == 0;
        any_empty |= empties[i];
    }
    return any_empty;
}

/* For rows without escapes, where a cell that starts with a quote ends with one. Returns whether it did. */
INLINE bool strip_plain_cell(const char *base, char quote, uint32_t *start, uint32_t *length)
{
    bool is_quoted = *length && base[*start] == quote;
    *start += is_quoted;
    *length -= 2 * is_quoted;
    return is_quoted;
}

KERNEL(void, strip_quotes,
       (const char *base, char quote, uint32_t *restrict starts, uint32_t *restrict lengths, size_t count),
       (base, quote, starts, lengths, count))
{
    enum { STRIDE = 16 }; /* most columns have no quotes */
    for (size_t first = 0; first < count; first += STRIDE) {
        size_t end = MIN(first + STRIDE, count);
        bool any = end - first < STRIDE;
        for (size_t i = 0; i < STRIDE && !any; i++)
            any = base[starts[first + i]] == quote;
        for (size_t i = first; any && i < end; i++)
            strip_plain_cell(base, quote, &starts[i], &lengths[i]);
    }
}

/* Returns whether the cell was quoted. */
INLINE bool strip_cell(const CsvDialect *dialect, const CsvRows *rows, uint32_t *start, uint32_t *length)
{
    if (!rows->has_escapes)
        return strip_plain_cell(rows->base, dialect->quote, start, length);
    char *cell = rows->base + *start;
    bool is_quoted = *length && cell[0] == dialect->quote;
    if (dialect->rules != RULES_FILE)
        is_quoted = memchr(cell, dialect->rules == RULES_COPY_TEXT ? dialect->escape : dialect->quote, *length);
    if (!is_quoted)
        return false;
    if (*length >= 2 && !dialect->escape && cell[0] == dialect->quote &&
        memchr(cell + 1, dialect->quote, *length - 1) == cell + *length - 1) {
        *start += 1;
        *length -= 2;
    } else {
        *length = (uint32_t)csv_unquote(dialect, cell, *length);
    }
    return true;
}

Slices csv_cells(Arena *arena, const CsvDialect *dialect, const CsvRows *rows, size_t field, size_t first_row,
                 size_t count, const CsvNulls *nulls)
{
    uint32_t *starts = arena_lanes(arena, count * sizeof(uint32_t));
    uint32_t *lengths = arena_lanes(arena, count * sizeof(uint32_t));
    uint8_t *is_null = arena_lanes(arena, count);
    const uint32_t *bounds = rows->bounds + first_row * rows->stride + field;
    bool any_null = find_cells(bounds, rows->stride, count, starts, lengths, is_null) && nulls->empty;
    for (size_t i = 0; dialect->skip_spaces && i < count; i++) {
        uint32_t padding = (uint32_t)csv_padding(dialect, (Text){rows->base + starts[i], lengths[i]});
        starts[i] += padding;
        lengths[i] -= padding;
        any_null |= is_null[i] = lengths[i] == 0;
    }
    if (!nulls->empty)
        memset(is_null, 0, count);
    bool is_plain = !nulls->marker.data && !(rows->has_quotes && rows->has_escapes);
    if (is_plain && rows->has_quotes)
        strip_quotes(rows->base, dialect->quote, starts, lengths, count);
    for (size_t i = 0; !is_plain && i < count; i++) {
        bool is_marked =
            nulls->marker_unquoted && text_equal((Text){rows->base + starts[i], lengths[i]}, nulls->marker);
        if (!is_marked && rows->has_quotes && strip_cell(dialect, rows, &starts[i], &lengths[i]))
            is_marked = nulls->marker_quoted && text_equal((Text){rows->base + starts[i], lengths[i]}, nulls->marker);
        if (is_marked) {
            lengths[i] = 0;
            is_null[i] = any_null = true;
        }
    }
    return (Slices){rows->base, starts, lengths, any_null ? is_null : NULL, count};
}
