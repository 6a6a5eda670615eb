/* The stream's fast paths are compared with the plain ways of doing the same.
 */
#include "support/check.h"
#include "support/pipe.h"

static const char head[] = "PT\t1\nV\twall\tnanoseconds\nV\tcalls\tcount\n"
			   "F\t1\tmain\t0\t\t\t\nN\t1\t0\t1\nT\t1\tMain\n"
			   "S\t1\t1\t0\t123400000000\t5\t5\t1\n";

/* Only the full parser takes a line that ends in CR LF. */
static void
check_both_parsers(struct pt_str line)
{
	struct pt_buf results[2];

	for (int crlf = 0; crlf < 2; crlf++) {
		struct pt_buf stream = {0};

		pt_buf_add(&stream, pt_cstr(head));
		for (size_t i = 0; i < line.len; i++) {
			pt_buf_repeat(&stream, '\r', crlf && line.p[i] == '\n');
			pt_buf_char(&stream, line.p[i]);
		}
		pt_buf_add(&stream, PT_STR("END\n"));
		results[crlf] = decoded(input_of(pt_buf_str(&stream)));
		pt_buf_free(&stream);
	}
	CHECK_TEXT(pt_buf_str(&results[0]), pt_buf_cstr(&results[1]));
	pt_buf_free(&results[0]);
	pt_buf_free(&results[1]);
}

static void
damaged_lines_are_read_as_the_full_parser_reads_them(void)
{
	static const char *const lines[] = {
	    "S\t1\t1\t0\t123400000005\t7\t3\t1\n",
	    "S\t00000001\t1\t0\t123499999999\t87654321\t12345678\t1\n",
	    "C\t1\t1\t123400000005\tf64\t0.016666666666666666\ta=b\n",
	    "C\t1\t1\t12345678\ti32\t7\n",
	    "C\t1\t1\t123456789012345\ti32\t7\n"};
	static const char bytes[] = "\t\n/019:-. S\\\xb0";

	for (size_t k = 0; k < PT_COUNT(lines); k++) {
		const struct pt_str line = pt_cstr(lines[k]);

		for (size_t at = 0; at + 1 < line.len; at++) {
			/* Insert a byte, replace one, or cut out a few. */
			for (size_t cut = 0; cut < 10 && at + cut < line.len;
			     cut++) {
				for (size_t b = 0;
				     b < (cut < 2 ? sizeof(bytes) : 1); b++) {
					struct pt_buf text = {0};

					pt_buf_add(&text, pt_str(line.p, at));
					if (b > 0)
						pt_buf_char(
						    &text, bytes[b - 1]);
					pt_buf_add(
					    &text, pt_str_from(line, at + cut));
					check_both_parsers(pt_buf_str(&text));
					pt_buf_free(&text);
				}
			}
		}
	}
}

static uint32_t
random_digits(void)
{
	uint32_t limit = 10;

	for (uint32_t more = random_below(9); more > 0; more--)
		limit *= 10;
	return random_below(4) == 0 ? limit - random_below(2) :
				      random_below(limit);
}

static void
spans_are_written_as_printf_writes_them(void)
{
	struct pt_buf stream = {0}, again;
	uint64_t time = 123400000000;

	random_seed(1);
	pt_buf_add(&stream, pt_cstr(head));
	for (uint32_t node = 2; node < 120000; node++) {
		pt_buf_printf(&stream, "F\t%u\tf%u\t0\t\t\t\n", node, node);
		pt_buf_printf(&stream, "N\t%u\t0\t%u\n", node, node);
		for (uint32_t i = 0; i < 4; i++)
			pt_buf_printf(&stream,
			    "S\t%u\t1\t0\t%" PRIu64 "\t%u\t%u\t1\n",
			    i == 0 ? node : 1 + random_below(node),
			    time += random_below(100000), random_digits(),
			    random_digits());
	}
	pt_buf_add(&stream, PT_STR("END\n"));
	again = decoded(input_of(pt_buf_str(&stream)));
	/* The first and last lines gain attrs. */
	CHECK(strncmp(strchr(pt_buf_cstr(&again), '\n'), stream.p + 4,
		  stream.len - 5) == 0);
	pt_buf_free(&stream);
	pt_buf_free(&again);
}

int
main(void)
{
	RUN(damaged_lines_are_read_as_the_full_parser_reads_them);
	RUN(spans_are_written_as_printf_writes_them);
	return 0;
}
