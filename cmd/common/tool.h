/*
 * What every tool does. A main reads:
 *
 *	struct run *run = tool_start(&tool, argc, argv);
 *	struct pt_sink *sink = ..._new(..., tool_output(run, NULL), &run->e);
 *
 *	tool_read(run, sink);
 *	pt_sink_free(sink);
 *	return tool_finish(run, true);
 *
 * On trouble these say so and exit with 2.
 */
#ifndef CMD_COMMON_TOOL_H
#define CMD_COMMON_TOOL_H

#include "analysis/key.h"
#include "flags.h"
#include "render/report.h"
#include "source/source.h"
#include "transform/filter_opts.h"

/* The shared flags that a tool takes, beside -o, -h and --version. */
enum {
	TOOL_READS = 1 << 0,    /* --from, --keep-going, --member... */
	TOOL_METRIC = 1 << 1,   /* -m */
	TOOL_REPORTS = 1 << 2,  /* --format */
	TOOL_DRAWS = 1 << 3,    /* -o may end in .svg */
	TOOL_PATTERNS = 1 << 4, /* -E, -i, --exact */
	TOOL_STREAMS = 1 << 5,  /* it writes the stream, so failure is an ERR */
	TOOL_FILTERS = 1 << 6,  /* pt-filter's options, in one line of --help */
	TOOL_IS_FILTER = 1 << 7, /* the same, each with its own line */
	TOOL_HTML = 1 << 8,      /* -o may end in .html */
};

struct run;

struct tool {
	const char *name;
	/* Each ends in a newline. A usage has a line for each form. */
	const char *usage, *about, *examples;
	const struct flag *flags;
	unsigned shared;
	/* If not NULL, it checks the flags before the ending of -o is judged.
	 */
	void (*check)(struct run *);
};

struct run {
	struct pt_error e;
	const struct pt_diag *diag;
	struct words operands;
	const struct flag_uses *uses;
	const char *output_path, *metric; /* -o and -m, or NULL */
	unsigned pattern_flags;
	struct pt_source_opts source;
	struct pt_buf read_flags; /* those of TOOL_READS, quoted for a shell */
	struct pt_source_count count;
	struct pt_report report; /* whole after tool_output */
	bool streams;            /* starts as TOOL_STREAMS says */
	struct pt_paths paths;   /* see tool_paths */
	struct pt_output_guard guard;
	/* If set, tool_fail calls it once, before it removes the unfinished
	 * output. */
	void (*on_failure)(struct run *);
	struct pt_filter_opts filter_opts;
	struct pt_sink *filter; /* see tool_filter; NULL if there is none */
};

/* Parse the command line. */
struct run *tool_start(const struct tool *, int argc, char *argv[]);

/* Open the output, once: the path, or if that is NULL what -o says. */
struct pt_output *tool_output(struct run *, const char *path);

/* Remove this file on a signal or a failure. It replaces the last one named. */
void tool_remove_on_signal(const char *path);

/*
 * Call this function before a failure is reported, and on any signal that ends
 * the process. It must be safe in a signal handler.
 */
void tool_restore_on_exit(void (*)(void));

/* Fill run->paths from these operands; none means standard input. */
const struct pt_paths *tool_paths(
    struct run *, const char *const *operands, size_t count);

/*
 * Put the run's filter before the sink and return it, or return the sink if no
 * filter option was given. tool_feed and tool_read do this themselves.
 */
struct pt_sink *tool_filter(struct run *, struct pt_sink *);

/* Tell the readers that of a frame, only these keys and the filters matter. */
void tool_group_by(struct run *, const struct pt_by *);

/*
 * After all input is read: whether each pattern of the filter matched in some
 * input, and something was left. If not, this warns, once.
 */
bool tool_filter_matched(struct run *);

/* Read these operands into the sink. NULL fails with run->e. */
void tool_feed(
    struct run *, struct pt_sink *, const char *const *operands, size_t count);

/* The same, for a caller that has put the filter in place itself. */
void tool_feed_unfiltered(
    struct run *, struct pt_sink *, const char *const *operands, size_t count);

/* Read all operands into the sink and finish it. NULL fails with run->e. */
void tool_read(struct run *, struct pt_sink *);

/* The value of -n. Its default is for_people in text, and 0 (all) otherwise. */
#define TOOL_DEFAULT_ROWS UINT64_MAX
uint64_t tool_rows(const struct run *, uint64_t given, uint64_t for_people);

/* Fail with run->e if the status is -1. */
void tool_check(struct run *, int status);
_Noreturn void tool_fail(struct run *);
/* A fault in the command line; the message points to --help. */
_Noreturn void tool_misuse(struct run *, const char *format, ...)
    PT_PRINTF(2, 3);

/*
 * Commit the output. Gives 2 if input was lost, else 0 for yes and 1 for no.
 * The answer is also no unless tool_filter_matched.
 */
int tool_finish(struct run *, bool answer);

#endif
