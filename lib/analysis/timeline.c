#include "analysis/timeline.h"

#include <stdlib.h>

#include "model/capture.h"

void
pt_timeline_free(struct pt_timeline *t)
{
	if (t == NULL)
		return;
	for (size_t i = 0; i < t->count; i++)
		free(t->rows[i].boxes);
	free(t->rows);
	pt_strings_free(&t->texts);
	pt_section_free(t->section);
	free(t);
}

int64_t
pt_timeline_time(const struct pt_timeline *t, uint32_t cell)
{
	const pt_weight length = pt_time_between(t->since, t->until);

	return t->since + (int64_t)((length * cell + t->cells - 1) / t->cells);
}

const struct pt_timeline_box *
pt_timeline_box_at(const struct pt_timeline_row *row, uint32_t cell)
{
	size_t low = 0, high = row->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		const struct pt_timeline_box *box = &row->boxes[middle];

		if (cell < box->first)
			high = middle;
		else if (cell - box->first >= box->cells)
			low = middle + 1;
		else
			return box;
	}
	return NULL;
}

struct pt_str
pt_timeline_box_name(const struct pt_timeline *t,
    const struct pt_timeline_row *row, const struct pt_timeline_box *box)
{
	switch (row->kind) {
	case PT_ROW_FRAMES:
		return pt_string(t->section, t->loop_name);
	case PT_ROW_BOOKMARKS:
	case PT_ROW_TEXTS:
		return pt_strings_get(&t->texts, box->id);
	case PT_ROW_WAITS:
		return PT_STR("waiting");
	case PT_ROW_COUNTER:
		return pt_node_name(t->section, row->name);
	default:
		return pt_node_name(t->section, box->id);
	}
}

void
pt_timeline_merge(
    struct pt_timeline_box *to, const struct pt_timeline_box *from)
{
	if (from->longest > to->longest) {
		to->longest = from->longest;
		to->id = from->id;
	}
	to->start = PT_MIN(to->start, from->start);
	to->end = PT_MAX(to->end, from->end);
	to->count += from->count;
	to->busy = pt_time_after(to->busy, from->busy);
	to->is_mark |= to->cells == 1;
}
