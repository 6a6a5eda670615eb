#include "analysis/frametime_paths.h"

#include <stdlib.h>

#include "model/loop_names.h"

/* The functions that give an id give 0 if memory runs out. */
static uint32_t
find_callee(struct pt_path_sums *p, uint32_t caller, struct pt_str text)
{
	struct pt_frametimes *f = p->frames;
	const uint32_t name = pt_thread_table_add_name(&f->thread_table, text);
	uint32_t id = pt_map_get(&p->callees, pt_pair(caller, name));

	if (f->thread_table.failed)
		return 0;
	if (id != 0)
		return id;
	id = f->npaths + 1;
	if (PT_GROW(f->paths, f->paths_cap, (size_t)id + 1) == -1 ||
	    PT_GROW_ZERO(p->sums, p->sums_cap, (size_t)(id - p->base) + 1) ==
		-1 ||
	    pt_map_put(&p->callees, pt_pair(caller, name), id) == -1)
		return 0;
	f->paths[id] = (struct pt_call_path){.caller = caller, .name = name};
	pt_section_charge(p->section, sizeof(*p->sums) + PT_HASH_ENTRY_BYTES);
	return ++f->npaths;
}

static inline uint32_t
known_path(
    const struct pt_path_sums *p, uint32_t node, uint32_t above, uint32_t under)
{
	const struct pt_known_node *known = &p->known[node];

	return known->above == above && known->under == under ? known->path : 0;
}

/* The part of a stack that is below the node `above`, put under a path. */
static uint32_t
find_path(struct pt_path_sums *p, uint32_t node, uint32_t above, uint32_t under)
{
	const struct pt_section *s = p->section;
	uint32_t path = 0, steps = 0;

	for (; node != above && node != 0; node = s->nodes[node].caller) {
		if ((path = known_path(p, node, above, under)) != 0)
			break;
		if (pt_ids_set(&p->trail, steps++, node) == -1)
			return 0;
	}
	if (path == 0)
		path = under;
	if (path == 0 && steps == 0)
		return find_callee(p, 0, pt_node_name(s, 0));
	while (steps > 0) {
		node = p->trail.at[--steps];
		if ((path = find_callee(p, path, pt_node_name(s, node))) == 0)
			return 0;
		p->known[node] = (struct pt_known_node){above, under, path};
	}
	return path;
}

static inline int
add_to_path(struct pt_path_sums *p, uint32_t path, pt_weight self, int64_t from,
    int64_t to)
{
	struct pt_path_sum *sum;

	if (path == 0)
		return -1;
	sum = pt_path_sum(p, path);
	if (!sum->listed) {
		*sum = (struct pt_path_sum){self, from, to, p->first, true};
		p->first = path;
		return 0;
	}
	sum->self += self;
	sum->from = PT_MIN(sum->from, from);
	sum->to = PT_MAX(sum->to, to);
	return 0;
}

static inline int
add_piece(struct pt_path_sums *p, const struct pt_piece *piece, uint32_t above,
    uint32_t under)
{
	uint32_t path = known_path(p, piece->node, above, under);

	if (path == 0)
		path = find_path(p, piece->node, above, under);
	return add_to_path(
	    p, path, piece->self, piece->start, piece->start + piece->duration);
}

/* How many pieces come before the frame's own span: those that wrap it. */
static size_t
find_root(struct pt_path_sums *p, const struct pt_loop_frame *frame,
    const struct pt_piece *pieces, size_t count)
{
	const struct pt_str name = pt_string(p->section, p->loop->name);
	size_t i = 0;

	for (; i < count && pieces[i].start == frame->start; i++)
		if (pieces[i].is_call &&
		    pt_str_equal(name,
			pt_name_without_number(
			    pt_node_name(p->section, pieces[i].node)))) {
			p->root = pieces[i].node;
			return i;
		}
	return count;
}

static int
add_pieces(struct pt_path_sums *p, const struct pt_loop_frame *frame,
    const struct pt_piece *pieces, size_t count)
{
	const int64_t end = frame->start + frame->duration - frame->gap;
	uint32_t above = 0, under = 0, gap = 0;
	size_t i = 0;

	if (p->loop->kind == PT_LOOP_OF_SPANS &&
	    pieces->thread == p->loop->thread) {
		if (p->root == 0)
			i = find_root(p, frame, pieces, count);
		if (p->root_path == 0 &&
		    (p->root_path = find_callee(
			 p, 0, pt_string(p->section, p->loop->name))) == 0)
			return -1;
		above = p->root;
		under = p->root_path;
	}
	for (; i < count && pieces[i].start < end; i++) {
		p->in_frame += pieces[i].self;
		if (add_piece(p, &pieces[i], above, under) == -1)
			return -1;
	}
	if (frame->gap > 0 &&
	    (gap = find_callee(p, 0, PT_STR(PT_BETWEEN_FRAMES))) == 0)
		return -1;
	for (; i < count && frame->gap > 0; i++) {
		p->in_gap += pieces[i].self;
		if (add_piece(p, &pieces[i], p->section->nodes[above].caller,
			gap) == -1)
			return -1;
	}
	return 0;
}

int
pt_path_sums_add(struct pt_path_sums *p, size_t frame,
    const struct pt_piece *pieces, size_t count, struct pt_error *e)
{
	const struct pt_section *s = p->section;

	if (count == 0 ||
	    pt_thread_owner(s, pieces->thread) !=
		pt_thread_owner(s, p->loop->thread))
		return 0;
	if (p->known == NULL) {
		const size_t nodes = (size_t)s->nnodes + 1;

		if (pt_loop_charge(p->section, nodes * sizeof(*p->known), e) ==
		    -1)
			return -1;
		if ((p->known = calloc(nodes, sizeof(*p->known))) == NULL)
			return pt_nomem(e);
	}
	if (add_pieces(p, &p->loop->frames[frame], pieces, count) == -1)
		return pt_nomem(e);
	return 0;
}

static int
add_rest(struct pt_path_sums *p, struct pt_str name, pt_weight used,
    int64_t from, int64_t to)
{
	const pt_weight rest = pt_weight_of(to - from) - used;

	return rest <= 0 ?
	    0 :
	    add_to_path(p, find_callee(p, 0, name), rest, from, to);
}

int
pt_path_sums_complete(struct pt_path_sums *p, size_t number, struct pt_error *e)
{
	const struct pt_loop_frame *frame = &p->loop->frames[number];
	const int64_t end = frame->start + frame->duration;

	if (p->frames->input.choice.kind != PT_UNIT_TIME)
		return 0;
	if (add_rest(p, PT_STR(PT_BETWEEN_FRAMES), p->in_gap, end - frame->gap,
		end) == -1 ||
	    (p->loop->kind != PT_LOOP_OF_SPANS &&
		add_rest(p, PT_STR(PT_OUTSIDE_SPANS), p->in_frame, frame->start,
		    end - frame->gap) == -1))
		return pt_nomem(e);
	return 0;
}

void
pt_path_sums_clear(struct pt_path_sums *p)
{
	for (; p->first != 0; p->first = pt_path_sum(p, p->first)->next)
		pt_path_sum(p, p->first)->listed = false;
	p->root = 0;
	p->in_frame = p->in_gap = 0;
}

void
pt_path_sums_free(struct pt_path_sums *p)
{
	free(p->sums);
	free(p->known);
	pt_map_free(&p->callees);
	pt_ids_free(&p->trail);
}

void
pt_call_path_spell(const struct pt_frametimes *f, uint32_t path, uint32_t above,
    struct pt_str separator, struct pt_buf *text)
{
	size_t size = 0;
	char *p;

	for (uint32_t id = path; id != above; id = f->paths[id].caller)
		size +=
		    pt_thread_table_name(&f->thread_table, f->paths[id].name)
			.len +
		    (id == path ? 0 : separator.len);
	if ((p = pt_buf_reserve(text, size)) == NULL)
		return;
	text->len += size;
	for (uint32_t id = path; id != above; id = f->paths[id].caller) {
		struct pt_str name =
		    pt_thread_table_name(&f->thread_table, f->paths[id].name);

		if (id != path)
			memcpy(p + (size -= separator.len), separator.p,
			    separator.len);
		memcpy(p + (size -= name.len), name.p, name.len);
	}
}
