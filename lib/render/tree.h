/* The reports of pt-tree. */
#ifndef PT_RENDER_TREE_H
#define PT_RENDER_TREE_H

#include "analysis/tree_peek.h"
#include "render/report.h"

struct pt_tree_opts {
	uint64_t depth; /* 0 for any */
	double min_percent;
	size_t min_rows; /* see pt_tree_limits */
	bool hot_path, of_capture;
	struct pt_peek *peek; /* if not NULL, show this in place of the tree */
};

int pt_tree_write(const struct pt_report *, struct pt_tree *,
    const struct pt_metric_choice *, const struct pt_tree_opts *,
    struct pt_error *);

#endif
