/* Many small strings that are freed together and never move; {0} is empty. */
#ifndef PT_BASE_ARENA_H
#define PT_BASE_ARENA_H

#include "base/str.h"

struct pt_arena {
	struct pt_arena_block *blocks;
	char *next;
	size_t left;
};

/* A copy of the text with a NUL after it, or NULL. */
char *pt_arena_copy(struct pt_arena *, struct pt_str);

void pt_arena_free(struct pt_arena *);

#endif
