#include "tool.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "ending.h"
#include "filter.h"
#include "format/stream/stream.h"
#include "io/os.h"
#include "message.h"
#include "shared.h"
#include "transform/filter.h"
#include "version.h"

static const struct tool *this_tool;
static struct run this_run;
static struct pt_run_state run_state = PT_RUN_STATE_EMPTY;
static const char *volatile temp_path;
static void (*volatile restore_hook)(void);
static bool done;

static void
restore(void)
{
	if (restore_hook != NULL)
		restore_hook();
}

static void
remove_temp(void)
{
	if (temp_path != NULL)
		unlink(temp_path);
}

/* When memory runs out libarchive exits with 1, which would read as "no". */
static void
on_early_exit(void)
{
	if (done)
		return;
	restore();
	remove_temp();
	_exit(2);
}

static void
on_signal(int number)
{
	restore();
	remove_temp();
	signal(number, SIG_DFL);
	raise(number);
}

void
tool_remove_on_signal(const char *path)
{
	temp_path = path;
}

static void
catch_unless_ignored(const int *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (signal(numbers[i], on_signal) == SIG_IGN)
			signal(numbers[i], SIG_IGN);
}

void
tool_restore_on_exit(void (*hook)(void))
{
	static const int numbers[] = {
	    SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP, SIGUSR1, SIGUSR2};

	restore_hook = hook;
	catch_unless_ignored(numbers, PT_COUNT(numbers));
}

static void
catch_signals(void)
{
	static const int numbers[] = {
	    SIGABRT, SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};

	catch_unless_ignored(numbers, PT_COUNT(numbers));
	/* A closed pipe ends us silently, even if our parent ignores it. */
	signal(SIGPIPE, on_signal);
	/* A limit on file size is then a write error like any other. */
	signal(SIGXFSZ, SIG_IGN);
}

/*
 * If a standard descriptor is closed, a file that we open could take its number
 * and receive messages. Open placeholders that fail as the closed ones would.
 */
static void
hold_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) == -1)
			open("/dev/null",
			    fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static void
print_usage(FILE *to)
{
	struct pt_str rest = pt_cstr(this_tool->usage), form;

	for (const char *lead = "usage:";
	     pt_str_split(&rest, '\n', &form) && form.len > 0; lead = "      ")
		fprintf(to, "%s %s %.*s\n", lead, this_tool->name,
		    PT_STR_ARG(form));
}

static void
print_help(const struct shared *shared)
{
	print_usage(stdout);
	printf("\n%s\noptions, with their defaults in parentheses:\n",
	    this_tool->about);
	for (size_t i = 0; i < shared->tables_in_help; i++)
		flags_print(stdout, shared->tables[i]);
	if (this_tool->shared & TOOL_FILTERS)
		puts(
		    "  and all filters of pt-filter, such as -f PAT, -t PAT, -l KEY=VALUE and --since");
	printf("\nexamples:\n%s\nSee %s(1), and pt(7) for a tour.\n",
	    this_tool->examples, this_tool->name);
}

struct run *
tool_start(const struct tool *tool, int argc, char *argv[])
{
	struct run *run = &this_run;
	const struct flag *const *tables;
	static struct shared shared;

	this_tool = tool;
	pt_os_widen_heap();
	/* Widths of characters need UTF-8; nothing else may vary by locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	catch_signals();
	atexit(on_early_exit);
	hold_standard_descriptors();
	run->source.decode.diag = run->diag = message_start(tool->name);
	run->source.decode.max_memory = PT_DEFAULT_MAX_MEMORY;
	run->source.decode.run_state = &run_state;
	run->streams = tool->shared & TOOL_STREAMS;
	run->filter_opts = (struct pt_filter_opts)PT_FILTER_NOTHING;
	tables = shared_flags(&shared, tool, run);
	if (argc > 0 &&
	    flags_parse(tables, argv, &run->operands, &shared.uses, &run->e) ==
		-1)
		tool_misuse(run, "%s", run->e.text);
	run->uses = &shared.uses;
	if (shared.help)
		print_help(&shared);
	else if (shared.version)
		printf("%s " PT_VERSION "\n", tool->name);
	if (shared.help || shared.version) {
		if (fclose(stdout) == EOF)
			tool_check(run,
			    pt_fatal(&run->e, "standard output: %s",
				strerror(errno)));
		done = true;
		exit(0);
	}
	tool_check(run, shared_apply(&shared, run));
	filter_check_options(run, tool);
	if (tool->check != NULL)
		tool->check(run);
	if (!shared.has_style)
		ending_choose_style(run, tool);
	pt_output_guard_init(&run->guard, run->output_path);
	run->guard.format = run->streams ? "pts" : NULL;
	run->source.guard = &run->guard;
	return run;
}

static size_t
text_width(const struct pt_output *out)
{
	const char *columns = getenv("COLUMNS");
	struct winsize size;
	uint64_t n;

	if (!out->terminal)
		return 0;
	if (columns != NULL && pt_parse_uint(pt_cstr(columns), &n) && n > 0)
		return PT_MIN(n, 10000);
	if (ioctl(out->fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
		return size.ws_col;
	return 80;
}

struct pt_output *
tool_output(struct run *run, const char *path)
{
	const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM");
	struct pt_output *out;
	sigset_t all, before;
	struct stat st;

	if (path == NULL)
		path = run->output_path;
	/* No signal may come between making the file and noting its name. */
	sigfillset(&all);
	if (path != NULL && stat(path, &st) == 0 && !S_ISREG(st.st_mode))
		sigemptyset(&all); /* but opening a FIFO may wait for ever */
	sigprocmask(SIG_BLOCK, &all, &before);
	if ((out = pt_output_open(path, &run->e)) != NULL)
		temp_path = out->temp;
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (out == NULL)
		tool_fail(run);
	if (out->terminal && run->streams)
		message_end_progress();
	run->report.out = out;
	run->report.diag = run->diag;
	run->report.damaged = &run->count.damaged;
	run->report.width = text_width(out);
	run->report.color = out->terminal &&
	    (no_color == NULL || *no_color == '\0') &&
	    (term == NULL || strcmp(term, "dumb") != 0);
	return out;
}

const struct pt_paths *
tool_paths(struct run *run, const char *const *operands, size_t count)
{
	pt_paths_free(&run->paths);
	if (count == 0 && isatty(STDIN_FILENO)) {
		print_usage(stderr);
		tool_misuse(run, "name a capture, or pipe one in");
	}
	if (count == 0)
		tool_check(run, pt_paths_add(&run->paths, "-", &run->e));
	for (size_t i = 0; i < count; i++)
		tool_check(
		    run, pt_paths_add(&run->paths, operands[i], &run->e));
	return &run->paths;
}

void
tool_feed_unfiltered(struct run *run, struct pt_sink *sink,
    const char *const *operands, size_t count)
{
	struct pt_source_count read = {0};

	tool_paths(run, operands, count);
	tool_check(run,
	    pt_source_read(&run->source, &run->paths, sink, &read, &run->e));
	pt_source_count_add(&run->count, &read);
	message_erase_progress();
}

void
tool_feed(struct run *run, struct pt_sink *sink, const char *const *operands,
    size_t count)
{
	tool_feed_unfiltered(run, tool_filter(run, sink), operands, count);
}

void
tool_read(struct run *run, struct pt_sink *sink)
{
	tool_feed(run, sink, run->operands.at, run->operands.count);
	tool_check(run, pt_sink_finish(tool_filter(run, sink), &run->e));
}

uint64_t
tool_rows(const struct run *run, uint64_t given, uint64_t for_people)
{
	if (given != TOOL_DEFAULT_ROWS)
		return given;
	return pt_report_is_human(&run->report) ? for_people : 0;
}

void
tool_check(struct run *run, int status)
{
	if (status == -1)
		tool_fail(run);
}

void
tool_fail(struct run *run)
{
	void (*const on_failure)(struct run *) = run->on_failure;
	struct pt_output *out = run->report.out;

	restore();
	message("%s", run->e.text);
	run->on_failure = NULL;
	if (on_failure != NULL)
		on_failure(run);
	if (out != NULL && run->streams && out->temp == NULL &&
	    !out->terminal && out->fd != -1 && !run->guard.is_input) {
		signal(SIGPIPE, SIG_IGN);
		pt_fail_in(&run->e, "%s", this_tool->name);
		pt_stream_write_failure(out, run->e.text);
	}
	remove_temp();
	_exit(2);
}

void
tool_misuse(struct run *run, const char *format, ...)
{
	char text[sizeof(run->e.text)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	pt_fatal(&run->e, "%s (see %s --help)", text, this_tool->name);
	tool_fail(run);
}

int
tool_finish(struct run *run, bool answer)
{
	message_end_progress();
	/* In a pipe, a filter whose output is of use must not fail the pipe. */
	if (this_tool->shared & TOOL_IS_FILTER)
		answer &=
		    run->filter == NULL || pt_filter_left_any(run->filter);
	else
		answer &= tool_filter_matched(run);
	if (run->guard.is_input && (!answer || run->count.damaged > 0)) {
		message("%s: left as it was, because it is also an input",
		    run->output_path);
		remove_temp();
	} else if (run->report.out != NULL) {
		tool_check(run, pt_output_commit(run->report.out, &run->e));
	}
	done = true;
	if (run->count.damaged > 0)
		return 2;
	return answer ? 0 : 1;
}
