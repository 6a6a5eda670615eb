/*
 * Stacks from a table in which each row has one call and the index of its
 * caller's row. A row is resolved when it is first asked for, and only once.
 */
#ifndef PT_CODEC_PARENTS_H
#define PT_CODEC_PARENTS_H

#include "codec/decoder.h"

/* The parent of a root. Its stack is the empty one. */
#define PT_NO_ROW UINT32_MAX

/* Each is given the reader's context, and returns 0, or -1 with the error. */
struct pt_parent_ops {
	/* Find the row's parent, and check that the table has such a row. */
	int (*parent)(void *, uint32_t row, uint32_t *parent);
	/* Extend *node, which is the parent's stack, by the row's call. */
	int (*add_call)(void *, uint32_t row, uint32_t *node);
	/* Fail, because the row's parent is also among its descendants. */
	int (*refuse_cycle)(void *, uint32_t row, uint32_t parent);
};

/* Set the first group; the rest starts as zeros. */
struct pt_parents {
	const struct pt_parent_ops *ops;
	void *context;
	struct pt_decoder *d;
	struct pt_error *e;

	struct pt_ids nodes; /* by row, the node plus 1 */
	uint32_t *path;
	size_t path_cap;
};

/* The slow half of pt_parents_stack. */
int pt_parents_resolve(struct pt_parents *, uint32_t row, uint32_t *node);

/* Find the stack of a row that the table has. After a failure, only free it. */
static inline int
pt_parents_stack(struct pt_parents *p, uint32_t row, uint32_t *node)
{
	const uint32_t known = pt_ids_get(&p->nodes, row);

	*node = known - 1;
	return known != 0 ? 0 : pt_parents_resolve(p, row, node);
}

void pt_parents_free(struct pt_parents *);

#endif
