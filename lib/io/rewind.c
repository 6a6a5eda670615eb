#include "io/rewind.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/os.h"

static ssize_t
spool_read(void *context, void *p, size_t len, struct pt_error *e)
{
	ssize_t n = pt_os_read(*(int *)context, p, len);

	return n == -1 ? pt_fatal(e, "temporary file: %s", strerror(errno)) : n;
}

static void
spool_close(void *context)
{
	if (*(int *)context != -1)
		close(*(int *)context);
	free(context);
}

static int
fill_spool(struct pt_input *copy, struct pt_input *in, struct pt_error *e)
{
	struct pt_str block;
	int status;

	while ((status = pt_input_block(in, &block, e)) == 1) {
		if (pt_temp_write(copy->fd, block.p, block.len, e) == -1)
			return -1;
		copy->size += block.len;
	}
	return status == -1 ? -1 : pt_input_rewind(copy, e);
}

struct pt_input *
pt_input_copy(struct pt_input *in, struct pt_error *e)
{
	static const struct pt_input_ops ops = {spool_read, spool_close};
	int *fd = malloc(sizeof(*fd));
	struct pt_input *copy;

	if (fd == NULL) {
		pt_nomem(e);
		return NULL;
	}
	*fd = -1;
	if ((copy = pt_input_new(in->name, &ops, fd, e)) == NULL)
		return NULL;
	if ((copy->fd = *fd = pt_temp_open(e)) == -1 ||
	    fill_spool(copy, in, e) == -1) {
		pt_input_close(copy);
		return NULL;
	}
	return copy;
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
