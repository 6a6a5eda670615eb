#include "io/rewind.h"

#include <errno.h>
#include <unistd.h>

#include "io/os.h"

struct pt_input *
pt_input_copy(struct pt_input *in, struct pt_error *e)
{
	const int fd = pt_temp_open(e);
	struct pt_str block;
	int status;

	if (fd == -1)
		return NULL;
	while ((status = pt_input_block(in, &block, e)) == 1 &&
	    (status = pt_temp_write(fd, block.p, block.len, e)) == 0)
		;
	if (status == -1 || pt_temp_seek(fd, 0, e) == -1) {
		close(fd);
		return NULL;
	}
	return pt_input_of_fd(fd, in->name, NULL, e);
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
