#include "engine/sources/parquet/estimates.h"
#include "engine/types/numeric/numeric.h"
#include <math.h>

static bool bound_as_integer(const SchemaNode *leaf, Datum bound, int64_t *integer)
{
    if (bound.is_null || (leaf->type->storage != STORAGE_INT && leaf->type->storage != STORAGE_NUMERIC))
        return false;
    Int128 wide = bound.value.integer;
    if (leaf->type->storage == STORAGE_NUMERIC &&
        !numeric_to_int128(bound.value.numeric, leaf->annotation.scale, &wide))
        return false;
    *integer = (int64_t)wide;
    return wide == *integer;
}

/* Few writers count the distinct values, so the size of the dictionary stands in. Strings are taken to be as long
 * as the two bounds. */
static double dictionary_entries(const SchemaNode *leaf, const ColumnChunk *chunk)
{
    enum { LENGTH_PREFIX = 4, TYPICAL_STRING = 8 };
    if (chunk->distinct || !chunk->dictionary_bytes)
        return (double)chunk->distinct;
    double width = leaf->length ? (double)leaf->length : LENGTH_PREFIX + TYPICAL_STRING;
    if (leaf->type == &type_text && !chunk->min.is_null && !chunk->max.is_null)
        width = LENGTH_PREFIX + (double)(chunk->min.value.text.length + chunk->max.value.text.length) / 2;
    return fmax(1, (double)chunk->dictionary_bytes / width);
}

void footer_totals_add_rows(FooterTotals *totals, uint64_t rows, bool are_null)
{
    totals->rows += (double)rows;
    totals->nulls += are_null ? (double)rows : 0;
    totals->lacks_range |= !are_null;
}

void footer_totals_add(FooterTotals *totals, const SchemaNode *leaf, const ColumnChunk *chunk)
{
    totals->rows += (double)chunk->values;
    totals->nulls += (double)chunk->nulls;
    if (chunk->nulls == chunk->values)
        return;
    int64_t min = 0, max = 0;
    int16_t scale = (int16_t)(leaf->type == &type_numeric ? leaf->annotation.scale : 0);
    if (bound_as_integer(leaf, chunk->min, &min) && bound_as_integer(leaf, chunk->max, &max) && min <= max &&
        (!totals->has_range || totals->scale == scale)) {
        totals->min = totals->has_range ? MIN(totals->min, min) : min;
        totals->max = totals->has_range ? MAX(totals->max, max) : max;
        totals->scale = scale;
        totals->has_range = true;
    } else {
        totals->lacks_range = true;
    }
    double values = (double)(chunk->values - chunk->nulls), entries = dictionary_entries(leaf, chunk);
    if (entries > 0) {
        totals->coded_chunks++;
        totals->coded_values += values;
        totals->entries += fmin(entries, values);
        totals->spans += (double)max - (double)min + 1;
    }
}

/* Two things make a column richer than its average chunk: that chunk repeats few of its values, so it is a small
 * sample of them; or it covers only a part of the range, as in sorted data. */
static double count_distinct(const FooterTotals *totals, bool has_range)
{
    double entries = totals->entries / totals->coded_chunks, values = totals->coded_values / totals->coded_chunks;
    double unseen = totals->coded_chunks > 1 ? values / fmax(1, values - entries) : 1;
    double most =
        fmin(totals->rows - totals->nulls, totals->entries * (totals->rows - totals->nulls) / totals->coded_values);
    if (!has_range)
        return fmin(most, entries * unseen);
    double span = (double)totals->max - (double)totals->min + 1;
    return fmin(fmin(most, span), entries * unseen * span / (totals->spans / totals->coded_chunks));
}

ColumnStatistics footer_totals_statistics(const FooterTotals *totals)
{
    bool has_range = totals->has_range && !totals->lacks_range;
    bool is_mostly_coded = 2 * totals->coded_values > totals->rows - totals->nulls;
    return (ColumnStatistics){true,
                              is_mostly_coded ? count_distinct(totals, has_range) : 0,
                              totals->nulls / fmax(1, totals->rows),
                              has_range,
                              totals->scale,
                              totals->min,
                              totals->max};
}
