/* A time limit for library code that has none of its own. */
#ifndef PT_IO_DEADLINE_H
#define PT_IO_DEADLINE_H

#include <stdbool.h>

/*
 * Call the function, and abandon it once it has used so much of the thread's
 * processor time; the result is then false. So it must hold no lock and own
 * nothing. Where there are no timers for threads, it always runs to its end.
 */
bool pt_run_within(unsigned milliseconds, void (*)(void *), void *context);

#endif
