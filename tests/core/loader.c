/* With a plugin that cannot be used, a GPU is refused with the given words, and the CPU works. */
#include "problem.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: ANYLA_PLUGIN=FILE %s WORDS\n", argv[0]);
        return 2;
    }
    check_begin("an unusable plugin");
    int32_t count = -1;
    anyla_context *context = NULL;
    CHECK_FAILS(anyla_gpu_count(&count), ANYLA_ERROR_UNAVAILABLE, argv[1]);
    CHECK_EQUAL(count, 0);
    CHECK_FAILS(anyla_context_create(&context, "cuda", NULL), ANYLA_ERROR_UNAVAILABLE, argv[1]);
    context = context_for("auto");
    problem_try(context, recipe_in(ANYLA_MEMORY_DEVICE, SOLVE, 3, 4), false);
    CHECK_CONTAINS(string_fact(context, "device"), "cpu");
    anyla_context_destroy(context);
    check_end();
    return check_finish();
}
