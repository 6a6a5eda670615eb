/*
 * Several analyses of the same captures, from one pass over them: all that
 * pt-report shows. This sink only feeds the analyses that the other tools use.
 */
#ifndef PT_ANALYSIS_DIGEST_H
#define PT_ANALYSIS_DIGEST_H

#include "analysis/frametime.h"
#include "analysis/listing.h"
#include "analysis/timeline.h"
#include "analysis/tree.h"

/* How many of the worst frames are explained. */
#define PT_DIGEST_FRAMES 5

/* What it points to is borrowed. */
struct pt_digest_opts {
	const char *metric; /* or NULL */
	int64_t budget;     /* or PT_NO_TIME */
	struct pt_loop_opts loop;
	bool has_base;
	/* These get the records too, or are NULL. The caller finishes them. */
	struct pt_listing *listing;
	struct pt_sink *runs[2];
	const struct pt_diag *diag;
};

/* A sink. It is freed as one, and can be read once it is finished. */
struct pt_digest {
	struct pt_sink sink;
	struct pt_digest_opts opts;
	enum pt_side side; /* of the captures being read; the base is first */

	/* These describe the new side only. */
	struct pt_metric_choice choice;
	struct pt_flat functions;
	/* It is by thread if the first capture has spans on several threads. */
	struct pt_tree tree;
	struct pt_frametimes *frames;
	bool lacks_memory; /* for the timelines of some capture */

	/* With a base: both sides, each divided by its number of runs. */
	struct pt_tree change;
	struct pt_metric_choice change_choices[PT_SIDES];
};

struct pt_digest *pt_digest_new(
    const struct pt_digest_opts *, struct pt_error *);

/* A kept frame's timeline, or NULL for lack of memory or of timed records. */
struct pt_timeline *pt_digest_timeline(
    const struct pt_digest *, const struct pt_frametime *);

#endif
