/* The code that is mapped in a process, or in the kernel. */
#ifndef PT_FORMAT_PERFDATA_SPACE_H
#define PT_FORMAT_PERFDATA_SPACE_H

#include "model/section.h"

struct pt_perfdata_mapping {
	uint64_t start, end;
	uint64_t bias;  /* add it to an address to get one within the image */
	uint32_t image; /* 0 for what is not code */
};

/* NULL is empty. Forked processes share one until either changes it. */
struct pt_perfdata_space {
	uint64_t version; /* no other state of any space has the same */
	size_t holders, count, cap;
	struct pt_perfdata_mapping *at; /* in order, and none overlap */
};

/* What all spaces of a capture share. Set the section, which keeps failure. */
struct pt_perfdata_spaces {
	struct pt_section *section;
	uint64_t versions;
	size_t room, most_room; /* for mappings, now and at its peak */
};

/* The mapping replaces whatever it overlaps. */
void pt_perfdata_space_map(struct pt_perfdata_spaces *,
    struct pt_perfdata_space **, struct pt_perfdata_mapping);

/* Make *space the same as `other`, which may be NULL to release it. */
void pt_perfdata_space_assign(struct pt_perfdata_spaces *,
    struct pt_perfdata_space **space, struct pt_perfdata_space *other);

/* The mapping that holds the address, or NULL. */
const struct pt_perfdata_mapping *pt_perfdata_space_find(
    const struct pt_perfdata_space *, uint64_t address);

static inline uint64_t
pt_perfdata_space_version(const struct pt_perfdata_space *space)
{
	return space == NULL ? 0 : space->version;
}

#endif
