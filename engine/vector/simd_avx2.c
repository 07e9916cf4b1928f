#include "engine/vector/simd.h"

#if HAVE_X86
BitPlaces bit_places;

__attribute__((constructor)) static void find_bit_places(void)
{
    for (size_t byte = 0; byte < 256; byte++) {
        size_t count = 0;
        FOR_EACH_BIT (bit, byte) {
            bit_places.single[byte][count] = (uint8_t)bit;
            bit_places.doubled[byte][2 * count] = (uint8_t)(2 * bit);
            bit_places.doubled[byte][2 * count + 1] = (uint8_t)(2 * bit + 1);
            for (size_t i = 0; i < 4 && count < 4; i++)
                bit_places.words[byte][4 * count + i] = (uint8_t)(bit + i);
            count++;
        }
    }
}
#endif
