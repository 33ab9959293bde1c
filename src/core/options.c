#include "core/options.h"

#include "core/error.h"
#include "core/fft_job.h"
#include "core/integers.h"
#include "core/view.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct option_rule {
    const char *key;
    int64_t usual;
    int64_t least;
    int64_t most;
    const char *const *choices; /* `most` + 1 names, or null for a number */
    bool is_real;               /* any finite number from 0 up, and usually 0 */
} option_rule;

static const char *const pivoting_choices[] = {"partial", "none"};
static const char *const permissions[] = {"allow", "forbid"};
static const char *const methods[] = {"auto", "cg", "bicgstab", "gmres"};
static const char *const preconditioners[] = {"auto",         "none", "jacobi",
                                              "block-jacobi", "ilu0", "amg"};
static const char *const sides[] = {"right", "left"};
static const char *const scalings[] = {"none", "backward", "forward", "ortho"};
static const char *const efforts[] = {"estimate", "measure", "patient"};
static const char *const orders[] = {"natural", "permuted"};
static const char *const transports[] = {"auto", "peer", "ipc", "nccl", "mpi", "staged"};

static const option_rule rules[OPTION_COUNT] = {
    [OPTION_THREADS] = {"threads", 0, 0, 4096, .choices = NULL},
    [OPTION_WORKSPACE_BYTES] = {"workspace_bytes", 256 * MIB, 0, VIEW_MAX_BYTES, .choices = NULL},
    [OPTION_PINNED_BYTES] = {"pinned_bytes", 64 * MIB, 256, VIEW_MAX_BYTES, .choices = NULL},
    [OPTION_COPY_THREADS] = {"copy_threads", 0, 0, 4096, .choices = NULL},
    [OPTION_CHUNK_BYTES] = {"chunk_bytes", MIB / 2, 16, 1024 * MIB, .choices = NULL},
    [OPTION_PIECE_BYTES] = {"piece_bytes", 32 * MIB, 1, VIEW_MAX_BYTES, .choices = NULL},
    [OPTION_IMPLICIT_COPIES] = {"implicit_copies", ALLOWED, 0, FORBIDDEN, .choices = permissions},
    [OPTION_CPU_WORK] = {"cpu_work", ALLOWED, 0, FORBIDDEN, .choices = permissions},
    [OPTION_PIVOTING] = {"pivoting", PIVOTING_PARTIAL, 0, PIVOTING_NONE,
                         .choices = pivoting_choices},
    [OPTION_NEW_VALUES] = {"new_values", ALLOWED, 0, FORBIDDEN, .choices = permissions},
    [OPTION_METHOD] = {"method", METHOD_AUTO, 0, METHOD_GMRES, .choices = methods},
    [OPTION_PRECONDITIONER] = {"preconditioner", PRECONDITIONER_AUTO, 0, PRECONDITIONER_AMG,
                               .choices = preconditioners},
    [OPTION_RTOL] = {"rtol", .is_real = true},
    [OPTION_ATOL] = {"atol", .is_real = true},
    [OPTION_MAX_ITERATIONS] = {"max_iterations", 10000, 0, INT64_C(1) << 53, .choices = NULL},
    [OPTION_RESTART] = {"restart", 30, 1, INT32_MAX, .choices = NULL},
    [OPTION_BLOCK_SIZE] = {"block_size", 8, 1, 1024, .choices = NULL},
    [OPTION_NODE_SIZE] = {"node_size", 1, 1, 16, .choices = NULL},
    [OPTION_SIDE] = {"side", SIDE_RIGHT, 0, SIDE_LEFT, .choices = sides},
    [OPTION_HISTORY] = {"history", 0, 0, 1, .choices = NULL},
    [OPTION_HALF_STEPS] = {"half_steps", 0, 0, 1, .choices = NULL},
    [OPTION_MONITOR_INTERVAL] = {"monitor_interval", 1, 0, INT32_MAX, .choices = NULL},
    [OPTION_SYMMETRY_CHECK] = {"symmetry_check", 1, 0, 1, .choices = NULL},
    [OPTION_OVERWRITE_INPUT] = {"overwrite_input", FORBIDDEN, 0, FORBIDDEN, .choices = permissions},
    [OPTION_SCALING] = {"scaling", SCALING_NONE, 0, SCALING_ORTHO, .choices = scalings},
    [OPTION_PLANNING] = {"planning", EFFORT_ESTIMATE, 0, EFFORT_PATIENT, .choices = efforts},
    [OPTION_ORDER] = {"order", ORDER_NATURAL, 0, ORDER_PERMUTED, .choices = orders},
    [OPTION_GRID_ROWS] = {"grid_rows", 0, 0, INT32_MAX, .choices = NULL},
    [OPTION_TRANSPORT] = {"transport", TRANSPORT_AUTO, 0, TRANSPORT_STAGED, .choices = transports},
};

const char *options_choice_name(option which, int64_t choice)
{
    return rules[which].choices[choice];
}

void options_override(anyla_options *options, const anyla_options *overrides)
{
    for (int i = 0; overrides && i < OPTION_COUNT; i++) {
        if (overrides->given[i])
            options->values[i] = overrides->values[i];
        options->given[i] |= overrides->given[i];
    }
}

anyla_status anyla_options_create(anyla_options **options)
{
    error_enter(__func__);
    if (!options)
        return fail(ANYLA_ERROR_ARGUMENT, "'options' is null; pass the address of a pointer");
    *options = calloc(1, sizeof **options);
    return *options ? ANYLA_OK : fail(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
}

void anyla_options_destroy(anyla_options *options)
{
    free(options);
}

typedef struct name_list {
    char text[512];
} name_list;

static void append_name(name_list *list, const char *name)
{
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s\"%s\"", used ? ", " : "", name);
}

static name_list list_choices(const option_rule *rule)
{
    name_list list = {""};
    for (int64_t i = 0; i <= rule->most; i++)
        append_name(&list, rule->choices[i]);
    return list;
}

/* How many letters two keys start with in common, whatever their case and punctuation. */
static int likeness(const char *a, const char *b)
{
    for (int count = 0;; count++, a++, b++) {
        a += strspn(a, "_- ");
        b += strspn(b, "_- ");
        if (!*a || tolower((unsigned char)*a) != *b)
            return count;
    }
}

/* Or null, if none is near. */
static const char *nearest_key(const char *key)
{
    const char *nearest = NULL;
    int best = 3;
    for (const option_rule *rule = rules; rule < rules + OPTION_COUNT; rule++) {
        if (likeness(key, rule->key) > best) {
            nearest = rule->key;
            best = likeness(key, nearest);
        }
    }
    return nearest;
}

static anyla_status find_option(const anyla_options *options, const char *key, option *found)
{
    if (!options)
        return fail(ANYLA_ERROR_ARGUMENT, "'options' is null; call anyla_options_create first");
    name_list keys = {""};
    for (*found = 0; *found < OPTION_COUNT; ++*found) {
        if (key && strcmp(key, rules[*found].key) == 0)
            return ANYLA_OK;
        append_name(&keys, rules[*found].key);
    }
    *found = 0;
    if (!key)
        return fail(ANYLA_ERROR_ARGUMENT, "'key' is null; the options are %s", keys.text);
    const char *nearest = nearest_key(key);
    if (nearest)
        return fail(ANYLA_ERROR_ARGUMENT, "unknown option \"%.100s\"; did you mean \"%s\"?", key,
                    nearest);
    return fail(ANYLA_ERROR_ARGUMENT, "unknown option \"%.100s\"; the options are %s", key,
                keys.text);
}

static anyla_status store(anyla_options *options, option which, int64_t value)
{
    const option_rule *rule = &rules[which];
    if (value < rule->least || value > rule->most)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "%" PRId64 " is out of range for \"%s\"; give %" PRId64 " to %" PRId64, value,
                    rule->key, rule->least, rule->most);
    options->values[which] = value;
    options->given[which] = true;
    return ANYLA_OK;
}

static anyla_status store_real(anyla_options *options, option which, double value)
{
    if (!isfinite(value) || value < 0)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "%g is out of range for \"%s\"; give a finite number that is not negative",
                    value, rules[which].key);
    options->reals[which] = value;
    options->given[which] = true;
    return ANYLA_OK;
}

static anyla_status find_number(const anyla_options *options, const char *key, option *found)
{
    TRY(find_option(options, key, found));
    if (!rules[*found].choices)
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "\"%s\" is not a number; give anyla_options_set_string one of %s", key,
                list_choices(&rules[*found]).text);
}

anyla_status anyla_options_set_integer(anyla_options *options, const char *key, int64_t value)
{
    error_enter(__func__);
    option which = 0;
    TRY(find_number(options, key, &which));
    return rules[which].is_real ? store_real(options, which, (double)value)
                                : store(options, which, value);
}

anyla_status anyla_options_set_real(anyla_options *options, const char *key, double value)
{
    error_enter(__func__);
    option which = 0;
    TRY(find_number(options, key, &which));
    if (rules[which].is_real)
        return store_real(options, which, value);
    if (fabs(value) < 0x1p63 && value == (double)(int64_t)value)
        return store(options, which, (int64_t)value);
    return fail(ANYLA_ERROR_ARGUMENT,
                "\"%s\" cannot be %g; give an integer from %" PRId64 " to %" PRId64, key, value,
                rules[which].least, rules[which].most);
}

static anyla_status parse_real(anyla_options *options, option which, const char *text)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return fail(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    char *end = NULL;
    double number = strtod_l(text, &end, plain);
    freelocale(plain);
    if (end == text || *end || isspace((unsigned char)*text))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "\"%s\" cannot be \"%.100s\"; give a number such as 1e-6 or 0.001",
                    rules[which].key, text);
    return store_real(options, which, number);
}

static anyla_status set_string(anyla_options *options, const char *key, const char *value)
{
    option which = 0;
    TRY(find_option(options, key, &which));
    if (!value)
        return fail(ANYLA_ERROR_ARGUMENT, "'value' is null; give a value for \"%s\"", key);
    const option_rule *rule = &rules[which];
    if (rule->is_real)
        return parse_real(options, which, value);
    if (rule->choices) {
        for (int64_t i = 0; i <= rule->most; i++)
            if (strcmp(value, rule->choices[i]) == 0)
                return store(options, which, i);
        return fail(ANYLA_ERROR_ARGUMENT, "\"%s\" cannot be \"%.100s\"; give one of %s", key, value,
                    list_choices(rule).text);
    }
    char *end = NULL;
    errno = 0;
    int64_t number = strtoll(value, &end, 10);
    if (end == value || *end || errno || isspace((unsigned char)*value))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "\"%s\" cannot be \"%.100s\"; give an integer from %" PRId64 " to %" PRId64,
                    key, value, rule->least, rule->most);
    return store(options, which, number);
}

anyla_status anyla_options_set_string(anyla_options *options, const char *key, const char *value)
{
    error_enter(__func__);
    return set_string(options, key, value);
}

static anyla_status set_pairs(anyla_options *options, const char *pairs)
{
    while (*pairs) {
        char key[128];
        size_t length = strcspn(pairs, ",");
        snprintf(key, sizeof key, "%.*s", (int)least((int64_t)length, sizeof key - 1), pairs);
        char *equals = strchr(key, '=');
        if (!equals)
            return fail(ANYLA_ERROR_ARGUMENT, "\"%s\" has no value; write key=value", key);
        *equals = 0;
        TRY(set_string(options, key, equals + 1));
        pairs += length + (pairs[length] == ',');
    }
    return ANYLA_OK;
}

anyla_status options_default(anyla_options *options)
{
    *options = (anyla_options){0};
    for (int i = 0; i < OPTION_COUNT; i++)
        options->values[i] = rules[i].usual;
    const char *pairs = getenv("ANYLA_OPTIONS");
    anyla_status status = pairs ? set_pairs(options, pairs) : ANYLA_OK;
    if (status != ANYLA_OK)
        error_append(" (in ANYLA_OPTIONS)");
    return status;
}
