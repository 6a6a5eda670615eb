/* The findings of pt-frames, against a slow model, on random trees of spans. */
#include "analysis/frametime_worst.h"
#include "support/check.h"
#include "support/span-model.h"

#define SEEDS 40
#define BUDGET 12

static struct known_spans spans;
static int64_t values[MOST_SPANS];

static struct pt_frametimes *
judge(uint64_t seed, uint64_t worst)
{
	struct pt_frametimes_opts opts = {.worst = worst, .budget = BUDGET};
	const char frame = seed % 2 == 0 ? 0 : 'd';
	struct pt_frametimes *frames;
	struct pt_error e;

	random_seed(seed);
	spans_generate(&spans, frame);
	opts.frame = frame == 0 ? NULL : pt_pattern_new("d", 0, &e);
	frames = pt_frametimes_new(&opts, &e);
	spans_feed(&spans, (struct pt_sink *)frames);
	pt_pattern_free(opts.frame);
	return frames;
}

static int
thread_of(const struct pt_frametimes *f, const struct pt_frametime *frame)
{
	const uint32_t tid =
	    f->thread_table.at[f->kinds[frame->kind].thread_row].tid;

	return *pt_thread_table_name(&f->thread_table, tid).p - '0';
}

/* The model's span for the frame, or -1. */
static int
find(const struct pt_frametimes *f, const struct pt_frametime *frame)
{
	for (int i = 0; i < spans.count; i++)
		if (spans.at[i].frame == i &&
		    spans.at[i].thread == thread_of(f, frame) &&
		    (uint64_t)spans.at[i].number == frame->index)
			return i;
	return -1;
}

static bool
is_peer(int frame, int other)
{
	return spans.at[other].frame == other &&
	    spans.at[other].thread == spans.at[frame].thread &&
	    span_name(&spans.at[other]) == span_name(&spans.at[frame]);
}

static const char *
path_of(int span)
{
	return spans.at[span].stack +
	    strlen(spans.at[spans.at[span].frame].stack) - 1;
}

static int64_t
self_in(int frame, const char *path)
{
	int64_t self = 0;

	for (int i = frame; i < spans.count && spans.at[i].frame == frame; i++)
		self += strcmp(path_of(i), path) == 0 ? spans.at[i].self : 0;
	return self;
}

static int64_t
median_of(int frame, const char *path)
{
	size_t count = 0;

	for (int i = 0; i < spans.count; i++)
		if (is_peer(frame, i))
			values[count++] = self_in(i, path);
	return slow_median(values, count);
}

static size_t
count_causes(int frame)
{
	size_t causes = 0;

	for (int i = frame; i < spans.count && spans.at[i].frame == frame;
	     i++) {
		int first = frame;

		while (strcmp(path_of(first), path_of(i)) != 0)
			first++;
		causes += first == i &&
		    self_in(frame, path_of(i)) > median_of(frame, path_of(i));
	}
	return causes;
}

static void
check_causes(struct pt_frametimes *f, const struct pt_frametime *frame)
{
	const size_t causes = pt_worst_causes(f, frame);
	const int known = find(f, frame);
	struct pt_buf path = {0};

	if (!CHECK(known != -1))
		return;
	CHECK(causes == count_causes(known));
	for (size_t i = 0; i < causes; i++) {
		const struct pt_frametime_part *part =
		    &f->parts[frame->first + i];

		path.len = 0;
		pt_call_path_spell(f, part->path, 0, PT_STR(""), &path);
		CHECK(part->self == self_in(known, pt_buf_cstr(&path)));
		CHECK(f->paths[part->path].median ==
		    median_of(known, pt_buf_cstr(&path)));
		CHECK(i == 0 ||
		    pt_part_excess(f, part) <= pt_part_excess(f, part - 1));
	}
	pt_buf_free(&path);
}

static void
check_times(const struct pt_frametimes *f, const struct pt_frametime *frame)
{
	const int known = find(f, frame);
	size_t count = 0, over = 0;

	if (!CHECK(known != -1))
		return;
	CHECK(frame->start == spans.at[known].start &&
	    frame->duration == spans.at[known].duration);
	for (int i = 0; i < spans.count; i++) {
		if (is_peer(known, i)) {
			values[count++] = spans.at[i].duration;
			over += spans.at[i].duration > BUDGET;
		}
	}
	check_summary(&f->kinds[frame->kind].times, values, count);
	CHECK(f->kinds[frame->kind].over_budget == over);
}

static void
every_frame_is_found_and_compared_with_its_kind(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_frametimes *f = judge(seed, 0);
		size_t total = 0;

		for (int thread = 0; thread < SPAN_THREADS; thread++)
			total += (size_t)spans.frames[thread];
		CHECK(f->nkept == total && f->total == total);
		for (size_t i = 0; i < f->nkept; i++) {
			const struct pt_frametime *frame = &f->kept[i];

			check_times(f, frame);
			CHECK(i == 0 || f->kinds[frame->kind].count == 1 ||
			    (f->kinds[frame[-1].kind].count > 1 &&
				pt_frametime_excess(f, frame) <=
				    pt_frametime_excess(f, frame - 1)));
		}
		pt_sink_free(&f->sink);
	}
}

static void
the_causes_are_the_paths_above_their_median_largest_first(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_frametimes *f = judge(seed, seed % 4 < 2 ? 0 : 7);

		CHECK(f->nkept > 0);
		for (size_t i = 0; i < f->nkept; i++)
			check_causes(f, &f->kept[i]);
		pt_sink_free(&f->sink);
	}
}

static void
the_worst_few_are_the_start_of_the_whole_ranking(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_frametimes *all = judge(seed, 0);
		struct pt_frametimes *few = judge(seed, 1 + seed % 9);

		CHECK(few->nkept == PT_MIN(all->nkept, 1 + seed % 9));
		for (size_t i = 0; i < few->nkept; i++)
			CHECK(find(few, &few->kept[i]) ==
			    find(all, &all->kept[i]));
		pt_sink_free(&all->sink);
		pt_sink_free(&few->sink);
	}
}

int
main(void)
{
	RUN(every_frame_is_found_and_compared_with_its_kind);
	RUN(the_causes_are_the_paths_above_their_median_largest_first);
	RUN(the_worst_few_are_the_start_of_the_whole_ranking);
	return 0;
}
