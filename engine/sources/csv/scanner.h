/* Finds the rows and fields of delimited text, for files and for COPY. Regular text is cut 64 bytes at a time; any
 * stretch with something irregular in it, such as a blank line or a stray quote, is cut again byte by byte. */
#pragma once
#include "engine/vector/column_builder.h"

typedef enum {
    RULES_FILE,      /* a quote counts only at a field's start; blank lines are ignored; line ends may mix */
    RULES_COPY_CSV,  /* a quote counts anywhere */
    RULES_COPY_TEXT, /* no quotes; a backslash escapes any character */
} CsvRules;

/* A character is 0 when there is none. `escape` is 0 if it would be the quote. */
typedef struct CsvDialect {
    CsvRules rules;
    char delimiter, quote, escape, comment;
    size_t width;       /* fields in a row */
    size_t least_width; /* fewer are tolerated down to this */
    bool skip_empty_rows;
    bool skip_spaces; /* at the start of each field, where a quote may follow them */
    enum { FAULTS_STOP, FAULTS_DROP, FAULTS_REPAIR } on_fault;
} CsvDialect;

typedef enum {
    FAULT_NONE,
    FAULT_FIELD_COUNT,
    FAULT_OPEN_QUOTE,
    FAULT_AFTER_QUOTE, /* text follows a closing quote */
    FAULT_LINE_END,    /* in COPY, one that is unlike the first */
    FAULT_END_MARKER,  /* \. in COPY's text format */
} CsvFault;

/* One line, or several if quotes join them. */
typedef struct CsvLine {
    size_t start, end, next; /* `end` is before the line end, and `next` after it */
    size_t fields;
    bool has_quote;
    CsvFault fault;
    size_t fault_field; /* where the quotes went wrong */
} CsvLine;

/* Reads the line at `start`, and writes where its first `most_fields` fields end. False if the data ends first, and
 * more may follow. */
bool csv_scan_line(const CsvDialect *dialect, Text data, bool at_end, size_t start, uint32_t *ends, size_t most_fields,
                   CsvLine *line);

/* Field i of row r lies between the bytes at bounds[r * stride + i] and at the next bound. */
typedef struct CsvRows {
    char *base;
    const uint32_t *bounds;
    size_t stride, count;
    size_t consumed;
    bool has_quotes, has_escapes; /* an escape is anything but a plain pair of quotes around a field */
    bool is_ascii;                /* and has no NUL; false may mean unknown */
    size_t fault_count;           /* with FAULTS_STOP, the one at which the rows end */
    CsvLine first_fault;
    size_t empty_rows, first_empty_row; /* that hold delimiters and nothing else */
} CsvRows;

typedef struct CsvScanner {
    Arena *arena;
    CsvDialect dialect;
    uint32_t *bounds;
    size_t capacity;
    size_t line_end; /* COPY's, once one is seen: its last byte, plus 256 if that is the second */
} CsvScanner;

/* The whole rows that start before `stop`, valid until the next scan. The data needs 64 readable bytes after it. */
void csv_scan(CsvScanner *scanner, char *data, size_t length, size_t stop, bool at_end, CsvRows *rows);

static inline size_t csv_row_start(const CsvRows *rows, size_t row)
{
    return (uint32_t)(rows->bounds[row * rows->stride] + 1);
}

/* How many spaces the dialect passes over at the start of a field. */
static inline size_t csv_padding(const CsvDialect *dialect, Text rest)
{
    size_t count = 0;
    while (dialect->skip_spaces && count < rest.length && rest.data[count] == ' ')
        count++;
    return count;
}

/* Which cells are NULL. */
typedef struct CsvNulls {
    bool empty;  /* one that is empty and not quoted */
    Text marker; /* and, unless its data is NULL, one that is this */
    bool marker_quoted, marker_unquoted;
} CsvNulls;

/* One field of some rows, in the arena. This removes quotes and escapes in place, so take each cell only once. */
Slices csv_cells(Arena *arena, const CsvDialect *dialect, const CsvRows *rows, size_t field, size_t first_row,
                 size_t count, const CsvNulls *nulls);
/* The same for one field's text. */
size_t csv_unquote(const CsvDialect *dialect, char *field, size_t length);
