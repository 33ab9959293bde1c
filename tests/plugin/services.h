/* What test_plugin.c and ordering.c lend to the files that fill the table's other parts. */
#ifndef ANYLA_TESTS_SERVICES_H
#define ANYLA_TESTS_SERVICES_H

#include "machine.h"
#include "test_plugin.h"

/* Aborts unless the rule held. */
void insist(bool held, const char *rule);
void insist_entered(const backend_queue *queue);

/* To be changed only while a queue is entered. */
test_plugin_counts *test_counts(void);

/* Checks that the queue is entered, and fails with `status` if a failure is due. */
anyla_status begin_call(const backend_queue *queue, anyla_status status, const char *call);

/* Queues a task on the selected lane. `words` is null, or `work.bytes` bytes to keep with it. */
anyla_status submit(backend_queue *queue, task work, const uint64_t *words);

/* Runs all that is queued. It takes the plugin's lock itself. */
void drain(void);

bool stream_is_captured(void);
int64_t device_of(const backend_queue *queue);

extern const fft_backend test_fft;
extern const link_backend test_link;

#endif
