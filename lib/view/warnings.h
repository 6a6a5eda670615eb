/* The warnings that the viewer shows, each once. */
#ifndef PT_VIEW_WARNINGS_H
#define PT_VIEW_WARNINGS_H

#include <pthread.h>

#include "base/error.h"
#include "base/hash.h"

struct pt_view_warnings {
	struct pt_diag diag; /* give this to whatever may warn */
	/* While this is set, it gets the warnings too, and all progress. */
	const struct pt_diag *also;
	struct pt_strings texts;
	pthread_mutex_t lock;
};

void pt_view_warnings_init(
    struct pt_view_warnings *, const struct pt_diag *also);
void pt_view_warnings_free(struct pt_view_warnings *);

#endif
