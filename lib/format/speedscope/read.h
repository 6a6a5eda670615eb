/*
 * Reading speedscope's JSON. Frames may follow the profiles that use them, and
 * a unit the values that it measures, so all is read first and pushed after.
 */
#ifndef PT_FORMAT_SPEEDSCOPE_READ_H
#define PT_FORMAT_SPEEDSCOPE_READ_H

#include "codec/json/json.h"

/* Values are kept to this many places: a nanosecond, if they are seconds. */
#define PT_SPEEDSCOPE_PLACES 9
#define PT_SPEEDSCOPE_ONE 1000000000

struct pt_speedscope_event {
	pt_weight at;
	uint32_t index : 31, opens : 1;
} __attribute__((packed, aligned(4)));

/* A sampled stack, as its innermost index of frames. */
struct pt_speedscope_stack {
	uint32_t caller, index;
	uint32_t node; /* once the frames are known; 0 if one is missing */
};

struct pt_speedscope_step {
	uint32_t index, stack;
};

struct pt_speedscope_profile {
	uint32_t name;
	enum {
		PT_SPEEDSCOPE_UNTYPED,
		PT_SPEEDSCOPE_SAMPLED,
		PT_SPEEDSCOPE_EVENTED,
	} type;
	enum pt_unit unit;
	int64_t factor; /* base units in one of the file's */
	pt_weight start, end;
	bool has_start, is_track;
	struct pt_speedscope_event *events;
	uint32_t *samples; /* indexes of stacks */
	pt_weight *weights;
	size_t nevents, nsamples, nweights;
	size_t events_cap, samples_cap, weights_cap;
};

struct pt_speedscope_file {
	struct pt_json j;
	uint32_t *frames;
	struct pt_speedscope_profile *profiles;
	struct pt_speedscope_stack *stacks; /* from 1 */
	size_t nframes, nprofiles, nstacks;
	size_t frames_cap, profiles_cap, stacks_cap;
	struct pt_map callees;           /* a stack and an index to a stack */
	struct pt_speedscope_step *path; /* of the last sample, by depth */
	size_t npath, path_cap;
	bool has_frames;
};

int pt_speedscope_decode(struct pt_decoder *, struct pt_error *);
/* Check and push the profiles that were read. */
int pt_speedscope_push(struct pt_speedscope_file *);
/* Add to the error that it is in this profile, which has this index. */
void pt_speedscope_blame(const struct pt_speedscope_file *,
    const struct pt_speedscope_profile *, size_t);

#endif
