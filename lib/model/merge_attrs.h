/* The attrs of a merged section, from those of its inputs. */
#ifndef PT_MODEL_MERGE_ATTRS_H
#define PT_MODEL_MERGE_ATTRS_H

#include "base/array.h"
#include "model/section.h"

/* {0} is empty. It does not grow with the number of inputs. */
struct pt_merge_attrs {
	bool any;
	/* The first input's, and by key whether a later one differed. */
	struct pt_strings keys, texts;
	struct pt_ids values, differs;
	struct pt_strings defaults, comments, filters;
	int64_t runs, duration, window, start, period;
	bool has_start, has_window, incomplete, estimated, by_callers;
};

/* The error names no input. */
int pt_merge_attrs_add(
    struct pt_merge_attrs *, const struct pt_section *, struct pt_error *);
void pt_merge_attrs_put(const struct pt_merge_attrs *, struct pt_section *);
void pt_merge_attrs_free(struct pt_merge_attrs *);

#endif
