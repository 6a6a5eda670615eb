#include "analysis/frametime_worst.h"

#include <stdlib.h>

static void
trace_outline(struct pt_frametime_series *kind)
{
	kind->steps = PT_MIN(kind->count, PT_OUTLINE_STEPS);
	for (size_t step = 0, i = 0; step < kind->steps; step++) {
		int64_t longest = 0;

		for (; i < (step + 1) * kind->count / kind->steps; i++)
			longest = PT_MAX(longest, kind->durations[i]);
		kind->outline[step] = (uint8_t)((pt_weight)longest * 8 /
		    ((pt_weight)kind->times.max + 1));
	}
}

static int
sum_up_kind(struct pt_frametime_series *kind, int64_t budget)
{
	struct pt_series times = {0};
	int status = 0;

	for (size_t i = 0; i < kind->count && status == 0; i++) {
		kind->over_budget += kind->durations[i] > budget;
		status = pt_series_add(&times, kind->durations[i]);
	}
	kind->times = pt_series_summarize(&times);
	pt_series_free(&times);
	trace_outline(kind);
	free(kind->durations);
	kind->durations = NULL;
	return status;
}

static int
compare_places(const void *left, const void *right, void *frames)
{
	const struct pt_frametime *a = left, *b = right;
	const struct pt_frametimes *f = frames;
	int order = pt_thread_table_order(&f->thread_table,
	    f->kinds[a->kind].thread_row, f->kinds[b->kind].thread_row);

	return order != 0 ? order : PT_ORDER(a->index, b->index);
}

/* A series of one frame has no usual time, so that frame ranks last. */
static int
compare_badness(const void *left, const void *right, void *frames)
{
	const struct pt_frametime *a = left, *b = right;
	const struct pt_frametimes *f = frames;
	int order = PT_ORDER(
	    f->kinds[a->kind].count == 1, f->kinds[b->kind].count == 1);

	if (order == 0)
		order = PT_ORDER(
		    pt_frametime_excess(f, b), pt_frametime_excess(f, a));
	return order != 0 ? order : compare_places(a, b, frames);
}

static void
rank_from(struct pt_frametimes *f, size_t first)
{
	const bool worst = f->opts.keep == PT_KEEP_WORST;

	if (f->nkept > first)
		qsort_r(f->kept + first, f->nkept - first, sizeof(*f->kept),
		    worst ? compare_badness : compare_places, f);
	if (worst && f->opts.worst != 0 && f->nkept - first > f->opts.worst)
		f->nkept = first + f->opts.worst;
	for (size_t i = first; i < f->nkept; i++)
		f->kinds[f->kept[i].kind].kept = true;
}

int
pt_worst_judge_section(struct pt_frametimes *f, uint32_t kind, uint32_t path,
    size_t kept, struct pt_error *e)
{
	for (; kind <= f->nkinds; kind++)
		if (sum_up_kind(&f->kinds[kind], f->opts.budget) == -1)
			return pt_nomem(e);
	rank_from(f, kept);
	for (; path <= f->npaths; path++) {
		struct pt_call_path *p = &f->paths[path];

		p->selves.zeros =
		    f->kinds[p->kind].count - pt_series_count(&p->selves);
		if (f->kinds[p->kind].kept)
			p->median = pt_series_summarize(&p->selves).median;
		pt_series_free(&p->selves);
	}
	return 0;
}

void
pt_worst_rank(struct pt_frametimes *f)
{
	if (f->thread_table.sections < 2)
		return;
	for (uint32_t id = 1; id <= f->nkinds; id++)
		f->kinds[id].kept = false;
	rank_from(f, 0);
}

/* Ties sort by name, and then in the order first seen. */
static int
compare_parts(const void *left, const void *right, void *frames)
{
	const struct pt_frametime_part *a = left, *b = right;
	const struct pt_frametimes *f = frames;
	int order = PT_ORDER(pt_part_excess(f, b), pt_part_excess(f, a));

	if (order == 0)
		order = pt_thread_table_compare(&f->thread_table,
		    f->paths[a->path].name, f->paths[b->path].name);
	return order != 0 ? order : PT_ORDER(a->path, b->path);
}

size_t
pt_worst_causes(struct pt_frametimes *f, const struct pt_frametime *frame)
{
	size_t count = 0;

	for (size_t i = frame->first; i < frame->first + frame->count; i++) {
		const struct pt_frametime_part part = f->parts[i];

		if (pt_part_excess(f, &part) > 0) {
			f->parts[i] = f->parts[frame->first + count];
			f->parts[frame->first + count++] = part;
		}
	}
	if (count > 1)
		qsort_r(f->parts + frame->first, count, sizeof(*f->parts),
		    compare_parts, f);
	return count;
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
