/* Bit strings, held as the characters 0 and 1. The modifier is the length. */
#pragma once
#include "engine/types/type.h"

extern const Type type_bit, type_varbit, type_bit_array, type_varbit_array;

/* A new string of that many bits: the first of `bits`, and zeros after them. */
char *bits_resized(Arena *arena, Text bits, size_t length);
