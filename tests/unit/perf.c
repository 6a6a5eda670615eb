/* perf script text, whose lines are found ahead when it is a large file. */
#include "support/check.h"
#include "support/pipe.h"

/* Samples with now and then many blank lines or a long name. */
static struct pt_buf
make_text(size_t bytes, uint32_t longest_name)
{
	struct pt_buf text = {0};

	for (uint32_t i = 0; text.len < bytes; i++) {
		pt_buf_printf(
		    &text, "app %u 5.%06u: 1000 cycles:\n", 1 + i % 3, i);
		for (uint32_t n = 1 + random_below(8); n > 0; n--) {
			pt_buf_printf(
			    &text, "\t%x f%u", 4096 + n, random_below(50));
			if (random_below(8000) == 0)
				pt_buf_repeat(
				    &text, 'x', random_below(longest_name));
			pt_buf_add(&text, PT_STR(" (/bin/app)\n"));
		}
		pt_buf_repeat(&text, '\n', random_below(3000) == 0 ? 20000 : 1);
	}
	return text;
}

static void
a_large_file_reads_as_a_pipe_does(void)
{
	for (uint64_t seed = 1; seed <= rounds(15); seed++) {
		struct pt_buf text, ahead, in_order;

		random_seed(seed);
		text =
		    make_text((size_t)3 << 20, seed % 2 == 0 ? 400000 : 9000);
		/* An error near the end must name the same line. */
		if (seed % 3 == 0)
			pt_buf_add(&text,
			    PT_STR("app 1 6.0: 1000 cycles:\n\t1001 f1 (/bi"));
		ahead = decoded(file_of(pt_buf_str(&text)));
		in_order = decoded(input_of(pt_buf_str(&text)));
		CHECK(pt_str_starts(pt_buf_str(&ahead),
		    seed % 3 == 0 ? "test: line " : "PT\t"));
		CHECK(pt_str_equal(pt_buf_str(&ahead), pt_buf_str(&in_order)));
		pt_buf_free(&text);
		pt_buf_free(&ahead);
		pt_buf_free(&in_order);
	}
}

int
main(void)
{
	RUN(a_large_file_reads_as_a_pipe_does);
	return 0;
}
