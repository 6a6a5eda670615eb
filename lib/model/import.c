#include "model/import.h"

static uint32_t
remember(struct pt_import *im, struct pt_ids *memo, uint32_t id, uint32_t copy)
{
	if (pt_ids_set(memo, id, copy) == -1)
		im->to->fault = PT_SECTION_NO_MEMORY;
	return copy;
}

uint32_t
pt_import_string(struct pt_import *im, uint32_t id)
{
	uint32_t copy = pt_ids_get(&im->strings, id);

	if (copy != 0 || id == 0)
		return copy;
	copy = pt_add_string(im->to, pt_string(im->from, id));
	return remember(im, &im->strings, id, copy);
}

uint32_t
pt_import_module(struct pt_import *im, uint32_t id)
{
	struct pt_module m = *pt_module(im->from, id);

	if (id == 0)
		return 0;
	m.path = pt_import_string(im, m.path);
	m.attrs = pt_import_string(im, m.attrs);
	return pt_add_module(im->to, m);
}

static uint32_t
copy_frame(struct pt_import *im, uint32_t id)
{
	struct pt_frame f = *pt_frame(im->from, id);

	f.name = pt_import_string(im, f.name);
	f.module = pt_import_module(im, f.module);
	f.file = pt_import_string(im, f.file);
	f.attrs = pt_import_string(im, f.attrs);
	return pt_add_frame(im->to, f);
}

uint32_t
pt_import_frame(struct pt_import *im, uint32_t id)
{
	uint32_t copy = pt_ids_get(&im->frames, id);

	if (copy != 0 || id == 0)
		return copy;
	copy =
	    im->map_frame != NULL ? im->map_frame(im, id) : copy_frame(im, id);
	return remember(im, &im->frames, id, copy);
}

uint32_t
pt_import_node(struct pt_import *im, uint32_t id)
{
	const struct pt_node *nodes = im->from->nodes;
	uint32_t copy, missing = 0;

	/* Climb to a caller that is known, then copy on the way back down. */
	while ((copy = pt_ids_get(&im->nodes, id)) == 0 && id != 0) {
		remember(im, &im->path, missing++, id);
		id = nodes[id].caller;
	}
	while (missing > 0 && im->to->fault == PT_SECTION_SOUND) {
		id = im->path.at[--missing];
		copy = pt_add_node(
		    im->to, copy, pt_import_frame(im, nodes[id].frame));
		if (im->from->node_attrs.count > 0)
			pt_set_node_attrs(im->to, copy,
			    pt_import_string(
				im, pt_map_get(&im->from->node_attrs, id)));
		remember(im, &im->nodes, id, copy);
	}
	return copy;
}

uint32_t
pt_import_thread(struct pt_import *im, uint32_t id)
{
	struct pt_thread t = im->from->threads[id];
	uint32_t copy = pt_ids_get(&im->threads, id);

	if (copy != 0 || id == 0)
		return copy;
	t.name = pt_import_string(im, t.name);
	t.attrs = pt_import_string(im, t.attrs);
	return remember(im, &im->threads, id, pt_add_thread(im->to, t));
}

uint32_t
pt_import_labels(struct pt_import *im, uint32_t id)
{
	uint32_t copy = pt_ids_get(&im->labels, id);
	struct pt_buf text = {0};

	if (copy != 0 || id == 0)
		return copy;
	pt_buf_add(&text, pt_labels(im->from, id));
	copy = pt_add_labels(im->to, &text);
	pt_buf_free(&text);
	return remember(im, &im->labels, id, copy);
}

int
pt_import_metric(struct pt_import *im, size_t from_column, struct pt_error *e)
{
	const struct pt_metric *m = &im->from->metrics[from_column];
	struct pt_str name = pt_string(im->from, m->name);
	int column = pt_find_metric(im->to, name);

	if (column == -1) {
		column =
		    pt_add_metric(im->to, name, pt_string(im->from, m->unit));
		if (column == -1)
			return pt_section_check(im->to, e), -1;
		im->to->metrics[column].attrs = pt_import_string(im, m->attrs);
	}
	if (im->to->metrics[column].kind != m->kind)
		return pt_fail(e,
		    "%s: the unit of %.*s is %s, but in an earlier input it is %s; they cannot be added",
		    pt_section_source(im->from), PT_STR_ARG(name),
		    pt_unit_name(m->kind),
		    pt_unit_name(im->to->metrics[column].kind));
	return column;
}

void
pt_import_free(struct pt_import *im)
{
	pt_ids_free(&im->strings);
	pt_ids_free(&im->frames);
	pt_ids_free(&im->nodes);
	pt_ids_free(&im->threads);
	pt_ids_free(&im->labels);
	pt_ids_free(&im->path);
}
