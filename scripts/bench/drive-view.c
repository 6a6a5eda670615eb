/*
 * Run a command on a terminal of its own and time its answers to keys.
 *
 * usage: drive-view 'KEYS KEYS...' COMMAND [ARGUMENT...]
 *
 * It prints a line for the first output, the first screen and each group of
 * keys: the name, the longest wait in milliseconds and the most processor time.
 * The last line has the peak memory in bytes. Each key must change the screen,
 * and _ stands for the space bar.
 */
#include <err.h>
#include <poll.h>
#include <pty.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_MS 60000
#define QUIET_MS 100

struct times {
	double wall, processor;
};

static int terminal;
static clockid_t processor_clock;

static double
milliseconds(clockid_t clock)
{
	struct timespec t = {0};

	clock_gettime(clock, &t);
	return (double)t.tv_sec * 1e3 + (double)t.tv_nsec / 1e6;
}

static struct times
since(struct times start)
{
	return (struct times){milliseconds(CLOCK_MONOTONIC) - start.wall,
	    milliseconds(processor_clock) - start.processor};
}

/* Read what comes within the time. Returns NULL if nothing does. */
static const char *
read_output(int wait_ms)
{
	static char text[1 << 16];
	struct pollfd ready = {terminal, POLLIN, 0};
	ssize_t length;

	if (poll(&ready, 1, wait_ms) != 1 ||
	    (length = read(terminal, text, sizeof(text) - 1)) <= 0)
		return NULL;
	text[length] = '\0';
	return text;
}

/* The time until this text is written. */
static struct times
wait_for(const char *wanted, struct times start)
{
	const char *text;

	while ((text = read_output(PATIENCE_MS)) != NULL)
		if (strstr(text, wanted) != NULL)
			return since(start);
	errx(2, "the command did not answer");
}

static struct times
press(char key)
{
	struct times start;

	while (read_output(QUIET_MS) != NULL)
		continue;
	start = since((struct times){0});
	if (write(terminal, &key, 1) != 1)
		err(2, "write");
	return wait_for("", start);
}

static void
report(const char *name, struct times t)
{
	printf("%s %.0f %.0f\n", name, t.wall, t.processor);
}

static void
press_all(const char *keys)
{
	struct times longest = {0};

	for (const char *key = keys; *key != '\0'; key++) {
		const struct times t = press((char)(*key == '_' ? ' ' : *key));

		longest.wall = t.wall > longest.wall ? t.wall : longest.wall;
		if (t.processor > longest.processor)
			longest.processor = t.processor;
	}
	report(keys, longest);
}

int
main(int argc, char *argv[])
{
	const struct winsize size = {.ws_row = 50, .ws_col = 200};
	const struct times start = {milliseconds(CLOCK_MONOTONIC), 0};
	struct rusage usage;
	pid_t child;
	int status;

	if (argc < 3)
		errx(2,
		    "usage: drive-view 'KEYS KEYS...' COMMAND [ARGUMENT...]");
	if ((child = forkpty(&terminal, NULL, NULL, &size)) == 0) {
		setenv("TERM", "xterm-256color", 1);
		execvp(argv[2], argv + 2);
		err(2, "%s", argv[2]);
	}
	if (child == -1 || clock_getcpuclockid(child, &processor_clock) != 0)
		err(2, "cannot start %s", argv[2]);
	report("output", wait_for("", start));
	report("screen", wait_for("timeline", start));
	for (char *keys = strtok(argv[1], " "); keys != NULL;
	     keys = strtok(NULL, " "))
		press_all(keys);
	press('q');
	while (read_output(PATIENCE_MS) != NULL)
		continue;
	if (wait4(child, &status, 0, &usage) == -1 || status != 0)
		errx(2, "%s failed", argv[2]);
	printf("memory %ld\n", usage.ru_maxrss * 1024);
	return 0;
}
