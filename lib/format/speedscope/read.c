/* From JSON to a pt_speedscope_file. */
#include "format/speedscope/read.h"

#include <stdlib.h>

#include "codec/json/section_attrs.h"
#include "codec/process_name.h"
#include "format/speedscope/write.h"

#define NO_INDEX INT32_MAX

/* About what a stack costs in the map of callees. */
#define CALLEE_BYTES 32

static void
read_frame(struct pt_speedscope_file *f)
{
	struct pt_json *j = &f->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	struct pt_frame frame = {0};

	while (pt_json_next(j, level)) {
		if (pt_json_at(j, "name"))
			frame.name =
			    pt_add_public_name(j->d->section, j->item->text);
		else if (pt_json_at(j, "file"))
			frame.file = pt_json_string(j);
		else if (pt_json_at(j, "line"))
			frame.line = pt_json_int(j);
	}
	frame.line = PT_MAX(frame.line, 0);
	if (frame.name == 0)
		frame.name = pt_add_string(j->d->section, PT_STR("[unknown]"));
	if (PT_JSON_GROW(j, f->frames, f->frames_cap, f->nframes + 1))
		f->frames[f->nframes++] = pt_add_frame(j->d->section, frame);
}

static void
read_shared(struct pt_speedscope_file *f)
{
	struct pt_json *j = &f->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);

	while (pt_json_next(j, level)) {
		uint32_t inner;

		if (!pt_json_at(j, "frames"))
			continue;
		inner = pt_json_enter(j, PT_JSON_ARRAY);
		while (pt_json_next(j, inner))
			read_frame(f);
		f->has_frames = j->fault == PT_JSON_OK;
	}
}

/* Whether it is in range is judged when the frames are known. */
static uint32_t
read_index(struct pt_json *j)
{
	const int64_t index = pt_json_int(j);

	if (index >= 0 && index < NO_INDEX)
		return (uint32_t)index;
	pt_json_fail(j, "frame index %" PRId64 " is out of range", index);
	return 0;
}

static pt_weight
read_value(struct pt_json *j)
{
	pt_weight value;

	if (pt_parse_scaled(j->item->text, PT_SPEEDSCOPE_PLACES, &value))
		return value;
	pt_json_expected(j, "a number that fits 64 bits");
	return 0;
}

static void
read_event(struct pt_json *j, struct pt_speedscope_profile *p)
{
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	uint32_t index = NO_INDEX;
	pt_weight at = 0;
	bool typed = false, timed = false, opens = false;

	while (pt_json_next(j, level)) {
		if (pt_json_at(j, "type")) {
			typed = true;
			opens = pt_str_is(j->item->text, "O");
			if (!opens && !pt_str_is(j->item->text, "C"))
				pt_json_expected(j, "O or C");
		} else if (pt_json_at(j, "frame")) {
			index = read_index(j);
		} else if (pt_json_at(j, "at")) {
			timed = true;
			at = read_value(j);
		}
	}
	if (!typed || !timed || index == NO_INDEX)
		pt_json_fail(j, "an event needs a type, a frame and an at");
	else if (PT_JSON_GROW(j, p->events, p->events_cap, p->nevents + 1))
		p->events[p->nevents++] =
		    (struct pt_speedscope_event){at, index & NO_INDEX, opens};
}

static uint32_t
add_stack(struct pt_speedscope_file *f, uint32_t caller, uint32_t index)
{
	struct pt_json *j = &f->j;
	uint32_t id = pt_map_get(&f->callees, pt_pair(caller, index));

	if (id != 0)
		return id;
	if (f->nstacks == INT32_MAX)
		pt_json_fail(j, "too many stacks");
	pt_section_charge(j->d->section, CALLEE_BYTES);
	if (!PT_JSON_GROW(j, f->stacks, f->stacks_cap, f->nstacks + 2))
		return 0;
	id = (uint32_t)++f->nstacks;
	f->stacks[id] = (struct pt_speedscope_stack){caller, index, 0};
	if (pt_map_put(&f->callees, pt_pair(caller, index), id) == -1)
		pt_json_check(j, pt_nomem(j->e));
	return id;
}

/* A sample mostly starts as the last did, which spares the hashing. */
static void
read_sample(struct pt_speedscope_file *f, struct pt_speedscope_profile *p)
{
	struct pt_json *j = &f->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);
	uint32_t stack = 0;

	for (size_t depth = 0; pt_json_next(j, level); depth++) {
		const uint32_t index = read_index(j);

		if (depth == f->npath || f->path[depth].index != index) {
			if (!PT_JSON_GROW(j, f->path, f->path_cap, depth + 1))
				return;
			f->path[depth] = (struct pt_speedscope_step){
			    index, add_stack(f, stack, index)};
			f->npath = depth + 1;
		}
		stack = f->path[depth].stack;
	}
	if (PT_JSON_GROW(j, p->samples, p->samples_cap, p->nsamples + 1))
		p->samples[p->nsamples++] = stack;
}

static void
read_weight(struct pt_json *j, struct pt_speedscope_profile *p)
{
	if (PT_JSON_GROW(j, p->weights, p->weights_cap, p->nweights + 1))
		p->weights[p->nweights++] = read_value(j);
}

static void
read_type(struct pt_json *j, struct pt_speedscope_profile *p)
{
	if (pt_str_is(j->item->text, "sampled"))
		p->type = PT_SPEEDSCOPE_SAMPLED;
	else if (pt_str_is(j->item->text, "evented"))
		p->type = PT_SPEEDSCOPE_EVENTED;
	else
		pt_json_expected(j, "sampled or evented");
}

static void
read_profile_member(
    struct pt_speedscope_file *f, struct pt_speedscope_profile *p)
{
	struct pt_json *j = &f->j;
	uint32_t level;

	if (pt_json_at(j, "name")) {
		p->name = pt_json_string(j);
	} else if (pt_json_at(j, "type")) {
		read_type(j, p);
	} else if (pt_json_at(j, PT_SPEEDSCOPE_TRACK)) {
		p->is_track = true;
	} else if (pt_json_at(j, "unit")) {
		p->unit = pt_unit_parse(j->item->text, &p->factor);
	} else if (pt_json_at(j, "startValue")) {
		p->start = read_value(j);
		p->has_start = true;
	} else if (pt_json_at(j, "endValue")) {
		p->end = read_value(j);
	} else if (pt_json_at(j, "events")) {
		level = pt_json_enter(j, PT_JSON_ARRAY);
		while (pt_json_next(j, level))
			read_event(j, p);
	} else if (pt_json_at(j, "samples")) {
		level = pt_json_enter(j, PT_JSON_ARRAY);
		while (pt_json_next(j, level))
			read_sample(f, p);
	} else if (pt_json_at(j, "weights")) {
		level = pt_json_enter(j, PT_JSON_ARRAY);
		while (pt_json_next(j, level))
			read_weight(j, p);
	}
}

static void
free_profile(struct pt_speedscope_profile *p)
{
	free(p->events);
	free(p->samples);
	free(p->weights);
}

static void
read_profile(struct pt_speedscope_file *f)
{
	struct pt_json *j = &f->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	struct pt_speedscope_profile p = {.factor = 1};

	while (pt_json_next(j, level))
		read_profile_member(f, &p);
	if (p.type == PT_SPEEDSCOPE_UNTYPED)
		pt_json_fail(j, "it has no type");
	if (j->fault == PT_JSON_OK &&
	    PT_JSON_GROW(j, f->profiles, f->profiles_cap, f->nprofiles + 1)) {
		f->profiles[f->nprofiles++] = p;
		return;
	}
	pt_speedscope_blame(f, &p, f->nprofiles);
	free_profile(&p);
}

static int
read_file(struct pt_speedscope_file *f)
{
	struct pt_json *j = &f->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	bool has_profiles = false;

	while (pt_json_next(j, level)) {
		if (pt_json_at(j, "shared")) {
			read_shared(f);
		} else if (pt_json_at(j, "profiles")) {
			const uint32_t inner = pt_json_enter(j, PT_JSON_ARRAY);

			has_profiles = true;
			while (pt_json_next(j, inner))
				read_profile(f);
		} else {
			pt_json_read_section_attr(j);
		}
	}
	if (!has_profiles)
		pt_json_fail(j, "not a speedscope file: it has no profiles");
	return pt_json_finish(j);
}

int
pt_speedscope_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_speedscope_file f = {0};
	int status;

	pt_json_open(&f.j, d, e);
	status = read_file(&f);
	/* The profiles before a fault are valid, if their frames were read. */
	if ((status == 0 || (f.has_frames && pt_json_may_salvage(&f.j))) &&
	    pt_speedscope_push(&f) == -1)
		status = -1;
	for (size_t i = 0; i < f.nprofiles; i++)
		free_profile(&f.profiles[i]);
	free(f.profiles);
	free(f.frames);
	free(f.stacks);
	free(f.path);
	pt_map_free(&f.callees);
	pt_json_close(&f.j);
	return status;
}
