#include "engine/sources/parquet/snappy.h"
#include "engine/sources/parquet/snappy_elements.h"
#include "engine/sources/parquet/thrift.h"
#include "engine/vector/simd.h"

#if HAVE_X86
#include "engine/sources/parquet/snappy_avx2.h"
#include "engine/sources/parquet/snappy_avx512.h"
#endif

INLINE void expand_many(Isa isa, Cursor *at)
{
    ON_ISA(ISA_AVX512, avx512_expand_many(at));
    ON_ISA(ISA_AVX2, avx2_expand_many(at));
}

KERNEL(bool, expand_all, (Cursor whole), (whole))
{
    Cursor at = whole;
    for (size_t turn = 0; at.in < at.in_end && at.out < at.out_end; turn++) {
        /* AVX2 takes elements in groups, so it stops as far as a group before one that it cannot take. */
        if (isa != ISA_AVX2 || turn % GROUP == 0)
            expand_many(isa, &at);
        if (at.in < at.in_end && at.out < at.out_end && !expand_element(&at))
            return false;
    }
    return at.in == at.in_end && at.out == at.out_end;
}

bool snappy_expand(Text stored, char *out, size_t size)
{
    uint64_t declared;
    if (!take_varint(&stored, &declared) || declared != size)
        return false;
    const uint8_t *in = (const uint8_t *)stored.data;
    return expand_all((Cursor){in, in + stored.length, out, out, out + size});
}
