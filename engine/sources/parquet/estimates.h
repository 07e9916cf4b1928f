/* What the footers of Parquet files tell the optimizer about a column. */
#pragma once
#include "engine/sources/parquet/footer.h"
#include "engine/vector/segment.h"

/* The chunks of a column so far. All zeros has seen none. */
typedef struct FooterTotals {
    double rows, nulls;
    bool has_range, lacks_range; /* some chunk of values gives one, and some does not */
    int16_t scale;
    int64_t min, max;
    /* Of the chunks that have a dictionary: their values, the entries for them, and the widths of their ranges. */
    double coded_chunks, coded_values, entries, spans;
} FooterTotals;

/* `leaf` has the column's own type, and is not repeated. */
void footer_totals_add(FooterTotals *totals, const SchemaNode *leaf, const ColumnChunk *chunk);
/* For rows of which the footer says nothing, or that are all NULL since the file lacks the column. */
void footer_totals_add_rows(FooterTotals *totals, uint64_t rows, bool are_null);
ColumnStatistics footer_totals_statistics(const FooterTotals *totals);
