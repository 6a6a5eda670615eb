#include "view/warnings.h"

static void
warn(void *context, const char *text)
{
	struct pt_view_warnings *w = context;
	uint32_t id;

	if (w->also != NULL)
		pt_warn(w->also, "%s", text);
	pthread_mutex_lock(&w->lock);
	/* Without the memory for a warning, the next step will fail and say so.
	 */
	pt_strings_add(&w->texts, pt_cstr(text), &id);
	pthread_mutex_unlock(&w->lock);
}

static void
progress(void *context, const char *name, uint64_t done, uint64_t total)
{
	const struct pt_diag *also = ((struct pt_view_warnings *)context)->also;

	if (also != NULL && also->progress != NULL)
		also->progress(also->context, name, done, total);
}

void
pt_view_warnings_init(struct pt_view_warnings *w, const struct pt_diag *also)
{
	*w = (struct pt_view_warnings){
	    .diag = {warn, progress, w}, .also = also};
	pthread_mutex_init(&w->lock, NULL);
}

void
pt_view_warnings_free(struct pt_view_warnings *w)
{
	pt_strings_free(&w->texts);
	pthread_mutex_destroy(&w->lock);
}
