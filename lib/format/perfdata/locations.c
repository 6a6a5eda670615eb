#include "format/perfdata/locations.h"

#include <stdlib.h>

#include "codec/native_frame.h"
#include "model/attrs.h"
#include "symbol/unwind.h"

/* About what a location takes in the tables here. */
#define LOCATION_COST 96

struct pt_perfdata_module {
	uint32_t row;    /* in the section; 0 until the image is first used */
	uint32_t handle; /* of the symbolizer */
};

struct key {
	uint64_t address, image;
};

static const struct pt_perfdata_image *
image_of(const struct pt_perfdata_locations *l, uint64_t id)
{
	return (const struct pt_perfdata_image *)l->tasks->images.at + id;
}

/*
 * A frame's address is its offset in the file, so that runs compare and merge
 * wherever they were loaded. The module is therefore mapped at that offset.
 */
static uint32_t
add_module_row(struct pt_decoder *d, const struct pt_perfdata_image *image,
    uint32_t build_id)
{
	struct pt_section *s = d->section;

	if (build_id != 0)
		pt_attr_add(
		    &d->scratch, PT_ATTR_BUILD_ID, pt_string(s, build_id));
	if (image->size != 0) {
		pt_attr_add_hex(&d->scratch, PT_ATTR_START, image->offset);
		pt_attr_add_hex(
		    &d->scratch, PT_ATTR_LIMIT, image->offset + image->size);
		pt_attr_add_hex(&d->scratch, PT_ATTR_OFFSET, image->offset);
	}
	return pt_add_module(
	    s, (struct pt_module){image->path, pt_add_buf(s, &d->scratch)});
}

static void
describe_kernel(const struct pt_perfdata_tasks *t, struct pt_module_spec *spec)
{
	const struct pt_section *s = t->spaces.section;

	spec->path = PT_PERFDATA_KERNEL;
	spec->build_id = pt_string(s,
	    t->kernel_build_id != 0 ? t->kernel_build_id :
				      t->h->kernel_build_id)
			     .p;
	spec->kernel_symbol = pt_string(s, t->kernel_symbol).p;
	spec->kernel_address = t->kernel_address;
}

static struct pt_perfdata_module
open_module(struct pt_perfdata_locations *l, struct pt_perfdata_image image)
{
	const struct pt_perfdata_header *h = l->tasks->h;
	const struct pt_section *s = h->d->section;
	const struct pt_simpleperf_file *carried =
	    pt_simpleperf_file(&h->simpleperf, image.path);
	const uint32_t build_id = image.build_id != 0 ?
	    image.build_id :
	    pt_ids_get(&h->build_ids, image.path);
	const uint32_t row = add_module_row(h->d, &image, build_id);
	struct pt_module_spec spec = {.kind = image.kind,
	    .path = pt_string(s, image.path).p,
	    .build_id = pt_string(s, build_id).p,
	    .mapping_offset = image.offset,
	    .mapping_size = image.size,
	    .is_local = !h->simpleperf.is_producer,
	    .recorded_at = l->recorded_at,
	    .inode = image.inode,
	    .generation = image.generation,
	    .kernel_release = pt_string(s, h->kernel_release).p,
	    .kernel_symbol = "",
	    .carried = carried != NULL ? &carried->symbols : NULL};

	if (spec.kind == PT_MODULE_KERNEL ||
	    spec.kind == PT_MODULE_KERNEL_EXTENSION)
		describe_kernel(l->tasks, &spec);
	/* Such addresses are not offsets in a file, so only those names apply.
	 */
	if (carried != NULL && carried->order != PT_BY_FILE_OFFSET &&
	    spec.kind == PT_MODULE_FILE)
		spec.path = spec.build_id = "";
	return (struct pt_perfdata_module){row,
	    image.symbol != 0 ?
		0 :
		pt_symbolizer_module(l->symbolizer, &spec, row)};
}

static uint32_t
add_frames(struct pt_perfdata_locations *l, struct key key, bool is_leaf,
    uint32_t *frames)
{
	struct pt_decoder *d = l->tasks->h->d;
	struct pt_perfdata_module *m = &l->modules[key.image];
	struct pt_native_frame unnamed = {.address = key.address};
	size_t count = 0;

	if (key.image != 0) {
		if (m->row == 0)
			*m = open_module(l, *image_of(l, key.image));
		count = pt_symbolizer_frames(l->symbolizer,
		    (struct pt_address){
			m->handle, is_leaf, key.address, key.address},
		    frames);
		unnamed.module = m->row;
		unnamed.symbol =
		    pt_string(d->section, image_of(l, key.image)->symbol);
	}
	if (count == 0)
		frames[count++] = pt_add_native_frame(d, &unnamed);
	return (uint32_t)count;
}

/* Where the new frames start. Neighbouring addresses often have the same ones.
 */
static uint32_t
keep_frames(struct pt_perfdata_locations *l, uint32_t count)
{
	const uint32_t start = (uint32_t)l->nframes;
	const uint64_t hash =
	    pt_hash(l->frames + start, count * sizeof(*l->frames));
	const uint32_t known = pt_map_get(&l->lists, hash);

	if (known != 0)
		return known - 1;
	if (pt_map_put(&l->lists, hash, start + 1) == -1)
		l->tasks->spaces.section->fault = PT_SECTION_NO_MEMORY;
	l->nframes += count;
	return start;
}

/* The kernel's maps may be missing, or leave out code that it made itself. */
static uint32_t
other_kernel_code(struct pt_perfdata_tasks *t)
{
	return pt_perfdata_add_image(t,
	    (struct pt_perfdata_image){.kind = PT_MODULE_KERNEL_EXTENSION,
		.path = pt_add_string(
		    t->spaces.section, PT_STR(PT_PERFDATA_KERNEL))});
}

uint32_t
pt_perfdata_locate_slow(struct pt_perfdata_locations *l,
    struct pt_perfdata_context context, uint64_t address, bool is_leaf)
{
	const struct pt_perfdata_mapping *m =
	    pt_perfdata_space_find(context.space, address);
	struct pt_section *s = l->tasks->spaces.section;
	struct key key = {address, 0};
	uint32_t id, count;

	if (m != NULL)
		key = (struct key){address + m->bias, m->image};
	else if (context.is_kernel)
		key.image = other_kernel_code(l->tasks);
	if ((id = pt_keys_find(&l->keys, &key, sizeof(key))) != 0 ||
	    !pt_section_charge(s, LOCATION_COST))
		return id;
	if (PT_GROW_ZERO(l->modules, l->modules_cap, key.image + 1) == -1 ||
	    PT_GROW_ZERO(l->at, l->cap, (size_t)l->keys.count + 2) == -1 ||
	    PT_GROW(l->frames, l->frames_cap, l->nframes + PT_MAX_INLINED) ==
		-1 ||
	    pt_keys_add(&l->keys, &key, sizeof(key), &id) == -1) {
		s->fault = PT_SECTION_NO_MEMORY;
		return 0;
	}
	count = add_frames(l, key, is_leaf, l->frames + l->nframes);
	l->at[id] = (struct pt_perfdata_location){
	    .first_frame = keep_frames(l, count), .nframes = count};
	return id;
}

bool
pt_perfdata_is_mapped(const struct pt_perfdata_locations *l, uint32_t id)
{
	return id != 0 && ((const struct key *)l->keys.at)[id].image != 0;
}

struct pt_str
pt_perfdata_rule(struct pt_perfdata_locations *l, uint32_t id, unsigned machine)
{
	struct key key;

	if (!pt_perfdata_is_mapped(l, id))
		return PT_STR("");
	if (l->at[id].rule.p != NULL)
		return l->at[id].rule;
	key = ((const struct key *)l->keys.at)[id];
	if (image_of(l, key.image)->kind == PT_MODULE_JIT)
		return pt_unwind_frame_pointer_rule(machine);
	return l->at[id].rule = pt_symbolizer_rule(
		   l->symbolizer, l->modules[key.image].handle, key.address);
}

void
pt_perfdata_locations_free(struct pt_perfdata_locations *l)
{
	pt_symbolizer_free(l->symbolizer);
	pt_keys_free(&l->keys);
	pt_map_free(&l->lists);
	free(l->modules);
	free(l->at);
	free(l->frames);
}
