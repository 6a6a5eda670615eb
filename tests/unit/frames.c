/* The findings of pt-frames, against a slow model, on random trees of spans. */
#include "analysis/frametime_paths.h"
#include "support/check.h"
#include "support/span-model.h"

#define SEEDS rounds(20)

static struct known_spans spans;
static int64_t values[SPAN_FRAMES];

static struct pt_frametimes *
judge(uint64_t seed, uint64_t worst, const char *frame)
{
	const struct pt_frametimes_opts opts = {.worst = worst,
	    .explain = seed % 2 == 0,
	    .budget = PT_NO_TIME,
	    .loop.frame = frame};
	struct pt_frametimes *frames;
	struct pt_error e;

	random_seed(seed);
	spans_generate(&spans);
	frames = pt_frametimes_new(&opts, &e);
	spans_feed(&spans, (struct pt_sink *)frames);
	return frames;
}

static int
thread_of(const struct pt_frametimes *f, const struct pt_frametime *frame)
{
	const uint32_t tid =
	    f->thread_table.at[f->loops[frame->loop].thread_row].tid;

	return tid == 0 ? -1 :
			  *pt_thread_table_name(&f->thread_table, tid).p - '0';
}

static int64_t
self_in(int thread, int frame, const char *path)
{
	const bool outside = strcmp(path, PT_OUTSIDE_SPANS) == 0;
	int64_t self = 0;

	for (int i = 0; i < spans.count; i++)
		if (spans.at[i].thread == thread &&
		    (outside || strcmp(spans.at[i].stack, path) == 0))
			self += span_self_in(&spans, i, frame);
	return outside ? spans.period - self : self;
}

static int64_t
median_of(int thread, const char *path)
{
	for (int frame = 0; frame < SPAN_FRAMES; frame++)
		values[frame] = self_in(thread, frame, path);
	return slow_median(values, SPAN_FRAMES);
}

static bool
is_cause(int thread, int frame, const char *path)
{
	return self_in(thread, frame, path) > median_of(thread, path);
}

static size_t
count_causes(int thread, int frame)
{
	size_t causes = is_cause(thread, frame, PT_OUTSIDE_SPANS);

	for (int i = 0; i < spans.count; i++) {
		int first = 0;

		if (spans.at[i].thread != thread)
			continue;
		while (spans.at[first].thread != thread ||
		    strcmp(spans.at[first].stack, spans.at[i].stack) != 0)
			first++;
		causes +=
		    first == i && is_cause(thread, frame, spans.at[i].stack);
	}
	return causes;
}

static void
check_causes(const struct pt_frametimes *f, const struct pt_frametime *frame)
{
	const int thread = thread_of(f, frame), number = (int)frame->number;
	struct pt_buf path = {0};

	CHECK(frame->nparts == count_causes(thread, number));
	for (size_t i = 0; i < frame->nparts; i++) {
		const struct pt_frametime_part *part =
		    &f->parts[frame->first_part + i];

		path.len = 0;
		pt_call_path_spell(f, part->path, 0, PT_STR(""), &path);
		CHECK(
		    part->self == self_in(thread, number, pt_buf_cstr(&path)));
		CHECK(f->paths[part->path].median ==
		    median_of(thread, pt_buf_cstr(&path)));
		CHECK(i == 0 ||
		    pt_part_excess(f, part) <= pt_part_excess(f, part - 1));
	}
	pt_buf_free(&path);
}

static void
the_causes_are_the_paths_above_their_median_largest_first(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_frametimes *f =
		    judge(seed, seed % 4 < 2 ? 0 : 7, NULL);

		CHECK(f->total == 2 * (uint64_t)SPAN_FRAMES);
		CHECK(f->nkept == (seed % 4 < 2 ? f->total : 7));
		for (size_t i = 0; i < f->nkept; i += 3)
			check_causes(f, &f->kept[i]);
		pt_sink_free(&f->sink);
	}
}

static bool
is_call_of_d(int thread, int64_t start)
{
	for (const struct known_span *s = spans.at; s < spans.at + spans.count;
	     s++)
		if (s->thread == thread && s->start == start && s->call &&
		    strchr(s->stack, 'd') == s->stack + strlen(s->stack) - 1)
			return true;
	return false;
}

static void
a_pattern_takes_outermost_calls_and_the_worst_come_first(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_frametimes *f = judge(seed, 0, "d");

		CHECK(f->nkept > 0);
		for (size_t i = 0; i < f->nkept; i++) {
			const struct pt_frametime *frame = &f->kept[i];

			CHECK(is_call_of_d(thread_of(f, frame), frame->start));
			CHECK(i == 0 ||
			    pt_frametime_excess(f, frame) <=
				pt_frametime_excess(f, frame - 1));
		}
		pt_sink_free(&f->sink);
	}
}

static void
the_worst_few_are_the_start_of_the_whole_ranking(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_frametimes *all = judge(seed, 0, "d");
		struct pt_frametimes *few = judge(seed, 1 + seed % 9, "d");

		CHECK(few->nkept == PT_MIN(all->nkept, 1 + seed % 9));
		for (size_t i = 0; i < few->nkept; i++) {
			const struct pt_frametime *a = &all->kept[i],
						  *b = &few->kept[i];

			CHECK(a->loop == b->loop && a->number == b->number);
			CHECK(a->nparts == b->nparts &&
			    a->nmeanwhile == b->nmeanwhile);
		}
		pt_sink_free(&all->sink);
		pt_sink_free(&few->sink);
	}
}

int
main(void)
{
	RUN(the_causes_are_the_paths_above_their_median_largest_first);
	RUN(a_pattern_takes_outermost_calls_and_the_worst_come_first);
	RUN(the_worst_few_are_the_start_of_the_whole_ranking);
	return 0;
}
