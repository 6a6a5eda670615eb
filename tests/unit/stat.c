/* The statistics of pt-stat, against a slow model, on random trees of spans. */
#include "analysis/stat.h"
#include "support/check.h"
#include "support/span-model.h"

#define SEEDS rounds(30)

static struct known_spans spans;
static int64_t values[MOST_SPANS];

static struct pt_stat *
collect(uint64_t seed, enum pt_stat_rows rows)
{
	struct pt_stat_opts opts = {.rows = rows};
	struct pt_stat *stat;
	struct pt_error e;

	random_seed(seed);
	spans_generate(&spans);
	stat = pt_stat_new(&opts, &e);
	spans_feed(&spans, (struct pt_sink *)stat);
	return stat;
}

static char
letter(const struct pt_stat *st, uint32_t name)
{
	return *pt_thread_table_name(&st->thread_table, name).p;
}

static bool
is_of_row(const struct pt_stat *st, const struct pt_stat_row *row,
    const struct known_span *span)
{
	const size_t depth = strlen(span->stack);

	return span_thread_name(span->thread) == letter(st, row->key.thread) &&
	    span_name(span) == letter(st, row->key.name) &&
	    (st->opts.rows != PT_PER_PARENT ||
		letter(st, row->key.parent) ==
		    (depth == 1 ? '[' : span->stack[depth - 2]));
}

static void
check_calls(const struct pt_stat *st, const struct pt_stat_row *row)
{
	int64_t self = 0, max_at = INT64_MAX;
	size_t calls = 0;

	for (const struct known_span *s = spans.at; s < spans.at + spans.count;
	     s++) {
		if (!is_of_row(st, row, s))
			continue;
		self += s->self;
		if (s->call)
			values[calls++] = s->duration;
		if (s->call && s->duration == row->summary.max)
			max_at = PT_MIN(max_at, s->start);
	}
	CHECK(row->calls == calls && row->self == pt_weight_of(self));
	CHECK(calls == 0 || row->max_at == max_at);
	check_summary(&row->summary, values, calls);
}

static bool
is_recursive(const struct known_span *span)
{
	for (int i = span->caller; i != -1; i = spans.at[i].caller)
		if (span_name(&spans.at[i]) == span_name(span))
			return true;
	return false;
}

static bool
has_thread(int section, char name)
{
	for (const struct known_span *s = spans.at; s < spans.at + spans.count;
	     s++)
		if (s->thread / (SPAN_THREADS / 2) == section &&
		    span_thread_name(s->thread) == name)
			return true;
	return false;
}

static void
check_time_in_frames(const struct pt_stat *st, const struct pt_stat_row *row)
{
	uint64_t calls = 0, with = 0, most = 0;
	int64_t self = 0;
	size_t frames = 0;

	for (int n = 0; n < 2 * SPAN_FRAMES; n++) {
		const int section = n / SPAN_FRAMES, frame = n % SPAN_FRAMES;
		uint64_t here = 0;

		if (!has_thread(section, letter(st, row->key.thread)))
			continue;
		values[frames] = 0;
		for (int i = 0; i < spans.count; i++) {
			const struct known_span *s = &spans.at[i];

			if (s->thread / (SPAN_THREADS / 2) != section ||
			    !is_of_row(st, row, s))
				continue;
			here += s->call && s->start >= 0 &&
			    s->start / spans.period == frame;
			self += span_self_in(&spans, i, frame);
			if (!is_recursive(s))
				values[frames] +=
				    span_time_in(&spans, i, frame);
		}
		frames++;
		calls += here;
		with += here > 0;
		most = PT_MAX(most, here);
	}
	CHECK(row->calls == calls && row->frames == with &&
	    row->max_calls == most);
	CHECK(row->self == pt_weight_of(self));
	check_summary(&row->summary, values, frames);
}

/* With this, no row can be missing. */
static void
check_whole(const struct pt_stat *st)
{
	pt_weight self = 0;
	uint64_t calls = 0;

	for (int i = 0; i < spans.count; i++) {
		const struct known_span *s = &spans.at[i];

		if (st->opts.rows != PT_PER_FRAME) {
			self += pt_weight_of(s->self);
			calls += s->call;
			continue;
		}
		for (int frame = 0; frame < SPAN_FRAMES; frame++)
			self += pt_weight_of(span_self_in(&spans, i, frame));
		calls += s->call && s->start >= 0 &&
		    s->start < SPAN_FRAMES * spans.period;
	}
	for (uint32_t id = 1; id <= st->keys.count; id++) {
		self -= st->rows[id].self;
		calls -= st->rows[id].calls;
	}
	CHECK(self == 0 && calls == 0);
}

static void
check_rows(enum pt_stat_rows rows,
    void (*check_row)(const struct pt_stat *, const struct pt_stat_row *))
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_stat *st = collect(seed, rows);

		for (uint32_t id = 1; id <= st->keys.count; id++)
			check_row(st, &st->rows[id]);
		check_whole(st);
		pt_sink_free(&st->sink);
	}
}

static void
each_threads_calls_match_the_model(void)
{
	check_rows(PT_PER_THREAD, check_calls);
}

static void
each_parents_calls_match_the_model(void)
{
	check_rows(PT_PER_PARENT, check_calls);
}

static void
all_threads_are_cut_at_frames_with_recursion_once_and_absence_as_0(void)
{
	check_rows(PT_PER_FRAME, check_time_in_frames);
}

static void
a_threads_profiled_time_is_that_of_its_top_level_spans(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_stat *st = collect(seed, PT_NO_ROWS);

		for (uint32_t id = 1; id <= st->thread_table.count; id++) {
			const int thread =
			    letter(st, st->thread_table.at[id].tid) - '0';
			int64_t profiled = 0;

			for (int i = 0; i < spans.count; i++)
				if (spans.at[i].thread == thread &&
				    spans.at[i].top)
					profiled += spans.at[i].duration;
			CHECK(st->thread_rows[id].profiled ==
			    pt_weight_of(profiled));
		}
		CHECK(st->thread_table.count > 0);
		pt_sink_free(&st->sink);
	}
}

int
main(void)
{
	RUN(each_threads_calls_match_the_model);
	RUN(each_parents_calls_match_the_model);
	RUN(all_threads_are_cut_at_frames_with_recursion_once_and_absence_as_0);
	RUN(a_threads_profiled_time_is_that_of_its_top_level_spans);
	return 0;
}
