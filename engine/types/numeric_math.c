#include "engine/types/numeric_math.h"
#include "engine/types/numeric_big.h"

bool numeric_sqrt_to(Context *cx, Numeric n, int scale, Numeric *result)
{
    BIG(root);
    big_set_numeric(root, n, numeric_scale(n));
    big_shift(root, 2 * (scale + 1) - numeric_scale(n), ROUND_TOWARD_ZERO);
    mpz_sqrt(root, root);
    big_shift(root, -1, ROUND_HALF_AWAY);
    return big_to_numeric(cx, root, scale, result);
}
