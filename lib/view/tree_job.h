/*
 * Building a call tree on a thread. For a million stacks that takes longer than
 * all else that a new filter needs, and the table can be shown without it.
 */
#ifndef PT_VIEW_TREE_JOB_H
#define PT_VIEW_TREE_JOB_H

#include <pthread.h>

#include "analysis/tree.h"

/* {0} has nothing to do. */
struct pt_tree_job {
	struct pt_tree *tree;
	struct pt_stack_totals_opts feed; /* the tree's */
	struct pt_section *section;
	struct pt_cells cells; /* a copy */

	pthread_t thread;
	bool running; /* until the thread is joined */
	atomic_bool finished, cancelled;
	int status;
	struct pt_error error;
};

/* Keep what the feed would be given at the end of the tree's only section. */
int pt_tree_job_take(struct pt_tree_job *, struct pt_stack_totals_opts feed,
    struct pt_section *, const struct pt_cells *, struct pt_error *);

/* Feed and finish the tree. Nothing else may use it or the section meanwhile.
 */
void pt_tree_job_start(struct pt_tree_job *);

/* Returns 1 if the tree is ready, 0 if not yet, and -1 if it never will be. */
int pt_tree_job_check(struct pt_tree_job *, bool wait, struct pt_error *);

/* If the job is running, this stops it, and the tree can only be freed. */
void pt_tree_job_free(struct pt_tree_job *);

#endif
