/*
 * Every sample in tests/data, cut short and with bytes changed: the answer is
 * records or a message, and never a signal, a hang or a great deal of memory.
 * Read seven bytes at a time, a sample gives what it gives whole.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "format/stream/stream.h"
#include "io/gzip.h"
#include "support/check.h"
#include "support/pipe.h"

/* Enough for the slowest sample under the sanitizers on a busy machine. */
#define SECONDS 30
#define KILOBYTES (1 << 20)
/* For each sample; a large one has fewer trials. */
#define MOST_TRIALS 120
#define TRIAL_BYTES 3000000

static struct pt_paths samples;

static struct pt_buf
load(const char *path, bool unpack)
{
	struct pt_error e;
	struct pt_input *file = pt_input_open(path, NULL, &e), *in = file;
	struct pt_buf bytes = {0};
	struct pt_str block;

	if (unpack && pt_gzip_starts(pt_input_peek(file, 2)))
		in = pt_gzip_open(file, &e);
	while (in != NULL && pt_input_block(in, &block, &e) == 1)
		pt_buf_add(&bytes, block);
	if (in != file)
		pt_input_close(in);
	pt_input_close(file);
	return bytes;
}

static void
damage(struct pt_buf *bytes)
{
	const uint32_t len = (uint32_t)bytes->len;

	if (random_below(3) == 0) {
		bytes->len = random_below(len);
		return;
	}
	/* Half of them near the start, where the counts and sizes are. */
	for (uint32_t n = 1 + random_below(4); n > 0; n--) {
		char *at = &bytes->p[random_below(
		    random_below(2) == 0 ? len : PT_MIN(len, 256))];

		*at = (char)(random_below(2) == 0 ? *at ^ 1 << random_below(8) :
						    -1);
	}
}

static void
try_damaged(const char *path, struct pt_output *nowhere)
{
	struct pt_buf packed = load(path, false), plain = load(path, true),
		      bytes = {0};
	const size_t trials =
	    rounds(PT_MIN(MOST_TRIALS, TRIAL_BYTES / (plain.len + 1) + 8));

	for (size_t i = 0; i < trials && plain.len > 0; i++) {
		struct pt_error e = {0};
		struct pt_sink *writer = pt_stream_writer_new(nowhere, &e);

		bytes.len = 0;
		pt_buf_add(&bytes, pt_buf_str(i % 4 == 3 ? &packed : &plain));
		damage(&bytes);
		alarm(SECONDS);
		if (feed(pt_buf_str(&bytes), writer, &e) == -1 &&
		    !CHECK(pt_str_starts(pt_cstr(e.text), "test") && !e.fatal))
			printf("# %s: %s\n", path, e.text);
		alarm(0);
		pt_sink_free(writer);
	}
	pt_buf_free(&packed);
	pt_buf_free(&plain);
	pt_buf_free(&bytes);
}

static void
damage_gives_records_or_a_message_that_names_the_input(void)
{
	struct pt_error e;
	struct pt_output *nowhere = pt_output_open("/dev/null", &e);
	struct rusage usage;

	for (size_t i = 0; i < samples.count; i++) {
		random_seed(i + 1);
		try_damaged(samples.at[i].name, nowhere);
	}
	pt_output_close(nowhere);
	CHECK(
	    getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < KILOBYTES);
}

static ssize_t
read_seven(void *rest, void *p, size_t len, struct pt_error *e)
{
	struct pt_str *bytes = rest;

	(void)e;
	len = PT_MIN(PT_MIN(len, 7), bytes->len);
	memcpy(p, bytes->p, len);
	*bytes = pt_str_from(*bytes, len);
	return (ssize_t)len;
}

/* The stream, and after it the error if there was one. */
static struct pt_buf
decode(struct pt_input *in)
{
	struct pt_output *out = capture_start();
	struct pt_error e;
	struct pt_sink *writer = pt_stream_writer_new(out, &e);
	const bool failed = feed_input(in, writer, &e) == -1;
	struct pt_buf result = capture_end(out);

	if (failed)
		pt_buf_add(&result, pt_cstr(e.text));
	pt_sink_free(writer);
	return result;
}

static void
seven_bytes_at_a_time_change_nothing(void)
{
	static const struct pt_input_ops ops = {.read = read_seven};

	for (size_t i = 0; i < samples.count; i++) {
		struct pt_buf bytes = load(samples.at[i].name, false);
		struct pt_str rest = pt_buf_str(&bytes);
		struct pt_buf whole = decode(input_of(rest)), slow;
		struct pt_error e;

		slow = decode(pt_input_new("test", &ops, &rest, &e));
		if (!CHECK(pt_str_equal(pt_buf_str(&whole), pt_buf_str(&slow))))
			printf("# %s\n", samples.at[i].name);
		pt_buf_free(&bytes);
		pt_buf_free(&whole);
		pt_buf_free(&slow);
	}
}

int
main(void)
{
	struct pt_error e;

	if (pt_paths_add(&samples, "tests/data", &e) == -1 ||
	    samples.count == 0)
		return 2;
	RUN(damage_gives_records_or_a_message_that_names_the_input);
	RUN(seven_bytes_at_a_time_change_nothing);
	pt_paths_free(&samples);
	return 0;
}
