#include "memory/share.h"

#include "core/error.h"
#include "core/integers.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct share {
    share_function *function;
    const void *argument;
    int64_t first, count;
    anyla_context *context;
    anyla_options options;
    unsigned kinds;
    pthread_t thread;
    bool threaded;
    anyla_status status;
    char reason[1024];
} share;

static anyla_status work_on_share(call_site *site, const share *own)
{
    site->kinds = own->kinds;
    TRY(site_start(site));
    return own->function(site, own->argument, own->first, own->count);
}

static void *run_share(void *argument)
{
    share *own = argument;
    call_site site;
    own->status = site_open(&site, own->context, &own->options);
    if (own->status == ANYLA_OK)
        own->status = site_close(&site, work_on_share(&site, own));
    snprintf(own->reason, sizeof own->reason, "%s", error_reason());
    return NULL;
}

static void run_shares(share *shares, int64_t count)
{
    for (share *own = shares + 1; own < shares + count; own++)
        own->threaded = pthread_create(&own->thread, NULL, run_share, own) == 0;
    for (share *own = shares; own < shares + count; own++) {
        if (own->threaded)
            pthread_join(own->thread, NULL);
        else
            run_share(own);
    }
}

static anyla_status run_and_report(call_site *site, share *shares, int64_t count)
{
    int64_t staged_bytes = site->context->staged_bytes;
    int64_t partners = most(site->context->latest_partners, count - 1);
    site_pause(site);
    run_shares(shares, count);
    for (const share *own = shares; own < shares + count; own++) {
        if (own->status != ANYLA_OK)
            return fail(own->status, "%s", own->reason);
        staged_bytes += own->context->staged_bytes;
    }
    site->context->staged_bytes = staged_bytes;
    site->context->latest_partners = (int32_t)partners;
    return site_resume(site);
}

anyla_status share_among_gpus(call_site *site, int64_t count, size_t bytes,
                              share_function *function, const void *argument)
{
    int64_t pieces = parts_of((int64_t)bytes, site->options.values[OPTION_PIECE_BYTES]);
    int64_t gpus = 0;
    for (const anyla_context *context = site->context; context; context = context->partner)
        gpus++;
    gpus = least(gpus, least(count, pieces));
    if (gpus <= 1)
        return function(site, argument, 0, count);

    share *shares = calloc((size_t)gpus, sizeof *shares);
    if (!shares)
        return fail(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    anyla_options options = site->options;
    options.values[OPTION_COPY_THREADS] = most(site_copy_threads(site) / gpus, 1);
    options.given[OPTION_COPY_THREADS] = true;
    anyla_context *context = site->context;
    for (int64_t i = 0, first = 0; i < gpus; i++, context = context->partner) {
        shares[i] = (share){.function = function,
                            .argument = argument,
                            .first = first,
                            .count = (count - first) / (gpus - i),
                            .context = context,
                            .options = options,
                            .kinds = site->kinds};
        first += shares[i].count;
    }
    anyla_status status = run_and_report(site, shares, gpus);
    free(shares);
    return status;
}
