/* The pretend machine's streams. A task runs only when someone waits for something that has to
 * follow it, so whatever the library has not put in order runs out of order. */
#ifndef ANYLA_TESTS_STREAMS_H
#define ANYLA_TESTS_STREAMS_H

#include "machine.h"

/* Takes a task from malloc. */
void streams_submit(int stream, task *work);

/* What the stream's next task has to follow, and a way to add to that. */
moment streams_now(int stream);
void streams_follow(int stream, moment point);

/* Every task so far, and the number that have not run. */
moment streams_everything(void);
int64_t streams_waiting(void);

bool streams_reached(moment point);
anyla_status streams_run_until(moment point);

/* Drops the tasks that have not run. */
void streams_reset(void);

#endif
