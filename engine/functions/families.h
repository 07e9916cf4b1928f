/* Every family of built-in functions, a line each: FAMILY(x) stands for a `const FunctionFamily x_family`.
 * The includer defines FAMILY. */
FAMILY(integers)
FAMILY(numerics)
FAMILY(floats)
FAMILY(number_casts)
FAMILY(string_casts)
FAMILY(series)
FAMILY(count)
FAMILY(sum)
FAMILY(extreme)
FAMILY(window)
FAMILY(sequences)
FAMILY(session)
