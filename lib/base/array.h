/* Arrays that grow. */
#ifndef PT_BASE_ARRAY_H
#define PT_BASE_ARRAY_H

#include <stddef.h>
#include <stdint.h>

#define PT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PT_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, as qsort wants. */
#define PT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The structure that holds *pointer as its member. */
#define PT_OWNER(pointer, type, member) \
	((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/*
 * Make room for need elements in items, a pointer whose room is the size_t
 * cap. Evaluates to 0, or to -1 with the array unchanged if memory runs out.
 * PT_GROW leaves the new room untouched, so it costs nothing until used;
 * PT_GROW_ZERO clears it.
 */
#define PT_GROW(items, cap, need) \
	((need) <= (cap) ? \
		0 : \
		pt_array_grow(&(items), &(cap), need, sizeof(*(items)), 0))
#define PT_GROW_ZERO(items, cap, need) \
	((need) <= (cap) ? \
		0 : \
		pt_array_grow(&(items), &(cap), need, sizeof(*(items)), 1))

int pt_array_grow(void *items, size_t *cap, size_t need, size_t size, int zero);

/* For qsort and bsearch on an array of int64_t. */
int pt_compare_int64(const void *, const void *);

/*
 * An array from ids to ids, 0 where unset: the usual cache for a table's rows.
 */
struct pt_ids {
	uint32_t *at;
	size_t cap;
};

static inline uint32_t
pt_ids_get(const struct pt_ids *ids, uint32_t id)
{
	return id < ids->cap ? ids->at[id] : 0;
}

/* Returns -1 if memory runs out. */
static inline int
pt_ids_set(struct pt_ids *ids, uint32_t id, uint32_t value)
{
	if (PT_GROW_ZERO(ids->at, ids->cap, (size_t)id + 1) == -1)
		return -1;
	ids->at[id] = value;
	return 0;
}

/* Leaves it empty and ready for use, as do all the _free of base/. */
void pt_ids_free(struct pt_ids *);

#endif
