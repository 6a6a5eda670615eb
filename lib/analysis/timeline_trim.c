#include "analysis/timeline_trim.h"

#include <stdlib.h>

#include "analysis/order.h"

/* A track or a counter, which is kept or left out as a whole. */
struct group {
	int rank; /* the lowest are kept */
	double busy;
	bool is_counter, kept;
};

static int
compare_groups(const void *context, uint32_t x, uint32_t y)
{
	const struct group *a = (const struct group *)context + x,
			   *b = (const struct group *)context + y;

	if (a->rank != b->rank)
		return PT_ORDER(a->rank, b->rank);
	return a->busy != b->busy ? PT_ORDER(b->busy, a->busy) : PT_ORDER(x, y);
}

/* Give each row a group, or 0 if it always stays. Returns how many there are.
 */
static uint32_t
find_groups(const struct pt_timeline *t, struct group *groups, uint32_t *of_row,
    uint32_t *of_track)
{
	uint32_t count = 0, tracks = 0;

	for (size_t i = 0; i < t->count; i++) {
		const struct pt_timeline_row *row = &t->rows[i];
		uint32_t *id = &of_track[row->track];

		if (row->kind >= PT_ROW_COUNTER) {
			groups[of_row[i] = ++count] = (struct group){
			    .rank = !(row->min < row->max), .is_counter = true};
			continue;
		}
		if (row->kind <= PT_ROW_BOOKMARKS && row->thread == 0)
			continue;
		if (*id == 0)
			groups[ *id = ++count].rank =
			    tracks++ == 0 && t->rows->kind == PT_ROW_FRAMES ?
			    0 :
			    1 + pt_thread_is_track(t->section, row->track);
		of_row[i] = *id;
		if (row->lane == 0 && row->kind != PT_ROW_WAITS)
			for (size_t k = 0; k < row->count; k++)
				groups[*id].busy += (double)row->boxes[k].busy;
	}
	return count;
}

static int
trim(struct pt_timeline *t, const size_t most[2], struct group *groups,
    uint32_t *of_row, struct pt_error *e)
{
	const uint32_t count =
	    find_groups(t, groups, of_row, of_row + t->count);
	uint32_t *order = pt_sorted_ids(count, compare_groups, groups, e);
	size_t seen[2] = {0}, rows = 0;

	if (order == NULL)
		return -1;
	groups[0].kept = true;
	for (uint32_t i = 0; i < count; i++) {
		struct group *group = &groups[order[i]];

		group->kept =
		    seen[group->is_counter]++ < most[group->is_counter];
	}
	free(order);
	t->more_tracks += seen[0] - PT_MIN(seen[0], most[0]);
	t->more_counters += seen[1] - PT_MIN(seen[1], most[1]);
	for (size_t i = 0; i < t->count; i++)
		if (groups[of_row[i]].kept)
			t->rows[rows++] = t->rows[i];
		else
			free(t->rows[i].boxes);
	t->count = rows;
	return 0;
}

int
pt_timeline_trim(struct pt_timeline *t, size_t most_tracks,
    size_t most_counters, struct pt_error *e)
{
	const size_t most[] = {most_tracks == 0 ? SIZE_MAX : most_tracks,
	    most_counters == 0 ? SIZE_MAX : most_counters};
	struct group *groups;
	uint32_t *ids;
	int status;

	if (t->count <= PT_MIN(most[0], most[1]))
		return 0;
	groups = calloc(t->count + 1, sizeof(*groups));
	ids = calloc(t->count + t->section->nthreads + 1, sizeof(*ids));
	status = groups == NULL || ids == NULL ? pt_nomem(e) :
						 trim(t, most, groups, ids, e);
	free(groups);
	free(ids);
	return status;
}
