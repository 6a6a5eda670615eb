/*
 * Read, write and read again. Whatever a writer accepts, its reader must; and
 * the stream must come back byte for byte. The size picks the format.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "../unit/support/pipe.h"
#include "codec/encode.h"
#include "format/registry.h"
#include "fuzz.h"

/* A few bytes can rightly ask for gigabytes, as a large count does of ptrace.
 */
#define MAX_WRITTEN ((rlim_t)2 << 20)

static int
convert(struct pt_str bytes, const struct pt_format *to, struct pt_buf *result,
    struct pt_error *e)
{
	const struct pt_encode_opts opts = {.out = capture_start()};
	struct pt_sink *encoder = pt_encode_new(to, &opts, e);
	int status = feed(bytes, encoder, e);

	pt_sink_free(encoder);
	pt_output_flush(opts.out);
	if (status == 0)
		status = pt_output_check(opts.out, e);
	*result = capture_end(opts.out);
	return status;
}

/* The same, as on a disk that is nearly full. */
static int
convert_briefly(struct pt_str bytes, const struct pt_format *to,
    struct pt_buf *result, struct pt_error *e)
{
	struct rlimit usual;
	int status;

	signal(SIGXFSZ, SIG_IGN);
	if (getrlimit(RLIMIT_FSIZE, &usual) == -1 ||
	    setrlimit(RLIMIT_FSIZE,
		&(struct rlimit){MAX_WRITTEN, usual.rlim_max}) == -1)
		abort();
	status = convert(bytes, to, result, e);
	setrlimit(RLIMIT_FSIZE, &usual);
	return status;
}

/* Folded stacks start with a name, which can look like any format's start. */
static int
read_folded(
    struct pt_str bytes, const struct pt_format *folded, struct pt_error *e)
{
	static const struct pt_sink_ops none;
	const struct pt_decode_opts opts = {.max_memory = SIZE_MAX};
	struct pt_input *in = input_of(bytes);
	struct pt_sink sink = {.ops = &none};
	const int status = pt_decode(folded, in, &opts, PT_STR(""), &sink, e);

	pt_input_close(in);
	return status;
}

static const struct pt_format *
nth_writer(size_t n)
{
	for (size_t i = 0;; i = pt_formats[i + 1] == NULL ? 0 : i + 1)
		if (pt_formats[i]->encoder != NULL && n-- == 0)
			return pt_formats[i];
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pt_error e;
	const struct pt_format *stream = pt_format_to_write("pts", &e);
	const struct pt_format *to = nth_writer(size % 64);
	struct pt_buf first = {0}, second = {0};

	if (convert_briefly(pt_str(data, size), to, &first, &e) == 0 &&
	    first.len > 0 && to->decode != NULL) {
		const struct pt_str written = pt_buf_str(&first);
		const int status = strcmp(to->name, "folded") == 0 ?
		    read_folded(written, to, &e) :
		    convert(written, stream, &second, &e);

		if (status == -1) {
			fprintf(stderr, "our own %s is refused: %s\n", to->name,
			    e.text);
			abort();
		}
		if (to == stream && !pt_str_equal(written, pt_buf_str(&second)))
			abort();
	}
	pt_buf_free(&first);
	pt_buf_free(&second);
	return 0;
}
