#include "arguments.h"

#include "npy.h"

#include <ctype.h>
#include <string.h>

const char *const solve_flag_names[SOLVE_FLAGS] = {
    "--method",          "--precond", "--rtol",       "--atol",
    "--max-iter",        "--restart", "--block-size", "--node-size",
    "--near-null-space", "--x0",      "--history"};

/* Whether `word` is the option, alone or as "option=value". */
static bool is_option(const char *word, const char *option)
{
    size_t length = strlen(option);
    return strncmp(word, option, length) == 0 && (word[length] == '\0' || word[length] == '=');
}

/* Its place among a sparse solve's options, or -1. */
static int solve_flag_of(const char *word)
{
    for (int i = 0; i < SOLVE_FLAGS; i++)
        if (is_option(word, solve_flag_names[i]))
            return i;
    return -1;
}

const char *arguments_solve_flag(const arguments *given)
{
    for (int i = 0; i < SOLVE_FLAGS; i++)
        if (given->solving[i])
            return solve_flag_names[i];
    return NULL;
}

/* Takes the value of the option at words[*at], from after its "=" or from the next word. */
static exit_status take_value(char **words, int *at, const char **value)
{
    const char *word = words[*at];
    int name_length = (int)strcspn(word, "=");
    if (*value)
        return fail(STATUS_USAGE, "the option %.*s is given twice", name_length, word);
    const char *next = words[*at + 1];
    if (word[name_length] == '=')
        *value = word + name_length + 1;
    else if (next && (next[0] != '-' || next[1] == '\0' || isdigit((unsigned char)next[1])))
        *value = words[++*at];
    if (!*value || !**value)
        return fail(STATUS_USAGE, "the option %.*s needs a value", name_length, word);
    return STATUS_DONE;
}

static exit_status parse_type(const char *name, int32_t *type)
{
    for (*type = ANYLA_F32; *type <= ANYLA_C128; ++*type)
        if (strcmp(name, anyla_type_name(*type)) == 0)
            return STATUS_DONE;
    return fail(STATUS_USAGE, "--dtype is '%s', but must be f32, f64, c64 or c128", name);
}

static void add_operand(arguments *parsed, const char *word)
{
    if (!parsed->command)
        parsed->command = word;
    else if (parsed->input_count++ < MAX_INPUTS)
        parsed->inputs[parsed->input_count - 1] = word;
}

exit_status arguments_parse(int count, char **words, arguments *parsed)
{
    *parsed = (arguments){.type = NPY_NEAREST_TYPE};
    int options_end = 1;
    for (; options_end < count && strcmp(words[options_end], "--") != 0; options_end++)
        parsed->json |= strcmp(words[options_end], "--json") == 0;

    const char *type_name = NULL;
    for (int at = 1; at < options_end; at++) {
        const char *word = words[at];
        if (word[0] != '-' || word[1] == '\0')
            add_operand(parsed, word);
        else if (strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0)
            parsed->help = true;
        else if (strcmp(word, "--version") == 0)
            parsed->version = true;
        else if (is_option(word, "-o") || is_option(word, "--output"))
            TRY(take_value(words, &at, &parsed->output));
        else if (solve_flag_of(word) >= 0)
            TRY(take_value(words, &at, &parsed->solving[solve_flag_of(word)]));
        else if (is_option(word, "--device"))
            TRY(take_value(words, &at, &parsed->device));
        else if (is_option(word, "--dtype"))
            TRY(take_value(words, &at, &type_name));
        else if (is_option(word, "--axes"))
            TRY(take_value(words, &at, &parsed->axes));
        else if (is_option(word, "--length"))
            TRY(take_value(words, &at, &parsed->length));
        else if (strcmp(word, "--inverse") == 0)
            parsed->inverse = true;
        else if (strcmp(word, "--real") == 0)
            parsed->real = true;
        else if (strcmp(word, "--json") != 0)
            return fail(STATUS_USAGE, "unknown option '%s'; anyla --help lists them", word);
    }
    for (int at = options_end + 1; at < count; at++)
        add_operand(parsed, words[at]);
    return type_name ? parse_type(type_name, &parsed->type) : STATUS_DONE;
}
