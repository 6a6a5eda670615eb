#include "base/arena.h"

#include <stdlib.h>

#include "base/array.h"

#define BLOCK_SIZE ((size_t)60 << 10)

struct pt_arena_block {
	struct pt_arena_block *older;
	char bytes[];
};

char *
pt_arena_copy(struct pt_arena *a, struct pt_str s)
{
	char *copy;

	if (s.len >= a->left) {
		size_t size = PT_MAX(s.len + 1, BLOCK_SIZE);
		struct pt_arena_block *block = malloc(sizeof(*block) + size);

		if (block == NULL)
			return NULL;
		block->older = a->blocks;
		*a = (struct pt_arena){block, block->bytes, size};
	}
	copy = a->next;
	if (s.len > 0)
		memcpy(copy, s.p, s.len);
	copy[s.len] = '\0';
	a->next += s.len + 1;
	a->left -= s.len + 1;
	return copy;
}

void
pt_arena_free(struct pt_arena *a)
{
	while (a->blocks != NULL) {
		struct pt_arena_block *older = a->blocks->older;

		free(a->blocks);
		a->blocks = older;
	}
	*a = (struct pt_arena){0};
}
