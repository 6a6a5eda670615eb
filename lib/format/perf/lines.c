#include "format/perf/lines.h"

#include <stdlib.h>

#include "format/perf/stack.h"
#include "io/workers.h"

#define BLOCK_BYTES ((size_t)128 << 10)
/* Where lines are shorter than this suits, the reader finds the rest. */
#define BLOCK_LINES (BLOCK_BYTES / 32)

struct block {
	struct pt_str head, tail; /* the parts of lines at its two ends */
	struct pt_str rest;       /* whole lines that did not fit */
	size_t count;
	struct pt_perf_line lines[BLOCK_LINES];
	char bytes[BLOCK_BYTES + PT_INPUT_PAD];
};

struct file {
	const struct pt_perf_line_user *user;
	struct pt_input *in;
	uint64_t start; /* of the first block */
	struct pt_buf
	    carry; /* the line that runs from one block into the next */
	struct block blocks[PT_WORKERS_SLOTS];
};

/* Take up to `most` lines off the text, and count them. */
static size_t
find_lines(struct pt_str *text, struct pt_perf_line *lines, size_t most)
{
	const char *p = text->p, *const end = p + text->len;
	size_t count = 0;

	for (; count < most && p < end; count++) {
		const char *lf = memchr(p, '\n', (size_t)(end - p));
		const struct pt_str line = pt_str(p, (size_t)(lf - p));

		lines[count] = (struct pt_perf_line){
		    line, *p == '\t' ? pt_perf_key(line) : 0};
		p = lf + 1;
	}
	*text = pt_str(p, (size_t)(end - p));
	return count;
}

int
pt_perf_pass_lines(const struct pt_perf_line_user *user, struct pt_str text,
    struct pt_error *e)
{
	struct pt_perf_line lines[PT_PERF_LINES_MAX];

	while (text.len > 0)
		if (user->use(user->context, lines,
			find_lines(&text, lines, PT_PERF_LINES_MAX), e) == -1)
			return -1;
	return 0;
}

/* The head is empty if no line ends in the block. */
static int
split_block(void *file, size_t job, struct pt_error *e)
{
	struct file *f = file;
	struct block *b = &f->blocks[job % PT_WORKERS_SLOTS];
	const char *first, *last;

	if (pt_input_reread(f->in, f->start + job * BLOCK_BYTES, b->bytes,
		BLOCK_BYTES, e) == -1)
		return -1;
	b->head.len = 0;
	if ((first = memchr(b->bytes, '\n', BLOCK_BYTES)) == NULL)
		return 0;
	last = memrchr(b->bytes, '\n', BLOCK_BYTES);
	b->head = pt_str(b->bytes, (size_t)(first + 1 - b->bytes));
	b->rest = pt_str(first + 1, (size_t)(last - first));
	b->tail = pt_str(last + 1, BLOCK_BYTES - b->head.len - b->rest.len);
	b->count = find_lines(&b->rest, b->lines, BLOCK_LINES);
	return 0;
}

/* Returns 1 at a line longer than a block, which is left in the input. */
static int
pass_block(void *file, size_t job, struct pt_error *e)
{
	struct file *f = file;
	const struct pt_perf_line_user *user = f->user;
	const struct block *b = &f->blocks[job % PT_WORKERS_SLOTS];

	if (b->head.len == 0)
		return 1;
	pt_buf_add(&f->carry, b->head);
	pt_buf_reserve(&f->carry, PT_INPUT_PAD);
	if (f->carry.failed)
		return pt_nomem(e);
	if (pt_perf_pass_lines(user, pt_buf_str(&f->carry), e) == -1)
		return -1;
	for (size_t i = 0; i < b->count; i += PT_PERF_LINES_MAX)
		if (user->use(user->context, b->lines + i,
			PT_MIN(b->count - i, PT_PERF_LINES_MAX), e) == -1)
			return -1;
	if (pt_perf_pass_lines(user, b->rest, e) == -1)
		return -1;
	f->carry.len = 0;
	pt_buf_add(&f->carry, b->tail);
	return pt_input_skip_to(
	    f->in, f->start + (job + 1) * BLOCK_BYTES - b->tail.len, e);
}

int
pt_perf_pass_file(const struct pt_perf_line_user *user, struct pt_input *in,
    struct pt_error *e)
{
	const uint64_t start = pt_input_offset(in);
	struct pt_workers blocks = {0, split_block, pass_block, NULL};
	struct file *f;
	int status;

	if (in->fd == -1 ||
	    in->size <= start + 2 * PT_WORKERS_SLOTS * BLOCK_BYTES)
		return 0;
	if ((blocks.context = f = calloc(1, sizeof(*f))) == NULL)
		return pt_nomem(e);
	f->user = user;
	f->in = in;
	f->start = start;
	blocks.jobs = (in->size - start - 1) / BLOCK_BYTES;
	status = pt_workers_run(&blocks, e);
	pt_buf_free(&f->carry);
	free(f);
	return status == -1 ? -1 : 0;
}
