/* inet and cidr: an IPv4 or IPv6 address with the length of its network's prefix. A cidr has no bits after the prefix.
 * A value is the address's size, its network, the prefix length and the address, so values sort as their bytes do. */
#pragma once
#include "engine/types/type.h"

extern const Type type_inet, type_inet_array, type_cidr, type_cidr_array;

enum { IPV4_BYTES = 4, IPV6_BYTES = 16 };

typedef struct Inet {
    UInt128 address;
    int size;   /* IPV4_BYTES or IPV6_BYTES */
    int prefix; /* in bits */
} Inet;

static inline int inet_bits(Inet inet)
{
    return 8 * inet.size;
}

/* The bits after a prefix of this length. */
static inline UInt128 inet_host_mask(Inet inet, int prefix)
{
    return prefix == inet_bits(inet) ? 0 : ~(UInt128)0 >> (128 - inet_bits(inet) + prefix);
}

static inline Inet inet_network_of(Inet inet)
{
    inet.address &= ~inet_host_mask(inet, inet.prefix);
    return inet;
}

Inet inet_open(Value value);
Value inet_value(Arena *arena, Inet inet);
/* The address alone. */
void inet_print_address(Inet inet, Buffer *out);
