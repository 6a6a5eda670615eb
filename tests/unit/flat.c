/* The two ways of summing a flat table's totals agree. */
#include "analysis/flat.h"
#include "render/top.h"
#include "support/check.h"
#include "support/pipe.h"

/* Folded stacks over few names, so that many recurse. */
static struct pt_buf
random_stacks(void)
{
	struct pt_buf text = {0};

	pt_buf_printf(&text, "a;b 1\n");
	for (uint32_t n = random_below(40); n > 0; n--) {
		for (uint32_t depth = random_below(8); depth > 0; depth--)
			pt_buf_printf(&text, "%c;", 'a' + random_below(5));
		pt_buf_printf(&text, "%c %u\n", 'a' + random_below(5),
		    1 + random_below(99));
	}
	return text;
}

static struct pt_buf
top(struct pt_str input, enum pt_flat_method method)
{
	const struct pt_report report = {
	    .out = capture_start(), .style = PT_TSV};
	struct pt_metric_choice choice = {0};
	struct pt_by by;
	struct pt_flat flat = {.by = &by, .method = method};
	struct pt_stack_totals_opts opts;
	struct pt_sink *sink;
	struct pt_error e;

	CHECK(pt_by_parse(&by, "function", &e) == 0);
	opts = pt_flat_totals_opts(&flat, &choice);
	sink = pt_stack_totals_new(&opts, &e);
	CHECK(feed(input, sink, &e) == 0);
	CHECK(flat.count >= 2);
	CHECK(pt_top_write(
		  &report, &flat, &choice, &(struct pt_top_opts){0}, &e) == 0);
	pt_sink_free(sink);
	pt_flat_free(&flat);
	pt_metric_choice_free(&choice);
	return capture_end(report.out);
}

static void
totals_by_stack_equal_totals_by_tree(void)
{
	for (uint64_t seed = 1; seed <= rounds(500); seed++) {
		struct pt_buf input, by_stack, by_tree;

		random_seed(seed);
		input = random_stacks();
		by_stack = top(pt_buf_str(&input), PT_FLAT_BY_STACK);
		by_tree = top(pt_buf_str(&input), PT_FLAT_BY_TREE);
		CHECK_TEXT(pt_buf_str(&by_stack), pt_buf_cstr(&by_tree));
		pt_buf_free(&input);
		pt_buf_free(&by_stack);
		pt_buf_free(&by_tree);
	}
}

int
main(void)
{
	RUN(totals_by_stack_equal_totals_by_tree);
	return 0;
}
