#include "engine/base/radix_sort.h"

enum { INSERTION_LIMIT = 32, MOST_DIGIT_BITS = 11 };

static void insertion_sort(SortItem *items, size_t n)
{
    for (size_t i = 1; i < n; i++) {
        SortItem item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].code > item.code; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

uint64_t radix_differing_bits(const SortItem *items, size_t n, uint64_t model, bool *in_order)
{
    uint64_t differing = items[0].code ^ model;
    bool descends = false;
    for (size_t i = 1; i < n; i++) {
        differing |= items[i].code ^ model;
        descends |= items[i].code < items[i - 1].code;
    }
    *in_order = !descends;
    return differing;
}

Digit radix_top_digit(uint64_t differing, unsigned bits)
{
    unsigned length = bit_length(differing);
    bits = MIN(bits, length);
    return (Digit){length - bits, ((size_t)1 << bits) - 1};
}

void radix_count(const SortItem *items, size_t n, Digit digit, uint32_t *counts)
{
    memset(counts, 0, (digit.mask + 1) * sizeof(*counts));
    for (size_t i = 0; i < n; i++)
        counts[items[i].code >> digit.shift & digit.mask]++;
}

void radix_scatter(const SortItem *items, size_t n, Digit digit, uint32_t *places, SortItem *restrict out)
{
    for (size_t i = 0; i < n; i++)
        out[places[items[i].code >> digit.shift & digit.mask]++] = items[i];
}

/* Leaves small buckets unsorted, for one pass of insertion over them all. */
static void distribute(SortItem *items, SortItem *spare, size_t n)
{
    bool in_order;
    uint64_t differing = radix_differing_bits(items, n, items[0].code, &in_order);
    if (in_order)
        return;
    Digit digit = radix_top_digit(differing, MIN(bit_length(n), MOST_DIGIT_BITS));
    uint32_t ends[1 << MOST_DIGIT_BITS], start = 0, largest = 0;
    radix_count(items, n, digit, ends);
    for (size_t i = 0; i <= digit.mask; i++) {
        uint32_t count = ends[i];
        ends[i] = start;
        start += count;
        largest = MAX(largest, count);
    }
    radix_scatter(items, n, digit, ends, spare);
    memcpy(items, spare, n * sizeof(*items));
    start = 0;
    for (size_t i = 0; digit.shift && largest > INSERTION_LIMIT / 2 && i <= digit.mask; start = ends[i++])
        if (ends[i] - start > INSERTION_LIMIT / 2)
            distribute(items + start, spare + start, ends[i] - start);
}

void radix_sort(SortItem *items, SortItem *spare, size_t n)
{
    if (n > INSERTION_LIMIT)
        distribute(items, spare, n);
    insertion_sort(items, n);
}
