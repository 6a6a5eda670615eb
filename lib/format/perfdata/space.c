#include "format/perfdata/space.h"

#include <stdlib.h>

/* The first mapping that ends after the address. */
static size_t
first_after(const struct pt_perfdata_space *space, uint64_t address)
{
	size_t low = 0, high = space == NULL ? 0 : space->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (space->at[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct pt_perfdata_mapping *
pt_perfdata_space_find(const struct pt_perfdata_space *space, uint64_t address)
{
	const size_t i = first_after(space, address);

	if (space == NULL || i == space->count || space->at[i].start > address)
		return NULL;
	return &space->at[i];
}

void
pt_perfdata_space_assign(struct pt_perfdata_spaces *all,
    struct pt_perfdata_space **space, struct pt_perfdata_space *other)
{
	struct pt_perfdata_space *old = *space;

	if ((*space = other) != NULL)
		other->holders++;
	if (old != NULL && --old->holders == 0) {
		all->room -= old->cap;
		free(old->at);
		free(old);
	}
}

static bool
make_room(struct pt_perfdata_spaces *all, struct pt_perfdata_space *space,
    size_t need)
{
	const size_t before = space->cap;

	if (PT_GROW(space->at, space->cap, need) == -1) {
		all->section->fault = PT_SECTION_NO_MEMORY;
		return false;
	}
	all->room += space->cap - before;
	if (all->room > all->most_room) {
		pt_section_charge(all->section,
		    (all->room - all->most_room) * sizeof(*space->at));
		all->most_room = all->room;
	}
	return true;
}

/* Give the holder a space of its own, with room for two more mappings. */
static bool
prepare_change(struct pt_perfdata_spaces *all, struct pt_perfdata_space **space)
{
	const struct pt_perfdata_space *old = *space;
	const size_t count = old == NULL ? 0 : old->count;
	struct pt_perfdata_space *copy;

	if (old != NULL && old->holders == 1)
		return make_room(all, *space, count + 2);
	if ((copy = calloc(1, sizeof(*copy))) == NULL ||
	    !make_room(all, copy, count + 2)) {
		all->section->fault = PT_SECTION_NO_MEMORY;
		free(copy);
		return false;
	}
	for (; copy->count < count; copy->count++)
		copy->at[copy->count] = old->at[copy->count];
	pt_perfdata_space_assign(all, space, copy);
	return true;
}

void
pt_perfdata_space_map(struct pt_perfdata_spaces *all,
    struct pt_perfdata_space **holder, struct pt_perfdata_mapping m)
{
	const size_t first = first_after(*holder, m.start);
	struct pt_perfdata_space *space = *holder;
	struct pt_perfdata_mapping parts[3];
	size_t last = first, nparts = 0;

	while (space != NULL && last < space->count &&
	    space->at[last].start < m.end)
		last++;
	if (m.start >= m.end || (m.image == 0 && first == last) ||
	    !prepare_change(all, holder))
		return;
	space = *holder;
	if (first < last && space->at[first].start < m.start) {
		parts[nparts] = space->at[first];
		parts[nparts++].end = m.start;
	}
	if (m.image != 0)
		parts[nparts++] = m;
	if (first < last && space->at[last - 1].end > m.end) {
		parts[nparts] = space->at[last - 1];
		parts[nparts++].start = m.end;
	}
	memmove(space->at + first + nparts, space->at + last,
	    (space->count - last) * sizeof(m));
	memcpy(space->at + first, parts, nparts * sizeof(m));
	space->count += nparts - (last - first);
	space->version = ++all->versions;
}
