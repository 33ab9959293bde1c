#include "settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIZE = 46340, MAX_LENGTH = 1 << 30, MAX_BATCH = 1 << 30 };

static const char help[] =
    "usage: anyla-bench lu|solve|factor-solve|inv|cholesky|gemm|vector|host|krylov|fft [options]\n"
    "\n"
    "Times anyla and its peers on the same random matrices, and checks the results.\n"
    "\n"
    "Operations, and what the peers run\n"
    "  lu             LU with partial pivoting, in place (getrf)\n"
    "  solve          solve from the factors (getrs)\n"
    "  factor-solve   factor and solve in one call (getrf, then getrs)\n"
    "  inv            the inverse (getrf, then getri)\n"
    "  cholesky       the lower Cholesky factor, in place (potrf)\n"
    "  gemm           C = A B; a large size makes the batch one matrix\n"
    "  vector         add, axpby, scale, copy, fill, dot, norm and gemv, beside the floor alone.\n"
    "                 --batch is the number of vectors (default 1), and sizes are their lengths\n"
    "                 (default: a batch of the usual size), or the elements in gemv's matrix\n"
    "  host           ordinary host arrays. gemm (n = 8192) and factor-solve (512 MiB) run on the\n"
    "                 device, and each peer copies, calls and copies back. auto-gemm and\n"
    "                 auto-factor-solve run from small to large on \"auto\", once the GPU has "
    "been\n"
    "                 started, and their peers are anyla on the CPU and on the device\n"
    "  krylov         sparse solves, with options of their own: see anyla-bench krylov --help\n"
    "  fft            transforms, out of place, with n along each axis: --ops 1d, 2d and 3d, each\n"
    "                 also as r2c-NAME and c2r-NAME. With a list of GPUs as --device, or on the\n"
    "                 ranks of anyla-bench-mpi, one distributed transform in both orders. The\n"
    "                 error is that of a further run, on a few impulses\n"
    "\n"
    "Options\n"
    "  --sizes LIST   matrix sizes and ranges, as 8,33,40-48 or, with a step, 64-256:16\n"
    "                 (default 4,8,16,32,33,48,64,96,128,256; for gemm, from 2 to 4096)\n"
    "  --ops LIST     which of vector's or host's operations; host takes any of the first six,\n"
    "                 each also as auto-NAME\n"
    "  --dtype LIST   of f32, f64, c64 and c128 (default f64)\n"
    "  --device NAME  cpu, cuda or cuda:N (default: ANYLA_DEVICE, or a GPU if there is one)\n"
    "  --layout NAME  column (default), row or interleaved; a peer always gets column\n"
    "  --rhs K        right-hand sides (default 1)\n"
    "  --batch N      matrices in a call (default: 2^26 elements on a GPU, 128 MiB on the CPU)\n"
    "  --threads N    CPU threads, for anyla, the peers and the floor (default: OpenMP's count)\n"
    "  --repeats N    timed runs after one warm-up; the median is reported (default 5)\n"
    "  --peers LIST   none, or some of the peers below; NAME=PATH gives a peer's shared library\n"
    "  --planning E   for fft on the CPU, FFTW's effort: estimate (default), measure or patient\n"
    "  --calls        the cost of one call among 1000 made back to back, each on its own\n"
    "                 matrices (default: one matrix of size 8)\n"
    "  --mixed        one call on a shuffled list with equally many matrices of each size\n"
    "                 (default 1-128; --batch is that number). Its peer, \"uniform\", is anyla\n"
    "                 on the same matrices with a call for each size\n"
    "  --csv          comma-separated values, a row for each peer\n"
    "\n"
    "Peers are opened when the benchmark runs. One that is missing is named on standard error.\n"
    "  cublas         its batched calls; the default on a GPU, but for cholesky\n"
    "  cublas-matinv  its one-call inverse, for sizes up to 32\n"
    "  cusolver       the default for cholesky: the better of its batched call and a loop over at\n"
    "                 most 16 matrices. For lu, solve and factor-solve, a loop over at most 1024\n"
    "  cusolverdx     its LU in f64, at the sizes that a build with ANYLA_BENCH_MATHDX made\n"
    "  openblas       a loop over the matrices; a default on the CPU\n"
    "  mkl            the better of a loop and its batched calls; a default on the CPU\n"
    "  cufft, cufftxt, fftw, fftwf (single precision), fftw-mpi\n"
    "                 for fft; the default is the one that suits the device\n"
    "\n"
    "Columns\n"
    "  ours_ms, peer_ms  milliseconds for one call; inputs are restored outside the timing\n"
    "  floor_ms       a plain copy that moves as many bytes as the operation must read and write\n"
    "  error          the largest of LAPACK's residual ratios over a sample of anyla's results,\n"
    "                 the first and last among them; below 30 is right. peer_error: the peer's.\n"
    "                 For a sum, it is the error in roundings of the terms' total magnitude\n"
    "  speedup        peer_ms / ours_ms\n"
    "  over_floor     ours_ms / floor_ms\n"
    "  gflops         anyla's rate, by the usual operation counts\n"
    "\n"
    "Exit status: 0 done; 1 a result was wrong; 2 bad usage; 3 a device, memory or a peer that\n"
    "--peers named was not to be had.\n";

static const char *const operation_names[] = {"lu",  "solve",    "factor-solve",
                                              "inv", "cholesky", "gemm"};
static const char *const order_names[] = {"column", "row", "interleaved"};
static const char *const type_names[] = {"f32", "f64", "c64", "c128"};
static const char *const effort_names[] = {"estimate", "measure", "patient"};

const char *effort_name(int effort)
{
    return effort_names[effort];
}

const char *operation_name(operation which)
{
    return operation_names[which];
}

const char *order_name(anyla_order order)
{
    return order_names[order - ANYLA_COLUMN_MAJOR];
}

int find_name(const char *what, const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0)
            return i;
    }
    stop(EXIT_USAGE, "\"%s\" is not a known %s; --help lists them", name, what);
}

operation operation_named(const char *name)
{
    return find_name("operation", name, operation_names, COUNT_OF(operation_names));
}

int parse_number(const char *option, const char *text, int limit)
{
    char *end = NULL;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (end == text || *end != '\0' || errno != 0 || value < 1 || value > limit)
        stop(EXIT_USAGE, "%s takes whole numbers from 1 to %d, not \"%s\"", option, limit, text);
    return (int)value;
}

static void add_sizes(settings *s, char *item)
{
    int limit = s->mode == MODE_VECTOR || s->mode == MODE_FFT ? MAX_LENGTH : MAX_SIZE;
    char *range = strsep(&item, ":");
    int first = parse_number("--sizes", strsep(&range, "-"), limit);
    int last = range ? parse_number("--sizes", range, limit) : first;
    int step = item ? parse_number("--sizes", item, limit) : 1;
    if (last < first)
        stop(EXIT_USAGE, "the range %d-%d in --sizes runs backwards", first, last);
    for (int64_t n = first; n <= last; n += step) {
        if (s->size_count == MAX_SIZES)
            stop(EXIT_USAGE, "--sizes takes at most %d sizes", MAX_SIZES);
        s->sizes[s->size_count++] = n;
    }
}

static void add_type(settings *s, char *item)
{
    if (s->type_count == MAX_LISTED)
        stop(EXIT_USAGE, "--dtype takes at most %d types", MAX_LISTED);
    s->types[s->type_count++] =
        ANYLA_F32 + find_name("type", item, type_names, COUNT_OF(type_names));
}

static void add_peer(settings *s, char *item)
{
    s->peers_given = true;
    if (strcmp(item, "none") == 0)
        return;
    const char *name = strsep(&item, "=");
    if (!peer_named(name))
        stop(EXIT_USAGE, "\"%s\" is not a known peer; --help lists them", name);
    if (s->peer_count == MAX_LISTED)
        stop(EXIT_USAGE, "--peers takes at most %d peers", MAX_LISTED);
    s->peers[s->peer_count++] = (chosen_peer){peer_named(name), item};
}

static void add_part(settings *s, char *item)
{
    if (s->mode < MODE_VECTOR)
        stop(EXIT_USAGE, "--ops goes only with vector, host and fft");
    if (s->part_count == MAX_LISTED)
        stop(EXIT_USAGE, "--ops takes at most %d operations", MAX_LISTED);
    s->parts[s->part_count++] = item;
}

static void add_list(settings *s, char *list, void (*add)(settings *, char *))
{
    while (list)
        add(s, strsep(&list, ","));
}

char *value_of(const char *option, char *value)
{
    if (!value)
        stop(EXIT_USAGE, "%s needs a value; --help describes it", option);
    return value;
}

/* An option that takes the next argument, which is null at the end of the line. */
static void parse_option(settings *s, const char *option, char *next)
{
    if (strcmp(option, "--sizes") == 0)
        add_list(s, value_of(option, next), add_sizes);
    else if (strcmp(option, "--dtype") == 0)
        add_list(s, value_of(option, next), add_type);
    else if (strcmp(option, "--peers") == 0)
        add_list(s, value_of(option, next), add_peer);
    else if (strcmp(option, "--ops") == 0)
        add_list(s, value_of(option, next), add_part);
    else if (strcmp(option, "--device") == 0)
        s->device = value_of(option, next);
    else if (strcmp(option, "--layout") == 0)
        s->order = ANYLA_COLUMN_MAJOR +
                   find_name("layout", value_of(option, next), order_names, COUNT_OF(order_names));
    else if (strcmp(option, "--planning") == 0 && s->mode == MODE_FFT)
        s->effort =
            find_name("effort", value_of(option, next), effort_names, COUNT_OF(effort_names));
    else if (strcmp(option, "--rhs") == 0)
        s->rhs_count = parse_number(option, value_of(option, next), 1 << 24);
    else if (strcmp(option, "--batch") == 0)
        s->batch = parse_number(option, value_of(option, next), MAX_BATCH);
    else if (strcmp(option, "--threads") == 0)
        s->threads = parse_number(option, value_of(option, next), 1024);
    else if (strcmp(option, "--repeats") == 0)
        s->repeats = parse_number(option, value_of(option, next), MAX_REPEATS);
    else
        stop(EXIT_USAGE, "\"%s\" is not a known option; --help lists them", option);
}

static void set_mode(settings *s, mode wanted)
{
    if (s->mode >= MODE_VECTOR)
        stop(EXIT_USAGE, "vector, host and fft take neither --calls nor --mixed");
    if (s->mode != MODE_BATCH && s->mode != wanted)
        stop(EXIT_USAGE, "--calls and --mixed do not go together; choose one");
    s->mode = wanted;
}

static void fill_defaults(settings *s)
{
    char batch_sizes[] = "4,8,16,32,33,48,64,96,128,256";
    char call_sizes[] = "8";
    char mixed_sizes[] = "1-128";
    char product_sizes[] = "2,3,4,6,8,12,16,24,32,33,48,64,128,4096";
    char *const sizes[MODE_COUNT] = {s->operation == OP_GEMM ? product_sizes : batch_sizes,
                                     call_sizes, mixed_sizes};
    static char vector_parts[] = "add,axpby,scale,copy,fill,dot,norm,gemv";
    static char host_parts[] = "gemm,factor-solve,auto-gemm,auto-factor-solve";
    if (s->size_count == 0)
        add_list(s, sizes[s->mode], add_sizes);
    if (s->part_count == 0 && s->mode >= MODE_VECTOR && s->mode != MODE_FFT)
        add_list(s, s->mode == MODE_VECTOR ? vector_parts : host_parts, add_part);
    if (s->type_count == 0)
        s->types[s->type_count++] = ANYLA_F64;
    if (!s->device)
        s->device = getenv("ANYLA_DEVICE");
    if (!s->device || !*s->device)
        s->device = "auto";
}

void settings_parse(settings *s, int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(help, stdout);
            exit(0);
        }
    }
    if (argc < 2)
        stop(EXIT_USAGE, "name an operation, as in \"anyla-bench lu\"; --help lists them");
    if (strcmp(argv[1], "vector") == 0)
        s->mode = MODE_VECTOR;
    else if (strcmp(argv[1], "host") == 0)
        s->mode = MODE_HOST;
    else if (strcmp(argv[1], "fft") == 0)
        s->mode = MODE_FFT;
    else
        s->operation = operation_named(argv[1]);
    s->order = s->mode == MODE_FFT ? ANYLA_ROW_MAJOR : ANYLA_COLUMN_MAJOR;
    s->rhs_count = 1;
    s->repeats = 5;
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], "--csv") == 0) {
            s->csv = true;
        } else if (strcmp(argv[i], "--calls") == 0) {
            set_mode(s, MODE_CALLS);
        } else if (strcmp(argv[i], "--mixed") == 0) {
            set_mode(s, MODE_MIXED);
        } else {
            parse_option(s, argv[i], argv[i + 1]);
            i++;
        }
    }
    if (s->mode == MODE_MIXED && (s->peer_count > 0 || s->order == ANYLA_INTERLEAVED))
        stop(EXIT_USAGE, "--mixed takes neither --peers nor --layout interleaved");
    if (s->mode == MODE_MIXED && s->operation == OP_GEMM)
        stop(EXIT_USAGE, "gemm takes no lists, so it has no --mixed");
    if (s->mode == MODE_VECTOR && (s->peer_count > 0 || s->order == ANYLA_INTERLEAVED))
        stop(EXIT_USAGE, "vector takes neither --peers nor --layout interleaved");
    if (s->mode == MODE_FFT && s->order != ANYLA_ROW_MAJOR)
        stop(EXIT_USAGE, "fft has only --layout row");
    fill_defaults(s);
}
