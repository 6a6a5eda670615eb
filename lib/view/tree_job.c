#include "view/tree_job.h"

#include <stdlib.h>

/* NULL if memory runs out. */
static void *
copy_of(const void *items, size_t count, size_t size)
{
	void *copy = calloc(count + 1, size);

	return copy == NULL || items == NULL ?
	    copy :
	    memcpy(copy, items, count * size);
}

int
pt_tree_job_take(struct pt_tree_job *job, struct pt_stack_totals_opts feed,
    struct pt_section *s, const struct pt_cells *cells, struct pt_error *e)
{
	job->tree = feed.context;
	job->feed = feed;
	job->section = pt_section_hold(s);
	job->cells = (struct pt_cells){
	    .at = copy_of(cells->at, cells->count, sizeof(*cells->at)),
	    .count = cells->count,
	    .contexts = copy_of(cells->contexts, (size_t)cells->ncontexts + 1,
		sizeof(*cells->contexts)),
	    .ncontexts = cells->ncontexts};
	return job->cells.at == NULL || job->cells.contexts == NULL ?
	    pt_nomem(e) :
	    0;
}

static void
drop_input(struct pt_tree_job *job)
{
	pt_section_free(job->section);
	free((void *)job->cells.at);
	free((void *)job->cells.contexts);
	job->section = NULL;
	job->cells = (struct pt_cells){0};
}

static void *
build(void *context)
{
	struct pt_tree_job *job = context;

	job->status =
	    job->feed.done(job->tree, job->section, &job->cells, &job->error);
	drop_input(job);
	if (job->status == 0)
		job->status = pt_tree_finish(job->tree, &job->error);
	job->finished = true;
	return NULL;
}

void
pt_tree_job_start(struct pt_tree_job *job)
{
	job->tree->cancelled = &job->cancelled;
	job->running = pthread_create(&job->thread, NULL, build, job) == 0;
	if (!job->running)
		build(job);
}

int
pt_tree_job_check(struct pt_tree_job *job, bool wait, struct pt_error *e)
{
	if (job->running && !wait && !job->finished)
		return 0;
	if (job->running)
		pthread_join(job->thread, NULL);
	job->running = false;
	if (job->status == 0)
		return 1;
	*e = job->error;
	return -1;
}

void
pt_tree_job_free(struct pt_tree_job *job)
{
	job->cancelled = true;
	if (job->running)
		pthread_join(job->thread, NULL);
	drop_input(job);
	*job = (struct pt_tree_job){0};
}
