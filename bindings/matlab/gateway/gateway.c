/* The package's one MEX function: [...] = anyla.internal.gateway(command, ...). */
#include "commands.h"
#include "session.h"

#include <string.h>

typedef struct command {
    const char *name;
    const char *function; /* the name in messages, if that is another */
    call_work *work;
    int fewest_inputs, most_inputs, fewest_outputs, most_outputs;
    const char *usage;
} command;

static const command commands[] = {
    {"pagelu", NULL, page_lu, 1, 1, 0, 3, "(A)"},
    {"pagelusolve", NULL, page_lu_solve, 3, 4, 0, 1, "(LU, piv, B) or (LU, piv, transpA, B)"},
    {"pagemldivide", NULL, page_mldivide, 2, 3, 0, 2, "(A, B) or (A, transpA, B)"},
    {"pagemrdivide", NULL, page_mrdivide, 2, 3, 0, 2, "(B, A) or (B, A, transpA)"},
    {"pagemtimes", NULL, page_mtimes, 2, 4, 0, 1, "(X, Y) or (X, transpX, Y, transpY)"},
    {"pageinv", NULL, page_inv, 1, 1, 0, 2, "(X)"},
    {"pagedet", NULL, page_det, 1, 1, 0, 1, "(A)"},
    {"pagechol", NULL, page_chol, 1, 2, 0, 2, "(A) or (A, triangle)"},
    {"fft", NULL, fourier_fft, 1, 3, 0, 1, "(X), (X, n) or (X, n, dim)"},
    {"ifft", NULL, fourier_ifft, 1, 4, 0, 1, "(Y), (Y, n) or (Y, n, dim), then a symflag"},
    {"fftn", NULL, fourier_fftn, 1, 2, 0, 1, "(X) or (X, sz)"},
    {"ifftn", NULL, fourier_ifftn, 1, 3, 0, 1, "(Y) or (Y, sz), then a symflag"},
    {"pcg", NULL, krylov, 6, 6, 5, 5, "what iterate.m passes"},
    {"bicgstab", NULL, krylov, 6, 6, 5, 5, "what iterate.m passes"},
    {"gmres", NULL, krylov, 6, 6, 5, 5, "what iterate.m passes"},
    {"choose", "device", device_choose, 1, 1, 0, 0, "(name)"},
    {"facts", "device", device_facts, 0, 0, 0, 2, "()"},
};

static const command *find_command(const call *c)
{
    char name[16] = "";
    if (c->input_count > 0 && mxIsChar(c->inputs[0]))
        mxGetString(c->inputs[0], name, sizeof name);
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    refuse(c, "internal", "only the package's own functions should call this");
}

static void dispatch(call *c)
{
    const command *found = find_command(c);
    c->function = found->function ? found->function : found->name;
    c->inputs++;
    c->input_count--;
    if (c->input_count < found->fewest_inputs || c->input_count > found->most_inputs)
        refuse(c, "nargin", "takes %s, but was given %d argument%s", found->usage, c->input_count,
               c->input_count == 1 ? "" : "s");
    if (c->output_count < found->fewest_outputs || c->output_count > found->most_outputs)
        refuse(c, "nargout", "has %d output%s, but was asked for %d", found->most_outputs,
               found->most_outputs == 1 ? "" : "s", c->output_count);
    if (found->work != device_choose) /* which must work when the present choice does not */
        session_lend(c);
    found->work(c);
}

#if defined(HAVE_OCTAVE) && MX_HAS_INTERLEAVED_COMPLEX && defined(ANYLA_MARK_INTERLEAVED)
/* Tells Octave which storage to pass. mkoctfile adds it by itself. */
const int __mx_has_interleaved_complex__ = 1;
#endif

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[])
{
    call c = {.function = "internal.gateway",
              .input_count = nrhs,
              .inputs = prhs,
              .output_count = nlhs,
              .outputs = plhs,
              .work = dispatch};
    session_enter();
    caught *thrown = call_run(&c);
    session_leave();
    shield_rethrow(thrown);
}
