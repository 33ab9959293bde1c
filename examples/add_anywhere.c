/* c = a + b, with each array static, on the stack, on the heap, pinned, managed or on the device,
 * in every mix. A mistake is refused with a sentence, and the next call works. */
#include <anyla.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 4, PLACES = 6 };

static void must(anyla_status status)
{
    if (status != ANYLA_OK) {
        fprintf(stderr, "%s\n", anyla_error_message());
        exit(1);
    }
}

int main(void)
{
    static float in_static[3 * N];
    float on_stack[3 * N], *places[PLACES] = {in_static, on_stack};
    for (anyla_memory kind = ANYLA_MEMORY_HOST; kind <= ANYLA_MEMORY_DEVICE; kind++)
        must(anyla_allocate(NULL, kind, sizeof on_stack, (void **)&places[1 + kind]));

    anyla_array null_view = anyla_vector((float *)NULL, N), any = anyla_vector(on_stack, N);
    int wrong = anyla_add(NULL, &null_view, &null_view, &any, NULL) == ANYLA_OK;
    printf("refused, as it should be: %s\n", anyla_error_message());

    for (int mix = 0; mix < PLACES * PLACES * PLACES; mix++) {
        float ramp[N] = {0, 1, 2, 3}, sum[N];
        anyla_array a = anyla_vector(places[mix % PLACES], N);
        anyla_array b = anyla_vector(places[mix / PLACES % PLACES] + N, N);
        anyla_array c = anyla_vector(places[mix / PLACES / PLACES] + 2 * N, N);
        must(anyla_fill(NULL, anyla_constant(1), &a, NULL));
        must(anyla_fill(NULL, anyla_constant(0), &c, NULL));
        must(anyla_copy_bytes(NULL, ramp, b.data, sizeof ramp));
        must(anyla_add(NULL, &a, &b, &c, NULL));
        must(anyla_copy_bytes(NULL, c.data, sum, sizeof sum));
        wrong += sum[0] != 1 || sum[1] != 2 || sum[2] != 3 || sum[3] != 4;
    }
    for (int i = 2; i < PLACES; i++)
        must(anyla_free(NULL, places[i]));
    printf("a + b = 1, 2, 3, 4 %s in every mix of memory\n", wrong ? "FAILS" : "holds");
    return wrong != 0;
}
