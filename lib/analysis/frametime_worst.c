/*
 * One pass over all frames finds what each path usually takes. Only then are
 * the causes known, so the pass puts aside what it takes to explain them.
 */
#include "analysis/frametime_worst.h"

#include <stdlib.h>

#include "analysis/frametime_paths.h"
#include "analysis/frametime_recur.h"
#include "io/spool.h"

/* The causes of this many frames are tested for recurrence, shown or not. */
#define SUSPECT_FRAMES 256
/* A hitch is this many percent longer than the median frame. */
#define HITCH_PERCENT 25

/* What is known of a path over all frames. */
struct history {
	struct pt_series selves;
	uint64_t frames; /* that it occurs in */
	struct pt_hitch_log in_hitches;
	/* If it is a hitch's main cause: the excess that counts as another. */
	pt_weight threshold;
};

/*
 * For each kept frame, the spool has two counts, then so many pieces of other
 * threads, and so many of these.
 */
struct extent {
	int64_t from, to;
	uint64_t path;
};

struct search {
	struct pt_frametimes *frames;
	struct pt_section *section;
	const struct pt_loop *loop;
	struct pt_background *background;
	struct pt_path_sums sums;
	struct history *histories; /* as the sums are indexed */
	size_t histories_cap;
	size_t first_kept, next_kept;
	struct pt_frametime last; /* the best frame that is to be shown */
	struct pt_piece *others;  /* other threads' pieces of a kept frame */
	size_t nothers, others_cap;
	struct pt_spool spool;
	int64_t hitch; /* the duration above which a frame is one */
};

static struct history *
history_of(const struct search *h, uint32_t path)
{
	return &h->histories[path - h->sums.base];
}

static int
compare_numbers(const void *left, const void *right)
{
	const struct pt_frametime *a = left, *b = right;

	return a->loop != b->loop ? PT_ORDER(a->loop, b->loop) :
				    PT_ORDER(a->number, b->number);
}

static int
compare_badness(const void *left, const void *right, void *frames)
{
	const int order = PT_ORDER(pt_frametime_excess(frames, right),
	    pt_frametime_excess(frames, left));

	return order != 0 ? order : compare_numbers(left, right);
}

void
pt_worst_rank(struct pt_frametimes *f, size_t first, uint64_t limit)
{
	if (f->nkept > first)
		qsort_r(f->kept + first, f->nkept - first, sizeof(*f->kept),
		    compare_badness, f);
	if (limit != 0 && f->nkept - first > limit)
		f->nkept = first + limit;
}

static int
pay(struct search *h, size_t section_bytes, struct pt_error *e)
{
	if (pt_loop_charge(h->section, section_bytes, e) == -1)
		return -1;
	return pt_span_input_pay(
	    &h->frames->input, h->section, pt_frametimes_size(h->frames), e);
}

/* Keep the longest frames, worst first, in room for twice as many. */
static int
keep_longest(struct search *h, uint64_t limit, struct pt_error *e)
{
	struct pt_frametimes *f = h->frames;
	int64_t floor = -1;

	for (size_t i = 0; i < h->loop->count; i++) {
		const struct pt_loop_frame *frame = &h->loop->frames[i];

		if (frame->duration <= floor)
			continue;
		if (PT_GROW(f->kept, f->kept_cap, f->nkept + 1) == -1)
			return pt_nomem(e);
		f->kept[f->nkept++] =
		    (struct pt_frametime){.start = frame->start,
			.duration = frame->duration,
			.number = i,
			.loop = f->nloops};
		if (pay(h, 0, e) == -1)
			return -1;
		if (limit != 0 && (f->nkept - h->first_kept) / 2 == limit) {
			pt_worst_rank(f, h->first_kept, limit);
			floor = f->kept[f->nkept - 1].duration;
		}
	}
	pt_worst_rank(f, h->first_kept, limit);
	return 0;
}

/* The kept frame with this number, or NULL. They are in order of number. */
static struct pt_frametime *
kept_frame(const struct search *h, size_t number)
{
	struct pt_frametimes *f = h->frames;

	return h->next_kept < f->nkept &&
		f->kept[h->next_kept].number == number ?
	    &f->kept[h->next_kept] :
	    NULL;
}

static bool
is_other_thread(
    const struct search *h, const struct pt_piece *pieces, size_t count)
{
	return count > 0 &&
	    pt_thread_owner(h->section, pieces->thread) !=
	    pt_thread_owner(h->section, h->loop->thread);
}

/* Whether the frame is to be shown with what went on meanwhile. */
static bool
needs_background(const struct search *h, const struct pt_frametime *frame)
{
	return h->background != NULL && frame != NULL &&
	    pt_frametime_excess(h->frames, frame) > 0 &&
	    compare_badness(frame, &h->last, h->frames) <= 0;
}

static int
grow_others(struct search *h, size_t count, struct pt_error *e)
{
	const size_t old_cap = h->others_cap;

	if (PT_GROW(h->others, h->others_cap, count) == -1)
		return pt_nomem(e);
	return pay(h, (h->others_cap - old_cap) * sizeof(*h->others), e);
}

static int
take_pieces(void *search, size_t frame, const struct pt_piece *pieces,
    size_t count, struct pt_error *e)
{
	struct search *h = search;

	if (!is_other_thread(h, pieces, count))
		return pt_path_sums_add(&h->sums, frame, pieces, count, e);
	if (h->background == NULL)
		return 0;
	if (needs_background(h, kept_frame(h, frame))) {
		if (grow_others(h, h->nothers + count, e) == -1)
			return -1;
		memcpy(h->others + h->nothers, pieces, count * sizeof(*pieces));
		h->nothers += count;
	}
	return pt_background_pieces(h->background, frame, pieces, count, e);
}

static void
put_aside(struct search *h)
{
	size_t counts[2] = {h->nothers, 0};
	const uint64_t at = pt_spool_reserve(&h->spool, sizeof(counts));

	pt_spool_append(&h->spool, h->others, h->nothers * sizeof(*h->others));
	h->nothers = 0;
	for (uint32_t id = h->sums.first; id != 0; counts[1]++) {
		const struct pt_path_sum *sum = pt_path_sum(&h->sums, id);
		const struct extent extent = {sum->from, sum->to, id};

		pt_spool_append(&h->spool, &extent, sizeof(extent));
		id = sum->next;
	}
	pt_spool_write(&h->spool, at, counts, sizeof(counts));
}

/* Add each path's weight in the frame to its history, and maybe to the parts.
 */
static int
record_paths(struct search *h, size_t number, bool is_kept, struct pt_error *e)
{
	struct pt_frametimes *f = h->frames;
	const bool is_hitch = h->background != NULL &&
	    h->loop->frames[number].duration > h->hitch;
	size_t bytes = 0;

	for (uint32_t id = h->sums.first; id != 0;
	     id = pt_path_sum(&h->sums, id)->next) {
		const pt_weight sum = pt_path_sum(&h->sums, id)->self;
		struct history *history = history_of(h, id);
		int64_t self;

		if (!pt_weight_fits(sum))
			return pt_fatal(
			    e, "a sum in a frame overflows 64 bits");
		history->frames++;
		if ((self = pt_weight_round(sum)) == 0)
			continue;
		if (pt_series_add(&history->selves, self) == -1 ||
		    (is_kept &&
			PT_GROW(f->parts, f->parts_cap, f->nparts + 1) == -1))
			return pt_nomem(e);
		if (is_kept)
			f->parts[f->nparts++] =
			    (struct pt_frametime_part){self, id};
		bytes += sizeof(uint32_t) +
		    (is_hitch ? pt_hitch_log_add(
				    &history->in_hitches, number, self) :
				0);
	}
	return pay(h, bytes, e);
}

static int
end_frame(void *search, size_t number, struct pt_error *e)
{
	struct search *h = search;
	struct pt_frametimes *f = h->frames;
	struct pt_frametime *kept = kept_frame(h, number);
	const size_t first_part = f->nparts, old_cap = h->histories_cap;

	if (pt_path_sums_complete(&h->sums, number, e) == -1 ||
	    (h->background != NULL &&
		pt_background_end_frame(h->background, number, e) == -1))
		return -1;
	if (PT_GROW_ZERO(h->histories, h->histories_cap,
		(size_t)(f->npaths - h->sums.base) + 1) == -1)
		return pt_nomem(e);
	pt_section_charge(
	    h->section, (h->histories_cap - old_cap) * sizeof(*h->histories));
	if (record_paths(h, number, kept != NULL, e) == -1)
		return -1;
	if (needs_background(h, kept))
		put_aside(h);
	if (kept != NULL) {
		kept->first_part = first_part;
		kept->nparts = (uint32_t)(f->nparts - first_part);
		h->next_kept++;
	}
	pt_path_sums_clear(&h->sums);
	return 0;
}

static void
find_medians(struct search *h)
{
	for (uint32_t id = h->sums.base + 1; id <= h->frames->npaths; id++) {
		struct pt_series *selves = &history_of(h, id)->selves;

		selves->zeros = h->loop->count - pt_series_count(selves);
		h->frames->paths[id].median =
		    pt_series_summarize(selves).median;
		pt_series_free(selves);
	}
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

/* Move the frame's parts that are above their median to the end, and sort. */
static void
find_causes(struct pt_frametimes *f, struct pt_frametime *frame)
{
	const size_t first = frame->first_part, end = first + frame->nparts;

	frame->first_part = f->nparts;
	for (size_t i = first; i < end; i++)
		if (pt_part_excess(f, &f->parts[i]) > 0)
			f->parts[f->nparts++] = f->parts[i];
	frame->nparts = (uint32_t)(f->nparts - frame->first_part);
	if (frame->nparts > 1)
		qsort_r(f->parts + frame->first_part, frame->nparts,
		    sizeof(*f->parts), compare_parts, f);
}

/* If the frame is a hitch, watch for its main cause in other frames. */
static void
suspect_cause(struct search *h, const struct pt_frametime *frame)
{
	const struct pt_frametimes *f = h->frames;
	const struct pt_frametime_part *cause;
	struct history *history;
	pt_weight half;

	if (frame->nparts == 0 || frame->duration <= h->hitch)
		return;
	cause = &f->parts[frame->first_part];
	history = history_of(h, cause->path);
	half = pt_part_excess(f, cause) / 2;
	if (history->threshold == 0 || half < history->threshold)
		history->threshold = half;
}

/* Find the causes, and drop the frames that rank after the last one wanted. */
static void
judge_frames(struct search *h, size_t first_part)
{
	struct pt_frametimes *f = h->frames;
	const size_t end = f->nkept;

	f->nkept = h->first_kept;
	f->nparts = first_part;
	for (size_t i = h->first_kept; i < end; i++) {
		struct pt_frametime frame = f->kept[i];

		find_causes(f, &frame);
		suspect_cause(h, &frame);
		if (compare_badness(&frame, &h->last, f) <= 0)
			f->kept[f->nkept++] = frame;
		else
			f->nparts = frame.first_part;
	}
}

/* Explain the next frame that was put aside, which starts at the offset. */
static int
explain_frame(struct search *h, struct pt_frametime *frame, uint64_t *offset,
    struct pt_error *e)
{
	struct pt_frametimes *f = h->frames;
	const int64_t end = frame->start + frame->duration;
	struct pt_blamed blamed = {frame->start, end, end, NULL, 0};
	struct extent extent;
	size_t counts[2];

	pt_spool_read(&h->spool, *offset, counts, sizeof(counts));
	*offset += sizeof(counts);
	if (pt_spool_check(&h->spool, e) == -1 ||
	    grow_others(h, counts[0], e) == -1)
		return -1;
	blamed.others = h->others;
	blamed.nothers = counts[0];
	pt_spool_read(
	    &h->spool, *offset, h->others, counts[0] * sizeof(*h->others));
	*offset += counts[0] * sizeof(*h->others);
	for (size_t i = 0; i < counts[1]; i++, *offset += sizeof(extent)) {
		pt_spool_read(&h->spool, *offset, &extent, sizeof(extent));
		if (frame->nparts > 0 &&
		    extent.path == f->parts[frame->first_part].path) {
			blamed.from = extent.from;
			blamed.to = extent.to;
		}
	}
	frame->first_meanwhile = f->nmeanwhile;
	if (pt_spool_check(&h->spool, e) == -1 ||
	    pt_background_explain(h->background, &blamed, f, e) == -1)
		return -1;
	frame->nmeanwhile = (uint32_t)(f->nmeanwhile - frame->first_meanwhile);
	return pay(h, 0, e);
}

/* Autosave names a hitch better than the Write that it ends up in. */
static uint32_t
outermost_rare_caller(const struct search *h, uint32_t path)
{
	const struct pt_call_path *paths = h->frames->paths;

	while (paths[path].caller != 0 &&
	    history_of(h, paths[path].caller)->frames * 2 <= h->loop->count)
		path = paths[path].caller;
	return path;
}

static int
find_recurrences(struct search *h, struct pt_error *e)
{
	struct pt_frametimes *f = h->frames;
	const size_t first = f->nrecurrences;

	for (uint32_t id = h->sums.base + 1; id <= f->npaths; id++) {
		struct pt_recurrence r = {.loop = f->nloops};
		const struct history *history = history_of(h, id);
		int found = history->threshold == 0 ?
		    0 :
		    pt_hitches_recur(&history->in_hitches,
			pt_weight_of(f->paths[id].median) + history->threshold,
			h->loop, &r, e);

		if (found == -1)
			return -1;
		if (found)
			r.path = outermost_rare_caller(h, id);
		for (size_t i = first; i < f->nrecurrences && found; i++)
			found = f->recurrences[i].path != r.path;
		if (!found)
			continue;
		if (PT_GROW(f->recurrences, f->recurrences_cap,
			f->nrecurrences + 1) == -1)
			return pt_nomem(e);
		f->recurrences[f->nrecurrences++] = r;
	}
	return 0;
}

static int
run_search(struct search *h, struct pt_error *e)
{
	static const struct pt_cut_ops ops = {take_pieces, end_frame};
	struct pt_frametimes *f = h->frames;
	const uint64_t wanted = f->opts.worst;
	const size_t first_part = f->nparts;
	const pt_weight median = f->loops[f->nloops].times.median;
	uint64_t offset = 0;
	size_t count;

	if (keep_longest(h,
		wanted != 0 && h->background != NULL ?
		    PT_MAX(wanted, SUSPECT_FRAMES) :
		    wanted,
		e) == -1)
		return -1;
	count = f->nkept - h->first_kept;
	h->hitch =
	    (int64_t)PT_MIN(median + median * HITCH_PERCENT / 100, INT64_MAX);
	h->last = f->kept[h->first_kept +
	    (wanted == 0 ? count : PT_MIN(count, wanted)) - 1];
	qsort(
	    f->kept + h->first_kept, count, sizeof(*f->kept), compare_numbers);
	if (h->background != NULL)
		pt_background_start(h->background, h->section, h->loop);
	if (pt_loop_cutter_cut(f->input.cutter, h->loop, &ops, h, e) == -1)
		return -1;
	find_medians(h);
	judge_frames(h, first_part);
	if (h->background == NULL)
		return 0;
	if (pt_background_settle(h->background, e) == -1)
		return -1;
	for (size_t i = h->first_kept; i < f->nkept; i++)
		if (needs_background(h, &f->kept[i]) &&
		    explain_frame(h, &f->kept[i], &offset, e) == -1)
			return -1;
	return find_recurrences(h, e);
}

int
pt_worst_add_loop(struct pt_frametimes *f, struct pt_section *s,
    const struct pt_loop *loop, struct pt_background *background,
    struct pt_error *e)
{
	struct search h = {.frames = f,
	    .section = s,
	    .loop = loop,
	    .background = background,
	    .sums = {.frames = f,
		.section = s,
		.loop = loop,
		.base = f->npaths},
	    .first_kept = f->nkept,
	    .next_kept = f->nkept};
	const int status = run_search(&h, e);

	for (size_t i = 0; i < h.histories_cap; i++) {
		pt_series_free(&h.histories[i].selves);
		pt_buf_free(&h.histories[i].in_hitches.entries);
	}
	free(h.histories);
	free(h.others);
	pt_spool_free(&h.spool);
	pt_path_sums_free(&h.sums);
	return status;
}
