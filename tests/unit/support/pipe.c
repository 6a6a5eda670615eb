#include "pipe.h"

#include <stdlib.h>
#include <unistd.h>

#include "format/stream/stream.h"
#include "io/os.h"

struct pt_input *
input_of(struct pt_str bytes)
{
	char *copy = malloc(bytes.len + PT_INPUT_PAD);
	struct pt_input *in;
	struct pt_error e;

	if (copy == NULL)
		abort();
	memcpy(copy, bytes.p, bytes.len);
	if ((in = pt_input_adopt("test", copy, bytes.len, &e)) == NULL)
		abort();
	return in;
}

struct pt_input *
file_of(struct pt_str bytes)
{
	struct pt_error e;
	const int fd = pt_temp_open(&e);
	struct pt_input *in;

	if (fd == -1 || pt_temp_write(fd, bytes.p, bytes.len, &e) == -1 ||
	    pt_temp_seek(fd, 0, &e) == -1 ||
	    (in = pt_input_of_fd(fd, "test", NULL, &e)) == NULL)
		abort();
	return in;
}

int
feed_input(struct pt_input *in, struct pt_sink *sink, struct pt_error *e)
{
	struct pt_run_state state = PT_RUN_STATE_EMPTY;
	const struct pt_source_opts opts = {
	    .decode = {.max_memory = (size_t)256 << 20, .run_state = &state}};
	struct pt_source_count count = {0};
	int status = pt_source_read_input(&opts, in, sink, &count, e);

	pt_input_close(in);
	pt_run_state_free(&state);
	return status == -1 ? -1 : pt_sink_finish(sink, e);
}

int
feed(struct pt_str bytes, struct pt_sink *sink, struct pt_error *e)
{
	return feed_input(input_of(bytes), sink, e);
}

struct pt_output *
capture_start(void)
{
	struct pt_error e;
	struct pt_output *out = pt_output_temp(&e);

	if (out == NULL)
		abort();
	return out;
}

struct pt_buf
capture_end(struct pt_output *out)
{
	struct pt_buf all = {0};
	size_t size;

	pt_output_flush(out);
	size = (size_t)lseek(out->fd, 0, SEEK_END);
	if (pt_buf_reserve(&all, size + 1) == NULL ||
	    pt_os_read_at(out->fd, all.p, size, 0) != (ssize_t)size)
		abort();
	all.len = size;
	pt_output_close(out);
	return all;
}

struct pt_buf
decoded(struct pt_input *in)
{
	struct pt_output *out = capture_start();
	struct pt_error e = {0};
	struct pt_sink *writer = pt_stream_writer_new(out, &e);
	const int status = feed_input(in, writer, &e);
	struct pt_buf text;

	pt_sink_free(writer);
	text = capture_end(out);
	if (status == -1) {
		text.len = 0;
		pt_buf_add(&text, pt_cstr(e.text));
	}
	return text;
}
