#include "check.h"
#include "endure.h"
#include "test_plugin.h"

static void memory_stays_level_on_the_cpu(void)
{
    endure("cpu", anyla_plugin_test_live_objects);
}

static void memory_stays_level_on_a_gpu(void)
{
    endure("cuda:1", anyla_plugin_test_live_objects);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(memory_stays_level_on_the_cpu),
                                       CHECK_CASE(memory_stays_level_on_a_gpu)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
