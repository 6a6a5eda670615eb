#include "codec/parents.h"

#include <stdlib.h>

/* Marks a row while its ancestors are being resolved. */
#define CLIMBING UINT32_MAX

/* Climb to a row that has its stack, and add calls on the way back down. */
int
pt_parents_resolve(struct pt_parents *p, uint32_t row, uint32_t *node)
{
	size_t height = 0;

	while (row != PT_NO_ROW && pt_ids_get(&p->nodes, row) == 0) {
		const uint32_t child = row;

		if (PT_DECODER_GROW(
			p->d, p->path, p->path_cap, height + 1, p->e) == -1)
			return -1;
		if (pt_ids_set(&p->nodes, child, CLIMBING) == -1)
			return pt_nomem(p->e);
		p->path[height++] = child;
		if (p->ops->parent(p->context, child, &row) == -1)
			return -1;
		if (pt_ids_get(&p->nodes, row) == CLIMBING)
			return p->ops->refuse_cycle(p->context, child, row);
	}
	*node = row == PT_NO_ROW ? 0 : p->nodes.at[row] - 1;
	while (height > 0) {
		row = p->path[--height];
		if (p->ops->add_call(p->context, row, node) == -1)
			return -1;
		p->nodes.at[row] = *node + 1;
	}
	return pt_decoder_check(p->d, p->e);
}

void
pt_parents_free(struct pt_parents *p)
{
	pt_ids_free(&p->nodes);
	free(p->path);
	p->path = NULL;
	p->path_cap = 0;
}
