#include "chosen.h"

#include <inttypes.h>
#include <stdlib.h>

#define THREADS 3
#define FRAMES 6
#define MAX_RECORDS 200

/* A thread's open spans. */
struct thread_clock {
	int64_t now, ends[MAX_RECORDS];
	size_t depth;
};

unsigned
choose(struct pt_str *c, unsigned count)
{
	const uint8_t byte = c->len == 0 ? 0 : (uint8_t)*c->p;

	*c = pt_str_from(*c, c->len > 0);
	return byte % count;
}

bool
rarely(struct pt_str *c)
{
	return choose(c, 8) == 7;
}

int64_t
choose_number(struct pt_str *c)
{
	static const int64_t edges[] = {-1, -40, 1000000, UINT32_MAX,
	    INT64_MAX / 2, INT64_MAX - 1, INT64_MAX, INT64_MIN / 2,
	    INT64_MIN + 1};
	const unsigned n = choose(c, 256);

	return n < PT_COUNT(edges) * 2 && n % 2 == 1 ? edges[n / 2] : n / 4;
}

static int64_t
choose_end(struct pt_str *c, int64_t start)
{
	int64_t end;

	return __builtin_add_overflow(start, llabs(choose_number(c)), &end) ?
	    INT64_MAX :
	    end;
}

static void
add_tables(struct pt_buf *b, struct pt_str *c)
{
	static const char *const attrs[] = {"", "\tduration=1", "\truns=3",
	    "\tduration=9223372036854775807\truns=9223372036854775807",
	    "\tduration=-5\truns=-1", "\tdefault=calls", "\tfilter=-f a"};
	static const char *const metrics[] = {
	    "V\twall\tnanoseconds\nV\tcalls\tcount\n",
	    "V\twall\tnanoseconds\nV\tcpu\tns\n",
	    "V\tcalls\tcount\nV\twall\tns\n",
	    "V\twall\tbytes\nV\tcalls\tcount\n"};

	pt_buf_printf(b, "PT\t1%s\n", ONE_OF(c, attrs));
	pt_buf_printf(b,
	    "%sM\t1\t/lib/a.so\tstart=0x1000\tlimit=0x10\nM\t2\t\n"
	    "F\t1\ta\t1\ta.c\t1\t0x1010\nF\t2\tb\t2\t\t\t\tinline=1\n"
	    "F\t3\ta\t0\t\t\t\tkind=event\nF\t4\t\t0\t\t\t\n"
	    "F\t5\tvoid a<b>(\\x1b[\\x00\\xff ]]> 表示表示表示表示)\t1\t\t\t\n"
	    "F\t6\t=c|\"\\n%0300d\t2\tb.c\t-1\t\n"
	    "T\t1\tMain\ttid=1\nT\t2\tMain\ttid=2\nT\t3\t\\x1b'\n"
	    "L\t1\tk=a\tk=b\nL\t2\tk#bytes=-1\n",
	    ONE_OF(c, metrics), 0);
}

/* Mostly a span that nests, so that the stages that need that get far. */
static void
add_times(struct pt_buf *b, struct pt_str *c, struct thread_clock *thread_clock)
{
	const unsigned form = choose(c, 64);
	int64_t end;

	for (unsigned i = 0; i < form % 4 && thread_clock->depth > 0; i++)
		thread_clock->now = thread_clock->ends[--thread_clock->depth];
	if (form == 63) {
		pt_buf_char(b, '\t');
		return;
	}
	if (form >= 60) {
		pt_buf_printf(b, "%" PRId64 "\t", choose_number(c));
		return;
	}
	if (form == 59)
		thread_clock->now = choose_number(c);
	else if (form >= 48 && thread_clock->depth == 0)
		thread_clock->now = choose_end(c, thread_clock->now);
	end = choose_end(c, thread_clock->now);
	if (form < 56 && thread_clock->depth > 0)
		end = PT_MAX(thread_clock->now,
		    PT_MIN(end, thread_clock->ends[thread_clock->depth - 1]));
	thread_clock->ends[thread_clock->depth++] = end;
	pt_buf_printf(b, "%" PRId64 "\t%" PRId64, thread_clock->now,
	    end - thread_clock->now);
}

static void
add_sample(struct pt_buf *b, struct pt_str *c, unsigned node,
    struct thread_clock *clocks)
{
	const unsigned thread = choose(c, THREADS + 1);
	const int64_t weight = choose_number(c);

	pt_buf_printf(b, "S\t%u\t%u\t%u\t", node, thread, choose(c, 3));
	add_times(b, c, &clocks[thread]);
	pt_buf_printf(
	    b, "\t%" PRId64 "%s", weight, weight % 16 == 5 ? ".5" : "");
	pt_buf_printf(b, "\t%" PRId64 "\n", rarely(c) ? choose_number(c) : 1);
}

static void
add_event(struct pt_buf *b, struct pt_str *c, unsigned node)
{
	static const char *const values[] = {"i64\t-9223372036854775808",
	    "u64\t18446744073709551615", "f64\t1e308", "f64\tnan", "f32\t0.25",
	    "i8[]\t1,,x", "bool\ttrue", "text\t\\x1b"};
	const unsigned thread = choose(c, THREADS + 1), kind = choose(c, 3);
	const int64_t time = choose_number(c);

	if (kind == 0)
		pt_buf_printf(b, "C\t%u\t%u\t%" PRId64 "\t%s\n", node, thread,
		    time, ONE_OF(c, values));
	else if (kind == 1)
		pt_buf_printf(b, "W\t%u\t%" PRId64 "\t%" PRId64 "\n", thread,
		    time, choose_end(c, time) - time);
	else
		pt_buf_printf(b, "K\t%u\t%" PRId64 "\tmark\n", thread, time);
}

static void
add_section(struct pt_buf *b, struct pt_str *c)
{
	struct thread_clock clocks[THREADS + 1] = {0};
	unsigned nodes = 0, kind;

	add_tables(b, c);
	for (int i = 0;
	     i < MAX_RECORDS && c->len > 0 && (kind = choose(c, 32)) < 31;
	     i++) {
		const unsigned node = nodes - choose(c, nodes + 1);

		if (kind < 20)
			add_sample(b, c, node, clocks);
		else if (kind < 28)
			pt_buf_printf(b, "N\t%u\t%u\t%u\n", ++nodes, node,
			    1 + choose(c, FRAMES));
		else
			add_event(b, c, node);
	}
	pt_buf_add(b, PT_STR("END\n"));
}

void
choose_stream(struct pt_buf *b, struct pt_str bytes)
{
	int sections = 0;

	do
		add_section(b, &bytes);
	while (bytes.len > 0 && ++sections < 6);
}
