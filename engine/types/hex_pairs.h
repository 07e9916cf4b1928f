#pragma once

/* The two hexadecimal digits of each byte. */
extern const char hex_pairs[256][2];
