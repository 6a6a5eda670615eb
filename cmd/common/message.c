#include "message.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "base/unit.h"

#define QUIET_MS 1000
#define INTERVAL_MS 100
#define ERASE_LINE "\r\033[K"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *tool_name;
static int64_t next_progress_ms;
static bool progress_shown;

static int64_t
now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void
warn(void *context, const char *text)
{
	struct pt_buf safe = {0};

	(void)context;
	pt_sanitize(&safe, pt_cstr(text));
	pthread_mutex_lock(&lock);
	fprintf(stderr, "%s%s: %s\n", progress_shown ? ERASE_LINE : "",
	    tool_name, safe.failed ? "out of memory" : pt_buf_cstr(&safe));
	progress_shown = false;
	pthread_mutex_unlock(&lock);
	pt_buf_free(&safe);
}

static void
draw_progress(const char *name, uint64_t done, uint64_t total)
{
	struct pt_buf safe = {0}, fitted = {0};
	char share[16] = "";

	pt_sanitize(&safe, pt_cstr(name));
	pt_text_fit(&fitted, pt_buf_str(&safe), 40);
	if (total > 0 && done <= total)
		snprintf(
		    share, sizeof(share), " (%.0f%%)", pt_percent(done, total));
	fprintf(stderr, ERASE_LINE "%s: %s: %s%s", tool_name,
	    pt_buf_cstr(&fitted),
	    pt_human((pt_weight)done * PT_WEIGHT_ONE, PT_UNIT_BYTES).text,
	    share);
	progress_shown = true;
	pt_buf_free(&safe);
	pt_buf_free(&fitted);
}

static void
progress(void *context, const char *name, uint64_t done, uint64_t total)
{
	int64_t now = now_ms();

	(void)context;
	pthread_mutex_lock(&lock);
	if (now >= next_progress_ms) {
		next_progress_ms = now + INTERVAL_MS;
		draw_progress(name, done, total);
	}
	pthread_mutex_unlock(&lock);
}

const struct pt_diag *
message_start(const char *tool)
{
	static struct pt_diag diag = {.warn = warn};
	const char *term = getenv("TERM");

	tool_name = tool;
	next_progress_ms = now_ms() + QUIET_MS;
	if (isatty(STDERR_FILENO) &&
	    (term == NULL || strcmp(term, "dumb") != 0))
		diag.progress = progress;
	return &diag;
}

void
message(const char *format, ...)
{
	char text[2 * sizeof(struct pt_error)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	warn(NULL, text);
}

void
message_hasten_progress(void)
{
	next_progress_ms = 0;
}

void
message_erase_progress(void)
{
	pthread_mutex_lock(&lock);
	if (progress_shown)
		fputs(ERASE_LINE, stderr);
	progress_shown = false;
	pthread_mutex_unlock(&lock);
}

void
message_end_progress(void)
{
	message_erase_progress();
	next_progress_ms = INT64_MAX;
}
