/* A flame graph, as one SVG file with its style and script inside. */
#ifndef PT_RENDER_FLAME_H
#define PT_RENDER_FLAME_H

#include "analysis/tree.h"
#include "io/output.h"

struct pt_flame_opts {
	const char *title; /* NULL for one that says what kind of graph it is */
	bool of_capture;
	/* The base's is NULL unless the graph is differential. */
	const struct pt_metric_choice *choices[PT_SIDES];
};

int pt_flame_write(struct pt_output *, struct pt_tree *,
    const struct pt_flame_opts *, struct pt_error *);

#endif
