#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/limits.h"
#include "base/unit.h"
#include "io/os.h"

/* Large enough to spread the cost of a read, small enough to stay in cache. */
#define BUFFER_SIZE ((size_t)256 << 10)
/* Start a new temporary file only when that drops at least this many bytes. */
#define SPOOL_SLACK ((size_t)4 << 20)

struct file {
	int fd;
	const char *name;
	uint64_t done, size;
	const struct pt_diag *diag;
};

static void
report_progress(struct file *f, uint64_t done)
{
	f->done = done;
	if (f->diag != NULL && f->diag->progress != NULL)
		f->diag->progress(f->diag->context, f->name, f->done, f->size);
}

static ssize_t
file_read(void *context, void *p, size_t len, struct pt_error *e)
{
	struct file *f = context;
	ssize_t n = pt_os_read(f->fd, p, len);

	if (n == -1)
		return pt_fail(e, "%s: %s", f->name, strerror(errno));
	report_progress(f, f->done + (uint64_t)n);
	return n;
}

static void
file_close(void *context)
{
	struct file *f = context;

	if (f->fd > STDIN_FILENO)
		close(f->fd);
	free(f);
}

/* Go's profiles are often named without a scheme: host:6060/debug/pprof/heap.
 */
static bool
is_url(const char *path)
{
	const char *colon = path + strcspn(path, ":/");
	size_t digits;

	if (*colon != ':')
		return false;
	digits = strspn(colon + 1, "0123456789");
	return strncmp(colon, "://", 3) == 0 ||
	    (digits > 0 && colon[1 + digits] == '/');
}

struct pt_input *
pt_input_open(const char *path, const struct pt_diag *diag, struct pt_error *e)
{
	int fd;

	if (strcmp(path, "-") == 0)
		return pt_input_of_fd(STDIN_FILENO, "standard input", diag, e);
	if ((fd = open(path, O_RDONLY | O_CLOEXEC)) == -1 && is_url(path)) {
		pt_fail(e,
		    "%s: pt does not use the network; fetch it with curl, as in: curl -sf URL | pt-top",
		    path);
		return NULL;
	}
	return pt_input_of_fd(fd, path, diag, e);
}

struct pt_input *
pt_input_of_fd(
    int fd, const char *name, const struct pt_diag *diag, struct pt_error *e)
{
	static const struct pt_input_ops ops = {file_read, file_close};
	struct file *f = NULL;
	struct pt_input *in;
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1 ||
	    (f = calloc(1, sizeof(*f))) == NULL) {
		pt_error_set(
		    e, errno == ENOMEM, "%s: %s", name, strerror(errno));
		if (fd > STDIN_FILENO)
			close(fd);
		return NULL;
	}
	f->fd = fd;
	if ((in = pt_input_new(name, &ops, f, e)) == NULL)
		return NULL;
	f->name = in->name;
	f->diag = diag;
	if (S_ISREG(st.st_mode) && lseek(f->fd, 0, SEEK_CUR) == 0) {
		in->fd = f->fd;
		in->size = f->size = (uint64_t)st.st_size;
	} else if (S_ISFIFO(st.st_mode)) {
		pt_os_widen_pipe(f->fd);
	}
	return in;
}

struct pt_input *
pt_input_adopt(const char *name, char *bytes, size_t len, struct pt_error *e)
{
	struct pt_input *in = calloc(1, sizeof(*in));

	if (bytes == NULL || in == NULL || (in->name = strdup(name)) == NULL) {
		free(bytes);
		free(in);
		pt_nomem(e);
		return NULL;
	}
	in->buffer = in->p = bytes;
	in->end = bytes + len;
	in->end_offset = in->cap = len;
	in->eof = true;
	in->fd = in->spool = -1;
	memset(in->end, 0, PT_INPUT_PAD);
	return in;
}

struct pt_input *
pt_input_new(const char *name, const struct pt_input_ops *ops, void *context,
    struct pt_error *e)
{
	struct pt_input *in =
	    pt_input_adopt(name, malloc(BUFFER_SIZE + PT_INPUT_PAD), 0, e);

	if (in == NULL) {
		if (ops->close != NULL)
			ops->close(context);
		return NULL;
	}
	in->cap = BUFFER_SIZE;
	in->eof = false;
	in->ops = ops;
	in->context = context;
	return in;
}

void
pt_input_close(struct pt_input *in)
{
	if (in == NULL)
		return;
	if (in->ops != NULL && in->ops->close != NULL)
		in->ops->close(in->context);
	if (in->spool != -1)
		close(in->spool);
	free(in->failure);
	free(in->buffer);
	free(in->name);
	free(in);
}

/* Move the buffered bytes to the front, and grow only if they fill it. */
static int
make_room(struct pt_input *in, size_t want, struct pt_error *e)
{
	size_t left = pt_input_left(in);

	if (in->p != in->buffer)
		memmove(in->buffer, in->p, left);
	if (left == in->cap) {
		size_t cap = PT_MIN(2 * in->cap, want + BUFFER_SIZE);
		char *buffer = realloc(in->buffer, cap + PT_INPUT_PAD);

		if (buffer == NULL)
			return pt_nomem(e);
		in->buffer = buffer;
		in->cap = cap;
	}
	in->p = in->buffer;
	in->end = in->p + left;
	return 0;
}

static int
read_more(struct pt_input *in, size_t want, struct pt_error *e)
{
	ssize_t n;

	if (make_room(in, want, e) == -1)
		return -1;
	n = in->ops->read(in->context, in->end, in->cap - pt_input_left(in), e);
	if (n > 0 && in->spool != -1 &&
	    pt_temp_write(in->spool, in->end, (size_t)n, e) == -1)
		n = -1;
	if (n > 0) {
		in->end += n;
		in->end_offset += (uint64_t)n;
	}
	in->eof = n == 0;
	memset(in->end, 0, PT_INPUT_PAD);
	return n == -1 ? -1 : 0;
}

int
pt_input_fill(struct pt_input *in, size_t n, struct pt_error *e)
{
	while (pt_input_left(in) < n && !in->eof) {
		if (in->failure != NULL) {
			*e = *in->failure;
			return -1;
		}
		if (read_more(in, PT_MIN(n, SIZE_MAX / 2), e) == -1) {
			if ((in->failure = malloc(sizeof(*e))) != NULL)
				*in->failure = *e;
			return -1;
		}
	}
	return 0;
}

struct pt_str
pt_input_peek(struct pt_input *in, size_t n)
{
	struct pt_error later;

	pt_input_fill(in, n, &later);
	return pt_str(in->p, PT_MIN(n, pt_input_left(in)));
}

void
pt_input_skip_mark(struct pt_input *in)
{
	if (pt_str_starts(pt_input_peek(in, 3), "\xef\xbb\xbf"))
		in->p += 3;
}

int
pt_input_slurp(struct pt_input *in, size_t max, struct pt_error *e)
{
	if (in->size <= max &&
	    pt_input_fill(in, PT_MIN(max, SIZE_MAX - 1) + 1, e) == -1)
		return -1;
	if (in->size > max || pt_input_left(in) > max)
		return pt_fail(e,
		    "%s: larger than the memory limit of %s; raise it with --max-memory",
		    in->name,
		    pt_human((pt_weight)max * PT_WEIGHT_ONE, PT_UNIT_BYTES)
			.text);
	return 0;
}

const uint8_t *
pt_input_take(
    struct pt_input *in, size_t n, const char *what, struct pt_error *e)
{
	if (pt_input_left(in) < n && pt_input_fill(in, n, e) == -1)
		return NULL;
	if (pt_input_left(in) < n) {
		pt_fail_at_byte(e, in, pt_input_offset(in),
		    "cut short: %s needs %zu byte%s, %zu left", what, n,
		    pt_plural(n), pt_input_left(in));
		return NULL;
	}
	in->p += n;
	return (const uint8_t *)in->p - n;
}

int
pt_input_skip_to(struct pt_input *in, uint64_t offset, struct pt_error *e)
{
	if (offset - pt_input_offset(in) <= pt_input_left(in)) {
		in->p += offset - pt_input_offset(in);
		return 0;
	}
	if (lseek(in->fd, (off_t)offset, SEEK_SET) == -1)
		return pt_fail(e, "%s: %s", in->name, strerror(errno));
	in->p = in->end;
	in->end_offset = offset;
	in->eof = false;
	report_progress(in->context, offset);
	return 0;
}

int
pt_input_block(struct pt_input *in, struct pt_str *block, struct pt_error *e)
{
	if (pt_input_fill(in, 1, e) == -1)
		return -1;
	*block = pt_str(in->p, pt_input_left(in));
	in->p = in->end;
	return block->len > 0;
}

/* Buffer a whole line, and set *length to that of the first, with its LF. */
static int
buffer_line(struct pt_input *in, size_t *length, struct pt_error *e)
{
	for (size_t seen = 0;;) {
		size_t left = pt_input_left(in);
		const char *lf = memchr(in->p + seen, '\n', left - seen);

		seen = lf != NULL ? (size_t)(lf - in->p) : left;
		if (seen > PT_MAX_LINE) {
			in->line++;
			return pt_fail_at_line(e, in,
			    "longer than the limit of %zu MiB",
			    PT_MAX_LINE >> 20);
		}
		if (lf == NULL && in->eof && left == 0)
			return 0;
		if (lf == NULL && in->eof) {
			/* The padding has room for it. */
			*in->end++ = '\n';
			in->end_offset++;
			in->unterminated = true;
		} else if (lf == NULL) {
			if (pt_input_fill(in, left + 1, e) == -1)
				return -1;
			continue;
		}
		*length = seen + 1;
		return 1;
	}
}

int
pt_input_line(struct pt_input *in, struct pt_str *line, struct pt_error *e)
{
	size_t length;
	int status = buffer_line(in, &length, e);

	if (status != 1)
		return status;
	*line = pt_str(in->p, length - 1);
	line->len -= pt_str_ends(*line, "\r");
	in->p += length;
	in->line++;
	return 1;
}

int
pt_input_lines(struct pt_input *in, struct pt_str *lines, struct pt_error *e)
{
	size_t length;
	int status = buffer_line(in, &length, e);
	const char *last;

	if (status != 1)
		return status;
	last = memrchr(in->p, '\n', pt_input_left(in));
	*lines = pt_str(in->p, (size_t)(last + 1 - in->p));
	return 1;
}

int
pt_input_keep(struct pt_input *in, struct pt_error *e)
{
	/* Bytes that are buffered at the end stay so. */
	if (in->fd != -1 || in->eof)
		return 0;
	if (in->spool != -1) {
		if (pt_input_offset(in) - in->spool_offset < SPOOL_SLACK)
			return 0;
		close(in->spool);
	}
	if ((in->spool = pt_temp_open(e)) == -1)
		return -1;
	in->spool_offset = pt_input_offset(in);
	return pt_temp_write(in->spool, in->p, pt_input_left(in), e);
}

int
pt_input_reread(const struct pt_input *in, uint64_t offset, void *p, size_t len,
    struct pt_error *e)
{
	int fd = in->fd != -1 ? in->fd : in->spool;
	ssize_t n;

	if (fd == -1) {
		memcpy(p, in->end - (in->end_offset - offset), len);
		return 0;
	}
	if ((n = pt_os_read_at(fd, p, len, offset - in->spool_offset)) == -1)
		return pt_fail_at_byte(e, in, offset, "%s", strerror(errno));
	if ((size_t)n < len)
		return pt_fail_at_byte(e, in, offset + (uint64_t)n,
		    "the file was cut short while being read");
	return 0;
}
