/* anyla-bench-market [FILE...]: how fast one core reads Matrix Market files into triplets. Without
 * files it writes its own in the working folder, and checks what is read from them. */
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { ENTRIES = 3000000, ORDER = 1000000, REPEATS = 7 };

typedef struct reading {
    const char *path;
    anyla_array rows, columns, values;
} reading;

static double started;

/* The thread's processor time, the system's part included, so that other load does not count. */
static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static void start_clock(void)
{
    started = now();
}

static double stop_clock(void)
{
    return now() - started;
}

static void must(anyla_status status)
{
    if (status == ANYLA_OK)
        return;
    fprintf(stderr, "%s\n", anyla_error_message());
    exit(status == ANYLA_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_ENVIRONMENT);
}

static FILE *must_open(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(EXIT_ENVIRONMENT);
    }
    return file;
}

static anyla_array new_vector(int64_t type, int64_t length)
{
    void *data;
    must(anyla_allocate(NULL, ANYLA_MEMORY_HOST, length * anyla_type_size((int32_t)type), &data));
    return anyla_array_vector(data, (int32_t)type, length);
}

static void keep(const void *state)
{
    (void)state;
}

static void read_triplets(const void *state)
{
    const reading *r = state;
    anyla_market *matrix;
    must(anyla_market_read(&matrix, r->path, 0));
    must(anyla_market_get_triplets(matrix, 1, &r->rows, &r->columns, &r->values));
    anyla_market_destroy(matrix);
}

static int32_t index_of(int64_t entry, int axis)
{
    return 1 + (int32_t)((ORDER - 1) * (1 + random_real(3 * (uint64_t)entry + axis + 1)) / 2);
}

static void value_text(char text[64], const char *format, int64_t entry)
{
    snprintf(text, 64, format, 9 * random_real(3 * (uint64_t)entry));
}

static bool is_right(const reading *r, const char *format)
{
    for (int64_t i = 0; i < ENTRIES; i++) {
        char text[64];
        value_text(text, format, i);
        if (((int32_t *)r->rows.data)[i] != index_of(i, 0) ||
            ((int32_t *)r->columns.data)[i] != index_of(i, 1) ||
            ((double *)r->values.data)[i] != strtod(text, NULL))
            return false;
    }
    return true;
}

/* `format` is that of the values in a file of our own, and otherwise null. */
static bool measure(const char *path, const char *format)
{
    anyla_market *matrix;
    int64_t entries, type;
    must(anyla_market_read(&matrix, path, 0));
    must(anyla_market_get_integer(matrix, "entries", &entries));
    must(anyla_market_get_integer(matrix, "type", &type));
    anyla_market_destroy(matrix);
    reading r = {path, new_vector(ANYLA_I32, entries), new_vector(ANYLA_I32, entries),
                 new_vector(type, entries)};
    machine clock = {.start_clock = start_clock, .stop_clock = stop_clock};
    double ms = median_time(&clock, (timed_work){keep, read_triplets, &r}, REPEATS);

    FILE *file = must_open(path, "rb");
    fseek(file, 0, SEEK_END);
    double megabytes = 1e-6 * (double)ftell(file);
    fclose(file);
    bool right = !format || is_right(&r, format);
    printf("%8.1f MB %8.1f ms %6.0f MB/s  %s%s%s\n", megabytes, ms, 1e3 * megabytes / ms,
           format ? "values as " : "", format ? format : path, right ? "" : "  WRONG");
    anyla_free(NULL, r.rows.data);
    anyla_free(NULL, r.columns.data);
    anyla_free(NULL, r.values.data);
    return right;
}

static bool measure_own(const char *format)
{
    char path[64];
    snprintf(path, sizeof path, "anyla-bench-%d.mtx", (int)getpid());
    FILE *file = must_open(path, "wx");
    fprintf(file, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", ORDER, ORDER,
            ENTRIES);
    for (int64_t i = 0; i < ENTRIES; i++) {
        char text[64];
        value_text(text, format, i);
        fprintf(file, "%d %d %s\n", index_of(i, 0), index_of(i, 1), text);
    }
    fclose(file);
    bool right = measure(path, format);
    remove(path);
    return right;
}

int main(int argc, char **argv)
{
    static const char *const formats[] = {"%.16e", "%.7g", "%.0f"};
    bool right = true;
    for (size_t i = 0; argc == 1 && i < sizeof formats / sizeof *formats; i++)
        right &= measure_own(formats[i]);
    for (int i = 1; i < argc; i++)
        measure(argv[i], NULL);
    return right ? 0 : EXIT_WRONG_RESULT;
}
