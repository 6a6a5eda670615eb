#include "io/rewind.h"

#include <errno.h>
#include <unistd.h>

#include "base/array.h"
#include "base/limits.h"
#include "io/os.h"

/* Bound the copy by the packed size, or a small file could fill the disk. */
static int
check_growth(const struct pt_input *in, struct pt_error *e)
{
	const struct pt_input *file = in;

	while (file->outer != NULL)
		file = file->outer;
	if (in->end_offset <= PT_MAX_COPY +
		PT_MAX_COPY_RATIO * PT_MAX(file->size, file->end_offset))
		return 0;
	return pt_fail(e,
	    "%s: unpacks to more than the limit of %d times its size for what waits in TMPDIR; unpack it first",
	    in->name, PT_MAX_COPY_RATIO);
}

static int
write_copy(
    int fd, struct pt_input *in, struct pt_error *fault, struct pt_error *e)
{
	struct pt_str block;
	int status;

	while ((status = pt_input_block(in, &block, e)) == 1)
		if (check_growth(in, e) == -1 ||
		    pt_temp_write(fd, block.p, block.len, e) == -1)
			return -1;
	if (status == -1 && (fault == NULL || e->fatal))
		return -1;
	if (status == -1)
		*fault = *e;
	return pt_temp_seek(fd, 0, e);
}

static struct pt_input *
make_copy(struct pt_input *in, struct pt_error *fault, struct pt_error *e)
{
	const int fd = pt_temp_open(e);
	struct pt_input *copy;

	if (fd == -1)
		return NULL;
	if (write_copy(fd, in, fault, e) == -1) {
		close(fd);
		return NULL;
	}
	if ((copy = pt_input_of_fd(fd, in->name, NULL, e)) != NULL)
		copy->outer = in->outer;
	return copy;
}

struct pt_input *
pt_input_copy(struct pt_input *in, struct pt_error *e)
{
	return make_copy(in, NULL, e);
}

struct pt_input *
pt_input_copy_sound(
    struct pt_input *in, struct pt_error *fault, struct pt_error *e)
{
	*fault->text = '\0';
	return make_copy(in, fault, e);
}

off_t
pt_input_seek(struct pt_input *in, off_t offset, int whence)
{
	off_t at = lseek(in->fd, offset, whence);

	if (at != -1) {
		in->p = in->end;
		in->end_offset = (uint64_t)at;
		in->line = 0;
		in->eof = false;
	}
	return at;
}

int
pt_input_rewind(struct pt_input *in, struct pt_error *e)
{
	if (pt_input_seek(in, 0, SEEK_SET) == -1)
		return pt_fail(e, "%s: %s", in->name, strerror(errno));
	return 0;
}
