/* Run-time choice of instruction set. A kernel is written once, in plain C that the compiler vectorises:
 *
 *     KERNEL(void, negate, (int32_t *restrict out, const int32_t *in, size_t n), (out, in, n))
 *     {
 *         for (size_t i = 0; i < n; i++)
 *             out[i] = -in[i];
 *     }
 *
 * That defines a static negate(), which calls the best of several builds of the body. The body also sees `isa`,
 * a constant in each build, to pass to INLINE helpers and to the primitives of vector/simd.h. */
#pragma once
#include "engine/base/base.h"

typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512 } Isa;

/* The best that the processor has, capped by $CATALPA_ISA (baseline, avx2 or avx512). Tests may lower it. */
extern Isa cpu_isa;
const char *isa_name(Isa isa);

/* Cores and bytes that this process may use, counting affinity and cgroup limits. */
size_t usable_cores(void);
size_t usable_memory(void);

#define KERNEL_UNWRAP(...) __VA_ARGS__
#define KERNEL_BODY(Result, name, parameters) INLINE Result name##_body(const Isa isa, KERNEL_UNWRAP parameters)

#if defined(__x86_64__)
#define HAVE_X86 1
#define AVX2_FEATURES "avx2,bmi,bmi2,popcnt,lzcnt,pclmul,sse4.2"
#define TARGET_AVX2 __attribute__((target(AVX2_FEATURES)))
#define TARGET_AVX512                                                                                 \
    __attribute__((target(AVX2_FEATURES ",avx512f,avx512bw,avx512vl,avx512dq,avx512vbmi,avx512vbmi2," \
                                        "avx512vpopcntdq")))

#define KERNEL(Result, name, parameters, arguments)                               \
    KERNEL_BODY(Result, name, parameters);                                        \
    TARGET_AVX512 __attribute__((flatten)) static Result name##_avx512 parameters \
    {                                                                             \
        return name##_body(ISA_AVX512, KERNEL_UNWRAP arguments);                  \
    }                                                                             \
    TARGET_AVX2 __attribute__((flatten)) static Result name##_avx2 parameters     \
    {                                                                             \
        return name##_body(ISA_AVX2, KERNEL_UNWRAP arguments);                    \
    }                                                                             \
    static Result name parameters                                                 \
    {                                                                             \
        if (cpu_isa == ISA_AVX512)                                                \
            return name##_avx512 arguments;                                       \
        if (cpu_isa == ISA_AVX2)                                                  \
            return name##_avx2 arguments;                                         \
        return name##_body(ISA_BASELINE, KERNEL_UNWRAP arguments);                \
    }                                                                             \
    KERNEL_BODY(Result, name, parameters)
#else
#define HAVE_X86 0
#define KERNEL(Result, name, parameters, arguments)                \
    KERNEL_BODY(Result, name, parameters);                         \
    static Result name parameters                                  \
    {                                                              \
        return name##_body(ISA_BASELINE, KERNEL_UNWRAP arguments); \
    }                                                              \
    KERNEL_BODY(Result, name, parameters)
#endif
