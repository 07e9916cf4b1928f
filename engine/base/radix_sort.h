/* A stable sort by 64-bit codes, from the most significant digit in which they differ. */
#pragma once
#include "engine/base/base.h"

typedef struct __attribute__((packed, aligned(4))) SortItem {
    uint64_t code;
    uint32_t row;
} SortItem;

/* `spare` has room for n items. */
void radix_sort(SortItem *items, SortItem *spare, size_t n);

/* The steps of one pass, for threads that share it. */
typedef struct Digit {
    unsigned shift;
    size_t mask;
} Digit;

/* The bits in which any code differs from `model`, and whether the codes are already in order. */
uint64_t radix_differing_bits(const SortItem *items, size_t n, uint64_t model, bool *in_order);
Digit radix_top_digit(uint64_t differing, unsigned bits);
void radix_count(const SortItem *items, size_t n, Digit digit, uint32_t *counts);
/* `places` says where each digit's items go, and is moved on. */
void radix_scatter(const SortItem *items, size_t n, Digit digit, uint32_t *places, SortItem *restrict out);
