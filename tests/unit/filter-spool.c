/* What the filter holds in $TMPDIR, at sizes that do not fit in its pages. */
#include "base/array.h"
#include "support/check.h"
#include "transform/windows.h"

#define BYTES (3 * PT_SPOOL_PAGES * PT_SPOOL_PAGE)
#define TICKS 4000000

static void
a_spool_reads_back_what_was_last_written_anywhere(void)
{
	static char want[BYTES], part[3 * PT_SPOOL_PAGE];
	struct pt_spool spool = {0};
	struct pt_error e;

	pt_spool_append(&spool, want, BYTES);
	for (int round = 0; round < 2000; round++) {
		size_t n = random_below(sizeof(part));
		size_t at = random_below((uint32_t)(BYTES - n));

		if (random_below(2) == 0) {
			memset(want + at, round, n);
			pt_spool_write(&spool, at, want + at, n);
		} else {
			pt_spool_read(&spool, at, part, n);
			CHECK(memcmp(part, want + at, n) == 0);
		}
	}
	CHECK(spool.has_file && pt_spool_check(&spool, &e) == 0);
	pt_spool_free(&spool);
}

static void
check_seek(struct pt_windows *w, struct pt_window_cursor *c, const bool *open,
    int64_t time)
{
	int64_t start = time, end;

	while (open[time] && start > 0 && open[start - 1])
		start--;
	while (start < TICKS && !open[start])
		start++;
	for (end = start; open[end];)
		end++;
	pt_windows_seek(w, c, time);
	CHECK(start == TICKS ?
		c->window.start == INT64_MAX :
		c->window.start == start && c->window.end == end);
}

static void
windows_added_in_any_order_settle_into_their_union(void)
{
	static bool open[TICKS + 1];
	struct pt_windows w = {0};
	struct pt_window_cursor cursor = {0};
	struct pt_error e;

	for (int i = 0; i < 300000; i++) {
		int64_t start = random_below(TICKS - 100);
		int64_t end = start + random_below(8);

		memset(open + start, true, (size_t)(end - start));
		CHECK(pt_windows_add(&w, (struct pt_window){start, end}, &e) ==
		    0);
	}
	CHECK(w.nruns > 2 && pt_windows_settle(&w, &e) == 0);
	for (int64_t time = 0; time < TICKS; time += random_below(20))
		check_seek(&w, &cursor, open, time);
	for (int i = 0; i < 2000; i++)
		check_seek(&w, &cursor, open, random_below(TICKS));
	pt_windows_free(&w);
}

int
main(void)
{
	RUN(a_spool_reads_back_what_was_last_written_anywhere);
	RUN(windows_added_in_any_order_settle_into_their_union);
	return 0;
}
