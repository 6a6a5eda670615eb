#include "io/deadline.h"

#include <setjmp.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

struct deadline {
	timer_t timer;
	sigjmp_buf passed;
	volatile sig_atomic_t running;
};

#ifdef SIGEV_THREAD_ID
static void
abandon(int number, siginfo_t *info, void *unused)
{
	struct deadline *d = info->si_value.sival_ptr;

	(void)number;
	(void)unused;
	if (info->si_code == SI_TIMER && d->running)
		siglongjmp(d->passed, 1);
}

static bool
make_timer(struct deadline *d)
{
	/* Not deferred, so that leaving the handler need restore no mask. */
	const struct sigaction action = {.sa_sigaction = abandon,
	    .sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART};
	struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
	    .sigev_signo = SIGVTALRM,
	    .sigev_value.sival_ptr = d};

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid /* glibc has no public name */
#endif
	event.sigev_notify_thread_id = gettid();
	return sigaction(SIGVTALRM, &action, NULL) == 0 &&
	    timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &d->timer) == 0;
}
#else
#define make_timer(d) false
#endif

bool
pt_run_within(unsigned milliseconds, void (*work)(void *), void *context)
{
	const struct itimerspec limit = {
	    .it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000L}};
	struct deadline d = {.running = true};

	if (!make_timer(&d)) {
		work(context);
		return true;
	}
	if (sigsetjmp(d.passed, 0) != 0) {
		timer_delete(d.timer);
		return false;
	}
	timer_settime(d.timer, 0, &limit, NULL);
	work(context);
	d.running = false;
	timer_delete(d.timer);
	return true;
}
