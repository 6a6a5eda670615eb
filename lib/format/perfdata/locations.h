/* From an address in a process to its frames. Each is named once. */
#ifndef PT_FORMAT_PERFDATA_LOCATIONS_H
#define PT_FORMAT_PERFDATA_LOCATIONS_H

#include "format/perfdata/tasks.h"
#include "symbol/symbolizer.h"

#define PT_PERFDATA_RECENT_BITS 14

/* An address in an image. Location 0 has no frames, and stands for failure. */
struct pt_perfdata_location {
	uint32_t first_frame, nframes; /* in `frames`, outermost first */
	struct pt_str rule;            /* p is NULL until it is needed */
};

/* Set the first three; the rest starts as zeros. The section keeps failure. */
struct pt_perfdata_locations {
	struct pt_perfdata_tasks *tasks;
	struct pt_symbolizer *symbolizer;
	int64_t recorded_at;

	struct pt_perfdata_module *modules; /* by image */
	size_t modules_cap;
	struct pt_keys keys;
	struct pt_perfdata_location *at; /* by the id of a key */
	size_t cap;
	uint32_t *frames;
	size_t nframes, frames_cap;
	struct pt_map
	    lists; /* from the hash of some frames to their start plus 1 */
	struct pt_perfdata_recent {
		uint64_t address, version;
		uint32_t location;
	} recent[1 << PT_PERFDATA_RECENT_BITS];
};

/* Where an address is: in which space, and whether that is the kernel's. */
struct pt_perfdata_context {
	const struct pt_perfdata_space *space;
	bool is_kernel;
};

uint32_t pt_perfdata_locate_slow(struct pt_perfdata_locations *,
    struct pt_perfdata_context, uint64_t address, bool is_leaf);

static inline uint64_t
pt_perfdata_context_version(struct pt_perfdata_context context)
{
	return pt_perfdata_space_version(context.space) * 2 + context.is_kernel;
}

static inline struct pt_perfdata_recent *
pt_perfdata_recent_slot(struct pt_perfdata_locations *l,
    struct pt_perfdata_context context, uint64_t address)
{
	return &l->recent[(address +
			      (pt_perfdata_context_version(context) << 20)) *
		0x9e3779b97f4a7c15 >>
	    (64 - PT_PERFDATA_RECENT_BITS)];
}

/* The location's id. A caller's address must lie within its call. */
static inline uint32_t
pt_perfdata_locate(struct pt_perfdata_locations *l,
    struct pt_perfdata_context context, uint64_t address, bool is_leaf)
{
	const uint64_t version = pt_perfdata_context_version(context);
	struct pt_perfdata_recent *recent =
	    pt_perfdata_recent_slot(l, context, address);

	if (recent->location == 0 || recent->address != address ||
	    recent->version != version)
		*recent = (struct pt_perfdata_recent){address, version,
		    pt_perfdata_locate_slow(l, context, address, is_leaf)};
	return recent->location;
}

/* Whether the location lies in some mapping. */
bool pt_perfdata_is_mapped(const struct pt_perfdata_locations *, uint32_t id);

/* The rule that unwinds from a location, which may be empty. */
struct pt_str pt_perfdata_rule(
    struct pt_perfdata_locations *, uint32_t id, unsigned machine);

void pt_perfdata_locations_free(struct pt_perfdata_locations *);

#endif
