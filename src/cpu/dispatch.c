/* Chooses the instruction set, once for the process, and hands each job to the kernels that were
 * compiled for it and for the job's type. */
#include "cpu/cpu.h"

#include "core/error.h"
#include "cpu/variants.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef enum instruction_set { SET_BASELINE, SET_AVX2, SET_AVX512, SET_COUNT } instruction_set;

static const char *const set_names[SET_COUNT] = {"baseline", "avx2", "avx512"};

/* In the order of anyla_type. */
static dense_variant *const dense_variants[SET_COUNT][4] = {
    {dense_f32_baseline, dense_f64_baseline, dense_c64_baseline, dense_c128_baseline},
#ifdef CPU_X86_VARIANTS
    {dense_f32_avx2, dense_f64_avx2, dense_c64_avx2, dense_c128_avx2},
    {dense_f32_avx512, dense_f64_avx512, dense_c64_avx512, dense_c128_avx512},
#endif
};

static instruction_set best_set(void)
{
#ifdef CPU_X86_VARIANTS
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512vl");
        return wide ? SET_AVX512 : SET_AVX2;
    }
#endif
    return SET_BASELINE;
}

static anyla_status choose_set(instruction_set *set)
{
    instruction_set best = best_set();
    const char *wanted = getenv("ANYLA_ISA");
    *set = best;
    if (!wanted || !*wanted)
        return ANYLA_OK;
    for (instruction_set named = SET_BASELINE; named < SET_COUNT; named++) {
        if (strcmp(wanted, set_names[named]) != 0)
            continue;
        if (named > best)
            return fail(ANYLA_ERROR_UNAVAILABLE,
                        "ANYLA_ISA is \"%s\", which this processor does not support; unset it, or "
                        "set it to \"%s\"",
                        wanted, set_names[best]);
        *set = named;
        return ANYLA_OK;
    }
    return fail(ANYLA_ERROR_ARGUMENT,
                "ANYLA_ISA is \"%.40s\", which is not an instruction set; unset it, or set it to "
                "\"baseline\", \"avx2\" or \"avx512\"",
                wanted);
}

/* Threads that race here all come to the same choice. */
static anyla_status current_set(instruction_set *set)
{
    static _Atomic instruction_set chosen = SET_COUNT;
    *set = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (*set == SET_COUNT) {
        TRY(choose_set(set));
        atomic_store_explicit(&chosen, *set, memory_order_relaxed);
    }
    return ANYLA_OK;
}

anyla_status cpu_instruction_set(const char **name)
{
    instruction_set set;
    TRY(current_set(&set));
    *name = set_names[set];
    return ANYLA_OK;
}

anyla_status cpu_dense(const dense_job *job, int threads)
{
    instruction_set set;
    TRY(current_set(&set));
    return dense_variants[set][job->type - ANYLA_F32](job, threads);
}
