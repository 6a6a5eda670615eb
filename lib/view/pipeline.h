/* The shell pipeline that gives what the viewer shows. */
#ifndef PT_VIEW_PIPELINE_H
#define PT_VIEW_PIPELINE_H

#include "analysis/side.h"
#include "model/loop_finder.h"
#include "view/query.h"

/* What the viewer's own command line said. It is all borrowed. */
struct pt_view_command {
	/* With no files on the new side, the capture is standard input. */
	struct pt_view_files {
		const char *const *at;
		size_t count;
	} files[PT_SIDES];
	struct pt_str read_flags; /* such as --from, already quoted */
	const struct pt_filter_opts *filter; /* it was applied while reading */
	const char *metric;                  /* or NULL */
	struct pt_view_files source_dirs;
	struct pt_loop_opts loop;
};

/* The report at the end of the pipeline. The caller frees the words. */
struct pt_pipeline_report {
	struct pt_buf words; /* the tool and its own options */
	enum pt_pipeline_base {
		PT_BASE_UNUSED,
		PT_BASE_AS_FLAG,    /* --base BASE NEW */
		PT_BASE_AS_OPERAND, /* BASE --vs NEW */
	} base;
	bool shows_frames;  /* so it needs any --frame */
	const char *ending; /* words to go last, or NULL */
};

/* Replace the line. It holds no control character. */
int pt_pipeline_spell(struct pt_buf *line, const struct pt_view_command *,
    const struct pt_query *, struct pt_pipeline_report *, struct pt_error *);

/* As pt_shell_word, but a word that is not printable is spelled $'...'. */
void pt_pipeline_word(struct pt_buf *line, const char *word);

#endif
