/* What a report shows, and the markup that all its sections share. */
#ifndef PT_RENDER_HTML_PAGE_H
#define PT_RENDER_HTML_PAGE_H

#include "analysis/digest.h"
#include "analysis/flat_order.h"
#include "analysis/trend.h"
#include "io/paths.h"
#include "render/report.h"

/* The parts of the sections' commands, each as words for a shell. */
struct pt_page_words {
	struct pt_buf options; /* that read and filter, and -m */
	/* The same without those that choose a time or a member. */
	struct pt_buf options_of_any_window;
	struct pt_buf loop;         /* --frame and --budget */
	struct pt_buf sources;      /* --source-dir */
	struct pt_buf comparing;    /* those of both pt-diff and pt-trend */
	struct pt_buf points;       /* --over */
	struct pt_buf filter_frame; /* --frame, if --frame-no needs it */
	struct pt_buf inputs, base_inputs;
	struct pt_buf base_options;   /* --base before each base input */
	const struct pt_paths *paths; /* the inputs, with folders opened */
	bool reads_pipe;
};

/* All of it is borrowed. What is NULL is left out. */
struct pt_page_content {
	const char *title, *version;
	struct pt_digest *digest;
	const struct pt_gate *gate;
	const char *undecided; /* why the gate could not decide */
	const struct pt_trend *trend;
	struct pt_source_files *sources;
	uint64_t damaged; /* how many inputs */
	const struct pt_page_words *words;
	const struct pt_diag *diag;
};

struct pt_page {
	const struct pt_page_content *content;
	struct pt_digest *digest;
	struct pt_flat_order by_self; /* the digest's functions */
	struct pt_buf html;           /* what is still to be written */
	struct pt_report report;      /* see pt_page_report */
	bool shows_calls, shows_frames;
	unsigned halvings; /* of each limit, to make the whole file fit */
	struct pt_error *e;
};

/* A section's limit on bytes or rows, given the one that it usually has. */
static inline size_t
pt_page_limit(const struct pt_page *p, size_t usual)
{
	return PT_MAX(usual >> p->halvings, 1);
}

#define PT_PUT(page, ...) pt_buf_printf(&(page)->html, __VA_ARGS__)

/* Any bytes: as text, or as a name in the font of code. */
void pt_page_text(struct pt_page *, struct pt_str);
void pt_page_name(struct pt_page *, struct pt_str);

/*
 * Each line of the text as a sentence between these two pieces of markup. This
 * frees the buffer.
 */
void pt_page_sentences(
    struct pt_page *, const char *before, struct pt_buf *, const char *after);

/* The metric in words, such as "wall-clock time". */
void pt_page_metric(struct pt_page *);

/* A finding, with a link to its section. The tone is a class, or "". */
void pt_page_start_finding(
    struct pt_page *, const char *tone, const char *id, const char *topic);
void pt_page_end_finding(struct pt_page *);

/* Write what is pending, and give the report for tables to follow it. */
const struct pt_report *pt_page_report(struct pt_page *);

/* Append words that are quoted already. */
void pt_words_add(struct pt_buf *line, const struct pt_buf *words);
/* Start a command with the tool, its own options and the shared ones. */
struct pt_buf pt_page_start_command(
    const struct pt_page *, const char *tool, const struct pt_buf *own);
/* Show the command, and free it. */
void pt_page_command(struct pt_page *, struct pt_buf *line);

#endif
