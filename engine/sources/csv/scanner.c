#include "engine/sources/csv/scanner.h"
#include "engine/vector/simd.h"

enum { LONGEST_REGULAR_SCAN = 4 << 20, TWO_BYTES = 256 };

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* From an opening quote to just after the one that closes it; past the data's end if none does. */
static size_t skip_quoted(const CsvDialect *dialect, Text data, size_t at)
{
    bool doubles = dialect->rules == RULES_FILE || !dialect->escape;
    for (at++; at < data.length; at++) {
        char c = data.data[at], next = at + 1 < data.length ? data.data[at + 1] : '\0';
        if (c == dialect->quote && !(doubles && next == c))
            return at + 1;
        if (c == dialect->quote || (c && c == dialect->escape && (next == c || next == dialect->quote)))
            at++;
    }
    return data.length + 1;
}

/* Returns where the field ends, which is past the data's end for an open quote. */
static size_t skip_field(const CsvDialect *dialect, Text data, size_t at, CsvLine *line)
{
    const char delimiter = dialect->delimiter ? dialect->delimiter : '\n';
    char special = dialect->rules == RULES_COPY_TEXT ? dialect->escape : dialect->quote;
    if (dialect->rules == RULES_FILE) {
        at += csv_padding(dialect, (Text){data.data + at, data.length - at});
        if (special && at < data.length && data.data[at] == special) {
            line->has_quote = true;
            at = skip_quoted(dialect, data, at);
            while (at < data.length && data.data[at] == ' ' && delimiter != ' ')
                at++;
            if (at < data.length && data.data[at] != delimiter && !is_line_end(data.data[at]))
                line->fault = FAULT_AFTER_QUOTE;
        }
        special = '\n';
    }
    while (at < data.length) {
        char c = data.data[at];
        if (c == delimiter || is_line_end(c))
            break;
        if (c != special) {
            at++;
            continue;
        }
        line->has_quote = true;
        if (dialect->rules == RULES_COPY_TEXT && at + 1 < data.length && data.data[at + 1] == '.')
            line->fault = FAULT_END_MARKER;
        at = dialect->rules == RULES_COPY_TEXT ? MIN(at + 2, data.length) : skip_quoted(dialect, data, at);
    }
    return at;
}

bool csv_scan_line(const CsvDialect *dialect, Text data, bool at_end, size_t start, uint32_t *ends, size_t most_fields,
                   CsvLine *line)
{
    *line = (CsvLine){start};
    size_t at = start;
    for (;; at++) {
        line->fault_field = line->fault ? line->fault_field : line->fields;
        at = skip_field(dialect, data, at, line);
        if (at > data.length) {
            line->fault = FAULT_OPEN_QUOTE;
            at = data.length;
        }
        if (line->fields < most_fields)
            ends[line->fields] = (uint32_t)at;
        line->fields++;
        if (at == data.length || is_line_end(data.data[at]))
            break;
    }
    line->end = at;
    bool is_return = at < data.length && data.data[at] == '\r';
    if (at + is_return >= data.length && !at_end)
        return false;
    line->next = MIN(at + 1 + (is_return && at + 1 < data.length && data.data[at + 1] == '\n'), data.length);
    return true;
}

static void reserve_bounds(CsvScanner *scanner, size_t used, size_t wanted)
{
    if (wanted <= scanner->capacity)
        return;
    uint32_t *old = scanner->bounds;
    scanner->capacity = MAX(wanted, 2 * scanner->capacity);
    scanner->bounds = arena_lanes(scanner->arena, scanner->capacity * sizeof(uint32_t));
    if (used)
        memcpy(scanner->bounds, old, used * sizeof(uint32_t));
    arena_release(scanner->arena, old);
}

static bool is_ignored(const CsvDialect *dialect, Text data, const CsvLine *line)
{
    Text text = {data.data + line->start, line->end - line->start};
    if (dialect->comment && text.length && text.data[0] == dialect->comment)
        return true;
    return dialect->rules == RULES_FILE && dialect->width > 1 && line->fields == 1 && text_trim(text).length == 0;
}

/* COPY wants every line to end as the first did. */
static bool line_end_is_allowed(CsvScanner *scanner, const char *next, size_t length)
{
    if (scanner->dialect.rules == RULES_FILE || length == 0)
        return true;
    size_t line_end = (size_t)next[-1] + (length == 2 ? TWO_BYTES : 0);
    if (!scanner->line_end)
        scanner->line_end = line_end;
    return line_end == scanner->line_end;
}

/* A comment, and a line whose quotes went wrong, are taken without regard to quotes, so that they swallow no other. */
static bool scan_next_line(CsvScanner *scanner, Text data, bool at_end, size_t start, uint32_t *ends, CsvLine *line)
{
    const CsvDialect *dialect = &scanner->dialect;
    bool is_comment = dialect->comment && data.data[start] == dialect->comment;
    if (!is_comment && !csv_scan_line(dialect, data, at_end, start, ends, dialect->width, line))
        return false;
    if (is_comment || (line->fault && dialect->on_fault != FAULTS_STOP)) {
        CsvFault fault = is_comment ? FAULT_NONE : line->fault;
        CsvDialect unquoted = {.delimiter = dialect->delimiter};
        if (!csv_scan_line(&unquoted, data, at_end, start, ends, dialect->width, line))
            return false;
        line->fault = fault;
        line->has_quote = true;
    }
    if (!line->fault && !line_end_is_allowed(scanner, data.data + line->next, line->next - line->end))
        line->fault = FAULT_LINE_END;
    if (!line->fault && (line->fields > dialect->width || line->fields < dialect->least_width))
        line->fault = FAULT_FIELD_COUNT;
    return true;
}

static void scan_irregular(CsvScanner *scanner, Text data, size_t stop, bool at_end, CsvRows *rows)
{
    const CsvDialect *dialect = &scanner->dialect;
    size_t stride = rows->stride = dialect->width + 1;
    for (CsvLine line; rows->consumed < MIN(stop, data.length); rows->consumed = line.next) {
        reserve_bounds(scanner, rows->count * stride, (rows->count + 1) * stride);
        uint32_t *bounds = scanner->bounds + rows->count * stride;
        if (!scan_next_line(scanner, data, at_end, rows->consumed, bounds + 1, &line))
            break;
        if (is_ignored(dialect, data, &line))
            continue;
        if (line.fault && rows->fault_count++ == 0)
            rows->first_fault = line;
        if (line.fault && dialect->on_fault == FAULTS_STOP)
            break;
        bool is_empty = dialect->rules == RULES_FILE && line.fields > 1 && line.end - line.start == line.fields - 1;
        if (is_empty && !line.fault && rows->empty_rows++ == 0)
            rows->first_empty_row = line.start;
        if (line.fault ? dialect->on_fault == FAULTS_DROP : is_empty && dialect->skip_empty_rows)
            continue;
        bounds[0] = (uint32_t)line.start - 1;
        for (size_t i = line.fields; i < dialect->width; i++)
            bounds[i + 1] = bounds[i]; /* a length of -1, which counts as 0 */
        rows->has_quotes |= line.has_quote;
        rows->count++;
    }
    rows->has_escapes = rows->has_quotes;
}

/* What the separators outside quotes leave to be checked. */
typedef struct Structure {
    size_t separators, line_feeds, returns;
    uint64_t quotes, escapes, not_ascii, irregular; /* any bit says that there is one */
} Structure;

INLINE uint64_t bytes_equal(Isa isa, const char *block, char c)
{
    return simd_in_span(isa, block, 1, c, 0);
}

/* Bit i of the result is the parity of bits 0 to i. */
INLINE uint64_t running_parity(uint64_t bits)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* Writes the place of each delimiter, CR and LF that is outside quotes. That is right only if every quote opens at a
 * field's start, closes at its end or is doubled, and if no escape comes before one of these. */
KERNEL(void, find_separators,
       (const CsvDialect *dialect, const char *data, size_t length, uint32_t *out, Structure *result),
       (dialect, data, length, out, result))
{
    const char delimiter = dialect->delimiter ? dialect->delimiter : '\n', quote = dialect->quote,
               escape = dialect->escape;
    Structure found = {0};
    uint64_t was_inside = 0, after_separator = 1, after_closing = 0, after_escape = 0; /* from the block before */
    for (size_t at = 0; at < length; at += 64) {
        const char *block = data + at;
        uint64_t valid = length - at >= 64 ? UINT64_MAX : ((uint64_t)1 << (length - at)) - 1;
        uint64_t line_feeds = bytes_equal(isa, block, '\n') & valid, returns = bytes_equal(isa, block, '\r') & valid;
        uint64_t separators = (bytes_equal(isa, block, delimiter) & valid) | line_feeds | returns;
        uint64_t quotes = quote ? bytes_equal(isa, block, quote) & valid : 0;
        found.not_ascii |= ~simd_in_span(isa, block, 1, 1, INT8_MAX - 1) & valid;
        if (escape) {
            uint64_t escapes = bytes_equal(isa, block, escape) & valid;
            uint64_t special = quote ? quotes | escapes : separators | bytes_equal(isa, block, '.');
            found.irregular |= (escapes << 1 | after_escape) & special;
            found.escapes |= escapes;
            after_escape = escapes >> 63;
        }
        if (quotes | was_inside | after_closing) {
            uint64_t inside = running_parity(quotes) ^ was_inside, opening = quotes & inside,
                     closing = quotes & ~inside;
            uint64_t follows_closing = closing << 1 | after_closing;
            separators &= ~inside;
            found.irregular |= opening & ~(separators << 1 | after_separator | follows_closing);
            found.irregular |= follows_closing & ~(separators | opening) & valid;
            found.escapes |= opening & follows_closing;
            found.quotes |= quotes;
            was_inside = -(inside >> 63);
            after_closing = closing >> 63;
        }
        after_separator = separators >> 63;
        simd_positions(isa, out + found.separators, separators, (uint32_t)at);
        found.separators += (size_t)__builtin_popcountll(separators);
        found.line_feeds += (size_t)__builtin_popcountll(line_feeds & separators);
        found.returns += (size_t)__builtin_popcountll(returns & separators);
    }
    *result = found;
}

/* With as many line ends as rows, it is enough that each row's last separators are its line end. */
static bool rows_are_regular(const CsvDialect *dialect, const CsvRows *rows, bool has_returns)
{
    const char *data = rows->base;
    const uint32_t *bounds = rows->bounds;
    uint32_t empty_length = dialect->rules == RULES_FILE && dialect->width > 1 ? (uint32_t)rows->stride : 0;
    bool is_regular = true;
    for (size_t row = 0; row < rows->count; row++, bounds += rows->stride) {
        uint32_t end = bounds[rows->stride];
        is_regular &= data[end] == '\n' && end - bounds[0] != empty_length;
        if (has_returns)
            is_regular &= bounds[rows->stride - 1] == end - 1 && data[end - 1] == '\r';
        if (dialect->comment)
            is_regular &= data[(uint32_t)(bounds[0] + 1)] != dialect->comment;
    }
    return is_regular;
}

static bool scan_regular(CsvScanner *scanner, Text data, size_t stop, CsvRows *rows)
{
    const CsvDialect *dialect = &scanner->dialect;
    const char *last_line_feed = data.length <= LONGEST_REGULAR_SCAN ? memrchr(data.data, '\n', data.length) : NULL;
    if (!last_line_feed)
        return false;
    size_t length = (size_t)(last_line_feed - data.data) + 1;
    reserve_bounds(scanner, 0, length + 1);
    scanner->bounds[0] = UINT32_MAX;
    Structure found;
    find_separators(dialect, data.data, length, scanner->bounds + 1, &found);
    bool has_returns = found.returns > 0;
    CsvRows regular = {rows->base,
                       scanner->bounds,
                       dialect->width + has_returns,
                       found.line_feeds,
                       .has_quotes = found.quotes || (found.escapes && dialect->rules == RULES_COPY_TEXT),
                       .has_escapes = found.escapes,
                       .is_ascii = !found.not_ascii};
    if (found.irregular || regular.count == 0 || (has_returns && found.returns != regular.count) ||
        regular.count * regular.stride > found.separators || !rows_are_regular(dialect, &regular, has_returns) ||
        !line_end_is_allowed(scanner, data.data + length, 1 + has_returns))
        return false;
    while (regular.count > 0 && csv_row_start(&regular, regular.count - 1) >= stop)
        regular.count--;
    regular.consumed = csv_row_start(&regular, regular.count);
    *rows = regular;
    return true;
}

void csv_scan(CsvScanner *scanner, char *data, size_t length, size_t stop, bool at_end, CsvRows *rows)
{
    *rows = (CsvRows){data};
    if (length && !scan_regular(scanner, (Text){data, length}, stop, rows))
        scan_irregular(scanner, (Text){data, length}, stop, at_end, rows);
    rows->bounds = scanner->bounds;
}
