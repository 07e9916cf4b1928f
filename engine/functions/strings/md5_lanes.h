/* md5() of many short strings at once. */
#pragma once
#include "engine/functions/function.h"

bool md5_kernel(Call *call, const Vector *const *args, size_t n, Vector *result);
