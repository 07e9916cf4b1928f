#include "engine/base/cpu.h"
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

Isa cpu_isa;

const char *isa_name(Isa isa)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

static Isa best_isa(void)
{
#if HAVE_X86
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("pclmul"))
        return ISA_BASELINE;
    bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vbmi") &&
                __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq");
    return wide ? ISA_AVX512 : ISA_AVX2;
#else
    return ISA_BASELINE;
#endif
}

__attribute__((constructor)) static void choose_isa(void)
{
    const char *cap = getenv("CATALPA_ISA");
    Isa best = best_isa();
    while (cpu_isa < best && !(cap && strcmp(cap, isa_name(cpu_isa)) == 0))
        cpu_isa++;
}

/* The first number in a file over the second, if there is one; 0 when the file is absent or says "max". */
static double read_limit(const char *folder, const char *name)
{
    char path[4200], line[128], *end;
    snprintf(path, sizeof(path), "/sys/fs/cgroup%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    double limit = 0;
    if (fgets(line, sizeof(line), file)) {
        limit = strtod(line, &end);
        double period = strtod(end, NULL);
        limit /= period > 0 ? period : 1;
    }
    fclose(file);
    return limit;
}

/* The least of `most` and the limits of the process's cgroup (version 2) and those above it. */
static double within_cgroup(const char *name, double most)
{
    char line[4096];
    FILE *file = fopen("/proc/self/cgroup", "re");
    while (file && fgets(line, sizeof(line), file)) {
        if (strncmp(line, "0::", 3) != 0)
            continue;
        char *folder = line + 3;
        for (char *end = folder + strcspn(folder, "\n"); end; end = strrchr(folder, '/')) {
            *end = '\0';
            double limit = read_limit(folder, name);
            most = limit > 0 && limit < most ? limit : most;
        }
    }
    if (file)
        fclose(file);
    return most;
}

size_t usable_cores(void)
{
    cpu_set_t allowed;
    long cores =
        sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    size_t usable = (size_t)(within_cgroup("cpu.max", (double)cores) + 0.999);
    return MAX(usable, 1);
}

size_t usable_memory(void)
{
    return (size_t)within_cgroup("memory.max", (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
}
