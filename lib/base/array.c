#include "base/array.h"

#include <stdlib.h>
#include <string.h>

int
pt_array_grow(void *items, size_t *cap, size_t need, size_t size, int zero)
{
	size_t room = PT_MAX(need, *cap + *cap / 2 + 16), bytes;
	char *p;

	if (__builtin_mul_overflow(room, size, &bytes))
		return -1;
	/* items points to a pointer of some other type, so copy its bytes. */
	memcpy(&p, items, sizeof(p));
	if ((p = realloc(p, bytes)) == NULL)
		return -1;
	if (zero)
		memset(p + *cap * size, 0, bytes - *cap * size);
	memcpy(items, &p, sizeof(p));
	*cap = room;
	return 0;
}

int
pt_compare_int64(const void *left, const void *right)
{
	return PT_ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

void
pt_ids_free(struct pt_ids *ids)
{
	free(ids->at);
	*ids = (struct pt_ids){0};
}
